"""A study that a release stored opens whole in every later one."""

import io
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

import engine.figures.export
import engine.report.contents  # noqa: F401  (these two load every kind of options)
from engine.analysis.maps.mca import MapOptions
from engine.analysis.rough.choice import Nothing, Picked, RulesOptions
from engine.model import settings
from engine.model.desk import EntryOptions
from engine.model.procedure import Procedure
from engine.model.proposal import proposed_piles
from engine.model.settings import Options, options_of
from engine.model.split import Split
from engine.model.study import Move, Participant, Pile, Problem, Sitting, Sort
from engine.store.study_file import StudyFile


@pytest.fixture
def file(tmp_path):
    return StudyFile.open(
        Path(shutil.copy(Path(__file__).with_name("format-1.pilewise"), tmp_path))
    )


def pile(cards, label=""):
    return Pile(tuple(cards.split()), label)


def person(name, sort, attributes=(), left_out="", second=None):
    return Participant(name, (Sitting(sort, second=second),), dict(attributes), left_out)


def test_the_deck_and_the_history(file):
    study = file.study
    assert (study.title, study.note) == ("Every feature", "Simulated data.")
    assert list(study.card) == ["004", "4", "NA", "苹果", "<b>", "out"]
    assert [not card.left_out for card in study.cards] == [True] * 5 + [False]
    assert [card.attributes for card in study.cards[:2]] == [
        {"kind": "drawn face"},
        {"kind": "=1+1"},
    ]
    assert Image.open(io.BytesIO(study.card["004"].photo)).size == (192, 192)
    assert file.history == [("2027-01-02T09:00:00+00:00", "desk 1", "Add 6 cards")]


def test_the_sorts(file):
    problems = [("unknown", 0, "x", "004"), ("duplicate", 1, "004"), ("repeat", 1, "NA")]
    problems += [("unreadable", 1), ("count", 1, "9")]
    assert file.study.participants == (
        person(
            "P01",
            Sort((pile("004 4", "round"), pile("NA 苹果 <b> out")), finished=True, verified=True),
            {"age group": "18 to 25"},
        ),
        person("P02", Sort((pile("4 NA"), pile("004 苹果", "ronde")), {"<b>": "missed"}, True)),
        person(
            "P03",
            Sort((pile("004 4 NA"), pile("苹果 <b> out")), finished=True),
            second=Sort((pile("004"), pile("")), current=1),
        ),
        person(
            "P04",
            Sort((pile("004 <b>"), pile("4 NA 苹果 out")), finished=True),
            second=Sort((pile("004 <b> 4"), pile("NA 苹果 out")), finished=True),
        ),
        person(
            "P05", Sort((pile("004 4 NA 苹果 <b> out"),), finished=True), left_out="no reason given"
        ),
        person(
            "P06",
            Sort(
                (Pile(("004",), counted=True), pile("NA")),
                {"out": "declined"},
                problems=tuple(Problem(*problem) for problem in problems),
                current=1,
            ),
        ),
    )


def test_every_setting_still_has_its_option(file):
    kinds, study = {kind.key: kind for kind in Options.__subclasses__()}, file.study
    assert len(study.settings) == 11
    for key, stored in study.settings.items():
        read = json.loads(json.dumps(settings.stored(options_of(study, kinds[key]))))
        assert {name: read[name] for name in stored} == stored


def test_settings_that_named_people_or_held_decisions(file):
    study, (split,) = file.study, file.study.splits
    assert study.name_of(options_of(study, EntryOptions).sort) == "P06"
    assert study.name_of(study.settings["pairs"]["participant"]) == "P02"
    assert Split.of(study, split) == Split("Ticked by hand", ("P01", "P02"), ("P03", "P04"))
    assert study.merged_labels == (("ronde", "round"),)


def test_settings_that_were_renamed_or_retyped_still_take_effect(file):
    assert options_of(file.study, MapOptions) == MapOptions(0.95, True, 2, "loadings", "mca")
    changed = {
        "map": {"slides_scale": False, "distatis": True},
        "rules": {"first": ["fixed", "Max (rank 1)", ["P01"], ["P02", "P03"]], "second": []},
    }
    path = shutil.copy(Path(__file__).with_name("format-1.pilewise"), file.path.with_stem("other"))
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM settings")
        rows = [(name, json.dumps(values)) for name, values in changed.items()]
        database.executemany("INSERT INTO settings VALUES (?, ?)", rows)
    study = StudyFile.open(Path(path)).study
    one, *others = (study.row[name].key for name in ("P01", "P02", "P03"))
    assert options_of(study, MapOptions) == MapOptions(method="distatis")
    assert options_of(study, RulesOptions) == RulesOptions(Picked((one,), tuple(others)), Nothing())


def test_format_2_holds_all_that_format_1_does_and_more(file):
    pinned = StudyFile.open(Path(__file__).with_name("format-2.pilewise"))
    study, old = pinned.study, file.study
    assert (pinned.version, pinned.history, study.naming) == (2, file.history, "kind")
    assert (study.title, study.note, study.merged_labels) == (
        old.title,
        old.note,
        old.merged_labels,
    )
    assert [(c.id, c.photo, c.left_out) for c in study.cards] == [
        (c.id, c.photo, c.left_out) for c in old.cards
    ]
    assert study.participants[1:] == old.participants[1:]
    assert options_of(study, MapOptions) == options_of(old, MapOptions)
    moves = Move("NA", 0, 1.5), Move("4", None, 2), Move("4", 0, 3.25)
    sort = Sort((pile("4 NA", "Süß"),), finished=True, dealt=("NA", "4"), moves=moves)
    again = Sitting(sort, "again", {"seconds": "3"}, "too quick")
    assert study.participants[0].sittings == (*old.participants[0].sittings, again)
    assert study.card["NA"].words == {"sweet": 2, "sour": 0.5}
    assert proposed_piles(study) == {"4": "Numbers"}
    assert study.procedure == Procedure(
        "one at a time", "mixed", ("Fruit",), 2, 5, True, 4, "kind", 7, {"start": "Los"}
    )
    (split,) = study.splits
    assert (split.name, split.classes) == ("Mine", ((study.rows[0].key,), (study.rows[2].key,)))
    assert len(study.lineage.traces) == 2  # of someone who was removed, and of their sort
