import numpy as np
import pytest
from hypothesis import given
from scipy.stats import pointbiserialr

from engine.analysis.vectors.pile_count import follows_pile_count
from engine.model.piles import Piles
from tests.support.studies import small_piles


def with_pile_counts(*counts):
    return Piles.from_codes(
        np.column_stack([np.arange(40) % k if k else [-1] * 40 for k in counts])
    )


def test_it_is_the_correlation_with_the_log_of_the_pile_count():
    counts, bits = [3, 5, 9, 20, 30, 25] * 2, np.array([0, 0, 0, 1, 1, 1] * 2, bool)
    link = follows_pile_count(with_pile_counts(*counts), bits)
    assert link.correlation == pytest.approx(pointbiserialr(bits, np.log(counts))[0])
    assert "mostly follows" in link.verdict.text
    assert "piles 5.7 in class 0 and 25.0 in class 1" in link.verdict.text


def test_or_with_the_share_of_pairs_joined_where_that_is_larger():
    even, lumped = np.arange(40) % 5, np.minimum(np.arange(40), 4)
    link = follows_pile_count(Piles.from_codes(np.transpose([lumped, even] * 5)), np.arange(10) % 2)
    assert link.correlation == pytest.approx(1)
    assert link.verdict.is_clear
    assert "pairs joined 81% in class 0 and 18% in class 1" in link.verdict.text


def test_a_partial_link_is_told_from_one_among_too_few():
    counts, bits = [3, 5, 9, 14, 5, 9, 14, 20], np.arange(8) > 3
    assert follows_pile_count(with_pile_counts(*counts), bits).verdict.evidence == "unknown"
    link = follows_pile_count(with_pile_counts(*counts * 5), np.tile(bits, 5))
    assert "partly follows" in link.verdict.text


def test_an_unrelated_split_is_called_so():
    link = follows_pile_count(with_pile_counts(3, 30, 3, 30, 0), np.array([0, 0, 1, 1, 1], bool))
    assert link.correlation == pytest.approx(0)
    assert "mostly" not in link.verdict.text
    assert "little to do" in link.verdict.text


@given(small_piles())
def test_it_is_a_correlation_or_none_but_never_nan(piles):
    correlation = follows_pile_count(piles, np.arange(piles.m) % 2 == 1).correlation
    assert correlation is None or abs(correlation) <= 1
