"""Whether groups are real. Any cloud of people can be cut in two, so a cut proves nothing."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np

from engine.analysis.strategies.fit import SMALLEST_GROUP, TINY, Grouping, Likeness, bearings
from engine.model.piles import Array

CLOUDS = 1_000
CHANCE = 0.04
CHANCE_AMONG_SEVERAL = 0.12  # every two groups must pass, so a test of 12 or more can ask less
LARGEST_CLOUD = 50  # beyond it the bar stays put, or any departure from normality would pass
LEAST_SEPARATION = 0.78  # people spread evenly along a line, with no gap at all, score 0.75
SHARP_SEPARATION = 0.9
MOST_OVERLAP = 0.63
MOST_OVERLAP_IF_SHARP = 0.85
LEAST_COMPARABLE = 0.5
# For the weaker verdict, "possibly two groups".
MOST_OVERLAP_IF_POSSIBLE = 0.35
STANDARD_ERRORS = 3  # of the mean association, above 0


@dataclass(frozen=True)
class Evidence:
    """On two groups. The shares are of the variance in their members' bearings."""

    people: int
    chance: float
    separation: float  # the between-groups share, on the line through the two centres
    prominence: float  # the same, in the plane in which they differ most
    overlap: float  # association between the groups, over that within them
    comparable: float = 1  # the cards in common between the groups, over those within them

    @property
    def is_suggestive(self) -> bool:
        """Short of distinct, but worth a look."""
        gap = self.separation >= LEAST_SEPARATION and self.overlap <= MOST_OVERLAP_IF_POSSIBLE
        return gap and self.comparable >= LEAST_COMPARABLE

    @property
    def doubt(self) -> str:
        """Why the two are not distinct, or nothing."""
        if not self.people:
            return f"a group would have fewer than {SMALLEST_GROUP} people"
        if self.comparable < LEAST_COMPARABLE:
            return "the groups would differ in which cards they were given"
        m, sharp = min(self.people, LARGEST_CLOUD), self.separation >= SHARP_SEPARATION
        if self.overlap > (MOST_OVERLAP_IF_SHARP if sharp else MOST_OVERLAP):
            return "people would agree with another group nearly as well as with their own"
        if self.separation < max(LEAST_SEPARATION, _chance_share(m, self.chance, False)):
            return "people shade into each other, with no clear gap between the groups"
        if self.prominence < _chance_share(m, self.chance, True):
            return "the divide is no sharper than other differences between people"
        return ""


def weigh(likeness: Likeness, grouping: Grouping) -> Evidence:
    """The evidence on the least distinct two groups, judged as if the study had no one else."""
    members = grouping.members
    if grouping.count < 2 or min(map(likeness.people_in, members.T)) < SMALLEST_GROUP:
        return Evidence(0, CHANCE, 0, 0, 1)
    if likeness.people_in(np.arange(len(members))) < len(members):
        likeness, members = _once_per_person(likeness, grouping)
    overlaps, found = _overlaps(likeness, members), []
    comparable = _comparable(likeness, members)
    for pair in sorted(combinations(range(grouping.count), 2), key=lambda pair: -overlaps[pair]):
        people = np.flatnonzero(members[:, pair].any(axis=1))
        chance = CHANCE_AMONG_SEVERAL if 12 <= len(people) < members.sum() else CHANCE
        side = members[people, pair[0]]
        points = bearings(likeness.among(people).loadings(3))
        step = points[side].mean(axis=0) - points[~side].mean(axis=0)
        between = side.var() * (step @ step)
        along = (points @ step).var() / max(TINY, step @ step)
        separation, prominence = between / (np.array([along, points.var(axis=0).sum()]) + 1e-9)
        size = likeness.people_in(people)
        figures = separation, prominence, overlaps[pair], comparable[pair]
        found.append(Evidence(size, chance, *map(float, figures)))
        if found[-1].doubt:
            return found[-1]
    return min(found, key=lambda evidence: evidence.separation)


def _once_per_person(likeness: Likeness, grouping: Grouping) -> tuple[Likeness, Array]:
    """A person's sorts in one group count as one, or a few who sorted often would make a clump."""
    places = np.column_stack([likeness.persons, grouping.groups, grouping.atypical])
    _, first, units = np.unique(places, axis=0, return_index=True, return_inverse=True)
    return likeness.pooled(units.ravel()), grouping.members[first]


def share_something(likeness: Likeness) -> bool:
    """Whether the mean association stands clear of 0."""
    values = likeness.values[np.triu(likeness.trust > 0)]
    people = likeness.people_in(likeness.trust.sum(axis=1) > 0)
    pairs = min(len(values), people * (people - 1) // 2)
    return bool(values.mean() > STANDARD_ERRORS * values.std() / pairs**0.5)


def _comparable(likeness: Likeness, members: Array) -> Array:
    means = likeness.cards_between_groups(members)
    return means / np.maximum(TINY, np.sqrt(np.outer(means.diagonal(), means.diagonal())))


def _overlaps(likeness: Likeness, members: Array) -> Array:
    """Groups by groups. 1 for a group whose members have nothing in common."""
    means = likeness.between_groups(members)
    within = np.sqrt(np.maximum(0, means.diagonal()))
    scale = np.outer(within, within)
    return np.divide(means, scale, np.ones_like(scale), where=scale > 0)


@lru_cache(maxsize=256)
def _chance_share(m: int, chance: float, in_plane: bool) -> float:
    """The between-groups share that the best cut of one normal cloud of m people seldom beats."""
    clouds = np.random.default_rng(0).normal(size=(1 + in_plane, CLOUDS, m))
    clouds -= clouds.mean(axis=2, keepdims=True)
    angles = np.linspace(0, np.pi, 12 if in_plane else 1, endpoint=False)
    lines = np.tensordot(np.c_[np.cos(angles), np.sin(angles)][:, : len(clouds)], clouds, 1)
    left = np.arange(1, m)
    between = np.sort(lines).cumsum(axis=2)[..., :-1] ** 2 / (left * (m - left))
    return float(np.quantile(between.max(axis=(0, 2)) / clouds.var(axis=2).sum(axis=0), 1 - chance))
