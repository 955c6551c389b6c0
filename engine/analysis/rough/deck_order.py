"""The cards in order of how much a small deck needs them to tell two classes apart.

A deck is worth the share of its ratings' variation that lies between the classes, beyond chance.
The plain sum of its pairs' evidence would not do: that picks a clump of near-identical cards which
a few people happened to keep together, and such a deck does worse than a random one.
"""

import numpy as np

from engine.analysis.centred import indicators_of
from engine.analysis.indicators import together_share
from engine.model.piles import Array, Piles
from engine.model.progress import Progress, no_progress

MOST_ONE_BY_ONE, PARTNERS = 600, 400
Kinds = tuple[tuple[int, ...], ...]  # for each attribute to balance on, each card's value, from 0


class Balance:
    """Which cards may go next, so that those left have each value about equally often."""

    def __init__(self, kinds: Kinds, cards: int) -> None:
        self._kinds = [np.array(own) for own in kinds]
        self._left = [np.bincount(own) for own in self._kinds]
        self._gone = np.zeros(cards)

    def drop(self, worth: Array) -> int:
        """Of those whose values are the commonest, the one with the highest `worth`."""
        allowed = self._gone
        if self._kinds:
            pairs = zip(self._kinds, self._left, strict=True)
            crowding = self._gone + sum(left[own] for own, left in pairs)
            allowed = np.where(crowding == crowding.max(), 0, -np.inf)
        card = int((worth + allowed).argmax())
        self._gone[card] = -np.inf
        for own, left in zip(self._kinds, self._left, strict=True):
            left[own[card]] -= 1
        return card

    def drop_many(self, worth: Array, count: int) -> list[int]:
        if self._kinds:
            return [self.drop(worth) for _ in range(count)]
        cards = np.argsort(-worth - self._gone, kind="stable")[:count]
        self._gone[cards] = -np.inf
        return list(cards)


def random_order(cards: int, kinds: Kinds, random: np.random.Generator) -> Array:
    if not kinds:
        return random.permutation(cards)
    balance, worth = Balance(kinds, cards), random.random(cards)
    return np.array(balance.drop_many(worth, cards))[::-1]


def order_cards(
    piles: Piles, bits: Array, progress: Progress = no_progress, kinds: Kinds = ()
) -> Array:
    """Keep dropping the card that leaves the best deck; the last to go come first."""
    balance, left, gone = Balance(kinds, piles.n), np.arange(piles.n), list[int]()
    random = np.random.default_rng(0)
    # Of a large deck, the worse half goes at once, judged by each card's pairs with some others.
    while len(left) > MOST_ONE_BY_ONE:
        progress(0.8 * len(gone) / piles.n)
        partners = random.choice(left, PARTNERS, replace=False)
        terms = pair_terms(piles, bits, left, partners)
        held = np.array([term.sum(axis=1, dtype=float) for term in terms]) * len(left) / PARTNERS
        worth = np.zeros(piles.n)
        worth[left] = _worth(held.sum(axis=1), held, len(left) - 1)
        gone += balance.drop_many(worth, min(len(left) // 2, len(left) - PARTNERS))
        left = np.setdiff1d(left, gone)
    terms = pair_terms(piles, bits, left, left)
    held = np.array([term.sum(axis=1, dtype=float) for term in terms])
    totals, worth = held.sum(axis=1), np.zeros(piles.n)
    for count in range(len(left) - 1, -1, -1):
        worth[left] = _worth(totals, held, count)
        gone.append(balance.drop(worth))
        place = left.searchsorted(gone[-1])
        totals -= 2 * held[:, place]
        held -= [term[place] for term in terms]
    progress(1)
    return np.array(gone[::-1])


def _worth(totals: Array, held: Array, count: int) -> Array:
    """Of the `count` cards that the loss of each would leave."""
    evidence, contrast, variation = totals[:, None] - 2 * held
    # A contrast that all the pairs share cannot be seen from within the deck.
    return (evidence - contrast**2 / max(1, count * (count - 1))) / np.maximum(variation, 1)


def pair_terms(piles: Piles, bits: Array, rows: Array, columns: Array) -> list[Array]:
    """Rows by columns: each pair's evidence beyond chance, its contrast, and its variation.

    Ratings are standardised within each participant: to be together says more in a small pile.
    """
    share = together_share(piles.codes)
    spread = np.sqrt(share * (1 - share))
    scale = np.divide(1, spread, out=np.zeros(piles.m), where=spread > 0)
    together, apart = (1 - share) * scale, -share * scale
    pairs = _Pairs(piles, rows, columns)
    sums = [pairs.sums(together * side, apart * side) for side in (~bits, bits)]
    counts = [pairs.recorded(side) for side in (~bits, bits)]
    squares = pairs.sums(together**2, apart**2)
    count = np.maximum(counts[0] + counts[1], 1)
    contrast = sums[1] / np.maximum(counts[1], 1) - sums[0] / np.maximum(counts[0], 1)
    contrast *= np.sqrt(counts[0] * counts[1] / count)
    chance = (squares - (sums[0] + sums[1]) ** 2 / count) / count
    terms, itself = [contrast**2 - chance, contrast, squares + count], rows[:, None] == columns
    for term in terms:
        term[itself] = 0
    return terms


class _Pairs:
    """Sums over the participants, for some cards by some others."""

    def __init__(self, piles: Piles, rows: Array, columns: Array) -> None:
        x = indicators_of(piles)
        self._owners, self._is_whole = x.owners, piles.recorded.all()
        self._members, self._seen = x.members[rows], (x.seen[rows], x.seen[columns].T)
        self._others = x.members[columns].T.toarray(order="C")

    def sums(self, together: Array, apart: Array) -> Array:
        """Each pair's sum, over those who recorded it, of one of the participant's two values."""
        extra = (together - apart).astype(np.float32)[self._owners, None]
        return self._members @ (self._others * extra) + self.recorded(apart)

    def recorded(self, values: Array) -> Array:
        if self._is_whole:
            return np.array(values.sum(), np.float32)
        return (self._seen[0] * values.astype(np.float32)) @ self._seen[1]
