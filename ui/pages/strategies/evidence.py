"""Why that number of groups is suggested."""

from engine.analysis.strategies.groups import Strategies
from ui.base.page import AnalysisPage
from ui.base.tab import Tab
from ui.tables.data_table import DataTable
from ui.widgets.panel import Panel

TIPS = {
    "separation": "How clean the gap between the two closest groups is, up to 1.",
    "prominence": "How much that gap stands out from other differences between people, up to 1.",
    "overlap": "Agreement between those two groups, as a share of that within them.",
}


class EvidenceTab(Tab[Strategies]):
    title = "How many groups?"

    def __init__(self, page: AnalysisPage) -> None:
        self.table = DataTable(2, TIPS)
        super().__init__(page, Panel("Evidence for each number of groups", self.table))

    def fill(self, result: Strategies) -> None:
        self.table.set_table(result.suggestion.table())
        self.area.show_content()
        self.say(
            "Any set of people can be cut into groups. The suggestion is the largest number at "
            "which every two groups are more distinct than chance would make them. Separation is "
            "how cleanly they part (at least 0.78 counts), and prominence how much of people's "
            "main differences that is. Overlap is agreement across groups over that within them."
        )
