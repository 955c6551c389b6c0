"""The consensus sort, the dendrogram, and the structure that the researcher proposes."""

from functools import partial

from engine.analysis.clusters.consensus_piles import ConsensusPiles, consensus_piles
from engine.analysis.clusters.tree import ClusterOptions
from engine.figures.pile_sheet import PileSheet, consensus_sheet
from engine.model.progress import Progress
from engine.model.proposal import PROPOSED
from engine.model.tables import Table
from ui.base.page import AnalysisPage
from ui.pages.clusters.structure import StructureTab
from ui.pages.clusters.tree import TreeTab
from ui.state.session import Session
from ui.tables.pile_board import PileBoard
from ui.widgets.basics import button, column, label, tabs
from ui.widgets.panel import Panel

STABILITY = "In brackets: how well a pile comes back when the participants are resampled, up to 1."


class ClustersPage(AnalysisPage):
    title = "Clusters"
    hint = "Which cards form groups, how firm are they, and what structure do you propose?"
    follows = (ClusterOptions,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.result: ConsensusPiles | None = None
        self.board, self.legend = PileBoard(), label(role="muted")
        self.board.picked.connect(
            lambda cards, name: self.document.select_cards(*cards, title=name)
        )
        self.tree, self.structure = TreeTab(self), StructureTab(self)
        edit = button("Propose a structure…", lambda: self.tabs.setCurrentWidget(self.structure))
        piles = Panel("Consensus sort", self.board, edit, table=self._table)
        self.consensus = self.new_area(column(piles, self.legend, grow=piles))
        self.consensus.setContentsMargins(0, 6, 0, 0)
        self.tabs = tabs(
            "Views of the clusters",
            (self.consensus, "Consensus"),
            (self.tree, self.tree.title),
            (self.structure, self.structure.title),
        )
        self._answers, self._answered_for = ["", "", ""], self.piles
        self.tabs.currentChanged.connect(self._show_answer)
        self.tree.answered.connect(partial(self._set_answer, 1))
        self.structure.answered.connect(partial(self._set_answer, 2))
        self.consensus.answered.connect(self.show_selection)
        self.set_content(self.tabs)

    def analyse(self) -> None:
        piles, options, study = (
            self.piles,
            self.document.options(ClusterOptions),
            self.document.study,
        )
        if piles is not self._answered_for:
            self._answers, self._answered_for = ["", "", ""], piles
        self._show_answer()

        def find(resample: bool, progress: Progress) -> tuple[ConsensusPiles, PileSheet]:
            found = consensus_piles(
                piles, options, resample, study.merged_labels, progress=progress
            )
            return found, consensus_sheet(study, found)

        def show_and_resample(outcome: tuple[ConsensusPiles, PileSheet]) -> None:
            self._show_consensus(outcome)
            self.consensus.refine(partial(find, True), self._show_consensus)

        self.show_content()
        question = (piles, options.seed, study.merged_labels, study.cards)
        self.consensus.compute(partial(find, False), show_and_resample, question=question)
        self.tree.fill(piles)
        self.structure.fill(piles)

    def show_topic(self, topic: str) -> None:
        self.tabs.setCurrentWidget(self.structure if topic == PROPOSED else self.consensus)

    def show_selection(self) -> None:
        self.board.mark(self.document.selection.cards)
        self.tree.mark(self.document.selection)
        self.structure.mark(self.document.selection)

    def _set_answer(self, tab: int, text: str) -> None:
        self._answers[tab] = text
        self._show_answer()

    def _show_answer(self) -> None:
        self.answer.setText(self._answers[self.tabs.currentIndex()])

    def _show_consensus(self, outcome: tuple[ConsensusPiles, PileSheet]) -> None:
        result, sheet = outcome
        self.result = result
        self.board.set_picture(sheet)
        self.legend.setText(f"{STABILITY} {sheet.note}")
        is_told = result.resampled or not result.chance.is_clear
        self._set_answer(0, f"{result.sentence} {result.verdict.text if is_told else ''}".strip())

    def _table(self) -> Table:
        options, merges = self.document.options(ClusterOptions), self.document.study.merged_labels
        return consensus_piles(self.piles, options, True, merges).card_table()
