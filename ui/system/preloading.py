"""Loading the heavy modules while the user is still choosing a study."""

import gc
import inspect
import threading
from collections.abc import Iterable
from importlib import import_module

from PySide6.QtCore import QCoreApplication, QEventLoop, QTimer

WITHOUT_QT = (
    "numpy", "pandas", "natsort", "scipy.sparse.linalg", "scipy.cluster.hierarchy",
    "scipy.optimize", "engine.formats.importing", "engine.report.page",
)  # fmt: skip
# PySide builds its classes as they are first named, which is not safe on two threads at once.
WITH_QT = (
    "PySide6.QtCore",
    "PySide6.QtGui",
    "PySide6.QtWidgets",
    "pyqtgraph",
    "ui.frame.inspector",
)
_loader = threading.Thread(target=lambda: [import_module(name) for name in WITHOUT_QT])
_waiting: list[str] = []


def begin(pages: Iterable[str]) -> None:
    if _loader.ident is None:
        _waiting.extend([*WITH_QT, *pages])
        _loader.start()
        _go_on()


def finish() -> None:
    """Two threads that import the same packages can each be given a half-made one."""
    while _waiting:
        QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        _loader.join(0.005)


def _go_on() -> None:
    """One module on each turn of the event loop."""
    if _loader.is_alive():
        QTimer.singleShot(10, _go_on)
    elif _waiting:
        QTimer.singleShot(0, _go_on)  # first, so that a failed import leaves nobody waiting
        # Naming every class now spreads out what pyqtgraph would do in one go.
        inspect.getmembers(import_module(_waiting.pop(0)))
        if not _waiting:
            gc.freeze()  # modules live for ever, and collecting over them would stall the window
