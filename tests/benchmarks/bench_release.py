"""Against version 0.1, which is taken from the repository's history"""

import json
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from engine.analysis.clusters.consensus import stability
from tests.benchmarks.bench_sizes import run
from tests.benchmarks.harness import PEERS, Row, simulated, write_clean_table

RELEASE, HERE = "35947ce", Path(__file__).parents[2]
PAGES = ("Pairs", "Vectors", "Rules", "Strategies", "Map", "Clusters")  # those that both have


def measure(seed):
    with tempfile.TemporaryDirectory() as scratch:
        (old := Path(scratch, "release")).mkdir()
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=HERE)
        subprocess.run(["tar", "x"], input=archive, cwd=old, check=True)
        subprocess.run([sys.executable, "-m", "compileall", "-q", old, HERE / "engine"], check=True)

        def row(job, shape, measured, at_least, gaps=0.0, rounds=2, unit="s"):
            table = write_clean_table(simulated(*shape, seed, gaps), Path(scratch))
            run(
                "app",
                "convert",
                table,
                study := table.with_suffix(".pilewise"),
                "--force",
                tree=old,
            )
            tries = [[measured(tree, study) for tree in (HERE, old)] for _ in range(rounds)]
            ours, theirs = map(min, zip(*tries, strict=True))
            size = "{:,} by {:,}".format(*shape) + f", {gaps:.0%} unrecorded" * bool(gaps)
            return Row(job, size, ours, "0.1", theirs, at_least, unit=unit)

        yield row("the default report, as a command", (356, 25), _report, 2)
        yield row("the default report, as a command", (1000, 100), _report, 2.5)
        yield row("pile stability", (1000, 100), _job("stability"), 4)
        chances = [time.perf_counter()]
        stability(
            simulated(1000, 100, seed), progress=lambda _: chances.append(time.perf_counter())
        )
        wait = max(b - a for a, b in pairwise(chances))
        yield Row("the longest wait for Cancel in it", "1,000 by 100", wait, under_seconds=1)
        yield row("the smaller deck", (3560, 25), _job("deck"), 4)
        yield row("a frame of the λ slider", (356, 25), _job("frame"), 1.5, rounds=4)
        for gaps in (0, 0.01, 0.5):
            yield row("peak memory of the window", (3560, 25), _memory, 2, gaps, 1, "MB")


def _report(tree, study):
    return run("app", "report", study, study.with_suffix(".html"), "--force", tree=tree)[1]


def _memory(tree, study):
    return run("tests.benchmarks.tour", study, "whole", *PAGES, tree=tree)[2]


def _job(name):
    command = [sys.executable, "-c", (PEERS / "either_version.py").read_text("utf-8"), name]
    return lambda tree, study: json.loads(subprocess.check_output([*command, study], cwd=tree))
