"""What the page's views of a split share."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from engine.analysis.rough.checked import Checked
from ui.base.page import AnalysisPage

Outcome = Checked | str  # or why there is none


class SplitView(QWidget):
    """Shows one checked split, or a message in its place."""

    checked: Checked

    def __init__(self, page: AnalysisPage, content: QWidget) -> None:
        super().__init__()
        self.page, self.area = page, page.new_area(content)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 6, 0, 0)
        layout.addWidget(self.area)

    def present(self) -> None:
        raise NotImplementedError

    def set_outcome(self, outcome: Outcome) -> None:
        if isinstance(outcome, str):
            self.area.clear(outcome)
        else:
            self.checked = outcome
            self.area.clear()
            self.present()
