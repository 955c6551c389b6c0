import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.formats.workbook import write_sheets
from engine.model.study import Card, Study
from engine.model.tables import make_table
from tests.support.driver import CTRL, LEFT, PLAIN
from tests.support.tables import (
    CARDS,
    EXPECTED,
    GRID,
    LONG,
    PILES,
    SAMPLES,
    SORTS,
    as_text,
    partitions,
    read,
)
from ui.flows import start
from ui.tables.data_table import DataTable


@pytest.fixture
def importing(app):
    """Import these rows; `steps` works on the preview, and then Import is pressed."""

    def run(rows, steps=lambda dialog: None, merging=False):
        if rows:
            app.chosen_path = app.folder / "garden.csv"
            app.chosen_path.write_text(as_text(rows))
        merge = [lambda dialog: app.press("Merge", dialog)] * merging
        app.on_dialog(lambda dialog: (steps(dialog), app.press("Import", dialog)), *merge)
        app.key(Qt.Key.Key_I, CTRL)
        return app.document.study

    return run


def test_a_table_opens_in_memory(app, importing):
    def look(dialog):
        assert "8 cards, 4 participants, 13 piles" in dialog.message.label.text()
        assert dialog.settings.boxes["layout"].currentText() == "A placement per row (found)"
        assert dialog.table.model().index(2, 1).data() == "pine"

    assert partitions(importing(LONG, look)) == EXPECTED
    assert (app.document.name, app.document.file) == ("garden", None)


def test_a_header_as_r_writes_it_is_shown_above_its_columns(app, importing):
    def look(dialog):
        cell = dialog.table.model().index
        assert [cell(0, column).data() for column in range(9)] == ["", *CARDS]

    assert partitions(importing(SAMPLES["as R writes it"], look)) == EXPECTED


def test_a_doubt_is_asked(app, importing):
    def answer(dialog):
        assert not dialog.ok.isEnabled()
        app.press("Each row is a participant", dialog)

    rows = ["", *"abcd"], *zip("wxyz", "1122", "1212", "2211", "2121", strict=True)
    assert list(importing(rows, answer).card) == list("abcd")


def test_a_stray_name_is_asked_about_and_can_be_left_out(app, importing):
    def answer(dialog):
        assert "“or so”" in dialog.message.label.text()
        app.press("Leave them out", dialog)

    assert partitions(importing([*LONG, ["Ada", "or so", "low"]], answer)) == EXPECTED


def test_a_typing_mistake_is_shown_and_an_answer_can_be_taken_back(app, importing):
    rows = [list(row) for row in LONG]
    rows[10][1] = "pnie"

    def answer(dialog):
        app.click_row(dialog.findings, 0)
        assert dialog.table.currentIndex().data() == "pnie"
        app.press("No, they are meant", dialog)
        app.press("Take back my answer", dialog)
        app.press("Yes, correct them", dialog)

    assert partitions(importing(rows, answer)) == EXPECTED


def test_several_workbooks_are_chosen_and_then_their_sheet(app, importing):
    for who in SORTS:
        mine, other = ([["Card", "Pile"], *zip(CARDS, SORTS[n], strict=True)] for n in (who, "Ada"))
        write_sheets(
            [("Shelves", [*other, [f"Checked by {who}"]]), ("Mine", mine)],
            path := app.folder / f"{who}.xlsx",
        )
        app.chosen_paths.append(path)

    def answer(dialog):
        app.press("Mine", dialog)
        assert "You answered “Mine”" in dialog.message.label.text()

    assert partitions(importing(None, answer)) == EXPECTED


def test_the_box_for_cards_in_two_piles_follows_an_answer(app, importing):
    def answer(dialog):
        app.press("The last pile counts", dialog)
        assert dialog.twice.currentText() == "In the last pile"

    moves = [[who, card, "first"] for who, card, _ in LONG[::4]]
    assert partitions(importing([["user", "card", "pile"], *moves, *LONG], answer)) == EXPECTED


def test_a_word_among_pile_numbers_joins_the_list_of_gaps(app, importing):
    piles = ["11223344", "11112233", "11122333"] * 2
    rows = [["Judge", *CARDS], *([f"J{n}", *own] for n, own in enumerate(piles))]
    rows[1][3] = rows[1][5] = "NSP"

    def answer(dialog):
        app.press("Those cards are unrecorded", dialog)
        assert dialog.settings.lines["unrecorded"].text() == "NSP"

    assert importing(rows, answer).rows[0].sort.placed_count == 6


def test_a_card_in_two_piles_is_shown_and_settled(app, importing):
    def settle(dialog):
        app.click_row(dialog.findings, 0)
        assert (dialog.table.currentIndex().row(), dialog.table.column) == (32, 2)
        app.choose(dialog.pile, "In “leafy”")
        assert "It goes in “leafy”" in dialog.findings.currentIndex().data()

    assert partitions(importing([*LONG, ["Ada", "oak", "low"]], settle)) == EXPECTED


def test_sheet_columns_and_gaps_can_be_changed(app, importing):
    write_sheets([("Sorts", GRID[:5]), ("Later", GRID)], path := app.folder / "a.xlsx")
    app.chosen_path = path

    def change(dialog):
        app.choose(dialog.settings.boxes["sheet"], "Later")
        app.click_row(dialog.table, 0, 4)
        app.choose(dialog.role, "Not imported")
        QTest.keyClicks(dialog.settings.lines["unrecorded"], "low; damp")
        app.settle()

    study = importing(None, change)
    assert (list(study.card), list(study.participant)) == (CARDS, ["Ada", "Bea", "Cem"])
    assert [person.sort.placed_count for person in study.rows] == [6, 8, 6]


def test_adding_to_the_open_study_is_one_undo_step(app, importing):
    before = read([row[:3] for row in GRID], rows="cards").study
    app.open(before, "Pairs")
    add = "Add the sorts to “sorts”"
    study = importing(LONG[16:], lambda dialog: app.press(add, dialog), merging=True)
    assert partitions(study) == partitions(app.stored()) == EXPECTED
    app.key(Qt.Key.Key_Z, CTRL)
    assert app.stored() == before


def test_a_study_without_participants_takes_the_sorts(app, importing):
    app.open(Study(cards=(Card("moss"),)), "Pairs")
    importing(LONG, lambda dialog: app.settle(), merging=True)
    assert (app.stored().cards[0].id, partitions(app.stored())) == ("moss", EXPECTED)


def test_attributes_are_added_to_the_open_study(app, importing):
    app.open(read(GRID).study, "Pairs")
    rows = [["participant", "age"], ["Bea", 45], ["Ada", 31]]
    study = importing(rows, lambda dialog: app.press("Add only attributes to it", dialog))
    assert (study.participant["Ada"].attributes, partitions(study)) == ({"age": "31"}, EXPECTED)


def test_the_clipboard(app):
    QApplication.clipboard().setText(as_text(GRID, delimiter="\t"))
    app.on_dialog(lambda dialog: QTest.keyClick(dialog, Qt.Key.Key_Return))
    start(app.session, "importing:import_clipboard")
    assert partitions(app.document.study) == EXPECTED


def test_a_file_that_is_no_table_is_named_without_a_dialog(app, qtbot):
    (path := app.folder / "a.csv").write_bytes(b"%PDF-1.7")
    with qtbot.waitSignal(app.session.reported) as report:
        app.window.open_file(path)
    assert "a PDF" in report.args[0]
    assert not app.session.has_study


def drop(app, *paths):
    content, place, copy = QMimeData(), QPointF(600, 300), Qt.DropAction.CopyAction
    content.setUrls([QUrl.fromLocalFile(path) for path in paths])
    QApplication.sendEvent(app.window, QDragEnterEvent(place.toPoint(), copy, content, LEFT, PLAIN))
    QApplication.sendEvent(app.window, QDropEvent(place, copy, content, LEFT, PLAIN))


@pytest.mark.parametrize("as_folder", [True, False])
def test_a_file_for_each_participant_can_be_dropped(app, qtbot, as_folder):
    (folder := app.folder / "spring").mkdir()
    for who in SORTS:
        (folder / f"{who}.csv").write_text(as_text(pile[1:] for pile in PILES if pile[0] == who))
    app.on_dialog(lambda dialog: app.press("Import", dialog))
    drop(app, *([folder] if as_folder else folder.iterdir()))
    qtbot.waitUntil(lambda: app.session.has_study)
    assert (app.document.name, partitions(app.document.study)) == ("spring", EXPECTED)


def test_two_sheets_are_read_together_and_a_click_changes_the_one_that_is_shown(app, importing):
    others = [["plant", "Eli", "Fay", "Gus", "Hal"], *GRID[1:]]
    app.chosen_path = app.folder / "days.xlsx"
    write_sheets([("Day 1", GRID), ("Day 2", others)], app.chosen_path)

    def answer(dialog):
        app.press("Both", dialog)
        assert dialog.settings.boxes["sheet"].currentText() == "Day 1/Day 2"
        for _ in range(4):
            QTest.keyClick(dialog.table, Qt.Key.Key_Right)
        app.choose(dialog.role, "Not imported")

    assert list(importing(None, answer).participant) == [*["Ada", "Bea", "Cem"], *others[0][1:]]


def test_each_of_several_sheets_can_be_seen_and_the_choice_undone(app, importing):
    notes = [["plant", "Eli", "Fay", "Gus", "Hal", "Notes"], [*GRID[1], "torn"], *GRID[2:]]
    app.chosen_path = app.folder / "days.xlsx"
    write_sheets([("Day 1", GRID), ("Day 2", notes)], app.chosen_path)

    def answer(dialog):
        app.press("Both", dialog)
        app.choose(dialog.settings.boxes["sheet"], "Day 1")
        assert not dialog.settings.answered and not dialog.tabs.isVisibleTo(dialog)
        app.choose(dialog.settings.boxes["sheet"], "Day 1/Day 2")
        QTest.keyClick(dialog.findings, Qt.Key.Key_End)
        assert dialog.tabs.currentIndex() == 1
        assert dialog.table.currentIndex().data() == "Notes"
        assert dialog.tab_counts.text().startswith("8 cards, 4 participants")
        QTest.keyClick(dialog.table, Qt.Key.Key_Left)
        app.choose(dialog.role, "Not imported")
        assert dialog.table.source.text(0, 1) == "Eli"

    assert list(importing(None, answer).participant) == [*SORTS, "Eli", "Fay", "Gus"]


def test_the_selected_column_is_that_of_the_sheet_on_show(app, importing):
    app.chosen_path = app.folder / "days.xlsx"
    write_sheets([("Day 1", GRID), ("Day 2", SAMPLES["placements"])], app.chosen_path)

    def look(dialog):
        app.press("Both", dialog)
        assert dialog.role.currentText() == "Card (found)"
        QTest.keyClick(dialog.tabs, Qt.Key.Key_Right)
        assert dialog.role.currentText() == "Participant (found)"

    assert partitions(importing(None, look)) == EXPECTED


def test_one_of_several_sheets_can_be_left_out(app, importing):
    days = [
        (f"Day {n}", [["plant", *(who + str(n) for who in SORTS)], *GRID[1:]]) for n in (1, 2, 3)
    ]
    app.chosen_path = app.folder / "days.xlsx"
    write_sheets(days, app.chosen_path)

    def answer(dialog):
        app.press("All of them", dialog)
        app.press("Leave this one out", dialog)
        app.press("Take back my answer", dialog)
        QTest.keyClick(dialog.tabs, Qt.Key.Key_Right)
        app.press("Leave this one out", dialog)
        assert dialog.settings.boxes["sheet"].currentText() == "Day 1/Day 3"

    assert list(importing(None, answer).participant) == [who + n for n in "13" for who in SORTS]


def test_one_question_after_another_is_answered(app, importing):
    numbers = [[sorted(set(sort)).index(pile) + 1 for pile in sort] for sort in SORTS.values()]
    rows = [["participant", "sex", *CARDS, "region"]]
    rows += [[who, n % 2 + 1, *numbers[n], n // 2 + 1] for n, who in enumerate(SORTS)]

    def answer(dialog):
        app.press("They hold piles", dialog)
        app.press("Take back my answer", dialog)
        app.press("Ask about each", dialog)
        assert len(dialog.preview.findings) == 1
        app.press("It is a detail", dialog)
        app.press("It is a detail", dialog)

    assert importing(rows, answer).participant["Dov"].attributes == {"sex": "2", "region": "2"}


def test_copy_gives_a_table_rounded_as_it_is_shown(qtbot):
    qtbot.addWidget(view := DataTable(decimals=2))
    view.set_table(make_table({"card": ["Käse"], "share": [2 / 3]}))
    view.selectAll()
    QTest.keyClick(view, Qt.Key.Key_C, CTRL)
    copied = QApplication.clipboard().mimeData()
    assert copied.text().replace(",", ".") == "card\tshare\nKäse\t0.67\n"
    assert "<table" in copied.html()


def test_a_row_of_a_grid_can_be_left_out(app, importing):
    def leave_out(dialog):
        app.click_row(dialog.table, 8)
        app.choose(dialog.row_role, "Not imported")

    assert list(importing(GRID, leave_out).card) == CARDS[:-1]
