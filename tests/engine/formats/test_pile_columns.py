"""A sheet for each person, with a column for each pile, as people lay them out."""

from itertools import zip_longest

import pytest

from engine.formats.choices import ImportOptions
from engine.formats.importing import read_table
from engine.formats.workbook import write_sheets
from tests.engine.formats.test_guards import CARDS, EXPECTED, PEOPLE, PILES, WORDS, cards_of
from tests.support.tables import partitions


def down(columns):
    return list(map(list, zip_longest(*columns, fillvalue="")))


def two_bands(piles):
    return [*down(piles[:2]), [], *down(piles[2:])]


def beside_the_deck(piles):
    return down([["All cards", *CARDS], [], *piles])


def numbered_and_counted(piles):
    heads = [f"Group {n + 1}" for n in range(len(piles))]
    return [heads, *down(piles), [len(pile) - 1 for pile in piles]]


def a_gap_below_the_labels(piles):
    labels, *rows = down(piles)
    return [labels, [], *rows]


def a_gap_above_late_cards(piles):
    *rows, before_last, last = down(piles)
    return [*rows, [], before_last, last]


FORMS = [two_bands, beside_the_deck, numbered_and_counted]
FORMS += [a_gap_below_the_labels, a_gap_above_late_cards]


@pytest.mark.parametrize("form", FORMS)
def test_the_piles_are_found(tmp_path, form):
    sheets = [
        (who, form([[f"{WORDS[k]} {'ones' * (n % 2)}", *cards_of(own, k)] for k in set(own)]))
        for n, (who, own) in enumerate(zip(PEOPLE, PILES, strict=True))
    ]
    write_sheets(sheets, tmp_path / "a.xlsx")
    answers = {beside_the_deck: {"layout": "piles"}, numbered_and_counted: {"pile_labels": True}}
    options = ImportOptions(**answers.get(form, {}))
    assert partitions(read_table(tmp_path / "a.xlsx", options).study) == EXPECTED


def test_a_last_row_of_cards_is_no_count(tmp_path):
    pairs = [[f"pair {n}", *CARDS[n : n + 2]] for n in range(0, 12, 2)]
    own = [[[WORDS[k], *cards_of(sort, k)] for k in set(sort)] for sort in PILES[:5]]
    write_sheets(list(zip(PEOPLE, map(down, [pairs, *own]), strict=False)), tmp_path / "a.xlsx")
    assert read_table(tmp_path / "a.xlsx").counts.endswith(" 0 unrecorded")
