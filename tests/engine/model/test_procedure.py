import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from engine.model import edits, entry, moves
from engine.model.dealing import deal, with_cards_dealt
from engine.model.errors import PilewiseError
from engine.model.merging.merge import merge
from engine.model.procedure import Procedure
from engine.model.study import Card, Participant, Sort, Study
from tests.support.small import edited, study


def everyone_dealt(cards, people, subset):
    deck = tuple(Card(str(number)) for number in range(cards))
    roster = tuple(Participant(f"P{number}") for number in range(people))
    result = Study("", deck, roster, procedure=Procedure(subset=subset))
    for row in result.rows:
        result = with_cards_dealt(result, row)
    return result


@pytest.mark.parametrize(("cards", "people", "subset"), [(40, 30, 16), (16, 20, 4), (100, 23, 30)])
def test_subsets_are_balanced(cards, people, subset):
    hands = [row.sort.dealt for row in everyone_dealt(cards, people, subset).rows]
    seen = np.array([[str(card) in hand for card in range(cards)] for hand in hands], int)
    assert set(seen.sum(axis=1)) == {subset}
    assert np.ptp(seen.sum(axis=0)) <= 1
    share = subset * (subset - 1) / (cards * (cards - 1))
    by_lot = np.sqrt(people * share * (1 - share))
    assert (
        np.std([seen[:, a] @ seen[:, b] for a, b in combinations(range(cards), 2)]) < 0.85 * by_lot
    )


def test_the_order_is_each_persons_own_and_follows_from_the_seed():
    deck = edits.leave_out(study(), "cards", ["a"], "torn")
    orders = [
        deal(deck, Procedure(seed=seed), key)
        for seed, key in ((1, "A"), (1, "A"), (1, "B"), (2, "A"))
    ]
    assert (orders[0] == orders[1], len(set(orders))) == (True, 3)
    assert sorted(orders[0]) == list("bcdefghijkl")


@pytest.mark.parametrize("seed", range(3))
def test_whatever_a_participant_may_do_ends_within_the_limits(seed):
    chance = random.Random(seed)
    for _ in range(150):
        kind, least = chance.choice(["open", "closed", "mixed"]), chance.randrange(4)
        most = chance.choice([0, max(1, least), least + 2])
        procedure = Procedure("one at a time", kind, tuple("XYZ" * (kind != "open")), least, most)
        sort = entry.with_categories(Sort(dealt=tuple("abcdef")), procedure.categories)
        for card in sort.dealt:
            place = chance.choice(sorted(moves.places_for(sort, procedure, [card])))
            sort = moves.move(sort, procedure, [card], place, 1)
        done = entry.finish(sort, study().cards, procedure)
        assert least <= done.pile_count <= (most or 6)
        assert done.unrecorded == dict.fromkeys("ghijkl", "not shown")


def test_on_a_table_a_lone_card_can_start_another_pile_at_the_limit():
    procedure, sort = Procedure(most_piles=2), Sort(dealt=tuple("abc"))
    for card, place in (("a", moves.NEW_PILE), ("b", moves.NEW_PILE), ("c", 0)):
        sort = moves.move(sort, procedure, [card], place, 1)
    assert moves.NEW_PILE in moves.places_for(sort, procedure, ["b"])
    with pytest.raises(PilewiseError):
        moves.move(sort, procedure, ["c"], moves.NEW_PILE, 2)


def test_moves_follow_renames_and_are_exported_and_merged():
    base, sort = study(Participant("A")), Sort(dealt=("b", "a"))
    for seconds, (card, place) in enumerate((("a", -1), ("a", moves.DECK), ("b", -1), ("a", 1))):
        sort = moves.move(sort, Procedure(), [card], place, seconds + 0.5)
    theirs = edited(base, edits.change_sort, "A", sort=entry.finish(sort, base.cards))
    theirs = edited(theirs, replace, procedure=Procedure(subset=2))
    result = merge(edited(base, edits.rename, "cards", "a", "z"), theirs).study
    assert result.procedure == Procedure(subset=2)
    assert moves.moves_table(result).iloc[:, 2:].to_numpy().tolist() == [
        [1, 0.5, "z", 2, "1"],
        [2, 1.5, "z", 2, "the deck"],
        [3, 2.5, "b", 1, "2"],
        [4, 3.5, "z", 2, "2"],
    ]


@pytest.mark.parametrize(
    "procedure",
    [
        Procedure(kind="closed", categories=("a",)),
        Procedure(kind="closed", categories=("a", "A ")),
        Procedure(kind="closed", categories=("a", "b"), least_piles=3),
        Procedure(least_piles=3, most_piles=2),
        Procedure(subset=11),
        Procedure(subset=3, least_piles=4),
    ],
)
def test_a_procedure_that_nobody_could_finish_is_refused(procedure):
    with pytest.raises(PilewiseError):
        procedure.check(10)
