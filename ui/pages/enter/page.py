"""The entry desk, for someone who looks at the cards and not at the screen."""

from collections.abc import Callable

from PySide6.QtWidgets import QApplication

from engine.model import entry
from engine.model.desk import EntryOptions
from engine.model.study import Sort
from engine.model.text import counted
from ui import preferences
from ui.flows import start
from ui.page import Page
from ui.pages.enter.desk import Desk
from ui.pages.enter.keys import key_legend
from ui.pages.enter.leftovers import Leftovers
from ui.pages.enter.line import EntryLine
from ui.pages.enter.newcomers import ask_further_sort, ask_participant
from ui.pages.enter.piles_view import PilesView
from ui.pages.enter.problems import Problems
from ui.session import Session
from ui.widgets import dialogs
from ui.widgets.basics import (
    button,
    captioned,
    choice,
    column,
    fill,
    row,
    splitter,
    without_mnemonic,
)
from ui.widgets.messages import Action, Level, Message
from ui.widgets.photos import CardView

COMPLETE = "Complete: safe to shuffle"


class EnterPage(Page):
    title = "Enter"
    hint = "Type or scan one card at a time, and end each line with Enter."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.desk = Desk(self.document, self)
        self._news = ""
        self._finishing = False  # the user has asked to finish, but something is still open
        self.who = choice("Participant")
        self.who.currentIndexChanged.connect(self._switch)
        # A button, since a text field would swallow what is scanned.
        self.operator = button("", self._sign, "Your name goes into the study's history.")
        self.drop_second = button("Drop the second entry", self._drop_second)
        new = button("&New participant…", self.ask_participant)
        self.further = button(
            "&Further sort…", self._ask_sort, "The same person sorts again, as in another condition"
        )
        self._choosing = row(captioned("Participant", self.who), new, self.further)
        self.add_controls(self._choosing, self.operator, self.drop_second)

        self.line, self.status = EntryLine(), Message("flag")
        self.line.submitted.connect(self.desk.take)
        self.line.undo_requested.connect(self.desk.undo)
        self.finish_button = button("Finish", self.finish, "Ctrl+Enter")
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            self.addAction("Finish", keys, self.finish).setAutoRepeat(False)
        self.problems, self.latest = Problems(self.desk), CardView(400)
        self.piles, self.leftovers = PilesView(self.desk), Leftovers(self.desk)
        self.line.setFixedWidth(260)
        top = row(self.line, self.status, self.finish_button, grow=self.status)
        table = splitter((self.latest, 4), (self.piles, 9), (self.leftovers, 5))
        self.set_content(column(top, self.problems, table, key_legend(), grow=table))

        self.desk.done.connect(lambda what: self._tell(f"Saved: {what[0].lower()}{what[1:]}"))
        self.desk.alarmed.connect(self._alarm)
        self.desk.refused.connect(self._refuse)
        self.document.travelled.connect(self._tell)
        self.document.storage_changed.connect(self._show_status)

    def refresh(self) -> None:
        study, desk = self.document.study, self.desk
        ready = bool(study.cards) and not desk.is_empty
        self._choosing.setVisible(ready)
        self.operator.setText(f"Entered by {without_mnemonic(self.document.operator[:30])}…")
        self.drop_second.setVisible(ready and bool(desk.row.second))
        if not study.cards:
            self.show_empty(
                "The deck has no cards yet.", ("Make the deck", lambda: self.session.go_to("Study"))
            )
        elif desk.is_empty:
            self.show_empty(
                "Nobody has sorted yet.", ("Add the first participant…", self.ask_participant)
            )
        else:
            self.show_content()
            fill(self.who, ((row.id, row.key) for row in study.rows), desk.row.key)
            sort = desk.sort
            piles = (pile for pile in sort.piles[sort.current :: -1] if pile.cards)
            last = next(piles, None)
            self.latest.set_card(study.card[last.cards[-1]] if last and not sort.finished else None)
            for part in (self.problems, self.piles, self.leftovers):
                part.refresh()
            self.latest.setVisible(not sort.finished)
            self.finish_button.setVisible(not sort.finished)
            self._show_status()

    def take_focus(self) -> None:
        (self.line if self.showing_content else self.remedy).setFocus()

    def on_shown(self) -> None:
        self._news, self._finishing = "", False
        self.refresh()  # the Study page may have put another person on the desk
        self.take_focus()

    def ask_participant(self) -> None:
        if answer := ask_participant(self, self.document.study):
            self.session.attempt(self.add_participant, *answer)

    def add_participant(self, name: str, condition: str = "") -> None:
        self._start(lambda: self.desk.add_participant(name, condition))

    def _ask_sort(self) -> None:
        if conditions := ask_further_sort(self, self.document.study, self.desk.row):
            self.session.attempt(self._start, lambda: self.desk.add_sort(*conditions))

    def _start(self, add: Callable[[], None]) -> None:
        self._news, self._finishing = "", False
        add()
        self.line.clear()
        self.line.setFocus()

    def finish(self) -> None:
        if not self.showing_content or self.desk.sort.finished:
            return
        self.line.submit()
        self._finishing = bool(self.desk.sort.problems or self.desk.leftovers())
        if self._finishing:
            self._show_status()
            QApplication.beep()
            return
        self.desk.change(
            "Finish the sort", lambda sort: entry.finish(sort, self.document.study.cards)
        )
        if self.desk.row.second:
            self._compare()

    def _show_status(self) -> None:
        if self.isVisible() and self.showing_content and not self.desk.is_empty:
            text, level, actions = self._status()
            self.status.say(text, level, *actions)

    def _status(self) -> tuple[str, Level, list[Action]]:
        person, sort = self.desk.row, self.desk.sort
        if self.document.unsaved:
            return "Not saved: do not shuffle", "error", []
        if sort.finished and person.second:
            return "Two entries to compare", "warning", [("&Compare…", self._compare)]
        if sort.finished:
            again = ("Enter it &again", self._enter_again)
            actions: list[Action] = [("&Reopen", self._reopen), *[again] * (not sort.verified)]
            text = COMPLETE if self.document.file else "Complete, but not in a file yet"
            return text + ", and entered twice" * sort.verified, "good", actions
        left = len(self.desk.leftovers())
        if not left and not sort.problems:
            return f"{self._news or 'Ready'}. Nothing is open: Ctrl+Enter finishes.", "note", []
        if self._finishing:
            cards = f"{counted(left, 'card')} to place, or to mark unrecorded." if left else ""
            problems = f"Settle {counted(len(sort.problems), 'problem')}." if sort.problems else ""
            return " ".join(filter(None, ["Not finished.", problems, cards])), "warning", []
        entering = f"{'Second entry of' if person.second else 'Entering'} {person.id}"
        return self._news or f"{entering}, pile {sort.current + 1}", "note", []

    def _tell(self, news: str) -> None:
        if self.isVisible():
            self._news = news
            self._show_status()

    def _alarm(self) -> None:
        QApplication.beep()
        self._tell("Look at the red flag, or go on and settle it later")
        problem = self.desk.sort.problems[-1]
        self.latest.set_card(
            self.document.study.card.get(problem.text) if problem.names_a_card else None
        )

    def _refuse(self, reason: str) -> None:
        QApplication.beep()
        self.status.say(reason, "error", *self._status()[2])

    def _switch(self) -> None:
        self.document.set_options(EntryOptions(self.who.currentData()))
        self.line.clear()
        self._news, self._finishing = "", False
        self.refresh()

    def _sign(self) -> None:
        question = "Your name or initials, for the study's history:"
        if name := dialogs.ask_text(self, "Entered by", question, "Set", self.document.operator):
            preferences.settings().setValue("operator", name)
            self.document.operator = name
            self.refresh()

    def _reopen(self) -> None:
        self._news = ""
        self.desk.reopen()
        self.line.setFocus()

    def _enter_again(self) -> None:
        self._news = ""
        self.desk.set_second("start a second entry", Sort())
        self.line.setFocus()

    def _drop_second(self) -> None:
        self.desk.set_second("drop the second entry", None)

    def _compare(self) -> None:
        start(self.session, "comparing:compare_entries", self.desk.row.id)
