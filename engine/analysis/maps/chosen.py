"""The map by any method, and what helps to read it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.analysis.chance import doubts_about
from engine.analysis.maps.distatis import DistatisMap
from engine.analysis.maps.mca import CardMap, MapOptions
from engine.analysis.maps.mds import MdsMap, shuffled_stress
from engine.analysis.maps.methods import method_of
from engine.model.errors import NotEnoughData
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage
from engine.model.tables import Table, make_table
from engine.model.text import quoted

SCREE_AXES = 10
ENDS = (np.argmin, np.argmax)


def chosen_map(piles: Piles, options: MapOptions, *, progress: Progress = no_progress) -> CardMap:
    return method_of(options).place(piles, options, progress)


def map_sentence(
    piles: Piles, options: MapOptions, axes: Sequence[int], *, progress: Progress = no_progress
) -> str:
    """What the map shows and how well, or why it may show nothing."""
    if doubts := doubts_about(piles, "map", progress=stage(progress, 0, 0.5)):
        return " ".join(doubts)
    found = chosen_map(piles, options)
    own, ends = [axis for axis in axes if axis < len(found.shares)], []
    for way, axis in zip(("across", "upwards"), own, strict=False):
        first, last = (quoted(found.cards[pick(found.coordinates[:, axis])], 40) for pick in ENDS)
        ends.append(f"from {first} to {last} {way}")
    text = f"The map runs {', and '.join(ends)}." if ends else ""
    if isinstance(found, MdsMap):
        noise = shuffled_stress(piles, len(found.shares), progress=stage(progress, 0.5, 1))
        return f"{text} Its stress is {found.stress:.3f}, against {noise:.3f} for shuffled sorts."
    return f"{text} It shows {found.shares[list(set(own))].sum():.0%} of the variation."


def pull_of_one_card(found: CardMap, options: MapOptions, shown: Iterable[int]) -> str:
    """Empty unless a card takes over half of a shown axis."""
    sentence = found.dominated(shown)
    if sentence and can_raise_lambda(options):
        return f"{sentence} Raising λ to 1 may give the other cards more room."
    return sentence


def map_notes(found: CardMap, options: MapOptions, shown: Sequence[int] = (0, 1)) -> list[str]:
    pull = pull_of_one_card(found, options, shown)
    return [*found.notes(shown), pull] if pull else found.notes(shown)


def can_raise_lambda(options: MapOptions) -> bool:
    return method_of(options).has_lambda and options.lam < 1


@dataclass(frozen=True, eq=False)
class MapDetails:
    """Of the first SCREE_AXES axes or more. No figure here depends on an axis's sign or scale."""

    participants: tuple[str, ...]
    cards_recorded: Array  # per participant
    card_map: CardMap
    quality: Array  # cos², cards by axes

    @property
    def contribution(self) -> Array:
        """Cards by axes; each axis sums to 1."""
        return self.card_map.unit_axes**2

    def axis_table(self) -> Table:
        shares = self.card_map.shares
        return make_table(
            {
                "axis": np.arange(1, len(shares) + 1),
                "eigenvalue": self.card_map.eigenvalues,
                "share": shares,
                "cumulative share": np.cumsum(shares),
            }
        )

    def participant_table(self, axes: tuple[int, ...] = (0, 1)) -> Table:
        found = self.card_map
        return make_table(
            {
                "participant": self.participants,
                **({"weight": found.weights} if isinstance(found, DistatisMap) else {}),
                **by_axis("η²", found.discrimination, axes),
                "cards": self.cards_recorded,
            }
        )

    def card_table(self, axes: tuple[int, ...] = (0, 1)) -> Table:
        blank = np.where(self.card_map.drawn, 0, np.nan)[:, None]
        return make_table(
            {
                "card": self.card_map.cards,
                **by_axis("contrib.", self.contribution + blank, axes),
                **by_axis("cos²", self.quality + blank, axes),
            }
        )


@remembered
def map_details(
    piles: Piles, options: MapOptions = MapOptions(), *, progress: Progress = no_progress
) -> MapDetails:
    if (diagonals := method_of(options).diagonals) is None:
        raise NotEnoughData("This method has no eigenvalues.")
    wanted = replace(options, axes=max(SCREE_AXES, options.axes), scale="usual", flipped=())
    found = chosen_map(piles, wanted, progress=progress)
    parts, whole = diagonals(piles, options, found)
    quality = np.divide(parts, whole[:, None], np.zeros_like(parts), where=whole[:, None] > 1e-12)
    return MapDetails(piles.participants, piles.recorded.sum(axis=0), found, quality)


def by_axis(name: str, values: Array, axes: tuple[int, ...]) -> dict[str, Array]:
    return {f"{name} {axis + 1}": values[:, axis] for axis in axes if axis < values.shape[1]}
