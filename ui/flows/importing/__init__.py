"""Importing a table, from a file or from the clipboard."""

from PySide6.QtWidgets import QApplication

from engine.formats.choices import Ambiguous, ImportOptions
from engine.formats.preview import Source
from engine.model.errors import PilewiseError
from ui.flows.importing.dialog import ADD, NEW, ImportDialog
from ui.flows.merging import merge_in
from ui.state.session import Session
from ui.widgets import dialogs


def import_clipboard(session: Session) -> None:
    text = QApplication.clipboard().text()
    if not text.strip():
        raise PilewiseError("The clipboard holds no text. Copy a table's cells, and try again.")
    import_source(session, Source.of_text(text))


def import_source(session: Session, source: Source, adding: bool = False) -> None:
    first = dialogs.wait_for(
        session.window,
        f"Reading {source.name}…",
        lambda progress: source.preview(ImportOptions(), progress=progress),
    )
    if first.error and not (first.book or isinstance(first.error, Ambiguous)):  # nothing to show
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
