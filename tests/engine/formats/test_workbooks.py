"""Several sheets, attributes, and adding to a study."""

from pathlib import Path

import pytest

from engine.formats.choices import Ambiguous, ImportOptions
from engine.formats.importing import read_table
from engine.formats.workbook import write_sheets
from engine.model.errors import PilewiseError
from tests.support.tables import CARDS, EXPECTED, GRID, SORTS, as_text, partitions, read, said

PEOPLE = [["id", "age", "Email"], *([who, 30 + n, "x"] for n, who in enumerate(SORTS))]
PLANTS = [["no", "plant", "height"], *([n, card, 10 - n] for n, card in enumerate(CARDS))]


def test_the_sorts_are_found_among_other_sheets(tmp_path):
    write_sheets(
        [("A", PEOPLE), ("B", []), ("C", PLANTS), ("D", GRID)], path := tmp_path / "a.xlsx"
    )
    reading = read_table(path)
    assert (reading.sheet, partitions(reading.study)) == ("D", EXPECTED)
    assert reading.study.participant["Bea"].attributes == {"age": "31"}
    assert reading.study.card["ash"].attributes == {"no": "1", "height": "9"}
    assert "personal: Email" in said(reading)
    everything = read_table(path, ImportOptions(personal=True)).study
    assert everything.participant["Bea"].attributes["Email"] == "x"


def test_an_old_excel_file():
    """It holds GRID with numbers for participants and piles, after a sheet of ages."""
    options = ImportOptions(row=(("9", "pile"),))  # its last card is in everyone's last pile
    study = read_table(Path(__file__).with_name("garden.xls"), options).study
    assert partitions(study) == EXPECTED
    assert study.participant["2"].attributes == {"age": "31"}


def test_a_sheet_of_participants_does_not_hide_one_about_the_cards(tmp_path):
    write_sheets([("Judges", PEOPLE), ("Key", PLANTS), ("Data", GRID)], path := tmp_path / "a.xlsx")
    assert read_table(path).study.card["ash"].attributes["height"] == "9"


def test_a_sheet_of_participants_says_who_gave_up(tmp_path):
    people = [["Participant", "Status"], ["Ada", "Completed"], ["Bea", "Abandoned"]]
    write_sheets([("Participants", people), ("Data", GRID)], path := tmp_path / "a.xlsx")
    assert [person.id for person in read_table(path).study.analysed] == ["Ada", "Cem", "Dov"]


def test_two_sheets_of_sorts_are_a_question(tmp_path):
    write_sheets([("Experts", GRID), ("Novices", GRID[:-1])], path := tmp_path / "a.xlsx")
    with pytest.raises(Ambiguous, match="Experts, Novices"):
        read_table(path)
    for sheet in ("novices", "2"):
        assert len(read_table(path, ImportOptions(sheet=sheet)).study.cards) == 7
    with pytest.raises(PilewiseError, match="no sheet “3”"):
        read_table(path, ImportOptions(sheet="3"))


def test_attributes_from_another_file(tmp_path):
    (path := tmp_path / "people.csv").write_text(as_text(PEOPLE))
    assert read(GRID, attributes=(path,)).study.participant["Dov"].attributes == {"age": "33"}
    path.write_text("id,age\nZed,4\n")
    with pytest.raises(PilewiseError, match="no attributes"):
        read(GRID, attributes=(path,))
