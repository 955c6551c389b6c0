from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLineEdit, QPushButton

from engine.model import edits
from engine.model.merging.merge import merge
from engine.model.piles import Piles
from tests.support import people
from tests.support.people import two_strategies
from tests.support.studies import agreeing_piles
from ui.pages.study.page import ENOUGH, SECOND_LOOK
from ui.tables.pile_board import PileBoard


def open_tab(app, tabs, index):
    app.click(tabs.tabBar(), tabs.tabBar().tabRect(index).center())


def from_menu(app, tool, text):
    (button,) = (
        b for b in app.page.findChildren(QPushButton) if b.isVisible() and b.text() == tool
    )
    button.menu().aboutToShow.emit()
    next(a for a in button.menu().actions() if a.text().replace("&", "") == text).trigger()
    app.settle()


def test_strategies_says_what_each_group_sorted_on(app):
    page = app.open(two_strategies(), "Strategies")
    assert (
        "Group 1 sorted on colour (9 of 9). Group 2 sorted on shape (7 of 7)." in page.answer.text()
    )
    open_tab(app, page.tabs, page.tabs.indexOf(page.attributes))
    heatmap = page.attributes.heatmap
    app.click(heatmap, heatmap.position_of("P12 · group 2", "shape").toPoint())
    assert app.document.selection.participants == ("P12",)
    assert page.attributes.status.text().endswith("p ≤ 0.001")
    heatmap.setFocus()
    app.key(Qt.Key.Key_Right)
    assert "P12 · group 2, on size" in page.attributes.status.text()


def test_without_attributes_a_group_is_shown_by_its_piles(app):
    page = app.open(Piles.of(two_strategies()), "Strategies")
    open_tab(app, page.tabs, page.tabs.indexOf(page.attributes))
    app.press("See each group's pairs and piles")
    assert len(page.group.gallery.picture.piles) == 3


def test_a_group_is_analysed_alone_with_one_click(app):
    page = app.open(two_strategies(), "Strategies")
    open_tab(app, page.tabs, page.tabs.indexOf(page.group))
    app.press("Analyse it alone")
    assert app.document.piles.participants == tuple(f"P{j}" for j in range(1, 10))
    assert page.filter_bar.label.text() == "Filtered to 9 of 16 sorts: only strategy group 1."
    app.press("Clear the filter")
    assert app.document.piles.m == 16


def test_saved_strategies_are_an_attribute_that_is_not_tested_against_its_own_sorts(app):
    def name_them(dialog):
        dialog.findChildren(QComboBox)[0].setEditText("by colour")
        dialog.ok.click()

    app.open(two_strategies(), "Strategies")
    app.on_dialog(name_them)
    app.press("Name and save…")
    saved = [person.attributes["strategy (from the sorts)"] for person in app.stored().participants]
    assert saved == ["by colour"] * 9 + ["Group 2"] * 7
    page = app.visit("Groups")
    app.choose(page.by, "strategy (from the sorts)")
    assert "bound to differ" in page.answer.text()


def test_groups_gives_the_verdict_and_every_view(app):
    page = app.open(two_strategies(), "Groups")
    assert "The sorts differ by site (north against south): p ≤ 0.001." in page.answer.text()
    app.show_tab(page.named)
    app.click_row(page.named.pairs, 0)
    assert len(app.document.selection.cards) == 2
    for index in (1, 2, 3):
        open_tab(app, page.tabs, index)
        assert page.tabs.currentWidget().area.showing_content
    assert len(page.shared.scatter.picture.extra_points) == 72
    assert "strategy groups go with site" in page.piles_tab.sentences[1].text()
    app.choose(page.by, "age")
    assert "no evidence that the sorts differ with age" in page.answer.text()
    open_tab(app, page.tabs, 0)
    assert not page.named.area.showing_content


def test_groups_without_an_attribute_leads_to_study(app):
    app.open(agreeing_piles(12, 8), "Groups")
    app.press("Add an attribute on Study")
    assert app.page.title == "Study"


def test_repeated_sorts_are_shown_even_where_they_are_too_few_to_compare(app):
    codes = agreeing_piles(12, 2).codes
    page = app.open(people.with_conditions(codes, codes), "Groups")
    open_tab(app, page.tabs, 4)
    assert page.repeated.table.table()["with themselves"].tolist() == [1, 1]


def test_reliability_follows_the_aim_and_the_sorts(app):
    page = app.open(agreeing_piles(20, 12, slips=0.4))
    open_tab(app, page.tabs, ENOUGH)
    tab = page.checks[ENOUGH]
    assert "A reliability of 0.9 takes about" in tab.verdict.label.text()
    app.choose(tab.level, "0.95")
    app.document.apply("Leave out", edits.leave_out(app.document.study, "sorts", ["P1"], "late"))
    app.settle()
    assert "0.95 takes" in tab.verdict.label.text()
    assert "study of 11 people" in tab.verdict.label.text()


def test_a_flagged_sort_is_one_click_away(app):
    codes = agreeing_piles(20, 12, slips=0.3).codes.copy()
    codes[:, 4] = [-1, 1] + [0] * 18
    page, shown = app.open(Piles.from_codes(codes)), []

    def look(dialog):
        shown.extend(
            f"{pile.title}: {pile.note}" for pile in dialog.findChild(PileBoard).picture.piles
        )
        dialog.ok.click()

    open_tab(app, page.tabs, SECOND_LOOK)
    assert "1 sort (P5)" in page.checks[SECOND_LOOK].verdict.label.text()
    app.on_dialog(look)
    app.press("See the sort", page)
    assert shown == ["Pile 1: 18 cards", "Pile 2: 1 card", "Unrecorded: 1 card"]
    assert len(app.document.study.analysed) == 12


def test_attributes_are_made_from_ranges_and_from_the_id(app):
    def typing(*texts):
        def step(dialog):
            for line, text in zip(dialog.findChildren(QLineEdit), texts, strict=True):
                line.selectAll()
                QTest.keyClicks(line, text)
            dialog.ok.click()

        return step

    app.open(edits.rename(two_strategies(), "participants", "P2", "Q2"))
    app.on_dialog(typing("25, 30", "band"))
    from_menu(app, "A&ttributes", "From ranges of a number…")
    app.on_dialog(typing("letter"))
    from_menu(app, "A&ttributes", "From part of the ID…")
    made = [(p.attributes["band"], p.attributes["letter"]) for p in app.stored().participants[:3]]
    assert made == [("under 25", "P"), ("25 to under 30", "Q"), ("30 or more", "P")]


def test_sorts_with_one_persons_id_are_joined_and_survive_a_merge(app):
    ids = [f"J{person}_{block}" for person in (1, 2, 3) for block in "ab"]
    app.open(Piles.from_codes(agreeing_piles(12, 6, slips=0.5).codes, participants=ids))
    before = app.stored()
    app.on_dialog(lambda dialog: dialog.ok.click())
    from_menu(app, "A&ttributes", "Join sorts by one person…")
    after = app.stored()
    assert [row.id for row in after.rows][:3] == ["J1 (a)", "J1 (b)", "J2 (a)"]
    assert [row.sort for row in after.rows] == [row.sort for row in before.rows]
    assert app.document.piles.people == 3
    for ours, theirs in ((before, after), (after, before)):
        merged = merge(ours, theirs)
        assert ([row.id for row in merged.study.rows], merged.doubts) == (
            [row.id for row in after.rows],
            [],
        )
