import re

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton

from tests.support.driver import CTRL
from tests.support.studies import beer_study
from ui.flows import start
from ui.sheets import PAPERS, SHEETS, code_128, print_pdf, scannable

Key = Qt.Key


def answer(text):
    def step(dialog):
        QTest.keyClicks(dialog.findChild(QLineEdit), text)
        QTest.keyClick(dialog, Key.Key_Return)

    return step


def press(text):
    return lambda box: next(b for b in box.findChildren(QPushButton) if b.text() == text).click()


def test_a_new_study_from_a_range_gets_its_photos_later(app):
    app.chosen_path = app.folder / "new"
    app.press("New study")
    app.on_dialog(answer("001 to 003"))
    app.press("From a range of numbers…")
    for name in ("2", "other"):
        Image.new("RGB", (9, 9)).save(app.folder / f"{name}.png")
    (app.folder / "003.jpg").write_text("damaged")
    app.on_dialog(press("Skip these"))
    start(app.session, "deck:add_photo_folder", app.folder)
    assert app.document.file.path.name == "new.pilewise"
    assert [(c.id, bool(c.photo)) for c in app.stored().cards] == [
        ("001", False),
        ("002", True),
        ("003", False),
    ]
    assert "003.jpg" in app.window.messages.text


def test_renaming_pasting_and_removing_are_undone_one_by_one(app):
    page = app.open(beer_study())
    page.tabs.setCurrentIndex(1)
    app.click_row(page.cards, 0, 1)
    app.key(Key.Key_F2)
    app.type("<b>Abbey")
    app.settle()
    assert "<b>Abbey" in app.stored().rows[0].sort.piles[0].cards
    QApplication.clipboard().setText("beer\tcountry\nKillian\tIreland\nEKU28\tGermany\n")
    app.key(Key.Key_V, CTRL)
    assert app.stored().card["EKU28"].attributes == {"country": "Germany"}
    app.click_row(page.cards, 3, 1)
    app.on_dialog(press("Remove"))
    app.press("Remove")
    assert "Killian" not in app.stored().card
    for _ in range(3):
        app.key(Key.Key_Z, CTRL)
    assert app.stored() == beer_study()
    page.tabs.setCurrentIndex(2)
    assert page.history.table()["what"].tolist()[0].startswith("Undid: Rename card Affligen")


@pytest.mark.parametrize(("sheet", "pages"), list(zip(SHEETS, (3, 1, 1), strict=True)))
def test_the_printed_sheets(app, sheet, pages):
    a4 = next(iter(PAPERS.values()))
    pdf = print_pdf(sheet, a4, "Title", [*map(str, range(42)), "苹果"])
    assert len(re.findall(rb"/Type /Page\b", pdf)) == pages
    assert [scannable(text, a4) for text in ("0011a", "苹果", "x" * 60)] == [True, False, False]


def test_a_barcode_keeps_a_leading_99():
    start, nine, check, stop = "11010010000", "11100101100", "11001010000", "1100011101011"
    assert code_128("99") == start + nine + nine + check + stop
