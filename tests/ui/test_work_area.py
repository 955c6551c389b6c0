import threading

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from engine.model.errors import NotEnoughData
from tests.support.driver import LEFT
from ui.base.work_area import CANCELLED, WORKING, WorkArea
from ui.widgets.busy import BusyIndicator


@pytest.fixture
def parts(app, qtbot):
    busy = BusyIndicator()
    area, content = WorkArea(busy, lambda error: None), QLabel()
    area.set_content(content)
    for widget in (busy, area):
        qtbot.addWidget(widget)
    return busy, area, content


def refuse(progress):
    raise NotEnoughData("Too few.")


def test_work_waits_until_it_is_in_sight_and_is_not_repeated(app, parts):
    (_, area, content), runs = parts, []
    area.compute(lambda _: runs.append(1) or "done", content.setText, question="a")
    app.settle()
    assert (runs, area.message.text()) == ([], WORKING)
    area.show()
    app.settle()
    area.compute(lambda _: runs.append(2) or "again", content.setText, question="a")
    app.settle()
    assert (runs, content.text(), content.isVisible()) == ([1], "done", True)


def test_a_refusal_replaces_the_content_unless_it_is_of_a_refinement(app, parts):
    _, area, content = parts
    area.show()
    area.show_content()
    area.refine(refuse, content.setText)
    app.settle()
    assert (content.isVisible(), area.notices.text) == (True, "Too few.")
    area.compute(refuse, content.setText)
    app.settle()
    assert (content.isVisible(), area.notices.text, area.message.text()) == (False, "", "Too few.")


@pytest.mark.parametrize("refining", [False, True])
def test_cancelled_work_can_be_started_again(app, parts, refining):
    (busy, area, content), allowed = parts, threading.Event()

    def work(progress):
        while not allowed.wait(0.001):
            progress(0)
        return "done"

    area.show()
    area.show_content()
    (area.refine if refining else area.compute)(work, content.setText)
    QTest.mouseClick(busy.cancel_button, LEFT)
    app.settle()
    assert content.isVisible() == refining
    assert (area.notices.text if refining else area.message.text()) == CANCELLED
    allowed.set()
    app.press("Start again", area)
    assert (content.text(), content.isVisible(), area.notices.text) == ("done", True, "")
