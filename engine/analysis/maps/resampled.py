"""The whole map made again for samples of the participants, many samples at a time.

A sample is how many times each participant was drawn. The axes of MCA and DISTATIS are
eigenvectors of a product of X and diagonal weights, so no sample needs a matrix of its own unless
λ is above 0.
"""

from collections.abc import Callable, Iterator

import numpy as np

from engine.analysis.centred import Indicators
from engine.analysis.eigen import many_leading_eigenvectors
from engine.analysis.indicators import indicator_blocks
from engine.analysis.maps.distatis import compromise_of
from engine.analysis.maps.mca import MapOptions, design_of, stretched
from engine.analysis.maps.mds import Stress
from engine.model.errors import TooLarge
from engine.model.piles import Array, Piles

RESAMPLES = 1000
RESAMPLES_ONE_BY_ONE = 200  # where each needs a factorisation or a descent of its own
MOST_CARDS_FOR_MDS = 500
BATCH_CELLS = 40_000  # per vector; this keeps a batch in the processor's cache


class Resampler:
    """Each method has a subclass."""

    def __init__(
        self, piles: Piles, options: MapOptions, shown: list[int], random: np.random.Generator
    ) -> None:
        self.piles, self.options, self.shown, self.random = piles, options, shown, random
        self.x = Indicators(piles, np.float32)
        self.design = design_of(piles, options.standardized)
        self.steps = 13 + 3 * max(shown)
        self.resamples = RESAMPLES
        self.batch = max(1, BATCH_CELLS // max(piles.n, len(self.x.owners) // 4))

    def maps(self, times: Array, start: Array) -> Iterator[tuple[Array, Array]]:
        """In batches: the shown coordinates, samples by cards by axes, and which cards have any.

        `start` is a guess at the axes. It affects how soon they are found, and not what they are.
        """
        for first in range(0, len(times), self.batch):
            batch = times[first : first + self.batch].astype(np.float32)
            scaled, weights = self._place(batch, start.T.astype(np.float32))
            share = weights @ self.x.seen.T / np.maximum(1e-20, weights.sum(axis=1, keepdims=True))
            yield stretched(scaled.mT, share), share > 0

    def _place(self, times: Array, start: Array) -> tuple[Array, Array]:
        """Each sample's scaled axes, and its participants' weights."""
        raise NotImplementedError

    def _axes(self, pile_weights: Array, start: Array) -> tuple[Array, Array]:
        """Of X diag(pile_weights) Xᵀ, for each row of weights."""
        by_column = np.repeat(pile_weights.T.astype(np.float32), len(start), axis=1)

        def multiply(z: Array) -> Array:
            columns = np.ascontiguousarray(z.reshape(-1, self.piles.n).T)
            product = self.x.to_cards(self.x.to_piles(columns) * by_column)
            return np.ascontiguousarray(product.T).reshape(z.shape)

        return self._solve(multiply, np.tile(start, (len(pile_weights), 1, 1)))

    def _solve(self, multiply: Callable[[Array], Array], start: Array) -> tuple[Array, Array]:
        values, vectors = many_leading_eigenvectors(multiply, start, self.steps, self.random)
        shown = np.minimum(self.shown, values.shape[1] - 1)
        # A sample may have fewer axes than the study. The missing ones have no length.
        exists = (values[:, shown] > 1e-5 * values[:, :1]) & (shown == self.shown)
        return values[:, shown], vectors[:, shown] * exists[..., None]

    def _scaled(self, unit: Array, times: Array) -> Array:
        between = self.x.between(unit.reshape(-1, self.piles.n).T).T.reshape(*unit.shape[:2], -1)
        cards = self.x.seen.any(axis=1).sum()
        return unit * np.sqrt(cards * between @ (times / times.sum(1)[:, None])[..., None])


class DistatisResampler(Resampler):
    def _place(self, times: Array, start: Array) -> tuple[Array, Array]:
        compromise = compromise_of(self.piles)
        rv, weights = compromise.rv.astype(np.float32), compromise.weights.astype(np.float32)
        # The power method, on each sample's own RV matrix. It is slower with fewer participants.
        for _ in range(10 + 600 // self.piles.m):
            weights = (weights * times) @ rv
            weights /= np.maximum(1e-20, (weights * times).sum(axis=1, keepdims=True))
        weights *= times * (weights > 1e-6)  # or a card that only such a sort has would fly off
        values, unit = self._axes((weights * compromise.scales)[:, self.x.owners], start)
        return unit * np.sqrt(np.maximum(0, values))[..., None], weights


class McaResampler(Resampler):
    def _place(self, times: Array, start: Array) -> tuple[Array, Array]:
        _, unit = self._axes(times[:, self.x.owners] * self.design.pile_weights, start)
        return self._scaled(unit, times), times


class RidgeResampler(Resampler):
    def __init__(
        self, piles: Piles, options: MapOptions, shown: list[int], random: np.random.Generator
    ) -> None:
        super().__init__(piles, options, shown, random)
        self.resamples, self.batch = RESAMPLES_ONE_BY_ONE, 1
        self.xt = np.vstack([self.x.centred(*block) for block in indicator_blocks(piles)])
        self.gram = self.xt @ self.xt.T if len(self.xt) < piles.n else None

    def _place(self, times: Array, start: Array) -> tuple[Array, Array]:
        """With Y = X Ω^½ and P = Y Yᵀ, z = G Y b for an eigenvector b of Yᵀ G Y."""
        from scipy.linalg import cho_factor, cho_solve

        lam, repeats = self.options.lam, times[0, self.x.owners]
        kept = np.flatnonzero(repeats)
        roots = np.sqrt(repeats[kept])
        xt = self.xt[kept] * roots[:, None]
        omega = np.sqrt(self.design.pile_weights[kept], dtype=np.float32)
        # G = X ((1 - λ) XᵀX + λ I)⁻¹ Xᵀ, solved on the smaller side. Single precision sets a floor.
        by_pile = len(kept) < self.piles.n
        if self.gram is not None:
            cross = self.gram[kept][:, kept] * np.outer(roots, roots)
        else:
            cross = xt @ xt.T if by_pile else xt.T @ xt
        ridge = np.float32(1 - lam) * cross
        ridge.flat[:: len(ridge) + 1] += max(lam, 1e-5 * float(ridge.trace()))
        factor = cho_factor(ridge.T, overwrite_a=True, check_finite=False)

        def to_axes(b: Array) -> Array:
            y = b[0] * omega
            shrunk = cho_solve(factor, cross @ (y if by_pile else y @ xt).T, check_finite=False).T
            return shrunk @ xt if by_pile else shrunk

        def to_piles(z: Array) -> Array:
            return (z @ xt.T * omega)[None]

        _, b = self._solve(lambda b: to_piles(to_axes(b)), to_piles(start))
        z = to_axes(b)
        unit = z / np.maximum(1e-20, np.linalg.norm(z, axis=1, keepdims=True))
        return self._scaled(unit[None], times), times


class MdsResampler(Resampler):
    """Each sample descends from its own classical scaling, as the study's map does."""

    def __init__(
        self, piles: Piles, options: MapOptions, shown: list[int], random: np.random.Generator
    ) -> None:
        if piles.n > MOST_CARDS_FOR_MDS:
            raise TooLarge(f"Ellipses on an MDS map take up to {MOST_CARDS_FOR_MDS} cards.")
        super().__init__(piles, options, shown, random)
        self.resamples = RESAMPLES_ONE_BY_ONE

    def maps(self, times: Array, start: Array) -> Iterator[tuple[Array, Array]]:
        for drawn in times:
            sample = self.piles.subset(columns=np.repeat(np.arange(self.piles.m), drawn))
            fit, places = Stress(sample), np.zeros((self.piles.n, self.options.axes))
            first = fit.classical(self.options.axes)
            first += self.random.normal(size=first.shape) * 1e-3 * (first.std() or 1)
            unit, sizes = fit.principal_axes(fit.descend(first, lambda: None)[1])
            places[fit.rows, : len(sizes)] = unit * sizes
            yield places[None, :, self.shown], sample.recorded.any(axis=1).reshape(1, -1)
