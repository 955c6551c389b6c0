"""What is laid over the map: colours, photos and piles. None of it depends on λ or the axes."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from natsort import natsorted
from scipy import sparse

from engine.analysis.centred import Indicators
from engine.analysis.clusters.consensus import consensus
from engine.analysis.clusters.pile_labels import (
    has_labels,
    labels_of_groups,
    meaningful,
    pile_labels,
)
from engine.analysis.clusters.tree import ClusterOptions, dendrogram
from engine.analysis.maps.mca import MapOptions
from engine.figures import colours
from engine.figures.pictures import Scale
from engine.model.edits import attribute_names
from engine.model.piles import Array, Piles
from engine.model.progress import Progress, no_progress
from engine.model.settings import DEFAULT_SEED, Options, options_of
from engine.model.study import Study

ATTRIBUTE, PARTICIPANT = "attribute:", "participant:"  # followed by its name, or the sort's key
NO_VALUE = "#6b5b4b"  # not grey, which means unrecorded
MOST_LABELS = 30
RAMP_STEPS = 5

Key = tuple[tuple[str, str], ...]  # text and colour


@dataclass(frozen=True)
class MapView(Options):
    key: ClassVar[str] = "map view"
    x_axis: int = 1
    y_axis: int = 2
    colour: str = ""  # one of `colour_choices`
    overlay: str = ""  # one of `overlay_choices`
    photos: bool = False
    ellipses: bool = False
    beside: bool = False  # whether the next two axes are drawn too
    seed: int = DEFAULT_SEED  # of the ellipses, and of the halvings that suggest λ

    @property
    def axes(self) -> tuple[int, int]:
        """Counted from 0."""
        return self.x_axis - 1, self.y_axis - 1

    @property
    def next_axes(self) -> "MapView":
        last = max(self.x_axis, self.y_axis)
        return replace(self, x_axis=last + 1, y_axis=last + 2)

    @property
    def shown(self) -> tuple[int, ...]:
        """Every axis that is drawn, counted from 0."""
        return self.axes + self.next_axes.axes if self.beside else self.axes


@dataclass(frozen=True, eq=False)
class Overlay:
    names: tuple[str, ...]
    members: sparse.csr_array  # piles by cards; each pile stands at the weighted mean of its cards
    spokes: bool  # whether lines join a pile to its cards


@dataclass(frozen=True, eq=False)
class Layers:
    """Each is per card, or empty."""

    colours: tuple[str, ...] = ()
    legend: Key = ()
    photos: tuple[bytes | None, ...] = ()
    overlay: Overlay | None = None


def map_options(study: Study) -> MapOptions:
    """With as many axes as the view needs."""
    view = options_of(study, MapView)
    return replace(options_of(study, MapOptions), axes=max(view.shown) + 1)


def colour_choices(study: Study) -> list[tuple[str, str]]:
    names = attribute_names(study.cards)
    fixed = [("None", ""), ("Consensus pile", "consensus"), ("Dendrogram cluster", "clusters")]
    return fixed + [(name, ATTRIBUTE + name) for name in names]


def overlay_choices(piles: Piles) -> list[tuple[str, str]]:
    labels = [("Commonest labels", "labels")] if has_labels(piles) else []
    sorts = zip(piles.participants, piles.keys, strict=True)
    people = [(f"Piles of {name}", PARTICIPANT + key) for name, key in sorts]
    fixed = [("None", ""), ("Consensus piles", "consensus"), ("Everyone's piles", "all")]
    return fixed + labels + people


def map_layers(study: Study, piles: Piles, *, progress: Progress = no_progress) -> Layers:
    """A choice that the study no longer offers counts as none."""
    view, options = options_of(study, MapView), options_of(study, ClusterOptions)
    tints: tuple[tuple[str, ...], Key] = ((), ())
    if view.colour == "consensus":
        tints = _by_group(*_consensus_piles(study, piles, progress))
    elif view.colour == "clusters":
        groups = dendrogram(piles, options.linkage, progress=progress).cut(options.clusters)
        tints = _by_group(groups, [f"Cluster {k + 1}" for k in range(groups.max() + 1)])
    elif view.colour.startswith(ATTRIBUTE):
        name = view.colour.removeprefix(ATTRIBUTE)
        tints = colour_by_value([study.card[card].attributes.get(name, "") for card in piles.cards])
    photos = tuple(study.card[card].photo for card in piles.cards) if view.photos else ()
    return Layers(*tints, photos, _overlay(study, piles, view.overlay, progress))


def _consensus_piles(study: Study, piles: Piles, progress: Progress) -> tuple[Array, list[str]]:
    groups = consensus(piles, options_of(study, ClusterOptions).seed, progress=progress).pile
    labels = enumerate(labels_of_groups(piles, groups, study.merged_labels), 1)
    return groups, [f"{k}: {given[0][0]}" if given else f"Pile {k}" for k, given in labels]


def _by_group(groups: Array, names: list[str]) -> tuple[tuple[str, ...], Key]:
    tints = [*map(colours.category_colour, range(len(names))), NO_VALUE]
    return tuple(tints[group] for group in groups.tolist()), tuple(zip(names, tints, strict=False))


def colour_by_value(values: list[str]) -> tuple[tuple[str, ...], Key]:
    """Numbers, if there are more of them than there are colours, get a ramp."""
    distinct = natsorted(set(values) - {""})
    if not distinct:
        return (), ()
    tint = {value: colours.category_colour(k) for k, value in enumerate(distinct)}
    legend = list(tint.items())
    if len(distinct) > len(colours.CATEGORIES) and (numbers := _numbers(distinct)) is not None:
        scale = Scale("", numbers.min(), numbers.max())
        steps = np.linspace(scale.low, scale.high, RAMP_STEPS)
        ramp = [
            f"#{bytes(rgb).hex()}" for rgb in scale.palette()[scale.shades(np.r_[numbers, steps])]
        ]
        tint = dict(zip(distinct, ramp, strict=False))
        legend = [(f"{step:.4g}", c) for step, c in zip(steps, ramp[-RAMP_STEPS:], strict=True)]
    legend += [("no value", NO_VALUE)] * ("" in values)
    return tuple(tint.get(value, NO_VALUE) for value in values), tuple(legend)


def _numbers(texts: list[str]) -> Array | None:
    try:
        numbers = np.array([float(text) for text in texts])
    except ValueError:
        return None
    return numbers if np.isfinite(numbers).all() else None


def _overlay(study: Study, piles: Piles, choice: str, progress: Progress) -> Overlay | None:
    if choice == "consensus":
        return _of_groups(*_consensus_piles(study, piles, progress))
    if (column := piles.column_of(choice.removeprefix(PARTICIPANT))) is not None:
        texts = enumerate(piles.labels[column], 1)
        names = [
            text if text and not text.isdecimal() else f"Pile {text or k}" for k, text in texts
        ]
        return _of_groups(piles.codes[:, column], names)
    if choice == "all":
        names = [meaningful(text) for texts in piles.labels for text in texts]
        return Overlay(tuple(names), Indicators(piles).by_pile.tocsr(), False)
    if choice == "labels" and (labels := pile_labels(piles, study.merged_labels)[:MOST_LABELS]):
        members = Indicators(piles).by_pile.tocsr()
        counts = np.array([members[label.piles].sum(axis=0) for label in labels])
        return Overlay(tuple(label.text for label in labels), sparse.csr_array(counts), False)
    return None


def _of_groups(groups: Array, names: list[str]) -> Overlay:
    members = sparse.csr_array(np.arange(len(names))[:, None] == groups, dtype=float)
    return Overlay(tuple(names), members, True)
