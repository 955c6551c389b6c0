"""Whatever is selected, with its photos."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from engine.analysis.clusters.categories import categories_of
from engine.analysis.pairs import companions, who_joined
from engine.analysis.vectors.pile_count import follows_pile_count
from engine.analysis.vectors.splits import classes_of
from engine.figures.pile_sheet import PileSheet, plain_pile, sort_sheet
from engine.model.errors import PilewiseError
from engine.model.split import Split
from engine.model.study import SortRow
from engine.model.text import listed
from ui.flows.people import analyse_alone, name_group, show_sort
from ui.state.selection import Selection
from ui.state.session import Session
from ui.tables.pile_board import PileBoard
from ui.widgets.basics import button, label, row
from ui.widgets.photos import CardView

MOST_NAMES = 150
MOST_LABELS, SHORT_NAME = 12, 24


class Inspector(QScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.setObjectName("inspector")
        self.setAccessibleName("Inspector")
        self.setMinimumWidth(220)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._session = session
        document = self._document = session.document
        self._with_splits = False
        self._preview: tuple[str, ...] = ()
        self._layout = QVBoxLayout()
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._rebuild)
        document.changed.connect(self._timer.start)
        document.selection_changed.connect(self._timer.start)
        document.previewed.connect(self._on_preview)

    def show_splits(self, wanted: bool) -> None:
        self._with_splits = wanted
        self._timer.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def _on_preview(self, cards: tuple[str, ...]) -> None:
        if tuple(cards) != self._preview:
            self._preview = tuple(cards)
            self._timer.start()

    def _rebuild(self) -> None:
        if not self.isVisible():
            return
        study = self._document.study
        shown = (
            Selection(self._preview).after_edit(study, study)
            if self._preview
            else self._document.selection
        )
        self._layout = QVBoxLayout(content := QWidget())
        self._layout.setContentsMargins(10, 6, 8, 8)
        self._layout.setSpacing(4)
        if shown.cards or shown.participants:
            clear = button("Close", self._clear, "Select nothing", "link")
            heading = label(shown.title, "heading")
            self._add(row(heading, clear, grow=heading))
        if len(shown.cards) > 2 or (shown.cards and shown.title):
            self._gallery(shown.cards)
        elif shown.cards:
            self._cards(shown.cards)
        if len(shown.participants) == 1:
            self._participant(study.row[shown.participants[0]])
        elif shown.participants:
            title = shown.title or "the selected sorts"
            self._people("Participants", shown.participants, title, shown.from_the_roster)
        for split in shown.splits if self._with_splits else ():
            self._split(split)
        self._layout.addStretch(0)
        self.setWidget(content)

    def _clear(self) -> None:
        self._document.select(Selection(splits=self._document.selection.splits))

    def _cards(self, names: Sequence[str]) -> None:
        study, piles = self._document.study, self._document.piles
        cards = [study.card_called[name] for name in names]
        if any(card.photo for card in cards):
            views = [CardView(self.width() // len(cards) + 10, enlarges=True) for _ in cards]
            for view, card, name in zip(views, cards, names, strict=True):
                view.set_card(card, name)
            self._add(row(*views))
        for card, name in zip(cards, names, strict=True):
            if not card.photo or len(name) > SHORT_NAME // len(cards):
                self._add(label(name, "card"))
        if len(cards) == 1:
            others = {k: v for k, v in cards[0].attributes.items() if k != study.naming}
            self._attributes(others if names[0] == cards[0].id else {"ID": cards[0].id, **others})
        if not all(name in piles.row for name in names):
            self._add(label("Left out of the analyses, or filtered out.", "muted"))
            return
        together, apart, unrecorded = who_joined(piles, names[0], names[-1])
        if len(names) == 2:
            known = len(together) + len(apart)
            similarity = f"{len(together) / known:.2f}" if known else "unknown"
            self._section(f"Similarity {similarity}")
            self._names("Together", together)
            self._names("Apart", apart)
        elif together:
            lines = [f"{times} × {other}" for other, times in companions(piles, names[0])]
            self._section("Most often together with", "\n".join(lines) or "none")
            with suppress(PilewiseError):  # its piles have no labels
                places = categories_of(study, piles).places_of(piles.row[names[0]], MOST_LABELS)
                self._section("Its piles were called", places or "nothing")
        if unrecorded:
            self._names("Unrecorded", unrecorded)

    def _gallery(self, names: Sequence[str]) -> None:
        self._piles("Selected cards", PileSheet((plain_pile(self._document.study, "", names),)))

    def _piles(self, name: str, sheet: PileSheet) -> None:
        board = PileBoard(60)
        board.setAccessibleName(name)
        board.setMinimumHeight(240)
        self._layout.addWidget(board, 1)
        QTimer.singleShot(0, board, lambda: board.set_picture(sheet))  # once it has its width

    def _participant(self, person: SortRow) -> None:
        sort = person.sort
        self._section(person.id, sort.size)
        self._add(button("See the sort", partial(self._session.run, show_sort, person.id)))
        self._attributes(person.details)
        self._piles(f"The piles of {person.id}", sort_sheet(self._document.study, sort))

    def _split(self, split: Split) -> None:
        self._section(split.name)
        for number, names in enumerate((split.zeros, split.ones)):
            present = [name for name in names if name in self._document.piles.column]
            self._people(f"Class {number}", present, f"class {number} of {split.name}")
        with suppress(PilewiseError):  # too few of its people are in the analyses
            sentence = follows_pile_count(*classes_of(self._document.piles, split)).verdict.text
            self._add(label(sentence, "muted"))

    def _people(self, heading: str, names: Sequence[str], title: str, known: bool = False) -> None:
        self._names(heading, names)
        name = partial(self._session.run, name_group, "sorts", names, not known)
        alone = partial(self._session.run, analyse_alone, names, title)
        if names:
            self._add(row(button("Name…", name), button("Analyse alone", alone)))

    def _attributes(self, attributes: Mapping[str, str]) -> None:
        if lines := [f"{name}: {value}" for name, value in attributes.items() if value]:
            self._add(label("\n".join(lines), "muted"))

    def _names(self, heading: str, names: Sequence[str]) -> None:
        self._section(f"{heading} ({len(names):,})", listed(names, MOST_NAMES))

    def _section(self, heading: str, text: str = "") -> None:
        if self._layout.count() > 1:
            self._layout.addSpacing(6)
        self._add(label(heading, "heading"))
        if text:
            self._add(body := label(text))
            body.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def _add(self, widget: QWidget) -> None:
        self._layout.addWidget(widget)
