"""The line that takes typed and scanned IDs."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from ui.pages.enter.keys import as_a_scanner_meant, keypad_text, shortcut_modifier
from ui.widgets.repeats import Repeats

LONGEST_PASTE = 1_000_000
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_SHORTCUT = (
    Qt.KeyboardModifier.ControlModifier
    | Qt.KeyboardModifier.AltModifier
    | Qt.KeyboardModifier.MetaModifier
)


class EntryLine(QLineEdit):
    """It also takes what is typed while a list or a button has the focus: a scanner cannot look."""

    submitted = Signal(
        str, str
    )  # as typed, and as a scanner with a US keyboard would have meant it
    undo_requested = Signal()

    def __init__(self) -> None:
        super().__init__(placeholderText="Card ID", maxLength=LONGEST_PASTE)
        self.setObjectName("entryLine")
        self.setAccessibleName("Card ID or command")
        self._scanned, self._repeats = "", Repeats()
        self.textChanged.connect(self._forget_keys)
        self.returnPressed.connect(self.submit)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._watch)

    def submit(self) -> None:
        text, scanned = self.text().strip(), self._scanned.strip()
        self.clear()
        if text:
            self.submitted.emit(text, scanned if len(scanned) == len(text) else text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Undo):
            if not event.isAutoRepeat():
                self.undo_requested.emit()
        elif _is_typing(event):
            self._type(event)
        elif not _is_a_shortcut(event):  # one that no button has types nothing
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.key() in _ENTER
            and self._repeats.is_repeat(event)
            and not self.text()
        ):
            event.accept()  # or a held Ctrl+Enter would answer its own question
            return True
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            # A line edit would keep Redo for its own text.
            redo = event.matches(QKeySequence.StandardKey.Redo) or event.key() == Qt.Key.Key_Y
            if redo and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
                return False
            if _is_a_shortcut(event):  # on a Mac, it would keep Control+K and others too
                return False
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kinds = (QEvent.Type.KeyPress, QEvent.Type.ShortcutOverride)
        if not (isinstance(event, QKeyEvent) and event.type() in kinds and self.isVisible()):
            return False
        if event.matches(QKeySequence.StandardKey.Undo):  # the desk's own, and not the menu's
            event.accept()
            if event.type() == QEvent.Type.KeyPress:
                self.keyPressEvent(event)
            return True
        if not _is_typing(event):
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            self.setFocus()
            self._type(event)
        return True

    def _type(self, event: QKeyEvent) -> None:
        before, digit = self._scanned, keypad_text(event)
        self.insert(digit or event.text())
        self._scanned = before + (digit or as_a_scanner_meant(event))

    def _forget_keys(self, text: str) -> None:
        self._scanned = text

    def _watch(self, _: QWidget | None, focused: QWidget | None) -> None:
        """Installing a filter twice does no harm."""
        if focused and focused.window() is self.window() and not isinstance(focused, QLineEdit):
            focused.installEventFilter(self)


def _is_typing(event: QKeyEvent) -> bool:
    is_text = event.text().strip() and event.text().isprintable()
    return bool(keypad_text(event) or (is_text and not event.modifiers() & _SHORTCUT))


def _is_a_shortcut(event: QKeyEvent) -> bool:
    return event.modifiers() == Qt.KeyboardModifier[f"{shortcut_modifier()}Modifier"]
