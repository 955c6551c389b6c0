"""Lines, bars and points on paper."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from engine.figures import colours
from engine.figures.drawing.paper import (
    add_key,
    draw,
    name_axes,
)
from engine.figures.pictures import Chart, Charts

STYLES = {"line": "-", "points": "o", "line and points": "-o"}


@draw.register
def _charts(picture: Charts, figure: Figure, photos: bool) -> None:
    count, (width, height) = len(picture.charts), figure.get_size_inches()
    grid = (1, count) if width > 1.3 * height else (count, 1)
    keys: dict[str, Any] = {}
    for number, chart in enumerate(picture.charts, 1):
        keys.update(_plot(chart, figure.add_subplot(*grid, number)))
    add_key(figure, list(keys.items()))


@draw.register
def _chart(picture: Chart, figure: Figure, photos: bool) -> None:
    add_key(figure, _plot(picture, figure.add_subplot()))


def _plot(chart: Chart, axes: Axes) -> list[tuple[str, Any]]:
    """Gives the entries for the key."""
    drawn: list[object] = []
    for series in chart.series:
        if series.band:
            axes.fill_between(series.x, *series.band, color=series.colour, alpha=0.25, lw=0)
        if series.kind == "bars":
            drawn.append(axes.bar(series.x, series.y, series.bar_width, color=series.colour))
        else:
            style = STYLES[series.kind]
            drawn.append(
                axes.errorbar(series.x, series.y, series.errors, fmt=style, c=series.colour, ms=4)
            )
    for number, (x, text) in enumerate(chart.marks):
        axes.axvline(x, color=colours.HIGHLIGHT, linewidth=1, linestyle="--")
        side = "right" if x > np.mean(axes.get_xlim()) else "left"
        axes.annotate(
            text,
            (x, 0.9),
            (3 if side == "left" else -3, -12 * number),
            xycoords=axes.get_xaxis_transform(),
            textcoords="offset points",
            ha=side,
            bbox={"fc": "white", "ec": "none", "pad": 1, "alpha": 0.8},
        )
    if chart.y_range:
        axes.set_ylim(chart.y_range)
    name_axes(axes, chart.x_label, chart.y_label)
    if all(np.asarray(series.x).dtype.kind in "iu" for series in chart.series):
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    axes.spines[["top", "right"]].set_visible(False)
    return [(s.name, art) for art, s in zip(drawn, chart.series, strict=True) if s.name]
