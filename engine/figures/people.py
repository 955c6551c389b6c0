"""Pictures of what people sorted on, and of whether they are enough."""

import numpy as np

from engine.analysis.people.explanation import Explanation
from engine.analysis.people.reliability import Reliability
from engine.figures.colours import CATEGORIES
from engine.figures.pictures import Chart, Heatmap, Scale, Series

RELIABILITY = "Reliability with its 95% band and the aim. Past the dashed line it is predicted."


def explanation_heatmap(found: Explanation) -> Heatmap:
    """Sorts by the cards' attributes, ordered by group."""
    names, scores = list(found.piles.participants), found.following.score
    if found.strategies and found.strategies.count > 1:
        groups = zip(names, found.strategies.group.tolist(), strict=True)
        names = [f"{name} · {f'group {g}' if g else 'atypical'}" for name, g in groups]
    highest = max(0.3, np.ceil(10 * np.nan_to_num(scores).max()) / 10)
    scale = Scale("How closely the piles follow it", 0, highest, missing="no answer")
    columns = tuple(feature.name for feature in found.following.features)
    return Heatmap.of(names, scores, found.order, scale, columns=columns)


def reliability_chart(found: Reliability, level: float) -> Chart:
    people, now, low, high = (own.to_numpy() for _, own in found.table(level).items())
    curves = [
        Series(people[own], now[own], "line", CATEGORIES[tint], name, band=(low[own], high[own]))
        for own, tint, name in (
            (people <= found.people, 0, "so far"),
            (people >= found.people, 4, "predicted"),
        )
    ]
    aim = Series(people[[0, -1]], np.full(2, level), "line", CATEGORIES[2], f"aim: {level:g}")
    return Chart("People", "Reliability", (*curves, aim), ((found.people, ""),), (0, 1))
