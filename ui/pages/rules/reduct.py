"""A reduct of one bin as pairs of cards, and its rules in words."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent

from engine.analysis.rough.explanation import Explanation, explain, pair_table
from engine.figures.reduct import ReductPicture, reduct_picture
from engine.formats.rses import write_tab
from engine.model.text import counted
from ui.base.page import AnalysisPage
from ui.pages.rules.view import SplitView
from ui.tables.data_table import DataTable
from ui.tables.pair_table import PairTable
from ui.widgets import dialogs
from ui.widgets.basics import STRETCH, button, captioned, choice, column, fill, label, row, splitter
from ui.widgets.panel import Panel

GUESSED = {"guessed": "How many participants' ratings of this pair were unrecorded and filled in."}


class RuleTable(DataTable):
    """Its first column holds sentences, which wrap."""

    def fit(self) -> None:
        super().fit()
        self.fit_rows()

    def fit_rows(self) -> None:
        self.setWordWrap(True)
        # Measuring every row would stall the window: a large study has hundreds of long rules.
        if self.source.columns:
            metrics = self.fontMetrics()
            longest = max(self.source.columns[0], key=len)
            room = max(60, self.columnWidth(0) - 12)
            height = metrics.boundingRect(0, 0, room, 0, Qt.TextFlag.TextWordWrap, longest).height()
            self.verticalHeader().setDefaultSectionSize(height + 8)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_rows()


class ReductPairs(PairTable):
    """It exports as a picture too, with the rules."""

    picture: ReductPicture | None = None


class ReductView(SplitView):
    explanation: Explanation

    def __init__(self, page: AnalysisPage) -> None:
        self.heading, self.sentence = label(role="heading"), label()
        self.bin = choice("Bin", tip="The range of Dcoeff that the pairs are taken from.")
        self.reduct = choice("Reduct", tip="A set of pairs with none to spare. Shortest first.")
        self.bin.currentIndexChanged.connect(self._explain)
        self.reduct.currentIndexChanged.connect(self._show_reduct)
        self.save = button(
            "RSES…",
            lambda: page.session.attempt(self._save),
            "Save this bin as a .tab file for the Rough Set Exploration System.",
        )
        self.pairs, self.rules = ReductPairs(), RuleTable()
        self.pairs.source.tips = GUESSED
        self.pairs.picked.connect(lambda cards: page.document.select_cards(*cards))
        self.rules.setVerticalScrollMode(DataTable.ScrollMode.ScrollPerPixel)
        pairs = Panel("The reduct's pairs", self.pairs)
        rules = Panel("The reduct's rules", self.rules)
        body = splitter((pairs, 1), (column(self.sentence, rules, grow=rules), 1), vertical=True)
        controls = row(
            captioned("Bin", self.bin), captioned("Reduct", self.reduct), STRETCH, self.save
        )
        super().__init__(page, column(self.heading, controls, body, grow=body))

    def present(self) -> None:
        self.heading.setText(self.checked.split.name)
        fill(self.bin, ((bin.name, n) for n, bin in enumerate(self.checked.check.filled_bins)), 0)
        self._explain()

    def _explain(self) -> None:
        check = self.checked.check
        bin = check.filled_bins[self.bin.currentIndex()] if check.filled_bins else None
        self.area.compute(lambda progress: explain(check, bin, progress=progress), self._show)

    def _show(self, explanation: Explanation) -> None:
        self.explanation = explanation
        sizes = explanation.reducts.members.sum(axis=1).tolist()
        names = ((f"{n + 1}: {counted(size, 'pair')}", n) for n, size in enumerate(sizes))
        fill(self.reduct, names, 0)
        self._show_reduct()

    def _show_reduct(self) -> None:
        reduct = self.reduct.currentIndex()
        pairs, own = self.explanation.pairs(reduct), self.explanation.own_pairs
        roles = ["in the reduct"] * len(pairs) + ["the split itself"] * len(own)
        self.pairs.set_pairs(pair_table(pairs + own).assign(role=roles), self.page.document.study)
        name, study = self.checked.split.name, self.page.document.study
        self.pairs.picture = reduct_picture(self.explanation, name, study, reduct)
        self.sentence.setText(self.explanation.sentence(reduct))
        self.rules.set_table(self.explanation.table(reduct))
        header = self.rules.horizontalHeader()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, header.ResizeMode.Stretch)
        self.rules.fit_rows()

    def _save(self) -> None:
        explanation, session = self.explanation, self.page.session
        split, start = self.checked.split.name, explanation.bin.start
        name = f"{session.document.name} - {split} - bin {start:.2f}.tab"
        if path := dialogs.ask_save_path(self, "Save for RSES", name, "RSES table (*.tab)"):
            names = [pair.name for pair in explanation.attribute_pairs]
            write_tab(path, names, explanation.bin.attributes.values, explanation.check.bits)
            session.tell_saved(path)
