"""What a picture shows: order, positions and colours, worked out once for screen and export."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from engine.figures import colours
from engine.figures.labels import MOST_WITH_LEADERS, Label, place_labels
from engine.model.piles import Array

SHADES = 255  # the one index left in a byte stands for unrecorded
MOST_LABELS_TRIED = 600  # beyond this, only the marked are named until the user zooms in
HOLLOW = "partly unrecorded"


class Picture:
    @property
    def has_photos(self) -> bool:
        return False


@dataclass(frozen=True)
class Scale:
    """A colour bar: a ramp from `low` to `high`, or one colour for each of `categories`."""

    label: str
    low: float = 0
    high: float = 1
    stops: tuple[str, ...] = colours.VIRIDIS
    categories: tuple[str, ...] = ()
    missing: str = "unrecorded"

    def palette(self) -> Array:
        """RGB bytes for each shade, and last for unrecorded."""
        rgb = np.array([list(bytes.fromhex(c[1:])) for c in (*self.stops, colours.UNRECORDED)])
        along: Array = np.linspace(0, len(self.stops) - 1, SHADES)
        if self.categories:
            along = np.arange(SHADES) * len(self.stops) // SHADES
        ramp = [np.interp(along, range(len(self.stops)), channel) for channel in rgb[:-1].T]
        return np.vstack([np.transpose(ramp), rgb[-1]]).round().astype(np.uint8)

    def shades(self, values: Array) -> Array:
        """NaN is unrecorded. A category is given by its index."""
        low, high = (0, len(self.categories) - 1) if self.categories else (self.low, self.high)
        scaled = np.subtract(values, low, dtype=np.float32)
        scaled *= (SHADES - 1) / (high - low or 1)
        scaled.clip(0, SHADES - 1, out=scaled).round(out=scaled)
        scaled[np.isnan(scaled)] = SHADES
        return scaled.astype(np.uint8)


@dataclass(frozen=True, eq=False)
class Heatmap(Picture):
    names: tuple[str, ...]  # of the rows
    shades: Array
    scale: Scale
    columns: tuple[str, ...] = ()  # where they are not the same as the rows

    @property
    def column_names(self) -> tuple[str, ...]:
        return self.columns or self.names

    @classmethod
    def of(cls, names: Sequence[str], values: Array, order: Array, scale: Scale) -> "Heatmap":
        shades = scale.shades(values).take(order, axis=0).take(order, axis=1)
        return cls(tuple(names[index] for index in order), shades, scale)

    @property
    def has_unrecorded(self) -> bool:
        return bool(self.shades.max() == SHADES)


@dataclass(frozen=True, eq=False)
class Scatter(Picture):
    """Named points, with equal units on both axes."""

    names: tuple[str, ...]
    points: Array
    x_label: str
    y_label: str
    colours: tuple[str, ...] = ()  # per point, or empty for all alike
    hollow: Array | None = None  # per point: partly unrecorded
    legend: tuple[tuple[str, str], ...] = ()  # text and colour
    photos: tuple[bytes | None, ...] = ()  # per point, drawn in its place
    outlines: Array | None = None  # per point, a closed ring of (x, y), such as its ellipse
    overlay_names: tuple[str, ...] = ()  # a second set of points, the piles; a name may be empty
    overlay_points: Array | None = None
    overlay_colours: tuple[str, ...] = ()  # with them the points are dots, and not crosses
    # Lines from the overlay's points to their cards: lines by 2 ends by (x, y).
    spokes: Array = field(default_factory=lambda: np.zeros((0, 2, 2)))

    @property
    def crowded(self) -> bool:
        return len(self.names) > MOST_WITH_LEADERS

    @property
    def has_photos(self) -> bool:
        return any(self.photos)

    @property
    def point_colours(self) -> tuple[str, ...]:
        return self.colours or (colours.MAIN,) * len(self.names)

    @property
    def all_points(self) -> Array:
        extra = () if self.overlay_points is None else (self.overlay_points,)
        return np.vstack([self.points, *extra])

    def bounds(self) -> tuple[Array, Array]:
        rings = () if self.outlines is None else (self.outlines.reshape(-1, 2),)
        everything = np.vstack([self.all_points, *rings])
        low, high = everything.min(axis=0), everything.max(axis=0)
        margin = 0.09 * ((high - low).max() or 1)
        return low - margin, high + margin

    def pictured(self, places: Array, side: float, area: tuple[float, float]) -> list[int]:
        """The points to draw as photos. In a crowd, those that would cover one stay dots."""
        inside = ((places >= 0) & (places <= area))[: len(self.names)].all(axis=1)
        points = [index for index in np.flatnonzero(inside).tolist() if self.photos[index]]
        if len(points) <= MOST_WITH_LEADERS:
            return points
        free, chosen = np.ones(len(places), bool), []
        for point in points:
            if free[point]:
                chosen.append(point)
                free &= np.abs(places - places[point]).max(axis=1) >= side
        return chosen

    def labels(
        self,
        places: Array,
        widths: Array,
        height: float,
        area: tuple[float, float],
        radius: float,
        marked: Sequence[int] = (),
        pictured: Sequence[int] = (),
    ) -> list[Label]:
        """Like `place_labels`, for `all_points`. In a crowd, piles are named instead of cards."""
        if pictured:  # the name of a photo that is left out would seem to be its neighbour's
            hidden = {n for n, photo in enumerate(self.photos) if photo} - {*pictured, *marked}
            widths = np.where(np.isin(np.arange(len(widths)), list(hidden)), 0, widths)
        shown = np.asarray(((places >= 0) & (places <= area)).all(axis=1))
        is_card = np.arange(len(places)) < len(self.names)
        piles = np.flatnonzero(shown & ~is_card & (widths > 0))[:MOST_LABELS_TRIED].tolist()
        if (shown & is_card).sum() > (MOST_WITH_LEADERS if piles else MOST_LABELS_TRIED):
            shown[:] = False
            shown[[*marked, *piles]] = True
            radius = height / 4  # the piles' crosses are small, even among photos
        elif shown.sum() > MOST_LABELS_TRIED:
            shown &= is_card
        places = np.where(shown[:, None], places, -1)
        first = [*marked, *np.flatnonzero(shown & is_card).tolist()] if piles else marked
        return place_labels(places, widths, height, area, radius, first)


@dataclass(frozen=True, eq=False)
class Scatters(Picture):
    """Side by side, with one key."""

    scatters: tuple[Scatter, ...]

    @property
    def has_photos(self) -> bool:
        return self.scatters[0].has_photos


@dataclass(frozen=True, eq=False)
class Series:
    x: Array  # for bars, their centres, evenly spaced
    y: Array
    kind: Literal["line", "bars", "points", "line and points"] = "line"
    colour: str = colours.MAIN
    name: str = ""  # for the legend
    errors: Array | None = None
    band: tuple[Array, Array] | None = None  # its lower and its upper edge

    @property
    def bar_width(self) -> float:
        return 0.9 * float(np.diff(self.x).min()) if len(self.x) > 1 else 0.9


@dataclass(frozen=True, eq=False)
class Chart(Picture):
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    marks: tuple[tuple[float, str], ...] = ()  # upright lines: x and text
    y_range: tuple[float, float] | None = None  # where a close fit would magnify trifles


@dataclass(frozen=True, eq=False)
class Charts(Picture):
    """Side by side, or one above another where the room is tall."""

    charts: tuple[Chart, ...]
