import numpy as np
import pytest

from app.main import main
from engine.model.piles import Piles
from engine.report.page import report_html
from engine.report.tables import result_tables
from engine.store.study_file import StudyFile
from tests.app.test_commands import BEER, result
from tests.support import people


@pytest.fixture(scope="module")
def study():
    return people.two_strategies()


@pytest.fixture
def file(study, tmp_path):
    StudyFile.create(path := tmp_path / "study.pilewise", study)
    return str(path)


def test_compare(capsys, file):
    found = result(capsys, "compare", file, "--by", "Site")
    assert (found["groups"], found["paired"], found["p"]) == (["north", "south"], False, 0.001)
    assert found["cards"][0].isdecimal()
    assert len(found["pairs"][0]) == 2
    assert result(capsys, "compare", file, "--by", "age")["cards"] == []
    assert main(["compare", file, "--by", "colour"]) == 2
    assert "They have site, age." in capsys.readouterr().err


def test_explain(capsys, file):
    found = result(capsys, "explain", file, "--only", "site=south")
    assert found["attributes"] == ["colour", "shape", "size"]
    assert np.argmax(found["score"], axis=1).tolist() == [1] * 7
    assert main(["explain", BEER]) == 2


def test_enough_and_screen(capsys):
    found = result(capsys, "enough", BEER, "--at", "20")
    now = found["reliability"]
    assert found["at"] == pytest.approx(2 * now / (1 + now))
    assert len(result(capsys, "screen", BEER)["flags"]) == 10


@pytest.mark.parametrize(
    "command", [["compare", "--by", "site"], ["explain"], ["enough"], ["screen"]]
)
def test_each_prints_for_a_reader_too(capsys, file, command):
    assert main([*command, file]) == 0
    assert len(capsys.readouterr().out) > 100


def test_the_report_and_the_workbook_have_every_answer(study):
    tables, html = result_tables(study), report_html(study)
    assert {"Reliability", "Second look", "Sorted on", "Pairs that differ"} <= set(tables)
    assert len(tables["Sorted on"]) == Piles.of(study).m
    sentences = " ".join(tables["In words"]["sentence"])
    for words in ("Group 2 sorted on shape", "The sorts differ by site", "Another study of 16"):
        assert words in html
        assert words in sentences
