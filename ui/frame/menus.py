"""The menu bar."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QMessageBox

import resources
from engine import __version__
from engine.store.folders import data_folder
from ui.flows import FILE_MENU, start
from ui.pages import PAGES
from ui.state import preferences
from ui.state.session import Session
from ui.system import theme
from ui.widgets.basics import without_mnemonic

Keys = QKeySequence.StandardKey


class Menus(QObject):
    def __init__(
        self, bar: QMenuBar, session: Session, inspector: QAction, open_manual: Callable[..., None]
    ) -> None:
        super().__init__(bar)
        self._session = session
        self._need_a_study: list[QAction] = []
        self._file_menu(bar.addMenu("&File"))
        edit = bar.addMenu("&Edit")
        self.undo = edit.addAction("&Undo", Keys.Undo, lambda: session.document.undo())
        self.redo = edit.addAction("&Redo", lambda: session.document.redo())
        self.redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        for action in (self.undo, self.redo):
            action.setAutoRepeat(False)  # a held key must not undo a morning's work
        self._view_menu(bar.addMenu("&View"), inspector)
        helping = bar.addMenu("&Help")
        helping.addAction("Help for this &page", QKeySequence("F1"), lambda: open_manual())
        helping.addAction("&Manual", lambda: open_manual("index"))
        helping.addAction("Show the &log and backups", self._show_data_folder)
        helping.addAction("&About Pilewise", self._about)
        session.replaced.connect(self._on_replaced)
        self._on_replaced()

    def _file_menu(self, menu: QMenu) -> None:
        for group in FILE_MENU:
            for flow in group:
                action = menu.addAction(flow.text, partial(start, self._session, flow.target))
                action.setShortcut(flow.shortcut)
                if flow.needs_study:
                    self._need_a_study.append(action)
            if group is FILE_MENU[0]:
                self._recent = menu.addMenu("Open recen&t")
                menu.aboutToShow.connect(self._list_recent)
            menu.addSeparator()
        menu.addAction("&Quit", QKeySequence("Ctrl+Q"), self._session.window.close)

    def _view_menu(self, menu: QMenu, inspector: QAction) -> None:
        for page in PAGES:
            action = menu.addAction(page.name, partial(self._session.go_to, page.name))
            action.setShortcut(page.shortcut)
            if page.needs_study:
                self._need_a_study.append(action)
        menu.addSeparator()
        menu.addAction(inspector)
        themes, group = menu.addMenu("&Theme"), QActionGroup(self)
        for name in theme.THEMES:
            action = themes.addAction(f"&{name.capitalize()}", partial(theme.choose_theme, name))
            action.setCheckable(True)
            action.setChecked(name == theme.chosen_theme())
            group.addAction(action)

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in preferences.recent_studies():
            opening = partial(start, self._session, "opening:open_file", path)
            self._recent.addAction(without_mnemonic(str(path)), opening)
        self._recent.setEnabled(not self._recent.isEmpty())

    def _on_replaced(self) -> None:
        for action in self._need_a_study:
            action.setEnabled(self._session.has_study)
        if self._session.has_study:
            self._session.document.changed.connect(self._name_steps)
        self._name_steps()

    def _name_steps(self) -> None:
        document = self._session.document if self._session.has_study else None
        for action, verb, step in (
            (self.undo, "&Undo", document and document.next_undo),
            (self.redo, "&Redo", document and document.next_redo),
        ):
            action.setEnabled(bool(step))
            action.setText(f"{verb}: {without_mnemonic(step.words[:60])}" if step else verb)

    def _show_data_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(data_folder()))

    def _about(self) -> None:
        QMessageBox.about(
            self._session.window,
            "About Pilewise",
            f"Pilewise {__version__}\n\nEnter and explore card-sorting studies, offline.\n\n"
            "It uses Qt under the LGPL, version 3. An installed copy has the licences of all "
            f"its parts in {resources.FOLDER / 'licences'}.",
        )
