from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QInputDevice, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from engine.examples.faces import draw_face
from engine.examples.simulation import simulate
from engine.model.moves import DECK, NEW_PILE
from engine.model.procedure import WORDS, Procedure
from engine.model.study import Card, Participant, Study
from tests.support.driver import LEFT, PLAIN, hold_key
from tests.support.kills import kill_repeatedly
from tests.support.small import piles_by_name, study
from tests.support.sorter import STAFF, drag, place_for, point_of, tap
from ui.flows.sorting import screen as screen_module
from ui.flows.sorting.faces import words_on

Key = Qt.Key
ONE = Procedure("one at a time")


@pytest.fixture
def sit(app):
    """Open the study, start its first waiting person, and let `participant` act on the screen."""

    def run(content, participant, *later_dialogs):
        def on_screen(screen):
            try:
                screen.showNormal()
                screen.resize(1366, 768)
                app.click(screen.go_on)
                participant(screen)
            finally:
                screen.accept()
                app.window.show()

        if content:
            app.open(content, "Enter")
        app.on_dialog(lambda box: box.defaultButton().click(), on_screen, *later_dialogs)
        app.press("Sort on screen…")
        return app.stored()

    return run


def small(procedure, cards="abcd"):
    return Study(
        "", tuple(map(Card, cards)), (Participant("Ada"), Participant("Bea")), procedure=procedure
    )


def test_38_piles_one_at_a_time_with_an_interruption(app, sit):
    photos = map(draw_face, simulate(90, 2).traits)
    cards = tuple(
        Card(f"{n:03}", {"race": "secret"}, photo=photo) for n, photo in enumerate(photos)
    )
    wanted = [[card.id for card in cards[n::38]] for n in range(38)]

    def place(count):
        def participant(screen):
            assert not app.window.isVisible()
            for _ in range(count):
                (card,) = screen.board.held
                order.append(card)
                assert {s.card for s, _, _ in screen.board.shown()} <= {
                    "",
                    card,
                    *(p.cards[-1] for p in screen.sort.piles),
                }
                tap(screen.board, place_for(screen, wanted[int(card) % 38]))
            assert all(
                area.box.contains(box) and box.height() > 90
                for _, box, area in screen.board.shown()
            )

        return participant

    order = []
    sit(Study("", cards, (Participant("Ada"),), procedure=ONE), place(50))
    app.session.close()
    app.window.open_file(app.folder / "study.pilewise")
    assert "was sorting on screen" in app.page.status.label.text()
    sort = sit(None, place(40)).rows[0].sort
    assert (sort.finished, sorted(sorted(pile.cards) for pile in sort.piles)) == (True, wanted)
    assert order == list(sort.dealt) == [move.card for move in sort.moves] != sorted(order)
    assert [move.seconds for move in sort.moves] == sorted(move.seconds for move in sort.moves)
    assert words_on(cards[0], ONE) == ""


def test_a_closed_sort_of_sentences_on_the_table(sit):
    sentences = [
        f"Statement {n} says that {'a longer thought ' * (n % 7)}matters." for n in range(40)
    ]
    procedure = Procedure(kind="closed", categories=("Agree", "Unsure", "Disagree", "Unused"))

    def participant(screen):
        for number, card in enumerate(sentences):
            assert not screen.done_button.isVisible()
            drag(screen.board, card, (number + (number == 5)) % 3)
        drag(screen.board, sentences[5], 2)
        assert NEW_PILE not in {spot.place for spot, _, _ in screen.board.shown()}
        screen.done_button.click()
        assert screen.notice.text() == WORDS["thanks"]

    sort = sit(small(procedure, sentences), participant).rows[0].sort
    assert {p.label: set(p.cards) for p in sort.piles} == {
        procedure.categories[n]: set(sentences[n::3]) for n in range(3)
    }
    assert (sort.finished, len(sort.moves)) == (True, 41)


def test_taps_regrouping_limits_and_names(app, sit):
    def participant(screen):
        board = screen.board
        for card, place in zip("abcd", (NEW_PILE, 0, NEW_PILE, 1), strict=True):
            tap(board, card=card)
            tap(board, place)
        assert NEW_PILE not in {spot.place for spot, _, _ in board.shown()}
        QTest.mousePress(board, LEFT, PLAIN, point_of(board, 1))  # the whole pile, by its head
        QTest.mouseMove(board, point_of(board, 0))
        QTest.mouseRelease(board, LEFT, PLAIN, point_of(board, 0))
        assert (screen.done_button.isVisible(), screen.demand.text()) == (False, "Mehr Stapel: 2")
        tap(board, card="d")
        QTest.mouseClick(board, LEFT, PLAIN, board.areas[1].box.center())
        assert screen.sort.moves[-1].pile is None
        drag(board, "d", NEW_PILE)
        screen.done_button.click()
        for name in ("", "<b>first", "second"):
            QTest.keyClicks(screen.name, name)
            QTest.keyClick(screen.name, Key.Key_Return)

    procedure = Procedure(
        least_piles=2, most_piles=2, named=True, words={"too few piles": "Mehr Stapel:"}
    )
    stored = sit(small(procedure), participant)
    assert [(p.label, sorted(p.cards)) for p in stored.rows[0].sort.piles] == [
        ("<b>first", list("abc")),
        ("second", ["d"]),
    ]
    assert "seconds on screen" in stored.rows[0].attributes
    assert app.visit("Study").tabs.isTabVisible(3)


@pytest.mark.parametrize("way", ["one at a time", "on a table"])
def test_by_the_keyboard_alone(app, sit, way):
    def participant(screen):
        def press(*keys):
            for key in keys:
                QTest.keyClick(screen.focusWidget(), key)

        take = [Key.Key_Space] if way == "on a table" else []
        press(Key.Key_Escape, Key.Key_Down)
        for steps in ([], [Key.Key_Right], [Key.Key_Left]):
            press(*take, *steps, Key.Key_Return)
        held = QKeyEvent(QEvent.Type.KeyPress, Key.Key_Return, PLAIN, "", True)
        QApplication.sendEvent(screen.board, held)
        assert screen.sort.placed_count == 3
        press(*take, Key.Key_Right, Key.Key_Return)
        if take:
            press(Key.Key_Tab, Key.Key_Return)

    sort = sit(small(Procedure(way)), participant).rows[0].sort
    assert (sort.finished, [pile.cards for pile in sort.piles]) == (
        True,
        [sort.dealt[::2], sort.dealt[1::2]],
    )


def test_by_touch(sit):
    def participant(screen):
        finger, window = (
            QTest.createTouchDevice(QInputDevice.DeviceType.TouchScreen),
            screen.windowHandle(),
        )
        start, end = (
            screen.board.mapTo(screen, point_of(screen.board, *at))
            for at in ((DECK, "a"), (NEW_PILE,))
        )
        for action, point in (
            ("press", start),
            ("move", (start + end) / 2),
            ("move", end),
            ("release", end),
        ):
            getattr(QTest.touchEvent(window, finger, False), action)(0, point, window).commit()

    assert piles_by_name(sit(small(Procedure()), participant))["Ada"] == "a"


def test_a_double_click_places_one_card(sit):
    def participant(screen):
        QTest.mouseDClick(
            screen.windowHandle(),
            LEFT,
            PLAIN,
            screen.board.mapTo(screen, point_of(screen.board, NEW_PILE)),
        )

    assert sit(small(ONE), participant).rows[0].sort.placed_count == 1


def test_only_staff_leave_and_the_next_person_gets_another_subset(app, sit):
    def sort_all(screen):
        for place in (NEW_PILE, 0):
            tap(screen.board, place)

    def participant(screen):
        QTest.keyClick(screen, Key.Key_Escape)
        screen.close()
        assert screen.isVisible()
        sort_all(screen)
        shown = [label.text() for label in screen.findChildren(QLabel) if label.isVisible()]
        assert shown == [WORDS["thanks"]]
        app.on_dialog(*[lambda box: box.defaultButton().click()] * 2, besides=screen)
        screen.activateWindow()
        QApplication.processEvents()
        QTest.keyClick(screen, *STAFF)
        app.click(screen.go_on)
        sort_all(screen)

    sorts = [row.sort for row in sit(small(replace(ONE, subset=2)), participant).rows]
    assert sorted(card for sort in sorts for card in sort.placed()) == list("abcd")
    assert sorts[0].unrecorded == dict.fromkeys(sorts[1].dealt, "not shown")


def test_holding_the_corner_leaves_too(app, sit, qtbot, monkeypatch):
    monkeypatch.setattr(screen_module, "HOLD_MS", 10)

    def participant(screen):
        QTest.mousePress(screen.windowHandle(), LEFT, PLAIN, QPoint(30, 30))
        qtbot.waitUntil(app.window.isVisible)

    assert not sit(small(ONE), participant).rows[0].sitting.begun


def test_a_move_that_is_not_stored_stops_the_sort(app, sit):
    def participant(screen):
        path.rename(app.folder / "away")
        tap(screen.board, NEW_PILE)
        assert (screen.notice.text(), screen.board.isVisible()) == (WORDS["call staff"], False)
        (app.folder / "away").rename(path)

    path = app.folder / "study.pilewise"
    sit(small(ONE), participant)
    app.press("Try again")
    assert app.stored().rows[0].sort.placed_count == 1


def test_the_procedure_is_tried_without_storing_a_sort(app):
    def try_it(screen):
        assert screen.notice.text().startswith("Sortieren Sie")
        app.click(screen.go_on)
        drag(screen.board, "a", 1)
        screen.accept()

    def fill_in(dialog):
        dialog.instructions.setPlainText("Sortieren Sie <b>bitte")
        app.choose(dialog.kind, "Closed: the categories below")
        assert not dialog.ok.isEnabled()
        dialog.categories.setPlainText("Ja\n\n Nein \n")
        app.press("Try it", dialog)
        dialog.ok.click()

    page = app.open(study(), "Enter")
    app.on_dialog(fill_in, try_it)
    next(a for a in page.more.menu().actions() if "Procedure" in a.text()).trigger()
    stored = app.stored()
    assert (stored.participants, stored.procedure.categories) == ((), ("Ja", "Nein"))
    assert stored.procedure.words == {"instructions": "Sortieren Sie <b>bitte"}


def test_a_held_enter_places_one_card(sit):
    def participant(screen):
        QTest.keyClick(screen.board, Key.Key_Right)
        hold_key(screen.board, Key.Key_Return)

    assert sit(small(ONE), participant).rows[0].sort.placed_count == 1


def test_on_a_table_a_double_click_leaves_the_card_where_it_went(sit):
    def participant(screen):
        tap(screen.board, card="a")
        spot = screen.board.mapTo(screen, point_of(screen.board, NEW_PILE) + QPoint(0, 50))
        QTest.mouseDClick(screen.windowHandle(), LEFT, PLAIN, spot)
        assert (screen.board.held, screen.sort.placed_count) == ((), 1)

    sit(small(Procedure()), participant)


def test_a_kill_loses_no_card_that_left_the_hand(tmp_path):
    acknowledged, _ = kill_repeatedly(tmp_path, times=3, seed=1, way="screen")
    assert acknowledged >= 3
