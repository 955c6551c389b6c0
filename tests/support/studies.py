"""Studies for tests: the beer table, simulated ones, and the real ones where they are at hand."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import resources
from engine.model.edits import set_attributes
from engine.model.piles import Piles

SHARED = Path(__file__).resolve().parents[3] / "shared"
REFERENCE_NAMES = ("beer", "aroma", "perfume", "choc", "spices", "wines")
DEGENERATE = {
    "no participants": np.zeros((4, 0), int),
    "no cards": np.zeros((0, 0), int),
    "one card": [[0, 0, 0]],
    "one participant": [[0], [0], [1], [2]],
    "two cards": [[0, 0, 0], [0, 1, 1]],
    "everyone makes one pile": np.zeros((5, 4), int),
    "every card alone": np.tile(np.arange(5)[:, None], 4),
    "a card that nobody recorded": [[0, 0, 0], [0, 1, 1], [1, 1, 0], [1, 2, 2], [-1, -1, -1]],
    "someone recorded nothing": [[0, 0, -1], [0, 1, -1], [1, 1, -1], [1, 2, -1]],
    "nothing recorded": np.full((3, 3), -1),
    "identical sorts": np.tile(np.array([0, 0, 1, 1, 2, 2])[:, None], 4),
    "groups that nobody joined": [[0, 0], [0, 1], [1, 1], [2, 2], [2, 3], [3, 3], [4, 4]],
}


def shared(relative):
    if not (SHARED / relative).exists():
        pytest.skip(f"{relative} is not at hand")
    return SHARED / relative


def plain_piles(path):
    """A clean table, read without the product's importers."""
    header, *rows = csv.reader(path.read_text(encoding="utf-8").splitlines())
    cells = np.array([row[1:] for row in rows])
    codes = np.column_stack([np.unique(column, return_inverse=True)[1] for column in cells.T])
    return Piles.from_codes(np.where(cells == "", -1, codes), [row[0] for row in rows], header[1:])


def beer_study():
    return plain_piles(resources.FOLDER / "examples" / "beer.csv").to_study("Beer")


def beer_with_gaps():
    beer = Piles.of(beer_study())
    codes = beer.codes.copy()
    codes[[1, 6, 6], [2, 2, 7]] = -1
    return Piles.from_codes(codes, beer.cards, beer.participants)


def reference(name):
    """A real study's piles, and R's results for it."""
    results = json.loads(shared(f"reference/{name}.json").read_text(encoding="utf-8"))
    return plain_piles(shared(f"reference/{name}.csv")), results


def random_piles(cards, participants, seed=0, piles=4, unrecorded=0.0):
    """Pure noise."""
    random = np.random.default_rng(seed)
    codes = random.integers(piles, size=(cards, participants))
    return Piles.from_codes(np.where(random.random(codes.shape) < unrecorded, -1, codes))


def agreeing_piles(cards, participants, seed=0, piles=4, slips=0.15):
    """Everyone makes the same piles, but for some cards that land anywhere."""
    random = np.random.default_rng(seed)
    noise = random.integers(piles, size=(cards, participants))
    ideal = np.arange(cards)[:, None] % piles
    return Piles.from_codes(np.where(random.random(noise.shape) < slips, noise, ideal))


def with_loners(seed, participants=10):
    """Three piles, but everyone leaves most of the cards alone, each a different lot."""
    codes = agreeing_piles(60, participants, seed, piles=3, slips=0.2).codes
    alone = np.random.default_rng([seed, 1]).random(codes.shape) < 0.7
    return Piles.from_codes(np.where(alone, 3 + np.arange(60)[:, None], codes))


def two_decks():
    """Six people sorted 12 cards, and five others sorted 9 other cards."""
    codes = np.full((21, 11), -1)
    codes[:9, :5] = agreeing_piles(9, 5, 1, piles=3, slips=0.05).codes
    codes[9:, 5:] = agreeing_piles(12, 6, 2, piles=3, slips=0.05).codes
    return Piles.from_codes(codes)


def small_piles(cards=(2, 7), participants=(2, 6), gaps=True):
    """A Hypothesis strategy."""
    shapes = st.tuples(st.integers(*cards), st.integers(*participants))
    codes = arrays(int, shapes, elements=st.integers(-1 if gaps else 0, 3), fill=st.nothing())
    return codes.map(Piles.from_codes)


def with_sentences(study):
    """Its cards are called by statements that differ only in the middle."""
    text = "Number and type of {} that the centre reports within five years of its award"
    values = {c.id: {"statement": text.format(f"grants of kind {c.id}")} for c in study.cards}
    return replace(set_attributes(study, "cards", values), naming="statement")
