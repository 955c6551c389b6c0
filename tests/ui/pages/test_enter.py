import random
import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from engine.model import edits, scanning
from engine.model.procedure import Procedure
from engine.model.settling import APART
from engine.model.study import Card, Participant, Study
from tests.support.driver import CTRL, PLAIN, hold_key
from tests.support.kills import DECK, kill_repeatedly
from ui.pages.enter import keys
from ui.pages.enter.page import COMPLETE
from ui.system import sound

Key = Qt.Key


def desk(app, cards=6):
    return app.open(Study("", tuple(map(Card, DECK[:cards])), (Participant("P01"),)), "Enter")


def piles(app):
    return [[int(c) for c in pile.cards] for pile in app.stored().rows[0].sort.piles]


def status(app):
    return app.page.status.label.text()


def finish(app):
    app.finish_sort()


def pick(app, button, text):
    menu = button.menu()
    menu.aboutToShow.emit()
    next(a for a in menu.actions() if a.text().replace("&", "").startswith(text)).trigger()
    app.settle()


def test_a_whole_sort_with_mistakes_and_a_restart(app, beeps):
    order = random.Random(1).sample(range(1, 357), 356)
    wanted = [order[start : start + 20] for start in range(0, 356, 20)]
    page = desk(app, 356)
    for number, pile in enumerate(wanted):
        app.type(*map(str, pile[:10]))
        if number == 2:
            app.type("9999", "-")
        if number == 4:
            app.type(str(wanted[0][0]))
        if number == 9:
            app.session.close()
            app.window.open_file(app.folder / "study.pilewise")
            app.settle()
            page = app.page
            assert page.latest.card.id == f"{pile[9]:03}"
        app.type(*map(str, pile[10:]))
        if number != 16:  # a missed break
            app.type("+")
    assert len(beeps) == 2
    finish(app)
    assert "Settle 1 problem" in status(app)
    app.press("Keep where it was")
    app.click_row(page.piles.list, 16)
    app.click_row(page.piles.cards, 20)
    pick(app, page.piles.mend, "Split")
    finish(app)
    assert status(app) == COMPLETE
    assert piles(app) == wanted


def test_a_burst_loses_and_reorders_nothing(app):
    desk(app, 356)
    order = random.Random(2).sample(DECK, 356)
    for letter in "".join(f"{card}\r" for card in order):
        key = Key.Key_Return if letter == "\r" else Key(ord(letter))
        QApplication.postEvent(
            app.window.windowHandle(), QKeyEvent(QEvent.Type.KeyPress, key, PLAIN, letter)
        )
    app.settle()
    assert piles(app) == [list(map(int, order))]


def test_keys_typed_elsewhere_on_the_page_are_not_lost(app):
    page = desk(app)
    app.type("1", "+", "1")
    for card, widget in enumerate(
        (page.problems.flag.buttons[0], page.leftovers.cards, page.who, app.window.sidebar), 2
    ):
        widget.setFocus()
        app.type(str(card))
    app.settle()
    assert piles(app) == [[1], [2, 3, 4, 5]]
    assert "already" in page.problems.flag.label.text()
    app.press("Move to pile 2")
    assert piles(app) == [[], [1, 2, 3, 4, 5]]
    assert not page.problems.isVisible()


def test_undo_says_what_it_undid_and_held_keys_undo_nothing(app):
    page = desk(app)
    app.type("1", "2", "3")
    for _ in range(10):
        app.key(Key.Key_Backspace)
    held = QKeyEvent(QEvent.Type.KeyPress, Key.Key_Z, CTRL, "", True)
    QApplication.sendEvent(page.line, held)
    assert piles(app) == [[1, 2, 3]]
    app.key(Key.Key_Z, CTRL)
    assert status(app) == "Undid: P01: Put 003 in pile 1."
    app.type("-")
    assert piles(app) == [[1]]
    app.key(Key.Key_Y, CTRL)
    assert piles(app) == [[1, 2]]


def test_undo_on_the_desk_stops_at_the_start_of_the_sort(app):
    page = desk(app)
    app.type("1")
    page.add_participant("P02")
    app.type("2", "-", "-", "-")
    assert "nothing more to undo" in status(app)
    assert [p.sort.placed_count for p in app.stored().rows] == [1, 0]


def test_a_pasted_list(app):
    desk(app)
    QApplication.clipboard().setText("1\r\n2\r\n+\r\n3\r\n")
    app.key(Key.Key_V, CTRL)
    assert piles(app) == []
    app.key(Key.Key_Enter)
    assert piles(app) == [[1, 2], [3]]


def test_finishing_lists_the_leftovers(app):
    page = desk(app)
    app.type("1 2 3")
    QTest.keyClicks(page.line, "4")
    finish(app)
    assert [card.id for card in page.leftovers.cards.cards] == ["005", "006"]
    assert not app.stored().rows[0].sort.finished
    app.click_row(page.leftovers.cards, 0)
    app.press("Place")
    pick(app, page.leftovers.mark, "Declined")
    finish(app)
    assert status(app) == COMPLETE
    assert app.stored().rows[0].sort.unrecorded == {"006": "declined"}
    app.type("6")
    assert "is finished" in status(app)
    assert piles(app) == [[1, 2, 3, 4, 5]]


def test_double_entry_is_blind_and_shows_only_real_differences(app):
    page = desk(app)
    app.type("1 2 3 + 4 5 6")
    finish(app)
    app.press("Enter it again")
    assert (len(page.piles.cards.cards), len(page.leftovers.cards.cards)) == (0, 6)
    app.type("6 5 4 3 + 2 1")

    def settle(dialog):
        assert not dialog.ok.isEnabled()
        app.click(dialog.options["003", "004"])
        assert dialog.lists[2].item(0).text() == "4 cards: 003, 004, 005, 006"
        dialog.ok.click()

    app.on_dialog(settle)
    finish(app)
    assert piles(app) == [[1, 2], [3, 4, 5, 6]]
    assert app.stored().participants[0].sittings[0].state == "Complete, entered twice"


def test_an_entry_that_is_not_stored_never_shows_as_saved(app):
    desk(app)
    app.type("1 2 3")
    app.document.file.path.unlink()
    app.type("4 5 6")
    finish(app)
    assert status(app) == "Not saved: do not shuffle"
    assert "NOT SAVED" in app.window.messages.text
    app.chosen_path = app.folder / "rescued.pilewise"
    app.press("Save a copy…")
    finish(app)
    assert (status(app), app.window.messages.text) == (COMPLETE, "")
    assert piles(app) == [[1, 2, 3, 4, 5, 6]]


def test_a_killed_process_keeps_every_acknowledged_card(tmp_path):
    acknowledged, _ = kill_repeatedly(tmp_path, times=4, seed=1)
    assert acknowledged >= 4


def test_undo_never_reaches_the_first_entry_or_another_person(app):
    page = desk(app)
    app.type("1 2 3 + 4 5 6")
    finish(app)
    app.press("Enter it again")
    app.type("1", "-", "-", "-")
    assert app.stored().participants[0].sittings[0].state == "Second entry under way"
    page.add_participant("P02")
    page.who.setFocus()
    app.key(Key.Key_Z, CTRL)
    assert list(app.stored().participant) == ["P01", "P02"]


def test_the_desk_follows_a_rename_and_its_undo(app):
    page = desk(app)
    page.add_participant("P02")
    app.document.apply("Rename", edits.rename(app.document.study, "participants", "P02", "P13"))
    assert page.desk.row.id == "P13"
    app.document.undo()
    assert page.desk.row.id == "P02"


def test_a_fault_while_saving_never_shows_as_saved(app, monkeypatch):
    desk(app)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(app.document.file, "commit", lambda *_: 1 / 0)
        app.page.desk.take("1")
    assert "NOT SAVED" in app.window.messages.text
    app.type("2")
    assert piles(app) == [[1, 2]]


def test_finish_first_states_the_piles_and_nothing_undoes_it_by_a_slip(app):
    desk(app)
    app.type("1 2 3+4 5 6")
    app.key(Key.Key_Return, CTRL)
    assert "You entered 2 piles (3, 3 cards)" in status(app)
    assert not app.stored().rows[0].sort.finished
    app.key(Key.Key_Return, CTRL)
    app.type("-", scanning.UNDO_CODE)
    app.key(Key.Key_Z, CTRL)
    assert app.stored().rows[0].sort.finished


def test_neither_entry_need_be_right(app):
    desk(app)
    app.type("1 2 6 + 3 4 + 5")
    finish(app)
    app.press("Enter it again")
    app.type("1 2 + 3 4 6 + 5")

    def name_a_card(dialog):
        QTest.keyClicks(dialog.findChild(QLineEdit), "5")
        dialog.ok.click()

    def settle(dialog):
        app.press("Neither: with another card…", dialog)
        dialog.ok.click()

    app.on_dialog(settle, name_a_card)
    finish(app)
    assert sorted(map(sorted, piles(app))) == [[1, 2], [3, 4], [5, 6]]


def press_raw(widget, key, text, modifiers=PLAIN, scan_code=0):
    QApplication.sendEvent(
        widget, QKeyEvent(QEvent.Type.KeyPress, key, modifiers, scan_code, 0, 0, text)
    )


@pytest.mark.skipif(sys.platform != "linux", reason="these are X11's codes")
def test_the_keypad_without_numlock_and_a_scanner_on_a_french_keyboard(app):
    page = app.open(Study("", tuple(map(Card, "126")), (Participant("P01"),)), "Enter")
    for widget, key in ((page.leftovers.cards, Key.Key_End), (page.line, Key.Key_Down)):
        widget.setFocus()
        press_raw(widget, key, "", Qt.KeyboardModifier.KeypadModifier)
        app.key(Key.Key_Enter)
    press_raw(page.line, Key.Key_Minus, "-", scan_code=15)
    app.key(Key.Key_Enter)
    assert piles(app) == [[1, 2, 6]]
    press_raw(page.line, Key.Key_Minus, "-", Qt.KeyboardModifier.KeypadModifier, 82)
    app.key(Key.Key_Enter)
    assert piles(app) == [[1, 2]]


@pytest.mark.parametrize("modifier", ["Alt", "Meta"])
def test_the_flags_buttons_have_real_shortcuts(app, qtbot, monkeypatch, modifier):
    for module in (keys, sys.modules["ui.pages.enter.line"]):
        monkeypatch.setattr(module, "shortcut_modifier", lambda: modifier)
    page = desk(app)
    app.type("1 2 + 1 2")
    app.settle()
    shortcuts = [
        b.shortcut().toString() for b in page.findChildren(type(page.more)) if b.isVisible()
    ]
    assert len(set(shortcuts) - {""}) == sum(map(bool, shortcuts))
    assert page.problems.flag.buttons[0].shortcut() == QKeySequence(f"{modifier}+M")
    for letter in (Key.Key_M, Key.Key_K):
        app.key(letter, Qt.KeyboardModifier[f"{modifier}Modifier"])
        qtbot.waitUntil(lambda: not any(b.isDown() for b in page.problems.flag.buttons))
        app.settle()
    assert (piles(app), page.line.text(), page.desk.sort.problems) == ([[1], [2]], "", ())


def test_problems_are_counted_and_show_their_pile_and_card(app):
    page = desk(app)
    app.type("1 2 *3 + 3 + 4 3")
    app.settle()
    assert page.problems.flag.label.text().startswith("Problem 2 of 2.")
    app.click_row(page.problems.list, 0)
    assert (page.piles.heading.text(), page.latest.card.id) == (
        "Pile 1: 2 cards (typing goes on in pile 3)",
        "002",
    )
    app.type("*2")
    app.settle()
    app.press("That was my recount of pile 1")
    assert [problem.kind for problem in page.desk.sort.problems] == ["duplicate"]


def test_next_participant_goes_to_whoever_waits(app):
    people = Participant("A"), Participant("B", left_out="ill"), Participant("C")
    page = app.open(Study("", (Card("1"),), people), "Enter")
    app.type("1")
    finish(app)
    app.press("Next participant")
    assert [page.who.itemText(n) for n in range(3)] == ["A  ✓ done", "B", "C"]
    assert page.desk.row.id == "C"
    app.on_dialog(lambda dialog: dialog.ok.click())
    app.press("Next participant")
    assert page.desk.row.id == "P01"


def test_a_closed_sort_starts_in_its_first_category(app):
    procedure = Procedure(kind="closed", categories=("Big", "Small"))
    app.open(
        replace(Study("", tuple(map(Card, "12")), (Participant("A"),)), procedure=procedure),
        "Enter",
    )
    assert status(app) == "Entering A, pile 1 “Big”"
    app.type("/s", "1 2", "+")
    assert "no next category" in app.page.problems.flag.label.text()
    app.settle()
    app.press("Ignore it")
    finish(app)
    assert [pile.label for pile in app.stored().rows[0].sort.piles] == ["Small"]


def test_the_equipment_can_be_tested(app, monkeypatch):
    monkeypatch.setattr(sound, "play", lambda: False)

    def try_both(dialog):
        dialog.line.setFocus()
        app.type(scanning.TEST_CODE)
        app.press("Play the alarm", dialog)
        said.append(dialog.messages.text)
        dialog.reject()

    page, said = desk(app), []
    app.on_dialog(try_both)
    pick(app, page.more, "Test")
    assert ("agree" in said[0], "no sound device" in said[0]) == (True, True)
    app.type(scanning.TEST_CODE)
    assert ("agree" in status(app), page.desk.sort.problems) == (True, ())


def test_the_alarm_is_streamed_whole_and_then_silence():
    stream = sound._stream()
    next(stream)
    played = [sample for _ in range(20) for sample in stream.send(1000)]
    assert played == [*sound.samples(), *[0] * (20_000 - len(sound.samples()))]
    assert max(played) > 15_000


def closed_desk(app):
    procedure = Procedure(kind="closed", categories=("Big", "Small", "Smooth"))
    cards = tuple(map(Card, "123456"))
    return app.open(replace(Study("", cards, (Participant("A"),)), procedure=procedure), "Enter")


def labelled(app):
    return {pile.label: "".join(sorted(pile.cards)) for pile in app.stored().rows[0].sort.piles}


def test_cards_after_an_ambiguous_category_wait_until_it_is_named(app):
    closed_desk(app)
    app.type("1 2", "/sm", "3 4", "/smo", "5 6")
    finish(app)
    assert status(app) == "Not finished. Settle 1 problem."
    app.press("1: it is Small")
    finish(app)
    assert labelled(app) == {"Big": "12", "Small": "34", "Smooth": "56"}


def test_double_entry_of_a_closed_sort_ends_in_its_categories(app):
    def settle(dialog):
        app.click(dialog.options["6", APART])
        assert not dialog.ok.isEnabled()
        (box,) = dialog.label_boxes.values()
        assert not box.isEditable()
        box.setCurrentText("Big")
        dialog.ok.click()

    closed_desk(app)
    app.type("1 + 2 3 6 + 4 5")
    finish(app)
    app.press("Enter it again")
    app.type("1 + 2 3 + 4 5 6")
    app.on_dialog(settle)
    finish(app)
    assert labelled(app) == {"Big": "16", "Small": "23", "Smooth": "45"}


def test_a_counted_pile_that_loses_a_card_is_flagged_again(app):
    desk(app)
    app.type("1 2 5 *3 + 4 5")
    app.settle()
    app.press("Move to pile 2")
    app.type("6 3")
    finish(app)
    assert app.page.problems.flag.label.text() == "You counted 3 in pile 1, but it has 2."


def test_an_undo_that_takes_a_pile_break_with_it_sounds_the_alarm(app, beeps):
    desk(app)
    app.type("1 2", "+5", "-")
    assert (status(app), len(beeps)) == (
        "That undid the pile break too. You are back in pile 1.",
        1,
    )


def test_a_held_finish_key_does_not_answer_its_own_question(app):
    page = desk(app, 2)
    app.type("1 2")
    hold_key(page.line, Key.Key_Return, CTRL)
    assert "on the table?" in status(app)
    assert not page.desk.sort.finished
