"""Rearranging a sheet, so that a few layouts cover many."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from engine.formats.cells import pile_number
from engine.formats.headings import is_detail
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import NOWHERE, SAMPLE, Block, Sheet, check_cells
from engine.model.piles import Array

LABEL_END = re.compile(r":|\s[-–=]\s|^[-–•*]\s|^\d+[.)]\s")
_CODE_LISTS = re.compile(r"(?=.*\w \w)(?!.*[A-Z]{2})[\dA-Z /|]+")
_BRACKETED = re.compile(r"[(\[{]([^()\[\]{}]+)[)\]}]")


@dataclass(frozen=True)
class Arrangement:
    blocks: tuple[Block, ...] = ()  # their names become a first column
    turned: bool = False  # the columns of the sheet, or of each block, become rows
    typed: bool = False  # “Fruit: apple” or “Fruit - apple” becomes two cells; bullets go
    nested: bool = False  # a whole sort in one cell, as “(a, b) (c)”, becomes a cell for each pile

    def of(self, sheet: Sheet) -> Sheet:
        """Without empty rows and columns."""
        if self not in sheet.views:
            sheet.views[self] = self._applied(sheet)
        return sheet.views[self]

    def _applied(self, sheet: Sheet) -> Sheet:
        if self == Arrangement():
            return sheet.compact()
        table = Arrangement().of(sheet)
        if self.typed:
            table = _with_labels_parted(table).compact()
        if self.nested:
            table = _with_piles_parted(table)
        if self.blocks:
            return _stacked(table, self.blocks, self.turned).compact()
        return table.transposed() if self.turned else table


def _with_labels_parted(table: Sheet) -> Sheet:
    rows = [table.row(n) for n in range(table.height)]
    ends = [next((n for n, cell in enumerate(row) if LABEL_END.search(cell)), None) for row in rows]
    # The label starts where the shortest one ends. A longer one was cut at its spaces or commas.
    start = min((end for end in ends if end is not None), default=0)
    for row, end in zip(rows, ends, strict=True):
        if end is not None:
            label, *card = LABEL_END.split(" ".join(row[start : end + 1]), maxsplit=1)
            row[start : end + 1] = [label, *filter(None, card)]
    wide = Sheet.of(rows)
    columns = table.columns[np.minimum(np.arange(wide.width), table.width - 1)]
    return replace(wide, rows=table.rows, columns=columns, fields=None)


def piles_in(cell: str) -> list[str]:
    if cell.startswith(("(", "[", "{")):
        return [pile.replace('"', "") for pile in _BRACKETED.findall(cell)] or [cell]
    piles = re.split(r"\||\s/+\s|[\r\n]+", cell)
    return piles if len(piles) > 1 else cell.split(";")


def is_a_whole_sort(cell: str) -> bool:
    """Lists within a list. Without inner ones, it may be the cards of a single pile."""
    has_inner_lists = cell.startswith(("(", "[", "{")) or "," in cell or _CODE_LISTS.fullmatch(cell)
    return bool(has_inner_lists) and len(piles_in(cell)) > 1


def nested_column(table: Sheet) -> int | None:
    some = table.cells[:SAMPLE, :SAMPLE]
    nested = table.each(is_a_whole_sort, some).sum(axis=0)
    # Where several columns have them, semicolons part cards whose names hold commas.
    if (table.each(lambda cell: ";" in cell, some).sum(axis=0) > FEW * len(some)).sum() > 1:
        return None
    return int(nested.argmax()) if nested.max() > HALF * len(some) else None


def _with_piles_parted(table: Sheet) -> Sheet:
    n, rows = nested_column(table) or 0, [table.row(row) for row in range(table.height)]
    sorts = [piles_in(row[n]) for row in rows]
    if sorts[0] == [rows[0][n]]:  # a heading
        sorts[0] = [f"pile {k + 1}" for k in range(max(map(len, sorts)))]
    wide = Sheet.of([*row[:n], *row[n + 1 :], *own] for row, own in zip(rows, sorts, strict=True))
    columns = np.append(np.delete(table.columns, n), [table.columns[n]] * wide.width)[: wide.width]
    return replace(wide, rows=table.rows, columns=columns, fields=None)


def _stacked(table: Sheet, blocks: tuple[Block, ...], turned: bool) -> Sheet:
    blocks = _bands(table, blocks) if turned else blocks
    table, names = table.with_texts([block.name for block in blocks])
    parts = [table.cells[start:end] for _, start, end in blocks]
    if turned:
        parts = [_without_the_deck(_without_counts(table, part).T) for part in parts]
        rows = np.repeat(table.rows[[block.start for block in blocks]], table.width)
    else:
        parts = [_in_order_of(parts[0][0], part) for part in parts]
        rows = np.concatenate([table.rows[start:end] for _, start, end in blocks])
    width = max(part.shape[1] for part in parts)
    check_cells(len(rows), width)
    cells = np.vstack([np.pad(part, ((0, 0), (0, width - part.shape[1]))) for part in parts])
    who = np.repeat(names, list(map(len, parts)))
    columns = np.full(width + 1, NOWHERE) if turned else np.append(NOWHERE, table.columns)
    stack = replace(table, cells=np.column_stack([who, cells]), rows=rows, columns=columns)
    return replace(stack.part(cells.any(axis=1)), fields=None)


def _bands(table: Sheet, blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    """Columns of piles may go on below an empty row, under labels: names that no pile holds."""
    is_top = np.diff(table.rows, prepend=-2) > 1
    is_top[[block.start for block in blocks]] = True
    users = np.bincount(table.cells[~is_top].ravel(), minlength=len(table.texts))
    is_card = (users > HALF**2 * len(blocks)) & (np.arange(len(users)) > 0)
    bands = []
    for name, start, end in blocks:
        starts = [start]
        for row in (start + np.flatnonzero(is_top[start : end - 1])).tolist():
            heads, below = table.cells[row : row + 2]
            are_piles = not is_card[heads].any() and is_card[below].any()
            are_piles = are_piles and not is_detail(table.texts[heads[0]])  # as “Date” is
            if are_piles and is_card[table.cells[starts[-1] : row]].any():
                starts.append(row)
        bands += [Block(name, *span) for span in pairwise([*starts, end])]
    return tuple(bands)


def _without_the_deck(piles: Array) -> Array:
    """A form may list all the cards beside the piles."""
    sizes = np.count_nonzero(piles, axis=1)
    is_longest = np.arange(len(piles)) == sizes.argmax()
    others, longest = piles[~is_longest, 1:], piles[is_longest]
    is_a_deck = len(piles) > 2 and np.isin(longest, others[others != 0]).sum() > MOST * sizes.max()
    is_a_deck = is_a_deck and np.isin(others[others != 0], longest).mean() > MOST
    return piles * ~is_longest[:, None] if is_a_deck else piles


def _without_counts(table: Sheet, part: Array) -> Array:
    """A last row may count the cards in each column, with or without its headings."""
    sizes = (part[:-1] != 0).sum(axis=0)
    last = table.text(part[-1, sizes > 0])
    if len(last) < 2 or not all(map(str.isdecimal, last)):
        return part
    headings = set((sizes[sizes > 0] - list(map(pile_number, last))).tolist())
    return part[:-1] if headings in ({0}, {1}, {2}) else part


def _in_order_of(header: Array, part: Array) -> Array:
    """One file may have the columns of another in a different order."""
    if not (part.all(axis=1).mean() == 1 and np.array_equal(np.sort(header), np.sort(part[0]))):
        return part
    return part[
        :, np.argsort(part[0], kind="stable")[np.argsort(np.argsort(header, kind="stable"))]
    ]
