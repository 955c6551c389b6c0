import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.model import edits, entry
from engine.model.entry_line import describe, is_undo, take_line
from engine.model.errors import PilewiseError, TooLarge
from engine.model.ids import IdFinder, ids_in_list, ids_in_range, next_id
from engine.model.study import Card, Participant, Sitting, Sort, Study

DECK = [f"{number:03}" for number in range(1, 13)]


def typed(*lines, deck=DECK):
    sort = Sort()
    for line in lines:
        sort, _ = take_line(sort, line, IdFinder(deck))
    return sort


def piles(sort):
    return [list(pile.cards) for pile in sort.piles]


def kinds(sort):
    return [problem.kind for problem in sort.problems]


def test_the_keys():
    sort = typed("1", "002", "/round, and pale", "*2", "+", "+", "3")
    assert piles(sort) == [["001", "002"], ["003"]]
    assert (sort.piles[0].label, sort.current, sort.problems) == ("round, and pale", 1, ())


def test_an_exact_id_always_wins():
    deck = ["4", "004", "04a", "+", "-", "/x", "a, b"]
    assert piles(typed("4", "004", "4a", "+", "/x", "a, b", deck=deck)) == [
        ["4", "004", "04a", "+", "/x", "a, b"]
    ]
    assert not is_undo("-", IdFinder(deck))


def test_leading_zeros_find_only_a_single_match():
    assert kinds(typed("4", deck=["04", "004"])) == ["unknown"]
    assert IdFinder(["04", "004"]).choices("4", []) == ["04", "004"]
    assert kinds(typed("apple", deck=["Apple"])) == ["unknown"]
    assert IdFinder(["Apple", "Pear"]).choices("aple", ["Apple", "Pear"]) == ["Apple"]


@pytest.mark.parametrize("mark", [" ", ",", ", ", ";", "\t", "\n", "\r\n", " | "])
def test_a_list_with_any_usual_separator(mark):
    assert piles(typed(mark.join(["1", "2", "+", "3"]))) == [["001", "002"], ["003"]]


def test_ids_with_spaces_are_not_torn_apart():
    deck = ["red", "red apple", "pear"]
    assert piles(typed("red apple, pear", deck=deck)) == [["red apple", "pear"]]
    assert kinds(sort := typed("red aple", deck=deck)) == ["unknown"]
    assert piles(sort) == [[]]


def test_a_duplicate_stays_put_until_it_is_settled():
    sort = typed("1", "2", "+", "3", "2", "4")
    assert piles(sort) == [["001", "002"], ["003", "004"]]
    assert "in pile 1" in (text := describe(sort, sort.problems[0]))
    assert "in pile 2" in text
    assert piles(entry.settle(sort, 0)) == piles(sort)
    assert piles(entry.settle(sort, 0, "002")) == [["001"], ["003", "002", "004"]]
    assert piles(entry.settle(sort, 0, "005")) == [["001", "002"], ["003", "005", "004"]]


def test_a_hand_count_takes_in_unreadable_cards_and_solves_itself():
    assert kinds(typed("1", ".", "*2")) == ["unreadable"]
    assert kinds(typed("1", "*2")) == ["count"]
    assert kinds(typed("1", "*2", "2")) == kinds(typed("1", "*2", "* 1")) == []


def test_splitting_and_merging_carry_the_problems_along():
    sort = entry.split_pile(typed("1 2 3 4", "/a", "+", "5", "x"), "003")
    assert piles(sort) == [["001", "002"], ["003", "004"], ["005"]]
    assert (sort.problems[0].pile, sort.current) == (2, 2)
    sort = entry.merge_piles(sort, 0, 2)
    assert piles(sort) == [["003", "004"], ["005", "001", "002"]]
    assert (sort.problems[0].pile, sort.piles[1].label) == (1, "a")


def test_only_a_sort_with_nothing_open_finishes():
    deck, sort = list(map(Card, DECK[:3])), typed("1 2", "+", "x")
    with pytest.raises(PilewiseError):
        entry.finish(entry.settle(sort, 0), deck)
    sort = entry.mark_unrecorded(sort, ["003"], "missed")
    with pytest.raises(PilewiseError):
        entry.finish(sort, deck)
    done = entry.finish(entry.settle(sort, 0), deck)
    assert (piles(done), done.unrecorded) == ([["001", "002"]], {"003": "missed"})


@given(st.lists(st.sampled_from([*DECK[:5], "+", ".", "*2", "/a", "x", "1 2", "*", ";;", "²"])))
def test_no_line_loses_a_card_or_doubles_it(lines):
    sort = typed(*lines)
    placed = list(sort.placed())
    assert len(placed) == len(set(placed))
    assert set(placed) >= set(lines) & set(DECK)
    assert all(describe(sort, problem) for problem in sort.problems)


def test_ranges_lists_and_the_next_id():
    assert ids_in_range("001 to 356")[::355] == ["001", "356"]
    assert ids_in_range("8-11") == ["8", "9", "10", "11"]
    assert ids_in_range("F-09a .. F-10a") == ["F-09a", "F-10a"]
    assert ids_in_list("a, b\n\n c  d \na, b") == ["a, b", "c d"]
    assert ids_in_list("red apple; pear") == ["red apple", "pear"]
    assert next_id(["S09", "S10"], "S09") == "S11"
    for text in ("9 to 1", "a to b", ""):
        with pytest.raises(PilewiseError):
            ids_in_range(text)
    with pytest.raises(TooLarge):
        ids_in_range("1 to 99999999999")


def test_a_settled_card_keeps_its_place_for_a_split():
    sort, wanted = typed("1", "2x", "3x", "4", "5"), [["001", "002", "003"], ["004", "005"]]
    settled = entry.settle(entry.settle(sort, 0, "002"), 0, "003")
    assert piles(entry.split_pile(settled, "004")) == wanted
    split = entry.split_pile(sort, "004")
    assert piles(entry.settle(entry.settle(split, 1, "003"), 0, "002")) == wanted


def test_removing_a_card_rechecks_the_hand_count():
    study = Study("", tuple(map(Card, DECK)), (Participant("P01", (Sitting(typed("1 2 3 *2")),)),))
    assert edits.remove(study, "cards", ["003"]).rows[0].sort.problems == ()


def test_a_card_after_a_matching_count_is_a_missed_break():
    assert kinds(typed("1 2 *2 + 3")) == []
    sort = typed("1 2 *2 3 4")
    assert kinds(sort) == ["count"]
    assert kinds(entry.split_pile(sort, "003")) == kinds(typed("1 2 *2 3 4 *4")) == []
