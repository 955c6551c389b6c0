"""Pairs, vectors and the map"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from engine.analysis.maps.mca import MapOptions, continuum_of, map_cards
from engine.analysis.pairs import count_pairs
from engine.analysis.vectors.bits import pack
from engine.analysis.vectors.pair_vectors import Ratings, Vectors
from engine.analysis.vectors.ranking import rank
from engine.analysis.vectors.support import pool_of
from tests.benchmarks.harness import (
    PEERS,
    Row,
    best_time,
    fresh,
    peer_command,
    peer_time,
    r_numbers,
    simulated,
    write_clean_table,
)

FACTOMINER = "x[] <- lapply(x, factor); cat(best(function() FactoMineR::MCA(x, 2, graph = FALSE)))"
SLIDER = np.linspace(0.05, 1, 20)


def measure(seed):
    for shape in ((356, 25), (1000, 100)):
        piles, size = simulated(*shape, seed), "{:,} by {:,}".format(*shape)
        prince = ("prince", peer_time("prince_mca.py", piles))
        yield Row("plain MCA from piles", size, best_time(map_cards, fresh(piles), 9), *prince, 2)
        (factominer,) = r_numbers(FACTOMINER, piles.codes) or (None,)
        ours = best_time(map_cards, fresh(piles), 9)
        yield Row("plain MCA from piles", size, ours, "FactoMineR", factominer, 2)
        continuum_of(piles, False)
        drag = best_time(lambda p=piles: [map_cards(p, MapOptions(lam)) for lam in SLIDER])
        yield Row("a step of the λ slider", size, drag / len(SLIDER), *prince, 5)
        cardy = ("cardy", peer_time("cardy_pairs.py", piles, python="3.12"))
        yield Row("pair counts", size, best_time(count_pairs, fresh(piles)), *cardy, 10)
        yield whole_process(piles, size)
    yield ranking(seed)


def whole_process(piles, size):
    def run(*command):
        return best_time(lambda: subprocess.run(command, check=True, capture_output=True), budget=6)

    asking = [*peer_command("prince_mca.py", "3.11"), "--interpreter"]
    python = subprocess.run(asking, capture_output=True, text=True).stdout.strip()
    with tempfile.TemporaryDirectory() as folder:
        table = write_clean_table(piles, Path(folder))
        ours = run(sys.executable, "-m", "app", "map", table, "--json")
        theirs = run(python, PEERS / "prince_mca.py", table) if python else None
    return Row("`pilewise map`, the whole process", size, ours, "a prince script", theirs, 2)


def ranking(seed):
    """Random vectors in the paper's numbers, since its own are not public."""
    random, count, balanced = np.random.default_rng(seed), 28_379, 1705
    ones = np.r_[random.integers(12, 14, balanced), random.integers(14, 25, count - balanced)]
    bits = random.permuted(np.arange(25) < ones[:, None], axis=1)
    words, signs = pack(bits), np.where(bits, np.float32(1), np.float32(-1))
    out = np.zeros((balanced, count), np.float32)
    direct = best_time(lambda: np.matmul(signs[:balanced], signs.T, out=out))

    def vectors():
        observed = Ratings(words, np.zeros_like(words))
        once, recorded = np.ones(count, int), np.ones(count, bool)
        return (Vectors((), 25, observed, words, once, once, recorded, ""),)

    ours = best_time(lambda given: rank(given, pool_of(given, "observed")), vectors, 9)
    return Row("ranking, given the vectors", "1,705 by 28,379", ours, "direct product", direct, 10)
