"""Every page and command, at every size"""

import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from engine.store.study_file import StudyFile
from tests.benchmarks.harness import described, simulated, write_clean_table

SHAPES = ((8, 10), (356, 25), (100, 1000), (1000, 100), (3560, 25))
UNRECORDED = (0, 0.01, 0.5)
PAGES = (
    "Findings", "Enter", "Pairs", "Map", "Clusters", "Categories", "Strategies", "Groups",
    "Vectors", "Rules",
)  # fmt: skip
COMMANDS = (
    "summary", "findings", "vectors", "map", "search", "check", "strategies", "distatis", "mds",
    "consensus", "categories", "explain", "compare", "enough", "screen",
)  # fmt: skip
ON_A_STUDY = {"findings": (), "categories": (), "explain": (), "compare": ("--by", "first")}

# A child's own peak: what wait4 reports includes the parent's.
MEASURED = """
import atexit, runpy, sys
atexit.register(lambda: print(open("/proc/self/status").read(), file=sys.stderr))
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""


def run(*arguments, tree=None):
    """A Python module's output (None for a refusal), seconds and peak megabytes. Needs Linux."""
    start = time.perf_counter()
    command = [sys.executable, "-c", MEASURED, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tree)
    assert done.returncode in (0, 2) and "Traceback" not in done.stderr, done.stderr
    megabytes = int(re.search(r"VmHWM:\s*(\d+)", done.stderr)[1]) / 1024
    return None if done.returncode else done.stdout, time.perf_counter() - start, megabytes


def print_row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def print_heading(*cells):
    print_row(*cells)
    print_row(*["---"] * len(cells))


def report(seed):
    with tempfile.TemporaryDirectory() as scratch:
        folder, files = Path(scratch), {}
        for shape in SHAPES:
            for share in UNRECORDED:
                piles, size = simulated(*shape, seed, share), "{:,} by {:,}".format(*shape)
                (own := folder / str(len(files))).mkdir()
                study = StudyFile.create(own / "study.pilewise", described(piles, seed)).path
                files[f"{size}, {share:.0%}"] = study, write_clean_table(piles, own)

        print("Seconds until a page is complete. Stall and memory cover all its tabs too.\n")
        print_heading("size, unrecorded", "Open", *PAGES, "longest stall", "memory")
        for size, (study, _) in files.items():
            output, _, megabytes = run("tests.benchmarks.tour", study, "whole", *PAGES)
            found = json.loads(output)
            times = [f"{seconds:.2f}{'' if shown else '*'}" for seconds, _, shown in found.values()]
            stall, where = max((stall, name) for name, (_, stall, _) in found.items())
            print_row(size, *times, f"{stall * 1000:.0f} ms ({where})", f"{megabytes:.0f} MB")

        print("\nSeconds for each command as a whole process; * is a refusal.\n")
        print_heading("size, unrecorded", *COMMANDS, "report", "memory")
        for size, (study, table) in files.items():
            given = {name: (study, *more) for name, more in ON_A_STUDY.items()}
            runs = [run("app", name, *given.get(name, [table]), "--json") for name in COMMANDS]
            runs.append(run("app", "report", table, table.with_suffix(".html")))
            times = [f"{seconds:.2f}{'*' * (output is None)}" for output, seconds, _ in runs]
            print_row(size, *times, f"{max(megabytes for _, _, megabytes in runs):.0f} MB")
