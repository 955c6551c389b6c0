"""Fitting names into their room, and placing them, quickly enough for every frame of a drag."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from engine.model.piles import Array

CELL = 3  # the grain of the search, in the caller's pixels or points
LONGEST_LABEL = 28
_CONTROLS = dict.fromkeys(range(32), " ")  # which no SVG file may hold
# Where to try, as fractions of the label's size and steps away from the point.
_NEAR = ((0, -0.5, 1, 0), (-1, -0.5, -1, 0), (-0.5, -1, 0, -1), (-0.5, 0, 0, 1))
_CORNERS = tuple((fx, fy, fx * 1.2 + 0.6, fy * 1.2 + 0.6) for fx in (0, -1) for fy in (-1, 0))
_FAR = tuple(
    (fx, -0.5 + side * ring, dx, side)
    for ring in (0.6, 1.3, 2.1, 3)
    for side in (-1, 1)
    for fx, dx in ((0, 2), (-1, -2), (-0.5, 0))
)
_CENTRED = tuple(
    (fx, -0.5 + fy, 0, 0)
    for fy in (0, -0.5, 0.5, -1, 1, -1.5, 1.5, -2, 2)
    for fx in (-0.5, -0.25, -0.75, 0, -1)
)
_Try = tuple[float, float, float, float]
_Spot = list[int]  # a label's first column and first row
Measure = Callable[[str], float]  # the width of a text
MOST_WITH_LEADERS = 120  # in a denser map a distant label would only confuse


class Label(NamedTuple):
    point: int
    left: float
    top: float
    leader: tuple[float, float] | None  # where a line from the point should meet it


def on_one_line(name: str) -> str:
    return " ".join(name.translate(_CONTROLS).split())


def shortened(name: str, most: int = LONGEST_LABEL) -> str:
    """On one line. The end stays, since long names often differ only there."""
    name, end = on_one_line(name), most // 4
    return name if len(name) <= most else name[: most - end - 1] + "…" + name[len(name) - end :]


def wrapped(name: str, room: float, measure: Measure, most_lines: int = 99) -> list[str]:
    """Its lines. Only a word that is wider than the room is broken, and only the last line cut."""
    text = on_one_line(name)
    if measure(text) <= room:
        return [text]
    lines = [""]
    for word in text.split(" "):
        if measure(longer := f"{lines[-1]} {word}".lstrip()) <= room:
            lines[-1] = longer
        elif len(lines) > most_lines or measure(word) <= room:
            lines.append(word)
        else:
            lines += _broken(word, room, measure)
    lines = list(filter(None, lines))
    if len(lines) > most_lines:
        lines[most_lines - 1 :] = [fitted(" ".join(lines[most_lines - 1 :]), room, measure)]
    return lines


def _broken(word: str, room: float, measure: Measure) -> list[str]:
    parts = [""]
    for letter in word:
        if parts[-1] and measure(parts[-1] + letter) > room:
            parts.append("")
        parts[-1] += letter
    return parts


def fitted(name: str, room: float, measure: Measure) -> str:
    """As much of a name as one line has room for."""
    text = shortened(name, max(3, int(room)))
    while len(text) > 3 and (over := measure(text) / max(1, room)) > 1:
        text = shortened(name, max(3, int(len(text) / over)))
    return text


def place_labels(
    points: Array,
    widths: Array,
    height: float,
    area: tuple[float, float],
    radii: Array,
    order: Iterable[int],
    centred: Mapping[int, int],
    patient: bool = False,
) -> list[Label]:
    """Label as many of the points in `order` as there is room for. No label covers a point.

    A `centred` label, of so many lines, lies on its point even if it must cover something. If
    `patient`, a label that has no room beside its point stands further off, with a line.
    y grows downwards.
    """
    visible = ((points >= 0) & (points <= area)).all(axis=1)
    taken, names = _Grid(area), _Grid(area)
    taken.cover(points[visible & (radii > 0)], radii[visible & (radii > 0)])
    wanted, sizes, labels = (visible & (widths > 0)).tolist(), widths.tolist(), []
    chosen = [point for point in dict.fromkeys(order) if wanted[point]]
    for point in (point for point in chosen if point in centred):
        size, own = (sizes[point], height * centred[point]), [point]
        (spots,) = taken.spots(points[own], widths[own], size[1], radii[own], _CENTRED)
        if spot := taken.first_free(spots, *size) or names.first_free(spots, *size):
            names.take(spot, *size)
            labels.append(Label(point, *taken.take(spot, *size), None))
    near = _NEAR + _CORNERS if patient else _NEAR
    tries = near + _FAR if patient else near
    chosen = [point for point in chosen if point not in centred]
    every = taken.spots(points[chosen], widths[chosen], height, radii[chosen], tries)
    for point, spots in zip(chosen, every, strict=True):
        if spot := taken.first_free(spots, sizes[point], height):
            leader = None
            if (number := spots.index(spot)) >= len(near):
                (x, y), gap, (_, fy, dx, dy) = points[point], radii[point] + CELL, tries[number]
                leader = x + dx * gap, y + dy * gap + height * (fy + (0.5 if dx else dy < 0))
            labels.append(Label(point, *taken.take(spot, sizes[point], height), leader))
    return labels


class _Grid:
    """An area in cells. Each row is one whole number, whose bits mark those that are taken."""

    def __init__(self, area: tuple[float, float]) -> None:
        self.columns, self.rows = int(area[0] / CELL), [0] * (int(area[1] / CELL) + 1)

    def cover(self, points: Array, radii: Array) -> None:
        reach, rows = np.maximum(0.7 * radii, radii - CELL / 2)[:, None], self.rows
        corners = np.hstack([points - reach, points + reach]) // CELL
        corners = corners.clip(0, (self.columns, len(rows) - 1) * 2).astype(int)
        for left, start, right, end in corners.tolist():
            mask = (2 << right) - (1 << left)
            for row in range(start, end + 1):
                rows[row] |= mask

    def spots(
        self, points: Array, widths: Array, height: float, radii: Array, tries: Sequence[_Try]
    ) -> list[list[_Spot]]:
        """By point and try. A label that would stick out has the column -1."""
        fx, fy, dx, dy = np.transpose(tries)
        (x, y), width, gap = points.T[..., None], widths[:, None], radii[:, None] + CELL
        left, start = (x + fx * width + dx * gap) // CELL, (y + fy * height + dy * gap) // CELL
        fits = (left >= 0) & (left + width // CELL + 2 <= self.columns)
        fits &= (start >= 0) & (start + height // CELL + 1 < len(self.rows))
        left = np.where(fits, left - ((dx < 0) & (left > 0)), -1)
        return np.stack([left, start], axis=2).astype(int).tolist()

    def first_free(self, spots: list[_Spot], width: float, height: float) -> _Spot | None:
        rows, cells, tall = self.rows, (4 << int(width / CELL)) - 1, int(height / CELL) + 1
        for spot in spots:
            left, start = spot
            # Most tries fail, and their middle row usually shows it.
            if left < 0 or rows[start + tall // 2] >> left & cells:
                continue
            if not reduce(or_, rows[start : start + tall]) >> left & cells:
                return spot
        return None

    def take(self, spot: _Spot, width: float, height: float) -> tuple[float, float]:
        """Gives the label's corner."""
        left, start = spot
        mask = (4 << int(width / CELL)) - 1 << left
        for row in range(start, start + int(height / CELL) + 1):
            self.rows[row] |= mask
        return (left + 0.5) * CELL, start * CELL


def every_nth(count: int, room: float, height: float) -> int:
    """The step at which `count` names, each `height` high, fit side by side in `room`."""
    return max(1, int(np.ceil(count * height / max(room, 1))))
