"""Telling a held key from a second press."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeyEvent

QUICKER_THAN_A_FINGER_MS = 10


class Repeats:
    """X11 sends a held key as releases and presses, and Qt does not always see through that."""

    def __init__(self) -> None:
        self._released = (0, 0)  # the key, and when

    def is_repeat(self, event: QKeyEvent) -> bool:
        """Show it the releases too."""
        if event.type() == QEvent.Type.KeyRelease:
            self._released = event.key(), event.timestamp()
            return False
        key, time = self._released
        is_too_soon = time > 0 and event.timestamp() - time <= QUICKER_THAN_A_FINGER_MS
        at_once = key == event.key() and is_too_soon
        return event.isAutoRepeat() or at_once
