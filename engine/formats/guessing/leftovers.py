"""Labels that may name no pile, such as “not shown”, in any wording. Only the user can tell."""

import re
from collections.abc import Iterator

import numpy as np

from engine.formats.cells import form_of, says_no_number, spelling
from engine.formats.choices import Ambiguous, Answer, Finding, ImportOptions
from engine.formats.draft import Draft
from engine.formats.guessing.frame import ENOUGH
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import SAMPLE, evenly, kinds, numbered
from engine.model.piles import Array
from engine.model.text import listed

_NOT = r"\b(not?|never|nicht|kein\w*|non|pas|sans|sin|sem|não|niet|geen|не|нет|d(o|id)nt)\b|n['’]t"
_DONE = (
    "sort|categor|kategor|group|assign|plac|class|clasif|tri[eé]|show|seen|present|given|tast|test"
    "|used|respon|answer|antw|r[eé]pon|know|kenn|kannt|conn[au]|conoc|sab[eí]|recogni|familiar"
    r"|heard|fit (in|any)|sure|idea|decid|underst|applic|record|ordn|зна|ответ"
)
_LEFT_OVER = re.compile(
    rf"({_NOT}).{{0,12}}({_DONE})|(weiss|kenne|sais|sait|connais)( \w+)? ({_NOT})"
    rf"|\bun({_DONE})|\bto (be )?sort|^[未不没沒][分知认認]"
    r"|^(left ?overs?|remaining|skip(ped)?|missed|blank|omitted|same|no data)( cards?| items?)?$"
    r"|^(withdr\w+|absent|left (on|in|out|aside)\b.*)$|out of time|never (got|had|\w+(ed|en))\b"
    r"|^(singles|einzeln|own (pile|group))\b|\b(singletons?|^alone|(its|their) own)\b"
    r"|^(loners|discarded)$|\bby (itself|themselves)|\(separate"
    r"|^(illegible|unreadable|unleserlich|illisible|card (is |was )?(missing|lost)|\?\?+)$"
)
_MOST_STRAYS = 2  # labels in a closed sort; with more, people could add their own
_LEGEND = re.compile(r"(?<![^\s(])(\w{1,3}) ?[=:] ?([^=;\n]{1,80})")  # as in “U = unknown”
# Its cards have little in common either, but the participant did put them together.
_CATCH_ALL = re.compile(
    r"\b(other|misc|rest|odd|random|various|sonstig|autre|divers|otr[oa]|outr[oa]|altr[oei]|overig"
    r"|muut|проч|друг)|其他|その他"
)


def check_labels(
    draft: Draft, options: ImportOptions, first: Array, cells: Array, sizes: Array
) -> None:
    """For each pile: its first placement, its label or 0, and its size."""
    texts, settled = draft.sheet.texts, set(map(spelling, options.as_pile))
    doubts = {}
    for n, why, is_asked in _unlike_in_form(draft, first, cells, sizes):
        if is_asked and spelling(texts[cells[n]]) not in settled:
            doubts[int(cells[n])] = why
        else:
            outcome = "It is a pile of one card" if sizes[n] == 1 else "It is a pile"
            text = f"“{texts[cells[n]]}” {why}. {outcome}."
            draft.findings.append(Finding(text, *draft.place(first[n])))
    doubts = doubts or {
        cell: "may not be the name of a pile"
        for cell in _unlike_in_cards(draft, cells, sizes)
        if spelling(texts[cell]) not in settled
    }
    if doubts:
        raise _question(draft, dict(list(doubts.items())[: 1 if options.one_by_one else SAMPLE]))


def _question(draft: Draft, doubts: dict[int, str]) -> Ambiguous:
    words = tuple(draft.sheet.texts[cell] for cell in doubts)
    quoted = [f"“{word}”" for word in words]
    where = [
        finding
        for cell, word in zip(doubts, quoted, strict=True)
        for finding in draft.findings_at(draft.label == cell, word)
    ]
    offered = [
        Answer("Those cards are unrecorded", "unrecorded", words),
        Answer("They are piles" if words[1:] else "It is a pile", "as_pile", words),
        Answer("Each card is alone", "alone", words),
    ]
    why = next(iter(doubts.values()))
    if not words[1:]:
        return Ambiguous(f"{quoted[0]} {why}.", offered, where)
    offered.append(Answer("Ask about each", "one_by_one", True))
    return Ambiguous(f"These may not be the names of piles: {listed(quoted)}.", offered, where)


def _unlike_in_form(
    draft: Draft, first: Array, cells: Array, sizes: Array
) -> Iterator[tuple[int, str, bool]]:
    """A word among pile numbers may be a slip, a remark, or “don't know” in any language."""
    is_numbered, owner = draft.is_numbered(first), draft.person[first]
    words = draft.sheet.each(lambda cell: form_of(cell) in ("word", ""), cells) & ~is_numbered
    strays = words & (np.bincount(owner, words)[owner] <= 1 + (draft.pile is not None))
    strays &= words.sum() < (HALF if draft.pile is None else MOST) * is_numbered.sum()
    asides = draft.sheet.each(lambda cell: cell[0] + cell[-1] in ("()", "[]"), cells)
    found = np.flatnonzero(strays | (words & asides & (asides.sum() < FEW * len(cells))))
    for n in found[numbered(cells[found])[1]]:
        is_lone = sizes[cells == cells[n]].sum() == 1 and draft.pile is None
        why = "stands among pile numbers" if strays[n] else "stands in brackets"
        yield n, why, not (is_lone or draft.clean)


def _unlike_in_cards(draft: Draft, cells: Array, sizes: Array) -> Iterator[int]:
    """Other people keep a pile's cards together, as a rule. Left-over cards meet by chance."""
    sheet, users, uses = draft.sheet, np.bincount(cells), np.bincount(cells, sizes)
    people, doubted = len(draft.people), {}
    # Where nearly all cards are in categories that everyone was given, any other word is odd.
    given = (users > MOST * people) & sheet.each(_is_a_word, np.arange(len(users)))
    is_closed = people >= ENOUGH and not draft.clean
    is_closed = is_closed and uses[given].sum() > (1 - FEW / 2) * uses[1:].sum()
    is_closed = is_closed and int(np.count_nonzero(users[1:] * ~given[1:])) <= _MOST_STRAYS
    legend = {spelling(code): spelling(meaning) for code, meaning in _LEGEND.findall(draft.remarks)}
    for cell in sheet.distinct(cells).tolist() if not draft.is_own else ():
        text = spelling(sheet.texts[cell])
        is_a_mark = says_no_number(text) and text[0].isalpha() and draft.pile is not None
        # Where piles are numbered from 0, everyone has one.
        is_a_mark |= text == "0" and 2 < users[cell] < MOST * people
        is_stray = is_closed and uses[cell] <= 2 * users[cell] <= people and not text[-1:].isdigit()
        is_always_alone = uses[cell] == users[cell] > max(2, FEW * people)
        if is_a_mark or _LEFT_OVER.search(text) or _LEFT_OVER.search(legend.get(text, "")):
            yield cell
        elif users[cell] > people or _CATCH_ALL.search(text):
            continue
        elif is_stray or (is_always_alone and _is_scattered(draft, cell)):
            yield cell
        elif re.search(_NOT, text) and users[cell] > 1:
            doubted[cell] = HALF
        elif form_of(text) == "word" or text == "0":
            is_common = users[cell] >= max(ENOUGH, FEW * people) and uses[cell] >= 2 * ENOUGH
            doubted |= {cell: FEW} if is_common else {}
    if doubted:
        piles = draft.grid(SAMPLE // 2, draft.pile_key)
        chance, usual = _rates(evenly(piles, SAMPLE))
        for cell in list(doubted)[:SAMPLE] if usual > chance + FEW else ():
            if _company(draft, piles, cell) < chance + doubted[cell] * (usual - chance):
                yield cell


def _is_scattered(draft: Draft, cell: int) -> bool:
    """A pile of one is called after its card. A mark for a gap is on another card each time."""
    cards = draft.card[draft.label == cell]
    return _is_a_word(draft.sheet.texts[cell]) and kinds(cards) == len(cards)


def _is_a_word(cell: str) -> bool:
    return form_of(cell) == "word"


def _meetings(piles: Array) -> tuple[Array, Array]:
    """For each two rows: in how many sorts they share a pile, and in how many both have one."""
    known = (piles != 0).astype(np.float32)
    together, both = ((piles[:, None] == piles) & (piles != 0)).sum(axis=2), known @ known.T
    np.fill_diagonal(together, 0)
    np.fill_diagonal(both, 0)
    return together, both


def _rates(piles: Array) -> tuple[float, float]:
    """How often any two cards are together, and two that someone else has put together."""
    together, both = _meetings(piles)
    again = (together * (together - 1)).sum() / max(1, (together * (both - 1)).sum())
    return together.sum() / max(1, both.sum()), again


def _company(draft: Draft, piles: Array, cell: int) -> float:
    """How often others pair this label's cards: those of one sort, or those of two."""
    own = np.flatnonzero(draft.label == cell)
    own = own[np.argsort(draft.person[own], kind="stable")]
    sort = draft.person[own]
    own = own[np.arange(len(own)) - np.searchsorted(sort, sort) < ENOUGH][:SAMPLE]
    who = draft.person[own][:, None]
    together, both = _meetings(piles[draft.card[own]] * (who != np.arange(piles.shape[1])))
    return max(
        together[pairs].sum() / max(1, both[pairs].sum()) for pairs in (who == who.T, who != who.T)
    )
