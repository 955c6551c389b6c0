import io
import re
from dataclasses import replace

import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QPushButton

from engine.model.procedure import Procedure
from engine.model.study import Card, Participant, Study
from tests.support.driver import CTRL
from tests.support.people import described
from tests.support.small import study
from tests.support.studies import beer_study
from ui.flows import start
from ui.flows.printing.printer import PAPERS, code_128, print_pdf
from ui.flows.printing.sheets import SHEETS, SUBSETS
from ui.pages import PAGES
from ui.pages.study.page import CARDS, GALLERY, HISTORY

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
    page.tabs.setCurrentIndex(HISTORY)
    assert page.history.table()["what"].tolist()[0].startswith("Undid: Rename card Affligen")


def pages_in(pdf):
    return len(re.findall(rb"/Type /Page\b", pdf))


@pytest.mark.parametrize(("sheet", "pages"), list(zip(SHEETS, (3, 5, 2, 1), strict=False)))
def test_the_printed_sheets(app, sheet, pages):
    Image.new("RGB", (9, 9)).save(photo := io.BytesIO(), "JPEG")
    cards = (*map(Card, map(str, range(42))), Card("苹果", photo=photo.getvalue()))
    deck = Study("Title", cards, procedure=Procedure(kind="mixed", categories=("x",)))
    pdf = print_pdf(lambda printer: SHEETS[sheet](printer, deck), next(iter(PAPERS.values())))
    assert (pages_in(pdf), b"/Subtype /Image" in pdf) == (pages, pages > 2)


def test_printing_the_subsets_deals_them_once(app):
    app.open(replace(study(*map(Participant, "ABC")), procedure=Procedure(subset=4)))
    app.chosen_path, dealt = app.folder / "subsets.pdf", []
    for _ in range(2):
        app.on_dialog(
            lambda dialog: (app.choose(dialog.findChild(QComboBox), SUBSETS), dialog.ok.click())
        )
        start(app.session, "printing:print_sheets")
        dealt.append([row.sort.dealt for row in app.stored().rows])
    assert dealt[0] == dealt[1]
    assert sorted(card for cards in dealt[0] for card in cards) == list(app.stored().card)
    assert pages_in(app.chosen_path.read_bytes()) == 3


def test_a_roster_with_attributes_pastes_into_an_empty_table(app):
    page = app.open(study())
    page.tabs.setCurrentIndex(0)
    QApplication.clipboard().setText("code\tage\tsite\nA 1\t31\tnorth\n\nB 2\t\tsouth\n")
    page.participants.setFocus()
    app.on_dialog(press("Headings"))
    app.key(Key.Key_V, CTRL)
    assert {p.id: p.attributes for p in app.stored().participants} == {
        "A 1": {"age": "31", "site": "north"},
        "B 2": {"age": "", "site": "south"},
    }


def test_a_barcode_keeps_a_leading_99():
    start, nine, check, stop = "11010010000", "11100101100", "11001010000", "1100011101011"
    assert code_128("99") == start + nine + nine + check + stop


def test_a_sorted_and_searched_roster_edits_the_row_that_it_shows(app):
    study = described(beer_study(), "participants", age=[30, 9, 100, 4, 5, 6, 7, 8, 31, 32])
    view = app.open(study).participants
    header, age = view.horizontalHeader(), view.source.headings.index("age")
    for _ in range(2):
        app.click(header, QPoint(header.sectionViewportPosition(age) + 12, 8))
    assert [row.id for row in view.source.items[:2]] == ["Subj3", "Subj10"]
    QTest.keyClicks(view.search, "subj1")
    assert [row.id for row in view.source.items] == ["Subj10", "Subj1"]
    view.source.setData(view.source.index(0, age), "1")
    assert app.stored().participant["Subj10"].attributes["age"] == "1"
    assert [row.id for row in view.source.items] == ["Subj10", "Subj1"]
    assert list(app.stored().participant) == list(study.participant)


def test_cards_are_called_by_an_attribute_on_every_page(app):
    page = app.open(described(beer_study(), "cards", name=[*"abcdef", "a", ""]))
    app.show_tab(page.tabs.widget(CARDS))
    app.click_row(page.cards, 1, 1)
    app.choose(page.naming, "name")
    assert app.stored().naming == "name" and app.document.selection.cards == ("b",)
    app.show_tab(page.tabs.widget(GALLERY))
    QTest.keyClicks(page.search, "eku")
    assert page.gallery.names == [app.stored().card_names["EKU28"]]
    names = set(app.stored().card_names.values())
    assert set(app.visit("Pairs").heatmap.picture.names) == names
    for entry in PAGES[1:]:
        assert app.visit(entry.name).showing_content or entry.name in (
            "Groups",
            "Categories",
            "Enter",
        )
