import pytest
from PySide6.QtCore import Qt

from engine.exports import EXPORTS, read_back
from tests.support.driver import CTRL
from tests.support.tables import partitions


def export(app, key, name):
    app.chosen_path = app.folder / name
    title = f"{EXPORTS[key].title} ({EXPORTS[key].suffixes[0]})"
    ticking = [lambda dialog: app.press("Save…", dialog)] * (key == "sharing")
    app.on_dialog(lambda dialog: (app.press(title, dialog), app.press("Save…", dialog)), *ticking)
    app.key(Qt.Key.Key_E, CTRL)


@pytest.mark.parametrize("key", ["placements", "workbook", "sharing"])
def test_the_study_is_exported(app, beer, key):
    app.open(beer, "Pairs")
    export(app, key, "out")
    back = read_back(app.folder / f"out{EXPORTS[key].suffixes[0]}")
    assert partitions(back) == partitions(beer.to_study())
    assert (tuple(back.participant) == beer.participants) == (key != "sharing")


def test_the_open_study_is_never_replaced_by_its_coded_copy(app, beer):
    app.open(beer, "Pairs")
    export(app, "sharing", "study.pilewise")
    assert tuple(app.stored().participant) == beer.participants
