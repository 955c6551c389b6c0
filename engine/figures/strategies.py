"""Pictures of the participants: where they lie, and how far they agree."""

import numpy as np

from engine.analysis.agreement import Agreement
from engine.analysis.strategies.groups import Strategies
from engine.figures.colours import CATEGORIES, VIRIDIS, category_colour
from engine.figures.pictures import Heatmap, Scale, Scatter

ATYPICAL_COLOUR = CATEGORIES[7]


def participant_colours(result: Strategies) -> tuple[str, ...]:
    return tuple(_colour(number) for number in result.group.tolist())


def participant_map(result: Strategies) -> Scatter:
    numbers, sizes = (part.tolist() for part in np.unique(result.group, return_counts=True))
    legend = [
        (f"{f'Group {number}' if number else 'Atypical'} ({size})", _colour(number))
        for number, size in sorted(zip(numbers, sizes, strict=True), key=lambda row: not row[0])
    ]
    return Scatter(
        result.participants,
        result.positions,
        "What parts people most",
        "What parts them second most",
        participant_colours(result),
        legend=tuple(legend),
        legend_title="Strategy",
    )


def agreement_heatmap(agreement: Agreement, result: Strategies) -> Heatmap:
    """Ordered by group. Bright is alike, on either measure."""
    others = agreement.between_people
    # The diagonal stays out of the range, or it would leave all the rest in one shade.
    low, high = (float(others.min()), float(others.max())) if len(others) else (0, 1)
    if agreement.measure == "edit distance":
        scale = Scale(
            "Cards to move", low if low < high else 0, high or 1, VIRIDIS[::-1], decimals=0
        )
    else:
        scale = Scale("Adjusted Rand index", min(0, low), high if high > 0 else 1)
    return Heatmap.of(agreement.participants, agreement.values, result.order, scale)


def _colour(number: int) -> str:
    return category_colour(number - 1) if number else ATYPICAL_COLOUR
