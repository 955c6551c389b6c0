from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from engine.analysis.agreement import edit_distance
from engine.analysis.maps.mca import MapOptions, map_cards
from engine.analysis.strategies.groups import StrategyOptions
from engine.examples.simulation import simulate
from engine.model import edits
from engine.model.piles import Piles
from engine.model.settings import options_of
from tests.support.studies import DEGENERATE, beer_study


def show_tab(app, page, tab):
    bar = page.tabs.tabBar()
    app.click(bar, bar.tabRect(page.tabs.indexOf(tab)).center())
    return tab


@pytest.fixture
def planted():
    return simulate(120, 16)


def test_groups_show_with_firmness_and_share_the_selection(app, planted):
    page = app.open(planted.piles, "Strategies")
    assert "2 distinct groups" in page.answer.text()
    assert page.count.currentText() == "Suggested (2)"
    tab = page.participants
    table = tab.table.table()
    strategy = planted.strategy[[planted.piles.column[name] for name in table["participant"]]]
    assert len(set(zip(table["group"], strategy, strict=True))) == 2
    assert table["firmness"].mean() > 0.9
    app.click_row(tab.table, 3)
    assert app.document.selection.participants == (table["participant"].iloc[3],)
    tab.scatter.setFocus()
    app.key(Qt.Key.Key_Right)
    (row,) = tab.table.selected_rows()
    assert row != 3 and app.document.selection.participants == (table["participant"].iloc[row],)


def test_one_group_is_said_plainly_and_more_can_be_asked_for(app):
    page = app.open(beer_study(), "Strategies")
    assert "no good reason for more than one group" in page.answer.text()
    assert not show_tab(app, page, page.group).pairs.isVisible()
    assert "BucklerHighland alone takes" in page.group.status.text()
    app.choose(page.count, "2")
    assert "You asked for 2 groups" in page.messages.text
    assert page.group.pairs.isVisible() and page.group.chosen.count() == 2
    app.document.store_settings()
    assert options_of(app.stored(), StrategyOptions).groups == 2
    assert show_tab(app, page, page.evidence).table.table()["groups"].tolist() == [2, 3]
    app.choose(page.count, "11")
    assert "at least 11 finished sorts" in page.empty.text() and not page.messages.text


def test_the_heatmap_shows_either_measure(app, planted):
    page = app.open(planted.piles, "Strategies")
    tab = show_tab(app, page, page.agreement)
    app.choose(tab.measure, "Edit distance")
    app.click(tab.heatmap, tab.heatmap.position_of("P01", "P02").toPoint())
    assert app.document.selection.participants == ("P01", "P02")
    moves = edit_distance(planted.piles).values[0, 1]
    assert tab.status.text() == f"P01 and P02: edit distance {moves:g}"


def test_a_group_has_its_own_map_and_pairs(app, planted):
    page = app.open(planted.piles, "Strategies")
    tab = show_tab(app, page, page.group)
    app.choose(tab.chosen, "Group 2 (8 participants)")
    app.click_row(tab.pairs, 0)
    assert app.document.selection.cards == tuple(tab.pairs.table().iloc[0, :2])
    app.press("Select its members")
    members = [planted.piles.column[name] for name in app.document.selection.participants]
    own = planted.piles.subset(columns=members)
    assert np.allclose(tab.scatter.picture.points, map_cards(own).coordinates)
    app.visit("Map").lam.box.setValue(1)
    app.visit("Strategies")
    assert np.allclose(tab.scatter.picture.points, map_cards(own, MapOptions(lam=1)).coordinates)


def test_no_tab_keeps_someone_who_was_left_out(app, planted):
    page = app.open(planted.piles, "Strategies")
    show_tab(app, page, page.agreement)
    study = app.document.study
    app.document.apply("Remove", replace(study, participants=study.participants[1:]))
    app.settle()
    assert "P01" not in page.agreement.heatmap.picture.names
    assert "P01" not in show_tab(app, page, page.participants).scatter.picture.names


@pytest.mark.parametrize("name", ["no participants", "identical sorts", "someone recorded nothing"])
def test_degenerate_studies(app, name):
    page = app.open(Piles.from_codes(DEGENERATE[name]), "Strategies")
    if page.showing_content:
        for tab in (page.agreement, page.group, page.evidence):
            assert show_tab(app, page, tab).body.isVisible()
    else:
        assert page.empty.text() == "There is no finished sort to analyse yet."


def test_an_attribute_colours_the_participants(app, beer):
    ages = {name: {"age": "young" if n < 3 else "old"} for n, name in enumerate(beer.participants)}
    study = edits.set_attributes(beer.to_study(), "participants", ages)
    tab = app.open(study, "Strategies").participants
    app.choose(tab.colour, "By age")
    key = dict(tab.scatter.picture.legend)
    assert tab.scatter.picture.colours == (key["young"],) * 3 + (key["old"],) * 7
