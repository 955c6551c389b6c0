"""Labels that may mean the same, by their spelling and by the cards under them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine.analysis.clusters.categories import Categories
from engine.analysis.clusters.pile_labels import Label
from engine.model.piles import Array
from engine.model.tables import Table, make_table
from engine.model.text import plain

MOST_LABELS, MOST_SUGGESTIONS = 3_000, 300
# The least likeness of spelling, and of cards. The closer the one, the less is asked of the other.
REASONS = {
    "nearly the same spelling": (0.8, 0.1),
    "like spelling, like cards": (0.45, 0.5),
    "the same cards": (0, 0.8),
}


@dataclass(frozen=True)
class LikelyMerge:
    label: Label
    into: Label  # the more used of the two
    why: str
    spelling: float
    cards: float


def likely_merges(found: Categories) -> list[LikelyMerge]:
    """The surest first, and at most one for each label."""
    by_use = np.argsort([-len(users) for users in found.users], kind="stable")[:MOST_LABELS]
    labels = [found.labels[place] for place in by_use]
    counts = found.counts[:, by_use].T.astype(np.float32)
    spelling = _cosines(_incidence([_letter_runs(label.text) for label in labels]))
    cards = _cosines(sparse.csr_array(counts))
    users = _incidence([found.users[place] for place in by_use])
    told_apart = (users @ users.T).toarray() > 0  # by someone who used both
    single = np.count_nonzero(counts, axis=1) < 2  # any two labels of one card have the same cards
    # In a small deck, the best of many labels matches well by chance.
    by_chance = cards**2 * len(found.cards) < 3 * np.log(len(labels))
    reasons = np.full(cards.shape, -1, np.int8)
    for number, (least_spelling, least_cards) in reversed(list(enumerate(REASONS.values()))):
        fits = (spelling >= least_spelling) & (cards >= least_cards)
        if number:
            fits &= ~told_apart
        if not least_spelling:
            fits &= ~(single[:, None] | single | by_chance)
        reasons[fits] = number
    scores = np.tril((reasons >= 0) * (2 * spelling + cards), -1)
    targets, best = scores.argmax(axis=1), scores.max(axis=1)
    chosen = np.argsort(-best.round(4), kind="stable")[: min(MOST_SUGGESTIONS, (best > 0).sum())]
    return [
        LikelyMerge(labels[a], labels[b], [*REASONS][reasons[a, b]], spelling[a, b], cards[a, b])
        for a, b in zip(chosen, targets[chosen], strict=True)
    ]


def merge_table(merges: Sequence[LikelyMerge]) -> Table:
    return make_table(
        {
            "merge": [each.label.text for each in merges],
            "into": [each.into.text for each in merges],
            "because of": [each.why for each in merges],
        }
    )


def _letter_runs(text: str) -> list[str]:
    """Each three letters in a row, in any order of the words and without accents or plurals."""
    bare = "".join(
        c for c in unicodedata.normalize("NFD", plain(text)) if not unicodedata.combining(c)
    )
    words = [f" {word.removesuffix('s')} " for word in re.findall(r"\w+", bare)]
    return [word[start : start + 3] for word in words for start in range(len(word) - 2)]


def _incidence(items: Sequence[Sequence[str]]) -> sparse.csr_array:
    """A row for each list, and a column for each different item."""
    columns: dict[str, int] = {}
    places = [columns.setdefault(item, len(columns)) for own in items for item in own]
    starts = np.cumsum([0, *map(len, items)])
    shape = len(items), len(columns) + 1
    matrix = sparse.csr_array((np.ones(len(places), np.float32), places, starts), shape)
    matrix.sum_duplicates()
    return matrix


def _cosines(rows: sparse.csr_array) -> Array:
    products = (rows @ rows.T).toarray()
    lengths = np.sqrt(np.maximum(1, products.diagonal()))
    return products / lengths / lengths[:, None]
