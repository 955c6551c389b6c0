"""Labels of one sort that may name the same pile: by a slip, with a remark, or cut short."""

import re
from collections.abc import Collection

import numpy as np

from engine.formats.cells import code_in, form_of, spelling
from engine.formats.draft import Draft
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import SAMPLE, numbered
from engine.model.piles import Array

MOST_SUSPECTS = 500  # more are no slips
_SHORTEST_LABEL = 4  # “red” and “bed” are as likely two labels
_TELLS_APART = re.compile(r"\d+|\b[ivx]+\b|(?<![\w'’])\w\b|[+-]+$")
# Not as in “fruit (2)”.
_REMARK = re.compile(r" ?[(\[=]\W*[^\W\d]| [-–] (not |unsure|maybe|hesita|moved|chang)")
Meant = list[tuple[Array, list[int]]]  # some placements, and the names that they should have


def meant_labels(draft: Draft) -> Meant:
    """The placements of each pile whose label is like another of that sort."""
    sheet = draft.sheet
    if draft.pile is not None or all(map(str.isdecimal, sheet.text(sheet.distinct(draft.label)))):
        return []
    pile, first = numbered(draft.person, draft.label)
    sizes, cells, owner = np.bincount(pile), draft.label[first], draft.person[first]
    uses, users, people = np.bincount(draft.label), np.bincount(cells), len(draft.people)
    names = {cell: spelling(sheet.texts[cell])[:SAMPLE] for cell in sheet.distinct(cells).tolist()}
    usual = {name for cell, name in names.items() if users[cell] > max(2, HALF * people)}
    is_rare = users[cells] <= max(2, FEW * people)
    is_minor = uses[cells] < FEW * np.sort(uses)[-max(1, len(usual))]
    is_minor |= (sizes <= 2) | sheet.each(lambda cell: cell.endswith(("?", "*")), cells)
    suspects = is_minor & sheet.each(lambda cell: form_of(cell) == "word", cells)
    # As in “B - floral” and “B - floral, bitter”.
    is_explained = sheet.each(lambda cell: len(code_in(cell)) <= 2 < len(cell), cells)
    is_explained &= is_explained.mean() > MOST and not draft.clean
    suspects |= is_explained
    found = []
    for n in np.flatnonzero(suspects)[np.argsort(sizes[suspects], kind="stable")][:MOST_SUSPECTS]:
        own, typed = int(cells[n]), names[cells[n]]
        theirs = {names[cell]: cell for cell in cells[(owner == owner[n]) & (cells != 0)].tolist()}
        del theirs[typed]
        commoner = [name for name, cell in theirs.items() if (uses[own], cell) < (uses[cell], own)]
        like = [name for name in commoner if name in usual and _is_a_form_of(typed, name, usual)][
            :1
        ]
        if sizes[n] <= 2:
            slips = (name for name in commoner if is_rare[n] and _is_a_slip_for(typed, name))
            like = _named_in(typed, theirs) or list(slips)[:1] or like
        if is_explained[n]:
            same = [name for name in commoner if code_in(name) == code_in(typed)]
            like = sorted(same, key=lambda name: (-uses[theirs[name]], theirs[name]))[:1]
        like = [bare] if (bare := typed.rstrip("?* ")) in theirs else like
        if like:
            found.append((np.flatnonzero(pile == n), [theirs[name] for name in like]))
    return sorted(found, key=lambda each: each[0][0])


def _named_in(typed: str, labels: Collection[str]) -> list[str]:
    """One in “fruit (unsure)”, and two in “fruit or sweets”."""
    if len(options := typed.split(" or ")) > 1 and options[0] in labels:
        return [name for name in options if name in labels]
    heads = (typed[: mark.start()] for mark in _REMARK.finditer(typed))
    return [head for head in heads if head in labels][-1:]


def _is_a_form_of(typed: str, label: str, usual: Collection[str]) -> bool:
    """As “acct” is of “account”. So is “my account”, if most people write it out once."""
    letters = iter(label)
    is_short = len(typed) > 1 and typed[0] == label[0] and all(each in letters for each in typed)
    is_long = (typed in usual and f" {label} " in f" {typed} ") or typed == f"{label}s"
    return (is_short or is_long) and _TELLS_APART.findall(typed) == _TELLS_APART.findall(label)


def _is_a_slip_for(typed: str, label: str) -> bool:
    return is_a_letter_away(typed, label) and _is_a_word(typed) and _is_a_word(label)


def _is_a_word(cell: str) -> bool:
    letters = len(cell.replace(" ", "")) - (not cell.isascii())  # a Chinese one says more
    return letters >= _SHORTEST_LABEL and form_of(cell) == "word"


def is_a_letter_away(one: str, other: str) -> bool:
    """“Sweet 2” and “sweet b” are deliberate."""
    if one == other or abs(len(one) - len(other)) > 1 or len(one) > SAMPLE:
        return False
    ours, theirs = ({x[:n] + x[n + 1 :] for n in range(len(x) + 1)} for x in (one, other))
    return not ours.isdisjoint(theirs) and _TELLS_APART.findall(one) == _TELLS_APART.findall(other)
