"""Confidence ellipses for the cards, from the total bootstrap of the participants.

Each resample gets a whole new map, whose two shown axes are rotated onto the study's. Merely
projecting resamples on the study's axes (the partial bootstrap) separates cards on pure noise.
"""

from dataclasses import dataclass, replace

import numpy as np

from engine.analysis.chance import against_chance
from engine.analysis.maps.chosen import chosen_map
from engine.analysis.maps.mca import MapOptions
from engine.analysis.maps.methods import method_of
from engine.analysis.resampling import bootstrap, people_among
from engine.analysis.verdict import Verdict
from engine.model.errors import NotEnoughData
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage
from engine.model.settings import DEFAULT_SEED
from engine.model.text import listed

LEVEL = 0.95
FEWEST_PARTICIPANTS = 5
POOLED_PARTICIPANTS = 3  # without them, coverage in small simulated studies is near 90%
OUTLINE_POINTS = 49
ELLIPSES = f"An ellipse, in its card's colour, is a {LEVEL:.0%} confidence region for its place."
HOW_TO_READ = (
    "Ellipses that do not touch are evidence about that one pair, if you chose it beforehand. "
    "Among all pairs, some lie apart by chance."
)


@dataclass(frozen=True, eq=False)
class Ellipses:
    """A card's ellipse holds the points p with (p - centre)ᵀ shape⁻¹ (p - centre) ≤ 1."""

    cards: tuple[str, ...]
    centres: Array
    shapes: Array  # cards by 2 by 2
    recorders: Array  # per card, how many participants recorded it
    resamples: int
    chance: Verdict

    @property
    def drawn(self) -> Array:
        return self.recorders >= FEWEST_PARTICIPANTS

    def outlines(self, points: Array | None = None) -> Array:
        """Cards by points by 2, and NaN where a card has no ellipse.

        `points` is the same map as it is drawn, where its axes may be flipped or rescaled.
        """
        values, vectors = np.linalg.eigh(self.shapes)
        angles = np.linspace(0, 2 * np.pi, OUTLINE_POINTS)
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        radii = np.sqrt(np.maximum(0, values))[:, None]
        outlines = self.centres[:, None] + (circle * radii) @ vectors.mT
        outlines[~self.drawn] = np.nan
        if points is None:
            return outlines
        return outlines * (points * self.centres).sum(axis=0) / (self.centres**2).sum(axis=0)

    def notes(self) -> list[str]:
        notes = [HOW_TO_READ]
        if not self.chance.is_clear:
            notes = [
                "Since the sorts do not clearly agree, every ellipse reaches the centre. The map "
                "does not show that any two cards differ."
            ]
        minor, major = np.linalg.eigvalsh(self.shapes[self.drawn].sum(axis=0))
        if minor < 1e-4 * major:
            notes.append(
                "The ellipses are flat: one axis parts cards that nobody joined, and no resample "
                "can change that. A higher λ or DISTATIS shows more."
            )
        if rare := [self.cards[row] for row in np.flatnonzero(~self.drawn & (self.recorders > 0))]:
            notes.append(
                f"No ellipse, since fewer than {FEWEST_PARTICIPANTS} participants recorded them: "
                f"{listed(rare)}."
            )
        return notes


@remembered
def confidence_ellipses(
    piles: Piles,
    options: MapOptions = MapOptions(),
    axes: tuple[int, int] = (0, 1),
    seed: int = DEFAULT_SEED,
    resamples: int | None = None,
    *,
    progress: Progress = no_progress,
) -> Ellipses:
    if piles.people < FEWEST_PARTICIPANTS:
        raise NotEnoughData(f"Ellipses need the sorts of at least {FEWEST_PARTICIPANTS} people.")
    method, shown = method_of(options), list(axes)
    # In MDS, the number of dimensions changes every one of them.
    count = max(max(axes) + 1, options.axes if method.has_stress else 0)
    options = replace(options, axes=count, scale="usual", flipped=())
    found = chosen_map(piles, options, progress=stage(progress, 0, 0.1))
    if len(found.eigenvalues) < options.axes or axes[0] == axes[1]:
        raise NotEnoughData("Ellipses need a map with two axes.")
    centres, random = found.coordinates[:, shown], np.random.default_rng(seed)
    resampler = method.resampler(options)(piles, options, shown, random)
    count = resamples or resampler.resamples
    times = bootstrap(piles, count, random)
    # Cards that few recorded have little say in the rotation.
    target = centres * found.recorded_share[:, None] ** 2
    errors, present, done = np.zeros((piles.n, count, 2), np.float32), np.zeros(piles.n), 0
    for maps, seen in resampler.maps(times, found.unit_axes[:, shown]):
        left, _, right = np.linalg.svd(maps.mT @ target)
        batch = (maps @ (left @ right) - centres) * seen[..., None]
        errors[:, done : done + len(maps)] = batch.transpose(1, 0, 2)
        present += seen.sum(axis=0)
        done += len(maps)
        progress(0.1 + 0.8 * done / count)
    recorders = people_among(piles, piles.recorded)
    shapes = _shapes(errors, present, recorders)
    # Rotation makes small decks look steady even on noise. Where "no card differs from another"
    # cannot be rejected, a confidence region has to hold that map too: every card at the centre.
    if not (chance := against_chance(piles, progress=stage(progress, 0.9, 1))).is_clear:
        shapes += centres[:, :, None] * centres[:, None, :]
    return Ellipses(piles.cards, centres, shapes, recorders, count, chance)


def _shapes(errors: Array, present: Array, recorders: Array) -> Array:
    """Errors are measured from the study's own point, so that they include the method's bias."""
    moments = (errors.mT @ errors).astype(float) / np.maximum(1, present)[:, None, None]
    k = np.maximum(recorders, FEWEST_PARTICIPANTS)[:, None, None]
    # A card that these few people happened to treat alike looks too certain, so add the spread
    # of the average card, as if from a few more participants.
    moments += POOLED_PARTICIPANTS * (moments * k)[recorders > 0].mean(axis=0) / k**2
    hotelling = k * ((1 - LEVEL) ** (-2 / (k - 2)) - 1)
    return moments * hotelling
