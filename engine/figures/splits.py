"""Pictures of the search of all splits, of the rough-set check and of the smaller deck."""

from collections.abc import Sequence

import numpy as np

from engine.analysis.rough.check import Check, ShuffledCheck
from engine.analysis.rough.deck import SmallerDeck
from engine.analysis.search.all_splits import Survey
from engine.figures.colours import CATEGORIES
from engine.figures.pictures import Chart, Series
from engine.model.tables import Table


def support_distribution(survey: Survey, marks: Sequence[tuple[float, str]] = ()) -> Chart:
    """Each mark is a split's support and its name."""
    edges, shares = survey.histogram()
    bars = Series((edges[:-1] + edges[1:]) / 2, 100 * shares, "bars")
    return Chart("Support", "% of splits", (bars,), tuple(marks))


def accuracy_chart(check: Check, shuffled: ShuffledCheck | None = None) -> Chart:
    papers = check.column("mean_dcoeff"), check.column("accuracy")
    # Each training half has its own attributes, so the held-out figure stands at its bin's middle.
    held_out = check.column("from") + 0.025, check.column("held_out_accuracy")
    guessing = np.array([0.5, 1]), np.full(2, check.baseline)
    kept = np.isfinite(papers[1])
    spread = check.column("accuracy_sd")[kept]
    series = [
        Series(
            papers[0][kept],
            papers[1][kept],
            "line and points",
            name="everyone helps to pick",
            errors=spread,
        ),
        Series(*held_out, "line and points", CATEGORIES[1], "held out"),
        Series(*guessing, "line", CATEGORIES[2], "guessing"),
    ]
    if shuffled:
        series.append(Series(held_out[0], shuffled.by_bin, "points", CATEGORIES[3], "shuffled"))
    return Chart("Dcoeff of the pairs with the split", "Share placed rightly", tuple(series))


def deck_chart(by_size: Table, deck: SmallerDeck) -> Chart:
    sizes, chosen, mean, worst, best = (column.to_numpy() for _, column in by_size.items())
    series = [
        Series(sizes, 100 * chosen, "line and points", name="chosen deck"),
        Series(
            sizes, 100 * mean, "line", CATEGORIES[1], "random decks", band=(100 * worst, 100 * best)
        ),
    ]
    size = len(deck.cards)
    if deck.shuffled_accuracy is not None:
        place = np.array([size]), np.array([100 * deck.shuffled_accuracy])
        series.append(Series(*place, "points", CATEGORIES[3], "chosen, in shuffled sorts"))
    return Chart(
        "Cards in the deck", "Held-out accuracy (%)", tuple(series), ((size, ""),), (0, 100)
    )
