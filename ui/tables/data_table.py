"""A result table that stays quick at millions of rows."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np
from natsort import index_natsorted
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from engine.model.piles import Array
from engine.model.tables import Table, cell_text
from ui.system import theme
from ui.tables.clipboard import DECIMALS, copied_forms, put_on_clipboard
from ui.widgets.basics import tooltip
from ui.widgets.photos import photo_side

Index = QModelIndex | QPersistentModelIndex
Spelling = Callable[[int], str]
WIDEST_COLUMN, NARROW_COLUMN = 260, 130
LONG_TEXT = 16
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
# Qt asks for every role of every cell, and looking up an enum's member is slow.
DISPLAY = Qt.ItemDataRole.DisplayRole.value
DECORATION = Qt.ItemDataRole.DecorationRole.value
ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole.value
TOOLTIP = Qt.ItemDataRole.ToolTipRole.value
HORIZONTAL = Qt.Orientation.Horizontal


class TableModel(QAbstractTableModel):
    """Sorts by an index array: Qt's proxy model takes seconds where this takes milliseconds."""

    def __init__(self) -> None:
        super().__init__()
        self.names: list[str] = []
        self.columns: list[Array] = []
        self.order: Array = np.arange(0)
        self.spellings: Mapping[str, Spelling] = {}
        self.pictures: Mapping[str, Callable[[int], Any]] = {}
        self.tips: Mapping[str, str] = {}
        self.decimals = 3
        self.flush_left: Collection[str] = ()  # columns that sort by numbers, but show none

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return len(self.names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation == HORIZONTAL and section < len(self.names):
            name = self.names[section]
            if role == DISPLAY:
                return name
            if role == ALIGNMENT:
                return _RIGHT if self.is_number(section) else _LEFT
            if role == TOOLTIP and name in self.tips:
                return tooltip(self.tips[name])
        return None

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            return self.text(int(self.order[index.row()]), index.column())
        if role == ALIGNMENT and self.is_number(index.column()):
            return _RIGHT
        if role == TOOLTIP and not self.is_number(index.column()):
            text = self.text(int(self.order[index.row()]), index.column())
            return tooltip(text) if len(text) > LONG_TEXT else None
        if role == DECORATION and (picture := self.pictures.get(self.names[index.column()])):
            return picture(int(self.order[index.row()]))
        return None

    def is_number(self, column: int) -> bool:
        return (
            self.columns[column].dtype.kind in "iuf" and self.names[column] not in self.flush_left
        )

    def text(self, row: int, column: int) -> str:
        if spell := self.spellings.get(self.names[column]):
            return spell(row)
        return cell_text(self.columns[column][row], self.decimals)

    def sorted_order(self, column: int, descending: bool) -> Array:
        if not 0 <= column < len(self.columns):
            return np.arange(len(self.columns[0]) if self.columns else 0)
        values = self.columns[column]
        if values.dtype.kind == "O":
            return np.array(index_natsorted(values, reverse=descending), int)
        if values.dtype.kind == "f":  # so that what is missing comes last either way
            return np.argsort(-values if descending else values, kind="stable")
        return np.argsort(~values if descending else values, kind="stable")


class DataTable(QTableView):
    """Rows are always counted as in the table that was given, however the user sorts it."""

    rows_selected = Signal(list)  # by the user

    def __init__(self, decimals: int = 3, tips: Mapping[str, str] | None = None) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(True)
        self.source = TableModel()
        self.source.decimals, self.source.tips = decimals, tips or {}
        self._table: Table | None = None
        self._fitted_to, self.most_lines = 0, 3
        self.widths: dict[str, int] = {}  # for columns that show something other than their text
        self._quiet = False
        self.least_photo = 0  # the side of the photos in its rows, on a small laptop
        self.setModel(self.source)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._sort)

    def set_table(
        self,
        table: Table,
        spellings: Mapping[str, Spelling] | None = None,
        pictures: Mapping[str, Callable[[int], Any]] | None = None,
    ) -> None:
        """`spellings` give a column's text by row, and `pictures` a pixmap or colour beside it."""
        self._table, source = table, self.source
        source.beginResetModel()
        source.names = [str(name) for name in table.columns]
        source.columns = [column.to_numpy() for _, column in table.items()]
        source.spellings, source.pictures = spellings or {}, pictures or {}
        source.order = self._order()
        source.endResetModel()
        self.fit()

    def table(self) -> "Table | None":
        """As it is sorted."""
        return None if self._table is None else self._as_shown(self.source.order)

    def selected_rows(self) -> list[int]:
        selection = self.selectionModel().selection()
        parts = map(selection.at, range(selection.count()))
        spans = (slice(part.top(), part.bottom() + 1) for part in parts)
        return [row for span in spans for row in self.source.order[span].tolist()]

    def select_rows(self, rows: Sequence[int]) -> None:
        """Without a signal."""
        if sorted(rows) == sorted(self.selected_rows()):
            return
        selection, last = QItemSelection(), self.source.columnCount() - 1
        places = np.flatnonzero(np.isin(self.source.order, rows))
        for run in np.split(places, np.flatnonzero(np.diff(places) > 1) + 1) if len(places) else ():
            selection.select(self.source.index(run[0], 0), self.source.index(run[-1], last))
        self._quiet = True
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if len(places):
            first = self.source.index(places[0], 0)
            self.selectionModel().setCurrentIndex(first, QItemSelectionModel.SelectionFlag.NoUpdate)
            self.scrollTo(first)
        self._quiet = False

    def fit(self) -> None:
        """The rows to their photos or their longest names, and the columns to their text."""
        side = photo_side(self, self.least_photo) if self.source.pictures else 0
        if side:
            self.setIconSize(QSize(side, side))
        self._fitted_to = self.width()
        lines = self._fit_columns()
        self.setWordWrap(lines > 1)
        height = max(side + 4, lines * self.fontMetrics().height() + 8)
        self.verticalHeader().setDefaultSectionSize(height)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._table is not None and not len(self._table):
            with QPainter(self.viewport()) as painter:
                painter.setPen(theme.colour("muted"))
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, "None")

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if abs(self.width() - self._fitted_to) > 40:
            self.fit()

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._quiet:
            self.rows_selected.emit(self.selected_rows())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy) and self._table is not None:
            put_on_clipboard(*copied_forms(self._as_shown(self.selected_rows())))
        else:
            super().keyPressEvent(event)

    def part(self, rows: Sequence[int] | Array) -> Table:
        """Some rows, as they are exported."""
        assert self._table is not None
        return self._table.iloc[np.asarray(rows, int)]

    def _as_shown(self, rows: Sequence[int] | Array) -> Table:
        table = self.part(rows)
        table.attrs[DECIMALS] = self.source.decimals
        return table

    def _order(self) -> Array:
        header = self.horizontalHeader()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        return self.source.sorted_order(header.sortIndicatorSection(), descending)

    def _sort(self) -> None:
        selected = self.selected_rows()
        self.source.order = self._order()
        self.select_rows(selected)
        self.viewport().update()

    def _fit_columns(self) -> int:
        """From a sample of the rows. Gives the number of lines that long texts need."""
        source, measure = self.source, self.fontMetrics().horizontalAdvance
        count, names = len(source.order), source.names[:60]
        sample = np.unique(np.linspace(0, count - 1, min(count, 400 // (len(names) + 1) + 2)))
        texts, others = [], []
        for column, name in enumerate(names):
            widths = (measure(source.text(int(row), column)[:300]) for row in sample)
            beside = max(16, self.iconSize().width()) + 8 if name in source.pictures else 0
            heading = max(map(measure, name.split("\n"))) + 8 - beside
            texts.append(max(heading, *widths, 0) if name not in self.widths else self.widths[name])
            others.append(beside + 16)
        # The long texts share what the short ones leave.
        wide = [width for width in texts if width > NARROW_COLUMN]
        spare = self.width() - 24 - sum(others) - sum(texts) + sum(wide)
        for done, width in enumerate(sorted(wide)):
            if width > (most := max(NARROW_COLUMN, spare // (len(wide) - done))):
                break
            spare -= width
        else:
            most = max(texts, default=1)
        self.horizontalHeader().setStretchLastSection(False)  # or it would keep its old width
        for column, (text, other) in enumerate(zip(texts, others, strict=True)):
            self.setColumnWidth(column, min(text, most) + other)
        # A number at the far end of a stretched column would stray from its row.
        ends_in_text = bool(source.columns) and not source.is_number(-1)
        self.horizontalHeader().setStretchLastSection(ends_in_text)
        longest = max(texts, default=0)
        return 1 if longest <= most else min(self.most_lines, 1 + int(1.1 * longest / most))
