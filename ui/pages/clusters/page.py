"""The dendrogram beside the consensus sort."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox

from engine.analysis.clusters.consensus import TOO_FEW_TO_RESAMPLE
from engine.analysis.clusters.consensus_piles import ConsensusPiles, consensus_piles
from engine.analysis.clusters.pile_labels import has_labels
from engine.analysis.clusters.tree import ClusterOptions, Dendrogram, dendrogram
from engine.figures.card_tree import tree_picture
from engine.model.piles import Piles
from engine.model.tables import Table
from engine.model.text import counted
from ui.page import AnalysisPage
from ui.pages.clusters.gallery import PileGallery
from ui.pages.clusters.merge_dialog import MergeDialog
from ui.pages.clusters.tree_view import TreeView
from ui.session import Session
from ui.widgets.basics import button, captioned, choice, column, label, splitter
from ui.widgets.panel import Panel
from ui.widgets.zoom import zoom_buttons

LINKAGES = (("Average", "average"), ("Complete", "complete"), ("Ward", "ward"))
STABILITY = "In brackets: how well a pile comes back when the participants are resampled, up to 1."


class ClustersPage(AnalysisPage):
    title = "Clusters"
    hint = (
        "Cards that join early in the tree were often put together; drag the line to cut it. "
        "The consensus agrees best with everyone, whatever the cut."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tree: Dendrogram | None = None
        self._shown_piles: Piles | None = None  # those that the gallery is of
        self._merges = self.document.study.merged_labels
        self._consensus_runner = self.new_runner()
        self.linkage = self.bind(choice("Linkage", LINKAGES), ClusterOptions, "linkage")
        self.count = QSpinBox(minimum=1)
        self.count.setKeyboardTracking(False)
        self.count.valueChanged.connect(self._cut_near)
        self.every_name = button("Show every name", lambda: self.tree_view.show_every_name())
        self.merge = button("Merge labels…", self._merge_labels, "Count several spellings as one")
        self.add_controls(
            captioned("Linkage", self.linkage),
            captioned("Clusters", self.count),
            self.every_name,
            self.merge,
        )
        self.tree_view, self.gallery = TreeView(), PileGallery()
        self.tree_view.cut_dragged.connect(self._cut_at)
        self.tree_view.cut_stepped.connect(self.count.stepBy)
        for view in (self.tree_view, self.gallery):
            view.picked.connect(lambda cards, name: self.document.select_cards(*cards, title=name))
        tools = zoom_buttons(self.tree_view)
        tree = Panel("Dendrogram", self.tree_view, tools, table=self._cluster_table)
        self.summary = label(role="muted")
        piles = Panel("Consensus sort", self.gallery, table=self._consensus_table)
        self.set_content(splitter((tree, 1), (column(piles, self.summary, grow=piles), 1)))

    def analyse(self) -> None:
        piles, options = self.piles, self.document.options(ClusterOptions)
        self.compute(
            lambda progress: dendrogram(piles, options.linkage, progress=progress), self._show_tree
        )
        merges = self.document.study.merged_labels
        if not (
            self._consensus_runner.busy and self._shown_piles is piles and merges == self._merges
        ):
            self._merges = merges
            self._find_consensus()

    def show_selection(self) -> None:
        self.tree_view.mark(self.document.selection.cards)
        self.gallery.mark(self.document.selection.cards)

    def on_cancelled(self) -> None:
        if self.showing_content and self.tree and self.tree.linkage == self.linkage.currentData():
            self._say("Cancelled.")
            self.messages.put("consensus", "Cancelled.", "note", ("Start again", self.refresh))
        else:
            super().on_cancelled()

    def _show_tree(self, tree: Dendrogram) -> None:
        self.tree = tree
        self.messages.put("tree", " ".join(tree.notes()))
        self.every_name.setVisible(len(tree.rows) > 20)
        self._draw_tree()

    def _draw_tree(self) -> None:
        assert self.tree
        picture = tree_picture(self.tree, self.document.options(ClusterOptions).clusters)
        self.tree_view.set_picture(picture)
        with QSignalBlocker(self.count):
            self.count.setMaximum(len(picture.names))
            self.count.setValue(len(picture.bands))

    def _cut_at(self, height: float) -> None:
        if self.tree:
            self._cut_into(self.tree.count_at(height))

    def _cut_near(self, count: int) -> None:
        """Tied merges make some counts impossible: go on to the next that is not."""
        if self.tree and self.tree_view.picture:
            self._cut_into(
                self.tree.possible_count(count, count > len(self.tree_view.picture.bands))
            )

    def _cut_into(self, count: int) -> None:
        self.document.change_options(ClusterOptions, clusters=count)
        self._draw_tree()

    def _find_consensus(self) -> None:
        """The piles first, and then their stability, which takes longer."""
        piles, options = self.piles, self.document.options(ClusterOptions)
        merges = self.document.study.merged_labels
        self.messages.put("consensus", "")
        self.merge.setVisible(has_labels(piles))

        def find(resample: bool) -> None:
            self._consensus_runner.run(
                lambda progress: consensus_piles(
                    piles, options, resample, merges, progress=progress
                ),
                partial(show, resample),
                lambda error: self._say(str(error)),
            )

        def show(resampled: bool, result: ConsensusPiles) -> None:
            self.gallery.show_piles(result, self.document.study.card)
            if resampled:
                chance = result.stability and not result.stability.beats_chance
                self.messages.put(
                    "consensus", " ".join(result.notes()) if chance else "", "warning"
                )
                self._say(STABILITY if result.stability else TOO_FEW_TO_RESAMPLE)
            else:
                self._say("Resampling the participants…")
                find(True)

        if self._shown_piles is not piles:
            self._shown_piles = piles
            self.gallery.show_piles(None, {})
            self._say("Working…")
        find(bool(self.gallery.result))

    def _say(self, text: str) -> None:
        if result := self.gallery.result:
            found = result.consensus
            agreement = f"mean adjusted Rand {found.mean_adjusted_rand:.3f}"
            text = f"{counted(found.count, 'pile')}, {agreement}. {text}"
        self.summary.setText(text)

    def _merge_labels(self) -> None:
        dialog = MergeDialog(self, self.piles, self.document.study.merged_labels)
        if dialog.ask() and dialog.merges != self.document.study.merged_labels:
            study = replace(self.document.study, merged_labels=dialog.merges)
            self.document.apply("Merge labels", study)

    def _cluster_table(self) -> Table:
        assert self.tree
        return self.tree.table(self.document.options(ClusterOptions).clusters)

    def _consensus_table(self) -> Table:
        options, merges = self.document.options(ClusterOptions), self.document.study.merged_labels
        return consensus_piles(self.piles, options, True, merges).card_table()
