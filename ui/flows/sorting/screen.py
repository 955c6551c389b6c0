"""The participant's full screen: instructions, the sorting, naming the piles, and thanks."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import (
    QDialog,
    QLabel,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QStackedLayout,
    QWidget,
)

from engine.model import entry, moves
from engine.model.procedure import Procedure
from engine.model.study import Sort, Study
from engine.model.text import listed
from ui.flows.sorting.board import Board
from ui.flows.sorting.faces import Faces
from ui.widgets import dialogs
from ui.widgets.basics import STRETCH, button, column, label, row, without_mnemonic

STAFF_KEYS = "Ctrl+Shift+X"
CORNER, HOLD_MS = 60, 3000  # without a keyboard, staff hold the top left corner
TEXT_WIDTH = 820
CENTRED = Qt.AlignmentFlag.AlignCenter


@dataclass(frozen=True)
class Task:
    study: Study
    sort: Sort
    save: Callable[[str, Sort, float], bool]  # the deed, the sort, its seconds; False if not stored


class Screen(QDialog):
    next_requested = Signal()

    def __init__(self, is_a_trial: bool = False) -> None:
        super().__init__()
        self.setObjectName("participant")
        self.setWindowTitle(" ")
        self._is_a_trial, self._is_stored = is_a_trial, True
        self._pages = QStackedLayout(self)
        self.notice, self.go_on = label(role="spoken"), self._button(self._start)
        self.notice.setAlignment(CENTRED)
        self.notice.setSizePolicy(QLabel(wordWrap=True).sizePolicy())
        self.notice.setFixedWidth(TEXT_WIDTH)
        words = column(
            STRETCH, row(STRETCH, self.notice, STRETCH), row(STRETCH, self.go_on, STRETCH), STRETCH
        )
        if layout := words.layout():
            layout.setSpacing(36)
        self._notice_page = QScrollArea(widgetResizable=True)
        self._notice_page.setWidget(words)
        self._notice_page.viewport().installEventFilter(self)

        self.board, self.hint, self.left = (
            Board(),
            label(role="aside"),
            label(role="aside", wrap=False),
        )
        self.board.moved.connect(self._move)
        self.done_button = self._button(self._on_sorted)
        self.demand = label(role="spoken")
        words = column(self.hint, self.demand)
        top = row(words, self.left, self.done_button, grow=words)
        top.setFixedHeight(self.done_button.sizeHint().height() + 14)
        self._sorting_page = column(top, self.board, grow=self.board)

        self.pile, self.question, self.name = (
            Board(),
            label(role="spoken"),
            QLineEdit(maxLength=200),
        )
        self.name.setObjectName("pileName")
        self.pile.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.back, self.next = (
            self._button(lambda: self._name_pile(-1), role=""),
            self._button(lambda: self._name_pile(1)),
        )
        self.name.returnPressed.connect(self.next.click)
        self.name.textChanged.connect(lambda text: self.next.setEnabled(bool(text.strip())))
        naming = row(self.name, self.back, self.next, grow=self.name)
        self._naming_page = column(self.question, naming, self.pile, grow=self.pile)
        for page in (self._notice_page, self._sorting_page, self._naming_page):
            self._pages.addWidget(page)
            page.setContentsMargins(20, 10, 20, 16)
        self.addAction("Staff", STAFF_KEYS, self._for_staff)
        self._hold = QTimer(self, singleShot=True, interval=HOLD_MS)
        self._hold.timeout.connect(self._for_staff)

    @staticmethod
    def how_to_leave() -> str:
        keys = QKeySequence(STAFF_KEYS).toString(QKeySequence.SequenceFormat.NativeText)
        return f"To come back, press {keys}, or hold the screen's top left corner for 3 seconds."

    def begin(self, task: Task) -> None:
        self._task, self.procedure = task, task.study.procedure or Procedure()
        self.sort = entry.with_categories(task.sort, self.procedure.categories)
        self._faces = Faces(task.study, self.procedure, self.sort.dealt)
        named = (
            (self.go_on, "start"),
            (self.done_button, "done"),
            (self.back, "back"),
            (self.next, "next"),
        )
        for control, word in named:
            control.setText(without_mnemonic(self.procedure.word(word)))
        self.name.setAccessibleName(self.procedure.word("name a pile"))
        self.board.set_deck(self._faces, self.procedure)
        self._say("instructions")

    def take_over(self, window: QWidget | None) -> None:
        """Until staff leave. `window` is hidden meanwhile, so that Alt+Tab cannot show it."""
        self.setWindowModality(Qt.WindowModality.ApplicationModal)
        self.showFullScreen()
        self.activateWindow()
        if window:
            window.hide()
        self._window = window
        self.exec()
        self.deleteLater()

    def reject(self) -> None:
        """Escape only puts a card down."""

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._watch_corner(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._hold.stop()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress:
            self._watch_corner(event)
        return False

    def _watch_corner(self, event: QMouseEvent) -> None:
        place = self.mapFromGlobal(event.globalPosition().toPoint())
        if place.x() < CORNER and place.y() < CORNER:
            self._hold.start()

    def _button(self, action: Callable[[], object], role: str = "primary") -> QPushButton:
        result = button("", action, role=role)
        result.setAutoDefault(True)  # so that Enter presses the one that has the focus
        return result

    def _say(self, word: str) -> None:
        text = self.procedure.word(word)
        if self._is_a_trial and word != "call staff":
            text += f"\n\n(A trial: nothing is stored. {self.how_to_leave()})"
        self.notice.setText(text)
        self.go_on.setVisible(word == "instructions")
        self._pages.setCurrentWidget(self._notice_page)
        (self.go_on if word == "instructions" else self._notice_page).setFocus()

    def _start(self) -> None:
        self._started = time.monotonic() - (self.sort.moves[-1].seconds if self.sort.moves else 0)
        self._show_board()

    def _show_board(self) -> None:
        procedure, left = self.procedure, moves.unplaced(self.sort)
        if not left and procedure.way == "one at a time":
            self._on_sorted()
            return
        lacking = moves.has_too_few_piles(self.sort, procedure)
        pressed = lacking and len(left) <= procedure.least_piles - self.sort.pile_count
        too_few = f"{procedure.word('too few piles')} {procedure.least_piles}"
        self.hint.setText(procedure.word(f"how: {procedure.way}"))
        self.hint.setVisible(not pressed)
        self.demand.setText(too_few)
        self.demand.setVisible(bool(pressed))
        self.left.setText(f"{procedure.word('cards left')} {len(left)}" if left else "")
        self.done_button.setVisible(not left and not lacking)
        self._pages.setCurrentWidget(self._sorting_page)
        self.board.show_sort(self.sort)
        self.board.setFocus()

    def _move(self, cards: Sequence[str], place: int) -> None:
        sort = moves.move(self.sort, self.procedure, cards, place, self._seconds())
        names = listed([self._task.study.card[card].key for card in cards], 3)
        pile = sort.pile_of(cards[0])
        if self._save(
            f"Take out {names}" if pile is None else f"Put {names} in pile {pile + 1}", sort
        ):
            self._show_board()

    def _on_sorted(self) -> None:
        self._naming = moves.piles_to_name(self.sort, self.procedure)
        unnamed = [n for n, pile in enumerate(self._naming) if not self.sort.piles[pile].label]
        self._ask_for_name(unnamed[0] if unnamed else 0)

    def _ask_for_name(self, place: int) -> None:
        self._named = place
        if place < 0:
            self._show_board()
        elif place < len(self._naming):
            pile = self.sort.piles[self._naming[place]]
            self.question.setText(
                f"{self.name.accessibleName()}  ({place + 1}/{len(self._naming)})"
            )
            self._pages.setCurrentWidget(self._naming_page)
            self.pile.show_pile(Faces(self._task.study, self.procedure, pile.cards))
            self.name.setText(pile.label)
            self.next.setEnabled(bool(pile.label))
            self.back.setVisible(place > 0 or self.procedure.way == "on a table")
            self.name.setFocus()
        elif self._save("Finish the sort", entry.finish(self.sort, self._task.study.cards)):
            self._say("thanks")

    def _name_pile(self, step: int) -> None:
        pile, text = self._naming[self._named], self.name.text().strip()
        named = entry.label_pile(self.sort, pile, text)
        if named == self.sort or self._save(f"Label pile {pile + 1} “{text}”", named):
            self._ask_for_name(self._named + step)

    def _save(self, deed: str, sort: Sort) -> bool:
        self.sort = sort
        if not (stored := self._task.save(deed, sort, self._seconds())):
            self._say("call staff")
        self._is_stored = stored
        return stored

    def _seconds(self) -> float:
        return time.monotonic() - self._started

    def _for_staff(self) -> None:
        answer: int | None = 1
        if not self._is_a_trial and self.sort.finished and self._is_stored:
            answer = dialogs.choose(self, "This sort is saved.", "Next participant", "Leave")
        if answer == 0:
            self.next_requested.emit()
        elif answer == 1:
            if self._window:
                self._window.show()
            self.accept()
