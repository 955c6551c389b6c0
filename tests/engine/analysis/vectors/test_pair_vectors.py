from collections import defaultdict
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given

from engine.analysis.vectors.bits import bit_text, merge_equal, pack, unpack, vector_id
from engine.analysis.vectors.pair_vectors import find_vectors, pairs_of
from engine.analysis.vectors.ranking import VectorOptions, places_with, rank_vectors
from engine.analysis.vectors.support import POOLS, Contingency, find_pool
from engine.model.errors import TooLarge
from engine.model.piles import Piles
from tests.support.studies import beer_with_gaps, random_piles, small_piles


def bits(text):
    return np.array([digit == "1" for digit in text])


def completions(vector):
    return list(product(*[(0, 1) if bit < 0 else (bit,) for bit in vector]))


def slow_vectors(piles):
    """The distinct vectors before completion, and each completed vector's pairs."""
    observed, completed = set(), defaultdict(set)
    for i, k in combinations(range(piles.n), 2):
        rated = zip(piles.codes[i], piles.codes[k], strict=True)
        vector = tuple(-1 if min(a, b) < 0 else int(a != b) for a, b in rated)
        observed.add(vector)
        for whole in completions(vector):
            completed[whole].add((i, k))
    return observed, completed


def slow_dcoeff(x, y):
    m = len(x)
    told_apart = sum(x[i] != x[k] and y[i] != y[k] for i, k in combinations(range(m), 2))
    return Fraction(int(told_apart), (m // 2) * (m - m // 2))


def slow_support(piles, pool, y):
    observed, completed = slow_vectors(piles)
    best = max(min(sum(v), piles.m - sum(v)) for v in completed)
    members = {
        "observed": observed,
        "completed": completed,
        "balanced": [v for v in completed if min(sum(v), piles.m - sum(v)) == best],
    }[pool]
    means = [np.mean([slow_dcoeff(x, y) for x in completions(v)]) for v in members]
    return float(np.mean(means))


@pytest.mark.parametrize(
    ("x", "x_id", "y", "y_id", "told_apart"),
    [
        ("0000001010101100110111111", 350655, "1111110101010011001010000", 350639, 144),
        ("0000001010101100110111111", 350655, "1010101010101010101010101", 11184810, 81),
        ("1111110101010011001000000", 350655, "0010101011010101001101001", 5614185, 78),
    ],
)
def test_the_papers_examples(x, x_id, y, y_id, told_apart):
    table = Contingency.of(bits(x), bits(y))
    assert (vector_id(bits(x)), vector_id(bits(y))) == (x_id, y_id)
    assert table.dcoeff == told_apart / 156
    assert table.ddist == 1 - told_apart / 156


@pytest.mark.parametrize(
    ("gaps", "pool", "count", "supports"),
    [
        (False, "observed", 15, [0.453333, 0.453333, 0.432, 0.421333]),
        (False, "completed", 15, [0.453333, 0.453333, 0.432, 0.421333]),
        (False, "balanced", 15, [0.76, 0.72, 0.68, 0.72]),
        (True, "observed", 32, [0.4, 0.402222, 0.38, 0.382222]),
        (True, "completed", 32, [0.435, 0.4475, 0.4425, 0.4125]),
    ],
)
def test_beer(beer, gaps, pool, count, supports):
    ranking = rank_vectors(beer_with_gaps() if gaps else beer, VectorOptions(pool))
    found = dict(zip(ranking.table()["ID"], ranking.support, strict=True))
    assert (len(ranking.vectors.words), ranking.vectors.balanced_count) == (count, 4)
    assert [found[i] for i in ("182", "361", "181", "158")] == pytest.approx(supports, abs=1e-6)


@given(small_piles())
def test_vectors_and_their_pairs_match_the_slow_way(piles):
    observed, completed = slow_vectors(piles)
    vectors = find_vectors(piles)
    assert len(vectors.words) == len(completed)
    for row, vector in enumerate(unpack(vectors.words, piles.m)):
        key = tuple(vector.astype(int).tolist())
        first, second, _ = pairs_of(piles, vector)
        assert set(zip(first, second, strict=True)) == completed[key]
        assert vectors.pair_counts[row] == len(completed[key])
        assert vectors.recorded[row] == (key in observed)


@pytest.mark.parametrize("pool", POOLS)
@given(piles=small_piles(cards=(2, 5), participants=(2, 5)))
def test_support_matches_the_slow_way(piles, pool):
    if not find_vectors(piles).best_balance:
        assert not len(rank_vectors(piles))
        return
    ranking = rank_vectors(piles, VectorOptions(pool, smallest_class=1))
    for place in (0, len(ranking) - 1):
        y = ranking.bits(place)
        assert ranking.support[place] == pytest.approx(slow_support(piles, pool, y))
        assert ranking.pool.dcoeffs(y).mean() == pytest.approx(ranking.support[place])
    keys = [(-s, vector_id(ranking.bits(p))) for p, s in enumerate(ranking.support)]
    assert keys == sorted(keys)


@pytest.mark.parametrize("participants", [32, 33, 64, 65, 258])
def test_any_number_of_participants(participants):
    piles = random_piles(4, participants, seed=participants, piles=2, unrecorded=0.01 / 4)
    ranking = rank_vectors(piles)
    best = ranking.bits(0)
    assert len(ranking.vectors.words) == len(slow_vectors(piles)[1])
    assert ranking.support[0] == pytest.approx(slow_support(piles, "observed", best.tolist()))
    assert vector_id(best) == min(int(bit_text(best), 2), int(bit_text(~best), 2))


def test_too_many_completions_are_refused_by_name():
    codes = random_piles(6, 30).codes.copy()
    codes[2, :25] = -1
    piles = Piles.from_codes(codes, "abcdef")
    ranking = rank_vectors(piles)
    assert ranking.vectors.recorded.all()
    assert len(ranking.vectors.words) == 10
    assert "c (25)" in ranking.notes[0]
    for pool in ("completed", "balanced"):
        with pytest.raises(TooLarge, match="needs completions"):
            find_pool(piles, pool)


def test_an_incomplete_design_points_to_the_search():
    ranking = rank_vectors(random_piles(20, 60, unrecorded=0.6))
    assert not len(ranking)
    assert "search of all splits" in ranking.notes[-1]


def test_rows_that_share_a_digest_stay_apart():
    mixed = np.array([1], np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    twin = [0, int(mixed[0] ^ mixed[0] >> np.uint64(29))]
    words = np.array([[1, 0], twin] * 3, np.uint64)
    assert len(merge_equal(words)[1]) == 2


def test_packing_round_trips():
    rows = np.random.default_rng(0).random((5, 130)) < 0.5
    assert np.array_equal(unpack(pack(rows), 130), rows)


@pytest.mark.parametrize("participants", [5, 70])
def test_the_candidates_of_a_card_are_those_of_its_pairs(participants):
    piles = random_piles(7, participants, piles=2, unrecorded=0.4 / participants)
    ranking = rank_vectors(piles, VectorOptions(smallest_class=1))
    pairs = [np.r_[pairs_of(piles, ranking.bits(p))[:2]] for p in range(len(ranking))]
    for row, card in enumerate(piles.cards):
        expected = [place for place, cards in enumerate(pairs) if row in cards]
        assert places_with(piles, ranking, card).tolist() == expected


@pytest.mark.parametrize(("people", "gaps"), [(9, 0), (9, 0.2), (40, 0.01), (70, 0)])
def test_the_vectors_do_not_depend_on_how_many_blocks_they_take(monkeypatch, people, gaps):
    whole = find_vectors(random_piles(30, people, unrecorded=gaps))
    monkeypatch.setattr("engine.analysis.vectors.pair_vectors.BLOCK_WORDS", 100)
    parted = find_vectors(random_piles(30, people, unrecorded=gaps))
    for name in ("words", "pair_counts", "examples", "recorded"):
        assert np.array_equal(getattr(whole, name), getattr(parted, name))
