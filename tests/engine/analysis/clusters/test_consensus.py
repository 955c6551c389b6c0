from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given

from engine.analysis.clusters.climbing import Climber
from engine.analysis.clusters.consensus import Stability, consensus, consensus_with, stability
from engine.analysis.clusters.consensus_piles import consensus_piles
from engine.examples.simulation import simulate
from engine.model.errors import NotEnoughData, TooLarge
from engine.model.piles import Piles
from tests.support.agreement import adjusted_rand_with
from tests.support.studies import (
    DEGENERATE,
    REFERENCE_NAMES,
    agreeing_piles,
    random_piles,
    reference,
    small_piles,
)


def score(piles, partition):
    return np.nanmean(adjusted_rand_with(piles, partition))


def all_partitions(n):
    found = [[0]]
    for _ in range(n - 1):
        found = [[*start, group] for start in found for group in range(max(start) + 2)]
    return found


@pytest.mark.parametrize("name", REFERENCE_NAMES)
def test_at_least_as_good_as_freesortr(name):
    piles, results = reference(name)
    found, expected = consensus(piles), results["consensus"]
    assert found.mean_adjusted_rand > expected["best_mean_adjusted_rand"] - 1e-8
    assert found.numbers() == expected["partition"]


@given(small_piles(cards=(2, 5)))
def test_small_studies_get_the_best_of_all_partitions(piles):
    assume(piles.recorded.sum(axis=0).max() > 1)
    found = consensus(piles)
    assert found.mean_adjusted_rand == pytest.approx(score(piles, found.pile))
    best = max(score(piles, partition) for partition in all_partitions(piles.n))
    assert found.mean_adjusted_rand == pytest.approx(best)


def test_no_single_move_improves_it():
    piles = simulate(40, 12, unrecorded=100).piles
    found = consensus(piles)
    for card, pile in np.ndindex(piles.n, found.count + 1):
        moved = np.where(np.arange(piles.n) == card, pile, found.pile)
        assert score(piles, moved) < found.mean_adjusted_rand + 1e-9


def test_unrecorded_cards_are_never_a_pile():
    truth = np.arange(60) % 4
    seen = np.random.default_rng(1).random((60, 30)) < 0.3
    found = consensus(Piles.from_codes(np.where(seen, truth[:, None], -1)))
    assert found.pile.tolist() == truth.tolist()
    assert found.mean_adjusted_rand == pytest.approx(1)


def test_stability_tells_a_real_pile_from_chance_ones():
    codes = random_piles(40, 20).codes.copy()
    codes[:8] = 4
    found = stability(Piles.from_codes(codes))
    assert found.piles[0] == 1
    assert (found.cards[:8] == 1).all()
    assert found.piles[1:].mean() < 0.6


def test_no_pile_of_pure_noise_is_called_stable():
    found = consensus_piles(random_piles(8, 10))
    assert "perhaps chance" in found.heading(0)
    assert set(found.table().verdict) <= {"perhaps chance", "no agreed home"}
    assert "random" in found.verdict.text


def test_too_many_piles_are_refused_at_once():
    with pytest.raises(TooLarge, match="30,000,000"):
        consensus(Piles.from_codes(np.tile(np.arange(2000)[:, None], 10)))


@pytest.mark.parametrize("copies", [1, 3])
@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_studies_give_piles_or_a_reason(name, copies):
    piles = Piles.from_codes(np.tile(DEGENERATE[name], copies))
    if piles.recorded.sum(axis=0).max(initial=0) < 2:
        with pytest.raises(NotEnoughData):
            consensus(piles)
        return
    found = consensus_piles(piles)
    assert (found.consensus.pile >= 0).tolist() == piles.recorded.any(axis=1).tolist()
    assert found.table()["size"].sum() == found.card_table()["pile"].notna().sum()
    assert (found.stability is None) == (piles.m < 5)


def partitions(count):
    found = [[0]]
    for _ in range(count - 1):
        found = [[*own, group] for own in found for group in range(max(own) + 2)]
    return np.array(found)


def test_with_a_given_number_of_piles_it_is_the_best_of_all_partitions(beer):
    every, climber = partitions(beer.n), Climber(beer, np.ones(beer.m))
    scores = np.array([climber.partition(groups).score for groups in every])
    for count in range(1, 9):
        found = consensus_with(beer, count)
        assert found.count == count
        assert found.mean_adjusted_rand == pytest.approx(
            scores[every.max(axis=1) == count - 1].max()
        )


def test_a_pile_that_falls_in_half_scores_a_half():
    whole, halves = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2], [0, 0, 3, 3, 1, 1, 1, 1, 2, 2, 2, 2]
    piles = Piles.from_codes(np.transpose([whole] * 6 + [halves] * 5))
    found, (first, *_, last) = stability(piles), consensus(piles).pile
    # Two of its four cards then leave, so its cards' mean is its Jaccard index.
    assert found.piles[first] == pytest.approx(found.cards[:4].mean())
    assert (0.6 < found.piles[first] < 0.95, found.piles[last]) == (True, 1)


@pytest.mark.parametrize(
    ("value", "word"), [(0.75, "stable"), (0.74, "doubtful"), (0.6, "doubtful"), (0.59, "unstable")]
)
def test_the_words_for_stability_are_hennigs(value, word):
    found = consensus_piles(agreeing_piles(24, 12), resample=False)
    steady = Stability(np.full(found.consensus.count, value), np.ones(24))
    assert replace(found, stability=steady).word(0) == word
