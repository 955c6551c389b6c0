import random
from itertools import combinations

import pytest
from hypothesis import given

from engine.model.comparison import differences, filled_in
from engine.model.settling import APART, UNRECORDED, Comparison
from engine.model.study import Pile, Sort
from tests.support.small import sort
from tests.support.studies import small_piles


def content(of):
    return {frozenset(pile.cards) for pile in of.piles if pile.cards}


def from_places(places):
    piles = (
        [c for c, place in places.items() if place == p]
        for p in dict.fromkeys(places.values())
        if p is not None
    )
    return Sort(tuple(Pile(tuple(cards)) for cards in piles), finished=True)


def settled_truthfully(first, second, truth):
    """By someone who looks at the table. Where nothing offered is right, they press Neither."""
    entries = from_places(first), from_places(second)
    mixed = (b for b in Comparison(*entries).blocks if len({truth[c] for c in b.cards}) > 1)
    comparison, answers = Comparison(*entries, [card for b in mixed for card in b.cards]), {}
    for question in comparison.questions:
        card = question.block.cards[0]
        blocks = [*question.near, *comparison.blocks]
        mates = (b.cards[0] for b in blocks if truth[b.cards[0]] == truth[card])
        answers[card] = (
            UNRECORDED if truth[card] is None else next((c for c in mates if c != card), APART)
        )
    return content(comparison.result(answers))


def test_piles_are_matched_by_content():
    assert differences(sort("abc de f"), sort("f ed cab")) == []
    assert [d.cards for d in differences(sort("abc def"), sort("defc ab"))] == [("c",)]
    assert [d.second for d in differences(sort("abc def"), sort("abc de"))] == [None]
    assert content(filled_in(sort("ab de"), sort("bc ef g"))) == content(sort("abc def g"))


def test_missed_breaks_in_one_entry_and_a_swap_in_the_other():
    truth = {str(card): (card - 1) // 12 for card in range(1, 61)}
    first = {card: (pile + 1) // 2 for card, pile in truth.items()}
    assert settled_truthfully(first, truth | {"12": 1, "21": 0}, truth) == content(
        from_places(truth)
    )


def mistyped(truth, chance):
    places = dict(truth)
    for _ in range(chance.randrange(4)):
        a, b = chance.sample(list(truth), 2)
        match chance.randrange(4):
            case 0:
                places[a], places[b] = places[b], places[a]
            case 1:
                places[a] = chance.choice([None, 9, places[b]])
            case 2:  # a missed break
                places = {card: places[b] if p == places[a] else p for card, p in places.items()}
            case 3:  # one too many
                places = {c: 8 if p == places[a] and c > a else p for c, p in places.items()}
    return places


def share_a_mistake(first, second, truth):
    """Which no comparison can show."""

    def together(places, a, b):
        return places[a] is not None and places[a] == places[b]

    lost = any(first[c] is None and second[c] is None and truth[c] is not None for c in truth)
    invented = any(truth[c] is None and None not in (first[c], second[c]) for c in truth)
    parted = any(
        together(truth, *pair) and not together(first, *pair) and not together(second, *pair)
        for pair in combinations(truth, 2)
    )
    return lost or invented or parted


@pytest.mark.parametrize("seed", range(4))
def test_truthful_answers_always_give_the_true_piles(seed):
    chance, tried = random.Random(seed), 0
    while tried < 300:
        truth = {f"{card:02}": chance.choice([0, 1, 2, 3] * 8 + [None]) for card in range(20)}
        first, second = mistyped(truth, chance), mistyped(truth, chance)
        if not share_a_mistake(first, second, truth):
            assert settled_truthfully(first, second, truth) == content(from_places(truth))
            tried += 1


@given(small_piles(participants=(2, 2)))
def test_following_one_entry_throughout_gives_that_entry(piles):
    entries = [row.sort for row in piles.to_study().rows]
    comparison = Comparison(*entries)
    assert bool(comparison.questions) == (content(entries[0]) != content(entries[1]))
    for side, entry in enumerate(entries):
        answers = {q.block.cards[0]: q.answer_of(side) for q in comparison.questions}
        assert content(comparison.result(answers)) == content(entry)


def test_labels_are_kept_or_asked():
    one, other = (Sort((Pile(("a",), x), Pile(("b",), y))) for x, y in (("p", ""), ("q", "r")))
    comparison = Comparison(one, other)
    assert [comparison.labels_for(pile) for pile in comparison.piles({})] == [["p", "q"], ["r"]]
    assert [pile.label for pile in comparison.result({}, {"a": "s"}).piles] == ["s", "r"]
