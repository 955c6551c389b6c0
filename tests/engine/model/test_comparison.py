from hypothesis import given

from engine.model.comparison import differences, reconcile
from engine.model.study import Pile, Sort
from tests.support.studies import small_piles


def sort(text, finished=True):
    return Sort(tuple(Pile(tuple(pile)) for pile in text.split()), finished=finished)


def content(of):
    return {frozenset(pile.cards) for pile in of.piles}


def test_piles_are_matched_by_content():
    assert differences(sort("abc de f"), sort("f ed cab")) == []
    assert [d.cards for d in differences(sort("abc def"), sort("defc ab"))] == [("c",)]
    assert [d.cards for d in differences(sort("abcdef"), sort("abcd ef"))] == [("e", "f")]
    assert [d.second for d in differences(sort("abc def"), sort("abc de"))] == [None]


def test_labels_are_kept_or_compared():
    one, other = (Sort((Pile(("a",), x), Pile(("b",), y))) for x, y in (("p", ""), ("q", "r")))
    (difference,) = differences(one, other)
    assert [pile.label for pile in reconcile(one, other).piles] == ["p", "r"]
    assert [pile.label for pile in reconcile(one, other, [difference]).piles] == ["q", "r"]


@given(small_piles(participants=(2, 2)))
def test_settling_all_one_way_gives_that_entry(piles):
    first, second = (person.sort for person in piles.to_study().rows)
    found = differences(first, second)
    assert bool(found) == (content(first) != content(second))
    assert content(reconcile(first, second)) == content(first)
    assert content(reconcile(first, second, found)) == content(second)
