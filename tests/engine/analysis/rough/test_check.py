from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given

from engine.analysis.rough import attributes
from engine.analysis.rough.attributes import Pair, find_candidates
from engine.analysis.rough.check import check_split, run_trial
from engine.analysis.rough.explanation import explain
from engine.analysis.vectors.bits import unpack
from engine.analysis.vectors.pair_vectors import find_vectors
from engine.analysis.vectors.support import Contingency
from engine.examples.simulation import simulate
from engine.model.errors import NotEnoughData
from engine.model.piles import Piles
from tests.support.studies import DEGENERATE, random_piles, small_piles


def ratings(piles, pair):
    first, second = piles.codes[piles.row[pair.first]], piles.codes[piles.row[pair.second]]
    return np.where(first == second, -1, 1) * (np.minimum(first, second) >= 0)


@pytest.mark.parametrize("ones", [5, 2])
@pytest.mark.parametrize("seen", [11, 6])
def test_bins_hold_the_highest_vectors_and_prefer_recorded_ones(ones, seen, monkeypatch):
    monkeypatch.setattr(attributes, "CHUNK", 100)
    piles = random_piles(50, 11, piles=2, unrecorded=0.02)
    bits, vectors = np.arange(11) < ones, find_vectors(piles)
    signs, rows = np.where(bits, 1, -1), combinations(piles.cards, 2)
    rated = [ratings(piles, Pair(*cards, 0)) for cards in rows]
    own = [r for r in rated if (r * signs >= 0).all() or (r * signs <= 0).all()]
    assert ones == 2 or not all(map(np.all, own))
    expected = [[] for _ in range(20)]
    for x, recorded in zip(unpack(vectors.words, 11), vectors.recorded, strict=True):
        completes_own = any((r * np.where(x, 1, -1) >= 0).all() for r in own)
        if len(set(x == bits)) == 2 and (recorded or not completes_own):
            t = Contingency.of(x[:seen], bits[:seen])
            score = Fraction(t.a * t.d + t.b * t.c, ones * (seen - ones))
            expected[19 - min(19, int(20 * score))].append((float(score), recorded))
    bins = find_candidates(piles).for_split(bits).bins(bits, np.arange(11) < seen)
    for found, wanted in zip(bins, expected[:10], strict=True):
        assert found.available == len(wanted)
        highest = sorted(wanted, reverse=True)[:25]
        assert found.dcoeffs == pytest.approx([score for score, _ in highest])
        assert (~found.guessed).tolist() == [recorded for _, recorded in highest]


def test_held_out_attributes_never_depend_on_the_classes_of_the_test_half():
    candidates = find_candidates(simulate(60, 24, unrecorded=9).piles)
    bits, seen = np.arange(24) % 2 == 1, np.arange(24) < 12
    both = zip(candidates.bins(bits, seen), candidates.bins(bits ^ ~seen, seen), strict=True)
    assert all(np.array_equal(one.values, other.values) for one, other in both)


@pytest.mark.parametrize("unrecorded", [10, 1500])
def test_random_splits_score_near_chance_only_when_held_out(unrecorded):
    random = np.random.default_rng(5)
    checks = [
        check_split(simulate(120, 25, unrecorded=unrecorded, seed=s).piles, random.random(25) < 0.5)
        for s in range(12)
    ]
    assert checks[0].has_unknowns == (unrecorded > 10)
    assert np.nanmean([check.column("accuracy") for check in checks]) > 0.65
    assert 0.42 < np.nanmean([check.column("held_out_accuracy") for check in checks]) < 0.57


@pytest.mark.parametrize("unrecorded", [0, 3000])
def test_a_real_split_of_many_participants_is_found_when_held_out(unrecorded):
    study = simulate(60, 258, unrecorded=unrecorded)
    check = check_split(study.piles, study.strategy == 1)
    assert np.nanmean(check.column("held_out_accuracy")) > 0.62


def test_accuracy_counts_the_covered_and_a_tie_as_half():
    values = np.array([[1, 1], [-1, 1], [1, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]])
    bits = np.array([0, 1, 1, 0, 1, 0, 1], bool)
    trial = run_trial(values, bits, np.arange(7) < 3)
    assert (trial.accuracy, trial.coverage) == (pytest.approx(2 / 3), 3 / 4)
    assert (trial.reduct_length, trial.rules) == (2, 3)
    tied = run_trial(np.array([[1, 1], [-1, -1], [1, -1]]), bits[:3], np.arange(3) < 2)
    assert tied.accuracy == 0.5


def test_the_seed_alone_decides_the_result_and_the_inverse_is_the_same_split():
    study = simulate(60, 25, unrecorded=5)
    bits = study.strategy == 1
    table = check_split(study.piles, bits, 3).table()
    assert table.equals(check_split(study.piles.subset(), ~bits, 3).table())
    assert not table.equals(check_split(study.piles, bits, 4).table())


@pytest.mark.parametrize("unrecorded", [0, 30, 700])
def test_the_rules_in_words_are_true_of_the_sorts(unrecorded):
    study = simulate(60, 25, unrecorded=unrecorded)
    piles, bits = study.piles, study.strategy == 1
    explanation = explain(check_split(piles, bits))
    for values, pair in zip(
        explanation.bin.attributes.values.T, explanation.attribute_pairs, strict=True
    ):
        assert (ratings(piles, pair) != values).sum() == pair.guessed
    rules, table = explanation.rules(), explanation.table()
    word = {-1: "together", 1: "apart"}
    for rule, text in zip(rules, table.rule, strict=True):
        for pair, value in zip(explanation.pairs(), rule.values, strict=True):
            assert not value or f"{pair.first} and {pair.second} are {word[value]}" in text
    if not unrecorded:
        assert (table["class 0"].sum(), table["class 1"].sum()) == (13, 12)


def test_a_vectors_own_pairs_are_shown_but_are_no_attributes(beer):
    bits = np.array(list(f"{182:010b}")) == "1"
    explanation = explain(check_split(beer, bits))
    assert explanation.own_pairs
    for pair in explanation.own_pairs:
        assert len(set((ratings(beer, pair) > 0) == bits)) == 1
        assert pair not in explanation.attribute_pairs


@given(small_piles(participants=(4, 8)))
def test_every_figure_is_a_number_or_missing(piles):
    for bin in check_split(piles, np.arange(piles.m) % 3 == 1).bins:
        assert all(value is None or np.isfinite(value) for value in bin.figures.values())
        if len(bin.attributes):
            assert bin.start - 1e-9 <= bin.figures["mean_dcoeff"] <= bin.start + 0.05 + 1e-9


@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_studies_are_explained(name):
    piles = Piles.from_codes(DEGENERATE[name])
    with pytest.raises(NotEnoughData):
        explain(check_split(piles, np.arange(piles.m) % 2 == 1))


def test_the_summary_promises_new_people_only_the_held_out_figure():
    piles = random_piles(40, 16)
    check = check_split(piles, np.arange(16) % 2)
    held_out = np.mean(
        [t.accuracy for b in check.bins for t in b.held_out if t.accuracy is not None]
    )
    assert f"place {held_out:.0%} of new people rightly" in check.summary
