"""Merging another laptop's study, or a table, into the open one."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QComboBox, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from engine.model.history import Change
from engine.model.merging.merge import merge
from engine.model.merging.outcome import ANSWERS, Line, Merge
from engine.model.study import Study
from engine.model.text import counted
from ui.flows.comparing import compare_entries
from ui.flows.erasing import clear_backups
from ui.state.session import Session
from ui.system.tasks import Runner
from ui.widgets import dialogs
from ui.widgets.basics import STRETCH, captioned, choice, fill, label, row, tooltip
from ui.widgets.messages import Message

UNDECIDED = ("Choose…", None)
MOST_BOXES = 200  # further doubts get theirs as these are settled
CHOICE = 3
HELP = "Two entries of one sort differ in a few cards, and two people's sorts in many. "
UNDOABLE = "A backup is made first, and Undo takes the merge back."
FINAL = "This merge carries an erasure, so it cannot be undone. A backup keeps everyone else."


def merge_in(
    session: Session,
    name: str,
    theirs: Study,
    history: Sequence[Change] = (),
    from_table: bool = False,
) -> None:
    document = session.document
    ours = document.study
    work_out = partial(merge, ours, theirs, history=history, from_table=from_table)
    first = dialogs.wait_for(session.window, "Comparing…", lambda _: work_out({}))
    dialog = MergeDialog(session.window, name, first, work_out)
    if not dialog.ask():
        return
    merged = dialog.merged
    if not merged.changes_anything:
        session.tell(f"Merging {name} changed nothing.")
        return
    # The file's name stays out of the history, since it may be that of a participant.
    document.take_in("Merge a table" if from_table else "Merge another study", merged)
    session.tell(f"Merged {name}. {merged.summary}")
    clear_backups(session, ours)
    waiting = {row.key for row in ours.rows if row.second}
    for sort in merged.study.rows:
        to_compare = sort.second and sort.second.finished and sort.key not in waiting
        if to_compare and not compare_entries(session, sort.id):
            break


class MergeDialog(dialogs.Dialog):
    """Who is new, the same, or in doubt. Nothing is merged while a doubt is open."""

    def __init__(
        self,
        parent: QWidget,
        name: str,
        first: Merge,
        work_out: Callable[[Mapping[str, str]], Merge],
    ) -> None:
        self.message, self.lines = Message(), QTreeWidget()
        self.lines.setRootIsDecorated(False)
        self.lines.setWordWrap(True)
        self.lines.setAccessibleName("What the merge would do")
        self.lines.setHeaderLabels(["", "Who", "Why", "Your choice"])
        self.lines.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.lines.header().setStretchLastSection(False)
        self.lines.header().setSectionResizeMode(2, QHeaderView.ResizeMode.Stretch)
        self._help = label(role="muted")
        self.for_all = choice("For all doubts")
        self.for_all.setMaximumWidth(400)
        self._for_all_row = row(captioned("Settle all that are &open as", self.for_all), STRETCH)
        parts = self.message, self.lines, self._for_all_row, self._help
        super().__init__(parent, f"Merge {name}", "&Merge", *parts)
        self.resize(self.screen().availableSize().boundedTo(QSize(1040, 560)))
        self._bold = self.font()
        self._bold.setBold(True)
        self.lines.setAlternatingRowColors(True)
        self.boxes: dict[str, QComboBox] = {}  # by question
        self._answers: dict[str, str] = {}
        self._work_out, self._runner = work_out, Runner(self)
        self.for_all.activated.connect(self._answer_all)
        self._show(first)

    def _show(self, merged: Merge) -> None:
        self.merged, doubts = merged, merged.doubts
        if doubts:
            text = (
                f"Settle {counted(len(doubts), 'doubt')}. Pilewise will not ask about them again."
            )
            self.message.say(text, "warning")
        else:
            nothing = "" if merged.changes_anything else "As it stands, this changes nothing. "
            self.message.say(nothing + merged.summary, "good")
        self.ok.setEnabled(not doubts)
        self._help.setText(HELP + (FINAL if merged.erases else UNDOABLE))
        offered = {k: text for line in doubts for k, text in line.choices.items() if k in ANSWERS}
        fill(self.for_all, [UNDECIDED, *((text, key) for key, text in offered.items())], "")
        self._for_all_row.setVisible(len(doubts) > 1)
        self._list(merged.lines)

    def _list(self, lines: Sequence[Line]) -> None:
        place = self.lines.verticalScrollBar().value()
        focused = next((key for key, box in self.boxes.items() if box.hasFocus()), None)
        self.lines.clear()
        self.boxes.clear()
        for line in lines:
            chosen = line.choices.get(line.answer or "", "")
            verdict = "Settled" if line.verdict == "In doubt" and line.answer else line.verdict
            item = QTreeWidgetItem(self.lines, [verdict, line.name, line.detail, chosen])
            if line.is_open:
                item.setFont(0, self._bold)
            item.setToolTip(2, tooltip(line.detail))
            if line.choices and (len(self.boxes) < MOST_BOXES or line.question == focused):
                item.setText(CHOICE, "")
                self.lines.setItemWidget(item, CHOICE, self._box(line))
        for column in (0, 1):
            self.lines.resizeColumnToContents(column)
            self.lines.setColumnWidth(column, min(220, self.lines.columnWidth(column) + 14))
        self.lines.setColumnWidth(CHOICE, self.fontMetrics().averageCharWidth() * 42)
        self.lines.setColumnHidden(CHOICE, not self.boxes)
        self.lines.verticalScrollBar().setValue(place)
        if focused in self.boxes:
            self.boxes[focused].setFocus()

    def _box(self, line: Line) -> QComboBox:
        items = ([UNDECIDED] if line.is_open else []) + [
            (text, key) for key, text in line.choices.items()
        ]
        box = self.boxes[line.question] = choice(line.name, items)
        box.setMaximumWidth(600)
        box.setCurrentIndex(max(0, box.findData(line.answer)))
        box.activated.connect(lambda: self._answer({line.question: box.currentData()}))
        return box

    def _answer_all(self) -> None:
        answer = self.for_all.currentData()
        self._answer(
            {line.question: answer for line in self.merged.doubts if answer in line.choices}
        )

    def _answer(self, answers: Mapping[str, str]) -> None:
        self._answers = given = {**self._answers, **answers}
        self.ok.setEnabled(False)  # what is shown is no longer what was asked for
        self._runner.run(
            lambda _: self._work_out(given),
            self._show,
            lambda error: self.message.say(str(error), "error"),
        )
