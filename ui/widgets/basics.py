"""Labels, buttons and layouts, made the same way everywhere."""

import html
from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDoubleSpinBox,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QSpinBox,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

STRETCH = None


class DecimalBox(QDoubleSpinBox):
    """It takes a point or a comma, whichever the system uses."""

    def validate(self, text: str, position: int) -> Any:
        return super().validate(self._local(text), position)

    def valueFromText(self, text: str) -> float:
        return super().valueFromText(self._local(text))

    def _local(self, text: str) -> str:
        return text.translate(dict.fromkeys(map(ord, ".,"), self.locale().decimalPoint()))


def label(text: str = "", role: str = "", wrap: bool = True) -> QLabel:
    """Always plain text, since a card may be named <b>. Roles: title, huge, heading, muted."""
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setProperty("role", role)
    if wrap:  # one long word must not widen the window
        policy = result.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
        result.setSizePolicy(policy)
    return result


def tooltip(text: str) -> str:
    """Qt would guess whether a tooltip is HTML."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>"


def without_mnemonic(text: str) -> str:
    """Users' text on a button or in a menu."""
    return text.replace("&", "&&")


def button(text: str, action: Callable[[], object], tip: str = "", role: str = "") -> QPushButton:
    result = QPushButton(text, autoDefault=False)
    result.setProperty("role", role)
    result.setToolTip(tip and tooltip(tip))
    result.clicked.connect(lambda: action())
    return result


def choice(name: str, items: Iterable[tuple[str, Any]] = (), tip: str = "") -> QComboBox:
    """Each item is its text and its value."""
    box = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
    box.setAccessibleName(name)
    box.setToolTip(tip and tooltip(tip))
    box.setMaximumWidth(260)
    fill(box, items)
    return box


def suggesting(name: str, suggestions: Iterable[str], text: str = "") -> QComboBox:
    """A line of text, with earlier answers at hand."""
    box = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
    box.setAccessibleName(name)
    box.addItems(list(suggestions))
    box.setEditText(text)
    if line := box.lineEdit():
        line.selectAll()
    return box


def fill(box: QComboBox, items: Iterable[tuple[str, Any]], current: Any = None) -> None:
    """Replace the items without a signal, and keep the choice if it is still there."""
    items = list(items)
    wanted = box.currentData() if current is None else current
    with QSignalBlocker(box):
        if items != [(box.itemText(i), box.itemData(i)) for i in range(box.count())]:
            box.clear()
            for text, value in items:
                box.addItem(text, value)
        box.setCurrentIndex(max(0, box.findData(wanted)))


def search_line(purpose: str, on_change: Callable[[], object]) -> QLineEdit:
    line = QLineEdit(placeholderText=purpose, clearButtonEnabled=True)
    line.setAccessibleName(purpose)
    line.setMaximumWidth(220)
    line.textChanged.connect(lambda: on_change())
    return line


def captioned(text: str, widget: QWidget, *more: QWidget) -> QWidget:
    caption = label(text, wrap=False)
    caption.setBuddy(widget)
    widget.setAccessibleName(widget.accessibleName() or text.replace("&", ""))
    return row(caption, widget, *more)


def row(*parts: QWidget | None, grow: QWidget | None = None) -> QWidget:
    return _box(QHBoxLayout, parts, grow)


def column(*parts: QWidget | None, grow: QWidget | None = None) -> QWidget:
    return _box(QVBoxLayout, parts, grow)


def tabs(name: str, *views: tuple[QWidget, str]) -> QTabWidget:
    result = QTabWidget(documentMode=True)
    result.setAccessibleName(name)
    for view, title in views:
        result.addTab(view, title)
    return result


def splitter(*parts: tuple[QWidget, int], vertical: bool = False) -> QSplitter:
    """Each part with its share of the room."""
    result = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    result.setChildrenCollapsible(False)
    result.setHandleWidth(10)
    for widget, _ in parts:
        result.addWidget(widget)
    result.setSizes([1000 * share for _, share in parts])
    return result


def _box(
    kind: Callable[[QWidget], QBoxLayout], parts: Iterable[QWidget | None], grow: QWidget | None
) -> QWidget:
    layout = kind(holder := QWidget())
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        else:
            layout.addWidget(part, int(part is grow))
    return holder


class WordedSpinBox(QSpinBox):
    """Its lowest value is a word, such as “best”, which typing a number replaces."""

    def __init__(self, word: str, **properties: Any) -> None:
        super().__init__(**properties)
        self.setSpecialValueText(word)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isdigit() and self.lineEdit().text() == self.specialValueText():
            self.lineEdit().selectAll()
        super().keyPressEvent(event)
