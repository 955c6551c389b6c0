"""The whole benchmark, or the parts named: python -m tests.benchmarks [PART...] [--seed N]"""

import argparse
import os
import platform
import secrets
import tempfile
from importlib import import_module
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as in the program; the peers inherit it
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or a peer would compile its libraries every run
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


def duration(seconds):
    if seconds is None:
        return ""
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def line(row):
    ratio = row.peer_seconds / row.seconds if row.peer_seconds else None
    target, met = "", True
    if row.at_least:
        target, met = f"{row.at_least:g}×", ratio is None or ratio >= row.at_least
    elif row.under_seconds:
        target, met = f"under {duration(row.under_seconds)}", row.seconds < row.under_seconds
    spell = duration if row.unit == "s" else lambda amount: f"{amount:,.0f} {row.unit}"
    peer = f"{row.peer} {spell(row.peer_seconds) or 'could not run here'}" if row.peer else ""
    speed = f"{ratio:,.{2 if ratio < 2 else 1 if ratio < 100 else 0}f}×" if ratio else ""
    cells = (row.job, row.size, spell(row.seconds), peer, speed, target + " MISSED" * (not met))
    return "| " + " | ".join(cells) + " |"


def main():
    parts = sorted(path.stem[6:] for path in Path(__file__).parent.glob("bench_*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--seed", type=int, default=secrets.randbelow(100_000))
    arguments = parser.parse_args()
    print(f"Seed {arguments.seed}, {platform.platform()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as home:
        os.environ["PILEWISE_HOME"] = home
        for part in arguments.parts or parts:
            module = import_module(f"tests.benchmarks.bench_{part}")
            print(f"\n## {module.__doc__}\n")
            if hasattr(module, "report"):  # a part with a table of its own
                module.report(arguments.seed)
            if hasattr(module, "measure"):
                print("| job | size | Pilewise | peer | speed | target |\n" + "| --- " * 6 + "|")
                for row in module.measure(arguments.seed):
                    print(line(row), flush=True)


if __name__ == "__main__":
    main()
