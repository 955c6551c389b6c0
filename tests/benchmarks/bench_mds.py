"""Non-metric MDS: against vegan, and how far sub-decks bend each map"""

import numpy as np
from scipy.spatial import procrustes

from engine.analysis.maps.chosen import chosen_map
from engine.analysis.maps.mca import MapOptions
from engine.analysis.maps.mds import mds
from engine.analysis.maps.methods import METHODS
from engine.analysis.pairs import count_pairs
from engine.model.piles import Piles
from tests.benchmarks.bench_people import real_studies
from tests.benchmarks.harness import Row, best_time, fresh, r_numbers, simulated

# From the same classical start, which is not timed.
MONO_MDS = """
d <- as.dist(as.matrix(x)); y <- cmdscale(sqrt(d))
cat(best(function() fit <<- vegan::monoMDS(d, y)), fit$stress)
"""


def report(seed):
    random, bends = np.random.default_rng(seed), {key: [] for key in METHODS}
    for codes in (each for each in real_studies(seed) if len(each) >= 16):
        n, m = codes.shape
        for _ in range(10):
            places = random.permutation(n)[:, None] / n - np.arange(m) % 3 / 5
            whole, parts = map(
                Piles.from_codes, (codes, np.where(abs(places - 0.3) <= 0.3, codes, -1))
            )
            for key, found in bends.items():
                maps = (chosen_map(p, MapOptions(method=key)).coordinates for p in (whole, parts))
                found.append(procrustes(*maps)[2])
    print("Three sub-decks, each of three fifths of the cards, against the whole:\n")
    print("| method | mean Procrustes disparity | less bent than MCA |\n| --- | --- | --- |")
    for key, found in bends.items():
        print(f"| {key} | {np.mean(found):.2f} | {np.less(found, bends['mca']).mean():.0%} |")
    print()


def measure(seed):
    for cards, people in ((356, 25), (1000, 100)):
        piles = simulated(cards, people, seed)
        seconds, stress = r_numbers(MONO_MDS, 1 - count_pairs(piles).similarity) or (None, np.nan)
        job = f"MDS (stress {mds(piles).stress:.4f}; the peer's {stress:.4f})"
        yield Row(job, f"{cards} by {people}", best_time(mds, fresh(piles)), "monoMDS", seconds, 2)
