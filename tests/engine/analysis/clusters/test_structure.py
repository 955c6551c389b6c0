from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.analysis.agreement import adjusted_rand
from engine.analysis.clusters.groupings import consensus_of
from engine.analysis.clusters.pile_labels import names_of_groups
from engine.analysis.clusters.structure import appraise, proposed_structure
from engine.analysis.findings import finding
from engine.examples.studies import simulated_library
from engine.examples.worded import HOMELESS
from engine.model import edits
from engine.model.piles import Piles
from engine.model.proposal import with_places
from tests.support.studies import agreeing_piles, beer_study, small_piles
from tests.support.verdicts import shuffled


@given(small_piles(), st.integers(0, 99))
def test_backing_is_that_of_a_loop(piles, seed):
    groups = np.random.default_rng(seed).integers(-1, 3, piles.n)
    found = appraise(piles, tuple(groups.tolist()), ("a", "b", "c"))
    for card, group in np.ndindex(piles.n, 3):
        votes = []
        for codes in piles.codes.T[piles.recorded[card]]:
            mates = set(np.flatnonzero(codes == codes[card])) - {card}
            there = set(np.flatnonzero((groups == group) & (codes >= 0))) - {card}
            alone = not mates and not there and groups[card] == group
            votes.append(2 * len(mates & there) > min(len(mates), len(there)) or alone)
        assert found.backing[card, group] == pytest.approx(np.mean(votes) if votes else 0)
    assert len(found.table()) == piles.n


def test_agreement_is_the_mean_adjusted_rand_on_the_placed_cards(beer):
    groups = (0, 1, 1, -1, 0, 2, 0, 2)
    both = Piles.from_codes(np.column_stack([groups, beer.codes]))
    expected = adjusted_rand(both).values[0, 1:].mean()
    assert appraise(beer, groups, ("a", "b", "c")).agreement == pytest.approx(expected)


def test_no_two_groups_get_one_name_and_the_better_fit_keeps_it():
    codes = np.tile([[0], [0], [0], [0], [0], [1]], 3)
    piles = Piles.from_codes(codes, labels=[["Food", ""], ["Food", ""], ["Meals", ""]])
    assert names_of_groups(piles, np.array([0, 0, 1, 1, 1, 2])) == ["Meals", "Food", ""]


def test_only_the_cards_that_go_anywhere_have_no_home():
    piles = Piles.of(study := simulated_library())
    found = consensus_of(study, piles)
    assert set() < {piles.cards[row] for row in np.flatnonzero(found.homeless)} <= set(HOMELESS)
    noise = shuffled(agreeing_piles(20, 12))
    assert "no more than random" in consensus_of(noise.to_study(), noise).sentence()


def test_it_follows_a_rename_and_is_no_evidence_of_what_people_sorted_on():
    study = with_places(beer_study(), {"Affligen": "dark", "EKU28": "dark", "Killian": "red"})
    study = replace(edits.rename(study, "cards", "EKU28", "x"))
    found = proposed_structure(study, piles := Piles.of(study))
    assert sorted(piles.cards[row] for row in found.members(0)) == ["Affligen", "x"]
    assert "In no pile: Budweiser, BucklerBlonde, StLandelin" in found.sentence()
    assert "no attributes" in finding(study, piles, "attributes").text


def two_piles_and_a_card_between(first, second):
    sorts = [[0] * 8 + [1] * 8 + [side] for side in [0] * first + [1] * second]
    return Piles.from_codes(np.transpose(sorts))


@pytest.mark.parametrize(("first", "torn"), [(21, True), (22, False)])
def test_a_card_is_torn_unless_its_pile_leads_by_ten_points(first, torn):
    piles = two_piles_and_a_card_between(first, 40 - first)
    text = finding(piles.to_study(), piles, "clusters").text
    assert text.endswith("Torn between piles: 17.") == torn


def test_a_lone_card_is_not_the_runner_up_of_its_old_neighbours():
    found = appraise(two_piles_and_a_card_between(9, 0), (*[0] * 8, *[1] * 8, 2), ("a", "b", "c"))
    assert found.runner_up.tolist() == [-1] * 16 + [0]


def test_a_lone_card_is_not_named_after_a_pile_that_it_strayed_into():
    codes = np.transpose([[0, 0, 0, 1, 1, 0], [0, 0, 0, 1, 1, 1]])
    piles = Piles.from_codes(codes, labels=[["red", "blue"], ["warm", "cold"]])
    assert names_of_groups(piles, np.array([0, 0, 0, 1, 1, 2])) == ["warm", "blue", ""]


def test_a_pile_is_told_only_by_what_nearly_all_its_cards_have_and_others_lack():
    piles = Piles.from_codes(np.tile(np.arange(20)[:, None] // 10, 8))
    marks = {"kind": "a" * 10 + "b" * 9 + "a", "size": "sl" * 4 + "ss" * 6, "deck": "x" * 20}
    study = piles.to_study()
    for name, letters in marks.items():
        study = edits.with_attribute(
            study, "cards", name, dict(zip(piles.ids, letters, strict=True))
        )
    told = finding(study, Piles.of(study), "clusters").text
    assert told.endswith("10 cards (kind “a”); 10 cards (kind mostly “b”).")
