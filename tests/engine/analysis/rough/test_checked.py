import numpy as np
import pytest

from engine.analysis.rough.checked import FAIR, FOUND_HERE, check_chosen
from engine.analysis.rough.choice import Best, ByAttribute, Group, Max, Min, choice_of, find_split
from engine.analysis.rough.explanation import explain
from engine.analysis.strategies.groups import StrategyOptions
from engine.analysis.vectors.ranking import VectorOptions, rank_vectors
from engine.examples.simulation import simulate
from engine.model import edits
from engine.model.settings import with_options
from engine.model.study import Study
from tests.support.studies import agreeing_piles
from tests.support.verdicts import shuffled, two_groups


def test_min_of_the_simulated_faces_is_not_predicted_by_its_own_pair():
    piles = simulate(356, 25, unrecorded=22).piles
    check = check_chosen(Study(), piles, Min()).check
    assert [str(pair) for pair in explain(check).own_pairs] == ["236 and 266"]
    used = {str(pair) for bin in check.filled_bins for pair in bin.attributes.pairs(piles)}
    assert "236 and 266" not in used
    assert np.nanmax(check.column("accuracy")) < 0.9


@pytest.mark.parametrize("choice", [Max(), Min(), Best(), Group(0)])
def test_a_split_found_in_the_sorts_stands_beside_shuffled_ones(choice):
    checked = check_chosen(Study(), two_groups(1), choice)
    text = " ".join(checked.sentences(checked.shuffled()))
    assert FOUND_HERE in text
    assert f"In shuffled sorts, {checked.shuffled().accuracy:.0%} of those held out" in text
    assert "In shuffled sorts it classifies" in " ".join(checked.deck_sentences(checked.deck(8)))


def test_the_shuffled_figure_is_what_sorts_that_share_nothing_score():
    study, own, beside = with_options(Study(), StrategyOptions(2)), [], []
    for seed in range(5):
        checked = check_chosen(study, shuffled(two_groups(seed, 16), seed), Group(0))
        deck = checked.deck(12)
        own.append(deck.accuracy)
        beside.append(deck.shuffled_accuracy)
        assert not deck.verdict.is_clear
    assert np.mean(own) > 0.6
    assert np.mean(beside) == pytest.approx(np.mean(own), abs=0.08)
    true = check_chosen(study, two_groups(1), Group(0))
    assert np.nanmean(true.check.column("held_out_accuracy")) > true.shuffled().accuracy + 0.05


def test_an_attribute_needs_no_shuffled_sorts(beer):
    sides = {name: {"side": "ab"[n % 2]} for n, name in enumerate(beer.participants)}
    study = edits.set_attributes(beer.to_study(), "participants", sides)
    checked = check_chosen(study, beer, ByAttribute("side: a against b"))
    assert (checked.caution, checked.shuffled()) == (FAIR, None)


def test_a_picked_vector_is_named_by_its_rank_today(beer):
    study, ranking = beer.to_study(), rank_vectors(beer)
    second = choice_of(study, ranking.split(1, beer.participants))
    assert find_split(study, beer, second).name == "Vector of rank 2"
    balanced = with_options(study, VectorOptions("balanced"))
    assert find_split(balanced, beer, second).name == "Vector of rank 3"
    assert choice_of(study, ranking.split(0, beer.participants)) == Max()


def test_uneven_classes_in_shuffled_sorts_do_not_raise_their_score():
    checked = check_chosen(Study(), agreeing_piles(60, 60, piles=12, slips=0.3), Max())
    assert checked.check.baseline == 0.5
    assert 0.45 < checked.shuffled().accuracy < 0.62
