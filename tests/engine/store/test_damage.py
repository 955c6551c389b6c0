import random
import sqlite3
from contextlib import closing, suppress
from dataclasses import replace

import pytest

from app.main import main
from engine.model import edits
from engine.model.errors import PilewiseError
from engine.model.history import Change
from engine.model.merging.merge import merge
from engine.store import format_2
from engine.store.database import PAGE_SIZE
from engine.store.salvage import salvage
from engine.store.study_file import Damaged, StudyFile
from tests.support.small import SORTS, edited, person, study, write_format_1
from tests.support.studies import random_piles


@pytest.fixture(params=[1, 2])
def large(request, tmp_path):
    """Of many pages, with sorts that run over from one to the next."""
    content = edits.attach_photos(
        random_piles(700, 12).to_study("Large"), {"1": bytes(range(256)) * 50}
    )
    path, lines = tmp_path / "large.pilewise", [f"A line of history {n}" for n in range(400)]
    if request.param == 1:
        return StudyFile.open(write_format_1(path, content, lines))
    return StudyFile.create(path, content, [Change.now("me", line) for line in lines])


def zero(path, page):
    with path.open("r+b") as file:
        file.seek(page * PAGE_SIZE)
        file.write(bytes(PAGE_SIZE))


def page_of(path, text):
    return path.read_bytes().index(text) // PAGE_SIZE


def test_no_flipped_bit_changes_a_study_in_silence(tmp_path):
    content = replace(
        study(person("P0", "ab cd", age="30"), **SORTS), settings={"map": {"lam": 0.5}}
    )
    file = StudyFile.create(tmp_path / "a.pilewise", content, [Change.now("me", "An edit")])
    whole, chance, noticed = file.path.read_bytes(), random.Random(1), 0
    in_use = [place for place, byte in enumerate(whole) if byte]
    for place in chance.sample(in_use, 600):
        damaged = bytearray(whole)
        damaged[place] ^= 1 << chance.randrange(8)
        file.path.write_bytes(damaged)
        try:
            opened = StudyFile.open(file.path)
        except PilewiseError:
            noticed += 1
            with suppress(PilewiseError):
                saved = salvage(file.path).study
                assert all(p in content.participants for p in saved.participants if not p.left_out)
        else:
            assert (opened.study, opened.history) == (content, file.history)
    assert noticed > 400


@pytest.mark.parametrize("table", [table for table in format_2.TABLES if table != "splits"])
def test_a_missing_row_is_noticed(tmp_path, table):
    content = replace(edited(study(**SORTS), edits.attach_photos, {"a": b"x"}), settings={"a": {}})
    path = StudyFile.create(tmp_path / "a.pilewise", content, [Change.now("me", "x")]).path
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(f"DELETE FROM {table} WHERE rowid = (SELECT max(rowid) FROM {table})")
    with pytest.raises(Damaged):
        StudyFile.open(path)


def test_a_missing_row_of_format_1_is_noticed(tmp_path):
    path = write_format_1(tmp_path / "a.pilewise", study(**SORTS))
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM participants WHERE id = 'P2'")
    with pytest.raises(Damaged):
        StudyFile.open(path)
    assert "Lost: 1 participant, listed after P1." in salvage(path).notes


def test_a_zeroed_page_of_history_costs_no_sort(large, tmp_path, capsys):
    zero(large.path, page_of(large.path, b"A line of history 200"))
    before, out = large.path.read_bytes(), tmp_path / "out.pilewise"
    assert main(["summary", str(large.path)]) == 2
    assert main(["salvage", str(large.path), str(out)]) == 0
    assert (StudyFile.open(out).study, large.path.read_bytes()) == (large.study, before)
    assert 300 < len(StudyFile.open(out).history) < 400
    assert "history" in capsys.readouterr().err


def test_whichever_page_is_zeroed_the_rest_is_saved(large):
    whole = large.path.read_bytes()
    for page in range(len(whole) // PAGE_SIZE):
        large.path.write_bytes(whole)
        zero(large.path, page)
        saved = salvage(large.path)
        sound = [person for person in saved.study.participants if not person.left_out]
        assert all(person in large.study.participants for person in sound)
        assert set(saved.study.card) == set(large.study.card)
        assert len(sound) >= 4  # one page holds the starts of up to eight long rows
        assert len(sound) == 12 or any(
            "participant" in note or "left out" in note for note in saved.notes
        )


def test_a_file_that_is_cut_short_gives_the_sorts_before_the_cut(large):
    whole, counts = large.path.read_bytes(), []
    for length in range(len(whole) - 100, len(whole) // 3, -3 * PAGE_SIZE):
        large.path.write_bytes(whole[:length])
        people = salvage(large.path).study.participants
        assert all(person in large.study.participants for person in people if not person.left_out)
        counts.append(len(people))
    assert counts == sorted(counts, reverse=True)
    assert counts[0] == 12
    assert any(0 < count < 12 for count in counts)


def test_a_salvaged_copy_removes_nobody_from_another(tmp_path):
    file = StudyFile.create(tmp_path / "a.pilewise", study(**SORTS))
    with closing(sqlite3.connect(file.path)) as database, database:
        database.execute("DELETE FROM participants WHERE position = 1")
    saved = salvage(file.path)
    assert saved.notes[1:] == ["Lost: 1 participant, listed after P1."]
    assert merge(file.study, saved.study).study == file.study
    assert len(merge(saved.study, file.study).study.participants) == 4


def test_what_is_no_study_is_refused(tmp_path, capsys):
    (path := tmp_path / "a.pilewise").write_bytes(random.Random(1).randbytes(50_000))
    for arguments in (
        [path, tmp_path / "b.pilewise"],
        [path, path, "--force"],
        [tmp_path / "gone", path],
    ):
        assert main(["salvage", *map(str, arguments)]) == 2
    assert list(tmp_path.iterdir()) == [path]


def test_a_damaged_id_does_not_displace_a_sound_one(tmp_path):
    path = StudyFile.create(tmp_path / "a.pilewise", study(**SORTS)).path
    path.write_bytes(path.read_bytes().replace(b'"id":"P1"', b'"id":"P4"'))
    people = salvage(path).study.participants
    assert (people[0].id, bool(people[0].left_out), people[-1].id) == ("P4 (2)", True, "P4")
