"""The desk's keys: their legend, and shortcuts that exist on every system."""

import re
import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QPushButton, QWidget

from ui.widgets.basics import label, row, tooltip
from ui.widgets.flow_layout import flow

Key = Qt.Key
FINISH = "Ctrl+Return"
# What the keypad's keys are called while NumLock is off.
_KEYPAD = dict(
    zip(
        (Key.Key_Insert, Key.Key_End, Key.Key_Down, Key.Key_PageDown, Key.Key_Left, Key.Key_Clear,
         Key.Key_Right, Key.Key_Home, Key.Key_Up, Key.Key_PageUp, Key.Key_Delete),
        "0123456789.",
        strict=True,
    )
)  # fmt: skip
# The keys of the row of digits, from 1 to 0, by their place on the keyboard.
_DIGIT_ROW = {"darwin": (18, 19, 20, 21, 23, 22, 26, 28, 25, 29), "win32": tuple(range(2, 12))}
_DIGIT_ROW_ELSEWHERE = tuple(range(10, 20))


def named(keys: str) -> str:
    """As this system writes it: Ctrl+Enter, or ⌘↵."""
    return (
        QKeySequence(keys)
        .toString(QKeySequence.SequenceFormat.NativeText)
        .replace("Return", "Enter")
    )


def shortcut_modifier() -> str:
    """A Mac has no mnemonics, and its Option key types letters. Meta is its Control key."""
    return "Meta" if sys.platform == "darwin" else "Alt"


def give_shortcut(control: QPushButton, text: str | None = None, shown: bool = True) -> QPushButton:
    """From the letter that an ampersand marks in its text."""
    text = control.text() if text is None else text
    if marked := re.fullmatch(r"((?:[^&]|&&)*)&([^&].*)", text, re.DOTALL):
        keys = f"{shortcut_modifier()}+{marked[2][0].upper()}"
        control.setText(marked[1] + marked[2] + (f"  ({named(keys)})" if shown else ""))
        control.setShortcut(keys)
        if not shown:
            control.setToolTip(tooltip(named(keys)))
    return control


def keypad_text(event: QKeyEvent) -> str:
    """A Mac has no NumLock, and counts its arrows as keys of the keypad."""
    is_keypad = event.modifiers() == Qt.KeyboardModifier.KeypadModifier and sys.platform != "darwin"
    return _KEYPAD.get(Key(event.key()), "") if is_keypad else ""


def as_a_scanner_meant(event: QKeyEvent) -> str:
    """On a French or Czech keyboard, the keys that a scanner presses for digits type signs."""
    place = event.nativeVirtualKey() if sys.platform == "darwin" else event.nativeScanCode()
    digits = _DIGIT_ROW.get(sys.platform, _DIGIT_ROW_ELSEWHERE)
    is_plain = event.modifiers() == Qt.KeyboardModifier.NoModifier
    return "1234567890"[digits.index(place)] if is_plain and place in digits else event.text()


def key_legend() -> QWidget:
    keys = (
        ("ID", "adds a card"),
        ("+", "next pile"),
        ("/text", "labels the pile, or goes to that category"),
        ("*12", "checks a hand count"),
        (".", "unreadable card"),
        ("-", "undoes"),
        (named(FINISH), "finishes"),
    )
    entries = ((label(k, "key", wrap=False), label(does, "muted", wrap=False)) for k, does in keys)
    return flow(*(row(*entry) for entry in entries))
