"""Files with more in them than the sorts: details, ratings, practice trials, nested lists."""

import pytest

from engine.formats.importing import read_table
from engine.model.errors import PilewiseError
from engine.model.piles import Piles
from tests.support.studies import beer_study
from tests.support.tables import partitions, read

BEER = beer_study()
DECK = [card.id for card in BEER.cards]
SORTS = {row.id: [pile.cards for pile in row.sort.piles] for row in BEER.rows}
NUMBERS = dict(zip(SORTS, (Piles.of(BEER).codes.T + 1).tolist(), strict=True))
NAMES = dict(
    zip(SORTS, (f"{letter}ra Lindq{letter.lower()}" for letter in "ABCDEFGHIJ"), strict=True)
)


def lines(*parts):
    return "\n".join(line for part in parts for line in part) + "\n"


def blocks(title, *above, below=()):
    return lines(
        *(
            [
                *(line.format(who=who, name=NAMES[who]) for line in (title, *above)),
                *(f"Pile {n}: {', '.join(pile)}" for n, pile in enumerate(piles, 1)),
                *(line.format(mood=("easy", "hard")[k % 2]) for line in below),
                "",
            ]
            for k, (who, piles) in enumerate(SORTS.items())
        )
    )


def grid(headings, cells=lambda own, k: own):
    rows = ([who, *cells(own, k)] for k, (who, own) in enumerate(NUMBERS.items()))
    return lines([",".join(map(str, row)) for row in [["subject", *headings], *rows]])


def log(*extra):
    rows = (
        [
            *(line.format(who=who, k=20 + k) for line in extra),
            *(f"{who},main,{c},{n}" for c, n in zip(DECK, own, strict=True)),
        ]
        for k, (who, own) in enumerate(NUMBERS.items())
    )
    return lines(["subject,phase,stimulus,pile"], *rows)


def whole_sorts(pile, between):
    cells = (between.join(pile.format(", ".join(own)) for own in sort) for sort in SORTS.values())
    return lines(
        ["Judge,Sort"], (f'{who},"{cell}"' for who, cell in zip(SORTS, cells, strict=True))
    )


def with_and(pile):
    return " and ".join(filter(None, [", ".join(pile[:-1]), pile[-1]]))


FILES = {
    "a first pile of one card": blocks("{who}"),
    "a caption": blocks("Participant: {who}"),
    "a name and a comment": blocks("Participant {who}", "Name: {name}", below=["Comment: {mood}"]),
    "practice trials": log("{who},practice,circle,1"),
    "instructions": log("{who},main,<p>Thank you</p>,1"),
    "melted details": log("{who},main,age,{k}", "{who},main,email,{who}@example.org"),
    "a tally": log("{who},main,Number of piles,4"),
    "reaction times": grid(
        [f"{card}_{word}" for card in DECK for word in ("pile", "rt")],
        lambda own, k: [cell for n in own for cell in (n, 700 + 91 * n + k)],
    ),
    "comments": grid(
        [f"{card}_{word}" for card in DECK for word in ("pile", "why")],
        lambda own, k: [cell for n in own for cell in (n, 1 + (n + k) % 3)],
    ),
    "ratings": grid(
        [f"{w}_{card}" for w in ("sort", "liking") for card in DECK], lambda own, k: own + own[::-1]
    ),
    "a form's own columns": grid(
        ["consent", *(f"sort_{card}" for card in DECK), "form_complete"],
        lambda own, k: [1, *own, 2],
    ),
    "brackets": whole_sorts("({})", " "),
    "bars": whole_sorts("{}", " | "),
    "and": lines(
        ["participant,pile,cards"],
        (
            f'{who},{n},"{with_and(pile)}"'
            for who, sort in SORTS.items()
            for n, pile in enumerate(sort, 1)
        ),
    ),
}


def plain(study):
    def card(name):
        return name.removesuffix("_pile").removeprefix("sort_")

    return [{frozenset(map(card, pile)) for pile in sort} for sort in partitions(study)]


@pytest.mark.parametrize("kind", FILES)
def test_only_the_sorts_are_read(kind):
    study = read(FILES[kind]).study
    assert (len(study.cards), plain(study)) == (8, plain(BEER))
    assert "Lindq" not in repr(study)
    assert "@" not in repr(study)


def test_a_card_called_email_stays_a_card():
    study = read(log().replace("EKU28", "Email").replace("Killian", "Name")).study
    assert {"Email", "Name"} <= set(study.card)


def test_details_around_each_persons_table_are_no_cards(tmp_path):
    for who, own in NUMBERS.items():
        table = (f"{card},{pile}" for card, pile in zip(DECK, own, strict=True))
        top = [f"Name,{NAMES[who]}", "Date,2026-03-04", "", "Card,Pile"]
        (tmp_path / f"{who}.csv").write_text(lines(top, table, ["", "Time taken,3"]))
    study = read_table(tmp_path).study
    assert (list(study.card), "Lindq" in repr(study)) == (DECK, False)


def test_two_sorts_in_one_row_are_not_fused():
    text = grid([f"{card}_{w}" for w in ("pre", "post") for card in DECK], lambda own, k: own * 2)
    with pytest.raises(PilewiseError, match="pre, post"):
        read(text)


def test_the_largest_deck_is_found_in_a_list_without_a_header():
    rows = [(f"P{who}", f"c{n}", str(n % (5 + who))) for who in range(4) for n in range(5000)]
    assert len(read(rows).study.cards) == 5000
