"""Progress and Cancel for a page's work, shown only once the wait is noticeable."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QWidget

from ui.system.tasks import Runner
from ui.widgets.basics import button

QUIET_MS = 150


class BusyIndicator(QWidget):
    cancelled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._runners: list[Runner] = []
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedSize(140, 10)
        self._bar.setAccessibleName("Progress")
        self.cancel_button = button("Cancel", self._cancel)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._bar)
        layout.addWidget(self.cancel_button)
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self._timer = QTimer(self, singleShot=True, interval=QUIET_MS)
        self._timer.timeout.connect(self.show)
        self.hide()

    @property
    def busy(self) -> bool:
        return any(runner.busy for runner in self._runners)

    def watch(self, runner: Runner) -> Runner:
        self._runners.append(runner)
        runner.busy_changed.connect(self._update)
        runner.progressed.connect(self._advance)
        return runner

    def stop(self) -> None:
        for runner in self._runners:
            runner.cancel()

    def _cancel(self) -> None:
        self.stop()
        self.cancelled.emit()

    def _update(self) -> None:
        if not self.busy:
            self._timer.stop()
            self.hide()
        elif self.isHidden() and not self._timer.isActive():
            self._bar.setMaximum(0)
            self._timer.start()

    def _advance(self, done: float) -> None:
        self._bar.setMaximum(1000)
        self._bar.setValue(round(1000 * done))
