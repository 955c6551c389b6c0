from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from engine.analysis.search.all_splits import SearchOptions, search_splits
from engine.examples.faces import draw_face
from engine.examples.simulation import simulate
from engine.model import edits
from engine.model.piles import Piles
from tests.support.driver import CTRL, LEFT
from tests.support.studies import DEGENERATE, random_piles


def ids(table):
    return table.table().ID.tolist()


def enter(app, box, number):
    box.setFocus()
    box.selectAll()
    app.type(str(number))
    app.settle()


def every_split(app, piles):
    page = app.open(piles, "Vectors")
    QTest.keyClick(page.tabs.tabBar(), Qt.Key.Key_Right)
    app.settle()
    return page.every


def test_the_list_is_ranked_sorted_filtered_and_pooled(app, beer):
    page = app.open(beer, "Vectors")
    assert ids(page.list) == ["182", "361", "181", "158"]
    header = page.list.horizontalHeader()
    page.list.scrollTo(page.list.model().index(0, page.list.source.names.index("ID")))
    app.click(
        header, QPoint(header.sectionViewportPosition(page.list.source.names.index("ID")) + 15, 8)
    )
    assert ids(page.list) == ["158", "181", "182", "361"]
    app.choose(page.pool, "Pairs that halve the people")
    assert page.list.table().support.tolist() == pytest.approx([0.72, 0.68, 0.76, 0.72])
    enter(app, page.balance, 1)
    everything = len(ids(page.list))
    app.choose(page.card, "EKU28")
    assert 0 < len(ids(page.list)) < 8 < everything


def test_one_vector_shows_its_pairs_and_two_are_compared(app, beer):
    page = app.open(beer, "Vectors")
    app.press("Best (Max)")
    (split,) = app.document.selection.splits
    first, second = page.detail.pairs.table().iloc[0, :2]
    apart = beer.codes[beer.row[first]] != beer.codes[beer.row[second]]
    assert np.array_equal(apart, split.bits(beer.participants))
    app.click_row(page.list, 3, modifier=CTRL)
    assert "Ddist" in page.detail.figures.text()
    assert page.detail.contingency.isVisible()
    app.press("Worst (Min)")
    assert page.list.selected_rows() == [3]

    app.visit("Pairs")
    app.document.select_cards(first, second)
    app.visit("Vectors")
    assert page.list.selected_rows() == [0]


def test_every_split_lists_the_best_and_worst_within_sizes(app, beer):
    every = every_split(app, beer)
    assert ids(every.splits)[:4] == ["182", "361", "150", "151"]
    assert every.splits.table().vector[0] == "observed"
    app.click_row(every.splits, 2)
    assert "2 of the 511 splits" in every.standing.text()
    assert "correlation" in every.standing.text()
    assert every.chart.picture.marks[0][0] == pytest.approx(0.437333, abs=1e-6)
    for box, number in ((every.top, 7), (every.fewest, 3), (every.most, 4)):
        enter(app, box, number)
    app.choose(every.end, "Worst")
    expected = search_splits(beer, options=SearchOptions(7, 3, 4)).worst
    assert ids(every.splits) == expected.table().ID.tolist()
    assert every.loyalty.table().equals(expected.loyalty_table())


def test_subdividing_searches_one_class_and_its_split_reaches_the_rules(app):
    piles = simulate(40, 18).piles
    every, ones = every_split(app, piles), search_splits(piles).best.bits[0]
    before = ids(every.splits)
    app.press("Subdivide class 1")
    inner = search_splits(piles.subset(columns=ones)).best
    assert ids(every.splits) == inner.table().ID.tolist()
    app.press("Check on Rules")
    assert app.page.accuracy[0].checked.check.piles.participants == inner.piles.participants
    app.visit("Vectors")
    app.press("Back")
    assert ids(every.splits) == before


def test_both_tabs_follow_an_edit(app, beer):
    every = every_split(app, beer)
    out = edits.leave_out(app.document.study, "participants", beer.participants[:2], "odd")
    app.document.apply("Leave out", out)
    app.settle()
    assert "of the 127 splits" in every.standing.text()
    QTest.keyClick(app.page.tabs.tabBar(), Qt.Key.Key_Left)
    app.settle()
    assert app.page.list.ranking.vectors.m == 8


def test_a_study_without_candidates_points_to_a_search_that_says_best_found(app):
    page = app.open(random_piles(20, 70, unrecorded=0.5), "Vectors")
    app.press("Search all splits")
    assert "come from a search" in page.every.notes.text
    assert app.document.piles.m == len(page.every.loyalty.table())


def test_a_long_search_is_cancelled_and_the_list_is_still_there(app, qtbot):
    page = app.open(random_piles(10, 32), "Vectors")
    page.tabs.setCurrentWidget(page.every)
    qtbot.waitUntil(page.progress.isVisible)
    QTest.mouseClick(page.progress.cancel_button, LEFT)
    app.settle(2)
    assert "Cancelled" in page.every.area.message.text()
    QTest.keyClick(page.tabs.tabBar(), Qt.Key.Key_Left)
    app.settle()
    assert page.list.isVisible()


@pytest.mark.parametrize("name", ["one participant", "nothing recorded", "two cards"])
def test_degenerate_studies_get_a_list_or_an_explanation(app, name):
    every = every_split(app, Piles.from_codes(DEGENERATE[name]))
    assert "at least 2" in every.area.message.text() or "splits has more" in every.standing.text()


def test_it_opens_on_max_with_the_faces_of_a_pair_in_each_row(app, beer):
    study, photo = beer.to_study(), draw_face(np.zeros(8))
    cards = tuple(replace(card, photo=photo) for card in study.cards)
    page = app.open(replace(study, cards=cards), "Vectors")
    assert page.list.selected_rows() == [0]
    cells = [page.list.model().index(0, column) for column in (1, 2)]
    assert [cell.data() for cell in cells] == page.detail.pairs.table().iloc[0, :2].tolist()
    assert all(cell.data(Qt.ItemDataRole.DecorationRole).width() for cell in cells)
    assert "15 distinct vectors: 4 balanced, and 0 whose inverse" in page.counts.text()


def test_every_split_numbers_the_classes_as_the_selected_vector_does(app, beer):
    page = app.open(beer, "Vectors")
    app.press("Best (Max)")
    (split,) = app.document.selection.splits
    page.tabs.setCurrentWidget(page.every)
    app.settle()
    table = page.every.loyalty.table()
    assert set(table.participant[table["class"] == 0]) == set(split.zeros)
    assert "the other way round" in page.every.standing.text()
