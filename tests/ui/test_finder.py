from PySide6.QtGui import QFileOpenEvent

from engine.examples.studies import beer
from engine.store.study_file import StudyFile
from ui.system.application import FileOpener


def test_a_study_that_finder_sends_is_opened(app, qapp):
    StudyFile.create(path := app.folder / "пиво 1.pilewise", beer())
    opener = FileOpener(qapp, app.window.open_file)
    qapp.sendEvent(qapp, QFileOpenEvent(str(path)))
    qapp.removeEventFilter(opener)
    app.settle()
    assert app.document.file.path == path
