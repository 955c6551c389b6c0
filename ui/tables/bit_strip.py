"""A vector's bits, drawn as a strip."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QHelpEvent, QImage, QPainter
from PySide6.QtWidgets import QAbstractItemView, QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from engine.figures.colours import APART, TOGETHER
from ui.tables.data_table import Index
from ui.widgets.basics import tooltip

TALLEST = 26


class BitStrip(QStyledItemDelegate):
    """For a column whose text is 0s and 1s. The colours are the heatmap's."""

    def __init__(self, view: QAbstractItemView, meanings: tuple[str, str]) -> None:
        super().__init__(view)
        self.people: Sequence[str] = ()
        self._meanings = meanings

    def helpEvent(
        self, event: QHelpEvent, view: QAbstractItemView, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        """Says whose bit is under the pointer."""
        bits = index.data()
        strip = _strip(option.rect, len(bits))
        if 0 <= (place := (event.x() - strip.left()) * len(bits) // strip.width()) < len(bits):
            text = f"{self.people[place]}: {self._meanings[int(bits[place])]}"
            QToolTip.showText(event.globalPos(), tooltip(text), view)
        return True

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.text = ""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        bits = np.frombuffer(index.data().encode(), np.uint8) - ord("0")
        image = QImage(bits.data, len(bits), 1, len(bits), QImage.Format.Format_Indexed8)
        image.setColorTable([QColor(TOGETHER).rgb(), QColor(APART).rgb()])
        painter.drawImage(strip := _strip(option.rect, len(bits)), image)
        painter.setPen(option.palette.placeholderText().color())
        painter.drawRect(strip.adjusted(-1, -1, 0, 0))


def _strip(cell: QRect, count: int) -> QRect:
    inset = max(5, (cell.height() - TALLEST) // 2)
    strip = cell.adjusted(6, inset, -6, -inset)
    if count <= strip.width():  # so that all bits are equally wide
        strip.setWidth(strip.width() - strip.width() % count)
    return strip
