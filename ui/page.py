"""What every page is built on."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QDoubleSpinBox,
    QHBoxLayout,
    QSpinBox,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from engine.analysis.summary import omissions
from engine.model.errors import NotEnoughData, PilewiseError
from engine.model.progress import Progress
from engine.model.settings import Options
from ui.filter_bar import FilterBar
from ui.session import Session
from ui.tasks import Runner
from ui.widgets.basics import STRETCH, button, column, label, row
from ui.widgets.busy import BusyIndicator
from ui.widgets.flow_layout import FlowLayout
from ui.widgets.messages import Action, MessageBar

Result = TypeVar("Result")
Control = TypeVar("Control", bound=QComboBox | QAbstractButton | QSpinBox | QDoubleSpinBox)


class Page(QWidget):
    """A title, a line on how to read the page, controls, messages, and the content.

    A page lives as long as its study is open, and does no work while it is out of sight.
    """

    title: ClassVar[str]
    hint: ClassVar[str]
    # Work is done in a slot: an exception inside one of Qt's virtual methods can crash PySide.
    shown = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.document = session, session.document
        self.messages = MessageBar()
        self.progress = BusyIndicator()
        self.empty = label(role="muted")
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.remedy = button("", lambda: self._remedy_action(), role="primary")
        self._remedy_action: Callable[[], object] = self.refresh
        self._body = QStackedWidget()
        self._body.addWidget(
            column(STRETCH, self.empty, row(STRETCH, self.remedy, STRETCH), STRETCH)
        )
        self._controls = FlowLayout(controls := QWidget())
        self._stale = True
        layout = self._layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 8, 12, 8)
        layout.setSpacing(6)
        self._heading = QHBoxLayout()
        self._heading.setSpacing(14)
        self._heading.addWidget(label(self.title, "title", wrap=False))
        self._heading.addStretch(1)
        self._heading.addWidget(self.progress)
        layout.addLayout(self._heading)
        for part in (label(self.hint, "muted"), controls, self.messages):
            layout.addWidget(part)
        layout.addWidget(self._body, 1)
        self.shown.connect(self.on_shown)
        self.document.changed.connect(self._on_changed)
        self.document.selection_changed.connect(self._on_selection)

    def refresh(self) -> None:
        """Show the study as it is now."""
        raise NotImplementedError

    def show_selection(self) -> None:
        """Light whatever of the shared selection this page shows."""

    def take_focus(self) -> None:
        """Put the cursor where work on this page starts."""
        if self.remedy.isVisible():
            self.remedy.setFocus()

    def add_controls(self, *controls: QWidget) -> None:
        for control in controls:
            self._controls.addWidget(control)

    def set_content(self, content: QWidget) -> None:
        self._body.addWidget(content)

    @property
    def showing_content(self) -> bool:
        return self._body.currentIndex() == 1

    def show_content(self) -> None:
        self._body.setCurrentIndex(1)

    def show_empty(self, text: str, remedy: Action | None = None) -> None:
        self.empty.setText(text)
        self.remedy.setVisible(remedy is not None)
        if remedy:
            self.remedy.setText(remedy[0])
            self._remedy_action = remedy[1]
        self._body.setCurrentIndex(0)

    def showEvent(self, event: QShowEvent) -> None:
        self.shown.emit()

    def on_shown(self) -> None:
        if self._stale:
            self._on_changed()
        else:
            self._on_selection()

    def _on_changed(self) -> None:
        self._stale = not self.isVisible()
        if self._stale:
            self.progress.stop()
        else:
            self.refresh()

    def _on_selection(self) -> None:
        if self.isVisible() and self.showing_content:
            self.show_selection()


class AnalysisPage(Page):
    """A page whose content is computed from `self.piles`, off the UI thread."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.piles = self.document.piles
        self.runner = self.new_runner()
        self.progress.cancelled.connect(self.on_cancelled)
        self.filter_bar = FilterBar(self.document)
        self._heading.insertWidget(1, self.filter_bar.button)
        self.filter_bar.button.show()
        self._layout.insertWidget(1, self.filter_bar)
        self.show_empty("Working…")

    def analyse(self) -> None:
        """Start the work for the present piles and options, usually with `compute`."""
        raise NotImplementedError

    def refresh(self) -> None:
        if self.piles is not self.document.piles:  # nothing of the old piles may stay on show
            self.piles = self.document.piles
            self.progress.stop()
            self.messages.clear()
            self.show_empty("Working…")
        left_out = " ".join(omissions(replace(self.document.study, only=())))
        self.messages.put("left out", left_out, "note", ("See Study", self._go_to_study))
        self.analyse()

    def new_runner(self) -> Runner:
        """For a part of the page that is computed apart from the rest."""
        return self.progress.watch(Runner(self))

    def compute(
        self,
        work: Callable[[Progress], Result],
        present: Callable[[Result], object],
        *,
        interrupt: bool = True,
    ) -> None:
        """The page's main result. A refusal takes the content's place."""

        def done(result: Result) -> None:
            self.show_content()
            present(result)
            self.show_selection()

        self.runner.run(work, done, self.explain, interrupt=interrupt)

    def explain(self, error: PilewiseError) -> None:
        remedy: Action | None = None
        if isinstance(error, NotEnoughData) and self.document.study.only:
            remedy = ("Clear the filter", lambda: self.document.filter(()))
        elif isinstance(error, NotEnoughData) and not self.piles.m:
            remedy = ("Enter a sort", lambda: self.session.go_to("Enter"))
        self.show_empty(str(error), remedy)

    def on_cancelled(self) -> None:
        self.show_empty("Cancelled.", ("Start again", self.refresh))

    def bind(self, control: Control, kind: type[Options], field: str) -> Control:
        """Tie a control to an option that is kept in the study. A change analyses again."""

        def store(value: Any) -> None:
            self.document.change_options(kind, **{field: value})
            self.analyse()

        value = getattr(self.document.options(kind), field)
        with QSignalBlocker(control):
            if isinstance(control, QComboBox):
                control.setCurrentIndex(max(0, control.findData(value)))
                control.currentIndexChanged.connect(lambda index: store(control.itemData(index)))
            elif isinstance(control, QAbstractButton):
                control.setChecked(value)
                control.toggled.connect(store)
            else:
                control.setKeyboardTracking(False)
                control.setValue(value)
                control.valueChanged.connect(store)
        return control

    def _go_to_study(self) -> None:
        self.session.go_to("Study")
