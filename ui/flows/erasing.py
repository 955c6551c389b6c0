"""Clearing the backups of those whom an edit has just erased."""

from engine.model.errors import PilewiseError
from engine.model.progress import Cancelled
from engine.model.study import Study
from engine.model.text import counted
from engine.store.erasing import erase_from_backups, erased_keys
from ui.state.session import Session
from ui.widgets import dialogs


def clear_backups(session: Session, before: Study) -> None:
    study = session.document.study
    if not (keys := erased_keys(study) - erased_keys(before)):
        return
    session.wait_for_backups()  # one that is under way may still hold them
    try:
        cleared = dialogs.wait_for(
            session.window,
            "Clearing the backups…",
            lambda progress: erase_from_backups(study, keys, progress=progress),
        )
    except (PilewiseError, Cancelled) as error:
        session.offer(
            f"Some backups may still hold those who were erased. {error}",
            ("Try again", lambda: session.attempt(clear_backups, session, before)),
        )
    else:
        session.tell(f"Erased from the study, and from {counted(cleared, 'backup')}.")
