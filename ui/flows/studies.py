"""Making, opening and closing studies."""

from pathlib import Path

from engine.formats.sources import SUFFIXES
from engine.model.files import SUFFIX, is_study_file
from engine.model.study import Study
from engine.store.study_file import Damaged, StudyFile
from ui.flows import start
from ui.session import Session
from ui.widgets import dialogs


def new_study(session: Session) -> None:
    path = session.ask_study_path("Where should the new study be kept?", "New study")
    if path and session.close():
        file = StudyFile.create(path, Study())
        session.adopt(file.study, file)


def open_file(session: Session, path: Path | None = None) -> None:
    """A study opens, and anything else is imported."""
    kinds = f"Studies and tables (*{' *'.join((SUFFIX, *SUFFIXES))});;All files (*)"
    if not (chosen := path or dialogs.ask_open_path(session.window, "Open", kinds)):
        return
    if not is_study_file(chosen):
        start(session, "importing:import_file", chosen)
        return
    if session.has_study:  # it may be this very file, which must then be up to date
        session.document.store_settings()
        if session.document.unsaved and not session.close():
            return
    if file := read_study(session, chosen):
        session.adopt(file.study, file)


def read_study(session: Session, path: Path) -> StudyFile | None:
    """None if it is damaged. The window then offers what can be done."""
    try:
        opening = f"Opening {path.name}…"
        return dialogs.wait_for(session.window, opening, lambda _: StudyFile.open(path))
    except Damaged as error:
        session.offer(
            str(error),
            ("Salvage what is readable…", lambda: start(session, "restoring:salvage_study", path)),
            ("Restore a backup…", lambda: start(session, "restoring:restore_backup")),
        )
        return None


def open_example(session: Session, name: str) -> None:
    from engine.examples import studies

    session.adopt(dialogs.wait_for(session.window, "Making the example…", getattr(studies, name)))


def save_as(session: Session) -> None:
    session.save_as()


def close_study(session: Session) -> None:
    session.close()
