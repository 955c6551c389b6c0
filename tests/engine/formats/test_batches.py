"""Several sheets or files with several people in each, and one person's piles in other forms."""

from collections import Counter

import pytest

from engine.formats.choices import Ambiguous, ImportOptions
from engine.formats.importing import read_table
from engine.formats.workbook import write_sheets
from engine.model.errors import PilewiseError
from tests.support.ordinary.batches import write_batches
from tests.support.ordinary.files import verdict
from tests.support.tables import (
    CARDS,
    EXPECTED,
    GRID,
    LONG,
    PILES,
    SORTS,
    as_text,
    partitions,
    piles_of,
    read,
    said,
    transposed,
)

OTHERS = [["plant", "Eli", "Fay", "Gus", "Hal"], *GRID[1:]]
AGAIN = [GRID[0], *([card, *labels[::-1]] for card, *labels in GRID[1:])]


@pytest.fixture
def workbook(tmp_path):
    def run(sheets, **options):
        write_sheets(list(sheets.items()), path := tmp_path / "a.xlsx")
        return read_table(path, ImportOptions(**options))

    return run


def test_simulated_batches_lose_nobody(tmp_path):
    verdicts = Counter(verdict(write_batches(n, tmp_path), questions=5)[0] for n in range(100))
    assert verdicts == {"asks": 100}


@pytest.mark.parametrize("names", [("Students", "Staff"), ("Sorts", "Late"), ("Words", "Photos")])
def test_a_sheet_of_sorts_is_not_passed_over_for_its_name(workbook, names):
    with pytest.raises(Ambiguous) as doubt:
        workbook(dict(zip(names, (GRID, OTHERS), strict=True)))
    assert [answer.value for answer in doubt.value.answers] == ["/".join(names), *names]


def test_sheets_are_read_together_whatever_their_layouts(workbook):
    late = [["Respondent", "Item", "Category"], *([f"{a}s", b.title(), c] for a, b, c in LONG)]
    study = workbook({"Day 1": GRID, "Day 2": late}, sheet="1/2").study
    assert (list(study.card), partitions(study)) == (CARDS, EXPECTED * 2)
    assert study.participant["Adas"].attributes == {"sheet": "Day 2"}


def test_a_sheet_that_is_not_chosen_is_named_and_gives_no_attributes(workbook):
    reading = workbook({"Day 1": GRID, "Day 2": OTHERS}, sheet="Day 1")
    assert not reading.study.card["oak"].attributes
    assert "Sheets not imported: Day 2." in said(reading)


def test_ids_that_recur_are_a_question(workbook):
    sheets = {"Before": GRID, "After": AGAIN}
    with pytest.raises(Ambiguous, match="Are they the same people"):
        workbook(sheets, sheet="1/2")
    same = workbook(sheets, sheet="1/2", same_people=True).study
    assert [own.condition for own in same.participant["Ada"].sittings] == ["Before", "After"]
    assert partitions(same)[:2] == [EXPECTED[0], EXPECTED[3]]
    different = workbook(sheets, sheet="1/2", same_people=False).study
    assert list(different.participant)[3:5] == ["Dov (Before)", "Ada (After)"]


def test_a_later_export_that_repeats_an_earlier_one_counts_nobody_twice(workbook):
    later = [[*row, *more[1:]] for row, more in zip(GRID, OTHERS, strict=True)]
    reading = workbook({"May": GRID, "June": later}, sheet="1/2", rows="cards")
    assert partitions(reading.study) == EXPECTED * 2
    assert "imported once: Ada, Bea" in said(reading)


def test_a_card_that_one_sheet_spells_otherwise_is_a_question(workbook):
    sheets = {"A": GRID, "B": [[cell.replace("lily", "lilly") for cell in row] for row in OTHERS]}
    with pytest.raises(Ambiguous, match="“lilly” in B a typing mistake for “lily”"):
        workbook(sheets, sheet="A/B")
    assert partitions(workbook(sheets, sheet="A/B", slips=True).study) == EXPECTED * 2
    assert "some sorts lack them: lily, lilly" in said(workbook(sheets, sheet="A/B", slips=False))


def test_an_answer_about_one_sheet_leaves_the_others_alone(workbook):
    origins = ["Origin", *["wild", "wild", "bred", "bred"] * 2]
    sheets = {"A": GRID, "B": [[*row[:4], cell] for row, cell in zip(OTHERS, origins, strict=True)]}
    with pytest.raises(Ambiguous, match="Sheet B: Column 5") as doubt:
        workbook(sheets, sheet="A/B")
    assert doubt.value.answers[1].value == (("B!5", "attribute"),)
    study = workbook(sheets, sheet="A/B", column=(("B!5", "attribute"),)).study
    assert list(study.participant) == [*SORTS, "Eli", "Fay", "Gus"]
    assert study.card["pine"].attributes == {"Origin": "bred"}


def test_an_option_that_suits_only_one_sheet_is_refused(workbook):
    with pytest.raises(PilewiseError, match="B has none of the cards"):
        workbook({"A": GRID, "B": transposed(OTHERS)}, sheet="A/B", rows="cards", layout="grid")


def test_a_file_for_each_site_is_not_taken_for_a_person(tmp_path):
    for site in "AB":
        rows = [["id", "tarjeta", "grupo"], *([f"{site}-{who}", *rest] for who, *rest in LONG)]
        (tmp_path / f"{site}.csv").write_text(as_text(rows))
    with pytest.raises(Ambiguous, match="Several of its files") as doubt:
        read_table(tmp_path)
    assert partitions(read_table(tmp_path, doubt.value.answers[0].applied()).study) == EXPECTED * 2


def crosses(sort):
    labels = list(dict.fromkeys(sort))
    rows = zip(CARDS, sort, strict=True)
    return [
        ["Card", *labels],
        *([c, *("x" if n == own else "" for n in labels)] for c, own in rows),
    ]


def matrix(sort):
    rows = zip(CARDS, sort, strict=True)
    return [["", *CARDS], *([card, *(int(n == own) for n in sort)] for card, own in rows)]


@pytest.mark.parametrize("form", [crosses, matrix])
def test_a_sheet_of_marks_for_each_person(workbook, form):
    assert partitions(workbook({who: form(SORTS[who]) for who in SORTS}).study) == EXPECTED


def test_a_matrix_that_is_no_sort_is_refused(tmp_path):
    for who in SORTS:
        rows = matrix(SORTS[who])
        rows[1][-1] = int(who == "Bea")
        (tmp_path / f"{who}.csv").write_text(as_text(rows))
    with pytest.raises(PilewiseError, match="matrix of Bea does not fall into piles"):
        read_table(tmp_path)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("is_above", [True, False])
def test_lists_side_by_side(order, is_above):
    columns = []
    for who, sort in SORTS.items():
        pair = [["Card", *CARDS], ["Group" if is_above else who, *sort]][::order]
        columns += [[who, *pair[0]], ["", *pair[1]], [""] * 10] if is_above else pair
    study = read(transposed(columns)).study
    assert (list(study.participant), partitions(study)) == (list(SORTS), EXPECTED)


def test_labels_beside_each_cell_of_cards_are_kept():
    rows = [["Participant", *(f"Group {n} {x}" for n in "1234" for x in ("name", "cards"))]]
    for who in SORTS:
        own = [pile[1:] for pile in PILES if pile[0] == who]
        rows.append([who, *(cell for label, *cards in own for cell in (label, ", ".join(cards)))])
    assert piles_of(read(rows), "Dov") == [tuple(pile[1:]) for pile in PILES if pile[0] == "Dov"]


def test_respondents_numbered_after_a_hash():
    lines = []
    for n, who in enumerate(SORTS, 1):
        own = (pile[2:] for pile in PILES if pile[0] == who)
        lines += [f"# {n}", *map(" ".join, own)]
    assert partitions(read("\n".join(lines)).study) == EXPECTED


def test_cluster_solutions_are_a_question():
    sorts = {"k2": "111111222222", "k3": "111222333333", "k4": "111222333444"}
    rows = [
        ["card", *sorts],
        *zip([*CARDS, "elm", "yew", "ivy", "iris"], *sorts.values(), strict=True),
    ]
    with pytest.raises(Ambiguous, match="cluster solutions"):
        read(rows, row=(("13", "pile"),))
    assert len(read(rows, row=(("13", "pile"),), layout="grid").study.participants) == 3


def write_each(folder, form):
    for name, sort in SORTS.items():
        (folder / f"{name}.csv").write_text(as_text(form(name, sort)))
    return folder


def test_a_file_with_two_rounds_of_one_person_is_no_batch(tmp_path):
    def rounds(who, sort):
        pairs = list(zip(CARDS, sort, strict=True))
        return [["round", "card", "pile"], *([n, *pair] for n in "12" for pair in pairs)]

    study = read_table(write_each(tmp_path, rounds)).study
    assert [len(person.sittings) for person in study.participants] == [2] * 4


def test_a_file_that_names_its_one_person_is_no_batch(tmp_path):
    def listed(who, sort):
        return [["participant", "card", "pile"], *(row for row in LONG if row[0] == who)]

    assert partitions(read_table(write_each(tmp_path, listed)).study) == EXPECTED


def test_tabs_called_by_first_names_are_people(workbook):
    def form(who):
        head = [["Participant:", who], ["Date:", "3 May"], [], ["Card", "Pile"]]
        return [*head, *zip(CARDS, SORTS[who], strict=True)]

    assert partitions(workbook({who: form(who) for who in SORTS}).study) == EXPECTED


def test_one_heading_may_stand_for_all_of_a_piles_cards(tmp_path):
    def piles(who, sort):
        return [["Group", "Cards"], *(pile[1:] for pile in PILES if pile[0] == who)]

    assert partitions(read_table(write_each(tmp_path, piles)).study) == EXPECTED


def test_grids_below_each_other():
    study = read([*GRID, [], *OTHERS], rows="cards").study
    assert (list(study.card), partitions(study)) == (CARDS, EXPECTED * 2)


def side_by_side(above):
    columns = []
    for n, (who, sort) in enumerate(SORTS.items(), 1):
        left, right = zip(*above(n, who), strict=True)
        columns += [[*left, "Card", *CARDS], [*right, "Pile", *sort], [""] * (len(left) + 9)]
    return transposed(columns)


def test_above_a_list_an_id_beats_a_name():
    study = read(side_by_side(lambda n, who: [("Name", who), ("ID", f"P{n}")])).study
    assert (list(study.participant), partitions(study)) == (["P1", "P2", "P3", "P4"], EXPECTED)


def test_bands_of_lists_are_refused():
    band = side_by_side(lambda n, who: [(who, "")])
    with pytest.raises(PilewiseError):
        read([*band, [], *side_by_side(lambda n, who: [(f"{who}s", "")])])


def test_a_card_that_meets_nothing_in_a_matrix_is_unrecorded(tmp_path):
    def without_oak(who, sort):
        head, _, *rows = matrix(sort)
        return [head, ["oak", *[0] * 8], *([card, 0, *rest] for card, _, *rest in rows)]

    folder = write_each(tmp_path, lambda who, sort: matrix(sort))
    (folder / "Bea.csv").write_text(as_text(without_oak("Bea", SORTS["Bea"])))
    assert piles_of(read_table(folder), "Bea")[0][1:] == ("ash", "pine", "fir")
    assert partitions(read_table(folder).study)[1] == {frozenset(CARDS[1:4]), frozenset(CARDS[4:])}


def test_the_spelling_of_most_sheets_wins(workbook):
    slipped = [[cell.replace("lily", "lilly") for cell in row] for row in GRID]
    sheets = {"A": slipped, "B": AGAIN, "C": OTHERS}
    assert set(workbook(sheets, sheet="A/B/C", slips=True, same_people=False).study.card) == {
        *CARDS
    }


def test_a_late_sheet_of_one_person_is_called_after_them(workbook):
    late = [["Card", "Pile"], *zip(CARDS, SORTS["Bea"], strict=True)]
    study = workbook({"Sorts": GRID, "P5": late}, sheet="Sorts/P5").study
    assert (list(study.participant), partitions(study)[4]) == ([*SORTS, "P5"], EXPECTED[1])


def test_a_sheet_of_zeros_and_ones_about_the_cards_is_no_rival(workbook):
    marks = ([card, n % 2, n // 4, int(n % 3 == 0)] for n, card in enumerate(CARDS))
    study = workbook({"Sorts": GRID, "More": [["plant", "wild", "low", "rare"], *marks]}).study
    assert (partitions(study), list(study.card["oak"].attributes)) == (
        EXPECTED,
        ["wild", "low", "rare"],
    )


def test_a_copy_of_the_sorts_gives_no_attributes(workbook):
    reading = workbook({"Sorts": GRID, "Backup": GRID})
    assert not reading.study.card["oak"].attributes
    assert "Sheets not imported: Backup." in said(reading)


@pytest.mark.parametrize(("tab", "first"), [("Sheet", "Ada"), ("P", "P1"), ("A0", "A01")])
def test_a_form_names_its_person_unless_its_tab_does(workbook, tab, first):
    forms = {
        f"{tab}{n}": [["Participant:", who], [], ["Card", "Pile"], *zip(CARDS, sort, strict=True)]
        for n, (who, sort) in enumerate(SORTS.items(), 1)
    }
    reading = workbook(forms)
    assert (reading.study.participants[0].id, reading.findings) == (first, ())


def test_a_subfolder_for_each_person(tmp_path):
    for who, sort in SORTS.items():
        (tmp_path / who).mkdir()
        rows = [["card", "pile"], *zip(CARDS, sort, strict=True)]
        (tmp_path / who / "sort.csv").write_text(as_text(rows))
    study = read_table(tmp_path).study
    assert (list(study.participant), partitions(study)) == (list(SORTS), EXPECTED)
    (tmp_path / "Ada" / "again.csv").write_text(as_text(rows))
    with pytest.raises(PilewiseError, match="have several tables"):
        read_table(tmp_path)


def test_a_corrected_file_beside_its_original_is_a_question(tmp_path):
    write_each(tmp_path, lambda who, sort: [["card", "pile"], *zip(CARDS, sort, strict=True)])
    (tmp_path / "Bea_corrected.csv").write_text((tmp_path / "Cem.csv").read_text())
    with pytest.raises(Ambiguous, match="“Bea_corrected” has the name of a copy"):
        read_table(tmp_path)


def test_descriptions_beside_cells_of_codes_are_no_cards():
    codes = {card: str(101 + 37 * n) for n, card in enumerate(CARDS)}
    rows = [["Assessor", *(f"{x} {n}" for n in "1234" for x in ("Samples", "Description"))]]
    for who in SORTS:
        own = (pile[2:] for pile in PILES if pile[0] == who)
        pairs = zip(own, ["very sweet", "very sour", "dry", "flat"], strict=False)
        rows.append(
            [who, *(x for cards, said in pairs for x in (" ".join(map(codes.get, cards)), said))]
        )
    assert set(read(rows).study.card) == set(codes.values())


def test_a_whole_sort_of_letters_in_one_cell():
    letters = dict(zip(CARDS, "ABCDEFGH", strict=True))
    piles = {
        who: [" ".join(map(letters.get, p[2:])) for p in PILES if p[0] == who] for who in SORTS
    }
    study = read([["Judge", "Groups"], *([who, " / ".join(piles[who])] for who in SORTS)]).study
    assert partitions(study) == [{frozenset(pile.split()) for pile in piles[who]} for who in SORTS]
