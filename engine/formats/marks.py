"""One person's table of crosses, or of 0 and 1, as a list of cards and their piles."""

from collections.abc import Mapping

import numpy as np

from engine.formats.cells import is_mark, says_yes
from engine.formats.guessing.frame import between_remarks
from engine.formats.shares import HALF, MOST
from engine.formats.sheet import Sheet, numbered
from engine.model.errors import PilewiseError


def lists_of_marks(tables: Mapping[str, Sheet]) -> dict[str, Sheet]:
    """All such tables or none, since they must be read alike."""
    marked = {
        name: table.part(slice(*between_remarks(table)))
        for name, table in tables.items()
        if table.width > 2 and table.share(is_mark, table.cells[1:, 1:]) > HALF
    }
    lists = {name: _placements(name, table) for name, table in marked.items()}
    if not all(lists.values()):
        return {}
    return {name: Sheet.of([["card", "pile"], *rows]) for name, rows in lists.items()}


def _placements(name: str, table: Sheet) -> list[list[str]]:
    """Each card has a mark under its pile, or under each card of its pile."""
    cells, headings, cards = table.cells[1:, 1:], table.row(0)[1:], table.text(table.cells[1:, 0])
    if not (cards and all(cards + headings) and (table.each(is_mark, cells) | (cells == 0)).all()):
        return []
    ticks = table.each(says_yes, cells)
    if cards != headings:
        if (ticks.sum(axis=1) <= 1).mean() <= MOST:
            return []
        piles = ([headings[n] for n in np.flatnonzero(row)] or [""] for row in ticks)
        return [[card, pile] for card, own in zip(cards, piles, strict=True) for pile in own]
    ticks |= ticks.T
    # Where cards meet themselves, one that does not was not placed.
    is_placed = ticks.any(axis=1) | (not ticks.diagonal().any())
    ticks |= np.eye(len(cards), dtype=bool)
    if not np.array_equal(ticks, (first := ticks.argmax(axis=1))[:, None] == first):
        raise PilewiseError(f"The matrix of {name} does not fall into piles.")
    numbers = np.where(is_placed, (numbered(first)[0] + 1).astype(str), "").tolist()
    return [[card, number] for card, number in zip(cards, numbers, strict=True)]
