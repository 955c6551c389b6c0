"""Lines, bars and points on paper."""

from typing import Any

import numpy as np

from engine.figures import colours
from engine.figures.drawing.frame import Frame
from engine.figures.drawing.keys import Swatch, colour_key
from engine.figures.drawing.paper import Paper, draw
from engine.figures.pictures import Chart, Charts, Series
from engine.figures.pile_layout import Box
from engine.model.piles import Array

SWATCHES: dict[str, Swatch] = {"bars": "box", "points": "dot"}
MANY_POINTS = 200


@draw.register
def _chart(picture: Chart, paper: Paper) -> None:
    _charts(Charts((picture,)), paper)


@draw.register
def _charts(picture: Charts, paper: Paper) -> None:
    count = len(picture.charts)
    width, height = paper.width, paper.room or max(0.4 * paper.width / count**0.3, 14 * paper.size)
    across, down = (width / count, 0.0) if width > 1.3 * height else (0.0, height / count)
    for number, chart in enumerate(picture.charts):
        corner = paper.left + number * across, paper.y + number * down
        _plot(chart, paper, Box(*corner, across or width, down or height))
    paper.y += height
    named = {s.name: s for chart in picture.charts for s in chart.series if s.name}
    colour_key(paper, [(name, s.colour, SWATCHES.get(s.kind, "line")) for name, s in named.items()])


def _plot(chart: Chart, paper: Paper, room: Box) -> None:
    frame = Frame(paper, room, chart.x_label, chart.y_label)
    frame.low, frame.high = _limits(chart)
    for series in chart.series:
        _series(series, paper, frame)
    _, top, width, height = frame.box
    for number, (value, text) in enumerate(chart.marks):
        x = frame.at(np.array([value, 0]))[0]
        paper.lines([[(x, top), (x, top + height)]], colours.HIGHLIGHT, 1, "--")
        side, step = ("right", -3) if x > frame.box.left + width / 2 else ("left", 3)
        backing = {"fc": "white", "ec": "none", "pad": 1, "alpha": 0.8}
        paper.text(x + step, top + (1.5 * number + 1) * paper.size, text, ha=side, bbox=backing)
    frame.draw_axes(all(np.asarray(series.x).dtype.kind in "iu" for series in chart.series))


def _limits(chart: Chart) -> Array:
    xs: list[Any] = [[x for x, _ in chart.marks]]
    ys: list[Any] = []
    for series in chart.series:
        half = series.bar_width / 2 if series.kind == "bars" else 0
        errors = 0 if series.errors is None else np.nan_to_num(series.errors)
        xs += [series.x - half, series.x + half]
        ys += [series.y - errors, series.y + errors, *(series.band or ()), ([0] if half else [])]
    spans = []
    for values in (np.concatenate(xs), np.concatenate(ys)):
        known = values[np.isfinite(values)]
        low, high = (known.min(), known.max()) if len(known) else (0, 1)
        margin = 0.04 * (high - low) or 0.5
        spans.append((low - margin * (low != 0 or high == 0), high + margin))
    return np.transpose([spans[0], chart.y_range or spans[1]])


def _series(series: Series, paper: Paper, frame: Frame) -> None:
    known = np.isfinite(series.y)

    def at(y: Array, shift: float = 0) -> Array:
        inside = np.clip(y, frame.low[1], frame.high[1])
        return frame.at(np.column_stack([series.x + shift, inside]))

    if series.kind == "bars":
        half, floor = series.bar_width / 2, np.zeros(len(known))
        corners = at(floor, -half), at(series.y, -half), at(series.y, half), at(floor, half)
        paper.shapes(np.stack(corners, axis=1)[known & (series.y != 0)], series.colour)
    if series.band:
        ring = np.vstack([at(series.band[0]), at(series.band[1])[::-1]])
        paper.shapes([ring], series.colour, alpha=0.25)
    if series.errors is not None:
        ends = np.stack([at(series.y - series.errors), at(series.y + series.errors)], axis=1)
        paper.lines(ends, series.colour, 0.8)
    if "line" in series.kind:
        paper.lines([at(series.y)], series.colour, 1.3, paper.dashes_for(series.colour))
    if "points" in series.kind:
        paper.dots(at(series.y)[known], series.colour, 1 if len(known) > MANY_POINTS else 3.2)
