"""Groups of participants by what they sort on, whatever their number of piles."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.analysis.eigen import steady_signs
from engine.analysis.strategies.evidence import Evidence, weigh
from engine.analysis.strategies.fit import SMALLEST_GROUP, Grouping, Likeness, bearings, divide
from engine.model.errors import NotEnoughData, PilewiseError
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage
from engine.model.settings import DEFAULT_SEED, Options
from engine.model.split import Split
from engine.model.tables import Table, make_table
from engine.model.text import counted, listed

MOST_GROUPS = 12
MOST_SUGGESTED = 6


@dataclass(frozen=True)
class StrategyOptions(Options):
    key: ClassVar[str] = "strategies"
    groups: int | None = None  # None asks for the suggested number
    seed: int = DEFAULT_SEED


@dataclass(frozen=True, eq=False)
class Suggestion:
    groupings: dict[int, Grouping]  # by the number of groups
    evidence: dict[int, Evidence]  # from two groups up

    @property
    def count(self) -> int:
        return max((k for k, evidence in self.evidence.items() if not evidence.doubt), default=1)

    def table(self) -> Table:
        rows = self.evidence.values()
        measures = {
            name: np.array([getattr(row, name) if row.people else np.nan for row in rows], float)
            for name in ("separation", "prominence", "overlap")
        }
        verdicts = [f"no: {row.doubt}" if row.doubt else "yes" for row in rows]
        return make_table({"groups": list(self.evidence), **measures, "distinct": verdicts})


@dataclass(frozen=True, eq=False)
class Strategies:
    participants: tuple[str, ...]
    pile_counts: Array
    grouping: Grouping
    asked: int | None
    suggestion: Suggestion
    positions: Array  # participants by two axes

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
        return np.lexsort([-found.typicality.round(9), found.groups, found.atypical])

    def names(self, chosen: Array) -> list[str]:
        return [self.participants[column] for column in np.flatnonzero(chosen)]

    def splits(self) -> list[Split]:
        """Each group against everyone else."""
        groups = range(self.count if self.count > 2 else self.count - 1)
        return [
            Split.from_bits(
                f"Group {g + 1} (class 0) against the rest",
                self.grouping.groups != g,
                self.participants,
            )
            for g in groups
        ]

    @property
    def verdict(self) -> str:
        count, evidence = self.suggestion.count, self.suggestion.evidence
        if count > 1:
            return f"The participants fall into {count} distinct groups."
        reason = evidence[2].doubt if evidence else f"it takes {2 * SMALLEST_GROUP} people to tell"
        return f"The data gives no good reason for more than one group: {reason}."

    @property
    def notes(self) -> list[str]:
        notes = []
        if self.asked and self.count < self.asked:
            notes.append(f"These sorts allow only {counted(self.count, 'group')}.")
        elif self.count != self.suggestion.count:
            notes.append(f"You asked for {counted(self.count, 'group')}, so read them with care.")
        if odd := self.names(self.grouping.atypical):
            fate = "placed in the nearest group" if self.asked else "set apart"
            notes.append(f"Atypical, and {fate}: participant{'s' * (len(odd) > 1)} {listed(odd)}.")
        return notes

    def table(self, firmness: Array | None = None) -> Table:
        return make_table(
            {
                "participant": self.participants,
                "group": self.group,
                **({} if firmness is None else {"firmness": firmness}),
                "typicality": self.grouping.typicality,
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
    most = min(MOST_SUGGESTED, max(1, piles.m // SMALLEST_GROUP))
    groupings, evidence = {}, {}
    for count in range(1, most + 1):
        progress(0.5 + 0.5 * (count - 1) / most)
        groupings[count] = divide(likeness, count, np.random.default_rng(seed))
        if count > 1:
            evidence[count] = weigh(likeness, groupings[count])
    return Suggestion(groupings, evidence)


@remembered
def find_strategies(
    piles: Piles, options: StrategyOptions = StrategyOptions(), *, progress: Progress = no_progress
) -> Strategies:
    if options.groups is not None and not 1 <= options.groups <= MOST_GROUPS:
        raise PilewiseError(f"The number of groups is 1 to {MOST_GROUPS}, not {options.groups}.")
    piles.require(cards=3, participants=max(2, options.groups or 0))
    suggestion = suggest_groups(piles, options.seed, progress=stage(progress, 0, 0.9))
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
    )


def _positions(likeness: Likeness, grouping: Grouping) -> Array:
    """The plane in which the typical participants' bearings differ most."""
    points = bearings(likeness.loadings(max(3, grouping.count)))
    points = np.pad(points - points[~grouping.atypical].mean(axis=0), ((0, 0), (0, 1)))
    typical = points[~grouping.atypical]
    plane = points @ np.linalg.eigh(typical.T @ typical)[1][:, :-3:-1]
    return plane * steady_signs(plane)
