"""The cards that are not placed yet, and those that are marked unrecorded."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton, QVBoxLayout, QWidget

from engine.model import entry
from engine.model.text import listed
from ui.pages.enter.desk import Desk
from ui.pages.enter.keys import give_shortcut
from ui.pages.enter.piles_view import draggable_cards
from ui.widgets.basics import button, label, row


class Leftovers(QWidget):
    placed = Signal(list)

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.heading, self.unrecorded = label(role="heading"), label(role="muted")
        self.cards = draggable_cards("Cards not placed yet")
        self.cards.activated.connect(self._place)
        self.cards.cards_selected.connect(self._name_buttons)
        self.place = button("&Place", self._place, "Put the selected cards in the pile on show")
        give_shortcut(self.place, shown=False)
        self.mark = QPushButton(autoDefault=False)
        self.mark.setMenu(menu := QMenu(self))
        for reason in entry.REASONS:
            menu.addAction(f"&{reason.capitalize()}", partial(self._mark, reason))
        self.heading.setFixedHeight(self.mark.sizeHint().height())
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for part in (
            self.heading,
            self.cards,
            row(self.place, self.mark, grow=self.mark),
            self.unrecorded,
        ):
            layout.addWidget(part, int(part is self.cards))

    def refresh(self) -> None:
        sort, left = self._desk.sort, self._desk.leftovers()
        if sort.finished:
            placed = set(sort.placed())
            left = [card for card in self._desk.document.study.cards if card.id not in placed]
        self.cards.set_cards(left)
        self.heading.setText(
            f"{'Unrecorded' if sort.finished else 'Not placed yet'}: {len(left):,}"
        )
        by_reason: dict[str, list[str]] = {}
        for card, reason in sort.unrecorded.items():
            by_reason.setdefault(reason, []).append(card)
        lines = [f"Unrecorded, {why}: {listed(cards, 8)}" for why, cards in by_reason.items()]
        self.unrecorded.setText("\n".join(lines[:5]))
        self.unrecorded.setVisible(bool(sort.unrecorded))
        self._name_buttons()

    def _name_buttons(self) -> None:
        chosen, usable = self.cards.selected_cards(), not self._desk.sort.finished
        self.place.setEnabled(usable and bool(chosen))
        self.mark.setEnabled(usable and bool(self.cards.cards))
        give_shortcut(self.mark, f"Mark {len(chosen) or 'all'} &unrecorded", shown=False)

    def _place(self) -> None:
        self.placed.emit(self.cards.selected_cards())

    def _mark(self, reason: str) -> None:
        cards = self.cards.selected_cards() or [card.id for card in self.cards.cards]
        what = f"Mark {self._desk.mention(cards)} unrecorded ({reason})"
        self._desk.change(what, lambda sort: entry.mark_unrecorded(sort, cards, reason))
