import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given

from engine.model import edits
from engine.model.errors import PilewiseError
from engine.model.history import Change
from engine.model.study import Card
from engine.store import study_file
from engine.store.study_file import SaveFailed, StudyFile
from tests.support.studies import beer_study, small_piles


@pytest.fixture
def file(tmp_path):
    return StudyFile.create(tmp_path / "研究 #1%20.pilewise", beer_study())


@given(small_piles(), small_piles())
def test_any_study_can_follow_any_other(tmp_path_factory, one, other):
    path = tmp_path_factory.mktemp("study") / "s.pilewise"
    file = StudyFile.create(path, edits.attach_photos(one.to_study(), {"1": b"a", "2": b"b"}))
    for study in (edits.remove(file.study, "cards", ["1"]), other.to_study("other")):
        file.commit(study, [Change.now("me", "edit")])
        assert StudyFile.open(path).study == study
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
