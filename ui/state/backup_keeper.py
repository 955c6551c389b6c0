"""When the open study is backed up."""

import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, QTimer, Signal

from engine.model.errors import PilewiseError
from engine.model.progress import Progress, no_progress
from engine.store.backups import back_up
from engine.store.study_file import write_study
from ui.state.document import Document
from ui.system.tasks import Runner

AFTER_AN_EDIT_MS = 10 * 60 * 1000
WHILE_UNSAVED_MS = 3000


class BackupKeeper(QObject):
    """Keeps the study as it was opened, each finished sort, every ten minutes, and the close.

    A study that is only looked at leaves no copy behind.
    """

    failed = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._runner = Runner(self)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._back_up)
        self._finished = self._finished_sorts()
        self._as_opened = self._job() if document.file and document.study.cards else None
        document.edited.connect(self._on_edit)
        document.storage_changed.connect(self._on_storage)

    def close(self) -> None:
        if self._timer.isActive() or self._runner.busy:
            self._timer.stop()
            try:
                self._job()(no_progress)
            except PilewiseError as error:
                self.failed.emit(str(error))

    def settle(self) -> None:
        """Wait until no backup is being written."""
        while self._runner.busy:
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
            time.sleep(0.005)

    def _on_storage(self) -> None:
        if self._document.save_error:  # memory may now hold the only copy
            self._back_up_within(WHILE_UNSAVED_MS)

    def _on_edit(self) -> None:
        if self._as_opened:
            self._run(self._as_opened)
            self._as_opened = None
        before, self._finished = self._finished, self._finished_sorts()
        delay = WHILE_UNSAVED_MS if self._document.unsaved else AFTER_AN_EDIT_MS
        self._back_up_within(0 if self._finished > before else delay)

    def _back_up_within(self, delay: int) -> None:
        if not self._timer.isActive() or self._timer.remainingTime() > delay:
            self._timer.start(delay)

    def _back_up(self) -> None:
        self._run(self._job())

    def _run(self, job: Callable[[Progress], Path]) -> None:
        self._runner.run(job, lambda _: None, lambda e: self.failed.emit(str(e)), interrupt=False)

    def _job(self) -> Callable[[Progress], Path]:
        document = self._document
        identity = document.file.identity if document.file else document.study.key
        name, study, history = document.name, document.study, list(document.history)
        return lambda _: back_up(name, identity, lambda path: write_study(path, study, history))

    def _finished_sorts(self) -> int:
        return sum(row.sort.finished for row in self._document.study.rows)
