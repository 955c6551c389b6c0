"""One set of sorts, typed with every kind of mark between names, piles and cards."""

import random
from itertools import product

import pytest

from engine.formats.choices import Ambiguous, ImportOptions
from engine.formats.importing import read_table
from engine.model.errors import PilewiseError
from tests.support.tables import answered, as_text, partitions, piles_of, read, said

NAMES = ["oak", "ash", "pine", "fir", "rose", "lily", "fern", "moss", "cod", "eel", "hen", "owl"]
DECKS = {"words": NAMES, "numbers": [str(n) for n in range(1, 13)]}
LABELS = ["big", "small", "wild", "tame", "wet", "dry", "rare"]
CODES = ["aaaabbbbccdd", "aabbccddeeee", "aaaabbccdddd", "aaabccccddde", "aaaabbbcddee"]


def sorts_of(deck):
    """Each person has a few of the labels."""
    return [
        {
            LABELS[(who + n) % len(LABELS)]: [c for c, k in zip(deck, codes, strict=True) if k == p]
            for n, p in enumerate(dict.fromkeys(codes))
        }
        for who, codes in enumerate(CODES)
    ]


def wanted(deck):
    return [set(map(frozenset, sort.values())) for sort in sorts_of(deck)]


def lines(deck, name, inner, outer):
    return "".join(
        name.format(n) + outer.join(map(inner.join, sort.values())) + "\n"
        for n, sort in enumerate(sorts_of(deck), 1)
    )


def blocks(deck, pile, inner, name="R{}", gap="\n\n"):
    def typed(sort):
        piles = enumerate(sort.items(), 1)
        return (pile.format(n=n, label=k, cards=inner.join(v)) for n, (k, v) in piles)

    sorts = enumerate(sorts_of(deck), 1)
    return gap.join("\n".join([name.format(n), *typed(sort)]) for n, sort in sorts)


def pile_rows(deck):
    sorts = enumerate(sorts_of(deck), 1)
    return [(f"R{n}", label, cards) for n, sort in sorts for label, cards in sort.items()]


@pytest.mark.parametrize("deck", DECKS)
@pytest.mark.parametrize("name", ["", "R{}  ", "{} ", "Judge {} ", "R{}: ", "R{}\t", "R{}\n"])
def test_a_line_for_each_sort(deck, name):
    for inner, outer in product([",", ", ", " ", "-"], [" / ", "/", " | ", "; "]):
        text = "Results of March\n\n" + lines(DECKS[deck], name, inner, outer)
        try:
            study = read(text).study
        except Ambiguous:
            assert outer == "/"
            study = read(text, pile_end="slash").study
        assert partitions(study) == wanted(DECKS[deck]), (inner, outer)
        assert study.rows[1].id == (name.format(2).strip(": \t\n") or "P2")


def test_the_mark_that_usually_parts_piles_may_part_cards():
    assert partitions(read(lines(NAMES, "R{}: ", ";", ", ")).study) == wanted(NAMES)


def test_a_table_of_piles_keeps_its_headings_whichever_mark_is_commoner():
    reading = read("Judge;red;green;blue;grey;pink\n" + lines(NAMES, "R{};", ", ", ";"))
    assert piles_of(reading, "R2")[1] == ("green", "pine", "fir")


def test_ranges_in_a_line_for_each_sort():
    text = "R1 1-4,9 / 5-8\nR2 1-3 / 4,5 / 6-9\nR3 2-5 / 1,6,7 / 8,9\nR4 1,2 / 3-7 / 8,9\n"
    assert piles_of(read(text), "R1") == [("", "1", "2", "3", "4", "9"), ("", "5", "6", "7", "8")]


def test_where_either_mark_could_end_a_pile_it_is_asked():
    text = "R1 a,b/c,d/e,f\nR2 f,a/b,c/d,e\nR3 c,a/d,b/f,e\nR4 e,c/a,d/b,f\n"
    with pytest.raises(Ambiguous, match="Where does a pile end") as doubt:
        read(text)
    assert piles_of(read(text, **answered(doubt, "slash")), "R1")[0] == ("", "a", "b")
    assert piles_of(read(text, **answered(doubt, "comma")), "R1")[1] == ("", "b", "c")


def test_a_mark_within_a_name_parts_nothing():
    deck = ["TV/radio", "silver birch", *NAMES[2:]]
    assert partitions(read(lines(deck, "R{} ", ", ", "; ")).study) == wanted(deck)


@pytest.mark.parametrize("deck", DECKS)
@pytest.mark.parametrize("inner", [",", ", ", ";", "/"])
@pytest.mark.parametrize("pile", ["-{cards}", "•{cards}", "*{cards}", "{label}:{cards}"])
def test_a_bullet_or_a_colon_needs_no_space(pile, inner, deck):
    assert partitions(read(blocks(DECKS[deck], pile, inner)).study) == wanted(DECKS[deck])


def test_people_may_be_numbered_as_the_cards_are():
    study = read(blocks(DECKS["numbers"], "{label}: {cards}", "/", "{}", "\n")).study
    assert (partitions(study), list(study.participant)) == (wanted(DECKS["numbers"]), [*"12345"])


def test_a_lone_card_at_the_very_end_is_no_remark():
    text = blocks(NAMES, "{cards}", "/").replace("\nhen/owl", "\nhen\nowl")
    assert read(text).counts.endswith(" 0 unrecorded")


@pytest.mark.parametrize("deck", DECKS)
@pytest.mark.parametrize("pile", ["G{n} {cards}", "R.{n} {cards}", "{label} (some) {cards}"])
def test_a_first_card_is_never_lost_to_its_label(pile, deck):
    try:
        found = partitions(read(blocks(DECKS[deck], pile, ",")).study)
    except PilewiseError:
        return
    assert found == wanted(DECKS[deck])


def test_labels_after_their_cards_are_asked_about():
    rows = [[who, *cards, label] for who, label, cards in pile_rows(NAMES)]
    with pytest.raises(Ambiguous, match="“big”"):
        read(rows)
    assert partitions(read(rows, rare_cards=False).study) == wanted(NAMES)


def test_lists_in_a_lone_column():
    sorts = (map(",".join, sort.values()) for sort in sorts_of(NAMES))
    rows = [row for n, sort in enumerate(sorts) for row in ([f"R{n}"], *zip(sort), [])]
    assert partitions(read(rows, pile_labels=False).study) == wanted(NAMES)


def test_a_column_that_lists_cards_is_never_passed_over():
    piles = enumerate(pile_rows(NAMES))
    rows = [
        [who, label, ";".join(own), ["alike", "same use"][n % 2]] for n, (who, label, own) in piles
    ]
    starts = {who: n for n, (who, *_) in reversed(list(enumerate(rows)))}
    rows = [[who, "abcde"[n - starts[who]], *rest] for n, (who, _, *rest) in enumerate(rows)]
    with pytest.raises(Ambiguous, match="Does column 3 list the cards") as doubt:
        read(rows)
    assert partitions(read(rows, **answered(doubt, "3=card")).study) == wanted(NAMES)


@pytest.mark.parametrize("in_one_cell", [True, False])
def test_a_column_under_whose_values_each_card_comes_once_is_the_round(in_one_cell):
    rows = [
        [who, when, label, *([" ".join(cards)] if in_one_cell else cards)]
        for when, deck in (("Pre", NAMES), ("Post", NAMES[::-1]))
        for who, label, cards in pile_rows(deck)
    ]
    study = read([["Student", "Time", "Group name", "Cards"], *rows]).study
    assert [row.id for row in study.rows][:2] == ["R1 (Pre)", "R1 (Post)"]
    assert partitions(study)[::2] == wanted(NAMES)


def test_a_folder_with_one_file_of_sorts_beside_their_descriptions(tmp_path):
    deck = DECKS["numbers"]
    files = {
        "SortedCards": [[who, label, *cards] for who, label, cards in pile_rows(deck)],
        "Statements": [["StatementID", "Statement"], *zip(deck, NAMES, strict=True)],
        "Demographics": [["UserID", "Role"], *([f"R{n}", "Nurse"] for n in range(1, 6))],
        "Ratings": [["UserID", "StatementID", "Importance"], *product(["R1", "R2"], deck, "3")],
    }
    for name, rows in files.items():
        (tmp_path / f"{name}.csv").write_text(as_text(rows), newline="")
    reading = read_table(tmp_path, ImportOptions())
    assert partitions(reading.study) == wanted(deck)
    assert reading.study.card["2"].attributes == {"Statement": "ash"}
    assert "Files not imported: Ratings" in said(reading)


def test_a_name_beats_an_id_as_a_label():
    rows = [
        [who, card, f"{LABELS.index(label)}f0a{who}", label]
        for who, label, cards in pile_rows(NAMES)
        for card in cards
    ]
    reading = read([["Participant", "Card", "List ID", "List Name"], *rows])
    assert piles_of(reading, "R1")[0][0] == "big"


@pytest.mark.parametrize(
    ("pile", "inner", "outer"),
    [
        *(("{}", ", ", outer) for outer in (" - ", " + ", ". ", " \\ ", " * ", "   ")),
        ("({})", ",", ""),
        ("[{}]", " ", ", "),
    ],
)
def test_other_marks_between_piles(pile, inner, outer):
    text = ", ".join(NAMES) + "\n"
    for n, sort in enumerate(sorts_of(NAMES)):
        piles = (pile.format(inner.join(cards)) for cards in sort.values())
        text += f"R{n} F {40 + n} {outer.join(piles)}\n"
    reading = read(text)
    assert partitions(reading.study) == wanted(NAMES)
    assert "Row 1: Skipped" in said(reading)


def test_a_slip_in_the_card_that_always_comes_first_does_not_make_it_a_name():
    text = lines(NAMES, "R{} ", " ", " / ").replace("R5 oak", "R5 oka")
    assert partitions(read(text, slips=True).study) == wanted(NAMES)


def test_dashes_between_numbered_cards_where_many_are_alone():
    sorts = [
        ["1 - 2 - 3", "4", "5", "6"],
        ["1", "2 – 4", "3", "5 - 6"],
        ["1 - 3 - 6", "2", "4", "5"],
    ]
    rows = [[f"J{n}", f"G{k}", own] for n, sort in enumerate(sorts) for k, own in enumerate(sort)]
    assert read([["Juge", "Groupe", "Produits"], *rows]).counts.startswith("6 cards, 3 part")


def placements(heading):
    """The last column merges some of the piles of the one before. A gap follows each person."""
    rows = [["Participant", "Card", "Their label", heading]]
    for n, sort in enumerate(sorts_of(NAMES)):
        for label, cards in sort.items():
            rows += ([f"R{n}", card, label, "XYZ"[LABELS.index(label) // 3]] for card in cards)
        rows.append([])
    return rows


def test_standardised_labels_never_replace_the_piles():
    study = read(placements("Standardised label")).study
    assert (partitions(study), dict(study.merged_labels)["big"]) == (wanted(NAMES), "X")


def test_finer_piles_beside_the_headed_ones_are_asked_about_and_chosen_by_heading():
    with pytest.raises(Ambiguous, match="Which column holds the piles"):
        read(placements("Category"))
    reading = read(placements("Category"), column=(("Their label", "pile"),))
    assert partitions(reading.study) == wanted(NAMES)


def test_one_sort_with_a_column_for_each_pile():
    rows = [["big", "wild", "wet"], NAMES[:3], NAMES[3:6], ["fern", "", "moss"], ["cod"]]
    with pytest.raises(Ambiguous, match="one sort at most"):
        read(rows)
    reading = read(rows, blocks=True, header=False, turned=True, pile_labels=True)
    assert piles_of(reading, "P1")[1] == ("wild", "ash", "rose")


@pytest.mark.parametrize("has_header", [True, False])
def test_a_table_with_a_whole_sort_among_other_columns_stays_a_table(has_header):
    text = "ID\tAge\tSort\n" * has_header + lines(NAMES, "R{0}\t4{0}\t", ", ", " / ")
    study = read(text).study
    assert (partitions(study), study.rows[0].id) == (wanted(NAMES), "R1")


def test_a_closed_sort_without_ids_keeps_its_labels():
    reading = read("red;green;blue;grey;pink\n" + lines(NAMES, "", ", ", ";"))
    assert piles_of(reading, "P2")[1] == ("green", "pine", "fir")


def test_a_line_for_each_sort_may_wrap_and_have_remarks_and_a_slash_in_a_name():
    deck = ["TV/radio", *NAMES[1:]]
    text = lines(deck, "R{} ", ",", " / ").replace("eel,hen,owl", "eel,\nhen,owl")
    reading = read(text + "Hard: pine,fir,cod\nR6 ash,fir\n")
    assert partitions(reading.study) == [*wanted(deck), {frozenset(["ash", "fir"])}]


def test_lone_cards_that_count_up_are_no_people():
    text = "Ada\n1\n4, 5, 6\n2, 3\n\nBea\n4, 5\n2\n1, 3, 6\n\nCem\n6, 4, 5\n3\n2, 1\n"
    assert read(text).counts == "6 cards, 3 participants, 9 piles, 0 unrecorded"


def test_labels_may_have_two_numbers():
    rows = [[who, f"Q{LABELS.index(k) + 1} 2024", *cards] for who, k, cards in pile_rows(NAMES)]
    assert partitions(read(rows).study) == wanted(NAMES)


@pytest.mark.parametrize("has_lists", [True, False])
def test_a_markdown_table_under_each_name(has_lists):
    text = ""
    for n, sort in enumerate(sorts_of(NAMES)):
        text += f"## R{n}\n\n| Group | Card{'s' * has_lists} |\n|---|:---|\n"
        for label, cards in sort.items():
            text += "".join(
                f"| {label} | {x} |\n" for x in ([", ".join(cards)] if has_lists else cards)
            )
        text += "\n"
    study = read(text).study
    assert (partitions(study), study.rows[1].id) == (wanted(NAMES), "R1")


def test_names_that_come_again_take_no_card_with_them():
    text = lines(NAMES, "R{} ", " ", " | ")
    assert partitions(read(f"First\n{text}Second\n{text}").study) == wanted(NAMES) * 2


def test_positions_with_a_decimal_point_are_no_lists_of_people():
    for seed in range(20):
        chance, rows = random.Random(seed), [["Card", *(k + n for n in "123" for k in "XYP")]]
        for n, piles in enumerate(zip("11112222", "33331212", "22221113", strict=True)):
            rows.append([str(299 + 71 * n)])
            for pile in piles:
                rows[-1] += [*(f"{chance.uniform(0, 600):.1f}" for _ in "xy"), pile]
        assert read(rows).counts == "8 cards, 3 participants, 8 piles, 0 unrecorded"


def test_among_pairs_only_agreement_shows_which_mark_ends_a_pile():
    pairs = ["a;b", "c;d", "e;f", "g;h", "i;j"]
    others = [["a;c", "b;d", "e;g", "f;h", "i;j"], ["a;b", "c;i", "d;j", "e;f", "g;h"]]
    orders = (random.Random(n).sample(own, 5) for n, own in enumerate([pairs] * 5 + others))
    text = "".join(f"R{n} {','.join(own)}\n" for n, own in enumerate(orders))
    assert partitions(read(text).study)[0] == {frozenset(pair[::2]) for pair in pairs}


def test_rankings_of_names_with_two_words_are_no_sorts():
    names = ["red wine", "olive oil", "brown rice", "green tea", "sea salt", "rye bread"]
    text = "".join(f"R{n}: {', '.join(random.Random(n).sample(names, 6))}\n" for n in range(6))
    with pytest.raises(PilewiseError, match="Cannot import") as refusal:
        read(text)
    assert "comma belong" not in str(refusal.value)


def test_a_table_without_a_header_keeps_a_detail_out_of_the_ids():
    study = read(lines(NAMES, "R{0},4{0},", " ", ",")).study
    assert (partitions(study), study.rows[0].id) == (wanted(NAMES), "R1")


def test_a_pile_may_be_numbered_as_a_card_that_its_sort_lacks():
    rows = [
        [f"R{who}", f"Pile {1 + n + 12 * (first == 1)}", *range(first + 3 * n, first + 3 * n + 3)]
        for who, first in enumerate([1, 1, 4, 4, 4, 4])
        for n in range(3)
    ]
    assert read(rows, rare_cards=True).counts.startswith("12 cards, 6 participants, 18 piles")


def test_long_answers_from_a_list_are_no_free_text():
    schools = ["some college but no degree", "a high school diploma or equivalent", "", "", ""]
    rows = [[who, schools[int(who[1]) - 1], k, *cards] for who, k, cards in pile_rows(NAMES)]
    study = read([["participant", "education", "pile", "cards"], *rows]).study
    assert study.participant["R1"].attributes == {"education": schools[0]}
