"""Pairs ranked by importance, which Hepting and Almestadi take to be their vector's support."""

from dataclasses import dataclass

import numpy as np

from engine.analysis.vectors.bits import ones_in
from engine.analysis.vectors.pair_vectors import cards_of_pairs, rate_pairs
from engine.analysis.vectors.support import find_pool
from engine.model.errors import NotEnoughData
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage
from engine.model.tables import Table, make_table

MOST_PAIRS = 1_000
# Unknowns count half each way, so a pair that few recorded would look well balanced.
MOST_UNKNOWN = 0.1
MEANING = (
    "A pair's importance is its vector's support: it is high if the pair divides the sorts evenly, "
    "and as other pairs do."
)


@dataclass(frozen=True, eq=False)
class ImportantPairs:
    """The most important first; ties in the deck's order."""

    cards: tuple[str, ...]
    first: Array
    second: Array
    importance: Array
    together: Array
    apart: Array
    skipped: int

    @property
    def notes(self) -> list[str]:
        why = f"since over {MOST_UNKNOWN:.0%} of the sorts lack them"
        return [f"Pairs not ranked, {why}: {self.skipped:,}."] if self.skipped else []

    def table(self) -> Table:
        cards = np.array(self.cards, object)
        return make_table(
            {
                "card": cards[self.first],
                "other card": cards[self.second],
                "rank": np.arange(1, len(self.first) + 1),
                "importance": self.importance,
                "together": self.together,
                "apart": self.apart,
            }
        )


@remembered
def important_pairs(
    piles: Piles, pool: str = "observed", *, progress: Progress = no_progress
) -> ImportantPairs:
    members = find_pool(piles, pool, progress=stage(progress, 0, 0.5))
    best, skipped = np.zeros((4, 0)), 0  # rows of places, supports, ratings apart and unknowns
    for start, pairs in rate_pairs(piles, stage(progress, 0.5, 1)):
        unknowns = ones_in(pairs.unknown)
        rows = np.flatnonzero(unknowns <= MOST_UNKNOWN * piles.m)
        skipped += len(unknowns) - len(rows)
        support = members.support(pairs.apart[rows], unknown=pairs.unknown[rows])
        if best.shape[1] == MOST_PAIRS:
            rows, support = rows[support > best[1, -1]], support[support > best[1, -1]]
        best = np.hstack(
            [best, [start + rows, support, ones_in(pairs.apart[rows]), unknowns[rows]]]
        )
        best = best[:, np.argsort(-best[1], kind="stable")[:MOST_PAIRS]]
    if not best.size:
        raise NotEnoughData(
            f"Ranking pairs needs some that {1 - MOST_UNKNOWN:.0%} of the sorts recorded."
        )
    places, _, apart, unknowns = best.astype(int)
    together = piles.m - unknowns - apart
    return ImportantPairs(
        piles.cards, *cards_of_pairs(places, piles.n), best[1], together, apart, skipped
    )
