import json

import pytest

from app.main import main
from engine.model.history import Change
from engine.store.study_file import StudyFile
from tests.support.tables import EXPECTED, LONG, SAMPLES, as_text, partitions


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text(as_text(LONG))


def test_a_table_becomes_a_study_and_then_the_clean_table(tmp_path, capsys):
    assert main(["convert", "in.csv", "a.pilewise"]) == 0
    assert "Read as a placement per row" in capsys.readouterr().err
    assert partitions(StudyFile.open(tmp_path / "a.pilewise").study) == EXPECTED
    assert main(["convert", "a.pilewise", "out.csv"]) == 0
    assert (tmp_path / "out.csv").read_bytes() == as_text(SAMPLES["clean"]).encode("utf-8-sig")


def test_a_copy_keeps_its_history_unless_it_is_for_sharing(tmp_path, beer):
    history = [Change.now("Ada", "Enter a sort")]
    StudyFile.create(tmp_path / "a.pilewise", beer.to_study(), history)
    main(["convert", "a.pilewise", "b.pilewise"])
    main(["convert", "a.pilewise", "c.pilewise", "--to", "sharing"])
    assert [StudyFile.open(tmp_path / f"{name}.pilewise").history for name in "bc"] == [history, []]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("lost.csv in.csv", "--force"),
        ("in.csv in.csv", "another name"),
        ("lost.csv in.csv --attributes in.csv --force", "another name"),
        ("in.csv in.csv --force", "another name"),
        ("in.csv out.doc", "must end in"),
        ("in.csv out.csv --to sharing", "must end in .pilewise"),
        ("lost.csv out.csv", "Cannot open"),
        ("in.csv out.csv --sheet Data", "no sheet"),
    ],
)
def test_refusals_write_nothing(arguments, cause, tmp_path, capsys):
    assert main(["convert", *arguments.split()]) == 2
    assert cause in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_a_doubt_names_the_option_that_settles_it(tmp_path, capsys):
    (tmp_path / "in.csv").write_text(",a,b,c,d\nw,1,1,2,2\nx,1,2,1,2\ny,2,2,1,1\nz,2,1,2,1\n")
    assert main(["summary", "in.csv"]) == 2
    assert "Add --rows cards (each row is a card) or --rows participants" in capsys.readouterr().err
    main(["summary", "in.csv", "--json", "--rows", "participants", "--column", "c=ignore"])
    counts = json.loads(capsys.readouterr().out)
    assert (counts["cards"], counts["participants"]) == (3, 4)
