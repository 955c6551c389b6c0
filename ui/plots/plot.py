"""What all live pictures share: the theme, plain text, and zooming by keys."""

import html
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QGuiApplication, QKeyEvent, QMouseEvent, QPen

from engine.figures.labels import wrapped
from engine.figures.pictures import Picture
from ui.system import theme
from ui.widgets.zoom import ZOOM_STEP

pg.setConfigOptions(imageAxisOrder="row-major", antialias=True, exitCleanup=False)


class TitledAxis(pg.AxisItem):
    """A title that is longer than its axis takes a second line, or is cut short."""

    title = ""

    def set_title(self, title: str) -> None:
        self.title, metrics = title, QFontMetrics(QGuiApplication.font())
        length = self.size().height() if self.orientation == "left" else self.size().width()
        lines = wrapped(title, max(60, length), metrics.horizontalAdvance, 2) if title else []
        text = "<br>".join(map(html.escape, lines))
        if self.labelText != text:
            self.setLabel(text, **self.labelStyle)
            if self.orientation == "left":
                self.setWidth(
                    metrics.horizontalAdvance("−0.25") + 8 + metrics.height() * len(lines)
                )

    def resizeEvent(self, event: Any = None) -> None:
        super().resizeEvent(event)
        if event and self.title:
            self.set_title(self.title)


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
        for axis in map(plot.getAxis, ("left", "bottom")):
            axis.enableAutoSIPrefix(False)  # only now: once it has a label, this rescales it
            axis.setStyle(maxTickLevel=1)
        plot.layout.setContentsMargins(1, 1, 1, 5)  # or the title's descenders are cut off
        self.plots.append(plot)
        self._colour_axes(plot)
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
            for plot in self.plots:
                self._colour_axes(plot)
            if self.picture is not None:
                self.redraw()

    def _colour_axes(self, plot: pg.PlotItem) -> None:
        for side in ("left", "bottom"):
            axis = plot.getAxis(side)
            axis.setPen(theme.colour("faint"))
            axis.setTextPen(theme.colour("muted"))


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
