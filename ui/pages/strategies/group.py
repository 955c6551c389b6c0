"""One group's map of the cards, and the pairs that tell it from the others."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox

from engine.analysis.maps.chosen import map_notes
from engine.analysis.maps.mca import CardMap, MapOptions
from engine.analysis.strategies.detail import group_map, telling_pairs
from engine.analysis.strategies.groups import Strategies
from engine.figures.card_map import map_scatter
from engine.model.progress import Progress, stage
from engine.model.tables import Table
from engine.model.text import counted
from ui.page import AnalysisPage
from ui.pages.strategies.tab import Tab
from ui.plots.scatter import ScatterView
from ui.selection import Selection
from ui.tables.pair_table import PairTable
from ui.widgets.basics import button, choice, fill, splitter
from ui.widgets.panel import Panel
from ui.widgets.zoom import zoom_buttons


class GroupTab(Tab):
    title = "What each group sorts on"

    def __init__(self, page: AnalysisPage) -> None:
        self.scatter, self.pairs = ScatterView(), PairTable()
        self.pairs.source.decimals = 2
        self.card_map: CardMap | None = None
        self.chosen, self.photos = choice("Group"), QCheckBox("Photos as points")
        self.photos.setChecked(True)
        self.members = button("Select its members", self._select_members)
        tools = zoom_buttons(self.scatter)
        cards = Panel("Its map of the cards", self.scatter, tools, table=self._table)
        self._pair_panel = Panel("Pairs that tell it from the others", self.pairs)
        body = splitter((cards, 6), (self._pair_panel, 7))
        super().__init__(page, body, self.chosen, self.members, self.photos)
        self.chosen.currentIndexChanged.connect(self._refill)
        self.photos.toggled.connect(self._draw)
        self.scatter.picked.connect(lambda cards: self.document.select_cards(*cards))
        self.pairs.pair_selected.connect(self.document.select_cards)

    def fill(self, result: Strategies) -> None:
        sizes = enumerate(result.grouping.members.sum(axis=0).tolist())
        fill(self.chosen, ((f"Group {g + 1} ({counted(n, result.noun)})", g) for g, n in sizes))
        self.photos.setVisible(any(card.photo for card in self.document.study.cards))
        piles, group = self.page.piles, self.chosen.currentData()
        options = self.document.options(MapOptions)

        def work(progress: Progress) -> tuple[CardMap, "Table | None"]:
            found = group_map(piles, result, group, options, progress=stage(progress, 0, 0.5))
            if result.count == 1:
                return found, None
            pairs = telling_pairs(piles, result, group, progress=stage(progress, 0.5, 1))
            return found, pairs.table()

        self.area.clear()
        self.result = result
        self.area.compute(work, lambda outcome: self._show(*outcome))

    def mark(self, selection: Selection) -> None:
        self.scatter.mark(selection.cards)

    def _refill(self) -> None:
        if self.result:
            self.fill(self.result)

    def _show(self, card_map: CardMap, pairs: "Table | None") -> None:
        self.card_map = card_map
        self._draw()
        self.scatter.fit()
        self._pair_panel.setVisible(pairs is not None)
        caption = "There is one group, so no pair tells it from another."
        if pairs is not None:
            self.pairs.set_pairs(pairs, self.document.study)
            caption = (
                "“Here” and “elsewhere” are the shares of sorts, in this group and in the others, "
                "that have the pair together. The map follows the Map page's method and λ."
            )
        self.say(" ".join([caption, *map_notes(card_map, self.document.options(MapOptions))]))

    def _draw(self) -> None:
        if self.card_map:
            picture, cards = map_scatter(self.card_map), self.document.study.card
            photos = tuple(cards[name].photo for name in picture.names if self.photos.isChecked())
            self.scatter.set_picture(replace(picture, photos=photos))

    def _table(self) -> "Table | None":
        return self.card_map.table() if self.card_map else None

    def _select_members(self) -> None:
        if self.result:
            group = self.chosen.currentData()
            names = self.result.names(self.result.grouping.members[:, group])
            self.document.select_participants(*names, title=f"Group {group + 1}")
