"""Tables that invite a wrong reading."""

import pytest

from engine.examples.simulation import simulate
from engine.formats.choices import Ambiguous
from engine.formats.importing import read_table
from engine.formats.layouts import grid
from engine.formats.writing import clean_rows
from engine.model.errors import PilewiseError
from engine.model.piles import Piles
from tests.support.tables import (
    CARDS,
    EXPECTED,
    GRID,
    LONG,
    PILES,
    SORTS,
    answered,
    partitions,
    read,
    transposed,
)

NUMBERS = [[list(dict.fromkeys(sort)).index(pile) + 1 for pile in sort] for sort in SORTS.values()]


@pytest.mark.parametrize(
    ("system", "encoding", "cards"),
    [
        ("UTF-8", "cp1252", ["thé, vert", "café, noir", "crème"]),
        ("cp1252", "cp1252", ["kid’s", "piña", "tea"]),
        ("cp1250", "cp1250", ["jabłko", "śliwka", "mąka", "żurek", "gęś"]),
    ],
)
def test_a_few_accents(system, encoding, cards, tmp_path, monkeypatch):
    monkeypatch.setattr("locale.getencoding", lambda: system)
    text = "card;Zoé;Ben\n" + "".join(f"{card};1;{n % 2}\n" for n, card in enumerate(cards))
    (path := tmp_path / "a.csv").write_bytes(text.encode(encoding))
    assert list(read_table(path).study.card) == cards


def test_a_transposed_clean_table_is_a_question_unless_pilewise_wrote_it_so():
    rows = list(grid.write(simulate(40, 15).piles))
    rows[0][1:] = "abcdefghijklmno"
    with pytest.raises(Ambiguous, match="participants"):
        read(transposed(rows))
    odd = read(transposed([[grid.OWN_CORNER, *rows[0][1:]], *rows[1:]])).study
    assert partitions(read(clean_rows(odd, Piles.of(odd))).study) == partitions(odd)


def test_two_participants_under_a_short_or_numbered_header():
    body = transposed([CARDS, *NUMBERS[:2]])
    for header in (["Ada", "Bea"], ["ID", 1, 2]):
        assert partitions(read([header, *body], rows="cards").study) == EXPECTED[:2]


def test_a_code_before_each_name_is_no_participant():
    study = read([[907 - 13 * n, *row] for n, row in enumerate(GRID[1:])]).study
    assert (list(study.card), partitions(study)) == (CARDS, EXPECTED)


def test_details_that_look_like_pile_numbers():
    rows = [["subject", "sex", "age", *CARDS[::-1]]]
    rows += [[f"P{n}", 1 + n % 2, 30 + n, *sort[::-1]] for n, sort in enumerate(NUMBERS)]
    assert partitions(read(rows).study) == EXPECTED
    alone = [[*row[:2], *row[3:]] for row in rows]
    with pytest.raises(Ambiguous, match="“sex”, is unlike") as doubt:
        read(alone)
    assert partitions(read(alone, **answered(doubt, "2=attribute")).study) == EXPECTED
    assert "sex" in read(alone, **answered(doubt, "2=pile")).study.card


def test_words_amid_the_cards_pile_numbers_are_a_detail_and_gaps_are_not():
    rows = [["subject", "school", *CARDS, "yew"]]
    rows += [[n, ("North", "South")[n % 2], *sort, "NA"] for n, sort in enumerate(NUMBERS)]
    study = read(rows).study
    assert list(study.card) == [*CARDS, "yew"]
    assert study.participant["1"].attributes == {"school": "South"}


def test_cards_that_are_called_as_columns_are():
    cards = ["Products", "Users", "Groups", *CARDS, "yew"]
    rows = [cards, *([*sort[:3], *sort, sort[0]] for sort in SORTS.values())]
    assert read(rows).layout == "grid"
    rows = [["Participant", "Products", *CARDS[1:]], *transposed(GRID)[1:]]
    assert read(rows).layout == "grid"


def test_a_group_of_participants_is_no_pile():
    rows = [[who, "AB"[who > "C"], card, pile] for who, card, pile in LONG]
    assert partitions(read([["sorter", "category", "card", "pile"], *rows]).study) == EXPECTED
    rows.insert(0, ["sorter", "group", "card", "response"])
    with pytest.raises(Ambiguous) as doubt:
        read(rows)
    assert partitions(read(rows, **answered(doubt, "4=pile")).study) == EXPECTED


def test_columns_before_a_piles_cards_keep_addresses_out():
    rows = [[who, f"{who}@example.org", len(who), *rest] for who, *rest in PILES]
    study = read([["sorter", "contact", "visit", "pile", "card 1"], *rows]).study
    assert partitions(study) == EXPECTED
    assert study.participant["Bea"].attributes == {"visit": "3"}


def test_cards_that_nearly_always_come_first_are_no_labels():
    usual = [["oak", "ash", "fir"], ["rose", "lily"]]
    sorts = [*[usual] * 8, [["oak", "rose", "fir"], ["ash", "lily"]]]
    rows = [[f"P{n}", *pile] for n, sort in enumerate(sorts) for pile in sort]
    assert len(read(rows).study.cards) == 5


def test_blocks_under_numbered_marks():
    study = read("#1\n1 2\n3 4 5\n#2\n1 5\n2 3\n4\n#3\n1 2 3\n4 5\n").study
    assert [len(sort) for sort in partitions(study)] == [2, 3, 2]


def test_grids_below_each_other_are_refused_by_name():
    with pytest.raises(PilewiseError, match="several grids"):
        read([["Morning"], ["Item", *SORTS], *GRID[1:], [], ["Noon"], ["Item", *SORTS], *GRID[1:]])


def test_a_row_for_each_category_with_lists_of_card_codes():
    codes = {card: str(101 + 37 * n) for n, card in enumerate(CARDS)}
    rows = [["Category", 1, 2, 3, 4]]
    for pile in range(1, 5):
        own = (
            [codes[c] for c, n in zip(CARDS, sort, strict=True) if n == pile] for sort in NUMBERS
        )
        rows.append([pile, *map(", ".join, own)])
    wanted = [{frozenset(map(codes.get, pile)) for pile in sort} for sort in EXPECTED]
    assert partitions(read(rows).study) == wanted


def test_the_examples_show_which_names_are_which():
    wanted = "Cards: oak, ash, …, fern, moss. Participants: Ada, Bea, Cem, Dov"
    assert read(GRID).examples == wanted
