"""Cells pasted from a spreadsheet into the attributes of cards or participants."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches

from engine.model.errors import PilewiseError
from engine.model.ids import IdFinder, next_id, stem
from engine.model.text import counted

Values = dict[str, dict[str, str]]  # by ID, then by attribute


def pasted_attributes(
    cells: Sequence[Sequence[str]],
    ids: Sequence[str],
    names: Sequence[str],
    corner: tuple[int, int] | None,
    hidden: Sequence[str] = (),
) -> tuple[Values, list[str]]:
    """The values, and the IDs in the paste that are not in `ids`.

    Rows that start with their ID find their own place. Other cells go where they are put:
    `corner` is the row in `ids` and the column in `names` of the first. Only a row with its ID
    can reach one that is `hidden`.
    """
    rows = [[cell.strip() for cell in row] or [""] for row in cells]
    finder = IdFinder([*ids, *hidden])
    found = [_find(finder, row[0]) for row in rows if any(row)]
    known = [name for name in found if name]
    starts_with_no_id = bool(found) and not found[0]
    are_most_known = len(known) > len(found) / 2 - int(starts_with_no_id)
    by_id = bool(known) and are_most_known and max(map(len, rows)) > 1
    # Numbered IDs look like any column of numbers, which only a header or the cursor tells apart.
    are_numbers = "".join(known).isdecimal()
    by_id = by_id and (not corner or starts_with_no_id or not are_numbers)
    names_an_attribute = starts_with_no_id and rows[0][0].casefold() in map(str.casefold, names)
    if by_id and not names_an_attribute:
        if len(set(known)) == len(known):
            rows = [row for row in rows if any(row)]
            return _by_id(rows, finder, names, starts_with_no_id and _is_a_header(rows[0][0], ids))
        if not are_numbers and (
            not corner or starts_with_no_id or len(set(known)) > len(known) / 2
        ):
            twice = Counter(known).most_common(1)[0][0]
            raise PilewiseError(f"Nothing was pasted: the first column has the ID “{twice}” twice.")
    if corner is None:
        raise PilewiseError(
            "To paste, copy columns that start with the IDs, or first click a cell of an attribute."
        )
    top, left = corner
    if rows and rows[0][0].casefold() == names[left].casefold():
        rows = rows[1:]
    if top + len(rows) > len(ids):
        raise PilewiseError(
            f"The paste has {counted(len(rows), 'row')}, but only {len(ids) - top} are left from "
            "here. Copy the IDs and the headings too, and each row will find its place."
        )
    columns = _named(names[left:], max(map(len, rows), default=0), names)
    return {ids[top + n]: dict(zip(columns, row, strict=False)) for n, row in enumerate(rows)}, []


def _is_a_header(corner: str, ids: Sequence[str]) -> bool:
    """Or else an ID that is mistyped, or that the study lacks."""
    is_numbered_alike = stem(corner) in map(stem, ids)
    is_a_heading = corner.casefold() in ("id", "card", "participant")
    return is_a_heading or not (is_numbered_alike or get_close_matches(corner[:200], ids, 1, 0.75))


def _find(finder: IdFinder, text: str) -> str | None:
    """Cards that were made from photos are often listed by their file names."""
    return finder.find(text) or finder.find(re.sub(r"\.[A-Za-z]{3,4}$", "", text))


def _by_id(
    rows: list[list[str]], finder: IdFinder, names: Sequence[str], has_header: bool
) -> tuple[Values, list[str]]:
    spelt = {name.casefold(): name for name in names}
    headings = [spelt.get(text.casefold(), text) for text in rows[0][1:]] if has_header else []
    columns = _named(headings, max(map(len, rows)) - 1, names)
    values, strangers = {}, []
    for row in rows[1:] if has_header else rows:
        if name := _find(finder, row[0]):
            values[name] = dict(zip(columns, row[1:], strict=False))
        else:
            strangers.append(row[0] or "(empty)")
    return values, strangers


def _named(given: Sequence[str], count: int, taken: Sequence[str]) -> list[str]:
    """A column with no name, or a repeated one, becomes a new attribute."""
    names: list[str] = []
    for name in [*given, *[""] * count][:count]:
        fresh = next_id([*taken, *given, *names], "attribute 0")
        names.append(name if name and name not in names else fresh)
    return names


def pasted_roster(cells: Sequence[Sequence[str]], has_header: bool) -> Values:
    """New rows: an ID, and then its attributes."""
    rows = [[cell.strip() for cell in row] for row in cells if any(row)]
    columns = _named(rows[0][1:] if has_header else [], max(map(len, rows)) - 1, ())
    values: Values = {}
    for name, *attributes in rows[1:] if has_header else rows:
        if not name or name in values:
            trouble = f"has the ID “{name}” twice" if name else "has a row with no ID"
            raise PilewiseError(f"Nothing was pasted: the first column {trouble}.")
        values[name] = dict(zip(columns, attributes, strict=False))
    return values
