import pytest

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
    "a bullet each": lambda n, label, cards: "\n•\t".join([label, *cards]),
}


@pytest.mark.parametrize("name", ["{}", "Participant: {}", "{}:"])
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
