"""The ways to put the cards into named groups. Each can be drawn on a map, or start a proposal."""

from engine.analysis.clusters.consensus import consensus, consensus_with
from engine.analysis.clusters.structure import Structure, proposed_structure, suggested_structure
from engine.analysis.clusters.tree import ClusterOptions, dendrogram, tree_of_points
from engine.model.piles import Array, Piles
from engine.model.progress import Progress, no_progress
from engine.model.proposal import PROPOSED
from engine.model.settings import options_of
from engine.model.study import Study

MAP, CONSENSUS, CUT = "map", "consensus", "clusters"
GROUPINGS = {
    MAP: "Clusters on the map",
    CONSENSUS: "Consensus piles",
    CUT: "Dendrogram's clusters",
    PROPOSED: "Proposed structure",
}


def grouping(
    study: Study,
    piles: Piles,
    kind: str,
    points: Array | None = None,
    count: int = 0,
    *,
    progress: Progress = no_progress,
) -> Structure:
    """`points` and `count` are for the clusters on a map."""
    options, merges = options_of(study, ClusterOptions), study.merged_labels
    if kind == PROPOSED:
        return proposed_structure(study, piles)
    if kind == CONSENSUS:
        return consensus_of(study, piles, progress=progress)
    if points is None:
        groups = dendrogram(piles, options.linkage, progress=progress).cut(options.clusters)
    else:
        groups = tree_of_points(piles, points, progress=progress).cut(count)
    return suggested_structure(piles, groups, merges, "Cluster")


def consensus_of(
    study: Study, piles: Piles, count: int = 0, *, progress: Progress = no_progress
) -> Structure:
    """With so many piles or, for 0, with as many as agree best."""
    seed = options_of(study, ClusterOptions).seed
    if count:
        found = consensus_with(piles, count, seed, progress=progress)
    else:
        found = consensus(piles, seed, progress=progress)
    return suggested_structure(piles, found.pile, study.merged_labels, "Pile")
