"""The consensus sort (Courcoux, Faye and Qannari), and how well its piles bear resampling."""

from dataclasses import dataclass

import numpy as np

from engine.analysis.clusters.climbing import Climber, Partition
from engine.analysis.indicators import own_order
from engine.analysis.resampling import bootstrap, people_among
from engine.analysis.scope import linked_parts
from engine.model.errors import NotEnoughData, TooLarge
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage
from engine.model.settings import DEFAULT_SEED
from engine.model.tables import Table, make_table
from engine.model.text import listed

MOST_TABLE_CELLS = 30_000_000
STABILITY_RESAMPLES = 100
FEWEST_TO_RESAMPLE = 5
TOO_FEW_TO_RESAMPLE = f"Stability needs the sorts of at least {FEWEST_TO_RESAMPLE} people."


@dataclass(frozen=True, eq=False)
class Consensus:
    cards: tuple[str, ...]
    pile: Array  # per card, from 0 by first appearance; -1 where nothing is known of it
    mean_adjusted_rand: float

    @property
    def count(self) -> int:
        return int(self.pile.max()) + 1

    def members(self, pile: int) -> list[str]:
        return [self.cards[row] for row in np.flatnonzero(self.pile == pile)]

    def numbers(self) -> list[int | None]:
        """Each card's pile as users see it."""
        return [pile + 1 or None for pile in self.pile.tolist()]

    def notes(self) -> list[str]:
        unseen = self.members(-1)
        return [f"In no pile, since nobody recorded them: {listed(unseen)}."] if unseen else []

    def table(self) -> Table:
        return make_table({"card": self.cards, "pile": np.array(self.numbers(), object)})


@dataclass(frozen=True, eq=False)
class Stability:
    """The figures run from 0 to 1."""

    piles: Array  # the mean Jaccard index with the most similar pile of a resample's consensus
    cards: Array  # how often the card is in that most similar pile; NaN for a card in no pile


@remembered
def consensus(
    piles: Piles, seed: int = DEFAULT_SEED, *, progress: Progress = no_progress
) -> Consensus:
    rows, usable = _comparable(piles)
    climber, random = Climber(usable, np.ones(usable.m)), np.random.default_rng(seed)
    starts, kicks = _effort(usable)
    found = []
    for start in _starts(climber, usable, starts):
        found.append(climber.climb(start))
        progress(len(found) / (starts + kicks + 2))
    best = max(found, key=lambda partition: partition.score)
    for done in range(kicks):
        trial = climber.climb(climber.partition(_kicked(best, usable, random)))
        best = trial if trial.score > best.score + 1e-12 else best
        progress((starts + done) / (starts + kicks))
    best = climber.polish(best)
    pile = np.full(piles.n, -1)
    pile[rows] = _parted(best.groups, usable)
    pile[pile >= 0] = _by_first_appearance(pile[pile >= 0])
    return Consensus(piles.cards, pile, best.score)


@remembered
def consensus_with(
    piles: Piles, count: int, seed: int = DEFAULT_SEED, *, progress: Progress = no_progress
) -> Consensus:
    """The best that has so many piles, or one for each card if they are fewer."""
    free = consensus(piles, seed, progress=stage(progress, 0, 0.3))
    rows, usable = _comparable(piles)
    if (count := max(1, min(count, len(rows)))) == free.count:
        return free
    climber, random = Climber(usable, np.ones(usable.m)), np.random.default_rng(seed)
    starts, kicks = _effort(usable)
    waiting = [climber.partition(free.pile[rows]), *_starts(climber, usable, starts)]
    best = climber.settle(climber.with_count(waiting.pop(), count))
    for done in range(len(waiting) + kicks):
        progress(0.3 + 0.7 * done / (starts + kicks))
        start = waiting.pop() if waiting else climber.partition(_kicked(best, usable, random))
        rival = climber.settle(climber.with_count(start, count))
        best = max(best, rival, key=lambda partition: round(partition.score, 12))
    pile = np.full(piles.n, -1)
    pile[rows] = best.groups
    pile[pile >= 0] = _by_first_appearance(pile[pile >= 0])
    return Consensus(piles.cards, pile, best.score)


@remembered
def stability(
    piles: Piles, seed: int = DEFAULT_SEED, *, progress: Progress = no_progress
) -> Stability | None:
    """Hennig's cluster-wise bootstrap, over participants. None where they are too few."""
    rows, usable = _comparable(piles)
    if usable.people < FEWEST_TO_RESAMPLE:
        return None
    groups, random = consensus(piles, seed).pile[rows], np.random.default_rng(seed)
    count = groups.max() + 1
    jaccard, stayed, present = np.zeros(count), np.zeros(len(rows)), np.zeros(len(rows))
    for done, times in enumerate(bootstrap(usable, STABILITY_RESAMPLES, random)):
        drawn = np.flatnonzero(times)
        seen = usable.recorded[:, drawn].any(axis=1)
        resample = usable.subset(None if seen.all() else seen, drawn)
        climber = Climber(resample, times[drawn])
        # Starting from the consensus alone would flatter it, since a climb stays close to home.
        starts = groups[seen], resample.codes[:, random.integers(resample.m)] + 1
        climbs = (climber.climb(climber.partition(start.astype(int))) for start in starts)
        other = max(climbs, key=lambda partition: partition.score).groups
        common = np.zeros((count, other.max() + 1))
        np.add.at(common, (groups[seen], other), 1)
        overlap = common / (common.sum(axis=1)[:, None] + common.sum(axis=0) - common)
        jaccard += overlap.max(axis=1)
        stayed[seen] += overlap.argmax(axis=1)[groups[seen]] == other
        present += seen
        progress(done / STABILITY_RESAMPLES)
    cards = np.full(piles.n, np.nan)
    cards[rows] = stayed / np.maximum(1, present)
    # A pile that the same two people saw comes back whenever either of them is drawn.
    recorders = people_among(usable, usable.recorded)
    is_seen = [np.median(recorders[groups == pile]) >= FEWEST_TO_RESAMPLE for pile in range(count)]
    return Stability(np.where(is_seen, jaccard / STABILITY_RESAMPLES, np.nan), cards)


def _comparable(piles: Piles) -> tuple[Array, Piles]:
    """The participants who recorded a pair, and the rows of the cards that they recorded.

    Cards and piles are put in an order of their own, so that the deck's cannot steer the search.
    """
    piles.require()
    people = piles.recorded.sum(axis=0) > 1
    if not people.any():
        raise NotEnoughData("Nobody recorded two cards, so there is no consensus to find.")
    if (cells := piles.pile_counts.max() * piles.pile_counts.sum()) > MOST_TABLE_CELLS:
        raise TooLarge(
            "The consensus needs the most piles in one sort, times the piles in all sorts, to be "
            f"at most {MOST_TABLE_CELLS:,}. Here it is {cells:,}."
        )
    rows = own_order(piles)
    rows = rows[piles.recorded[rows][:, people].any(axis=1)]
    codes = piles.codes[rows][:, people]
    for sort in codes.T:
        sort[sort >= 0] = _by_first_appearance(sort[sort >= 0])
    return rows, Piles.renumbered(codes, persons=piles.persons[people])


def _by_first_appearance(groups: Array) -> Array:
    _, first, numbers = np.unique(groups, return_index=True, return_inverse=True)
    return first.argsort().argsort()[numbers]


def _parted(groups: Array, piles: Piles) -> Array:
    """The score is blind to joining cards that nobody saw together, so take such piles apart."""
    parted, fresh = np.arange(piles.n), piles.n
    for group in np.unique(groups):
        members = np.flatnonzero(groups == group)
        for rows, _ in linked_parts(piles.recorded[members]):
            parted[members[rows]], fresh = fresh, fresh + 1
    return parted


def _effort(piles: Piles) -> tuple[int, int]:
    """How many starts and kicks. It depends on size, never on time, so that results repeat."""
    return (8, 40) if piles.codes.size < 30_000 else (4, 12)


def _starts(climber: Climber, piles: Piles, count: int) -> list[Partition]:
    """The sorts that agree best with the rest, among as many as can be scored quickly."""
    sample = piles.codes.T[:: -(-piles.m // 100)].astype(int)
    scores = [-climber.partition(sort + 1).score for sort in sample]
    return [climber.partition(sample[index] + 1) for index in np.argsort(scores)[:count]]


def _kicked(best: Partition, piles: Piles, random: np.random.Generator) -> Array:
    """A change too large for the climb to find: impose someone's pile, or share out a group."""
    groups, card = best.groups.copy(), random.integers(piles.n)
    sort = piles.codes[:, random.choice(np.flatnonzero(piles.recorded[card]))]
    own = groups == groups[card]
    match random.integers(3):
        case 0:
            groups[sort == sort[card]] = len(best.table)
        case 1:
            groups[own] = len(best.table) + sort[own]
        case _:
            groups[own] = random.choice(groups, own.sum())
    return groups
