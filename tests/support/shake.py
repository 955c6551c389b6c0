"""Long, seeded, random use of the real window: python -m tests.support.shake [SEEDS] [STEPS]

After each burst of actions, the page must equal that of a fresh window on the same file.
"""

import gc
import os
import random
import sys
import tempfile
import time
import traceback
from dataclasses import is_dataclass, replace
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QComboBox,
    QLabel,
    QSlider,
    QTabWidget,
    QWidget,
)

from engine.examples.faces import draw_face
from engine.examples.simulation import simulate
from engine.formats.layouts import grid
from engine.formats.spreadsheet import write_rows
from engine.model import edits
from engine.model.moves import NEW_PILE
from engine.model.piles import Piles
from engine.model.procedure import Procedure
from engine.model.proposal import PROPOSED
from engine.model.study import Card
from tests.support.driver import CTRL, LEFT, PLAIN, Driver
from tests.support.sorter import tap
from ui.flows import start
from ui.flows.comparing import ComparisonDialog
from ui.flows.importing.dialog import ADD
from ui.pages import PAGES
from ui.pages.categories.merging import MergeTab
from ui.plots.plot import PlotView
from ui.tables.pile_board import PileBoard

Key = Qt.Key
LABELS = ["", "Fruit", "fruits", "<u>=1", "苹果", "Tools"]


def visible(page, *kinds):
    widgets = page.findChildren(QWidget)
    return [w for w in widgets if isinstance(w, kinds) and w.isVisible() and not w.isWindow()]


def plain(value):
    """A picture as something that compares."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "UO":
        return value.tolist()
    if isinstance(value, np.ndarray):
        return np.nan_to_num(value.astype(float), nan=-1e9)
    if is_dataclass(value):
        return plain([v for name, v in vars(value).items() if name in value.__dataclass_fields__])
    return list(map(plain, value)) if isinstance(value, tuple | list) else value


def equal(one, other):
    if isinstance(one, np.ndarray):
        return np.shape(other) == one.shape and np.allclose(one, other, atol=1e-4)
    if isinstance(one, list):
        return isinstance(other, list) and len(one) == len(other) and all(map(equal, one, other))
    return one == other


def shown(page):
    parts = [("picture", plain(view.picture)) for view in visible(page, PlotView, PileBoard)]
    for view in visible(page, QAbstractItemView):
        model = view.model()
        columns = model.columnCount() if hasattr(view, "horizontalHeader") else 1
        cells = (
            model.index(r, c) for r in range(min(60, model.rowCount())) for c in range(columns)
        )
        parts.append((view.accessibleName(), [cell.data() for cell in cells]))
    desk_news = getattr(getattr(page, "status", None), "label", None)
    passing = [desk_news, *(tab.compared for tab in page.findChildren(MergeTab))]
    labels = sorted(w.text() for w in visible(page, QLabel) if w not in passing)
    return parts + [("label", text) for text in labels]


class Shaker:
    def __init__(self, folder, seed):
        self.random, self.log = random.Random(seed), []
        self.app, self.witness = Driver(folder), Driver(folder)
        simulation = simulate(self.random.choice([6, 14, 40]), 9, unrecorded=3, seed=seed)
        labels = [self.random.sample(LABELS * 10, 40) for _ in range(9)]
        study = Piles.from_codes(simulation.piles.codes, labels=labels).to_study()
        study = replace(study, procedure=Procedure("one at a time"))
        cards = zip(study.cards, simulation.traits, strict=True)
        deck = (Card(c.id, {"kind": "<b>$"[int(t[0] > 0)]}, "", draw_face(t)) for c, t in cards)
        self.app.open(replace(study, cards=tuple(deck)))

    def run(self, steps):
        actions = [self.edit, self.travel, self.enter, self.import_table, self.reopen]
        actions += [self.sort_on_screen, self.restructure, self.merge_labels]
        actions += [self.turn_page, self.edit, self.drag] * 2 + [self.twiddle, self.click] * 4
        for _ in range(steps):
            for action in self.random.choices(actions, k=self.random.randint(1, 4)):
                self.app.window.activateWindow()
                QApplication.processEvents()
                self.log.append(f"{action.__name__} on {self.app.page.title}: {action() or ''}")
                for _ in range(self.random.choice([0, 0, 3, 20])):  # work is often still running
                    QApplication.processEvents()
                    time.sleep(0.001)
            self.check()

    def close(self):
        self.app.close()
        self.witness.close()

    def turn_page(self):
        self.app.session.go_to(name := self.random.choice(PAGES[1:]).name)
        return name

    def edit(self):
        study, roster = self.app.document.study, self.random.choice(["cards", "participants"])
        items, new = edits.members(study, roster), f"<i>={self.random.random():.6f}"
        item = self.random.choice(items)
        what, edited = self.random.choice(
            [
                (
                    "toggle",
                    edits.leave_out(study, roster, [item.id], "" if item.left_out else "odd"),
                ),
                ("rename", edits.rename(study, roster, item.id, new)),
                ("remove", edits.remove(study, roster, [item.id] * (len(items) > 2))),
                ("describe", edits.set_attributes(study, roster, {item.id: {"kind": new}})),
                ("photo", edits.attach_photos(study, {item.id: None})),
                ("call by", replace(study, naming="" if study.naming else "kind")),
                ("add", edits.add_cards(study, [Card(new)])),
            ]
        )
        self.app.document.apply(what, edited)
        return f"{what} {roster} {item.id}"

    def travel(self):
        self.random.choice(
            [self.app.window.menus.undo] * 2 + [self.app.window.menus.redo]
        ).trigger()

    def enter(self):
        self.app.session.go_to("Enter")
        page, deck = self.app.page, list(self.app.document.study.card)
        if page.desk.sort.finished:
            page.add_participant(f"new {len(self.log)}")
        page.line.setFocus()
        self.app.type(*self.random.choices([*deck, "+", "+", "-", ".", "*2", "/x", "?"], k=6))
        if self.random.random() < 0.6:
            while page.problems.isVisible():
                remedies = page.problems.flag.buttons
                next(b for b in remedies[::-1] if "…" not in b.text()).click()
            self.app.type(*(card.id for card in page.desk.leftovers()))
            for _ in range(2):
                QTest.keyClick(page.line, Key.Key_Return, CTRL)

    def sort_on_screen(self):
        """Perhaps only a part, which is taken up again or typed to its end later."""

        def participant(screen):
            self.app.click(screen.go_on)
            for _ in range(self.random.choice([2, 99])):
                if screen.board.held and screen.board.isVisible():
                    tap(
                        screen.board, self.random.choice([NEW_PILE, *range(screen.sort.pile_count)])
                    )
            screen.accept()
            self.app.window.show()

        self.app.session.go_to("Enter")
        if self.app.page.desk.sort.finished:
            self.app.page.add_participant(f"seated {len(self.log)}")
            self.app.on_dialog(lambda box: box.defaultButton().click(), participant)
            self.app.press("Sort on screen…")

    def restructure(self):
        self.app.session.go_to("Clusters", PROPOSED)
        self.app.settle()
        board = self.app.page.structure.board
        if board.isVisible() and board.picture:
            spots = [board.spot_of(c.name) for pile in board.picture.piles for c in pile.cards]
            start, end = (board.rect_of(self.random.choice(spots)).center().toPoint() for _ in "ab")
            QTest.mousePress(board.viewport(), LEFT, PLAIN, start)
            QTest.mouseMove(board.viewport(), end)
            QTest.mouseRelease(board.viewport(), LEFT, PLAIN, end)
        elif self.app.page.structure.isVisible():
            self.app.on_dialog(lambda dialog: dialog.ok.click())
            self.app.press("Start a structure…")

    def merge_labels(self):
        self.app.session.go_to("Categories")
        self.app.settle()
        if self.app.page.showing_content:
            tab = self.app.show_tab(self.app.page.findChild(MergeTab))
            for row in self.random.sample(range(len(tab.labels)), min(2, len(tab.labels))):
                self.app.click_row(tab.table, row, modifier=CTRL)
            self.app.click(self.random.choice([tab.merge, tab.merge, tab.separate]))
            tab.table.clearSelection()

    def import_table(self):
        cards = list(self.app.document.study.card)
        codes = simulate(len(cards), 2, seed=len(self.log)).piles.codes
        write_rows(grid.write(Piles.from_codes(codes, cards)), path := self.app.folder / "more.csv")

        def add(dialog):
            self.app.click(dialog.purposes.button(ADD))
            dialog.ok.click()

        def merge(dialog):
            while dialog.merged.doubts:
                line = self.random.choice(dialog.merged.doubts)
                box = dialog.boxes[line.question]
                self.app.choose(box, line.choices[next(iter(line.choices))])
            dialog.ok.click()

        def compare_later():
            if isinstance(dialog := QApplication.activeModalWidget(), ComparisonDialog):
                dialog.reject()

        (watch := QTimer(interval=5)).timeout.connect(compare_later)
        watch.start()
        self.app.on_dialog(add, merge)
        start(self.app.session, "opening:open_file", path)

    def reopen(self):
        path = self.app.document.file.path
        self.app.session.close()
        self.app.window.open_file(path)

    def drag(self):
        self.app.session.go_to("Map")
        for slider in visible(self.app.page, QSlider):
            QTest.mousePress(slider, LEFT)
            for _ in range(5):
                slider.setSliderPosition(self.random.randint(0, slider.maximum()))
                QApplication.processEvents()
            QTest.mouseRelease(slider, LEFT)

    def twiddle(self):
        if controls := visible(self.app.page, QComboBox, QAbstractSpinBox, QCheckBox, QTabWidget):
            control = self.random.choice(controls)
            if isinstance(control, QTabWidget):
                tabs = [tab for tab in range(control.count()) if control.isTabVisible(tab)]
                control.setCurrentIndex(self.random.choice(tabs))
            else:
                arrows = [Key.Key_Up, Key.Key_Down, Key.Key_Down]
                key = (
                    Key.Key_Space if isinstance(control, QCheckBox) else self.random.choice(arrows)
                )
                QTest.keyClick(control, key)
            return f"{type(control).__name__} {control.accessibleName()}"

    def click(self):
        views = visible(self.app.page, PlotView, PileBoard, QAbstractItemView)
        if views := [view for view in views if not view.inherits("QHeaderView")]:
            area = (view := self.random.choice(views)).viewport()
            place = QPoint(self.random.randrange(area.width()), self.random.randrange(90))
            QTest.mouseMove(area, place)
            QTest.mouseClick(area, LEFT, self.random.choice([PLAIN, PLAIN, CTRL]), place)
            QTest.mouseMove(self.app.window.sidebar)
            return view.accessibleName()

    def check(self):
        app, witness = self.app, self.witness
        app.settle()
        if app.page.title == "Map":  # slower parts wait for λ to come to rest
            QTest.qWait(230)
            app.settle()
        if app.page.title == "Enter" and app.page.showing_content:
            app.page.piles.refresh()  # back from any pile that was only being looked at
        app.document.store_settings()
        assert app.stored().participants == app.document.study.participants
        assert app.stored().cards == app.document.study.cards
        witness.window.open_file(app.document.file.path)
        witness.session.go_to(app.page.title)
        witness.settle()
        for _ in range(2):  # what is not kept in the study: the open tab, and a few lists' choices
            for kind in (QTabWidget, QComboBox, QCheckBox):
                pairs = zip(visible(app.page, kind), visible(witness.page, kind), strict=False)
                for ours, theirs in pairs:
                    if kind is QTabWidget:
                        theirs.setCurrentIndex(ours.currentIndex())
                    elif kind is QCheckBox:
                        theirs.setChecked(ours.isChecked())
                    elif (index := theirs.findText(ours.currentText())) >= 0:
                        theirs.setCurrentIndex(index)
                witness.settle()
        witness.document.select(app.document.selection)
        witness.settle()
        ours, theirs = shown(app.page), shown(witness.page)
        witness.document.file = None  # it must write nothing
        witness.document.history.clear()
        witness.session.close()
        for one, other in zip(ours, theirs, strict=False):
            assert equal(one[1], other[1]), f"{app.page.title} shows {one}, afresh {other}"
        assert len(ours) == len(theirs), (ours[len(theirs) :], theirs[len(ours) :])


def shake(folder, seed, steps):
    """Gives how many widgets were left behind."""
    before, shaker = len(QApplication.allWidgets()), Shaker(folder, seed)
    try:
        shaker.run(steps)
    except BaseException as error:
        error.add_note(f"Seed {seed}, after:\n" + "\n".join(shaker.log[-10:]))
        raise
    finally:
        shaker.close()
    del shaker
    gc.collect()
    Driver.settle()
    return len(QApplication.allWidgets()) - before


def main(seeds=20, steps=100, first=0):
    faults = []
    sys.excepthook = lambda *fault: faults.append(traceback.print_exception(*fault))
    for seed in range(first, first + seeds):
        with tempfile.TemporaryDirectory() as folder:
            os.environ["PILEWISE_HOME"] = folder
            try:
                leaked = shake(Path(folder), seed, steps)
            except Exception as error:
                sys.excepthook(type(error), error, error.__traceback__)
                continue
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        print(f"Seed {seed}: {leaked} widgets left, {pages >> 8} MB", flush=True)
    return len(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
