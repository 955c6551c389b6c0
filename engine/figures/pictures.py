"""What a picture shows: order, positions and colours, worked out once for screen and export."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from engine.figures import colours
from engine.figures.labels import LONGEST_LABEL, MOST_WITH_LEADERS, Label, place_labels
from engine.model.piles import Array

SHADES = 255  # the one index left in a byte stands for unrecorded
MOST_LABELS_TRIED = 600  # beyond this, only the marked are named until the user zooms in
LONGEST_HEADING = 20  # longer names head the columns of a square heatmap by their tags
HOLLOW = "partly unrecorded"
Mark = Literal["pile", "word", "dot", "arrow", "hull"]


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
    decimals: int = 2  # of the numbers in cells
    open_ended: bool = False  # whether some values lie above `high`

    def ticks(self) -> list[tuple[float, str]]:
        """Along the bar, from 0 to 1."""
        texts = [f"{round(self.low + k * (self.high - self.low), 2):g}" for k in (0, 0.5, 1)]
        return list(
            zip(
                (0, 0.5, 1), [*texts[:2], ("≥ " if self.open_ended else "") + texts[2]], strict=True
            )
        )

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


@dataclass(frozen=True)
class Band:
    """The rows from `start` up to `stop`."""

    name: str
    start: int
    stop: int
    colour: str = ""


def bands_with_room(bands: Sequence[Band], rows_per_line: float) -> list[Band]:
    """Those whose names cover no other's, the largest choosing first."""
    chosen: list[Band] = []
    taken = np.zeros(2 * max((band.stop for band in bands), default=0) + 1, bool)  # by half rows
    reach = max(0, int(np.ceil(2 * rows_per_line)) - 1)
    for band in sorted(bands, key=lambda band: band.start - band.stop):
        if not taken[middle := band.start + band.stop]:
            taken[max(0, middle - reach) : middle + reach + 1] = True
            chosen.append(band)
    return chosen


def tags_or_numbers(tags: Sequence[str], count: int) -> Sequence[str]:
    return tags or [str(number) for number in range(1, count + 1)]


def untagged(name: str, tag: str) -> str:
    """For beside its tag: cards of one name are told apart by their IDs."""
    return name.removesuffix(f" ({tag})")


@dataclass(frozen=True, eq=False)
class Heatmap(Picture):
    names: tuple[str, ...]  # of the rows
    values: Array  # in the order of the data, to spare a large copy
    order: Array  # the rows of `values`, from the top
    scale: Scale
    columns: tuple[str, ...] = ()  # where they are not the same as the rows
    tags: tuple[str, ...] = ()  # of the rows, for where names have no room
    blocks: tuple[Band, ...] = ()
    note: str = ""  # what it leaves out

    @classmethod
    def of(
        cls,
        names: Sequence[str],
        values: Array,
        order: Array,
        scale: Scale,
        *,
        tags: Sequence[str] = (),
        columns: Sequence[str] = (),
        blocks: Sequence[Band] = (),
        note: str = "",
    ) -> "Heatmap":
        """`names` and `tags` are in the order of the data."""
        names, tags = ([own[row] for row in order] if own else () for own in (names, tags))
        found = cls(
            tuple(names), values, order, scale, tuple(columns), tuple(tags), tuple(blocks), note
        )
        found.shades  # noqa: B018  (now, and not on the thread that draws it)
        return found

    @cached_property
    def shades(self) -> Array:
        parts = np.array_split(self.order, 1 + self.values.size // 1_000_000)
        rows = np.vstack([self.scale.shades(self.values[part]) for part in parts])
        return rows if self.columns else rows.take(self.order, axis=1)

    @property
    def column_names(self) -> tuple[str, ...]:
        return self.columns or self.names

    @property
    def has_unrecorded(self) -> bool:
        return bool(self.shades.max() == SHADES)

    def headings(self) -> tuple[Sequence[str], Sequence[str]]:
        """For the rows and the columns. Long names stand once, after their tags."""
        if self.columns or max(map(len, self.names)) <= LONGEST_HEADING:
            return self.names, self.column_names
        tags = tags_or_numbers(self.tags, len(self.names))
        pairs = zip(self.names, tags, strict=True)
        return [f"{untagged(name, tag)} [{tag}]" for name, tag in pairs], tags

    def number(self, row: int, column: int) -> str:
        """For a cell that has room. A card's likeness to itself says nothing."""
        value = self.values[self.order[row], column if self.columns else self.order[column]]
        if self.scale.categories or np.isnan(value) or (row == column and not self.columns):
            return ""
        text = f"{value:z.{self.scale.decimals}f}".replace("-", "−")
        if not value:  # most cells of a table of categories are
            return "" if self.columns else "0"
        return text.replace("0.", ".", 1).removesuffix(".00") or "0"


@dataclass(frozen=True, eq=False)
class Extra:
    """A point among the cards that is none of them."""

    mark: Mark
    name: str
    colour: str = ""
    ring: Array | None = None  # a hull's corners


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
    legend_title: str = ""
    tags: tuple[str, ...] = ()  # per point, for where names have no room
    photos: tuple[bytes | None, ...] = ()  # per point, drawn in its place
    outlines: Array | None = None  # per point, a closed ring of (x, y), such as its ellipse
    extras: tuple[Extra, ...] = ()
    extra_points: Array = field(default_factory=lambda: np.zeros((0, 2)))
    # Lines from extras to their cards: lines by 2 ends by (x, y).
    spokes: Array = field(default_factory=lambda: np.zeros((0, 2, 2)))
    note: str = ""  # how to read it, for paper

    @property
    def crowded(self) -> bool:
        return len(self.names) > MOST_WITH_LEADERS

    @property
    def has_photos(self) -> bool:
        return any(self.photos)

    @property
    def has_long_names(self) -> bool:
        """So many that, cut short, they would say little."""
        return 4 * sum(len(name) > LONGEST_LABEL for name in self.names) > len(self.names)

    @property
    def point_colours(self) -> tuple[str, ...]:
        return self.colours or (colours.MAIN,) * len(self.names)

    @property
    def all_points(self) -> Array:
        return np.vstack([self.points, self.extra_points])

    def marked_as(self, *marks: Mark) -> list[int]:
        """Places in `all_points`."""
        extras = enumerate(self.extras, len(self.names))
        return [place for place, extra in extras if extra.mark in marks]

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
        patient: bool = False,
        lines: Sequence[int] = (),  # of each extra's name
    ) -> list[Label]:
        """Like `place_labels`, for `all_points`. In a crowd, only the marked cards are named."""
        count = len(self.names)
        shown = np.asarray(((places >= 0) & (places <= area)).all(axis=1))
        cards = np.flatnonzero(shown[:count])
        hulls, arrows = self.marked_as("hull"), self.marked_as("arrow")
        others = [place for place in self.marked_as("pile", "word") if shown[place]]
        others = [place for place in others if widths[place]][:MOST_LABELS_TRIED]
        radii = np.r_[
            np.full(count, min(radius, height / 4)), np.full(len(self.extras), height / 4)
        ]
        radii[hulls], radii[[*pictured, *marked]] = 0, radius
        if len(cards) > (MOST_WITH_LEADERS if others or pictured else MOST_LABELS_TRIED):
            cards, radii[:count] = cards[:0], 0
        outward = cards[np.argsort(-(self.points[cards] ** 2).sum(axis=1), kind="stable")]
        order = [*hulls, *arrows, *marked, *outward.tolist(), *others]
        patient |= len(order) <= MOST_WITH_LEADERS
        centred = {place: lines[place - count] if lines else 1 for place in hulls}
        return place_labels(places, widths, height, area, radii, order, centred, patient)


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
