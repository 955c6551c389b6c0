"""One view of a page's result."""

from typing import ClassVar, Generic, TypeVar

from PySide6.QtWidgets import QVBoxLayout, QWidget

from engine.analysis.scope import scope_of
from engine.model.piles import Piles
from ui.base.page import Page
from ui.state.selection import Selection
from ui.widgets.basics import STRETCH, column, label, row

Result = TypeVar("Result")


class Tab(QWidget, Generic[Result]):
    """Controls, and a body with a line of text below it."""

    title: ClassVar[str]

    def __init__(self, page: Page, body: QWidget, *controls: QWidget) -> None:
        super().__init__()
        self.page, self.document, self.body = page, page.document, body
        self.result: Result | None = None
        self.status = label(role="muted")
        self.area = page.new_area(column(body, self.status, grow=body))
        self.area.answered.connect(lambda: self.mark(self.document.selection))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 6, 0, 0)
        if controls:
            layout.addWidget(row(*controls, STRETCH))
        layout.addWidget(self.area, 1)

    @property
    def piles(self) -> Piles:
        return scope_of(self.document.piles).piles

    def fill(self, result: Result) -> None:
        raise NotImplementedError

    def refill(self) -> None:
        if self.result:
            self.fill(self.result)

    def mark(self, selection: Selection) -> None:
        """Light the selection."""

    def say(self, text: str) -> None:
        self.status.setText(text)
