from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from engine.analysis.clusters.consensus import consensus
from engine.analysis.clusters.tree import ClusterOptions
from engine.examples.simulation import simulate
from engine.model.edits import leave_out
from engine.model.piles import Piles
from engine.model.settings import options_of
from tests.support.driver import CTRL, LEFT, PLAIN
from tests.support.studies import DEGENERATE, beer_study, two_decks


def at(view, x, y):
    return view.mapFromScene(view.plot.vb.mapViewToScene(QPointF(x, y)))


def headings(page):
    return [item for item in page.gallery.source.items if not item.card]


def stored_options(app):
    app.document.store_settings()
    return options_of(app.stored(), ClusterOptions)


def test_dragging_the_cut_changes_the_clusters_and_is_kept(app):
    page = app.open(beer_study(), "Clusters")
    view, wanted = page.tree_view, page.tree.height_for(7)
    start, end = at(view, view.picture.cut, 4), at(view, wanted, 4)
    for step, point in enumerate((start, (start + end) / 2, end)):
        QTest.qWait(20)  # pyqtgraph drops moves that come faster than it draws
        QTest.mouseMove(view.viewport(), point)
        if not step:
            QTest.mousePress(view.viewport(), LEFT, PLAIN, point)
    QTest.mouseRelease(view.viewport(), LEFT, PLAIN, end)
    assert page.count.value() == len(view.picture.bands) == page.tree.count_at(wanted) > 5
    assert stored_options(app).clusters == page.count.value()
    app.press("Best cut")
    assert (stored_options(app).clusters, page.count.value()) == (0, 5)


def test_the_keys_reach_every_cut_and_select(app):
    page = app.open(beer_study(), "Clusters")
    page.tree_view.setFocus()
    for _ in range(8):
        app.key(Qt.Key.Key_Right)
    counts = {page.count.value()}
    for _ in range(8):
        app.key(Qt.Key.Key_Left)
        counts.add(page.count.value())
    assert counts == {page.tree.count_at(height) for height in (0, *page.tree.heights)}
    app.key(Qt.Key.Key_Down)
    assert app.document.selection.cards == page.tree_view.picture.names[:1]
    app.key(Qt.Key.Key_Return)
    assert app.document.selection.title == "Cluster 1"


def test_linkage_changes_the_tree(app):
    page = app.open(beer_study(), "Clusters")
    app.choose(page.linkage, "Ward")
    assert page.tree.linkage == stored_options(app).linkage == "ward"


def test_every_name_of_a_large_deck_can_be_read(app):
    page = app.open(simulate(356, 4).piles, "Clusters")
    app.press("Show every name")
    view = page.tree_view
    top, bottom = view.plot.vb.viewRange()[1]
    assert view.plot.vb.height() / (bottom - top) >= view.fontMetrics().height()
    QTest.keyClick(view.scroll_bar, Qt.Key.Key_End)
    assert view.plot.vb.viewRange()[1][1] == pytest.approx(356)


def test_the_consensus_follows_the_choice_of_cards(app):
    page = app.open(beer_study(), "Clusters")
    found = consensus(app.document.piles)
    assert len(headings(page)) == found.count
    assert "stable" in headings(page)[0].text
    app.click_row(page.gallery, 0)
    assert sorted(app.document.selection.cards) == sorted(found.members(0))
    app.document.apply("Leave out", leave_out(app.document.study, "cards", ["EKU28"], "odd"))
    assert not page.gallery.isVisible()
    app.settle()
    shown = [item.text for item in page.gallery.source.items if item.card]
    assert sorted(shown) == sorted(page.tree_view.picture.names) == sorted(app.document.piles.cards)


def test_merging_spellings(app):
    labels = [["veg", "<b>"], ["vegetables", "<b>"], ["veg", "<b>"]]
    piles = Piles.from_codes(np.tile([[0], [0], [1], [1]], 3), labels=labels)
    page = app.open(replace(piles.to_study(), title="Food"), "Clusters")
    assert headings(page)[0].labels == "veg (2), vegetables (1)"

    def merge(dialog):
        QTest.keyClicks(dialog.search, "veg")
        app.click_row(dialog.table, 0)
        app.click_row(dialog.table, 1, modifier=CTRL)
        app.press("Merge", dialog)
        app.press("Done", dialog)

    app.on_dialog(merge)
    app.press("Merge labels…")
    assert [heading.labels for heading in headings(page)] == ["veg (3)", "<b> (3)"]
    assert ("vegetables", "veg") in app.stored().merged_labels
    app.key(Qt.Key.Key_Z, CTRL)
    assert headings(page)[0].labels == "veg (2), vegetables (1)"
    assert app.stored().merged_labels == ()


def test_degenerate_studies_show_a_result_or_a_reason(app):
    for number, codes in enumerate(list(DEGENERATE.values())[::2]):
        page = app.open(Piles.from_codes(codes), "Clusters", f"{number}.pilewise")
        if page.showing_content:
            assert "mean adjusted Rand" in page.summary.text()
            assert not page.grab().isNull()
        else:
            assert page.empty.text().endswith(".")


def test_separate_decks_are_shown_one_at_a_time_on_every_page(app):
    page = app.open(two_decks(), "Clusters")
    assert "2 separate decks" in page.messages.text
    assert len(page.tree_view.picture.names) == 12
    app.press("Show deck 2")
    assert "5 of 11 sorts and 9 of 21 cards: only deck 2" in page.filter_bar.label.text()
    assert not app.visit("Pairs").heatmap.picture.has_unrecorded
    assert len(app.page.heatmap.picture.names) == 9
    menu = app.page.filter_bar.button.menu()
    menu.aboutToShow.emit()
    assert [action.isChecked() for action in menu.actions()[:2]] == [False, True]
    menu.actions()[0].trigger()
    assert len(app.visit("Map").scatter.picture.names) == 12
