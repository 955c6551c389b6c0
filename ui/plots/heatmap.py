"""A heatmap with names, a colour bar, zoom, and a cursor for the keyboard."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QLinearGradient, QPainter, QResizeEvent
from PySide6.QtWidgets import QGraphicsRectItem

from engine.figures import colours
from engine.figures.pictures import Heatmap
from ui import theme
from ui.plots.key import paint_key
from ui.plots.name_axis import NameAxis
from ui.plots.plot import PlotView, pen

KEY_WIDTH, WIDEST_CELL = 112, 90
FEW_COLUMNS = 8  # have room for level names
_STEPS = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}


class HeatmapView(PlotView):
    picture: Heatmap | None
    hovered = Signal(tuple)  # the row's and the column's name, or () off the cells
    picked = Signal(str, str)

    def __init__(self) -> None:
        super().__init__()
        self._axes = {side: NameAxis(side) for side in ("left", "bottom")}
        self.plot = self.add_plot(axisItems=self._axes)
        self.plot.invertY()
        self._image = pg.ImageItem()
        self.plot.addItem(self._image)
        self._bands = [QGraphicsRectItem(), QGraphicsRectItem()]
        for band in self._bands:
            band.setPen(pen("#ff6e40", 1.5))
            self.plot.addItem(band, ignoreBounds=True)
        self.marked: tuple[str, ...] = ()
        self._rows: dict[str, int] = {}
        self._columns: dict[str, int] = {}
        self._has_unrecorded = False
        self.scene().sigMouseMoved.connect(self._on_move)
        self.scene().sigMouseClicked.connect(self._on_click)

    def redraw(self) -> None:
        picture = self.picture
        assert picture is not None
        down, across = picture.shades.shape
        resized = (down, across) != (len(self._rows), len(self._columns))
        self._rows = {name: index for index, name in enumerate(picture.names)}
        self._columns = {name: index for index, name in enumerate(picture.column_names)}
        self._has_unrecorded = picture.has_unrecorded
        self._image.setImage(
            picture.shades, lut=picture.scale.palette(), levels=None, autoLevels=False
        )
        self._axes["left"].set_names(picture.names)
        self._axes["bottom"].set_names(
            picture.column_names, 0 < len(picture.columns) <= FEW_COLUMNS
        )
        self.plot.setLimits(
            xMin=0, xMax=across, minXRange=across if picture.columns else min(across, 4)
        )
        self.plot.setLimits(yMin=0, yMax=down, minYRange=min(down, 4))
        if resized:
            self.fit()
        self._keep_square()
        self.mark(*self.marked)
        self.viewport().update()

    def fit(self) -> None:
        self.plot.setRange(xRange=(0, len(self._columns)), yRange=(0, len(self._rows)), padding=0)

    def mark(self, *names: str) -> None:
        """Light one name's row and column, or the row and the column of a pair."""
        self.marked = names
        row, column = self._marked_cell()
        self._bands[0].setVisible(row >= 0)
        self._bands[1].setVisible(column >= 0)
        self._bands[0].setRect(0, row, len(self._columns), 1)
        self._bands[1].setRect(column, 0, 1, len(self._rows))

    def position_of(self, row: str, column: str) -> QPointF:
        centre = QPointF(self._columns[column] + 0.5, self._rows[row] + 0.5)
        return self.plot.vb.mapViewToScene(centre)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = _STEPS.get(Qt.Key(event.key()))
        if not step or not self.picture:
            super().keyPressEvent(event)
            return
        cell = (max(0, at) + by for at, by in zip(self._marked_cell(), step, strict=True))
        row, column = self._inside(*cell)
        if not self.plot.vb.viewRect().contains(column + 0.5, row + 0.5):
            self.plot.vb.translateBy(QPointF(column, row) - self.plot.vb.viewRect().center())
        self.picked.emit(self.picture.names[row], self.picture.column_names[column])

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.hovered.emit(())

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.picture:
            self._keep_square()

    def drawForeground(self, painter: QPainter, area: QRectF) -> None:
        if not self.picture:
            return
        scale, cells = self.picture.scale, self.plot.vb.sceneBoundingRect()
        corner = cells.topRight() + QPointF(14, 0)
        entries = list(zip(scale.categories, scale.stops, strict=False))[::-1]
        painter.setFont(self.font())
        if not scale.categories:
            bar = QRectF(corner.x(), corner.y() + 6, 14, min(300, cells.height() - 44))
            self._paint_bar(painter, bar)
            corner.setY(bar.bottom() + 14)
        unrecorded = [(scale.missing, colours.UNRECORDED)] * self._has_unrecorded
        paint_key(painter, corner, entries + unrecorded)

    def _paint_bar(self, painter: QPainter, bar: QRectF) -> None:
        assert self.picture
        scale, ramp = self.picture.scale, QLinearGradient(bar.bottomLeft(), bar.topLeft())
        for number, stop in enumerate(scale.stops):
            ramp.setColorAt(number / (len(scale.stops) - 1), QColor(stop))
        painter.fillRect(bar, ramp)
        painter.setPen(theme.colour("text"))
        for share in (0, 0.5, 1):
            place = QRectF(bar.right() + 5, bar.bottom() - share * bar.height() - 10, 50, 20)
            value = scale.low + share * (scale.high - scale.low)
            painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, f"{round(value, 2):g}")
        painter.save()
        painter.translate(bar.right() + 46, bar.center().y())
        painter.rotate(-90)
        flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(QRectF(-bar.height() / 2, 0, bar.height(), 40), flags, scale.label)
        painter.restore()

    def _keep_square(self) -> None:
        """The cells stand in the middle, as a square if rows and columns are the same things."""
        across = self.width() - (self._axes["left"].fixedWidth or 0) - KEY_WIDTH - 12
        down = self.height() - (self._axes["bottom"].fixedHeight or 0) - 18
        width = height = max(40, min(across, down))
        if self.picture and self.picture.columns:
            width, height = WIDEST_CELL * len(self._columns), down
        spare = max(0, across - width) / 2
        self.ci.setContentsMargins(4 + spare, 10, KEY_WIDTH + spare, 4 + max(0, down - height))

    def _marked_cell(self) -> tuple[int, int]:
        """-1 for a row or a column that is not lit."""
        names = self.marked
        if len(names) == 1 or (
            len(names) == 2 and names[0] in self._rows and names[1] in self._columns
        ):
            return self._rows.get(names[0], -1), self._columns.get(names[-1], -1)
        return -1, -1

    def _inside(self, row: int, column: int) -> tuple[int, int]:
        return min(len(self._rows) - 1, max(0, row)), min(len(self._columns) - 1, max(0, column))

    def _names_at(self, position: QPointF) -> tuple[str, ...]:
        if not self.picture or not self.plot.vb.sceneBoundingRect().contains(position):
            return ()
        point = self.plot.vb.mapSceneToView(position)
        row, column = self._inside(int(point.y()), int(point.x()))
        return self.picture.names[row], self.picture.column_names[column]

    def _on_move(self, position: QPointF) -> None:
        self.hovered.emit(self._names_at(position))

    def _on_click(self, click: Any) -> None:
        if names := self._names_at(click.scenePos()):
            self.picked.emit(*names)
