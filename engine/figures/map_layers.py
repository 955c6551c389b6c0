"""What is laid over the map: colours, photos, piles, words, hulls and arrows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np
from scipy import sparse

from engine.analysis.centred import indicators_of
from engine.analysis.clusters.groupings import GROUPINGS, MAP, grouping
from engine.analysis.clusters.pile_labels import has_labels, meaningful
from engine.analysis.clusters.structure import Structure
from engine.analysis.maps.chosen import chosen_map
from engine.analysis.maps.mca import MapOptions
from engine.analysis.maps.words import amounts_of, has_word_counts, label_counts, word_counts
from engine.figures import colours
from engine.figures.pictures import Mark, Scale
from engine.model import values
from engine.model.errors import NotEnoughData
from engine.model.piles import Array, Piles
from engine.model.progress import Progress, no_progress
from engine.model.proposal import PROPOSED, proposed_piles
from engine.model.settings import DEFAULT_SEED, Options, options_of
from engine.model.study import Study

ATTRIBUTE, PARTICIPANT = "attribute:", "participant:"  # followed by its name, or the sort's key
MOST_WORDS = 30
MOST_IN_A_RAMP, RAMP_STEPS = 7, 5  # a key lists so many numbers, or else so many steps
# Ever lighter, as in the heatmap, and it shows on white and on black.
RAMP = ("#63279b", "#3163b5", "#1f9e9a", "#6ccd5a", "#fdd027")
WORDS = "A word lies at the mean of the cards that it described, weighted by how often."
ARROWS = "An arrow points to where its number rises. R² is the share of it that the map shows."

Key = tuple[tuple[str, str], ...]  # text and colour


@dataclass(frozen=True)
class MapView(Options):
    key: ClassVar[str] = "map view"
    x_axis: int = 1
    y_axis: int = 2
    colour: str = ""  # one of `colour_choices`
    overlay: str = ""  # one of `overlay_choices`
    photos: bool = True
    ellipses: bool = False
    beside: bool = False  # whether the next two axes are drawn too
    seed: int = DEFAULT_SEED  # of the ellipses, and of the halvings that suggest λ
    hulls: str = ""  # one of `hull_choices`
    clusters: int = 0  # of those found on the map; 0 for as many as agree best with the sorts
    arrows: bool = False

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
    spokes: bool = False  # whether lines join a pile to its cards
    mark: Mark = "pile"
    note: str = ""


@dataclass(frozen=True, eq=False)
class Layers:
    """Each is per card, or empty."""

    colours: tuple[str, ...] = ()
    legend: Key = ()
    legend_title: str = ""
    tags: tuple[str, ...] = ()
    photos: tuple[bytes | None, ...] = ()
    overlay: Overlay | None = None
    hulls: Structure | None = None
    rated: Array | None = None  # the numbers that colour the cards
    amounts: dict[str, Array] = field(default_factory=dict)  # to be drawn as arrows
    notes: tuple[str, ...] = ()  # how to read them


def map_options(study: Study) -> MapOptions:
    """With as many axes as the view needs."""
    view = options_of(study, MapView)
    return replace(options_of(study, MapOptions), axes=max(view.shown) + 1)


def colour_choices(study: Study, piles: Piles) -> list[tuple[str, str]]:
    fixed = [("None", ""), ("Consensus pile", "consensus"), ("Dendrogram cluster", "clusters")]
    return fixed + [(name, ATTRIBUTE + name) for name in values.of_cards(study, piles)]


def hull_choices(study: Study) -> list[tuple[str, str]]:
    offered = ((title, key) for key, title in GROUPINGS.items())
    return [("None", ""), *(o for o in offered if o[1] != PROPOSED or proposed_piles(study))]


def overlay_choices(study: Study, piles: Piles) -> list[tuple[str, str]]:
    words = [("Words, from their counts", "words")] if has_word_counts(study) else []
    labels = [("Words, from the labels", "labels")] if has_labels(piles) else []
    sorts = zip(piles.participants, piles.keys, strict=True)
    people = [(f"Piles of {name}", PARTICIPANT + key) for name, key in sorts]
    fixed = [("Consensus piles", "consensus"), ("Everyone's piles", "all")]
    return [("None", ""), *words, *labels, *fixed, *people]


def plain_layers(study: Study, piles: Piles) -> Layers:
    return Layers(tags=piles.tags, photos=tuple(study.card[card].photo for card in piles.ids))


def map_layers(study: Study, piles: Piles, *, progress: Progress = no_progress) -> Layers:
    """A choice that the study no longer offers counts as none."""
    view, attributes = options_of(study, MapView), values.of_cards(study, piles)
    layers = plain_layers(study, piles) if view.photos else Layers(tags=piles.tags)
    hulls = _grouping(study, piles, view.hulls, progress)
    tints: tuple[tuple[str, ...], Key] = (), ()
    title, rated = view.colour.removeprefix(ATTRIBUTE), None
    if groups := _grouping(study, piles, view.colour, progress):
        tints, title = _by_group(groups), GROUPINGS[view.colour]
    elif view.colour.startswith(ATTRIBUTE) and title in attributes:
        tints, rated = colour_by_value(attributes[title]), values.as_quantity(attributes[title])
    elif hulls:  # they carry their own names
        tints = _by_group(hulls)[0], ()
    overlay = _overlay(study, piles, view.overlay, progress)
    amounts = amounts_of(study, piles) if view.arrows else {}
    notes = [overlay.note if overlay else "", ARROWS if amounts else ""]
    notes.append(hulls.caution if hulls else "")
    if hulls and rated is not None:
        notes.append(f"Each outline has its cards' mean {title}.")
    return replace(
        layers,
        colours=tints[0],
        legend=tints[1],
        legend_title=title if tints[1] else "",
        overlay=overlay,
        hulls=hulls,
        rated=rated,
        amounts=amounts,
        notes=tuple(filter(None, notes)),
    )


def grouping_shown(
    study: Study, piles: Piles, kind: str, progress: Progress = no_progress
) -> Structure:
    """The clusters on the map are those of the axes that the Map page shows."""
    view, points = options_of(study, MapView), None
    if kind == MAP:
        coordinates = chosen_map(piles, map_options(study), progress=progress).coordinates
        points = coordinates[:, [min(axis, coordinates.shape[1] - 1) for axis in view.axes]]
    return grouping(study, piles, kind, points, view.clusters, progress=progress)


def _grouping(study: Study, piles: Piles, kind: str, progress: Progress) -> Structure | None:
    try:
        return grouping_shown(study, piles, kind, progress) if kind in GROUPINGS else None
    except NotEnoughData:
        return None


def _by_group(groups: Structure) -> tuple[tuple[str, ...], Key]:
    tints = [*map(colours.category_colour, range(len(groups.names))), colours.NO_VALUE]
    legend = tuple(zip(groups.names, tints, strict=False))
    return tuple(tints[group] for group in groups.pile.tolist()), legend


def colour_by_value(texts: Sequence[str]) -> tuple[tuple[str, ...], Key]:
    """Three or more different numbers get a ramp."""
    (codes, names), numbers = values.as_kinds(texts), values.as_numbers(texts)
    if not names:
        return (), ()
    if numbers is not None and len(steps := np.unique(numbers[~np.isnan(numbers)])) > 2:
        scale = Scale("", steps[0], steps[-1], RAMP)
        if len(steps) > MOST_IN_A_RAMP:
            digits = 1 - int(np.floor(np.log10(scale.high - scale.low)))
            steps = np.linspace(scale.low, scale.high, RAMP_STEPS).round(digits)
        palette = [*(f"#{bytes(rgb).hex()}" for rgb in scale.palette()[:-1]), colours.NO_VALUE]
        tints = [palette[shade] for shade in scale.shades(numbers)]
        legend = [(f"{step:zg}", palette[scale.shades(step[None])[0]]) for step in steps]
    else:
        palette = [*map(colours.category_colour, range(len(names))), colours.NO_VALUE]
        tints, legend = [palette[code] for code in codes], list(zip(names, palette, strict=False))
    if colours.NO_VALUE in tints:
        legend.append(("no value", colours.NO_VALUE))
    return tuple(tints), tuple(legend)


def _overlay(study: Study, piles: Piles, choice: str, progress: Progress) -> Overlay | None:
    if choice == "consensus":
        groups = grouping_shown(study, piles, choice, progress)
        return _of_groups(groups.pile, groups.names)
    if (column := piles.column_of(choice.removeprefix(PARTICIPANT))) is not None:
        texts = enumerate(piles.labels[column], 1)
        names = [
            text if text and not text.isdecimal() else f"Pile {text or k}" for k, text in texts
        ]
        return _of_groups(piles.codes[:, column], names)
    if choice == "all":
        names = [meaningful(text) for texts in piles.labels for text in texts]
        return Overlay(tuple(names), indicators_of(piles).by_pile.tocsr())
    if choice in ("words", "labels"):
        words = (word_counts if choice == "words" else label_counts)(study, piles)
        if words.names:
            counts = sparse.csr_array(words.counts[:MOST_WORDS])
            most = "most often counted" if choice == "words" else "that the most people used"
            few = f" Of {len(words.names):,} words, these are the {MOST_WORDS} {most}."
            note = WORDS + few if len(words.names) > MOST_WORDS else WORDS
            return Overlay(words.names[:MOST_WORDS], counts, mark="word", note=note)
    return None


def _of_groups(groups: Array, names: Sequence[str]) -> Overlay:
    members = sparse.csr_array(np.arange(len(names))[:, None] == groups, dtype=float)
    return Overlay(tuple(names), members, True)
