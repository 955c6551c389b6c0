from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from scipy.cluster.hierarchy import fcluster, linkage

from engine.analysis.maps.distatis import distatis
from engine.analysis.maps.mca import MapOptions, map_cards
from engine.analysis.maps.suggest_lambda import suggest_lambda
from engine.examples.faces import draw_face
from engine.examples.simulation import simulate
from engine.examples.studies import simulated_library
from engine.figures.map_layers import grouping_shown
from engine.model.edits import leave_out
from engine.model.piles import Piles
from engine.model.proposal import with_places
from engine.report.tables import result_tables
from tests.support.driver import LEFT, PLAIN
from tests.support.studies import (
    DEGENERATE,
    agreeing_piles,
    beer_study,
    random_piles,
    with_loners,
    with_sentences,
)
from ui.flows import start
from ui.pages.map import page as map_page


@pytest.fixture(autouse=True)
def no_rest(monkeypatch):
    monkeypatch.setattr(map_page, "REST_MS", 0)


def open_tab(app, name):
    if not app.page.details.isVisible():
        app.press("Details")
    bar = app.page.details.tabBar()
    app.click(bar, bar.tabRect([bar.tabText(k) for k in range(bar.count())].index(name)).center())


def test_dragging_redraws_live_without_flips_or_covered_labels(app):
    page = app.open(simulate(60, 15).piles, "Map")
    app.press("Details")
    slider, before = page.lam.slider, page.scatter.picture.points
    y = slider.height() // 2
    QTest.mousePress(slider, LEFT, PLAIN, QPoint(6, y))
    for x in np.linspace(40, slider.width(), 12, dtype=int).tolist():
        QTest.mouseMove(slider, QPoint(x, y))
        app.settle()
        points, lam = page.scatter.picture.points, page.lam.box.value()
        assert points == pytest.approx(map_cards(page.piles, MapOptions(lam)).coordinates)
        assert ((points * before).sum(axis=0) > 0).all()
        assert page.details.curves.picture.charts[0].marks[0][0] == lam
        boxes = list(page.scatter.label_boxes.values())
        assert len(boxes) > 30
        assert not any(a.intersects(b) for a, b in combinations(boxes, 2))
        before = points
    QTest.mouseRelease(slider, LEFT)
    assert app.document.options(MapOptions).lam == 1


def test_any_two_axes_and_picking_a_card(app):
    page = app.open(beer_study(), "Map")
    app.press("Details")
    QTest.keyClick(page.y_axis, Qt.Key.Key_Up)
    app.settle()
    assert page.scatter.picture.y_label == "Axis 3 (20.2%)"
    app.click(page.scatter, QPoint(*page.scatter.pixels()[5].astype(int).tolist()))
    assert app.document.selection.cards == ("BucklerHighland",)
    open_tab(app, "Cards")
    assert "cos² 3" in page.details.cards.source.names
    assert page.details.cards.selected_rows() == [5]


def test_distatis_with_weights_follows_the_choice_of_participants(app):
    page = app.open(beer_study(), "Map")
    app.choose(page.method, "DISTATIS")
    assert not page.lam.isVisible()
    app.press("Details")
    assert page.details.scree.picture.series[0].y.sum() == pytest.approx(100)
    open_tab(app, "People")
    app.document.apply("Leave out", leave_out(app.document.study, "participants", ["Subj1"], "odd"))
    assert not page.details.participants.isVisible()
    app.settle()
    expected = distatis(app.document.piles)
    assert page.details.participants.table()["weight"].tolist() == pytest.approx(expected.weights)
    assert page.scatter.picture.points == pytest.approx(expected.coordinates)


def test_suggesting_and_using_a_lambda(app):
    page = app.open(with_loners(0), "Map")
    app.press("Suggest λ")
    best = suggest_lambda(page.piles).best
    app.press(f"Use λ = {best:g}")
    assert page.lam.box.value() == best > 0


def test_ellipses_follow_lambda_and_warn_of_noise(app):
    page = app.open(random_piles(9, 12), "Map")
    app.click(page.ellipses)
    assert "no more than random" in page.answer.text()
    assert "reaches the centre" in page.notes.text
    QTest.keyClick(page.lam.slider, Qt.Key.Key_End)
    app.settle()
    picture = page.scatter.picture
    assert picture.outlines[:, :-1].mean(axis=1) == pytest.approx(picture.points)
    app.click(page.ellipses)
    assert page.scatter.picture.outlines is None
    assert "ellipse" not in page.notes.text


def test_photos_colours_and_overlay(app):
    study, photo = beer_study(), draw_face(np.zeros(8))
    cards = [replace(c, attributes={"kind": c.id[0]}, photo=photo) for c in study.cards]
    page = app.open(replace(study, cards=tuple(cards)), "Map")
    app.choose(page.colour, "kind")
    app.choose(page.overlay, "Piles of Subj1")
    picture, first_pile = page.scatter.picture, page.piles.codes[:, 0] == 0
    assert picture.has_photos
    assert [text for text, _ in picture.legend] == list("ABEFKS")
    assert picture.extra_points[0] == pytest.approx(picture.points[first_pile].mean(axis=0))


def test_cluster_colours_follow_the_cut(app):
    page = app.open(beer_study(), "Map")
    app.choose(page.colour, "Dendrogram cluster")
    clusters = app.visit("Clusters")
    app.show_tab(clusters.tree)
    count = clusters.tree.count
    QTest.keyClick(count, Qt.Key.Key_Up)
    assert len(app.visit("Map").scatter.picture.legend) == count.value()


def test_degenerate_studies_show_a_map_or_a_reason(app):
    for number, codes in enumerate(list(DEGENERATE.values())[::2]):
        settings = {"map view": {"ellipses": True, "colour": "consensus", "overlay": "all"}}
        study = replace(Piles.from_codes(codes).to_study(), settings=settings)
        page = app.open(study, "Map", f"{number}.pilewise")
        if page.showing_content:
            assert np.isfinite(page.scatter.picture.bounds()).all()
            assert "Ellipses need" in page.messages.text
        else:
            assert page.empty.text().endswith(".")


def test_a_card_that_takes_over_is_named_and_lambda_1_is_offered(app):
    page = app.open(beer_study(), "Map")
    assert "BucklerHighland alone takes" in page.notes.text
    open_tab(app, "Piles")
    assert "90% of axis 1" in page.details.rare_verdict.text()
    before = page.details.loadings.table()
    app.press("Use λ = 1")
    assert page.lam.slider.value() == page.lam.slider.maximum()
    assert "of axis 1" not in page.notes.text
    assert page.details.loadings.isEnabled()
    assert not page.details.loadings.table().equals(before)
    app.press("Suggest λ")
    assert (
        "No λ" in page.details.verdict.text()
        or "no clear difference" in page.details.verdict.text()
    )
    assert not page.details.use.isVisible()


def test_mds_shows_its_stress_on_the_page_and_in_the_report(app):
    page = app.open(agreeing_piles(20, 12, slips=0.4), "Map")
    app.choose(page.method, "MDS")
    app.press("Details")
    tabs = page.details
    assert [tabs.tabText(n) for n in range(tabs.count()) if tabs.isTabVisible(n)] == ["Stress"]
    assert page.scatter.picture.x_label == "Dimension 1"
    stress, noise = (series.y[1] for series in tabs.stress.picture.charts[0].series)
    assert f"stress is {stress:.3f}, against {noise:.3f} for shuffled" in page.answer.text()
    tables = result_tables(app.document.study)
    assert tables["MDS coordinates"].equals(page.result.table())
    assert tables["MDS stress"]["stress"][1] == stress
    app.click(page.ellipses)
    assert page.scatter.picture.outlines.shape[0] == 20
    assert len(set(page.scatter.picture.colours)) == 10
    app.choose(page.method, "DISTATIS")
    assert tabs.currentWidget() is not tabs.stress_tab


def test_clusters_on_the_map_are_outlined_named_and_follow_lambda(app):
    page = app.open(simulated_library(), "Map")
    app.choose(page.hulls, "Clusters on the map")
    hulls = page.scatter.picture.extras
    assert {hull.name for hull in hulls} >= {"Borrowing", "Children", "Events", "Visiting"}
    assert {page.scatter.picture.marked_as("hull")[0]} <= set(page.scatter.label_boxes)
    corner = page.scatter.plot.vb.mapViewToScene(QPointF(*hulls[0].ring[0])).toPoint()
    image = page.scatter.viewport().grab().toImage()
    near = [image.pixelColor(corner + QPoint(x, y)) for x in (-1, 0, 1) for y in (-1, 0, 1)]
    assert any(colour.blue() - colour.red() > 40 for colour in near)
    page.clusters.setValue(3)
    QTest.keyClick(page.lam.slider, Qt.Key.Key_End)
    for _ in range(2):
        app.settle()
    expected = fcluster(linkage(page.scatter.picture.points, "ward"), 3, "maxclust")
    assert len(set(zip(page.scatter.picture.colours, expected, strict=True))) == 3


def test_word_counts_come_from_a_table_and_stand_among_the_cards(app):
    page = app.open(beer_study(), "Study")
    app.chosen_path = app.folder / "tasting.csv"
    app.chosen_path.write_text("Tasting notes\n\n;Affligen;EKU28\nbitter;1;3\nsweet;2;0\n")
    start(app.session, "deck:add_words")
    assert app.stored().card["EKU28"].words == {"bitter": 3}
    page = app.visit("Map")
    assert page.overlay.currentText() == "Words, from their counts"
    picture, rows = page.scatter.picture, [page.piles.row[c] for c in ("Affligen", "EKU28")]
    assert picture.extra_points[0] == pytest.approx([0.25, 0.75] @ picture.points[rows])


def test_sentences_become_numbers_with_a_key(app):
    page = app.open(with_sentences(agreeing_piles(30, 8).to_study()), "Map")
    assert page.key.isVisible() and page.key.table()["no."].tolist()[:2] == ["1", "2"]
    app.click_row(page.key, 4)
    assert app.document.selection.cards == (page.piles.cards[4],)
    assert len(page.scatter.label_boxes) == 30
    assert max(box.width() for box in page.scatter.label_boxes.values()) < 30


def test_outlined_clusters_are_named_in_one_step_and_a_structure_is_never_replaced(app):
    page = app.open(agreeing_piles(24, 12), "Map")
    app.choose(page.hulls, "Clusters on the map")
    outlined = [extra.name for extra in page.scatter.picture.extras]
    app.press("Name them")
    assert [pile.title for pile in app.page.structure.board.picture.piles] == outlined
    app.document.apply("Move", with_places(app.document.study, {"1": "Mine"}))
    steps = len(app.document.history)
    assert "Mine" in [extra.name for extra in app.visit("Map").scatter.picture.extras]
    app.press("Name them")
    assert (app.page.title, len(app.document.history)) == ("Clusters", steps)


def test_the_clusters_on_the_map_are_found_again_when_lambda_rests(app):
    page = app.open(with_loners(1), "Map")
    app.choose(page.hulls, "Clusters on the map")
    before = page._table().cluster.tolist()
    page.lam.slider.setValue(page.lam.slider.maximum())
    for _ in range(2):
        app.settle()
        QTest.qWait(20)
    app.settle()
    found = grouping_shown(app.document.study, app.document.piles, "map")
    assert before != page._table().cluster.tolist() == [found.names[k] for k in found.pile]
