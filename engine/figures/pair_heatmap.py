"""The heatmap of all pairs, in each of its views."""

import numpy as np

from engine.analysis.clusters.tree import clustered_order
from engine.analysis.pairs import VERDICTS, PairOptions, count_pairs
from engine.figures.colours import APART, DISPUTED, TOGETHER
from engine.figures.pictures import Heatmap, Scale
from engine.model.piles import Array, Piles
from engine.model.progress import Progress, no_progress
from engine.model.tables import Table, square_table


def pair_heatmap(
    piles: Piles, options: PairOptions = PairOptions(), *, progress: Progress = no_progress
) -> Heatmap:
    count_pairs(piles, progress=progress)
    order = clustered_order(piles) if options.clustered else np.arange(piles.n)
    progress(1)
    values, scale = _view(piles, options)
    return Heatmap.of(piles.cards, values, order, scale)


def pair_table(piles: Piles, options: PairOptions = PairOptions()) -> Table:
    """The heatmap's values, in the deck's order."""
    if options.view == "counts":
        return count_pairs(piles).table(counts=True)
    values, scale = _view(piles, options)
    if scale.categories:
        words = np.array([*scale.categories, ""], object)
        values = words[np.nan_to_num(values, nan=-1).astype(int)]
    return square_table("card", piles.cards, values)


def _view(piles: Piles, options: PairOptions) -> tuple[Array, Scale]:
    counts = count_pairs(piles)
    if options.view == "counts":
        together = np.where(counts.recorded > 0, counts.together, np.float32("nan"))
        return together, Scale(f"{piles.noun.capitalize()}s with the pair together", 0, piles.m)
    if options.view == "three-way":
        verdicts = counts.verdicts(options.unlike_below, options.alike_above)
        return verdicts, Scale("", stops=(APART, DISPUTED, TOGETHER), categories=VERDICTS)
    if options.view == "participant":
        codes = piles.codes[:, piles.column_of(options.participant) or 0]
        same = (codes[:, None] == codes).astype(np.float32)
        same[codes < 0] = same[:, codes < 0] = np.nan
        return same, Scale("", stops=(APART, TOGETHER), categories=("apart", "together"))
    return counts.similarity, Scale("Similarity")
