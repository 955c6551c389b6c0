"""Dialogs: only for a decision, or for a wait that nothing else can overtake."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QEventLoop, QStandardPaths, Qt, QTimer
from PySide6.QtWidgets import (
    QCompleter,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QProgressBar,
    QProgressDialog,
    QVBoxLayout,
    QWidget,
)

from engine.model.errors import PilewiseError
from engine.model.progress import Cancelled, Progress
from ui.state import preferences
from ui.system.tasks import Runner
from ui.widgets.basics import label

if TYPE_CHECKING:
    from engine.model.ids import IdFinder

Result = TypeVar("Result")
QUIET_MS = 250  # a shorter wait shows nothing


class Dialog(QDialog):
    """Some widgets above Cancel and a button that says what it does."""

    def __init__(self, parent: QWidget, title: str, verb: str, *parts: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(420)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.ok = self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.ok.setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.setSpacing(10)
        for part in (*parts, self.buttons):
            layout.addWidget(part)

    def ask(self) -> bool:
        """Read its widgets at once on return: they go when the event loop next runs."""
        accepted = bool(self.exec())
        self.deleteLater()
        return accepted


def ask_text(
    parent: QWidget,
    title: str,
    question: str,
    verb: str,
    text: str = "",
    among: "IdFinder | None" = None,
) -> str | None:
    line = QLineEdit(text)
    line.setAccessibleName(question)
    line.selectAll()
    dialog = Dialog(parent, title, verb, label(question), line)
    if among:
        completer = QCompleter(list(among.ids), line, filterMode=Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        line.setCompleter(completer)
        line.returnPressed.connect(dialog.ok.click)  # the list of suggestions would keep the key
        line.textChanged.connect(
            lambda typed: dialog.ok.setEnabled(bool(among.find(typed.strip())))
        )
        dialog.ok.setEnabled(False)
    return line.text().strip() if dialog.ask() else None


def choose(parent: QWidget, question: str, *answers: str, careful: bool = False) -> int | None:
    """The index of the answer, or None for Cancel. If `careful`, Enter cancels."""
    box = QMessageBox(QMessageBox.Icon.Question, "Pilewise", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    cancel = box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(cancel if careful else buttons[0])
    box.exec()
    box.deleteLater()
    return next((n for n, each in enumerate(buttons) if each is box.clickedButton()), None)


def ask_open_path(parent: QWidget, title: str, kinds: str) -> Path | None:
    return _remember(QFileDialog.getOpenFileName(parent, title, str(_folder()), kinds)[0])


def ask_open_paths(parent: QWidget, title: str, kinds: str) -> list[Path]:
    chosen = QFileDialog.getOpenFileNames(parent, title, str(_folder()), kinds)[0]
    return list(filter(None, map(_remember, chosen)))


def ask_folder(parent: QWidget, title: str) -> Path | None:
    return _remember(QFileDialog.getExistingDirectory(parent, title, str(_folder())))


def ask_save_path(
    parent: QWidget, title: str, name: str, kinds: str, others: tuple[str, ...] = ()
) -> Path | None:
    """It ends as `name` does, or in one of `others`. The user agreed to replace what is there."""
    suggested = _folder() / re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", name)
    path = _remember(QFileDialog.getSaveFileName(parent, title, str(suggested), kinds)[0])
    if path and path.suffix[1:].lower() not in (suggested.suffix[1:], *others):
        path = path.with_name(path.name + suggested.suffix)
        if path.exists() and choose(parent, f"{path.name} already exists.", "Replace it") is None:
            return None
    return path


def wait_for(parent: QWidget, what: str, work: Callable[[Progress], Result]) -> Result:
    """Do `work` off the UI thread, with progress and Cancel. Raises Cancelled, or its error."""
    results: list[Result] = []
    errors: list[PilewiseError] = []
    loop, runner, timer = QEventLoop(), Runner(), QTimer(singleShot=True)
    runner.busy_changed.connect(lambda busy: None if busy else loop.quit())
    runner.run(work, results.append, errors.append)
    timer.timeout.connect(loop.quit)
    timer.start(QUIET_MS)
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    timer.stop()
    if runner.busy:
        dialog = QProgressDialog("", "Cancel", 0, 0, parent, autoClose=False, autoReset=False)
        dialog.setLabel(label(what, wrap=False))
        dialog.setWindowTitle("Pilewise")
        dialog.setMinimumWidth(360)
        dialog.canceled.connect(runner.cancel)
        runner.progressed.connect(lambda done: _advance(dialog, done))
        dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
        dialog.show()
        loop.exec()
        dialog.hide()
        dialog.deleteLater()
    if errors:
        raise errors[0]
    if not results:
        runner.cancel()
        raise Cancelled
    return results[0]


def _advance(dialog: QProgressDialog, done: float) -> None:
    # The dialog's own setValue would process events, and so re-enter us.
    if bar := dialog.findChild(QProgressBar):
        bar.setMaximum(1000)
        bar.setValue(round(1000 * done))


def _folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    remembered = Path(str(preferences.settings().value("folder", documents)))
    return remembered if remembered.is_dir() else Path.home()


def _remember(chosen: str) -> Path | None:
    if not chosen:
        return None
    preferences.settings().setValue("folder", str(Path(chosen).parent))
    return Path(chosen)
