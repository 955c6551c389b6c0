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

FEWEST_PEOPLE = 5
# Halves, since smaller folds mislead: where two axes nearly tie, leaving out one person tips the
# map against that very person, and λ seems to help.
FOLDS = 2
DEALS = ((100, 20), (np.inf, 3))  # up to so many cards, so many deals
LEAST_GAIN = 0.005  # in mean η², over λ = 0
PLAIN_LOSS = 0.02
STANDARD_ERRORS = 2.5  # that the gain must reach, over people
ENOUGH_OF_THE_GAIN = 0.8  # the top of the curve is flat, so its very highest point is noise


@dataclass(frozen=True, eq=False)
class LambdaSuggestion:
    lambdas: Array
    held_out: Array  # mean η² on the first two axes, per λ
    folds: Array  # deals by participants
    best: float | None  # None where no λ does better than 0

    @property
    def verdict(self) -> Verdict:
        gain = self.held_out - self.held_out[0]
        if self.best is not None:
            return Verdict(
                "clear",
                f"From half of the people, λ = {self.best:g} describes the other half better than "
                f"λ = 0 (mean η² higher by {gain[self.lambdas == self.best][0]:.3f}). With "
                "everyone, expect less gain.",
            )
        if gain.min() <= -PLAIN_LOSS:
            return Verdict("none", "No λ describes new people clearly better than λ = 0.")
        return Verdict(
            "none", "λ makes no clear difference to how well the map describes new people."
        )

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
    piles.require_people(FEWEST_PEOPLE)
    design_of(piles, standardized)  # which says why, if there is no map at all
    random, deals = np.random.default_rng(seed), next(n for most, n in DEALS if piles.n <= most)
    folds = np.array([deal_folds(piles, FOLDS, random) for _ in range(deals)])
    tests = [deal == fold for deal in folds for fold in range(FOLDS)]
    scores = np.zeros((piles.m, len(CURVE_LAMBDAS)))
    for done, out in enumerate(tests):
        training, held_out = piles.subset(columns=~out), piles.subset(columns=out)
        if training.pile_counts.max() < 2:
            continue  # there is no map without these people
        step = stage(progress, 0.9 * done / len(tests), 0.9 * (done + 1) / len(tests))
        z = np.hstack(axes_along(training, standardized, 2, progress=step))
        between = Indicators(held_out).between(z / np.linalg.norm(z, axis=0))
        scores[out] += between.reshape(held_out.m, len(CURVE_LAMBDAS), -1).mean(axis=2) / deals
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
