"""Edits and merges that could change or drop something without a word."""

from dataclasses import replace

import pytest

from engine.model import edits
from engine.model.dealing import with_cards_dealt
from engine.model.errors import PilewiseError
from engine.model.losses import losses
from engine.model.merging.merge import merge
from engine.model.pasting import pasted_attributes
from engine.model.procedure import Procedure
from engine.model.sharing import labels_in, shared_by_names
from engine.model.stamping import stamped
from engine.model.study import Participant, Sitting
from tests.support.small import someone, study_of

MERGED = (("fruits", "fruit"),)
BASE = study_of(
    someone("A", 1, ["fruits", "b", "c"], age="30"), someone("B", 2), merged_labels=MERGED
)


def test_a_merged_label_stays_while_any_laptop_has_a_sort_with_it():
    removed = stamped(BASE, edits.remove(BASE, "participants", ["A"]), "one")
    newcomer = someone("C", 3, ["Fruits", "b", "c"])
    added = stamped(BASE, edits.add_participants(BASE, [newcomer]), "two")
    assert merge(removed, BASE).study.merged_labels == ()
    assert merge(removed, added).study.merged_labels == MERGED
    assert merge(added, removed).study.merged_labels == MERGED
    parted = stamped(BASE, replace(BASE, merged_labels=()), "one")
    assert merge(added, parted).study.merged_labels == ()


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda text: edits.attach_photos(BASE, {"1": text.encode()}), "the photo"),
        (lambda text: edits.change_sort(BASE, "B", condition=text), "“x” here, and “y” there"),
        (lambda text: replace(BASE, note=text), "the note"),
        (lambda text: replace(BASE, merged_labels=(("fruits", text),)), "“fruits → y” there"),
    ],
)
def test_what_both_laptops_changed_is_shown_and_can_be_chosen(edit, words):
    ours, theirs = (stamped(BASE, edit(text), text) for text in "xy")
    merged = merge(ours, theirs)
    (line,) = (line for line in merged.lines if line.verdict == "Differs")
    assert (words in line.detail, merged.study) == (True, ours)
    assert merge(ours, theirs, {line.question: "theirs"}).study == theirs


def test_the_words_on_the_cards_follow_their_attribute():
    study = edits.with_attribute(BASE, "cards", "text", {"1": "a word"})
    study = replace(study, procedure=Procedure(caption="text"))
    assert edits.rename_attribute(study, "cards", "text", "says").procedure.caption == "says"


def test_using_one_sort_leaves_the_persons_others_out():
    study = edits.add_sort(BASE, "A", Sitting(BASE.rows[1].sort, "later"))
    study = edits.use_sorts(edits.leave_out(study, "participants", ["A"], "tired"), ["A (later)"])
    assert [row.left_out for row in study.rows] == ["tired", "", ""]


def test_a_printed_subset_is_topped_up_and_not_dealt_again():
    study = study_of(*map(Participant, "ABCD"), procedure=Procedure(subset=6))
    for name in "ABCD":
        study = with_cards_dealt(study, study.row[name])
    gone, *printed = study.row["A"].sort.dealt
    study = edits.remove(study, "cards", [gone])
    dealt = with_cards_dealt(study, study.row["A"]).row["A"].sort.dealt
    assert (list(dealt[:5]), len(set(dealt))) == (printed, 6)


def test_a_paste_with_an_id_twice_is_refused():
    with pytest.raises(PilewiseError, match="“P2” twice"):
        pasted_attributes(
            [["P2", "m"], ["P2", "m"], ["P1", "f"]], ["P1", "P2", "P3"], ["age"], (0, 0)
        )


@pytest.mark.parametrize("ids", [["P1", "P2", "P3"], ["oak", "ash", "elm"]])
def test_a_mistyped_first_id_is_no_header(ids):
    cells = [[f"{ids[0]}x", "f"], [ids[1], "m"], [ids[2], "f"]]
    assert pasted_attributes(cells, ids, [], None)[1] == [cells[0][0]]


def test_one_value_needs_a_backup_unless_the_history_has_it():
    changed = edits.set_attributes(BASE, "participants", {"A": {"age": "31"}})
    assert losses(BASE, changed, "Paste attributes of 30 participants").work
    assert not losses(BASE, changed, "Set age of A from “30” to “31”").work


def test_sharing_shows_the_merged_names_and_never_guesses_whose_attribute():
    assert "fruit" in labels_in(BASE)
    study = edits.with_attribute(BASE, "cards", "age", {"1": "old"})
    with pytest.raises(PilewiseError, match="participants:age or cards:age"):
        shared_by_names(study, False, False, ["Age"])
    shared = shared_by_names(study, False, False, ["cards:age"])
    assert (shared.of_cards, shared.of_people) == (("age",), ())


def test_a_heading_may_also_be_one_of_its_values():
    cells = [["ID", "student"], ["P1", "student"], ["P2", "staff"]]
    assert pasted_attributes(cells, ["P1", "P2"], [], None)[0]["P2"] == {"student": "staff"}


def test_a_value_for_one_sort_leaves_other_people_alone():
    study = edits.set_attributes(BASE, "sorts", {"B": {"age": "40"}})
    assert study.participants[0] is BASE.participants[0]
