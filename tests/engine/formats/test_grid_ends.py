"""Details that have the form of piles, and tables of results that have the form of sorts."""

import numpy as np
import pytest

from engine.formats.choices import Ambiguous
from engine.model.errors import PilewiseError
from tests.support.tables import partitions, read, transposed

CARDS = "oak ash elm fir yew rose lily iris moss fern sage mint".split()  # noqa: SIM905
PEOPLE = "Ada Bea Cem Dov Eli Fay Gus Hal Ivy Jon Kim Lou Ned Oda Pia Ray".split()  # noqa: SIM905
KINDS = np.array([0, 1, 2, 3, 1, 0, 3, 2, 2, 0, 1, 3])
WORDS = np.array(["tall", "low", "green", "scented"])


def sorts(seed=0, shuffled=True):
    """A row of pile numbers, from 0, for each person."""
    random = np.random.default_rng(seed)
    piles = np.where(random.random((16, 12)) < 0.2, random.integers(0, 4, (16, 12)), KINDS)
    return np.array([random.permutation(4)[own] for own in piles]) if shuffled else piles


def table(corner, names, others, cells, **extra):
    rows = [
        [corner, *others],
        *([name, *own] for name, own in zip(names, cells.tolist(), strict=True)),
    ]
    more = ([heading, *values] for heading, values in extra.items())
    return transposed([*transposed(rows), *more])


def doubted(rows):
    """The columns that are asked about, and the study once they are called details."""
    with pytest.raises(Ambiguous, match="unlike the others") as doubt:
        read(rows)
    answer = doubt.value.answers[1]
    names = {rows[0][finding.column] for finding in doubt.value.findings}
    return names, read(rows, **vars(answer.applied())).counts.split(", ")[:2]


WHOLE = ["12 cards", "16 participants"]
FACTS = {
    "two values": {"kjonn": [1, 2, 2, 1] * 4},
    "a count": {"barn": [0, 3, 1, 6, 2, 0, 5, 1] * 2},
    "a constant": {"runde": [1] * 16},
    "several": {"Trinn": [1, 2, 3, 2] * 4, "Barn": [0, 2] * 8, "Sted": [2, 1, 1, 1] * 4},
}


@pytest.mark.parametrize("kind", FACTS)
def test_facts_about_people_under_unknown_headings(kind):
    rows = table("Participant", PEOPLE, CARDS, sorts() + 1, **FACTS[kind])
    assert doubted(rows) == (set(FACTS[kind]), WHOLE)


@pytest.mark.parametrize(
    ("people", "extra"),
    [
        ([f"J{n}" for n in range(16)], {"Modning": WORDS[KINDS[::-1]]}),
        (PEOPLE, {"Forslag": WORDS[KINDS]}),
        (PEOPLE, {"Hylle": WORDS[np.sort(KINDS)]}),
        (PEOPLE, {"Merknad": ["", "", "torn"] * 4}),
    ],
    ids=["outside the series", "the consensus", "in runs", "remarks"],
)
def test_facts_about_cards_under_unknown_headings(people, extra):
    piles = sorts(shuffled=False)
    piles[range(16), np.arange(16) % 12] = (KINDS[np.arange(16) % 12] + 1) % 4  # nobody is perfect
    assert doubted(table("Card", CARDS, people, WORDS[piles.T], **extra)) == (set(extra), WHOLE)


@pytest.mark.parametrize("seed", range(20))
def test_real_cards_at_the_ends_raise_no_doubt(seed):
    assert (
        read(table("Participant", PEOPLE, CARDS, sorts(seed) + 1)).counts.split(", ")[:2] == WHOLE
    )


def test_a_second_group_beyond_an_empty_line_is_never_dropped():
    rows = table("Participant", PEOPLE, CARDS, sorts() + 1)
    assert len(read([*rows[:11], [], ["Rural sample"], *rows[11:]]).study.rows) == 16
    ids = [*(f"N{n}" for n in range(10)), *(f"E{n}" for n in range(6))]
    spaced = [[*row[:11], "", *row[11:]] for row in table("Card", CARDS, ids, sorts().T + 1)]
    with pytest.raises(Ambiguous, match="“E0”") as doubt:
        read(spaced)
    assert len(read(spaced, **vars(doubt.value.answers[0].applied())).study.rows) == 16


def test_r_writes_no_heading_above_row_numbers_that_stand_beside_ids():
    rows = table("id", PEOPLE, CARDS, sorts() + 1)
    written = [rows[0], *([n, *row] for n, row in enumerate(rows[1:], 1))]
    found, wanted = read(written).study, read(rows).study
    assert (list(found.card), partitions(found)) == (CARDS, partitions(wanted))


def test_a_fact_is_found_in_a_list_that_was_made_from_a_grid():
    header, *rows = table("id", PEOPLE, CARDS, sorts() + 1, **FACTS["two values"])
    melted = [
        [row[0], name, cell] for row in rows for name, cell in zip(header[1:], row[1:], strict=True)
    ]
    with pytest.raises(Ambiguous, match="“kjonn”"):
        read([["Participant", "variable", "value"], *melted])


RANDOM = np.random.default_rng(3)
GRADES = np.clip(np.arange(16)[:, None] % 5 + RANDOM.integers(-1, 2, (16, 12)), 0, 4)
RESULTS = {
    "steps of a scale": table("Pupil", PEOPLE, CARDS, np.array(list("ABCDE"))[GRADES]),
    "by chance": table(
        "Participant", PEOPLE, CARDS, RANDOM.choice(["pass", "fail", "helped"], (16, 12))
    ),
    "answers to a test": table(
        "Participant",
        PEOPLE,
        [f"Item {n}" for n in range(12)],
        np.array(list("ABCD"))[sorts(shuffled=False)],
    ),
}


@pytest.mark.parametrize("sign", RESULTS)
def test_results_are_a_question_and_the_user_may_call_them_piles(sign):
    rows = "cards" if "scale" in sign else "participants"
    with pytest.raises(Ambiguous, match=sign) as doubt:
        read(RESULTS[sign], rows=rows)
    assert read(RESULTS[sign], **vars(doubt.value.answers[0].applied()) | {"rows": rows}).study.rows


def test_na_is_not_the_piles_n_and_a():
    rows = table("Participant", PEOPLE, CARDS, sorts() + 1)
    rows[2][3] = "N/A"
    assert not any(finding.twice for finding in read(rows).findings)


def test_sections_with_labels_of_their_own_are_all_read():
    order = np.argsort(KINDS, kind="stable")
    header, *rows = table("Card", CARDS, PEOPLE, WORDS[np.tile(KINDS[order], (16, 1)).T])
    parts = (row for n in range(4) for row in [[f"Part {n}"], *rows[3 * n : 3 * n + 3], []])
    with pytest.raises(Ambiguous, match="“Part 3”") as doubt:
        read(whole := [header, *parts])
    assert list(read(whole, **vars(doubt.value.answers[1].applied())).study.card) == CARDS


def test_a_name_that_half_have_is_a_question_where_no_card_is_missing():
    rows = [
        [who, card, pile]
        for who, own in zip(PEOPLE, sorts() + 1, strict=True)
        for card, pile in zip(CARDS, own, strict=True)
    ]
    with pytest.raises(Ambiguous, match="“Notes”"):
        read([*rows, *([who, "Notes", 1] for who in PEOPLE[:6])])


def test_rows_without_a_name_may_describe_those_above():
    header, *rows = table("Participant", PEOPLE, CARDS, WORDS[sorts()])
    described = (line for row in rows for line in (row, ["", *(f"so {cell}" for cell in row[1:])]))
    with pytest.raises(Ambiguous, match="Rows 3, 5") as doubt:
        read(whole := [header, *described], rows="participants")
    assert len(read(whole, **vars(doubt.value.answers[1].applied())).study.rows) == 16


def test_a_fact_in_words_may_share_one_with_the_categories():
    team = ["sales", "tall", "office", "yard"] * 4
    rows = table("participant", PEOPLE, CARDS, WORDS[sorts(shuffled=False)], team=team)
    assert doubted(rows) == ({"team"}, WHOLE)


def test_a_detail_is_found_behind_one_that_looks_like_piles():
    rows = table("Karte", CARDS, PEOPLE, sorts().T + 1)
    rows += [["Dauer", *[11, 4, 8, 9] * 4], ["Schwere", *[1, 2, 3, 2] * 4]]
    with pytest.raises(Ambiguous, match="“Dauer”"):
        read(rows)


def test_a_last_column_that_agrees_with_nobody_is_a_question():
    rows = table(
        "item", CARDS, PEOPLE, sorts().T + 1, Typicality=[1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3]
    )
    assert doubted(rows) == ({"Typicality"}, WHOLE)


def test_initials_of_categories_need_not_count_up():
    initials = np.array(list("ACDO"))[sorts(shuffled=False)]
    assert read(table("card", CARDS, PEOPLE, initials.T)).counts.split(", ")[:2] == WHOLE


@pytest.mark.parametrize("corner", ["card", "product"])
def test_liking_on_nine_points_does_not_pass_for_sorts(corner):
    random = np.random.default_rng(0)
    liking = random.integers(3, 8, (12, 1)) + random.integers(-2, 3, (12, 16))
    with pytest.raises(PilewiseError, match="ratings"):
        read(table(corner, CARDS, [f"P{n}" for n in range(1, 17)], liking))
