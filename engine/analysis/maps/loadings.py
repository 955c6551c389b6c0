"""The piles behind each axis: their loadings u, and the pull of rare piles as λ grows."""

from dataclasses import dataclass

import numpy as np

from engine.analysis.maps.chosen import by_axis
from engine.analysis.maps.mca import (
    CURVE_LAMBDAS,
    Design,
    MapOptions,
    axes_along,
    continuum_of,
    design_of,
    map_cards,
)
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress
from engine.model.tables import Table, make_table
from engine.model.text import listed

RARE_SHARE = 0.05
RARE = f"A rare pile holds one card, or at most {RARE_SHARE:.0%} of the cards in its sort."


@dataclass(frozen=True, eq=False)
class Loadings:
    """Piles by axes, with the piles in the order of `pile_numbers`."""

    piles: Piles
    owners: Array
    sizes: Array
    u: Array  # z = Xu, and |u| = 1
    shares: Array  # of the axis's between-groups variance; each axis sums to 1
    kinds: Array  # per pile, from 0: the same for those with the same cards, out of the same deck

    def table(self, axes: tuple[int, ...] = (0, 1)) -> Table:
        """A row for each pile."""
        owners = self.owners.tolist()
        return make_table(
            {
                "participant": [self.piles.participants[sort] for sort in owners],
                "label": [label for labels in self.piles.labels for label in labels],
                "cards": list(map(self._cards, range(len(owners)))),
                "size": self.sizes,
                **by_axis("u", self.u, axes),
                **by_axis("share", self.shares, axes),
            }
        )

    def drivers(self, axes: tuple[int, ...], most: int) -> Table:
        """The piles with the largest shares. One that several people made has a single row."""
        _, first, counts = np.unique(self.kinds, return_index=True, return_counts=True)
        shares = np.zeros((len(first), self.shares.shape[1]))
        np.add.at(shares, self.kinds, self.shares)
        shown = [axis for axis in axes if axis < shares.shape[1]]
        order = np.lexsort([first, -shares[:, shown].max(axis=1, initial=0).round(9)])[:most]
        return make_table(
            {
                "cards": list(map(self._cards, first[order].tolist())),
                **by_axis("share", shares[order], axes),
                "sorts": counts[order],
                "size": self.sizes[first[order]],
                **by_axis("u", self.u[first[order]], axes),
            }
        )

    def _cards(self, pile: int) -> str:
        sort = self.owners[pile]
        rows = np.flatnonzero(
            self.piles.codes[:, sort] == pile - np.searchsorted(self.owners, sort)
        )
        return listed([self.piles.cards[row] for row in rows], 3)


@dataclass(frozen=True, eq=False)
class RarePiles:
    lambdas: Array
    axes: tuple[int, ...]  # those asked for that exist, from 0
    shares: Array  # λ by those axes: the rare piles' part of the between-groups variance

    @property
    def sentence(self) -> str:
        if not self.shares.any():
            return f"No rare pile has a part in these axes. {RARE}"
        ends = zip(self.axes, self.shares[0], self.shares[-1], strict=True)
        parts = [
            f"{low:.0%} of axis {k + 1} at λ = 0 and {high:.0%} at λ = 1" for k, low, high in ends
        ]
        return f"Rare piles make {'; '.join(parts)}. {RARE}"

    def table(self) -> Table:
        columns = zip(self.axes, self.shares.T, strict=True)
        return make_table({"λ": self.lambdas, **{f"axis {k + 1}": share for k, share in columns}})


@remembered
def pile_loadings(
    piles: Piles, options: MapOptions = MapOptions(), *, progress: Progress = no_progress
) -> Loadings:
    continuum = continuum_of(piles, options.standardized, progress=progress)
    design, z = design_of(piles, options.standardized), map_cards(piles, options).unit_axes
    # u lies in the row space of X, so it is Xᵀ (XXᵀ)⁺ z.
    u = design.to_piles(continuum.basis @ (continuum.basis.T @ z / continuum.squares[:, None]))
    u /= np.linalg.norm(u, axis=0)
    # Only equal columns of X have the same product with random numbers.
    marks = design.to_piles(np.random.default_rng(0).normal(size=(piles.n, 1)))[:, 0].round(9)
    kinds = np.unique(marks + 1e3 * design.sizes, return_inverse=True)[1]
    return Loadings(piles, design.owners, design.sizes, u, _pile_shares(design, z), kinds)


def rare_piles(
    piles: Piles,
    standardized: bool = False,
    axes: tuple[int, ...] = (0, 1),
    *,
    progress: Progress = no_progress,
) -> RarePiles:
    design = design_of(piles, standardized)
    along = axes_along(piles, standardized, max(axes) + 1, progress=progress)
    shown = sorted({axis for axis in axes if axis < along[0].shape[1]})
    rare = (design.sizes == 1) | (design.means <= RARE_SHARE)
    shares = [_pile_shares(design, z[:, shown])[rare].sum(axis=0) for z in along]
    return RarePiles(np.array(CURVE_LAMBDAS, float), tuple(shown), np.array(shares))


def _pile_shares(design: Design, z: Array) -> Array:
    """zᵀPz is a sum over the piles, each giving its size times its squared mean."""
    parts = design.pile_weights[:, None] * design.to_piles(z) ** 2
    return parts / parts.sum(axis=0)
