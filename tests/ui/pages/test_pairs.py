import csv

import numpy as np
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from engine.figures.pictures import SHADES
from tests.support.studies import beer_with_gaps
from ui.widgets.panel import Panel


def inspected(app):
    return "\n".join(label.text() for label in app.window.inspector.widget().findChildren(QLabel))


def test_a_cell_tells_who_put_the_pair_together(app):
    heatmap = app.open(beer_with_gaps(), "Pairs").heatmap
    cell = heatmap.mapFromScene(heatmap.position_of("Affligen", "FruitDefendu"))
    QTest.mouseMove(heatmap.viewport(), cell)
    app.settle()
    assert app.page.readout.text().endswith("6 together, 2 apart, 2 unrecorded")
    app.click(heatmap, cell)
    assert app.document.selection.cards == ("Affligen", "FruitDefendu")
    assert "Apart (2)\nSubj9, Subj10\nUnrecorded (2)\nSubj3, Subj8" in inspected(app)


def test_the_views_and_the_keyboard(app):
    page = app.open(beer_with_gaps(), "Pairs")
    app.choose(page.order, "Deck")
    app.choose(page.view, "One participant")
    app.choose(page.participant, "Subj3")
    shades = page.heatmap.picture.shades
    assert shades[0].tolist() == [254, SHADES, 0, 254, 254, 0, SHADES, 0]
    app.choose(page.view, "Alike, disputed, unlike")
    assert set(np.unique(page.heatmap.picture.shades)) == {0, 127, 254}
    page.heatmap.setFocus()
    app.key(Qt.Key.Key_Right)
    assert app.document.selection.cards == ("Affligen", "Budweiser")
    app.key(Qt.Key.Key_Plus)
    assert page.heatmap.plot.vb.viewRect().width() < 8


def test_export_and_copy(app, beer):
    page = app.open(beer, "Pairs")
    app.choose(page.view, "Counts")
    actions = {action.text(): action for action in page.findChild(Panel).menu.actions()}
    app.chosen_path = app.folder / "counts.csv"
    actions["Save table…"].trigger()
    rows = list(csv.reader(app.chosen_path.read_text("utf-8-sig").splitlines()))
    assert rows[1] == ["Affligen", "10", "1", "1", "5", "6", "0", "8", "0"]
    actions["Copy table"].trigger()
    assert QApplication.clipboard().text().startswith("card\tAffligen")
    app.chosen_path = app.folder / "counts.png"

    def set_up(dialog):
        app.settle()
        plain = dialog.preview.pixmap().toImage()
        QTest.keyClicks(dialog.title, "Beers")
        app.click(dialog.greyscale)
        dialog.down.setValue(13)
        QTest.qWait(200)
        app.settle()
        assert dialog.preview.pixmap().toImage().allGray() and not plain.allGray()
        dialog.ok.click()

    app.on_dialog(set_up)
    actions["Save picture…"].trigger()
    saved = Image.open(app.chosen_path)
    assert saved.size == (1889, 1535)
    assert not np.ptp(np.asarray(saved)[..., :3], axis=2).any()
    app.chosen_path = app.folder / "typed.pdf"
    app.on_dialog(lambda dialog: dialog.ok.click())
    actions["Save picture…"].trigger()
    assert app.chosen_path.read_bytes().startswith(b"%PDF")
