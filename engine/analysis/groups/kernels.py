"""The permutation test of a difference, on two kinds of likeness between people."""

from collections.abc import Iterator

import numpy as np

from engine.analysis.groups.design import Design
from engine.analysis.indicators import together_share
from engine.analysis.strategies.fit import TINY
from engine.analysis.strategies.groups import likeness_of
from engine.model.piles import Array, Piles
from engine.model.progress import Progress

BLOCK_CELLS = 250_000


def statistics(kernel: Array, contrasts: Array) -> Array:
    """xᵀKx, summed over the contrasts, for each permutation."""
    flat = contrasts.reshape(-1, contrasts.shape[2])
    return np.einsum("ij,ij->i", flat @ kernel, flat).reshape(len(contrasts), -1).sum(axis=1)


def p_value(kernel: Array, contrasts: Array) -> float:
    found = statistics(kernel, contrasts)
    return float(np.mean(found >= found[0] - 1e-6 * np.abs(found).max() - 1e-9))


def double_centred(weighted: Array, weights: Array) -> Array:
    """Takes out how much each person agrees with anyone. `weighted` is values times weights."""
    totals = weights.sum(axis=1)
    means = weighted.sum(axis=1) / np.maximum(TINY, totals)
    means -= weighted.sum() / max(TINY, 2 * totals.sum())
    return weighted - weights * (means[:, None] + means)


def association_kernel(piles: Piles, design: Design, progress: Progress) -> Array:
    """Blind to the number of piles, but not quite to gaps."""
    likeness = likeness_of(piles, progress=progress)
    # A sort with nearly every card alone, or in one pile, has associations that are all noise.
    largest = [np.bincount(own[own >= 0]).max(initial=0) for own in piles.codes.T]
    telling = piles.recorded.sum(axis=0) - np.maximum(piles.pile_counts, largest)
    weights = np.minimum(1, telling / max(1, np.median(telling)))
    trust = likeness.trust * np.outer(weights, weights)
    return double_centred(design.pooled(likeness.values * trust), design.pooled(trust))


def pair_kernel(piles: Piles, design: Design, progress: Progress) -> Array:
    """Blind to gaps, but not to the number of piles."""
    kernel = np.zeros((len(design.groups),) * 2)
    for *_, block in standard_pairs(piles, design, np.zeros(len(design.groups), int), progress):
        kernel += block @ block.T
    return kernel * (design.persons[:, None] != design.persons)


def standard_pairs(
    piles: Piles, design: Design, strata: Array, progress: Progress
) -> Iterator[tuple[Array, Array, Array]]:
    """Blocks of pairs: their first cards, their second cards, and units by pairs.

    A value is (joined - q) / √(q(1 - q)) for that sort's rate q, less the pair's mean in the
    stratum, and 0 where it is unrecorded.
    """
    sorts, units = np.nonzero(design.pooling)
    codes = np.ascontiguousarray(piles.codes.T[sorts])
    rate = together_share(codes.T).astype(np.float32)[:, None]
    usable = (rate > 0) & (rate < 1)
    scale = usable / np.sqrt(np.maximum(np.float32(TINY), rate * (1 - rate)))
    places = np.unique(strata, return_inverse=True)[1][units]
    inside = (places == np.arange(places.max() + 1)[:, None]).astype(np.float32)
    pooling = design.pooling[sorts].T.astype(np.float32)
    firsts, seconds = np.triu_indices(piles.n, 1)
    step = max(1, BLOCK_CELLS // len(sorts))
    for start in range(0, len(firsts), step):
        progress(start / len(firsts))
        first, second = firsts[start : start + step], seconds[start : start + step]
        a, b = codes.take(first, axis=1), codes.take(second, axis=1)
        known = ((np.minimum(a, b) >= 0) & usable).astype(np.float32)
        block = ((a == b) - rate) * scale * known
        block -= (inside @ block / np.maximum(1, inside @ known))[places] * known
        yield (
            first,
            second,
            block[np.argsort(units)] if len(units) == len(pooling) else pooling @ block,
        )
