"""What describes the cards, placed on their map: words among them, and numbers as arrows."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine.analysis.centred import indicators_of
from engine.analysis.clusters.pile_labels import label_members, pile_labels
from engine.model import values
from engine.model.piles import Array, Piles
from engine.model.study import Study
from engine.model.tables import Table, make_table

MOST_KEPT = 1_000  # words
FEWEST_FOR_AN_ARROW = 4  # cards: a plane fits any three


@dataclass(frozen=True, eq=False)
class Words:
    names: tuple[str, ...]  # the most used first
    counts: Array  # words by cards

    def table(self, coordinates: Array) -> Table:
        totals = self.counts.sum(axis=1)
        places = self.counts @ coordinates / totals[:, None]
        axes = {f"axis {number}": axis for number, axis in enumerate(places.T, 1)}
        return make_table({"word": self.names, "count": totals, **axes})

    def count_table(self, cards: tuple[str, ...]) -> Table:
        table = make_table(dict(zip(self.names, self.counts, strict=True)))
        table.insert(0, "card", cards, allow_duplicates=True)
        return table


def has_word_counts(study: Study) -> bool:
    return any(card.words for card in study.cards)


def word_counts(study: Study, piles: Piles) -> Words:
    own = [study.card[card].words for card in piles.ids]
    totals: Counter[str] = Counter()
    for words in own:
        totals.update(words)
    names = tuple(word for word, _ in totals.most_common(MOST_KEPT))
    counts = np.array([[words.get(name, 0) for words in own] for name in names], float)
    return Words(names, counts.reshape(len(names), piles.n))


def label_counts(study: Study, piles: Piles) -> Words:
    """How often each card lay in a pile with each label."""
    labels, x = pile_labels(piles, study.merged_labels)[:MOST_KEPT], indicators_of(piles)
    counts = (label_members(labels, len(x.owners)) @ x.by_pile).toarray()
    return Words(tuple(label.text for label in labels), counts.astype(float))


def amounts_of(study: Study, piles: Piles) -> dict[str, Array]:
    """The cards' attributes that are numbers, with NaN where a card has none."""
    found = {}
    for name, texts in values.known_of_cards(study, piles).items():
        if (numbers := values.as_numbers(texts)) is not None:
            known = numbers[~np.isnan(numbers)]
            if len(known) >= FEWEST_FOR_AN_ARROW and np.ptp(known):
                found[name] = numbers
    return found


@dataclass(frozen=True, eq=False)
class Arrow:
    name: str
    direction: Array  # of length 1, or 0 if the number has nothing to do with the map
    r_squared: float


def arrows(points: Array, amounts: Mapping[str, Array]) -> list[Arrow]:
    """Each number's regression on the two axes, the best fitting first."""
    found = []
    for name, numbers in amounts.items():
        known = ~np.isnan(numbers)
        x, y = (own - own.mean(axis=0) for own in (points[known], numbers[known]))
        slopes = np.linalg.lstsq(x, y)[0]
        fit = float(((x @ slopes) ** 2).sum() / max(1e-300, y @ y))
        found.append(Arrow(name, slopes / (np.linalg.norm(slopes) or 1), fit))
    return sorted(found, key=lambda arrow: -arrow.r_squared)


def arrow_table(found: list[Arrow]) -> Table:
    return make_table(
        {
            "attribute": [arrow.name for arrow in found],
            "R²": [arrow.r_squared for arrow in found],
            "across": [arrow.direction[0] for arrow in found],
            "up": [arrow.direction[1] for arrow in found],
        }
    )
