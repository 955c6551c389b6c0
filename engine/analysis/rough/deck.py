"""A smaller deck: the cards whose pairs best keep the evidence for a split."""

from dataclasses import dataclass

import numpy as np

from engine.analysis.chance import against_chance
from engine.analysis.indicators import together_share
from engine.analysis.resampling import deal_folds, people_among
from engine.analysis.rough.deck_order import Kinds, order_cards, random_order
from engine.analysis.rough.deck_score import classified, likeness
from engine.analysis.scope import scope_of
from engine.analysis.verdict import Verdict
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage
from engine.model.settings import DEFAULT_SEED
from engine.model.study import Study
from engine.model.tables import Table, make_table

FOLDS, ROUNDS = 5, 2
RANDOM_DECKS = 20
MOST_TELLING = "The most telling first"
CURVE_SIZES = (3, 4, 6, 9, 13, 20, 30, 45, 70, 100)
SMALLEST_CLASS = 3  # so that two are left to learn from when one is held out
LEAST_LEAD, CLEAR_LEAD = 0.05, 0.15  # over the mean of the random decks


@dataclass(frozen=True, eq=False)
class SmallerDeck:
    cards: tuple[str, ...]  # the most telling first
    accuracy: float | None  # on participants who were not used to choose the deck
    random_accuracies: Array
    chance: Verdict
    shuffled_accuracy: float | None = None  # see shuffled.py

    def table(self) -> Table:
        return make_table({"rank": np.arange(1, len(self.cards) + 1), "card": self.cards})

    def scores(self) -> Table:
        decks = ["chosen", *(f"random {n + 1}" for n in range(len(self.random_accuracies)))]
        scores = [self.accuracy, *self.random_accuracies]
        if self.shuffled_accuracy is not None:
            decks, scores = [*decks, "chosen, in shuffled sorts"], [*scores, self.shuffled_accuracy]
        return make_table({"deck": decks, "accuracy": scores})

    @property
    def figures(self) -> str:
        others, shuffled = self.random_accuracies, ""
        if self.shuffled_accuracy is not None:
            shuffled = f" In shuffled sorts it classifies {self.shuffled_accuracy:.0%}."
        return (
            f"A deck of {len(self.cards)} chosen this way classifies {self.accuracy:.0%} of the "
            f"sorts that were not used to choose it.{shuffled} {len(others)} random decks of that "
            f"size average {others.mean():.0%} ({others.min():.0%} to {others.max():.0%}), and "
            "guessing scores 50%."
        )

    @property
    def verdict(self) -> Verdict:
        if self.accuracy is None:
            text = f"Testing the deck takes at least {SMALLEST_CLASS} people in each class."
            return Verdict("unknown", text)
        others = self.random_accuracies
        as_good = np.count_nonzero(others >= self.accuracy - 1e-9)
        lead = self.accuracy - others.mean()
        if lead < LEAST_LEAD or 2 * as_good >= len(others):
            text = "It does about as well as random decks, or worse, so any cards would do."
            return Verdict("none", text)
        if self.chance.evidence == "none":
            return Verdict("none", f"{self.chance.text} So any cards would do.")
        stands_out = lead >= CLEAR_LEAD and as_good <= 1 and self.chance.is_clear
        if stands_out and self.accuracy > (self.shuffled_accuracy or 0):
            return Verdict("clear", "These cards keep the split better than random ones.")
        return Verdict("unknown", "It beats the average random deck, but that could be chance.")

    def as_study(self, study: Study) -> Study:
        """These cards with their photos and attributes, in deck order, ready to be sorted anew."""
        kept = set(self.cards)
        title = f"{study.title} ({len(kept)} cards)".strip()
        cards = tuple(card for name, card in study.card_called.items() if name in kept)
        return Study(title, cards, note=study.note, naming=study.naming)


def smaller_deck(
    piles: Piles,
    bits: Array,
    size: int,
    seed: int = DEFAULT_SEED,
    kinds: Kinds = (),
    *,
    progress: Progress = no_progress,
) -> SmallerDeck:
    """The chosen deck and the random ones are all balanced on `kinds`."""
    piles.require(participants=2)
    piles, kinds = _recorded(piles, kinds)
    bits, size = np.asarray(bits, bool), max(2, min(size, piles.n))
    order, folds = _orders(
        piles, tuple(bits.tolist()), seed, kinds, progress=stage(progress, 0, 0.6)
    )
    cards = tuple(piles.cards[row] for row in order[:size])
    chance = against_chance(piles, progress=stage(progress, 0.6, 0.7))
    if not folds:
        return SmallerDeck(cards, None, np.empty(0), chance)
    accuracy, others = _beside_random(piles, bits, size, seed, kinds, stage(progress, 0.7, 1))
    return SmallerDeck(cards, accuracy, others, chance)


def accuracy_by_size(
    piles: Piles,
    bits: Array,
    size: int,
    seed: int = DEFAULT_SEED,
    kinds: Kinds = (),
    *,
    progress: Progress = no_progress,
) -> Table:
    """For `size` and others around it. Needs what `smaller_deck` needs to give an accuracy."""
    piles, kinds = _recorded(piles, kinds)
    sizes = sorted({min(size, piles.n), *(own for own in CURVE_SIZES if own <= piles.n)})
    steps = (stage(progress, k / len(sizes), (k + 1) / len(sizes)) for k in range(len(sizes)))
    found = [
        _beside_random(piles, bits, own, seed, kinds, step)
        for own, step in zip(sizes, steps, strict=True)
    ]
    others = np.array([scores for _, scores in found])
    return make_table(
        {
            "cards": sizes,
            "chosen deck": [accuracy for accuracy, _ in found],
            "random decks": others.mean(axis=1),
            "worst random deck": others.min(axis=1),
            "best random deck": others.max(axis=1),
        }
    )


@remembered
def _recorded(piles: Piles, kinds: Kinds) -> tuple[Piles, Kinds]:
    """Cards that nobody recorded have no pairs to lose, and so would never be dropped."""
    if not scope_of(piles).unseen:
        return piles, kinds
    seen = piles.recorded.any(axis=1)
    return piles.subset(seen), tuple(tuple(np.array(own)[seen].tolist()) for own in kinds)


def _beside_random(
    piles: Piles, bits: Array, size: int, seed: int, kinds: Kinds, progress: Progress
) -> tuple[float, Array]:
    folds = _orders(piles, tuple(bits.tolist()), seed, kinds, progress=progress)[1]
    trainings = [training for training, _ in folds]
    tests = [(own[:size], [training]) for training, own in folds]
    tests += [(own[:size], trainings) for own in _random_orders(piles, seed, kinds)]
    scores = _scores(piles, bits, tests, progress) / ROUNDS
    return float(scores[: len(folds)].sum()), scores[len(folds) :]


@remembered
def _random_orders(piles: Piles, seed: int, kinds: Kinds) -> list[Array]:
    random = np.random.default_rng(seed)
    return [random_order(piles.n, kinds, random) for _ in range(RANDOM_DECKS)]


def deck_accuracy(
    piles: Piles, bits: Array, size: int, seed: int, kinds: Kinds, progress: Progress
) -> float | None:
    """The accuracy alone, from one round of folds."""
    trainings = _trainings(piles, bits, 1, seed)
    orders = _order_for_each(piles, bits, trainings, kinds, stage(progress, 0, 0.9))
    tests = [(own[:size], [training]) for own, training in zip(orders, trainings, strict=True)]
    return float(_scores(piles, bits, tests, stage(progress, 0.9, 1)).sum()) if tests else None


def _scores(
    piles: Piles, bits: Array, tests: list[tuple[Array, list[Array]]], progress: Progress
) -> Array:
    """Each test is a deck and its training sets. A whole round of folds sums to an accuracy."""
    # Each class counts equally, so that a deck gains nothing by favouring the larger.
    weights = 1 / (2 * np.where(bits, bits.sum(), (~bits).sum()))
    scores = np.zeros(len(tests))
    for place, (deck, trainings) in enumerate(tests):
        codes = piles.codes[deck]
        alike = likeness(codes, stage(progress, place / len(tests), (place + 1) / len(tests)))
        shares = together_share(codes)
        for training in trainings:
            scores[place] += weights[~training] @ classified(alike, shares, bits, training)
    return scores


@remembered
def _orders(
    piles: Piles, classes: tuple[bool, ...], seed: int, kinds: Kinds, *, progress: Progress
) -> tuple[Array, list[tuple[Array, Array]]]:
    """The cards' order for everyone, and for each training set. It serves every size of deck."""
    bits = np.array(classes)
    sets = [np.ones(piles.m, bool), *_trainings(piles, bits, ROUNDS, seed)]
    orders = _order_for_each(piles, bits, sets, kinds, progress)
    return orders[0], list(zip(sets[1:], orders[1:], strict=True))


def _trainings(piles: Piles, bits: Array, rounds: int, seed: int) -> list[Array]:
    if people_among(piles, np.array([bits, ~bits])).min() < SMALLEST_CLASS:
        return []
    random = np.random.default_rng(seed)
    deals = [deal_folds(piles, FOLDS, random, bits) for _ in range(rounds)]
    return [fold != held_out for fold in deals for held_out in np.unique(fold)]


def _order_for_each(
    piles: Piles, bits: Array, sets: list[Array], kinds: Kinds, progress: Progress
) -> list[Array]:
    orders = []
    for place, training in enumerate(sets):
        step = stage(progress, place / len(sets), (place + 1) / len(sets))
        orders.append(order_cards(piles.subset(columns=training), bits[training], step, kinds))
    return orders
