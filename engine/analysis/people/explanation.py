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
MOST, SOME, FEWEST = 0.5, 0.25, 3  # shares of a group, and a number of people


@dataclass(frozen=True, eq=False)
class Explanation:
    piles: Piles
    following: Following
    strategies: Strategies | None  # None where the sorts are too few to group
    verdicts: list[Verdict]  # one for each group

    @property
    def order(self) -> Array:
        return self.strategies.order if self.strategies else np.arange(self.piles.m)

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
    found = following(piles, values.of_cards(study, piles), progress=stage(progress, 0, 0.7))
    try:
        strategies = find_strategies(piles, options, progress=stage(progress, 0.7, 1))
    except NotEnoughData:
        strategies = None
    groups = {"The participants": np.ones(piles.m, bool)}
    if strategies and strategies.count > 1:
        groups = {f"Group {g}": own for g, own in enumerate(strategies.grouping.members.T, 1)}
    verdicts = [_verdict(piles, found, name, own) for name, own in groups.items()]
    return Explanation(piles, found, strategies, verdicts)


def _verdict(piles: Piles, found: Following, who: str, members: Array) -> Verdict:
    """People share their view of the cards, so an attribute that fits it by luck fits them all.

    Counting heads is therefore no test, and each head must clear a bar set for all attributes.
    """
    tested = ~np.isnan(found.p) & members[:, None]
    if not tested.any():
        return Verdict("unknown", f"{who}: too few cards to tell what they sorted on.")
    weights = members / np.maximum(1, sum_by_person(piles, members))[piles.persons]
    people, strict = weights.sum(), weights @ (found.p <= LEVEL / len(found.features))
    loose = weights @ (found.p <= LEVEL)
    agree = against_chance(piles).evidence != "none"
    clear = (strict >= MOST * people) & (people >= FEWEST) & agree
    weak = ((loose >= MOST * people) | (strict >= max(FEWEST, SOME * people))) & ~clear & agree
    means = np.where(tested, found.score, 0).sum(axis=0) / np.maximum(1, tested.sum(axis=0))

    def named(chosen: Array) -> str:
        places = [place for place in np.argsort(-means, kind="stable") if chosen[place]]
        return ", ".join(
            f"{found.features[k].name} ({loose[k]:.0f} of {people:.0f}{' people' * (k == places[0])})"
            for k in places
        )

    if clear.any():
        also = f" Possibly also on {named(weak)}." if weak.any() else ""
        return Verdict("clear", f"{who} sorted on {named(clear)}.{also}")
    if weak.any():
        return Verdict("weak", f"{who} possibly sorted on {named(weak)}.")
    return Verdict("none", f"{who} did not clearly sort on any of the cards' attributes.")
