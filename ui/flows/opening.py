"""What becomes of a file that is chosen or dropped: it is opened, imported or merged."""

from pathlib import Path

from engine.formats.photos import SUFFIXES as PHOTO_SUFFIXES
from engine.formats.preview import Source
from engine.formats.sources import SUFFIXES, tables_in
from engine.model.errors import PilewiseError
from engine.model.files import SUFFIX, is_study_file
from ui.flows.deck import add_photo_folder
from ui.flows.importing import import_source
from ui.flows.importing.settings import TABLE_FILES
from ui.flows.merging import merge_in
from ui.flows.studies import read_study
from ui.state.session import Session
from ui.widgets import dialogs

ANY_FILES = f"Studies and tables (*{' *'.join((SUFFIX, *SUFFIXES))});;All files (*)"


def open_file(session: Session, path: Path | None = None) -> None:
    """A study opens, and anything else is imported."""
    if not (chosen := path or dialogs.ask_open_path(session.window, "Open", ANY_FILES)):
        return
    if not is_study_file(chosen):
        import_source(session, Source.of_file(chosen))
        return
    if session.has_study:  # it may be this very file, which must then be up to date
        session.document.store_settings()
        if session.document.unsaved and not session.close():
            return
    if file := read_study(session, chosen):
        session.adopt(file.study, file)


def import_file(session: Session) -> None:
    title = "Import a table, or a file for each participant"
    if paths := dialogs.ask_open_paths(session.window, title, TABLE_FILES):
        take_dropped(session, paths)


def merge_study(session: Session) -> None:
    if not (path := dialogs.ask_open_path(session.window, "Merge a study or a table", ANY_FILES)):
        return
    if not is_study_file(path):
        import_source(session, Source.of_file(path), adding=True)
    elif other := read_study(session, path):
        merge_in(session, path.name, other.study, other.history)


def take_dropped(session: Session, paths: list[Path]) -> None:
    """Several files, or a folder of tables, are a file for each participant."""
    first = paths[0]
    if len(paths) > 1:
        if any(path.is_dir() or is_study_file(path) for path in paths):
            raise PilewiseError("Drop one study or one folder at a time, or several tables.")
        import_source(session, Source.of_files(paths))
    elif first.is_dir() and _holds_photos(first):
        add_photo_folder(session, first)
    else:
        open_file(session, first)


def _holds_photos(folder: Path) -> bool:
    """A folder of photos may have a list of them too."""
    photos = sum(file.suffix.lower() in PHOTO_SUFFIXES for file in folder.glob("*"))
    return len(tables_in(folder)) <= photos
