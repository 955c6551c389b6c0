"""The views of one comparison."""

from engine.analysis.groups.comparison import Comparison, Differences, differences
from engine.analysis.groups.places import SharedMap, shared_map, similarity_difference
from engine.analysis.people.culture import SelfAgreement, self_agreement
from engine.analysis.strategies.groups import StrategyOptions, find_strategies
from engine.analysis.verdict import Verdict
from engine.figures.groups import SHARED_MAP, difference_heatmap, shared_scatter
from engine.figures.pictures import Heatmap, Scatter
from engine.model.piles import Array, Piles
from engine.model.progress import Progress
from engine.model.tables import Table, square_table
from ui.base.page import AnalysisPage
from ui.base.tab import Tab
from ui.plots.heatmap import HeatmapView
from ui.plots.scatter import ScatterView
from ui.state.selection import Selection
from ui.tables.data_table import DataTable
from ui.tables.pair_table import PairTable
from ui.widgets.basics import choice, column, fill, label, splitter
from ui.widgets.panel import Panel
from ui.widgets.zoom import zoom_buttons

TIPS = {
    "size": "Its difference, as a share of the largest.",
    "adjusted p": "How often chance gives any one of them so large a difference.",
}


class NamedTab(Tab[Comparison]):
    title = "What differs"

    def __init__(self, page: AnalysisPage) -> None:
        self.cards, self.pairs = PairTable(card_columns=1), PairTable()
        self.cards.source.tips = self.pairs.source.tips = TIPS
        panels = Panel("Cards that differ", self.cards), Panel("Pairs that differ", self.pairs)
        super().__init__(page, splitter((panels[0], 1), (panels[1], 2)))
        for table in (self.cards, self.pairs):
            table.picked.connect(lambda cards: self.document.select_cards(*cards))

    def fill(self, result: Comparison) -> None:
        if result.differs:
            self.area.compute(lambda progress: differences(result, progress=progress), self._show)
        else:
            self.area.clear("Cards and pairs are named only where the groups differ as a whole.")

    def _show(self, found: Differences) -> None:
        self.cards.set_pairs(found.cards, self.document.study)
        self.pairs.set_pairs(found.pairs, self.document.study)
        self.say(found.sentence)


class DifferenceTab(Tab[Comparison]):
    title = "Heatmap"

    def __init__(self, page: AnalysisPage) -> None:
        self.heatmap, self.group = HeatmapView(), choice("Group")
        self._values: tuple[tuple[str, ...], Array] | None = None
        tools = self.group, zoom_buttons(self.heatmap)
        panel = Panel("Difference in similarity", self.heatmap, *tools, table=self._table)
        super().__init__(page, panel)
        self.group.currentIndexChanged.connect(self.refill)
        self.heatmap.picked.connect(lambda *cell: self.document.select_cards(*dict.fromkeys(cell)))

    def fill(self, result: Comparison) -> None:
        fill(self.group, ((title, group) for group, title in enumerate(result.titles)))
        self.group.setVisible(len(result.titles) > 2)
        self.result, group = result, self.group.currentData()

        def work(progress: Progress) -> tuple[Array, Heatmap]:
            difference = similarity_difference(result, group)
            return difference, difference_heatmap(result, difference, group)

        self.area.compute(work, lambda outcome: self._show(result, *outcome))

    def mark(self, selection: Selection) -> None:
        self.heatmap.mark(*selection.cards)

    def _show(self, result: Comparison, difference: Array, picture: Heatmap) -> None:
        self._values = result.piles.cards, difference
        self.heatmap.set_picture(picture)
        title = result.titles[self.group.currentData()]
        self.say(f"Blue pairs are more often together for {title}. {result.caution}")

    def _table(self) -> "Table | None":
        return square_table("card", *self._values) if self._values else None


class SharedMapTab(Tab[Comparison]):
    title = "Shared map"

    def __init__(self, page: AnalysisPage) -> None:
        self.scatter = ScatterView()
        self.shared: SharedMap | None = None
        tools = zoom_buttons(self.scatter)
        super().__init__(page, Panel("Each group's places", self.scatter, tools, table=self._table))
        self.scatter.picked.connect(lambda cards: self.document.select_cards(*cards))

    def fill(self, result: Comparison) -> None:
        def work(progress: Progress) -> tuple[SharedMap, Scatter]:
            shared = shared_map(result, progress=progress)
            return shared, shared_scatter(result, shared)

        self.area.compute(work, lambda outcome: self._show(result, *outcome))

    def mark(self, selection: Selection) -> None:
        self.scatter.mark(selection.cards)

    def _show(self, result: Comparison, shared: SharedMap, picture: Scatter) -> None:
        self.shared = shared
        self.scatter.set_picture(picture)
        self.scatter.fit()
        self.say(f"{SHARED_MAP} {result.caution}")

    def _table(self) -> "Table | None":
        return self.shared.table() if self.shared else None


class PilesTab(Tab[Comparison]):
    title = "Piles and strategies"

    def __init__(self, page: AnalysisPage) -> None:
        self.tables, self.sentences = (DataTable(1), DataTable()), (label(), label())
        titles = "Piles by group", "Strategies by group"
        self._panels = [Panel(*each) for each in zip(titles, self.tables, strict=True)]
        halves = zip(self.sentences, self._panels, strict=True)
        body = splitter(*((column(*half), 1) for half in halves), vertical=True)
        super().__init__(page, body)
        self.tables[0].rows_selected.connect(self._select)

    def fill(self, result: Comparison) -> None:
        self.result, options = result, self.document.options(StrategyOptions)

        def work(progress: Progress) -> list[tuple[Verdict, Table]]:
            strategies = find_strategies(result.piles, options, progress=progress)
            return [
                (result.pile_verdict(), result.pile_table()),
                (result.strategy_verdict(strategies), result.strategy_table(strategies)),
            ]

        self.area.compute(work, self._show)

    def _show(self, parts: list[tuple[Verdict, Table]]) -> None:
        for sentence, view, (verdict, table) in zip(
            self.sentences, self.tables, parts, strict=True
        ):
            sentence.setText(verdict.text)
            view.set_table(table)

    def _select(self, rows: list[int]) -> None:
        if rows and (result := self.result):
            own = zip(result.piles.participants, result.design.members[:, rows[0]], strict=True)
            names = [name for name, member in own if member]
            self.document.select_participants(*names, title=result.titles[rows[0]])


class RepeatedTab(Tab[Piles]):
    title = "Repeated sorts"

    def __init__(self, page: AnalysisPage) -> None:
        self.table = DataTable(2)
        super().__init__(page, Panel("Agreement with oneself", self.table))

    def fill(self, result: Piles) -> None:
        study = self.document.study
        self.area.compute(
            lambda progress: self_agreement(study, result, progress=progress), self._show
        )

    def _show(self, found: SelfAgreement) -> None:
        self.table.set_table(found.table)
        self.say(found.sentence)
