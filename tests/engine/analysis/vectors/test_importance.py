from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given

from engine.analysis.vectors.bits import bit_text, unpack
from engine.analysis.vectors.importance import important_pairs
from engine.analysis.vectors.pair_vectors import find_vectors, pairs_table
from engine.analysis.vectors.ranking import VectorOptions, rank_vectors
from engine.analysis.vectors.support import find_pool
from engine.model.errors import NotEnoughData
from tests.support.studies import beer_with_gaps, random_piles, small_piles


def test_importance_is_the_mean_dcoeff_over_a_pairs_completions():
    piles, slow = beer_with_gaps(), {}
    for i, j in combinations(range(piles.n), 2):
        one, other = piles.codes[i], piles.codes[j]
        ways = [
            [a != b] if min(a, b) >= 0 else [False, True] for a, b in zip(one, other, strict=True)
        ]
        if len(completions := list(product(*ways))) <= 2:
            dcoeffs = [find_pool(piles).dcoeffs(np.array(bits)) for bits in completions]
            slow[piles.cards[i], piles.cards[j]] = np.mean(dcoeffs)
    found = important_pairs(piles)
    table = found.table()
    assert table.importance.tolist() == pytest.approx(sorted(slow.values(), reverse=True))
    assert table.set_index(["card", "other card"]).importance.to_dict() == pytest.approx(slow)
    assert found.skipped == 28 - len(slow) == 7


def test_pairs_that_few_recorded_are_not_ranked():
    with pytest.raises(NotEnoughData, match="90%"):
        important_pairs(random_piles(10, 40, unrecorded=0.5))


@given(small_piles(participants=(2, 4)))
def test_inverses_are_counted(piles):
    vectors = find_vectors(piles)
    rows = unpack(vectors.words, piles.m)
    texts = set(map(bit_text, rows))
    assert vectors.with_inverse == sum(bit_text(~bits) in texts for bits in rows)


def test_each_vector_is_listed_with_its_best_recorded_pair():
    piles = beer_with_gaps()
    ranking = rank_vectors(piles, VectorOptions(smallest_class=1))
    for place, pair in enumerate(ranking.table_with_pairs().iloc[:, :2].to_numpy().tolist()):
        assert pair == pairs_table(piles, ranking.bits(place)).iloc[0, :2].tolist()
