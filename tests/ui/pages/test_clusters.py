import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QSpinBox

from engine.analysis.clusters.consensus import consensus
from engine.analysis.clusters.tree import ClusterOptions
from engine.examples.simulation import simulate
from engine.examples.studies import simulated_library
from engine.model.edits import leave_out
from engine.model.piles import Piles
from engine.model.proposal import proposed_piles
from engine.model.settings import options_of
from engine.report.tables import result_tables
from tests.support.driver import CTRL, LEFT, PLAIN
from tests.support.studies import DEGENERATE, agreeing_piles, beer_study, two_decks, with_sentences
from ui.tables.pile_board import Spot


def at(view, x, y):
    return view.mapFromScene(view.plot.vb.mapViewToScene(QPointF(x, y)))


def open_tree(app, study):
    return app.show_tab(app.open(study, "Clusters").tree)


def stored_options(app):
    app.document.store_settings()
    return options_of(app.stored(), ClusterOptions)


def test_dragging_the_cut_changes_the_clusters_and_is_kept(app):
    page = open_tree(app, beer_study())
    view, wanted = page.view, page.tree.height_for(7)
    start, end = at(view, view.picture.cut, 4), at(view, wanted, 4)
    for step, point in enumerate((start, (start + end) / 2, end)):
        QTest.qWait(20)  # pyqtgraph drops moves that come faster than it draws
        QTest.mouseMove(view.viewport(), point)
        if not step:
            QTest.mousePress(view.viewport(), LEFT, PLAIN, point)
    QTest.mouseRelease(view.viewport(), LEFT, PLAIN, end)
    assert page.count.value() == len(view.picture.bands) == page.tree.count_at(wanted) > 5
    assert stored_options(app).clusters == page.count.value()
    app.press("Best cut")
    assert (stored_options(app).clusters, page.count.value()) == (0, 5)


def test_the_keys_reach_every_cut_and_select(app):
    page = open_tree(app, beer_study())
    page.view.setFocus()
    for _ in range(8):
        app.key(Qt.Key.Key_Right)
    counts = {page.count.value()}
    for _ in range(8):
        app.key(Qt.Key.Key_Left)
        counts.add(page.count.value())
    assert counts == {page.tree.count_at(height) for height in (0, *page.tree.heights)}
    app.key(Qt.Key.Key_Down)
    assert app.document.selection.cards == page.view.picture.names[:1]
    app.key(Qt.Key.Key_Return)
    assert app.document.selection.title == "Cluster 1"


def test_linkage_changes_the_tree(app):
    page = open_tree(app, beer_study())
    app.choose(page.linkage, "Ward")
    assert page.tree.linkage == stored_options(app).linkage == "ward"


def test_every_name_of_a_large_deck_can_be_read(app):
    page = open_tree(app, simulate(356, 4).piles)
    app.press("Show every name")
    view = page.view
    top, bottom = view.plot.vb.viewRange()[1]
    assert view.plot.vb.height() / (bottom - top) >= view.fontMetrics().height()
    QTest.keyClick(view.scroll_bar, Qt.Key.Key_End)
    assert view.plot.vb.viewRange()[1][1] == pytest.approx(356)


def test_whole_sentences_can_be_read_beside_the_tree(app):
    view = open_tree(app, with_sentences(agreeing_piles(40, 8).to_study())).view
    top, bottom = view.span()
    assert view.names.width() * view.names.lines > view.fontMetrics().horizontalAdvance(
        view.picture.names[0]
    )
    assert view.plot.vb.height() / (bottom - top) >= view.names.lines * view.fontMetrics().height()


def test_the_consensus_follows_the_choice_of_cards(app):
    page = app.open(beer_study(), "Clusters")
    found = consensus(app.document.piles)
    assert len(page.board.picture.piles) == found.count
    assert "stable" in page.board.picture.piles[0].note
    app.click_spot(page.board, Spot(0))
    assert sorted(app.document.selection.cards) == sorted(found.members(0))
    app.key(Qt.Key.Key_Right)
    assert app.document.selection.cards == (page.board.picture.piles[0].cards[0].name,)
    app.document.apply("Leave out", leave_out(app.document.study, "cards", ["EKU28"], "odd"))
    assert not page.board.isVisible()
    app.settle()
    shown = [card.name for pile in page.board.picture.piles for card in pile.cards]
    assert sorted(shown) == sorted(app.document.piles.cards)


def start_structure(app, piles=0):
    def answer(dialog):
        dialog.findChild(QSpinBox).setValue(piles)
        dialog.ok.click()

    tab = app.show_tab(app.open(simulated_library(), "Clusters").structure)
    app.on_dialog(answer)
    app.press("Start a structure…")
    return tab


def drag(app, board, spot, end):
    QTest.mousePress(board.viewport(), LEFT, PLAIN, board.rect_of(spot).center().toPoint())
    QTest.mouseMove(board.viewport(), end)
    QTest.mouseRelease(board.viewport(), LEFT, PLAIN, end)
    app.settle()


def naming(text):
    def answer(dialog):
        QTest.keyClicks(dialog.findChild(QLineEdit), text)
        dialog.ok.click()

    return answer


def test_a_card_is_dragged_to_another_pile_and_the_agreement_follows(app):
    tab = start_structure(app, 5)
    board, before = tab.board, tab.structure.agreement
    assert tab.structure.names == ("Borrowing", "Children", "Events", "Research", "Visiting")
    columns = [pile.column for pile in board.placed]
    drag(app, board, board.spot_of("Pay a fine"), board.rect_of(Spot(2)).center().toPoint())
    assert proposed_piles(app.stored())["Pay a fine"] == "Events"
    assert tab.structure.agreement < before
    assert f"{tab.structure.agreement:.3f}" in app.page.answer.text()
    assert "Much better backed in another pile: Pay a fine." in app.page.answer.text()
    assert board.picture.piles[2].cards[-1].note.endswith("Borrowing")
    assert [pile.column for pile in board.placed] == columns
    app.key(Qt.Key.Key_Z, CTRL)
    assert tab.structure.agreement == before


def test_piles_are_made_renamed_and_exported(app):
    tab = start_structure(app, 5)
    board = tab.board
    app.on_dialog(naming("Zoo"))
    drag(
        app,
        board,
        board.spot_of("Pay a fine"),
        board.viewport().rect().bottomRight() - QPoint(9, 40),
    )
    assert tab.structure.names[-1] == "Zoo"
    for name, refused in (("events", True), ("Money", False)):
        app.click_spot(board, Spot(5))
        app.on_dialog(naming(name))
        app.key(Qt.Key.Key_F2)
        assert ("already a pile" in app.window.messages.text) == refused
    app.click_spot(board, board.spot_of("The café"))
    app.click_spot(board, board.spot_of("Story time"), CTRL)
    tab.move_to.menu().aboutToShow.emit()
    next(each for each in tab.move_to.menu().actions() if each.text() == "Money").trigger()
    app.settle()
    next(a for a in tab.body.menu.actions() if a.text() == "Copy outline").trigger()
    outline = QApplication.clipboard().text()
    assert set(outline.split("- Money\n")[1].split("- Research")[0].split("\n")) == {
        "    - Pay a fine (torn)",
        "    - The café (torn)",
        "    - Story time (torn)",
        "",
    }
    assert result_tables(app.stored())["Proposed structure"].equals(tab.structure.table())
    page = app.visit("Map")
    app.choose(page.hulls, "Proposed structure")
    assert "Money" in [extra.name for extra in page.scatter.picture.extras]


def test_degenerate_studies_show_a_result_or_a_reason(app):
    for number, codes in enumerate(list(DEGENERATE.values())[::2]):
        page = app.open(Piles.from_codes(codes), "Clusters", f"{number}.pilewise")
        if page.consensus.showing_content:
            assert "mean adjusted Rand" in page.answer.text()
            assert not page.grab().isNull()
        else:
            assert page.consensus.message.text().endswith(".")


def test_separate_decks_are_shown_one_at_a_time_on_every_page(app):
    page = app.open(two_decks(), "Clusters")
    assert "2 separate decks" in page.messages.text
    assert len(page.result.consensus.cards) == 12
    app.press("Show deck 2")
    assert "5 of 11 sorts and 9 of 21 cards: only deck 2" in page.filter_bar.label.text()
    assert not app.visit("Pairs").heatmap.picture.has_unrecorded
    assert len(app.page.heatmap.picture.names) == 9
    menu = app.page.filter_bar.button.menu()
    menu.aboutToShow.emit()
    assert [action.isChecked() for action in menu.actions()[:2]] == [False, True]
    menu.actions()[0].trigger()
    assert len(app.visit("Map").scatter.picture.names) == 12
