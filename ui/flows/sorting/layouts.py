"""Where the cards and the piles lie on the board."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QRect, QSize

from engine.model.moves import DECK, NEW_PILE, unplaced
from engine.model.procedure import Procedure
from engine.model.study import Sort
from ui.flows.sorting.faces import Faces

GAP = 6
HEAD = 40  # of a pile, for its name and for taking hold of it
BAR = 22  # a scroll bar that a finger can hit
PHOTO_SLOTS, TEXT_SLOTS = 40, 12  # room from the start, so that piles stay where they are
CARD_SHARE = 0.33  # of the width, for the one large card
DECK_SHARE = 0.45  # of the height, which the piles leave to the deck while it needs it


@dataclass(frozen=True)
class Spot:
    """A card, or else the place itself."""

    box: QRect  # within its area, before scrolling
    place: int  # a pile, NEW_PILE or DECK
    card: str = ""


@dataclass
class Area:
    """It scrolls if its spots need more height than it has."""

    box: QRect
    spots: list[Spot] = field(default_factory=list)
    place: int | None = None  # where a card goes that is dropped on its bare ground

    @property
    def needed(self) -> int:
        return max((spot.box.bottom() + GAP for spot in self.spots), default=0)


def one_at_a_time(size: QSize, sort: Sort, procedure: Procedure, faces: Faces) -> list[Area]:
    side = min(round(size.width() * CARD_SHARE), size.height())
    card = Area(QRect(0, 0, side, size.height()))
    box = QRect(0, (size.height() - side) // 2, side - GAP, side - 2 * GAP)
    card.spots = [Spot(box, DECK, name) for name in unplaced(sort)[:1]]
    piles = Area(QRect(side + 4 * GAP, 0, size.width() - side - 4 * GAP, size.height()))
    places = _places(sort, procedure)
    most = (
        procedure.most_piles + len(procedure.categories)
        if procedure.most_piles
        else len(sort.dealt)
    )
    slots = min(PHOTO_SLOTS if faces.has_photos else TEXT_SLOTS, most)
    slots = len(places) if procedure.kind == "closed" else slots
    while slots < len(places):
        slots *= 2
    columns, cell = _grid(piles.box.size() - QSize(0, GAP), slots, 1 if faces.has_photos else 1.5)
    for number, place in enumerate(places):
        line, column = divmod(number, columns)
        box = QRect(
            column * cell.width(), line * cell.height(), cell.width() - GAP, cell.height() - GAP
        )
        piles.spots.append(Spot(box, place))
        if place >= 0 and (pile := sort.piles[place]).cards:
            top = box.adjusted(3, HEAD if pile.label else 3, -3, -3)
            piles.spots.append(Spot(top, place, pile.cards[-1]))
    return [piles, card]


def on_a_table(size: QSize, sort: Sort, procedure: Procedure, faces: Faces) -> list[Area]:
    width, room = faces.width_on(size), size.width() - BAR
    across = max(1, room // (width + GAP))
    if not faces.has_photos:
        width = room // across - 3 * GAP
    # Each card keeps its column, so the deck does not reshuffle as cards leave it.
    left = set(unplaced(sort))
    columns = [[card for card in sort.dealt[n::across] if card in left] for n in range(across)]
    deck = Area(QRect(), _stacked(columns, faces, QRect(GAP, GAP, room, 0), width, DECK), DECK)

    places, smallest = _places(sort, procedure), max(width * (2 if faces.has_photos else 1), 200)
    count = max(1, room // (smallest + 3 * GAP))
    count = min(count, len(places)) if procedure.kind == "closed" else count
    piles, bottoms, step = Area(QRect()), [0] * count, room // count
    for number, place in enumerate(places):
        cards = sort.piles[place].cards[::-1] if place >= 0 else ()  # the latest in sight, on top
        box = QRect(number % count * step, bottoms[number % count], step - GAP, HEAD + 56)
        inside, fit = box.adjusted(GAP, HEAD, 0, 0), max(1, (box.width() - GAP) // (width + GAP))
        own = width if faces.has_photos else inside.width() // fit - GAP
        spots = _stacked([cards[n::fit] for n in range(fit)], faces, inside, own, place)
        box.setBottom(max([box.bottom(), *(spot.box.bottom() + GAP for spot in spots)]))
        piles.spots += [Spot(box, place), *spots]
        bottoms[number % count] = box.bottom() + 2 * GAP
    height = max(size.height() - piles.needed - 4 * GAP, round(size.height() * DECK_SHARE))
    height = max(min(height, deck.needed), HEAD + GAP)
    deck.box = QRect(0, size.height() - height, size.width(), height)
    piles.box = QRect(0, 0, size.width(), deck.box.top() - 2 * GAP)
    # Among scrolled piles, bare ground may be just below one that is out of sight.
    piles.place = NEW_PILE if piles.needed <= piles.box.height() else None
    return [piles, deck]


def one_pile(size: QSize, faces: Faces) -> list[Area]:
    width, room = faces.width_on(size), QRect(0, GAP, size.width() - BAR, 0)
    across = max(1, room.width() // (width + GAP))
    columns = [faces.cards[n::across] for n in range(across)]
    return [
        Area(QRect(0, 0, size.width(), size.height()), _stacked(columns, faces, room, width, 0))
    ]


def _places(sort: Sort, procedure: Procedure) -> list[int]:
    shown = [n for n, p in enumerate(sort.piles) if p.cards or p.label in procedure.categories]
    is_full = procedure.most_piles and sort.pile_count >= procedure.most_piles
    return shown if procedure.kind == "closed" or is_full else [*shown, NEW_PILE]


def _stacked(
    columns: Sequence[Iterable[str]], faces: Faces, room: QRect, width: int, place: int
) -> list[Spot]:
    spots = []
    for number, cards in enumerate(columns):
        left, top = room.left() + number * (room.width() // len(columns)), room.top()
        for card in cards:
            spots.append(Spot(QRect(left, top, width, faces.height(card, width)), place, card))
            top = spots[-1].box.bottom() + GAP
    return spots


def _grid(room: QSize, slots: int, shape: float) -> tuple[int, QSize]:
    """The number of columns that gives the largest cells of about this width over height."""

    def cell(columns: int) -> QSize:
        return QSize(room.width() // columns, room.height() // math.ceil(slots / columns))

    columns = max(range(1, slots + 1), key=lambda n: min(cell(n).width() / shape, cell(n).height()))
    return columns, cell(columns)
