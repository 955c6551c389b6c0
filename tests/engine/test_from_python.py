"""What the manual promises to someone who writes a script."""

import inspect
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from engine.analysis.pairs import count_pairs
from engine.analysis.rough.check import check_split
from engine.examples.studies import beer
from engine.exports import EXPORTS
from engine.model.errors import PilewiseError
from engine.model.piles import Piles
from engine.model.study import Card, Participant, Pile, Sitting, Sort, Study
from engine.store.study_file import StudyFile

DOCS = Path(__file__).parents[2] / "docs"


def test_the_manuals_script_runs_and_all_that_it_names_has_a_docstring(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    EXPORTS["table"].write(beer(), Path("beer.csv"))
    script = re.search(r"```python\n(.*?)```", (DOCS / "commands.md").read_text("utf-8"), re.S)[1]
    report = (DOCS / "report.md").read_text("utf-8").partition("## From Python")[2]
    names = {"study": beer()}
    exec(script + "\n".join(line[4:] for line in report.splitlines() if line[:4] == "    "), names)
    assert Path("map.svg").read_text("utf-8").count("<text") > 8
    ours = [v for v in names.values() if callable(v) and v.__module__.startswith("engine")]
    for each in (*ours, StudyFile.create, StudyFile.open, Piles.of, Piles.from_codes):
        assert not (inspect.getdoc(each) or each.__name__).startswith(each.__name__), each
    assert len(ours) == 15


@pytest.mark.parametrize("kind", [float, "Int64", object])
def test_a_dataframe_brings_its_names_and_its_gaps(kind):
    frame = pd.DataFrame({"Ann": [7, 7, 10**9], 2: [None, 0, 0]}, ["x", "y", 3]).astype(kind)
    piles = Piles.from_codes(frame)
    assert (piles.cards, piles.participants) == (("x", "y", "3"), ("Ann", "2"))
    assert piles.codes.tolist() == [[0, -1], [0, 0], [1, 0]]


def test_names_may_be_arrays_and_the_codes_are_left_alone():
    codes = np.array([[1.0, np.nan], [2, 1]])
    assert Piles.from_codes(codes, np.array(["a", "b"]), pd.Index(["p", "q"])).cards == ("a", "b")
    assert np.isnan(codes[0, 1])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([[0], [1]], ["a"]), "1 names for 2 cards"),
        (([[0], [1]], ["a", "a"]), "Two cards are called “a”"),
        (([[0], [1]], ["a", ""]), "Every card needs a name"),
        ((pd.DataFrame([[0, 1]], columns=["p", "p"]),), "Two participants"),
        ((pd.DataFrame({"card": ["a", "b"], "p": [0, 1]}),), "whole pile numbers"),
        (([[0.5], [1]],), "whole pile numbers"),
        (([0, 1],), "a row for each card"),
    ],
)
def test_bad_codes_and_names_are_refused(arguments, cause):
    with pytest.raises(PilewiseError, match=cause):
        Piles.from_codes(*arguments)


@pytest.mark.parametrize(
    ("deck", "sort", "cause"),
    [
        ("ab", Sort((Pile(("a", "b")), Pile(("b",)))), "P has card b in two piles"),
        ("ab", Sort((Pile(("a", "z")),)), "card z, which the deck lacks"),
        ("ab", Sort(unrecorded={"z": ""}), "card z, which the deck lacks"),
    ],
)
def test_a_study_that_could_not_be_read_back_is_never_written(tmp_path, deck, sort, cause):
    path = tmp_path / "kept.pilewise"
    kept = StudyFile.create(str(path), beer()).study
    study = Study("", tuple(map(Card, deck)), (Participant("P", (Sitting(sort),)),))
    second = (Participant("P", (Sitting(second=sort),)),)
    for broken in (study, replace(study, participants=second)):
        with pytest.raises(PilewiseError, match=cause):
            StudyFile.create(path, broken)
    assert StudyFile.open(str(path)).study == kept


def test_a_table_is_never_replaced_by_a_study(tmp_path):
    (path := tmp_path / "mine.csv").write_text("card,P1")
    with pytest.raises(PilewiseError, match="is no study"):
        StudyFile.create(path, beer())
    assert path.read_text() == "card,P1"


def test_a_split_may_be_the_text_of_its_bits_and_the_wrong_object_is_named():
    piles = Piles.of(beer())
    assert check_split(piles, "0010110110") is check_split(piles, [0, 0, 1, 0, 1, 1, 0, 1, 1, 0])
    for mistake, cause in (
        (lambda: check_split(piles, "00101"), "each of the 10 sorts"),
        (lambda: check_split(piles, [1, 2] * 5), "a 0 or a 1"),
        (lambda: count_pairs(beer()), "takes Piles"),
        (lambda: Piles.of(piles), "not a Piles"),
    ):
        with pytest.raises(PilewiseError, match=cause):
            mistake()
