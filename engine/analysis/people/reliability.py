"""Whether there are enough participants: how well another study would repeat the similarities."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.special import gammaln, stdtrit, xlog1py, xlogy

from engine.analysis.agreement import Crossing, compare_all
from engine.analysis.centred import Indicators
from engine.analysis.chance import against_chance
from engine.analysis.indicators import together_share
from engine.analysis.resampling import sum_by_person
from engine.analysis.verdict import Verdict
from engine.model.errors import NotEnoughData
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage
from engine.model.settings import Options
from engine.model.tables import Table, make_table

LEVELS = (0.7, 0.8, 0.9, 0.95, 0.99)
FEWEST_PEOPLE, MOST_PEOPLE = 3, 10_000
MOST_CARDS_COUNTED = 1_000
BY_CHANCE_UP_TO = 1.1  # the unevenness of gaps that fall at random
CAVEAT = "This concerns the similarities of pairs. Clusters take more people to settle."


@dataclass(frozen=True)
class EnoughOptions(Options):
    key: ClassVar[str] = "enough"
    level: float = 0.9


@dataclass(frozen=True, eq=False)
class Reliability:
    people: int
    odds: Array  # of one sort's signal to its noise: the estimate, and its 95% interval
    sorts_each: float
    recorded: float  # the share of the pairs that a sort has
    chance: Verdict
    unevenness: float = 1  # how much more noise there is where some pairs have most of the gaps

    def at(self, people: int) -> Array:
        """The expected correlation between two studies of that size, and its interval."""
        noise = _noise(max(1, round(people * self.sorts_each)), self.recorded)
        return self.odds / (self.odds + min(1, noise * self.unevenness))

    def needed(self, level: float) -> list[int]:
        """People in all: the estimate, the most and the fewest. Past MOST_PEOPLE it gives up."""
        sizes = range(1, MOST_PEOPLE + 1)
        return [1 + bisect_left(sizes, level, key=lambda m: self.at(m)[k]) for k in range(3)]

    def verdict(self, level: float) -> Verdict:
        now, low, high = self.at(self.people)
        if not self.chance.is_clear or not now:
            return Verdict(
                "unknown",
                "So far the sorts do not clearly agree more than random ones, so there is no "
                "telling how many people would be enough.",
            )
        state = (
            f"Another study of {self.people:,} people would give similarities that correlate about "
            f"{now:.2f} with these ({low:.2f} to {high:.2f})."
        )
        if self.sorts_each > 1:
            state += " That pools each person's sorts. For one condition, filter to it."
        if low >= level:
            return Verdict("clear", f"Enough for a reliability of {level:g}. {state}")
        more, most, fewest = (max(0, count - self.people) for count in self.needed(level))
        limit = f"{most:,}" if most + self.people <= MOST_PEOPLE else "very many"
        if now >= level:
            doubt = f"It may take up to {limit} more."
            return Verdict("weak", f"Probably enough for {level:g}. {state} {doubt}")
        if more + self.people > MOST_PEOPLE:
            return Verdict("none", f"A reliability of {level:g} is out of reach. {state}")
        return Verdict(
            "none",
            f"A reliability of {level:g} takes about {more:,} more "
            f"{'person' if more == 1 else 'people'} ({fewest:,} to {limit}). {state}",
        )

    def table(self, level: float) -> Table:
        """The curve, to a little past the level."""
        last = np.clip(1.15 * self.needed(level)[0], 2 * self.people, 10 * self.people + 100)
        sizes = np.union1d(np.geomspace(1, last, 60).round().astype(int), [self.people])
        now, low, high = np.transpose([self.at(size) for size in sizes])
        return make_table({"people": sizes, "reliability": now, "low": low, "high": high})


@remembered
def reliability(piles: Piles, *, progress: Progress = no_progress) -> Reliability:
    piles.require(cards=3)
    piles.require_people(FEWEST_PEOPLE)
    products, pairs = _products(piles, stage(progress, 0, 0.6))
    # For each person: with other people, within each sort, and between their own sorts.
    sums = np.empty((2, 3, piles.people))
    for place, values in enumerate((products, pairs)):
        pooled = sum_by_person(piles, sum_by_person(piles, values).T)
        own, alone = pooled.diagonal(), sum_by_person(piles, values.diagonal())
        sums[place] = pooled.sum(axis=1) - own, alone, own - alone
    whole = sums.sum(axis=2, keepdims=True)
    if not whole[1, 0] or whole[0, 1] < 1e-9:
        raise NotEnoughData("It takes two people who put some pairs together, and some apart.")
    odds = _odds(whole)[0]
    without_each = np.log(np.maximum(1e-6, _odds(whole - sums * np.array([[2], [1], [1]]))))
    reach = stdtrit(piles.people - 1, 0.975) * without_each.std() * (piles.people - 1) ** 0.5
    recorded = float(pairs.diagonal().mean() / (piles.n * (piles.n - 1)))
    unevenness = _noise_as_recorded(piles) / _noise(piles.m, recorded)
    return Reliability(
        piles.people,
        odds * np.exp([0, -reach, reach]),
        piles.m / piles.people,
        recorded,
        against_chance(piles, progress=stage(progress, 0.6, 1)),
        unevenness if unevenness > BY_CHANCE_UP_TO else 1,
    )


def _noise(sorts: int, recorded: float) -> float:
    """The mean of 1/r, where r of the sorts record a pair and the gaps fall at random."""
    r = np.arange(1, sorts + 1)
    logs = xlogy(r, recorded) + xlog1py(sorts - r, -recorded)
    logs -= gammaln(r + 1) + gammaln(sorts - r + 1)
    chances = np.exp(logs - logs.max())
    return float(chances @ (1 / r) / chances.sum())


def _noise_as_recorded(piles: Piles) -> float:
    by_gaps = np.argsort(piles.recorded.sum(axis=1), kind="stable")
    seen = piles.recorded[by_gaps[:: piles.n // MOST_CARDS_COUNTED + 1]].astype(np.float32)
    r = np.tril(seen @ seen.T, -1)
    return float(np.mean(1 / r[r > 0], dtype=float)) if r.any() else 1.0


def _odds(sums: Array) -> Array:
    """ρ / (1 - ρ), less what a person's sorts add to the noise by resembling each other."""
    between, within, own = sums[0] / np.maximum(1, sums[1])
    rho = np.clip(between / np.maximum(1e-12, within), 0, 1 - 1e-6)
    repeats = sums[1, 2] / np.maximum(1, sums[1, 1])
    return rho / (1 - rho + repeats * np.maximum(0, own / np.maximum(1e-12, within) - rho))


def _products(piles: Piles, progress: Progress) -> tuple[Array, Array]:
    """Sorts by sorts: Σ y y' over the ordered pairs that both recorded, and their number."""
    x, rate = Indicators(piles), together_share(piles.codes)
    both = compare_all(piles.codes, Crossing.joined_by_both, progress)
    common, sizes = x.seen.T @ x.seen, x.by_pile @ x.seen
    joined = np.zeros_like(both)  # by the row's sort, among the cards of the column's
    np.add.at(joined, x.owners, sizes * (sizes - 1))
    pairs = common * (common - 1)
    return both - joined * rate - (joined * rate).T + np.outer(rate, rate) * pairs, pairs
