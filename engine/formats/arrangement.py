"""Rearranging a sheet, so that a few layouts cover many: columns as rows, and blocks as one table."""

from dataclasses import dataclass, replace

import numpy as np

from engine.formats.sheet import NOWHERE, Block, Sheet, check_cells
from engine.model.piles import Array


@dataclass(frozen=True)
class Arrangement:
    blocks: tuple[Block, ...] = ()  # their names become a first column
    turned: bool = False  # the columns of the sheet, or of each block, become rows
    colons: bool = False  # “Fruit: apple” becomes two cells

    def of(self, sheet: Sheet) -> Sheet:
        """Without empty rows and columns."""
        if self not in sheet.views:
            sheet.views[self] = self._applied(sheet)
        return sheet.views[self]

    def _applied(self, sheet: Sheet) -> Sheet:
        if self == Arrangement():
            return sheet.compact()
        table = Arrangement().of(sheet)
        if self.colons:
            table = _parted_at_colons(table)
        if self.blocks:
            return _stacked(table, self.blocks, self.turned).compact()
        return table.transposed() if self.turned else table


def _parted_at_colons(table: Sheet) -> Sheet:
    def parted(row: list[str]) -> list[str]:
        end = next((n for n, cell in enumerate(row) if ":" in cell), None)
        if end is None:
            return row
        label, _, card = row[end].partition(":")
        return [*row[:end], label, *filter(None, [card]), *row[end + 1 :]]

    wide = Sheet.of(parted(table.row(n)) for n in range(table.height))
    columns = table.columns[np.minimum(np.arange(wide.width), table.width - 1)]
    return replace(wide, rows=table.rows, columns=columns, fields=None)


def _stacked(table: Sheet, blocks: tuple[Block, ...], turned: bool) -> Sheet:
    table, names = table.with_texts([block.name for block in blocks])
    parts = [table.cells[start:end] for _, start, end in blocks]
    if turned:
        parts = [part.T for part in parts]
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


def _in_order_of(header: Array, part: Array) -> Array:
    """One file may have the columns of another in a different order."""
    if not (part.all(axis=1).mean() == 1 and np.array_equal(np.sort(header), np.sort(part[0]))):
        return part
    return part[
        :, np.argsort(part[0], kind="stable")[np.argsort(np.argsort(header, kind="stable"))]
    ]
