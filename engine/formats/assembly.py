"""From a draft's placements to a study."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from engine.formats.cells import unescape
from engine.formats.choices import Finding, ImportOptions
from engine.formats.draft import Attributes, Draft, codes
from engine.formats.headings import MOMENT, holds_contacts
from engine.formats.labels import NO_PILE, FoundPiles, find_piles, with_double_cells_parted
from engine.formats.sheet import SAMPLE, kinds, numbered
from engine.model.errors import PilewiseError
from engine.model.piles import Array
from engine.model.progress import Progress
from engine.model.study import Card, Participant, Pile, Sitting, Sort, Study, check_size
from engine.model.text import apart, counted, listed
from engine.model.values import is_time_taken

MOST_IN_TWO_PILES = 20_000  # past this, the table is surely being read the wrong way

_MOST_SORTS_EACH = 4
_A_FURTHER_SORT = re.compile(
    r"(?i)\b(sort\w*|round|session|trial|rep|repeat|retest|again|runde|durchgang|tri|unnamed"
    r"|second|2nd|post|after|follow-?up|resort|part|week|day)\b"
)


def assemble(draft: Draft, options: ImportOptions, progress: Progress) -> Study:
    """Adds to the draft's findings."""
    check_size(len(draft.cards), 0)
    draft = _with_further_sorts(with_double_cells_parted(draft, options))
    cards = apart(map(unescape, draft.cards))
    names, owners = _names(draft, options)
    found = find_piles(draft, options)
    progress(0.3)
    is_placed = found.pile != NO_PILE
    if options.twice == "last":
        is_placed &= _stay_placed(draft, is_placed)
    is_placed, reasons = _once_each(draft, found, is_placed, options, cards, names)
    progress(0.6)
    piles = _piles(draft, found, is_placed, cards)
    progress(0.9)

    abandoned = set() if options.keep_abandoned else draft.abandoned
    empty = {n for n in range(len(names)) if not piles[n] and n not in reasons} - abandoned
    for kind, people in (("abandoned response", abandoned), ("empty response", empty)):
        if people:
            who = listed([names[n] for n in sorted(people)], most=50)
            draft.findings.append(Finding(f"Left out: {counted(len(people), kind)} ({who})."))
    dropped = abandoned if draft.clean else abandoned | empty
    if len(dropped) == len(names) and not draft.clean:
        raise PilewiseError("Every response in it is empty or abandoned.")
    _report_unplaced(draft, is_placed)
    sittings = {
        n: Sitting(
            Sort(tuple(piles[n]), reasons.get(n, {}), finished=True),
            unescape(draft.conditions[n]),
            left_out="empty response" if n in empty else "",
        )
        for n in range(len(names))
        if n not in dropped
    }
    participants = tuple(_people(draft, owners, sittings))
    deck = tuple(
        Card(name, _attributes(draft.card_attributes, n) if draft.card_attributes else {})
        for n, name in enumerate(cards)
    )
    merges = tuple(pair for pair in draft.merged_labels.items() if pair[0] != pair[1])
    if merges:
        text = f"The standardised labels are kept as {counted(len(merges), 'merged label')}."
        draft.findings.append(Finding(text))
    return Study(cards=deck, participants=participants, merged_labels=merges)


def _names(draft: Draft, options: ImportOptions) -> tuple[list[str], list[str]]:
    """What each sort is called, and the ID of its participant."""
    ids = list(map(unescape, draft.people))
    asked = options.personal or any(role == "participant" for _, role in options.column)
    are_times = all(map(MOMENT.fullmatch, ids))
    if not (draft.clean or asked) and (are_times or holds_contacts(ids)):
        coded = dict(zip(dict.fromkeys(ids), codes("P", len(ids)), strict=False))
        ids = [coded[name] for name in ids]
        kind = "timestamps" if are_times else "addresses"
        text = f"The participants' {kind} are replaced by P1, P2 and so on."
        draft.findings.append(Finding(text))
    pairs = list(zip(ids, map(unescape, draft.conditions), strict=True))
    if len(set(ids)) == len(ids):
        return ids, ids
    counts = Counter(pairs)
    if again := [name for (name, _), count in counts.items() if count > 1]:
        draft.findings.append(
            Finding(f"Several sorts are called {listed(again)}. They are kept apart.")
        )
    if len(counts) > len(set(ids)):
        outcome = "variants, and are different people" if draft.variants else "conditions"
        draft.findings.append(Finding(f"The same IDs recur in several {outcome}."))
    names = apart(f"{name} ({condition})" if condition else name for name, condition in pairs)
    own = (draft.variants or counts[pair] > 1 for pair in pairs)
    return names, [name if alone else id for name, id, alone in zip(names, ids, own, strict=True)]


def _with_further_sorts(draft: Draft) -> Draft:
    """“Second sort” after each person's first is a condition, and nobody's name."""
    if draft.clean or any(draft.conditions):
        return draft
    bare = [re.sub(r" \(\d+\)$|(?<=^unnamed) P\d+$", "", name) for name in draft.people[:SAMPLE]]
    for step in range(2, min(_MOST_SORTS_EACH, len(bare) // 2) + 1):
        firsts, later = draft.people[::step], (set(bare[n::step]) for n in range(1, step))
        is_regular = len(draft.people) % step == 0 and all(len(own) == 1 for own in later)
        is_regular = is_regular and all(map(_A_FURTHER_SORT.search, bare[1:step]))
        if is_regular and len(set(bare[::step])) == len(bare[::step]):
            people = [name for name in firsts for _ in range(step)]
            return replace(draft, people=people, conditions=codes("", step) * len(firsts))
    return draft


def _piles(draft: Draft, found: FoundPiles, is_placed: Array, cards: list[str]) -> list[list[Pile]]:
    """Of each sort."""
    count = len(found.labels)
    pile = found.pile.astype(np.min_scalar_type(count))  # small numbers sort fastest
    pile[~is_placed] = count
    order = np.argsort(pile, kind="stable")
    placed = np.array(cards, object).take(draft.card.take(order))
    ends = np.searchsorted(pile, np.arange(count + 1, dtype=pile.dtype), sorter=order).tolist()
    piles: list[list[Pile]] = [[] for _ in draft.people]
    spans = zip(found.owner.tolist(), found.labels, pairwise(ends), strict=True)
    for owner, label, (start, end) in spans:
        if end > start:
            piles[owner].append(Pile(tuple(placed[start:end].tolist()), label))
    return piles


def _report_unplaced(draft: Draft, is_placed: Array) -> None:
    is_unplaced = np.ones(len(draft.cards), bool)
    is_unplaced[draft.card[is_placed]] = False
    if not draft.clean and (unplaced := [draft.cards[n] for n in np.flatnonzero(is_unplaced)]):
        draft.findings.append(Finding(f"In nobody's piles, but kept as cards: {listed(unplaced)}."))


def _people(draft: Draft, owners: list[str], sittings: dict[int, Sitting]) -> Iterator[Participant]:
    """What differs between someone's sorts, and the time that each took, goes with the sort."""
    sorts: dict[str, list[int]] = {}
    for n in sittings:
        sorts.setdefault(owners[n], []).append(n)
    details = {n: _attributes(draft.person_attributes, n) for n in sittings}
    varying = {
        unescape(heading)
        for heading, cells in draft.person_attributes.items()
        if is_time_taken(heading) or any(len({cells[n] for n in own}) > 1 for own in sorts.values())
    }
    for name, own in sorts.items():
        shared = {k: v for k, v in details[own[0]].items() if k not in varying}
        for n in own if varying else ():
            sittings[n] = replace(
                sittings[n], attributes={k: v for k, v in details[n].items() if k in varying}
            )
        yield Participant(name, tuple(sittings[n] for n in own), shared)


def _attributes(columns: Attributes, index: int) -> dict[str, str]:
    return {
        unescape(heading): unescape(cells[index])
        for heading, cells in columns.items()
        if cells[index]
    }


def _stay_placed(draft: Draft, is_placed: Array) -> Array:
    """In a log of moves, a card's last one may be back among the unsorted."""
    slot, moves = (
        numbered(draft.person, draft.card)[0],
        np.flatnonzero(is_placed | (draft.label != 0)),
    )
    last = np.zeros(len(slot), int)
    np.maximum.at(last, slot[moves], moves)
    return is_placed[last[slot]]


def _once_each(
    draft: Draft,
    found: FoundPiles,
    is_placed: Array,
    options: ImportOptions,
    cards: list[str],
    names: list[str],
) -> tuple[Array, dict[int, dict[str, str]]]:
    """Which placements stand, and for each participant why some cards have none."""
    if kinds(draft.person, draft.card) == len(draft.card):
        return is_placed, {}
    kept = np.flatnonzero(is_placed)
    slot = numbered(draft.person[kept], draft.card[kept])[0]
    # Twice in one pile is no doubt. A card that was moved back is there last.
    order = np.arange(len(slot))[:: -1 if options.twice == "last" else 1]
    different = np.sort(order[numbered(slot[order], found.pile[kept[order]])[1]])
    kept, slot = kept[different], numbered(slot[different])[0]
    stands = np.bincount(slot)[slot] == 1
    if (~stands).sum() > 2 * MOST_IN_TWO_PILES:
        raise PilewiseError(
            f"Read this way, over {MOST_IN_TWO_PILES:,} cards are in two piles of one "
            "participant. Choose the layout and the columns."
        )
    doubts: dict[int, list[int]] = {}
    for n in np.flatnonzero(~stands).tolist():
        doubts.setdefault(slot[n], []).append(n)
    settled = {(person, card): choice for person, card, choice in options.settled}
    reasons: dict[int, dict[str, str]] = {}
    for entries in doubts.values():
        sources = kept[entries]
        person, card = int(draft.person[sources[0]]), cards[draft.card[sources[0]]]
        piles = tuple(
            f"“{found.labels[pile]}”"
            if found.labels[pile]
            else Finding("", *draft.place(n)).place.lower()
            for pile, n in zip(found.pile[kept[entries]], sources, strict=True)
        )
        usual = {"first": 0, "last": len(entries) - 1}.get(options.twice, -1)
        choice = settled.get((names[person], card), usual)
        doubt = f"in {len(piles)} piles ({listed(piles)})"
        if 0 <= choice < len(entries):
            stands[entries[choice]] = True
            outcome = f"It goes in {piles[choice]}."
        else:
            reasons.setdefault(person, {})[card] = f"The imported table has it {doubt}"
            outcome = "It counts as unrecorded."
        text = f"{names[person]} has card {card} {doubt}. {outcome}"
        draft.findings.append(Finding(text, *draft.place(sources[1]), (names[person], card), piles))
    return np.bincount(kept[stands], minlength=len(is_placed)) > 0, reasons
