"""Findings, categories and the proposed structure"""

import numpy as np

from engine.analysis.clusters.categories import categories
from engine.analysis.clusters.groupings import consensus_of
from engine.analysis.clusters.likely_merges import likely_merges
from engine.analysis.clusters.structure import appraise
from engine.analysis.findings import TOPICS, finding, findings
from engine.analysis.resampling import Shuffler
from engine.model.piles import Piles
from tests.benchmarks.bench_people import real_studies
from tests.benchmarks.harness import Row, best_time, described, fresh, simulated

SHUFFLED = 400


def report(seed):
    random, real, clear = np.random.default_rng(seed), real_studies(seed), 0
    for number in range(SHUFFLED):
        piles = Shuffler(Piles.from_codes(real[number % len(real)])).piles(random)
        study = described(piles, seed + number)
        clear += any(each.evidence == "clear" for each in findings(study, Piles.of(study)))
    print(f"Of {SHUFFLED} shuffled studies, {clear / SHUFFLED:.1%} have a clear finding.\n")


def measure(seed):
    for shape in ((356, 25), (1000, 100), (100, 1000), (3560, 25)):
        yield from _rows(described(simulated(*shape, seed), seed), shape)


def _rows(study, shape):
    piles, size = Piles.of(study), "{:,} by {:,}".format(*shape)
    found = consensus_of(study, piles)
    first = next(iter(TOPICS))
    jobs = {
        "the first finding": (lambda piles: finding(study, piles, first), 0.5),
        "all findings": (lambda piles: findings(study, piles), 2),
        "categories, with merges to suggest": (
            lambda piles: likely_merges(categories(piles)),
            None,
        ),
    }
    for job, (work, target) in jobs.items():
        seconds = best_time(work, fresh(piles))
        yield Row(job, size, seconds, under_seconds=target if shape == (356, 25) else None)
    moved = (np.roll(found.pile, step).tolist() for step in range(1, 9))
    seconds = best_time(lambda: appraise(piles, next(moved), found.names))
    yield Row("a structure, after a move", size, seconds)
