import json

import pytest

from app.main import main
from engine.store.study_file import StudyFile
from tests.support.studies import shared

FIRST = "card,P1,P2\n001,1,1\n002,1,2\n003,2,2\n004,2,1\n"
PEOPLE = [
    ("Ada", "up", "1122"),
    ("Ada", "down", "1212"),
    ("Bea", "up", "1112"),
    ("Bea", "down", "1222"),
]
CONDITIONS = "participant,condition,card,pile\n" + "".join(
    f"{who},{condition},{card},{pile}\n"
    for who, condition, piles in PEOPLE
    for card, pile in zip(("oak", "ash", "fern", "moss"), piles, strict=True)
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "first.csv").write_text(FIRST)
    (tmp_path / "twice.csv").write_text(CONDITIONS)
    main(["convert", "first.csv", "a.pilewise"])


def summary(capsys, *arguments):
    capsys.readouterr()
    assert main(["summary", *map(str, arguments), "--json"]) == 0
    printed = capsys.readouterr()
    return json.loads(printed.out), printed.err


def test_a_table_is_merged_once(tmp_path, capsys):
    (tmp_path / "more.csv").write_text("card,P2,P3\n1,1,1\n2,2,1\n3,2,1\n4,1,2\n")
    assert main(["merge", "a.pilewise", "more.csv", "b.pilewise"]) == 0
    assert main(["merge", "b.pilewise", "more.csv", "c.pilewise"]) == 0
    counts, _ = summary(capsys, "c.pilewise")
    assert (counts["cards"], counts["participants"]) == (4, 3)


def test_a_doubt_stops_the_command_until_it_is_answered(tmp_path, capsys):
    (tmp_path / "more.csv").write_text("card,P1,P3\n001,1,1\n002,1,2\n003,1,2\n004,2,2\n")
    assert main(["merge", "a.pilewise", "more.csv", "b.pilewise"]) == 2
    assert "P1: 1 of 4 cards lies differently." in capsys.readouterr().err
    assert not (tmp_path / "b.pilewise").exists()
    assert main(["merge", "a.pilewise", "more.csv", "b.pilewise", "--answer", "separate"]) == 0
    assert main(["merge", "b.pilewise", "more.csv", "b.pilewise", "--force"]) == 0
    assert list(StudyFile.open(tmp_path / "b.pilewise").study.row) == ["P1", "P2", "P1 (2)", "P3"]


def test_conditions_are_sorts_of_one_person_and_filter(capsys):
    counts, _ = summary(capsys, "twice.csv")
    assert (counts["people"], counts["participants"]) == (2, 4)
    counts, notes = summary(capsys, "twice.csv", "--only", "Condition=UP")
    assert (counts["people"], counts["participants"]) == (2, 2)
    assert "Filtered to 2 of 4 sorts: only sorts whose condition is up." in notes


@pytest.mark.parametrize(
    ("only", "cause"), [("age=3", "has condition"), ("condition=left", "“up”, “down”")]
)
def test_a_filter_that_matches_nothing_says_what_there_is(capsys, only, cause):
    assert main(["summary", "twice.csv", "--only", only]) == 2
    assert cause in capsys.readouterr().err


def test_the_shared_case_is_four_people_and_eight_sorts(capsys):
    counts, _ = summary(capsys, shared("cases/two-conditions.csv"))
    assert (counts["people"], counts["participants"]) == (4, 8)
