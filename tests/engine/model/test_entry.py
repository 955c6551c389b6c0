import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.model import edits, entry, scanning
from engine.model.entry_line import LineReader
from engine.model.entry_news import describe, last_check, news
from engine.model.errors import PilewiseError, TooLarge
from engine.model.ids import IdFinder, ids_in_list, ids_in_range, next_id
from engine.model.procedure import Procedure
from engine.model.study import Card, Participant, Sitting, Sort, Study

DECK = [f"{number:03}" for number in range(1, 13)]


def typed(*lines, deck=DECK, procedure=Procedure(), sort=Sort()):
    for line in lines:
        sort, _ = LineReader(IdFinder(deck), procedure).take(sort, line)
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
    assert not LineReader(IdFinder(deck)).is_undo("-")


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


@pytest.mark.parametrize(
    "lines", ["1 2|+3", "1|2+|3", "1|2+3", "1|2 +|3", "1|2*2+3", "1 2|+/x|3", "1 2 xxnext 3"]
)
def test_a_pile_break_without_its_enter_is_read_as_meant(lines):
    sort = typed(*lines.split("|"))
    assert (piles(sort), sort.problems) == ([["001", "002"], ["003"]], ())


def test_naming_a_mistyped_card_keeps_the_break_beside_it():
    assert piles(entry.settle(typed("1", "2x+", "3"), 0, "002")) == [["001", "002"], ["003"]]
    assert piles(typed("C++", "+C", deck=["C++", "C"])) == [["C++"], ["C"]]
    assert kinds(typed("C++x", deck=["C++", "C"])) == ["unknown"]


def test_a_recount_goes_to_the_flagged_pile_unless_it_may_be_of_the_current():
    assert kinds(typed("1 2 *3", "+", "*2")) == kinds(typed("1 2 *3", "+", "3 *1", "*2")) == []
    assert [p.pile for p in typed("1 2 *3", "+", "3", "*2").problems] == [0, 1]


def test_the_earlier_of_two_duplicates_can_be_the_wrong_one():
    sort = entry.settle_earlier(typed("1 2 3 + 4 2 5"), 0, "006")
    assert (piles(sort), sort.problems) == ([["001", "006", "003"], ["004", "002", "005"]], ())


def test_one_unreadable_card_and_one_left_are_named_together():
    sort = typed("1 . 3")
    assert "Only 002 is left" in describe(sort, sort.problems[0], ["002"])
    assert "Only" not in describe(sort, sort.problems[0], ["002", "004"])


CLOSED = Procedure(kind="closed", categories=("Fruit", "Fish", "Tools"))


def test_the_desk_knows_a_closed_sorts_categories():
    deck = list(map(Card, DECK[:4]))
    sort = typed(
        "1 + + 2", "/fis", "3", scanning.category_code("Fruit"), "4", "/3", procedure=CLOSED
    )
    assert [(p.label, p.cards) for p in entry.finish(sort, deck, CLOSED).piles] == [
        ("Fruit", ("001", "004")),
        ("Fish", ("003",)),
        ("Tools", ("002",)),
    ]
    for line in ("+", "/f", "/Meat"):
        waiting = typed(line, "5", "/fruit", procedure=CLOSED, sort=sort)
        assert (kinds(waiting), piles(waiting)[3:]) == (["category"], [["005"]])
        assert not entry.merge_piles(waiting, 3, 1).problems
        assert typed(line, "/3", procedure=CLOSED, sort=sort) == sort
    with pytest.raises(PilewiseError, match="closed sort"):
        entry.finish(entry.split_pile(sort, "004"), deck, CLOSED)


def test_in_a_mixed_sort_a_new_name_starts_a_pile():
    sort = typed(
        "1", "/Meat", "2", "/fruit", "3", procedure=Procedure(kind="mixed", categories=("Fruit",))
    )
    assert [(p.label, p.cards) for p in sort.piles] == [
        ("Fruit", ("001", "003")),
        ("Meat", ("002",)),
    ]


def test_the_desk_knows_a_persons_subset():
    deck, sort = list(map(Card, DECK[:4])), typed("3 2", sort=Sort(dealt=("003", "001")))
    assert (kinds(sort), [card.id for card in entry.leftovers(sort, deck)]) == (
        ["outside"],
        ["001"],
    )
    assert entry.finish(entry.settle(sort, 0, "001"), deck).unrecorded == dict.fromkeys(
        ["002", "004"], "not shown"
    )
    assert piles(entry.settle(sort, 0, "002")) == [["003", "002"]]


def test_every_card_has_a_barcode_that_survives_the_layout():
    deck = ["006", "Y1", "Z1", "IMG_1", "苹果", "A whole sentence, " * 9]
    codes = [scanning.card_code(card) for card in deck]
    assert (
        piles(typed(*codes, deck=deck)) == piles(typed(*map(str.lower, codes), deck=deck)) == [deck]
    )
    commands = scanning.NEXT_PILE_CODE + scanning.UNDO_CODE + scanning.UNREADABLE_CODE
    assert set("".join(codes[1:]) + commands) <= set(scanning.STEADY)
    assert set(scanning.STEADY).isdisjoint("AQWZYMI")


@pytest.mark.parametrize(
    ("scanned", "works", "says"),
    [
        (scanning.TEST_CODE, True, "agree"),
        (scanning.TEST_CODE.replace("YZ", "ZY"), False, "Y as Z, Z as Y"),
        (scanning.TEST_CODE.lower(), False, "Caps Lock"),
        ("ЧЧЕУЫЕ", False, "Latin"),
    ],
)
def test_the_scanner_test(scanned, works, says):
    result = scanning.scanner_verdict(scanned, ["Y1"])
    assert (result[0], says in result[1]) == (works, True)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("3", "003 is in pile 1."),
        ("3 4 + 5", "3 cards are in 2 piles."),
        ("3+", "003 is in pile 1. Go on with pile 2."),
        ("+", "Go on with pile 2."),
        ("*2", "Pile 1 has 2 cards, as you counted."),
        ("/red", "Pile 1 is called “red”."),
    ],
)
def test_the_news_reads_as_a_person_would_say_it(line, said):
    before = typed("1 2")
    assert news(before, typed(line, sort=before)) == said


def test_the_last_check_states_the_piles():
    assert last_check(typed("1 2 + + 3 +"), Procedure()).startswith(
        "You entered 2 piles (2, 1 cards). Is"
    )
    assert "limits" in last_check(typed("1 2"), Procedure(least_piles=2))


def test_in_a_mixed_sort_a_name_close_to_a_category_is_flagged():
    mixed = Procedure(kind="mixed", categories=("Gesundheit",))
    found = [kinds(typed(line, procedure=mixed)) for line in ("/Gesund", "/Gesundhiet", "/Geld")]
    assert found == [["category"], ["category"], []]
