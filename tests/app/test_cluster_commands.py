import json

import pytest

import resources
from app.main import main
from engine.store.study_file import StudyFile
from tests.support.studies import two_decks

BEER = str(resources.FOLDER / "examples" / "beer.csv")


def run(capsys, *arguments):
    assert main(arguments) == 0
    return capsys.readouterr()


@pytest.fixture
def gappy(tmp_path):
    path = tmp_path / "gappy.csv"
    path.write_text("card,P1,P2,P3\na,x,x,x\nb,x,x,y\nc,y,y,y\nd,y,y,z\ne,,,\n")
    return str(path)


def test_distatis(capsys):
    found = json.loads(run(capsys, "distatis", BEER, "--axes", "3", "--json").out)
    assert len(found["eigenvalues"]) == len(found["coordinates"][0]) == 3
    assert sum(found["weights"]) == pytest.approx(1)
    assert "Weights" in run(capsys, "distatis", BEER).out


def test_consensus(capsys):
    found = json.loads(run(capsys, "consensus", BEER, "--json", "--stability").out)
    assert len(found["pile"]) == len(found["cards"]) == 8
    assert len(found["stability"]) == max(found["pile"])
    assert f"{found['mean_adjusted_rand']:.6f}" in run(capsys, "consensus", BEER).out


def test_a_card_that_nobody_recorded_is_null_and_named(capsys, gappy):
    printed = run(capsys, "consensus", gappy, "--json")
    assert json.loads(printed.out)["pile"] == [1, 1, 2, 2, None]
    assert "nobody recorded them: e" in printed.err
    assert json.loads(run(capsys, "distatis", gappy, "--json").out)["coordinates"][-1] == [None] * 2


def test_separate_decks_are_each_given_a_consensus_and_else_chosen(tmp_path, capsys):
    def run(*arguments):
        assert main([arguments[0], str(path), "--json", *arguments[1:]]) == 0
        out, err = capsys.readouterr()
        return json.loads(out), err

    StudyFile.create(path := tmp_path / "two.pilewise", two_decks().to_study())
    found, notes = run("consensus", "--stability")
    assert "2 separate decks" in notes
    assert found["deck"] == [2] * 9 + [1] * 12
    for key in ("pile", "cluster"):
        assert (set(found[key][9:]), set(found[key][:9])) == ({1, 2, 3}, {4, 5, 6})
    assert len(found["stability"]) == 6
    found, notes = run("strategies")
    assert (len(found["participants"]), found["groups"]) == (6, 1)
    assert "--deck 2" in notes
    assert run("map", "--deck", "2")[0]["cards"] == list(two_decks().cards[:9])
    assert run("summary")[0]["cards"] == 21
    assert main(["map", str(path), "--deck", "3"]) == 2
