"""The map of Qannari, Courcoux and Cariou: MCA at λ = 0, the between-groups method at λ = 1.

X holds the centred pile indicators and P the sum of the participants' projectors. An axis is
z = Xu, with u an eigenvector of ((1 - λ) XᵀX + λ I)⁻¹ XᵀPX.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from engine.analysis.centred import Indicators
from engine.analysis.eigen import NEGLIGIBLE, leading_eigenvectors, steady_signs
from engine.analysis.indicators import indicator_blocks
from engine.analysis.scope import has_sub_decks
from engine.model.errors import NotEnoughData, PilewiseError
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage
from engine.model.settings import Options
from engine.model.tables import Table, make_table
from engine.model.text import listed

# The curves change fastest just below 1, where the ridge constant λ / (1 - λ) explodes.
CURVE_LAMBDAS = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99,
                 0.995, 0.998, 1)  # fmt: skip
# Each axis takes its sign from the last of these below its λ, and so on down to MCA.
SIGN_LAMBDAS = (0, 0.6, 0.85, 0.95, 0.985, 0.997)
SCALES = {
    "usual": "each axis's mean square is its mean η²",
    "loadings": "the loadings u have length 1",
    "axes": "each axis z has length 1",
}
SUB_DECKS = (
    "People sorted sub-decks that overlap only in part, which bends this map. Trust it only for "
    "cards that were often in one sort. On average, MDS bends least."
)
NEAR_TIE = 0.95  # the weaker axis's eigenvalue over the stronger's
FEWEST_TO_DOMINATE = 5  # among fewer cards, one nearly always has half of an axis


@dataclass(frozen=True)
class MapOptions(Options):
    """Which map, and how it is scaled."""

    key: ClassVar[str] = "map"
    lam: float = 0.0
    standardized: bool = False
    axes: int = 2
    scale: str = "usual"  # one of SCALES
    method: str = "mca"  # one of `methods.METHODS`; the others ignore λ, standardized and scale
    flipped: tuple[int, ...] = ()  # axes, from 1


@dataclass(frozen=True, eq=False)
class CardMap:
    """Has fewer axes than were asked for where the data has no more."""

    cards: tuple[str, ...]
    coordinates: Array  # cards by axes; 0 for a card that is not drawn
    eigenvalues: Array
    shares: Array
    unit_axes: Array  # z / |z|
    discrimination: Array  # η², participants by axes
    recorded_share: Array  # per card, of the participants
    next_eigenvalue: float  # of the first axis that is not here, or 0
    sub_decks: bool

    @property
    def drawn(self) -> Array:
        return self.recorded_share > 0

    @property
    def hollow(self) -> Array:
        return self.recorded_share < 1

    def with_signs(self, signs: Array) -> Self:
        return replace(self, coordinates=self.coordinates * signs, unit_axes=self.unit_axes * signs)

    def flipped(self, axes: Collection[int]) -> Self:
        """`axes` count from 1."""
        numbers = np.arange(1, len(self.eigenvalues) + 1)
        return self.with_signs(np.where(np.isin(numbers, list(axes)), -1, 1))

    def dominated(self, shown: Iterable[int]) -> str:
        """Names any card that takes over half of one of these axes, which count from 0."""
        if self.drawn.sum() < FEWEST_TO_DOMINATE:
            return ""
        parts = (self.unit_axes**2).round(9)
        takers = [
            f"{self.cards[parts[:, axis].argmax()]} alone takes {parts[:, axis].max():.0%} of "
            f"axis {axis + 1}"
            for axis in sorted(set(shown))
            if axis < parts.shape[1] and parts[:, axis].max() > 0.5
        ]
        return f"{'; '.join(takers)}." if takers else ""

    def notes(self, shown: Iterable[int]) -> list[str]:
        """`shown` are axes, from 0."""
        notes, axes, count = [], set(shown), len(self.eigenvalues)
        if unseen := [self.cards[row] for row in np.flatnonzero(~self.drawn)]:
            notes.append(f"Not drawn, since nobody recorded them: {listed(unseen)}.")
        if count <= max(axes):
            notes.append(f"These sorts have only {count} {'axis' if count == 1 else 'axes'}.")
        return notes + self.method_notes(axes)

    def method_notes(self, shown: set[int]) -> list[str]:
        return ([SUB_DECKS] if self.sub_decks else []) + self._ties(shown)[:1]

    @property
    def fit_note(self) -> str:
        """What a figure must say of the fit, where its axes' titles do not."""
        return ""

    def axis_title(self, axis: int) -> str:
        return f"Axis {axis + 1} ({self.shares[axis]:.1%})"

    def _ties(self, shown: set[int]) -> list[str]:
        values, notes = np.append(self.eigenvalues, self.next_eigenvalue), []
        for axis, ratio in enumerate(values[1:] / values[:-1]):
            pair, both = shown & {axis, axis + 1}, f"Axes {axis + 1} and {axis + 2}"
            if len(pair) == 2 and ratio > 1 - 1e-7:
                notes.append(
                    f"{both} are equally strong, as when groups of cards were never joined. Any "
                    "rotation of the two is as good: read distances, not axes."
                )
            elif len(pair) == 1 and ratio >= NEAR_TIE:
                hidden = axis + 2 if axis in pair else axis + 1
                notes.append(
                    f"{both} are nearly equally strong, so look at axis {hidden} too: other "
                    "participants could well swap them."
                )
        return notes

    def table(self) -> Table:
        shown = np.where(self.drawn[:, None], self.coordinates, np.nan)
        axes = {f"axis {number}": axis for number, axis in enumerate(shown.T, 1)}
        return make_table({"card": self.cards, **axes})


@dataclass(frozen=True, eq=False)
class LambdaCurves:
    """The slides' three properties, on axis 1."""

    lambdas: Array
    total_variance: Array
    between_variance: Array
    discrimination: Array

    def table(self) -> Table:
        return make_table(
            {
                "λ": self.lambdas,
                "total variance": self.total_variance,
                "between-groups variance": self.between_variance,
                "discrimination": self.discrimination,
            }
        )


class Design(Indicators):
    """P as a product."""

    def __init__(self, piles: Piles, standardized: bool) -> None:
        super().__init__(piles)
        self.weights = 1 / np.maximum(1, piles.pile_counts) if standardized else np.ones(piles.m)
        self.pile_weights = self.weights[self.owners] / self.sizes  # P = X diag(these) Xᵀ
        self.trace = float(self.weights @ np.maximum(0, piles.pile_counts - 1))

    def project(self, z: Array) -> Array:
        """P z."""
        return self.to_cards(self.pile_weights[:, None] * self.to_piles(z))


@dataclass(frozen=True, eq=False)
class Continuum:
    """What no λ changes: XXᵀ = U S² Uᵀ, and UᵀPU."""

    basis: Array
    squares: Array
    projector: Array

    @cached_property
    def may_be_symmetric(self) -> bool:
        """Above λ = 0 only a symmetry of the sorts ties two axes, and it ties two of S² too."""
        return bool((np.diff(self.squares) < NEGLIGIBLE * self.squares[-1]).any())

    def shrinkage(self, lam: float) -> Array:
        return self.squares / ((1 - lam) * self.squares + lam)

    def solve(self, lam: float, count: int) -> tuple[Array, Array, float]:
        """The eigenvalues, the axes z with |u| = 1, and the sum of all eigenvalues."""
        root = np.sqrt(self.shrinkage(lam))[:, None]
        values, b = leading_eigenvectors(
            (root * self.projector * root.T).dot,
            len(root),
            count,
            may_repeat=lam < 1e-4 or self.may_be_symmetric,
        )
        b = root * b
        b /= np.sqrt((b**2 / self.squares[:, None]).sum(axis=0))
        return values, self.basis @ b, float(root[:, 0] ** 2 @ self.projector.diagonal())


@remembered
def design_of(piles: Piles, standardized: bool) -> Design:
    piles.require()
    design = Design(piles, standardized)
    if not design.trace:
        raise NotEnoughData("Nobody made more than one pile, so there is nothing to map.")
    return design


@remembered
def continuum_of(
    piles: Piles, standardized: bool, *, progress: Progress = no_progress
) -> Continuum:
    design = design_of(piles, standardized)
    count = len(design.owners)
    blocks = ((part, design.centred(part, block)) for part, block in indicator_blocks(piles))
    if count < piles.n:  # XᵀX is the smaller problem, and has the same eigenvalues
        xt = np.vstack([block for _, block in blocks])
        squares, loadings = _non_zero(xt @ xt.T)
        weighted = np.sqrt(design.pile_weights)[:, None] * loadings * np.sqrt(squares)
        return Continuum(xt.T @ (loadings / np.sqrt(squares)), squares, weighted.T @ weighted)
    cross, projector = np.zeros((2, piles.n, piles.n))
    for part, xt in blocks:
        cross += xt.T @ xt
        xt *= np.sqrt(design.pile_weights[part, None])
        projector += xt.T @ xt
        progress(0.5 * part.stop / count)
    squares, basis = _non_zero(cross)
    progress(0.9)
    return Continuum(basis, squares, basis.T @ projector @ basis)


@remembered
def map_cards(
    piles: Piles, options: MapOptions = MapOptions(), *, progress: Progress = no_progress
) -> CardMap:
    """The MCA map at `options.lam`. The piles and options alone settle each axis's sign."""
    if not 0 <= options.lam <= 1:
        raise PilewiseError(f"λ lies between 0 and 1, and {options.lam:g} does not.")
    design, count = design_of(piles, options.standardized), options.axes
    if options.lam == 0 and options.scale != "loadings":
        values, z = _mca_axes(piles, options.standardized, count)
        total = design.trace
    else:
        continuum = continuum_of(piles, options.standardized, progress=progress)
        values, z, total = continuum.solve(options.lam, count + 1)
    values, following, z = values[:count], float(values[count:].sum()), z[:, :count]
    z = z * steady_signs(z, _guide(piles, options))
    unit = z / np.linalg.norm(z, axis=0)
    discrimination, share = design.between(unit), design.seen.mean(axis=1)
    usual = unit * np.sqrt(np.count_nonzero(share) * discrimination.mean(axis=0))
    scaled = {"loadings": z, "axes": unit}.get(options.scale, usual)
    return CardMap(
        piles.cards,
        stretched(scaled, share),
        values,
        values / total,
        unit,
        discrimination,
        share,
        following,
        has_sub_decks(piles),
    ).flipped(options.flipped)


@remembered
def _mca_axes(piles: Piles, standardized: bool, count: int) -> tuple[Array, Array]:
    """With one axis to spare."""
    values, z = leading_eigenvectors(design_of(piles, standardized).project, piles.n, count + 1)
    return values, z * steady_signs(z)


def _guide(piles: Piles, options: MapOptions) -> Array:
    """Axes to agree with in sign, so that none flips as λ moves."""
    if options.lam < SIGN_LAMBDAS[1]:
        return _mca_axes(piles, options.standardized, options.axes)[1]
    step = np.searchsorted(SIGN_LAMBDAS, options.lam, "right") - 1
    return _guides(piles, options.standardized, options.axes)[step]


@remembered
def _guides(piles: Piles, standardized: bool, count: int) -> list[Array]:
    guides = [_mca_axes(piles, standardized, count)[1]]
    for lam in SIGN_LAMBDAS[1:]:
        z = continuum_of(piles, standardized).solve(lam, count)[1]
        guides.append(z * steady_signs(z, guides[-1]))
    return guides


def stretched(coordinates: Array, recorded_share: Array) -> Array:
    """Unrecorded rows of X are 0, which would pull a card towards the centre. This undoes it."""
    share = recorded_share[..., None]
    return np.divide(coordinates, share, np.zeros_like(coordinates), where=share > 0)


@remembered
def axes_along(
    piles: Piles, standardized: bool, count: int, *, progress: Progress = no_progress
) -> list[Array]:
    """The first axes at each of CURVE_LAMBDAS, with |u| = 1."""
    continuum = continuum_of(piles, standardized, progress=stage(progress, 0, 0.6))
    axes = []
    for done, lam in enumerate(CURVE_LAMBDAS):
        axes.append(continuum.solve(lam, count)[1])
        progress(0.6 + 0.4 * done / len(CURVE_LAMBDAS))
    return axes


@remembered
def lambda_curves(
    piles: Piles, standardized: bool = False, *, progress: Progress = no_progress
) -> LambdaCurves:
    design = design_of(piles, standardized)
    z = np.column_stack(
        [axes[:, 0] for axes in axes_along(piles, standardized, 1, progress=progress)]
    )
    total, between = (z**2).sum(axis=0), design.weights @ design.between(z)
    return LambdaCurves(np.array(CURVE_LAMBDAS), total, between, between / total)


def _non_zero(cross: Array) -> tuple[Array, Array]:
    values, vectors = np.linalg.eigh(cross)
    kept = values > NEGLIGIBLE * values[-1]
    return values[kept], vectors[:, kept]
