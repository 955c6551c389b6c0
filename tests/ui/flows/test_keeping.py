"""Leaving out, filtering, merging, restoring, erasing and sharing, through the window."""

import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QListWidget, QPushButton

from engine.exports import EXPORTS
from engine.model import edits
from engine.model.files import replacing
from engine.model.history import spelled
from engine.model.piles import Piles
from engine.model.progress import Cancelled
from engine.model.split import Split
from engine.model.stamping import stamped
from engine.store.backups import list_backups
from engine.store.study_file import StudyFile
from tests.support.driver import CTRL
from tests.support.small import SORTS, edited, person, piles_by_name, study, write_format_1
from ui.flows import panels, start
from ui.pages import PAGES
from ui.state import backup_keeper
from ui.state.document import Document
from ui.tables.data_table import DataTable
from ui.widgets import dialogs

Key = Qt.Key
SITES = {"P1": {"site": "north"}, "P2": {"site": "north"}, "P3": {"site": "south"}}


def with_sites():
    return edits.set_attributes(study(**SORTS), "participants", SITES)


def typing(*texts):
    """Into the dialog's boxes in turn, and then Enter."""

    def step(dialog):
        for box, text in zip(dialog.findChildren(QComboBox), texts, strict=False):
            box.lineEdit().selectAll()
            QTest.keyClicks(box, text)
        dialog.ok.click()

    return step


def pressing(app, text):
    return lambda dialog: app.press(text, dialog)


def click_use(app, row):
    view = app.page.participants
    app.click(view, view.visualRect(view.model().index(row, 0)).topLeft() + QPoint(10, 14))


def filter_by(app, attribute, value):
    menu = app.page.filter_bar.button.menu()
    menu.aboutToShow.emit()
    (values,) = (action.menu() for action in menu.actions() if attribute in action.text())
    next(action for action in values.actions() if action.text().startswith(value)).trigger()
    app.settle()


def test_a_filter_never_brings_back_someone_who_was_left_out(app):
    app.open(with_sites())
    app.on_dialog(typing("fell asleep"))
    click_use(app, 1)
    assert app.stored().participant["P2"].left_out == "fell asleep"
    assert "(P2): fell asleep" in app.visit("Pairs").messages.text
    filter_by(app, "site", "north")
    assert app.page.piles.participants == ("P1",)
    assert (app.stored().only, app.document.next_undo.words) == ((), "Leave out P2")
    app.press("Clear the filter")
    assert app.page.piles.participants == ("P1", "P3", "P4")


def test_a_filter_is_in_sight_on_every_page_that_it_changes(app):
    app.open(with_sites(), "Map")
    filter_by(app, "site", "north")
    filter_by(app, "site", "south")
    for name in (page.name for page in PAGES if page.name not in ("Welcome", "Enter")):
        texts = [b.text() for b in app.visit(name).findChildren(QPushButton) if b.isVisible()]
        assert "Clear the filter" in texts, name
    assert app.document.piles.participants == ("P1", "P2", "P3")
    app.document.apply("Drop", edits.rename_attribute(app.document.study, "sorts", "site", None))
    assert (app.document.piles.m, app.document.study.only) == (4, ())


def test_a_further_sort_is_entered_left_out_and_removed_by_itself(app):
    page = app.open(study(P1=SORTS["P1"]), "Enter")
    app.on_dialog(typing("inverted", "upright"))
    page.more.menu().actions()[1].trigger()
    page.line.setFocus()
    app.type("a b c d e f", "+", "g h i j k l")
    app.finish_sort()
    assert piles_by_name(app.stored()) == {
        "P1 (upright)": SORTS["P1"],
        "P1 (inverted)": SORTS["P4"],
    }
    assert Piles.of(app.stored()).people == 1
    app.visit("Study")
    app.on_dialog(
        lambda dialog: (app.press("Leave out their other sorts too", dialog), dialog.ok.click())
    )
    click_use(app, 0)
    assert app.document.piles.participants == ("P1 (inverted)",)
    app.click_row(app.page.participants, 0, 1)
    app.on_dialog(pressing(app, "Remove"))
    app.press("Remove")
    assert piles_by_name(app.stored()) == {"P1": SORTS["P4"]}


def test_a_named_group_and_a_ticked_split_follow_a_rename_and_undo(app):
    page = app.open(study(**SORTS))
    app.click_row(page.participants, 0, 1)
    app.click_row(page.participants, 2, 1, CTRL)
    menu = next(
        b for b in page.findChildren(QPushButton) if b.text() == "A&ttributes" and b.isVisible()
    ).menu()
    menu.aboutToShow.emit()
    app.on_dialog(typing("experts"))
    next(action for action in menu.actions() if "group" in action.text()).trigger()

    def tick(dialog):
        app.press("Untick all", dialog)
        QTest.keyClick(dialog.findChild(QListWidget), Key.Key_Space)
        dialog.ok.click()

    app.visit("Rules")
    app.on_dialog(tick)
    app.press("Tick by hand…")
    app.document.apply("Rename", edits.rename(app.document.study, "participants", "P1", "Ada"))
    stored = app.stored()
    assert Split.of(stored, stored.splits[0]).ones == ("Ada",)
    assert [p.id for p in stored.participants if p.attributes] == ["Ada", "P3"]
    for _ in range(3):
        app.key(Key.Key_Z, CTRL)
    assert replace(app.stored(), settings={}) == study(**SORTS)
    assert app.page.first.currentText().startswith("Max")


def test_a_merge_waits_for_its_doubts_and_undoing_it_removes_nobody_elsewhere(app):
    base = study(**SORTS)
    other = edited(base, edits.add_participants, [person("P5", "ab cdefghijkl")])
    app.chosen_path = StudyFile.create(app.folder / "other.pilewise", other).path
    app.open(edited(base, edits.add_participants, [person("P5", "a", finished=False)]))

    def keep_both(dialog):
        assert not dialog.ok.isEnabled()
        app.choose(*dialog.boxes.values(), "Two people: keep both")
        assert "1 new, 4 the same" in dialog.message.label.text()
        dialog.ok.click()

    for _ in range(2):
        app.on_dialog(keep_both)
        start(app.session, "opening:merge_study")
        assert list(app.stored().participant) == [*SORTS, "P5", "P5 (2)"]
        assert "a merge" in [backup.before for backup in list_backups()]
        app.key(Key.Key_Z, CTRL)
        assert not any(trace.removed for trace in app.stored().lineage.traces.values())


def test_someone_removed_comes_back_from_a_backup_and_later_work_stays(app):
    page = app.open(study(**SORTS))
    app.click_row(page.participants, 0, 1)
    app.on_dialog(pressing(app, "Remove"))
    app.press("Remove")
    app.document.apply("Add", edits.add_participants(app.document.study, [person("P5")]))

    def choose_backup(dialog):
        table = dialog.findChild(DataTable)
        table.selectRow(table.table()["just before"].tolist().index("a removal"))
        app.press("Merge into the open study…", dialog)

    def bring_back(dialog):
        app.choose(*dialog.boxes.values(), "Bring back")
        dialog.ok.click()

    app.on_dialog(choose_backup, bring_back)
    start(app.session, "restoring:restore_backup")
    assert piles_by_name(app.stored()) == piles_by_name(study(**SORTS)) | {"P5": ""}


def test_a_backup_is_restored_as_a_study_of_its_own(app):
    app.open(study(**SORTS))
    app.document.apply("Remove", edits.remove(app.document.study, "participants", SORTS))
    app.settle()
    app.session.close()
    app.chosen_path = app.folder / "restored.pilewise"
    app.on_dialog(lambda dialog: (dialog.findChild(DataTable).selectRow(1), dialog.ok.click()))
    start(app.session, "restoring:restore_backup")
    assert app.stored() == study(**SORTS)


def test_erasing_leaves_nothing_in_the_file_or_its_backups(app):
    page = app.open(study(**SORTS), "Enter")
    page.add_participant("Quill")
    app.type("a b c d e f g h i j k l", "/my own words")
    app.finish_sort()
    assert "Quill: Label pile 1" in spelled(app.document.history[-2].what, app.document.study)
    app.click_row(app.visit("Study").participants, 4, 1)
    app.on_dialog(pressing(app, "Erase…"), pressing(app, "Erase for good"))
    app.press("Remove")
    assert app.document.next_undo is None
    path = app.document.file.path
    app.session.close()
    assert len(list_backups()) > 1
    for each in (path, *(backup.path for backup in list_backups())):
        assert not any(text in each.read_bytes() for text in (b"Quill", b"own words"))
        assert list(StudyFile.open(each).study.participant) == list(SORTS)


def test_a_file_that_is_cut_short_turns_the_bar(app, qtbot):
    page = app.open(study(**SORTS), "Enter")
    assert "safe to shuffle" in page.status.label.text()
    path = app.document.file.path
    path.write_bytes(path.read_bytes()[:8192])
    qtbot.waitUntil(lambda: "NOT SAVED" in app.window.messages.text, timeout=10_000)
    assert page.status.label.text() == "Not saved: do not shuffle"
    app.chosen_path = app.folder / "copy.pilewise"
    app.press("Save a copy…")
    assert (app.stored(), app.window.messages.text) == (study(**SORTS), "")


def test_a_damaged_file_offers_salvage(app):
    path = StudyFile.create(app.folder / "a.pilewise", study(**SORTS)).path
    path.write_bytes(bytes(4096) + path.read_bytes()[4096:])
    app.window.open_file(path)
    app.chosen_path = app.folder / "saved.pilewise"
    app.on_dialog(lambda dialog: dialog.ok.click())
    app.press("Salvage what is readable…")
    assert app.stored() == study(**SORTS)


def test_exploring_format_1_changes_no_byte(app):
    path = write_format_1(app.folder / "old.pilewise", with_sites())
    before = path.read_bytes()
    app.window.open_file(path)
    for page in PAGES:
        app.visit(page.name)
    app.choose(app.visit("Pairs").view, "Counts")
    filter_by(app, "site", "north")
    assert app.session.close()
    assert (path.read_bytes(), list_backups()) == (before, [])


def test_the_sharing_dialog_shows_what_is_ticked(app):
    app.open(with_sites())
    app.chosen_path = app.folder / "public"

    def tick_site(dialog):
        app.click(
            dialog.parts,
            dialog.parts.visualItemRect(dialog.parts.item(1)).topLeft() + QPoint(10, 8),
        )
        assert dialog.values.table()["text"].tolist() == ["south", "north"]
        assert "single out 2 participants (in this study, P3, P4)" in dialog.messages.text
        dialog.ok.click()

    title = f"{EXPORTS['sharing'].title} (.pilewise)"
    app.on_dialog(lambda dialog: (app.press(title, dialog), dialog.ok.click()), tick_site)
    app.key(Key.Key_E, CTRL)
    assert StudyFile.open(app.folder / "public.pilewise").study == with_sites()


def cancel_and_go_on(app, go_on):
    app.on_dialog(
        lambda dialog: (dialog.findChild(QPushButton).click(), go_on.set()), progress=True
    )


def test_a_cancelled_table_is_not_written_afterwards(app, monkeypatch):
    page, go_on, write = app.open(study(**SORTS)), threading.Event(), panels.write_csv
    monkeypatch.setattr(panels, "write_csv", lambda *a, **k: go_on.wait() and write(*a, **k))
    app.chosen_path = app.folder / "table.csv"
    app.chosen_path.write_text("earlier")
    cancel_and_go_on(app, go_on)
    app.window.export("table", False, "People", page.participants.table)
    app.settle()
    assert (app.window.statusBar().currentMessage(), app.chosen_path.read_text()) == (
        "Cancelled.",
        "earlier",
    )


@pytest.mark.parametrize("too_late", [False, True])
def test_cancelled_is_said_only_if_no_file_is_replaced(app, too_late):
    """Every writer goes through `replacing`, whether or not it reports its progress."""
    path, go_on = app.folder / "a.txt", threading.Event()

    def write(_):
        with replacing(path) as draft:
            draft.write_text("new")
            too_late or go_on.wait()
        return go_on.wait()

    cancel_and_go_on(app, go_on)
    try:
        written = dialogs.wait_for(app.window, "Writing…", write)
    except Cancelled:
        written = False
    app.settle()
    assert written == too_late == path.exists()


def test_backups_are_made_when_the_manual_says(app, monkeypatch):
    def titles():
        QTest.qWait(30)
        app.session.wait_for_backups()
        return [StudyFile.open(backup.path).study.title for backup in list_backups()][::-1]

    def retitle(title):
        app.document.apply("Retitle", replace(app.document.study, title=title))

    app.open(replace(study(), title="as opened"))
    app.visit("Map")
    assert titles() == []
    retitle("first")
    assert titles() == ["as opened"]
    app.document.apply("Add", edits.add_participants(app.document.study, [person("N", "ab")]))
    assert titles() == ["as opened", "first"]  # a finished sort
    with monkeypatch.context() as sooner:
        sooner.setattr(backup_keeper, "AFTER_AN_EDIT_MS", 0)
        retitle("a while later")
        assert titles()[2:] == ["a while later"]
    retitle("at the close")
    assert titles()[3:] == []
    path = app.document.file.path
    app.session.close()
    assert titles()[3:] == ["at the close"]
    app.window.open_file(path)
    monkeypatch.setattr(backup_keeper, "WHILE_UNSAVED_MS", 0)
    path.unlink()
    retitle("in no file")
    assert titles()[-1] == "in no file"


def test_undo_goes_back_as_far_as_the_manual_says(app):
    document = Document(study(), None)
    for step in range(5_001):
        document.apply("Retitle", replace(document.study, title=str(step)))
    while document.next_undo:
        document.undo()
    assert document.study.title == "0"


def test_an_erasure_from_another_laptop_cannot_be_undone(app):
    base = study(**SORTS)
    erased = stamped(base, edits.remove(base, "participants", ["P2"]), "other", erasing=True)
    app.chosen_path = StudyFile.create(app.folder / "other.pilewise", erased).path
    app.open(base)
    app.document.apply("Retitle", replace(app.document.study, title="New"))
    app.on_dialog(lambda dialog: dialog.ok.click())
    start(app.session, "opening:merge_study")
    assert app.document.next_undo is None
    assert "P2" not in app.stored().participant


def test_a_sort_that_is_entered_anew_is_known_by_its_new_key(app):
    document = Document(study(**SORTS), None)
    before = document.piles
    document.apply("Enter anew", replace(document.study, participants=tuple(
        replace(each, sittings=(replace(each.sittings[0], key=f"@s{each.id}"),))
        for each in document.study.participants
    )))  # fmt: skip
    assert document.piles.same_as(before)
    assert document.piles.keys == tuple(f"@s{name}" for name in SORTS)
