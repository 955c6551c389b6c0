"""The vectors as attributes of a decision table, in bins by how well they discern a split."""

from dataclasses import dataclass, field, replace

import numpy as np

from engine.analysis.vectors.bits import blocks, ones_in, pack, unpack
from engine.analysis.vectors.pair_vectors import (
    Ratings,
    cards_of_pairs,
    find_vectors,
    observed_vectors,
    pairs_of,
)
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress

BIN_STARTS = tuple(twentieths / 20 for twentieths in range(19, 9, -1))  # the paper's order
BIN_SIZE = 25
CHUNK = 65_536


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    guessed: int  # how many participants' ratings were filled in

    def __str__(self) -> str:
        return f"{self.first} and {self.second}"

    @property
    def name(self) -> str:
        return f"{self.first} {self.second}{' guessed' if self.guessed else ''}"


@dataclass(frozen=True, eq=False)
class Attributes:
    """Columns of a decision table, the most discerning first."""

    values: Array  # participants by attributes: 1 apart, -1 together, 0 unknown
    dcoeffs: Array  # scaled so that the split itself has 1
    guessed: Array  # True where the vector exists only through completion
    available: int  # the vectors in the bin, of which these are the highest

    def __len__(self) -> int:
        return len(self.dcoeffs)

    def pairs(self, piles: Piles, progress: Progress = no_progress) -> list[Pair]:
        """One pair of cards to stand for each attribute."""
        pairs = []
        for values in self.values.T:
            pairs += pairs_behind(piles, values)
            progress(len(pairs) / len(self))
        return pairs


@dataclass(frozen=True, eq=False)
class Candidates:
    """All vectors, in the order in which equals are preferred: the recorded first, else by lot."""

    m: int
    apart: Array
    unknown: Array | None  # only where completions were refused
    guessed: Array
    incomplete: Ratings  # the vectors that the completions come from
    left_out: Array = field(default_factory=lambda: np.zeros(0, int))  # rows, to spare a copy

    def for_split(self, bits: Array) -> "Candidates":
        """Without the split's own pairs, which would only predict themselves.

        That is its vector and its inverse, and the other completions of a pair that gives either.
        """
        own = np.zeros(len(self.apart), bool)
        for side in pack([bits, ~bits]):
            gives_it = (self.incomplete.apart == side & ~self.incomplete.unknown).all(axis=1)
            gaps = self.incomplete.unknown[gives_it]
            for part in blocks(len(own), self.m):
                differences = self.apart[part] ^ side
                unknown = 0 if self.unknown is None else self.unknown[part]
                distance = ones_in(differences | unknown)
                own[part] |= distance == 0
                is_near = self.guessed[part] & (distance <= ones_in(gaps).max(initial=0))
                near = np.flatnonzero(is_near)
                for gap in gaps:
                    own[part][near] |= ~(differences[near] & ~gap).any(axis=1)
        return replace(self, left_out=np.flatnonzero(own))

    def bins(self, bits: Array, seen: Array, progress: Progress = no_progress) -> list[Attributes]:
        """Each bin's highest, judged on the participants that are `seen` and on no others."""
        sides = pack([seen & ~bits, seen & bits])
        sizes = ones_in(sides).tolist()
        # Counting in halves keeps the mean over an unknown's completions a whole number.
        full, count = 4 * sizes[0] * sizes[1], len(self.apart)
        available = np.zeros(20, int)
        kept = [np.empty(0, np.int64) for _ in BIN_STARTS]
        # A score must pass its twentieth's bar, and none passes in the lower half.
        bars = np.full(20, full)
        bars[: len(BIN_STARTS)] = -1
        for start in range(0, count, CHUNK):
            part = slice(start, start + CHUNK)
            zero, one = (self._halves(part, side) for side in sides)
            scores = (2 * sizes[0] - zero) * one + zero * (2 * sizes[1] - one)
            first, last = np.searchsorted(self.left_out, [start, start + CHUNK])
            scores[self.left_out[first:last] - start] = 0
            homes = np.maximum(19 - 20 * scores // full, 0)
            rows = np.flatnonzero(scores > bars[homes])
            available += np.bincount(homes, minlength=20)
            keys, homes = (full - scores[rows]) * count + start + rows, homes[rows]
            for home in np.flatnonzero(np.bincount(homes)).tolist():
                kept[home] = np.sort(np.r_[kept[home], keys[homes == home]])[:BIN_SIZE]
                if len(kept[home]) == BIN_SIZE:
                    bars[home] = full - kept[home][-1] // count
            progress(start / count)
        return [
            self._attributes(keys % max(1, count), 1 - keys // max(1, count) / full, total)
            for keys, total in zip(kept, available.tolist(), strict=False)
        ]

    def _halves(self, part: slice, side: Array) -> Array:
        """Twice the number on this side who put each pair apart."""
        halves = 2 * _count(self.apart[part], side)
        return halves if self.unknown is None else halves + _count(self.unknown[part], side)

    def _attributes(self, rows: Array, dcoeffs: Array, available: int) -> Attributes:
        values = 2 * unpack(self.apart[rows], self.m).astype(np.int8) - 1
        if self.unknown is not None:
            values[unpack(self.unknown[rows], self.m)] = 0
        return Attributes(values.T, dcoeffs, self.guessed[rows], available)


def _count(words: Array, mask: Array) -> Array:
    """Column by column, which is far quicker than summing along short rows."""
    total = np.zeros(len(words), np.int64)
    for column, word in zip(words.T, mask, strict=True):
        total += np.bitwise_count(column & word)
    return total


@remembered
def find_candidates(piles: Piles, *, progress: Progress = no_progress) -> Candidates:
    vectors = find_vectors(piles, progress=progress)
    shuffled, observed = np.random.default_rng(0).permutation, vectors.observed
    unknowns = np.bitwise_count(observed.unknown).sum(axis=1, dtype=np.int16)
    completed = (unknowns > 0) & (not vectors.refusal)
    incomplete = Ratings(observed.apart[completed], observed.unknown[completed])
    if not vectors.refusal:
        kinds = (vectors.recorded, ~vectors.recorded)
        order = np.concatenate([shuffled(np.flatnonzero(kind).astype(np.int32)) for kind in kinds])
        return Candidates(piles.m, vectors.words[order], None, ~vectors.recorded[order], incomplete)
    kinds = (unknowns == 0, (unknowns > 0) & (unknowns < piles.m))
    order = np.concatenate([shuffled(np.flatnonzero(kind).astype(np.int32)) for kind in kinds])
    guessed = np.zeros(len(order), bool)
    return Candidates(piles.m, observed.apart[order], observed.unknown[order], guessed, incomplete)


def pairs_behind(piles: Piles, values: Array, most: int = 1) -> list[Pair]:
    """Pairs of cards that give one attribute, those with the fewest guesses first."""
    observed, _, places = observed_vectors(piles)
    wanted = pack(values > 0)
    if values.all() and most > 1:
        first, second, guessed = pairs_of(piles, values > 0)
    else:  # the distinct vectors know their first pairs
        gaps = observed.unknown if values.all() else pack(values == 0)[None]
        rows = np.flatnonzero(observed.apart[:, 0] == wanted[0] & ~gaps[:, 0])
        unknown = observed.unknown[rows]
        fits = (observed.apart[rows] == wanted & ~unknown) & (values.all() or unknown == gaps)
        rows = rows[fits.all(axis=1)]
        guessed = ones_in(observed.unknown[rows]) * values.all()
        order = np.lexsort([places[rows], guessed])
        (first, second), guessed = cards_of_pairs(places[rows[order]], piles.n), guessed[order]
    found = np.column_stack([first, second, guessed])[:most].tolist()
    return [Pair(piles.cards[i], piles.cards[j], guesses) for i, j, guesses in found]
