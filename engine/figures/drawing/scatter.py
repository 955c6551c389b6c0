"""Named points on paper."""

import io

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.offsetbox import AnnotationBbox, OffsetImage
from PIL import Image

from engine.figures.drawing.paper import (
    LABEL_POINTS,
    LINE_HEIGHT,
    add_key,
    draw,
    fitted,
    name_axes,
    size_in_points,
    text_width,
)
from engine.figures.pictures import HOLLOW, Scatter, Scatters
from engine.model.piles import Array

PILE_TAG = "#fdf0cf"


@draw.register
def _scatter(picture: Scatter, figure: Figure, photos: bool) -> None:
    _scatters(Scatters((picture,)), figure, photos)


@draw.register
def _scatters(picture: Scatters, figure: Figure, photos: bool) -> None:
    first, photos = picture.scatters[0], photos and picture.has_photos
    panels = list(
        zip(
            picture.scatters,
            figure.subplots(1, len(picture.scatters), squeeze=False)[0],
            strict=True,
        )
    )
    for scatter, axes in panels:
        _plot(scatter, axes)
    keys = [(text, Line2D([], [], color=c, marker="o", ms=4, ls="")) for text, c in first.legend]
    if first.hollow is not None and first.hollow.any():
        keys.insert(0, (HOLLOW, Line2D([], [], c="0.3", mfc="none", marker="o", ms=4, ls="")))
    add_key(figure, keys)
    for _ in range(2):  # equal units change the ticks, and the ticks the margins
        figure.set_layout_engine("constrained")
        area = np.array(size_in_points(panels[0][1]))
        room = 0.25 * np.sqrt(area.prod() / len(first.names))
        radius = float(np.clip(room, 10, 18)) if photos else 2.5
        for scatter, axes in panels:
            _equal_units(scatter, axes, area, radius)
    for scatter, axes in panels:
        _name_points(scatter, axes, area, radius, photos)


def _plot(picture: Scatter, axes: Axes) -> None:
    tints = picture.point_colours
    axes.axhline(0, color="0.85", linewidth=0.6, zorder=0)
    axes.axvline(0, color="0.85", linewidth=0.6, zorder=0)
    if picture.outlines is not None:
        rings, alpha = list(picture.outlines), 0.15 if picture.crowded else 0.5
        axes.add_collection(PolyCollection(rings, fc="none", ec=tints, lw=0.6, alpha=alpha))
    axes.add_collection(
        LineCollection(list(picture.spokes), colors="0.75", linewidths=0.4, zorder=0.5)
    )
    if picture.overlay_points is not None:
        x, y = picture.overlay_points.T
        marker, colour = ("o", picture.overlay_colours) if picture.overlay_colours else ("+", "0.1")
        axes.scatter(x, y, s=14, marker=marker, color=colour, linewidths=0.6, zorder=2.5)
    hollow = np.zeros(len(tints), bool) if picture.hollow is None else picture.hollow
    fills = ["none" if empty else tint for tint, empty in zip(tints, hollow, strict=True)]
    x, y = picture.points.T
    axes.scatter(
        x, y, s=9 if picture.crowded else 16, facecolors=fills, edgecolors=tints, linewidths=0.9
    )
    name_axes(axes, picture.x_label, picture.y_label)
    low, high = picture.bounds()
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))


def _equal_units(picture: Scatter, axes: Axes, area: Array, radius: float) -> None:
    low, high = picture.bounds()
    middle, unit = (low + high) / 2, (np.maximum(area - radius, area / 2) / (high - low)).min()
    low, high = middle - area / unit / 2, middle + area / unit / 2
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))


def _name_points(picture: Scatter, axes: Axes, area: Array, radius: float, photos: bool) -> None:
    low, high = np.transpose([axes.get_xlim(), axes.get_ylim()])
    unit = area[0] / (high[0] - low[0])
    names = [fitted(name, 0.35 * area[0]) for name in picture.names + picture.overlay_names]
    points = picture.all_points
    on_paper = (points - (low[0], high[1])) * (unit, -unit)
    paper = area[0], area[1]
    pictured = picture.pictured(on_paper, 2 * radius + 1, paper) if photos else []
    for point in pictured:
        _photo(axes, picture, point, 2 * radius)
    widths = np.array([text_width(name) for name in names])
    for label in picture.labels(on_paper, widths, LINE_HEIGHT, paper, radius, pictured=pictured):
        x, y = low[0] + label.left / unit, high[1] - (label.top + LINE_HEIGHT / 2) / unit
        tag = (
            {"fc": PILE_TAG, "ec": "none", "pad": 0.4}
            if label.point >= len(picture.names)
            else None
        )
        axes.text(x, y, names[label.point], size=LABEL_POINTS, va="center", bbox=tag, zorder=4)
        if label.leader:
            end = low[0] + label.leader[0] / unit, high[1] - label.leader[1] / unit
            axes.plot(*np.transpose([points[label.point], end]), color="0.6", linewidth=0.4)


def _photo(axes: Axes, picture: Scatter, point: int, side: float) -> None:
    image = Image.open(io.BytesIO(picture.photos[point] or b""))
    image.thumbnail((round(6 * side),) * 2)
    box = OffsetImage(np.asarray(image.convert("RGB")), zoom=side / max(image.size))
    frame = {"edgecolor": picture.point_colours[point], "linewidth": 0.8}
    axes.add_artist(AnnotationBbox(box, tuple(picture.points[point]), pad=0.08, bboxprops=frame))
