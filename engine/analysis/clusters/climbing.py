"""Local search for the partition with the highest mean adjusted Rand with the participants."""

from dataclasses import dataclass

import numpy as np

from engine.analysis.centred import Indicators
from engine.analysis.indicators import pile_numbers
from engine.model.piles import Array, Piles

SMALLEST_GAIN = 1e-12
# In a deck this large, one card hardly changes the slopes, so they tell what its move would gain.
MANY_CARDS = 150
SLIGHT_STEP = 3e-4  # of the score; after such a step, a large deck's climb has little left to gain


@dataclass(frozen=True, eq=False)
class Partition:
    """The last group is always empty, so that a card can leave for a new one."""

    groups: Array  # per card
    table: Array  # groups by piles; the last column, for unrecorded cards, is 0
    seen: Array  # groups by participants: how many cards each recorded
    agreeing: Array  # per participant, the pairs that both put together
    joined: Array  # per participant, the recorded pairs that this partition puts together
    score: float


class Climber:
    """`weights` says how much each participant counts. Each must have recorded two cards."""

    def __init__(self, piles: Piles, weights: Array) -> None:
        self.weights = weights / weights.sum()
        self.x = Indicators(piles, np.float32)
        self.owners, sizes = self.x.owners, self.x.sizes
        self.numbers = pile_numbers(piles) % (len(sizes) + 1)
        self.starts = np.searchsorted(self.owners, np.arange(piles.m))
        self.recorded = piles.recorded.astype(float)
        counts = self.recorded.sum(axis=0)
        self.own = np.bincount(self.owners, sizes * (sizes - 1) / 2)
        self.chance = self.own / (counts * (counts - 1) / 2)

    def partition(self, groups: Array) -> Partition:
        groups = (np.cumsum(np.bincount(groups) > 0) - 1)[groups]
        height, width = groups.max() + 2, len(self.owners) + 1
        cells = (self.numbers + (groups * width)[:, None]).ravel()
        table = np.bincount(cells, minlength=height * width).reshape(height, width)
        return self._scored(groups, table)

    def _moved(self, now: Partition, cards: Array, targets: Array) -> Partition:
        """Only the cards that move are counted again, unless a group comes or goes."""
        groups, count = now.groups.copy(), len(now.table) - 1
        groups[cards] = targets
        if targets.max() >= count or not np.bincount(groups, minlength=count).all():
            return self.partition(groups)
        table, numbers = now.table.copy(), self.numbers[cards]
        for own, change in ((targets, 1), (now.groups[cards], -1)):
            np.add.at(table.ravel(), (numbers + (own * table.shape[1])[:, None]).ravel(), change)
        return self._scored(groups, table)

    def _scored(self, groups: Array, table: Array) -> Partition:
        table[:, -1] = 0
        seen = np.add.reduceat(table, self.starts, axis=1)
        counts = seen.sum(axis=0)
        agreeing = (np.add.reduceat(np.einsum("ij,ij->j", table, table), self.starts) - counts) / 2
        joined = (np.einsum("ij,ij->j", seen, seen) - counts) / 2
        return Partition(groups, table, seen, agreeing, joined, float(self.score(agreeing, joined)))

    def climb(self, now: Partition) -> Partition:
        """Move cards and merge groups for as long as it helps."""
        is_large, is_spent = len(now.groups) >= MANY_CARDS, False
        while True:
            better = None
            if not is_spent:
                targets, gains = self._likeliest_moves(now)
                better = self._move(now, targets, gains if is_large else None)
            if not (better := better or self._merge(now)):
                return now
            is_spent = is_large and better.score - now.score < SLIGHT_STEP * abs(now.score)
            now = better

    def polish(self, now: Partition) -> Partition:
        """Go on until no move of one card helps, which `climb` only nearly ensures."""
        while True:
            everywhere = (np.full_like(now.groups, group) for group in range(len(now.table)))
            better = self._move(now, np.argmax([self._gains(now, to) for to in everywhere], axis=0))
            if not better:
                return now
            now = self.climb(better)

    def settle(self, now: Partition) -> Partition:
        """Move cards for as long as it helps, but keep the number of groups."""
        count = len(now.table) - 1
        while True:
            gains = np.array([self._gains(now, np.full_like(now.groups, g)) for g in range(count)])
            targets, by_gain = gains.argmax(axis=0), np.argsort(gains.max(axis=0), kind="stable")
            # Of each group, the card with least to gain stays, so that no group can vanish.
            staying = by_gain[np.unique(now.groups[by_gain], return_index=True)[1]]
            targets[staying] = now.groups[staying]
            if not (better := self._move(now, targets)):
                return now
            now = better

    def with_count(self, now: Partition, count: int) -> Partition:
        """Merge the likeliest groups, or part off the worst cards, until there are so many."""
        while len(now.table) - 1 > count:
            now = self._merged(now)
        while (new := len(now.table) - 1) < count:
            gains = self._gains(now, np.full_like(now.groups, new))
            gains[np.bincount(now.groups)[now.groups] == 1] = -np.inf
            now = self.partition(np.where(np.arange(len(gains)) == gains.argmax(), new, now.groups))
        return now

    def score(self, agreeing: Array, joined: Array) -> Array:
        """Adjusted Rand is 1 - disagreeing pairs / those expected by chance. Worked in place."""
        expected = joined * (1 - 2 * self.chance)
        expected += self.own
        # Under a half, both made one pile or both left every card alone, and no pair disagrees.
        np.maximum(expected, 0.5, out=expected)
        disagreeing: Array = joined + self.own
        disagreeing -= agreeing
        disagreeing -= agreeing
        disagreeing /= expected
        return 1 - disagreeing @ self.weights

    def _slopes(self, now: Partition) -> tuple[Array, Array]:
        """What one more agreeing pair adds to the score, and one more joined pair takes away."""
        expected = now.joined * self.chance
        room = np.maximum(0.5, (now.joined + self.own) / 2 - expected)
        index = (now.agreeing - expected) / room
        reward = self.weights / room
        return reward, reward * (self.chance + index * (0.5 - self.chance))

    def _likeliest_moves(self, now: Partition) -> tuple[Array, Array]:
        """Each card's best other group, and what it would gain there, judged by the slopes."""
        reward, cost = self._slopes(now)
        pull = self.x.members @ (now.table[:, :-1] * reward[self.owners]).T.astype("f", order="C")
        pull -= self.x.seen @ (now.seen * cost).T.astype("f")
        cards = np.arange(len(pull))
        staying = pull[cards, now.groups] - self.x.seen @ (reward - cost).astype("f")
        pull[cards, now.groups] = -np.inf
        targets = pull.argmax(axis=1)
        return targets, pull[cards, targets] - staying

    def _gains(self, now: Partition, targets: Array) -> Array:
        """Exactly what each card would add by moving to its target, if it alone moved."""
        cells, width = now.table.ravel(), now.table.shape[1]
        agreeing = cells.take(self.numbers + (targets * width)[:, None])
        agreeing -= cells.take(self.numbers + (now.groups * width)[:, None])
        joined = (now.seen[targets] - now.seen[now.groups] + 1) * self.recorded
        score = self.score(now.agreeing + self.recorded + agreeing, now.joined + joined)
        return np.where(targets == now.groups, 0, score - now.score)

    def _move(self, now: Partition, targets: Array, gains: Array | None = None) -> Partition | None:
        """Move all the cards that gain or, where they get in each other's way, the best of them."""
        gains = self._gains(now, targets) if gains is None else gains
        movers = np.flatnonzero(gains > SMALLEST_GAIN)
        movers = movers[np.argsort(-gains[movers], kind="stable")]
        # Cards that leave for a new group each get their own.
        leaving = targets == len(now.table) - 1
        targets = targets + leaving * (np.cumsum(leaving) - 1)
        while len(movers):
            if (
                after := self._moved(now, movers, targets[movers])
            ).score > now.score + SMALLEST_GAIN / 2:
                return after
            movers = movers[: len(movers) // 2]
        return None

    def _merge(self, now: Partition) -> Partition | None:
        after = self._merged(now)
        return after if after.score > now.score + SMALLEST_GAIN else None

    def _merged(self, now: Partition) -> Partition:
        """With the two groups that the slopes favour made one."""
        reward, cost = self._slopes(now)
        table, seen = now.table[:-1, :-1].astype(float), now.seen[:-1].astype(float)
        pull = (table * reward[self.owners]) @ table.T - (seen * cost) @ seen.T
        np.fill_diagonal(pull, -np.inf)
        first, second = divmod(int(pull.argmax()), len(pull))
        return self.partition(np.where(now.groups == second, first, now.groups))


def mean_adjusted_rand(piles: Piles, groups: Array) -> float:
    """Between the sorts and a partition, without the cards whose group is -1. NaN if none are."""
    placed = groups >= 0
    usable = piles.recorded[placed].sum(axis=0) > 1
    if not usable.any():
        return np.nan
    own = piles if placed.all() and usable.all() else piles.subset(placed, usable)
    return Climber(own, np.ones(own.m)).partition(groups[placed]).score
