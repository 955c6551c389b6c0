"""What all live pictures share: the theme, plain text, and zooming by keys."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QLineF, QPointF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QGuiApplication,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
)

from engine.figures.labels import wrapped
from engine.figures.pictures import Picture
from engine.figures.ticks import ticks
from ui.system import theme
from ui.widgets.zoom import ZOOM_STEP

TICK = 4
pg.setConfigOptions(imageAxisOrder="row-major", antialias=True, exitCleanup=False)


class TitledAxis(pg.AxisItem):
    """It paints itself, in a fraction of pyqtgraph's time, since a drag moves it in every frame.

    A title that is longer than its axis takes a second line, or is cut short.
    """

    def __init__(self, side: str) -> None:
        self.title, self._lines, self._upright = "", list[str](), side == "left"
        self._metrics = QFontMetrics(QGuiApplication.font())
        super().__init__(side)
        self.enableAutoSIPrefix(False)  # it would lay out an unused label at each change of range

    def set_title(self, title: str) -> None:
        metrics, before = self._metrics, self._lines
        length = self.size().height() if self._upright else self.size().width()
        self.title = title
        self._lines = (
            wrapped(title, max(60, length) + 20, metrics.horizontalAdvance, 2) if title else []
        )
        if len(self._lines) != len(before):
            numbers = metrics.horizontalAdvance("−0.25") if self._upright else metrics.height()
            depth = numbers + 2 * TICK + metrics.height() * len(self._lines)
            (self.setWidth if self._upright else self.setHeight)(depth)
        self.update()

    def resizeEvent(self, event: Any = None) -> None:
        super().resizeEvent(event)
        if event and self.title:
            self.set_title(self.title)

    def paint(self, painter: QPainter, *_: object) -> None:
        width, height, line = self.size().width(), self.size().height(), self._metrics.height()
        (low, high), length = self.range, height if self._upright else width
        marks = [QLineF(width, 0, width, height) if self._upright else QLineF(0, 0, width, 0)]
        painter.setPen(theme.colour("muted"))
        painter.setFont(QGuiApplication.font())
        for value, text in ticks(low, high, length / ((3 if self._upright else 5) * line)):
            along, wide = (
                length * (value - low) / (high - low),
                self._metrics.horizontalAdvance(text),
            )
            if self._upright:
                marks.append(QLineF(width - TICK, height - along, width, height - along))
                painter.drawText(QPointF(width - TICK - 2 - wide, height - along + line / 3), text)
            else:
                marks.append(QLineF(along, 0, along, TICK))
                painter.drawText(QPointF(along - wide / 2, TICK + 0.9 * line), text)
        painter.setPen(theme.colour("faint"))
        painter.drawLines(marks)
        painter.setPen(theme.colour("muted"))
        top = 0 if self._upright else height - line * len(self._lines)
        if self._upright:
            painter.translate(0, height)
            painter.rotate(-90)
        for number, text in enumerate(self._lines):
            left = (length - self._metrics.horizontalAdvance(text)) / 2
            painter.drawText(QPointF(left, top + number * line + self._metrics.ascent()), text)


class PlotView(pg.GraphicsLayoutWidget):
    """Subclasses draw `self.picture` in `redraw`, which also runs when the theme changes."""

    picture: Any = None

    def __init__(self) -> None:
        super().__init__()
        self.plots: list[pg.PlotItem] = []
        self.ci.setContentsMargins(4, 6, 8, 6)
        self.setMinimumSize(160, 110)
        self.setFrameShape(self.Shape.StyledPanel)
        self.setBackground(theme.colour("base"))
        self._dark = theme.is_dark()

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def set_picture(self, picture: Picture) -> None:
        self.picture = picture
        self.redraw()

    def redraw(self) -> None:
        raise NotImplementedError

    def fit(self) -> None:
        """Show the whole picture."""
        for plot in self.plots:
            plot.enableAutoRange()

    def add_plot(self, **axes: pg.AxisItem) -> pg.PlotItem:
        axes = {side: TitledAxis(side) for side in ("left", "bottom") if side not in axes} | axes
        plot = self.addPlot(enableMenu=False, axisItems=axes)
        plot.hideButtons()
        plot.layout.setContentsMargins(1, 1, 1, 5)  # or the title's descenders are cut off
        self.plots.append(plot)
        return plot

    def zoom(self, factor: float) -> None:
        for plot in self.plots:
            if any(plot.vb.mouseEnabled()):
                plot.vb.scaleBy((1 / factor, 1 / factor))
                plot.vb.sigRangeChangedManually.emit(plot.vb.mouseEnabled())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() in ("+", "=", "-"):
            self.zoom(1 / ZOOM_STEP if event.text() == "-" else ZOOM_STEP)
        elif event.text() == "0" or event.key() == Qt.Key.Key_Home:
            self.fit()
        else:
            event.ignore()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if hasattr(self, "_dark") and self._dark != theme.is_dark():
            self._dark = theme.is_dark()
            self.setBackground(theme.colour("base"))
            if self.picture is not None:
                self.redraw()


def pen(colour: QColor | str, width: float = 1, dashed: bool = False) -> QPen:
    """pyqtgraph counts widths in the screen's own pixels, which are tiny on a dense one."""
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return pg.mkPen(
        colour, width=width * QGuiApplication.primaryScreen().devicePixelRatio(), style=style
    )


def name_axes(plot: pg.PlotItem, x_label: str, y_label: str) -> None:
    for side, text in (("bottom", x_label), ("left", y_label)):
        if isinstance(axis := plot.getAxis(side), TitledAxis):
            axis.set_title(text)
