"""Whatever is selected, with its photos."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from engine.analysis.pairs import who_joined
from engine.analysis.vectors.pile_count import follows_pile_count
from engine.analysis.vectors.splits import classes_of
from engine.model.errors import PilewiseError
from engine.model.split import Split
from engine.model.study import SortRow
from engine.model.text import counted, listed
from ui.flows import start
from ui.selection import Selection
from ui.session import Session
from ui.tables.card_list import CardList
from ui.widgets.basics import button, label, row
from ui.widgets.photos import CardView

MOST_NAMES = 150
NOTHING = "Select a card, a pair, a vector or a participant on any page, and it shows here."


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
        self._layout.setContentsMargins(12, 12, 10, 10)
        self._layout.setSpacing(4)
        if shown.title:
            self._add(label(shown.title, "heading"))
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
        if not self._layout.count():
            self._add(label(NOTHING, "muted"))
        self._layout.addStretch()
        self.setWidget(content)

    def _cards(self, names: Sequence[str]) -> None:
        study, piles = self._document.study, self._document.piles
        views = [CardView(130 if len(names) == 2 else 199) for _ in names]
        for view, name in zip(views, names, strict=True):
            view.set_card(study.card[name])
        self._add(row(*views))
        if len(names) == 1:
            self._attributes(study.card[names[0]].attributes)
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
            self._section("Most often together with", self._companions(names[0]))
        if unrecorded:
            self._names("Unrecorded", unrecorded)

    def _companions(self, card: str) -> str:
        piles = self._document.piles
        own = piles.codes[piles.row[card]]
        together = ((piles.codes == own) & (own >= 0)).sum(axis=1)
        together[piles.row[card]] = 0
        best = (-together).argsort(kind="stable")[:5]
        return ", ".join(f"{piles.cards[i]} ({together[i]})" for i in best if together[i]) or "none"

    def _gallery(self, names: Sequence[str]) -> None:
        gallery = CardList(56)
        gallery.setAccessibleName("Selected cards")
        gallery.set_cards([self._document.study.card[name] for name in names])
        gallery.setMinimumHeight(240)
        self._add(label(counted(len(names), "card"), "muted"))
        self._layout.addWidget(gallery, 1)

    def _participant(self, person: SortRow) -> None:
        sort = person.sort
        self._section(
            person.id, f"{counted(sort.placed_count, 'card')} in {counted(len(sort.piles), 'pile')}"
        )
        self._add(
            button("See the sort", partial(start, self._session, "people:show_sort", person.id))
        )
        self._attributes(person.details)
        for number, pile in enumerate(sort.piles[:60], 1):
            name = f"Pile {number} “{pile.label}”" if pile.label else f"Pile {number}"
            self._section(name, listed(pile.cards, 40))
        if sort.finished:
            placed = set(sort.placed())
            gaps = [card.id for card in self._document.study.cards if card.id not in placed]
            reasons = [f"{c} ({sort.unrecorded[c]})" if c in sort.unrecorded else c for c in gaps]
            if gaps:
                self._names("Unrecorded", reasons)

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
        name = partial(start, self._session, "people:name_group", "sorts", names, not known)
        alone = partial(start, self._session, "people:analyse_alone", names, title)
        if names:
            self._add(row(button("Name…", name), button("Analyse alone", alone)))

    def _attributes(self, attributes: Mapping[str, str]) -> None:
        if lines := [f"{name}: {value}" for name, value in attributes.items() if value]:
            self._add(label("\n".join(lines), "muted"))

    def _names(self, heading: str, names: Sequence[str]) -> None:
        self._section(f"{heading} ({len(names):,})", listed(names, MOST_NAMES))

    def _section(self, heading: str, text: str = "") -> None:
        if self._layout.count():
            self._layout.addSpacing(6)
        self._add(label(heading, "heading"))
        if text:
            self._add(body := label(text))
            body.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def _add(self, widget: QWidget) -> None:
        self._layout.addWidget(widget)
