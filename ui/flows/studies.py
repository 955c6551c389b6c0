"""Making, opening and closing studies."""

from pathlib import Path

from engine.model.study import Study
from engine.store.study_file import Damaged, StudyFile
from ui.state.session import Session
from ui.widgets import dialogs


def new_study(session: Session) -> None:
    path = session.ask_study_path("Where should the new study be kept?", "New study")
    if path and session.close():
        file = StudyFile.create(path, Study())
        session.adopt(file.study, file)


def read_study(session: Session, path: Path) -> StudyFile | None:
    """None if it is damaged. The window then offers what can be done."""
    try:
        opening = f"Opening {path.name}…"
        return dialogs.wait_for(session.window, opening, lambda _: StudyFile.open(path))
    except Damaged as error:
        from ui.flows.restoring import restore_backup, salvage_study  # which read studies in turn

        session.offer(
            str(error),
            ("Salvage what is readable…", lambda: session.run(salvage_study, path)),
            ("Restore a backup…", lambda: session.run(restore_backup)),
        )
        return None


def open_example(session: Session, name: str) -> None:
    from engine.examples import studies

    session.adopt(dialogs.wait_for(session.window, "Making the example…", getattr(studies, name)))


def save_as(session: Session) -> None:
    session.save_as()


def close_study(session: Session) -> None:
    session.close()
