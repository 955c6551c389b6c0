from itertools import combinations

import numpy as np
import pytest

from engine.analysis.groups.comparison import GroupOptions, compare, compare_by, differences
from engine.analysis.groups.design import design_for
from engine.analysis.groups.kernels import association_kernel, pair_kernel
from engine.analysis.groups.naming import differing_cards, differing_pairs
from engine.analysis.groups.places import shared_map, similarity_difference
from engine.analysis.maps.distatis import compromise_of
from engine.analysis.strategies.groups import find_strategies
from engine.model.errors import NotEnoughData
from engine.model.piles import Piles
from engine.model.progress import no_progress
from engine.model.values import FROM_THE_SORTS
from tests.support import people, sorters
from tests.support.studies import agreeing_piles, random_piles

HALVES = np.repeat(["a", "b"], 12)


def one_population(seed, cards=20, count=24):
    return sorters.by_prototype(cards, [count], seed)[0]


def two_cards_swapped():
    codes = agreeing_piles(20, 24, slips=0.1).codes.copy()
    codes[[0, 1], 12:] = codes[[1, 0], 12:]
    return codes


@pytest.mark.parametrize("case", people.NO_DIFFERENCE)
def test_one_population_seldom_differs_from_itself(case):
    random = np.random.default_rng(0)
    found = [people.NO_DIFFERENCE[case](one_population(seed), random) for seed in range(30)]
    assert sum(each.differs for each in found) <= 3
    assert all(each.design.paired == case.startswith("paired") for each in found)


@pytest.mark.parametrize("case", people.A_FIFTH_MOVED)
def test_moved_cards_are_found(case):
    random = np.random.default_rng(0)
    studies = (one_population(seed, 40, 36) for seed in range(10))
    assert sum(people.A_FIFTH_MOVED[case](codes, random).differs for codes in studies) >= 8


def test_shuffled_sorts_earn_no_verdict_and_name_nothing():
    found = [people.compared(random_piles(20, 24, seed).codes, HALVES) for seed in range(40)]
    assert sum(each.differs for each in found) <= 3
    assert sum(each.pile_verdict().evidence != "none" for each in found) <= 3
    named = differences(next(each for each in found if not each.differs))
    assert named.cards.empty
    assert named.pairs.empty


def test_the_cards_that_moved_are_named_with_their_pairs():
    found = people.compared(two_cards_swapped(), HALVES)
    named = differences(found)
    assert found.verdict.text.startswith("The sorts differ by group (a against b): p ≤ 0.001.")
    assert set(named.cards["card"][:2]) == {"1", "2"}
    assert len(named.pairs) >= 10
    assert all({"1", "2"} & set(pair) for pair in named.pairs[["card", "other card"]].to_numpy())
    assert (abs(named.pairs["together: a"] - named.pairs["together: b"]) > 0.5).all()
    assert (
        similarity_difference(found, 0)[0, 4] > 0.5 > -0.5 > similarity_difference(found, 1)[0, 4]
    )


def test_the_pair_kernel_is_its_definition():
    piles = random_piles(9, 8, unrecorded=0.15, piles=3)
    pairs = np.array([(piles.codes[i], piles.codes[j]) for i, j in combinations(range(9), 2)])
    y = np.where((pairs >= 0).all(axis=1), pairs[:, 0] == pairs[:, 1], np.nan)
    rate = np.nanmean(y, axis=0)
    y = (y - rate) / np.sqrt(rate * (1 - rate))
    y = np.nan_to_num(y - np.nanmean(y, axis=1, keepdims=True))
    found = pair_kernel(piles, design_for(piles, "g", tuple("aaaabbbb")), no_progress)
    assert found == pytest.approx(y.T @ y * (1 - np.eye(8)), abs=1e-4)


def test_the_cards_lie_at_the_weighted_mean_of_the_groups_places():
    found = people.compared(two_cards_swapped(), HALVES)
    shared, weights = shared_map(found), compromise_of(found.piles).weights @ found.design.members
    assert np.tensordot(weights, shared.places, 1) == pytest.approx(shared.cards.coordinates)
    apart = np.linalg.norm(shared.places[0] - shared.places[1], axis=1)
    assert apart.argmax() in (0, 1)


def test_conditions_are_paired_and_a_lone_sort_is_named():
    codes = two_cards_swapped()
    study = people.with_conditions(codes[:, :12], codes[:, 12:])
    found = compare(study, Piles.of(study).subset(columns=range(23)), GroupOptions())
    assert (found.by, found.design.paired, found.differs) == ("condition", True, True)
    assert found.design.sizes.tolist() == [11, 11]
    assert "P12 (A)" in found.design.notes[0]


def test_sorting_again_is_no_further_evidence():
    codes = one_population(3)
    twice = people.compared(np.tile(codes, 2), np.tile(HALVES, 2), np.tile(range(24), 2))
    assert twice.p == pytest.approx(people.compared(codes, HALVES).p, abs=0.003)


def test_values_are_read_as_people_type_them():
    piles = agreeing_piles(12, 12)
    kinds = design_for(piles, "sex", ("F", "f ", "F", "M", "m", "M", "M", "", "x", "F", "m", "f"))
    assert (kinds.names, kinds.sizes.tolist(), len(kinds.notes)) == (["F", "M"], [5, 5], 2)
    ages = design_for(piles, "age", ("NA", "20,5", *map(str, range(30, 40))))
    assert (ages.numbers[0], ages.names) == (20.5, ["up to 33", "from 34"])
    assert design_for(piles, "code", ("1", "2", "3") * 4).numbers is None


@pytest.mark.parametrize(
    "texts",
    [
        ("a",) * 12,
        tuple("abcdefghijkl"),
        ("",) * 12,
        ("a", "n/a", "?") * 2 + ("",) * 6,
        ("a",) * 10 + ("b",) * 2,
    ],
)
def test_an_attribute_that_gives_no_groups_is_refused(texts):
    with pytest.raises(NotEnoughData, match="two groups"):
        compare_by(agreeing_piles(12, 12), "g", texts)


def test_groups_made_from_the_sorts_get_no_p():
    found = compare_by(Piles.from_codes(two_cards_swapped()), "g" + FROM_THE_SORTS, tuple(HALVES))
    assert (found.p, found.verdict.evidence) == (None, "unknown")


def test_strategies_and_pile_counts_go_with_the_attribute_that_made_them():
    codes, planted = sorters.by_tree(60, [12, 12], 1, pile_ranges=[(3, 5), (10, 14)])
    strategies = find_strategies(Piles.from_codes(codes))
    found = people.compared(codes, planted)
    assert found.strategy_verdict(strategies).is_clear
    assert found.pile_verdict().is_clear
    assert sorted(found.strategy_table(strategies).iloc[0, 1:]) == [0, 12]
    random = np.random.default_rng(0)
    by_lot = [people.compared(codes, random.permutation(planted)) for _ in range(20)]
    assert sum(each.strategy_verdict(strategies).evidence != "none" for each in by_lot) <= 2


def test_a_splitters_noise_counts_for_little():
    codes = one_population(0, 16)
    codes[:, 0] = np.maximum(1, np.arange(16))
    found = people.compared(codes, HALVES)
    spreads = association_kernel(found.piles, found.design, no_progress).std(axis=1)
    assert spreads[0] < np.median(spreads)


def test_conditions_change_places_only_within_a_person():
    found = people.compared(one_population(0), HALVES, np.tile(range(12), 2))
    by_person = found.design.contrasts(50, 1).reshape(51, 12, 2)
    assert by_person.sum(axis=2) == pytest.approx(0)
    assert len(np.unique(by_person[:, 0, 0])) == 2


@pytest.mark.parametrize("naming", [differing_cards, differing_pairs])
def test_of_all_cards_or_pairs_chance_seldom_names_any(naming):
    found = (people.compared(one_population(seed), HALVES) for seed in range(100))
    assert sum(len(naming(f.piles, f.design, 1, no_progress)[0]) > 0 for f in found) <= 11


def test_odd_values_are_named_or_taken_as_missing():
    piles, ages = agreeing_piles(12, 12), tuple(map(str, range(30, 41)))
    with pytest.raises(NotEnoughData, match=r"but also 60\+"):
        design_for(piles, "age", (*ages, "60+"))
    assert design_for(piles, "sex", ("f", "m", "n/a", "NA") * 3).names == ["f", "m"]
    assert design_for(piles, "home", ("EU", "NA") * 6).names == ["EU", "NA"]
    assert design_for(piles, "panel", ("experts", "", "") * 4).names == ["experts", "the rest"]
    assert design_for(piles, "rating", ("1", "2", "3") * 4, "number").numbers is not None
