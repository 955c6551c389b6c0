"""A smaller deck: the cards whose pairs best keep the evidence for a split."""

from dataclasses import dataclass

import numpy as np

from engine.analysis.resampling import deal_folds, people_among
from engine.analysis.rough.deck_order import order_cards
from engine.analysis.rough.deck_score import classified, likeness, together_share
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage
from engine.model.settings import DEFAULT_SEED
from engine.model.study import Study
from engine.model.tables import Table, make_table

FOLDS, ROUNDS = 5, 2
RANDOM_DECKS = 20
SMALLEST_CLASS = 3  # so that two are left to learn from when one is held out


@dataclass(frozen=True, eq=False)
class SmallerDeck:
    cards: tuple[str, ...]  # the most telling first
    accuracy: float | None  # on participants who were not used to choose the deck
    random_accuracies: Array

    def table(self) -> Table:
        return make_table({"rank": np.arange(1, len(self.cards) + 1), "card": self.cards})

    def scores(self) -> Table:
        decks = ["chosen", *(f"random {n + 1}" for n in range(len(self.random_accuracies)))]
        return make_table({"deck": decks, "accuracy": [self.accuracy, *self.random_accuracies]})

    @property
    def sentence(self) -> str:
        if self.accuracy is None:
            return f"Testing the deck takes at least {SMALLEST_CLASS} participants in each class."
        others = self.random_accuracies
        return (
            f"A deck of {len(self.cards)} chosen this way classifies {self.accuracy:.0%} of the "
            f"participants who were not used to choose it. {len(others)} random decks of that "
            f"size average {others.mean():.0%} ({others.min():.0%} to {others.max():.0%}). "
            "Both classes count equally, so guessing scores 50%."
        )

    def as_study(self, study: Study) -> Study:
        """These cards with their photos and attributes, in deck order, ready to be sorted anew."""
        kept = set(self.cards)
        title = f"{study.title} ({len(kept)} cards)".strip()
        cards = tuple(card for card in study.cards if card.id in kept)
        return Study(title, cards, note=study.note)


def smaller_deck(
    piles: Piles,
    bits: Array,
    size: int,
    seed: int = DEFAULT_SEED,
    *,
    progress: Progress = no_progress,
) -> SmallerDeck:
    piles.require(participants=2)
    bits, size = np.asarray(bits, bool), max(2, min(size, piles.n))
    order, folds = _orders(piles, tuple(bits.tolist()), seed, progress=stage(progress, 0, 0.6))
    cards = tuple(piles.cards[row] for row in order[:size])
    if not folds:
        return SmallerDeck(cards, None, np.empty(0))

    trainings = [training for training, _ in folds]
    random = np.random.default_rng(seed)
    tests = [(own[:size], [training]) for training, own in folds]
    tests += [(random.permutation(piles.n)[:size], trainings) for _ in range(RANDOM_DECKS)]
    # Each class counts equally, so that a deck gains nothing by favouring the larger.
    weights = 1 / (2 * ROUNDS * np.where(bits, bits.sum(), (~bits).sum()))
    scores = np.zeros(len(tests))
    for place, (deck, its_trainings) in enumerate(tests):
        start, codes = 0.6 + 0.4 * place / len(tests), piles.codes[deck]
        alike = likeness(codes, stage(progress, start, start + 0.4 / len(tests)))
        shares = together_share(codes)
        for training in its_trainings:
            scores[place] += weights[~training] @ classified(alike, shares, bits, training)
    return SmallerDeck(cards, float(scores[: len(folds)].sum()), scores[len(folds) :])


@remembered
def _orders(
    piles: Piles, classes: tuple[bool, ...], seed: int, *, progress: Progress
) -> tuple[Array, list[tuple[Array, Array]]]:
    """The cards' order for everyone, and for each training set. It serves every size of deck."""
    bits = np.array(classes)
    sets, random = [np.ones(piles.m, bool)], np.random.default_rng(seed)
    if people_among(piles, np.array([bits, ~bits])).min() >= SMALLEST_CLASS:
        for _ in range(ROUNDS):
            fold = deal_folds(piles, FOLDS, random, bits)
            sets += [fold != held_out for held_out in np.unique(fold)]
    orders = []
    for place, training in enumerate(sets):
        step = stage(progress, place / len(sets), (place + 1) / len(sets))
        orders.append(order_cards(piles.subset(columns=training), bits[training], step))
    return orders[0], list(zip(sets[1:], orders[1:], strict=True))
