import numpy as np
import pytest

from engine.analysis.chance import against_chance
from engine.analysis.clusters.consensus import stability
from engine.analysis.maps.ellipses import confidence_ellipses
from engine.analysis.maps.suggest_lambda import suggest_lambda
from engine.analysis.resampling import Shuffler, bootstrap, deal_folds, people_among
from engine.analysis.rough import check, deck
from engine.examples.simulation import simulate
from engine.model.errors import NotEnoughData
from engine.model.piles import Piles
from tests.support.studies import random_piles


def repeated(piles, times=2):
    """Everyone makes the very same sort again."""
    return Piles.from_codes(np.tile(piles.codes, times), persons=np.tile(np.arange(piles.m), times))


ONCE = simulate(24, 10, seed=3).piles
TWICE = repeated(ONCE)


def together(by_sort):
    return np.array_equal(by_sort[..., :10], by_sort[..., 10:])


def test_draws_and_folds_keep_a_person_whole():
    random = np.random.default_rng(1)
    times, folds = bootstrap(TWICE, 50, random), deal_folds(TWICE, 5, random, TWICE.persons < 5)
    assert together(times)
    assert together(folds)
    assert set(times.sum(axis=1)) == {20}
    assert sorted(folds[:5]) == sorted(folds[5:10]) == [0, 1, 2, 3, 4]
    assert people_among(TWICE, np.arange(20) % 10 < 3) == 3


def test_a_shuffle_keeps_gaps_pile_sizes_and_a_persons_own_agreement():
    piles = repeated(random_piles(30, 10, unrecorded=0.3))
    codes = Shuffler(piles).codes(np.random.default_rng(1))
    assert together(codes)
    assert np.array_equal(codes < 0, ~piles.recorded)
    assert np.array_equal(np.sort(codes, axis=0), np.sort(piles.codes, axis=0))
    assert (codes != piles.codes).mean() > 0.3


def test_agreeing_with_oneself_does_not_beat_chance():
    noise = [repeated(random_piles(20, 6, seed), 3) for seed in range(8)]
    assert sum(against_chance(piles).is_clear for piles in noise) <= 1
    assert all(against_chance(Piles.from_codes(piles.codes)).is_clear for piles in noise)


def test_a_repeated_sort_makes_nothing_look_surer():
    once, twice = (confidence_ellipses(piles, resamples=300).shapes for piles in (ONCE, TWICE))
    assert np.trace(twice.sum(axis=0)) == pytest.approx(np.trace(once.sum(axis=0)), rel=0.15)
    assert stability(TWICE).piles.mean() == pytest.approx(stability(ONCE).piles.mean(), abs=0.08)


def test_nobody_is_tested_on_their_own_other_sort(monkeypatch):
    trainings, bits = [], TWICE.persons % 2 == 0
    run_trial, classified = check.run_trial, deck.classified
    monkeypatch.setattr(check, "run_trial", lambda *a: trainings.append(a[-1]) or run_trial(*a))
    monkeypatch.setattr(deck, "classified", lambda *a: trainings.append(a[-1]) or classified(*a))
    check.check_split(TWICE, bits)
    count = len(trainings)
    deck.smaller_deck(TWICE, bits, 8)
    assert 0 < count < len(trainings)
    assert together(np.array(trainings))


def test_many_sorts_of_few_people_are_too_few():
    few = repeated(ONCE.subset(columns=range(3)), 4)
    assert stability(few) is None
    for analysis in (confidence_ellipses, suggest_lambda):
        with pytest.raises(NotEnoughData, match="people"):
            analysis(few)


def test_a_persons_sorts_are_drawn_together_wherever_they_stand():
    persons = [2, 0, 0, 1, 2, 3, 3, 3]
    piles = Piles.from_codes(np.zeros((2, 8)), persons=persons)
    times = bootstrap(piles, 50, np.random.default_rng(0))
    assert np.array_equal(times, times[:, [persons.index(own) for own in persons]])
    assert (times[:, [0, 1, 3, 5]].sum(axis=1) == 4).all()
