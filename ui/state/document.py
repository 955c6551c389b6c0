"""The open study: its edits, undo, selection and options, and whether it is safely stored."""

from collections import deque
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from engine.model import edits
from engine.model.desk import at_the_desk, with_settings_of
from engine.model.errors import PilewiseError
from engine.model.filters import without_stale_filters
from engine.model.history import Change, spelled
from engine.model.keys import token
from engine.model.lineage import Lineage
from engine.model.merging.merge import joined_history
from engine.model.merging.outcome import Merge
from engine.model.piles import Piles
from engine.model.settings import Options, SomeOptions, options_of, with_options
from engine.model.stamping import stamped
from engine.model.study import Only, Study
from engine.model.text import counted
from engine.store.study_file import SaveFailed, StudyFile
from ui.state import preferences
from ui.state.selection import Selection

UNDO_STEPS = 5_000
SETTINGS_DELAY_MS = 800
WATCH_EVERY_MS = 1000


class Step(NamedTuple):
    what: str  # as the history has it
    words: str
    study: Study
    is_a_merge: bool


class Document(QObject):
    changed = Signal()  # the study or its filter did
    options_changed = Signal(object)  # with their class
    edited = Signal()
    selection_changed = Signal()
    previewed = Signal(tuple)  # the cards under the pointer, for the inspector
    storage_changed = Signal()
    travelled = Signal(str)  # by undo or redo, with what was done in words

    def __init__(self, study: Study, file: StudyFile | None = None) -> None:
        super().__init__()
        self.study, self.file = study, file
        self.history: list[Change] = list(file.history) if file else []
        self.operator = preferences.operator()
        self.selection = Selection()
        self.save_error = ""
        self._undo: deque[Step] = deque(maxlen=UNDO_STEPS)
        self._redo: deque[Step] = deque()
        self._hand = token()
        self._merge_is_unsaved = False
        self._piles: Piles | None = None
        self._piles_are_stale = True
        self._settings_timer = QTimer(self, singleShot=True, interval=SETTINGS_DELAY_MS)
        self._settings_timer.timeout.connect(self.store_settings)
        watch = QTimer(self, interval=WATCH_EVERY_MS)
        watch.timeout.connect(self.check_file)
        watch.start()

    @property
    def name(self) -> str:
        return self.study.title or (self.file.path.stem if self.file else "Untitled")

    @property
    def unsaved(self) -> bool:
        """Whether there is an edit that no file holds, or the file no longer holds the study."""
        stored = len(self.file.history) if self.file else 0
        return len(self.history) > stored or bool(self.save_error)

    @property
    def entry_is_under_way(self) -> bool:
        desk = at_the_desk(self.study)
        return bool(desk and not desk[1].finished and (desk[1].placed_count or desk[1].problems))

    @property
    def piles(self) -> Piles:
        """The same object, and so the same remembered results, until an edit changes it."""
        if self._piles is None or self._piles_are_stale:
            piles = Piles.of(self.study)
            if not (self._piles and piles.same_as(self._piles) and piles.keys == self._piles.keys):
                self._piles = piles
            self._piles_are_stale = False
        return self._piles

    def apply(self, what: str, study: Study) -> None:
        """The one write path: one transaction and one undo step. `what` reads like "Add 3 cards".

        It names cards, people and sorts by their keys. If the file cannot take the edit, it is
        kept in memory and `unsaved` says so.
        """
        self._undo.append(self._step(what, spelled(what, study), is_a_merge=False))
        self._redo.clear()
        self._become(stamped(self.study, study, self._hand), what)

    def take_in(self, what: str, merged: Merge) -> None:
        self._undo.append(self._step(what, what, is_a_merge=True))
        self._redo.clear()
        if merged.erases:  # an earlier step may hold them
            self._undo.clear()
        self.history = joined_history(self.history, merged.history)
        self._merge_is_unsaved = True
        self._become(merged.study, what)

    def erase(self, people: Collection[str]) -> None:
        """Nothing before it can be undone."""
        rest = edits.remove(self.study, "participants", people)
        self._undo.clear()
        self._redo.clear()
        what = f"Erase {counted(len(people), 'participant')}"
        self._become(stamped(self.study, rest, self._hand, erasing=True), what)

    def filter(self, only: tuple[Only, ...]) -> None:
        """A view: it is no edit, and is not stored."""
        if only != self.study.only:
            self._show(replace(self.study, only=only))

    @property
    def next_undo(self) -> Step | None:
        return self._undo[-1] if self._undo else None

    @property
    def next_redo(self) -> Step | None:
        return self._redo[-1] if self._redo else None

    def undo(self) -> None:
        self._travel(self._undo, self._redo, "Undid")

    def redo(self) -> None:
        self._travel(self._redo, self._undo, "Redid")

    def select(self, selection: Selection) -> None:
        if selection != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def select_cards(self, *cards: str, title: str = "") -> None:
        """The selected splits stay, since the Rules page works on them."""
        self.select(Selection(cards, splits=self.selection.splits, title=title))

    def select_participants(
        self, *people: str, title: str = "", from_the_roster: bool = False
    ) -> None:
        self.select(Selection((), people, self.selection.splits, title, from_the_roster))

    def options(self, kind: type[SomeOptions]) -> SomeOptions:
        return options_of(self.study, kind)

    def set_options(self, options: Options) -> None:
        if options != self.options(type(options)):
            self.study = with_options(self.study, options)
            self._settings_timer.start()
            if self.selection.title:  # “Cluster 3” may now be other cards
                self.select(Selection(splits=self.selection.splits))
            self.options_changed.emit(type(options))

    def change_options(self, kind: type[Options], **changes: Any) -> None:
        self.set_options(replace(self.options(kind), **changes))

    def store_settings(self) -> None:
        self._settings_timer.stop()
        if self.file and not self.unsaved and self.file.study.settings != self.study.settings:
            with suppress(SaveFailed):  # a read-only study can still be explored
                self.file.commit_settings(self.study)

    def store(self) -> None:
        """Commit whatever the file lacks."""
        self.save_error = "Something went wrong in Pilewise."
        try:
            if self.file:
                changes = self.history[len(self.file.history) :]
                if changes:
                    self.file.commit(self.study, changes, self._merge_is_unsaved)
                else:
                    self.file.check()
            self.save_error, self._merge_is_unsaved = "", False
        except PilewiseError as error:
            self.save_error = str(error)
        finally:
            self.storage_changed.emit()

    def check_file(self) -> None:
        """Something else may have overwritten it, or cut it short."""
        if self.file and len(self.history) == len(self.file.history):
            before, self.save_error = self.save_error, ""
            try:
                self.file.check()
            except SaveFailed as error:
                self.save_error = str(error)
            if self.save_error != before:
                self.storage_changed.emit()

    def store_as(self, path: Path) -> None:
        """Write the whole study to `path`, and go on there."""
        self.file = StudyFile.create(path, self.study, self.history)
        self.save_error, self._merge_is_unsaved = "", False
        self.storage_changed.emit()

    def _step(self, what: str, words: str, is_a_merge: bool) -> Step:
        # The copy leaves the study's look-up tables behind.
        study = replace(self.study, lineage=self.study.lineage if is_a_merge else Lineage())
        return Step(what, words, study, is_a_merge)

    def _travel(self, source: deque[Step], other: deque[Step], verb: str) -> None:
        if not source:
            return
        step = source.pop()
        other.append(self._step(step.what, step.words, step.is_a_merge))
        study = with_settings_of(step.study, self.study)
        if step.is_a_merge:
            # As an edit, this would tell the other laptop that its people were removed.
            seen = {**study.lineage.seen, self._hand: self.study.lineage.seen.get(self._hand, 0)}
            study = replace(study, lineage=replace(study.lineage, seen=seen))
        else:
            study = stamped(self.study, study, self._hand)
        self._become(study, f"{verb}: {step.what}")
        self.travelled.emit(f"{verb}: {step.words}")

    def _become(self, study: Study, what: str) -> None:
        before, self.study = self.study, without_stale_filters(study)
        self.history.append(Change.now(self.operator, what))
        self.store()
        self._show(self.study, before)
        self.edited.emit()

    def _show(self, study: Study, before: Study | None = None) -> None:
        selected = self.selection
        self.selection = selected.after_edit(before or self.study, study)
        self.study, self._piles_are_stale = study, True
        self.changed.emit()
        if self.selection != selected:
            self.selection_changed.emit()
