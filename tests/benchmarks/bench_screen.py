"""Sorting on screen"""

import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.model.moves import NEW_PILE, unplaced
from engine.model.procedure import Procedure
from engine.model.study import Card, Participant, Study
from tests.benchmarks.bench_entry import photo
from tests.benchmarks.harness import Row
from tests.support.driver import LEFT, PLAIN, Driver
from tests.support.sorter import point_of

PILES = 38


def painted(action):
    QApplication.processEvents()
    start = time.perf_counter()
    action()
    QApplication.processEvents()
    QApplication.processEvents()
    return time.perf_counter() - start


def sort_everything(screen, moves, frames):
    screen.showNormal()
    screen.resize(1366, 768)
    QTest.qWait(2000)  # the instructions are read
    screen.go_on.click()
    board = screen.board
    for number, card in enumerate(unplaced(screen.sort)):
        start = point_of(board, card=card)
        end = point_of(board, NEW_PILE if number < PILES else number % PILES) + QPoint(0, 28)
        QTest.mousePress(board, LEFT, PLAIN, start)
        for step in range(1, 7):
            frames.append(
                painted(partial(QTest.mouseMove, board, start + (end - start) * step / 6))
            )
        moves.append(painted(partial(QTest.mouseRelease, board, LEFT, PLAIN, end)))
    assert screen.sort.placed_count == len(moves)
    screen.accept()


def measure(seed):
    shots = [photo((640, 480), seed + number) for number in range(10)]
    cards = tuple(Card(str(n), photo=shots[n % 10] + str(n).encode()) for n in range(356))
    for way in ("one at a time", "on a table"):
        with tempfile.TemporaryDirectory() as folder:
            app, moves, frames = Driver(Path(folder)), [], []
            app.open(Study("", cards, (Participant("P1"),), procedure=Procedure(way)), "Enter")
            app.on_dialog(
                lambda box: box.defaultButton().click(),
                partial(sort_everything, moves=moves, frames=frames),
            )
            app.press("Sort on screen…")
            app.close()
        for job, times, limit in (
            ("a move, saved and painted", moves, 0.03),
            ("a frame of a drag", frames, 1 / 60),
        ):
            size, slow = f"356 photos, {way}", statistics.quantiles(times, n=20)[-1]
            yield Row(f"{job}, median", size, statistics.median(times), under_seconds=limit)
            yield Row(f"{job}, 95th percentile", size, slow, under_seconds=limit)
