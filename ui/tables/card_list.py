"""Cards as a gallery of photos, or of names where there are none."""

from collections.abc import Sequence

from PySide6.QtCore import QItemSelection, QRect, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from engine.figures.labels import wrapped
from engine.model.study import Card
from engine.model.tables import Table, make_table
from ui.tables.data_table import Index
from ui.widgets.photos import enlarge, photo_side, thumbnail

_CENTRED = Qt.AlignmentFlag.AlignCenter
_SELECTED = QStyle.StateFlag.State_Selected
_FOCUSED = QStyle.StateFlag.State_HasFocus


class CardList(QListView):
    """The model is Qt's own, so that laying out a large deck never calls into Python."""

    cards_selected = Signal(list)  # their names, when the user selects

    def __init__(self, side: int = 64) -> None:
        super().__init__(uniformItemSizes=True)
        self.cards: Sequence[Card] = ()
        self.names: Sequence[str] = ()
        self.side = self._least = side
        self._ids = QStringListModel(self)
        self.setModel(self._ids)
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setItemDelegate(_Tile(self))
        self.activated.connect(lambda at: enlarge(self, self.cards[at.row()].photo, at.data()))

    def set_cards(self, cards: Sequence[Card], names: Sequence[str] = ()) -> None:
        """Without names, they go by their IDs."""
        names = list(names) or [card.id for card in cards]
        if (cards, names) != (self.cards, self.names):
            self.cards, self.names = cards, names
            self._fit()
            self._ids.setStringList(names)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        self.side, metrics = photo_side(self, self._least), self.fontMetrics()
        longest = metrics.horizontalAdvance(max(self.names, key=len, default=""))
        width, height = min(240, longest + 24), 10
        if any(card.photo for card in self.cards):
            width, height = max(self.side + 10, min(width - 12, 2 * self.side)), height + self.side
        lines = 1 if longest < width - 8 else min(5, 1 + int(1.15 * longest / (width - 8)))
        self.setGridSize(QSize(width, height + lines * metrics.height()))

    def selected_cards(self) -> list[str]:
        return [self.names[row] for row in sorted(i.row() for i in self.selectedIndexes())]

    def table(self) -> Table:
        return make_table({"card": self.names})

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        self.cards_selected.emit(self.selected_cards())


class _Tile(QStyledItemDelegate):
    def __init__(self, view: CardList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._view.gridSize() - QSize(2, 2)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        card, tile, palette = self._view.cards[index.row()], option.rect, option.palette
        state, metrics = option.state, option.fontMetrics
        selected = bool(state & _SELECTED)
        painter.fillRect(tile, palette.highlight() if selected else palette.window())
        painter.setPen((palette.highlightedText() if selected else palette.text()).color())
        if state & _FOCUSED:
            painter.drawRect(tile.adjusted(0, 0, -1, -1))
        if card.photo:
            pixmap, side = thumbnail(card.photo, self._view.side), self._view.side
            size = pixmap.deviceIndependentSize().toSize()
            left, top = tile.center().x() + 1 - size.width() // 2, tile.top() + 4
            painter.drawPixmap(left, top + (side - size.height()) // 2, pixmap)
            tile = QRect(tile.left(), top + side, tile.width(), tile.height() - side - 4)
        most = max(1, tile.height() // metrics.height())
        lines = wrapped(index.data(), tile.width() - 6, metrics.horizontalAdvance, most)
        painter.drawText(tile, _CENTRED, "\n".join(lines))
