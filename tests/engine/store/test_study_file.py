import json
import os
import random
import sqlite3
from contextlib import closing
from dataclasses import fields, replace

import pytest
from hypothesis import given

from engine.model import edits
from engine.model.errors import PilewiseError
from engine.model.files import replacing
from engine.model.history import Change
from engine.model.lineage import Edit, Lineage, Trace
from engine.model.procedure import Procedure
from engine.model.stamping import stamped
from engine.model.study import (
    Card,
    KeptSplit,
    Move,
    Participant,
    Pile,
    Problem,
    Sitting,
    Sort,
    Study,
)
from engine.store import format_2, study_file
from engine.store.study_file import SaveFailed, StudyFile
from tests.support.small import edited, person, study
from tests.support.studies import beer_study, small_piles


@pytest.fixture
def file(tmp_path):
    return StudyFile.create(tmp_path / "研究 #1%20.pilewise", beer_study())


@given(small_piles(), small_piles())
def test_any_study_can_follow_any_other(tmp_path_factory, one, other):
    path = tmp_path_factory.mktemp("study") / "s.pilewise"
    file = StudyFile.create(path, edits.attach_photos(one.to_study(), {"1": b"a", "2": b"b"}))
    for later in (edits.remove(file.study, "cards", ["1"]), other.to_study("other")):
        file.commit(later, [Change.now("me", "edit")])
        assert StudyFile.open(path).study == later
    assert [change.what for change in StudyFile.open(path).history] == ["edit", "edit"]
    assert list(path.parent.iterdir()) == [path]


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_text("card,P1"), "not a Pilewise study"),
        (lambda path: path.write_bytes(b""), "not a Pilewise study"),
        (lambda path: run_sql(path, "PRAGMA application_id = 7"), "not a Pilewise study"),
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer version"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (lambda path: run_sql(path, "UPDATE participants SET body = x'7b'"), "damaged"),
        (lambda path: run_sql(path, "DELETE FROM cards WHERE position = 7"), "damaged"),
    ],
)
def test_a_bad_file_is_explained_and_left_untouched(file, spoil, message):
    spoil(file.path)
    before = file.path.read_bytes()
    with pytest.raises(PilewiseError, match=message):
        StudyFile.open(file.path)
    assert file.path.read_bytes() == before


def test_a_second_window_cannot_overwrite_the_first(file):
    second = StudyFile.open(file.path)
    second.commit_settings(replace(second.study, settings={"map": {"lam": 0.5}}))
    file.commit(replace(file.study, title="first"))
    with pytest.raises(SaveFailed, match="another window"):
        second.commit(replace(second.study, title="second"))
    assert StudyFile.open(file.path).study.title == "first"


def test_a_file_that_is_gone_is_noticed(file):
    file.path.unlink()
    with pytest.raises(SaveFailed, match="gone"):
        file.commit(replace(file.study, title="lost"))
    assert not file.path.exists()


@pytest.mark.parametrize(
    ("pragma", "message"), [("max_page_count = 1", "full"), ("query_only = ON", "read-only")]
)
def test_a_refused_write_leaves_the_file_whole(file, monkeypatch, pragma, message):
    connect = study_file.connect
    monkeypatch.setattr(
        study_file, "connect", lambda p: connect(p).execute(f"PRAGMA {pragma}").connection
    )
    with pytest.raises(SaveFailed, match=message):
        file.commit(edits.add_cards(file.study, [Card("big", photo=bytes(100_000))]))
    monkeypatch.undo()
    assert StudyFile.open(file.path).study == file.study == beer_study()


def test_the_keys_of_the_file_are_these(tmp_path):
    """To change one, raise the format's version and migrate."""
    entry = Sort((Pile(("a",), "x"),), problems=(Problem("count", 0, "2", "a"),))
    entry = replace(entry, dealt=("a",), moves=(Move("a", 0, 1.5),))
    procedure = Procedure("on a table", "mixed", ("x",), 1, 2, True, 3, "c", 4, {"start": "Go"})
    person = Participant("P1", (Sitting(entry, "c", {"k": "v"}, "why", key="@s"),), key="@p")
    lineage = Lineage({"h": 1}, {"@p": Trace({"id": Edit("h", 1)}, frozenset("m"))})
    study = Study(
        "T", (Card("a", {}, "", b"1", "@c", {"w": 2}),), (person,), {"map": {"lam": 1}}, "N",
        (("x", "y"),), (KeptSplit("S", (("@s",), ()), "@t"),),
        procedure, "n", lineage=lineage, key="@x",
    )  # fmt: skip
    path = StudyFile.create(tmp_path / "a.pilewise", study, [Change("t", "who", "what")]).path
    with closing(sqlite3.connect(path)) as database:
        stored = {
            table: {
                k: json.loads(body)
                for k, body in database.execute(f"SELECT key, body FROM {table}")
            }
            for table in format_2.TABLES
        }
    del stored["study"]["revision"]
    sort = {
        "piles": [{"cards": ["a"], "label": "x", "counted": False}],
        "unrecorded": {},
        "finished": False,
        "problems": [{"kind": "count", "pile": 0, "text": "2", "after": "a"}],
        "current": 0,
        "verified": False,
        "dealt": ["a"],
        "moves": [["a", 0, 1.5]],
    }
    sitting = {"key": "@s", "condition": "c", "attributes": {"k": "v"}, "left out": "why"}
    sitting |= {"entry": sort, "second entry": None}
    assert stored["study"].pop("procedure") == {
        "way": "on a table", "kind": "mixed", "categories": ["x"], "least piles": 1,
        "most piles": 2, "named": True, "subset": 3, "caption": "c", "seed": 4,
        "words": {"start": "Go"},
    }  # fmt: skip
    assert stored == {
        "study": {
            "key": "@x",
            "title": "T",
            "note": "N",
            "merged labels": [["x", "y"]],
            "naming": "n",
            "seen": {"h": 1},
        },
        "cards": {"@c": {"id": "a", "attributes": {}, "left out": "", "words": {"w": 2}}},
        "photos": {"@c": 1},
        "participants": {"@p": {"id": "P1", "attributes": {}, "left out": "", "sorts": [sitting]}},
        "splits": {"@t": {"name": "S", "classes": [["@s"], []]}},
        "traces": {
            "@p": {"edits": {"id": ["h", 1]}, "marks": ["m"], "removed": False, "erased": False}
        },
        "settings": {"map": {"lam": 1}},
        "history": {"0": ["t", "who", "what"]},
    }
    back = StudyFile.open(path).study
    assert (back, back.lineage, back.rows[0].key) == (study, lineage, "@s")


def test_a_new_field_is_noticed():
    """It needs a place in the file, and in what a merge compares."""
    kinds = (Card, Pile, Problem, Sort, Sitting, Participant, KeptSplit, Trace, Procedure, Study)
    assert [len(fields(kind)) for kind in kinds] == [6, 3, 4, 8, 6, 5, 3, 4, 10, 12]


def test_commits_reach_the_disk_and_nothing_is_written_before_them(file):
    with closing(study_file.connect(file.path)) as database:
        names = ("synchronous", "cache_spill", "secure_delete")
        assert [database.execute(f"PRAGMA {name}").fetchone()[0] for name in names] == [3, 0, 1]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.write_bytes(path.read_bytes()[:-4096]),
        lambda path: path.write_text("something else"),
        lambda path: StudyFile.create(path, beer_study()),
        lambda path: path.unlink(),
    ],
)
def test_a_file_that_changes_underneath_is_noticed(file, spoil):
    file.check()
    spoil(file.path)
    for action in (file.check, lambda: file.commit(replace(file.study, title="lost"))):
        with pytest.raises(SaveFailed):
            action()


def test_an_older_copy_is_noticed_but_not_a_window_that_went_on(file):
    older, looking = file.path.read_bytes(), StudyFile.open(file.path)
    file.commit(edited(file.study, replace, title="new"), [Change.now("me", "edit")])
    looking.check()
    file.path.write_bytes(older)
    with pytest.raises(SaveFailed, match="overwritten"):
        file.check()


def test_a_removed_person_and_a_former_id_leave_no_bytes(tmp_path):
    people = [person(f"Someone{n}", "abcd efgh ijkl", phone=f"phone-{n}-" * n) for n in range(60)]
    file = StudyFile.create(tmp_path / "a.pilewise", study(*people))
    lines = [
        Change.now("me", f"{row.key}: Label pile 1 “said-{n}-”")
        for n, row in enumerate(file.study.rows)
    ]
    file.commit(edited(file.study, edits.rename, "participants", "Someone0", "P0"), lines)
    file.commit(edited(file.study, edits.rename, "cards", "a", "face-of-Tamsin"))
    file.commit(before := edited(file.study, edits.rename, "cards", "face-of-Tamsin", "a"))
    gone = range(11, 60, 2)
    file.commit(edited(file.study, edits.remove, "participants", [f"Someone{n}" for n in gone]))
    secrets = [
        "Someone0",
        "Tamsin",
        *(t.format(n) for n in gone for t in ("Someone{}", "phone-{}-", "said-{}-")),
    ]
    stored = file.path.read_bytes()
    assert [secret for secret in secrets if secret.encode() in stored] == []
    assert len(StudyFile.open(file.path).history) == 60 - len(gone)
    file.commit(stamped(file.study, before, "undo"))
    assert StudyFile.open(file.path).history == lines


def test_rows_that_moved_between_pages_leave_no_copy(tmp_path):
    chance = random.Random(1)
    file = StudyFile.create(
        tmp_path / "a.pilewise", study(*(person(f"Name{n}-") for n in range(80)))
    )
    for _ in range(300):
        note = {f"Name{chance.randrange(80)}-": {"note": "x" * chance.randrange(1, 900)}}
        file.commit(edited(file.study, edits.set_attributes, "participants", note))
    for number in range(80):
        file.commit(
            edited(file.study, edits.rename, "participants", f"Name{number}-", f"P{number}")
        )
        assert f"Name{number}-".encode() not in file.path.read_bytes()


def test_a_draft_is_on_the_disk_before_it_replaces_a_file(tmp_path, monkeypatch):
    (path := tmp_path / "table.csv").write_text("old")
    seen = []
    monkeypatch.setattr(
        "os.fsync", lambda file: seen.append((os.fstat(file).st_size, path.read_text()))
    )
    with replacing(path) as draft:
        draft.write_text("newer")
    assert (seen[0], path.read_text()) == ((5, "old"), "newer")
