"""The dendrogram, and where it is cut."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QSpinBox

from engine.analysis.chance import doubts_about
from engine.analysis.clusters.tree import ClusterOptions, Dendrogram, dendrogram
from engine.figures.card_tree import named_tree
from engine.model.piles import Piles
from engine.model.progress import Progress
from engine.model.tables import Table
from ui.base.page import AnalysisPage
from ui.base.tab import Tab
from ui.pages.clusters.tree_view import TreeView
from ui.state.selection import Selection
from ui.widgets.basics import button, captioned, choice
from ui.widgets.panel import Panel
from ui.widgets.zoom import zoom_buttons

LINKAGES = (("Average", "average"), ("Complete", "complete"), ("Ward", "ward"))
HOW_TO_READ = "Cards that join early in the tree were often put together. Drag the line to cut it."


class TreeTab(Tab[Piles]):
    title = "Dendrogram"
    answered = Signal(str)

    def __init__(self, page: AnalysisPage) -> None:
        self.tree: Dendrogram | None = None
        self._doubts: list[str] = []
        self.view, self.count = TreeView(), QSpinBox(minimum=1)
        self.count.setKeyboardTracking(False)
        self.linkage = page.bind(choice("Linkage", LINKAGES), ClusterOptions, "linkage")
        self.best_cut = button(
            "Best cut",
            lambda: self._cut_into(0),
            "Cut where the clusters agree best with the sorts",
        )
        tools = (
            captioned("Clusters", self.count, self.best_cut),
            captioned("Linkage", self.linkage),
            button("Show every name", self.view.show_every_name),
            zoom_buttons(self.view),
        )
        super().__init__(page, Panel("Dendrogram", self.view, *tools, table=self._table))
        self.count.valueChanged.connect(self._cut_near)
        self.view.cut_dragged.connect(self._cut_at)
        self.view.cut_stepped.connect(self.count.stepBy)
        self.view.picked.connect(lambda cards, name: self.document.select_cards(*cards, title=name))

    def fill(self, result: Piles) -> None:
        linkage, merges = (
            self.document.options(ClusterOptions).linkage,
            self.document.study.merged_labels,
        )
        if self.area.is_current and self.tree and self.tree.linkage == linkage:
            self._draw()  # at once, since the cut may be under the pointer

        def work(progress: Progress) -> tuple[Dendrogram, list[str]]:
            found = dendrogram(result, linkage, progress=progress)
            named_tree(result, found, 0, merges)  # so that the labels are read off this thread
            return found, doubts_about(result, "tree")

        self.area.compute(work, self._show, question=(result, linkage))

    def mark(self, selection: Selection) -> None:
        self.view.mark(selection.cards)

    def _show(self, outcome: tuple[Dendrogram, list[str]]) -> None:
        self.tree, self._doubts = outcome
        self.say(" ".join([HOW_TO_READ, *self.tree.notes()]))
        self._draw()

    def _draw(self) -> None:
        assert self.tree
        wanted = self.document.options(ClusterOptions).clusters
        picture = named_tree(self.piles, self.tree, wanted, self.document.study.merged_labels)
        self.answered.emit(" ".join([*self._doubts, self.tree.sentence(wanted)]))
        self.best_cut.setEnabled(wanted > 0)
        self.view.set_picture(picture)
        with QSignalBlocker(self.count):
            self.count.setMaximum(len(picture.names))
            self.count.setValue(len(picture.bands))

    def _cut_at(self, height: float) -> None:
        if self.tree:
            self._cut_into(self.tree.count_at(height))

    def _cut_near(self, count: int) -> None:
        """Tied merges make some counts impossible: go on to the next that is not."""
        if self.tree and self.view.picture:
            self._cut_into(self.tree.possible_count(count, count > len(self.view.picture.bands)))

    def _cut_into(self, count: int) -> None:
        self.document.change_options(ClusterOptions, clusters=count)

    def _table(self) -> "Table | None":
        clusters = self.document.options(ClusterOptions).clusters
        return self.tree.table(clusters) if self.tree else None
