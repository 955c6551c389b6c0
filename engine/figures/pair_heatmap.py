"""The heatmap of all pairs, in each of its views."""

from collections.abc import Mapping

import numpy as np
from scipy.spatial.distance import squareform

from engine.analysis.clusters.tree import clustered_order
from engine.analysis.pairs import VERDICTS, PairOptions, count_pairs, shares_of
from engine.figures.colours import APART, DISPUTED, TOGETHER
from engine.figures.pictures import Band, Heatmap, Scale
from engine.model.piles import Array, Piles
from engine.model.progress import Progress, no_progress
from engine.model.tables import Table, square_table
from engine.model.values import Texts, as_levels, as_quantity

USUAL_PAIRS = 0.995  # the colours end here, so that a few close pairs do not darken all the rest
MOST_SAMPLED = 600  # cards


def pair_heatmap(
    piles: Piles,
    options: PairOptions = PairOptions(),
    attributes: Mapping[str, Texts] | None = None,
    *,
    progress: Progress = no_progress,
) -> Heatmap:
    """`attributes` are the cards', one of which may order them."""
    count_pairs(piles, progress=progress)
    order = clustered_order(piles) if options.clustered else np.arange(piles.n)
    blocks: list[Band] = []
    if texts := (attributes or {}).get(options.by):
        order, blocks = _by_attribute(order, texts)
    progress(1)
    values, scale = _view(piles, options)
    return Heatmap.of(piles.cards, values, order, scale, tags=piles.tags, blocks=blocks)


def _by_attribute(order: Array, texts: Texts) -> tuple[Array, list[Band]]:
    """Within a block the cards keep their order, unless the attribute is an amount."""
    codes, names = as_levels(texts)
    codes, numbers = codes % (len(names) + 1), as_quantity(texts)
    order = order[np.argsort((codes if numbers is None else numbers)[order], kind="stable")]
    edges = np.searchsorted(codes[order], np.arange(len(names) + 2)).tolist()
    spans = zip([*names, "no value"], edges, edges[1:], strict=False)
    return order, [Band(*span) for span in spans if span[1] < span[2]]


def _fitting(label: str, values: Array, step: float, decimals: int) -> Scale:
    """From 0 to where the pairs end, rounded up to a step."""
    stride = -(-len(values) // MOST_SAMPLED)
    pairs = squareform(np.nan_to_num(values[::stride, ::stride]), checks=False)
    high = step * max(1, np.ceil(np.quantile(pairs, USUAL_PAIRS, method="higher") / step - 1e-6))
    return Scale(label, 0, high, decimals=decimals, open_ended=bool((pairs > high + 1e-6).any()))


def pair_table(piles: Piles, options: PairOptions = PairOptions()) -> Table:
    """The heatmap's values, in the deck's order."""
    if options.view not in ("three-way", "participant"):
        return count_pairs(piles).table(counts=options.view == "counts")
    values, scale = _view(piles, options)
    words = np.array([*scale.categories, ""], object)
    return square_table("card", piles.cards, words[np.nan_to_num(values, nan=-1).astype(int)])


def _view(piles: Piles, options: PairOptions) -> tuple[Array, Scale]:
    counts = count_pairs(piles)
    if options.view == "counts":
        together = np.where(counts.recorded > 0, counts.together, np.float32("nan"))
        return together, _fitting(
            f"{piles.noun.capitalize()}s with the pair together", together, 2, 0
        )
    if options.view == "three-way":
        verdicts = counts.verdicts(options.unlike_below, options.alike_above)
        return verdicts, Scale("", stops=(APART, DISPUTED, TOGETHER), categories=VERDICTS)
    if options.view == "participant":
        codes = piles.codes[:, piles.column_of(options.participant) or 0]
        same = (codes[:, None] == codes).astype(np.float32)
        same[codes < 0] = same[:, codes < 0] = np.nan
        return same, Scale("", stops=(APART, TOGETHER), categories=("apart", "together"))
    shares = shares_of(counts.together, counts.recorded, "f")  # which is plenty for a picture
    scale = _fitting("Similarity", shares, 0.1, 2)
    return shares if piles.n <= MOST_SAMPLED else shares.astype(np.float16), scale
