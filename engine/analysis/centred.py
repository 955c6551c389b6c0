"""X, the pile indicators centred over the cards that each participant recorded, as products."""

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from engine.analysis.indicators import pile_numbers, pile_owners, pile_sizes
from engine.model.piles import Array, Piles, remembered


class Indicators:
    """X is cards by piles, and 0 where a card is unrecorded. Centring late keeps it sparse."""

    def __init__(self, piles: Piles, dtype: DTypeLike = float) -> None:
        self.owners, self.sizes = pile_owners(piles), pile_sizes(piles)
        self.seen = piles.recorded.astype(dtype)
        self.seen_counts = np.maximum(1, self.seen.sum(axis=0))
        count = len(self.owners)
        numbers = pile_numbers(piles)[piles.recorded]
        row_starts = np.append(0, np.cumsum(piles.recorded.sum(axis=1)))
        self.members = sparse.csr_array(
            (np.ones(len(numbers), dtype), numbers, row_starts), (piles.n, count)
        )
        self.by_pile = self.members.T
        self.means = (self.sizes / self.seen_counts[self.owners]).astype(dtype)
        self._means_by_owner = sparse.csr_array(
            (self.means, (self.owners, np.arange(count))), (piles.m, count)
        )
        self._means_by_pile = self._means_by_owner.T

    def to_piles(self, z: Array) -> Array:
        """Xᵀ z."""
        return self.by_pile @ z - self._means_by_pile @ (self.seen.T @ z)

    def to_cards(self, y: Array) -> Array:
        """X y."""
        return self.members @ y - self.seen @ (self._means_by_owner @ y)

    def between(self, z: Array) -> Array:
        """zᵀ P_j z, participants by axes, where P_j projects on participant j's piles."""
        squares = self.to_piles(z) ** 2 / self.means[:, None] ** 2
        return self._means_by_owner @ squares / self.seen_counts[:, None]

    def centred(self, part: slice, block: Array) -> Array:
        """Some rows of Xᵀ, from one of `indicator_blocks`."""
        return block - self.seen.T[self.owners[part]] * self.means[part, None]

    def diagonal(self, pile_weights: Array) -> Array:
        """Of X diag(pile_weights) Xᵀ."""
        common = self._means_by_owner @ (pile_weights * self.means)
        return self.members @ (pile_weights * (1 - 2 * self.means)) + self.seen @ common


@remembered
def indicators_of(piles: Piles) -> Indicators:
    """In single precision, which is exact for counting."""
    return Indicators(piles, np.float32)
