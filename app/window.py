"""Start-up of the window."""

import os
import sys
from pathlib import Path

from engine.model.errors import PilewiseError

NO_DISPLAY = (
    "There is no display to open the window on. The commands need none: see pilewise --help."
)


def require_display() -> None:
    """Qt would abort the process, so its complaint is caught first."""
    from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler

    settings = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, settings)):
        raise PilewiseError(NO_DISPLAY)

    def on_message(kind: QtMsgType, context: QMessageLogContext, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            print(f"pilewise: {NO_DISPLAY}", file=sys.stderr, flush=True)
            os._exit(2)
        print(text, file=sys.stderr)

    from ui.system.application import make_application

    qInstallMessageHandler(on_message)
    make_application()
    qInstallMessageHandler(None)


def run_window(file: Path | None) -> int:
    require_display()

    from PySide6.QtCore import QTimer

    from ui.frame.main_window import MainWindow
    from ui.pages import PAGES
    from ui.system import preloading, tasks
    from ui.system.application import FileOpener, catch_faults, make_application

    app, window = make_application(), MainWindow()
    catch_faults(lambda message: window.report(message, True))
    if sys.platform == "darwin":
        FileOpener(app, window.open_file)
    window.show()
    app.processEvents()
    preloading.begin(page.module for page in PAGES)
    if file:
        QTimer.singleShot(0, window, lambda: window.open_file(file))
    status = app.exec()
    tasks.stop_all()
    return status
