"""The real window: its examples, pages, flows, figures and manual."""

import sys
import time
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from PIL import Image, ImageCms
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTabWidget

import resources
from app.self_test import Checks, expect
from engine.figures.export import FIGURE_FORMATS, FigureOptions, render
from engine.figures.pictures import Picture
from engine.formats.photos import read_photos
from engine.model.files import SUFFIX
from engine.store.study_file import StudyFile
from ui import flows
from ui.base.page import Page
from ui.frame.main_window import MainWindow
from ui.pages import PAGES, PageEntry
from ui.pages.welcome import EXAMPLES
from ui.system import sound, tasks
from ui.widgets.panel import Panel

PATIENCE_SECONDS = 120
MAY_BE_EMPTY = ("Enter", "Groups", "Categories")  # the example may have no attributes or labels
PHOTO_KINDS = ("avif", "bmp", "gif", "jpg", "png", "tif", "webp")
FIGURE_MARKS = {"png": b"PNG", "svg": b"<svg", "pdf": b"%PDF"}


def checks(folder: Path) -> Checks:
    tour = Tour(folder)
    yield "open the window", tour.open_window
    if not hasattr(tour, "window"):
        return
    for name, *_ in reversed(EXAMPLES):  # the tour goes on with the first, which is small
        yield f"example {name}", partial(tour.open_example, name)
    for page in PAGES:
        yield f"page {page.name}", partial(tour.visit, page)
        yield f"manual for {page.name}", partial(tour.read_manual, page.key)
    yield "contents of the manual", partial(tour.read_manual, "index")
    yield "enter a card", tour.enter_card
    for kind in FIGURE_FORMATS:
        yield f"figures as {kind}", partial(tour.draw_figures, kind)
    yield "photos", partial(_photos, folder)
    yield "sound", _sound
    for flow in (flow for group in flows.FILE_MENU for flow in group):
        yield f"flow {flow.target}", partial(resolve_name, f"{flows.__name__}.{flow.target}")
    if getattr(sys, "frozen", False):
        yield "licences", lambda: next(resources.FOLDER.glob("licences/Qt*/LGPL-3.0.txt"))
    yield "close the window", tour.close


def settle(seconds: float = PATIENCE_SECONDS) -> None:
    """Until all work is done and painted."""
    deadline, quiet = time.monotonic() + seconds, 0
    while quiet < 3:
        if time.monotonic() > deadline:
            raise TimeoutError("The window never came to rest.")
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        quiet = quiet + 1 if tasks.all_idle() else 0
        if not quiet:
            time.sleep(0.001)


class Tour:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.pictures: dict[type, Picture] = {}  # one of each kind that the pages showed

    def open_window(self) -> None:
        self.window = MainWindow()
        self.session = self.window.session
        self.session.reported.connect(_refuse_failure)
        watch = QTimer(self.window, interval=200)
        watch.timeout.connect(_refuse_question)
        watch.start()
        self.window.show()
        settle()
        if self.window.windowIcon().pixmap(32).isNull():
            raise AssertionError("The window has no icon.")

    def open_example(self, name: str) -> None:
        self.session.go_to("Welcome")
        self.window.page.buttons[name].click()
        settle()
        self.session.store_as(path := self.folder / f"{name} example{SUFFIX}")
        expect(StudyFile.open(path).study.title, name)

    def visit(self, entry: PageEntry) -> None:
        self.session.go_to(entry.name)
        settle()
        page = self.window.page
        expect(type(page), resolve_name(entry.target))
        if isinstance(page, Page) and not page.showing_content and entry.name not in MAY_BE_EMPTY:
            raise AssertionError(f"The page only says: {page.empty.text()}")
        expect(self.window.sidebar.currentItem().icon().pixmap(20).isNull(), False)
        for tabs in page.findChildren(QTabWidget):
            for index in range(tabs.count()):
                tabs.setCurrentIndex(index)
                settle()
        for panel in page.findChildren(Panel):
            if picture := getattr(panel.view, "picture", None):
                self.pictures.setdefault(type(picture), picture)

    def read_manual(self, name: str) -> None:
        heading = (resources.MANUAL / f"{name}.md").read_text(encoding="utf-8").splitlines()[0]
        self.window.open_manual(name)
        shown = self.window.manual.browser.document().firstBlock().text()
        self.window.manual.close()
        expect(shown, heading.lstrip("# "))

    def enter_card(self) -> None:
        self.session.go_to("Enter")
        page, document = self.window.page, self.session.document
        card = document.study.cards[0].id
        page.add_participant("Self-test")
        settle()
        QTest.keyClicks(page.line, card)
        QTest.keyClick(page.line, Qt.Key.Key_Return)
        settle()
        assert document.file
        stored = StudyFile.open(document.file.path).study.rows[-1]
        expect((stored.id, list(stored.sort.placed())), ("Self-test", [card]))

    def draw_figures(self, kind: str) -> None:
        expect(bool(self.pictures), True)
        for picture in self.pictures.values():
            expect(FIGURE_MARKS[kind] in render(picture, FigureOptions(kind, dpi=72))[:400], True)

    def close(self) -> None:
        closed = self.window.close()
        tasks.stop_all()
        self.window.deleteLater()
        settle()
        expect(closed, True)


def _photos(folder: Path) -> None:
    (folder := folder / "photos").mkdir()
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    for suffix in PHOTO_KINDS:
        Image.new("RGB", (4, 3)).save(folder / f"{suffix}.{suffix}", icc_profile=profile)
    photos = read_photos(folder).by_name
    widths = {name: QImage.fromData(photo).width() for name, photo in photos.items()}
    expect(widths, dict.fromkeys(PHOTO_KINDS, 4))


def _sound() -> None:
    """On the device that plays nothing, since a build machine has no other."""
    import miniaudio

    with miniaudio.PlaybackDevice(backends=[miniaudio.Backend.NULL]) as device:
        expect((device.backend, max(sound.samples()) > 0), ("Null", True))


def _refuse_failure(message: str, failure: bool) -> None:
    if failure and message:  # an empty one clears the bar
        raise AssertionError(message)


def _refuse_question() -> None:
    """Nobody is there to answer it."""
    dialog = QApplication.activeModalWidget()
    if dialog and not dialog.inherits("QProgressDialog"):
        dialog.close()
        raise AssertionError(f"An unexpected dialog opened: {dialog.windowTitle()}")
