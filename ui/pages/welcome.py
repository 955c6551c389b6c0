"""Where to start: a new study, a file, a recent study or an example."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import (
    QCommandLinkButton,
    QGridLayout,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from ui.flows import start
from ui.state import preferences
from ui.state.session import Session
from ui.widgets.basics import STRETCH, column, label, tooltip

STARTS = (
    ("New study", "Make a deck, then enter each person's piles.", "studies:new_study"),
    ("Open a study", "Go on with a .pilewise file.", "opening:open_file"),
    ("Import a table", "From a spreadsheet or an online sorting tool.", "opening:import_file"),
)
EXAMPLES = (
    ("Beer", "8 beers sorted by 10 people (Abdi and others, 2007).", "beer"),
    ("Simulated faces", "356 drawn faces, 25 simulated people, two strategies.", "simulated_faces"),
    (
        "Simulated library site",
        "28 web pages, 24 simulated people, labels and two conditions.",
        "simulated_library",
    ),
)
STEPS = (
    (
        "1  Collect",
        "Make a deck of photos or words. Type or scan each person's piles, let them sort on "
        "screen, or import what you have.",
    ),
    (
        "2  Read the findings",
        "Which cards go together, whether people agree, whether your groups "
        "differ, and whether you ran enough: each with its evidence.",
    ),
    (
        "3  Publish",
        "Every figure and table exports, and the report comes with its methods. Nothing "
        "ever leaves this computer by itself.",
    ),
)


class WelcomePage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.buttons: dict[str, QCommandLinkButton] = {}
        starts = [self._button(*entry) for entry in STARTS]
        examples = [
            self._button(*entry[:2], "studies:open_example", entry[2]) for entry in EXAMPLES
        ]
        self.recent = QListWidget()
        self.recent.setSpacing(3)
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recent.setAccessibleName("Recent studies")
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent.itemClicked.connect(self._open_recent)
        self.recent.itemActivated.connect(self._open_recent)
        self._recent = column(label("Recent studies", "heading"), self.recent, grow=self.recent)
        intro = "Enter and explore card-sorting studies. You can also drop a file on this window."
        steps = [column(label(title, "question"), label(text), STRETCH) for title, text in STEPS]
        grid = QGridLayout(self)
        grid.setContentsMargins(40, 28, 40, 20)
        grid.setHorizontalSpacing(16)
        grid.setVerticalSpacing(10)
        grid.addWidget(column(label("Pilewise", "huge"), label(intro, "muted")), 0, 0, 1, 3)
        rows: dict[str, Sequence[QWidget]] = {
            "Start": starts,
            "Or try an example": examples,
            "How it goes": steps,
        }
        for number, (heading, parts) in enumerate(rows.items()):
            grid.addWidget(title := label(heading, "heading"), 2 * number + 1, 0, 1, 3)
            title.setContentsMargins(0, 12, 0, 0)
            for place, part in enumerate(parts):
                grid.addWidget(part, 2 * number + 2, place)
                grid.setColumnStretch(place, 1)
        grid.addWidget(self._recent, 7, 0, 1, 3)
        grid.setRowStretch(7, 1)

    def showEvent(self, event: QShowEvent) -> None:
        self.recent.clear()
        for path in preferences.recent_studies():
            item = QListWidgetItem(f"{path.stem}\n{path.parent}", self.recent)
            item.setData(Qt.ItemDataRole.UserRole, str(path))
            item.setToolTip(tooltip(str(path)))
        self._recent.setVisible(self.recent.count() > 0)

    def _button(self, text: str, description: str, *flow: str) -> QCommandLinkButton:
        link = self.buttons[text] = QCommandLinkButton(text, description)
        link.setAutoDefault(True)  # so that Enter presses it
        link.setIcon(QIcon())
        link.setIconSize(QSize(0, 0))
        link.clicked.connect(partial(self._start, flow))
        return link

    def _start(self, flow: tuple[str, ...], *_: object) -> None:
        start(self._session, *flow)

    def _open_recent(self, item: QListWidgetItem) -> None:
        if self.isVisible():  # a double click arrives as a click and then as an activation
            start(self._session, "opening:open_file", Path(item.data(Qt.ItemDataRole.UserRole)))
