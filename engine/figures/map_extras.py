"""Where a map's piles, words, hulls and arrows lie, once its cards are placed."""

import numpy as np
from scipy.spatial import ConvexHull

from engine.analysis.maps.words import arrows
from engine.figures.colours import category_colour
from engine.figures.map_layers import Layers
from engine.figures.pictures import Extra
from engine.model.piles import Array

MOST_ARROWS = 12
PLAIN_HULL = "#7189a8"  # where colour already says something else
PADDING = 0.022  # around a hull's cards, as a share of the map's extent
_TURNS = np.linspace(0, 2 * np.pi, 12, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])


def extras_among(
    points: Array, drawn: Array, layers: Layers
) -> tuple[tuple[Extra, ...], Array, Array]:
    """With their places, and the lines from piles to their cards."""
    extras: list[Extra] = []
    places, spokes = [np.zeros((0, 2))], np.zeros((0, 2, 2))
    if overlay := layers.overlay:
        centres = overlay.members @ points / overlay.members.sum(axis=1)[:, None]
        extras += [Extra(overlay.mark, name) for name in overlay.names]
        places.append(centres)
        if overlay.spokes:
            piles, cards = overlay.members.nonzero()
            spokes = np.stack([centres[piles], points[cards]], axis=1)
    if groups := layers.hulls:
        padding = PADDING * (np.ptp(points, axis=0).max() or 1) * _CIRCLE
        for group, name in enumerate(groups.names):
            if len(own := points[drawn & (groups.pile == group)]):
                around = (own[:, None] + padding).reshape(-1, 2)
                ring = around[ConvexHull(around).vertices]
                tint = PLAIN_HULL if layers.legend else category_colour(group)
                extras.append(
                    Extra("hull", name + _rating(layers, groups.pile == group), tint, ring)
                )
                places.append(own.mean(axis=0))
    if layers.amounts:
        reach = np.linalg.norm(points, axis=1).max()
        amounts = {name: numbers[drawn] for name, numbers in layers.amounts.items()}
        for arrow in arrows(points[drawn], amounts)[:MOST_ARROWS]:
            extras.append(Extra("arrow", f"{arrow.name} (R² {arrow.r_squared:.2f})"))
            places.append(arrow.direction * reach * arrow.r_squared**0.5)
    return tuple(extras), np.vstack(places), spokes


def _rating(layers: Layers, members: Array) -> str:
    if layers.rated is None or np.isnan(own := layers.rated[members]).all():
        return ""
    return f" ({np.nanmean(own):z,.2f})"


def arrow_head(tail: Array, tip: Array, size: float) -> Array:
    """Its three corners."""
    along = (tip - tail) / (np.linalg.norm(tip - tail) or 1) * size
    across = 0.35 * np.array([-along[1], along[0]])
    return np.array([tip, tip - along + across, tip - along - across])
