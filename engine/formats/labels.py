"""Which cells name a pile, and which of them name the same one."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from engine.formats.cells import (
    code_in,
    form_of,
    is_missing_code,
    is_number,
    label_spelling,
    pile_number,
    says_no_number,
    says_unsorted,
    several_piles,
    spelling,
    unescape,
)
from engine.formats.choices import Finding, ImportOptions
from engine.formats.draft import Draft
from engine.formats.guessing.leftovers import check_labels
from engine.formats.headings import says_abandoned
from engine.formats.shares import HALF, MOST
from engine.formats.sheet import numbered
from engine.model.errors import PilewiseError
from engine.model.piles import Array
from engine.model.text import counted

NO_PILE = -1
_DITTO_MARKS = {'"', "''", "“", "”", "〃", "ditto", "idem", "as above", "same as above"}


@dataclass(frozen=True)
class FoundPiles:
    owner: Array  # for each pile, its participant
    labels: list[str]
    pile: Array  # for each placement, its pile or NO_PILE


def with_double_cells_parted(draft: Draft, options: ImportOptions) -> Draft:
    """Among pile numbers or letters, a cell such as “2/5” is two placements."""
    sheet, kept = draft.sheet, set(map(spelling, options.as_pile))
    doubles = {cell for cell in sheet.text(sheet.distinct(draft.label)) if several_piles(cell)}
    if draft.pile is not None or not doubles:
        return draft
    double = sheet.each(lambda cell: cell in doubles and spelling(cell) not in kept, draft.label)
    coded = sheet.each(lambda cell: pile_number(cell) >= 0, draft.label)
    worded = (draft.label != 0) & ~coded & ~double
    double &= (np.bincount(draft.person, coded) > np.bincount(draft.person, worded))[draft.person]
    sheet, parts, source = sheet.split(draft.label[double], several_piles)
    source = np.append(np.flatnonzero(~double), np.flatnonzero(double)[source])
    return replace(draft.taking(source), sheet=sheet, label=np.append(draft.label[~double], parts))


def find_piles(draft: Draft, options: ImportOptions) -> FoundPiles:
    told = draft.pile is not None
    pile, first = numbered(draft.person, draft.pile_key)
    owner, cells = draft.person[first], draft.label[first]
    labels = draft.sheet.text(cells)
    if not draft.clean:
        _refuse_dittos({*labels, *draft.people}, set(map(spelling, options.as_pile)))
    sizes = np.bincount(pile)
    target = np.arange(len(first))
    gaps = _gaps(draft, options, owner, cells)
    if draft.pile_numbers is not None:
        gaps |= draft.sheet.each(lambda cell: cell in options.unrecorded, draft.pile_numbers[first])
    gaps |= (cells if draft.pile is None else draft.pile[first]) == 0
    is_said = gaps & ((cells != 0) | (not told and not draft.is_own))
    for cell in np.unique(cells[is_said]):
        these = is_said & (cells == cell)
        mark = f"“{draft.sheet.texts[cell]}”" if cell else "An empty cell"
        text, others = f"{mark} counts as unrecorded", sizes[these].sum() - 1
        text += f", here and for {counted(others, 'more card')}." if others else "."
        draft.findings.append(Finding(text, *draft.place(first[these.argmax()])))
    target[gaps] = NO_PILE
    for n in np.flatnonzero(~gaps & draft.sheet.each(says_no_number, cells) & (not told))[:1]:
        text = f"“{labels[n]}” stands among words, so it is read as a pile's label."
        draft.findings.append(Finding(text, *draft.place(first[n])))
    if not (told or options.exact_labels):
        _join_spellings(draft, first, cells, sizes, target)
    wanted = set(map(spelling, options.alone))
    is_alone = draft.sheet.each(lambda cell: spelling(cell) in wanted, cells)
    if not (told and draft.clean):
        is_open = (target == np.arange(len(first))) & ~is_alone
        check_labels(draft, options, first, cells * is_open, sizes)
    found = FoundPiles(owner, list(map(unescape, labels)), target.take(pile))
    return _with_lone_cards(found, draft, is_alone[pile]) if is_alone.any() else found


def _with_lone_cards(found: FoundPiles, draft: Draft, is_alone: Array) -> FoundPiles:
    draft.findings += draft.findings_at(is_alone, "this card alone")
    lone = np.flatnonzero(is_alone)
    found.pile[lone] = len(found.labels) + np.arange(len(lone))
    owner = np.append(found.owner, draft.person[lone])
    return FoundPiles(owner, found.labels + [""] * len(lone), found.pile)


def _refuse_dittos(names: set[str], piles: set[str]) -> None:
    if marks := {name for name in names if name.casefold() in _DITTO_MARKS - piles}:
        raise PilewiseError(
            f"It has ditto marks ({min(marks)}), which could mean the cell above or the one "
            "beside. Type what each stands for. If it is a pile's label, count it as a pile."
        )


def _gaps(draft: Draft, options: ImportOptions, owner: Array, cells: Array) -> Array:
    """For each would-be pile, whether its label is a mark for unrecorded cards."""
    sheet = draft.sheet
    never, always = (set(map(spelling, texts)) for texts in (options.unrecorded, options.as_pile))
    gaps = sheet.each(lambda cell: says_unsorted(cell) or spelling(cell) in never, cells)
    # Where the file gives a pile a number or a row of its own, “NA” is only its label.
    if draft.pile is None:
        gaps |= _missing_codes(draft, owner, cells) | _gap_words(draft, owner, cells)
        gaps |= _excuses(draft, owner, cells)
    return gaps & ~sheet.each(lambda cell: spelling(cell) in always, cells)


def _excuses(draft: Draft, owner: Array, cells: Array) -> Array:
    """Such as “did not attend”: someone's only word, on one card or all, and nobody's label."""
    filled = cells != 0
    is_only = filled & (np.bincount(owner, filled)[owner] == 1) & (not draft.clean)
    if not is_only.any() or is_only.sum() > HALF * len(draft.people):
        return np.zeros(len(cells), bool)
    words = draft.sheet.each(lambda cell: form_of(cell) == "word", cells)
    is_one_card = np.bincount(draft.person, draft.label != 0)[owner] == 1
    says_so = draft.sheet.each(says_abandoned, cells)
    return is_only & words & (is_one_card | says_so) & ~np.isin(cells, cells[~is_only])


def _gap_words(draft: Draft, owner: Array, cells: Array) -> Array:
    """Among pile numbers, NA is a gap. Among words it may be North America, so its use decides."""
    sheet = draft.sheet
    marks = sheet.each(says_no_number, cells)
    words = sheet.each(lambda cell: form_of(cell) in ("word", "answer"), cells)
    uses_words = (np.bincount(owner, np.where(words, 1, -1) * ~marks * (cells != 0)) > 0)[owner]
    gaps = marks & ~uses_words
    for cell in sheet.distinct(cells[uses_words & (marks | sheet.each(is_missing_code, cells))]):
        users, cards = (cells == cell).sum(), np.bincount(draft.card[draft.label == cell])
        # A label holds much the same cards for all who use it, and other labels are shared too.
        is_scattered = cards @ cards <= HALF * users * cards.sum() or cards.sum() == 1
        is_everywhere = users > max(1, np.bincount(cells[words]).max())
        if is_scattered or is_everywhere or (sheet.quotes_text and sheet.texts[cell] == "NA"):
            gaps |= cells == cell
    return gaps


def _missing_codes(draft: Draft, owner: Array, cells: Array) -> Array:
    """Among pile numbers, x is a gap. So is 99, if it stands well above them all."""
    crosses = draft.sheet.each(lambda cell: cell in ("x", "X"), cells)
    if crosses.any() and draft.sheet.share(is_number, cells[~crosses]) > MOST:
        return crosses
    codes = draft.sheet.each(is_missing_code, cells)
    if not codes.any():
        return codes
    numbers = draft.sheet.each(pile_number, cells, int)
    piles = np.bincount(owner, cells != 0).max()
    highest = numbers[numbers <= piles].max(initial=0)
    others_count_up = highest > 0 and (numbers[~codes] <= piles).mean() > MOST
    return (
        codes & others_count_up & (numbers > highest + 2) & ~np.isin(numbers - 1, numbers[~codes])
    )


def _join_spellings(draft: Draft, first: Array, cells: Array, sizes: Array, target: Array) -> None:
    """One person's “Fruit” and “fruit” are one pile, with the commoner label."""
    sheet, owner = draft.sheet, draft.person[first]
    known: dict[str, int] = {}
    # A pile's code may have its label beside it, on one of its cards.
    explained = sizes[sheet.each(lambda cell: code_in(cell) != cell, cells)]
    bare = code_in if (explained == 1).sum() > MOST * len(explained) and not draft.is_own else str
    alike = sheet.each(
        lambda cell: known.setdefault(label_spelling(bare(cell)), len(known) + 1), cells, int
    )
    if len(known) == len(sheet.distinct(cells)):
        return
    order = np.argsort(-sizes, kind="stable")
    group, start = numbered(owner[order], alike[order])
    main = np.empty_like(order)
    main[order] = order[start[group]]
    labels = sheet.text(cells)
    letters = Counter(
        (person, label.isupper())
        for person, label in zip(owner.tolist(), labels, strict=True)
        if len(label) == 1 and label.isalpha()
    )
    for n in np.flatnonzero((main != np.arange(len(main))) & (target != NO_PILE)):
        label, person = labels[n], int(owner[n])
        number = spelling(label).isdecimal() and (label + labels[main[n]]).isascii()
        letter = len(label) == 1 and label.isalpha()
        both_cases = min(letters[person, True], letters[person, False]) > 1
        apart = letter and (draft.clean or both_cases)
        if not apart:
            target[n] = main[n]
        if apart or not number:
            names = f"{unescape(draft.people[person])}'s “{label}” and “{labels[main[n]]}”"
            text = f"{names} are read as {'two piles' if apart else 'one pile'}."
            draft.findings.append(Finding(text, *draft.place(first[n])))
