"""Work off the UI thread, with progress and cancelling."""

import threading
import time
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from engine.model.errors import PilewiseError, TooLarge
from engine.model.progress import Cancelled, Progress, last_chance

Result = TypeVar("Result")
REPORT_EVERY_SECONDS = 0.05
_running: set["_Job"] = set()


class Runner(QObject):
    """Runs one job at a time. A newer request cancels the older, whose result is never given."""

    busy_changed = Signal(bool)
    progressed = Signal(float)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._active: _Job | None = None
        self._waiting: _Job | None = None

    @property
    def busy(self) -> bool:
        return bool(self._waiting or (self._active and not self._active.cancelled))

    def run(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        failed: Callable[[PilewiseError], object],
        *,
        interrupt: bool = True,
    ) -> None:
        """`work` must touch no widget. The other two are called on the UI thread.

        Without `interrupt` the running job is finished and given first, as a drag needs.
        """
        if self._active and interrupt:
            self._active.cancel()
        self._waiting = _Job(self, work, done, failed)
        self._start_next()
        self.busy_changed.emit(True)

    def cancel(self) -> None:
        """A job that has begun to replace a file goes on, and gives its result."""
        self._waiting = None
        if self._active:
            self._active.cancel()
        self.busy_changed.emit(self.busy)

    def _start_next(self) -> None:
        if self._waiting and not self._active:
            self._active, self._waiting = self._waiting, None
            _running.add(self._active)
            self._active.start()

    def _finish(self, job: "_Job") -> None:
        self._active = None
        self._start_next()
        try:
            if not job.cancelled:
                job.deliver()
        finally:
            if isValid(self) and not job.cancelled:
                self.busy_changed.emit(self.busy)


def all_idle() -> bool:
    return not _running


def stop_all() -> None:
    """Cancel every job and wait for its thread, as must be done before Qt shuts down."""
    for job in _running:
        job.cancel()
        job.runner._waiting = None
    for job in list(_running):
        job.join()


class _Job(threading.Thread):
    def __init__(
        self,
        runner: Runner,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[PilewiseError], object],
    ) -> None:
        super().__init__()
        self.runner, self._work, self._done, self._failed = runner, work, done, failed
        self.cancelled = self._too_late = False
        self._deciding = threading.Lock()
        self._relay = _relay()
        self._reported = time.monotonic()
        self._result: Any = None
        self._error: Exception | None = None

    def cancel(self) -> None:
        with self._deciding:
            self.cancelled = not self._too_late

    def run(self) -> None:
        last_chance.set(self._last_chance)
        try:
            self._result = self._work(self._progress)
        except Cancelled:
            self.cancelled = True
        except MemoryError:
            self._error = TooLarge("This computer ran out of memory. Leave out some cards.")
        except Exception as error:
            self._error = error
        self._relay.ended.emit(id(self))

    def deliver(self) -> None:
        if isinstance(self._error, PilewiseError):
            self._failed(self._error)
        elif self._error:
            self._failed(PilewiseError("This could not be done, because of a fault in Pilewise."))
            raise self._error
        else:
            self._done(self._result)

    def _last_chance(self) -> None:
        with self._deciding:
            if self.cancelled:
                raise Cancelled
            self._too_late = True

    def _progress(self, fraction: float) -> None:
        if self.cancelled:
            raise Cancelled
        time.sleep(0)  # hands Python's lock to the UI thread, if that is waiting
        if time.monotonic() - self._reported > REPORT_EVERY_SECONDS:
            self._reported = time.monotonic()
            self._relay.progressed.emit(id(self), float(fraction))


class _Relay(QObject):
    """Carries news to the UI thread. It outlives every runner, so a worker can always reach it."""

    ended = Signal(object)
    progressed = Signal(object, float)

    def __init__(self) -> None:
        super().__init__()
        self.ended.connect(self._on_ended, Qt.ConnectionType.QueuedConnection)
        self.progressed.connect(self._on_progress, Qt.ConnectionType.QueuedConnection)

    def _on_ended(self, key: int) -> None:
        job = next(job for job in _running if id(job) == key)
        job.join()  # so that the widgets that it refers to are let go on this thread
        _running.remove(job)
        if isValid(job.runner):
            job.runner._finish(job)

    def _on_progress(self, key: int, fraction: float) -> None:
        job = next(job for job in _running if id(job) == key)
        if not isValid(job.runner):
            job.cancel()
        elif not job.cancelled:
            job.runner.progressed.emit(fraction)


_relay = cache(_Relay)
