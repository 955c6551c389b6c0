"""The Qt application, and what keeps it smooth and alive."""

import ctypes
import gc
import logging
import sys
from collections.abc import Callable
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon, QPixmapCache
from PySide6.QtWidgets import QApplication

import resources
from engine import __version__
from engine.store.folders import data_folder
from ui.system import theme

# How long a worker may keep the UI thread waiting, each time that it needs Python.
THREAD_SWITCH_SECONDS = 0.0002
PHOTO_CACHE_KB = 64_000
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from malloc.h
LARGE_ARRAY_BYTES = 6 * 2**20


def make_application() -> QApplication:
    app = QApplication.instance() or QApplication(["pilewise"])
    assert isinstance(app, QApplication)
    if not app.property("prepared"):
        app.setProperty("prepared", True)
        app.setApplicationName("Pilewise")
        app.setApplicationVersion(__version__)
        app.setDesktopFileName("pilewise")
        app.setStyle("Fusion")
        app.setWindowIcon(QIcon(str(resources.FOLDER / "icons" / "pilewise.svg")))
        app.styleHints().colorSchemeChanged.connect(lambda: theme.apply_theme())
        QPixmapCache.setCacheLimit(PHOTO_CACHE_KB)
        sys.setswitchinterval(THREAD_SWITCH_SECONDS)
        _collect_garbage_here(app)
        _give_memory_back()
    theme.apply_theme()
    return app


def _give_memory_back() -> None:
    """Linux's C library would keep what each worker thread has freed, for that thread alone."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(M_ARENA_MAX, 1)
        mallopt(M_MMAP_THRESHOLD, LARGE_ARRAY_BYTES)
        mallopt(M_TRIM_THRESHOLD, 4 * LARGE_ARRAY_BYTES)


def catch_faults(report: Callable[[str], object]) -> None:
    """An unexpected exception is logged and reported, and the program goes on."""

    def on_fault(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        from logging.handlers import RotatingFileHandler

        sys.__excepthook__(kind, error, trace)
        path, where = data_folder() / "pilewise.log", ""
        log = logging.Logger("pilewise")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            log.addHandler(handler := RotatingFileHandler(path, "a", 1_000_000, 1, "utf-8"))
            handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            log.error("Pilewise %s on %s", __version__, sys.platform, exc_info=error)
            handler.close()
            where = f" The details are in {path}."
        except OSError:
            pass
        report(
            f"Something went wrong in Pilewise. Your saved work is safe, and you can go on.{where}"
        )

    sys.excepthook = on_fault


class FileOpener(QObject):
    """macOS sends a double-clicked file as an event, and not as an argument."""

    def __init__(self, app: QApplication, open_file: Callable[[Path], object]) -> None:
        super().__init__(app)
        self._open_file = open_file
        app.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            path = Path(event.file())
            QTimer.singleShot(0, self, lambda: self._open_file(path))
            return True
        return False


def _collect_garbage_here(app: QApplication) -> None:
    """Left to itself, the collector may run on a worker and destroy widgets there."""

    def collect() -> None:
        counts, limits = gc.get_count(), gc.get_threshold()
        due = [generation for generation in range(3) if counts[generation] > limits[generation]]
        if due:
            gc.collect(max(due))

    gc.disable()
    timer = QTimer(app, interval=500)
    timer.timeout.connect(collect)
    timer.start()
