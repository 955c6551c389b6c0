"""Folders, the files of R, SPSS and ANTHROPAC, and what workbooks do to cells."""

import datetime
import gzip
import zipfile
from pathlib import Path

import numpy as np
import pandas
import pyreadstat
import pytest
import rdata
import xlsxwriter

from engine.formats.choices import ImportOptions
from engine.formats.importing import read_table
from engine.formats.workbook import write_sheets
from engine.model.errors import PilewiseError, TooLarge
from tests.support.tables import (
    CARDS,
    EXPECTED,
    GRID,
    LONG,
    PILES,
    SORTS,
    as_text,
    partitions,
    piles_of,
    read,
    said,
    write_ods,
)


def own_rows(who):
    return [[card, pile] for person, card, pile in LONG if person == who]


def test_a_folder_with_strays_and_columns_in_another_order(tmp_path):
    for who in SORTS:
        rows = [["Card", "Pile"], *own_rows(who)]
        (tmp_path / f"{who}.csv").write_text(
            as_text(row[::-1] if who == "Cem" else row for row in rows)
        )
    (tmp_path / "README.txt").write_text("Collected in spring by the lab.")
    (tmp_path / "~$Ada.xlsx").write_bytes(b"\0")
    reading = read_table(tmp_path)
    assert (list(reading.study.participant), partitions(reading.study)) == (list(SORTS), EXPECTED)
    assert "Files not imported: README" in said(reading)


def test_a_first_pile_of_one_card_is_no_title(tmp_path):
    for n, text in enumerate(
        ["oak\nash,fir\nyew,elm", "ash,oak\nfir,yew,elm", "elm,ash,oak\nyew,fir"]
    ):
        (tmp_path / f"P{n}.txt").write_text(text)
    study = read_table(tmp_path, ImportOptions(pile_labels=False)).study
    assert [row.sort.placed_count for row in study.rows] == [5, 5, 5]


def test_a_sheet_for_each_participant_beside_the_deck(tmp_path):
    deck = [["card", "height"], *([card, n] for n, card in enumerate(CARDS))]
    sheets = [(who, [pile[1:] for pile in PILES if pile[0] == who]) for who in SORTS]
    write_sheets([("Cards", deck), *sheets], path := tmp_path / "a.xlsx")
    study = read_table(path).study
    assert (partitions(study), study.card["ash"].attributes) == (EXPECTED, {"height": "1"})


@pytest.mark.parametrize("name", ["as_matrix", "as_factors", "study$long"])
def test_a_workspace_that_r_saved(name):
    """It holds the sorts three times, and a function."""
    path = Path(__file__).with_name("garden.RData")
    assert partitions(read_table(path, ImportOptions(sheet=name)).study) == EXPECTED


@pytest.mark.parametrize("compression", ["gzip", "bzip2", "xz", None])
def test_r_files(compression, tmp_path):
    long = pandas.DataFrame(LONG, columns=["subject", "item", "group"]).astype(object)
    rdata.write_rds(path := tmp_path / "a.rds", long, compression=compression)
    assert partitions(read_table(path).study) == EXPECTED


def test_r_files_that_are_too_large_or_hold_no_table(tmp_path, monkeypatch):
    rdata.write_rds(path := tmp_path / "a.rds", np.zeros(10_000))
    with pytest.raises(PilewiseError, match="no data frame"):
        read_table(path)
    (cut := tmp_path / "cut.rds").write_bytes(gzip.decompress(path.read_bytes())[:20])
    with pytest.raises(PilewiseError, match="damaged"):
        read_table(cut)
    monkeypatch.setattr("engine.formats.sources.MAX_BYTES", 900)
    with pytest.raises(TooLarge, match="Unpacked"):
        read_table(path)


def test_spss_labels_and_missing_values(tmp_path, monkeypatch):
    table = pandas.DataFrame(
        {"id": [1, 2, 3], "v1": [1, 1, 2], "v2": [1, 2, 2], "v3": [2, 2, 1], "v4": [2, 7, 1]}
    )
    pyreadstat.write_sav(
        table,
        path := tmp_path / "a.sav",
        column_labels=["Respondent number", *CARDS[:4]],
        variable_value_labels={f"v{n}": {1: "near", 2: "far"} for n in range(1, 5)},
        missing_ranges={"v4": [7]},
    )
    assert piles_of(read_table(path, ImportOptions(rows="participants")), "2") == [
        ("near", "oak"),
        ("far", "ash", "pine"),
    ]
    monkeypatch.setattr("engine.formats.sheet.MAX_CELLS", 14)
    with pytest.raises(TooLarge):
        read_table(path)


def test_anthropacs_formats():
    visual = read(
        '// notes\n*item data\nID label Height\n1 "red oak" 9\n2 ash 7\n3 fir 8\n4 moss 0\n'
        "*resp data\nID Age label\nA 30 Ada_Invented\nB 40 Bea_Invented\n*pilesorts\n"
        "resp A\npile label 1: tall ones\npile 1: 1, 2\n3\npile 2: 4\n"
        "RESP B\nPILE 1: 1 4\nPILE 2: 2 3\n"
    )
    assert piles_of(visual, "A") == [("tall ones", "red oak", "ash", "fir"), ("", "moss")]
    assert visual.study.participant["B"].attributes == {"Age": "40"}
    assert visual.study.card["ash"].attributes["Height"] == "7"
    dl = read(
        "DL N=4, NM=2 FORMAT=PILESORT\nLABELS:\noak,ash\nfir,moss\n"
        "DATA:\n1 2\n3 4;\n# Bea\n1\n2 3 4\n;"
    )
    assert piles_of(dl, "Bea") == [("", "oak"), ("", "ash", "fir", "moss")]
    with pytest.raises(PilewiseError, match="matrix in the DL format"):
        read("dl n=2\ndata:\n0 1\n1 0\n")


def test_merged_cells_hold_for_all_that_they_cover(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range(0, 1, 0, 5, "Garden study")
        for n, row in enumerate(GRID, 1):
            sheet.write_row(n, 1, row)
        sheet.merge_range(2, 3, 5, 3, "trees")
    assert partitions(read_table(path).study) == EXPECTED


def test_merged_cells_in_opendocument(tmp_path):
    rows = [[cell if cell != "trees" or row[0] == "oak" else "" for cell in row] for row in GRID]
    write_ods(plain := tmp_path / "plain.ods", rows)
    first = b'office:value-type="string"><text:p>trees'
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(path := tmp_path / "a.ods", "w") as new:
        for name in old.namelist():
            new.writestr(
                name, old.read(name).replace(first, b'table:number-rows-spanned="4" ' + first)
            )
    assert partitions(read_table(path).study) == EXPECTED


def test_a_date_among_pile_numbers_was_two_piles(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx", {"default_date_format": "d-mmm"}) as book:
        sheet = book.add_worksheet()
        cells = [1, 2, datetime.date(2030, 2, 3), 3, 1]
        for n, row in enumerate([["card", "P1"], *zip(CARDS, cells, strict=False)]):
            sheet.write_row(n, 0, row)
    as_saved = read([["card", "P1"], *zip(CARDS, [1, 2, "03-Feb", 3, 1], strict=False)])
    for reading in (read_table(path), as_saved):
        assert piles_of(reading, "P1") == [("1", "oak", "rose"), ("2", "ash"), ("3", "fir")]
        assert "card pine in 2 piles" in said(reading)


def test_a_long_list_is_read_as_a_short_one_is():
    rows = [
        [f"{who}{n}", f"0{CARDS.index(card)}", pile] for n in range(400) for who, card, pile in LONG
    ]
    rows[1][2] = " NA"
    quick, careful = (
        read(as_text([[corner, "card", "pile"], *rows])) for corner in ("user", "user,")
    )
    assert quick.study == careful.study
    assert list(quick.study.card)[:2] == ["00", "01"]
