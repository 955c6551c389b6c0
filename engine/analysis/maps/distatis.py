"""DISTATIS (Abdi, Valentin, Chollet and Chrea): a map that trusts typical participants more.

A participant's cross-product matrix is X_j X_jᵀ over its first eigenvalue. None is ever formed:
RV comes from pile-by-pile tables, and the compromise is applied as X diag(pile weights) Xᵀ.
"""

from dataclasses import dataclass

import numpy as np

from engine.analysis.agreement import Crossing, compare_all
from engine.analysis.centred import Indicators
from engine.analysis.eigen import leading_eigenvectors, steady_signs
from engine.analysis.maps.mca import CardMap, design_of, stretched
from engine.analysis.scope import has_sub_decks
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress


@dataclass(frozen=True, eq=False)
class Compromise:
    rv: Array  # participants by participants; 0 for someone who made a single pile
    weights: Array  # they sum to 1
    scales: Array  # per participant, 1 / the first eigenvalue

    def pile_weights(self, x: Indicators) -> Array:
        return (self.weights * self.scales)[x.owners]


@dataclass(frozen=True, eq=False)
class DistatisMap(CardMap):
    weights: Array


@remembered
def compromise_of(piles: Piles, *, progress: Progress = no_progress) -> Compromise:
    x = design_of(piles, False)
    sorted_any = piles.pile_counts > 1
    rv = compare_all(piles.codes, _rv, progress)
    np.fill_diagonal(rv, np.nan)
    # Two people who cannot be compared are taken to agree as much as the average two.
    rv[np.isnan(rv)] = 0 if np.isnan(rv).all() else np.nanmean(rv)
    np.fill_diagonal(rv, 1)
    rv *= np.outer(sorted_any, sorted_any)
    # The tiny constant settles a tie between unrelated groups of people in favour of them all.
    _, first = leading_eigenvectors(lambda v: rv @ v + 1e-9 * v.sum(axis=0), piles.m, 1)
    weights = np.abs(first[:, 0]) * sorted_any
    sizes = np.split(x.sizes, np.cumsum(piles.pile_counts)[:-1])
    # As if each had recorded the whole deck: with fewer cards, the first eigenvalue is smaller.
    deck_share = x.seen_counts / piles.recorded.any(axis=1).sum()
    scales = np.array([1 / _first_eigenvalue(own) if len(own) > 1 else 0 for own in sizes])
    return Compromise(rv, weights / weights.sum(), scales * deck_share)


@remembered
def distatis(piles: Piles, axes: int = 2, *, progress: Progress = no_progress) -> DistatisMap:
    x, compromise = design_of(piles, False), compromise_of(piles, progress=progress)
    pile_weights = compromise.pile_weights(x)
    values, unit = leading_eigenvectors(
        lambda z: x.to_cards(pile_weights[:, None] * x.to_piles(z)), piles.n, axes + 1
    )
    values, following, unit = values[:axes], float(values[axes:].sum()), unit[:, :axes]
    unit = unit * steady_signs(unit)
    return DistatisMap(
        piles.cards,
        stretched(unit * np.sqrt(values), x.seen @ compromise.weights),
        values,
        values / x.diagonal(pile_weights).sum(),
        unit,
        x.between(unit),
        x.seen.mean(axis=1),
        following,
        has_sub_decks(piles),
        compromise.weights,
    )


def _rv(crossing: Crossing) -> Array:
    """Over the cards that both recorded; NaN if either put those in one pile, or they are two."""
    counts, per_table = crossing.counts.astype(float), crossing.per_table
    own, other = per_table(counts), counts.sum(axis=0)
    n = np.maximum(1, own.sum(axis=0))
    own_squares, other_squares = (own**2).sum(axis=0), per_table(other**2)
    product = (
        per_table(np.einsum("ij,ij->j", counts, counts))
        - 2 * (own * per_table(counts * other)).sum(axis=0) / n
        + own_squares * other_squares / n**2
    )
    own_norm = own_squares - 2 * (own * own * own).sum(axis=0) / n + (own_squares / n) ** 2
    other_norm = other_squares - 2 * per_table(other * other * other) / n + (other_squares / n) ** 2
    known = (own_norm > 1e-6) & (other_norm > 1e-6) & (n > 2)
    norms = np.sqrt(np.abs(own_norm * other_norm))
    return np.divide(np.maximum(0, product), norms, np.full(len(n), np.nan), where=known)


def _first_eigenvalue(pile_sizes: Array) -> float:
    """Of X_jᵀX_j = diag(s) - s sᵀ / Σs, in which piles of one size fold into one row."""
    sizes, counts = np.unique(pile_sizes, return_counts=True)
    if counts[-1] > 1:
        return float(sizes[-1])
    folded = sizes * np.sqrt(counts / pile_sizes.sum())
    return float(np.linalg.eigvalsh(np.diag(sizes) - np.outer(folded, folded))[-1])
