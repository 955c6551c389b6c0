"""The map of the cards, and the charts that go with it."""

from itertools import compress

import numpy as np

from engine.analysis.maps.chosen import MapDetails
from engine.analysis.maps.ellipses import ELLIPSES, Ellipses
from engine.analysis.maps.loadings import RarePiles
from engine.analysis.maps.mca import CardMap, LambdaCurves
from engine.analysis.maps.suggest_lambda import LambdaSuggestion
from engine.figures.colours import category_colour
from engine.figures.map_extras import extras_among
from engine.figures.map_layers import Layers, MapView
from engine.figures.pictures import Chart, Charts, Scatter, Scatters, Series
from engine.model.piles import Array
from engine.model.tables import Table

LEAST_REACH = 0.025  # of the curve that suggests λ, above and below its middle


def map_scatter(
    result: CardMap,
    view: MapView = MapView(),
    layers: Layers = Layers(),
    ellipses: Ellipses | None = None,
) -> Scatter:
    """A map as a picture. An axis that the data does not have is drawn flat."""
    points, labels, drawn = np.zeros((len(result.cards), 2)), [], result.drawn
    for side, axis in enumerate(view.axes):
        if axis < len(result.shares):
            points[:, side] = result.coordinates[:, axis]
            labels.append(result.axis_title(axis))
        else:
            labels.append(f"There is no axis {axis + 1}")
    outlines, tints = None, layers.colours
    if ellipses:  # a card without one gets a ring of no size
        rings = ellipses.outlines(points)
        outlines = np.where(np.isnan(rings), points[:, None], rings)[drawn]
        tints = tints or _unlike_their_neighbours(points)
    extras, places, spokes = extras_among(points, drawn, layers)
    return Scatter(
        tuple(compress(result.cards, drawn)),
        points[drawn],
        labels[0],
        labels[1],
        colours=tuple(compress(tints, drawn)),
        hollow=result.hollow[drawn],
        legend=layers.legend,
        legend_title=layers.legend_title,
        tags=tuple(compress(layers.tags, drawn)),
        photos=tuple(compress(layers.photos, drawn)),
        outlines=outlines,
        extras=extras,
        extra_points=places,
        spokes=spokes,
        note=" ".join(filter(None, [result.fit_note, *layers.notes, ELLIPSES if ellipses else ""])),
    )


def _unlike_their_neighbours(points: Array) -> tuple[str, ...]:
    """So that each ellipse can be matched to its card."""
    turns = np.arctan2(points[:, 1], points[:, 0]).argsort(kind="stable").argsort()
    return tuple(map(category_colour, turns.tolist()))


def map_picture(
    result: CardMap, view: MapView, layers: Layers, ellipses: Ellipses | None = None
) -> Scatter | Scatters:
    """What the Map page shows. The ellipses are those of its first two axes."""
    first = map_scatter(result, view, layers, ellipses)
    if not view.beside:
        return first
    return Scatters((first, map_scatter(result, view.next_axes, layers)))


def map_table(result: CardMap, layers: Layers) -> Table:
    """The cards' places, with the cluster that each is outlined in."""
    if not layers.hulls:
        return result.table()
    names = np.array([*layers.hulls.names, ""], object)
    return result.table().assign(cluster=names[layers.hulls.pile])


def rare_pile_chart(rare: RarePiles, lam: float) -> Chart:
    series = tuple(
        Series(rare.lambdas, 100 * shares, "line", category_colour(place), f"axis {axis + 1}")
        for place, (axis, shares) in enumerate(zip(rare.axes, rare.shares.T, strict=True))
    )
    return Chart("λ", "Rare piles (%)", series, ((lam, ""),), (0, 100))


def curve_charts(curves: LambdaCurves, lam: float) -> Charts:
    properties = {
        "Total variance": curves.total_variance,
        "Between groups": curves.between_variance,
        "Discrimination": curves.discrimination,
    }
    return Charts(
        tuple(
            Chart("λ", name, (Series(curves.lambdas, values),), ((lam, ""),))
            for name, values in properties.items()
        )
    )


def stress_charts(by_dimensions: Table, shepard: Table) -> Charts:
    curves = tuple(
        Series(
            by_dimensions["dimensions"].to_numpy(),
            by_dimensions[name].to_numpy(),
            "line and points",
            category_colour(k),
            text,
        )
        for k, (name, text) in enumerate((("stress", "these sorts"), ("shuffled", "shuffled")))
    )
    across, distances, fitted = (own.to_numpy() for _, own in shepard.items())
    pairs = (
        Series(across, distances, "points", category_colour(4)),
        Series(across, fitted, colour=category_colour(5)),
    )
    return Charts(
        (
            Chart("Dimensions", "Stress", curves, y_range=(0, 0.6)),
            Chart("Dissimilarity", "Distance", pairs),
        )
    )


def scree_chart(details: MapDetails) -> Chart:
    shares = details.card_map.shares
    bars = Series(np.arange(1, len(shares) + 1), 100 * shares, "bars")
    return Chart("Axis", "Share of all eigenvalues (%)", (bars,))


def suggestion_chart(suggestion: LambdaSuggestion) -> Chart:
    curve = Series(suggestion.lambdas, suggestion.held_out, "line and points")
    marks = () if suggestion.best is None else ((suggestion.best, f"{suggestion.best:g}"),)
    middle, reach = np.median(curve.y), max(LEAST_REACH, 1.1 * np.ptp(curve.y))
    span = float(middle - reach), float(middle + reach)
    return Chart("λ", "Mean η² of held-out participants", (curve,), marks, span)
