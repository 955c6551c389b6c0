"""A tab of the Study page: the cards or the participants, with the tools that edit them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QPushButton, QTableView, QWidget

from engine.formats.spreadsheet import read_pasted
from engine.model import edits
from engine.model.errors import PilewiseError
from engine.model.filters import Filtered
from engine.model.pasting import pasted_attributes
from engine.model.text import counted, listed
from engine.model.values import FROM_THE_SORTS
from ui.flows.deck import (
    add_attributes,
    add_list,
    add_pasted,
    add_photo_folder,
    add_range,
    add_words,
)
from ui.flows.people import name_group
from ui.pages.study import decisions, deriving
from ui.pages.study.roster_model import ID, PHOTO_SIDE, USE, RosterModel
from ui.state.session import Session
from ui.tables.clipboard import copied_forms, put_on_clipboard
from ui.tables.data_table import WIDEST_COLUMN
from ui.widgets import dialogs
from ui.widgets.basics import button, search_line, without_mnemonic


class RosterView(QTableView):
    def __init__(self, session: Session, roster: Filtered) -> None:
        super().__init__(showGrid=True, wordWrap=False)
        self._session, self._document, self._roster = session, session.document, roster
        self._kind = "cards" if roster == "cards" else "participants"
        self.source = RosterModel(session, roster)
        self.table = self.source.table
        self.setModel(self.source)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(PHOTO_SIDE + 2)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header = self.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._rearrange)
        self.search = search_line("Find", self._rearrange)
        self.search.setMaximumWidth(150)
        self.selectionModel().selectionChanged.connect(self._share_selection)

    def tools(self) -> list[QWidget]:
        """Each menu is filled as it opens."""
        tools = []
        for text, fill in (
            ("&Add", self._adding_menu),
            ("A&ttributes", self._attribute_menu),
            ("&Use", self._use_menu),
        ):
            tools.append(tool := QPushButton(text, autoDefault=False))
            tool.setMenu(menu := QMenu(tool))
            menu.aboutToShow.connect(partial(self._refill, menu, fill))
        return [
            self.search,
            *tools,
            button("&Remove", self._remove, "Remove the selected rows. Undo brings them back."),
        ]

    def refresh(self) -> None:
        source, measure = self.source, self.fontMetrics().horizontalAdvance
        reshaped = source.refresh()
        if reshaped:  # the sorted column may have moved
            header = self.horizontalHeader()
            header.setSortIndicator(source.sorted_column, header.sortIndicatorOrder())
        rows = range(0, len(source.items), len(source.items) // 40 + 1)
        for column, heading in enumerate(source.headings):
            texts = [heading, *(source.text(row, column) for row in rows)]
            beside = PHOTO_SIDE + 6 if column == ID or heading == "State" else 0
            width = min(2 * WIDEST_COLUMN, max(map(measure, texts)) + beside + 24)
            if reshaped or width > self.columnWidth(column):
                self.setColumnWidth(column, width)

    def _rearrange(self) -> None:
        header = self.horizontalHeader()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        heading = dict(enumerate(self.source.headings)).get(header.sortIndicatorSection(), "")
        self.source.arrange(self.search.text(), heading, descending)

    def selected_ids(self) -> list[str]:
        return [self.source.items[row].id for row in self._selected_rows()]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self._session.attempt(self._paste)
        elif event.matches(QKeySequence.StandardKey.Copy):
            put_on_clipboard(*copied_forms(self.table().iloc[self._selected_rows()]))
        elif event.matches(QKeySequence.StandardKey.Delete):
            self._clear_cells()
        elif event.key() == Qt.Key.Key_Space and self.currentIndex().column() == USE:
            self.source.setData(self.currentIndex(), None)
        elif not (event.text().isalnum() and self.currentIndex().column() == ID):
            super().keyPressEvent(event)  # a stray scan renames nobody: that takes F2 or two clicks

    def _selected_rows(self) -> list[int]:
        selection = self.selectionModel().selection()
        parts = map(selection.at, range(selection.count()))
        return sorted({row for part in parts for row in range(part.top(), part.bottom() + 1)})

    def _share_selection(self) -> None:
        document, names = self._document, self.selected_ids()
        if self._roster == "cards":
            document.select_cards(*map(document.study.card_names.__getitem__, names))
        else:
            document.select_participants(*names, from_the_roster=True)

    def _refill(self, menu: QMenu, fill: Callable[[QMenu], None]) -> None:
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        menu.clear()
        fill(menu)

    def _offer(
        self, menu: QMenu, text: str, action: Callable[..., object], *arguments: object
    ) -> None:
        menu.addAction(text, lambda: self._session.attempt(action, *arguments))

    def _adding_menu(self, menu: QMenu) -> None:
        if self._roster == "cards":
            self._offer(menu, "From a folder of &photos…", self._session.run, add_photo_folder)
        self._offer(menu, "From a &list…", self._session.run, add_list, self._kind)
        self._offer(menu, "From a &range…", self._session.run, add_range, self._kind)

    def _attribute_menu(self, menu: QMenu) -> None:
        self._offer(menu, "&New attribute…", self._name_attribute, None)
        self._offer(menu, "&Paste from a spreadsheet", self._paste)
        self._offer(menu, "From a &table…", self._session.run, add_attributes)
        if self._roster == "cards":
            self._offer(menu, "&Word counts from a table…", self._session.run, add_words)
        self._offer(menu, "Name the selected as a &group…", self._name_group)
        for text, way in (
            ("From part of the &ID…", deriving.from_part_of_id),
            ("From ranges of a n&umber…", deriving.from_ranges),
        ):
            self._offer(menu, text, way, self._session, self._roster)
        if self._roster == "sorts":
            self._offer(
                menu, "&Join sorts by one person…", deriving.join_by_part_of_id, self._session
            )
        for text, action in (("&Rename", self._name_attribute), ("Re&move", self._drop_attribute)):
            submenu = menu.addMenu(text)
            submenu.setEnabled(bool(self.source.attributes))
            for name in self.source.attributes:
                self._offer(submenu, without_mnemonic(name), action, name)

    def _use_menu(self, menu: QMenu) -> None:
        document, chosen = self._document, self.selected_ids()
        everyone = self.source.every_id
        self._offer(menu, "Use &all", decisions.use, document, self._roster, everyone)
        self._offer(menu, "&Use the selected", decisions.use, document, self._roster, chosen)
        self._offer(
            menu,
            "&Leave out the selected…",
            decisions.leave_out,
            self._session,
            self._roster,
            chosen,
        )
        for action in menu.actions()[1:]:
            action.setEnabled(bool(chosen))

    def _name_group(self) -> None:
        self._session.run(name_group, self._roster, self.selected_ids())

    def _name_attribute(self, old: str | None) -> None:
        question = "The attribute's name, such as category or age group:"
        if not self.source.every_id:
            raise PilewiseError(f"Add some {self._kind} first.")
        name = dialogs.ask_text(self, "Attribute", question, "Rename" if old else "Add", old or "")
        if not name or name == old:
            return
        if old and old.endswith(FROM_THE_SORTS):  # or it would be tested against its own source
            name = name.removesuffix(FROM_THE_SORTS) + FROM_THE_SORTS
        edits.check_new_attribute(self._document.study, self._roster, name)
        if old:
            study = edits.rename_attribute(self._document.study, self._roster, old, name)
            self._document.apply(f"Rename the attribute {old} to {name}", study)
        else:
            self._set(
                f"Add the attribute {name}", {own: {name: ""} for own in self.source.every_id}
            )
            self.setCurrentIndex(self.source.index(0, self.source.columnCount() - 1))
            self.setFocus()

    def _drop_attribute(self, name: str) -> None:
        procedure = self._document.study.procedure
        if self._roster == "cards" and procedure and procedure.caption == name:
            question = f"Participants see “{name}” on the cards. Without it, they see the ID."
            if dialogs.choose(self._session.window, question, "Remove") is None:
                return
        study = edits.rename_attribute(self._document.study, self._roster, name, None)
        self._document.apply(f"Remove the attribute {name}", study)

    def _paste(self) -> None:
        source, current = self.source, self.currentIndex()
        if not source.every_id:
            self._session.run(add_pasted, self._kind, QApplication.clipboard().text())
            return
        column = current.column() - source.first_attribute
        values, strangers = pasted_attributes(
            read_pasted(QApplication.clipboard().text()),
            [item.id for item in source.items],
            source.attributes,
            (current.row(), column) if column >= 0 else None,
            source.every_id + source.people_with_several,
        )
        self._set(f"Paste attributes of {counted(len(values), self._kind[:-1])}", values)
        if strangers:
            raise PilewiseError(
                f"Pasted all but these, which the study lacks: {listed(strangers)}."
            )

    def _clear_cells(self) -> None:
        source, values = self.source, dict[str, dict[str, str]]()
        for index in self.selectedIndexes():
            if index.column() >= source.first_attribute:
                values.setdefault(source.items[index.row()].id, {})[
                    source.headings[index.column()]
                ] = ""
        self._set("Clear attributes", values)

    def _set(self, what: str, values: dict[str, dict[str, str]]) -> None:
        if values:
            self._document.apply(what, self.source.described(values))

    def _remove(self) -> None:
        self._session.attempt(decisions.remove, self._session, self._roster, self.selected_ids())
