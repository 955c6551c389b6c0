"""Format 1: looking, the first edit, and copies that were changed and upgraded apart."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from engine.model import edits, entry
from engine.model.history import Change, spelled
from engine.model.merging.merge import merge
from engine.store.backups import list_backups
from engine.store.study_file import SaveFailed, StudyFile
from tests.support.small import SORTS, edited, person, piles_by_name, study, write_format_1

BASE = study(**SORTS)
PAST = ["Add 12 cards", "Add participant P1", "P1: Put a in pile 1", "P1: Finish the sort"]


@pytest.fixture
def copy(tmp_path):
    """A format-1 file, after an edit that upgrades it."""

    def upgraded(content, *lines):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.pilewise"
        file = StudyFile.open(write_format_1(path, content, [*PAST, *lines]))
        file.commit(edited(file.study, replace, note="upgraded"))
        return StudyFile.open(path)

    return upgraded


def both_ways(one, other):
    results = merge(one.study, other.study), merge(other.study, one.study)
    assert [result.doubts for result in results] == [[], []]
    assert piles_by_name(results[0].study) == piles_by_name(results[1].study)
    return results[0].study


def test_looking_changes_no_byte_and_the_first_edit_is_backed_up(tmp_path):
    path = Path(shutil.copy(Path(__file__).with_name("format-1.pilewise"), tmp_path))
    before, file = path.read_bytes(), StudyFile.open(path)
    file.commit_settings(replace(file.study, settings={"map": {"lam": 0.1}}))
    assert (path.read_bytes(), list_backups()) == (before, [])
    history, changed = list(file.history), edited(file.study, replace, title="New")
    file.commit(changed, [change := Change.now("me", "Retitle")])
    (backup,), upgraded = list_backups(), StudyFile.open(path)
    assert (backup.path.read_bytes(), backup.before) == (before, "the upgrade")
    assert (upgraded.version, upgraded.study, upgraded.history) == (2, changed, [*history, change])


def test_no_upgrade_without_a_backup(tmp_path, monkeypatch):
    path = write_format_1(tmp_path / "a.pilewise", BASE)
    before, file = path.read_bytes(), StudyFile.open(path)
    monkeypatch.setenv("PILEWISE_HOME", str(path))  # a file, so no folder can be made
    with pytest.raises(Exception, match="Cannot write a backup"):
        file.commit(replace(file.study, title="New"))
    assert path.read_bytes() == before


def test_a_window_on_the_old_format_cannot_write_over_the_upgrade(tmp_path):
    path = write_format_1(tmp_path / "a.pilewise", BASE)
    one, other = StudyFile.open(path), StudyFile.open(path)
    one.commit(edited(one.study, replace, title="one"), [Change.now("me", "Retitle")])
    with pytest.raises(SaveFailed, match="another window"):
        other.commit(edited(other.study, replace, title="other"))


def test_the_history_reads_as_it_did(copy):
    lines = [
        "P2, second entry: Move b, c, d and 2 more to pile 2",
        "Undid: P2: Enter a again in pile 3",
    ]
    lines += [
        "Leave out card e",
        "Set age of participant P3 to “30”",
        "Set the title to “P1: Put a”",
    ]
    file = copy(BASE, *lines)
    assert [spelled(change.what, file.study) for change in file.history] == [*PAST, *lines]


def test_the_upgrade_drops_former_ids_and_removed_people(copy):
    lines = [
        "Add participant Quill",
        "Quill: Label pile 1 “mine”",
        "Rename participant Quill to P2",
    ]
    lines += [
        "Add participant Marsh",
        "Marsh: Label pile 1 “secret”",
        "Remove 1 participant (Marsh)",
    ]
    file = copy(BASE, *lines, "P1: Put Tamsin in pile 1", "Rename card Tamsin to b")
    assert not any(
        word in file.path.read_bytes() for word in (b"Quill", b"Marsh", b"secret", b"Tamsin")
    )
    assert "P2: Label pile 1 “mine”" in [
        spelled(change.what, file.study) for change in file.history
    ]


def test_copies_that_are_upgraded_apart_and_then_edited_merge(copy):
    one, other = copy(BASE), copy(BASE)
    one.commit(edited(one.study, edits.rename, "participants", "P2", "Ada"))
    other.commit(edited(other.study, edits.remove, "participants", ["P3"]))
    assert list(both_ways(one, other).participant) == ["P1", "Ada", "P4"]


def test_what_was_done_before_the_upgrade_counts_too(copy):
    changed = edits.remove(edits.rename(BASE, "participants", "P2", "Ada"), "participants", ["P1"])
    one = copy(changed, "Rename participant P2 to Ada", "Remove 1 participant (P1)")
    other = copy(edits.leave_out(BASE, "cards", ["a"], "x"), "Leave out card a")
    result = both_ways(one, other)
    assert (list(result.participant), bool(result.card["a"].left_out)) == (
        ["Ada", "P3", "P4"],
        True,
    )


def test_an_entry_that_went_on_and_one_that_was_reopened(copy):
    begun = copy(study(person("P1", "abcd e", finished=False)))
    assert piles_by_name(both_ways(begun, copy(BASE))) == piles_by_name(BASE)
    mended = entry.take_out(entry.reopen(BASE.row["P1"].sort, BASE.cards), ["l"])
    reopened = copy(
        edits.change_sort(BASE, "P1", sort=mended), "P1: Reopen the sort", "P1: Take out l"
    )
    assert piles_by_name(both_ways(reopened, copy(BASE)))["P1"] == "abcd efgh ijk"


@pytest.mark.parametrize("recorded", [True, False])
def test_one_next_id_on_two_laptops_is_a_doubt(copy, recorded):
    def laptop(minute, newcomer):
        lines = [(minute, "Add participant P5"), (minute, "P5: Put a in pile 1")]
        return copy(edits.add_participants(BASE, [newcomer]), *lines * recorded).study

    ours, theirs = laptop(50, person("P5", "a", False, age="30")), laptop(60, person("P5", "ab cd"))
    assert [line.name for line in merge(ours, theirs).doubts] == ["P5"]


def test_a_restored_backup_keeps_its_format(tmp_path):
    old = StudyFile.open(write_format_1(tmp_path / "a.pilewise", BASE))
    assert old.copy_to(tmp_path / "b.pilewise").path.read_bytes() == old.path.read_bytes()
