"""Cultural consensus (Romney, Weller and Batchelder), and people's agreement with themselves."""

from dataclasses import dataclass

import numpy as np

from engine.analysis.agreement import adjusted_rand, pair_correlations
from engine.analysis.chance import against_chance
from engine.analysis.resampling import sum_by_person
from engine.analysis.strategies.fit import Likeness
from engine.analysis.verdict import Verdict
from engine.model.errors import NotEnoughData
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage
from engine.model.study import Study
from engine.model.tables import Table, make_table
from engine.model.text import counted

USUAL_RATIO = 3
FEWEST_PEOPLE = 5  # fewer cannot determine two factors


@dataclass(frozen=True, eq=False)
class Culture:
    ratio: float  # of the first two eigenvalues
    competence: Array  # by sort; NaN for one that cannot be compared
    verdict: Verdict


@remembered
def cultural_consensus(piles: Piles, *, progress: Progress = no_progress) -> Culture:
    values = pair_correlations(piles, progress=stage(progress, 0, 0.6))
    known = ~np.isnan(values) & (piles.persons[:, None] != piles.persons)
    if len(np.unique(piles.persons[known.any(axis=1)])) < FEWEST_PEOPLE:
        why = f"Cultural consensus takes {FEWEST_PEOPLE} people whose sorts can be compared."
        return Culture(np.nan, np.full(piles.m, np.nan), Verdict("unknown", why))
    loadings = Likeness(np.nan_to_num(values), known.astype(float), piles.persons).loadings(2)
    first, second = (loadings**2).sum(axis=0)
    ratio = float(first / max(second, first / 1000, 1e-12))
    figure = f"The ratio of cultural consensus is {'over 100' if ratio > 100 else f'{ratio:.1f}'}"
    chance = against_chance(piles, progress=stage(progress, 0.6, 1))
    if not chance.is_clear:
        verdict = Verdict("none", f"{chance.text} There is no cultural consensus to measure.")
    elif ratio > USUAL_RATIO:
        text = (
            "so what people share is mostly one pattern. Their mean competence in it is "
            f"{loadings[known.any(axis=1), 0].mean():.2f}. That does not rule out groups."
        )
        verdict = Verdict("clear", f"{figure}, above the usual {USUAL_RATIO}, {text}")
    else:
        text = "so no single pattern dominates, and competence means little."
        verdict = Verdict("none", f"{figure}, not above the usual {USUAL_RATIO}, {text}")
    return Culture(ratio, np.where(known.any(axis=1), loadings[:, 0].clip(-1, 1), np.nan), verdict)


@dataclass(frozen=True, eq=False)
class SelfAgreement:
    table: Table  # by person: the mean adjusted Rand between their own sorts, and with others'
    sentence: str


def self_agreement(
    study: Study, piles: Piles, *, progress: Progress = no_progress
) -> SelfAgreement:
    piles.require_people(2)
    values = adjusted_rand(piles, progress=progress).values
    same, means = piles.persons[:, None] == piles.persons, []
    for cells in (same & ~np.eye(piles.m, dtype=bool), ~same):
        counts = sum_by_person(piles, (cells & ~np.isnan(values)).sum(axis=1))
        sums = sum_by_person(piles, np.nansum(values * cells, axis=1))
        means.append(np.divide(sums, counts, np.full(piles.people, np.nan), where=counts > 0))
    if not (known := ~np.isnan(means[0] + means[1])).any():
        raise NotEnoughData("Nobody has two sorts with cards in common.")
    firsts = np.unique(piles.persons, return_index=True)[1][known]
    own, others = (each[known] for each in means)
    people = [study.row[piles.participants[first]].person.id for first in firsts]
    return SelfAgreement(
        make_table({"participant": people, "with themselves": own, "with others": others}),
        f"Among the {counted(len(people), 'participant')} who sorted more than once, the mean "
        f"adjusted Rand is {own.mean():z.2f} with themselves and {others.mean():z.2f} with others.",
    )
