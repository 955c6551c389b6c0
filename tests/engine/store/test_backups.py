import os
import sqlite3
import stat
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from app.main import main
from engine.model import edits, files
from engine.model.errors import PilewiseError
from engine.model.history import Change
from engine.model.stamping import stamped
from engine.store import backups
from engine.store.erasing import erase_from_backups, erased_keys
from engine.store.study_file import StudyFile, write_study
from tests.support.small import SORTS, edited, person, sort, study, write_format_1


@pytest.fixture
def file(tmp_path):
    content = study(person("Quill", "ab cdefghijkl", age="71", site="north"), **SORTS)
    return StudyFile.create(tmp_path / "a.pilewise", edits.attach_photos(content, {"a": b"x"}))


@pytest.fixture
def clock(monkeypatch):
    class Clock(datetime):
        time_now = datetime(2027, 1, 1)

        @classmethod
        def now(cls):
            return cls.time_now

    monkeypatch.setattr(backups, "datetime", Clock)
    return Clock


def routine(file):
    return backups.back_up("a/b", file.identity, lambda path: write_study(path, file.study, []))


def test_routine_backups_keep_the_latest_and_one_a_day(file, clock):
    times = [datetime(2027, 1, 1) + timedelta(hours=6 * step) for step in range(60)]
    backups.back_up("a/b", "another study", lambda path: None)
    for clock.time_now in times:
        routine(file)
    kept = backups.list_backups()
    assert {backup.time for backup in kept} == {times[0], *times[-10:], *times[3::4][-10:]}
    assert StudyFile.open(kept[0].path).study == file.study


@pytest.mark.parametrize(
    "loss",
    [
        (edits.remove, "participants", ["P1"]),
        (edits.remove, "cards", ["b"]),
        (edits.attach_photos, {"a": b"y"}),
        (edits.set_attributes, "participants", {"Quill": {"age": "1", "site": "2"}}),
        (edits.rename_attribute, "participants", "age", None),
        (lambda study: edits.change_sort(study, "P1", sort=sort("a", finished=False)),),
    ],
)
def test_what_is_taken_away_stays_for_thirty_days(file, clock, loss):
    before = file.study
    file.commit(edited(before, *loss))
    for hours in range(1, 30 * 24 + 1, 24):
        clock.time_now = datetime(2027, 1, 1) + timedelta(hours=hours)
        routine(file)
    assert StudyFile.open(backups.list_backups()[-1].path).study == before
    clock.time_now = datetime(2027, 2, 3)
    routine(file)
    assert not any(backup.before for backup in backups.list_backups())


def test_one_backup_serves_the_losses_that_it_holds(file):
    for name in ("P1", "P2"):
        file.commit(edited(file.study, edits.remove, "participants", [name]))
    file.commit(edited(file.study, edits.rename, "participants", "P3", "Ada"))
    file.commit(edited(file.study, edits.add_participants, [person("New", "a bcd")]))
    assert len(backups.list_backups()) == 1
    file.commit(edited(file.study, edits.remove, "participants", ["New"]))
    assert "New" in StudyFile.open(backups.list_backups()[0].path).study.participant


def test_a_new_study_over_an_old_one_leaves_its_backups_alone(file):
    old = routine(file)
    new = StudyFile.create(file.path, study())
    for _ in range(12):
        routine(new)
    assert old.exists()


def make_newer(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize(
    "spoil", [lambda path: None, make_newer, lambda path: path.write_bytes(b"junk")]
)
def test_force_backs_up_whatever_is_there(file, tmp_path, spoil):
    spoil(file.path)
    before, source = file.path.read_bytes(), StudyFile.create(tmp_path / "b.pilewise", study()).path
    assert main(["convert", str(source), str(file.path), "--force"]) == 0
    (backup,) = backups.list_backups()
    assert backup.path.read_bytes() == before != file.path.read_bytes()


def test_a_study_is_not_replaced_without_a_backup(file, tmp_path, monkeypatch):
    before, disguised = file.path.read_bytes(), tmp_path / "a.csv"
    disguised.write_bytes(before)
    assert main(["convert", str(file.path), str(disguised), "--force"]) == 2
    monkeypatch.setenv("PILEWISE_HOME", str(disguised))
    with pytest.raises(PilewiseError, match="Cannot write a backup"):
        StudyFile.create(file.path, study())
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before, before]


@pytest.mark.skipif(os.name == "nt", reason="the user's own folder is private there")
def test_backups_are_private_and_a_crashed_draft_is_cleared(file):
    folder = routine(file).parent
    (draft := folder / ".pilewise-0123abcd.pilewise").touch()
    os.utime(draft, (0, 0))
    file.commit(edited(file.study, edits.remove, "cards", ["a"]))
    paths = [backups.backup_root(), *backups.backup_root().rglob("*")]
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in paths} == {0}
    assert not draft.exists()


def test_erasing_clears_every_backup_of_them_and_nobody_else(file, tmp_path):
    routine(file)
    file.commit(
        edited(file.study, edits.rename, "participants", "Quill", "P0"), [Change.now("me", "x")]
    )
    file.commit(edited(file.study, edits.remove, "participants", ["P1"]))
    damaged = bytes(100) + file.path.read_bytes()[100:]
    backups.back_up("damaged", "x", lambda path: path.write_bytes(damaged), "it was replaced")
    namesake = routine(StudyFile.create(tmp_path / "b.pilewise", study(P0=SORTS["P1"])))
    file.commit(
        stamped(file.study, edits.remove(file.study, "participants", ["P0"]), "h", erasing=True)
    )
    assert erase_from_backups(file.study, erased_keys(file.study)) == 3
    others = [backup.path for backup in backups.list_backups() if backup.path != namesake]
    for path in (file.path, *others):
        assert not any(word in path.read_bytes() for word in (b"Quill", b'"P0"', b"north"))
    assert list(StudyFile.open(others[-1]).study.participant) == list(SORTS)
    assert list(StudyFile.open(namesake).study.participant) == ["P0"]


def test_erasing_reaches_backups_of_format_1(tmp_path):
    file = StudyFile.open(write_format_1(tmp_path / "a.pilewise", study(Quill="ab cd", **SORTS)))
    unrelated = write_format_1(tmp_path / "b.pilewise", study(Quill="ac bd"), ["Another start"])
    kept = backups.back_up_bytes(unrelated, "b", "b", "a merge")
    file.commit(
        stamped(file.study, edits.remove(file.study, "participants", ["Quill"]), "h", erasing=True)
    )
    assert erase_from_backups(file.study, erased_keys(file.study)) == 1
    assert [b.path for b in backups.list_backups() if b"Quill" in b.path.read_bytes()] == [kept]


@pytest.mark.parametrize(
    ("number", "refusals", "written"),
    [(5, 3, True), (32, 3, True), (33, 3, True), (2, 1, False), (32, 999, False)],
)
def test_a_held_file_is_tried_again_for_two_seconds(file, monkeypatch, number, refusals, written):
    rename, waited = Path.replace, []

    def held(draft, target):
        if target == file.path and len(waited) < refusals:
            error = OSError(13, "held")
            error.winerror = number
            raise error
        return rename(draft, target)

    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr(files.time, "sleep", waited.append)
    monkeypatch.setattr(files.time, "monotonic", lambda: sum(waited))
    try:
        StudyFile.create(file.path, replace(file.study, title="New"))
    except PilewiseError:
        assert sum(waited) == pytest.approx(2 * (number == 32), abs=0.11)
    assert (StudyFile.open(file.path).study.title == "New") == written
    assert list(file.path.parent.iterdir()) == [file.path]
