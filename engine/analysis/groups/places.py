"""Each group's view of the cards, set beside the others'."""

from dataclasses import dataclass

import numpy as np

from engine.analysis.groups.comparison import Comparison
from engine.analysis.maps.distatis import DistatisMap, compromise_of, distatis
from engine.analysis.maps.mca import design_of
from engine.analysis.pairs import count_pairs, shares_of
from engine.model.errors import NotEnoughData
from engine.model.piles import Array
from engine.model.progress import Progress, no_progress
from engine.model.tables import Table, make_table

MOST_IN_FULL_PRECISION = 1000  # cards; above it, seven digits save hundreds of megabytes


@dataclass(frozen=True, eq=False)
class SharedMap:
    cards: DistatisMap
    places: Array  # groups by cards by two axes; NaN for a card that the group did not record
    titles: list[str]

    def table(self) -> Table:
        views = zip(["all", *self.titles], [self.cards.coordinates, *self.places], strict=True)
        axes = {f"{name}: axis {k + 1}": own[:, k] for name, own in views for k in (0, 1)}
        return make_table({"card": self.cards.cards, **axes})


def shared_map(found: Comparison, *, progress: Progress = no_progress) -> SharedMap:
    """S_g V Λ^-½ on the DISTATIS map, where S_g is the group's own compromise."""
    piles = found.piles
    whole = distatis(piles, progress=progress)
    if whole.coordinates.shape[1] < 2:
        raise NotEnoughData("These sorts have only one axis, so there is no map to share.")
    x, compromise = design_of(piles, False), compromise_of(piles)
    loadings = compromise.pile_weights(x)[:, None] * x.to_piles(whole.unit_axes)
    places = []
    for own in found.design.members.T:
        sums = x.to_cards(loadings * own[x.owners, None]) / np.sqrt(whole.eigenvalues)
        weight = x.seen @ (compromise.weights * own)
        places.append(sums / np.where(weight > 0, weight, np.nan)[:, None])
    return SharedMap(whole, np.array(places), found.titles)


def similarity_difference(found: Comparison, group: int) -> Array:
    """Cards by cards: the group's similarities less those of the other groups together."""
    members = found.design.members
    sides = members[:, group], members.any(axis=1) & ~members[:, group]
    counts = (count_pairs(found.piles.subset(columns=own)) for own in sides)
    precision = "d" if found.piles.n <= MOST_IN_FULL_PRECISION else "f"
    here, there = (shares_of(own.together, own.recorded, precision) for own in counts)
    here -= there
    return here
