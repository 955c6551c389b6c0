"""With every option off its default, page, command and report agree, signs included."""

import json
from dataclasses import asdict, replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.main import main
from engine.analysis.agreement import AgreementOptions
from engine.analysis.clusters.categories import CategoryOptions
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
from engine.figures.export import Drawing, FigureOptions
from engine.figures.map_layers import MapView
from engine.model.desk import EntryOptions
from engine.model.piles import Piles
from engine.model.settings import Options
from engine.report import page as report
from engine.report.sections import SECTIONS, ReportOptions
from engine.report.tables import result_tables
from tests.support.people import described
from tests.support.shake import equal, plain, visible
from tests.support.studies import beer_study
from ui.pages import PAGES
from ui.pages.map import page as map_page
from ui.pages.study.page import ENOUGH
from ui.plots.plot import PlotView

NOT_OF_ANALYSES = {EntryOptions, FigureOptions, ReportOptions}


def moved(key):
    return [
        PairOptions("three-way", False, 0.2, 0.7, key, "kind"),
        VectorOptions("completed", 3),
        SearchOptions(7, 2, 5, 3),
        RulesOptions(Group(1), Best(), 6, 4, ("kind",)),
        StrategyOptions(3, 5),
        AgreementOptions("edit distance"),
        MapOptions(0.9, True, 3, "axes", "distatis", (2, 4)),
        MapView(3, 1, "clusters", "consensus", False, True, True, 6, "map", 3, True),
        CategoryOptions(False, True),
        ClusterOptions("ward", 4, 7),
        GroupOptions("site", 8, "groups"),
        EnoughOptions(0.8),
    ]


@pytest.fixture
def drawn(monkeypatch):
    pictures = []
    blank = Drawing(b"", 1, [])
    monkeypatch.setattr(report, "drawing_of", lambda picture, _: pictures.append(picture) or blank)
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


@pytest.mark.parametrize("method", ["mca", "distatis", "mds"])
def test_page_command_and_report_agree(app, drawn, command, method):
    made = simulate(24, 14, unrecorded=3)
    labels = [[f"{'Group ' if j else ''}{k}" for k in range(38)] for j in range(14)]
    piles = Piles.from_codes(made.piles.codes, made.piles.cards, made.piles.participants, labels)
    study = described(piles.to_study(), "participants", age=range(14), site=made.strategy)
    app.open(described(study, "cards", kind=made.traits[:, 0] > 0, size=made.traits[:, 1]))
    for entry in PAGES[1:]:  # so that each page has to follow the change
        app.visit(entry.name)
    for options in moved(app.document.piles.keys[2]):
        app.document.set_options(options)
    app.document.change_options(MapOptions, method=method)
    app.document.store_settings()
    report.report_html(app.stored(), sections=SECTIONS)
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
        np.testing.assert_array_equal(view.chart.picture.series[1].y, held_out)
        np.testing.assert_array_equal(table["held-out accuracy"], held_out)
        assert among(view.chart.picture, drawn)
        assert view.summary.text() in said
    page.tabs.setCurrentIndex(2)
    app.settle()
    assert among(page.reducts[0].pairs.picture, drawn)
    page.tabs.setCurrentWidget(page.deck)
    app.settle()
    assert list(page.deck.deck.cards) == tables["Smaller deck"].card.tolist()
    assert page.deck.sentence.text() in said
    assert among(page.deck.chart.picture, drawn) and among(page.deck.cards.picture, drawn)

    page, found = app.visit("Categories"), command("categories")
    assert among(page.heatmap.picture, drawn)
    assert page.result.counts.tolist() == found["counts"]
    assert page.categories.table().equals(tables["Categories"])

    page, found = app.visit("Findings"), command("findings")["findings"]
    assert [asdict(page.cards[each["topic"]].finding) for each in found] == found
    assert tables["Findings"].answer.tolist() == [each["text"] for each in found]

    page, found = app.visit("Groups"), command("compare --by site --seed 8")
    assert (page.result.p, page.answer.text() in said) == (found["p"], True)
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
    assert all(line in said for line in page.answer.text().split(". "))
    assert among(page.attributes.heatmap.picture, drawn)
    for tab in (page.participants, page.agreement):
        page.tabs.setCurrentWidget(tab)
        app.settle()
        assert all(among(view.picture, drawn) for view in visible(tab, PlotView))
    page.tabs.setCurrentWidget(page.group)
    app.settle()
    assert page.group.card_map.table().equals(tables["Group 1 map"])

    page, section = app.visit("Map"), {"mca": "Map", "distatis": "DISTATIS", "mds": "MDS"}[method]
    line = {
        "mca": "map --lambda 0.9 --standardized --scale axes",
    }.get(method, method)
    coordinates = np.array(command(f"{line} --axes 5 --flip 2 --flip 4")["coordinates"])
    points = np.hstack([view.picture.points for view in page.maps.views])
    assert points == pytest.approx(coordinates[:, [2, 0, 3, 4]])
    assert tables[f"{section} coordinates"].iloc[:, 1:6].to_numpy() == pytest.approx(coordinates)
    assert page.scatter.picture.outlines is not None
    assert among(page.maps.picture, drawn)

    page, found = app.visit("Clusters"), command("consensus --linkage ward --clusters 4 --seed 7")
    assert among(page.board.picture, drawn) and page.answer.text() in said
    assert among(app.show_tab(page.tree).view.picture, drawn)
    clusters = tables["Clusters"].set_index("card").cluster
    assert clusters[found["cards"]].tolist() == found["cluster"]
    assert page.result.consensus.numbers() == found["pile"]
    assert page.result.table().equals(tables["Consensus piles"])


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
    app.press("Details")
    app.click(page.flips[1])
    assert page.scatter.picture.points == pytest.approx(before * [1, -1])
    report.report_html(app.document.study)
    assert among(page.scatter.picture, drawn)
    assert not among(replace(page.scatter.picture, points=before), drawn)
