"""An axis of names, one for each whole number, thinned so that none covers the next."""

import math
from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QApplication

from engine.figures.labels import every_nth
from ui import theme

WIDEST = 130


class NameAxis(pg.AxisItem):
    """Name k stands at k + 0.5. On the bottom the names stand upright, unless `level`."""

    def __init__(self, side: str) -> None:
        self.names: Sequence[str] = ()
        self._level = False
        super().__init__(side)

    def set_names(self, names: Sequence[str], level: bool = False) -> None:
        self.names, self._level = names, level
        metrics = QFontMetrics(QApplication.font())
        longest = sorted(names, key=len)[-20:]
        room = min(WIDEST, max(map(metrics.horizontalAdvance, longest), default=0)) + 10
        room = 2 * metrics.height() + 6 if level else room
        (self.setWidth if self.orientation == "left" else self.setHeight)(room)
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        view, upright = self.linkedView(), self.orientation == "bottom"
        size, (low, high) = self.size(), sorted(self.range)
        length, room = (size.width(), size.height()) if upright else (size.height(), size.width())
        if high <= low or view is None:
            return
        painter.setFont(QApplication.font())
        painter.setPen(theme.colour("text"))
        metrics = painter.fontMetrics()
        if self._level:
            width = length / len(self.names)
            flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
            for index, name in enumerate(self.names):
                painter.drawText(QRectF(index * width, 3, width - 2, room), flags, name)
            return
        step = every_nth(math.ceil(high - low), length, metrics.ascent())
        if upright:
            painter.translate(0, room)
            painter.rotate(-90)
        first = max(0, math.ceil((low - 0.5) / step) * step)
        for index in range(first, min(len(self.names), math.floor(high + 0.5)), step):
            along = (index + 0.5 - low) / (high - low) * length
            along = along if upright or view.yInverted() else length - along
            text = metrics.elidedText(self.names[index], Qt.TextElideMode.ElideRight, int(room) - 6)
            flags = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            place = QRectF(0, along - 20, room - 5, 40)
            painter.drawText(place, flags | Qt.TextFlag.TextSingleLine, text)
