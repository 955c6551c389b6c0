import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.support.ordinary.files import VERDICTS, verdict, write_any

count, first = map(int, sys.argv[1:3])
tally = Counter()
for seed in range(first, first + count):
    with tempfile.TemporaryDirectory() as folder:
        sample = write_any(seed, Path(folder))
        outcome, message = verdict(sample)
    tally[outcome] += 1
    if outcome != "right":
        print(outcome, seed, sample.layout, sample.habits, message)
print(", ".join(f"{tally[name]:,} {name}" for name in VERDICTS))
