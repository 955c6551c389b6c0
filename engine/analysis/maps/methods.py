"""The ways to make a map. Pages, the report and the ellipses know a method only by its entry."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.analysis.maps.distatis import compromise_of, distatis
from engine.analysis.maps.mca import CardMap, MapOptions, continuum_of, design_of, map_cards
from engine.analysis.maps.mds import mds
from engine.analysis.maps.resampled import (
    DistatisResampler,
    McaResampler,
    MdsResampler,
    Resampler,
    RidgeResampler,
)
from engine.model.piles import Array, Piles
from engine.model.progress import Progress

ENDS: dict[float, str] = {0: "multiple correspondence analysis", 1: "the between-groups method"}


@dataclass(frozen=True)
class MapMethod:
    title: str  # in the page's list
    section: str  # of the report, and the start of its tables' names
    authors: str
    has_lambda: bool  # and with it standardising, scales and loadings
    words: Callable[[MapOptions], str]
    place: Callable[[Piles, MapOptions, Progress], CardMap]
    resampler: Callable[[MapOptions], type[Resampler]]  # for its ellipses
    # It splits a matrix into Σ eigenvalue z zᵀ. This gives each term's diagonal, and the whole's.
    diagonals: Callable[[Piles, MapOptions, CardMap], tuple[Array, Array]] | None = None

    @property
    def has_stress(self) -> bool:
        """In place of eigenvalues."""
        return self.diagonals is None


def _mca_words(options: MapOptions) -> str:
    words = ENDS.get(options.lam, "regularised multiple correspondence analysis")
    if options.standardized:
        words += ", with each participant's weight divided by their piles"
    return f"{words}, at λ = {options.lam:g}"


def _mca_diagonals(piles: Piles, options: MapOptions, found: CardMap) -> tuple[Array, Array]:
    parts = found.eigenvalues * found.unit_axes**2
    if options.lam == 0:
        x = design_of(piles, options.standardized)
        return parts, x.diagonal(x.pile_weights)
    continuum = continuum_of(piles, options.standardized)
    shrinkage = continuum.shrinkage(options.lam)
    parts /= ((continuum.basis.T @ found.unit_axes) ** 2 / shrinkage[:, None]).sum(axis=0)
    shrunk = continuum.basis * shrinkage
    return parts, np.einsum("ij,ij->i", shrunk @ continuum.projector, shrunk)


def _distatis_map(piles: Piles, options: MapOptions, progress: Progress) -> CardMap:
    return distatis(piles, options.axes, progress=progress).flipped(options.flipped)


def _distatis_diagonals(piles: Piles, options: MapOptions, found: CardMap) -> tuple[Array, Array]:
    x = design_of(piles, False)
    return found.eigenvalues * found.unit_axes**2, x.diagonal(compromise_of(piles).pile_weights(x))


METHODS = {
    "mca": MapMethod(
        title="MCA and λ",
        section="Map",
        authors="Qannari, Courcoux and Cariou, no date",
        has_lambda=True,
        words=_mca_words,
        place=lambda piles, options, progress: map_cards(piles, options, progress=progress),
        diagonals=_mca_diagonals,
        resampler=lambda options: RidgeResampler if options.lam else McaResampler,
    ),
    "distatis": MapMethod(
        title="DISTATIS",
        section="DISTATIS",
        authors="Abdi and others, 2007",
        has_lambda=False,
        words=lambda options: "DISTATIS, in which typical participants count more",
        place=_distatis_map,
        diagonals=_distatis_diagonals,
        resampler=lambda options: DistatisResampler,
    ),
    "mds": MapMethod(
        title="MDS",
        section="MDS",
        authors="Kruskal, 1964",
        has_lambda=False,
        words=lambda options: "non-metric multidimensional scaling",
        place=lambda piles, options, progress: mds(piles, options.axes, progress=progress).flipped(
            options.flipped
        ),
        resampler=lambda options: MdsResampler,
    ),
}


def method_of(options: MapOptions) -> MapMethod:
    """One that this version does not know gives way to the first."""
    return METHODS.get(options.method, METHODS[MapOptions.method])
