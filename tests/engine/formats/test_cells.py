"""What a cell means."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.formats.cells import escape, guard, tidy, unescape
from engine.formats.delimited import read_delimited
from engine.formats.importing import read_table
from engine.formats.workbook import write_sheets
from engine.model.progress import no_progress
from tests.support.tables import EXPECTED, GRID, LONG, partitions, piles_of, read, said


def sort_of(*cells, **options):
    rows = [["card", "P1"], *zip("abcdefgh", cells, strict=False)]
    return piles_of(read(rows, **options), "P1")


@given(st.text("'=-a 1\t\xa0", max_size=5) | st.text(), st.booleans())
def test_any_text_survives(text, reserved):
    assert unescape(tidy(guard(escape(text, reserved and bool(text))))) == text


def test_ids_stay_text(tmp_path):
    assert list(read("card,P1\n004,1\n4,1\nNA,2\n").study.card) == ["004", "4", "NA"]
    write_sheets([("a", [["card", 7], [1, 2.0], ["01", 2], [1.5, 3]])], tmp_path / "a.xlsx")
    assert piles_of(read_table(tmp_path / "a.xlsx"), "7") == [("2", "1", "01"), ("3", "1.5")]


@pytest.mark.parametrize("gap", ["", "NA", "-1", "-1.0", "n/a", "#N/A", "Unsorted", "(not sorted)"])
def test_gaps_are_never_a_pile(gap):
    assert sort_of(1, gap, 1, gap) == [("1", "a", "c")]


def test_the_user_has_the_last_word_on_gaps():
    assert sort_of(0, 0, 1) == [("0", "a", "b"), ("1", "c")]
    assert sort_of(0, 0, 1, unrecorded=("0",)) == [("1", "c")]
    assert sort_of("NA", 1, as_pile=("NA",)) == [("NA", "a"), ("1", "b")]


def test_na_among_words():
    assert sort_of("NA", "NA", "Europe") == [("NA", "a", "b"), ("Europe", "c")]
    from_r = '"card","P1"\n"a",NA\n"b",NA\n"c","Europe"\n'
    assert piles_of(read(from_r), "P1") == [("Europe", "c")]


@pytest.mark.parametrize("word", ["missing", "None", "skipped", "don't know", "n.d.", "–", "88"])
def test_among_labels_a_mark_for_gaps_is_scattered_and_a_label_is_not(word):
    scattered, alike = ([list(row) for row in GRID] for _ in range(2))
    for person in (1, 2, 3):
        scattered[2 * person][person] = word
        alike[7][person] = alike[8][person] = word
    for row in (1, 2):
        scattered[row][4] = alike[row][1] = alike[row][2] = alike[row][3] = "Other"
    assert [row.sort.placed_count for row in read(scattered).study.rows] == [7, 7, 7, 8]
    assert (word, "fern", "moss") in piles_of(
        read(alike, as_pile=(word,) if word[0] in "sd" else ()), "Ada"
    )


def test_slips_of_typing_make_no_pile():
    assert sort_of("fruit.", "Fruit", "Fruit") == [("Fruit", "a", "b", "c")]
    assert len(sort_of("fruit", "Fruit", exact_labels=True)) == 2
    assert len(sort_of("a", "A", "1", "01", "1.0")) == 3
    reading = read([*LONG[:9], ["bea", "ASH", "Trees"], *LONG[10:]])
    assert partitions(reading.study) == EXPECTED
    assert "“ASH” is read as “ash”" in said(reading)


def test_a_card_in_two_piles_is_never_settled_silently():
    rows = [*LONG, ["Ada", "oak", "low"], ["Ada", "ash", "leafy"]]
    reading = read(rows)
    (finding,) = reading.findings
    assert (finding.row, finding.column, finding.twice) == (32, 2, ("Ada", "oak"))
    assert piles_of(reading, "Ada")[0] == ("leafy", "ash")
    assert "“leafy”, “low”" in reading.study.row["Ada"].sort.unrecorded["oak"]
    assert partitions(read(rows, twice="first").study) == EXPECTED
    chosen = read(rows, twice="first", settled=(("Ada", "oak", 1),))
    assert piles_of(chosen, "Ada")[-1] == ("low", "fern", "moss", "oak")


def test_a_grid_can_have_a_card_in_two_piles_too():
    assert sort_of(1, "1/2", 2) == [("1", "a"), ("2", "c")]
    again = read([*GRID, ["oak", "low", "trees", "timber", "tall"]])
    assert [finding.twice for finding in again.findings if finding.twice] == [("Ada", "oak")]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("words", "fewest"),
    [
        (
            [
                "",
                " ",
                "01",
                "1",
                "1.0",
                "NA",
                " Käse ",
                "#",
                "a b",
                "\t",
                "cell",
                "\ufeffx",
                "\x0c",
            ],
            0,
        ),
        (["01", "1", "1.0", "2", "1e3"], 5),
        (["True", "TRUE", "false"], 5),
    ],
)
def test_a_large_file_without_quotes_has_the_cells_that_csv_finds(end, words, fewest):
    import pandas  # noqa: F401, as the quick way is taken once it is loaded

    chance = random.Random(1)
    lines = (",".join(chance.choices(words, k=chance.randint(fewest, 9))) for _ in range(9000))
    text = end.join(lines) + end
    quick, slow = (read_delimited(text + more, "comma", no_progress)[0] for more in ("", '""'))
    assert [quick.row(n) for n in range(9000)] == [slow.row(n) for n in range(9000)]
    assert quick.height == 9000
