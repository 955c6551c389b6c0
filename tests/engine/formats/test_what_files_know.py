"""Conditions, variants, standardised labels and time taken."""

import pytest

from engine.exports import EXPORTS, read_back
from engine.formats.choices import Ambiguous
from tests.support.tables import (
    CARDS,
    EXPECTED,
    GRID,
    LONG,
    SORTS,
    answered,
    as_text,
    partitions,
    read,
    said,
)

TWICE = [["participant", "condition", "card", "pile"]]
TWICE += [[who, when, card, pile] for when in ("before", "after") for who, card, pile in LONG]


def whose(study):
    return [(row.person.id, row.sitting.condition) for row in study.rows]


def test_one_id_in_two_conditions_is_one_person_in_any_layout():
    wanted = [(who, when) for who in SORTS for when in ("before", "after")]
    wide = [["Subject", "Condition", *CARDS], *([*key, *SORTS[key[0]]] for key in wanted)]
    unknown = [["wie", "wanneer", "wat", "waar"], *TWICE[1:]]
    for rows in (TWICE, wide, unknown):
        assert whose(read(rows).study) == wanted


def test_one_id_in_two_variants_is_two_people_who_keep_their_variant():
    study = read([["respondent", "variant", "card", "category"], *TWICE[1:]]).study
    assert whose(study)[::4] == [("Ada (before)", "before"), ("Ada (after)", "after")]


def test_conditions_with_cards_of_their_own_are_a_question():
    rows = [TWICE[0], *([who, "ab"[card in CARDS[::2]], card, pile] for who, card, pile in LONG)]
    with pytest.raises(Ambiguous, match="different cards") as doubt:
        read(rows)
    assert partitions(read(rows, **answered(doubt, "2=ignore")).study) == EXPECTED
    assert len(read(rows, **answered(doubt, "2=round")).study.rows) == 8


@pytest.mark.parametrize("key", ["table", "placements", "workbook"])
def test_conditions_read_back(key, tmp_path):
    study = read([row for row in TWICE if row[:2] != ["Dov", "after"]]).study
    EXPORTS[key].write(study, path := tmp_path / f"a{EXPORTS[key].suffixes[0]}")
    back = read_back(path)
    assert (whose(back), partitions(back)) == (whose(study), partitions(study))


@pytest.mark.parametrize("key", ["placements", "workbook"])
def test_a_condition_for_each_person_reads_back(key, tmp_path):
    study = read([TWICE[0], *([who, "ab"[who > "C"], *rest] for who, *rest in LONG)]).study
    EXPORTS[key].write(study, path := tmp_path / f"a{EXPORTS[key].suffixes[0]}")
    assert whose(read_back(path)) == [("Ada", "a"), ("Bea", "a"), ("Cem", "b"), ("Dov", "b")]


def test_ids_that_only_look_like_conditions_read_back(tmp_path):
    study = read([["card", "'P1 (2)'", "'P1 (3)'", "P2", "P3"], *GRID[1:]]).study
    EXPORTS["table"].write(study, path := tmp_path / "a.csv")
    assert list(read_back(path).participant) == ["P1 (2)", "P1 (3)", "P2", "P3"]


def test_attributes_go_to_the_person_or_to_the_sort(tmp_path):
    people, sorts = tmp_path / "people.csv", tmp_path / "sorts.csv"
    people.write_text(as_text([["id", "age"], *([who, 30 + n] for n, who in enumerate(SORTS))]))
    sorts.write_text(
        "participant,condition,mood,site\nBea,before,calm,York\nBea,after,tired,York\n"
    )
    bea = read(TWICE, attributes=(people, sorts)).study.participant["Bea"]
    assert bea.attributes == {"age": "31", "site": "York"}
    assert [sitting.attributes for sitting in bea.sittings] == [{"mood": "calm"}, {"mood": "tired"}]


def test_standardised_labels_are_merged_and_time_is_kept():
    standard = {"trees": "Trees", "timber": "Trees", "tall": "Trees"}
    header = ["participant", "card", "category", "Standardized category", "start time", "end time"]
    times = ["2030-01-01 10:00:00", "2030-01-01 10:05:30"]
    rows = [[*row, standard.get(row[2], ""), *times] for row in LONG]
    rows[0][3], rows[1][3] = "Green", "Leaves"
    reading = read([header, *rows])
    assert dict(reading.study.merged_labels) == standard
    assert "not merged: leafy" in said(reading)
    assert reading.study.row["Ada"].sitting.attributes == {"time taken (s)": "330"}
    assert partitions(reading.study) == EXPECTED
