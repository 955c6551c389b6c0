"""Where the boxes of a sheet of piles stand, in the caller's pixels or points."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from engine.figures.labels import Measure, fitted, wrapped
from engine.figures.pile_sheet import PileSheet, ShownCard, ShownPile

BOLD = 1.14  # how much wider a title is than plain text
MOST_LINES = 8


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.left <= self.width and 0 <= y - self.top <= self.height


class PlacedCard(NamedTuple):
    card: ShownCard
    box: Box
    lines: list[str]
    note: str


class PlacedPile(NamedTuple):
    pile: ShownPile
    column: int
    box: Box
    title: list[str]
    note: list[str]
    cards: list[PlacedCard]


@dataclass(frozen=True)
class PileLayout:
    measure: Measure
    line: float  # the height of a line of text
    photo: float  # the side of a photo; 0 for none

    @property
    def gap(self) -> float:
        return self.line / 4

    def place(
        self, sheet: PileSheet, width: float, kept: Mapping[str, int] | None = None
    ) -> list[PlacedPile]:
        """Each pile goes to the shortest column, unless `kept` has a column for its title."""
        count = (
            max(kept.values()) + 1 if kept and len(kept) > 2 else self.column_count(sheet, width)
        )
        pitch, ends, placed = (width + 2 * self.gap) / count, [0.0] * count, []
        for pile in sheet.piles:
            column = min(count - 1, (kept or {}).get(pile.title, ends.index(min(ends))))
            room = Box(column * pitch, ends[column], pitch - 2 * self.gap, 0)
            placed.append(self._pile(pile, column, room))
            ends[column] += placed[-1].box.height + 2 * self.gap
        return placed

    def column_count(self, sheet: PileSheet, width: float) -> int:
        cards = [card for pile in sheet.piles for card in pile.cards]
        if not cards:
            return 1
        usual = median(self._width(card) for card in cards[:: len(cards) // 50 + 1])
        largest = max(len(pile.cards) for pile in sheet.piles)
        # Wide enough for a name, and for the largest pile to be about square.
        square = (largest * usual * (self.photo + 1.5 * self.line)) ** 0.5
        wanted = max(12 * self.line, min(usual + 4 * self.gap, 20 * self.line), 0.8 * square)
        return max(1, min(len(sheet.piles), int(width / wanted)))

    def _width(self, card: ShownCard) -> float:
        name, note = self.measure(card.name), min(self.measure(card.note), 8 * self.line)
        if self.photo:
            return max(self.photo, min(max(name, note), 1.6 * self.photo)) + self.gap
        return max(name, note) + 2 * self.gap + 1

    def _pile(self, pile: ShownPile, column: int, room: Box) -> PlacedPile:
        gap, inner = self.gap, room.width - 2 * self.gap
        title = wrapped(pile.title, (inner - gap) / BOLD, self.measure, 3) if pile.title else []
        note = wrapped(pile.note, inner - gap, self.measure, 3) if pile.note else []
        x, top = 0.0, room.top + gap + self.line * len(title + note) + gap * bool(title + note)
        bottom, cards = top, []
        for card in pile.cards:
            width = inner if card.note and not self.photo else min(self._width(card), inner)
            if x and x + width > inner:
                x, top = 0, bottom
            across = width - (gap / 2 if self.photo else 2 * gap)
            lines = wrapped(card.name, across, self.measure, 2 if self.photo else MOST_LINES)
            height = self.photo + self.line * (len(lines) + bool(card.note)) + gap
            box = Box(room.left + gap + x, top, width, height)
            short = card.note and _cut(card.note, across, self.measure)
            cards.append(PlacedCard(card, box, lines, short))
            x, bottom = x + width + gap, max(bottom, top + height + gap)
        box = room._replace(height=bottom - room.top)
        return PlacedPile(pile, column, box, title, note, cards)


def _cut(text: str, room: float, measure: Measure) -> str:
    """At its end, since a note starts with what matters."""
    length = len(fitted(text, room, measure))
    return text if length >= len(text) else text[: length - 1] + "…"
