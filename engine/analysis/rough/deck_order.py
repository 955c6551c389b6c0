"""The cards in order of how much a small deck needs them to tell two classes apart.

A deck is worth the share of its ratings' variation that lies between the classes, beyond chance.
The plain sum of its pairs' evidence would not do: that picks a clump of near-identical cards which
a few people happened to keep together, and such a deck does worse than a random one.
"""

import numpy as np

from engine.analysis.indicators import indicator_blocks, pile_owners, together_share
from engine.model.piles import Array, Piles
from engine.model.progress import Progress, no_progress, stage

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


def random_order(cards: int, kinds: Kinds, random: np.random.Generator) -> Array:
    if not kinds:
        return random.permutation(cards)
    balance, worth = Balance(kinds, cards), random.random(cards)
    return np.array([balance.drop(worth) for _ in range(cards)])[::-1]


def order_cards(
    piles: Piles, bits: Array, progress: Progress = no_progress, kinds: Kinds = ()
) -> Array:
    """Keep dropping the card that leaves the best deck; the last to go come first."""
    terms = pair_terms(piles, bits, stage(progress, 0, 0.8))
    held = np.array([term.sum(axis=1, dtype=float) for term in terms])
    totals, order = held.sum(axis=1), np.empty(piles.n, int)
    balance = Balance(kinds, piles.n)
    for left in range(piles.n - 1, -1, -1):
        evidence, contrast, variation = totals[:, None] - 2 * held
        # A contrast that all the pairs share cannot be seen from within the deck.
        worth = (evidence - contrast**2 / max(1, left * (left - 1))) / np.maximum(variation, 1)
        order[left] = card = balance.drop(worth)
        totals -= 2 * held[:, card]
        held -= [term[card] for term in terms]
        progress(1 - 0.2 * left / piles.n)
    return order


def pair_terms(piles: Piles, bits: Array, progress: Progress = no_progress) -> list[Array]:
    """For each pair: its evidence beyond chance, the classes' contrast, and its variation.

    Ratings are standardised within each participant: to be together says more in a small pile.
    """
    share = together_share(piles.codes)
    spread = np.sqrt(share * (1 - share))
    scale = np.divide(1, spread, out=np.zeros(piles.m), where=spread > 0)
    together, apart = (1 - share) * scale, -share * scale
    sums, counts = [], []
    for side in (~bits, bits):
        people = piles.subset(columns=side)
        sums.append(_pair_sums(people, together[side], apart[side]))
        counts.append(_recorded_sums(people, np.ones(people.m)))
        progress(len(sums) / 4)
    squares = _pair_sums(piles, together**2, apart**2)
    count = np.maximum(counts[0] + counts[1], 1)
    contrast = sums[1] / np.maximum(counts[1], 1) - sums[0] / np.maximum(counts[0], 1)
    contrast *= np.sqrt(counts[0] * counts[1] / count)
    chance = (squares - (sums[0] + sums[1]) ** 2 / count) / count
    terms = [contrast**2 - chance, contrast, squares + count]
    for term in terms:
        np.fill_diagonal(term, 0)
    return terms


def _pair_sums(piles: Piles, together: Array, apart: Array) -> Array:
    """Each pair's sum, over those who recorded it, of one of the participant's two values."""
    total = np.zeros((piles.n, piles.n), np.float32) + _recorded_sums(piles, apart)
    extra = (together - apart).astype(np.float32)[pile_owners(piles)]
    for part, members in indicator_blocks(piles):
        total += (members.T * extra[part]) @ members.astype(np.float32)
    return total


def _recorded_sums(piles: Piles, values: Array) -> Array:
    if piles.recorded.all():
        return np.array(values.sum(), np.float32)
    recorded = piles.recorded.astype(np.float32)
    return (recorded * values.astype(np.float32)) @ recorded.T
