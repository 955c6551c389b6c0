from contextlib import suppress
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.analysis.strategies.detail import firmness_of, group_map, telling_pairs
from engine.analysis.strategies.groups import StrategyOptions, find_strategies
from engine.examples.simulation import simulate
from engine.model.errors import NotEnoughData, PilewiseError
from engine.model.piles import Piles
from engine.model.progress import Cancelled
from tests.support import sorters
from tests.support.sorters import placed_rightly
from tests.support.studies import DEGENERATE, random_piles, small_piles

GENERATORS = [sorters.by_prototype, sorters.by_feature, sorters.by_tree, sorters.by_level]


def strategies_of(codes, groups=None):
    return find_strategies(Piles.from_codes(codes), StrategyOptions(groups))


@pytest.mark.parametrize("generator", GENERATORS)
@pytest.mark.parametrize("sizes", [[24], [17, 7], [9, 8, 8]])
def test_planted_groups_and_their_number_are_found(generator, sizes):
    studies = [generator(80, sizes, seed) for seed in range(4)]
    found = [strategies_of(codes) for codes, _ in studies]
    assert [result.count for result in found] == [len(sizes)] * 4
    shares = [placed_rightly(r.group - 1, s[1]) for r, s in zip(found, studies, strict=True)]
    assert np.mean(shares) >= 0.96


def test_an_incomplete_design():
    codes, planted = sorters.by_feature(60, [25, 25], seed=1)
    result = strategies_of(sorters.with_gaps(codes, 0.65, seed=1))
    assert result.count == 2
    assert placed_rightly(result.group - 1, planted) >= 0.96


def test_lumpers_and_splitters_are_one_group():
    few, many = (sorters.by_tree(80, [24], 1, pile_ranges=[r])[0] for r in [(3, 4), (15, 20)])
    result = strategies_of(np.hstack([few[:, :12], many[:, 12:]]))
    assert result.count == 1
    assert "no good reason for more than one group" in result.verdict.text
    assert result.splits() == []


def test_strategies_that_also_differ_in_their_number_of_piles_are_two():
    codes, planted = sorters.by_tree(100, [12, 12], 1, pile_ranges=[(3, 6), (12, 25)])
    assert placed_rightly(strategies_of(codes).group - 1, planted) == 1


@pytest.mark.parametrize("odd_ones", [[0, 1], [0, 0]], ids=["unalike", "alike"])
def test_two_odd_participants_are_atypical_and_no_strategy(odd_ones):
    study = simulate(200, 20)
    codes = np.hstack([study.piles.codes, random_piles(200, 2).codes[:, odd_ones]])
    suggested, asked = strategies_of(codes), strategies_of(codes, 2)
    assert suggested.names(suggested.group == 0) == ["P21", "P22"]
    assert placed_rightly(suggested.group[:20] - 1, study.strategy) == 1
    assert set(asked.group) == {1, 2}
    assert asked.notes == ["Atypical, and placed in the nearest group: 2 participants (P21, P22)."]
    (split,) = suggested.splits()
    assert split.covers(suggested.participants)


def test_someone_between_two_groups_is_the_least_firm():
    codes, planted = sorters.by_feature(60, [10, 10], seed=2, slips=0)
    first, second = (codes[:, planted.tolist().index(group)] % 4 for group in (0, 1))
    piles = Piles.from_codes(np.column_stack([codes, 4 * first + second]))
    firmness = firmness_of(piles, StrategyOptions(2))
    assert (firmness[:20] == 1).all()
    assert firmness[20] < 0.9


def test_groups_in_noise_are_not_firm():
    assert firmness_of(random_piles(40, 20), StrategyOptions(2)).mean() < 0.8


def test_telling_pairs_and_group_maps_follow_the_group():
    first, second = np.arange(12) // 4, np.arange(12) % 3
    piles = Piles.from_codes(np.column_stack([first] * 5 + [second] * 4))
    result = find_strategies(piles)
    assert result.group.tolist() == [1] * 5 + [2] * 4
    expected = {
        (str(i + 1), str(j + 1)): "together" if first[i] == first[j] else "apart"
        for i, j in combinations(range(12), 2)
        if (first[i] == first[j]) != (second[i] == second[j])
    }
    rows = telling_pairs(piles, result, 0).table().to_numpy()
    assert {(row[0], row[1]): row[2] for row in rows} == expected
    points = group_map(piles, result, 1).coordinates
    assert np.allclose(points, points[second])


def run_everything(piles, groups):
    result = find_strategies(piles, StrategyOptions(groups))
    assert np.isfinite(result.positions).all()
    assert result.positions.shape == (piles.m, 2)
    assert result.grouping.members.any(axis=0).all()
    assert len(result.table()) == piles.m
    if groups:
        assert set(result.group) <= set(range(1, groups + 1))
    if result.count > 1:
        assert np.isfinite(telling_pairs(piles, result, 0).inside).all()
    return result


@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_studies_get_a_result_or_an_explanation(name):
    piles = Piles.from_codes(DEGENERATE[name])
    with suppress(NotEnoughData):
        assert run_everything(piles, None).count == 1
        if run_everything(piles, 2).count == 2:
            assert np.isfinite(firmness_of(piles, StrategyOptions(2))).all()


@given(small_piles(cards=(3, 8), participants=(2, 12)), st.sampled_from([None, 1, 2, 3]))
def test_any_small_study(piles, groups):
    with suppress(NotEnoughData):
        run_everything(piles, groups)


def test_too_many_groups_are_refused(beer):
    with pytest.raises(PilewiseError, match="1 to 12"):
        find_strategies(beer, StrategyOptions(13))
    with pytest.raises(NotEnoughData, match="at least 11"):
        find_strategies(beer, StrategyOptions(11))


def test_resampling_can_be_cancelled(beer):
    def progress(fraction):
        if fraction > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        firmness_of(beer, StrategyOptions(2), progress=progress)
