"""The manual, read offline."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtGui import QTextCursor, QTextDocument, QTextImageFormat
from PySide6.QtWidgets import QListWidget, QTextBrowser, QVBoxLayout, QWidget

import resources
from ui.widgets.basics import STRETCH, button, row, search_line

CONTENTS = "index"
PICTURE_WIDTH, MOST_HITS = 680, 100
NO_HIT = "No passage has all of these words."


class Hit(NamedTuple):
    page: Path
    place: str
    text: str


def passages_with(words: list[str]) -> list[Hit]:
    """Those under a heading with the words come first."""
    hits = [
        hit for hit in _passages() if all(w in f"{hit.place} {hit.text}".casefold() for w in words)
    ]
    hits.sort(key=lambda hit: -sum(word in hit.place.casefold() for word in words))
    return hits[:MOST_HITS]


@cache
def _passages() -> list[Hit]:
    """Each paragraph and each row of a table, without its markup."""
    found = []
    for page in sorted(resources.MANUAL.glob("*.md")):
        title = place = ""
        for part in re.split(r"\n\n|\n(?=[|-])", page.read_text(encoding="utf-8")):
            bare = re.sub(r"\]\(.*?\)|[*`\[#]", "", part).strip(" |\n-").replace(" | ", " · ")
            text = " ".join(bare.split())
            if part.startswith("#"):
                title, place = title or text, f"{title} › {text}" if title else text
            elif text.strip("-· "):
                found.append(Hit(page, place, text))
    return found


class Manual(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Pilewise manual")
        self.resize(780, 640)
        self.browser = QTextBrowser(openLinks=False)
        self.browser.setAccessibleName("Manual")
        self.browser.document().setDocumentMargin(20)
        self.browser.anchorClicked.connect(self._follow)
        self.browser.sourceChanged.connect(self._tidy)
        back = button("Back", self.browser.backward)
        self.browser.backwardAvailable.connect(back.setEnabled)
        layout = QVBoxLayout(self)
        self.search, self.hits = search_line("Search the manual", self._search), QListWidget()
        self.hits.setAccessibleName("Passages found")
        self.hits.setMaximumHeight(170)
        self.hits.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.hits.currentRowChanged.connect(self._show_hit)
        self.hits.hide()
        self.search.returnPressed.connect(self._next_hit)
        self._found: list[Hit] = []
        contents = button("Contents", lambda: self.open_page(CONTENTS))
        for part in (row(back, contents, STRETCH, self.search), self.hits, self.browser):
            layout.addWidget(part)
        self.addAction("Close", "Esc", self.close)
        self.addAction("Search", "Ctrl+F", self.search.setFocus)

    def open_page(self, name: str) -> None:
        self._follow(QUrl.fromLocalFile(resources.MANUAL / f"{name}.md"))
        self.show()
        self.activateWindow()
        self.browser.setFocus()

    def _search(self) -> None:
        self._found = passages_with(words := self.search.text().casefold().split())
        with QSignalBlocker(self.hits):
            self.hits.clear()
            self.hits.addItems([f"{hit.place}:  {hit.text}" for hit in self._found] or [NO_HIT])
        self.hits.setVisible(bool(words))

    def _next_hit(self) -> None:
        self.hits.setCurrentRow((self.hits.currentRow() + 1) % max(1, self.hits.count()))

    def _show_hit(self, place: int) -> None:
        if 0 <= place < len(self._found):
            hit = self._found[place]
            self._follow(QUrl.fromLocalFile(hit.page))
            self.browser.moveCursor(QTextCursor.MoveOperation.Start)
            self.browser.find(hit.text.split(" · ")[0][:40])

    def _follow(self, link: QUrl) -> None:
        link = self.browser.source().resolved(link)
        if link.isLocalFile():  # nothing ever touches the network
            self.browser.setSource(link, QTextDocument.ResourceType.MarkdownResource)

    def _tidy(self) -> None:
        """Qt's Markdown is cramped, and shows pictures at their full size."""
        block = self.browser.document().begin()
        while block.isValid():
            cursor, style = QTextCursor(block), block.blockFormat()
            if cursor.currentTable():
                table = cursor.currentTable().format()
                table.setCellPadding(4)
                cursor.currentTable().setFormat(table)
            elif style.headingLevel():
                style.setTopMargin(16)
                style.setBottomMargin(6)
                cursor.setBlockFormat(style)
            elif block.text() == "\ufffc":
                cursor.movePosition(cursor.MoveOperation.EndOfBlock, cursor.MoveMode.KeepAnchor)
                picture = QTextImageFormat()
                picture.setWidth(PICTURE_WIDTH)
                cursor.mergeCharFormat(picture)
            block = block.next()
