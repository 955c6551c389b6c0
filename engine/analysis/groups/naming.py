"""The cards and pairs on which groups differ. Each must beat the best that chance gives any."""

import numpy as np

from engine.analysis.groups.design import Design
from engine.analysis.groups.kernels import double_centred, standard_pairs, statistics
from engine.analysis.indicators import together_share
from engine.model.piles import Array, Piles
from engine.model.progress import Progress

LEVEL = 0.05
STRATUM = 4  # people
MOST_PAIRS = 2_000
FEWEST_PERMUTATIONS, MOST_PERMUTATIONS, BUDGET = 199, 999, 1e10  # the budget is in multiplications


def differing_cards(
    piles: Piles, design: Design, seed: int, progress: Progress
) -> tuple[Array, Array, Array]:
    """Their rows, the most different first; their p; and their differences over the largest."""
    x = _contrasts(design, piles.n * len(design.groups) ** 2, seed)
    codes, seen = np.ascontiguousarray(piles.codes.T), piles.recorded.T.astype(np.float32)
    others = piles.persons[:, None] != piles.persons
    per_card, has_gaps = 1 / np.maximum(1, seen @ seen.T - 1), not piles.recorded.all()
    scores, sizes = np.zeros((piles.n, len(x))), np.zeros(piles.n)
    for row, own in enumerate(piles.codes):
        progress(row / piles.n)
        mates = ((codes == own[:, None]) & (own >= 0)[:, None]).astype(np.float32)
        mates[:, row] = 0
        counts = mates @ seen.T if has_gaps else mates.sum(axis=1, keepdims=True)
        expected = counts * counts.T * per_card
        room = np.minimum(counts, counts.T) - expected
        known = (room > 1e-3) & others
        shared = (mates @ mates.T - expected) * known / np.maximum(np.float32(1e-3), room)
        pooled = (design.pooled(each).astype(np.float32, copy=False) for each in (shared, known))
        found = statistics(double_centred(*pooled), x)
        sizes[row] = found[0] - found.mean()
        scores[row] = (found - found.mean()) / max(1e-3 * float((x[0] ** 2).sum()), found.std())
    rows, p = _beyond_chance(scores[:, 0], scores.max(axis=0))
    # A card that moved changes its pile-mates' piles just as surely, but by less.
    order = np.argsort(-sizes[rows], kind="stable")
    return rows[order], p[order], sizes[rows[order]] / sizes[rows].max(initial=1e-12)


def differing_pairs(
    piles: Piles, design: Design, seed: int, progress: Progress
) -> tuple[Array, Array]:
    """Their two rows each, the plainest first, and their p."""
    strata = design.persons if design.paired else _like_pile_counts(piles, design)
    x = _contrasts(design, piles.n**2 / 2 * len(strata), seed, strata)
    flat = x.reshape(-1, len(strata))
    blocks = standard_pairs(piles, design, strata, lambda done: progress(0.3 * done))
    lengths = np.concatenate([np.linalg.norm(block, axis=0) for *_, block in blocks])
    # Without this, a pair that two or three people joined would top the list.
    damping = np.median(lengths[lengths > 1e-4]) / 2 if lengths.max() > 1e-4 else 1
    best, observed = np.zeros(len(x)), []
    for *_, block in standard_pairs(piles, design, strata, lambda done: progress(0.3 + 0.7 * done)):
        block /= np.linalg.norm(block, axis=0) + damping
        for start in range(0, block.shape[1], 512):
            found = np.square(flat @ block[:, start : start + 512])
            found = found.reshape(*x.shape[:2], -1).sum(axis=1) if x.shape[1] > 1 else found
            np.maximum(best, found.max(axis=1), out=best)
            observed.append(found[0].copy())
    pairs, p = _beyond_chance(np.concatenate(observed), best)
    return np.transpose(np.triu_indices(piles.n, 1))[pairs[:MOST_PAIRS]], p[:MOST_PAIRS]


def _contrasts(design: Design, cost: float, seed: int, strata: Array | None = None) -> Array:
    affordable = BUDGET / cost / (len(design.names) - 1)
    count = int(np.clip(affordable, FEWEST_PERMUTATIONS, MOST_PERMUTATIONS))
    return design.contrasts(count, seed, strata).astype(np.float32)


def _like_pile_counts(piles: Piles, design: Design) -> Array:
    """A stratum for each unit."""
    order = np.lexsort(
        [-together_share(piles.codes) @ design.pooling, piles.pile_counts @ design.pooling]
    )
    return np.argsort(order) * np.clip(len(order) // STRATUM, 1, 25) // len(order)


def _beyond_chance(observed: Array, best_by_permutation: Array) -> tuple[Array, Array]:
    best = np.sort(best_by_permutation)
    p = 1 - np.searchsorted(best, observed - 1e-4 * np.abs(observed) - 1e-6) / len(best)
    chosen = np.flatnonzero(p <= LEVEL + 1e-9)
    chosen = chosen[np.argsort(-observed[chosen], kind="stable")]
    return chosen, p[chosen]
