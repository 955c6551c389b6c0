"""Dividing participants into a given number of groups, by what they sort on."""

from dataclasses import dataclass

import numpy as np

from engine.analysis.agreement import Crossing, compare_all
from engine.model.piles import UNRECORDED, Array
from engine.model.progress import Progress, no_progress

SMALLEST_GROUP = 3  # fewer people are odd ones out, not a strategy
LEAST_TYPICAL = 0.25  # of the median; below it a person shares next to nothing with the others
STARTS = 20
TINY = 1e-12


@dataclass(frozen=True, eq=False)
class Likeness:
    """Participants by participants."""

    values: Array  # their association, and 0 where it is unknown
    trust: Array  # 0 to 1, by the number of cards in common; 0 within a person
    persons: Array  # whose each sort is

    @classmethod
    def of(cls, codes: Array, persons: Array, progress: Progress = no_progress) -> "Likeness":
        values = compare_all(codes, Crossing.association, progress)
        seen = (codes != UNRECORDED).astype(np.float32)
        common = np.where(np.isnan(values), 0, seen.T @ seen)
        common[persons[:, None] == persons] = 0  # agreeing with oneself is no shared strategy
        usual = np.median(common[common > 0]) if common.any() else 1
        # With nearly every card alone, a single pair can throw the measure far below 0.
        return cls(np.nan_to_num(values).clip(-1, 1), np.minimum(1, common / usual), persons)

    def among(self, people: Array) -> "Likeness":
        cells = np.ix_(people, people)
        return Likeness(self.values[cells], self.trust[cells], self.persons[people])

    def pooled(self, units: Array) -> "Likeness":
        """With the sorts of each unit, which are one person's, averaged into one."""
        weights = (units[:, None] == np.arange(units.max() + 1)) / np.bincount(units)
        trust, sums = (
            weights.T @ each @ weights for each in (self.trust, self.trust * self.values)
        )
        return Likeness(sums / np.maximum(TINY, trust), trust, self.persons[weights.argmax(axis=0)])

    def people_in(self, sorts: Array) -> int:
        return len(np.unique(self.persons[sorts]))

    def mean_with(self, members: Array) -> Array:
        """Everyone's mean association with the members of each group, themselves aside."""
        return (self.values * self.trust) @ members / np.maximum(TINY, self.trust @ members)

    def between_groups(self, members: Array) -> Array:
        """Groups by groups: the mean association."""
        sums = members.T @ (self.values * self.trust) @ members
        return sums / np.maximum(TINY, members.T @ self.trust @ members)

    def cards_between_groups(self, members: Array) -> Array:
        """Groups by groups: the mean trust between different people."""
        others = (self.persons[:, None] != self.persons).astype(float)
        return members.T @ self.trust @ members / np.maximum(1, members.T @ others @ members)

    def loadings(self, count: int) -> Array:
        """Iterated principal axes: what is not trusted, like the diagonal, comes from the fit."""
        m = len(self.values)
        known, doubt = self.trust * self.values, 1 - self.trust
        filled = known + np.diag(np.abs(known).sum(axis=1) / np.maximum(1, self.trust.sum(axis=1)))
        basis = np.random.default_rng(0).normal(size=(m, min(m, count + 12)))
        for _ in range(3):
            basis = np.linalg.qr(filled @ basis)[0]
        image = filled @ basis
        for _ in range(8):
            basis = np.linalg.qr(image)[0]
            image = filled @ basis
            values, vectors = np.linalg.eigh(basis.T @ image)
            loadings = basis @ (vectors * np.sqrt(np.maximum(0, values)))[:, : -count - 1 : -1]
            np.multiply(doubt, loadings @ loadings.T, out=filled)
            filled += known
        return loadings * np.where(loadings.sum(axis=0) < 0, -1, 1)


@dataclass(frozen=True, eq=False)
class Grouping:
    groups: Array  # from 0, largest first; an atypical participant has the nearest
    atypical: Array

    @property
    def count(self) -> int:
        return int(self.groups.max()) + 1

    @property
    def members(self) -> Array:
        """Participants by groups, without the atypical."""
        return (self.groups[:, None] == np.arange(self.count)) & ~self.atypical[:, None]


def bearings(loadings: Array) -> Array:
    """Each person's angles from the average, which leaves out how consistently they sort."""
    unit = loadings / np.maximum(TINY, np.linalg.norm(loadings, axis=1, keepdims=True))
    mean = loadings.sum(axis=0)
    # The reflection that takes the mean direction to minus the first axis.
    mirror = mean + np.linalg.norm(mean) * np.eye(len(mean))[0]
    turned = unit - np.outer(unit @ mirror, 2 * mirror / max(TINY, mirror @ mirror))
    aside = np.linalg.norm(turned[:, 1:], axis=1)
    return turned[:, 1:] * (np.arctan2(aside, -turned[:, 0]) / np.maximum(TINY, aside))[:, None]


def divide(likeness: Likeness, count: int, random: np.random.Generator) -> Grouping:
    """Up to `count` groups. Odd ones out are set apart, so that they cannot take a group."""
    m = len(likeness.values)
    fewest = max(SMALLEST_GROUP * count, 0.75 * m)
    core, cut_off = np.arange(m), np.zeros(m, bool)
    while True:
        # One axis to spare, since the variety in a large group can outweigh a small group.
        loadings = likeness.among(core).loadings(count + 1)
        lengths = np.linalg.norm(loadings[:, :count], axis=1)
        weak = lengths < LEAST_TYPICAL * np.median(lengths)
        if (~weak).sum() < max(count, 2):
            weak[:] = False
        core = core[~weak]
        found = _k_means(bearings(loadings[~weak]), count, random)
        sizes = np.array([likeness.people_in(core[found == group]) for group in range(count)])
        kept = sizes[found] >= SMALLEST_GROUP
        if kept.all() or kept.sum() < fewest:
            break
        cut_off[core[~kept]] = True
        core = core[kept]
    _, first, found, sizes = np.unique(
        found, return_index=True, return_inverse=True, return_counts=True
    )
    found = np.argsort(np.lexsort([first, -sizes]))[found]
    members = np.zeros((m, len(sizes)))
    members[core, found] = 1
    closeness = likeness.mean_with(members)
    groups = closeness.argmax(axis=1)
    groups[core] = found
    unknown = ~members.any(axis=1) & ~likeness.trust.any(axis=1)
    return Grouping(groups, cut_off | unknown | _strays(likeness, members, groups))


def _strays(likeness: Likeness, members: Array, groups: Array) -> Array:
    """Who shares little with their group. One's closest match does not count: it may be a twin."""
    trust = likeness.trust * members.T[groups]
    trust[np.arange(len(groups)), (likeness.values * trust).argmax(axis=1)] = 0
    shared = (likeness.values * trust).sum(axis=1) / np.maximum(TINY, trust.sum(axis=1))
    usual = np.array([np.median(shared[own > 0]) for own in members.T])[groups]
    # With few cards many people agree little, by chance; then none of them stands out.
    spread = 1.48 * np.median(np.abs(shared - usual))
    return (usual > 0) & (shared < np.minimum(LEAST_TYPICAL * usual, usual - 2 * spread))


def _k_means(points: Array, count: int, random: np.random.Generator) -> Array:
    """The best of several k-means++ starts, all run at once."""
    centres = np.empty((STARTS, count, points.shape[1]))
    nearest = np.full((STARTS, len(points)), 100.0)
    for group in range(count):
        chances = np.cumsum(nearest + TINY, axis=1)
        centres[:, group] = points[(chances < random.random((STARTS, 1)) * chances[:, -1:]).sum(1)]
        nearest = np.minimum(nearest, ((points - centres[:, group, None]) ** 2).sum(axis=2))
    groups = np.zeros(nearest.shape, int)
    for _ in range(30):
        distances = (centres**2).sum(axis=2)[..., None] - 2 * centres @ points.T
        previous, groups = groups, distances.round(6).argmin(axis=1)
        members = groups[:, None] == np.arange(count)[:, None]
        sizes = members.sum(axis=2)
        centres = members @ points / np.maximum(1, sizes)[..., None]
        if np.array_equal(previous, groups):
            break
    return groups[(sizes * (centres**2).sum(axis=2)).sum(axis=1).round(9).argmax()]
