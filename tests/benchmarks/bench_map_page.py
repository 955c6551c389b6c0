"""The Map and Clusters pages"""

import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEventLoop, QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.analysis.clusters.tree import dendrogram
from engine.examples.studies import simulated_faces
from engine.figures.card_tree import tree_picture
from engine.figures.map_layers import MapView
from engine.model.settings import with_options
from tests.benchmarks.harness import Row, best_time, fresh, peer_time, simulated
from tests.support.driver import LEFT, PLAIN, Driver

FRAME = 1 / 60
WAIT = QEventLoop.ProcessEventsFlag.WaitForMoreEvents
VIEWS = {
    "plain": MapView(photos=False),
    "colours and piles": MapView(colour="consensus", overlay="consensus", photos=False),
    "photos": MapView(photos=True),
}


def frame_time(app):
    """The median time from a move of the mouse until the new map is painted."""
    slider, scatter, times = app.page.lam.slider, app.page.scatter, []
    slider.setValue(0)
    app.settle()
    y = slider.height() // 2
    QTest.mousePress(slider, LEFT, PLAIN, QPoint(6, y))
    for x in range(20, slider.width() - 20, 5):
        picture, painted, start = scatter.picture, scatter.label_boxes, time.perf_counter()
        QTest.mouseMove(slider, QPoint(x, y))
        while scatter.picture is picture or scatter.label_boxes is painted:
            painted = scatter.label_boxes
            QApplication.processEvents(WAIT)
        times.append(time.perf_counter() - start)
    QTest.mouseRelease(slider, LEFT)
    app.settle()
    return statistics.median(times)


def measure(seed):
    with tempfile.TemporaryDirectory() as folder:
        app, piles = Driver(Path(folder)), simulated(356, 25, seed)
        study = replace(piles.to_study(), cards=simulated_faces().cards)
        for name, view in VIEWS.items():
            app.open(with_options(study, view), "Map", f"{name}.pilewise")
            yield Row(
                f"a frame of the λ slider, {name}",
                "356 by 25",
                min(frame_time(app) for _ in range(3)),
                under_seconds=FRAME,
            )
        view = app.show_tab(app.visit("Clusters").tree).view

        def draw(piles):
            view.set_picture(tree_picture(dendrogram(piles)))
            view.viewport().repaint()

        for shape in ((356, 25), (1000, 100)):
            piles, size = simulated(*shape, seed), "{:,} by {:,}".format(*shape)
            theirs = peer_time("cardsort_dendrogram.py", piles, "drawn")
            ours = best_time(draw, fresh(piles))
            yield Row("dendrogram, drawn", size, ours, "cardsort", theirs, at_least=10)
        app.close()
