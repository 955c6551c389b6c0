from dataclasses import replace

import numpy as np
import pytest

from engine.model import edits, entry
from engine.model.merging.merge import merge
from engine.model.piles import Piles
from engine.model.split import Split
from engine.model.stamping import stamped
from engine.model.study import Card, Participant, Sitting, Study
from tests.support.small import DECK, SORTS, edited, person, piles_by_name, sort, study


def merged(ours, theirs, *answers, from_table=False):
    """With exactly these doubts, none of which comes up again."""
    given = {}
    for answer in answers:
        doubt = merge(ours, theirs, given, from_table=from_table).doubts[0]
        assert answer in doubt.choices
        given[doubt.question] = answer
    result = merge(ours, theirs, given, from_table=from_table)
    assert result.doubts == []
    again = merge(result.study, theirs, from_table=from_table)
    assert (again.doubts, again.study) == ([], result.study)
    return result.study


def added(ours, table, *answers):
    return merged(ours, table, *answers, from_table=True)


def entered(base, name, text, finished=True, **attributes):
    """By hand: first the person, and then their piles."""
    if name not in base.participant:
        base = edited(base, edits.add_participants, [person(name, **attributes)])
    return edited(base, edits.change_sort, name, sort=sort(text, finished))


@pytest.fixture
def base():
    return study(**SORTS)


def test_a_table_added_twice_under_taken_ids_counts_once(base):
    table = {"P1": "ab cdefghijkl", "P2": "abc defghijkl"}
    once = added(base, study(**table), "separate", "separate")
    assert list(once.participant) == [*SORTS, "P1 (2)", "P2 (2)"]
    assert added(once, study(**table)) == once


def test_a_later_export_in_another_order_adds_only_the_new(base):
    later = study(**{f"P{n}": s for n, s in enumerate(["ab cdefghijkl", *SORTS.values()], 1)})
    result = piles_by_name(added(base, later))
    assert result == piles_by_name(base) | {"P1 (2)": "ab cdefghijkl"}


def test_a_table_is_recognised_after_renames_corrections_and_removals(base):
    ours = edited(base, edits.rename, "participants", "P1", "Ada")
    ours = edited(ours, edits.change_sort, "P2", sort=sort("abe fcdgh ijkl"))
    ours = edited(ours, edits.remove, "participants", ["P3"])
    ours = edited(edited(ours, edits.rename, "cards", "a", "z"), edits.remove, "cards", ["b"])
    assert added(ours, study(**SORTS)) == ours


def test_people_who_agree_by_chance_are_all_kept():
    usual, other = "abcdef ghijkl", "abcde fghijkl"
    ours, table = study(A=usual, B=usual, C=other), study(D=usual, E=usual, F="ab cdefghijkl")
    assert list(added(ours, table).participant) == list("ABCDEF")


def test_one_match_among_clashing_ids_is_a_doubt_too(base):
    batch = study(P1="ab cdefghijkl", P2="abc defghijkl", P3="a bcdefghijkl", P4=SORTS["P4"])
    assert len(added(base, batch, *["separate"] * 4).participants) == 8


def test_the_same_piles_under_another_id_are_a_doubt(base):
    assert added(base, study(Ada=SORTS["P1"]), "same") == base


@pytest.mark.parametrize("spelt", ["{}", "{:02}", " {} "])
def test_leading_zeros_make_no_second_deck(spelt):
    ours = Piles.from_codes([[0], [0], [1]], ["001", "002", "003"], ["P01"]).to_study()
    ids = [spelt.format(number) for number in (3, 2, 1)]
    result = added(ours, Piles.from_codes([[0], [0], [1]], ids, ["Q"]).to_study())
    assert Piles.of(result).cards == ("001", "002", "003")
    assert Piles.of(result).codes.T.tolist() == [[0, 0, 1], [1, 0, 0]]


def test_cards_that_differ_only_in_zeros_stay_apart_within_a_deck():
    ours = Piles.from_codes([[0], [1]], ["004", "4"]).to_study()
    assert list(added(ours, Piles.from_codes([[0], [0]], ["4", "004"], ["Q"]).to_study()).card) == [
        "004",
        "4",
    ]


def test_a_misspelt_card_is_asked_about(base):
    table = edits.rename(study(Q="ab cdefghijkl"), "cards", "a", "aa")
    result = added(base, table, base.card["a"].key)
    assert (list(result.card), piles_by_name(result)["Q"]) == (list(DECK), "ab cdefghijkl")


def test_another_deck_is_a_doubt(base):
    other = Piles.from_codes([[0], [1]], ["x", "y"], ["Q"]).to_study()
    assert "Only the other has x, y" in merge(base, other).doubts[0].detail


def test_someone_who_waits_gets_their_sort_from_a_table():
    result = added(study(person("P01", age="30")), study(p1=SORTS["P1"]))
    assert result.participants == (person("P01", SORTS["P1"], age="30"),)


def test_a_table_brings_a_further_condition_and_a_grid_does_not_double_it():
    def table(*conditions):
        sittings = tuple(Sitting(sort(SORTS[name]), name) for name in conditions)
        return study(Participant("Ada", sittings))

    both = added(table("P1"), table("P2"))
    assert both == table("P1", "P2")
    assert added(both, Piles.of(both).to_study()) == both


def test_renames_removals_and_leaving_out_travel_both_ways(base):
    one = edited(
        edited(base, edits.rename, "participants", "P1", "Ada"), edits.rename, "cards", "a", "z"
    )
    one = edited(one, edits.leave_out, "cards", ["b"], "torn")
    other = entered(edited(base, edits.remove, "participants", ["P2"]), "P5", "ab cdefghijkl")
    other = edited(other, edits.leave_out, "participants", ["P1"], "asleep")
    for result in (merged(one, other), merged(other, one)):
        assert list(result.participant) == ["Ada", "P3", "P4", "P5"]
        assert (result.participant["Ada"].left_out, result.card["b"].left_out) == ("asleep", "torn")
        assert piles_by_name(result)["P5"] == "bz cdefghijkl"


def test_someone_who_is_used_again_is_not_left_out_by_an_older_copy(base):
    older = edited(base, edits.leave_out, "participants", ["P1"], "late")
    newer = edited(older, edits.leave_out, "participants", ["P1"], "")
    assert merged(newer, older) == merged(older, newer) == base


@pytest.mark.parametrize("begun", ["", "a", "abcd e"])
def test_one_next_id_on_two_laptops_mixes_up_nobody(base, begun):
    ours = entered(base, "P5", begun, finished=False, age="30")
    theirs = entered(base, "P5", "abcd efghijkl", site="north")
    result = merged(ours, theirs, "separate")
    assert result.participants[4:] == (
        ours.participants[4],
        replace(theirs.participants[4], id="P5 (2)"),
    )
    assert piles_by_name(merged(theirs, result)) == piles_by_name(result)


def test_a_place_on_a_shared_roster_is_filled_without_a_question():
    roster = study(person("P1", age="30"), person("P2", age="40"))
    result = merged(entered(roster, "P1", SORTS["P1"]), entered(roster, "P2", SORTS["P2"]))
    assert result == study(person("P1", SORTS["P1"], age="30"), person("P2", SORTS["P2"], age="40"))


def test_two_people_entered_into_one_place_stay_two_through_later_edits():
    roster = study(person("P1"))
    one, other = entered(roster, "P1", SORTS["P1"]), entered(roster, "P1", SORTS["P2"])
    one = merged(one, other, "separate")
    other = edited(other, edits.set_attributes, "participants", {"P1": {"age": "40"}})
    for result in (merged(one, other), merged(other, one)):
        assert result.participant["P1"] == person("P1", SORTS["P1"])
        assert result.participant["P1 (2)"] == person("P1 (2)", SORTS["P2"], age="40")


def test_a_card_taken_out_of_a_reopened_sort_stays_out(base):
    mended = entry.take_out(entry.reopen(base.row["P1"].sort, base.cards), ["l"])
    ours = edited(base, edits.change_sort, "P1", sort=mended)
    assert merged(ours, base) == merged(base, ours) == ours


@pytest.mark.parametrize(
    ("answer", "first", "second"),
    [
        ("mine", "a bcdefghijkl", None),
        ("theirs", "ab cdefghijkl", None),
        ("compare", "a bcdefghijkl", "ab cdefghijkl"),
    ],
)
def test_a_sort_changed_on_both_laptops_is_settled_once(base, answer, first, second):
    ours, theirs = entered(base, "P1", "a bcdefghijkl"), entered(base, "P1", "ab cdefghijkl")
    result = merged(ours, theirs, answer)
    assert result.row["P1"].sitting == Sitting(sort(first), second=second and sort(second))
    assert merged(theirs, result) == result


def test_keep_mine_is_remembered_for_a_table(base):
    assert added(base, study(P1="ab cdefghijkl"), "mine") == base


def test_a_removal_is_a_doubt_if_the_sort_was_entered_meanwhile():
    roster = study(person("P1"), person("P2"))
    ours, theirs = (
        edited(roster, edits.remove, "participants", ["P1"]),
        entered(roster, "P1", SORTS["P1"]),
    )
    assert list(merged(ours, theirs, "keep").participant) == ["P2", "P1"]
    assert list(merged(ours, theirs, "remove").participant) == ["P2"]
    assert list(merged(theirs, ours, "keep").participant) == ["P1", "P2"]


def test_someone_removed_can_be_brought_back_but_not_someone_erased(base):
    rest = edits.remove(base, "participants", ["P1"])
    for erasing in (False, True):
        ours = stamped(base, rest, "hand", erasing=erasing)
        (line,) = (line for line in merge(ours, base).lines if line.verdict == "Stays out")
        result = merge(ours, base, {line.question: "keep"}).study
        assert ("P1" in result.participant) != erasing
        assert "P1" not in added(ours, study(**SORTS)).participant


def test_a_removed_card_that_new_sorts_hold_can_be_kept_whole(base):
    ours, theirs = edited(base, edits.remove, "cards", ["a"]), entered(base, "P5", "ab cdefghijkl")
    assert piles_by_name(merged(ours, theirs, "keep")) == piles_by_name(theirs)


def test_attributes_that_disagree_are_both_kept(base):
    ours, theirs = (
        edited(base, edits.set_attributes, "participants", {"P1": {"age": age}})
        for age in ("20", "21")
    )
    assert merged(ours, theirs).participant["P1"].attributes == {"age": "20", "age (2)": "21"}
    question = merge(ours, theirs).lines[0].question
    assert merge(ours, theirs, {question: "theirs"}).study == theirs


def test_merged_labels_and_ticked_splits_merge_and_follow_renames(base):
    split = Split("Ticked", ("P1", "P2"), ("P3", "P4")).kept(base)
    theirs = edited(base, replace, merged_labels=(("veg", "greens"),), splits=(split,))
    ours = edited(
        edited(base, replace, merged_labels=(("frt", "fruit"),)),
        edits.rename,
        "participants",
        "P1",
        "Ada",
    )
    result = merged(ours, theirs)
    assert dict(result.merged_labels) == {"frt": "fruit", "veg": "greens"}
    assert Split.of(result, result.splits[0]) == Split("Ticked", ("Ada", "P2"), ("P3", "P4"))
    undone = edited(theirs, replace, merged_labels=(), splits=())
    assert merged(result, undone) == replace(ours, merged_labels=(("frt", "fruit"),))


def test_the_preview_counts_who_is_new_and_who_is_the_same(base):
    theirs = entered(edited(base, edits.rename, "participants", "P1", "Ada"), "P5", "ab cdefghijkl")
    preview = merge(base, theirs)
    assert [(line.verdict, line.name) for line in preview.lines][:3] == [
        ("New", "P5"),
        ("Updated", "Ada"),
        ("Same", "P2"),
    ]
    assert preview.summary.startswith("Participants: 1 new, 1 updated, 3 the same.")
    assert not merge(theirs, base).changes_anything


def test_an_empty_study_takes_everything():
    table = Piles.from_codes(np.eye(3, dtype=int)).to_study()
    assert added(Study(cards=(Card("2"),)), table).participants == table.participants


def erased(base, name):
    return stamped(base, edits.remove(base, "participants", [name]), "hand", erasing=True)


def test_a_changed_row_does_not_bring_back_someone_erased_or_renamed(base):
    ours = edited(erased(base, "P1"), edits.rename, "participants", "P2", "Bob")
    table = study(**SORTS | {"P1": "abc defgh ijkl", "P2": "abe fcdgh ijkl"})
    assert added(ours, table, "same", "mine") == ours
    assert list(added(ours, table, "separate", "separate").participant)[-2:] == ["P1", "P2"]


def test_a_table_that_lacks_a_card_doubles_nobody(base):
    ours = edited(erased(base, "P1"), edits.rename, "participants", "P2", "Bob")
    assert added(ours, edits.remove(study(**SORTS), "cards", ["l"]), "same") == ours
    assert piles_by_name(
        added(edits.remove(base, "cards", ["l"]), study(**SORTS))
    ) == piles_by_name(base)


def test_a_new_person_is_not_taken_for_an_erased_namesake_with_the_same_piles(base):
    batch = study(P1=SORTS["P1"], P2="ab cdefghijkl", P3="abc defghijkl", P4="a bcdefghijkl")
    assert len(added(erased(base, "P1"), batch, *["separate"] * 4).participants) == 7
    assert len(added(erased(base, "P1"), batch, "same", *["separate"] * 3).participants) == 6


def test_a_sort_is_not_doubled_when_its_condition_gets_a_name():
    def table(**conditions):
        return study(
            Participant("A", tuple(Sitting(sort(s), name) for name, s in conditions.items()))
        )

    ours = added(study(A=SORTS["P1"]), study(A=SORTS["P2"]), "further")
    assert len(added(ours, table(up=SORTS["P1"], down=SORTS["P2"])).rows) == 2
    for answer, count in (("same", 1), ("further", 2)):
        assert len(added(table(up=SORTS["P1"]), table(first=SORTS["P1"]), answer).rows) == count


def test_an_id_keeps_its_meaning_when_both_laptops_settle_one_clash(base):
    one, other = entered(base, "P5", "ab cdefghijkl"), entered(base, "P5", "a bcdefghijkl")
    one, other = merged(one, other, "separate"), merged(other, one, "separate")
    assert merged(one, other) == one
    assert piles_by_name(merged(other, merged(one, other))) == piles_by_name(one)
