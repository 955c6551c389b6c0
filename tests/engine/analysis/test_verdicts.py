"""Each verdict, on sorts where it is false and on sorts where it is true."""

import numpy as np
import pytest

from engine.analysis.chance import against_chance, doubts_about
from engine.analysis.clusters.consensus_piles import consensus_piles
from engine.analysis.rough.deck import smaller_deck
from engine.analysis.strategies.groups import find_strategies
from engine.examples.simulation import simulate
from engine.model.piles import Piles
from tests.support import sorters, verdicts
from tests.support.studies import agreeing_piles, random_piles
from tests.support.verdicts import (
    CLAIMS,
    halves,
    has_distinct_groups,
    rates,
    shuffled,
    sorted_again,
)


@pytest.mark.parametrize("name", CLAIMS)
def test_it_is_said_when_true_and_not_of_shuffled_sorts(name):
    false, true = rates(CLAIMS[name], range(8))
    assert false <= 1 / 8
    assert true >= CLAIMS[name].least_found


def test_a_map_or_tree_of_noise_carries_a_warning(beer):
    assert doubts_about(beer, "map") == []
    assert "no more than random" in doubts_about(shuffled(beer), "map")[0]
    assert against_chance(beer.subset(columns=[0])).evidence == "unknown"


def test_no_verdict_is_surer_than_the_test_against_chance():
    suggestive = 0
    for seed in range(150):
        piles = random_piles(8, 15, seed)
        found = find_strategies(piles)
        if found.suggestion.chance.is_clear:
            continue
        suggestive += any(not each.doubt for each in found.suggestion.evidence.values())
        assert found.count == 1
        assert "yes" not in found.suggestion.table().distinct.tolist()
    assert suggestive


def test_slight_agreement_is_called_slight():
    studies = (agreeing_piles(12, 8, seed, slips=0.65) for seed in range(40))
    piles = next(each for each in studies if against_chance(each).evidence == "weak")
    assert "only a little more than random" in consensus_piles(piles).verdict.text


def test_one_group_says_when_the_study_is_too_small_to_tell():
    def verdict(cards, people):
        return find_strategies(agreeing_piles(cards, people)).verdict

    assert verdict(40, 24).evidence == verdict(99, 14).evidence == "none"
    assert "too small" not in verdict(40, 24).text
    for size in ((40, 10), (12, 24), (40, 5)):
        assert verdict(*size).evidence == "unknown"
        assert "too small to tell" in verdict(*size).text
    assert "no more than random" in find_strategies(random_piles(40, 24)).verdict.text


def test_possibly_two_groups_suggests_one_and_says_so():
    found = (find_strategies(verdicts.two_small_groups(seed)) for seed in range(20))
    result = next(each for each in found if each.verdict.evidence == "weak")
    assert result.verdict.text.startswith("Possibly two groups")
    assert result.count == 1


def test_people_who_sort_often_make_no_group():
    times = np.where(np.arange(25) < 3, 5, 1)
    kinds = (
        sorters.by_prototype,
        sorters.by_feature,
        sorters.by_tree,
        sorters.by_level,
        sorters.by_taste,
    )
    studies = (sorted_again(kinds[s % 5](40, [25], s)[0], times, s) for s in range(100))
    assert sum(map(has_distinct_groups, studies)) <= 2


@pytest.mark.parametrize("shared", [0, 4])
def test_being_given_other_cards_is_no_strategy(shared):
    assert all(find_strategies(verdicts.sub_decks(seed, shared)).count == 1 for seed in range(6))


def test_someone_who_leaves_nearly_every_card_alone_or_in_one_pile_is_not_typical():
    codes = agreeing_piles(50, 12).codes.copy()
    codes[:, 0], codes[4, 0] = np.arange(50), 0
    codes[:, 1] = np.arange(50) == 7
    found = find_strategies(Piles.from_codes(codes))
    assert set(np.argsort(found.typicality)[:2]) == {0, 1}
    assert found.order[0] > 1


def test_a_disputed_card_has_no_home_and_one_that_all_leave_alone_is_stable():
    codes = agreeing_piles(22, 20, slips=0.05).codes.copy()
    codes[20], codes[21] = np.arange(20) % 4, 9
    found = consensus_piles(Piles.from_codes(codes))
    disputed, loner = found.consensus.pile[20:]
    assert found.heading(disputed).endswith("1 card, no agreed home")
    assert found.heading(loner).endswith("1 card, stable (1.00)")
    assert (
        found.verdict.text
        == "Piles under resampling: 5 stable, 1 with one stray card. 1 card has no agreed home."
    )
    assert found.card_table().iloc[20][["pile stability", "card stability"]].isna().all()


def test_it_is_said_when_no_pile_is_stable():
    assert consensus_piles(simulate(200, 12).piles).verdict.text.startswith("No pile is stable")


def test_any_cards_would_do_where_every_card_tells():
    codes, groups = sorters.by_feature(60, (10, 10), 1, slips=0)
    piles = Piles.from_codes(codes[:, np.argsort(groups)])
    assert "any cards would do" in smaller_deck(piles, halves(piles), 20).verdict.text
    few = verdicts.a_few_telling_cards(0)
    assert "any cards would do" not in smaller_deck(few, halves(few), 4).verdict.text
