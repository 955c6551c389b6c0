"""Which study the window has open, and what pages and flows may ask of the window."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from engine.model.errors import PilewiseError
from engine.model.files import SUFFIX
from engine.model.progress import Cancelled
from ui.state import preferences
from ui.widgets import dialogs

if TYPE_CHECKING:  # the first window shows sooner without these
    from engine.model.study import Study
    from engine.store.study_file import StudyFile
    from ui.state.backup_keeper import BackupKeeper
    from ui.state.document import Document

STUDY_FILES = f"Pilewise study (*{SUFFIX})"


class Session(QObject):
    replaced = Signal()  # another study is open, or none
    attempted = Signal()  # so the last refusal is no longer news
    saved = Signal(str, object)  # a message, and the file that it is about
    page_requested = Signal(str, str)
    offered = Signal(str, object)
    reported = Signal(str, bool)  # a message for the user, and whether it is of a failure

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.window = window
        self._document: Document | None = None
        self._backups: BackupKeeper | None = None
        self._asked_for_a_file = False

    @property
    def has_study(self) -> bool:
        return self._document is not None

    @property
    def document(self) -> "Document":
        if self._document is None:
            raise PilewiseError("Open a study first.")
        return self._document

    def go_to(self, page: str, topic: str = "") -> None:
        """`topic` is that of a finding, whose view the page then opens."""
        self.page_requested.emit(page, topic)

    def tell(self, message: str) -> None:
        self.reported.emit(message, False)

    def tell_saved(self, path: Path, *notes: str) -> None:
        self.saved.emit(" ".join([f"Saved {path}.", *notes]), path)

    def attempt(self, action: Callable[..., object], *arguments: Any) -> None:
        """Do what the user asked for. A refusal shows in the window's bar."""
        self.attempted.emit()
        try:
            action(*arguments)
        except PilewiseError as error:
            self.reported.emit(str(error), True)
        except Cancelled:
            self.tell("Cancelled.")

    def run(self, flow: Callable[..., object], *arguments: Any) -> None:
        """Attempt a flow, which is a function of the session."""
        self.attempt(flow, self, *arguments)

    def adopt(self, study: "Study", file: "StudyFile | None" = None) -> bool:
        """Open this study in place of the present one, unless the user keeps that."""
        from ui.state.backup_keeper import BackupKeeper
        from ui.state.document import Document

        if not self._release():
            return False
        self._document = Document(study, file)
        self._document.edited.connect(self._ask_at_the_first_edit)
        self._backups = BackupKeeper(self._document)
        self._backups.failed.connect(lambda message: self.reported.emit(message, True))
        self._asked_for_a_file = False
        if file:
            preferences.remember_study(file.path)
        self.replaced.emit()
        if file and file.version == 1:
            self.tell(
                "This study is from version 0.1. Your first edit backs it up and upgrades it."
            )
        return True

    def close(self) -> bool:
        if not self._release():
            return False
        self.replaced.emit()
        return True

    def save_as(self) -> None:
        """Write the study to a file of the user's choice, and go on there."""
        document = self.document
        title = (
            "Save a copy and go on there" if document.file else "Where should this study be kept?"
        )
        name = f"{document.name} copy" if document.file else document.name
        if path := self.ask_study_path(title, name):
            self.store_as(path)

    def ask_study_path(self, title: str, name: str) -> Path | None:
        """Where to write a study."""
        path = dialogs.ask_save_path(self.window, title, name + SUFFIX, STUDY_FILES)
        if path and path.exists():
            own = self._document and self._document.file and self._document.file.path
            if own and own.exists() and path.samefile(own):
                raise PilewiseError(f"{path.name} is the open study itself. Choose another name.")
            self.tell(f"The earlier {path.name} is kept for 30 days: File > Restore a backup.")
        return path

    def store_as(self, path: Path) -> None:
        self.document.store_as(path)
        preferences.remember_study(path.absolute())

    def wait_for_backups(self) -> None:
        if self._backups:
            self._backups.settle()

    def offer(self, message: str, *actions: tuple[str, Callable[[], object]]) -> None:
        """A failure, with the ways out."""
        self.offered.emit(message, actions)

    def _ask_at_the_first_edit(self) -> None:
        if not self.document.file and not self._asked_for_a_file:
            self._asked_for_a_file = True
            QTimer.singleShot(0, self.document, lambda: self.attempt(self.save_as))

    def _release(self) -> bool:
        document = self._document
        if document is None:
            return True
        if focused := self.window.focusWidget():
            focused.clearFocus()  # a cell that is being edited is taken in
        document.store()
        while document.unsaved:
            question = f"“{document.name}” is not saved. {document.save_error}".strip()
            choice = dialogs.choose(self.window, question, "Save as…", "Close without saving")
            if choice is None:
                return False
            if choice == 1:
                break
            self.attempt(self.save_as)
        document.store_settings()
        if self._backups:
            self._backups.close()
        document.deleteLater()
        self._document = self._backups = None
        return True
