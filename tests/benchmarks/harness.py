"""Timing the product beside a peer, in one run. A `bench_*.py` yields rows from `measure()`."""

import json
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from engine.examples.simulation import simulate
from engine.model import edits

PEERS = Path(__file__).with_name("peers")


@dataclass
class Row:
    job: str
    size: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    at_least: float | None = None  # the target, as peer's time over ours
    under_seconds: float | None = None  # or as a time
    unit: str = "s"


def best_time(work, prepare=lambda: (), repeats=5, budget=3.0):
    """The quickest of a few runs of `work(*prepare())`; preparing is not timed."""
    times, started = [], time.perf_counter()
    while len(times) < repeats and (not times or time.perf_counter() - started < budget):
        arguments = prepare()
        start = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - start)
    return min(times)


def simulated(cards, participants, seed, unrecorded_share=0.0):
    gaps = round(unrecorded_share * cards * participants)
    return simulate(cards, participants, unrecorded=gaps, seed=seed).piles


def fresh(piles):
    """A `prepare` that gives the same piles with nothing remembered."""
    return lambda: (replace(piles, memory={}),)


def peer_command(script, python):
    """A script in `peers/` names its own packages, and runs in an environment of its own."""
    uv = next((Path(__file__).parents[2] / ".work" / "uv").glob("*/uv*")).with_name("uv")
    return [str(uv), "run", "-q", "--no-project", "--python", python, "--script", PEERS / script]


def peer_time(script, piles, *arguments, python="3.11"):
    """The script gets the path of a .npy of pile codes, and prints its time in seconds."""
    with tempfile.TemporaryDirectory() as folder:
        np.save(codes := Path(folder) / "codes.npy", piles.codes)
        command = [*peer_command(script, python), codes, *arguments]
        done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        print(f"{script} did not run: {done.stderr.strip()[-300:]}", file=sys.stderr)
        return None
    return json.loads(done.stdout.splitlines()[-1])


def r_numbers(code, matrix):
    """What R prints for a matrix `x`, or None where R or a package is missing."""
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(path := Path(folder) / "x.txt", matrix)
        best = 'best <- function(f) min(replicate(5, system.time(f())[["elapsed"]]))'
        script = f"x <- read.table(commandArgs(TRUE)[1]); {best}; {code}"
        try:
            printed = subprocess.check_output(["Rscript", "-e", script, path], text=True)
        except (OSError, subprocess.CalledProcessError):
            return None
    return [float(word) for word in printed.split()]


def described(piles, seed):
    """As a study with labels, and with attributes of its cards and its people."""
    random = np.random.default_rng(seed)
    labels = [[f"word {k}" for k in random.integers(500, size=len(own))] for own in piles.labels]
    study = replace(piles, labels=labels).to_study()
    for roster in ("cards", "participants"):
        for name in ("first", "second"):
            texts = {each.id: "ab"[random.integers(2)] for each in edits.members(study, roster)}
            study = edits.with_attribute(study, roster, name, texts)
    return study


def write_clean_table(piles, folder):
    rows = [("card", *piles.participants)]
    rows += [
        (card, *(str(code + 1) if code >= 0 else "" for code in codes))
        for card, codes in zip(piles.cards, piles.codes.tolist(), strict=True)
    ]
    (path := folder / "table.csv").write_text("\n".join(map(",".join, rows)), encoding="utf-8")
    return path
