"""One split's plot of accuracy against Dcoeff, and the paper's Table 5."""

from PySide6.QtWidgets import QWidget

from engine.analysis.rough.check import ShuffledCheck
from engine.figures.splits import accuracy_chart
from engine.model.tables import Table
from ui.base.page import AnalysisPage
from ui.pages.rules.view import SplitView
from ui.plots.chart import ChartView
from ui.tables.data_table import DataTable
from ui.widgets.basics import column, label
from ui.widgets.panel import Panel

# By the name in an export: the heading, and what it means.
COLUMNS = {
    "bin": ("Dcoeff\nfrom", "Where this bin of Dcoeff starts. Each is 0.05 wide."),
    "vectors": ("vectors\nin it", "How many vectors the bin has."),
    "attributes": ("vectors\nused", "The bin's highest vectors, up to 25, make the rules."),
    "completed only": (
        "with\nguesses",
        "How many of those exist only where an unrecorded card was filled in.",
    ),
    "mean Dcoeff": ("mean\nDcoeff", "Their mean Dcoeff with the split."),
    "accuracy": (
        "accuracy: all\nhelp to pick",
        "As in Hepting and Almestadi: everyone helps to pick the vectors, and the rules are then "
        "made from half of the people and tried on the others.",
    ),
    "SD": ("its\nSD", "The standard deviation of that accuracy over the 10 halvings."),
    "held-out accuracy": (
        "accuracy:\nheld out",
        "What to expect for new people: the vectors too are picked from one half alone. Half of "
        "the people fill the bins differently, so an empty bin can have this figure.",
    ),
    "shuffled": (
        "accuracy:\nshuffled",
        "The held-out accuracy of a split found likewise in shuffled sorts.",
    ),
    "reduct length": ("pairs in\na reduct", "A reduct is a set of pairs with none to spare."),
    "rules": ("rules", "The mean number of rules, from up to 10 reducts."),
    "coverage": (
        "share\ncovered",
        "The share of the test half that matched a rule, and so counts.",
    ),
    "held-out coverage": ("covered,\nheld out", "The same share, for the held-out accuracy."),
}


class _CheckView(SplitView):
    """It shows the check at once, and again when the shuffled sorts have been checked."""

    def __init__(self, page: AnalysisPage, content: QWidget) -> None:
        super().__init__(page, content)
        self.shuffled: ShuffledCheck | None = None

    def present(self) -> None:
        self._show(None)
        self.area.show_content()
        if self.checked.recipe:
            self.area.refine(self.checked.shuffled, self._show)

    def full_table(self) -> Table:
        return self.checked.check.table(self.shuffled)

    def fill(self) -> None:
        raise NotImplementedError

    def _show(self, shuffled: ShuffledCheck | None) -> None:
        self.shuffled = shuffled
        self.fill()


class AccuracyChart(ChartView):
    def fit(self) -> None:
        """The same ranges for every split, so that two can be compared."""
        for plot in self.plots:
            plot.setRange(xRange=(0.5, 1), yRange=(0, 1))
            plot.legend.anchor((0, 1), (0, 1), (8, -4))


class AccuracyView(_CheckView):
    def __init__(self, page: AnalysisPage) -> None:
        self.chart, self.summary = AccuracyChart(), label(role="muted")
        self.plot = Panel("Accuracy against Dcoeff", self.chart, table=self.full_table)
        super().__init__(page, column(self.plot, self.summary, grow=self.plot))

    def fill(self) -> None:
        check = self.checked.check
        self.plot.title.setText(f"{self.checked.split.name}: accuracy")
        self.summary.setText(" ".join([*self.checked.sentences(self.shuffled), *check.notes]))
        self.chart.set_picture(accuracy_chart(check, self.shuffled))


class BinsView(_CheckView):
    def __init__(self, page: AnalysisPage) -> None:
        self.table = DataTable(2, dict(COLUMNS.values()))
        self.table.setSelectionMode(DataTable.SelectionMode.NoSelection)
        self.panel = Panel("Accuracy by bin", self.table, table=self.full_table)
        super().__init__(page, self.panel)

    def fill(self) -> None:
        full = self.full_table()
        names = [name for name in COLUMNS if name in full]
        self.table.set_table(full[names].set_axis([COLUMNS[name][0] for name in names], axis=1))
        self.panel.title.setText(f"{self.checked.split.name}: accuracy by bin")
