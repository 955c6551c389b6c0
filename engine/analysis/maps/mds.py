"""Non-metric multidimensional scaling (Kruskal, 1964): distances in the order of dissimilarity."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import scipy  # whose parts load when first used, so that the other maps do not wait for them

from engine.analysis.eigen import leading_eigenvectors, steady_signs
from engine.analysis.maps.mca import CardMap, design_of
from engine.analysis.pairs import count_pairs
from engine.analysis.resampling import Shuffler
from engine.analysis.scope import has_sub_decks
from engine.model.errors import TooLarge
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage
from engine.model.settings import DEFAULT_SEED
from engine.model.tables import Table, make_table

MOST_CARDS, MOST_DIMENSIONS = 2_000, 10
MOST_STARTS, PAIRS_FOR_ALL_STARTS = 20, 30_000  # small decks have the most local minima
MOST_STEPS = 300
DEGENERATE = 0.01
CURVE_DIMENSIONS, SHEPARD_PAIRS = 5, 3_000
HOW_TO_READ = (
    "Stress should lie well below that of shuffled sorts. In the Shepard plot each point is a "
    "pair, and a good fit keeps them near the line."
)


class Stress:
    """Kruskal's stress-1 with primary ties, each pair weighted by the number who recorded it."""

    def __init__(self, piles: Piles) -> None:
        self.rows = np.flatnonzero(piles.recorded.any(axis=1))
        counts = count_pairs(piles)
        together, recorded = (
            scipy.spatial.distance.squareform(each[self.rows][:, self.rows], checks=False)
            for each in (counts.together, counts.recorded)
        )
        self.known = slice(None) if recorded.all() else np.flatnonzero(recorded)
        self.weights = recorded[self.known].astype(float)
        self.dissimilarity = 1 - together[self.known] / self.weights
        self._pairs, self._index_bits = len(recorded), len(self.weights).bit_length()
        ranks = np.unique(self.dissimilarity, return_inverse=True)[1]
        # Rank, distance and index in one integer: a plain sort is far quicker than lexsort.
        self._distance_bits = min(
            40, 63 - self._index_bits - int(ranks.max(initial=0)).bit_length()
        )
        self._keys = (ranks << (self._distance_bits + self._index_bits)) | np.arange(len(ranks))

    def fitted(self, points: Array) -> tuple[Array, Array]:
        """The known pairs' distances, and the nearest numbers that are in the right order."""
        distances = scipy.spatial.distance.pdist(points)[self.known]
        steps = distances * ((2**self._distance_bits - 1) / max(1e-12, distances.max()))
        order = np.sort(self._keys | (steps.astype(np.int64) << self._index_bits))
        order &= 2**self._index_bits - 1
        targets = np.empty_like(distances)
        targets[order] = scipy.optimize.isotonic_regression(
            distances[order], weights=self.weights[order]
        ).x
        return distances, targets

    def squared(self, flat: Array) -> tuple[float, Array]:
        """With its gradient."""
        points = flat.reshape(len(self.rows), -1)
        distances, targets = self.fitted(points)
        total, misses = max(1e-24, self.weights @ distances**2), distances - targets
        value = self.weights @ misses**2 / total
        pulls = np.zeros(self._pairs)
        pulls[self.known] = self.weights * (misses / np.maximum(1e-12, distances) - value)
        matrix = scipy.spatial.distance.squareform(pulls, checks=False)
        return value, (matrix.sum(axis=1)[:, None] * points - matrix @ points).ravel() * (2 / total)

    def classical(self, dimensions: int) -> Array:
        """Of the dissimilarities' square roots. A pair that nobody recorded gets their mean."""
        filled = np.full(self._pairs, self.dissimilarity.mean())
        filled[self.known] = self.dissimilarity
        inner = 1 - scipy.spatial.distance.squareform(filled)
        inner -= inner.mean(axis=0)
        inner -= inner.mean(axis=1, keepdims=True)
        sizes, axes = leading_eigenvectors(lambda z: inner @ z, len(inner), dimensions, False)
        return np.pad(axes * np.sqrt(sizes), ((0, 0), (0, dimensions - len(sizes))))

    def descend(self, start: Array, tick: Callable[[], object]) -> tuple[float, Array]:
        """To the nearest minimum: the square of its stress, and its points."""
        found = scipy.optimize.minimize(  # type: ignore[call-overload]
            self.squared,
            start.ravel() * 3 / np.linalg.norm(start),
            jac=True,
            method="L-BFGS-B",
            options={"maxiter": MOST_STEPS, "ftol": 3e-6, "gtol": 1e-9},
            callback=lambda _: tick(),
        )
        return found.fun, found.x.reshape(start.shape)

    def principal_axes(self, points: Array) -> tuple[Array, Array]:
        """Of length 1, and their lengths in the units of dissimilarity, so that maps compare."""
        unit, sizes, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
        spread = max(1e-12, np.linalg.norm(scipy.spatial.distance.pdist(points)[self.known]))
        return unit, sizes * np.linalg.norm(self.dissimilarity) / spread

    def lowest(self, dimensions: int, progress: Progress) -> tuple[float, Array]:
        random, first = np.random.default_rng(DEFAULT_SEED), self.classical(dimensions)
        starts = int(np.clip(PAIRS_FOR_ALL_STARTS // self._pairs, 1, MOST_STARTS))
        best = np.inf, first
        for done in range(starts):
            # Cards with the same piles must not start in one spot, where no gradient parts them.
            noise = random.normal(size=first.shape) * (done / starts * 2 + 1e-3)
            start = first / max(1e-12, first.std()) + noise
            found = self.descend(start, partial(progress, done / starts))
            if found[0] < best[0] - 1e-6:
                best = found
        return float(best[0]) ** 0.5, best[1]


@dataclass(frozen=True, eq=False)
class MdsMap(CardMap):
    """Its eigenvalues are the variances along its axes."""

    stress: float

    def axis_title(self, axis: int) -> str:
        return f"Dimension {axis + 1}"

    @property
    def fit_note(self) -> str:
        return f"Stress {self.stress:.3f}, where 0 is a perfect fit."

    def method_notes(self, shown: set[int]) -> list[str]:
        notes = [self.fit_note]
        if self.stress < DEGENERATE:
            notes.append(
                "So low a stress can mean a degenerate map, on which groups of cards shrink to "
                "points. Then read only which cards are together."
            )
        if self.sub_decks:
            notes.append(
                "People sorted sub-decks, which can bend this map too. Compare the other methods."
            )
        return notes


@remembered
def mds(piles: Piles, dimensions: int = 2, *, progress: Progress = no_progress) -> MdsMap:
    x = design_of(piles, False)
    if piles.n > MOST_CARDS or dimensions > MOST_DIMENSIONS:
        raise TooLarge(f"MDS takes up to {MOST_CARDS:,} cards and {MOST_DIMENSIONS} dimensions.")
    fit = Stress(piles)
    stress, points = fit.lowest(min(dimensions, len(fit.rows) - 1), progress)
    unit, sizes = fit.principal_axes(points)
    axes = np.zeros((piles.n, len(sizes)))
    axes[fit.rows] = unit * steady_signs(unit)
    variances, recorded = sizes**2 / len(fit.rows), x.seen.mean(axis=1)
    figures = variances, variances / variances.sum(), axes, x.between(axes), recorded
    return MdsMap(piles.cards, axes * sizes, *figures, 0, has_sub_decks(piles), stress)


@remembered
def shuffled_stress(piles: Piles, dimensions: int, *, progress: Progress = no_progress) -> float:
    """Of the same sorts, shuffled once: noise has a low stress in a small deck."""
    shuffled = Shuffler(piles).piles(np.random.default_rng(DEFAULT_SEED))
    return Stress(shuffled).lowest(dimensions, progress)[0]


@remembered
def stress_by_dimensions(piles: Piles, *, progress: Progress = no_progress) -> Table:
    counts = range(1, min(CURVE_DIMENSIONS, len(mds(piles).cards) - 1) + 1)
    fit, own, noise = Stress(piles), [], []
    for count in counts:
        step = stage(progress, (count - 1) / len(counts), count / len(counts))
        own.append(fit.lowest(count, stage(step, 0, 0.5))[0])
        noise.append(shuffled_stress(piles, count, progress=stage(step, 0.5, 1)))
    return make_table({"dimensions": counts, "stress": own, "shuffled": noise})


def shepard(piles: Piles, found: CardMap) -> Table:
    """Of up to SHEPARD_PAIRS pairs, spread evenly."""
    fit = Stress(piles)
    distances, targets = fit.fitted(found.coordinates[fit.rows])
    order = np.lexsort([distances, fit.dissimilarity])[:: -(-len(distances) // SHEPARD_PAIRS)]
    columns = {"dissimilarity": fit.dissimilarity, "distance": distances, "fitted": targets}
    return make_table({name: values[order] for name, values in columns.items()})
