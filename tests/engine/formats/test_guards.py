"""Rare files that would be misread in silence, each but for one rule."""

import numpy as np
import pytest

from engine.model.errors import PilewiseError
from tests.support.tables import partitions, read, transposed

CARDS = "oak ash elm fir yew rose lily iris moss fern sage mint".split()  # noqa: SIM905
PEOPLE = "Ada Bea Cem Dov Eli Fay Gus Hal Ivy Jon".split()  # noqa: SIM905
KINDS = np.array([0, 1, 2, 3, 1, 0, 3, 2, 2, 0, 1, 3])
RANDOM = np.random.default_rng(0)
PILES = np.where(RANDOM.random((10, 12)) < 0.2, RANDOM.integers(0, 4, (10, 12)), KINDS)
NUMBERS = np.array([RANDOM.permutation(4)[own] + 1 for own in PILES])
WORDS = ["tall", "low", "green", "scented"]


def by_card(cells, *more):
    columns = ([who, *own] for who, own in zip(PEOPLE, cells.tolist(), strict=True))
    return transposed([["plant", *CARDS], *columns, *more])


def by_person(cells, *more):
    columns = ([card, *own] for card, own in zip(CARDS, cells.T.tolist(), strict=True))
    return transposed([["participant", *PEOPLE], *columns, *more])


def worded(*words):
    return np.array(words)[PILES % len(words)]


def cards_of(own, pile):
    return [card for card, n in zip(CARDS, own, strict=True) if n == pile]


def who_put(card, pile):
    return ", ".join(f"P{n}" for n, own in enumerate(PILES, 1) if own[card] == pile)


def with_last(heading):
    sex = ["sex", *"fmfmmffmfm"]
    return by_person(worded(*WORDS), sex, [heading, *worded(*WORDS)[:, 0]])


def with_subheadings():
    names = ["", *(cell for who in PEOPLE for cell in (who, ""))]
    rows = [[card] for card in CARDS]
    for own in NUMBERS:
        for n, row in enumerate(rows):
            row += [own[n], WORDS[own[n] - 1] if n % 3 == 0 else ""]
    return [names, ["plant", *["Group", "Description"] * len(PEOPLE)], *rows]


def typed_into_a_survey():
    groups = range(4)
    return [
        ["ResponseId", *(f"Q1_{k + 1}" for k in groups)],
        ["Response ID", *(f"Sort the plants - Group {k + 1}" for k in groups)],
        *(
            [f"R_{n}", *(", ".join(cards_of(own, k)) for k in groups)]
            for n, own in enumerate(PILES)
        ),
    ]


DOUBTFUL = {
    "attendance": by_card(worded("present", "absent", "present", "present")),
    "a questionnaire": by_person(worded("agree", "disagree", "neutral", "strongly agree")),
    "how often": by_person(worded("never", "rarely", "often", "always")),
    "“Intended structure”": by_card(NUMBERS, ["Intended structure", *KINDS + 1]),
    "“Bed”": by_card(worded(*WORDS), ["Bed", *["north", "south", "east"] * 4]),
    "“Kim”": by_card(worded(*WORDS), ["Kim", "torn", *[""] * 9, "torn", "lost"]),
    "“Preferred group”": with_last("Preferred group"),
    "“Easiest": with_last("Easiest?"),
    "“site”": by_person(NUMBERS, ["site", *[1] * 5, *[2] * 5]),
    "Column 14 is unlike": by_person(NUMBERS, ["", *NUMBERS[:, 0]]),
    "If those are people": [
        ["", *WORDS],
        *([card, *(who_put(n, k) for k in range(4))] for n, card in enumerate(CARDS)),
    ],
}
READABLE = {
    "subheadings": with_subheadings(),
    "a second table": [
        *by_card(NUMBERS),
        [],
        ["name", "age", "sex"],
        *([who, 20 + n, "mf"[n % 2]] for n, who in enumerate(PEOPLE)),
    ],
    "lists in a survey": typed_into_a_survey(),
}


def read_as_headed(table):
    return read(table, rows="cards") if "plant" in (table[0][0], table[1][0]) else read(table)


@pytest.mark.parametrize("words", DOUBTFUL)
def test_it_is_asked_about_or_refused(words):
    with pytest.raises(PilewiseError, match=words):
        (read if words == "attendance" else read_as_headed)(DOUBTFUL[words])


@pytest.mark.parametrize("name", READABLE)
def test_it_is_read_rightly(name):
    expected = [{frozenset(cards_of(own, k)) for k in set(own)} for own in PILES]
    assert partitions(read_as_headed(READABLE[name]).study) == expected
