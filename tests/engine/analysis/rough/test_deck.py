import numpy as np
import pytest
from hypothesis import given

from engine.analysis.rough.deck import accuracy_by_size, smaller_deck
from engine.analysis.rough.deck_order import pair_terms, random_order
from engine.analysis.rough.deck_score import likeness
from engine.examples.simulation import simulate
from engine.model.piles import Piles
from tests.support.studies import random_piles, small_piles


def test_it_finds_the_cards_on_which_the_classes_differ():
    codes = random_piles(60, 24).codes.copy()
    bits, telling = np.arange(24) % 2 == 1, np.arange(8)
    codes[20:28] = np.where(bits, telling[:, None] % 2, telling[:, None] // 4)
    deck = smaller_deck(Piles.from_codes(codes), bits, 8)
    assert sorted(deck.cards) == [str(number) for number in range(21, 29)]
    assert deck.accuracy == pytest.approx(1)
    assert deck.random_accuracies.mean() < 0.7


def test_it_beats_random_decks_on_simulated_strategies():
    studies = [simulate(120, 30, seed=seed) for seed in range(6)]
    decks = [smaller_deck(study.piles, study.strategy == 1, 12) for study in studies]
    assert np.mean([deck.accuracy - deck.random_accuracies.mean() for deck in decks]) > 0.05


@pytest.mark.parametrize("ones", [12, 6])
def test_random_splits_score_near_chance(ones):
    random = np.random.default_rng(0)
    decks = [
        smaller_deck(simulate(60, 25, seed=seed).piles, random.permutation(25) < ones, 12)
        for seed in range(16)
    ]
    assert 0.42 < np.mean([deck.accuracy for deck in decks]) < 0.57
    assert 0.42 < np.mean([deck.random_accuracies for deck in decks]) < 0.57


def test_the_fast_forms_equal_the_plain_ones():
    piles, bits = random_piles(12, 14, unrecorded=0.1), np.arange(14) < 6
    i, j = np.triu_indices(12, 1)
    together = np.ma.array(
        piles.codes[i] == piles.codes[j], float, mask=~(piles.recorded[i] & piles.recorded[j])
    )
    z = (together - together.mean(axis=0)) / together.std(axis=0)
    between = sum(z[:, s].count(1) * (z[:, s].mean(1) - z.mean(1)) ** 2 for s in (bits, ~bits))
    expected = (between - z.var(axis=1)).filled(np.nan)
    assert pair_terms(piles, bits, *[np.arange(piles.n)] * 2)[0][i, j] == pytest.approx(
        expected, abs=1e-4
    )
    assert likeness(piles.codes) == pytest.approx(np.corrcoef(z.filled(0).T), abs=1e-5)


@given(small_piles(participants=(2, 9)))
def test_any_study_gives_a_deck(piles):
    deck = smaller_deck(piles, np.arange(piles.m) % 2 == 1, 3)
    assert len(set(deck.cards)) == min(3, piles.n)
    assert deck.accuracy is None if piles.m < 6 else 0 <= deck.accuracy <= 1 + 1e-9
    assert "nan" not in deck.verdict.text


def test_the_new_study_has_the_cards_and_no_sorts(beer):
    study = beer.to_study("Beer")
    deck = smaller_deck(beer, np.arange(10) < 5, 4)
    new = deck.as_study(study)
    assert new.cards == tuple(card for card in study.cards if card.id in deck.cards)
    assert (new.title, new.participants) == ("Beer (4 cards)", ())


@pytest.mark.parametrize("size", [6, 12, 24])
def test_a_balanced_deck_has_each_value_equally_often(size):
    made, random = simulate(90, 14), np.random.default_rng(size)
    kinds = tuple(random.choice(2, 90, p=[0.7, 0.3])), tuple(random.choice(3, 90))
    deck = smaller_deck(made.piles, made.strategy, size, kinds=kinds)
    chosen = [made.piles.row[card] for card in deck.cards]
    for rows in (chosen, random_order(90, kinds, random)[:size]):
        assert all(np.ptp(np.bincount(np.array(own)[rows])) <= 2 for own in kinds)
    curve = accuracy_by_size(made.piles, made.strategy > 0, size, kinds=kinds).set_index("cards")
    assert curve["chosen deck"][size] == deck.accuracy
    assert curve["random decks"][size] == pytest.approx(deck.random_accuracies.mean())
