"""One split's Table 5, and its plot of accuracy against Dcoeff."""

from PySide6.QtWidgets import QHeaderView, QSizePolicy

from engine.analysis.rough.check import ShuffledCheck
from engine.figures.splits import accuracy_chart
from engine.model.tables import Table
from ui.page import AnalysisPage
from ui.pages.rules.view import SplitView
from ui.plots.chart import ChartView
from ui.tables.data_table import DataTable
from ui.widgets.basics import column, label
from ui.widgets.panel import Panel

# Two tables must fit side by side, so the headings are short. An export has the full ones.
COLUMNS = {
    "bin": ("bin", "Where this bin of Dcoeff starts. Each is 0.05 wide."),
    "vectors": ("in bin", "How many vectors the bin has."),
    "attributes": (
        "used",
        "The bin's highest vectors, up to 25, are the attributes. "
        "In brackets, how many exist only through completion, and so hold guesses.",
    ),
    "mean Dcoeff": ("Dcoeff", "Their mean Dcoeff with the split."),
    "accuracy": ("paper", "Accuracy as in the paper, where the test half helped to pick them."),
    "SD": ("SD", "The standard deviation of that accuracy over the 10 halvings."),
    "held-out accuracy": (
        "held\nout",
        "Accuracy with attributes picked on the training half alone. Half of the people fill the "
        "bins differently, so an empty bin can have this figure.",
    ),
    "shuffled": (
        "shuf-\nfled",
        "The held-out accuracy of a split found likewise in shuffled sorts.",
    ),
    "reduct length": ("reduct\nlength", "The mean number of attributes in a reduct."),
    "rules": ("rules", "The mean number of rules, from up to 10 reducts."),
    "coverage": ("cover", "The share of the test half that matched a rule, and so counts."),
    "held-out coverage": ("cover,\nheld out", "The same share, for the held-out accuracy."),
}
ONLY_WHEN_ALONE = ("reduct length", "rules", "held-out coverage")


class AccuracyChart(ChartView):
    def fit(self) -> None:
        """The same ranges for every split, so that two can be compared."""
        for plot in self.plots:
            plot.setRange(xRange=(0.5, 1), yRange=(0, 1))
            plot.legend.setColumnCount(4)
            plot.legend.anchor((0, 1), (0, 1), (8, 0))


class AccuracyView(SplitView):
    def __init__(self, page: AnalysisPage) -> None:
        tips = dict(COLUMNS.values())
        self.table, self.chart, self.summary = DataTable(2, tips), AccuracyChart(), label()
        self.table.setSelectionMode(DataTable.SelectionMode.NoSelection)
        self.table.verticalHeader().setMinimumSectionSize(1)
        self.table.verticalHeader().setDefaultSectionSize(page.fontMetrics().height() + 2)
        self.table.setObjectName("compact")
        header = self.table.horizontalHeader()
        header.setSortIndicatorShown(False)
        header.setSectionsClickable(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setMinimumSectionSize(page.fontMetrics().horizontalAdvance("Dcoeff") + 6)
        self.panel = Panel("Accuracy by bin", self.table, table=self._full_table)
        self.plot = Panel("Accuracy against Dcoeff", self.chart, table=self._full_table)
        # Its wish for a great height would otherwise squeeze the table.
        self.chart.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        super().__init__(page, column(self.panel, self.summary, self.plot, grow=self.plot))
        self.narrow = True
        self._shuffled: ShuffledCheck | None = None

    def present(self) -> None:
        self._show(None)
        self.area.show_content()
        if self.checked.recipe:
            self.area.refine(self.checked.shuffled, self._show)

    def _show(self, shuffled: ShuffledCheck | None) -> None:
        self._shuffled = shuffled
        check, full = self.checked.check, self._full_table()

        def attributes(place: int) -> str:
            guessed = full["completed only"][place]
            return f"{full['attributes'][place]}" + (f" ({guessed})" if guessed else "")

        def vectors(place: int) -> str:
            count = full["vectors"][place]
            return f"{count:,}" if count < 10_000 else f"{count / 1000:.0f}k"

        def rules(place: int) -> str:
            return "–" if (count := check.bins[place].figures["rules"]) is None else f"{count:.0f}"

        names = [n for n in COLUMNS if n in full and not (self.narrow and n in ONLY_WHEN_ALONE)]
        shown = full[names].set_axis([COLUMNS[name][0] for name in names], axis=1)
        self.table.set_table(shown, {"used": attributes, "in bin": vectors, "rules": rules})
        rows = len(shown) * self.table.verticalHeader().defaultSectionSize()
        self.table.setFixedHeight(rows + self.table.horizontalHeader().sizeHint().height() + 4)
        self.panel.title.setText(f"{self.checked.split.name}: accuracy by bin")
        self.summary.setText(" ".join([*self.checked.sentences(shuffled), *check.notes]))
        self.chart.set_picture(accuracy_chart(check, shuffled))

    def _full_table(self) -> Table:
        return self.checked.check.table(self._shuffled)
