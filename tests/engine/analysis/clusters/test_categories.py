import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

from app.main import main
from engine.analysis.clusters.categories import categories, categories_of
from engine.analysis.clusters.likely_merges import likely_merges
from engine.examples.studies import simulated_library
from engine.examples.worded import THEMES
from engine.model.errors import NotEnoughData
from engine.model.piles import Piles
from engine.model.procedure import Procedure
from tests.support.studies import agreeing_piles, shared, small_piles
from tests.support.verdicts import shuffled


def labelled(piles, names="wxyz"):
    return Piles.from_codes(piles.codes, labels=[names] * piles.m)


def test_agreement_is_placements_over_cards_times_users():
    codes = np.transpose([[0, 0, 0, 1], [0, 0, 1, 1], [0, 0, 1, 0]])
    found = categories(
        Piles.from_codes(codes, labels=[["Fruit", "x"], ["fruit", "y"], ["FRUIT ", "z"]])
    )
    assert (found.names[0], found.agreement[0]) == ("Fruit", 8 / 12)
    assert found.counts[:, 0].tolist() == [3, 3, 1, 1]


def test_a_card_that_someone_never_had_counts_against_nothing():
    found = categories(labelled(Piles.from_codes([[0, 0], [0, -1], [1, 1]])))
    assert found.agreement.tolist() == [1, 1] and found.shares.max(axis=1).tolist() == [1, 1, 1]


@given(small_piles())
def test_counts_are_those_of_a_loop(piles):
    piles = labelled(piles)
    if not piles.recorded.any():
        return
    found = categories(piles)
    for row, codes in enumerate(piles.codes):
        expected = Counter(piles.labels[j][k] for j, k in enumerate(codes) if k >= 0)
        assert {n: c for n, c in zip(found.names, found.counts[row], strict=True) if c} == expected
    tops = found.tops[found.order][: found.counts.any(axis=1).sum()]
    assert (np.diff(tops) >= 0).all()  # the blocks run down the diagonal
    assert (
        found.table().set_index("card").loc[list(piles.cards)].to_numpy().tolist()
        == found.counts.tolist()
    )


def test_numbers_are_categories_only_in_a_closed_sort():
    piles = labelled(agreeing_piles(12, 8), ["1", "2", "3", "4"])
    with pytest.raises(NotEnoughData, match="numbers and no names"):
        categories_of(piles.to_study(), piles)
    closed = Procedure(kind="closed", categories=("1", "2", "3", "4", "5"))
    found = categories_of(replace(piles.to_study(), procedure=closed), piles)
    assert (found.names[-1], found.counts[:, -1].sum()) == ("5", 0)


def test_shuffled_sorts_earn_no_verdict():
    piles = labelled(agreeing_piles(12, 9, piles=2))
    assert categories(piles).verdict.is_clear
    assert not any(categories(shuffled(piles, seed)).verdict.is_clear for seed in range(10))


def test_suggestions_join_spellings_and_synonyms_but_no_two_themes():
    likely = likely_merges(categories(Piles.of(simulated_library())))
    pairs = {(each.label.text, each.into.text): each.why for each in likely}
    assert pairs[("Event", "Events")] == "nearly the same spelling"
    assert pairs[("Kids", "Children")] == "the same cards"
    assert all(any({*pair} <= {*theme} for theme in THEMES) for pair in pairs)


def test_like_words_for_unlike_cards_are_not_suggested():
    codes = np.tile(np.arange(12)[:, None] // 6, 2)
    labels = [["Male voices", "Birds"], ["Songs", "Female voices"]]
    likely = likely_merges(categories(Piles.from_codes(codes, labels=labels)))
    assert not any("voices" in a.label.text and "voices" in a.into.text for a in likely)


def test_the_command_on_a_real_study(capsys):
    assert main(["categories", str(shared("data/ia-summit.csv")), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    place = found["categories"].index("Content management")
    column = np.array(found["counts"])[:, place]
    assert np.sum(found["counts"]) == 99 * 19 - 2  # two are unrecorded
    cells = (column > 0).sum() * 16 - 2  # less those that its 16 users left unrecorded
    assert found["agreement"][place] == pytest.approx(column.sum() / cells)
