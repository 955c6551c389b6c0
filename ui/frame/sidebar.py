"""The list of pages, in groups."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from ui.pages import PAGES, PageEntry
from ui.system import theme

_USABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


class Sidebar(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setIconSize(QSize(20, 20))
        self.setObjectName("sidebar")
        self.setAccessibleName("Pages")
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("Categories") + 70)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._pages: dict[int, PageEntry] = {}  # by row
        group = ""
        for page in PAGES:
            if page.group != group:
                self._add_heading(group := page.group)
            self._pages[self.count()] = page
            QListWidgetItem(page.name, self).setToolTip(f"{page.question} ({page.shortcut})")

    @property
    def entry(self) -> PageEntry:
        return self._pages.get(self.currentRow(), PAGES[0])

    def choose(self, name: str) -> None:
        self.setCurrentRow(next(row for row, page in self._pages.items() if page.name == name))

    def enable(self, has_study: bool) -> None:
        for row, page in self._pages.items():
            usable = has_study or not page.needs_study
            self.item(row).setFlags(_USABLE if usable else Qt.ItemFlag.NoItemFlags)

    def draw_icons(self) -> None:
        for row, page in self._pages.items():
            self.item(row).setIcon(theme.icon(page.key))

    def _add_heading(self, text: str) -> None:
        heading, font = QListWidgetItem(text.upper(), self), self.font()
        font.setPointSizeF(0.85 * font.pointSizeF())
        font.setBold(True)
        heading.setFont(font)
        heading.setFlags(Qt.ItemFlag.NoItemFlags)
        heading.setTextAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
        heading.setSizeHint(QSize(0, 2 * self.fontMetrics().height() + 8))
