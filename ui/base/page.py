"""What every page is built on."""

from dataclasses import replace
from typing import Any, ClassVar, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QHBoxLayout,
    QSpinBox,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from engine.analysis.scope import scope_of
from engine.analysis.summary import omissions
from engine.model.errors import NotEnoughData, PilewiseError
from engine.model.settings import Options
from ui.base.filter_bar import FilterBar
from ui.base.work_area import WorkArea
from ui.state.session import Session
from ui.widgets.basics import label, tooltip
from ui.widgets.busy import BusyIndicator
from ui.widgets.flow_layout import FlowLayout
from ui.widgets.messages import Action, Answer, MessageBar

Control = TypeVar("Control", bound=QComboBox | QAbstractButton | QSpinBox | QDoubleSpinBox)


class Page(QWidget):
    """A title with a hint on how to read the page, its answer, controls, content and messages.

    The messages stand last, so that one which comes or goes moves nothing under the pointer.

    A page lives as long as its study is open, and does no work while it is out of sight.
    """

    title: ClassVar[str]
    hint: ClassVar[str]
    has_an_answer: ClassVar[bool] = False
    follows: ClassVar[tuple[type[Options], ...]] = ()  # the options that its content depends on
    # Work is done in a slot: an exception inside one of Qt's virtual methods can crash PySide.
    shown = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.document = session, session.document
        self.messages, self.answer = MessageBar(), Answer()
        self.answer.setHidden(not self.has_an_answer)
        self.progress = BusyIndicator()
        self.area = WorkArea(self.progress, self.remedy_for, self.messages)
        self.empty, self.remedy = self.area.message, self.area.remedy
        self._areas = [self.area]
        self._controls = FlowLayout(controls := QWidget())
        self._stale = True
        layout = self._layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 8, 12, 8)
        layout.setSpacing(6)
        self._heading = QHBoxLayout()
        self._heading.setSpacing(14)
        self._heading.addWidget(label(self.title, "title", wrap=False))
        self._heading.addWidget(label(self.hint, "muted"), 1)
        self._heading.addWidget(self.progress)
        layout.addLayout(self._heading)
        for part in (self.answer, controls, self.area, self.messages):
            layout.addWidget(part, int(part is self.area))
        self.shown.connect(self.on_shown)
        self.document.changed.connect(self._on_changed)
        self.document.options_changed.connect(self._on_options)
        self.document.selection_changed.connect(self._on_selection)

    def refresh(self) -> None:
        """Show the study as it is now."""
        raise NotImplementedError

    def show_options(self, kind: type[Options]) -> None:
        """One of `follows` has changed while the page is in sight."""
        self.refresh()

    def remedy_for(self, error: PilewiseError) -> Action | None:
        """A button to go with a refusal."""
        return None

    def show_selection(self) -> None:
        """Light whatever of the shared selection this page shows."""

    def show_topic(self, topic: str) -> None:
        """Open the view that a finding comes from."""

    def take_focus(self) -> None:
        """Put the cursor where work on this page starts."""
        if self.remedy.isVisible():
            self.remedy.setFocus()

    def add_controls(self, *controls: QWidget) -> None:
        for control in controls:
            self._controls.addWidget(control)

    def add_to_heading(self, *controls: QWidget) -> None:
        for control in controls:
            self._heading.addWidget(control)

    def set_content(self, content: QWidget) -> None:
        self.area.set_content(content)
        # A tab widget hands the focus back to its bar, and Tab would go round in it for ever.
        for tabs in self.area.findChildren(QTabWidget):
            tabs.setFocusProxy(None)  # type: ignore[arg-type]
            tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def new_area(self, content: QWidget) -> WorkArea:
        """For a part of the page that is worked out apart from the rest."""
        area = WorkArea(self.progress, self.remedy_for)
        area.set_content(content)
        self._areas.append(area)
        return area

    @property
    def showing_content(self) -> bool:
        return self.area.showing_content

    def show_content(self) -> None:
        self.area.show_content()

    def show_empty(self, text: str, remedy: Action | None = None) -> None:
        self.area.say(text, remedy)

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
            for area in self._areas:
                area.stop()
        else:
            self.refresh()

    def _on_options(self, kind: type[Options]) -> None:
        if kind in self.follows and self.isVisible():
            self.show_options(kind)
        elif kind in self.follows:
            self._on_changed()

    def _on_selection(self) -> None:
        if self.isVisible() and self.showing_content:
            self.show_selection()


class AnalysisPage(Page):
    """A page whose content is computed from `self.piles`, off the UI thread."""

    has_an_answer = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.piles = scope_of(self.document.piles).piles
        self._bound: list[tuple[Any, type[Options], str]] = []
        self.area.answered.connect(self.show_selection)
        self.area.refused.connect(self.answer.clear)
        self.filter_bar = FilterBar(self.document)
        self.add_to_heading(self.filter_bar.button)
        self.filter_bar.button.show()
        self._layout.insertWidget(1, self.filter_bar)

    def analyse(self) -> None:
        """Start the work for the present piles and options, usually with `self.area.compute`."""
        raise NotImplementedError

    def refresh(self) -> None:
        scope = scope_of(self.document.piles)
        self.answer.clear()
        if self.piles is not scope.piles:  # nothing of the old piles may stay on show
            self.piles = scope.piles
            self.messages.clear()
            for area in self._areas:
                area.clear()
        left_out = [*omissions(replace(self.document.study, only=())), scope.unseen_note]
        self.messages.put(
            "left out", " ".join(left_out).strip(), "note", ("See Study", self._go_to_study)
        )
        second = ("Show deck 2", lambda: self.filter_bar.choose_deck(2))
        self.messages.put("decks", scope.deck_note(), "warning", second)
        for control, kind, field in self._bound:
            _show_value(control, getattr(self.document.options(kind), field))
        self.analyse()

    def remedy_for(self, error: PilewiseError) -> Action | None:
        if isinstance(error, NotEnoughData) and self.document.study.only:
            return "Clear the filter", lambda: self.document.filter(())
        if isinstance(error, NotEnoughData) and not self.piles.m:
            return "Enter a sort", lambda: self.session.go_to("Enter")
        return None

    def bind(self, control: Control, kind: type[Options], field: str) -> Control:
        """Tie a control to an option that is kept in the study, and that the page `follows`."""

        def store(value: Any) -> None:
            self.document.change_options(kind, **{field: value})

        _show_value(control, getattr(self.document.options(kind), field))
        self._bound.append((control, kind, field))
        if isinstance(control, QComboBox):
            control.currentIndexChanged.connect(lambda index: store(control.itemData(index)))
        elif isinstance(control, QAbstractButton):
            control.toggled.connect(store)
        else:
            control.setKeyboardTracking(False)
            control.valueChanged.connect(store)
        return control

    def switch(self, text: str, kind: type[Options], field: str, tip: str) -> QCheckBox:
        box = QCheckBox(text)
        box.setToolTip(tooltip(tip))
        return self.bind(box, kind, field)

    def _go_to_study(self) -> None:
        self.session.go_to("Study", "participants")


def _show_value(control: Control, value: Any) -> None:
    with QSignalBlocker(control):
        if isinstance(control, QComboBox):
            control.setCurrentIndex(max(0, control.findData(value)))
        elif isinstance(control, QAbstractButton):
            control.setChecked(value)
        elif control.value() != value:  # or it would wipe what is being typed
            control.setValue(value)
