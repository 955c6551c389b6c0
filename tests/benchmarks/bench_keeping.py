"""Merging, removing and salvaging"""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

from engine.model import edits
from engine.model.history import Change
from engine.model.merging.merge import merge
from engine.model.piles import Piles
from engine.store.salvage import salvage
from engine.store.study_file import StudyFile
from tests.benchmarks.bench_entry import photo
from tests.benchmarks.harness import Row, best_time, simulated
from tests.support.small import edited


def measure(seed):
    with tempfile.TemporaryDirectory() as folder:
        for cards, participants in ((356, 25), (1000, 100), (100, 1000)):
            yield from at_size(Path(folder), simulated(cards, participants, seed).to_study(), seed)


def at_size(folder, study, seed):
    """With a photo for each card, and a line of history for each placement."""
    size, shot = f"{len(study.cards):,} photos × {len(study.rows):,}", photo((640, 480), seed)
    study = edits.attach_photos(study, {card.id: shot + card.id.encode() for card in study.cards})
    lines = [f"{row.key}: Put {card.key} in pile 1" for row in study.rows for card in study.cards]
    path = folder / f"{len(study.cards)}.pilewise"
    file = StudyFile.create(path, study, [Change("2027-01-01", "desk", line) for line in lines])
    yield Row("opening the file", size, best_time(lambda: StudyFile.open(path)))
    other = edited(study, edits.rename, "participants", study.participants[0].id, "Renamed")
    yield Row("merging a copy", size, best_time(lambda: merge(study, other, history=file.history)))
    table = Piles.of(replace(study, participants=study.participants[::-1]))
    table = Piles.from_codes(table.codes, table.cards, Piles.of(study).participants).to_study()
    seconds = best_time(lambda: merge(study, table, from_table=True))
    yield Row("merging a table in another order", size, seconds)
    rest = edited(other, edits.remove, "participants", ["Renamed"])
    for job, changed in (("saving a rename", other), ("saving a removal, with its backup", rest)):
        start = time.perf_counter()
        file.commit(changed)
        yield Row(job, size, time.perf_counter() - start)
    path.write_bytes(bytes(4096) + path.read_bytes()[4096:])
    yield Row("salvaging the file", size, best_time(lambda: salvage(path), repeats=1))
