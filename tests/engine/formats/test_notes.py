import pytest

from engine.formats.importing import read_table
from engine.model.errors import PilewiseError
from tests.support.tables import partitions, read

SORTS = {
    "Ada": {"trees": ["oak", "ash", "silver birch"], "low": ["moss"], "red": ["rose"]},
    "Bea": {"tall": ["oak"], "pale": ["ash"], "rest": ["silver birch", "moss", "rose"]},
    "Cem": {"wood": ["oak", "ash", "silver birch"], "soft": ["moss"], "gift": ["rose"]},
}
PILES = {
    "colon": lambda n, label, cards: f"{label}: {', '.join(cards)}",
    "dash": lambda n, label, cards: f"{label} – {'; '.join(cards)}",
    "numbered": lambda n, label, cards: f"{n}. {label}: {', '.join(cards)}",
    "bulleted": lambda n, label, cards: f"- {label}: {', '.join(cards)}",
    "label last": lambda n, label, cards: f"Group {n}: {', '.join(cards)} ({label})",
    "and": lambda n, label, cards: f"{label}: {' and '.join(', '.join(cards).rsplit(', ', 1))}",
    "full stop": lambda n, label, cards: f"{label}: {', '.join(cards)}.",
    "arrow": lambda n, label, cards: f"{', '.join(cards)} -> {label}",
    "slashes and an arrow": lambda n, label, cards: f"{' / '.join(cards)} -> {label}",
    "arrow first": lambda n, label, cards: f"{label} -> {', '.join(cards)}",
    "equals": lambda n, label, cards: f"{', '.join(cards)} = {label}",
    "dash last": lambda n, label, cards: f"G{n}: {', '.join(cards)} - {label}",
    "bold": lambda n, label, cards: f"- **{label}**: {', '.join(cards)}",
    "indented": lambda n, label, cards: "\n\t\t".join([f"\t{label}", *cards]),
    "a bullet each": lambda n, label, cards: "\n•\t".join([label, *cards]),
}


@pytest.mark.parametrize(
    "name", ["{}", "Participant: {}", "{}:", "{}\n-----", "## {}", "=== {} ==="]
)
@pytest.mark.parametrize(("title", "gap"), [("", "\n"), ("Notes, March\n\n", "\n\n")])
@pytest.mark.parametrize("style", PILES)
def test_notes_give_the_same_sorts_however_they_are_typed(style, title, gap, name):
    blocks = (
        [name.format(who), *(PILES[style](n, *pile) for n, pile in enumerate(piles.items(), 1))]
        for who, piles in SORTS.items()
    )
    study = read(title + gap.join(map("\n".join, blocks))).study
    found = {row.id: {p.label: list(p.cards) for p in row.sort.piles} for row in study.rows}
    assert found == SORTS


def test_an_age_among_the_piles_is_none():
    lines = (
        f"{who}\nAge: {20 + n}\n" + "".join(f"{k}: {', '.join(v)}\n" for k, v in piles.items())
        for n, (who, piles) in enumerate(SORTS.items())
    )
    assert len(read("\n".join(lines)).study.cards) == 5


def test_a_card_that_is_always_alone_is_kept_in_a_table_of_categories():
    rows = [
        ["Category", "Ada", "Bea", "Cem"],
        ["big", "1, 2", "1, 2, 3", "1, 2"],
        ["small", "3, 4", "", "3, 4"],
        ["odd", "5", "", "5"],
        ["rare", "", "5", ""],
        ["wet", "", "4", ""],
    ]
    assert sorted(map(len, partitions(read(rows).study))) == [3, 3, 3]


@pytest.mark.parametrize("form", ["{}: {}", "{} - {}"])
@pytest.mark.parametrize(
    ("pile", "between"), [("{}", " / "), ("{}", " | "), ("{}", "; "), ("({})", " ")]
)
def test_a_line_for_each_person(form, pile, between):
    sorts = {
        who: between.join(pile.format(", ".join(cards)) for cards in piles.values())
        for who, piles in SORTS.items()
    }
    study = read("\n".join(form.format(*each) for each in sorts.items())).study
    assert partitions(study) == [set(map(frozenset, own.values())) for own in SORTS.values()]
    assert list(study.participant) == list(SORTS)


def test_facts_about_the_session_are_no_cards():
    lines = (
        f"{who} (F, 6{n})\nDate: 1 March\n"
        + "".join(f"Pile {n} ({k}): {', '.join(v)}\n" for k, v in piles.items())
        for n, (who, piles) in enumerate(SORTS.items())
    )
    study = read("\n".join(lines)).study
    assert {r.id: {p.label: list(p.cards) for p in r.sort.piles} for r in study.rows} == SORTS


def test_lists_that_were_cut_in_the_wrong_places_are_refused():
    rows = [
        [who, *(f"{', '.join(cards)} ({label}, I think)" for label, cards in piles.items())]
        for who, piles in (SORTS | {"Dov": SORTS["Bea"], "Eli": SORTS["Ada"]}).items()
    ]
    with pytest.raises(PilewiseError, match="cards come again and again"):
        read([["Participant", "Group 1", "Group 2", "Group 3"], *rows[:2], *(
            [who, *(cell.replace(" I think)", ") ?") for cell in row)] for who, *row in rows[2:]
        )])  # fmt: skip


def test_a_lone_card_at_the_top_of_someones_file_is_no_title(tmp_path):
    for who, piles in SORTS.items():
        lines = [PILES["numbered"](1, *pile)[3:] for pile in piles.items()]
        (tmp_path / f"{who}.txt").write_text("\n".join(lines))
    wanted = [set(map(frozenset, own.values())) for own in SORTS.values()]
    assert partitions(read_table(tmp_path).study) == wanted


def test_codes_in_brackets_need_no_commas():
    text = "J1: (A1 B2) (C3 D4 E5)\nJ2: (A1 B2 C3) (D4 E5)\nJ3: (B2 A1) (C3) (E5 D4)"
    assert partitions(read(text).study)[2] == set(
        map(frozenset, [["A1", "B2"], ["C3"], ["D4", "E5"]])
    )


@pytest.mark.parametrize("between", [" ", ", "])
def test_someone_who_left_every_card_alone_has_no_lists_in_their_line(between):
    sorts = ["1_2 / 3_4", "1 / 2_3_4", "1_2_3 / 4", "1_3 / 2_4", "1_2 / 3 / 4", "1 / 2 / 3 / 4"]
    text = "\n".join(f"S{n}: {sort}" for n, sort in enumerate(sorts)).replace("_", between)
    assert list(map(len, partitions(read(text).study))) == [2, 2, 2, 2, 3, 4]


def notes(style="colon", **more):
    return "\n".join(
        "\n".join([who, *(PILES[style](1, *pile) for pile in piles.items()), more.get(who, "")])
        for who, piles in SORTS.items()
    )


WANTED = [set(map(frozenset, own.values())) for own in SORTS.values()]


def test_a_remark_among_the_piles_is_none():
    reading = read(notes(Bea="Note: slow, changed her mind"))
    assert partitions(reading.study) == WANTED
    assert "Skipped, as no part of the sorts: Note." in reading.notes


def test_a_sentence_among_the_piles_is_none():
    text = notes(Ada="Took about ten minutes, found it easy.").replace("Bea", "Bea (F, 45)")
    assert partitions(read(text).study) == WANTED


def test_a_last_pile_with_an_odd_label_is_no_remark():
    assert partitions(read(notes().replace("gift:", "Group 3 (red;gift):")).study) == WANTED


def test_a_file_each_with_a_paragraph_for_each_pile(tmp_path):
    for who, piles in SORTS.items():
        paragraphs = ("\n".join([f"{label}:", *cards]) for label, cards in piles.items())
        (tmp_path / f"{who}.txt").write_text("\n\n".join(paragraphs))
    assert partitions(read_table(tmp_path).study) == WANTED


def test_a_file_each_with_a_card_and_its_pile_on_each_line(tmp_path):
    for who, piles in SORTS.items():
        lists = (
            [f"{card[-4:]} {n}" for card in cards] for n, cards in enumerate(piles.values(), 1)
        )
        (tmp_path / f"{who}.txt").write_text("\n\n".join([*map("\n".join, lists), "elm 9\nyew 9"]))
    assert len(read_table(tmp_path).study.cards) == 7


def test_semicolons_part_cards_whose_names_hold_commas():
    cards = ["Oak, A", "Ash, B", "Fir, C", "Yew, D", "Elm, E"]
    rows = [[f"P{n}", "; ".join(cards[:n]), "; ".join(cards[n:])] for n in (2, 3, 2, 3, 2)]
    assert sorted(read([["Participant", "Group 1", "Group 2"], *rows]).study.card) == sorted(cards)


def test_a_dash_in_a_last_cards_name_is_no_label():
    text = notes("numbered").replace("moss", "moss - wet").replace("rose", "rose - red")
    assert {"moss - wet", "rose - red"} < set(read(text.replace("1. ", "Group 1")).study.card)


def test_a_long_name_is_no_remark():
    study = read(notes().replace("Bea", "The second of the morning")).study
    assert partitions(study) == WANTED


def test_dashes_in_all_the_cards_names_are_no_labels():
    lines = []
    for who, piles in SORTS.items():
        named = (", ".join(f"Plant - {card}" for card in pile) for pile in piles.values())
        lines += [who, *(f"Group {n}: {cards}" for n, cards in enumerate(named, 1))]
    assert len(read("\n".join(lines)).study.cards) == 5


@pytest.mark.parametrize("above", ["tall", "pale", "Cem"])
def test_a_remark_may_stand_anywhere(above):
    text = notes().replace(above, f"She hesitated for a long time here\n{above}")
    assert list(read(text).study.participant) == list(SORTS)
    assert partitions(read(text).study) == WANTED


def test_a_named_pile_among_numbered_ones_keeps_its_cards():
    lines = []
    for who, piles in SORTS.items():
        lists = map(", ".join, piles.values())
        lines += [
            who,
            *(f"Year {n}: {cards}" for n, cards in enumerate(lists)),
            "Staff: pay, leave",
        ]
    assert len(read("\n".join(lines), rare_cards=True, as_pile=("Staff",)).study.cards) == 7


def in_style(line, mark=", "):
    return "\n\n".join(
        "\n".join(
            [
                who,
                *(
                    line.format(n, label, mark.join(cards))
                    for n, (label, cards) in enumerate(piles.items(), 1)
                ),
            ]
        )
        for who, piles in SORTS.items()
    )


HABITS = {
    "cards in brackets": in_style("- {1} ({2})"),
    "a hash before each number": in_style("#{0} {2}"),
    "a title above each list": in_style("Title: {1}\nCards: {2}"),
    "a conjunction in Spanish": notes("and").replace(" and ", " y "),
    "a remark that names cards": notes(Bea="> Hesitated over moss, rose"),
    "a list of the deck above": "Cards used: oak, ash, silver birch, moss, rose\n\n" + notes(),
    "a list that runs on": notes().replace("rest: silver birch, ", "rest: silver birch,\n  "),
    "a name on each line": "\n".join(
        f"{who} pile {n}: {', '.join(cards)}"
        for who, piles in SORTS.items()
        for n, cards in enumerate(piles.values(), 1)
    ),
    "a pile beside each card": "\n".join(
        f"{who}\n"
        + "".join(f"{card}: {label} ones\n" for label, cards in piles.items() for card in cards)
        for who, piles in SORTS.items()
    ),
    "a paragraph each": "\n".join(
        f"{who}: {'; '.join(map(', '.join, piles.values()))}".replace(
            "birch, ", "birch,\n"
        ).replace("ash, ", "ash,\n")
        + "\n"
        for who, piles in SORTS.items()
    ),
    "dashes between cards": in_style("{0}) {2}", " - "),
    "two slashes between piles": "\n".join(
        f"{who}: {' // '.join(map(', '.join, piles.values()))}" for who, piles in SORTS.items()
    ),
    "letters below numbers": in_style("{0}.\t{1}\na.\t{2}", "\nb.\t"),
}


@pytest.mark.parametrize("habit", HABITS)
def test_the_deck_shows_where_the_piles_are(habit):
    study = read(HABITS[habit]).study
    assert (partitions(study), list(study.participant)) == (WANTED, list(SORTS))


AGAIN = notes().replace("Ada", "Dov").replace("Bea", "Eli").replace("Cem", "Fay")


@pytest.mark.parametrize("change", [("rest:", "rest;"), ("wood: oak, ash, ", "wood = oak; ash; ")])
def test_one_line_may_be_typed_in_another_way(change):
    assert partitions(read(f"{notes()}\n{AGAIN.replace(*change)}").study) == WANTED * 2


def test_ranges_and_a_key_below_them():
    key = "".join(f"{n} = {card}\n" for n, card in enumerate("abcdefg", 1))
    sorts = [("1-3", "4-7"), ("1, 2, 7", "3-6"), ("1-4, 6", "5, 7")]
    text = "".join(f"P{n}\nsoft: {a}\nhard: {b}\n\n" for n, (a, b) in enumerate(sorts))
    study = read(f"{text}Card list\n{key}", layout="piles").study
    assert partitions(study)[2] == {frozenset("12346"), frozenset("57")}
    assert len(study.rows) == 3


def test_a_word_among_numbered_piles_may_mean_unrecorded():
    text = in_style("Pile {0}: {2}").replace("Pile 3: rose", "Vet ikke: rose", 1)
    with pytest.raises(PilewiseError, match="“Vet ikke” stands among pile numbers") as doubt:
        read(text)
    assert read(text, **vars(doubt.value.answers[0].applied())).counts.endswith(" 1 unrecorded")


def test_skipped_lines_are_named_by_their_place_in_the_file():
    text = notes(Ada="Took about ten minutes and found it easy")
    assert [finding.row for finding in read(text).findings] == [4]


def test_a_fact_that_is_the_same_for_everyone_is_a_question():
    text = "\n".join(
        block.replace("\n", "\nSted: Voss\n", 1) for block in in_style("{1}: {2}").split("\n\n")
    )
    with pytest.raises(PilewiseError, match="stand apart: “Voss”"):
        read(text)
    assert partitions(read(text, rare_cards=False).study) == WANTED


def test_two_sorts_under_one_name_are_refused():
    rows = [[who, label, *cards] for who, piles in SORTS.items() for label, cards in piles.items()]
    rows += [[f"{who} {n}", *rest] for n in range(3) for who, *rest in rows]
    with pytest.raises(PilewiseError, match="Ada has most cards twice"):
        read([["Participant", "Pile", "Cards"], *rows, *(["Ada", *row[1:]] for row in rows[3:6])])


@pytest.mark.parametrize("mark", [" ", "-", "+"])
def test_the_column_of_lists_is_found_beside_one_of_descriptions(mark):
    codes = {"oak": "118", "ash": "342", "silver birch": "736", "moss": "590", "rose": "865"}
    rows = [
        [who, n, mark.join(map(codes.get, cards)), ("dry, oaky", "thin")[n % 2]]
        for who, piles in SORTS.items()
        for n, cards in enumerate(piles.values(), 1)
    ]
    study = read([["Dommer", "Nr", "Prøver", "Ord"], *rows]).study
    assert partitions(study) == [
        {frozenset(map(codes.get, pile)) for pile in sort} for sort in WANTED
    ]


def test_a_dash_in_an_unused_cell_is_no_card():
    rows = [[who, *map(", ".join, piles.values()), "-"] for who, piles in SORTS.items()]
    rows[0][1], rows[0][4] = "oak", "ash, silver birch"
    study = read([["Participant", "Pile A", "Pile B", "Pile C", "Pile D"], *rows]).study
    assert (len(study.cards), len(partitions(study)[0])) == (5, 4)


AS_TYPED = {
    "a card that is always alone": [
        "oak, ash, elm|rose, lily|yew",
        "oak, elm|rose, ash, lily|yew",
        "ash, oak|elm, lily, rose|yew",
    ],
    "cards that end in brackets": [
        "dog, cat, mouse (pet)|key, mouse (PC)|oak, ash",
        "cat, dog, mouse (pet)|key, mouse (PC)|oak, ash",
        "dog, mouse (pet)|cat, key, mouse (PC)|oak, ash",
    ],
    "cards that are ranges": [
        "0-5, 6-12|13-17, 18-30",
        "0-5, 6-12, 13-17|18-30",
        "6-12, 0-5|18-30, 13-17",
    ],
    "a card that ends in a plus": ["Go, C, R|Lua, C++", "Go, R, Lua|C, C++", "R, C|Go, Lua, C++"],
}


@pytest.mark.parametrize("style", ["{who}\n{piles}", "{who}: {line}"])
@pytest.mark.parametrize("kind", AS_TYPED)
def test_cards_stay_as_they_were_typed(kind, style):
    sorts = [sort.split("|") for sort in AS_TYPED[kind]]
    parts = (
        style.format(
            who=who,
            line=" / ".join(own),
            piles="\n".join(f"Pile {n}: {pile}" for n, pile in enumerate(own, 1)),
        )
        for who, own in zip(SORTS, sorts, strict=True)
    )
    study = read("\n".join(parts)).study
    assert partitions(study) == [{frozenset(pile.split(", ")) for pile in own} for own in sorts]
    assert list(study.participant) == list(SORTS)


@pytest.mark.parametrize(
    "heading", ["P{n}\nName: {who} Byron", "ID: P{n}\nName: {who} Byron", "P{n}: {who} Byron"]
)
def test_an_id_is_kept_and_the_name_beside_it_is_not(heading):
    text = notes()
    for n, who in enumerate(SORTS, 1):
        text = text.replace(who, heading.format(n=n, who=who))
    study = read(text).study
    assert (list(study.participant), "Byron" in repr(study)) == (["P1", "P2", "P3"], False)


def test_a_folder_may_hold_a_list_of_the_deck_and_a_readme(tmp_path):
    for who, piles in SORTS.items():
        (tmp_path / f"{who}.txt").write_text(
            "\n".join(PILES["colon"](1, *pile) for pile in piles.items())
        )
    (tmp_path / "cards.txt").write_text("oak\nash\nsilver birch\nmoss\nrose")
    (tmp_path / "README.md").write_text("# Sorts of the spring")
    assert partitions(read_table(tmp_path).study) == WANTED


def test_a_card_called_products_is_no_header(tmp_path):
    for who, piles in SORTS.items():
        rows = (f"{card},{label}" for label, cards in piles.items() for card in cards)
        (tmp_path / f"{who}.csv").write_text("\n".join(rows).replace("ash", "Products"))
    assert len(read_table(tmp_path).study.cards) == 5


def test_a_line_that_starts_with_a_missing_card_is_a_question():
    text = f"{notes()}\n{AGAIN.replace('gift: rose', 'rose on its own')}"
    with pytest.raises(PilewiseError, match="“rose on its own” for “rose”"):
        read(text)
    assert partitions(read(text, slips=True).study) == WANTED * 2


def test_a_whole_sort_in_a_cell_may_have_a_line_for_each_pile():
    rows = [
        [
            f"{who} {n}",
            ("designer", "writer")[n],
            "\n".join(PILES["colon"](1, *pile) for pile in piles.items()),
        ]
        for n in range(2)
        for who, piles in SORTS.items()
    ]
    assert partitions(read([["Who", "Role", "Groups made"], *rows]).study) == WANTED * 2


def test_a_long_bare_line_does_not_swallow_the_next():
    cards = [f"{n}" for n in range(11, 31)]
    sorts = [[cards[n : n + 13], cards[n + 13 :], cards[:n]] for n in (1, 2, 3, 4)]
    text = "\n\n".join(
        "\n".join([f"Informant: {n}", *map(", ".join, sort)]) for n, sort in enumerate(sorts, 1)
    )
    assert partitions(read(text).study) == [set(map(frozenset, sort)) for sort in sorts]


@pytest.mark.parametrize("label", ['"{}": ', "【{}】"])
def test_a_label_may_stand_in_quotation_marks_or_brackets(label):
    text = "\n\n".join(
        "\n".join([who, *(label.format(name) + ", ".join(own) for name, own in piles.items())])
        for who, piles in SORTS.items()
    )
    found = {
        row.id: {p.label: list(p.cards) for p in row.sort.piles} for row in read(text).study.rows
    }
    assert found == SORTS
