"""What each group of people sorted on, in words."""

from dataclasses import dataclass

import numpy as np

from engine.analysis.chance import against_chance
from engine.analysis.people.following import Following, following
from engine.analysis.resampling import sum_by_person
from engine.analysis.strategies.groups import Strategies, StrategyOptions, find_strategies
from engine.analysis.verdict import Verdict
from engine.model import values
from engine.model.errors import NotEnoughData
from engine.model.piles import Array, Piles
from engine.model.progress import Progress, no_progress, stage
from engine.model.study import Study
from engine.model.tables import Table, make_table

LEVEL = 0.05
GOOD_FIT = 0.5  # a mean score
MOST, SOME, FEWEST = 0.5, 0.25, 3  # shares of a group, and a number of people


@dataclass(frozen=True, eq=False)
class Explanation:
    piles: Piles
    following: Following
    strategies: Strategies | None  # None where the sorts are too few to group
    verdicts: list[Verdict]  # one for each group

    @property
    def order(self) -> Array:
        if self.strategies and self.strategies.count > 1:
            return self.strategies.order
        return np.argsort(-np.nan_to_num(self.following.score).max(axis=1), kind="stable")

    def table(self) -> Table:
        table = make_table({"participant": self.piles.participants})
        if self.strategies:
            table["group"] = self.strategies.group
        found = self.following
        for place, feature in enumerate(found.features):
            table[f"{feature.name}: score"] = found.score[:, place]
            table[f"{feature.name}: p"] = found.p[:, place]
        return table.iloc[self.order]


def explain(
    study: Study,
    piles: Piles,
    options: StrategyOptions = StrategyOptions(),
    *,
    progress: Progress = no_progress,
) -> Explanation:
    found = following(piles, values.known_of_cards(study, piles), progress=stage(progress, 0, 0.7))
    try:
        strategies = find_strategies(piles, options, progress=stage(progress, 0.7, 1))
    except NotEnoughData:
        strategies = None
    groups = {"The participants": np.ones(piles.m, bool)}
    if strategies and strategies.count > 1:
        groups = {f"Group {g}": strategies.group == g for g in range(1, strategies.count + 1)}
    uses = {name: _Use.of(piles, found, own) for name, own in groups.items()}
    shared = np.all([use.clear for use in uses.values()], axis=0)
    verdicts = [use.verdict(name, shared) for name, use in uses.items()]
    return Explanation(piles, found, strategies, verdicts)


@dataclass(frozen=True, eq=False)
class _Use:
    """One group's use of each feature."""

    names: list[str]
    mentions: list[str]
    means: Array  # NaN where nobody could be tested
    clear: Array
    weak: Array
    agree: bool

    @classmethod
    def of(cls, piles: Piles, found: Following, members: Array) -> "_Use":
        """People share their view of the cards, so an attribute that fits it by luck fits all.

        Counting heads is therefore no test, and each must clear a bar set for all the attributes.
        """
        weights = members / np.maximum(1, sum_by_person(piles, members))[piles.persons]
        people, tested = round(weights.sum()), weights @ ~np.isnan(found.p)
        strict, loose = (weights @ (found.p <= LEVEL / k) for k in (len(found.features), 1))
        agree = against_chance(piles).evidence != "none"
        clear = (strict >= MOST * people) & (people >= FEWEST) & agree
        weak = ((loose >= MOST * people) | (strict >= max(FEWEST, SOME * people))) & ~clear & agree
        counts = zip(found.features, loose, strict=True)
        mentions = [f"{feature.name} ({count:.0f} of {people})" for feature, count in counts]
        means = weights @ np.nan_to_num(found.score) / np.where(tested, tested, np.nan)
        return cls(
            [feature.name for feature in found.features], mentions, means, clear, weak, agree
        )

    def verdict(self, who: str, shared: Array) -> Verdict:
        if np.isnan(self.means).all():
            return Verdict("unknown", f"{who}: too few cards to tell what they sorted on.")
        if self.clear.any():
            own = self.clear & ~shared
            text = f"{who} sorted on {self._named(own if own.any() else shared)}"
            if own.any() and shared.any():
                text += f", and also on {self._named(shared)}, as every group did"
            also = f" Possibly also on {self._named(self.weak)}." if self.weak.any() else ""
            return Verdict("clear", f"{text}.{also}")
        if self.weak.any():
            return Verdict("weak", f"{who} possibly sorted on {self._named(self.weak)}.")
        if np.nanmax(self.means) >= GOOD_FIT and self.agree:
            fit = self.names[np.nanargmax(self.means)]
            return Verdict(
                "unknown",
                f"{who}: the piles fit {fit}, but in so small a study that can be chance.",
            )
        return Verdict("none", f"{who} did not clearly sort on any of the cards' attributes.")

    def _named(self, chosen: Array) -> str:
        places = np.argsort(-self.means, kind="stable")
        return ", ".join(self.mentions[place] for place in places if chosen[place])
