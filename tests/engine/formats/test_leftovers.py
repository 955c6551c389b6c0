"""Labels that name no pile, and rows or columns that hold no pile of their own."""

import random

import pytest

from engine.formats.choices import Ambiguous
from engine.formats.writing import clean_rows
from engine.model.errors import PilewiseError
from engine.model.piles import Piles
from tests.support.tables import CARDS, EXPECTED, GRID, LONG, PILES, partitions, piles_of, read


def outcomes(rows, question):
    """The reading after each answer."""
    with pytest.raises(Ambiguous, match=question) as doubt:
        read(rows)
    assert doubt.value.findings
    return [read(rows, **vars(answer.applied())) for answer in doubt.value.answers[:3]]


def with_label(word):
    rows = [list(row) for row in GRID]
    rows[1][1] = rows[5][1] = word
    return rows


@pytest.mark.parametrize(
    "word",
    [
        "Not shown",
        "No response",
        "Didn't sort",
        "nicht einsortiert",
        "On their own",
        "weiß nicht",
        "Same",
    ],
)
def test_a_label_that_says_it_is_no_pile_is_a_question(word):
    gaps, pile, alone = outcomes(with_label(word), f"“{word}” may not be")
    assert gaps.counts.endswith("2 unrecorded")
    assert (word, "oak", "rose") in piles_of(pile, "Ada")
    assert {("", "oak"), ("", "rose")} < set(piles_of(alone, "Ada"))


@pytest.mark.parametrize(
    "word",
    ["Not evergreen", "Development/Testing", "Unusual", "Notes", "Skip hire", "Non-personal data"],
)
def test_other_negatives_are_labels(word):
    assert (word, "oak", "rose") in piles_of(read(with_label(word)), "Ada")


def test_several_such_labels_are_one_question_or_one_each():
    rows = with_label("not shown")
    rows[2][2] = "never seen"
    with pytest.raises(Ambiguous, match="“not shown”, “never seen”"):
        read(rows)
    with pytest.raises(Ambiguous, match="may not be"):
        read(rows, one_by_one=True)


def closed_sort(word):
    """Twelve people who agree, each with three cards under `word`."""
    chance, rows = random.Random(3), [["Judge", *(f"card {n}" for n in range(24))]]
    for person in range(12):
        labels = ["red", "green", "blue", "white"] * 6
        for n in chance.sample(range(24), 3):
            labels[n] = word
        rows.append([f"J{person}", *labels])
    return rows


def test_a_label_whose_cards_meet_by_chance_is_a_question_in_any_language():
    gaps, pile, _ = outcomes(closed_sort("ohitettu"), "“ohitettu” may not be")
    assert (gaps.counts[-13:], pile.counts[-12:]) == ("36 unrecorded", "0 unrecorded")
    assert read(closed_sort("Other")).counts == pile.counts


def test_such_a_label_reads_back_from_a_clean_table():
    study = read(with_label("not shown"), as_pile=("not shown",)).study
    assert partitions(read(clean_rows(study, Piles.of(study))).study) == partitions(study)


def test_a_nought_that_only_some_have_is_a_question():
    piles = ["11223304", "11112233", "01122333", "11223344", "11102233", "11122333"]
    rows = [["Judge", *CARDS], *([f"J{n}", *own] for n, own in enumerate(piles))]
    assert outcomes(rows, "“0” may not be")[0].counts.endswith("3 unrecorded")
    from_nought = [rows[0], *([who, *(max(0, int(n) - 1) for n in own)] for who, *own in rows[1:])]
    assert read(from_nought).counts.endswith(" 0 unrecorded")


def test_a_ditto_may_be_in_words():
    with pytest.raises(PilewiseError, match=r"ditto marks \(As above\)"):
        read(with_label("As above"))
    assert ("As above", "oak", "rose") in piles_of(
        read(with_label("As above"), as_pile=("as above",)), "Ada"
    )


def boxes(second_label):
    """A form with three boxes to a row."""
    rows = [["Sorter", "Pile name", "Card 1", "Card 2", "Card 3"]]
    for who, label, *cards in PILES:
        rows.append([who, label, *cards[:3]])
        rows += [[who, second_label.format(label), *cards[3:]]] if cards[3:] else []
    return rows


@pytest.mark.parametrize("second_label", ["", "{}", "{} (cont.)"])
def test_a_pile_may_run_on_in_the_next_row(second_label):
    joined, apart = outcomes(boxes(second_label), "continue the pile above")
    assert partitions(joined.study) == EXPECTED
    assert ("trees", "oak", "ash", "pine", "fir") in piles_of(joined, "Bea")
    assert len(piles_of(apart, "Bea")) == 4


def test_an_unnamed_pile_after_a_short_row_is_a_pile():
    rows = [["Sorter", "Pile name", "Card 1"], *map(list, PILES)]
    rows[2][1] = ""
    assert partitions(read(rows).study) == EXPECTED


def test_a_line_that_only_mentions_cards_is_skipped():
    rows = [*PILES]
    for who, card in (("Dov", "oak"), ("Cem", "fir"), ("Ada", "fern")):
        rows.insert(max(n for n, row in enumerate(rows) if row[0] == who) + 1, [who, "Hard", card])
    reading = read([["Sorter", "Pile", "Cards"], *rows])
    assert partitions(reading.study) == EXPECTED
    assert "Skipped, as no part of the sorts: Hard." in reading.notes


def test_many_cards_that_were_moved_are_a_question():
    moves = [
        [who, card, "first thought"[: 5 + n % 3]] for n, (who, card, _) in enumerate(LONG[::4])
    ]
    last, first, neither = outcomes([["user", "card", "pile"], *moves, *LONG], "in a second pile")
    assert partitions(last.study) == EXPECTED != partitions(first.study)
    assert neither.counts.endswith("8 unrecorded")


def test_a_negative_that_a_few_people_have_is_a_question_if_its_cards_are_scattered():
    rows = closed_sort("Other")
    for person, card in ((1, 1), (2, 2), (3, 3)):
        rows[person][card] = "pas senti"
    assert outcomes(rows, "“pas senti” may not be")[0].counts.endswith(" 3 unrecorded")


def test_a_legend_may_say_that_a_letter_is_no_pile():
    piles = ["AABBCCDU", "CCCCAABB", "UCAAABBB", "DDBBAACC", "BBBUCCAA", "AAACCBBB"]
    rows = [["Judge", *CARDS], *([f"J{n}", *own] for n, own in enumerate(piles))]
    legend = [[], ["U = unknown to this informant"]]
    assert outcomes(rows + legend, "“U” may not be")[0].counts.endswith(" 3 unrecorded")
