"""Groups of participants by what they sort on, whatever their number of piles."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.analysis.agreement import adjusted_rand
from engine.analysis.chance import against_chance
from engine.analysis.eigen import steady_signs
from engine.analysis.strategies.evidence import Evidence, share_something, weigh
from engine.analysis.strategies.fit import SMALLEST_GROUP, Grouping, Likeness, bearings, divide
from engine.analysis.verdict import Verdict
from engine.model.errors import NotEnoughData, PilewiseError
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage
from engine.model.settings import DEFAULT_SEED, Options
from engine.model.split import Split
from engine.model.tables import Table, make_table
from engine.model.text import counted, listed

MOST_GROUPS = 12
MOST_SUGGESTED = 6
# Short of these, simulated groups are often missed: people, cards in common, and their product.
ENOUGH_PEOPLE, ENOUGH_CARDS, ENOUGH_OF_BOTH = 12, 12, 500


@dataclass(frozen=True)
class StrategyOptions(Options):
    key: ClassVar[str] = "strategies"
    groups: int | None = None  # None asks for the suggested number
    seed: int = DEFAULT_SEED


@dataclass(frozen=True, eq=False)
class Suggestion:
    groupings: dict[int, Grouping]  # by the number of groups
    evidence: dict[int, Evidence]  # from two groups up
    chance: Verdict
    share_something: bool
    people: int
    cards: int  # that two people's sorts have in common, on average

    def doubt(self, count: int) -> str:
        """Why there are not that many distinct groups, or nothing."""
        if self.evidence[count].doubt or self.chance.is_clear:
            return self.evidence[count].doubt
        return "the sorts do not clearly agree more than random ones"

    @property
    def count(self) -> int:
        return max((count for count in self.evidence if not self.doubt(count)), default=1)

    @property
    def verdict(self) -> Verdict:
        if self.count > 1:
            found = self.groupings[self.count]
            *sizes, last = map(str, found.members.sum(axis=0).tolist())
            text = f"The sorts fall into {self.count} distinct groups"
            return Verdict("clear", f"{text}, of {', '.join(sizes)} and {last}.")
        if not self.evidence or self.people < 2 * SMALLEST_GROUP:
            least = f"that takes {2 * SMALLEST_GROUP} people"
            return Verdict(
                "unknown", f"The study is too small to tell if there are groups: {least}."
            )
        if self.chance.evidence == "none":
            return Verdict("none", f"{self.chance.text} They give no good reason for any group.")
        if self.share_something and self.evidence[2].is_suggestive:
            return Verdict(
                "weak",
                f"Possibly two groups: they share little, but {self.doubt(2)}. A single group "
                "sometimes looks like this, so confirm them with new participants. To see them, "
                "ask for 2 groups.",
            )
        text = (
            f"The data gives no good reason for more than one group. Split in two, {self.doubt(2)}."
        )
        enough_of_each = self.people >= ENOUGH_PEOPLE and self.cards >= ENOUGH_CARDS
        if enough_of_each and self.people * self.cards >= ENOUGH_OF_BOTH:
            return Verdict("none", text)
        return Verdict(
            "unknown",
            f"{text} But the study is too small to tell: with {self.people:,} people and "
            f"{counted(self.cards, 'card')} in common, real groups are often missed.",
        )

    def table(self) -> Table:
        rows = self.evidence.values()
        measures = {
            name: np.array([getattr(row, name) if row.people else np.nan for row in rows], float)
            for name in ("separation", "prominence", "overlap")
        }
        verdicts = [f"no: {doubt}" if doubt else "yes" for doubt in map(self.doubt, self.evidence)]
        return make_table({"groups": list(self.evidence), **measures, "distinct": verdicts})


@dataclass(frozen=True, eq=False)
class Strategies:
    participants: tuple[str, ...]
    pile_counts: Array
    grouping: Grouping
    asked: int | None
    suggestion: Suggestion
    positions: Array  # participants by two axes
    typicality: Array  # mean adjusted Rand with the other people of one's group
    noun: str

    @property
    def count(self) -> int:
        return self.grouping.count

    @property
    def group(self) -> Array:
        """From 1, largest first. 0 is atypical, unless a number of groups was asked for."""
        return np.where(self.grouping.atypical & (not self.asked), 0, self.grouping.groups + 1)

    @property
    def order(self) -> Array:
        """By group, the most typical first, and the atypical last."""
        found = self.grouping
        return np.lexsort([-self.typicality.round(9), found.groups, found.atypical])

    def names(self, chosen: Array) -> list[str]:
        return [self.participants[column] for column in np.flatnonzero(chosen)]

    def splits(self) -> list[Split]:
        """Each group against everyone else."""
        groups = range(self.count if self.count > 2 else self.count - 1)
        return [
            Split.from_bits(
                f"Group {g + 1} against the rest",
                self.group != g + 1,
                self.participants,
            )
            for g in groups
        ]

    @property
    def verdict(self) -> Verdict:
        return self.suggestion.verdict

    @property
    def notes(self) -> list[str]:
        notes = []
        if self.asked and self.count < self.asked:
            notes.append(f"These sorts allow only {counted(self.count, 'group')}.")
        elif self.count != self.suggestion.count:
            notes.append(f"You asked for {counted(self.count, 'group')}, so read them with care.")
        if odd := self.names(self.grouping.atypical):
            fate = "placed in the nearest group" if self.asked else "so in no group"
            notes.append(f"Atypical, and {fate}: {counted(len(odd), self.noun)} ({listed(odd)}).")
        return notes

    def table(self, firmness: Array | None = None) -> Table:
        return make_table(
            {
                "participant": self.participants,
                "group": self.group,
                **({} if firmness is None else {"firmness": firmness}),
                "typicality": self.typicality,
                "piles": self.pile_counts,
                "atypical": self.grouping.atypical,
            }
        )


@remembered
def likeness_of(piles: Piles, *, progress: Progress = no_progress) -> Likeness:
    piles.require(cards=3, participants=2)
    likeness = Likeness.of(piles.codes, piles.persons, progress)
    if not likeness.trust.any():
        raise NotEnoughData(
            "No two sorts can be compared. That takes two people who each put some of the "
            "same cards together, and some apart."
        )
    return likeness


@remembered
def suggest_groups(piles: Piles, seed: int, *, progress: Progress = no_progress) -> Suggestion:
    likeness = likeness_of(piles, progress=stage(progress, 0, 0.5))
    most = min(MOST_SUGGESTED, max(1, piles.people // SMALLEST_GROUP))
    groupings, evidence = {}, {}
    for count in range(1, most + 1):
        progress(0.5 + 0.3 * (count - 1) / most)
        groupings[count] = divide(likeness, count, np.random.default_rng(seed))
        if count > 1:
            evidence[count] = weigh(likeness, groupings[count])
    chance = against_chance(piles, progress=stage(progress, 0.8, 1))
    seen = piles.recorded.astype(np.float32)
    cards = round(float((seen.T @ seen)[piles.persons[:, None] != piles.persons].mean()))
    return Suggestion(groupings, evidence, chance, share_something(likeness), piles.people, cards)


@remembered
def find_strategies(
    piles: Piles, options: StrategyOptions = StrategyOptions(), *, progress: Progress = no_progress
) -> Strategies:
    """Groups of participants who sort alike: as many as `options` asks for, or as are evident."""
    if options.groups is not None and not 1 <= options.groups <= MOST_GROUPS:
        raise PilewiseError(f"The number of groups is 1 to {MOST_GROUPS}, not {options.groups}.")
    piles.require(cards=3, participants=max(2, options.groups or 0))
    suggestion = suggest_groups(piles, options.seed, progress=stage(progress, 0, 0.7))
    likeness, count = likeness_of(piles), options.groups or suggestion.count
    grouping = suggestion.groupings.get(count) or divide(
        likeness, count, np.random.default_rng(options.seed)
    )
    return Strategies(
        piles.participants,
        piles.pile_counts,
        grouping,
        options.groups,
        suggestion,
        _positions(likeness, grouping),
        _typicality(piles, grouping, stage(progress, 0.7, 1)),
        piles.noun,
    )


def _typicality(piles: Piles, grouping: Grouping, progress: Progress) -> Array:
    """Association would not do: someone who leaves nearly every card alone subdivides everyone."""
    values = adjusted_rand(piles, progress=progress).values
    peers = grouping.members.T[grouping.groups] & (piles.persons[:, None] != piles.persons)
    peers &= ~np.isnan(values)
    return np.where(peers, values, 0).sum(axis=1) / np.maximum(1, peers.sum(axis=1))


def _positions(likeness: Likeness, grouping: Grouping) -> Array:
    """The plane in which the typical participants' bearings differ most."""
    points = bearings(likeness.loadings(max(3, grouping.count)))
    points = np.pad(points - points[~grouping.atypical].mean(axis=0), ((0, 0), (0, 1)))
    typical = points[~grouping.atypical]
    points[~likeness.trust.any(axis=1)] = 0  # one pile, say, points in no direction
    plane = points @ np.linalg.eigh(typical.T @ typical)[1][:, :-3:-1]
    return plane * steady_signs(plane)
