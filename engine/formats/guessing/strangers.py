"""Lines of a list that read like placements and are none: a name, an age, a comment.

As in a grid, the name alone never decides: its cells must be unlike the others too.
"""

import re
from dataclasses import replace

import numpy as np

from engine.formats.cells import form_of, pile_number, says_unsorted
from engine.formats.choices import Finding
from engine.formats.draft import Draft
from engine.formats.headings import holds_contacts, is_detail, is_private, role_of, words_of
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import SAMPLE, kinds, numbered
from engine.model.piles import Array
from engine.model.text import listed

_MARKUP = re.compile(r"<\w+[^>]*>.*", re.DOTALL)
_OF_A_PERSON = re.compile(r"(first |last |full )?name|gender|sex")
_REMARK = re.compile(r"(not[ea]|comment(aire|ario)?|remar(k|que)|observation|bemerkung|notiz)s?")
_NUMBERED = re.compile(r"[^\W\d]{0,8} ?\d{1,3}\b")
_TALLY = re.compile(r"(number|no|n|total) (of )?(piles|groups|categories|cards)")


def without_strangers(draft: Draft, lists_cards: bool) -> Draft:
    """`lists_cards` if a line is a pile, and not a card."""
    lines = draft.label if lists_cards else draft.card
    found = _false_piles(draft) if lists_cards else _false_cards(draft)
    if not found or not len(kept := np.flatnonzero(~np.isin(lines, found))):
        return draft
    names = [(draft.sheet.texts if lists_cards else draft.cards)[n][:40] for n in found]
    skipped = Finding(f"Skipped, as no part of the sorts: {listed(names)}.")
    return replace(draft.only(kept), findings=[*draft.findings, skipped])


def _may_be_a_detail(name: str) -> bool:
    return is_detail(name) or is_private(name, ())


def _false_piles(draft: Draft) -> list[int]:
    """It has words that no other pile holds, and that not everyone has."""
    sheet, found, people = draft.sheet, [], len(draft.people)
    are_numbered = sheet.each(_NUMBERED.match, draft.label).mean() > HALF
    users = np.bincount(draft.label[numbered(draft.person, draft.label)[1]])
    for cell in sheet.distinct(draft.label).tolist():
        text, is_usual = sheet.texts[cell], users[cell] > HALF * people
        is_odd = are_numbered and is_usual and not (_NUMBERED.match(text) or says_unsorted(text))
        if is_odd or (_may_be_a_detail(text) and role_of(text) != "pile"):
            own = draft.label == cell
            varies = is_usual and np.bincount(draft.card[own]).max() < users[cell]
            is_a_remark = _REMARK.fullmatch(words_of(text)) and (users[cell] < people or is_odd)
            is_apart = not np.isin(draft.card[own], draft.card[~own]).any()
            if _TALLY.fullmatch(words_of(text)) or ((varies or is_a_remark) and is_apart):
                found.append(cell)
    return found


def _false_cards(draft: Draft) -> list[int]:
    pages = [n for n, name in enumerate(draft.cards) if _MARKUP.fullmatch(name)]
    found = pages if len(pages) < HALF * len(draft.cards) else []  # an experiment's instructions
    suspects = [n for n, name in enumerate(draft.cards) if _may_be_a_detail(name)]
    if not suspects:
        return found
    real = ~np.isin(draft.card, suspects)
    pile = numbered(draft.person, draft.label)[0]
    mates = np.bincount(pile, real)[pile]
    usual = draft.label[real][: SAMPLE**2]
    for n in suspects if len(usual) else ():
        own = (draft.card == n) & (draft.label != 0)
        is_alone = own.any() and (mates[own] == 0).mean() >= MOST
        if _TALLY.fullmatch(words_of(draft.cards[n])) or (
            is_alone and _is_unlike(draft, n, own, usual)
        ):
            found.append(n)
    return found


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
    return bool(_OF_A_PERSON.fullmatch(words_of(name)))
