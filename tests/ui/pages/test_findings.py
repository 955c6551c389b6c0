from PySide6.QtWidgets import QApplication

from engine.analysis.findings import findings
from engine.analysis.people.reliability import EnoughOptions
from engine.examples.studies import simulated_library
from engine.model import edits
from engine.model.study import Card, Study
from tests.support.people import described
from ui.pages.study.page import ENOUGH


def shown(page):
    return {topic: card.text.text() for topic, card in page.cards.items()}


def test_a_study_with_sorts_opens_on_its_findings_which_follow_an_edit(app):
    app.press("Simulated library site")
    page = app.page
    assert shown(page) == {f.topic: f.text for f in findings(app.document.study, page.piles)}
    assert (
        page.cards["clusters"].small.image
        and page.cards["groups"].strength.text() == "Clear evidence"
    )
    app.press("Copy")
    assert "Do people agree? Clear evidence.\nThese sorts agree" in QApplication.clipboard().text()
    app.document.apply("Out", edits.leave_out(app.document.study, "participants", ["P01"], "odd"))
    assert not any(shown(page).values())
    app.settle()
    assert shown(page)["data"].startswith("23 participants")


def test_a_deck_without_sorts_opens_on_study(app):
    app.session.adopt(Study(cards=(Card("a"),)))
    assert app.window.sidebar.entry.name == "Study"


def test_each_link_leads_to_the_view_that_it_is_about(app):
    study = described(simulated_library(), "participants", hand=[0, 0, 1, 1] * 6)
    page = app.open(study, "Findings")
    app.click(page.cards["enough"].link)
    assert app.page.tabs.currentIndex() == ENOUGH
    app.choose(app.visit("Groups").by, "hand")
    app.click(app.visit("Findings").cards["groups"].link)
    assert app.page.result.by == "condition"


def test_the_findings_follow_the_aim_for_reliability(app):
    card = app.open(simulated_library(), "Findings").cards["enough"]
    assert card.finding.evidence == "clear"
    app.document.change_options(EnoughOptions, level=0.99)
    app.settle()
    assert (card.finding.evidence, "0.99" in card.text.text()) == ("none", True)
