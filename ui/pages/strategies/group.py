"""One group's consensus piles and map, and the pairs that tell it from the others."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QTabWidget

from engine.analysis.clusters.consensus_piles import ConsensusPiles
from engine.analysis.maps.chosen import map_notes
from engine.analysis.maps.mca import CardMap, MapOptions
from engine.analysis.strategies.detail import GroupPiles, group_map, group_piles, telling_pairs
from engine.analysis.strategies.groups import Strategies
from engine.figures.card_map import map_scatter
from engine.figures.map_layers import plain_layers
from engine.figures.pile_sheet import consensus_sheet
from engine.model.progress import Progress, stage
from engine.model.tables import Table
from engine.model.text import counted
from ui.base.page import AnalysisPage
from ui.base.tab import Tab
from ui.flows.people import analyse_alone
from ui.plots.scatter import ScatterView
from ui.state.selection import Selection
from ui.tables.pair_table import PairTable
from ui.tables.pile_board import PileBoard
from ui.widgets.basics import button, choice, column, fill, label, splitter
from ui.widgets.panel import Panel
from ui.widgets.zoom import zoom_buttons


class GroupTab(Tab[Strategies]):
    title = "Each group"

    def __init__(self, page: AnalysisPage) -> None:
        self.scatter, self.pairs = ScatterView(), PairTable(side=64)
        self.gallery, self.labels = PileBoard(), label()
        self.pairs.source.decimals = 2
        self.card_map: CardMap | None = None
        self.chosen, self.photos = choice("Group"), QCheckBox("Photos")
        self.photos.setChecked(True)
        self.members = button("Select its members", self._select_members)
        tools = zoom_buttons(self.scatter)
        cards = Panel("Its map of the cards", self.scatter, self.photos, tools, table=self._table)
        self._piles: ConsensusPiles | None = None
        piles = Panel(
            "Its consensus piles", self.gallery, table=lambda: self._piles and self._piles.table()
        )
        self.views = QTabWidget(documentMode=True, tabPosition=QTabWidget.TabPosition.South)
        self.views.setAccessibleName("Views of the group")
        self.views.addTab(piles, "Piles")
        self.views.addTab(cards, "Map")
        self._pair_panel = Panel("Pairs that tell it from the others", self.pairs)
        body = splitter((self.views, 1), (self._pair_panel, 1))
        alone = button("Analyse it alone", self._analyse_alone, "On every page, until you clear it")
        super().__init__(
            page, column(self.labels, body, grow=body), self.chosen, self.members, alone
        )
        self.gallery.picked.connect(
            lambda cards, title: self.document.select_cards(*cards, title=title)
        )
        self.chosen.currentIndexChanged.connect(self.refill)
        self.photos.toggled.connect(self._draw)
        self.scatter.picked.connect(lambda cards: self.document.select_cards(*cards))
        self.pairs.picked.connect(lambda cards: self.document.select_cards(*cards))

    def fill(self, result: Strategies) -> None:
        sizes = enumerate(result.grouping.members.sum(axis=0).tolist())
        fill(self.chosen, ((f"Group {g + 1} ({counted(n, result.noun)})", g) for g, n in sizes))
        self.photos.setVisible(self.document.study.has_photos)
        piles, group = self.piles, self.chosen.currentData()
        options, merges = self.document.options(MapOptions), self.document.study.merged_labels

        def work(progress: Progress) -> tuple[CardMap, GroupPiles, "Table | None"]:
            found = group_map(piles, result, group, options, progress=stage(progress, 0, 0.3))
            own = group_piles(piles, result, group, merges, progress=stage(progress, 0.3, 0.7))
            if result.count == 1:
                return found, own, None
            pairs = telling_pairs(piles, result, group, progress=stage(progress, 0.7, 1))
            return found, own, pairs.table()

        self.area.clear()
        self.result = result
        self.area.compute(work, lambda outcome: self._show(*outcome))

    def mark(self, selection: Selection) -> None:
        self.scatter.mark(selection.cards)
        self.gallery.mark(selection.cards)

    def _show(self, card_map: CardMap, own: GroupPiles, pairs: "Table | None") -> None:
        self.card_map, self._piles = card_map, own.consensus
        self.gallery.set_picture(consensus_sheet(self.document.study, own.consensus))
        self.labels.setText(own.labels)
        self.labels.setVisible(bool(own.labels))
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
            layers = plain_layers(self.document.study, self.piles)
            layers = layers if self.photos.isChecked() else replace(layers, photos=())
            self.scatter.set_picture(map_scatter(self.card_map, layers=layers))

    def _table(self) -> "Table | None":
        return self.card_map.table() if self.card_map else None

    def _members(self) -> tuple[list[str], str]:
        assert self.result
        group = self.chosen.currentData()
        return self.result.names(self.result.grouping.members[:, group]), f"Group {group + 1}"

    def _select_members(self) -> None:
        names, title = self._members()
        self.document.select_participants(*names, title=title)

    def _analyse_alone(self) -> None:
        names, title = self._members()
        self.page.session.run(analyse_alone, names, f"strategy {title.lower()}")
