"""Lines, bars and points against two axes."""

import html

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from engine.figures import colours
from engine.figures.pictures import Chart, Charts, Series
from ui.plots.plot import PlotView, name_axes, pen
from ui.system import theme


class ChartView(PlotView):
    picture: Chart | Charts | None

    def __init__(self, stacked: bool = False) -> None:
        super().__init__()
        self._stacked = stacked
        self._marks: list[list[pg.InfiniteLine]] = []
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def redraw(self) -> None:
        while len(self.plots) < len(self._charts()):
            plot = self.add_plot()
            if self._stacked:
                self.nextRow()
            plot.setMouseEnabled(False, False)
            plot.addLegend(offset=(8, 2), verSpacing=-6)
        self._marks = []
        for plot in self.plots:
            plot.clear()
        for plot, chart in zip(self.plots, self._charts(), strict=False):
            plot.legend.setLabelTextColor(theme.colour("text"))
            plot.legend.setBrush(theme.colour("base") if chart.series[0].name else None)
            name_axes(plot, chart.x_label, chart.y_label)
            for series in chart.series:
                _add_series(plot, series)
            self._marks.append([_add_mark(plot, chart, n) for n in range(len(chart.marks))])
        self.fit()

    def fit(self) -> None:
        super().fit()
        for plot, chart in zip(self.plots, self._charts() if self.picture else (), strict=False):
            if chart.y_range:
                plot.setYRange(*chart.y_range)
                starts = [series.y[0] for series in chart.series]
                corner = 0, int(max(starts, default=0) > np.mean(chart.y_range))
                plot.legend.anchor(corner, corner, (20, 0))  # away from the lines

    def move_marks(self, picture: Chart | Charts) -> None:
        """For a picture that differs from the last only in where its marks stand."""
        self.picture = picture
        for lines, chart in zip(self._marks, self._charts(), strict=True):
            for line, (x, _) in zip(lines, chart.marks, strict=True):
                line.setPos(x)

    def _charts(self) -> tuple[Chart, ...]:
        assert self.picture is not None
        return self.picture.charts if isinstance(self.picture, Charts) else (self.picture,)


def _add_series(plot: pg.PlotItem, series: Series) -> None:
    x, y = np.asarray(series.x, float), np.asarray(series.y, float)
    name = html.escape(series.name) or None
    if not np.isfinite(y).any():
        return
    if series.kind == "bars":
        bars = {"x": x, "height": y, "width": series.bar_width, "name": name}
        plot.addItem(pg.BarGraphItem(**bars, brush=series.colour, pen=pg.mkPen(None)))
        return
    if series.band:
        tint = pg.mkColor(series.colour)
        tint.setAlphaF(0.25)
        plot.addItem(pg.FillBetweenItem(*(pg.PlotCurveItem(x, edge) for edge in series.band), tint))
    if series.errors is not None:
        known = np.isfinite(y + series.errors)
        spans = {"x": x[known], "y": y[known], "height": 2 * series.errors[known]}
        plot.addItem(pg.ErrorBarItem(**spans, pen=pen(series.colour)))
    line = pen(series.colour, 2) if "line" in series.kind else None
    dots = {"symbol": "o", "symbolSize": 7, "symbolBrush": series.colour, "symbolPen": None}
    plot.plot(
        x, y, pen=line, name=name, connect="finite", **(dots if "points" in series.kind else {})
    )


def _add_mark(plot: pg.PlotItem, chart: Chart, number: int) -> pg.InfiniteLine:
    x, text = chart.marks[number]
    line = pg.InfiniteLine(x, pen=pen(colours.HIGHLIGHT, 2, dashed=True))
    line.setZValue(len(chart.marks) - number)  # a later line never strikes through a label
    if text:
        backing = theme.colour("base")
        # The label is a format string to pyqtgraph.
        plain = text.replace("{", "{{").replace("}", "}}")
        pg.InfLineLabel(
            line, plain, position=0.9 - 0.16 * number, color=theme.colour("text"), fill=backing
        )
    plot.addItem(line)
    return line
