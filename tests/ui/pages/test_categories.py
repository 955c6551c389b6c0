import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.examples.studies import simulated_library
from engine.model.piles import Piles
from tests.support.driver import CTRL
from tests.support.studies import agreeing_piles


def test_the_table_and_its_views_select_cards(app):
    page = app.open(simulated_library(), "Categories")
    picture = page.heatmap.picture
    assert picture.number(0, 0) == f"{100 * page.result.shares[picture.order[0], 0]:.0f}"
    app.choose(page.figures, "Counts")
    assert page.heatmap.picture.number(0, 0) == str(page.result.counts[picture.order[0], 0])
    app.click(
        page.heatmap, page.heatmap.position_of(picture.names[2], picture.columns[0]).toPoint()
    )
    assert app.document.selection.cards == picture.names[2:3]
    app.show_tab(page.tabs.widget(2))
    app.click_row(page.categories, 0)
    assert app.document.selection.title == page.categories.table().category.iloc[0]


def test_merging_by_hand_and_undoing(app):
    labels = [["veg", "<b>"], ["vegetables", "<b>"], ["veg", "<b>"]]
    page = app.open(Piles.from_codes(np.tile([[0], [0], [1], [1]], 3), labels=labels), "Categories")
    tab = app.show_tab(page.merging)
    QTest.keyClicks(tab.search, "veg")
    app.click_row(tab.table, 0)
    app.click_row(tab.table, 1, modifier=CTRL)
    app.press("Merge")
    assert sorted(page.result.names) == ["<b>", "veg"]
    assert ("vegetables", "veg") in app.stored().merged_labels
    app.key(Qt.Key.Key_Z, CTRL)
    assert len(page.result.names) == 3 and app.stored().merged_labels == ()


def test_all_the_suggestions_can_be_taken_at_once(app):
    page = app.open(simulated_library(), "Categories")
    tab = app.show_tab(page.merging)
    app.click_row(tab.suggestions, 0)
    assert "in common" in tab.compared.text()
    app.key(Qt.Key.Key_A, CTRL)
    app.press("Merge the selected")
    assert sorted(page.result.names) == ["Borrowing", "Children", "Events", "Research", "Visiting"]


def test_numbered_piles_are_counted_once_the_user_says_so(app):
    piles = Piles.from_codes(agreeing_piles(12, 6).codes, labels=["1234"] * 6)
    page = app.open(piles, "Categories")
    app.press("They are categories")
    assert sorted(page.result.names) == list("1234")
