"""How far two sorts agree. Each comparison uses the cards that both participants recorded."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import numpy as np

from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress
from engine.model.settings import Options
from engine.model.tables import Table, square_table

BLOCK_CELLS = 250_000  # small enough to stay in the processor's cache


@dataclass(frozen=True)
class AgreementOptions(Options):
    key: ClassVar[str] = "agreement"
    measure: str = "adjusted Rand"  # one of MEASURES


@dataclass(frozen=True, eq=False)
class Agreement:
    """Participants by participants, and NaN where two have fewer than two cards in common."""

    measure: str
    participants: tuple[str, ...]
    values: Array
    persons: Array

    @property
    def between_people(self) -> Array:
        """The known values, but for those between one person's own sorts."""
        values = self.values[np.triu(self.persons[:, None] != self.persons)]
        return values[~np.isnan(values)]

    def table(self) -> Table:
        return square_table("participant", self.participants, self.values)


@dataclass(frozen=True, eq=False)
class Crossing:
    """One sort's pile-by-pile tables with several others, side by side."""

    counts: Array  # the one's piles by all the others' piles
    starts: Array  # each table's first column

    def per_table(self, values: Array) -> Array:
        return np.add.reduceat(values, self.starts, axis=-1)

    def joined_by_both(self) -> Array:
        """Ordered pairs of cards."""
        return self.per_table(np.einsum("ij,ij->j", self.counts, self.counts - 1))

    def _pairs(self) -> tuple[Array, Array, Array, Array]:
        """Ordered pairs of cards: in all, joined by both, by the one, and by the other."""
        counts = self.counts
        own_sizes, other_sizes = self.per_table(counts), counts.sum(axis=0)
        n = own_sizes.sum(axis=0).astype(float)
        both = self.per_table(np.einsum("ij,ij->j", counts, counts)) - n
        own = np.einsum("ij,ij->j", own_sizes, own_sizes) - n
        return n * (n - 1), both, own, self.per_table(other_sizes**2) - n

    def correlation(self) -> Array:
        """Of the two sorts' joined pairs. NaN where either joined all, or none."""
        pairs, both, own, other = self._pairs()
        spread = np.sqrt(own * (pairs - own) * other * (pairs - other))
        unknown = np.full(len(pairs), np.nan)
        return np.divide(both * pairs - own * other, spread, unknown, where=spread > 0)

    def adjusted_rand(self) -> Array:
        pairs, both, own, other = self._pairs()
        chance = own * other / np.maximum(1, pairs)
        room = (own + other) / 2 - chance
        # There is no room only where both made one pile, or both left every card alone.
        return np.divide(both - chance, room, np.where(pairs, 1.0, np.nan), where=room > 1e-6)

    def edit_distance(self) -> Array:
        from scipy.optimize import linear_sum_assignment

        edges = [*self.starts.tolist(), self.counts.shape[1]]
        costs = -self.counts.astype(float)
        matches = [linear_sum_assignment(costs[:, a:b]) for a, b in pairwise(edges)]
        rows, columns = map(np.concatenate, zip(*matches, strict=True))
        table = np.repeat(np.arange(len(matches)), np.minimum(len(costs), np.diff(edges)))
        staying = np.bincount(table, self.counts[rows, columns + self.starts[table]])
        n = self.per_table(self.counts.sum(axis=0))
        return np.where(n > 1, n - staying, np.nan)

    def association(self) -> Array:
        """Cramér's V², corrected for chance: 1 where one sort only subdivides the other.

        NaN where either put all the common cards in one pile, or each in its own.
        """
        counts = self.counts
        own_sizes, other_sizes = self.per_table(counts), counts.sum(axis=0)
        by_column = self.per_table(counts**2 * (1 / np.maximum(1, other_sizes)))
        phi = (by_column / np.maximum(1, own_sizes)).sum(axis=0) - 1
        room = np.maximum(1, own_sizes.sum(axis=0) - 1)
        own = np.maximum(0, (own_sizes > 0).sum(axis=0) - 1)
        other = np.maximum(0, self.per_table(np.sign(other_sizes)) - 1)
        chance = own * other / room
        most = np.minimum(own, other) - chance
        return np.divide(phi - chance, most, np.full(len(phi), np.nan), where=most > 1e-9)


class Sorts:
    """Piles laid out so that one `bincount` crosses a sort with many."""

    def __init__(self, codes: Array) -> None:
        # Each sort gets a first, extra pile for its unrecorded cards, emptied after counting.
        self.codes = np.ascontiguousarray(codes.T, np.intp) + 1
        widths = np.maximum(1, self.codes.max(axis=1, initial=0)) + 1
        self.edges = np.append(0, np.cumsum(widths))
        self.numbers = self.codes + self.edges[:-1, None]

    def crossings(self, own: Array, first: int = 0) -> Iterator[tuple[slice, Crossing]]:
        """`own`, coded like `self.codes`, with the sorts from `first` on, in bounded blocks."""
        m, height = len(self.codes), max(1, own.max(initial=0)) + 1
        while first < m:
            fitting = np.searchsorted(self.edges, self.edges[first] + BLOCK_CELLS // height) - 1
            last = min(m, max(first + 1, int(fitting)))
            left, width = self.edges[first], self.edges[last] - self.edges[first]
            cells = self.numbers[first:last] + (own * width - left)
            counts = np.bincount(cells.ravel(), minlength=height * width).reshape(height, width)[1:]
            starts = self.edges[first:last] - left
            counts[:, starts] = 0
            yield slice(first, last), Crossing(counts, starts)
            first = last


def compare_all(
    codes: Array, measure: Callable[[Crossing], Array], progress: Progress = no_progress
) -> Array:
    """One of Crossing's measures, for every two columns of `codes`."""
    sorts, m = Sorts(codes), codes.shape[1]
    values = np.empty((m, m))
    for person, own in enumerate(sorts.codes):
        for others, crossing in sorts.crossings(own, person):
            values[person, others] = values[others, person] = measure(crossing)
            progress(1 - (1 - person / m) ** 2)
    return values


@remembered
def adjusted_rand(piles: Piles, *, progress: Progress = no_progress) -> Agreement:
    piles.require()
    values = compare_all(piles.codes, Crossing.adjusted_rand, progress)
    return Agreement("adjusted Rand", piles.participants, values, piles.persons)


@remembered
def pair_correlations(piles: Piles, *, progress: Progress = no_progress) -> Array:
    return compare_all(piles.codes, Crossing.correlation, progress)


@remembered
def edit_distance(piles: Piles, *, progress: Progress = no_progress) -> Agreement:
    """The fewest cards to move, to turn one sort into the other."""
    piles.require()
    values = compare_all(piles.codes, Crossing.edit_distance, progress)
    return Agreement("edit distance", piles.participants, values, piles.persons)


MEASURES = {"adjusted Rand": adjusted_rand, "edit distance": edit_distance}
