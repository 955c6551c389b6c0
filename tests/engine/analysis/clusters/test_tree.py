from itertools import combinations

import numpy as np
import pytest

from engine.analysis.agreement import adjusted_rand
from engine.analysis.clusters.consensus import consensus
from engine.analysis.clusters.tree import LINKAGES, dendrogram
from engine.analysis.pairs import count_pairs
from engine.examples.simulation import simulate
from engine.model.errors import NotEnoughData
from engine.model.piles import Piles
from tests.support.studies import DEGENERATE, random_piles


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


@pytest.mark.parametrize("linkage", LINKAGES)
def test_the_first_cut_agrees_best_with_the_sorts(linkage):
    piles = simulate(25, 9, unrecorded=30).piles
    tree, slow = dendrogram(piles, linkage), {}
    for count in tree.possible_counts.tolist():
        with_cut = Piles.from_codes(np.column_stack([tree.cut(count), piles.codes]))
        slow[count] = adjusted_rand(with_cut).values[0, 1:].mean()
    assert tree.agreement[25 - tree.possible_counts] == pytest.approx(list(slow.values()))
    assert tree.cut(0).max() + 1 == max(slow, key=slow.get)


def test_beer_has_five_clusters(beer):
    assert "into 5 clusters agrees best" in dendrogram(beer).sentence()
    assert "of 0.242. The best, into 5, has 0.415." in dendrogram(beer).sentence(7)


@pytest.mark.parametrize("linkage", LINKAGES)
def test_neither_tree_nor_consensus_depends_on_the_order_of_the_deck(linkage):
    def found(piles):
        tree, best = dendrogram(piles, linkage), consensus(piles)
        groups = sorted(sorted(best.members(pile)) for pile in range(best.count))
        return tree.table(0).to_numpy().tolist(), tree.heights.tolist(), groups

    piles, random = random_piles(30, 5, unrecorded=0.2), np.random.default_rng(0)
    assert all(found(piles.subset(random.permutation(30))) == found(piles) for _ in range(6))
