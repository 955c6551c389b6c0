"""Fitting names into their room, and placing them, quickly enough for every frame of a drag."""

from collections.abc import Callable, Iterable, Mapping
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
    y grows downwards. Each row of the area is one whole number whose bits mark the taken cells.
    """
    visible = ((points >= 0) & (points <= area)).all(axis=1)
    columns, rows = int(area[0] / CELL), int(area[1] / CELL)
    taken, solid = [0] * (rows + 1), visible & (radii > 0)
    reach = np.maximum(0.7 * radii, radii - CELL / 2)[solid, None]
    corners = np.maximum(0, np.hstack([points[solid] - reach, points[solid] + reach])) // CELL
    for left, start, right, end in corners.astype(int).tolist():
        mask = (2 << right) - (1 << left)
        for row in range(start, min(rows, end + 1)):
            taken[row] |= mask

    near = _NEAR + _CORNERS if patient else _NEAR
    beside = near + _FAR if patient else near
    places, sizes, gaps = points.tolist(), (widths * visible).tolist(), (radii + CELL).tolist()
    labels, line, named = [], height, [0] * (rows + 1)
    for point in dict.fromkeys(order):
        (x, y), width, gap = places[point], sizes[point], gaps[point]
        height = line * centred.get(point, 1)
        wide, tall = int(width / CELL) + 2, int(height / CELL) + 1
        tries = [(_CENTRED, taken), (_CENTRED, named)] if point in centred else [(beside, taken)]
        spots = ((spot, obstacles) for own, obstacles in tries for spot in own if width)
        for number, ((fx, fy, dx, dy), obstacles) in enumerate(spots):
            left, top = int((x + fx * width + dx * gap) // CELL), y + fy * height + dy * gap
            start = int(top // CELL)
            if left < 0 or start < 0 or left + wide > columns or start + tall > rows:
                continue
            left -= dx < 0 and left > 0
            mask, span = (2**wide - 1) << left, slice(start, start + tall)
            if not reduce(or_, obstacles[span]) & mask:
                taken[span] = [cells | mask for cells in taken[span]]
                leader = None
                if point in centred:
                    named[span] = [cells | mask for cells in named[span]]
                elif number >= len(near):
                    leader = x + dx * gap, top + height * (0.5 if dx else dy < 0)
                labels.append(Label(point, (left + 0.5) * CELL, start * CELL, leader))
                break
    return labels


def every_nth(count: int, room: float, height: float) -> int:
    """The step at which `count` names, each `height` high, fit side by side in `room`."""
    return max(1, int(np.ceil(count * height / max(room, 1))))
