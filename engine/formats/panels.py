"""Several tables of one deck on one sheet: lists side by side, or grids below each other."""

from itertools import pairwise

import numpy as np

from engine.formats.cells import is_mark
from engine.formats.draft import codes
from engine.formats.guessing.choice import SEVERAL
from engine.formats.guessing.frame import ENOUGH, MOST_TITLE_ROWS
from engine.formats.headings import (
    heads_cards,
    is_detail,
    named_by,
    named_singly,
    role_of,
    words_of,
)
from engine.formats.joining import joined
from engine.formats.layouts.grid import OWN_CORNER
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import SAMPLE, Sheet, repeat_share
from engine.model.ids import stem
from engine.model.piles import Array


def panels_joined(sheet: Sheet) -> Sheet:
    if sheet.cells.size and sheet.texts[sheet.cells[0, 0]] == OWN_CORNER:
        return sheet
    return _in_newspaper_columns(sheet) or _side_by_side(sheet) or _below_each_other(sheet) or sheet


def _in_newspaper_columns(sheet: Sheet) -> Sheet | None:
    """One list of placements may go on beside itself, under the same header."""
    top = sheet.cells[:MOST_TITLE_ROWS]
    is_key = sheet.each(lambda cell: named_singly(cell) == "participant", top[:, :SAMPLE])
    for row in np.flatnonzero(is_key.sum(axis=1) > 1)[:1]:
        columns = np.flatnonzero(top[row])
        headings, copies = top[row, columns], int(is_key[row].sum())
        first = headings[: len(columns) // copies]
        is_a_list = {"card", "pile"} <= set(map(role_of, sheet.text(first)))
        is_a_list &= all(sheet.filled[:row] < 2)  # with a title each, they may be two decks
        if is_a_list and np.array_equal(headings, np.tile(first, copies)):
            parts = np.hsplit(sheet.cells[row + 1 :, columns], copies)
            return _of_cells(np.vstack([first, *parts]), sheet)
    return None


def _below_each_other(sheet: Sheet) -> Sheet | None:
    """As on printed pages, each grid has the same cards, and further people."""
    rows = np.flatnonzero(sheet.filled > 1)
    starts = np.flatnonzero(np.diff(rows) > 1) + 1
    if not 0 < len(starts) < len(rows) // ENOUGH or len(rows) % (len(starts) + 1):
        return None
    table = sheet.part(rows).compact()
    first, *others = pages = np.split(table.cells, starts)
    decks = (page[1:, 0] for page in others)
    if repeat_share(first[1:, 0]) or not all(np.array_equal(own, first[1:, 0]) for own in decks):
        return None
    cells = np.hstack([first, *(page[:, 1:] for page in others)])
    names = cells[0, 1:][cells[:, 1:].any(axis=0)]
    are_people = names.all() and not repeat_share(names) and len(names) > SEVERAL * (len(pages) - 1)
    is_titled = (sheet.filled[rows[0] : rows[-1]] == 1).any()  # perhaps as “Confidence”
    are_people = are_people and _go_on(table.text(names), table.text(first[0, 1:]), is_titled)
    if not are_people or table.share(is_mark, cells[1:, 1:]) > MOST:
        return None
    return _of_cells(cells, sheet)


def _of_cells(cells: Array, old: Sheet) -> Sheet:
    return Sheet(cells, old.texts, np.arange(len(cells)), np.arange(cells.shape[1]), old.name)


def _go_on(names: list[str], first: list[str], is_titled: bool) -> bool:
    """As P6 does after P5. “Ada again” does not, nor does any name under a title of its own."""
    starts = tuple(f"{name}{mark}" for name in first if name for mark in " _")
    is_a_series = len(set(map(stem, names))) == 1
    return is_a_series or not (is_titled or any(name.startswith(starts) for name in names))


def _side_by_side(sheet: Sheet) -> Sheet | None:
    """Each list has its own heading “Card”, and its participant's name above or beside that."""
    top = sheet.cells[:MOST_TITLE_ROWS]
    is_heading = sheet.each(heads_cards, top)
    row = int(is_heading.sum(axis=1).argmax()) if len(top) else 0
    heads = np.flatnonzero(is_heading[row : row + 1])
    if len(heads) < SEVERAL or np.ptp(np.diff(heads)) or heads[1] - heads[0] < 2:
        return None
    # What the last list lacks after its cards, each has before them.
    lead = np.count_nonzero(top[row, heads[0] : heads[1]]) - np.count_nonzero(top[row, heads[-1] :])
    lead = np.clip(lead, 0, heads[0])
    parts = [sheet.part(columns=slice(*span)) for span in pairwise([*heads - lead, sheet.width])]
    decks = sheet.cells[row + 1 :, heads]
    has_one_deck = sheet.uses[decks[decks != 0]].sum() > HALF * len(heads) * (decks != 0).sum()
    are_lists = has_one_deck and all(_is_one_list(part.row(row)) for part in parts)
    if not are_lists or top[row, heads[0]] in decks or not (names := _names(parts, row)):
        return None
    return joined({n: part.part(slice(row, None)) for n, part in zip(names, parts, strict=True)})


def _is_one_list(headings: list[str]) -> bool:
    unknown = [heading for heading in headings if heading and not is_detail(heading)]
    return len(unknown) <= 1 and "participant" not in map(named_by, headings)


def _names(parts: list[Sheet], header: int) -> list[str]:
    """An ID beats a name. Nothing, if what stands above the lists does not tell them apart."""
    lines = [[list(filter(None, part.row(n))) for part in parts] for n in range(header)]
    lines.append([[cell for cell in part.row(header) if not is_detail(cell)] for part in parts])
    found: dict[int, list[str]] = {}
    for line in lines:
        starts = {cells[0] for cells in line if cells}
        caption = starts.pop() if len(starts) == 1 else ""
        names = [" ".join(cells[bool(caption) :]) for cells in line]
        is_an_id = words_of(caption) == "id" or named_by(caption) == "participant"
        if len(set(names) - {""}) > 1 and (is_an_id or words_of(caption) in ("", "name")):
            found.setdefault(0 if is_an_id else 1 + bool(caption), names)
    stand_ins = codes("unnamed P" if found else "P", len(parts))
    names = found[min(found)] if found else stand_ins
    whole = [name or code for name, code in zip(names, stand_ins, strict=True)]
    return whole if len(set(whole)) == len(parts) and names.count("") <= FEW * len(parts) else []
