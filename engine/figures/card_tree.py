"""The dendrogram as a picture."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.analysis.clusters.pile_labels import names_of_groups
from engine.analysis.clusters.tree import Dendrogram
from engine.figures import colours
from engine.figures.pictures import Band, Picture
from engine.model.piles import Array, Piles
from engine.model.study import Merges

ABOVE_THE_CUT = ""  # in place of a colour: the ink of the screen or the paper
MOST_LEAVES_FROM_ZERO = 60
HEIGHT_LABELS = {
    "average": "Distance: 1 − mean similarity",
    "complete": "Distance: 1 − lowest similarity",
    "ward": "Ward's distance",
}


@dataclass(frozen=True, eq=False)
class Tree(Picture):
    """Leaves run downwards, leaf k at y = k + 0.5, and heights to the right."""

    names: tuple[str, ...]
    brackets: Array  # merges by 4 corners by (x, y)
    bracket_colours: Array
    bands: tuple[Band, ...]
    cut: float
    low: float  # where the leaves start
    high: float
    x_label: str
    tags: tuple[str, ...]


def tree_picture(
    tree: Dendrogram, clusters: int = 0, names: Sequence[str] = (), tags: Sequence[str] = ()
) -> Tree:
    """`names` are the clusters', and `tags` the cards'."""
    count, cut = len(tree.rows), tree.height_for(clusters)
    middles = [*(np.argsort(tree.leaves) + 0.5).tolist()]
    for first, second in tree.children.tolist():
        middles.append((middles[first] + middles[second]) / 2)
    y = np.array(middles)[tree.children.repeat(2, axis=1)]
    # A large deck has no room to spare for the long stretch before the first merge.
    low = min(cut, 0.9 * tree.heights[0]) if count > MOST_LEAVES_FROM_ZERO else 0
    x = np.r_[np.full(count, low), tree.heights][tree.children.repeat(2, axis=1)]
    x[:, 1:3] = tree.heights[:, None]
    along = tree.cut(clusters)[tree.order]
    edges = np.searchsorted(along, np.arange(along[-1] + 2)).tolist()
    bands = tuple(
        Band(f"{k + 1} {name}".strip(), edges[k], edges[k + 1], colours.category_colour(k))
        for k, name in enumerate(names or [""] * (along[-1] + 1))
    )
    tints = np.array([band.colour for band in bands])[along[y[:, 0].astype(int)]]
    return Tree(
        tuple(tree.cards[row] for row in tree.order),
        np.stack([x, y], axis=2),
        np.where(tree.heights > cut, ABOVE_THE_CUT, tints),
        bands,
        cut,
        low,
        max(cut, 1.04 * tree.heights[-1], 0.1),
        HEIGHT_LABELS[tree.linkage],
        tuple(tags[row] for row in tree.order) if tags else (),
    )


def named_tree(piles: Piles, tree: Dendrogram, clusters: int, merges: Merges) -> Tree:
    return tree_picture(
        tree, clusters, names_of_groups(piles, tree.cut(clusters), merges), piles.tags
    )
