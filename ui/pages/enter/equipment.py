"""A test of the scanner and the sound, before anything depends on them."""

from PySide6.QtWidgets import QLineEdit, QWidget

from engine.model.scanning import scanner_verdict
from engine.model.study import Study
from ui.system import sound
from ui.system.tasks import Runner
from ui.widgets.basics import STRETCH, button, label, row
from ui.widgets.dialogs import Dialog
from ui.widgets.messages import MessageBar

SCAN = "Print the sheet of commands (File > Print), and scan its test code into this box."
HEARD = "The alarm was played. If you heard nothing, turn the volume up."
SILENT = "This computer has no sound device, so watch for the red flag."


class EquipmentDialog(Dialog):
    def __init__(self, parent: QWidget, study: Study) -> None:
        self._cards, self.line, self.messages = list(study.card), QLineEdit(), MessageBar()
        self.line.setAccessibleName("The test code")
        play = row(button("&Play the alarm", self._play), STRETCH)
        parts = label(SCAN), self.line, play, self.messages
        super().__init__(parent, "Test the scanner and the sound", "Done", *parts)
        self.setMinimumWidth(560)
        self._runner = Runner(self)

    def accept(self) -> None:
        """The scanner's Enter does not close it."""
        if not self.line.hasFocus():
            super().accept()
        elif scanned := self.line.text().strip():
            works, verdict = scanner_verdict(scanned, self._cards)
            self.messages.put("scanner", verdict, "good" if works else "warning")
            self.line.clear()

    def _play(self) -> None:
        def say(played: object) -> None:
            self.messages.put(
                "sound", *((HEARD, "good") if played is True else (SILENT, "warning"))
            )

        self._runner.run(lambda _: sound.play(), say, say)
