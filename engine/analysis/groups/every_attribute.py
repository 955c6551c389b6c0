"""Whether the sorts differ by any of the participants' attributes, allowing for their number."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from engine.analysis.chance import CLEAR, WEAK, strength_of
from engine.analysis.groups.comparison import (
    NO_ATTRIBUTE,
    PERMUTATIONS,
    Comparison,
    GroupOptions,
    compare,
    compare_by,
    spelled,
)
from engine.analysis.groups.design import design_for
from engine.analysis.verdict import Verdict
from engine.model import values
from engine.model.errors import NotEnoughData
from engine.model.piles import Piles
from engine.model.progress import Progress, no_progress, stage
from engine.model.settings import options_of
from engine.model.study import Study
from engine.model.tables import Table, make_table
from engine.model.text import listed

MOST_TOLD = 3


@dataclass(frozen=True, eq=False)
class Comparisons:
    tested: list[Comparison]  # the lowest p first
    p: list[float]
    adjusted: list[float]  # by Holm's method
    untested: list[str]

    @property
    def verdict(self) -> Verdict:
        first, count = self.tested[0], len(self.tested)
        rest = f" Not tested: {listed(self.untested)}." if self.untested else ""
        if count == 1:
            return Verdict(first.verdict.evidence, first.verdict.text + rest)
        differing = [each for each, p in zip(self.tested, self.adjusted, strict=True) if p <= WEAK]
        others = self.tested[len(differing) :]
        sentences = [
            f"The sorts {'differ' if p <= CLEAR else 'probably differ'} {each.subject}: "
            f"{spelled(p)}, allowing for the {count} attributes tested."
            for each, p in zip(differing[:MOST_TOLD], self.adjusted, strict=False)
        ]
        if more := differing[MOST_TOLD:]:
            sentences.append(f"Also by {listed([each.by for each in more])}.")
        if others:
            sentences.append(
                f"There is no evidence that they differ by {listed([each.by for each in others])}."
            )
        if alone := [each.by for each in others if each.differs]:
            sentences.append(
                f"Taken alone, {listed(alone)} would seem to matter, but among {count} attributes "
                "that can be chance."
            )
        evidence = strength_of(self.adjusted[0])
        if small := [each.by for each in others if each.verdict.evidence == "unknown"]:
            sentences.append(
                f"But by {listed(small)} the groups are so small that real differences are often "
                "missed."
            )
        if len(small) == count:
            evidence = "unknown"
        return Verdict(evidence, " ".join(sentences) + rest)

    def table(self) -> Table:
        names = [each.by for each in self.tested]
        return make_table({"attribute": names, "p": self.p, "adjusted p": self.adjusted})


def compare_by_each(study: Study, piles: Piles, *, progress: Progress = no_progress) -> Comparisons:
    """Not by the time taken, nor by groups that were made from the sorts."""
    piles.require(cards=3)
    seed, offered = options_of(study, GroupOptions).seed, values.of_sorts(study, piles)
    names = _worth_testing(offered)
    found, refusal = [], NO_ATTRIBUTE
    for done, name in enumerate(names):
        try:
            design_for(piles, name, offered[name])
        except NotEnoughData as error:
            refusal = str(error)
            continue
        step = stage(progress, done / len(names), (done + 1) / len(names))
        found.append(compare_by(piles, name, offered[name], seed, progress=step))
    if not (tested := [each for each in found if each.p is not None]):
        raise NotEnoughData(found[0].verdict.text if found else refusal)
    p = np.array([_finely(each, len(tested)) for each in tested])
    order = np.argsort(p, kind="stable")
    adjusted = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)))
    untested = [name for name in names if name not in {each.by for each in tested}]
    return Comparisons([tested[k] for k in order], p[order].tolist(), adjusted.tolist(), untested)


def compare_as_chosen(
    study: Study, piles: Piles, *, progress: Progress = no_progress
) -> tuple[Comparison, str]:
    """And a caution. Until the user chooses an attribute, it is the one with most evidence.

    That is the best of several tries, so it counts only if it bears allowing for them.
    """
    options, offered = options_of(study, GroupOptions), values.of_sorts(study, piles)
    if options.by not in offered:
        with suppress(NotEnoughData):
            every = compare_by_each(study, piles, progress=progress)
            first = replace(options, by=every.tested[0].by)
            found = compare(study, piles, first)
            if len(every.tested) == 1 or not found.differs:
                return found, ""
            if every.adjusted[0] > WEAK:
                return replace(found, verdict=every.verdict), ""
            return found, (
                f"Allowing for the {len(every.tested)} attributes tested, "
                f"{spelled(every.adjusted[0])}."
            )
    found = compare(study, piles, options, progress=progress)
    if found.differs and set(_worth_testing(offered)) - {found.by}:
        return found, "This p is for one attribute alone. Findings allows for trying several."
    return found, ""


def _worth_testing(names: Iterable[str]) -> list[str]:
    return [n for n in names if not (n.endswith(values.FROM_THE_SORTS) or values.is_time_taken(n))]


def _finely(found: Comparison, count: int) -> float:
    """Among many attributes, the usual permutations could give no p that is low enough."""
    assert found.p is not None
    needed = round(2 * count / CLEAR)
    return found.p_from(needed) if needed > PERMUTATIONS + 1 and found.p <= CLEAR else found.p
