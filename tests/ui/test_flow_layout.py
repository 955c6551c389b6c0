from PySide6.QtWidgets import QPushButton

from ui.widgets.flow_layout import DOWN, flow


def test_a_row_of_controls_wraps_again_when_one_grows_or_hides(qtbot):
    first, second = QPushButton("One"), QPushButton("Two")
    row = flow(first, second)
    qtbot.addWidget(row)
    row.show()
    line = first.sizeHint().height()
    assert row.heightForWidth(300) == line
    first.setText("A much longer caption, which fills the whole row")
    assert row.heightForWidth(300) == 2 * line + DOWN
    second.hide()
    assert row.heightForWidth(300) == line
