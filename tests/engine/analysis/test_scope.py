from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from scipy.sparse.csgraph import connected_components

from engine.analysis.clusters.consensus import consensus
from engine.analysis.pairs import count_pairs
from engine.analysis.rough.deck import smaller_deck
from engine.analysis.scope import scope_of
from engine.analysis.vectors.splits import piles_of
from engine.examples.simulation import simulate
from engine.model import edits
from engine.model.errors import PilewiseError
from engine.model.filters import with_deck, without_stale_filters
from engine.model.piles import Piles
from tests.support.studies import small_piles, two_decks
from tests.support.verdicts import sub_decks


@given(small_piles(cards=(2, 9), participants=(1, 4)))
def test_decks_are_the_sets_of_cards_that_sorts_link(piles):
    piles = Piles.from_codes(np.where(piles.codes > 1, -1, piles.codes))
    _, parts = connected_components(count_pairs(piles).recorded > 0)
    linked = [np.array(piles.cards)[parts == part].tolist() for part in set(parts)]
    linked, found = [cards for cards in linked if len(cards) > 1], scope_of(piles).decks
    assert len(found) == max(1, len(linked))
    if len(linked) > 1:
        assert sorted(list(deck.cards) for deck in found) == sorted(linked)
        for number, deck in enumerate(found, 1):
            assert Piles.of(with_deck(piles.to_study(), number)).same_as(deck)


def test_the_largest_deck_comes_first_and_a_whole_study_is_left_as_it_is(beer):
    assert [(deck.n, deck.m) for deck in scope_of(two_decks()).decks] == [(12, 6), (9, 5)]
    assert scope_of(beer).piles is beer
    assert scope_of(beer).notes() == []


def test_the_choice_of_a_deck_goes_with_the_deck():
    study = with_deck(two_decks().to_study(), 2)
    with pytest.raises(PilewiseError, match="no deck 3"):
        with_deck(study, 3)
    assert without_stale_filters(study).only
    rest = edits.remove(study, "participants", [row.id for row in study.analysed])
    assert without_stale_filters(replace(rest, only=study.only)).only == ()


def test_no_consensus_pile_joins_cards_that_nobody_saw_together():
    for seed in range(5):
        pile = consensus(two_decks(), seed).pile
        assert len(set(pile)) == 6
        assert not set(pile[:9]) & set(pile[9:])


def test_cards_that_nobody_saw_stay_out_of_a_smaller_deck():
    simulation = simulate(30, 14)
    piles = Piles.from_codes(np.vstack([np.full((5, 14), -1), simulation.piles.codes]))
    assert scope_of(piles).unseen == piles.cards[:5]
    assert not set(smaller_deck(piles, simulation.strategy == 1, 30).cards) & set(piles.cards[:5])


def test_a_class_of_people_has_only_the_cards_that_they_saw():
    piles = sub_decks(0)
    assert piles_of(piles, frozenset(piles.participants[:10])).cards == piles.cards[10:]
