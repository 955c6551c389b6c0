"""The dendrogram beside the consensus sort."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox

from engine.analysis.clusters.consensus_piles import ConsensusPiles, consensus_piles
from engine.analysis.clusters.pile_labels import has_labels
from engine.analysis.clusters.tree import ClusterOptions, Dendrogram, dendrogram
from engine.figures.card_tree import tree_picture
from engine.model.progress import Progress
from engine.model.tables import Table
from ui.page import AnalysisPage
from ui.pages.clusters.merge_dialog import MergeDialog
from ui.pages.clusters.tree_view import TreeView
from ui.session import Session
from ui.tables.pile_gallery import PileGallery
from ui.widgets.basics import button, captioned, choice, column, label, splitter, tooltip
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
    follows = (ClusterOptions,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tree: Dendrogram | None = None
        self.linkage = self.bind(choice("Linkage", LINKAGES), ClusterOptions, "linkage")
        self.count = QSpinBox(minimum=1)
        self.count.setKeyboardTracking(False)
        self.count.valueChanged.connect(self._cut_near)
        self.best_cut = button(
            "Best cut",
            lambda: self._cut_into(0),
            "Cut where the clusters agree best with the sorts",
        )
        self.every_name = button("Show every name", lambda: self.tree_view.show_every_name())
        self.merge = button("Merge labels…", self._merge_labels, "Count several spellings as one")
        self.add_controls(
            captioned("Linkage", self.linkage),
            captioned("Clusters", self.count, self.best_cut),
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
        self.cut_summary, self.summary = label(role="muted"), label(role="muted")
        self.summary.setToolTip(tooltip(STABILITY))
        piles = Panel("Consensus sort", self.gallery, table=self._consensus_table)
        self.consensus = self.new_area(column(piles, self.summary, grow=piles))
        self.set_content(
            splitter((column(tree, self.cut_summary, grow=tree), 1), (self.consensus, 1))
        )

    def analyse(self) -> None:
        piles, options = self.piles, self.document.options(ClusterOptions)
        merges = self.document.study.merged_labels
        self.merge.setVisible(has_labels(piles))
        if self.area.is_current and self.tree and self.tree.linkage == options.linkage:
            self._draw_tree()  # at once, since the cut may be under the pointer
        self.area.compute(
            lambda progress: dendrogram(piles, options.linkage, progress=progress),
            self._show_tree,
            question=(piles, options.linkage),
        )

        def find(resample: bool, progress: Progress) -> ConsensusPiles:
            return consensus_piles(piles, options, resample, merges, progress=progress)

        def show_and_resample(result: ConsensusPiles) -> None:
            self._show_consensus(result)
            self.consensus.refine(partial(find, True), self._show_consensus)

        question = (piles, options.seed, merges, self.document.study.cards)
        self.consensus.compute(partial(find, False), show_and_resample, question=question)

    def show_selection(self) -> None:
        self.tree_view.mark(self.document.selection.cards)
        self.gallery.mark(self.document.selection.cards)

    def _show_tree(self, tree: Dendrogram) -> None:
        self.tree = tree
        self.messages.put("tree", " ".join(tree.notes()))
        self.every_name.setVisible(len(tree.rows) > 20)
        self._draw_tree()

    def _draw_tree(self) -> None:
        assert self.tree
        wanted = self.document.options(ClusterOptions).clusters
        picture = tree_picture(self.tree, wanted)
        self.cut_summary.setText(self.tree.sentence(wanted))
        self.best_cut.setEnabled(wanted > 0)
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

    def _show_consensus(self, result: ConsensusPiles) -> None:
        self.gallery.show_piles(result, self.document.study.card)
        doubtful = not result.chance.is_clear
        self.messages.put("chance", result.verdict.text if doubtful else "", "warning")
        verdict = result.verdict.text if result.resampled and not doubtful else ""
        self.summary.setText(f"{result.sentence} {verdict}".strip())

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
