"""Which λ gives axes that also describe participants who had no part in them."""

from dataclasses import dataclass

import numpy as np

from engine.analysis.centred import Indicators
from engine.analysis.maps.mca import CURVE_LAMBDAS, continuum_of, design_of
from engine.analysis.resampling import deal_folds
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage
from engine.model.settings import DEFAULT_SEED
from engine.model.tables import Table, make_table

FOLDS = 5


@dataclass(frozen=True, eq=False)
class LambdaSuggestion:
    lambdas: Array
    held_out: Array  # mean η² on the first two axes, per λ
    folds: Array  # per participant

    @property
    def best(self) -> float:
        """The smallest among equals."""
        return float(self.lambdas[self.held_out.round(9).argmax()])

    def table(self) -> Table:
        return make_table({"λ": self.lambdas, "held-out η²": self.held_out})


@remembered
def suggest_lambda(
    piles: Piles,
    standardized: bool = False,
    seed: int = DEFAULT_SEED,
    *,
    progress: Progress = no_progress,
) -> LambdaSuggestion:
    piles.require_people(FOLDS)
    design_of(piles, standardized)  # which says why, if there is no map at all
    folds = deal_folds(piles, FOLDS, np.random.default_rng(seed))
    scores = []
    for fold in range(FOLDS):
        training, held_out = (piles.subset(columns=(folds == fold) == out) for out in (False, True))
        if training.pile_counts.max() < 2:
            continue  # there is no map without these people
        step = stage(progress, fold / FOLDS, (fold + 1) / FOLDS)
        continuum = continuum_of(training, standardized, progress=stage(step, 0, 0.5))
        x = Indicators(held_out)
        scores.append(np.empty(len(CURVE_LAMBDAS)))
        for index, lam in enumerate(CURVE_LAMBDAS):
            z = continuum.solve(lam, 2)[1]
            scores[-1][index] = x.between(z / np.linalg.norm(z, axis=0)).mean()
            step(0.5 + 0.5 * index / len(CURVE_LAMBDAS))
    return LambdaSuggestion(np.array(CURVE_LAMBDAS, float), np.mean(scores, axis=0), folds)
