"""Sorts that show no sign of agreeing with anyone else's."""

import numpy as np

from engine.analysis.agreement import Sorts, pair_correlations
from engine.analysis.pairs import count_pairs
from engine.model.piles import Array, Piles
from engine.model.progress import Progress, no_progress
from engine.model.settings import DEFAULT_SEED

SHUFFLES, LEVEL = 199, 0.05
FEWEST_CARDS = 13  # with fewer, half of all sincere people would be flagged
CLOSEST = 3  # a minority agrees with a few others, if not with the average
# By Cantelli's inequality, so many standard deviations mean p ≤ LEVEL in any distribution.
CERTAIN = (1 / LEVEL - 1) ** 0.5
FIRST_CARDS = 250


def agree_with_nobody(piles: Piles, progress: Progress = no_progress) -> Array:
    """By sort. One that is too small, or that cannot be compared, is not counted."""
    sorts = Sorts(piles.codes)
    correlations, found = pair_correlations(piles), np.zeros(piles.m, bool)
    for column, person in enumerate(piles.persons):
        progress(column / piles.m)
        rows = np.flatnonzero(piles.recorded[:, column])
        others = (piles.persons != person) & ~np.isnan(correlations[column])
        if len(rows) < FEWEST_CARDS or not others.any():
            continue
        # Most sorts of a large deck show their agreement beyond doubt on a few of its cards.
        if len(rows) > 2 * FIRST_CARDS:
            few = rows[:: len(rows) // FIRST_CARDS]
            if _is_certain(_among_the_others(piles, few, person), piles.codes[few, column]):
                continue
        similarity = _among_the_others(piles, rows, person)
        if not _is_certain(similarity, piles.codes[rows, column]):
            found[column] = not _beats_shuffles(sorts, column, rows, others, similarity)
    return found


def _is_certain(similarity: Array, sort: Array) -> bool:
    return _deviations_above_chance(similarity, sort) >= CERTAIN


def _among_the_others(piles: Piles, rows: Array, person: int) -> Array:
    """Their similarities of these cards, less their mean, and 0 where there is none."""
    counts = count_pairs(piles)
    together, recorded = (
        (each if len(rows) == piles.n else each[rows][:, rows]).astype(np.float32)
        for each in (counts.together, counts.recorded)
    )
    for own in piles.codes[rows][:, piles.persons == person].T:
        together -= (own[:, None] == own) & (own >= 0)
        recorded -= np.outer(own >= 0, own >= 0)
    np.fill_diagonal(recorded, 0)
    known = recorded > 0
    similarity = together / np.maximum(np.float32(1), recorded) * known
    return similarity - known * np.float32(similarity.sum() / max(1, known.sum()))


def _deviations_above_chance(similarity: Array, codes: Array) -> float:
    """Of the sum over the joined pairs, by Mantel's exact variance. Its mean is 0."""
    n, mates = len(codes), np.bincount(codes)[codes] - 1.0
    joined, sums = mates.sum(), similarity.sum(axis=1, dtype=float)
    squares = float(np.vdot(similarity, similarity))
    # Two pairs are the same, share one card, or share none.
    sharing, shared = mates @ (mates - 1), sums @ sums - squares
    rest = (joined**2 - 2 * joined - 4 * sharing) * (-2 * squares - 4 * shared)
    variance = 2 * joined * squares + (4 * sharing * shared + rest / (n - 3)) / (n - 2)
    spread = max(1e-12, variance / (n * (n - 1))) ** 0.5
    return float((similarity * (codes[:, None] == codes)).sum() / spread)


def _beats_shuffles(
    sorts: Sorts, column: int, rows: Array, others: Array, similarity: Array
) -> bool:
    own, random = sorts.codes[column].copy(), np.random.default_rng(DEFAULT_SEED)

    def agreement() -> Array:
        found = np.concatenate([crossing.correlation() for _, crossing in sorts.crossings(own)])
        closest = np.sort(np.nan_to_num(found[others]))[-CLOSEST:]
        return np.array([similarity[own[rows, None] == own[rows]].sum(), closest.sum()])

    observed, matched = agreement(), np.ones(2)
    for _ in range(SHUFFLES):
        own[rows] = random.permutation(own[rows])
        matched += agreement() >= observed - 1e-5
        if matched.min() > LEVEL * (SHUFFLES + 1):
            return False
    return True
