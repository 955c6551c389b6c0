"""Names in a list that may be no cards. Its deck is whatever it mentions, remarks included."""

import re
from collections.abc import Iterator

import numpy as np

from engine.formats.cells import is_number
from engine.formats.choices import Ambiguous, Finding, answers
from engine.formats.draft import Draft
from engine.formats.guessing.edges import Lines
from engine.formats.guessing.frame import ENOUGH
from engine.formats.guessing.strangers import closed_lines, is_one_deck, may_be_a_detail
from engine.formats.headings import GUIDE, words_of
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import SAMPLE, kinds, numbered
from engine.model.ids import stem
from engine.model.piles import Array
from engine.model.text import listed, quoted

_CHECK = re.compile(r"(?i)^please (select|choose|put|drag)|attention check")
_ANSWERS = {True: "They are cards", False: "Leave them out"}
_OUTCOMES = {None: "", True: ", which is kept as a card", False: ", which is left out"}


def without_rare_cards(draft: Draft, are_cards: bool | None, lists_cards: bool) -> Draft:
    is_doubtful = _rare(draft, lists_cards)
    if len(draft.people) > 2 and lists_cards:
        is_doubtful |= _closing(draft)
    if len(draft.people) > 2 and is_one_deck(draft):
        is_doubtful |= _instructions(draft)
        if lists_cards:
            is_doubtful |= _aloof(draft)
        elif draft.pile is None:
            is_doubtful[list(_melted_facts(draft))] = True
    if not (names := {n: quoted(draft.cards[n]) for n in np.flatnonzero(is_doubtful).tolist()}):
        return draft
    findings = [
        finding
        for n in list(names)[:SAMPLE]
        for finding in draft.findings_at(draft.card == n, names[n] + _OUTCOMES[are_cards], "card")
    ]
    if are_cards is None:
        question = f"Few sorts have these names, or they stand apart: {listed([*names.values()])}."
        offered = answers("rare_cards", _ANSWERS)
        raise Ambiguous(f"{question} Are they cards?", offered, findings)
    draft.findings += findings
    return draft if are_cards else draft.only(np.flatnonzero(~is_doubtful[draft.card]))


def absences(draft: Draft) -> list[Finding]:
    """A list shows no empty cell for a card that a sort lacks. Sub-decks lack too many to name."""
    has = np.zeros((len(draft.people), len(draft.cards)), bool)
    has[draft.person, draft.card] = True
    if has.all() or has.mean() < MOST:
        return []
    sorts = np.flatnonzero(has.any(axis=1) & ~has.all(axis=1))[:SAMPLE].tolist()
    lacking = {n: [draft.cards[card] for card in np.flatnonzero(~has[n])] for n in sorts}
    return [
        Finding(f"Missing from the sort of {draft.people[n]}, and so unrecorded: {listed(cards)}.")
        for n, cards in lacking.items()
        if n not in draft.abandoned
    ]


def _rare(draft: Draft, lists_cards: bool) -> Array:
    counts, people = draft.tally()
    most = max(1, FEW * people)
    is_fixed = not lists_cards or len(set(map(stem, draft.cards))) == 1  # and holds no remark
    if not is_one_deck(draft):  # sub-decks, or lists that were cut wrongly
        most = HALF * people if lists_cards else most * ((counts == 1).mean() > FEW)
    elif people >= ENOUGH and (counts[counts > HALF * people] == people).mean() > MOST:
        most = HALF * people  # hardly a card is missing
    elif people < ENOUGH and (counts == people - 1).sum() > (counts == 1).sum() and is_fixed:
        most = 0  # a few sorts with many gaps leave some cards with one placement
    return (counts > 0) & (counts <= most) & (people > 2)


def _closing(draft: Draft) -> Array:
    """Labels may follow their cards. They end nearly every pile, and not everyone has each."""
    counts, people = draft.tally()
    is_last = np.diff(numbered(draft.person, draft.pile_key)[0], append=-1) != 0
    is_closing = (np.bincount(draft.card, is_last) == counts) & (counts > 0)
    are_labels = counts[is_closing].sum() > MOST * is_last.sum() and is_last.mean() <= HALF
    return is_closing & (are_labels and (counts[is_closing] < people).mean() > HALF)


def _aloof(draft: Draft) -> Array:
    """Those that never share a pile with the deck, and stand as a remark or a fact would."""
    counts, people = draft.tally()
    pile = numbered(draft.person, draft.pile_key)[0]
    is_whole = counts >= min(MOST * people, people - 1)
    has_a_whole_card = np.bincount(pile, is_whole[draft.card]) > 0
    is_aloof = (counts > 0) & (np.bincount(draft.card, has_a_whole_card[pile]) == 0)
    is_apart = np.bincount(draft.card, np.bincount(pile)[pile] > 1) == 0
    for text, own, is_odd in closed_lines(draft):
        users = kinds(draft.person[own])
        is_apart[draft.card[own]] = True
        is_named = len(own) == users and may_be_a_detail(text)
        is_aloof[draft.card[own]] |= is_odd or is_named or users < MOST * people
    apart = np.flatnonzero(is_apart[draft.card])
    is_apart[draft.card[apart[draft.is_numbered(apart)]]] = False
    return is_aloof | _is_at_an_end(draft, is_apart & draft.label.any())


def _instructions(draft: Draft) -> Array:
    """On a board, they stay in a list of their own. In a survey, they check attention."""
    is_under = draft.sheet.each(lambda cell: bool(GUIDE.fullmatch(words_of(cell))), draft.label)
    counts = np.bincount(draft.card)
    is_a_check = np.array([bool(_CHECK.search(name)) for name in draft.cards[: len(counts)]])
    return (counts > 0) & (is_a_check | (np.bincount(draft.card, is_under) == counts))


def _melted_facts(draft: Draft) -> Iterator[int]:
    """A list that was made from a grid has that grid's details."""
    lines = draft.grid(SAMPLE // 2)
    if min(lines.shape) <= ENOUGH or (draft.person == draft.person[-1]).sum() < 2:
        return
    if (np.diff(draft.card[draft.person == draft.person[-1]]) > 0).mean() >= MOST:
        yield from Lines(draft.sheet, lines, draft.cards, are_cards=True).doubtful_ends()
    else:  # where the order varies, a total still comes last
        last = draft.card[np.diff(draft.person, append=-1) != 0]
        is_counted = len(last) == len(draft.people) and kinds(last) == 1
        if is_counted and draft.sheet.share(is_number, lines[last[0]]) > MOST:
            yield last[0]


def _is_at_an_end(draft: Draft, is_apart: Array) -> Array:
    """Which cards that never mix stand before all the others in each sort, or after them."""
    mixed = np.flatnonzero(~is_apart[draft.card])
    if len(mixed) < HALF * len(draft.card):
        return np.zeros(len(is_apart), bool)
    following = np.searchsorted(mixed, np.arange(len(draft.card)))
    owners = np.concatenate([[-1], draft.person[mixed], [-1]])
    before, after = (np.bincount(draft.card, owners[following + n] == draft.person) for n in (0, 1))
    return is_apart & ((before == 0) | (after == 0))
