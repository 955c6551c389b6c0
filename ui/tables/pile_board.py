"""Piles as boxes of cards, to look at and to select from."""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip

from engine.figures import colours
from engine.figures.pile_layout import Box, PileLayout, PlacedCard, PlacedPile
from engine.figures.pile_sheet import PileSheet
from ui.system import theme
from ui.widgets.basics import tooltip
from ui.widgets.photos import enlarge, photo_side, thumbnail

MARGIN = 6
Key = Qt.Key


class Spot(NamedTuple):
    pile: int
    card: int = -1  # -1 for the pile itself


class PileBoard(QAbstractScrollArea):
    picked = Signal(list, str)  # cards, and their pile's title if they are one
    picture: PileSheet | None = None

    def __init__(self, side: int = 56) -> None:
        super().__init__()
        self.placed: list[PlacedPile] = []
        self._columns: dict[str, int] = {}  # by title
        self.marked: set[str] = set()
        self.current: Spot | None = None
        self._least_side, self._is_a_click = side, False
        self._measure = cache(self.fontMetrics().horizontalAdvance)
        self._layout = PileLayout(self._measure, self.fontMetrics().height(), 0)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(24)

    def set_picture(self, sheet: PileSheet, steady: bool = False) -> None:
        """If `steady`, each pile stays in its column, so that nothing jumps under the pointer."""
        self.picture, self.current = sheet, None
        self._lay_out(self._columns if steady else {})

    def keep_column(self, old_title: str, new_title: str) -> None:
        self._columns[new_title] = self._columns[old_title]

    def mark(self, cards: Collection[str]) -> None:
        self.marked = set(cards)
        if len(cards) == 1 and not self.hasFocus() and (spot := self.spot_of(*cards)):
            self.scroll_to(spot)
        self.viewport().update()

    def spot_of(self, name: str) -> Spot | None:
        return next(
            (spot for spot in self._spots() if spot.card >= 0 and self.names_at(spot) == [name]),
            None,
        )

    def names_at(self, spot: Spot) -> list[str]:
        cards = self.placed[spot.pile].pile.cards
        return [cards[spot.card].name] if spot.card >= 0 else [card.name for card in cards]

    def rect_of(self, spot: Spot) -> QRectF:
        """In the viewport. A pile's is that of its heading."""
        pile = self.placed[spot.pile]
        heading = self._layout.line * max(1, len(pile.title + pile.note))
        box = pile.cards[spot.card].box if spot.card >= 0 else pile.box._replace(height=heading)
        return self.on_screen(box)

    def on_screen(self, box: Box) -> QRectF:
        return QRectF(*box).translated(MARGIN, MARGIN - self.verticalScrollBar().value())

    def spot_at(self, position: QPoint | QPointF) -> Spot | None:
        x, y = position.x() - MARGIN, position.y() - MARGIN + self.verticalScrollBar().value()
        for number, pile in enumerate(self.placed):
            if pile.box.holds(x, y):
                cards = (place for place, card in enumerate(pile.cards) if card.box.holds(x, y))
                return Spot(number, next(cards, -1))
        return None

    def scroll_to(self, spot: Spot) -> None:
        place, bar = self.rect_of(spot), self.verticalScrollBar()
        below = max(0, place.bottom() + MARGIN - self.viewport().height())
        bar.setValue(bar.value() + round(min(place.top() - MARGIN, below)))

    def pick(self, spot: Spot | None, adding: bool = False) -> None:
        self.current = spot
        names = self.names_at(spot) if spot else []
        title = self.placed[spot.pile].pile.title if spot and spot.card < 0 else ""
        self.setAccessibleDescription(title or ", ".join(names))
        if adding:
            names, title = sorted(self.marked ^ set(names)), ""
        self.picked.emit(names, title)
        self.viewport().update()

    def activate(self, spot: Spot) -> None:
        if spot.card >= 0:
            card = self.placed[spot.pile].pile.cards[spot.card]
            enlarge(self, card.photo, card.name)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._is_a_click:
            self.pick(self.spot_at(event.position()), bool(event.modifiers()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._is_a_click = True

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click may have opened the inspector, and so moved the piles."""
        self._is_a_click = False
        if self.current:
            self.activate(self.current)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and Right walk the cards, Up and Down the piles, and Enter acts on one."""
        key, spots = Key(event.key()), self._spots()
        if key in (Key.Key_Return, Key.Key_Enter, Key.Key_F2) and self.current:
            self.activate(self.current)
        elif key in (Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down) and spots:
            if key in (Key.Key_Up, Key.Key_Down):
                spots = [spot for spot in spots if spot.card < 0]
            here, onwards = self.current or Spot(-1), key in (Key.Key_Right, Key.Key_Down)
            beyond = [spot for spot in spots if (spot > here if onwards else spot < here)]
            self.pick(spot := beyond[0 if onwards else -1] if beyond else max(here, spots[0]))
            self.scroll_to(spot)
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (spot := self.spot_at(event.pos())):
            pile = self.placed[spot.pile].pile
            card = pile.cards[spot.card] if spot.card >= 0 else None
            lines = (card.name, card.note, card.tip) if card else (pile.title, pile.tip)
            QToolTip.showText(event.globalPos(), tooltip("\n".join(filter(None, lines))), self)
            return True
        return super().viewportEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out({})

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            sight = QRectF(event.rect())
            for pile in self.placed:
                if self.on_screen(pile.box).intersects(sight):
                    self._paint_pile(painter, pile)
                    for card in pile.cards:
                        if (room := self.on_screen(card.box)).intersects(sight):
                            self._paint_card(painter, card, room)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if self.current and self.hasFocus():
                painter.setPen(QPen(theme.colour("accent"), 2))
                painter.drawRoundedRect(self.rect_of(self.current), 4, 4)

    def _spots(self) -> list[Spot]:
        piles = enumerate(self.placed)
        return [Spot(k, card) for k, pile in piles for card in range(-1, len(pile.cards))]

    def _lay_out(self, columns: dict[str, int]) -> None:
        if not (sheet := self.picture):
            return
        side = photo_side(self, self._least_side) if sheet.has_photos else 0
        self._layout = PileLayout(self._measure, self.fontMetrics().height(), side)
        self.placed = self._layout.place(sheet, self.viewport().width() - 2 * MARGIN, columns)
        self._columns = {pile.pile.title: pile.column for pile in self.placed}
        bottom = max((pile.box.top + pile.box.height for pile in self.placed), default=0)
        bar = self.verticalScrollBar()
        bar.setPageStep(self.viewport().height())
        bar.setRange(0, max(0, round(bottom) + 2 * MARGIN - bar.pageStep()))
        self.viewport().update()

    def _paint_pile(self, painter: QPainter, pile: PlacedPile) -> None:
        room, layout, bold = self.on_screen(pile.box), self._layout, QFont(self.font())
        bold.setBold(True)
        painter.setPen(theme.colour("line"))
        painter.setBrush(theme.colour("window"))
        painter.drawRoundedRect(room, 5, 5)
        room.adjust(1.5 * layout.gap, layout.gap, 0, 0)
        for lines, font, ink in ((pile.title, bold, "text"), (pile.note, self.font(), "muted")):
            painter.setFont(font)
            painter.setPen(theme.colour(ink))
            painter.drawText(room, "\n".join(lines))
            room.setTop(room.top() + layout.line * len(lines))

    def _paint_card(self, painter: QPainter, placed: PlacedCard, room: QRectF) -> None:
        card, layout, side = placed.card, self._layout, int(self._layout.photo)
        is_marked = card.name in self.marked
        edge = QPen(theme.colour("accent" if is_marked else "line"))
        if card.flagged:
            edge = QPen(QColor(colours.HIGHLIGHT), 1.5, Qt.PenStyle.DashLine)
        painter.setPen(edge)
        painter.setBrush(theme.colour("note" if is_marked else "base"))
        painter.drawRoundedRect(room, 3, 3)
        if card.photo:
            pixmap = thumbnail(card.photo, side)
            size = pixmap.deviceIndependentSize()
            corner = room.center().x() - size.width() / 2, room.top() + (side - size.height()) / 2
            painter.drawPixmap(round(corner[0]), round(corner[1]) + 2, pixmap)
        inset = 0 if side else layout.gap
        room = room.adjusted(inset, side + layout.gap / 2, 0, 0)
        across = Qt.AlignmentFlag.AlignHCenter if side else Qt.AlignmentFlag.AlignLeft
        for text, ink in (("\n".join(placed.lines), "text"), (placed.note, "muted")):
            painter.setPen(theme.colour(ink))
            painter.drawText(room, across, text)
            room.setTop(room.top() + layout.line * len(placed.lines))
