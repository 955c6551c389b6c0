"""A participant at the screen."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from engine.model.moves import NEW_PILE
from tests.support.driver import CTRL, LEFT, PLAIN

STAFF = (Qt.Key.Key_X, CTRL | Qt.KeyboardModifier.ShiftModifier)


def point_of(board, place=None, card=""):
    """Of a card, or of a pile's head. It is scrolled into sight first."""
    for _ in range(2):
        spot, box, area = next(
            each
            for each in board.shown()
            if each[0].card == card and place in (None, each[0].place)
        )
        point = box.center() if card else QPoint(box.center().x(), box.top() + 12)
        if area.box.contains(point):
            return point
        bar = board._bars[board.areas.index(area)]
        bar.setValue(spot.box.top())
    raise AssertionError(f"{place} {card} is out of reach")


def tap(board, place=None, card=""):
    QTest.mouseClick(board, LEFT, PLAIN, point_of(board, place, card))


def drag(board, card, place):
    QTest.mousePress(board, LEFT, PLAIN, start := point_of(board, card=card))
    end = point_of(board, place)
    for step in (0.5, 1):
        QTest.mouseMove(board, start + (end - start) * step)
    QTest.mouseRelease(board, LEFT, PLAIN, end)


def place_for(screen, mates):
    """The pile that has one of these cards, or else a new one."""
    found = (screen.sort.pile_of(card) for card in mates)
    return next((pile for pile in found if pile is not None), NEW_PILE)
