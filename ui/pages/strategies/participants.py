"""Who is in which group, as a table and as a map."""

from dataclasses import replace

import numpy as np
from PySide6.QtGui import QColor

from engine.analysis.strategies.detail import firmness_of
from engine.analysis.strategies.groups import Strategies, StrategyOptions
from engine.figures.map_layers import colour_by_value
from engine.figures.strategies import participant_colours, participant_map
from engine.model.filters import filter_choices
from engine.model.piles import Array
from ui.base.page import AnalysisPage
from ui.base.tab import Tab
from ui.plots.scatter import ScatterView
from ui.state.selection import Selection
from ui.tables.data_table import DataTable
from ui.widgets.basics import choice, fill, splitter
from ui.widgets.panel import Panel
from ui.widgets.zoom import zoom_buttons

CLOSE = "People lie close when they sort on the same features."
FIRM = "Below a firmness of about 0.8, someone could as well be in another group."
TIPS = {
    "firmness": "How often they land in this group again, with some cards and people left out.",
    "typicality": "Their mean adjusted Rand with the rest of the group: 0 is chance, 1 the most.",
    "atypical": "They share little with any group, or only with one other person.",
}


class ParticipantsTab(Tab[Strategies]):
    title = "Participants"

    def __init__(self, page: AnalysisPage) -> None:
        self.table, self.scatter = DataTable(2, TIPS), ScatterView()
        self.colour = choice("Colour", tip="Colour the participants by group, or by an attribute")
        self.colour.setMaximumWidth(170)
        self.colour.currentIndexChanged.connect(self._draw)
        people = Panel("Participant map", self.scatter, self.colour, zoom_buttons(self.scatter))
        super().__init__(page, splitter((people, 4), (Panel("Groups", self.table), 3)))
        self._names: list[str] = []  # by row of the table
        self.table.rows_selected.connect(lambda rows: self._select([self._names[r] for r in rows]))
        self.scatter.picked.connect(self._select)

    def fill(self, result: Strategies) -> None:
        names = filter_choices(self.document.study, "sorts")
        fill(self.colour, [("By group", ""), *((f"By {name}", name) for name in names)])
        self.colour.setVisible(bool(names))
        earlier, self.result = self.result, result
        self._draw()
        if result is not earlier:
            self._list(result, None if result.count == 1 else np.full(len(result.group), np.nan))
        self.area.stop()
        self.area.show_content()
        self.say(CLOSE if result.count == 1 else f"{CLOSE} {FIRM}")
        if result.count > 1:
            piles, options = self.piles, self.document.options(StrategyOptions)
            self.area.refine(
                lambda progress: firmness_of(piles, options, progress=progress),
                lambda firmness: self._list(result, firmness),
            )

    def mark(self, selection: Selection) -> None:
        chosen = set(selection.participants)
        self.scatter.mark(chosen)
        self.table.select_rows([row for row, name in enumerate(self._names) if name in chosen])

    def _draw(self) -> None:
        if self.result:
            picture, people = participant_map(self.result), self.document.study.row
            if name := self.colour.currentData():
                values = [people[person].details.get(name, "") for person in picture.names]
                tints, legend = colour_by_value(values)
                picture = replace(picture, colours=tints, legend=legend, legend_title=name)
            self.scatter.set_picture(picture)

    def _list(self, result: Strategies, firmness: Array | None) -> None:
        order, tints = result.order, participant_colours(result)
        self._names, groups = [result.participants[j] for j in order], result.group[order]
        self.table.set_table(
            result.table(firmness).iloc[order],
            {"group": lambda row: str(groups[row] or "–")},
            {"participant": lambda row: QColor(tints[order[row]])},
        )

    def _select(self, names: list[str]) -> None:
        self.document.select_participants(*names)
