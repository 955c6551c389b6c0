"""A table of text, held as numbers so that whole columns are compared at once."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, count, islice
from typing import Any, NamedTuple

import numpy as np

from engine.formats.cells import tidy
from engine.model.errors import TooLarge
from engine.model.piles import Array

MAX_CELLS = 40_000_000
SAMPLE = 60  # cells or lines that are looked at, where more would add time and no certainty
_CELLS_PER_BATCH = 1_500  # with more rows alive at once, Python spends its time collecting garbage
NOWHERE = -1  # the place in the file of a column that Pilewise added


class Block(NamedTuple):
    """The rows of one participant."""

    name: str
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Sheet:
    cells: Array  # indexes into `texts`; 0 is the empty cell
    texts: list[str]
    rows: Array  # where each row is in the file, from 0
    columns: Array
    name: str = ""
    fields: Array | None = None  # in a text file, how many fields each row of the file has
    quotes_text: bool = False  # as R does, which leaves the NA of a gap bare
    turned: bool = False  # its rows are the file's columns
    titles: tuple[int, ...] = ()  # where several files were joined, the rows with their names
    remarks: frozenset[int] | None = None  # where it was made of notes, the rows without a pile
    views: dict[object, "Sheet"] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, rows: Iterable[Sequence[Any]], as_text: Callable[[Any], str] = tidy) -> "Sheet":
        """Each distinct value is turned into text once."""
        seen: dict[Any, int] = defaultdict(count().__next__)
        parts, lengths, width = [np.zeros(0, np.int32)], list[int](), 1
        source, step = iter(rows), 1
        while batch := list(islice(source, step)):
            sizes = list(map(len, batch))
            lengths += sizes
            width = max(width, max(sizes))
            check_cells(len(lengths), width)
            values = map(seen.__getitem__, chain.from_iterable(batch))
            parts.append(np.fromiter(values, np.int32, sum(sizes)))
            step = _CELLS_PER_BATCH // width + 1
        texts: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
        tidied = np.fromiter(map(texts.__getitem__, map(as_text, seen)), np.int32, len(seen))
        return cls.of_rows(tidied.take(np.concatenate(parts)), np.array(lengths, int), list(texts))

    @classmethod
    def of_rows(cls, flat: Array, fields: Array, texts: list[str]) -> "Sheet":
        """The cells of all rows in a line, and how many each row has."""
        cells, height, width = flat, len(fields), int(fields.max(initial=1))
        if flat.size < height * width:
            cells = np.zeros((height, width), np.int32)
            cells[np.arange(width) < fields[:, None]] = flat
        cells = cells.reshape(height, width)
        return cls(cells, texts, np.arange(height), np.arange(width), fields=fields)

    @property
    def height(self) -> int:
        return int(self.cells.shape[0])

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    @cached_property
    def filled(self) -> Array:
        """How many cells of each row hold something."""
        return np.einsum("ij->i", self.cells != 0, dtype=np.int32)

    def part(self, rows: Any = slice(None), columns: Any = slice(None)) -> "Sheet":
        cells = self.cells[rows][:, columns]
        return replace(self, cells=cells, rows=self.rows[rows], columns=self.columns[columns])

    def without(self, rows: Collection[int]) -> "Sheet":
        if all(row < len(rows) for row in rows):  # a view is quicker than a copy
            return self.part(slice(len(rows), None))
        return self.part(np.delete(np.arange(self.height), list(rows)))

    def compact(self) -> "Sheet":
        """Without empty rows and columns."""
        used = [self.filled > 0, np.einsum("ij->j", self.cells != 0, dtype=np.int32) > 0]
        return self.part(*(slice(None) if mask.all() else mask for mask in used))

    def transposed(self) -> "Sheet":
        rows, columns, turned = self.columns, self.rows, not self.turned
        return replace(
            self, cells=self.cells.T, rows=rows, columns=columns, fields=None, turned=turned
        )

    def place(self, row: int | None, column: int | None = None) -> tuple[int | None, int | None]:
        """A cell's row and column in the file."""
        down = None if row is None else int(self.rows[row])
        along = None if column is None or self.columns[column] < 0 else int(self.columns[column])
        return (along, down) if self.turned else (down, along)

    def with_texts(self, texts: Sequence[str]) -> tuple["Sheet", Array]:
        """A sheet that knows these texts too, and their cells."""
        known = dict(zip(self.texts, count()))
        cells = np.array([known.setdefault(text, len(known)) for text in texts], np.int32)
        return replace(self, texts=list(known)), cells

    def split(
        self, cells: Array, parts: Callable[[str], list[str]]
    ) -> tuple["Sheet", Array, Array]:
        """The cells' parts, and which cell each comes from."""
        index, first = numbered(cells)
        pieces = list(map(parts, self.text(cells[first])))
        sheet, flat = self.with_texts(list(chain.from_iterable(pieces)))
        sizes = np.array(list(map(len, pieces)), int)
        source = np.repeat(np.arange(len(cells)), sizes[index])
        within = np.arange(len(source)) - np.searchsorted(source, source)
        return sheet, flat[(np.cumsum(sizes) - sizes)[index[source]] + within], source

    @cached_property
    def uses(self) -> Array:
        """How many cells hold each text."""
        return np.bincount(self.cells.ravel("K"), minlength=len(self.texts))

    def text(self, cells: Array) -> list[str]:
        return list(map(self.texts.__getitem__, cells.tolist()))

    def row(self, index: int) -> list[str]:
        return self.text(self.cells[index])

    def sample(self, cells: Array) -> list[str]:
        """The first filled cells."""
        return self.text(cells[cells != 0][: 5 * SAMPLE])

    def distinct(self, cells: Array) -> Array:
        """The values that occur, the empty cell aside."""
        return np.flatnonzero(np.bincount(cells.ravel())[1:]) + 1

    def each(self, test: Callable[[str], Any], cells: Array, kind: type = bool) -> Array:
        """`test` of every cell, worked out once for each text; 0 for an empty cell."""
        values = self.distinct(cells)
        results: Array = np.zeros(len(self.texts), kind)
        results[values] = list(map(kind, map(test, self.text(values))))
        return results.take(cells)

    def share(self, test: Callable[[str], object], cells: Array) -> float:
        """Roughly how many of the filled cells pass, from 0 to 1."""
        sample = self.text(evenly(cells[cells != 0], SAMPLE))
        return sum(bool(test(text)) for text in sample) / max(1, len(sample))


def evenly(lines: Array, most: int) -> Array:
    """A sample, spread from end to end."""
    return lines[:: len(lines) // (most + 1) + 1]


def check_cells(height: int, width: int) -> None:
    if height * width > MAX_CELLS:
        raise TooLarge(
            f"A table can have up to {MAX_CELLS:,} cells, and this one reaches "
            f"row {height:,} and column {width:,}."
        )


def _keys(columns: Sequence[Array]) -> tuple[Array, int]:
    """A smallish number for each distinct row of these columns, and a bound on them."""
    keys = columns[0].astype(np.intp)
    for column in columns[1:]:
        keys *= int(column.max(initial=0)) + 1
        keys += column
    size = int(keys.max(initial=0)) + 1
    if size > 16 * len(keys) + 1000:
        values, keys = np.unique(keys, return_inverse=True)
        size = len(values)
    return keys, size


def numbered(*columns: Array) -> tuple[Array, Array]:
    """Number the distinct rows of these columns as they first appear; and where that is."""
    keys, size = _keys(columns)
    table = np.full(size, len(keys), np.int32)
    np.minimum.at(table, keys, np.arange(len(keys), dtype=np.int32))
    first = np.sort(table[table < len(keys)])
    table[keys[first]] = np.arange(len(first))
    return table.take(keys), first


def kinds(*columns: Array) -> int:
    """How many distinct rows these columns have."""
    keys, size = _keys(columns)
    seen = np.zeros(size, bool)
    seen[keys] = True
    return int(np.count_nonzero(seen))


def follows(column: Array, owner: Array) -> bool:
    """Whether `column` has one value for each value of `owner`."""
    value = np.zeros(int(owner.max(initial=0)) + 1, column.dtype)
    value[owner] = column
    return bool((value[owner] == column).all())


def lines_with(lines: Array) -> Array:
    """For each cell's value, how many of these lines have it."""
    ordered = np.sort(lines, axis=1)
    return np.bincount(ordered[np.diff(ordered, axis=1, prepend=-1) != 0])


def sizes_of_piles(sorts: Array) -> Array:
    """For each filled cell, how many cells of its row are the same."""
    keys = sorts + (int(sorts.max()) + 1) * np.arange(len(sorts))[:, None]
    return np.bincount(keys.ravel())[keys] * (sorts != 0)


def repeat_share(*columns: Array) -> float:
    """How many rows of these columns repeat an earlier one, from 0 to 1."""
    return 1 - kinds(*columns) / len(columns[0]) if len(columns[0]) else 0.0


def filled_down(column: Array) -> Array:
    """Each empty cell takes the value above it, as under a merged cell."""
    return column[np.maximum.accumulate(np.where(column != 0, np.arange(len(column)), 0))]
