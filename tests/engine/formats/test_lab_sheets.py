"""Sheets and forms that people design themselves."""

import pytest

from engine.formats.choices import Ambiguous, ImportOptions
from engine.formats.importing import read_table
from engine.formats.preview import Source
from engine.formats.workbook import write_sheets
from engine.model.errors import PilewiseError
from tests.support.ordinary.files import verdict, write_any
from tests.support.tables import (
    CARDS,
    EXPECTED,
    GRID,
    LONG,
    PILES,
    SORTS,
    answered,
    as_text,
    partitions,
    read,
    transposed,
)

HEADER = ["Participant", "Group", "Card"]


def own(who):
    return [pile[1:] for pile in PILES if pile[0] == who]


def each(rows_of):
    return [row for who in SORTS for row in rows_of(who)]


def label_once(label, cards, who=""):
    return [[who, "" if n else label, card] for n, card in enumerate(cards)]


def pivot(who):
    rows = [
        row
        for label, *cards in own(who)
        for row in (*label_once(label, cards), ["", f"{label} Total"])
    ]
    return [[who, *rows[0][1:]], *rows[1:], [f"{who} Total"]]


def outline(who):
    return [
        [who],
        *(row for label, *cards in own(who) for row in (["", label], *label_once("", cards))),
    ]


def spaced(who):
    return [
        row
        for label, *cards in own(who)
        for row in (*label_once("" if label == "needles" else label, cards, who), [])
    ]


def numbers(sort):
    return [list(dict.fromkeys(sort)).index(label) + 1 for label in sort]


def coded(sort):
    return [
        "ABCD"[number - 1] + ("" if label in sort[:n] else f" ({label})")
        for n, (label, number) in enumerate(zip(sort, numbers(sort), strict=True))
    ]


def in_columns(sorts):
    return transposed(
        [["plant", *CARDS], *([who, *sort] for who, sort in zip(SORTS, sorts, strict=True))]
    )


RIGHT = {
    "a best example, and the other cards": [
        ["Participant", "Pile name", "Best example", "Other cards"],
        *(
            [who, label, cards[-(n % 2)], ", ".join(c for c in cards if c != cards[-(n % 2)])]
            for n, (who, label, *cards) in enumerate(PILES)
        ),
    ],
    "words after the samples": [
        ["Judge", "Group", *(f"Sample {n}" for n in range(1, 5)), "Word 1", "Word 2"],
        *(
            [who, n, *[*cards, "", "", ""][:4], label, "fresh"]
            for n, (who, label, *cards) in enumerate(PILES)
        ),
    ],
    "people who are numbered within their site": [
        ["Site", "Informant", "Pile", "Items"],
        *(
            [*{"Ada": "x1", "Bea": "x2", "Cem": "y1", "Dov": "y2"}[who], label, ", ".join(cards)]
            for who, label, *cards in PILES
        ),
    ],
    "one heading above every card": [["Participant", "Group", *["Card"] * 4], *PILES],
    "a pivot table": [HEADER, *each(pivot)],
    "an outline": [HEADER, *each(outline)],
    "a letter, with its label once": in_columns(map(coded, SORTS.values())),
    "G1 and G 1": in_columns(
        [f"G{' ' * (n % 2)}{k}" for n, k in enumerate(numbers(sort))] for sort in SORTS.values()
    ),
    "a pile and a label for each person": [
        ["", "", *(cell for who in SORTS for cell in (who, ""))],
        ["No", "Card", *["Pile", "Label"] * 4],
        *(
            [
                n + 1,
                card,
                *(
                    cell
                    for sort in SORTS.values()
                    for cell in (max(numbers(sort)) + 1 - numbers(sort)[n], sort[n])
                ),
            ]
            for n, card in enumerate(CARDS)
        ),
    ],
    "a form with a last question": [
        ["Name", *(f"Where does it go? [{card}]" for card in CARDS), "Which matters most?"],
        *([who, *sort, sort[0]] for who, sort in SORTS.items()),
    ],
    "a chat": "".join(
        f"[04/03/2024, 10:1{n}:22] {who}: {' / '.join(', '.join(p[1:]) for p in own(who))}\n"
        for n, who in enumerate(SORTS)
    ),
    "bullets among lists": "\n\n".join(
        "\n".join(
            [
                who,
                *(
                    f"{label}:"
                    + (
                        "".join(f"\n- {c}" for c in cards)
                        if who == "Cem"
                        else f" {', '.join(cards)}"
                    )
                    for label, *cards in own(who)
                ),
            ]
        )
        for who in SORTS
    ),
}


@pytest.mark.parametrize("name", RIGHT)
def test_they_read_as_the_plain_table_does(name):
    reading = read(RIGHT[name])
    assert partitions(reading.study) == EXPECTED
    assert sorted(reading.study.card) == sorted(CARDS)


def test_cells_may_say_who_put_each_card_in_each_pile():
    people = list(SORTS)
    rows = [
        [card, ", ".join(people[max(0, n - 2) :]), ", ".join(people[: max(0, n - 2)])]
        for n, card in enumerate(CARDS)
    ]
    reading = read([["Card", "left", "right"], *rows])
    assert (list(reading.study.card), reading.roles[0]) == (CARDS, "card")
    assert {row.id: row.sort.piles[0].cards for row in reading.study.rows} == {
        who: tuple(CARDS[: 3 + n]) for n, who in enumerate(SORTS)
    }


def test_new_categories_under_other_stay_apart():
    rows = [
        [who, card, *(("Other", label) if label in ("leafy", "low", "damp") else (label, ""))]
        for who, card, label in LONG
    ]
    rows = [["Participant", "Card", "Category", "If other"], *rows]
    with pytest.raises(Ambiguous, match="If other") as doubt:
        read(rows)
    assert partitions(read(rows, **answered(doubt, "4=pile number")).study) == EXPECTED


def test_numbers_between_dashes():
    text = "\n\n".join(
        "\n".join(
            [
                who,
                *(
                    f"{label}: " + " - ".join(str(CARDS.index(c) + 101) for c in cards)
                    for label, *cards in own(who)
                ),
            ]
        )
        for who in SORTS
    )
    assert read(text).counts == "8 cards, 4 participants, 13 piles, 0 unrecorded"


def counted_columns(who):
    columns = [[*pile, *[""] * (5 - len(pile)), len(pile) - 1] for pile in own(who)]
    return transposed(columns)


def one_column(who):
    return [[cell] for _, *cards in own(who) for cell in (*cards, "")]


@pytest.mark.parametrize("rows_of", [counted_columns, one_column])
def test_a_sheet_for_each_person(tmp_path, rows_of):
    write_sheets([(who, rows_of(who)) for who in SORTS], path := tmp_path / "sorts.xlsx")
    assert partitions(read_table(path).study) == EXPECTED


@pytest.mark.parametrize("heading", ["Habitat", "Leaf shape"])
def test_a_property_before_people_who_go_by_their_names_is_a_question(heading):
    rows = [
        [row[0], extra, *row[1:]] for row, extra in zip(GRID, [heading, *"xxyyzzww"], strict=True)
    ]
    with pytest.raises(Ambiguous, match=heading):
        read(
            [[f"{cell}{cell}ish" if len(cell) == 1 else cell for cell in row] for row in rows],
            rows="cards",
        )


def test_a_card_and_its_pile_in_one_cell_are_refused():
    with pytest.raises(PilewiseError, match="share a cell"):
        read([[who, *map(": ".join, zip(CARDS, sort, strict=True))] for who, sort in SORTS.items()])


def test_a_date_below_each_name_is_no_participant():
    rows = [
        [{0: who, 1: f"{n} March"}.get(n % 8, ""), card, label]
        for n, (who, card, label) in enumerate(LONG)
    ]
    with pytest.raises(Ambiguous, match="4 participants, such as “Ada”, have one card each"):
        read([["Participant", "Card", "Group"], *rows])


def test_wrapped_lists_above_numbered_people(tmp_path):
    assert verdict(write_any(59670, tmp_path))[0] == "right"


def test_rows_after_an_empty_one_may_be_a_pile_without_a_name():
    rows = [HEADER, *each(spaced)]
    with pytest.raises(Ambiguous, match="continue the pile above"):
        read(rows)
    assert partitions(read(rows, runs_on=False).study) == EXPECTED
    assert frozenset(CARDS[:4]) in partitions(read(rows, runs_on=True).study)[0]


def test_ranges_of_numbered_cards_in_a_cell():
    piles = {"Ada": ["1-3, 8", "4-7"], "Bea": ["1, 2", "3-6", "7, 8"], "Cem": ["1, 5–8", "2-4"]}
    reading = read([["Sorter", "Cards"], *([who, pile] for who in piles for pile in piles[who])])
    assert reading.counts == "8 cards, 3 participants, 7 piles, 0 unrecorded"
    assert partitions(reading.study)[2] == {frozenset("15678"), frozenset("234")}


def relabelled(**labels):
    return [HEADER, *([who, labels.get(label, label), card] for who, card, label in LONG)]


STAY_AS_THEY_ARE = {
    "labels that differ in brackets": relabelled(leafy="Year 1 (autumn)", low="Year 1 (spring)"),
    "a participant with an e and a g": [
        [c.replace("Ada", "e.garcia") for c in row] for row in PILES
    ],
    "a label that ends like a continuation": [
        [c.replace("needles", "Office suite") for c in row] for row in PILES
    ],
    "labels that are paths": relabelled(**{label: f"Plants > {label}" for *_, label in LONG}),
}


@pytest.mark.parametrize("name", STAY_AS_THEY_ARE)
def test_what_only_looks_like_such_a_habit(name):
    assert partitions(read(STAY_AS_THEY_ARE[name]).study) == EXPECTED


def test_a_card_may_be_called_a_total():
    names = {"oak": "Order", "ash": "Order total"}
    rows = [
        [who * (card == "oak"), names.get(card, card), numbers(SORTS[who])[CARDS.index(card)]]
        for who, card, _ in LONG
    ]
    assert len(read([["Participant", "Card", "Pile"], *rows]).study.cards) == len(CARDS)


def test_in_a_log_the_last_move_counts():
    moves = [["Ada", "oak", "low"], ["Ada", "oak", "leafy"], ["Ada", "ash", "Unsorted"]]
    reading = read([["user", "card", "pile"], *LONG, *moves], twice="last")
    assert frozenset({"oak"}) in partitions(reading.study)[0]
    assert reading.counts.endswith("1 unrecorded")


def workbooks(folder, other, own="Cards", is_a_copy=True):
    for who in SORTS:
        mine = [["Card", "Pile"], *zip(CARDS, SORTS[who], strict=True)]
        aid = [["Card", "Pile"], *zip(CARDS, SORTS["Ada"], strict=True)]
        aid += [] if is_a_copy else [[f"Checked by {who}"]]
        write_sheets([(other, aid), (own or who, mine)], folder / f"{who}.xlsx")
    return Source.of_file(folder)


def test_each_persons_workbook_may_have_the_deck_on_another_sheet(tmp_path):
    assert partitions(workbooks(tmp_path, "Card list").preview(ImportOptions()).study) == EXPECTED


@pytest.mark.parametrize("own", ["Results", None])
def test_the_sheet_of_each_persons_workbook_can_be_chosen(tmp_path, own):
    source = workbooks(tmp_path, "Shelves", own, is_a_copy=False)
    _, second = source.preview(ImportOptions()).error.answers
    assert partitions(source.preview(second.applied()).study) == EXPECTED


def test_a_summary_is_no_participant(tmp_path):
    sheets = [(who, [["Card", "Pile"], *zip(CARDS, SORTS[who], strict=True)]) for who in SORTS]
    write_sheets([("Summary", sheets[0][1]), *sheets], path := tmp_path / "sorts.xlsx")
    assert partitions(read_table(path).study) == EXPECTED


def test_a_table_about_the_participants_may_stand_below_a_grid():
    rows = [
        *in_columns(map(numbers, SORTS.values())),
        [],
        ["Judge", "Sex"],
        *([who, 1 + n % 2] for n, who in enumerate(SORTS)),
    ]
    assert list(read(rows, rows="cards", row=(("9", "pile"),)).study.card) == CARDS


def test_pile_numbers_count_where_names_are_few():
    rows = [
        [who, card, numbers(SORTS[who])[n % 8], label * (n % 8 == 0)]
        for n, (who, card, label) in enumerate(LONG)
    ]
    assert (
        partitions(read([["Participant", "Card", "Group", "Group name"], *rows]).study) == EXPECTED
    )


def test_the_preview_reads_notes_as_a_table_once_it_is_told_to():
    source = Source.of_text(RIGHT["bullets among lists"])
    assert source.preview(ImportOptions()).book.separator == ""
    assert source.preview(ImportOptions(layout="cells")).book.separator


@pytest.mark.parametrize("name", ["e.g. Jo", "Answer key", "Proposed IA"])
def test_a_sort_that_is_nobodys_is_a_question(name):
    rows = [HEADER, *([name, *pile] for pile in own("Ada")), *PILES]
    with pytest.raises(Ambiguous, match=name):
        read(rows)
    assert partitions(read(rows, odd_sorts=False).study) == EXPECTED
    assert len(read(rows, odd_sorts=True).study.participants) == 5


def test_a_name_outside_a_series_of_ids_is_a_question():
    ids = dict(zip(SORTS, ["P01", "P02", "P03", "Ours"], strict=True))
    with pytest.raises(Ambiguous, match="“Ours” has a name unlike"):
        read([HEADER, *([ids[who], *pile] for who, *pile in PILES)])


def test_two_columns_may_name_the_cards():
    names = [
        (brand, taste) for brand in ("Arla", "Yeo") for taste in ("plain", "fig", "nut", "lime")
    ]
    rows = [["Brand", "Flavour", *(f"Judge {n}" for n in range(1, 5))]]
    rows += [
        [*name, *piles] for name, *piles in zip(names, *map(numbers, SORTS.values()), strict=True)
    ]
    assert list(read(rows, row=(("9", "pile"),)).study.card) == list(map(", ".join, names))


def test_people_may_be_numbered_under_the_names_of_their_groups():
    sorts = [*SORTS.values(), SORTS["Ada"], SORTS["Cem"]]
    rows = [
        ["", "Novices", "", "", "Experts"],
        ["Plant", 1, 2, 3, 1, 2, 3],
        *zip(CARDS, *sorts, strict=True),
    ]
    assert partitions(read(rows).study) == [*EXPECTED, EXPECTED[0], EXPECTED[2]]


def test_a_fact_beside_each_name_in_notes_of_numbers():
    text = "\n\n".join(
        "\n".join(
            [
                f"Subject {n}, age {n + 3}",
                *(
                    f"{k}. " + " ".join(str(CARDS.index(c) + 1) for c in cards)
                    for k, (_, *cards) in enumerate(own(who), 1)
                ),
            ]
        )
        for n, who in enumerate(SORTS, 1)
    )
    assert read(text).counts == "8 cards, 4 participants, 13 piles, 0 unrecorded"


def test_a_persons_facts_may_stand_on_their_first_row_only():
    rows = [["Resp #", "Sex", "Age", "Pile #", "Pile name", *(f"Item {n}" for n in range(1, 5))]]
    for n, who in enumerate(SORTS):
        for k, pile in enumerate(pile for pile in PILES if pile[0] == who):
            facts = ["", "", ""] if k else [str(n + 1), "FM"[n % 2], str(30 + n)]
            rows.append([*facts, str(k + 1), *pile[1:]])
    study = read(rows).study
    assert partitions(study) == EXPECTED
    assert study.participants[3].attributes == {"Sex": "M", "Age": "33"}


def test_each_file_may_have_facts_above_a_header_with_an_unknown_heading(tmp_path):
    for n, (who, sort) in enumerate(SORTS.items()):
        rows = [["Participant number", str(n + 1)], ["Run by", "LH"], [], ["Word", "Pile"]]
        (tmp_path / f"{who}.csv").write_text(as_text([*rows, *zip(CARDS, sort, strict=True)]))
    assert partitions(read_table(tmp_path).study) == EXPECTED


def test_each_block_of_a_list_may_be_a_sort_of_some_of_the_cards():
    deck = [a + b for a in CARDS for b in ("wood", "leaf", "bark")]
    rows = [["judge", "block", "term", "pile"]]
    for judge in range(8):
        for block in range(3):
            cards = [(judge + 4 * block + n) % len(deck) for n in range(10)]
            rows += [[f"J{judge}", str(block + 1), deck[n], str(n % 3 + 1)] for n in cards]
    assert read(rows).counts.startswith("24 cards, 8 participants with 24 sorts, 72 piles")
