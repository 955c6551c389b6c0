"""A row for each pile: its participant, perhaps its label, and then its cards."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.formats import cells as text
from engine.formats.arrangement import Arrangement
from engine.formats.guessing.frame import ENOUGH, Frame, Proposal
from engine.formats.guessing.score import FAULT, HEADING, HINT
from engine.formats.headings import is_detail, named_by, role_of
from engine.formats.lists import (
    SPACES,
    cards_in,
    find_separator,
    lists_a_deck,
    placements_in,
    recombine,
)
from engine.formats.plan import Column, Plan
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import (
    NOWHERE,
    SAMPLE,
    Sheet,
    filled_down,
    follows,
    kinds,
    repeat_share,
)
from engine.model.ids import stem
from engine.model.piles import Array, Piles
from engine.model.study import MAX_CARDS

TITLE = "A pile per row"
ROLES = ("participant", "pile", "pile number", "card", "round", "attribute", "ignore")
MANY = "card"
_SAMPLE_CELLS = 40_000
_MOST_LABELS = 3  # columns, such as a pile's number, its name and its size


def suits(arrangement: Arrangement, table: Sheet) -> bool:
    """In a grid's row, and in its column, the same pile comes again and again."""
    if (
        table.height > MAX_CARDS
        and table.width <= ENOUGH
        and table.filled.mean() > MOST * table.width
    ):
        return find_separator(table.sample(table.cells[:, -1])) not in ("", SPACES)
    some = table.cells[-ENOUGH:, 2:SAMPLE]
    is_card = (some != 0) & ~table.each(_is_filler, some)
    return (
        repeat_share(np.nonzero(is_card)[0], some[is_card]) < FEW and table.width <= 2 * MAX_CARDS
    )


def plan_of_notes(table: Sheet, remarks: frozenset[int]) -> Plan:
    roles = ["participant", "pile number", "pile", *["card"] * (int(table.columns[-1]) - 2)]
    columns = tuple(Column(roles[n]) for n in table.columns)
    skipped = np.flatnonzero(np.isin(table.rows, list(remarks)))
    return Plan("piles", "card", columns, skipped=frozenset(skipped.tolist()))


def _is_filler(cell: str) -> bool:
    return cell == "0" or text.says_no_number(cell)


def propose(frame: Frame) -> Iterator[Proposal]:
    body = frame.body.part(slice(max(SAMPLE, _SAMPLE_CELLS // max(SAMPLE, frame.table.width))))
    # pandas writes 2 in a full column, and 2.0 in one with gaps.
    alike: dict[str, int] = {"": 0}
    cells = body.each(
        lambda cell: alike.setdefault(text.spelling(cell), len(alike)), body.cells, np.int32
    )
    body = replace(body, cells=cells, texts=list(alike))
    for listing in dict.fromkeys([None, _column_of_lists(frame)]):
        for who in _participant_columns(frame, body, listing):
            keys = frame.rounds | _site_of(frame, who) | {who: "participant"}
            keys = _round_of(frame, body, who, listing) | keys
            sort, roles = frame.sorts(keys)[: body.height], keys | frame.asked
            if repeat_share(sort) < FEW and not frame.options.layout:
                continue
            if listing is None:
                yield from _proposals(frame, body, roles, sort)
            elif listing != who:
                yield _proposal_for_lists(frame, body, roles, listing, sort)


def _site_of(frame: Frame, who: int) -> dict[int, str]:
    """A column before the IDs, if they start again in each of its values."""
    if who == 0 or frame.rounds or 0 in frame.asked:
        return {}
    site, ids = (filled_down(frame.body.cells[:, n]) for n in (0, who))
    runs = np.count_nonzero(np.diff(ids, prepend=-1))
    is_nested = np.count_nonzero(np.diff(site)) < HALF * runs and runs == kinds(site, ids) > kinds(
        ids
    )
    return {0: "variant"} if is_nested else {}


def _round_of(frame: Frame, body: Sheet, who: int, listing: int | None) -> dict[int, str]:
    """The column after the IDs, if each card comes once under each of its few values."""
    n = who + 1
    if frame.rounds or n in frame.asked or n == listing or n + 1 >= body.width:
        return {}
    ids, when = (filled_down(body.cells[:, k]) for k in (who, n))
    if not 1 < kinds(when) < ENOUGH or kinds(ids, when) > HALF * body.height:
        return {}
    if listing is None:
        row, cards = np.nonzero(later := body.cells[:, n + 1 :])[0], later[later != 0]
    else:
        between = find_separator(frame.body.sample(frame.body.cells[:, listing]))
        _, cards, row = body.split(body.cells[:, listing], lambda cell: cards_in(cell, between))
    apart, together = repeat_share(ids[row], when[row], cards), repeat_share(ids[row], cards)
    return {n: "round"} if together - apart > FEW and apart < FEW else {}


def _column_of_lists(frame: Frame) -> int | None:
    """The one that holds a deck, if each pile is in a cell."""
    if asked := [n for n, role in frame.asked.items() if role == "card"]:
        texts = frame.body.sample(frame.body.cells[:, asked[0]])
        is_said = frame.options.layout == "piles" or lists_a_deck(texts)
        return asked[0] if len(asked) == 1 and is_said else None
    sizes: dict[int | None, float] = {None: 0}
    for n, cells in enumerate(frame.body.cells.T if frame.body.width < SAMPLE // 2 else ()):
        if between := find_separator(texts := frame.body.sample(cells)):
            lists = [cards_in(text, between) for text in texts]
            sizes[n] = (placements_in(lists) - HALF * len(texts)) * recombine(lists)
    return max(sizes, key=sizes.__getitem__)


def _participant_columns(frame: Frame, body: Sheet, listing: int | None) -> list[int]:
    if said := [0] if frame.stacked else frame.said_to_be("participant"):
        return said
    # A participant's rows stand together, so theirs is a column that seldom changes.
    width = min(2, body.width - 1) if listing is None else body.width
    near = [n for n in range(width) if body.cells[0, n] and n not in frame.asked]
    changes = {n: np.count_nonzero(np.diff(filled_down(body.cells[:, n]))) for n in near}
    return [n for n in near if n == 0 or 0 < changes[n] < HALF * body.height][:ENOUGH]


def _proposal_for_lists(
    frame: Frame, body: Sheet, roles: dict[int, str], cards: int, sort: Array
) -> Proposal:
    others = [n for n in range(body.width) if n not in roles and n != cards]
    roles = roles | {
        n: frame.side_role(n, sort) for n in others if _is_about_the_sort(frame, n, sort)
    }
    between = find_separator(frame.body.sample(frame.body.cells[:, cards]))
    wide, listed, row = body.split(body.cells[:, cards], lambda cell: cards_in(cell, between))
    leads = [n for n in others if _completes(wide, body.cells[:, n], listed, row, sort)]
    labels = [n for n in others if n not in roles and n not in leads]
    named = [n for n in labels if role_of(frame.headings[n]) == "pile"]
    words = [n for n in labels if body.share(text.is_numbering, body.cells[:, n]) < HALF]
    label = (
        [n for n in named if n in words]
        or [n for n in words if not is_detail(frame.headings[n])]
        or named
    )
    found = _proposal(
        frame, body, roles, label[:1] or labels[:1], [*leads, cards], sort, len(leads)
    )
    # Without a header, further columns may hold cards too.
    unexplained = sum(not frame.headings[n] for n in others)
    return replace(found, support=found.support - HEADING * max(0, unexplained - 1))


def _completes(body: Sheet, first: Array, later: Array, row: Array, sort: Array) -> bool:
    """Whether a column, such as “best example”, has cards that the rest of each sort lacks."""
    size, known = np.int64(len(body.texts)), first != 0
    clashes = np.isin(sort * size + first, sort[row] * size + later)[known]
    return bool(
        known.mean() > MOST
        and clashes.mean() < FEW / 4
        and np.isin(first[known], later).mean() > HALF
    )


def _proposals(frame: Frame, body: Sheet, roles: dict[int, str], sort: Array) -> Iterator[Proposal]:
    """The columns before the first of cards are labels, or details."""
    after = _after_the_cards(frame)
    free = [n for n in range(body.width) if roles.get(n, "card") == "card" and n not in after]
    labels: list[int] = []
    in_doubt = False
    while len(free) > 1 and free[0] not in roles and len(labels) < _MOST_LABELS:
        n, cells = free[0], body.cells[:, free[0]]
        if kinds(sort) > 1 and cells.any() and _is_about_the_sort(frame, n, sort):
            roles[n] = frame.side_role(n, sort)
        else:
            is_numbering = _is_numbering(body, n, free[1])
            verdict = is_numbering or _holds_labels(frame, body, free, sort, is_first=not labels)
            if verdict is None and frame.options.pile_labels:  # one label, perhaps after a number
                verdict = all(
                    body.share(text.is_numbering, body.cells[:, k]) > HALF for k in labels
                )
            if verdict is False:
                break
            in_doubt = verdict is None
            labels.append(n)
        free.pop(0)
        if in_doubt:
            break
    if free:
        yield _proposal(frame, body, roles, labels, free, sort)
    if in_doubt:
        yield _proposal(frame, body, roles, labels[:-1], [labels[-1], *free], sort)


def _is_about_the_sort(frame: Frame, n: int, sort: Array) -> bool:
    """As an age is, on all of someone's rows or on their first."""
    cells, is_later = frame.body.cells[: len(sort), n], np.diff(sort, prepend=-1) == 0
    may_be_a_fact = frame.headings[n] and not role_of(frame.headings[n]).startswith("pile")
    return follows(cells, sort) or bool(may_be_a_fact and not cells[is_later].any())


def _is_numbering(body: Sheet, n: int, later: int) -> bool:
    """As “Pile 1” is, before cards or labels in words."""
    own, other = (body.share(text.is_numbering, body.cells[:, k]) for k in (n, later))
    return own == 1 and other < FEW and repeat_share(body.cells[:, n]) > HALF


def _after_the_cards(frame: Frame) -> set[int]:
    """Such as “notes”, after “cards”, or after “card 1” and “card 2”."""
    headings = frame.headings
    stems = list(map(stem, headings))
    counts = Counter(name for name in stems if "0" in name)
    most = max(2, *counts.values(), 0)
    cards = [n for n, name in enumerate(stems) if counts[name] == most or role_of(name) == "card"]
    if "" in headings[cards[-1] if cards else 1 :]:  # one heading stands for all the cards
        cards = [n for n, heading in enumerate(headings) if not heading]
    return {n for n in range(cards[-1] + 1, len(headings)) if headings[n]} if cards else set()


def _holds_labels(
    frame: Frame, body: Sheet, free: list[int], sort: Array, is_first: bool
) -> bool | None:
    """Whether the first free column holds labels, and not each pile's first card; None in doubt.

    A card that stands first for some stands later for others, but never later for the same person.
    """
    heading, said = frame.headings[free[0]], frame.options.pile_labels
    if said is False or (said and is_first):
        return said
    if named_by(heading.rstrip("0123456789")) == "card":
        return False
    first, rest = body.cells[:, free[0]], body.cells[:, free[1:]]
    row, later = np.nonzero(rest)[0], rest[rest != 0]
    others = {stem(frame.headings[n]) for n in free[1:]}  # one for “thing 1” and “thing 2”
    is_series = len(free) > 2 and len(others) == 1 and "" not in others
    if is_detail(heading) or is_series:
        return stem(heading) not in others and not _completes(body, first, later, row, sort)
    known, size = first != 0, np.int64(len(body.texts))
    if not len(later):
        return False
    if not known.any() or known.mean() < MOST * (rest[:, 0] != 0).mean():
        return True
    clashes = np.isin(sort * size + first, sort[row] * size + later)[known]
    like_a_card = (np.isin(first, later)[known] & ~clashes) | ~rest[known].any(axis=1)
    series = {stem(name) for name in body.text(body.distinct(body.cells[:SAMPLE, free]))}
    if len(series) == 1 and series != {"0"} and not clashes.any():  # as photo1.jpg and photo2.jpg
        return False
    same_form = text.form_of(body.texts[first[known][0]]) == text.form_of(body.texts[later[0]])
    # Where a few people agree, the same cards come first for them all, just as labels would.
    are_few = (
        kinds(sort) < ENOUGH or len(first) < 3 * ENOUGH or body.share(text.is_number, first) == 1
    )
    shared_by_all = (are_few or kinds(first) == 2) and kinds(first) * kinds(sort) == len(first)
    if same_form and not (clashes.any() or like_a_card.any()) and (shared_by_all or not is_first):
        return None
    if like_a_card.sum() <= clashes.sum():
        return True
    return None if clashes.any() or np.isin(first, later).mean() <= FEW / 2 else False


def _proposal(
    frame: Frame,
    body: Sheet,
    roles: dict[int, str],
    labels: list[int],
    cards: list[int],
    sort: Array,
    leads: int = 0,
) -> Proposal:
    """The first `leads` columns of `cards` hold a card each, beside one of lists."""
    roles, cards = roles | dict.fromkeys(cards, "card"), cards[leads:]
    if labels and "pile" not in roles.values():
        label, *others = frame.words_first(labels)
        roles[label] = "pile"
        roles |= {n: "pile number" for n in others[:1] if role_of(frame.headings[n])[:4] == "pile"}
    columns = [
        Column(role := roles.get(n, "ignore"), heading, role in ("participant", "round", "variant"))
        for n, heading in enumerate(frame.headings)
    ]
    cells = body.cells[:, cards]
    between = ""
    # Where a label has several rows, they are placements, of cards with commas in their names.
    is_said = bool(frame.stacked or frame.said_to_be("participant"))
    piles = labels or [n for n, heading in enumerate(frame.headings) if role_of(heading) == "pile"]
    named = body.cells[:, piles].any(axis=1)
    are_placements = named.any() and repeat_share(sort[named], *body.cells[named][:, piles].T) > FEW
    if are_placements and len(cards) == 1 and (frame.headings[cards[0]] or cards[0] in frame.asked):
        are_placements = cards[0] != _column_of_lists(frame)
    if len(cards) == 1 and not are_placements and (is_said or kinds(sort) > 1):
        between = find_separator(frame.body.sample(frame.body.cells[:, cards[0]]))
    if between == SPACES and named.any() and repeat_share(sort, *body.cells[:, piles].T) > FEW:
        between = ""  # or a label is written once, above the cards of its pile
    # R fills short rows with NA, more often than a card of that name could come.
    fillers = list(filter(_is_filler, frame.body.text(frame.body.cells[: body.height, cards[-1]])))
    padding = fillers[0] if len(fillers) > kinds(sort) else ""
    plan = frame.plan("piles", "card", columns, between_cards=between, padding=padding)
    support = HEADING * is_said + HINT * (roles.get(0) == "participant")
    support -= HEADING * sum(not frame.headings[n] for n in labels[1:])  # left unexplained
    if between:  # spaces part the words of one card's name too
        support += -HINT if between == SPACES else HEADING
    # A pile's cards stand side by side. Read the wrong way round, short piles leave holes.
    holes = ((cells[:, :-1] == 0) & (cells[:, 1:] != 0)).any(axis=1)
    support -= FAULT * holes.mean() + HEADING * holes.any()
    # In a list of placements each column has values of its own. A card may stand in any.
    if len(cards) > 1 and not np.isin(cells[:, 0], body.distinct(cells[:, 1:])).any():
        support -= 3 * HEADING if len(cards) == 2 else HINT
    # If every block starts with cards that no other row has, those are more likely labels.
    starts = np.diff(sort, prepend=-1) != 0
    if frame.stacked and not np.isin(body.distinct(cells[starts]), cells[~starts]).any():
        support -= HEADING if labels else 2 * HEADING
    forms = Counter(map(text.form_of, body.text(body.distinct(cells))[:SAMPLE]))
    if not between and forms:  # labels that were taken for cards are often in another form
        support -= FAULT * (1 - max(forms.values()) / forms.total())
    if frame.table.turned or frame.table.columns[-1] == NOWHERE:  # columns nearly always have heads
        support -= 0 if labels else HEADING
    # Numbers, and words of their own, more often head piles than places in a pile.
    are_labels = not labels and len({stem(frame.headings[n]) for n in cards} - {""}) > 1
    if frame.stacked and (are_labels or all(map(text.is_number, frame.headings[1:]))):
        support -= HEADING
    if labels:  # “Fruit: apple” is no label if apple is a card elsewhere
        deck, heads = set(body.text(body.distinct(cells))), body.cells[:, labels]
        support -= FAULT * body.share(lambda cell: cell.partition(": ")[2] in deck, heads)
    return Proposal(plan, support)


def write(piles: Piles) -> Iterator[list[str]]:
    """A card that nobody recorded has no place in this layout."""
    yield ["participant", "pile", "card 1"]
    for person in piles.to_study().rows:
        for pile in person.sort.piles:
            cards = (text.escape(card, text.says_no_number(card)) for card in pile.cards)
            yield [text.escape(person.id), text.escape_label(pile.label), *cards]
