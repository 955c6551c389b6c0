"""A picture as a small image with no text. It suits either theme, and a worker may draw it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from engine.figures.pictures import Chart, Heatmap, Scatter
from engine.model.piles import Array

SIDE, INSET = 360, 14
FRAME = "#80808080"


def small_picture(picture: Chart | Heatmap | Scatter) -> QImage:
    if isinstance(picture, Heatmap):
        pixels = np.ascontiguousarray(picture.scale.palette()[picture.shades])
        down, across, _ = pixels.shape
        cells = QImage(pixels.data, across, down, 3 * across, QImage.Format.Format_RGB888)
        modes = Qt.TransformationMode
        mode = modes.SmoothTransformation if down > SIDE else modes.FastTransformation
        return cells.copy().scaled(SIDE, SIDE, Qt.AspectRatioMode.IgnoreAspectRatio, mode)
    image = QImage(SIDE, SIDE, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(FRAME), 2))
        painter.drawRect(image.rect().adjusted(1, 1, -1, -1))
        if isinstance(picture, Scatter):
            _dots(painter, picture)
        else:
            _series(painter, picture)
    return image


def polygon(corners: Array) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in corners.tolist()])


def _placed(shares: Array) -> Array:
    return shares * (1, -1) * (SIDE - 2 * INSET) + (INSET, SIDE - INSET)


def _dots(painter: QPainter, picture: Scatter) -> None:
    low, high = picture.bounds()
    places = _placed((picture.points - (low + high) / 2) / (high - low).max() + 0.5)
    radius = float(np.clip(70 / len(places) ** 0.5, 3, 12))
    painter.setPen(Qt.PenStyle.NoPen)
    for (x, y), tint in zip(places.tolist(), picture.point_colours, strict=True):
        painter.setBrush(QColor(tint))
        painter.drawEllipse(QPointF(x, y), radius, radius)


def _series(painter: QPainter, chart: Chart) -> None:
    top = chart.y_range[1] if chart.y_range else max(series.y.max() for series in chart.series)
    reach = max(series.x.max() for series in chart.series) + 0.5, top or 1
    for series in chart.series:
        places = _placed(np.column_stack([series.x, series.y]) / reach)
        if series.kind == "bars":
            width = series.bar_width / reach[0] * (SIDE - 2 * INSET)
            for x, y in places.tolist():
                bar = QRectF(x - width / 2, y, width, SIDE - INSET - y)
                painter.fillRect(bar, QColor(series.colour))
        else:
            painter.setPen(QPen(QColor(series.colour), 7))
            painter.drawPolyline(polygon(places))
