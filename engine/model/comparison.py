"""Two entries of one sort: piles are matched by their cards, whatever their numbers."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from engine.model import entry
from engine.model.study import Pile, Sort


@dataclass(frozen=True)
class Difference:
    """Cards that the entries put in piles that do not match; with no cards, two labels."""

    cards: tuple[str, ...]
    first: int | None  # the pile in each entry; None is unrecorded
    second: int | None


def match_piles(first: Sort, second: Sort) -> dict[int, int]:
    """For the second's piles, the first's: one to one, so that the fewest cards differ."""
    from scipy.optimize import linear_sum_assignment

    where, overlap = first.piles_by_card(), np.zeros((len(second.piles), len(first.piles)))
    for row, pile in enumerate(second.piles):
        for column, count in Counter(where[c] for c in pile.cards if c in where).items():
            overlap[row, column] = count
    rows, columns = linear_sum_assignment(overlap, maximize=True)
    return {int(r): int(c) for r, c in zip(rows, columns, strict=True) if overlap[r, c]}


def differences(first: Sort, second: Sort) -> list[Difference]:
    """Cards that differ in the same way, as after a missed pile break, are one difference."""
    match, one, other = match_piles(first, second), first.piles_by_card(), second.piles_by_card()
    groups: dict[tuple[int | None, int | None], list[str]] = {}
    for card in dict.fromkeys(chain(one, other)):
        if card not in one or card not in other or match.get(other[card]) != one[card]:
            groups.setdefault((one.get(card), other.get(card)), []).append(card)
    found = [Difference(tuple(cards), *piles) for piles, cards in groups.items()]
    for theirs, ours in match.items():
        labels = {first.piles[ours].label.casefold(), second.piles[theirs].label.casefold()}
        if len(labels - {""}) > 1:
            found.append(Difference((), ours, theirs))
    return found


def filled_in(first: Sort, second: Sort) -> Sort:
    """The first entry, with the cards, labels and reasons that only the second has."""
    match, sort, known = match_piles(first, second), first, set(first.placed())
    for theirs, pile in enumerate(second.piles):
        if (ours := match.get(theirs)) is None:
            ours, sort = len(sort.piles), replace(sort, piles=(*sort.piles, Pile()))
        sort = entry.label_pile(sort, ours, sort.piles[ours].label or pile.label)
        sort = entry.place(sort, [card for card in pile.cards if card not in known], ours)
    placed, reasons = set(sort.placed()), {**second.unrecorded, **first.unrecorded}
    return replace(
        sort,
        piles=tuple(pile for pile in sort.piles if pile.cards),
        unrecorded={card: why for card, why in reasons.items() if card not in placed},
    )
