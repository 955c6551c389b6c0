"""A closer look at the groups: how firm they are, and what each one sorts on."""

from dataclasses import dataclass, replace

import numpy as np

from engine.analysis.centred import Indicators, indicators_of
from engine.analysis.clusters.consensus_piles import ConsensusPiles, consensus_piles
from engine.analysis.clusters.pile_labels import labels_text, pile_labels
from engine.analysis.maps.chosen import chosen_map
from engine.analysis.maps.mca import CardMap, MapOptions
from engine.analysis.strategies.fit import Likeness, divide
from engine.analysis.strategies.groups import Strategies, StrategyOptions, find_strategies
from engine.model.errors import NotEnoughData
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage
from engine.model.study import Merges
from engine.model.tables import Table, make_table

KEPT_SHARE = 0.8  # of the cards, and of the participants
LARGEST_PANEL = 60  # comparing everyone with everyone, again and again, would take minutes
MOST_DRAWS, FEWEST_DRAWS = 50, 20  # per participant
TELLING_PAIRS, BLOCK_PAIRS = 50, 500_000


@remembered
def firmness_of(
    piles: Piles, options: StrategyOptions = StrategyOptions(), *, progress: Progress = no_progress
) -> Array:
    """How often each person lands in their group again, with some cards and people left out."""
    grouping = find_strategies(piles, options, progress=stage(progress, 0, 0.2)).grouping
    if grouping.count == 1:
        return np.full(piles.m, np.nan)
    random = np.random.default_rng(options.seed)
    share = min(KEPT_SHARE, max(LARGEST_PANEL, 15 * grouping.count) / piles.m)
    rounds = round((MOST_DRAWS if share == KEPT_SHARE else FEWEST_DRAWS) / share)
    members = [np.unique(piles.persons[grouping.groups == g]) for g in range(grouping.count)]
    first_sorts = np.unique(piles.persons, return_index=True)[1]
    drawn, stayed = np.zeros((2, piles.m))
    for done in range(rounds):
        progress(0.2 + 0.8 * done / rounds)
        # From each group, those drawn least so far; never so few that the group must vanish.
        turn = drawn[first_sorts] + random.random(piles.people)
        chosen = [own[np.argsort(turn[own])[: max(4, round(share * len(own)))]] for own in members]
        people = np.flatnonzero(np.isin(piles.persons, np.concatenate(chosen)))
        cards = random.permutation(piles.n)[: max(3, round(KEPT_SHARE * piles.n))]
        likeness = Likeness.of(piles.codes[np.ix_(cards, people)], piles.persons[people])
        found = divide(likeness, grouping.count, random)
        drawn[people] += 1
        stayed[people] += _agrees(found.groups, grouping.groups[people], grouping.count)
    return stayed / drawn


def _agrees(found: Array, original: Array, count: int) -> Array:
    """Groups come back under other numbers, so match them first, largest overlap first."""
    overlap = np.bincount(found * count + original, minlength=count**2).reshape(count, count)
    renamed = np.empty(count, int)
    for _ in range(count):
        new, old = divmod(overlap.argmax(), count)
        renamed[new] = old
        overlap[new] = overlap[:, old] = -1
    return renamed[found] == original


@dataclass(frozen=True, eq=False)
class TellingPairs:
    """The pairs on which one group differs most from the others, most telling first."""

    pairs: list[tuple[str, str]]
    inside: Array  # the pair's similarity within the group
    outside: Array

    def table(self) -> Table:
        return make_table(
            {
                "card": [first for first, _ in self.pairs],
                "other card": [second for _, second in self.pairs],
                "more often": np.where(self.inside > self.outside, "together", "apart"),
                "here": self.inside,
                "elsewhere": self.outside,
            }
        )


def group_map(
    piles: Piles,
    strategies: Strategies,
    group: int,
    options: MapOptions = MapOptions(),
    *,
    progress: Progress = no_progress,
) -> CardMap:
    """`group` counts from 0. The atypical stay out."""
    own = piles.subset(columns=strategies.grouping.members[:, group])
    return chosen_map(own, replace(options, axes=2), progress=progress)


@dataclass(frozen=True, eq=False)
class GroupPiles:
    consensus: ConsensusPiles
    labels: str  # a sentence, or nothing where its piles have none


def group_piles(
    piles: Piles,
    strategies: Strategies,
    group: int,
    merges: Merges = (),
    *,
    progress: Progress = no_progress,
) -> GroupPiles:
    own = piles.subset(columns=strategies.grouping.members[:, group])
    common = [(label.text, label.participants) for label in pile_labels(own, merges)]
    labels = f"Its commonest labels: {labels_text(common, 10)}." if common else ""
    return GroupPiles(
        consensus_piles(own, resample=False, merged_labels=merges, progress=progress), labels
    )


def telling_pairs(
    piles: Piles, strategies: Strategies, group: int, *, progress: Progress = no_progress
) -> TellingPairs:
    if strategies.count == 1:
        raise NotEnoughData("With one group, there is no other to tell it from.")
    own = strategies.grouping.members[:, group]
    others = ~own & ~strategies.grouping.atypical
    x, best = indicators_of(piles), np.zeros((4, 0))  # rows of scores, cells, and both shares
    for rows in np.array_split(np.arange(piles.n), 1 + piles.n**2 // BLOCK_PAIRS):
        progress(rows[0] / piles.n)
        (here, one), (there, other) = (_shares(x, rows, side) for side in (own, others))
        # The difference in similarity, shrunk so that a pair which few people recorded cannot lead.
        known = np.minimum(one, other)
        scores = np.triu(np.abs(here - there) * known / (known + 2), rows[0] + 1).ravel()
        least = (
            np.partition(scores, -TELLING_PAIRS)[-TELLING_PAIRS]
            if scores[TELLING_PAIRS:].size
            else 0
        )
        cells = np.flatnonzero(scores >= max(least, 1e-6))
        found = scores[cells], cells + rows[0] * piles.n, here.flat[cells], there.flat[cells]
        best = np.hstack([best, found])
        best = best[:, np.argsort(-best[0], kind="stable")[:TELLING_PAIRS]]
    pairs = [divmod(int(cell), piles.n) for cell in best[1]]
    return TellingPairs([(piles.cards[i], piles.cards[j]) for i, j in pairs], best[2], best[3])


def _shares(x: Indicators, rows: Array, sorts: Array) -> tuple[Array, Array]:
    """Some cards by all: how many of these sorts have them together, as a share of how many can."""
    together = (x.members @ (x.members[rows].toarray() * sorts[x.owners]).T).T
    recorded = (x.seen[rows] * sorts) @ x.seen.T
    return together / np.maximum(1, recorded, dtype=float), recorded
