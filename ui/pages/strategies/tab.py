"""What the views of the groups share."""

from typing import ClassVar

from PySide6.QtWidgets import QVBoxLayout, QWidget

from engine.analysis.strategies.groups import Strategies
from ui.page import AnalysisPage
from ui.selection import Selection
from ui.widgets.basics import STRETCH, column, label, row


class Tab(QWidget):
    """Controls, and a body with a line of text below it."""

    title: ClassVar[str]

    def __init__(self, page: AnalysisPage, body: QWidget, *controls: QWidget) -> None:
        super().__init__()
        self.page, self.document, self.body = page, page.document, body
        self.result: Strategies | None = None
        self.status = label(role="muted")
        self.area = page.new_area(column(body, self.status, grow=body))
        self.area.answered.connect(lambda: self.mark(self.document.selection))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 6, 0, 0)
        if controls:
            layout.addWidget(row(*controls, STRETCH))
        layout.addWidget(self.area, 1)

    def fill(self, result: Strategies) -> None:
        raise NotImplementedError

    def mark(self, selection: Selection) -> None:
        """Light the selection."""

    def say(self, text: str) -> None:
        self.status.setText(text)
