"""Pictures of how groups differ."""

from dataclasses import replace

import numpy as np

from engine.analysis.clusters.tree import clustered_order
from engine.analysis.groups.comparison import Comparison
from engine.analysis.groups.places import SharedMap
from engine.figures.card_map import map_scatter
from engine.figures.colours import DIVERGING, NO_VALUE, category_colour
from engine.figures.pictures import Extra, Heatmap, Scale, Scatter
from engine.model.piles import Array

MOST_SPOKES = 60  # cards; more would hide the map
SHARED_MAP = (
    f"The DISTATIS map. Lines lead to where each group puts a card, for up to {MOST_SPOKES} cards."
)


def difference_heatmap(found: Comparison, difference: Array, group: int) -> Heatmap:
    """The scale is fixed, so that noise looks faint."""
    titles = found.titles
    other = titles[1 - group] if len(titles) == 2 else "the others"
    scale = Scale(f"Similarity: {titles[group]} minus {other}", -1, 1, DIVERGING[::-1])
    piles = found.piles
    return Heatmap.of(piles.cards, difference, clustered_order(piles), scale, tags=piles.tags)


def shared_scatter(found: Comparison, shared: SharedMap) -> Scatter:
    """Each card, with a line to where each group would put it."""
    picture, centres = map_scatter(shared.cards), shared.cards.coordinates
    reach = np.nansum((shared.places - centres) ** 2, axis=(0, 2))
    shown = np.argsort(np.argsort(-reach, kind="stable")) < MOST_SPOKES
    groups, cards = np.nonzero(shown & ~np.isnan(shared.places[..., 0]))
    points = shared.places[groups, cards]
    return replace(
        picture,
        colours=(NO_VALUE,) * len(picture.names),
        hollow=None,
        legend=(*((t, category_colour(g)) for g, t in enumerate(found.titles)), ("all", NO_VALUE)),
        legend_title=found.by,
        tags=found.piles.tags,
        extras=tuple(Extra("dot", "", category_colour(group)) for group in groups.tolist()),
        extra_points=points,
        spokes=np.stack([centres[cards], points], axis=1),
    )
