"""Hierarchical clustering of the cards."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from engine.analysis.clusters.climbing import Climber
from engine.analysis.indicators import own_order
from engine.analysis.pairs import count_pairs, shares_of
from engine.analysis.vectors.pair_vectors import cards_of_pairs
from engine.model.errors import NotEnoughData
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage
from engine.model.settings import DEFAULT_SEED, Options
from engine.model.tables import Table, make_table
from engine.model.text import counted, listed

LINKAGES = ("average", "complete", "ward")
# Optimal leaf ordering is cubic, and only shows where single rows can be seen.
MOST_CARDS_ORDERED_OPTIMALLY = 150


@dataclass(frozen=True)
class ClusterOptions(Options):
    key: ClassVar[str] = "clusters"
    linkage: str = LINKAGES[0]
    clusters: int = 0  # where the tree is cut; 0 for where it agrees best with the sorts
    seed: int = DEFAULT_SEED


@dataclass(frozen=True, eq=False)
class Dendrogram:
    """Node i below `len(rows)` is the card in row `rows[i]`; merge k makes node `len(rows) + k`."""

    cards: tuple[str, ...]  # all of them
    rows: Array  # those that someone recorded
    linkage: str
    merges: Array  # SciPy's linkage matrix
    estimated_pairs: int
    agreement: Array  # the mean adjusted Rand with the sorts after 0, 1, 2 … merges

    @property
    def heights(self) -> Array:
        return self.merges[:, 2]

    @cached_property
    def children(self) -> Array:
        return self.merges[:, :2].astype(int)

    @cached_property
    def leaves(self) -> Array:
        """The nodes that are cards, in the order in which they are drawn."""
        return hierarchy.leaves_list(self.merges)

    @property
    def order(self) -> Array:
        return self.rows[self.leaves]

    def count_at(self, height: float) -> int:
        """How many clusters a cut at this height leaves."""
        return 1 + int((self.heights > height).sum())

    @cached_property
    def possible_counts(self) -> Array:
        """Rising. Merges of one height cannot be parted, so some numbers are missing."""
        cuts = np.unique(np.r_[0, self.heights])[::-1]
        return 1 + len(self.heights) - np.searchsorted(self.heights, cuts, "right")

    @cached_property
    def best_count(self) -> int:
        """The cut that agrees best with the sorts; among equals, the one with fewest clusters."""
        counts = self.possible_counts
        return int(counts[self.agreement[len(self.rows) - counts].round(9).argmax()])

    def sentence(self, wanted: int = 0) -> str:
        count, best = int(self.cut(wanted).max()) + 1, self.best_count
        here, most = self.agreement[len(self.rows) - np.array([count, best])]
        cut = f"The cut into {counted(count, 'cluster')}"
        if count < min(wanted, len(self.rows)):
            cut = f"Merges of equal height allow no cut into {wanted}. {cut}"
        if count == best:
            return f"{cut} agrees best with the sorts (mean adjusted Rand {here:z.3f})."
        return (
            f"{cut} has a mean adjusted Rand of {here:z.3f}. The best, into {best}, has {most:.3f}."
        )

    def possible_count(self, wanted: int, upwards: bool) -> int:
        """The nearest count in that direction that a cut can give."""
        counts = self.possible_counts
        nearest = np.searchsorted(counts, wanted, "left" if upwards else "right") - (not upwards)
        return int(counts[min(int(nearest), len(counts) - 1)])

    def height_for(self, count: int) -> float:
        """Midway between the last merge that is kept and the first that is cut."""
        count = count or self.best_count
        levels = np.r_[0, self.heights, max(1e-3, 1.04 * self.heights[-1])]
        kept = len(self.rows) - min(max(1, count), len(self.rows))
        return float(levels[kept : kept + 2].mean())

    def cut(self, count: int) -> Array:
        """Each card's cluster, from 0 in the order of the leaves; -1 if nobody recorded it.

        Merges of one height are kept together, so there may be fewer clusters than `count`.
        """
        found = hierarchy.fcluster(self.merges, self.height_for(count), "distance")
        clusters = np.full(len(self.cards), -1)
        clusters[self.order] = np.cumsum(np.diff(found[self.leaves], prepend=-1) != 0) - 1
        return clusters

    def notes(self) -> list[str]:
        notes = []
        if unseen := np.delete(np.array(self.cards, object), self.rows).tolist():
            notes.append(f"Left out, since nobody recorded them: {listed(unseen)}.")
        if self.estimated_pairs:
            notes.append(
                f"Pairs that nobody recorded: {self.estimated_pairs:,}. Their similarity is "
                "estimated from the other cards."
            )
        return notes

    def table(self, count: int) -> Table:
        cards = [self.cards[row] for row in self.order]
        return make_table({"card": cards, "cluster": self.cut(count)[self.order] + 1})


def card_distances(piles: Piles, order: Array, *, progress: Progress = no_progress) -> Array:
    """1 - similarity, condensed, with an estimate for each pair that nobody recorded."""
    counts = count_pairs(piles, progress=stage(progress, 0, 0.6))
    together, recorded = (
        own.take(order, axis=0).take(order, axis=1) for own in (counts.together, counts.recorded)
    )
    distances = shares_of(
        squareform(together, checks=False), squareform(recorded, checks=False), "d"
    )
    if (unknown := np.isnan(distances)).any():
        similarity = shares_of(together, recorded, "f")
        del together, recorded
        distances[unknown] = _through_neighbours(similarity, unknown)
    np.subtract(1, distances, out=distances)
    progress(1)
    return distances


@remembered
def card_tree(piles: Piles, linkage: str = "average", *, progress: Progress = no_progress) -> Array:
    """SciPy's linkage matrix, of every card."""
    optimal, order = 2 < piles.n <= MOST_CARDS_ORDERED_OPTIMALLY, own_order(piles)
    distances = card_distances(piles, order, progress=progress)
    if linkage == "ward":  # which needs Euclidean distances, and 1 - similarity is a squared one
        distances = np.sqrt(distances)
    merges = hierarchy.linkage(distances, linkage, optimal_ordering=optimal)  # type: ignore[arg-type]
    merges[:, :2] = np.r_[order, piles.n : 2 * piles.n][merges[:, :2].astype(int)]
    merges[:, 2] = merges[:, 2].round(12)  # so that equal heights are equal
    return merges


def clustered_order(piles: Piles, *, progress: Progress = no_progress) -> Array:
    """The cards' rows, ordered so that clusters show."""
    return hierarchy.leaves_list(card_tree(piles, "average", progress=progress))


@remembered
def dendrogram(
    piles: Piles, linkage: str = "average", *, progress: Progress = no_progress
) -> Dendrogram:
    piles.require()
    rows = np.flatnonzero(piles.recorded.any(axis=1))
    if len(rows) < 2:
        raise NotEnoughData("Fewer than two cards were recorded, so there is nothing to cluster.")
    seen = piles if len(rows) == piles.n else piles.subset(rows)
    merges = card_tree(seen, linkage, progress=stage(progress, 0, 0.7))
    estimated = np.count_nonzero(count_pairs(seen).recorded == 0) // 2
    agreement = _agreement_by_merge(seen, merges, stage(progress, 0.7, 1))
    return Dendrogram(piles.cards, rows, linkage, merges, int(estimated), agreement)


def tree_of_points(piles: Piles, points: Array, *, progress: Progress = no_progress) -> Dendrogram:
    """Ward's method on a map's coordinates, as concept mapping has it. All cards are recorded."""
    piles.require()
    merges = hierarchy.linkage(points, "ward")
    merges[:, 2] = merges[:, 2].round(12)
    agreement = _agreement_by_merge(piles, merges, progress)
    return Dendrogram(piles.cards, np.arange(piles.n), "ward", merges, 0, agreement)


def _agreement_by_merge(piles: Piles, merges: Array, progress: Progress) -> Array:
    """A merge adds the pairs between its two clusters, which their counts by pile give."""
    usable = piles.recorded.sum(axis=0) > 1
    if not usable.any():
        return np.zeros(piles.n)
    scorer = Climber(piles if usable.all() else piles.subset(columns=usable), np.ones(usable.sum()))
    open_clusters: dict[int, tuple[Array, Array]] = {}

    def counts(node: int) -> tuple[Array, Array]:
        """Its cards in each pile, and in each sort."""
        if node >= piles.n:
            return open_clusters.pop(node)
        by_pile = np.zeros(len(scorer.owners) + 1, np.int16)
        by_pile[scorer.numbers[node]] = 1
        return by_pile[:-1], scorer.recorded[node]

    agreeing, joined = np.zeros((2, piles.n, len(scorer.starts)))
    for done, nodes in enumerate(merges[:, :2].astype(int).tolist(), 1):
        (one, one_seen), (other, other_seen) = map(counts, nodes)
        agreeing[done] = np.add.reduceat(one.astype(np.int32) * other, scorer.starts)
        joined[done] = one_seen * other_seen
        open_clusters[piles.n + done - 1] = one + other, one_seen + other_seen
        if done % 100 == 0:
            progress(done / piles.n)
    return scorer.score(agreeing.cumsum(axis=0), joined.cumsum(axis=0))


def _through_neighbours(similarity: Array, wanted: Array) -> Array:
    """How like each card is to the cards that are like the other; 0 without evidence.

    For the `wanted` among the condensed pairs.
    """
    first, second = cards_of_pairs(np.flatnonzero(wanted), len(similarity))
    known = ~np.isnan(similarity)
    similarity[~known] = 0
    weight = similarity @ known.astype(np.float32)
    total = weight[first, second] + weight[second, first]
    np.matmul(similarity, similarity.T, out=weight)
    return np.minimum(1, 2 * weight[first, second] / np.maximum(1e-9, total))
