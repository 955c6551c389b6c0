"""Qualtrics' exports, imitated."""

import pytest

from engine.formats.choices import Ambiguous
from engine.model.errors import PilewiseError
from tests.support.tables import (
    CARDS,
    EXPECTED,
    SORTS,
    answered,
    partitions,
    read,
    said,
    transposed,
)

OWN = [
    ["Status", "Response Type", *["IP Address"] * 4],
    ["IPAddress", "IP Address", *["10.0.0.1"] * 4],
    ["Duration (in seconds)", "Duration (in seconds)", 100, 200, 300, 400],
    ["Finished", "Finished", *["True"] * 4],
    ["ResponseId", "Response ID", "R_a", "R_b", "R_c", "R_d"],
    ["Q1", "Wie heet u?", *SORTS],
    ["Q2", "Do you garden?", "often", "often", "never", "often"],
]


def matrix(name, wording, sorts=tuple(SORTS.values())):
    cells = zip(CARDS, *sorts, strict=True)
    return [[f"{name}_{n}", f"{wording} - {card}", *own] for n, (card, *own) in enumerate(cells, 1)]


def boxes():
    for box in range(4):
        labels = [[*dict.fromkeys(sort), "", ""][box] for sort in SORTS.values()]
        yield (
            box,
            [
                [pile == label for pile in sort]
                for label, sort in zip(labels, SORTS.values(), strict=True)
            ],
        )


def test_a_matrix_keeps_the_time_and_leaves_out_who_answered():
    reading = read(transposed([*OWN, *matrix("Q3", "Sort them - quickly")]))
    study = reading.study
    assert (list(study.card), partitions(study)) == (CARDS, EXPECTED)
    assert study.row["R_c"].sitting.attributes == {"Duration (in seconds)": "300"}
    assert study.participant["R_c"].attributes == {"Do you garden?": "never"}
    assert "IP Address, Wie heet u?" in said(reading)


def test_previews_and_unfinished_responses_are_left_out():
    rows = transposed([*OWN, *matrix("Q3", "Group them")])
    rows[2][0], rows[3][3] = "Survey Preview", "False"
    assert list(read(rows).study.participant) == ["R_c", "R_d"]


def test_two_matrices_are_a_question():
    rows = transposed(
        [*OWN, *matrix("Q3", "Where?", [["in", "out"] * 4] * 4), *matrix("Q4", "Which?")]
    )
    with pytest.raises(Ambiguous) as doubt:
        read(rows)
    assert [answer.words for answer in doubt.value.answers] == ["Q3: Where?", "Q4: Which?"]
    assert partitions(read(rows, **answered(doubt, "Q4")).study) == EXPECTED


def test_a_survey_of_opinions_is_refused():
    with pytest.raises(PilewiseError, match="questionnaire"):
        read(transposed([*OWN, *matrix("Q3", "My group likes", [["Agree", "Disagree"] * 4] * 4)]))


def test_ranks_name_cards_that_have_commas_and_dashes():
    names = [f"{card}, big - old" for card in CARDS]
    ranks = [
        [
            f"Q3_{box}_{n + 1}_RANK",
            f"Drag - Ranks - Box {box} - {name}",
            *(int(own[n]) or "" for own in inside),
        ]
        for box, inside in boxes()
        for n, name in enumerate(names)
    ]
    study = read(transposed([*OWN, *ranks])).study
    assert list(study.card) == names
    assert [pile.label for pile in study.row["R_b"].sort.piles] == ["Box 0", "Box 1"]
    assert [len(sort) for sort in partitions(study)] == [len(sort) for sort in EXPECTED]


def test_a_matrix_with_a_column_for_each_answer():
    ticks = [
        [
            f"Q3_{n + 1}_{box + 1}",
            f"Sort - {card} - Box {box}",
            *(int(own[n]) or "" for own in inside),
        ]
        for n, card in enumerate(CARDS)
        for box, inside in boxes()
    ]
    assert partitions(read(transposed([*OWN, *ticks])).study) == EXPECTED
