"""How far every two participants agree."""

import numpy as np

from engine.analysis.agreement import MEASURES, Agreement, AgreementOptions
from engine.analysis.strategies.groups import Strategies
from engine.figures.pictures import Heatmap
from engine.figures.strategies import agreement_heatmap
from engine.model.progress import Progress
from engine.model.tables import Table
from ui.base.page import AnalysisPage
from ui.base.tab import Tab
from ui.plots.heatmap import HeatmapView
from ui.state.selection import Selection
from ui.widgets.basics import captioned, choice
from ui.widgets.panel import Panel
from ui.widgets.zoom import zoom_buttons


class AgreementTab(Tab[Strategies]):
    title = "Agreement"

    def __init__(self, page: AnalysisPage) -> None:
        self.heatmap = HeatmapView()
        self.agreement: Agreement | None = None
        measures = ((name[0].upper() + name[1:], name) for name in MEASURES)
        self.measure = page.bind(choice("Measure", measures), AgreementOptions, "measure")
        tools = captioned("Measure", self.measure), zoom_buttons(self.heatmap)
        panel = Panel("Agreement between participants", self.heatmap, *tools, table=self._table)
        super().__init__(page, panel)
        self.heatmap.hovered.connect(self._describe)
        self.heatmap.picked.connect(self._pick)

    def fill(self, result: Strategies) -> None:
        piles, measure = self.piles, MEASURES[self.measure.currentData()]

        def work(progress: Progress) -> tuple[Agreement, Heatmap]:
            agreement = measure(piles, progress=progress)
            return agreement, agreement_heatmap(agreement, result)

        if result is not self.result:
            self.area.clear()
        self.area.compute(work, lambda outcome: self._show(result, *outcome))

    def mark(self, selection: Selection) -> None:
        self.heatmap.mark(*selection.participants)

    def _show(self, result: Strategies, agreement: Agreement, picture: Heatmap) -> None:
        self.result, self.agreement = result, agreement
        self.heatmap.set_picture(picture)
        self._describe(())

    def _table(self) -> "Table | None":
        return self.agreement.table() if self.agreement else None

    def _pick(self, *cell: str) -> None:
        self.document.select_participants(*dict.fromkeys(cell))
        self._describe(cell)

    def _describe(self, cell: tuple[str, ...]) -> None:
        if not (self.result and self.agreement):
            return
        if not cell:
            self.say("Ordered by group. The brighter a cell, the more alike the two sorts are.")
            return
        value = self.agreement.values[tuple(map(self.agreement.participants.index, cell))]
        known = f"{self.agreement.measure} {round(value, 3):g}"
        said = "too few cards in common" if np.isnan(value) else known
        self.say(f"{cell[0]} and {cell[1]}: {said}")
