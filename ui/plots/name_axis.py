"""Axes of names, one for each whole number, thinned so that none covers the next."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QApplication

from engine.figures.labels import every_nth, fitted, wrapped
from ui.system import theme

MOST_LINES = 3
SLANT = 0.5**0.5  # of names at 45°


class _Names(pg.AxisItem):
    """Name k stands at k + 0.5."""

    def __init__(self, side: str) -> None:
        self.names: Sequence[str] = ()
        self.metrics = QFontMetrics(QApplication.font())
        super().__init__(side)

    @property
    def longest(self) -> list[str]:
        return sorted(self.names, key=len)[-20:] or [""]

    def in_sight(self, length: float, needed: float) -> Iterator[tuple[str, float, float]]:
        """Each name with its place along the axis, and its room there."""
        low, high = sorted(self.range)
        if high > low:
            step, pitch = every_nth(math.ceil(high - low), length, needed), length / (high - low)
            first = max(0, math.ceil((low - 0.5) / step) * step)
            for index in range(first, min(len(self.names), math.floor(high + 0.5)), step):
                yield self.names[index], (index + 0.5 - low) * pitch, step * pitch


class RowAxis(_Names):
    def __init__(self) -> None:
        super().__init__("left")
        self.lines = 1  # that the longest name needs

    def fit_into(self, most: float) -> None:
        measure, longest = self.metrics.horizontalAdvance, self.longest
        room = max(20, min(most, max(map(measure, longest))))
        self.lines = max(len(wrapped(name, room, measure, MOST_LINES)) for name in longest)
        self.setWidth(room + 10)
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setFont(QApplication.font())
        painter.setPen(theme.colour("text"))
        room, metrics = self.size().width() - 5, self.metrics
        flags = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        for name, y, pitch in self.in_sight(self.size().height(), metrics.height() - 1):
            most = max(1, int((pitch + 1) / metrics.height()))
            text = "\n".join(wrapped(name, room - 4, metrics.horizontalAdvance, most))
            painter.drawText(QRectF(0, y - 100, room, 200), flags, text)


class ColumnAxis(_Names):
    """Its names stand level where they fit so, and else at a slant or upright."""

    def __init__(self) -> None:
        super().__init__("top")
        self._angle = 90

    def fit_into(self, most: float, length: float) -> None:
        """`length` is the axis's own, or 0 if the names must stand upright."""
        measure, longest = self.metrics.horizontalAdvance, self.longest
        room, widest = length / max(1, len(self.names)) - 4, max(map(measure, longest))
        words = [word for name in self.names[:100] for word in name.split()]
        lines = max(len(wrapped(name, max(20, room), measure)) for name in longest)
        if max(map(measure, words), default=0) <= room and lines <= MOST_LINES:
            self._angle, height = 0, lines * self.metrics.height() + 0.0
        else:
            self._angle = 45 if length else 90
            height = min(most, SLANT * widest + 8 if length else widest)
        self.setHeight(height + 8)
        self.update()

    def boundingRect(self) -> QRectF:
        return self.mapRectFromParent(self.geometry()).adjusted(0, 0, 200, 0)

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setFont(QApplication.font())
        painter.setPen(theme.colour("text"))
        height, metrics = self.size().height() - 4, self.metrics
        measure, sine = metrics.horizontalAdvance, SLANT if self._angle == 45 else 1
        for name, x, pitch in self.in_sight(self.size().width(), metrics.ascent() / sine):
            if not self._angle:
                flags = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
                text = "\n".join(wrapped(name, pitch - 2, measure))
                painter.drawText(QRectF(x - pitch / 2, 0, pitch, height), flags, text)
                continue
            painter.save()
            painter.translate(x, height)
            painter.rotate(-self._angle)
            text = fitted(name, (height - 3) / sine, measure)
            painter.drawText(QPointF(0, metrics.ascent() / 3), text)
            painter.restore()
