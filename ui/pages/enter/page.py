"""The entry desk, for someone who looks at the cards and not at the screen."""

from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QPushButton

from engine.model import entry
from engine.model.desk import EntryOptions, next_waiting
from engine.model.entry_news import last_check
from engine.model.study import Problem, Sort, SortRow
from engine.model.text import counted
from ui.base.page import Page
from ui.flows.comparing import compare_entries
from ui.flows.sorting import can_resume, set_procedure, sort_on_screen
from ui.pages.enter.desk import Desk
from ui.pages.enter.equipment import EquipmentDialog
from ui.pages.enter.keys import FINISH, give_shortcut, key_legend, named
from ui.pages.enter.leftovers import Leftovers
from ui.pages.enter.line import EntryLine
from ui.pages.enter.newcomers import ask_further_sort, ask_participant
from ui.pages.enter.piles_view import PilesView
from ui.pages.enter.problems import Problems
from ui.state import preferences
from ui.state.session import Session
from ui.system import sound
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
    follows = (EntryOptions,)
    hint = "Type or scan one card at a time, and end each line with Enter."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.desk = Desk(self.document, self)
        self._news = ""
        self._finishing = False  # the user has asked to finish, but something is still open
        self._checked: Sort | None = None  # the entry whose number of piles has been stated
        self.who = choice("Participant")
        self.who.currentIndexChanged.connect(self._switch)
        # A button, since a text field would swallow what is scanned.
        self.operator = button("", self._sign, "Your name goes into the study's history.")
        self.drop_second = button("Drop the second entry", self._drop_second)
        following = button("&Next participant", self._next, "Whoever waits, or else someone new")
        self.more = QPushButton("More", autoDefault=False)
        self.more.setMenu(menu := QMenu(self.more))
        menu.addAction("&New participant…", self.ask_participant)
        menu.addAction("A &further sort by this person…", self._ask_sort)
        menu.addSeparator()
        menu.addAction("&Procedure…", self._set_procedure)
        menu.addAction("&Test the scanner and the sound…", self._test_equipment)
        self._choosing = row(captioned("Participant", self.who), give_shortcut(following))
        self.on_screen = button(
            "Sort on screen…", self._sort_on_screen, "The participant sorts here"
        )
        self.add_controls(
            self._choosing, self.on_screen, self.more, self.operator, self.drop_second
        )

        self.line, self.status = EntryLine(), Message("flag")
        self.line.submitted.connect(self.desk.take)
        self.line.undo_requested.connect(self.desk.undo)
        self.finish_button = button("Finish", self.finish, named(FINISH))
        for keys in (FINISH, "Ctrl+Enter"):
            self.addAction("Finish", keys, self.finish).setAutoRepeat(False)
        self.problems, self.latest = Problems(self.desk), CardView(400)
        self.piles, self.leftovers = PilesView(self.desk), Leftovers(self.desk)
        self.leftovers.placed.connect(self.piles.take)
        self.line.setFixedWidth(260)
        top = row(self.line, self.status, self.finish_button, grow=self.status)
        table = splitter((self.latest, 4), (self.piles, 9), (self.leftovers, 5))
        self.set_content(column(top, self.problems, table, key_legend(), grow=table))

        self.desk.done.connect(self._tell)
        self.problems.picked.connect(self._point_out)
        self.desk.alarmed.connect(self._alarm)
        self.desk.refused.connect(self._refuse)
        self.document.travelled.connect(lambda words: self._tell(f"{words}."))
        self.document.storage_changed.connect(self._show_status)

    def refresh(self) -> None:
        study, desk = self.document.study, self.desk
        ready = bool(study.cards) and not desk.is_empty
        self._choosing.setVisible(ready)
        for control in (self.on_screen, self.more):
            control.setVisible(bool(study.cards))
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
            fill(self.who, ((_listed(row), row.key) for row in study.rows), desk.row.key)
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
        super().on_shown()
        self._show_status()
        self.take_focus()

    def ask_participant(self) -> None:
        if answer := ask_participant(self, self.document.study):
            self.session.attempt(self.add_participant, *answer)

    def add_participant(self, name: str, condition: str = "") -> None:
        self._start(lambda: self.desk.add_participant(name, condition))

    def _ask_sort(self) -> None:
        if self.desk.is_empty:
            self.ask_participant()
        elif conditions := ask_further_sort(self, self.document.study, self.desk.row):
            self.session.attempt(self._start, lambda: self.desk.add_sort(*conditions))

    def _next(self) -> None:
        if waiting := next_waiting(self.document.study, self.desk.row):
            self.who.setCurrentIndex(self.who.findData(waiting.key))
            self.line.setFocus()
        else:
            self.ask_participant()

    def _sort_on_screen(self) -> None:
        self.session.run(sort_on_screen)

    def _set_procedure(self) -> None:
        self.session.run(set_procedure)

    def _test_equipment(self) -> None:
        EquipmentDialog(self, self.document.study).ask()

    def _point_out(self, problem: Problem) -> None:
        card = problem.text if problem.names_a_card else problem.after
        self.piles.point_out(problem.pile, problem.after)
        self.latest.set_card(self.document.study.card.get(card))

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
            sound.alarm()
            return
        if self._checked != self.desk.sort:
            self._checked = self.desk.sort
            self._show_status()
            return
        deck, procedure, self._checked = self.document.study.cards, self.desk.procedure, None
        self.desk.change("Finish the sort", lambda sort: entry.finish(sort, deck, procedure))
        if self.desk.row.second and self.desk.sort.finished:
            self._compare()

    def _show_status(self) -> None:
        if self.isVisible() and self.showing_content and not self.desk.is_empty:
            text, level, actions = self._status()
            self._say(text, level, actions)

    def _say(self, text: str, level: Level, actions: list[Action]) -> None:
        self.status.say(text, level, *actions)
        for control in self.status.buttons:
            give_shortcut(control)

    def _status(self) -> tuple[str, Level, list[Action]]:
        person, sort = self.desk.row, self.desk.sort
        if self.document.unsaved:
            return "Not saved: do not shuffle", "error", []
        if sort.finished and person.second:
            return "Two entries to compare", "warning", [("&Compare…", self._compare)]
        if sort.finished:
            again = ("Enter it &again", self._enter_again)
            actions: list[Action] = [("&Reopen", self._reopen)]
            if sort.moves:  # there are no real piles to shuffle, or to enter again
                return (
                    f"Complete: sorted on screen, into {counted(sort.pile_count, 'pile')}",
                    "good",
                    actions,
                )
            actions += [] if sort.verified else [again]
            text = COMPLETE if self.document.file else "Complete, but not in a file yet"
            return text + (", and entered twice" if sort.verified else ""), "good", actions
        if self._checked == sort:
            question = last_check(sort, self.desk.procedure)
            return f"{question} If so, press {named(FINISH)} again.", "warning", []
        if can_resume(person) and not self._news:
            return (
                f"{person.id} was sorting on screen.",
                "note",
                [("&Go on from there", self._sort_on_screen)],
            )
        left = len(self.desk.leftovers())
        if not left and not sort.problems:
            return f"{self._news} Nothing is open: {named(FINISH)} finishes.".strip(), "note", []
        if self._finishing:
            cards = f"{counted(left, 'card')} to place, or to mark unrecorded." if left else ""
            problems = f"Settle {counted(len(sort.problems), 'problem')}." if sort.problems else ""
            return " ".join(filter(None, ["Not finished.", problems, cards])), "warning", []
        entering = f"{'Second entry of' if person.second else 'Entering'} {person.id}"
        return self._news or f"{entering}, {entry.pile_name(sort, sort.current)}", "note", []

    def _tell(self, news: str) -> None:
        if self.isVisible():
            self._news = news
            self._show_status()

    def _alarm(self) -> None:
        sound.alarm()
        self._tell("Look at the red flag, or go on and settle it later.")
        problem = self.desk.sort.problems[-1]
        self.latest.set_card(
            self.document.study.card.get(problem.text) if problem.names_a_card else None
        )

    def _refuse(self, reason: str) -> None:
        sound.alarm()
        self._say(reason, "error", self._status()[2])

    def _switch(self) -> None:
        self.line.clear()
        self._news, self._finishing, self._checked = "", False, None
        self.document.set_options(EntryOptions(self.who.currentData()))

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
        self.desk.set_second("start a second entry", Sort(dealt=self.desk.sort.dealt))
        self.line.setFocus()

    def _drop_second(self) -> None:
        self.desk.set_second("drop the second entry", None)

    def _compare(self) -> None:
        self.session.run(compare_entries, self.desk.row.id)


def _listed(row: SortRow) -> str:
    if row.sort.finished and not row.second:
        return f"{row.id}  ✓ done"
    return f"{row.id}  under way" if row.sitting.begun else row.id
