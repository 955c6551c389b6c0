"""Lines of a list that read like placements and are none: a name, an age, a comment.

As in a grid, the name alone never decides: its cells must be unlike the others too.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.formats.cells import form_of, is_number, pile_number, says_no_number, says_unsorted
from engine.formats.choices import Finding
from engine.formats.draft import Draft
from engine.formats.guessing.frame import ENOUGH
from engine.formats.headings import (
    REMARK,
    holds_contacts,
    is_detail,
    is_private,
    words_of,
)
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import SAMPLE, kinds, numbered, sizes_of_piles
from engine.model.piles import Array
from engine.model.text import listed

_MARKUP = re.compile(r"<\w+[^>]*>.*", re.DOTALL)
_OF_A_PERSON = re.compile(r"(first |last |full )?name|gender|sex")
_TALLY = re.compile(r"(number|no|n|total) (of )?(piles|groups|categories|cards)")


def without_strangers(draft: Draft, lists_cards: bool) -> Draft:
    """`lists_cards` if a line is a pile, and not a card."""
    found = dict(_false_piles(draft) if lists_cards else _false_cards(draft))
    if not found:
        return draft
    kept = np.delete(np.arange(len(draft.card)), np.concatenate([*found.values()]))
    skipped = Finding(f"Skipped, as no part of the sorts: {listed([name[:40] for name in found])}.")
    return replace(draft.only(kept), findings=[*draft.findings, skipped]) if len(kept) else draft


def may_be_a_detail(name: str) -> bool:
    return is_detail(name) or is_private(name, ())


def closed_lines(draft: Draft) -> Iterator[tuple[str, Array, bool]]:
    """The labels whose cards no other label has. For each, its placements, and if it looks odd."""
    if not is_one_deck(draft):
        return
    pairs = numbered(draft.card, draft.label)[1]
    wanders = np.bincount(draft.card[pairs]) > 1
    is_open = np.bincount(draft.label, wanders[draft.card]) > 0
    closed = [cell for cell in draft.sheet.distinct(draft.label).tolist() if not is_open[cell]]
    is_numbered = draft.is_numbered(np.arange(len(draft.card))) if closed else wanders
    for cell in closed[:SAMPLE]:
        own, text = np.flatnonzero(draft.label == cell), draft.sheet.texts[cell]
        if not (says_unsorted(text) or is_numbered[own].any()):
            yield text, own, is_numbered.mean() > HALF


def is_one_deck(draft: Draft) -> bool:
    """Whether most placements are of cards that nearly everyone has."""
    counts, people = draft.tally()
    return bool(counts[counts >= max(2, MOST * people)].sum() > HALF * counts.sum())


def _false_piles(draft: Draft) -> Iterator[tuple[str, Array]]:
    """Lines such as “Age: 39”, each with its placements."""
    for text, own, is_odd in closed_lines(draft):
        users, counts = kinds(draft.person[own]), np.bincount(draft.card[own])
        varies = counts.max() < users and counts[counts > 0].mean() < (1 - FEW) * MOST * users
        is_personal = is_private(text, ()) and users == 1
        is_a_remark = (is_personal or REMARK.fullmatch(words_of(text))) and users < len(
            draft.people
        )
        is_a_fact = is_odd and len(own) == users and may_be_a_detail(text)
        if (
            varies
            or is_a_remark
            or is_a_fact
            or _TALLY.fullmatch(words_of(text))
            or words_of(text) == "total"
        ):
            yield text, own
    yield from _mentions(draft)
    for n, name in enumerate(draft.cards):  # “-” stands for no card
        if says_no_number(name) and _is_filler(draft, draft.card == n):
            yield name, np.flatnonzero(draft.card == n)


def _mentions(draft: Draft) -> Iterator[tuple[str, Array]]:
    """A line such as “Hardest: oak”, or an age among numbered cards, repeats what is placed."""
    counts, people = draft.tally()
    slot = numbered(draft.person, draft.card)[0]
    is_twice = np.bincount(slot)[slot] > 1
    is_spare = is_twice | (counts <= max(1, HALF * people))[draft.card]
    if not is_twice.any() or is_spare.mean() >= HALF:
        return
    uses, spare, twice = (np.bincount(draft.label, own) for own in (None, is_spare, is_twice))
    users = np.bincount(draft.label[numbered(draft.person, draft.label)[1]])
    is_a_mention = (spare > MOST * uses) & (users > max(1, FEW * people))
    is_a_mention &= (twice > HALF * uses) | ((uses == users) & all(map(is_number, draft.cards)))
    is_a_pile = ~is_a_mention[draft.label]
    is_placed = (np.bincount(slot, is_a_pile)[slot] > 0) | ~is_twice
    for cell in np.flatnonzero(is_a_mention[1:]) + 1:
        if is_placed[own := np.flatnonzero(draft.label == cell)].mean() > MOST:
            yield draft.sheet.texts[cell], own


def _is_filler(draft: Draft, own: Array) -> bool:
    pile = numbered(draft.person, draft.pile_key)[0]
    is_once_each = own.sum() == kinds(draft.person[own]) == len(draft.people)
    return not is_once_each and (np.bincount(pile)[pile[own]] == 1).all()


def _false_cards(draft: Draft) -> Iterator[tuple[str, Array]]:
    pages = [n for n, name in enumerate(draft.cards) if _MARKUP.fullmatch(name)]
    found = pages if len(pages) < HALF * len(draft.cards) else []  # an experiment's instructions
    is_empty = np.bincount(draft.person, draft.label != 0) == 0  # as the “sort” of a subtotal is
    if is_empty.any():
        found += np.flatnonzero(np.bincount(draft.card, ~is_empty[draft.person]) == 0).tolist()
    # Reading a large deck's names takes long, and a fact shares its value with few cards.
    smallest = sizes_of_piles(draft.grid(ENOUGH).T).min(axis=0)
    names = {n: name for n, name in enumerate(draft.cards) if n < SAMPLE or smallest[n] <= ENOUGH}
    names |= dict(list(enumerate(draft.cards))[-SAMPLE:])
    found += [n for n, name in names.items() if _TALLY.fullmatch(words_of(name))]
    suspects = [n for n, name in names.items() if may_be_a_detail(name)]
    found += _facts_among(draft, suspects) if suspects else []
    return ((draft.cards[n], np.flatnonzero(draft.card == n)) for n in found)


def _facts_among(draft: Draft, suspects: list[int]) -> Iterator[int]:
    real = ~np.isin(draft.card, suspects)
    pile = numbered(draft.person, draft.label)[0]
    mates = np.bincount(pile, real)[pile]
    usual = draft.label[real][: SAMPLE**2]
    for n in suspects if len(usual) else ():
        own = (draft.card == n) & (draft.label != 0)
        is_alone = own.any() and (mates[own] == 0).mean() >= MOST
        if is_alone and _is_unlike(draft, n, own, usual):
            yield n


def _is_unlike(draft: Draft, card: int, own: Array, usual: Array) -> bool:
    """Whether a card that is always alone has a person's facts where its pile should be."""
    sheet, name = draft.sheet, draft.cards[card]
    texts = sheet.text(draft.label[own][:SAMPLE])
    if holds_contacts(texts):
        return True
    form, highest = form_of(texts[0]), sheet.each(pile_number, usual, int).max()
    if sheet.share(lambda cell: form_of(cell) == form, usual) < FEW:
        return True
    if form != "word":
        piles = kinds(draft.person, draft.label) / len(draft.people)
        return bool(np.median(list(map(pile_number, texts))) > max(highest, piles + 1) + 1)
    others = numbered(draft.person, draft.label)[0]
    return (
        bool(_OF_A_PERSON.fullmatch(words_of(name)))
        and (np.bincount(others)[others[own]] == 1).all()
    )
