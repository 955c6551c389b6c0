"""From Open to each main view, in a fresh process"""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

from engine.examples.simulation import simulate
from engine.examples.studies import simulated_faces
from engine.store.study_file import StudyFile
from tests.benchmarks.bench_sizes import run
from tests.benchmarks.harness import Row


def measure(seed):
    study = simulate(356, 25, unrecorded=22, seed=seed).piles.to_study()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "study.pilewise"
        StudyFile.create(path, replace(study, cards=simulated_faces().cards))
        for page in ("Findings", "Enter", "Pairs", "Vectors", "Map"):
            output, _, megabytes = run("tests.benchmarks.tour", path, "first view", page)
            seconds = sum(step[0] for step in json.loads(output).values())
            job = f"Open, then {page} ({megabytes:.0f} MB)"
            yield Row(
                job, "356 photos by 25", seconds, under_seconds=2 if page == "Findings" else 0.5
            )
