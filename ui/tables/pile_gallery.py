"""Piles, each a heading above its cards."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from engine.analysis.clusters.consensus_piles import ConsensusPiles
from engine.analysis.clusters.pile_labels import labels_text
from engine.model.study import Card, Sort
from engine.model.text import counted
from ui import theme
from ui.tables.data_table import DISPLAY, TOOLTIP, Index
from ui.widgets.basics import tooltip
from ui.widgets.photos import thumbnail

WIDEST_NAME = 190


class Item(NamedTuple):
    pile: int
    text: str
    tip: str
    card: Card | None = None  # None for a heading
    labels: str = ""


class _Items(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.items: list[Item] = []

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return len(self.items)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        item = self.items[index.row()]
        if role == DISPLAY:
            return f"{item.text} {item.labels}".strip()
        return tooltip(item.tip) if role == TOOLTIP else None


class PileGallery(QListView):
    picked = Signal(list, str)  # cards, and their pile's name if they are one

    def __init__(self, side: int = 48) -> None:
        super().__init__()
        self._side = side
        self.result: ConsensusPiles | None = None
        self.source = _Items()
        self.marked: set[str] = set()
        self.photo_side = 0
        self.setModel(self.source)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setSelectionMode(QListView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(20)
        self.setItemDelegate(_Delegate(self))
        self.selectionModel().selectionChanged.connect(self._on_selected)

    def show_piles(self, result: ConsensusPiles | None, cards: Mapping[str, Card]) -> None:
        self.result = result
        self._show(_items(result, cards) if result else [], cards)

    def show_sort(self, sort: Sort, cards: Mapping[str, Card]) -> None:
        piles = [(f"Pile {k}", pile.label, pile.cards) for k, pile in enumerate(sort.piles, 1)]
        placed = set(sort.placed())
        if rest := tuple(card for card in cards if card not in placed):
            piles.append(("Unrecorded" if sort.finished else "Not entered yet", "", rest))
        items = []
        for number, (name, words, own) in enumerate(piles):
            items.append(Item(number, f"{name}: {counted(len(own), 'card')}", words, labels=words))
            items += [Item(number, card, card, cards[card]) for card in own]
        self._show(items, cards)

    def _show(self, items: list[Item], cards: Mapping[str, Card]) -> None:
        place = self.verticalScrollBar().value()
        # Batches keep a large deck from stalling the window, but would lose the user's place.
        self.setLayoutMode(self.LayoutMode.SinglePass if place else self.LayoutMode.Batched)
        self.source.beginResetModel()
        self.source.items = items
        self.photo_side = self._side * any(card.photo for card in cards.values())
        self.source.endResetModel()
        self.executeDelayedItemsLayout()
        self.verticalScrollBar().setValue(place)

    def mark(self, cards: Collection[str]) -> None:
        self.marked = set(cards)
        if not self.hasFocus():
            self.clearSelection()
            for row, item in enumerate(self.source.items if len(cards) == 1 else ()):
                if item.card and item.card.id in self.marked:
                    self.scrollTo(self.source.index(row))
        self.viewport().update()

    def _on_selected(self) -> None:
        for index in self.selectedIndexes() if self.result else ():
            item = self.source.items[index.row()]
            if item.card:
                self.picked.emit([item.card.id], "")
            elif self.result:
                self.picked.emit(self.result.members(item.pile), f"Consensus pile {item.pile + 1}")


def _items(result: ConsensusPiles, cards: Mapping[str, Card]) -> list[Item]:
    items, steady = [], result.stability
    kept = dict(zip(result.consensus.cards, steady.cards.tolist(), strict=True)) if steady else {}
    for pile, labels in enumerate(result.labels):
        tip = f"{result.heading(pile)}\n{labels_text(labels, 30)}".strip()
        items.append(Item(pile, result.heading(pile), tip, labels=labels_text(labels, 10)))
        for name in result.members(pile):
            tip = name
            if result.homeless[pile]:
                tip += "\nMost people put it with other cards, but they disagree on which"
            elif kept:
                tip += f"\nStays in this pile in {kept[name]:.0%} of resamples"
            items.append(Item(pile, name, tip, cards[name]))
    return items


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: PileGallery) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        view = self._view
        item, metrics = view.source.items[index.row()], view.fontMetrics()
        if not item.card:  # as wide as the view, so that it has a row to itself
            return QSize(
                view.viewport().width() - 2, metrics.height() * (1 + bool(item.labels)) + 14
            )
        widest = 2 * view.photo_side or WIDEST_NAME
        width = max(view.photo_side, min(widest, metrics.horizontalAdvance(item.text) + 10))
        return QSize(width + 6, view.photo_side + metrics.height() + 8)

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        item = self._view.source.items[index.row()]
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if item.card:
            self._paint_card(painter, option.rect.adjusted(3, 2, -1, -2), item.card)
        else:
            self._paint_heading(painter, option.rect.adjusted(3, 8, -3, -2), item)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(theme.colour("accent"))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(option.rect.adjusted(2, 1 if item.card else 7, 0, -1), 4, 4)
        painter.restore()

    def _paint_heading(self, painter: QPainter, room: QRect, item: Item) -> None:
        painter.fillRect(room, theme.colour("window"))
        room, bold = room.adjusted(6, 2, -2, -2), QFont(painter.font())
        painter.setPen(theme.colour("text"))
        _text(painter, room, item.labels, Qt.AlignmentFlag.AlignBottom)
        bold.setBold(True)
        painter.setFont(bold)
        _text(painter, room, item.text, Qt.AlignmentFlag.AlignTop)

    def _paint_card(self, painter: QPainter, room: QRect, card: Card) -> None:
        marked = card.id in self._view.marked
        painter.setPen(theme.colour("accent" if marked else "line"))
        painter.setBrush(theme.colour("note" if marked else "base"))
        painter.drawRoundedRect(room, 3, 3)
        place = Qt.AlignmentFlag.AlignCenter
        if card.photo:
            side = self._view.photo_side
            pixmap = thumbnail(card.photo, side - 2)
            size = pixmap.deviceIndependentSize().toSize()
            corner = room.center().x() - size.width() // 2 + 1, (side - size.height()) // 2
            painter.drawPixmap(corner[0], room.top() + corner[1] + 1, pixmap)
            place = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
        painter.setPen(theme.colour("text"))
        _text(painter, room.adjusted(2, 0, -2, -1), card.id, place)


def _text(painter: QPainter, room: QRect, text: str, place: Qt.AlignmentFlag) -> None:
    short = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room.width())
    painter.drawText(room, place | Qt.TextFlag.TextSingleLine, short)
