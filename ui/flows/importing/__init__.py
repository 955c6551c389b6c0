"""Importing a table, from a file or from the clipboard."""

from pathlib import Path

from PySide6.QtWidgets import QApplication

from engine.formats.choices import ImportOptions
from engine.formats.photos import SUFFIXES as PHOTO_SUFFIXES
from engine.formats.preview import Source
from engine.formats.sources import tables_in
from engine.model.errors import PilewiseError
from engine.model.files import is_study_file
from ui.flows import start
from ui.flows.importing.dialog import ADD, NEW, ImportDialog
from ui.flows.importing.settings import TABLE_FILES
from ui.flows.merging import merge_in
from ui.session import Session
from ui.widgets import dialogs


def import_file(session: Session, path: Path | None = None, adding: bool = False) -> None:
    if not (chosen := path or dialogs.ask_open_path(session.window, "Import a table", TABLE_FILES)):
        return
    if is_study_file(chosen):
        start(session, "studies:open_file", chosen)
    else:
        _import(session, Source.of_file(chosen), adding)


def take_dropped(session: Session, paths: list[Path]) -> None:
    """Several files, or a folder of tables, are a file for each participant."""
    first = paths[0]
    if len(paths) > 1:
        if any(path.is_dir() or is_study_file(path) for path in paths):
            raise PilewiseError("Drop one study or one folder at a time, or several tables.")
        _import(session, Source.of_files(paths))
    elif first.is_dir() and _holds_photos(first):
        start(session, "deck:add_photo_folder", first)
    else:
        start(session, "studies:open_file", first)


def _holds_photos(folder: Path) -> bool:
    """A folder of photos may have a list of them too."""
    photos = sum(file.suffix.lower() in PHOTO_SUFFIXES for file in folder.glob("*"))
    return len(tables_in(folder)) <= photos


def import_clipboard(session: Session) -> None:
    text = QApplication.clipboard().text()
    if not text.strip():
        raise PilewiseError("The clipboard holds no text. Copy a table's cells, and try again.")
    _import(session, Source.of_text(text))


def _import(session: Session, source: Source, adding: bool = False) -> None:
    first = dialogs.wait_for(
        session.window,
        f"Reading {source.name}…",
        lambda progress: source.preview(ImportOptions(), progress=progress),
    )
    if first.error and not first.book:  # there is no table to show
        raise first.error
    document = session.document if session.has_study else None
    dialog = ImportDialog(session.window, source, first, document)
    if adding:
        dialog.purposes.button(ADD).setChecked(True)
    if not dialog.ask() or not (study := dialog.preview.study):
        return
    if dialog.purpose == ADD:
        merge_in(session, source.name, study, from_table=True)
        return
    if document and dialog.purpose != NEW:
        document.apply("Import attributes from a table", study)
    elif not session.adopt(study):
        return
    reading = dialog.preview.reading
    session.tell(f"Imported {source.name}: {reading.counts if reading else 'attributes'}.")
