from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QListWidget

from engine.analysis.rough.check import check_split
from engine.analysis.rough.choice import ByAttribute, RulesOptions
from engine.analysis.search.all_splits import search_splits
from engine.analysis.vectors.ranking import rank_vectors
from engine.examples.simulation import simulate
from engine.model import edits
from engine.model.piles import Piles
from engine.model.settings import options_of
from engine.store.study_file import StudyFile
from tests.support.people import described
from tests.support.studies import DEGENERATE
from ui.state.selection import Selection

SIMULATION = simulate(150, 16, unrecorded=4)
PILES = SIMULATION.piles


def shows(view, piles, bits):
    return view.area.showing_content and np.allclose(
        view.chart.picture.series[1].y,
        check_split(piles, bits).column("held_out_accuracy"),
        equal_nan=True,
    )


def test_max_and_min_show_side_by_side_and_whole(app):
    page, ranking = app.open(PILES, "Rules"), rank_vectors(PILES)
    for view, place in zip(page.accuracy, (0, -1), strict=True):
        assert shows(view, PILES, ranking.bits(place))
        assert "correlation" in view.summary.text()
    assert [split.name for split in app.document.selection.splits] == ["Max", "Min"]
    app.choose(page.second, "Nothing")
    assert not page.accuracy[1].isVisible()
    assert page.answer.text().startswith("Max. It divides the sorts 8 to 8. Rules from a few pairs")
    page.accuracy[0].plot.menu.actions()[-1].trigger()
    assert "held-out accuracy" in QApplication.clipboard().text()


def test_it_offers_the_best_split_strategies_and_attributes_and_keeps_the_choice(app):
    study = PILES.to_study()
    people = (
        replace(person, attributes={"hand": ("", "<b>", "left")[place % 3]})
        for place, person in enumerate(study.participants)
    )
    page = app.open(replace(study, participants=tuple(people)), "Rules")
    app.choose(page.first, "The best of all splits")
    assert shows(page.accuracy[0], PILES, search_splits(PILES).best.bits[0])
    app.choose(page.first, "Group 1 against the rest")
    assert len(set(page.accuracy[0].checked.check.bits == SIMULATION.strategy)) == 1
    app.choose(page.first, "hand: <b> against left")
    answered = np.arange(16) % 3 > 0
    assert shows(page.accuracy[0], PILES.subset(columns=answered), np.arange(10) % 2 == 1)
    app.document.store_settings()
    assert options_of(app.stored(), RulesOptions).first == ByAttribute("hand: <b> against left")


def test_a_split_is_ticked_by_keyboard_and_survives_reopening(app):
    def tick(dialog):
        names = dialog.findChild(QListWidget)
        app.press("Untick all", dialog)
        assert not dialog.ok.isEnabled()
        for _ in range(5):
            QTest.keyClick(names, Qt.Key.Key_Space)
            QTest.keyClick(names, Qt.Key.Key_Down)
        QTest.keyClick(dialog, Qt.Key.Key_Return)

    app.open(PILES, "Rules")
    app.on_dialog(tick)
    app.press("Tick by hand…")
    app.window.open_file(app.document.file.path)
    page = app.visit("Rules")
    assert page.first.currentText() == "Ticked by hand"
    assert shows(page.accuracy[0], PILES, np.arange(16) < 5)


def test_it_follows_the_selection_and_edits(app):
    vectors = app.open(PILES, "Vectors")
    app.click_row(vectors.list, 2)
    page, bits = app.visit("Rules"), rank_vectors(PILES).bits(2)
    assert shows(page.accuracy[0], PILES, bits)
    app.document.apply(
        "Leave out", edits.leave_out(app.document.study, "participants", ["P01"], "odd")
    )
    app.settle()
    fewer = PILES.subset(columns=range(1, 16))
    assert shows(page.accuracy[0], fewer, bits[1:])
    assert shows(page.accuracy[1], fewer, rank_vectors(fewer).bits(-1))


def test_a_reduct_shows_its_pairs_and_rules_and_its_bin_exports(app):
    page = app.open(PILES, "Rules")
    app.show_tab(page.tabs.widget(2))
    view = page.reducts[0]
    app.choose(view.bin, "0.55 to 0.60")
    app.choose(view.reduct, view.reduct.itemText(1))
    pair = view.explanation.pairs(1)[0]
    assert all(f"{pair} are" in rule for rule in view.rules.table().rule)
    assert view.rules.table()[["class 0", "class 1"]].sum().sum() == 16
    app.click_row(view.pairs, 0)
    assert app.document.selection.cards == (pair.first, pair.second)
    app.chosen_path = app.folder / "bin.tab"
    app.click(view.save)
    rows = np.loadtxt(app.chosen_path.read_text().splitlines()[-16:])
    assert np.array_equal(rows[:, :-1], view.explanation.bin.attributes.values > 0)
    assert np.array_equal(rows[:, -1], view.checked.check.bits)


def test_a_smaller_deck_becomes_a_new_study_but_never_replaces_the_open_one(app):
    page = app.open(PILES, "Rules")
    page.tabs.setCurrentWidget(page.deck)
    app.settle()
    page.deck.size_box.setFocus()
    page.deck.size_box.selectAll()
    app.type("12")
    app.settle()
    assert "random decks" in page.deck.sentence.text()
    for path in (app.folder / "small.pilewise", app.document.file.path):
        app.chosen_path = path
        app.press("Save as a new study…")
    small = StudyFile.open(app.folder / "small.pilewise").study
    assert sorted(small.card) == sorted(
        card.name for card in page.deck.cards.picture.piles[0].cards
    )
    assert (len(small.cards), len(app.stored().participants)) == (12, 16)


def test_an_incomplete_design_is_checked_with_the_best_split(app):
    page = app.open(simulate(40, 30, unrecorded=600).piles, "Rules")
    assert "unknowns" in page.accuracy[0].summary.text()
    assert "no Min" in page.accuracy[1].area.message.text()


@pytest.mark.parametrize("name", ["no participants", "everyone makes one pile", "identical sorts"])
def test_degenerate_studies_are_explained_on_every_tab(app, name):
    page = app.open(Piles.from_codes(DEGENERATE[name]), "Rules")
    for tab in range(4):
        page.tabs.setCurrentIndex(tab)
        app.settle()
    assert (
        "No other vector" in page.reducts[0].area.message.text()
        or "no finished" in page.empty.text()
    )


def test_a_picked_vector_is_never_called_by_an_old_rank(app, beer):
    vectors = app.open(beer, "Vectors")
    app.click_row(vectors.list, 2)
    assert app.visit("Rules").accuracy[0].plot.title.text().startswith("Vector of rank 3")
    app.choose(app.visit("Vectors").pool, "Pairs that halve the people")
    assert [split.name for split in app.document.selection.splits] == ["Max"]
    view = app.visit("Rules").accuracy[0]
    assert view.plot.title.text().startswith("Min")
    assert shows(view, beer, rank_vectors(beer).bits(2))


def test_looking_at_vectors_leaves_the_chosen_split_alone(app, beer):
    page = app.open(beer, "Rules")
    app.choose(page.first, "The best of all splits")
    app.document.select(Selection())
    app.visit("Vectors")
    assert app.visit("Rules").first.currentText() == "The best of all splits"
    assert "In shuffled sorts" in page.accuracy[0].summary.text()
    app.show_tab(page.tabs.widget(1))
    assert {"vectors\nin it", "accuracy:\nshuffled"} <= set(page.bins[0].table.source.names)


def test_the_deck_is_balanced_from_a_menu_and_shows_accuracy_against_size(app):
    study = described(PILES.to_study(), "cards", kind=np.arange(150) % 10 == 0)
    deck = app.show_tab(app.open(study, "Rules").deck)
    deck.balance.menu().actions()[0].trigger()
    app.settle()
    assert "By kind: 15 “False”, 15 “True”." in deck.sentence.text()
    chosen = deck.chart.picture.series[0]
    assert chosen.y[chosen.x == 30] == pytest.approx(100 * deck.deck.accuracy)
