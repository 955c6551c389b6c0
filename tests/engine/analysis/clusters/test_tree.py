from itertools import combinations

import numpy as np
import pytest

from engine.analysis.clusters.tree import LINKAGES, dendrogram
from engine.analysis.pairs import count_pairs
from engine.examples.simulation import simulate
from engine.model.errors import NotEnoughData
from engine.model.piles import Piles
from tests.support.studies import DEGENERATE


def slow_height(distances, a, b, linkage):
    between = distances[np.ix_(a, b)]
    if linkage != "ward":
        return between.mean() if linkage == "average" else between.max()
    within = (distances[np.ix_(a, a)].mean() + distances[np.ix_(b, b)].mean()) / 2
    return np.sqrt(2 * len(a) * len(b) / (len(a) + len(b)) * (between.mean() - within))


@pytest.mark.parametrize("linkage", LINKAGES)
def test_each_merge_joins_the_nearest_clusters(linkage):
    piles = simulate(12, 30, unrecorded=40).piles
    distances, tree = 1 - count_pairs(piles).similarity, dendrogram(piles, linkage)
    clusters = {card: [card] for card in range(piles.n)}
    for node, ((a, b), height) in enumerate(zip(tree.children, tree.heights, strict=True), piles.n):
        pairs = combinations(clusters.values(), 2)
        assert height == pytest.approx(min(slow_height(distances, *p, linkage) for p in pairs))
        assert height == pytest.approx(slow_height(distances, clusters[a], clusters[b], linkage))
        clusters[node] = clusters.pop(a) + clusters.pop(b)


def test_cuts_number_clusters_along_the_leaves():
    tree = dendrogram(simulate(30, 40).piles, "ward")
    for count in (1, 2, 7, 30):
        assert tree.count_at(tree.height_for(count)) == count
        along = tree.cut(count)[tree.order]
        assert sorted(set(along)) == list(range(count))
        assert (np.diff(along) >= 0).all()


@pytest.mark.parametrize("linkage", LINKAGES)
def test_pairs_that_nobody_recorded_do_not_break_up_clusters(linkage):
    truth = np.arange(45) % 3
    seen = np.random.default_rng(0).random((45, 30)) < 0.25
    tree = dendrogram(Piles.from_codes(np.where(seen, truth[:, None], -1)), linkage)
    assert "estimated" in tree.notes()[0]
    assert tree.best_count == 3
    assert len(set(zip(tree.cut(0), truth, strict=True))) == 3


def test_the_first_cut_finds_many_small_piles_that_everyone_made():
    tree = dendrogram(Piles.from_codes(np.tile(np.arange(270)[:, None] // 3, 4)))
    assert tree.cut(0).max() + 1 == 90


@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_studies_give_a_tree_or_a_reason(name):
    piles = Piles.from_codes(DEGENERATE[name])
    seen = piles.recorded.any(axis=1)
    if seen.sum() < 2:
        with pytest.raises(NotEnoughData):
            dendrogram(piles)
    else:
        assert (dendrogram(piles).cut(0) >= 0).tolist() == seen.tolist()
        assert np.isfinite(dendrogram(piles).heights).all()
