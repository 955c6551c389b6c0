"""What a split scores when it is found in the same way in sorts that share nothing.

Holding out protects the rules and the deck. It cannot protect a split that everyone helped to find.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from engine.analysis.resampling import Shuffler
from engine.analysis.rough.attributes import BIN_STARTS, find_candidates
from engine.analysis.rough.check import ShuffledCheck, Trial, halve, held_out_trials, mean_of
from engine.analysis.rough.choice import Best, Group, Min, Mined, group_split
from engine.analysis.rough.deck import deck_accuracy
from engine.analysis.rough.deck_order import Kinds
from engine.analysis.search.all_splits import best_split_quickly
from engine.analysis.strategies.groups import StrategyOptions
from engine.analysis.vectors.ranking import VectorOptions, rank_vectors
from engine.model.errors import PilewiseError
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage

MOST_CARDS = 1_500  # more take much memory, and change the figure less than another shuffle would
HALVINGS = 2  # of each shuffle
# Up to so many ratings of pairs, so many shuffles.
SHUFFLES = ((200_000, 10), (5_000_000, 4), (np.inf, 1))
_one_at_a_time = threading.Lock()  # two splits are often checked at once, in twice the memory


@dataclass(frozen=True)
class Recipe:
    """How a split was found."""

    choice: Mined
    vectors: VectorOptions
    strategies: StrategyOptions
    seed: int


def shuffle_count(piles: Piles) -> int:
    return next(count for most, count in SHUFFLES if piles.n**2 * piles.m / 2 <= most)


@remembered
def shuffled_check(
    piles: Piles, recipe: Recipe, baseline: float, *, progress: Progress = no_progress
) -> ShuffledCheck | None:
    """None where shuffled sorts give no such split, or no rule.

    Their classes are often far more uneven than the study's, which alone would raise the accuracy.
    So the larger is given the weight `baseline`, its share in the study's own split.
    """
    by_bin: list[list[float | None]] = [[] for _ in BIN_STARTS]
    random = np.random.default_rng(recipe.seed)
    piles, _ = _within_the_limit(piles, (), recipe.seed)

    def score(shuffled: Piles, bits: Array, step: Progress) -> None:
        candidates = find_candidates(shuffled, progress=stage(step, 0, 0.2))
        shuffled.memory.clear()  # the vectors, which are large
        candidates = candidates.for_split(bits)
        weight_of_class_1 = baseline if bits.mean() > 0.5 else 1 - baseline
        for done in range(HALVINGS):
            part = stage(step, 0.2 + 0.8 * done / HALVINGS, 0.2 + 0.8 * (done + 1) / HALVINGS)
            trials = held_out_trials(candidates, bits, halve(shuffled, bits, random), part)
            for scores, trial in zip(by_bin, trials, strict=True):
                scores.append(_weighted(trial, weight_of_class_1))

    with _in_turn(progress):
        for found in _shuffled_splits(piles, recipe, progress):
            score(*found)
    if (accuracy := mean_of([score for scores in by_bin for score in scores])) is None:
        return None
    means = np.array([mean_of(scores) for scores in by_bin], float)
    return ShuffledCheck(means, accuracy)


@remembered
def shuffled_deck(
    piles: Piles, recipe: Recipe, size: int, kinds: Kinds = (), *, progress: Progress = no_progress
) -> float | None:
    """The held-out accuracy of a smaller deck."""
    piles, kinds = _within_the_limit(piles, kinds, recipe.seed)
    splits = _shuffled_splits(piles, recipe, progress)
    with _in_turn(progress):
        found = [deck_accuracy(p, bits, size, recipe.seed, kinds, step) for p, bits, step in splits]
    return mean_of(found)


def _within_the_limit(piles: Piles, kinds: Kinds, seed: int) -> tuple[Piles, Kinds]:
    if piles.n <= MOST_CARDS:
        return piles, kinds
    rows = np.sort(np.random.default_rng(seed).choice(piles.n, MOST_CARDS, replace=False))
    return piles.subset(rows), tuple(tuple(own[row] for row in rows) for own in kinds)


@contextmanager
def _in_turn(progress: Progress) -> Iterator[None]:
    while not _one_at_a_time.acquire(timeout=0.05):
        progress(0)
    try:
        yield
    finally:
        _one_at_a_time.release()


def _weighted(trial: Trial | None, weight_of_class_1: float) -> float | None:
    zero, one = trial.by_class if trial else (None, None)
    return None if zero is None or one is None else zero + weight_of_class_1 * (one - zero)


def _shuffled_splits(
    piles: Piles, recipe: Recipe, progress: Progress
) -> Iterator[tuple[Piles, Array, Progress]]:
    """Each with the progress that is left for it."""
    shuffler, random = Shuffler(piles), np.random.default_rng(recipe.seed)
    count = shuffle_count(piles)
    for done in range(count):
        shuffled, step = shuffler.piles(random), stage(progress, done / count, (done + 1) / count)
        try:
            bits = _found_again(shuffled, recipe, stage(step, 0, 0.3))
        except PilewiseError:
            continue
        if bits.any() and not bits.all():
            yield shuffled, bits, stage(step, 0.3, 1)
        shuffled.memory.clear()  # its results refer back to it, and are large


def _found_again(piles: Piles, recipe: Recipe, progress: Progress) -> Array:
    if isinstance(recipe.choice, Group):
        split = group_split(piles, recipe.choice, recipe.strategies, progress)
        return split.bits(piles.participants)
    if recipe.choice != Best():
        ranking = rank_vectors(piles, recipe.vectors, progress=stage(progress, 0, 0.5))
        if len(ranking):  # shuffled sorts often have a single candidate, which is then Min too
            return ranking.bits(-1 if recipe.choice == Min() else 0)
    return best_split_quickly(piles, recipe.vectors.pool, stage(progress, 0.5, 1))
