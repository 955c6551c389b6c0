"""One pile that is written in several ways, and sorts that are marked as not belonging."""

import numpy as np
import pytest

from engine.formats.choices import Ambiguous
from engine.formats.importing import read_table
from engine.formats.workbook import write_sheets
from tests.support.tables import partitions, read, said, transposed

CATEGORIES = ["Account", "Orders", "Help", "Company"]
PEOPLE = [f"P{n:02}" for n in range(1, 11)]
DECK = [f"{a} {b}" for a in ("Find", "Edit", "Save", "Send", "Show", "Print") for b in "wxyz"]


def closed_sort():
    rng = np.random.default_rng(3)
    piles = np.arange(len(DECK))[:, None] % 4 + np.zeros(len(PEOPLE), int)
    moved = rng.random(piles.shape) < 0.15
    moved[:8] = False
    piles[moved] = rng.integers(4, size=moved.sum())
    rows = ([card, *(CATEGORIES[n] for n in own)] for card, own in zip(DECK, piles, strict=True))
    return [["Topic", *PEOPLE], *rows]


def as_a_list(rows):
    cells = ([who, row[0], row[n]] for n, who in enumerate(rows[0]) if n for row in rows[1:])
    return [["Participant", "Card", "Pile"], *cells]


def answered(rows, words, answer=0):
    with pytest.raises(Ambiguous) as doubt:
        read(rows)
    assert words in doubt.value.question
    return read(rows, **vars(doubt.value.answers[answer].applied()))


PLAIN = partitions(read(closed_sort()).study)


@pytest.mark.parametrize("arrange", [list, transposed, as_a_list])
@pytest.mark.parametrize(
    "typed",
    ["Account (hesitated)", "Account - not sure", "Acct", "Acc", "Accounts"],
)
def test_another_way_to_write_a_label_is_a_question(typed, arrange):
    rows = closed_sort()
    rows[5][3] = typed
    with pytest.raises(Ambiguous, match="for “Account”") as doubt:
        read(arrange(rows))
    assert len(doubt.value.findings) == 1
    assert partitions(read(arrange(rows), slips=True).study) == PLAIN
    kept = read(arrange(rows), slips=False, as_pile=(typed,))
    assert frozenset([DECK[4]]) in partitions(kept.study)[2]


def test_a_card_in_one_pile_or_another_is_in_two():
    rows = closed_sort()
    rows[5][3] = "Account or Help"
    reading = answered(rows, "for “Account” and “Help”")
    assert reading.counts.endswith(" 1 unrecorded")
    assert "in 2 piles" in said(reading)


def test_a_large_pile_with_a_narrower_label_is_a_pile():
    rows = [[cell.replace("Help", "Orders (late)") for cell in row] for row in closed_sort()]
    assert partitions(read(rows).study) == PLAIN


@pytest.mark.parametrize("word", ["einzeln", "vergessen", "zzz"])
def test_a_rare_word_in_a_closed_sort_is_a_question(word):
    rows = closed_sort()
    rows[5][3] = rows[6][3] = word
    assert answered(rows, f"“{word}” may not be").counts.endswith(" 2 unrecorded")


@pytest.mark.parametrize("arrange", [list, as_a_list])
@pytest.mark.parametrize("first", ["{} = {}", "Pile {} - {}", "{}: {}"])
def test_a_pile_may_be_named_on_its_first_card_only(first, arrange):
    rows = closed_sort()
    for n, row in enumerate(rows[1:]):
        cells = [first.format(CATEGORIES.index(cell) + 1, cell) for cell in row[1:]]
        row[1:] = cells if n < 4 else [cell.rstrip("".join(CATEGORIES) + " =-:") for cell in cells]
    assert partitions(read(arrange(rows)).study) == PLAIN


@pytest.mark.parametrize("arrange", [list, transposed, as_a_list])
@pytest.mark.parametrize("name", ["P04 (withdrew)", "P03 (1)", "P04*", "P03 copy"])
def test_a_name_with_a_remark_is_a_question(name, arrange):
    rows = closed_sort()
    rows[0][4] = name
    kept, without = (answered(arrange(rows), f"“{name}” has the name", n) for n in (0, 1))
    assert partitions(kept.study) == PLAIN
    assert partitions(without.study) == PLAIN[:3] + PLAIN[4:]


def test_those_who_differ_under_include_are_a_question():
    header, *rows = as_a_list(closed_sort())
    rows = [[*header, "Include?"], *([*row, "no" if row[0] == "P10" else "yes"] for row in rows)]
    assert partitions(answered(rows, "“P10” has “no” under “Include?”", 1).study) == PLAIN[:-1]


def test_half_of_a_sort_may_be_under_another_spelling_of_its_id():
    rows = as_a_list(closed_sort())
    for row in rows[109:121]:
        row[0] = "P5"
    assert partitions(answered(rows, "“P5” for “P05”").study) == PLAIN


def test_a_row_that_names_other_cards_is_no_card():
    rows = closed_sort()
    rows.insert(-1, ["Trickiest", *DECK[3:13]])
    reading = read(rows, row=((str(len(rows)), "pile"),))
    assert partitions(reading.study) == PLAIN
    assert "Trickiest" in said(reading)


def test_a_column_that_says_so_may_continue_a_pile():
    rows = []
    for who, sort in zip(PEOPLE, PLAIN, strict=True):
        piles = [
            [label, *sorted(own)]
            for label, own in zip(CATEGORIES, sorted(sort, key=sorted), strict=True)
        ]
        if who == "P02":
            piles[:1] = [piles[0][:3], [f"{piles[0][0]} (cont.)", *piles[0][3:]]]
        rows += [[who], *transposed([own + [""] * (12 - len(own)) for own in piles]), []]
    options = {"turned": True, "blocks": True, "pile_labels": True}
    with pytest.raises(Ambiguous, match="continue the pile before"):
        read(rows, **options)
    assert partitions(read(rows, runs_on=True, **options).study) == PLAIN


@pytest.mark.parametrize("heading", ["Group", "Cluster"])
def test_a_coarser_column_does_not_replace_the_piles(heading):
    header, *rows = as_a_list(closed_sort())
    rows = [[*header, heading], *([*row, "AB"[row[2] < "D"]] for row in rows)]
    if heading == "Group":
        assert partitions(read(rows).study) == PLAIN
    else:
        assert partitions(answered(rows, "Which column").study) == PLAIN


def test_a_card_called_total_is_a_card():
    rows = [[cell.replace(DECK[9], "Total") for cell in row] for row in as_a_list(closed_sort())]
    assert read(rows).counts == read(closed_sort()).counts


def test_codes_with_a_hyphen_are_no_ranges():
    codes = {card: f"{n // 4 + 1}-{n % 4 + 1}" for n, card in enumerate(DECK)}
    rows = [
        [who, ", ".join(sorted(map(codes.get, pile)))]
        for who, sort in zip(PEOPLE, PLAIN, strict=True)
        for pile in sorted(sort, key=sorted)
    ]
    assert set(read([["Participant", "Cards"], *rows]).study.card) == set(codes.values())


def test_a_list_of_what_the_cards_are_like_is_a_question():
    rows = [["Page", "Owner", "Status", "Date", "Audience", "Template"]]
    for n, row in enumerate(closed_sort()[1:]):
        facts = [["Web team", "Sales"][n % 5 > 1], ["live", "draft"][n % 3 > 1], f"2026-03-{n + 1}"]
        rows.append([row[0], *facts, row[1], ["wide", "form", "list"][n % 4 // 2 + (n > 19)]])
    with pytest.raises(Ambiguous, match="only describe the cards"):
        read(rows, rows="cards")


def test_saying_that_piles_have_labels_costs_no_card_that_always_comes_first():
    rows = [
        [who, label, *sorted(pile, key=DECK.index)]
        for who, sort in zip(PEOPLE, PLAIN, strict=True)
        for label, pile in zip(CATEGORIES, sort, strict=True)
    ]
    assert partitions(read(rows, pile_labels=True).study) == PLAIN


@pytest.mark.parametrize("headings", [("Pile", "Pile name"), ("Group", "Category")])
def test_pile_numbers_count_where_a_label_is_retyped_or_missing(headings):
    rows = [["Participant", "Card", *headings]]
    for who, card, label in as_a_list(closed_sort())[1:]:
        is_unnamed = (who, label) == ("P02", "Help")
        rows.append([who, card, str(CATEGORIES.index(label) + 1), "" if is_unnamed else label])
    rows[5][3] = rows[5][3].lower()
    study = read(rows).study
    assert partitions(study) == PLAIN
    assert {pile.label for pile in study.rows[2].sort.piles} == set(CATEGORIES)


def test_one_remark_beside_a_piles_letter_leaves_it_whole():
    letters = dict(zip(CATEGORIES, "ABCD", strict=True))
    rows = [[letters.get(cell, cell) for cell in row] for row in closed_sort()]
    rows[5][3] += " (hesitated)"
    assert partitions(read(rows).study) == PLAIN


def test_labels_between_a_piles_number_and_its_cards_are_not_taken_for_cards():
    rows = as_a_list(closed_sort())[1:]
    rows = [
        [who, str(n), label, *(card for name, card, pile in rows if (name, pile) == (who, label))]
        for who in PEOPLE
        for n, label in enumerate(CATEGORIES, 1)
    ]
    assert partitions(answered(rows, "its label or a card").study) == PLAIN


def test_workbooks_of_crosses_differ_in_where_the_crosses_are(tmp_path):
    header, *rows = closed_sort()
    for n, who in enumerate(header[1:], 1):
        ticks = [[row[0], *("x" if row[n] == name else "" for name in CATEGORIES)] for row in rows]
        sheets = [
            ("Welcome", [["Tick one box in each row."]]),
            ("Mine", [["Card", *CATEGORIES], *ticks]),
        ]
        write_sheets(sheets, tmp_path / f"{who}.xlsx")
    assert partitions(read_table(tmp_path).study) == PLAIN


def test_people_may_be_numbered_below_their_groups_and_beside_a_corner():
    rows = [["Card", *["Experts"] * 5, *["Novices"] * 5], ["", *"1234512345"], *closed_sort()[1:]]
    assert partitions(read(rows).study) == PLAIN
