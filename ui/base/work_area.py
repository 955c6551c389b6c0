"""Content that is worked out off the UI thread: working, result, refusal and cancelled."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QVBoxLayout, QWidget

from engine.model.errors import PilewiseError
from engine.model.progress import Progress
from ui.system.tasks import Runner
from ui.widgets.basics import STRETCH, button, column, label, row
from ui.widgets.busy import BusyIndicator
from ui.widgets.messages import Action, MessageBar

Result = TypeVar("Result")
WORKING, CANCELLED = "Working…", "Cancelled."


@dataclass(frozen=True)
class _Request:
    work: Callable[[Progress], Any]
    present: Callable[[Any], object]
    refines: bool
    interrupt: bool = True


class WorkArea(QWidget):
    """Shows its content, or in its place why there is none. It starts work only when in sight."""

    answered = Signal()
    refused = Signal()
    # Work is done in a slot: an exception inside one of Qt's virtual methods can crash PySide.
    _appeared = Signal()

    def __init__(
        self,
        progress: BusyIndicator,
        remedy_for: Callable[[PilewiseError], Action | None],
        notices: MessageBar | None = None,
    ) -> None:
        """`notices` tells what became of a refinement. By default the area has a bar of its own."""
        super().__init__()
        self.message = label(WORKING, "muted")
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.remedy = button("", lambda: self._remedy_action(), role="primary")
        self.notices = notices or MessageBar()
        self._remedy_for = remedy_for
        self._remedy_action: Callable[[], object] = self._start
        self._runner = progress.watch(Runner(self))
        self._request: _Request | None = None  # until it is answered or refused
        self._held = False  # until the area is in sight
        self._question: object = None
        self._stack = QStackedWidget()
        self._stack.addWidget(
            column(STRETCH, self.message, row(STRETCH, self.remedy, STRETCH), STRETCH)
        )
        self.remedy.hide()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._stack, 1)
        if notices is None:
            layout.addWidget(self.notices)
        progress.cancelled.connect(self._on_cancelled)
        self._appeared.connect(self._on_appeared)

    def set_content(self, content: QWidget) -> None:
        self._content = content
        self._stack.addWidget(content)

    @property
    def showing_content(self) -> bool:
        return self._stack.currentIndex() == 1

    @property
    def is_current(self) -> bool:
        """Whether the content on show answers the latest question."""
        return self.showing_content and (self._request is None or self._request.refines)

    def show_content(self) -> None:
        self._content.setEnabled(True)
        self._stack.setCurrentIndex(1)

    def say(self, text: str, remedy: Action | None = None) -> None:
        """In place of the content."""
        self.message.setText(text)
        self.remedy.setVisible(remedy is not None)
        if remedy:
            self.remedy.setText(remedy[0])
            self._remedy_action = remedy[1]
        self._stack.setCurrentIndex(0)

    def compute(
        self,
        work: Callable[[Progress], Result],
        present: Callable[[Result], object],
        *,
        question: object = None,
        interrupt: bool = True,
    ) -> None:
        """The content. What is on show stays until then: `clear` it first if it would mislead.

        Nothing is done for the same `question` as last time. Without `interrupt`, a result that is
        on its way is given first, as a drag needs.
        """
        if question is None or question != self._question:
            interrupt = interrupt or bool(self._request and self._request.refines)
            self._question = question
            self._ask(_Request(work, present, False, interrupt))

    def refine(
        self, work: Callable[[Progress], Result], present: Callable[[Result], object]
    ) -> None:
        """Something slower, to add to the content, which stays whatever becomes of this."""
        self._ask(_Request(work, present, True))

    def stop(self) -> None:
        self._request, self._held, self._question = None, False, None
        self._runner.cancel()
        self.notices.put("work", "")

    def outdate(self) -> None:
        """Grey out the content until the next result."""
        self.stop()
        self._content.setEnabled(False)

    def clear(self, text: str = WORKING) -> None:
        self.stop()
        self.say(text)

    def showEvent(self, event: QShowEvent) -> None:
        self._appeared.emit()

    def _on_appeared(self) -> None:
        if self._held:
            self._start()

    def _ask(self, request: _Request) -> None:
        self._request = request
        self._start()

    def _start(self) -> None:
        if (request := self._request) is None:
            return
        self.notices.put("work", "")
        if not self.showing_content:
            self.say(WORKING)
        self._held = not self.isVisible()
        if self._held:
            self._runner.cancel()
            return
        self._runner.run(
            request.work,
            lambda result: self._on_done(request, result),
            lambda error: self._on_refused(request, error),
            interrupt=request.interrupt,
        )

    def _on_done(self, request: _Request, result: object) -> None:
        if request is self._request:
            self._request = None
        self.show_content()
        request.present(result)
        self.answered.emit()

    def _on_refused(self, request: _Request, error: PilewiseError) -> None:
        if request is self._request:
            self._request = None
        if request.refines:
            self.notices.put("work", str(error))
        else:
            self.say(str(error), self._remedy_for(error))
            self.refused.emit()

    def _on_cancelled(self) -> None:
        if self._request is None or self._held:
            return
        again = ("Start again", self._start)
        if self._request.refines:
            self.notices.put("work", CANCELLED, "note", again)
        else:
            self.say(CANCELLED, again)
