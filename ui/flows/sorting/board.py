"""The cards and piles under the participant's hand: by dragging, by two taps, or by keys."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QPoint, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QScrollBar, QWidget

from engine.model.moves import DECK, NEW_PILE, places_for, unplaced
from engine.model.procedure import Procedure
from engine.model.study import Sort
from ui.flows.sorting import layouts
from ui.flows.sorting.faces import Faces, draw_words
from ui.flows.sorting.layouts import BAR, HEAD, Area, Spot
from ui.system import theme
from ui.widgets.repeats import Repeats

Key = Qt.Key
ARROWS = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, -1), Key.Key_Down: (0, 1)}
CONFIRM = (Key.Key_Return, Key.Key_Enter, Key.Key_Space)
DRAG_DISTANCE, EDGE, SCROLL_STEP = 12, 36, 14
HELD_PHOTO = 200  # a small photo is enlarged while it is in the hand
LARGE_POINTS = 26
BOUNCE_MS = 250  # a key so soon after a move was not meant for the next card


class Board(QWidget):
    moved = Signal(tuple, int)  # cards, and their new place

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self.areas: list[Area] = []
        self.held: tuple[str, ...] = ()
        self.aim: tuple[int, str] | None = None  # the place and card under the pointer or the keys
        self._sort, self._procedure = Sort(), Procedure()
        self._allowed: set[int] = set()
        self._lay_out: Callable[[QSize], list[Area]] = lambda _: []
        self._pressed: QPoint | None = None
        self._grabbed: tuple[str, ...] = ()
        self._repeats, self._moved_at = Repeats(), 0
        self._hand: QPoint | None = None  # while dragging
        self._bars = [QScrollBar(self) for _ in range(2)]
        for bar in self._bars:
            bar.setSingleStep(40)
            bar.valueChanged.connect(lambda: self.update())
        self._scrolling, self._preparing = QTimer(self, interval=16), QTimer(self, interval=0)
        self._scrolling.timeout.connect(self._scroll_at_edges)
        self._preparing.timeout.connect(self._prepare_a_photo)

    def set_deck(self, faces: Faces, procedure: Procedure) -> None:
        self._faces, self._procedure, self.aim = faces, procedure, None
        for bar in self._bars:
            bar.setValue(0)
        if procedure.way == "on a table":  # while the instructions are being read
            self._unprepared = list(reversed(faces.cards))
            self._preparing.start()

    def show_sort(self, sort: Sort) -> None:
        arrange = layouts.one_at_a_time if self._stays_put else layouts.on_a_table
        self._sort = sort
        self._lay_out = partial(arrange, sort=sort, procedure=self._procedure, faces=self._faces)
        self._hold(tuple(unplaced(sort)[:1]) if self._stays_put else ())
        self._arrange()

    def show_pile(self, faces: Faces) -> None:
        """Only to look at."""
        self._faces, self._lay_out = faces, partial(layouts.one_pile, faces=faces)
        self._bars[0].setValue(0)
        self._arrange()

    def shown(self) -> Iterator[tuple[Spot, QRect, Area]]:
        """Each spot, where it is now on the board, and its area."""
        for area, bar in zip(self.areas, self._bars, strict=False):
            corner = area.box.topLeft() - QPoint(0, bar.value())
            yield from ((spot, spot.box.translated(corner), area) for spot in area.spots)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), theme.colour("window"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for area in (area for area in self.areas if area.place == DECK):
                self._paint_place(painter, DECK, area.box.adjusted(1, 1, -1, -1))
            for spot, box, area in self.shown():
                if box.intersects(event.rect()) and box.intersects(area.box):
                    painter.setClipRect(area.box)
                    self._paint_spot(painter, spot, box)
            self._paint_scrolled_names(painter)
            painter.setClipping(False)
            if self._hand:
                self._faces.paint(painter, self._ghost(), self.held[0])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._sort.dealt:
            self._pressed = event.position().toPoint()
            self._grabbed = self._cards_of(self._at(self._pressed))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """It is one click: the second would take the card back, or place the next one unseen."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._hand:
            self.update(self._ghost().adjusted(-3, -3, 3, 3))
        elif (
            self._pressed
            and self._grabbed
            and (point - self._pressed).manhattanLength() > DRAG_DISTANCE
        ):
            self._hold(self._grabbed)
            self._scrolling.start()
        else:
            self._aim_at(self._at(point) if self.held else None)
            return
        self._hand = point
        self.update(self._ghost().adjusted(-3, -3, 3, 3))
        self._aim_at(self._at(point))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._pressed or event.button() != Qt.MouseButton.LeftButton:
            return
        target, dragged = self._at(event.position().toPoint()), self._hand is not None
        self._pressed = self._hand = self.aim = None
        self._scrolling.stop()
        self.update()
        self._act_on(target, dragged)

    def wheelEvent(self, event: QWheelEvent) -> None:
        for area, bar in zip(self.areas, self._bars, strict=False):
            if area.box.contains(event.position().toPoint()):
                bar.setValue(bar.value() - (event.pixelDelta().y() or event.angleDelta().y()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Key(event.key())
        is_a_bounce = 0 < self._moved_at > event.timestamp() - BOUNCE_MS
        if key in CONFIRM and (self._repeats.is_repeat(event) or is_a_bounce):
            return
        stops = list(self._stops())
        here = next((box for target, box in stops if target == self.aim), None)
        if key == Key.Key_Escape and not self._stays_put:
            self._hold(())
        elif (key in ARROWS or key in CONFIRM) and stops and here is None:
            self._go_to(self._first_stop() or (stops[0][0] if key in ARROWS else None))
        elif key in ARROWS and here:
            self._go_to(_nearest(here, stops, *ARROWS[key]) or self.aim)
        elif key in CONFIRM:
            before = self._sort
            self._act_on(self.aim, dragged=False)
            self._moved_at = event.timestamp() if self._sort is not before else 0
            if self.isVisible():
                self._go_to(self._first_stop())
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self._repeats.is_repeat(event)

    @property
    def _stays_put(self) -> bool:
        return self._procedure.way == "one at a time"

    def _arrange(self) -> None:
        self.areas = self._lay_out(self.size())
        for bar in self._bars[len(self.areas) :]:
            bar.hide()
        for area, bar in zip(self.areas, self._bars, strict=False):
            bar.setGeometry(area.box.right() - BAR + 3, area.box.top(), BAR - 2, area.box.height())
            bar.setRange(0, max(0, area.needed - area.box.height()))
            bar.setPageStep(area.box.height())
            bar.setVisible(bar.maximum() > 0)
        self.update()

    def _hold(self, cards: tuple[str, ...]) -> None:
        self.held = cards
        self._allowed = places_for(self._sort, self._procedure, cards) if cards else set()
        self.update()

    def _at(self, point: QPoint) -> tuple[int, str] | None:
        hits = [
            s for s, box, area in self.shown() if box.contains(point) and area.box.contains(point)
        ]
        if hits:
            return hits[-1].place, hits[-1].card
        ground = (area.place for area in self.areas if area.box.contains(point))
        return None if (place := next(ground, None)) is None else (place, "")

    def _cards_of(self, target: tuple[int, str] | None) -> tuple[str, ...]:
        """What can be taken up there: a card, or a whole pile by its head."""
        if target is None or (self._stays_put and target[0] != DECK):
            return ()
        place, card = target
        return (card,) if card else self._sort.piles[place].cards if place >= 0 else ()

    def _act_on(self, target: tuple[int, str] | None, dragged: bool) -> None:
        source = self._sort.pile_of(self.held[0]) if self.held else None
        is_elsewhere = target and target[0] != (DECK if source is None else source)
        if target and is_elsewhere and target[0] in self._allowed:
            self.moved.emit(self.held, target[0])
        elif not self._stays_put:
            cards = self._cards_of(target) if target and target[1] and not dragged else ()
            self._hold(() if cards == self.held else cards)

    def _stops(self) -> Iterator[tuple[tuple[int, str], QRect]]:
        """Where the keys can go: with a card in hand its places, and otherwise the cards."""
        for spot, box, area in self.shown():
            if (spot.place in self._allowed and not spot.card) if self.held else spot.card:
                # Below the piles, however far those are scrolled.
                below = self.areas[0].needed if area.place == DECK else 0
                below += self._bars[1].value() if area.place == DECK else 0
                head = QRect(box.left(), box.top() + below, box.width(), min(box.height(), HEAD))
                yield (spot.place, spot.card), head
        if DECK in self._allowed and self._sort.pile_of(self.held[0]) is not None:
            yield (DECK, ""), self.areas[1].box.translated(0, self.areas[0].needed)

    def _first_stop(self) -> tuple[int, str] | None:
        """None once all are placed, so that a further Enter disturbs nothing."""
        stops = [target for target, _ in self._stops() if self.held or target[0] == DECK]
        wanted = (
            (self._sort.current, "") if self.held else (DECK, "".join(unplaced(self._sort)[:1]))
        )
        return wanted if wanted in stops else next(iter(stops), None)

    def _go_to(self, target: tuple[int, str] | None) -> None:
        self.aim = target
        for area, bar in zip(self.areas, self._bars, strict=False):
            for box in (spot.box for spot in area.spots if (spot.place, spot.card) == target):
                bar.setValue(min(box.top(), max(bar.value(), box.bottom() - area.box.height() + 8)))
        self.update()

    def _aim_at(self, target: tuple[int, str] | None) -> None:
        aim = (target[0], "") if target and target[0] in self._allowed else None
        if aim != self.aim:
            places = {each[0] for each in (aim, self.aim) if each}
            self.aim = aim
            boxes = [box for spot, box, _ in self.shown() if spot.place in places and not spot.card]
            for box in [
                *boxes,
                *(area.box for area in self.areas if area.place == DECK and DECK in places),
            ]:
                self.update(box.adjusted(-3, -3, 3, 3))

    def _scroll_at_edges(self) -> None:
        area, bar = self.areas[0].box, self._bars[0]
        if self._hand and area.contains(self._hand):
            near_top, near_bottom = (
                self._hand.y() < area.top() + EDGE,
                self._hand.y() > area.bottom() - EDGE,
            )
            bar.setValue(bar.value() + SCROLL_STEP * (near_bottom - near_top))

    def _prepare_a_photo(self) -> None:
        if not self._unprepared:
            self._preparing.stop()
        elif self.isVisible() or self.window().isFullScreen():
            self._faces.prepare(self._unprepared.pop(), self._faces.width_on(self.window().size()))

    def _ghost(self) -> QRect:
        assert self._hand
        width = HELD_PHOTO if self._faces.has_photos else self._faces.width_on(self.size())
        ghost = QRect(0, 0, width, self._faces.height(self.held[0], width))
        ghost.moveCenter(self._hand)
        ghost.moveTop(self._hand.y() + 10)  # below the pointer, which leaves the target in sight
        ghost.moveBottom(min(ghost.bottom(), self.height() - 1))
        return ghost

    def _paint_spot(self, painter: QPainter, spot: Spot, box: QRect) -> None:
        if not spot.card:
            self._paint_place(painter, spot.place, box.adjusted(1, 1, -1, -1))
            return
        is_large = self._stays_put and spot.place == DECK
        self._faces.paint(painter, box, spot.card, *([LARGE_POINTS] if is_large else []))
        is_held = spot.card in self.held and not self._stays_put
        if is_held or (self.aim == (spot.place, spot.card)):
            style = Qt.PenStyle.SolidLine if is_held else Qt.PenStyle.DashLine
            painter.setPen(QPen(theme.colour("link"), 4 if is_held else 3, style))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box.adjusted(2, 2, -2, -2), 5, 5)

    def _paint_scrolled_names(self, painter: QPainter) -> None:
        """A long pile's name stays in sight."""
        for spot, box, area in self.shown() if self._bars[0].value() else ():
            is_named = spot.place >= 0 and not spot.card and self._sort.piles[spot.place].label
            if is_named and box.top() < area.box.top() < box.bottom() - HEAD:
                painter.setClipRect(area.box)
                head = QRect(box.left() + 1, area.box.top() + 1, box.width() - 2, HEAD)
                self._paint_place(painter, spot.place, head)

    def _paint_place(self, painter: QPainter, place: int, box: QRect) -> None:
        is_aim, is_shut = self.aim == (place, ""), bool(self.held) and place not in self._allowed
        style = Qt.PenStyle.DashLine if place == NEW_PILE else Qt.PenStyle.SolidLine
        painter.setPen(QPen(theme.colour("link" if is_aim else "faint"), 4 if is_aim else 1, style))
        painter.setBrush(
            theme.colour("line" if place == DECK else "window" if place < 0 or is_shut else "note")
        )
        painter.drawRoundedRect(box, 8, 8)
        if place == NEW_PILE:
            draw_words(
                painter, box.adjusted(4, 2, -4, -2), f"+ {self._procedure.word('new pile')}", 13
            )
        elif place >= 0 and (label := self._sort.piles[place].label):
            head = QRect(box.left() + 4, box.top() + 2, box.width() - 8, HEAD - 4)
            painter.setOpacity(0.35 if is_shut else 1)
            draw_words(painter, head, label, 13, bold=True)
            painter.setOpacity(1)


def _nearest(
    here: QRect, stops: list[tuple[tuple[int, str], QRect]], across: int, down: int
) -> tuple[int, str] | None:
    """The next stop in a direction, preferring those straight ahead."""
    ahead = []
    for target, box in stops:
        step = box.topLeft() - here.topLeft()
        if (forward := step.x() * across + step.y() * down) > layouts.GAP:
            ahead.append((forward + 3 * abs(step.x() * down + step.y() * across), target))
    return min(ahead)[1] if ahead else None
