"""The table as it is read, and the list of what was found in it."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractListModel, QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QHeaderView, QTableView

from engine.formats.choices import ROLES, Finding
from engine.formats.preview import Preview
from ui.system import theme
from ui.tables.data_table import DISPLAY, HORIZONTAL, TOOLTIP, Index
from ui.widgets.basics import tooltip

BACKGROUND = Qt.ItemDataRole.BackgroundRole.value
FOREGROUND = Qt.ItemDataRole.ForegroundRole.value
FONT = Qt.ItemDataRole.FontRole.value
WIDEST_COLUMN = 190
_MOST_MEASURED = 300  # columns; more would hold the window up


class SheetModel(QAbstractTableModel):
    """Rows and columns are numbered as in the file."""

    def __init__(self) -> None:
        super().__init__()
        self._bold = QFont()
        self._bold.setBold(True)
        self.set_preview(Preview())

    def set_preview(self, preview: Preview) -> None:
        self.beginResetModel()
        self.sheet, reading = preview.sheet, preview.part
        self.roles = reading.roles if reading else {}
        self.first_column = int(self.sheet.columns[0]) if self.sheet else 0
        self._header_row = reading.header_row if reading else None
        self._is_shifted = False
        if self.sheet and self._header_row is not None and reading and reading.layout == "grid":
            # R leaves out the heading above the rows' names.
            first = [each.heading for each in reading.plan.columns[:2]]
            self._is_shifted = first == ["", self.sheet.row(self._header_row)[0]] != ["", ""]
        here = (finding for finding in preview.findings if finding.sheet == preview.title)
        self._marked = {(finding.row, finding.column) for finding in here}
        self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return self.sheet.height if self.sheet else 0

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return self.sheet.width if self.sheet else 0

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role != DISPLAY:
            return None
        if orientation != HORIZONTAL:
            return str(section + 1)
        column = section + self.first_column
        return f"{column + 1}\n{ROLES.get(self.roles.get(column, ''), '')}"

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            return self.text(index.row(), index.column())
        if role == BACKGROUND:
            row, column = index.row(), index.column() + self.first_column
            marked = not self._marked.isdisjoint(((row, column), (row, None)))
            marked |= row == 0 and (None, column) in self._marked
            return theme.colour("warning") if marked else None
        if role == FOREGROUND and self.roles.get(index.column() + self.first_column) == "ignore":
            return theme.colour("faint")
        return self._bold if role == FONT and index.row() == self._header_row else None

    def text(self, row: int, column: int) -> str:
        column -= self._is_shifted and row == self._header_row
        if not self.sheet or column < 0:
            return ""
        return self.sheet.texts[self.sheet.cells[row, column]][:200]


class SheetView(QTableView):
    def __init__(self) -> None:
        super().__init__(wordWrap=False)
        self.source = SheetModel()
        self.setModel(self.source)
        self.setAccessibleName("The table as it is read")
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setResizeContentsPrecision(0)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)

    def set_preview(self, preview: Preview) -> None:
        source, before = self.source, self.currentIndex()
        row, column = max(0, before.row()), max(0, before.column())
        source.set_preview(preview)
        measure = self.fontMetrics().horizontalAdvance
        widest = max(WIDEST_COLUMN, 3 * WIDEST_COLUMN // max(1, source.columnCount()))
        for n in range(min(_MOST_MEASURED, source.columnCount())):
            texts = [source.text(row, n) for row in range(min(12, source.rowCount()))]
            width = min(widest, round(1.1 * max(map(measure, texts), default=0)) + 20)
            self.setColumnWidth(n, max(width, self.horizontalHeader().sectionSizeHint(n)))
        self.setCurrentIndex(source.index(row, column))

    @property
    def column(self) -> int:
        """The file's column that the cursor is in."""
        return self.currentIndex().column() + self.source.first_column

    def go_to(self, finding: Finding) -> None:
        if finding.row is not None or finding.column is not None:
            column = max(0, (finding.column or 0) - self.source.first_column)
            self.setCurrentIndex(self.source.index(finding.row or 0, column))


class FindingsModel(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.findings: Sequence[Finding] = ()

    def set_findings(self, findings: Sequence[Finding]) -> None:
        self.beginResetModel()
        self.findings = findings
        self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return len(self.findings)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            return " ".join(str(self.findings[index.row()]).split())
        return tooltip(str(self.findings[index.row()])) if role == TOOLTIP else None
