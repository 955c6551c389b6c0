"""Messages that stay on the page, each with the actions that settle it."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from ui.widgets.basics import button, label

Level = Literal["note", "good", "warning", "error"]
Action = tuple[str, Callable[[], object]]


class Message(QFrame):
    def __init__(self, role: str = "", below: bool = False) -> None:
        """With `below`, the buttons get a line of their own."""
        super().__init__()
        self.label = label(role=role)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.buttons: list[QPushButton] = []
        whole = QVBoxLayout(self) if below else QHBoxLayout(self)
        whole.setContentsMargins(10, 4, 6, 4)
        whole.addWidget(self.label, 1)
        whole.addLayout(buttons := QHBoxLayout())
        if below:
            buttons.addStretch()
        self._layout = buttons

    def say(self, text: str, level: Level = "note", *actions: Action) -> None:
        self.label.setText(text)
        self.setAccessibleName(text)
        if level != self.property("level"):
            self.setProperty("level", level)
            for widget in (self, self.label):
                widget.style().unpolish(widget)
                widget.style().polish(widget)
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.buttons = [button(*action) for action in actions]
        for place, new in enumerate(self.buttons):
            self._layout.insertWidget(place, new)


class Answer(QLabel):
    """A page's result in words. It keeps room for two lines, so that its coming moves nothing."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("role", "answer")
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setSizePolicy(label().sizePolicy())
        self.ensurePolished()
        self.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 6)


class MessageBar(QWidget):
    """Holds one message for each key, and takes no room when it has none."""

    def __init__(self) -> None:
        super().__init__()
        self._messages: dict[str, Message] = {}
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(4)
        self.hide()

    def put(self, key: str, text: str, level: Level = "note", *actions: Action) -> None:
        """An empty text takes the key's message away."""
        if text:
            if key not in self._messages:
                self._messages[key] = Message()
                self._layout.insertWidget(sorted(self._messages).index(key), self._messages[key])
            self._messages[key].say(text, level, *actions)
        elif old := self._messages.pop(key, None):
            old.hide()
            old.deleteLater()
        self.setVisible(bool(self._messages))

    def clear(self) -> None:
        for key in list(self._messages):
            self.put(key, "")

    @property
    def text(self) -> str:
        return "\n".join(message.label.text() for message in self._messages.values())
