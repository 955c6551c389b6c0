"""A titled table or picture, with its Export menu."""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol, runtime_checkable

from PySide6.QtWidgets import QMenu, QToolButton, QVBoxLayout, QWidget

from ui.widgets.basics import label, row


@runtime_checkable
class ExportHost(Protocol):
    """The window that a panel stands in."""

    def export(self, kind: str, copy: bool, name: str, content: Callable[[], Any]) -> None: ...


class Panel(QWidget):
    """Exports the view's `picture` or its `table()`. Pass `table` for a picture's numbers.

    `table` is called off the UI thread, so it must touch no widget.
    """

    def __init__(
        self, title: str, view: QWidget, *tools: QWidget, table: Callable[[], Any] | None = None
    ) -> None:
        super().__init__()
        self.view = view
        self.title = label(title, "heading")
        view.setAccessibleName(view.accessibleName() or title)
        self.menu = QMenu(self)
        if hasattr(view, "picture"):
            self.offer("picture", lambda: getattr(view, "picture"))  # noqa: B009
        export = QToolButton(autoRaise=True)
        if table := table or getattr(view, "table", None):
            self.offer("table", table)
        export.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        export.setText("Export ")
        export.setAccessibleName(f"Export {title}")
        export.setMenu(self.menu)
        if self.menu.isEmpty():
            export.hide()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(row(self.title, *tools, export, grow=self.title))
        layout.addWidget(view, 1)

    def offer(self, kind: str, content: Callable[[], Any]) -> None:
        for text, copy in ((f"Save {kind}…", False), (f"Copy {kind}", True)):
            self.menu.addAction(text, partial(self._export, kind, copy, content))

    def _export(self, kind: str, copy: bool, content: Callable[[], Any]) -> None:
        host = self.parent()
        while host and not isinstance(host, ExportHost):
            host = host.parent()
        if isinstance(host, ExportHost):
            host.export(kind, copy, self.title.text(), content)
