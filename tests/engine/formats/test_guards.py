"""Rare files that would be misread in silence, each but for one rule."""

import numpy as np
import pytest

from engine.model.errors import PilewiseError
from tests.support.tables import answered, partitions, read, transposed

CARDS = "oak ash elm fir yew rose lily iris moss fern sage mint".split()  # noqa: SIM905
PEOPLE = "Ada Bea Cem Dov Eli Fay Gus Hal Ivy Jon".split()  # noqa: SIM905
KINDS = np.array([0, 1, 2, 3, 1, 0, 3, 2, 2, 0, 1, 3])
RANDOM = np.random.default_rng(0)
PILES = np.where(RANDOM.random((10, 12)) < 0.2, RANDOM.integers(0, 4, (10, 12)), KINDS)
NUMBERS = np.array([RANDOM.permutation(4)[own] + 1 for own in PILES])
WORDS = ["tall", "low", "green", "scented"]


def by_card(cells, *more):
    columns = ([who, *own] for who, own in zip(PEOPLE, cells.tolist(), strict=True))
    return transposed([["plant", *CARDS], *columns, *more])


def by_person(cells, *more):
    columns = ([card, *own] for card, own in zip(CARDS, cells.T.tolist(), strict=True))
    return transposed([["participant", *PEOPLE], *columns, *more])


def worded(*words):
    return np.array(words)[PILES % len(words)]


def cards_of(own, pile):
    return [card for card, n in zip(CARDS, own, strict=True) if n == pile]


def who_put(card, pile):
    return ", ".join(f"P{n}" for n, own in enumerate(PILES, 1) if own[card] == pile)


def with_last(heading):
    sex = ["sex", *"fmfmmffmfm"]
    return by_person(worded(*WORDS), sex, [heading, *worded(*WORDS)[:, 0]])


def with_subheadings():
    names = ["", *(cell for who in PEOPLE for cell in (who, ""))]
    rows = [[card] for card in CARDS]
    for own in NUMBERS:
        for n, row in enumerate(rows):
            row += [own[n], WORDS[own[n] - 1] if n % 3 == 0 else ""]
    return [names, ["plant", *["Group", "Description"] * len(PEOPLE)], *rows]


def typed_into_a_survey():
    groups = range(4)
    return [
        ["ResponseId", *(f"Q1_{k + 1}" for k in groups)],
        ["Response ID", *(f"Sort the plants - Group {k + 1}" for k in groups)],
        *(
            [f"R_{n}", *(", ".join(cards_of(own, k)) for k in groups)]
            for n, own in enumerate(PILES)
        ),
    ]


def with_gaps(mark):
    rows = by_card(np.vstack([worded(*WORDS)[:7], worded("big", "wee", "dry", "wet")[7:]]))
    for n in range(1, 5):
        rows[2 * n][n] = mark
    return rows


def with_confidence():
    columns = [["plant", *CARDS]]
    for who, own, numbers in zip(PEOPLE, worded(*WORDS), NUMBERS[::-1], strict=True):
        columns += [[who, *own], [f"{who} how sure", *numbers]]
    return transposed(columns)


def a_form_of_three_questions():
    headings = [f"Sort these ({n // 6 + 1} of 2) [{card}]" for n, card in enumerate(CARDS)]
    often = ["daily", "never", "weekly"] * 4
    return [
        ["Participant", "Do you garden? [indoors]", "Do you garden? [outside]", *headings],
        *([who, *often[n : n + 2], *worded(*WORDS)[n]] for n, who in enumerate(PEOPLE)),
    ]


def placements(*first):
    return [
        [who, *pair]
        for who, own in zip(PEOPLE, worded(*WORDS), strict=True)
        for pair in [*first, *zip(CARDS, own, strict=True)]
    ]


def as_notes(name, own, form="{}"):
    piles = ((WORDS[k], map(form.format, cards_of(own, k))) for k in sorted(set(own)))
    return "\n".join([name, *(f"{label}: {', '.join(cards)}" for label, cards in piles), ""])


CARD_ROWS, PERSON_ROWS = by_card(NUMBERS), by_person(NUMBERS)
REVERSED = [[row[0], *row[:0:-1]] for row in PERSON_ROWS]
EXPECTED = [{frozenset(cards_of(own, k)) for k in set(own)} for own in PILES]
DOUBTFUL = {
    "Column 7 seems to start a second grid": [
        [*left[:6], right[0], *right[6:]]
        for left, right in zip(CARD_ROWS, [CARD_ROWS[0], *CARD_ROWS[:0:-1]], strict=True)
    ],
    "Column 8 seems to start a second grid": [
        [f"P{n}" if n else "ID", *row[1:7], f"P{11 - n}" if n else "ID.1", *row[7:]]
        for n, row in enumerate(PERSON_ROWS)
    ],
    "“Booth”": [
        ["Judge", "Booth", *range(101, 113)],
        *([f"J{n}", n % 3 + 1, *own] for n, own in enumerate(NUMBERS)),
    ],
    "“A - tall, odd” for “A - tall”": [
        [row[0], *(f"{cell}, odd" if row[0] == "oak" else cell for cell in row[1:])]
        for row in by_card(worded("A - tall", "B - low", "C - green", "D - scented"))
    ],
    "“Please select": [["participant", "card", "pile"], *placements(("Please select low", "low"))],
    "Row 7 seems to start a second grid": [*PERSON_ROWS[:6], REVERSED[0], *REVERSED[6:]],
    "“Response”": [
        ["", "Where does it go?", *[""] * 11, "Which would you use most?"],
        *by_person(worded(*WORDS), ["Response", *worded(*WORDS)[:, 0]]),
    ],
    "“Loners”, “Discarded”": [
        ["participant", "card", "pile"],
        *placements()[:-4],
        *(
            ["Jon", *pair]
            for pair in zip(CARDS[-4:], ["Loners", "Discarded", "mine"], strict=False)
        ),
    ],
    "“vet ikke” may not be": with_gaps("vet ikke"),
    "“Ada how sure”, “Bea how sure”": with_confidence(),
    "“Do you garden.*“Do you garden": a_form_of_three_questions(),
    "“Drag each card”": [
        ["participant", "card", "pile"],
        *placements(("Drag each card", "Instructions"), ("Then press Done", "Instructions")),
    ],
    "attendance": by_card(worded("present", "absent", "present", "present")),
    "a questionnaire": by_person(worded("agree", "disagree", "neutral", "strongly agree")),
    "how often": by_person(worded("never", "rarely", "often", "always")),
    "“Intended structure”": by_card(NUMBERS, ["Intended structure", *KINDS + 1]),
    "“Bed”": by_card(worded(*WORDS), ["Bed", *["north", "south", "east"] * 4]),
    "“Kim”": by_card(worded(*WORDS), ["Kim", "torn", *[""] * 9, "torn", "lost"]),
    "“Preferred group”": with_last("Preferred group"),
    "“Easiest": with_last("Easiest?"),
    "“site”": by_person(NUMBERS, ["site", *[1] * 5, *[2] * 5]),
    "Column 14 is unlike": by_person(NUMBERS, ["", *NUMBERS[:, 0]]),
    "If those are people": [
        ["", *WORDS],
        *([card, *(who_put(n, k) for k in range(4))] for n, card in enumerate(CARDS)),
    ],
}
READABLE = {
    "a cross between trials": [
        ["subject", "stimulus", "response"],
        *(row for trial in placements() for row in ([trial[0], "+", ""], trial)),
    ],
    "the names again": [[*row[:6], row[0].replace("y", "i"), *row[6:]] for row in CARD_ROWS],
    "a list beside itself": [
        ["participant", "card", "pile", "", "participant", "card", "pile"],
        *([*a, "", *b] for a, b in zip(placements()[:60], placements()[60:], strict=True)),
    ],
    "subheadings": with_subheadings(),
    "a second table": [
        *by_card(NUMBERS),
        [],
        ["name", "age", "sex"],
        *([who, 20 + n, "mf"[n % 2]] for n, who in enumerate(PEOPLE)),
    ],
    "lists in a survey": typed_into_a_survey(),
}


def read_as_headed(table):
    return read(table, rows="cards") if "plant" in (table[0][0], table[1][0]) else read(table)


@pytest.mark.parametrize("words", DOUBTFUL)
def test_it_is_asked_about_or_refused(words):
    with pytest.raises(PilewiseError, match=words):
        (read if words == "attendance" else read_as_headed)(DOUBTFUL[words])


@pytest.mark.parametrize("name", READABLE)
def test_it_is_read_rightly(name):
    assert partitions(read_as_headed(READABLE[name]).study) == EXPECTED


def test_a_card_may_be_called_as_the_corner_is():
    rows = [[*PERSON_ROWS[0][:5], "participant", *PERSON_ROWS[0][6:]], *PERSON_ROWS[1:]]
    assert read(rows).counts.startswith("12 cards")


def test_a_german_mark_for_a_gap_is_no_pile():
    assert read_as_headed(with_gaps("k.A.")).counts.endswith("4 unrecorded")


def test_the_parts_of_a_form_give_bare_cards():
    reading = read(a_form_of_three_questions(), column=(("2", "ignore"), ("3", "ignore")))
    assert partitions(reading.study) == EXPECTED


def test_a_count_of_piles_is_asked_about_beside_facts_with_higher_numbers():
    numbers = np.minimum(NUMBERS, np.array([3, 4] * 5)[:, None])
    rows = by_person(numbers, ["kpl", *numbers.max(axis=1)])
    rows = [[row[0], year, *row[1:]] for row, year in zip(rows, ["vk", *[4] * 10], strict=True)]
    with pytest.raises(PilewiseError, match="“kpl”"):
        read(rows, column=(("vk", "attribute"),))


def test_the_column_after_a_confirmed_detail_needs_less_to_be_asked_about():
    facts = ["site", *[1, 2] * 5], ["educ", 3, 4, 2, 1, 2, 1, 4, 3, 4, 2]
    rows = [[row[0], *own, *row[1:]] for row, *own in zip(PERSON_ROWS, *facts, strict=True)]
    with pytest.raises(PilewiseError, match="“educ”"):
        read(rows, column=(("site", "attribute"),))


@pytest.mark.parametrize(("role", "people"), [("variant", 10), ("round", 5)])
def test_one_id_at_two_sites_may_be_two_people(role, people):
    rows = [
        ["ab"[PEOPLE.index(who) // 5], f"P{PEOPLE.index(who) % 5}", *rest]
        for who, *rest in placements()
    ]
    rows.insert(0, ["site", "participant", "card", "pile"])
    with pytest.raises(PilewiseError, match="same IDs come under each “site”") as doubt:
        read(rows)
    study = read(rows, **answered(doubt, f"1={role}")).study
    assert (len(study.participants), len(study.rows)) == (people, 10)


def test_a_second_sort_in_notes_is_the_same_person_s():
    names = [name for who in PEOPLE[:5] for name in (f"\n{who}\nFirst sort", "Second sort")]
    study = read("".join(map(as_notes, names, PILES))).study
    assert (list(study.participant), partitions(study)) == (PEOPLE[:5], EXPECTED)


def test_one_typist_s_plurals_are_offered_as_slips():
    notes = "\n".join(map(as_notes, PEOPLE, PILES, ["{}", "{}", "{}s", *["{}"] * 7]))
    with pytest.raises(PilewiseError, match="“oaks” for “oak”"):
        read(notes)
    assert partitions(read(notes, slips=True).study) == EXPECTED


def test_remarks_beside_bullets_do_not_cut_the_cards_into_words():
    remarks = iter([*[""] * 4, " *", *[""] * 5, " - not sure", *[""] * 5, " (hesitated)"] * 9)
    lines = []
    for who, own in zip(PEOPLE, PILES, strict=True):
        lines += ["", f"## {who}", ""]
        for k in sorted(set(own)):
            cards = (f"  - {card} {card[::-1]}{next(remarks)}" for card in cards_of(own, k))
            lines += [f"- {WORDS[k]}", *cards]
    study = read("\n".join(lines), slips=True).study
    assert set(study.card) == {f"{card} {card[::-1]}" for card in CARDS}


def test_a_survey_may_have_a_question_for_each_card():
    texts = [f'Which group would you put "{card}" in?' for card in CARDS]
    rows = [
        ["ResponseId", *(f"Q{n}" for n in range(13))],
        ["Response ID", "Do you garden?", *texts],
        *([f"R_{n}", "No", *own] for n, own in enumerate(worded(*WORDS))),
    ]
    with pytest.raises(PilewiseError, match="which question") as doubt:
        read(rows)
    assert partitions(read(rows, **answered(doubt, "Q1")).study) == EXPECTED


def test_a_matrix_on_two_pages_is_offered_as_one():
    texts = [f"{('Sort these', 'And these')[n // 6]} - {card}" for n, card in enumerate(CARDS)]
    rows = [
        ["ResponseId", *(f"Q{n // 6 + 1}_{n % 6 + 1}" for n in range(12))],
        ["Response ID", *texts],
        *([f"R_{n}", *own] for n, own in enumerate(worded(*WORDS))),
    ]
    with pytest.raises(PilewiseError, match="which question") as doubt:
        read(rows)
    assert partitions(read(rows, **answered(doubt, "Q1/Q2")).study) == EXPECTED


def test_facts_after_a_name_do_not_hide_it():
    names = [f"{who}, {30 + n}, farmer, 2 June" for n, who in enumerate(PEOPLE)]
    remarks = ["Took ten minutes\n", "", "Talked a lot\n"] * 4
    sorts = map(str.__add__, map(as_notes, names, PILES), remarks)
    assert list(read("\n".join(["Village A\n", *sorts])).study.participant) == names


def test_a_participant_s_group_is_no_label():
    rows = [[who, "ab"[who < "F"] * 3, card, WORDS.index(to) + 1] for who, card, to in placements()]
    reading = read([["subject", "group", "item", "bin"], *rows])
    assert {pile.label for pile in reading.study.rows[0].sort.piles} <= set("1234")


def test_rounds_may_stand_above_the_header():
    rounds = ["", "Rep 1", *[""] * 4, "Rep 2", *[""] * 4]
    study = read([rounds, ["card", *PEOPLE[:5] * 2], *CARD_ROWS[1:]]).study
    assert (len(study.participants), len(study.rows)) == (5, 10)


def test_a_name_that_follows_each_person_is_no_condition():
    names = [name for who in PEOPLE[:5] for name in (f"\n{who}", "\nMother")]
    assert len(read("".join(map(as_notes, names, PILES))).study.participants) == 10


def test_cards_keep_their_codes_in_brackets():
    cards = [f"{card} [{n}]" for n, card in enumerate(CARDS)]
    assert list(read([["participant", *cards], *PERSON_ROWS[1:]]).study.card) == cards


def test_a_plus_sign_may_be_a_card():
    rows = [[who, card.replace("oak", "+"), pile] for who, card, pile in placements()]
    assert "+" in read([["subject", "stimulus", "group"], *rows]).study.card


def test_a_word_after_every_id_is_left_off():
    names = [f"{who}_group" for who in PEOPLE]
    for corner, ids in (("plant", PEOPLE), ("card", names)):  # a clean table has them as they are
        assert list(read_as_headed([[corner, *names], *CARD_ROWS[1:]]).study.participant) == ids


def test_copies_of_a_template_are_asked_about():
    form = [["card", "pile"], *zip(CARDS, worded(*WORDS)[0], strict=True), []]
    with pytest.raises(PilewiseError, match="copies of a template"):
        read([row for n in range(1, 7) for row in ([f"P{n}"], *form)])


def test_another_table_below_a_grid_gives_no_participants():
    facts = [["card", "Cost", "Height", "Bed", "Row"], *(row[:5] for row in CARD_ROWS[1:])]
    with pytest.raises(PilewiseError, match="below each other"):
        read([["card", *PEOPLE], *CARD_ROWS[1:], [], ["About the cards"], *facts])
