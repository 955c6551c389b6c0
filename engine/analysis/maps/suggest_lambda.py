"""Which λ gives axes that also describe participants who had no part in them."""

from dataclasses import dataclass

import numpy as np

from engine.analysis.centred import Indicators
from engine.analysis.chance import against_chance
from engine.analysis.maps.mca import CURVE_LAMBDAS, axes_along, design_of
from engine.analysis.resampling import deal_folds
from engine.analysis.verdict import Verdict
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage
from engine.model.settings import DEFAULT_SEED
from engine.model.tables import Table, make_table

FOLDS = 5
# Up to this size each person is left out in turn, and no lot is drawn.
MOST_LEFT_OUT_SINGLY, MOST_CARDS_FOR_THAT = 40, 100
LEAST_GAIN = 0.005  # in mean η², over λ = 0
STANDARD_ERRORS = 2.5  # that the gain must reach, over people
ENOUGH_OF_THE_GAIN = 0.8  # the top of the curve is flat, so its very highest point is noise


@dataclass(frozen=True, eq=False)
class LambdaSuggestion:
    lambdas: Array
    held_out: Array  # mean η² on the first two axes, per λ
    folds: Array  # per participant
    best: float | None  # None where no λ does better than 0

    @property
    def verdict(self) -> Verdict:
        gain = self.held_out - self.held_out[0]
        if self.best is not None:
            return Verdict(
                "clear",
                f"λ = {self.best:g} describes people who were left out of the map better than "
                f"λ = 0 (mean η² higher by {gain[self.lambdas == self.best][0]:.3f}).",
            )
        if gain.min() <= -LEAST_GAIN or gain.max() >= LEAST_GAIN:
            text = "No λ describes people who were left out of the map clearly better than λ = 0."
            return Verdict("none", text)
        return Verdict("none", "λ makes no difference to how well the map describes new people.")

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
    singly = piles.people <= MOST_LEFT_OUT_SINGLY and piles.n <= MOST_CARDS_FOR_THAT
    count, random = piles.people if singly else FOLDS, np.random.default_rng(seed)
    folds = piles.persons if singly else deal_folds(piles, FOLDS, random, piles.pile_counts)
    scores = np.zeros((piles.m, len(CURVE_LAMBDAS)))
    for fold in range(count):
        training, held_out = (piles.subset(columns=(folds == fold) == out) for out in (False, True))
        if training.pile_counts.max() < 2:
            continue  # there is no map without these people
        step = stage(progress, 0.9 * fold / count, 0.9 * (fold + 1) / count)
        along = axes_along(training, standardized, 2, progress=step)
        z = np.hstack(along)
        between = Indicators(held_out).between(z / np.linalg.norm(z, axis=0))
        scores[folds == fold] = between.reshape(held_out.m, len(along), -1).mean(axis=2)
    best = _best(piles, scores)
    if best is not None and not against_chance(piles, progress=stage(progress, 0.9, 1)).is_clear:
        best = None
    return LambdaSuggestion(np.array(CURVE_LAMBDAS, float), scores.mean(axis=0), folds, best)


def _best(piles: Piles, scores: Array) -> float | None:
    """The smallest λ that has most of the gain, if people share that gain."""
    gains = scores - scores[:, :1]
    mean = gains.mean(axis=0)
    place = int((mean >= ENOUGH_OF_THE_GAIN * mean.max()).argmax())
    by_person = np.bincount(piles.persons, gains[:, place]) / np.bincount(piles.persons)
    error = by_person.std(ddof=1) / piles.people**0.5
    if mean.max() < LEAST_GAIN or mean[place] < STANDARD_ERRORS * error:
        return None
    return float(CURVE_LAMBDAS[place])
