"""What is in the deck, who has sorted, what is missing, and who changed what."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QStackedWidget, QTabWidget, QWidget

from engine.analysis.scope import scope_of
from engine.analysis.summary import count_study, omissions
from engine.model.desk import EntryOptions
from engine.model.edits import attribute_names
from engine.model.history import of_those_present, spelled
from engine.model.moves import moves_table
from engine.model.tables import make_table
from engine.model.text import counted, plain
from ui.base.filter_bar import FilterBar
from ui.base.page import Page
from ui.flows.deck import add_list, add_photo_folder, add_range
from ui.flows.printing import print_sheets
from ui.pages.study.checks import EnoughTab, SecondLookTab
from ui.pages.study.roster import RosterView
from ui.state.session import Session
from ui.tables.card_list import CardList
from ui.tables.data_table import DataTable
from ui.widgets import dialogs
from ui.widgets.basics import (
    STRETCH,
    button,
    captioned,
    choice,
    column,
    fill,
    label,
    row,
    search_line,
)
from ui.widgets.panel import Panel

PARTICIPANTS, CARDS, GALLERY, ENOUGH, SECOND_LOOK, HISTORY, MOVES = range(7)
NAMING = "The attribute that names the cards in every result. Entry and labels keep to the IDs."
CHECKS = {ENOUGH: EnoughTab, SECOND_LOOK: SecondLookTab}


class StudyPage(Page):
    title = "Study"
    hint = "Your cards and participants. Untick Use to leave one out, and double-click to edit."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.participants, self.cards = (
            RosterView(session, "sorts"),
            RosterView(session, "cards"),
        )
        self.participants.activated.connect(self._open_sort)
        self.history = DataTable()
        self.summary = label()
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.addTab(
            Panel("Who has sorted", self.participants, *self.participants.tools()), "&Participants"
        )
        self.naming = choice("Call cards by", tip=NAMING)
        self.naming.activated.connect(self._name_cards)
        self._naming = captioned("Call cards by", self.naming)
        self.tabs.addTab(Panel("The deck", self.cards, self._naming, *self.cards.tools()), "&Cards")
        self.gallery, self.search = CardList(96), search_line("Find a card", self._fill_gallery)
        self.gallery.cards_selected.connect(lambda cards: self.document.select_cards(*cards))
        self.tabs.addTab(Panel("The deck", self.gallery, self.search), "&Gallery")
        self.checks: dict[int, Any] = {}  # made when first shown
        self.tabs.addTab(column(), "&Enough people?")
        self.tabs.addTab(column(), "Second &look")
        self.tabs.addTab(Panel("Who changed what", self.history), "Hi&story")
        self.moves = DataTable(decimals=2)
        self.tabs.addTab(Panel("Moves on screen", self.moves), "&Moves")
        for index in range(self.tabs.count()):
            if tab := self.tabs.widget(index):
                tab.setContentsMargins(0, 6, 0, 0)
        self.tabs.currentChanged.connect(self._fill_tab)
        heading = row(self.summary, button("Title…", self._retitle), grow=self.summary)
        self._views = QStackedWidget()
        self._views.addWidget(self._first_step())
        self._views.addWidget(column(FilterBar(self.document), heading, self.tabs, grow=self.tabs))
        self.set_content(self._views)
        self.show_content()

    def refresh(self) -> None:
        study, was_empty = self.document.study, self._views.currentIndex() == 0
        self._views.setCurrentIndex(int(bool(study.cards or study.participants)))
        if was_empty and not study.participants:
            self.tabs.setCurrentIndex(CARDS)
        counts = count_study(self.document.piles)
        in_use = "in the filter" if study.only else "in use"
        people = counts["people"]
        by = f" by {counted(people, 'participant')}" if people < counts["participants"] else ""
        self.summary.setText(
            f"{self.document.name}: {counted(counts['cards'], 'card')} and "
            f"{counted(counts['participants'], 'finished sort')}{by} {in_use}, with "
            f"{counted(counts['piles'], 'pile')} and {counts['unrecorded']:,} unrecorded. "
            + study.note
        )
        self.messages.put("left out", " ".join(omissions(replace(study, only=()))))
        ready = "The deck is ready. Print labels for the cards' backs, or start entering sorts."
        self.messages.put(
            "next",
            ready if study.cards and not study.participants else "",
            "good",
            ("Print labels…", lambda: self.session.run(print_sheets)),
            ("Enter a sort", lambda: self.session.go_to("Enter")),
        )
        self._fill_tab()

    def show_topic(self, topic: str) -> None:
        self.tabs.setCurrentIndex({"enough": ENOUGH, "data": SECOND_LOOK}.get(topic, PARTICIPANTS))

    def take_focus(self) -> None:
        (self.tabs if self._views.currentIndex() else self._first_way).setFocus()

    def _first_step(self) -> QWidget:
        ways = (
            button(
                "From a folder of photos…",
                lambda: self.session.run(add_photo_folder),
                role="primary",
            ),
            button("From a list…", lambda: self.session.run(add_list, "cards")),
            button("From a range of numbers…", lambda: self.session.run(add_range, "cards")),
        )
        self._first_way = ways[0]
        return column(
            STRETCH,
            row(STRETCH, label("First, make the deck", "title", wrap=False), STRETCH),
            row(
                STRETCH,
                label(
                    "A photo's file name becomes its card's ID. Photos can also be added later.",
                    "muted",
                    wrap=False,
                ),
                STRETCH,
            ),
            row(STRETCH, *ways, STRETCH),
            STRETCH,
        )

    def _fill_tab(self) -> None:
        self.participants.refresh()
        self.cards.refresh()
        names, naming = attribute_names(self.document.study.cards), self.document.study.naming
        fill(self.naming, [("ID", ""), *((name, name) for name in names)], naming)
        self._naming.setVisible(bool(names))
        if self.tabs.currentIndex() == GALLERY:
            self._fill_gallery()
        self.tabs.setTabVisible(MOVES, any(row.sort.moves for row in self.document.study.analysed))
        if self.tabs.currentIndex() in CHECKS:
            self._fill_check(self.tabs.currentIndex())
        if self.tabs.currentIndex() == MOVES:
            self.moves.set_table(moves_table(self.document.study))
        if self.tabs.currentIndex() == HISTORY:
            study = self.document.study
            changes = of_those_present(self.document.history, study)
            changes = sorted(changes, key=lambda change: change.time)[::-1]
            times = [change.time[:19].replace("T", " ") for change in changes]
            columns = {
                "when": times,
                "who": [c.who for c in changes],
                "what": [spelled(c.what, study) for c in changes],
            }
            self.history.set_table(make_table(columns))

    def _fill_gallery(self) -> None:
        wanted = plain(self.search.text())
        found = {
            name: card
            for name, card in self.document.study.card_called.items()
            if not wanted or wanted in plain(" ".join([card.id, *card.attributes.values()]))
        }
        self.gallery.set_cards(list(found.values()), list(found))

    def _name_cards(self) -> None:
        study, naming = self.document.study, self.naming.currentData()
        if naming != study.naming:
            self.document.apply(
                f"Call the cards by {naming or 'ID'}", replace(study, naming=naming)
            )

    def _fill_check(self, index: int) -> None:
        if index not in self.checks:
            self.checks[index] = CHECKS[index](self)
            self.tabs.currentWidget().layout().addWidget(self.checks[index])  # type: ignore[union-attr]
        self.checks[index].area.outdate()
        self.checks[index].fill(scope_of(self.document.piles))

    def _open_sort(self, index: QModelIndex) -> None:
        """The columns that cannot be edited here lead to where they can."""
        if self.participants.source.is_a_fact(index.column()):
            self.document.set_options(EntryOptions(self.participants.source.items[index.row()].key))
            self.session.go_to("Enter")

    def _retitle(self) -> None:
        study, question = self.document.study, "The study's title, for the window and the report:"
        title = dialogs.ask_text(self, "Title", question, "Set", self.document.name)
        if title is not None and title != study.title:
            self.document.apply(f"Set the title to “{title}”", replace(study, title=title))
