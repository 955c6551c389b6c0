"""The one rule for a grid's lines, and codes for gaps."""

import numpy as np
import pytest

from engine.formats.choices import Ambiguous
from engine.formats.importing import read_table
from engine.formats.workbook import write_sheets
from engine.model.errors import PilewiseError
from tests.support.tables import (
    CARDS,
    EXPECTED,
    GRID,
    SORTS,
    answered,
    partitions,
    read,
    said,
    transposed,
)

NUMBERS = [[list(dict.fromkeys(sort)).index(pile) + 1 for pile in sort] for sort in SORTS.values()]
CLEAN = [["card", "P1", "P2", "P3", "P4"], *transposed([CARDS, *NUMBERS])]
CLEAN.append(CLEAN.pop(3))  # or the last row would hold the number of piles of each
BY_PERSON = transposed([["Participant", *CLEAN[0][1:]], *CLEAN[1:]])


def with_column(*cells, rows=CLEAN):
    return [[*row, cell] for row, cell in zip(rows, cells, strict=True)]


def test_unlike_in_name_and_cells_is_a_detail():
    study = read(with_column("Farbe", *["rot", "grün"] * 4)).study
    assert (partitions(study), study.card["ash"].attributes) == (EXPECTED, {"Farbe": "grün"})


def test_unlike_in_cells_only_is_a_question():
    rows = with_column("Farbe", *["rot", "grün"] * 4, rows=[["card", *SORTS], *CLEAN[1:]])
    with pytest.raises(Ambiguous, match="“Farbe”, is unlike") as doubt:
        read(rows)
    assert len(read(rows, **answered(doubt, "6=pile")).study.rows) == 5


@pytest.mark.parametrize("name", ["Contact us", "Login", "Email", "Name", "Notes", "Address"])
def test_unlike_in_name_only_is_data(name):
    cards = [name, *(f"card-{n}" for n in range(2, 9))]
    for rows in ([cards, *SORTS.values()], [CLEAN[0], *transposed([cards, *NUMBERS])]):
        assert list(read(rows).study.card) == cards


@pytest.mark.parametrize("turn", [list, transposed])
@pytest.mark.parametrize(
    ("heading", "text"),
    [("Notes", "Bo's aunt"), ("Session notes", "Bo's aunt"), ("Huomiot", "she is the aunt of Bo")],
)
def test_free_text_about_people_is_personal_even_once_it_is_called_a_detail(heading, text, turn):
    rows = turn(with_column(heading, "", text, "", "", rows=BY_PERSON))

    def imported(**options):
        try:
            return read(rows, **options).study
        except Ambiguous as doubt:
            (answer,) = (each for each in doubt.answers if each.words == "It is a detail")
            return read(rows, **options, **{answer.option: answer.value}).study

    assert (partitions(imported()), imported().participant["P2"].attributes) == (EXPECTED, {})
    assert imported(personal=True).participant["P2"].attributes == {heading: text}


def test_the_first_empty_cell_is_located():
    rows = [list(row) for row in GRID]
    rows[3][1] = rows[2][4] = ""
    note = "Row 3, column 5: An empty cell counts as unrecorded, here and for 1 more card."
    assert note in read(rows).notes


def test_a_last_row_of_highest_numbers_is_a_question_unless_its_name_tells():
    rows = [*CLEAN, ["größte", 4, 2, 4, 3]]
    with pytest.raises(Ambiguous, match="Row 10") as doubt:
        read(rows)
    assert partitions(read(rows, **answered(doubt, "10=attribute")).study) == EXPECTED
    assert partitions(read([*CLEAN, ["Number of piles", 4, 2, 4, 3]]).study) == EXPECTED


def test_rows_of_conditions_and_of_who_finished():
    rows = [CLEAN[0], ["Condition", *["day", "night"] * 2], *CLEAN[1:]]
    study = read([*rows, ["Status", "done", "abandoned", "done", "done"]]).study
    assert {row.person.id: row.sitting.condition for row in study.rows} == {
        "P1": "day",
        "P3": "day",
        "P4": "night",
    }


def test_among_numbered_people_a_column_with_words_of_its_own_is_a_question():
    rows = [["card", "P1", "P2", "P3", "P4"], *GRID[1:]]
    with pytest.raises(Ambiguous, match="“Bed”"):
        read(with_column("Bed", *["north", "south"] * 4, rows=rows))


def test_tallies_beside_a_grid():
    tally = [["", "in 1", "in 2"], *(["", row.count(1), row.count(2)] for row in CLEAN[1:])]
    assert partitions(read([a + b for a, b in zip(CLEAN, tally, strict=True)]).study) == EXPECTED


@pytest.mark.parametrize(("code", "is_gap"), [(99, True), (999, True), ("x", True), (5, False)])
def test_a_code_for_gaps_stands_well_above_the_pile_numbers(code, is_gap):
    rows = [CLEAN[0], ["oak", code, code, 1, 1], *CLEAN[2:]]
    assert (f"“{code}” counts as unrecorded" in said(read(rows))) == is_gap
    assert read(rows, as_pile=(str(code),)).study.row["P1"].sort.placed_count == 8


def test_answers_on_one_scale_are_refused_unless_the_user_insists():
    answers = np.random.default_rng(1).integers(1, 6, (12, 40)).tolist()
    rows = [
        ["id", *(f"trait {n}" for n in range(40))],
        *([n, *row] for n, row in enumerate(answers)),
    ]
    with pytest.raises(PilewiseError, match="questionnaire"):
        read(rows)
    assert len(read(rows, rows="participants").study.cards) == 40


def test_an_encoding_that_few_words_leave_open_is_a_question(tmp_path):
    text = "card,P1,P2,P3\n牛奶,1,1,1\n奶酪,1,1,2\n柠檬,2,2,2\n洋葱,2,1,1\n"
    (path := tmp_path / "a.csv").write_bytes(text.encode("gbk"))
    with pytest.raises(Ambiguous, match="encoding") as doubt:
        read_table(path)
    assert "gb18030" in [answer.value for answer in doubt.value.answers]


def test_a_pile_that_everyone_calls_yes_is_no_detail():
    sorts = [["Yes"] * 3 + rest.split() for rest in ("far far far odd odd", "odd far far far far")]
    rows = [["participant", *CARDS], *([f"P{n}", *sorts[n % 2]] for n in range(6))]
    assert list(read(rows).study.card) == CARDS


def test_a_column_with_words_of_its_own_in_a_closed_sort_is_a_question():
    closed = [[card, *(["near", "far"][pile % 2] for pile in row)] for card, *row in CLEAN[1:]]
    with pytest.raises(Ambiguous, match="“Bed”"):
        read(with_column("Bed", *["north", "south"] * 4, rows=[["card", *SORTS], *closed]))


def test_a_row_with_nothing_but_a_name_is_a_title_or_a_card():
    rows = [["plant", *SORTS], *CLEAN[1:4], ["Part two"], *CLEAN[4:]]
    with pytest.raises(Ambiguous, match="Row 5, “Part two”") as doubt:
        read(rows)
    assert len(read(rows, **answered(doubt, "5=attribute")).study.cards) == 8
    assert "kept as cards: Part two" in said(read(rows, **answered(doubt, "5=pile")))
    assert "Part two" in read([CLEAN[0], *rows[1:]]).study.card


def test_a_card_called_email_stays_a_card_beside_an_age():
    sorts = [[1, 1, 2, 2, 1, 2], [1, 2, 2, 1, 1, 2], [1, 2, 1, 1, 2, 2], [1, 1, 1, 2, 2, 2]]
    rows = [["subject", *CARDS[:5], "Email", "Age"]]
    rows += [[f"P{n}", *sort, 30 + n] for n, sort in enumerate(sorts)]
    with pytest.raises(Ambiguous, match="“Email”"):
        read(rows)


def test_small_clean_tables_are_read_as_they_stand():
    random, names = np.random.default_rng(0), [letter * 3 for letter in "abcdefghi"]
    for _ in range(60):
        n, m = random.integers(5, 10), random.integers(3, 7)
        tidy = np.sort(random.integers(1, 4, (n, 1)), axis=0)
        cells = np.where(random.random((n, m)) < 0.2, random.integers(1, 4, (n, m)), tidy)
        rows = [[name, *row] for name, row in zip(names, cells.tolist(), strict=False)]
        study = read([["card", *(f"P{j}" for j in range(m))], *rows]).study
        assert (len(study.cards), len(study.rows)) == (n, m)


@pytest.mark.parametrize(
    ("cards", "before"),
    [(CARDS, ["Age"]), ([str(n * 111) for n in range(1, 9)], [])],
    ids=["beside a detail", "among codes"],
)
@pytest.mark.parametrize("values", [[1, 2], [1, 2, 3, 4, 6, 9]], ids=["lower", "often higher"])
def test_a_fact_in_small_numbers_is_a_question_whatever_it_is_called(cards, before, values):
    random = np.random.default_rng(1)
    rows = [["Consumer", *before, "Kaufhäufigkeit", *cards]]
    for n in range(12):
        piles = random.permutation(4)[[0, 0, 1, 1, 2, 2, 3, 3]] + 1
        rows.append([f"P{n}", *([20 + 3 * n] if before else []), values[n % len(values)], *piles])
    with pytest.raises(Ambiguous, match="“Kaufhäufigkeit”, is unlike") as doubt:
        read(rows)
    answer = answered(doubt, f"{len(before) + 2}=attribute")
    assert list(read(rows, **answer).study.card) == list(cards)


def test_a_row_of_minutes_is_never_a_card_in_silence():
    with pytest.raises(Ambiguous, match=r"Time \(min\)"):
        read([*CLEAN, ["Time (min)", 3, 1, 2, 4]])


@pytest.mark.parametrize("mark", ['"', "〃", "ditto"])
def test_ditto_marks_are_refused_by_name(mark):
    rows = [["participant", "pile", "card"]]
    for who, sort in SORTS.items():
        for pile in dict.fromkeys(sort):
            cards = [card for card, own in zip(CARDS, sort, strict=True) if own == pile]
            rows += [[who, mark if n else pile, card] for n, card in enumerate(cards)]
    with pytest.raises(PilewiseError, match="ditto marks"):
        read(rows)
    assert len(read(rows, as_pile=(mark,)).study.rows) == len(SORTS)


def test_a_word_for_a_gap_may_stand_in_brackets():
    rows = [list(row) for row in GRID]
    rows[1][1] = rows[4][2] = rows[7][3] = "(skipped)"
    assert read(rows).counts.endswith("3 unrecorded")


@pytest.mark.parametrize("cells", [["moved away"], ["did not attend"] * 8])
def test_an_excuse_is_no_sort(cells):
    reading = read([*BY_PERSON, ["P9", *cells]])
    assert partitions(reading.study) == EXPECTED
    assert "Left out: 1 empty response (P9)." in reading.notes


def test_a_fact_between_two_others_is_never_a_card_in_silence():
    rows = [["Participant", "gender", "edu", "smoker", *CARDS]]
    rows += [[f"P{n}", 1 + n % 2, 4 - n, 1 + n // 2, *sort] for n, sort in enumerate(NUMBERS)]
    with pytest.raises(Ambiguous, match="“edu”"):
        read(rows, column=(("gender", "attribute"), ("smoker", "attribute"), ("moss", "pile")))


def test_a_small_last_batch_on_its_own_sheet_is_not_passed_over(tmp_path):
    head, *rows = [*BY_PERSON, *([f"P{n}", *BY_PERSON[n - 4][1:]] for n in range(5, 9))]
    write_sheets([("Day 1", [head, *rows[:6]]), ("Day 2", [head, *rows[6:]])], tmp_path / "a.xlsx")
    with pytest.raises(Ambiguous, match="Day 1, Day 2"):
        read_table(tmp_path / "a.xlsx")


def test_a_description_that_few_needed_is_a_detail_like_the_others():
    head, *rows = BY_PERSON
    words = [["mild", "dry", "sour"], ["soft", "hot", ""], ["dry", "raw", ""], ["wet", "old", ""]]
    rows = [[*row, *own] for row, own in zip(rows, words, strict=True)]
    reading = read([[*head, *(f"Group {n} description" for n in (1, 2, 3))], *rows])
    assert partitions(reading.study) == EXPECTED


def test_a_key_beside_the_grid_does_not_name_its_cards():
    head, *rows = CLEAN
    keyed = [[101 + n, *row[1:], "", 108 - n, rows[-1 - n][0]] for n, row in enumerate(rows)]
    study = read(
        [["Code", *head[1:], "", "Code", "Product"], *keyed],
        column=(("7", "ignore"), ("8", "ignore")),
    ).study
    assert list(study.card) == [str(101 + n) for n in range(8)]


def test_a_mark_on_a_pile_number_makes_no_new_pile():
    rows = [list(row) for row in CLEAN]
    rows[1][1], rows[4][2] = f"{rows[1][1]}*", f"{rows[4][2]}?"
    assert partitions(read(rows).study) == EXPECTED


def test_names_above_a_group_and_a_description_each():
    words = ["", "mild", "dry", "sour", "soft"]
    rows = [["", *(cell for name in CLEAN[0][1:] for cell in (f"J{name}", ""))]]
    rows += [["Sample", *["Group", "Description"] * 4]]
    rows += [[card, *(cell for n in own for cell in (n, words[n]))] for card, *own in CLEAN[1:]]
    study = read(rows).study
    assert (partitions(study), study.participants[0].id) == (EXPECTED, "JP1")


def test_the_times_at_which_forms_were_sent_are_no_ids():
    head, *rows = BY_PERSON
    sent = [[f"3/{n}/2030 10:10:05", *row[1:]] for n, row in enumerate(rows, 1)]
    assert list(read([["Timestamp", *head[1:]], *sent]).study.participant) == CLEAN[0][1:]


def test_a_word_that_recurs_among_pile_numbers_is_a_question():
    piles = ["11223344", "11112233", "11122333"] * 2
    rows = [["Judge", *CARDS], *([f"J{n}", *own] for n, own in enumerate(piles))]
    rows[1][3] = rows[1][5] = rows[4][4] = "NSP"
    with pytest.raises(Ambiguous, match="“NSP” stands among pile numbers") as doubt:
        read(rows)
    counts = [read(rows, **vars(answer.applied())).counts for answer in doubt.value.answers]
    assert [text.rpartition(", ")[2] for text in counts] == ["3 unrecorded", *["0 unrecorded"] * 2]


def test_a_clean_table_of_a_closed_sort_needs_no_agreement():
    piles = np.random.default_rng(2).permuted(np.tile([1, 1, 2, 2, 3, 3, 4, 4], (10, 1)), axis=1)
    columns = [["card", *CARDS], *([f"P{n}", *own] for n, own in enumerate(piles.tolist()))]
    assert read(transposed(columns)).counts.startswith("8 cards, 10 participants")
