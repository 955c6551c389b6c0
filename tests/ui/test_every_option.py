"""With every option off its default, page, command and report agree, signs included."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.main import main
from engine.analysis.agreement import AgreementOptions
from engine.analysis.clusters.tree import ClusterOptions
from engine.analysis.groups.comparison import GroupOptions
from engine.analysis.maps.mca import MapOptions
from engine.analysis.pairs import PairOptions
from engine.analysis.people.reliability import EnoughOptions
from engine.analysis.rough.choice import Best, Group, RulesOptions
from engine.analysis.search.all_splits import SearchOptions
from engine.analysis.strategies.groups import StrategyOptions
from engine.analysis.vectors.bits import bit_text
from engine.analysis.vectors.ranking import VectorOptions
from engine.examples.simulation import simulate
from engine.figures.export import FigureOptions
from engine.figures.map_layers import MapView
from engine.model.desk import EntryOptions
from engine.model.settings import Options
from engine.report import page as report
from engine.report.tables import result_tables
from tests.support.people import described
from tests.support.shake import equal, plain, visible
from tests.support.studies import beer_study
from ui.pages import PAGES
from ui.pages.map import page as map_page
from ui.pages.study.page import ENOUGH
from ui.plots.plot import PlotView

NOT_OF_ANALYSES = {EntryOptions, FigureOptions}


def moved(key):
    return [
        PairOptions("three-way", False, 0.2, 0.7, key),
        VectorOptions("completed", 3),
        SearchOptions(7, 2, 5, 3),
        RulesOptions(Group(1), Best(), 6, 4),
        StrategyOptions(3, 5),
        AgreementOptions("edit distance"),
        MapOptions(0.9, True, 3, "axes", "distatis", (2, 4)),
        MapView(3, 1, "clusters", "consensus", True, True, True, 6),
        ClusterOptions("ward", 4, 7),
        GroupOptions("site", 8, "groups"),
        EnoughOptions(0.8),
    ]


@pytest.fixture
def drawn(monkeypatch):
    pictures = []
    monkeypatch.setattr(report, "render", lambda picture, _: pictures.append(picture) or b"")
    monkeypatch.setattr(map_page, "REST_MS", 0)
    return pictures


@pytest.fixture
def command(app, capsys):
    def run(line):
        name, *options = line.split()
        assert main([name, str(app.document.file.path), "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def among(picture, pictures):
    return any(
        type(each) is type(picture) and equal(plain(picture), plain(each)) for each in pictures
    )


def test_the_list_moves_every_option():
    kinds = {kind for kind in Options.__subclasses__() if kind.__module__.startswith("engine")}
    assert set(map(type, moved("key"))) == kinds - NOT_OF_ANALYSES
    for options in moved("key"):
        assert all(value != getattr(type(options), name) for name, value in vars(options).items())


@pytest.mark.parametrize("method", ["mca", "distatis"])
def test_page_command_and_report_agree(app, drawn, command, method):
    made = simulate(24, 14, unrecorded=3)
    study = described(made.piles.to_study(), "participants", age=range(14), site=made.strategy)
    app.open(described(study, "cards", kind=made.traits[:, 0] > 0))
    for entry in PAGES[3:]:  # so that each page has to follow the change
        app.visit(entry.name)
    for options in moved(app.document.piles.keys[2]):
        app.document.set_options(options)
    app.document.change_options(MapOptions, method=method)
    app.document.store_settings()
    report.report_html(app.stored())
    tables = result_tables(app.stored())
    said = " ".join(tables["In words"].sentence)

    assert among(app.visit("Pairs").heatmap.picture, drawn)

    page = app.visit("Vectors")
    ranked = command("vectors --pool completed --smallest-class 3 --top 999")["ranked"]
    assert page.pool.currentData() == "completed"
    assert page.list.table().bits.tolist() == [row["bits"] for row in ranked]
    assert page.list.table().equals(tables["Vectors"].iloc[:, 2:])
    page.tabs.setCurrentWidget(page.every)
    app.settle()
    best = command("search --pool completed --top 7 --smallest-class 2 --at-most 5 --seed 3")
    assert page.every.splits.table().bits.tolist() == [row["bits"] for row in best["ranked"]]
    assert page.every.splits.table().equals(tables["Best splits"])
    page.tabs.setCurrentWidget(page.important)
    app.settle()
    pairs = command("vectors --pool completed --pairs")["important_pairs"]
    assert page.pairs.table().head(20).to_dict("records") == pairs
    assert page.pairs.table().equals(tables["Important pairs"])

    page = app.visit("Rules")
    for number, view in enumerate(page.accuracy, 1):
        bins = command(f"check --seed 4 --split {bit_text(view.checked.check.bits)}")["bins"]
        held_out = np.array([bin["held_out_accuracy"] for bin in bins], float)
        table = tables[f"Split {number} accuracy"]
        np.testing.assert_array_equal(view.table.table()["held\nout"], held_out)
        np.testing.assert_array_equal(table["held-out accuracy"], held_out)
        assert among(view.chart.picture, drawn)
        assert view.summary.text() in said
    page.tabs.setCurrentIndex(1)
    app.settle()
    assert among(page.reducts[0].pairs.picture, drawn)
    page.tabs.setCurrentWidget(page.deck)
    app.settle()
    assert list(page.deck.deck.cards) == tables["Smaller deck"].card.tolist()
    assert page.deck.sentence.text() in said

    page, found = app.visit("Groups"), command("compare --by site --seed 8")
    assert (page.result.p, page.messages.text in said) == (found["p"], True)
    page = app.visit("Study")
    page.tabs.setCurrentIndex(ENOUGH)
    app.settle()
    assert among(page.checks[ENOUGH].chart.picture, drawn)

    page, found = app.visit("Strategies"), command("strategies --groups 3 --seed 5")
    table = page.participants.table.table()
    assert table.equals(tables["Strategies"])
    assert table.sort_index()[["group", "firmness"]].T.to_numpy().tolist() == [
        found["group"],
        found["firmness"],
    ]
    assert all(line in said for line in page.messages.text.splitlines())
    assert among(page.attributes.heatmap.picture, drawn)
    for tab in (page.participants, page.agreement):
        page.tabs.setCurrentWidget(tab)
        app.settle()
        assert all(among(view.picture, drawn) for view in visible(tab, PlotView))
    page.tabs.setCurrentWidget(page.group)
    app.settle()
    assert page.group.card_map.table().equals(tables["Group 1 map"])

    page, section = app.visit("Map"), {"mca": "Map", "distatis": "DISTATIS"}[method]
    line = {"mca": "map --lambda 0.9 --standardized --scale axes", "distatis": "distatis"}[method]
    coordinates = np.array(command(f"{line} --axes 5 --flip 2 --flip 4")["coordinates"])
    points = np.hstack([view.picture.points for view in page.maps.views])
    assert points == pytest.approx(coordinates[:, [2, 0, 3, 4]])
    assert tables[f"{section} coordinates"].iloc[:, 1:].to_numpy() == pytest.approx(coordinates)
    assert page.scatter.picture.outlines is not None
    assert among(page.maps.picture, drawn)

    page, found = app.visit("Clusters"), command("consensus --linkage ward --clusters 4 --seed 7")
    assert among(page.tree_view.picture, drawn)
    clusters = tables["Clusters"].set_index("card").cluster
    assert clusters[found["cards"]].tolist() == found["cluster"]
    assert page.gallery.result.consensus.numbers() == found["pile"]
    assert page.gallery.result.table().equals(tables["Consensus piles"])
    assert page.summary.text() in said


def test_a_map_has_one_orientation_however_it_was_reached(app, drawn, command):
    page = app.open(beer_study(), "Map")
    for _ in range(10):
        QTest.keyClick(page.lam.slider, Qt.Key.Key_PageUp)
        app.settle()
    assert page.scatter.picture.points == pytest.approx(
        np.array(command("map --lambda 1")["coordinates"])
    )
    app.choose(page.method, "DISTATIS")
    before = page.scatter.picture.points
    app.click(page.flips[1])
    assert page.scatter.picture.points == pytest.approx(before * [1, -1])
    report.report_html(app.document.study)
    assert among(page.scatter.picture, drawn)
    assert not among(replace(page.scatter.picture, points=before), drawn)
