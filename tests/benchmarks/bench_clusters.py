"""Clusters, DISTATIS and ellipses"""

import tracemalloc

from engine.analysis.clusters.consensus import consensus, stability
from engine.analysis.clusters.tree import card_tree, dendrogram
from engine.analysis.maps.distatis import distatis
from engine.analysis.maps.ellipses import confidence_ellipses
from engine.analysis.maps.mca import MapOptions
from engine.analysis.maps.suggest_lambda import suggest_lambda
from tests.benchmarks.harness import Row, best_time, fresh, peer_time, simulated

PAPER, LARGE = (356, 25), (1000, 100)
JOBS = {
    "DISTATIS": distatis,
    "dendrogram, with its best cut": dendrogram,
    "consensus": consensus,
    "MCA ellipses, 1,000 resamples": confidence_ellipses,
    "DISTATIS ellipses, 1,000 resamples": lambda piles: confidence_ellipses(
        piles, MapOptions(method="distatis")
    ),
    "ellipses at λ = 0.9, 200 resamples": lambda piles: confidence_ellipses(piles, MapOptions(0.9)),
    "consensus with stability": stability,
    "suggest λ": suggest_lambda,
}
# A tenth of the times reported for DistatisR and FreeSortR, which this benchmark does not run.
TARGETS = {
    ("DISTATIS", PAPER): 0.2,
    ("DISTATIS", LARGE): 6,
    ("consensus", PAPER): 0.4,
    ("MCA ellipses, 1,000 resamples", PAPER): 0.7,
    ("DISTATIS ellipses, 1,000 resamples", PAPER): 0.7,
}


def peak_megabytes(work, piles):
    tracemalloc.start()
    work(*fresh(piles)())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def measure(seed):
    for shape in (PAPER, LARGE, (100, 1000)):
        piles, size = simulated(*shape, seed), "{:,} by {:,}".format(*shape)
        ours = best_time(card_tree, fresh(piles))  # like the peer, with no cut
        theirs = peer_time("cardsort_dendrogram.py", piles)
        yield Row("dendrogram, computed", size, ours, "cardsort", theirs, at_least=10)
        for job, work in JOBS.items():
            if shape == PAPER or job in ("DISTATIS", "consensus"):
                seconds = best_time(work, fresh(piles), budget=1)
                memory = f" ({peak_megabytes(work, piles):.0f} MB)" if job == "DISTATIS" else ""
                yield Row(job + memory, size, seconds, under_seconds=TARGETS.get((job, shape)))
