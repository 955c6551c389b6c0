"""How often each pair of cards was put together."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from engine.analysis.indicators import indicator_blocks
from engine.model.piles import Array, Piles, read_only, remembered
from engine.model.progress import Progress, no_progress
from engine.model.settings import Options
from engine.model.tables import Table, square_table

VERDICTS = ("unlike", "disputed", "alike")


@dataclass(frozen=True)
class PairOptions(Options):
    key: ClassVar[str] = "pairs"
    view: str = "similarity"  # or counts, three-way, participant
    clustered: bool = True
    unlike_below: float = 0.4
    alike_above: float = 0.6
    participant: str = ""  # the key of a sort
    by: str = ""  # an attribute of the cards, to order them by before all else


@dataclass(frozen=True, eq=False)
class PairCounts:
    """Card-by-card counts of participants."""

    cards: tuple[str, ...]
    participants: int
    together: Array
    recorded: Array  # who recorded both cards

    @property
    def apart(self) -> Array:
        return self.recorded - self.together

    @property
    def unrecorded(self) -> Array:
        return self.participants - self.recorded

    @cached_property
    def similarity(self) -> Array:
        """NaN where nobody recorded both cards."""
        return read_only(shares_of(self.together, self.recorded, "d"))

    def verdicts(self, unlike_below: float, alike_above: float) -> Array:
        """Indices into VERDICTS, and NaN where similarity is."""
        similarity = self.similarity
        verdict = np.float32(1) + (similarity > alike_above) - (similarity < unlike_below)
        verdict[self.recorded == 0] = np.nan
        return verdict

    def table(self, counts: bool = False) -> Table:
        return square_table("card", self.cards, self.together if counts else self.similarity)


def shares_of(together: Array, recorded: Array, dtype: str) -> Array:
    undefined = np.full(together.shape, np.nan, dtype)
    return np.divide(together, recorded, undefined, where=recorded > 0, dtype=dtype)


@remembered
def count_pairs(piles: Piles, *, progress: Progress = no_progress) -> PairCounts:
    """For every pair of cards, how many sorts recorded both, and how many put them together."""
    piles.require()
    together = np.zeros((piles.n, piles.n), np.int16)
    for part, block in indicator_blocks(piles):
        members = block.astype(np.float32)
        np.add(together, members.T @ members, together, casting="unsafe")  # whole numbers, exactly
        progress(part.stop / piles.pile_counts.sum())
    if piles.recorded.all():
        recorded = np.broadcast_to(np.int16(piles.m), together.shape)
    else:
        seen = piles.recorded.astype(np.float32)
        recorded = (seen @ seen.T).astype(np.int16)
    return PairCounts(piles.cards, piles.m, together, recorded)


def who_joined(piles: Piles, first: str, second: str) -> tuple[list[str], list[str], list[str]]:
    """Who put two cards together, who put them apart, and who left either unrecorded."""
    a, b = piles.codes[piles.row[first]], piles.codes[piles.row[second]]
    known, people = (a >= 0) & (b >= 0), np.array(piles.participants, object)
    return list(people[known & (a == b)]), list(people[known & (a != b)]), list(people[~known])


def companions(piles: Piles, card: str, most: int = 5) -> list[tuple[str, int]]:
    """The cards that it was most often with, and how often."""
    own = piles.codes[piles.row[card]]
    together = ((piles.codes == own) & (own >= 0)).sum(axis=1)
    together[piles.row[card]] = 0
    best = np.argsort(-together, kind="stable")[:most]
    return [(piles.cards[row], int(together[row])) for row in best if together[row]]
