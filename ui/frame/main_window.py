"""The window: the sidebar, the page in the middle and the inspector."""

from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from PySide6.QtCore import QByteArray, QEvent, QSize, QTimer, QUrl
from PySide6.QtGui import QAction, QCloseEvent, QDesktopServices, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget, QWidget

from ui.flows import start
from ui.frame.menus import Menus
from ui.frame.sidebar import Sidebar
from ui.frame.storage_status import StorageStatus
from ui.pages import PAGES
from ui.state import preferences
from ui.state.session import Session
from ui.widgets.basics import column, row
from ui.widgets.messages import Action, MessageBar
from ui.widgets.tab_order import tab_as_laid_out

INSPECTOR_SHARE, NARROWEST_INSPECTOR = 0.2, 250
NOTICE_MS = 8000


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.session = Session(self)
        self.pages: dict[str, QWidget] = {}
        self.inspector: Any = None
        self.manual: Any = None
        self.messages = MessageBar()
        self.messages.setContentsMargins(8, 0, 8, 0)
        self.sidebar = Sidebar()
        self._stack = QStackedWidget()
        self._splitter = QSplitter(childrenCollapsible=False)
        self._splitter.addWidget(self._stack)
        self._splitter.setStretchFactor(0, 1)
        middle = column(self._splitter, self.messages, grow=self._splitter)
        self.setCentralWidget(row(self.sidebar, middle, grow=middle))

        self._wants_inspector = QAction("&Inspector", self, checkable=True)
        self._wants_inspector.setShortcut("F9")
        self._wants_inspector.setChecked(
            bool(preferences.settings().value("inspector", True, bool))
        )
        self._wants_inspector.toggled.connect(self._place_inspector)
        self.menus = Menus(self.menuBar(), self.session, self._wants_inspector, self.open_manual)
        self.storage = StorageStatus(self.session, self.messages)
        self.statusBar().addPermanentWidget(self.storage.label)

        self.sidebar.currentRowChanged.connect(self._show_page)
        self.session.page_requested.connect(self._go_to)
        self.session.replaced.connect(self._on_replaced)
        self.session.reported.connect(self.report)
        self.session.offered.connect(self._offer_remedies)
        self.session.attempted.connect(self._dismiss)
        self.session.saved.connect(self._offer_file)
        self.setAcceptDrops(True)
        self.resize(QSize(1340, 760).boundedTo(self.screen().availableSize() - QSize(10, 40)))
        geometry = preferences.settings().value("geometry")
        if isinstance(geometry, QByteArray):
            self.restoreGeometry(geometry)
        self.sidebar.draw_icons()
        self._on_replaced()

    @property
    def page(self) -> Any:
        return self._stack.currentWidget()

    def report(self, message: str, failure: bool) -> None:
        if failure:
            self._offer_remedies(message, ())
        else:
            self.statusBar().showMessage(message, NOTICE_MS)

    def export(self, kind: str, copy: bool, name: str, content: Callable[[], Any]) -> None:
        from ui.flows.panels import COPYING, SAVING

        self.session.run((COPYING if copy else SAVING)[kind], name, content)

    def open_manual(self, name: str = "") -> None:
        from ui.frame.manual import Manual

        self.manual = self.manual or Manual(self)
        self.manual.open_page(name or self.sidebar.entry.key)

    def open_file(self, path: Path) -> None:
        start(self.session, "opening:open_file", path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        # Later, or a dialog would freeze the program that the file was dragged from.
        QTimer.singleShot(0, self, lambda: start(self.session, "opening:take_dropped", paths))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange) and self.page:
            self.sidebar.draw_icons()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.session.close():
            event.ignore()
            return
        preferences.settings().setValue("geometry", self.saveGeometry())
        preferences.settings().setValue("inspector", self._wants_inspector.isChecked())

    def _dismiss(self) -> None:
        self.messages.put("failure", "")
        self.messages.put("saved", "")

    def _offer_remedies(self, message: str, actions: tuple[Action, ...]) -> None:
        self.messages.put("failure", message, "warning", *actions, ("Dismiss", self._dismiss))

    def _offer_file(self, message: str, path: Path) -> None:
        def show(what: Path) -> None:
            QDesktopServices.openUrl(QUrl.fromLocalFile(what))

        actions = ("Open it", lambda: show(path)), ("Show the folder", lambda: show(path.parent))
        self.messages.put("saved", message[:600], "good", *actions, ("Dismiss", self._dismiss))

    def _go_to(self, name: str, topic: str = "") -> None:
        self.sidebar.choose(name)
        if topic:
            self.page.show_topic(topic)
        if hasattr(self.page, "take_focus"):
            self.page.take_focus()

    def _show_page(self) -> None:
        entry = self.sidebar.entry
        if entry.name not in self.pages:
            self.pages[entry.name] = resolve_name(entry.target)(self.session)
            self._stack.addWidget(self.pages[entry.name])
            tab_as_laid_out(self.pages[entry.name])
        self._place_inspector()
        self._stack.setCurrentWidget(self.pages[entry.name])

    def _place_inspector(self) -> None:
        """It takes no room unless something is selected that it would show."""
        entry = self.sidebar.entry
        wanted = entry.inspector and self._wants_inspector.isChecked()
        if wanted:
            chosen = self.session.document.selection
            wanted = bool(chosen.cards or chosen.participants or (entry.splits and chosen.splits))
        if wanted and not self.inspector:
            from ui.frame.inspector import Inspector

            self.inspector = Inspector(self.session)
            self._splitter.addWidget(self.inspector)
            width = max(NARROWEST_INSPECTOR, round(INSPECTOR_SHARE * self._splitter.width()))
            self._splitter.setSizes([self._splitter.width() - width, width])
        if self.inspector:
            self.inspector.setVisible(wanted)
            self.inspector.show_splits(entry.splits)

    def _on_replaced(self) -> None:
        has_study = self.session.has_study
        self.sidebar.choose("Welcome")
        old = [self.pages.pop(page.name, None) for page in PAGES if page.needs_study]
        for widget in filter(None, [*old, self.inspector]):
            widget.setParent(None)
            widget.deleteLater()
        self.inspector = None
        self.sidebar.enable(has_study)
        self._name_window()
        if has_study:
            self.session.document.storage_changed.connect(self._name_window)
            self.session.document.travelled.connect(self.session.tell)
            document = self.session.document
            document.selection_changed.connect(self._place_inspector)
            first = "Findings" if document.study.analysed else "Study"
            self._go_to("Enter" if document.entry_is_under_way else first)

    def _name_window(self) -> None:
        name = f"{self.session.document.name} – " if self.session.has_study else ""
        self.setWindowTitle(f"{name}Pilewise")
