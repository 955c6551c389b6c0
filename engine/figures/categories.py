"""The cards by the categories that they went to."""

import numpy as np

from engine.analysis.clusters.categories import Categories
from engine.figures.colours import BLUES
from engine.figures.pictures import Heatmap, Scale
from engine.model.piles import Piles

MOST_COLUMNS = 24


def category_heatmap(piles: Piles, found: Categories, percentages: bool = True) -> Heatmap:
    """Of many categories, those that lead for a card come before the most used of the rest."""
    leads = np.isin(np.arange(len(found.names)), found.tops)
    shown = np.sort(np.lexsort([-found.counts.sum(axis=0), ~leads])[:MOST_COLUMNS])
    values = (100 * found.shares if percentages else found.counts)[:, shown].astype(np.float32)
    step, unit = (10, "%") if percentages else (2, "Number")
    high = step * max(1, np.ceil(values.max() / step))
    scale = Scale(f"{unit} of {piles.noun}s", 0, high, BLUES, decimals=0)
    note = ""
    if len(shown) < len(found.names):
        share = found.counts[:, shown].sum() / found.counts.sum()
        note = (
            f"These {len(shown)} of {len(found.names):,} categories hold {share:.0%} of the "
            "labelled placements."
        )
    columns = [found.names[column] for column in shown]
    return Heatmap.of(
        found.cards, values, found.order, scale, tags=piles.tags, columns=columns, note=note
    )
