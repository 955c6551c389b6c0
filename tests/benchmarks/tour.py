"""Opens a study and visits pages. Prints each step's time, longest stall, and whether it showed."""

import json
import sys
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QSlider, QTabWidget

from tests.support.driver import Driver
from ui.pages import PAGES
from ui.system import preloading, tasks


def timed(step):
    """A timer that should tick every millisecond tells how long the event loop stood still."""
    loop, timer, ticks, rested = QEventLoop(), QTimer(interval=1), [time.perf_counter()], []
    timer.setTimerType(Qt.TimerType.PreciseTimer)

    def tick():
        ticks.append(time.perf_counter())
        rested[:] = [*rested, 1] if tasks.all_idle() else []
        if len(rested) > 5:
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    step()
    rested.clear()
    loop.exec()
    timer.stop()
    return ticks[-1] - ticks[0], max(b - a for a, b in pairwise(ticks))


def visit(app, name, whole):
    """With `whole`, every tab too, and on Map a drag of the slider."""
    steps = [timed(lambda: app.session.go_to(name))]
    shown = app.page.showing_content
    if whole and shown:
        for tabs in app.page.findChildren(QTabWidget):
            steps += [
                timed(partial(tabs.setCurrentIndex, tab)) for tab in range(tabs.count())[::-1]
            ]
        for slider in app.page.findChildren(QSlider):
            steps += [timed(partial(slider.setValue, value)) for value in (300, 900, 0)]
    return steps[0][0], max(stall for _, stall in steps), shown


def main(path, extent, *pages):
    app = Driver()
    preloading.begin(page.module for page in PAGES)
    preloading.finish()  # as while the user chooses a file

    def open_study():  # what it opens on is timed as a page
        app.window.open_file(Path(path))
        app.session.go_to("Welcome")

    found = {"Open": (*timed(open_study), True)}
    found |= {name: visit(app, name, extent == "whole") for name in pages}
    app.close()
    print(json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
