"""Which attributes of the cards each sort follows."""

import numpy as np

from engine.analysis.groups.comparison import spelled
from engine.analysis.people.explanation import Explanation
from engine.analysis.people.following import READING
from engine.figures.people import explanation_heatmap
from engine.model.tables import Table
from ui.base.page import AnalysisPage
from ui.base.tab import Tab
from ui.plots.heatmap import HeatmapView
from ui.state.selection import Selection
from ui.widgets.panel import Panel
from ui.widgets.zoom import zoom_buttons


class AttributesTab(Tab[Explanation]):
    title = "What they sorted on"

    def __init__(self, page: AnalysisPage) -> None:
        self.heatmap = HeatmapView()
        self._columns: dict[str, int] = {}  # of the piles matrix, by the name of a row
        tools = zoom_buttons(self.heatmap)
        super().__init__(
            page, Panel("People by attributes", self.heatmap, tools, table=self._table)
        )
        self.heatmap.hovered.connect(self._describe)
        self.heatmap.picked.connect(self._pick)

    def fill(self, result: Explanation) -> None:
        self.result, picture = result, explanation_heatmap(result)
        self._columns = dict(zip(picture.names, result.order.tolist(), strict=True))
        self.heatmap.set_picture(picture)
        self.area.show_content()
        self._describe(())

    def mark(self, selection: Selection) -> None:
        people = self.result.piles.participants if self.result else ()
        rows = [row for row, j in self._columns.items() if selection.participants == (people[j],)]
        if rows != list(self.heatmap.marked[:1]):
            self.heatmap.mark(*rows)

    def _table(self) -> "Table | None":
        return self.result.table() if self.result else None

    def _pick(self, *cell: str) -> None:
        if self.result:
            self.heatmap.mark(*cell)
            self.document.select_participants(
                self.result.piles.participants[self._columns[cell[0]]]
            )
            self._describe(cell)

    def _describe(self, cell: tuple[str, ...]) -> None:
        if not self.result:
            return
        found = self.result.following
        if not cell:
            self.say(" ".join([READING, *found.notes]))
            return
        place = self._columns[cell[0]], [each.name for each in found.features].index(cell[1])
        score, p = found.score[place], found.p[place]
        said = "too few cards or piles to tell" if np.isnan(p) else f"{score:.2f}, {spelled(p)}"
        self.say(f"{cell[0]}, on {cell[1]}: {said}")
