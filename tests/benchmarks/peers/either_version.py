"""Seconds for a job on a study, in whichever version of Pilewise is the working folder."""

import shutil
import sys
import timeit
from pathlib import Path

from engine.analysis.clusters.consensus import stability
from engine.analysis.rough.deck import smaller_deck
from engine.analysis.vectors.ranking import rank_vectors
from engine.model.piles import Piles
from engine.store.study_file import StudyFile

job, path = sys.argv[1], Path(sys.argv[2])
piles = Piles.of(StudyFile.open(path).study)
if job == "stability":
    print(timeit.timeit(lambda: stability(piles), number=1))
elif job == "deck":
    bits = rank_vectors(piles).bits(0)
    print(timeit.timeit(lambda: smaller_deck(piles, bits, 30), number=1))
else:
    from tests.benchmarks.bench_map_page import frame_time
    from tests.support.driver import Driver

    app = Driver()
    app.window.open_file(Path(shutil.copy(path, path.with_stem("dragged"))))
    app.visit("Map")
    print(min(frame_time(app) for _ in range(3)))
    app.close()
