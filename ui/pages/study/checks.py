"""The Study page's questions: are there enough people, and whose sort needs a second look?"""

from PySide6.QtCore import QModelIndex

from engine.analysis.people.reliability import (
    CAVEAT,
    LEVELS,
    EnoughOptions,
    Reliability,
    reliability,
)
from engine.analysis.people.screening import COMPETENCE, Screening, screen
from engine.analysis.scope import Scope, scope_of
from engine.figures.people import RELIABILITY, reliability_chart
from engine.figures.pictures import Chart
from engine.model.progress import Progress
from engine.model.tables import Table
from ui.base.page import Page
from ui.base.tab import Tab
from ui.flows.people import show_sort
from ui.plots.chart import ChartView
from ui.tables.data_table import DataTable
from ui.widgets.basics import button, captioned, choice, column, fill
from ui.widgets.messages import Message
from ui.widgets.panel import Panel


class EnoughTab(Tab[Scope]):
    def __init__(self, page: Page) -> None:
        self.chart, self.verdict, self.level = ChartView(), Message(), choice("Aim")
        self._curve: Table | None = None
        aim = captioned("Aim", self.level)
        panel = Panel("Reliability", self.chart, aim, table=lambda: self._curve)
        super().__init__(page, column(self.verdict, panel, grow=panel))
        self.level.currentIndexChanged.connect(self._aim)

    def _aim(self) -> None:
        self.document.change_options(EnoughOptions, level=self.level.currentData())
        self.fill(scope_of(self.document.piles))

    def fill(self, result: Scope) -> None:
        level = self.document.options(EnoughOptions).level
        fill(self.level, ((f"{each:g}", each) for each in LEVELS), level)

        def work(progress: Progress) -> tuple[Reliability, Chart, Table]:
            found = reliability(result.piles, progress=progress)
            return found, reliability_chart(found, level), found.table(level)

        def show(outcome: tuple[Reliability, Chart, Table]) -> None:
            found, picture, self._curve = outcome
            verdict = found.verdict(level)
            self.verdict.say(verdict.text, "good" if verdict.is_clear else "note")
            self.chart.set_picture(picture)
            self.say(f"{RELIABILITY} {CAVEAT} {result.deck_note()}")

        self.area.compute(work, show)


class SecondLookTab(Tab[Scope]):
    def __init__(self, page: Page) -> None:
        self.table, self.verdict = DataTable(2, {"competence": COMPETENCE}), Message()
        self.table.setSelectionMode(DataTable.SelectionMode.SingleSelection)
        self.open = button("See the sort", self._open)
        panel = Panel("Flags and competence", self.table, self.open)
        super().__init__(page, column(self.verdict, panel, grow=panel))
        self.table.rows_selected.connect(lambda: self.document.select_participants(*self._chosen()))
        self.table.activated.connect(self._open)

    def fill(self, result: Scope) -> None:
        study = self.document.study

        def show(found: Screening) -> None:
            self.table.set_table(found.table())
            self.table.select_rows([0])
            self.verdict.say(" ".join([found.verdict.text, *found.notes]))
            self.say(f"{found.culture.verdict.text} {result.deck_note()}")

        self.area.compute(lambda progress: screen(study, result.piles, progress=progress), show)

    def _chosen(self) -> list[str]:
        return [self.table.source.columns[0][row] for row in self.table.selected_rows()]

    def _open(self, index: QModelIndex | None = None) -> None:
        for name in self._chosen():
            self.page.session.run(show_sort, name)
