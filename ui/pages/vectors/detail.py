"""Beside the list: one split's pairs and histogram, or how two splits compare."""

from collections.abc import Sequence

from PySide6.QtWidgets import QStackedWidget

from engine.analysis.vectors.pair_vectors import pairs_table
from engine.analysis.vectors.support import Contingency, Pool
from engine.figures.dcoeff_histogram import dcoeff_histogram
from engine.figures.pictures import Chart
from engine.model.piles import Piles
from engine.model.split import Split
from engine.model.tables import Table
from engine.model.text import counted
from ui.base.page import AnalysisPage
from ui.plots.chart import ChartView
from ui.tables.data_table import DataTable
from ui.tables.pair_table import PairTable
from ui.widgets.basics import STRETCH, column, label, splitter
from ui.widgets.panel import Panel

PROMPT = "Select a vector to see its pairs. Ctrl-click a second one to compare the two."
MEANING = "Dcoeff is 1 for balanced vectors that divide people alike, and about 0.5 by chance."


class SplitDetail(QStackedWidget):
    """The content of `self.area`."""

    def __init__(self, page: AnalysisPage) -> None:
        super().__init__()
        document = self._document = page.document
        self.area = page.new_area(self)
        self.pairs, self.histogram, self.contingency = PairTable(), ChartView(), DataTable()
        self.pairs.picked.connect(lambda cards: document.select_cards(*cards))
        self._pairs_panel = Panel("Pairs", self.pairs)
        self._one = splitter(
            (self._pairs_panel, 1), (Panel("Dcoeff histogram", self.histogram), 1), vertical=True
        )
        self.names, self.figures = label(), label(role="heading")
        self.contingency.setFixedHeight(5 * self.contingency.verticalHeader().defaultSectionSize())
        table = Panel("Contingency table", self.contingency)
        self._two = column(table, self.names, self.figures, label(MEANING, "muted"), STRETCH)
        for view in (self._one, self._two):
            self.addWidget(view)

    def show_splits(self, piles: Piles, pool: Pool, splits: Sequence[Split]) -> None:
        bits = [split.bits(piles.participants) for split in splits]
        if len(bits) == 1:
            self.area.compute(
                lambda _: (pairs_table(piles, bits[0]), dcoeff_histogram(pool, bits[0])),
                self._show_one,
                question=(pool, splits[0], self._document.study.cards),
            )
        elif bits:
            self.area.stop()
            self.area.show_content()
            counts = Contingency.of(*bits[:2])
            self.contingency.set_table(counts.table())
            self.names.setText(f"First: {splits[0].name}\nSecond: {splits[1].name}")
            self.figures.setText(f"Dcoeff {counts.dcoeff:.3f}     Ddist {counts.ddist:.3f}")
            self.setCurrentWidget(self._two)
        else:
            self.area.clear(PROMPT)

    def _show_one(self, result: tuple[Table, Chart]) -> None:
        self.pairs.set_pairs(result[0], self._document.study)
        self._pairs_panel.title.setText(f"Its {counted(len(result[0]), 'pair')}")
        self.histogram.set_picture(result[1])
        self.setCurrentWidget(self._one)
