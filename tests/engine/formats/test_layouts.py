"""Every layout is recognised, however it was saved."""

import csv
import json

import pytest

from engine.examples.simulation import simulate
from engine.formats.choices import Ambiguous, ImportOptions
from engine.formats.importing import read_table
from engine.formats.layouts import LAYOUTS
from engine.formats.workbook import write_sheets
from engine.model.errors import PilewiseError
from tests.support.studies import REFERENCE_NAMES, shared
from tests.support.tables import (
    CARDS,
    EXPECTED,
    GRID,
    LONG,
    PILES,
    SAMPLES,
    SORTS,
    answered,
    as_text,
    partitions,
    piles_of,
    read,
    said,
    transposed,
    write_ods,
)

SAVINGS = {
    "plain": as_text,
    "semicolons": lambda rows: as_text(rows, delimiter=";"),
    "tabs": lambda rows: as_text(rows, delimiter="\t", lineterminator="\n"),
    "old Mac": lambda rows: as_text(rows, lineterminator="\r"),
    "all quoted": lambda rows: as_text(rows, quoting=csv.QUOTE_ALL),
    "stray spaces": lambda rows: as_text([[f" {cell}\xa0" for cell in row] for row in rows]),
    "padded": lambda rows: as_text([[*row, *[""] * (12 - len(row))] for row in [*rows, [], []]]),
    "title": lambda rows: as_text([["Garden study"], [], *rows]),
    "comments": lambda rows: "# Exported today\n# by the lab\n" + as_text(rows),
    "footer": lambda rows: as_text([*rows, [], ["Collected in spring"]]),
    "offset": lambda rows: as_text([[], *(["", *row] for row in rows)]),
    "Excel's hint": lambda rows: "sep=;\n" + as_text(rows, delimiter=";"),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_each_layout_as_people_save_it(name, tmp_path):
    for how, save in SAVINGS.items():
        assert partitions(read(save(SAMPLES[name])).study) == EXPECTED, how
    write_sheets([("Notes", [["Nothing here"]]), ("Data", SAMPLES[name])], tmp_path / "a.xlsx")
    write_ods(tmp_path / "a.ods", [row or [""] for row in SAMPLES[name]])
    for file in ("a.xlsx", "a.ods"):
        assert partitions(read_table(tmp_path / file).study) == EXPECTED, file


@pytest.mark.parametrize(
    ("encoding", "cards"),
    [
        ("utf-8-sig", "chêne frêne épicéa 🌲 rosé lis fougère mousse"),
        ("utf-16", "chêne frêne épicéa 🌲 rosé lis fougère mousse"),
        ("cp1252", "chêne frêne épicéa mélèze rosé œillet fougère mousse"),
        ("cp1251", "дуб ясень сосна пихта роза лилия папоротник мох"),
        ("gbk", "橡树 白蜡树 松树 冷杉 玫瑰 百合 蕨类 苔藓"),
        ("cp932", "りんご 梨 レモン ライム さくらんぼ すもも 桃 ぶどう"),
    ],
)
def test_encodings(encoding, cards, tmp_path):
    rows = [GRID[0], *([card, *row[1:]] for card, row in zip(cards.split(), GRID[1:], strict=True))]
    (path := tmp_path / "a.csv").write_bytes(as_text(rows).encode(encoding))
    reading = read_table(path)
    assert list(reading.study.card) == cards.split()
    assert (cards.split()[0] in said(reading)) != encoding.startswith("utf")


def test_the_encoding_can_be_given(tmp_path):
    (path := tmp_path / "a.csv").write_bytes("card,P1\nő,1\nű,1\n".encode("cp1250"))
    assert list(read_table(path, ImportOptions(encoding="cp1250")).study.card) == ["ő", "ű"]
    with pytest.raises(PilewiseError, match="not in utf-8"):
        read_table(path, ImportOptions(encoding="utf-8"))


@pytest.mark.parametrize("folder", ["data", "cases"])
def test_real_files_open_with_no_options(folder):
    for name, expected in json.loads(shared(f"{folder}/expected.json").read_bytes()).items():
        study = read_table(shared(f"{folder}/{name}")).study
        sizes = [len(pile) for sort in partitions(study) for pile in sort]
        found = {
            "cards": len(study.cards),
            "participants": len(study.participants),
            "unrecorded": len(study.cards) * len(study.participants) - sum(sizes),
            "piles": len(sizes),
            "together": sum(size * (size - 1) // 2 for size in sizes),
        }
        assert found == {key: expected[key] for key in found}, name


@pytest.mark.parametrize("name", [*REFERENCE_NAMES, "simulated"])
def test_the_cells_tell_the_orientation(name):
    if name == "simulated":
        rows = list(LAYOUTS["grid"].write(simulate(20, 20).piles))
    else:
        rows = list(csv.reader(shared(f"reference/{name}.csv").read_text("utf-8").splitlines()))
    wanted = [sorted(map(len, sort)) for sort in partitions(read(rows).study)]
    assert read(transposed(rows)).rows == "participants"
    rows[0][0] = ""
    for table in (rows, transposed(rows)):
        for top, left in ((0, 0), (0, 1), (1, 0), (1, 1)):
            study = read([row[left:] for row in table[top:]]).study
            assert [sorted(map(len, sort)) for sort in partitions(study)] == wanted


def test_a_grid_that_reads_either_way_is_never_guessed():
    rows = ["", "a", "b", "c", "d"], *zip("wxyz", "1122", "1212", "2211", "2121", strict=True)
    with pytest.raises(Ambiguous) as doubt:
        read(rows)
    assert {answer.value for answer in doubt.value.answers} == {"cards", "participants"}
    assert list(read(rows, **answered(doubt, "cards")).study.card) == list("wxyz")
    assert list(read(rows, rows="participants").study.card) == list("abcd")


def test_details_beside_a_grid_are_no_piles():
    details = [["age", 31, 45, 28, 60], ["E-mail", *(f"{who}@example.org" for who in SORTS)]]
    for rows in (transposed([*GRID, *details]), [*GRID, *details]):
        study = read(rows).study
        assert partitions(study) == EXPECTED
        assert study.participant["Bea"].attributes == {"age": "45"}
    asked = read(transposed([*GRID, *details]), column=(("e-mail", "attribute"),))
    assert asked.study.participant["Bea"].attributes["E-mail"] == "Bea@example.org"


def test_a_card_may_be_called_email():
    rows = transposed([GRID[0], ["Email", *GRID[1][1:]], ["Products", *GRID[2][1:]], *GRID[3:]])
    assert list(read(rows).study.card) == ["Email", "Products", *CARDS[2:]]


def test_row_numbers_and_totals_are_no_cards():
    numbered = [["", *GRID[0]], *([n, *row] for n, row in enumerate(GRID[1:]))]
    for rows in (numbered, [*SAMPLES["clean"], ["Total", 4, 2, 4, 3]], [r[::-1] for r in GRID]):
        assert list(read(rows).study.card) == CARDS


def test_pile_numbers_tell_piles_of_one_label_apart():
    rows = (
        "user_id,card_label,category_label,category_id\n1,a,x,7\n1,b,x,8\n1,c,,9\n1,d,,9\n1,e,,\n"
    )
    assert piles_of(read(rows), "1") == [("x", "a"), ("x", "b"), ("", "c", "d")]


def test_positions_tell_piles_of_one_label_apart():
    header = "participant,card label,category label,sorted position\n"
    reading = read(header + "1,a,x,1\n1,b,x,2\n1,c,x,1\n1,d,x,2\n1,e,y,1\n")
    assert piles_of(reading, "1") == [("x", "a", "b"), ("x", "c", "d"), ("y", "e")]


def test_cards_of_one_name_stay_two():
    rows = "participant,card index,card label,pile\n1,1,bat,x\n1,2,bat,y\n1,3,ball,y\n"
    assert list(read(rows).study.card) == ["bat (1)", "bat (2)", "ball"]


def test_stacked_variants_are_different_people():
    rows = [["respondent", "card", "category", "variant"], *([*r, v] for v in "AB" for r in LONG)]
    assert partitions(read(rows).study) == EXPECTED * 2


def test_a_tools_export_keeps_only_what_is_harmless_and_complete():
    header = ["participant", "card", "category", "status", "IP", "contact", "team"]
    rows = [
        [who, card, pile, "abandoned" if who == "Bea" else "completed", "10.0.0.1", who, "red"]
        for who, card, pile in LONG
    ]
    table = [header, *rows, ["Eli", "oak", "Unsorted", "completed", "", "", ""]]
    reading = read(table)
    assert list(reading.study.participant) == ["Ada", "Cem", "Dov"]
    assert reading.study.participant["Ada"].attributes == {"team": "red"}
    for words in ("abandoned response (Bea)", "empty response (Eli)", "imported: IP, contact"):
        assert words in said(reading)
    assert "Bea" in read(table, keep_abandoned=True).study.participant


def test_addresses_are_not_taken_as_ids():
    rows = [["email", "card", "pile"], *([f"{who}@example.org", *rest] for who, *rest in LONG)]
    assert list(read(rows).study.participant) == ["P1", "P2", "P3", "P4"]


def test_columns_can_be_chosen():
    rows = [["a", "b", "c", "d"], *([*row, "all"] for row in LONG)]
    roles = (("a", "participant"), ("2", "card"), ("D", "pile"))
    assert partitions(read(rows, column=roles).study) == [{frozenset(CARDS)}] * 4
    with pytest.raises(PilewiseError, match="no column “e”"):
        read(rows, column=(("e", "ignore"),), layout="placements")


def test_a_participant_who_is_named_once():
    seen = {}
    rows = [[row[0] if seen.setdefault(row[0], row) is row else "", *row[1:]] for row in PILES]
    assert partitions(read(rows).study) == EXPECTED


def test_lines_of_numbers_under_names():
    reading = read("Ada\n1 2 10\n3 4\n\nBea\n4 1\n2 3\n10\n")
    assert list(reading.study.card) == ["1", "2", "3", "4", "10"]
    assert piles_of(reading, "Bea") == [("", "4", "1"), ("", "2", "3"), ("", "10")]


def test_names_part_blocks_without_empty_lines():
    reading = read("Sorter 1\nbig trees: 1 2\nlow: 3\nSorter 2\nodd: 1 3\neven: 2\n")
    assert piles_of(reading, "Sorter 1") == [("big trees", "1", "2"), ("low", "3")]


def test_rows_that_r_padded_with_na():
    assert partitions(read([[*row, *["NA"] * (6 - len(row))] for row in PILES]).study) == EXPECTED


def test_a_row_of_groups_above_the_header():
    assert partitions(read([["", "lay", "lay", "expert", "expert"], *GRID]).study) == EXPECTED


def test_a_pile_column_is_not_guessed_among_several():
    rows = [["rater", "item", "x", "y"], *([a, b, len(c), len(b)] for a, b, c in LONG)]
    rows[1][3] = 9
    with pytest.raises(Ambiguous) as doubt:
        read(rows)
    assert read(rows, **answered(doubt, "3=pile")).roles[2] == "pile"


def test_a_stray_empty_line_does_not_make_a_participant():
    rows = SAMPLES["blocks"]
    assert partitions(read([*rows[:2], [], *rows[2:]]).study) == EXPECTED


def test_card_numbers_that_pandas_wrote_in_two_ways():
    text = "P1,1,2.0,5.0\nP1,3,4.0,\nP2,1,3.0,\nP2,2,4.0,5.0\nP3,1,5.0,\nP3,2,3.0,4.0\n"
    assert piles_of(read(text), "P2") == [("", "1", "3"), ("", "2", "4", "5")]


def test_a_pile_number_can_stand_for_unrecorded():
    rows = "user,card,category,category id\n1,a,x,7\n1,b,x,7\n1,c,rest,0\n"
    assert piles_of(read(rows, unrecorded=("0",)), "1") == [("x", "a", "b")]
