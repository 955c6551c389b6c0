"""A heatmap with names, a colour bar, zoom, and a cursor for the keyboard."""

from dataclasses import replace
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QLinearGradient, QPainter, QPen
from PySide6.QtWidgets import QGraphicsRectItem

from engine.figures import colours
from engine.figures.labels import fitted
from engine.figures.pictures import Heatmap, Scale, bands_with_room
from ui.plots.key import paint_key
from ui.plots.name_axis import ColumnAxis
from ui.plots.plot import pen
from ui.plots.rows import RowsView
from ui.system import theme

KEY_WIDTH, WIDEST_CELL, WIDEST_BLOCK = 112, 90, 150
_STEPS = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}


class HeatmapView(RowsView):
    picture: Heatmap | None
    hovered = Signal(tuple)  # the row's and the column's name, or () off the cells
    picked = Signal(str, str)

    def __init__(self) -> None:
        self.headings = ColumnAxis()
        super().__init__(top=self.headings)
        self.plot.hideAxis("bottom")
        self.plot.showAxis("top")
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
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
        across = len(picture.column_names)
        resized = across != len(self._columns)
        self._rows = {name: index for index, name in enumerate(picture.names)}
        self._columns = {name: index for index, name in enumerate(picture.column_names)}
        self._has_unrecorded = picture.has_unrecorded
        self._image.setImage(
            picture.shades, lut=self._scale.palette(), levels=None, autoLevels=False
        )
        rows, self.headings.names = picture.headings()
        self.plot.setMouseEnabled(x=not picture.columns)
        self.plot.setLimits(
            xMin=0, xMax=across, minXRange=across if picture.columns else min(across, 4)
        )
        if resized:
            self.plot.setXRange(0, across, padding=0)
        self.set_rows(rows)
        self.mark(*self.marked)
        self.viewport().update()

    @property
    def _scale(self) -> Scale:
        assert self.picture
        scale = self.picture.scale
        dark = colours.IN_THE_DARK.get(scale.stops) if theme.is_dark() else None
        return replace(scale, stops=dark) if dark else scale

    @property
    def scrolls(self) -> bool:
        return bool(self.picture and self.picture.columns)

    def fit(self) -> None:
        super().fit()
        self.plot.setXRange(0, len(self._columns), padding=0)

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

    def drawForeground(self, painter: QPainter, area: QRectF) -> None:
        if not (picture := self.picture):
            return
        scale, cells = picture.scale, self.plot.vb.sceneBoundingRect()
        painter.save()
        painter.setFont(self.font())
        self._paint_numbers(painter, picture, cells)
        self._paint_blocks(painter, picture, cells)
        room = QRectF(cells.right() + 14 + self._block_room(), cells.top(), KEY_WIDTH, 400)
        entries = list(zip(scale.categories, scale.stops, strict=False))[::-1]
        if not scale.categories:
            bar = QRectF(room.left(), room.top() + 6, 14, min(300, max(120, cells.height() - 44)))
            self._paint_bar(painter, bar)
            room.moveTop(bar.bottom() + 14)
        unrecorded = [(scale.missing, colours.UNRECORDED)] if self._has_unrecorded else []
        paint_key(painter, room, entries + unrecorded)
        painter.restore()

    def _cells(self, row: float, column: float, down: float = 1, across: float = 1) -> QRectF:
        return self.plot.vb.mapViewToScene(QRectF(column, row, across, down)).boundingRect()

    def _paint_numbers(self, painter: QPainter, picture: Heatmap, frame: QRectF) -> None:
        first, metrics = self._cells(0, 0), self.fontMetrics()
        widest = metrics.horizontalAdvance("−.00" if picture.scale.low < 0 else ".00")
        if first.width() < widest + 2 or first.height() < metrics.ascent():
            return
        inks = [
            QColor("black" if colours.lightness(rgb) > 128 else "white")
            for rgb in self._scale.palette().tolist()
        ]
        (left, right), (top, bottom) = self.plot.vb.viewRange()
        painter.setClipRect(frame)
        for row in range(int(top), min(len(self._rows), int(bottom) + 1)):
            for column in range(int(left), min(len(self._columns), int(right) + 1)):
                if text := picture.number(row, column):
                    painter.setPen(inks[picture.shades[row, column]])
                    cell = first.translated(column * first.width(), row * first.height())
                    painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, text)
        painter.setClipping(False)

    def _paint_blocks(self, painter: QPainter, picture: Heatmap, frame: QRectF) -> None:
        metrics, room = self.fontMetrics(), self._block_room()
        named = bands_with_room(picture.blocks, metrics.ascent() / self._cells(0, 0).height())
        for block in picture.blocks:
            side = block.stop - block.start
            square = self._cells(block.start, block.start, side, side)
            painter.setClipRect(frame)
            painter.setPen(QPen(QColor("white"), 1.5))
            painter.drawRect(square)
            painter.setClipping(False)
            top, bottom = max(square.top(), frame.top()), min(square.bottom(), frame.bottom())
            if bottom > top:
                bar = QRectF(frame.right() + 4, top + 1, 2, bottom - top - 2)
                painter.fillRect(bar, theme.colour("muted"))
                painter.setPen(theme.colour("text"))
                name = fitted(
                    block.name if block in named else "", room - 10, metrics.horizontalAdvance
                )
                painter.drawText(
                    bar.adjusted(6, -20, room, 20), Qt.AlignmentFlag.AlignVCenter, name
                )

    def _block_room(self) -> int:
        blocks = self.picture.blocks if self.picture else ()
        widths = (self.fontMetrics().horizontalAdvance(block.name) + 12 for block in blocks)
        return min(WIDEST_BLOCK, max(widths, default=0))

    def _paint_bar(self, painter: QPainter, bar: QRectF) -> None:
        assert self.picture
        scale, ramp = self._scale, QLinearGradient(bar.bottomLeft(), bar.topLeft())
        for number, stop in enumerate(scale.stops):
            ramp.setColorAt(number / (len(scale.stops) - 1), QColor(stop))
        painter.fillRect(bar, ramp)
        painter.setPen(theme.colour("text"))
        for share, text in scale.ticks():
            place = QRectF(bar.right() + 5, bar.bottom() - share * bar.height() - 10, 50, 20)
            painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, text)
        painter.save()
        painter.translate(bar.right() + 50, bar.center().y())
        painter.rotate(-90)
        flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(QRectF(-bar.height() / 2, 0, bar.height(), 40), flags, scale.label)
        painter.restore()

    def lay_out(self) -> None:
        """The cells stand in the middle, as a square if rows and columns are the same things."""
        assert self.picture
        is_square, beside = not self.picture.columns, KEY_WIDTH + self._block_room()
        self.names.fit_into(0.42 * self.width())
        across = self.width() - self.names.fixedWidth - beside - 12
        width = min(across, WIDEST_CELL * len(self._columns))
        self.headings.fit_into(0.22 * self.height(), 0 if is_square else width)
        down = self.height() - self.headings.fixedHeight - 18
        height = min(down, 3 * self.fontMetrics().height() * len(self._rows))
        if is_square:
            width = height = max(40, min(across, down))
        spare = max(0, across - width) / 2
        self.ci.setContentsMargins(4 + spare, 6, beside + spare, 8 + max(0, down - height))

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
