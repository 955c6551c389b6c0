"""The dendrogram, with a cut that can be dragged."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter

from engine.figures import colours
from engine.figures.card_tree import Tree
from engine.figures.labels import fitted
from engine.figures.pictures import bands_with_room
from engine.model.piles import Array
from ui.plots.plot import name_axes, pen
from ui.plots.rows import RowsView
from ui.system import theme
from ui.widgets.basics import tooltip

WIDEST_BAND = 200


class TreeView(RowsView):
    picture: Tree | None
    cut_dragged = Signal(float)
    cut_stepped = Signal(int)  # by a key: 1 for more clusters, -1 for fewer
    picked = Signal(list, str)  # cards, and their cluster's name if they are one

    def __init__(self) -> None:
        super().__init__()
        self.plot.setMouseEnabled(x=False)
        self.plot.disableAutoRange()
        dashes = pen(colours.HIGHLIGHT, 2, dashed=True)
        self.cut = pg.InfiniteLine(movable=True, pen=dashes, hoverPen=pen(colours.HIGHLIGHT, 4))
        self.cut.addMarker("<|>", 0.02, 14)
        self.cut.setCursor(Qt.CursorShape.SplitHCursor)
        self.cut.setZValue(1)
        self.cut.sigDragged.connect(lambda: self.cut_dragged.emit(self.cut.value()))
        self.plot.addItem(self.cut)
        self._curves: dict[str, pg.PlotCurveItem] = {}
        self._marked: Array = np.zeros(0, int)
        self.scene().sigMouseClicked.connect(self._on_click)
        self.scene().sigMouseMoved.connect(self._on_move)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)

    def redraw(self) -> None:
        picture = self.picture
        assert picture is not None
        count = len(picture.names)
        name_axes(self.plot, picture.x_label, "")
        widest = max(self.fontMetrics().horizontalAdvance(band.name) for band in picture.bands)
        self.ci.layout.setContentsMargins(4, 6, 34 + min(WIDEST_BAND, -(-widest // 40) * 40), 6)
        for tint in {*self._curves, *picture.bracket_colours.tolist()}:
            if tint not in self._curves:
                self._curves[tint] = pg.PlotCurveItem()
                self.plot.addItem(self._curves[tint], ignoreBounds=True)
            x, y = picture.brackets[picture.bracket_colours == tint].reshape(-1, 2).T
            self._curves[tint].setData(
                x,
                y,
                connect=np.arange(len(x)) % 4 < 3,
                pen=pen(tint or theme.colour("muted"), 2 if count <= 60 else 1),
                antialias=False,
            )
        self.plot.setXRange(picture.low, picture.high, padding=0.01)
        self.cut.setBounds((picture.low, picture.high))
        if not self.cut.moving:
            self.cut.setValue(picture.cut)
        self.set_rows(picture.names)
        self.viewport().update()

    def mark(self, cards: Collection[str]) -> None:
        names, wanted = self.picture.names if self.picture else (), set(cards)
        self._marked = np.flatnonzero([name in wanted for name in names])
        top, bottom = self.span()
        if len(self._marked) and not ((top <= self._marked) & (self._marked < bottom - 0.5)).any():
            self.scroll_to(int(self._marked[0] - (bottom - top) // 2))
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and Right move the cut, Up and Down walk the cards, Enter takes the cluster."""
        key, here = event.key(), int(self._marked[0]) if len(self._marked) else -1
        page = max(1, self.scroll_bar.pageStep())
        steps = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}
        steps |= {Qt.Key.Key_PageUp: -page, Qt.Key.Key_PageDown: page}
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.cut_stepped.emit(1 if key == Qt.Key.Key_Left else -1)
        elif key in steps:
            self._pick(min(max(0, here + steps[Qt.Key(key)]), len(self.names.names) - 1), False)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._pick(max(0, here), True)
        else:
            super().keyPressEvent(event)

    def drawForeground(self, painter: QPainter, area: QRectF) -> None:
        if not (picture := self.picture):
            return
        frame, (top, bottom) = self.plot.vb.sceneBoundingRect(), self.span()
        leaf, line = frame.height() / (bottom - top), self.fontMetrics().height()
        x = frame.right() + 2

        def strip(left: float, width: float, start: int, stop: int) -> QRectF:
            return QRectF(left, frame.top() + (start - top) * leaf, width, (stop - start) * leaf)

        painter.save()
        painter.setClipRect(QRectF(0, frame.top(), self.width(), frame.height()))
        glow = QColor(colours.HIGHLIGHT)
        glow.setAlpha(50 if leaf > 3 or len(self._marked) > 3 else 160)
        for row in self._marked.tolist():
            painter.fillRect(strip(0, x, row, row + 1), glow)
        for band in picture.bands:
            painter.fillRect(strip(x, 5, band.start, band.stop), QColor(band.colour))
        painter.setFont(self.font())
        painter.setPen(theme.colour("text"))
        room, measure = self.width() - x - 26, self.fontMetrics().horizontalAdvance
        for band in bands_with_room(picture.bands, 0.85 * line / leaf):
            if place := strip(x + 9, room, band.start, band.stop) & frame.adjusted(0, 0, 999, 0):
                place.adjust(0, -line, 0, line)
                name = fitted(band.name, room, measure)
                painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, name)
        painter.restore()

    def _leaf_at(self, position: QPointF) -> int | None:
        y, (top, bottom) = self.plot.vb.mapSceneToView(position).y(), self.span()
        return int(y) if self.picture and top <= y < bottom else None

    def _pick(self, leaf: int, cluster: bool) -> None:
        if self.picture and cluster:
            band = next(band for band in self.picture.bands if leaf < band.stop)
            cards = list(self.picture.names[band.start : band.stop])
            self.picked.emit(cards, f"Cluster {band.name}")
        elif self.picture:
            self.picked.emit([self.picture.names[leaf]], "")

    def _on_click(self, click: Any) -> None:
        if (leaf := self._leaf_at(click.scenePos())) is not None:
            self._pick(leaf, click.scenePos().x() > self.plot.vb.sceneBoundingRect().left())

    def _on_move(self, position: QPointF) -> None:
        leaf = self._leaf_at(position)
        self.setToolTip(
            tooltip(self.picture.names[leaf]) if self.picture and leaf is not None else ""
        )
