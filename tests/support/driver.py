"""Driving the real window with real events."""

from itertools import product

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from app.self_test.window import settle
from engine.model.piles import Piles
from engine.store.study_file import StudyFile
from ui.frame.main_window import MainWindow
from ui.system import tasks
from ui.system.application import make_application

LEFT = Qt.MouseButton.LeftButton
CTRL = Qt.KeyboardModifier.ControlModifier
PLAIN = Qt.KeyboardModifier.NoModifier


def caption(button):
    """Without its mnemonic or its shortcut."""
    return button.text().replace("&", "").partition("  (")[0]


def hold_key(widget, key, modifier=PLAIN):
    """As X11 sends it: each release has the time of the next press, and none is marked."""
    up, down = QEvent.Type.KeyRelease, QEvent.Type.KeyPress
    for time, kind in [(1000, down), *product(range(1600, 3000, 300), (up, down))]:
        (event := QKeyEvent(kind, key, modifier)).setTimestamp(time)
        QApplication.sendEvent(widget, event)


class Driver:
    def __init__(self, folder=None):
        make_application()
        self.folder, self.chosen_path = folder, None
        self.window = MainWindow()
        self.window.resize(1366, 720)
        self.window.show()
        self.window.activateWindow()
        self.session = self.window.session
        QApplication.processEvents()

    @property
    def document(self):
        return self.session.document

    @property
    def page(self):
        return self.window.page

    def open(self, study, page="Study", name="study.pilewise"):
        """Store a study, or a piles matrix, in a file; open it; and give the page."""
        study = study.to_study() if isinstance(study, Piles) else study
        StudyFile.create(self.folder / name, study)
        self.window.open_file(self.folder / name)
        return self.visit(page)

    def stored(self):
        return StudyFile.open(self.document.file.path).study

    def visit(self, name):
        sidebar = self.window.sidebar
        (item,) = sidebar.findItems(name, Qt.MatchFlag.MatchExactly)
        QTest.mouseClick(sidebar.viewport(), LEFT, PLAIN, sidebar.visualItemRect(item).center())
        self.settle()
        return self.page

    settle = staticmethod(settle)

    def click(self, widget, position=None, modifier=PLAIN):
        target = widget.viewport() if hasattr(widget, "viewport") else widget
        if position is None:  # a check box only answers over its mark and text
            position = target.rect().center()
            position.setX(min(position.x(), 10))
        QTest.mouseClick(target, LEFT, modifier, position)
        self.settle()

    def click_row(self, view, row, column=0, modifier=PLAIN):
        index = view.model().index(row, column)
        view.scrollTo(index)
        self.click(view, view.visualRect(index).center(), modifier)

    def show_tab(self, view):
        tabs = view.parent().parent()
        self.click(tabs.tabBar(), tabs.tabBar().tabRect(tabs.indexOf(view)).center())
        return view

    def click_spot(self, board, spot, modifier=PLAIN):
        board.scroll_to(spot)
        self.click(board, board.rect_of(spot).center().toPoint(), modifier)

    def press(self, text, within=None):
        """Click the visible button with this text."""
        buttons = (within or self.window).findChildren(QAbstractButton)
        self.click(next(b for b in buttons if b.isVisible() and caption(b) == text))

    def choose(self, box, text):
        """Walk a combo box to an item with the arrow keys."""
        wanted = box.findText(text)
        assert wanted >= 0, text
        for _ in range(abs(box.currentIndex() - wanted)):
            QTest.keyClick(box, Qt.Key.Key_Down if box.currentIndex() < wanted else Qt.Key.Key_Up)
        self.settle()

    def key(self, key, modifier=PLAIN):
        """To whichever widget has the focus, as a keyboard would."""
        QTest.keyClick(self._focus(), key, modifier)
        self.settle()

    def type(self, *lines):
        """Each line and Enter, with no pause."""
        for line in lines:
            for letter in line:
                QTest.keyClick(self._focus(), letter)
            QTest.keyClick(self._focus(), Qt.Key.Key_Return)

    def finish_sort(self):
        """And agree with the number of piles, if it gets that far."""
        self.key(Qt.Key.Key_Return, CTRL)
        if "on the table?" in self.page.status.label.text():
            self.key(Qt.Key.Key_Return, CTRL)

    def on_dialog(self, *steps, progress=False, besides=None):
        """Call each step with the next modal dialog that opens. A step must close its dialog."""
        timer, waiting = QTimer(self.window, interval=5), list(steps)

        def check():
            dialog = QApplication.activeModalWidget()
            if dialog and dialog is not besides and dialog.inherits("QProgressDialog") == progress:
                step = waiting.pop(0)
                timer.stop()
                if waiting:
                    self.on_dialog(*waiting, besides=dialog)
                try:
                    step(dialog)
                except BaseException:
                    dialog.reject()
                    raise

        timer.timeout.connect(check)
        timer.start()

    def close(self):
        if self.session.has_study:  # so that nothing asks about unsaved changes
            self.document.history.clear()
            if self.document.file and not self.document.file.path.exists():
                self.document.file = None
        self.window.close()
        tasks.stop_all()
        self.window.deleteLater()
        self.settle()

    def _focus(self):
        focused = QApplication.focusWidget()
        if not (focused and focused.isVisible()):  # offscreen, nothing hands it back after a dialog
            self.window.activateWindow()
            QApplication.processEvents()
        return QApplication.focusWidget() or self.window
