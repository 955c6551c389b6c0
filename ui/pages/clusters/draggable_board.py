"""Piles whose cards can be moved, by dragging or from a menu."""

from functools import partial

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QApplication, QMenu

from engine.figures.labels import shortened
from engine.figures.pile_sheet import NO_PILE
from engine.model.text import counted
from ui.system import theme
from ui.tables.pile_board import PileBoard, Spot
from ui.widgets.basics import without_mnemonic

EDGE, SCROLL_MS = 30, 60  # a drag that comes so near the top or the bottom scrolls


class DraggableBoard(PileBoard):
    moved = Signal(list, str)  # cards, and the title of their pile; empty for a new one
    renaming = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._held: list[str] = []
        self._start, self._pointer = QPointF(), QPointF()
        self._scrolling = QTimer(self, interval=SCROLL_MS)  # it runs during a drag
        self._scrolling.timeout.connect(self._scroll_at_the_edge)

    def fill_menu(self, menu: QMenu) -> None:
        """With the piles to which the marked cards can go."""
        menu.clear()
        cards = sorted(self.marked)
        titles = [pile.pile.title for pile in self.placed if pile.pile.title != NO_PILE]
        for text, title in [*zip(titles, titles, strict=True), ("A new pile…", "")]:
            move = partial(self.moved.emit, cards, title)
            menu.addAction(without_mnemonic(shortened(text, 60)), move).setEnabled(bool(cards))

    def activate(self, spot: Spot) -> None:
        if spot.card < 0:
            self.renaming.emit(self.placed[spot.pile].pile.title)
        else:
            super().activate(spot)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        if spot := self.spot_at(event.pos()) if by_mouse else self.current:
            if not self.marked.issuperset(self.names_at(spot)):
                self.pick(spot)
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self.fill_menu(menu.addMenu("&Move to"))
            menu.addAction("&Rename the pile…", partial(self.activate, Spot(spot.pile)))
            menu.popup(event.globalPos())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        spot, self._start = self.spot_at(event.position()), event.position()
        names = self.names_at(spot) if spot and event.button() == Qt.MouseButton.LeftButton else []
        is_one_of_several = len(names) == 1 and names[0] in self.marked and not self._is_a_pile()
        self._held = sorted(self.marked) if is_one_of_several else names

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        distance = (self._pointer - self._start).manhattanLength()
        is_a_drag = self._held and distance >= QApplication.startDragDistance()
        if is_a_drag and not self._scrolling.isActive():
            self._scrolling.start()
        self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, dragged = self._held, self._scrolling.isActive()
        self._let_go()
        if not dragged:
            super().mouseReleaseEvent(event)
        elif self.viewport().rect().contains(event.position().toPoint()):
            if spot := self.spot_at(event.position()):
                self.moved.emit(held, self.placed[spot.pile].pile.title)
            elif not self._is_between_piles(event.position()):
                self.moved.emit(held, "")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._held:
            self._is_a_click = False
            self._let_go()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._scrolling.isActive():
            return
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour("accent"), 2))
            text = (
                shortened(self._held[0], 40)
                if len(self._held) == 1
                else counted(len(self._held), "card")
            )
            if spot := self.spot_at(self._pointer):
                painter.drawRoundedRect(self.on_screen(self.placed[spot.pile].box), 5, 5)
            elif not self._is_between_piles(self._pointer):
                text += " → a new pile"
            size = self.fontMetrics().size(0, text).toSizeF()
            room = QRectF(self._pointer + QPointF(14, 6), size).adjusted(-5, -3, 5, 3)
            painter.setBrush(theme.colour("note"))
            painter.drawRoundedRect(room, 3, 3)
            painter.setPen(theme.colour("text"))
            painter.drawText(room, Qt.AlignmentFlag.AlignCenter, text)

    def _is_a_pile(self) -> bool:
        """Whether the marked cards came from a click on a heading, and were not picked to move."""
        return any(self.marked == {c.name for c in pile.pile.cards} for pile in self.placed)

    def _is_between_piles(self, position: QPointF) -> bool:
        around = (QPoint(x, y) for x in (-12, 0, 12) for y in (-12, 0, 12))
        return any(self.spot_at(position + step) for step in around)

    def _let_go(self) -> None:
        self._held = []
        self._scrolling.stop()
        self.viewport().update()

    def _scroll_at_the_edge(self) -> None:
        bar, y = self.verticalScrollBar(), self._pointer.y()
        way = (y > self.viewport().height() - EDGE) - (y < EDGE)
        bar.setValue(bar.value() + way * bar.singleStep())
