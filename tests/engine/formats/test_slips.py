"""Typing mistakes in the names of cards, participants and piles."""

import pytest

from engine.formats.choices import Ambiguous
from engine.formats.writing import clean_rows
from engine.model.piles import Piles
from tests.support.tables import CARDS, EXPECTED, GRID, LONG, PILES, SORTS, partitions, read, said

HEADER = ["participant", "card", "pile"]


def with_cell(rows, row, column, text):
    changed = [list(own) for own in rows]
    changed[row][column] = text
    return changed


SLIPS = {
    "“pnie” for “pine”": ([HEADER, *with_cell(LONG, 10, 1, "pnie")], 11),
    "“rose (unsure)” for “rose”": (with_cell(PILES, 2, 2, "rose (unsure)"), 2),
    "“Bae” for “Bea”": ([HEADER, *with_cell(LONG, 9, 0, "Bae")], 10),
    "“tress” for “trees”": (with_cell(GRID, 3, 2, "tress"), 3),
    "“smal” for “small”": ([HEADER, *with_cell(LONG, 13, 2, "smal")], 14),
}


@pytest.mark.parametrize("pair", SLIPS)
def test_a_slip_is_a_question_that_shows_its_cell(pair):
    rows, row = SLIPS[pair]
    with pytest.raises(Ambiguous) as doubt:
        read(rows)
    assert pair in doubt.value.question
    assert [finding.row for finding in doubt.value.findings] == [row]
    reading = read(rows, **vars(doubt.value.answers[0].applied()))
    assert (set(reading.study.card), partitions(reading.study)) == (set(CARDS), EXPECTED)
    assert pair.replace(" for ", " is read as ") in said(reading)
    assert partitions(read(rows, slips=False, rare_cards=True).study) != EXPECTED


def test_a_slip_in_a_list_is_shown_in_its_own_column():
    reading = read([HEADER, *with_cell(with_cell(LONG, 10, 1, "pnie"), 17, 0, "Cme")], slips=True)
    assert [(finding.row, finding.column) for finding in reading.findings] == [(11, 1), (18, 0)]


def test_two_spellings_may_be_as_common_as_each_other():
    rows = with_cell(with_cell(LONG, 21, 1, "lilly"), 29, 1, "lilly")
    with pytest.raises(Ambiguous, match="“lilly” for “lily”"):
        read(rows)
    assert partitions(read(rows, slips=True).study) == EXPECTED


@pytest.mark.parametrize(
    "labels",
    [("tall 1", "tall 2"), ("tall a", "tall b"), ("sort I", "sort II"), ("safe", "unsafe")],
)
def test_labels_that_differ_on_purpose_are_two_piles(labels):
    rows = with_cell(with_cell(GRID, 1, 4, labels[0]), 2, 4, labels[1])
    assert len(partitions(read(rows).study)[3]) == 5


def test_a_name_beside_the_card_that_it_resembles_is_no_slip():
    rows = [*LONG, ["Dov", "ferns", "soft"]]
    with pytest.raises(Ambiguous, match="stand apart: “ferns”") as doubt:
        read(rows)
    assert [finding.row for finding in doubt.value.findings] == [32]
    assert "Dov has “ferns”, which is kept" in said(read(rows, rare_cards=True))
    assert partitions(read(rows, rare_cards=False).study) == EXPECTED


def test_like_labels_that_pilewise_wrote_read_back():
    study = read(with_cell(GRID, 3, 2, "tress"), slips=False).study
    assert partitions(read(clean_rows(study, Piles.of(study))).study) == partitions(study)


def test_a_missing_comma_makes_two_cards():
    rows = [[who, label, ", ".join(cards)] for who, label, *cards in PILES]
    rows[4][2] = rows[4][2].replace("ash, pine", "ash pine")
    with pytest.raises(Ambiguous, match="“ash pine” for “ash” and “pine”"):
        read(rows)
    assert partitions(read(rows, slips=True).study) == EXPECTED


def test_another_word_that_several_people_have_in_a_cards_place():
    again = [[f"{who}2", "larch" if card == "fir" else card, pile] for who, card, pile in LONG[:16]]
    with pytest.raises(Ambiguous, match="“larch” for “fir”"):
        read([*LONG, *again])


def test_a_label_in_brackets_may_mean_unrecorded():
    rows = with_cell(with_cell(LONG, 7, 2, "(left on table)"), 15, 2, "(left on table)")
    with pytest.raises(Ambiguous, match="in brackets") as doubt:
        read(rows)
    assert read(rows, **vars(doubt.value.answers[0].applied())).counts.endswith(" 2 unrecorded")


def test_a_card_that_a_list_lacks_is_named_with_its_participant():
    findings = read([HEADER, *LONG[:10], *LONG[11:]]).findings
    assert list(map(str, findings)) == ["Missing from the sort of Bea, and so unrecorded: pine."]
    assert not read([HEADER, *LONG]).findings


def test_a_question_mark_after_a_label_is_a_question_however_many_have_it():
    rows = [[cell.replace("timber", "timber?") for cell in row] for row in GRID]
    rows = [
        *rows,
        ["elm", "leafy", "trees", "timber", "tall"],
        ["yew", "low", "trees", "timber", "tall"],
    ]
    rows += [[card, "low", "small", "timber", "soft"] for card in ("ivy", "iris")]
    with pytest.raises(Ambiguous, match=r"“timber\?” for “timber”"):
        read(rows)


def test_a_remark_that_names_a_missing_card_does_not_place_it():
    rows = with_cell(PILES, 2, 2, "rose (like fern)")
    rows[3].remove("fern")
    study = read(rows, slips=True).study
    assert frozenset(["rose", "lily"]) in partitions(study)[0]


@pytest.mark.parametrize("form", ["{} - {}", "{} = {}", "{} ({})"])
def test_a_label_beside_a_piles_first_number_starts_no_pile(form):
    columns = []
    for sort in SORTS.values():
        numbers = {label: n for n, label in enumerate(dict.fromkeys(sort), 1)}
        columns.append(
            [
                numbers[x] if x in sort[:n] else form.format(numbers[x], x)
                for n, x in enumerate(sort)
            ]
        )
    rows = [["card", *SORTS], *zip(CARDS, *columns, strict=True)]
    study = read(rows).study
    assert partitions(study) == EXPECTED


def test_such_labels_of_a_study_stay_apart_when_it_is_exported():
    rows = [["'card'", "Ada"], *zip(CARDS, ["1 - trees", *"1112222"], strict=True)]
    study = read(rows).study
    assert len(partitions(read(clean_rows(study, Piles.of(study))).study)[0]) == 3


def test_a_comma_in_a_cards_name_is_a_question():
    names = {card: card.title() for card in CARDS} | {"fern": "Fern, or bracken"}
    rows = [[who, label, ", ".join(map(names.get, cards))] for who, label, *cards in PILES]
    with pytest.raises(Ambiguous, match=r"comma belong .* “Fern, or bracken”"):
        read(rows)
    assert set(read(rows, commas_in_names=True).study.card) == set(names.values())
    assert len(read(rows, commas_in_names=False).study.cards) == 9
