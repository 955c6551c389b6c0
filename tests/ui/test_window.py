import sys
import threading
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QComboBox,
    QLabel,
    QListView,
    QPushButton,
    QSlider,
    QTableView,
    QTabWidget,
    QWidget,
)

from engine.analysis.clusters.tree import ClusterOptions
from engine.analysis.maps.mca import MapOptions
from engine.analysis.vectors.ranking import rank_vectors
from engine.examples.faces import draw_face
from engine.examples.studies import simulated_library
from engine.model import edits
from engine.model.piles import Piles
from engine.model.progress import Cancelled
from engine.store.backups import list_backups
from engine.store.folders import data_folder
from engine.store.study_file import StudyFile
from tests.support.driver import CTRL
from tests.support.studies import DEGENERATE, REFERENCE_NAMES, beer_study, reference, shared
from ui.pages import PAGES
from ui.system.application import catch_faults
from ui.system.tasks import Runner
from ui.tables.pile_board import PileBoard, Spot
from ui.widgets import dialogs
from ui.widgets.photos import CardView


@pytest.mark.parametrize("name", DEGENERATE)
def test_every_page_shows_a_degenerate_study_or_explains(app, name):
    app.open(Piles.from_codes(DEGENERATE[name]))
    for entry in PAGES[1:]:
        page = app.visit(entry.name)
        assert page.showing_content or page.empty.text() not in ("", "Working…"), entry.name


def test_an_example_asks_for_a_file_at_its_first_edit(app):
    app.press("Beer")
    assert app.document.file is None
    app.document.apply("Rename", edits.rename(app.document.study, "cards", "EKU28", "x"))
    app.settle()
    assert "NOT SAVED" in app.window.messages.text
    app.on_dialog(lambda box: box.reject())
    assert not app.window.close()
    app.chosen_path = app.folder / "beer.pilewise"
    app.press("Save as…")
    assert "x" in app.stored().card
    assert app.visit("Welcome").recent.item(0).text().startswith("beer")


def test_the_simulated_example_says_that_it_is(app):
    app.press("Simulated faces")
    piles = app.document.piles
    assert (piles.n, piles.m, (~piles.recorded).sum()) == (356, 25, 22)
    assert app.window.windowTitle().startswith("Simulated")
    assert all(card.photo for card in app.document.study.cards)


def test_a_damaged_file_leaves_the_open_study_open(app):
    app.open(beer_study())
    (path := app.folder / "bad.pilewise").write_bytes(b"nonsense")
    app.window.open_file(path)
    assert "not a Pilewise study" in app.window.messages.text
    assert app.document.study == beer_study()


def test_options_are_kept_in_the_study_and_are_no_undo_step(app):
    app.open(beer_study())
    app.document.set_options(MapOptions(lam=0.5))
    app.window.open_file(app.document.file.path)
    assert app.document.options(MapOptions).lam == 0.5
    assert app.document.history == []


def test_a_fault_is_logged_and_the_study_stays_usable(app, monkeypatch):
    app.open(beer_study())
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    catch_faults(lambda message: app.window.report(message, True))
    app.window.menuBar().addAction("Fault", lambda: 1 / 0).trigger()
    assert "Your saved work is safe" in app.window.messages.text
    assert "ZeroDivisionError" in (data_folder() / "pilewise.log").read_text()
    assert app.visit("Pairs").showing_content


def test_a_newer_request_cancels_the_older(app):
    runner, results, go = Runner(app.window), [], threading.Event()
    runner.run(lambda _: go.wait() and "old", results.append, results.append)
    runner.run(lambda _: "skipped", results.append, results.append)
    runner.run(lambda _: "new", results.append, results.append)
    go.set()
    app.settle()
    assert results == ["new"]


def test_a_long_wait_can_be_cancelled(app):
    def endless(progress):
        while True:
            progress(0.5)
            threading.Event().wait(0.005)

    app.on_dialog(lambda dialog: dialog.findChild(QPushButton).click(), progress=True)
    with pytest.raises(Cancelled):
        dialogs.wait_for(app.window, "Waiting…", endless)
    app.settle()


def test_f1_opens_the_manual_at_the_current_page(app):
    app.open(beer_study())
    for entry in PAGES:
        app.window.activateWindow()
        app.visit(entry.name)
        app.key(Qt.Key.Key_F1)
        assert app.window.manual.browser.source().fileName() == f"{entry.key}.md"
        assert len(app.window.manual.browser.toPlainText()) > 200
        app.window.manual.close()


@pytest.mark.parametrize("name", REFERENCE_NAMES)
def test_a_real_study_shows_the_numbers_of_r(app, name):
    piles, results = reference(name)
    app.on_dialog(lambda dialog: dialog.ok.click())
    app.window.open_file(shared(f"reference/{name}.csv"))
    pairs = app.visit("Pairs")
    app.choose(pairs.view, "Counts")
    app.choose(pairs.order, "Deck")
    picture, counts = pairs.heatmap.picture, np.array(results["cooccurrence"])
    assert np.abs(picture.shades - np.minimum(1, counts / picture.scale.high) * 254).max() <= 0.501
    assert picture.number(0, 2) == str(counts[0, 2])
    assert app.visit("Vectors").list.table().equals(rank_vectors(piles).table())
    expected = np.array(results["mca"]["row_coordinates"])[:, :2]
    assert np.abs(app.visit("Map").scatter.picture.points) == pytest.approx(
        np.abs(expected), abs=1e-6
    )


def test_a_new_study_never_replaces_the_open_one_and_backs_up_any_other(app):
    app.open(beer_study(), name="old.pilewise")
    app.chosen_path = app.document.file.path
    app.key(Qt.Key.Key_N, CTRL)
    assert "is the open study itself" in app.window.messages.text
    app.session.close()
    app.key(Qt.Key.Key_N, CTRL)
    (backup,) = list_backups()
    assert (app.stored().cards, StudyFile.open(backup.path).study) == ((), beer_study())


def test_a_page_that_fails_as_it_shows_does_not_bring_the_window_down(app, monkeypatch):
    app.open(beer_study())
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    catch_faults(lambda message: app.window.report(message, True))
    monkeypatch.setattr("ui.pages.enter.EnterPage.refresh", lambda _: 1 / 0)
    app.visit("Enter")
    assert "Something went wrong" in app.window.messages.text
    assert app.visit("Pairs").showing_content


@pytest.mark.parametrize("name", [entry.name for entry in PAGES])
def test_tab_reaches_every_control_and_each_has_a_name(app, name):
    app.open(simulated_library())
    page, reached = app.visit(name), set()
    for _ in range(60):
        app.key(Qt.Key.Key_Tab)
        reached.add(app.window.focusWidget())
    kinds = (QPushButton, QCheckBox, QComboBox, QAbstractSpinBox, QSlider, QListView, QTableView)
    controls = [w for w in page.findChildren(QWidget) if isinstance(w, kinds) and w.isVisible()]
    assert controls
    for control in (control for control in controls if control.isEnabled()):
        assert control in reached
        assert control.accessibleName() or control.text()


def test_every_page_has_a_shortcut_that_works_from_every_page(app):
    app.open(beer_study())
    for here, there in product(PAGES, PAGES[1::5]):
        for entry in (here, there):
            combination = QKeySequence(entry.shortcut)[0]
            app.key(combination.key(), combination.keyboardModifiers())
            assert app.window.sidebar.entry is entry


def test_the_inspector_takes_room_only_for_what_is_selected(app):
    page = app.open(simulated_library(), "Clusters")
    width = page.width()
    app.click_spot(page.board, Spot(0, 0))
    inspector = app.window.inspector
    assert page.width() < width
    assert any("Its piles were called" in each.text() for each in inspector.findChildren(QLabel))
    app.press("Close")
    assert page.width() == width
    app.click_spot(page.board, Spot(1))
    (board,) = inspector.findChildren(PileBoard)
    assert board.picture.piles[0].cards[0].name == page.board.picture.piles[1].cards[0].name
    app.document.change_options(ClusterOptions, seed=2)  # its pile 2 may now be other cards
    app.settle()
    assert not inspector.isVisible()


def test_a_message_moves_nothing_above_it(app):
    page = app.open(beer_study())
    before = page.participants.mapTo(app.window, QPoint())
    app.window.report("A failure", True)
    app.document.apply("Out", edits.leave_out(app.document.study, "cards", ["EKU28"], "odd"))
    app.settle()
    assert page.messages.isVisible()
    assert page.participants.mapTo(app.window, QPoint()) == before


@pytest.mark.parametrize("locale", ["de_DE", "en_GB"])
@pytest.mark.parametrize("typed", ["0.1", "0,1"])
def test_a_number_box_takes_either_decimal_mark(app, locale, typed):
    box = app.open(beer_study(), "Map").lam.box
    box.setLocale(QLocale(locale))
    box.setFocus()
    box.selectAll()
    app.type(typed)
    assert app.document.options(MapOptions).lam == 0.1


def test_photos_grow_with_the_window_and_enlarge(app):
    study, sides = beer_study(), []
    study = edits.attach_photos(study, dict.fromkeys(study.card, draw_face(np.zeros(8))))
    page = app.open(study, "Vectors")
    for size in ((1366, 720), (1920, 1080)):
        app.window.resize(*size)
        app.settle()
        sides.append(page.list.iconSize().width())
    assert sides[0] >= 44 and sides[1] > 1.6 * sides[0]
    app.document.select_cards("EKU28")
    app.settle()
    app.click(app.window.inspector.findChild(CardView))
    large = QApplication.activePopupWidget()
    assert large.height() > 800
    app.click(large)
    assert not QApplication.activePopupWidget()


def test_the_manual_is_searched_and_opens_at_the_passage(app):
    app.window.open_manual("index")
    manual = app.window.manual
    QTest.keyClicks(manual.search, "Greyscale dashes")
    QTest.keyClick(manual.search, Qt.Key.Key_Return)
    assert manual.browser.source().fileName() == "report.md"
    assert manual.browser.textCursor().selectedText().startswith("Saving shows a preview")
    manual.close()


def test_undo_and_redo_walk_a_list_that_each_edit_cuts_short(app):
    app.open(beer_study())
    random, titles, place = np.random.default_rng(3), [app.document.study.title], 0
    for step, deed in enumerate(random.choice(["edit", "undo", "undo", "redo", "redo"], 60)):
        if deed == "edit":
            app.document.apply("Retitle", replace(app.document.study, title=f"T{step}"))
            titles[(place := place + 1) :] = [f"T{step}"]
        else:
            getattr(app.window.menus, deed).trigger()
            place = min(max(0, place + (1 if deed == "redo" else -1)), len(titles) - 1)
        assert app.stored().title == titles[place]
        assert app.window.menus.redo.isEnabled() == (place < len(titles) - 1)


def test_users_text_is_markup_on_no_page(app):
    study = simulated_library()
    for roster in ("cards", "participants"):
        texts = {m.id: f"<b>{n % 2}" for n, m in enumerate(edits.members(study, roster))}
        study = edits.with_attribute(study, roster, "<b>kind", texts)
    app.open(replace(study, title="<b>", note="<b>", naming="<b>kind"))
    app.document.select_cards(app.document.piles.cards[0])
    for entry in PAGES[1:]:
        for tabs in [None, *app.visit(entry.name).findChildren(QTabWidget)]:
            for index in range(tabs.count() if tabs else 0):
                tabs.setCurrentIndex(index)
                app.settle()
            marked = {each for each in app.window.findChildren(QLabel) if "<b>" in each.text()}
            assert {each.textFormat() for each in marked} <= {Qt.TextFormat.PlainText}
    assert "<b>" in app.visit("Map").answer.text()
    assert not any("<b>" in each.toolTip() for each in app.window.findChildren(QWidget))
