"""The sort in hand, and the one way in which the page's parts change it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Signal

from engine.model import edits, entry
from engine.model.desk import EntryOptions, at_the_desk
from engine.model.entry_line import LineReader
from engine.model.entry_news import news
from engine.model.errors import PilewiseError
from engine.model.ids import IdFinder
from engine.model.procedure import Procedure
from engine.model.scanning import TEST_START, scanner_verdict
from engine.model.settings import with_options
from engine.model.study import Card, Participant, Sitting, Sort, SortRow
from engine.model.text import listed
from ui.state.document import Document

FINISHED = "This sort is finished, so nothing was changed."


class Desk(QObject):
    done = Signal(str)  # what was just done, in words
    alarmed = Signal()  # a new problem has come up
    refused = Signal(str)

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self._deck: tuple[tuple[Card, ...], IdFinder] = ((), IdFinder(()))

    @property
    def is_empty(self) -> bool:
        return at_the_desk(self.document.study) is None

    @property
    def row(self) -> SortRow:
        return self._in_hand()[0]

    @property
    def sort(self) -> Sort:
        return self._in_hand()[1]

    @property
    def finder(self) -> IdFinder:
        study = self.document.study
        if self._deck[0] is not study.cards:
            self._deck = (study.cards, IdFinder(study.card))
        return self._deck[1]

    @property
    def procedure(self) -> Procedure:
        return self.document.study.procedure or Procedure()

    def leftovers(self) -> list[Card]:
        return entry.leftovers(self.sort, self.document.study.cards)

    def mention(self, cards: Sequence[str]) -> str:
        """For the words of a change: the history knows cards by their keys."""
        deck = self.document.study.card
        return listed([deck[card].key if card in deck else card for card in cards], 3)

    def take(self, typed: str, scanned: str = "") -> None:
        """`scanned` is the line as a scanner would have meant the same keys."""
        finder = self.finder
        line = scanned if scanned in finder.ids and typed not in finder.ids else typed
        reader = LineReader(finder, self.procedure, lambda card: self.mention([card]))
        if reader.is_undo(line):
            self.undo()
        elif line.upper().startswith(TEST_START) and line not in finder.ids:
            works, verdict = scanner_verdict(line, finder.ids)
            (self.done if works else self.refused).emit(verdict)
        else:
            try:
                sort, what = reader.take(self.sort, line)
            except PilewiseError as error:
                self.refused.emit(f"{error} Nothing of that line was entered.")
            else:
                self.change(what, lambda _: sort)

    def change(self, what: str, edit: Callable[[Sort], Sort]) -> None:
        before = self.sort
        try:
            if before.finished:
                raise PilewiseError(FINISHED)
            after = entry.with_counts_kept(before, edit(before))
        except PilewiseError as error:
            self.refused.emit(str(error))
            return
        if after != before:
            self._apply(what, after)
        self.done.emit(f"Saved. {news(before, after)}")
        # By identity: the same mistake made twice is a new problem too.
        if not set(map(id, before.problems)).issuperset(map(id, after.problems)):
            self.alarmed.emit()

    def undo(self) -> None:
        """Only within this entry: a stray scan must not undo the deck, or any other piles."""
        step, row = self.document.next_undo, self.row
        earlier = step and not step.is_a_merge and step.study.row_by_key.get(row.key)
        same_deck = step and step.study.cards is self.document.study.cards
        if self.sort.finished:
            self.refused.emit(FINISHED)
        elif (
            earlier
            and same_deck
            and (earlier.sort, earlier.second) != (row.sort, row.second)
            and (earlier.second or not row.second)
        ):
            before = self.sort
            self.document.undo()
            # One line can start a pile and add a card. Whoever types blind must hear of both.
            if self.sort.current != before.current and self.sort.placed_count < before.placed_count:
                here = entry.pile_name(self.sort, self.sort.current)
                self.refused.emit(f"That undid the pile break too. You are back in {here}.")
        else:
            self.refused.emit("There is nothing more to undo in this sort.")

    def add_participant(self, name: str, condition: str = "") -> None:
        person = Participant(name, (sitting := Sitting(condition=condition),))
        study = edits.add_participants(self.document.study, [person])
        study = with_options(study, EntryOptions(sitting.key))
        self.document.apply(f"Add participant {person.key}", study)

    def add_sort(self, condition: str, earlier_condition: str) -> None:
        """For the person at the desk, whose present sort may get a condition at the same time."""
        row, sitting = self.row, Sitting(condition=condition)
        study = edits.change_sort(self.document.study, row.id, condition=earlier_condition)
        study = with_options(
            edits.add_sort(study, row.person.id, sitting), EntryOptions(sitting.key)
        )
        self.document.apply(f"Add the sort {sitting.key}", study)

    def reopen(self) -> None:
        self._apply("Reopen the sort", entry.reopen(self.sort, self.document.study.cards))

    def set_second(self, what: str, second: Sort | None) -> None:
        study = edits.change_sort(self.document.study, self.row.id, second=second)
        self.document.apply(f"{self.row.key}: {what}", study)

    def _apply(self, what: str, sort: Sort) -> None:
        row = self.row
        self.document.set_options(EntryOptions(row.key))  # stored with this very edit
        who = f"{row.key}, second entry" if row.second else row.key
        entered = {"second" if row.second else "sort": sort}
        study = edits.change_sort(self.document.study, row.id, **entered)
        self.document.apply(f"{who}: {what}", study)

    def _in_hand(self) -> tuple[SortRow, Sort]:
        desk = at_the_desk(self.document.study)
        assert desk
        return desk
