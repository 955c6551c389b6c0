"""A picture with a named row for each item, which zooms and scrolls downwards."""

import math
from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollBar

from ui.plots.name_axis import RowAxis
from ui.plots.plot import PlotView

MOST_ROWS_READ = 150  # a longer picture opens whole, with some of its names


class RowsView(PlotView):
    def __init__(self, **axes: pg.AxisItem) -> None:
        super().__init__()
        self.names = RowAxis()
        self.plot = self.add_plot(left=self.names, **axes)
        self.plot.invertY()
        self._readable = False  # whether it keeps the zoom at which every name shows
        self.scroll_bar = QScrollBar(self)
        self.scroll_bar.setAccessibleName("Scroll the rows")
        self.scroll_bar.valueChanged.connect(self.scroll_to)
        self.plot.sigYRangeChanged.connect(self._follow_range)
        self.plot.vb.sigResized.connect(self._keep_readable)

    @property
    def scrolls(self) -> bool:
        """Whether it is for reading row by row, more than for seeing whole."""
        return True

    def set_rows(self, names: Sequence[str]) -> None:
        count, before = len(names), len(self.names.names)
        self.names.names = names
        self.lay_out()
        if count != before:
            self.plot.setLimits(yMin=0, yMax=count, minYRange=min(count, 4))
            self.fit()
            self._readable = self.scrolls and count <= MOST_ROWS_READ
        self._keep_readable()

    def lay_out(self) -> None:
        self.names.fit_into(0.55 * self.width())

    def fit(self) -> None:
        self._readable = False
        self.plot.setYRange(0, len(self.names.names), padding=0)
        self._follow_range()

    def zoom(self, factor: float) -> None:
        self._readable = False
        self.plot.vb.scaleBy((1 / factor if self.plot.vb.mouseEnabled()[0] else 1, 1 / factor))

    def show_every_name(self) -> None:
        self._readable = True
        self._keep_readable()

    def span(self) -> list[float]:
        return self.plot.vb.viewRange()[1]

    def scroll_to(self, row: int) -> None:
        top, bottom = self.span()
        self.plot.setYRange(row, row + bottom - top, padding=0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.scrolls and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.scroll_bar.event(event)
        else:
            self._readable = False
            super().wheelEvent(event)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if bar := vars(self).get("scroll_bar"):  # pyqtgraph resizes while it is set up
            width = bar.sizeHint().width()
            bar.setGeometry(self.width() - width - 1, 1, width, self.height() - 2)
            if self.picture:
                self.lay_out()

    def _keep_readable(self) -> None:
        if self._readable:
            pitch, top = self.names.lines * self.fontMetrics().height() + 1, round(self.span()[0])
            self.plot.setYRange(top, top + max(1, self.plot.vb.height() // pitch), padding=0)

    def _follow_range(self) -> None:
        top, bottom = self.span()
        with QSignalBlocker(self.scroll_bar):
            self.scroll_bar.setRange(0, math.ceil(len(self.names.names) - (bottom - top) - 1e-6))
            self.scroll_bar.setPageStep(int(bottom - top))
            self.scroll_bar.setValue(round(top))
        self.scroll_bar.setVisible(self.scroll_bar.maximum() > 0)
