"""The entry desk"""

import io
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.formats.photos import read_photos
from tests.benchmarks.harness import Row, best_time, simulated
from tests.support.driver import Driver


def photo(size, seed):
    """Blotches with grain, which compress about as a photograph does."""
    random = np.random.default_rng(seed)
    blotches = Image.fromarray(random.integers(0, 240, (30, 40, 3), np.uint8)).resize(size)
    grain = random.integers(0, 12, (size[1], size[0], 1), np.uint8)
    Image.fromarray(np.asarray(blotches) + grain).save(out := io.BytesIO(), "JPEG", quality=88)
    return out.getvalue()


def entry_times(app, study, name):
    """From Enter until the card is in the file and painted."""
    page, times = app.open(study, "Enter", name), []
    page.add_participant("new")
    for number, card in enumerate(study.cards[:356]):
        if number % 20 == 19:
            app.type("+")
        QTest.keyClicks(page.line, card.id)
        QApplication.processEvents()
        start = time.perf_counter()
        QTest.keyClick(page.line, Qt.Key.Key_Return)
        QApplication.processEvents()
        QApplication.processEvents()  # a change of layout paints one turn later
        times.append(time.perf_counter() - start)
    assert app.stored().row["new"].sort.placed_count == len(times)
    return times


def measure(seed):
    large = simulated(1000, 100, seed).to_study()
    shots = [photo((640, 480), seed + number) for number in range(10)]
    cards = tuple(
        replace(c, photo=shots[n % 10] + c.id.encode()) for n, c in enumerate(large.cards)
    )
    studies = {
        "356 cards, no sorts": replace(large, cards=large.cards[:356], participants=()),
        "356 photos, no sorts": replace(large, cards=cards[:356], participants=()),
        "1,000 photos, 100 sorts": replace(large, cards=cards),
    }
    with tempfile.TemporaryDirectory() as folder:
        app = Driver(Path(folder))
        for number, (size, study) in enumerate(studies.items()):
            times = entry_times(app, study, f"{number}.pilewise")
            job, slow = "Enter to saved and painted", statistics.quantiles(times, n=20)[-1]
            yield Row(f"{job}, median", size, statistics.median(times), under_seconds=0.03)
            yield Row(f"{job}, 95th percentile", size, slow, under_seconds=0.03)
        app.close()
        camera = photo((4000, 3000), seed)
        for number in range(40):
            (Path(folder) / f"{number}.jpg").write_bytes(camera)
        seconds = best_time(lambda: read_photos(Path(folder)), repeats=1)
        yield Row("importing a photo", "12 megapixels", seconds / 40)
