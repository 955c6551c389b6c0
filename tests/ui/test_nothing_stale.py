"""After a change, a page shows nothing that answered the question before it."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtTest import QTest

from engine.examples.simulation import sort_by_features
from engine.model import edits
from engine.model.proposal import proposed_piles, started
from engine.model.study import Only, Participant
from engine.model.values import FROM_THE_SORTS
from ui.flows.deck import add_pasted
from ui.tables.pile_board import PileBoard, Spot
from ui.widgets import dialogs

STUDY = sort_by_features(30, 14, unrecorded=0).piles.to_study("Simulated")
CARD = STUDY.cards[0].id


def described(roster, name, texts):
    ids = [item.id for item in edits.members(STUDY, roster)]
    return edits.with_attribute(STUDY, roster, name, dict(zip(ids, texts, strict=False)))


def test_an_answer_goes_with_the_options_that_gave_it(app):
    app.open(STUDY, "Vectors")
    before = app.page.answer.text()
    app.show_tab(app.page.every)
    app.document.apply("Retitle", replace(app.document.study, title="Other"))
    assert app.page.answer.text() == before != ""
    app.choose(app.page.pool, "Pairs that halve the people")
    assert app.page.answer.text() != before


def test_the_consensus_keeps_its_answer_through_an_edit_on_another_tab(app):
    app.open(STUDY, "Clusters")
    before = app.page.answer.text()
    app.show_tab(app.page.structure)
    app.document.apply("Retitle", replace(app.document.study, title="Other"))
    app.show_tab(app.page.consensus)
    assert app.page.answer.text() == before != ""


def test_a_subdivided_class_follows_a_rename(app):
    app.open(STUDY, "Vectors")
    app.show_tab(every := app.page.every)
    app.click(every.subdivide[0])
    first, *others = every.listed.piles.participants
    app.document.apply("Rename", edits.rename(app.document.study, "participants", first, "Z"))
    app.settle()
    assert every.listed.piles.participants == ("Z", *others)


def test_the_map_follows_an_id_that_stands_for_a_long_name(app):
    names = (f"A very long title of a page about topic {n} in the library" for n in range(30))
    app.open(replace(described("cards", "title", names), naming="title"), "Map")
    app.document.apply("Rename", edits.rename(app.document.study, "cards", CARD, "X9"))
    app.settle()
    assert app.page.scatter._texts[0].text() == "X9"


def test_a_smaller_deck_never_stands_beside_another_ones_chart(app):
    app.open(STUDY, "Rules")
    app.show_tab(deck := app.page.deck)
    seen = []
    deck.area.answered.connect(lambda: seen.append(deck.chart.isVisible()))
    deck.size_box.setValue(deck.size_box.value() - 1)
    app.settle()
    assert seen == [False, True]


def test_a_new_structure_keeps_no_card_of_the_old():
    old = started(STUDY, dict.fromkeys(STUDY.card, "Pile 2"))
    assert proposed_piles(started(old, {CARD: "Pile 2"})) == {CARD: "Pile 2"}


@pytest.mark.parametrize(
    ("old", "typed", "new"),
    [("way" + FROM_THE_SORTS, "kind", "kind" + FROM_THE_SORTS), ("health", "condition", "health")],
)
def test_a_rename_cannot_change_what_an_attribute_is(app, monkeypatch, old, typed, new):
    app.open(described("participants", old, "ab" * 7))
    monkeypatch.setattr(dialogs, "ask_text", lambda *_: typed)
    app.session.attempt(app.page.participants._name_attribute, old)
    assert edits.attribute_names(app.document.study.rows) == [new]


def test_the_roster_stays_sorted_when_a_column_comes(app):
    app.open(described("participants", "age", map(str, range(60, 0, -1))))
    header, source = app.page.participants.horizontalHeader(), app.page.participants.source
    header.setSortIndicator(source.first_attribute, Qt.SortOrder.AscendingOrder)
    study = edits.leave_out(app.document.study, "participants", [STUDY.rows[0].id], "tired")
    app.document.apply("Leave out", study)
    assert source.headings[header.sortIndicatorSection()] == "age"
    assert [row.id for row in source.items] == list(STUDY.row)[::-1]


def test_a_pasted_list_adds_the_cards_that_are_new(app, monkeypatch):
    app.open(STUDY)
    monkeypatch.setattr(dialogs, "choose", lambda *_: 0)
    app.session.run(add_pasted, "cards", f"id\tkind\n{CARD}\tx\nnew\ty")
    assert list(app.document.study.card) == [*STUDY.card, "new"]


def test_an_empty_pile_has_a_tooltip_and_is_not_counted(app):
    app.open(edits.add_participants(STUDY, [Participant("New")]), "Enter")
    app.type(CARD, "+")
    app.visit("Study")
    app.document.select_participants("New")
    app.settle()
    board = app.window.inspector.findChild(PileBoard)
    point = board.rect_of(Spot(1)).center().toPoint()
    assert board.viewportEvent(QHelpEvent(QEvent.Type.ToolTip, point, point))
    assert app.document.study.row["New"].sort.size == "1 card in 1 pile"


def test_findings_are_copied_only_when_there_are_some(app):
    app.open(STUDY, "Findings")
    assert app.page.copy.isEnabled()
    app.document.filter((Only("cards", "none", frozenset("x")),))
    app.settle()
    assert not app.page.copy.isEnabled()


def test_typing_a_number_replaces_the_word_in_its_box(app):
    app.open(STUDY, "Vectors")
    app.click(app.page.balance.lineEdit())
    QTest.keyClicks(app.page.balance, "3\r")
    assert app.page.balance.value() == 3


def test_the_way_to_add_an_attribute_leads_to_the_participants(app):
    app.open(STUDY)
    app.session.go_to("Study", "data")
    app.visit("Groups")
    app.click(app.page.remedy)
    assert app.page.participants.isVisible()
