"""The piles of the sort in hand, and the cards of the current one."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex, QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QAbstractItemView, QListWidget, QMenu, QPushButton, QSplitter

from engine.model import entry
from engine.model.study import Sort
from engine.model.text import counted
from ui.pages.enter.desk import Desk
from ui.pages.enter.keys import give_shortcut
from ui.tables.card_list import CardList
from ui.widgets import dialogs
from ui.widgets.basics import column, label, row, tooltip, without_mnemonic

NEW_PILE = "+ Next pile"
TILE = 56


class PileList(QListWidget):
    """Takes cards, or another pile, dropped on a pile. Its last row stands for a new one."""

    cards_dropped = Signal(list, int)
    pile_dropped = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Piles")
        self.setUniformItemSizes(True)
        self.setSpacing(2)
        self.setDragDropMode(QAbstractItemView.DragDropMode.DragDrop)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._dragged = 0

    def show_sort(self, sort: Sort, may_grow: bool) -> None:
        troubled = {problem.pile for problem in sort.problems}
        troubled |= {sort.pile_of(p.text) or 0 for p in sort.problems if p.kind == "duplicate"}
        texts = [
            ("⚠ " if index in troubled else "")
            + f"Pile {index + 1}   ({len(pile.cards)})"
            + (f"   “{pile.label}”" if pile.label else "")
            for index, pile in enumerate(sort.piles)
        ] + ([NEW_PILE] if may_grow and not sort.finished else [])
        with QSignalBlocker(self):
            while self.count() > len(texts):
                self.takeItem(self.count() - 1)
            self.addItems(texts[self.count() :])
            for number, text in enumerate(texts):
                self.item(number).setText(text)
                self.item(number).setToolTip(tooltip(text))

    def startDrag(self, actions: Qt.DropAction) -> None:
        self._dragged = self.currentRow()
        super().startDrag(Qt.DropAction.CopyAction)  # so that Qt takes no row away itself

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(isinstance(event.source(), CardList | PileList))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        target = self.indexAt(event.position().toPoint())
        event.setAccepted(target.isValid())
        with QSignalBlocker(self):
            self.setCurrentIndex(target)

    def dropEvent(self, event: QDropEvent) -> None:
        source, target = event.source(), self.indexAt(event.position().toPoint()).row()
        if target >= 0 and isinstance(source, CardList):
            self.cards_dropped.emit(source.selected_cards(), target)
        elif target >= 0:
            self.pile_dropped.emit(self._dragged, target)
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()


class OpenPile(CardList):
    """The cards of the pile on show. It takes those that are dragged from the leftovers."""

    cards_dropped = Signal(list)

    def __init__(self) -> None:
        super().__init__(TILE)
        self.setAccessibleName("Cards in this pile")
        self.setDragDropMode(QAbstractItemView.DragDropMode.DragDrop)
        self.setDefaultDropAction(Qt.DropAction.CopyAction)
        self.viewport().setAcceptDrops(True)  # a list whose icons stay put turns this off

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        event.setAccepted(isinstance(event.source(), CardList) and event.source() is not self)

    def dropEvent(self, event: QDropEvent) -> None:
        if isinstance(source := event.source(), CardList):
            self.cards_dropped.emit(source.selected_cards())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()


class PilesView(QSplitter):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._shown = desk, 0
        self.list, self.cards, self.heading = (
            PileList(),
            OpenPile(),
            label(role="heading"),
        )
        self.list.cards_dropped.connect(self.move_cards)
        self.cards.cards_dropped.connect(self.take)
        self.list.pile_dropped.connect(self._merge)
        self.list.clicked.connect(self._go_to)
        self.list.activated.connect(self._go_to)
        self.cards.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.cards.customContextMenuRequested.connect(self._pop_up)
        self.cards.addAction("Take out", "Del", self._take_out).setShortcutContext(
            Qt.ShortcutContext.WidgetShortcut
        )
        self.mend = give_shortcut(QPushButton("Men&d", autoDefault=False))
        self.mend.setToolTip("Move cards, split this pile or merge it with another")
        self.mend.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(self._fill_menu)
        self._menu = menu
        caption = label("Piles", "heading")
        caption.setFixedHeight(self.mend.sizeHint().height())
        left = column(caption, self.list, grow=self.list)
        right = column(row(self.heading, self.mend, grow=self.heading), self.cards, grow=self.cards)
        for part in (left, right):
            self.addWidget(part)
        self.setChildrenCollapsible(False)
        self.setSizes([1000, 2200])

    def refresh(self, pile: int | None = None) -> None:
        sort, study = self._desk.sort, self._desk.document.study
        self._shown = sort.current if pile is None else pile
        self.list.show_sort(sort, self._desk.procedure.kind != "closed")
        self.list.setCurrentRow(self._shown if sort.finished else sort.current)
        cards = sort.piles[self._shown].cards
        self.cards.set_cards([study.card[card] for card in cards])
        self.cards.scrollToBottom()
        name = entry.pile_name(sort, self._shown)
        unreadable = entry.cards_in_hand(sort, self._shown) - len(cards)
        more = f" and {unreadable} unreadable" if unreadable else ""
        if self._shown != sort.current and not sort.finished:
            more += f" (typing goes on in pile {sort.current + 1})"
        self.heading.setText(f"P{name[1:]}: {counted(len(cards), 'card')}{more}")
        self.mend.setEnabled(not sort.finished)

    def point_out(self, pile: int, card: str) -> None:
        """Without making it the pile that entry goes on in."""
        self.refresh(pile)
        if card in (cards := self._desk.sort.piles[pile].cards):
            self.cards.setCurrentIndex(self.cards.model().index(cards.index(card), 0))

    def take(self, cards: list[str]) -> None:
        """Into the pile on show."""
        self.move_cards(cards, self._shown)

    def move_cards(self, cards: list[str], pile: int) -> None:
        def edit(sort: Sort) -> Sort:
            if pile < len(sort.piles):
                return entry.place(sort, cards, pile)
            fresh = entry.next_pile(sort)
            return replace(entry.place(fresh, cards, fresh.current), current=sort.current)

        if cards:
            self._desk.change(f"Move {self._desk.mention(cards)} to pile {pile + 1}", edit)

    def _go_to(self, index: QModelIndex) -> None:
        pile = index.row()
        if self._desk.sort.finished or pile == self._desk.sort.current:
            self.refresh(pile)
        elif pile == len(self._desk.sort.piles):
            self._desk.change("Start the next pile", entry.next_pile)
        else:
            self._desk.change(f"Go to pile {pile + 1}", lambda sort: replace(sort, current=pile))

    def _merge(self, source: int, target: int) -> None:
        if source != target and max(source, target) < len(self._desk.sort.piles):
            what = f"Merge pile {source + 1} into pile {target + 1}"
            self._desk.change(what, lambda sort: entry.merge_piles(sort, source, target))
        else:
            self.refresh()

    def _take_out(self) -> None:
        if cards := self.cards.selected_cards():
            self._desk.change(
                f"Take out {self._desk.mention(cards)}", lambda sort: entry.take_out(sort, cards)
            )

    def _split(self) -> None:
        card = self.cards.selected_cards()[0]
        self._desk.change(
            f"Split the pile at {self._desk.mention([card])}",
            lambda sort: entry.split_pile(sort, card),
        )

    def _label(self) -> None:
        pile, old = self._shown, self._desk.sort.piles[self._shown].label
        text = dialogs.ask_text(self, "Label", f"The label of pile {pile + 1}:", "Set", old)
        if text is not None:
            self._desk.change(
                f"Label pile {pile + 1} “{text}”", lambda s: entry.label_pile(s, pile, text)
            )

    def _fill_menu(self) -> None:
        menu, sort, chosen = self._menu, self._desk.sort, self.cards.selected_cards()
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        menu.clear()
        moving = menu.addMenu("&Move the selected cards to")
        menu.addAction("&Split: start a new pile at the selected card", self._split)
        menu.addAction("&Take the selected cards out", self._take_out)
        for action in menu.actions():
            action.setEnabled(bool(chosen))
        menu.addSeparator()
        merging = menu.addMenu("Mer&ge this pile into")
        merging.setEnabled(len(sort.piles) > 1)
        menu.addAction("&Label this pile…", self._label)
        for pile in (pile for pile in range(len(sort.piles)) if pile != self._shown):
            name = without_mnemonic(entry.pile_name(sort, pile))
            moving.addAction(name, partial(self.move_cards, chosen, pile))
            merging.addAction(name, partial(self._merge, self._shown, pile))
        moving.addAction("a new pile", lambda: self.move_cards(chosen, len(sort.piles)))

    def _pop_up(self, position: QPoint) -> None:
        if self.mend.isEnabled():
            self._menu.popup(self.cards.viewport().mapToGlobal(position))


def draggable_cards(name: str) -> CardList:
    cards = CardList(TILE)
    cards.setAccessibleName(name)
    cards.setDragDropMode(QAbstractItemView.DragDropMode.DragOnly)
    cards.setDefaultDropAction(Qt.DropAction.CopyAction)
    return cards
