"""The discernibility coefficient, and a split's support: its mean over a pool of vectors.

With bits as +1 and -1, ad + bc = (m² + (x·y)² - (Σx)² - (Σy)²) / 8. So the sum of x xᵀ is all
that support needs of a pool, whatever its size.
"""

from dataclasses import dataclass

import numpy as np

from engine.analysis.vectors.bits import blocks, ones_in, pack, unpack
from engine.analysis.vectors.pair_vectors import Ratings, Vectors, find_vectors, observed_vectors
from engine.model.errors import NotEnoughData, PilewiseError, TooLarge
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage
from engine.model.tables import Table, make_table

POOLS = ("observed", "completed", "balanced")


def dmax(m: int) -> int:
    return (m // 2) * (m - m // 2)


@dataclass(frozen=True)
class Contingency:
    """The counts of 00, 10, 01 and 11 between two vectors."""

    a: int
    b: int
    c: int
    d: int

    @classmethod
    def of(cls, x: Array, y: Array) -> "Contingency":
        return cls(*np.bincount(np.asarray(x, int) + 2 * np.asarray(y, int), minlength=4).tolist())

    @property
    def dcoeff(self) -> float:
        return (self.a * self.d + self.b * self.c) / dmax(self.a + self.b + self.c + self.d)

    @property
    def ddist(self) -> float:
        return 1 - self.dcoeff

    def table(self, first: str = "first", second: str = "second") -> Table:
        return make_table(
            {
                "participants": [f"{first} 0", f"{first} 1", "sum"],
                f"{second} 0": [self.a, self.b, self.a + self.b],
                f"{second} 1": [self.c, self.d, self.c + self.d],
                "sum": [self.a + self.c, self.b + self.d, self.a + self.b + self.c + self.d],
            }
        )


@dataclass(frozen=True, eq=False)
class Pool:
    m: int
    members: Ratings
    gram: Array  # the sum of x xᵀ; whole numbers, so equal supports come out exactly equal

    @classmethod
    def of(cls, members: Ratings, m: int, progress: Progress = no_progress) -> "Pool":
        size = len(members.apart)
        gram = np.zeros((m, m))
        for part in blocks(size, m):
            # An unknown as 0, with a full diagonal, is the exact mean over its completions.
            signs = _signs(members.apart[part], m)
            if members.unknown[part].any():
                signs += unpack(members.unknown[part], m)
            gram += signs.T @ signs
            progress(part.stop / size)
        np.fill_diagonal(gram, size)
        return cls(m, members, gram)

    @property
    def size(self) -> int:
        return len(self.members.apart)

    def support_of_form(self, form: Array) -> Array:
        """Support, from yᵀ `gram` y - `size` (Σy)²."""
        constant = self.size * self.m**2 - self.gram.sum()
        return (form + constant) / (8 * dmax(self.m) * self.size)

    def support(
        self, splits: Array, progress: Progress = no_progress, unknown: Array | None = None
    ) -> Array:
        """For each row of packed splits; with unknowns, the mean over its completions."""
        form, matrix = np.empty(len(splits)), self.gram - self.size
        for part in blocks(len(splits), self.m):
            y = _signs(splits[part], self.m).astype(float)
            if unknown is not None:
                y += unpack(unknown[part], self.m)
            form[part] = np.einsum("ij,ij->i", y @ matrix, y)
            progress(part.stop / len(splits))
        return self.support_of_form(form)

    def dcoeffs(self, bits: Array) -> Array:
        """Each member's Dcoeff with one split. Their mean is its support."""
        apart, unknown = self.members.apart, self.members.unknown
        parts = (Ratings(apart[part], unknown[part]) for part in blocks(self.size, self.m))
        return np.concatenate([discerned(part, bits) / dmax(self.m) for part in parts])


def discerned(vectors: Ratings, bits: Array) -> Array:
    """ad + bc of each vector with a split; with unknowns, the mean over its completions."""
    sizes, ones = (int((~bits).sum()), int(bits.sum())), []
    for side in pack([~bits, bits]):
        ones.append(ones_in(vectors.apart & side) + ones_in(vectors.unknown & side) / 2)
    return (sizes[0] - ones[0]) * ones[1] + ones[0] * (sizes[1] - ones[1])


@remembered
def find_pool(piles: Piles, name: str = "observed", *, progress: Progress = no_progress) -> Pool:
    first, rest = stage(progress, 0, 0.7), stage(progress, 0.7, 1)
    if name == "observed":  # needs no completions
        return Pool.of(observed_vectors(piles, progress=first)[0], piles.m, rest)
    return pool_of(find_vectors(piles, progress=first), name, rest)


def pool_of(vectors: Vectors, name: str, progress: Progress = no_progress) -> Pool:
    if name not in POOLS:
        raise PilewiseError(f"There is no pool “{name}”. The pools are {', '.join(POOLS)}.")
    if name == "observed":
        return Pool.of(vectors.observed, vectors.m, progress)
    if vectors.refusal:
        raise TooLarge(
            f"The {name} pool needs completions. {vectors.refusal} Use the observed pool."
        )
    words = vectors.words
    if name == "balanced":
        if not vectors.best_balance:
            raise NotEnoughData("The balanced pool is empty: no pair divides the participants.")
        words = words[vectors.smaller_class == vectors.best_balance]
    return Pool.of(Ratings(words, np.zeros_like(words)), vectors.m, progress)


def _signs(words: Array, m: int) -> Array:
    return (unpack(words, m).view(np.int8) * np.int8(2) - np.int8(1)).astype(np.float32)
