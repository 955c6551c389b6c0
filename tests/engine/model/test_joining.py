"""J1_a and J1_b become J1 on one laptop, while the other goes on with them apart."""

from dataclasses import replace

import numpy as np
import pytest

from engine.model import edits
from engine.model.joining import join_people
from engine.model.merging.merge import merge
from engine.model.sharing import Shared, for_sharing
from engine.model.stamping import stamped
from engine.model.study import KeptSplit, Participant, Sitting, Sort
from engine.store import backups
from engine.store.erasing import erase_from_backups, erased_keys
from engine.store.study_file import StudyFile, write_study
from tests.support.small import someone, study_of

APART = study_of(*(someone(name, n) for n, name in enumerate(["J1_a", "J1_b", "J2_a", "J2_b"])))
SHARED = Shared(of_people=("note",))
either_way = pytest.mark.parametrize("way", [1, -1], ids=["into the joined", "into the other"])


def joined(study=APART):
    parts = {person.id: tuple(person.id.split("_")) for person in study.participants}
    return stamped(study, join_people(study, parts), "joiner")


def without(study, *names, erasing=False):
    return stamped(study, edits.remove(study, "participants", names), "other", erasing=erasing)


@either_way
def test_what_was_decided_meanwhile_holds_for_the_joined_sort(way):
    other = edits.set_attributes(APART, "participants", {"J1_a": {"age": "30"}})
    other = stamped(APART, edits.leave_out(other, "participants", ["J1_a"], "cheated"), "other")
    merged = merge(*(joined(), other)[::way])
    assert not merged.doubts
    assert {row.id: row.left_out for row in merged.study.rows if row.left_out} == {
        "J1 (a)": "cheated"
    }
    assert merged.study.row["J1 (a)"].attributes == {"age": "30"}
    again = stamped(merged.study, edits.use_sorts(merged.study, ["J1 (a)"]), "later")
    assert len(merge(again, other).study.analysed) == 4


@either_way
def test_a_sort_that_was_removed_meanwhile_is_left_out(way):
    study = merge(*(joined(), without(APART, "J1_b"))[::way]).study
    assert [row.id for row in study.analysed] == ["J1 (a)", "J2 (a)", "J2 (b)"]


@either_way
@pytest.mark.parametrize("erased_after_the_join", [True, False])
def test_an_erasure_on_either_side_reaches_the_other(way, erased_after_the_join):
    sides = joined(), without(APART, "J1_a", "J1_b", erasing=True)
    if erased_after_the_join:
        sides = without(joined(), "J1", erasing=True), APART
    merged = merge(*sides[::way])
    assert not merged.doubts
    assert list(merged.study.participant) == ["J2"]
    assert {person.key for person in APART.participants[:2]} <= erased_keys(merged.study)


def backed_up(study):
    path = backups.back_up("title", study.key, lambda draft: write_study(draft, study, []))
    return lambda: list(StudyFile.open(path).study.participant)


def test_erasing_clears_the_backups_from_before_the_join():
    held, rest = backed_up(APART), without(joined(), "J1", erasing=True)
    erase_from_backups(rest, erased_keys(rest))
    assert held() == ["J2_a", "J2_b"]


def test_erasing_clears_the_backups_of_a_study_that_was_merged_in():
    site = study_of(someone("Z", 8), someone("Y", 9))
    held, rest = backed_up(site), without(merge(APART, site).study, "Z", erasing=True)
    erase_from_backups(rest, erased_keys(rest))
    assert held() == ["Y"]


def test_a_ticked_split_follows_the_join():
    keys = [row.key for row in APART.rows]
    base = replace(APART, splits=(KeptSplit("mine", ((keys[0],), (keys[3],))),))
    for study in (joined(base), merge(base, joined(base)).study, merge(joined(), base).study):
        assert [study.name_of(key) for (key,) in study.splits[0].classes] == ["J1 (a)", "J2 (b)"]


def test_a_value_that_was_typed_over_lies_nowhere_unseen():
    notes = {"J1_a": "a name", "J1_b": "a name", "J2_a": "x", "J2_b": "y"}
    study = joined(edits.with_attribute(APART, "participants", "note", notes))
    study = edits.set_attributes(study, "participants", {"J1": {"note": "a name"}})
    hidden = for_sharing(edits.change_sort(study, "J1 (a)", attributes={"note": ""}), SHARED)
    assert [row.attributes.get("note") for row in hidden.rows[:2]] == [None, "a name"]
    assert "a name" not in repr(edits.describe_people(study, {"J1": {"note": ""}}))


def test_a_join_that_was_undone_spreads_no_erasure():
    by_letter = {person.id: tuple(person.id.split("_"))[::-1] for person in APART.participants}
    wrong = stamped(APART, join_people(APART, by_letter), "joiner")
    undone = stamped(wrong, APART, "joiner")
    right = joined(undone)
    held = backed_up(right)
    rest = without(right, "J1", erasing=True)
    erase_from_backups(rest, erased_keys(rest))
    assert (held(), len(erased_keys(rest))) == (["J2"], 3)
    assert list(merge(rest, rest).study.participant) == ["J2"]

    path = backups.back_up("wrong", wrong.key, lambda draft: write_study(draft, wrong, []))
    rest = without(undone, "J1_a", "J1_b", erasing=True)
    erase_from_backups(rest, erased_keys(rest))
    assert [row.id for row in StudyFile.open(path).study.rows] == ["a", "b"]
    for sides in ((rest, wrong), (wrong, rest)):
        assert [row.id for row in merge(*sides).study.rows] == ["J2_a", "J2_b"]


@either_way
def test_what_both_sides_decided_is_never_lost(way):
    names = dict.fromkeys(APART.participant, "a name")
    base = edits.leave_out(
        edits.with_attribute(APART, "participants", "name", names), "participants", ["J1_a"], "late"
    )
    ours = joined(base)
    edited = edits.set_attributes(ours, "participants", {"J1": {"age": "31"}})
    ours = stamped(ours, edits.leave_out(edited, "sorts", ["J1 (a)"], "cheated"), "joiner")
    other = edits.set_attributes(base, "participants", {"J1_a": {"age": "45"}})
    other = edits.rename_attribute(edits.use_sorts(other, ["J1_a"]), "participants", "name", None)
    merged = merge(*(ours, stamped(base, other, "other"))[::way])
    row = merged.study.row["J1 (a)"]
    assert (row.left_out, row.attributes) == ("cheated", {"age": "31", "age (2)": "45"})
    assert "a name" not in repr(merged.study)
    assert {line.verdict for line in merged.lines} <= {"Differs", "Updated", "Same", "New"}


@pytest.mark.parametrize("seed", [*range(40), 146, 389])
def test_through_joins_and_merges_the_erased_go_and_everyone_else_stays(seed):
    random = np.random.default_rng(seed)
    names = [f"J{n}_{part}" for n in range(5) for part in "ab"]
    base = study_of(*(someone(name, n, [name, "b", "c"]) for n, name in enumerate(names)))
    sides, before_a_join, erased = [base, base], [None, None], set()

    def whose(row):
        return row.sort.piles[0].label

    for step in range(10):
        side, action = random.integers(2), random.choice(["join", "slip", "erase", "merge", "undo"])
        study, hand = sides[side], f"hand {step}"
        earlier, before_a_join[side] = before_a_join[side], None
        if action == "undo":
            sides[side] = stamped(study, earlier, hand) if earlier else study
        elif action == "merge":
            merged = merge(study, sides[1 - side])
            assert not merged.doubts
            sides[side] = merged.study
        elif action == "erase" and len(erased) < 4:
            erased.add(who := whose(study.rows[0])[:2])
            gone = {row.person.id for row in study.rows if whose(row).startswith(who)}
            sides[side] = stamped(
                study, edits.remove(study, "participants", gone), hand, erasing=True
            )
        elif action != "erase" and all("_" in name for name in study.participant):
            way = -1 if action == "slip" and random.random() < 0.5 else 1
            parts = {name: tuple(name.split("_"))[::way] for name in study.participant}
            sides[side] = stamped(study, join_people(study, parts), hand)
            if action == "slip":
                sides[side] = stamped(sides[side], study, hand)
            else:
                before_a_join[side] = study
    for ours, theirs in (sides, sides[::-1]):
        merged = merge(ours, theirs)
        rows = merged.study.analysed
        assert not merged.doubts
        assert sorted(map(whose, rows)) == [name for name in names if name[:2] not in erased]


WAITING = replace(APART, participants=(APART.participants[0], Participant("J1_b")))


def entered(study, name, seed, hand):
    sort = someone("", seed).sittings[0].sort
    return stamped(study, edits.change_sort(study, name, sort=sort), hand)


def test_an_erasure_spares_someone_else_who_was_entered_in_that_place():
    ours = joined(entered(WAITING, "J1_b", 7, "one"))
    theirs = without(entered(WAITING, "J1_b", 8, "two"), "J1_b", erasing=True)
    assert [row.id for row in merge(ours, theirs).study.rows] == ["J1 (a)", "J1 (b)"]


@either_way
def test_joining_again_after_an_undo_loses_nobody(way):
    first, second = joined(WAITING), joined(WAITING)
    again = joined(stamped(second, WAITING, "joiner"))
    rows = merge(*(merge(first, second).study, again)[::way]).study.rows
    assert [row.id for row in rows] == ["J1 (a)", "J1 (b)"]


@either_way
@pytest.mark.parametrize(
    "edit",
    [
        lambda study: edits.rename(study, "participants", "J1_b", "J7_b"),
        lambda study: edits.change_sort(study, "J1_b", sort=Sort()),
        lambda study: edits.add_sort(study, "J1_b", Sitting(condition="later")),
    ],
)
def test_what_cannot_be_carried_across_a_join_is_a_doubt(way, edit):
    merged = merge(*(joined(), stamped(APART, edit(APART), "other"))[::way])
    assert [line.detail[:9] for line in merged.doubts] == ["Joined in"]


def test_a_further_sort_outlasts_the_undoing_of_a_join():
    both = joined()
    further = edits.add_sort(both, "J1", replace(someone("", 9).sittings[0], condition="c"))
    assert merge(stamped(both, APART, "joiner"), stamped(both, further, "other")).doubts


def test_whoever_is_joined_to_nobody_stays_as_they_were():
    study = edits.add_participants(APART, [someone("Pilot", 9, age="40")])
    study = edits.with_attribute(study, "participants", "age", {"J1_a": "30"})
    parts = {name: name.partition("_")[::2] for name in study.participant}
    assert join_people(study, parts).participants[-1] is study.participants[-1]
