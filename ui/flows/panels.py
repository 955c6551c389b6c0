"""Saving and copying a panel's table or picture."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtGui import QImage
from PySide6.QtWidgets import (
    QApplication,
)

from engine.figures.export import FIGURE_FORMATS, Drawing, FigureOptions, drawing_of
from engine.figures.pictures import Picture
from engine.formats.spreadsheet import write_csv
from engine.model.errors import PilewiseError
from engine.model.files import replacing
from ui.flows.figure_dialog import FigureDialog
from ui.state.session import Session
from ui.tables.clipboard import copied_forms, put_on_clipboard
from ui.widgets import dialogs

Content = Callable[[], Any]


def save_table(session: Session, name: str, content: Content) -> None:
    table = dialogs.wait_for(session.window, "Making the table…", lambda _: _present(content))
    file_name = f"{session.document.name} - {name}.csv"
    if path := dialogs.ask_save_path(session.window, "Save table", file_name, "CSV table (*.csv)"):
        dialogs.wait_for(session.window, "Saving the table…", lambda _: write_csv(table, path))
        session.tell_saved(path)


def copy_table(session: Session, name: str, content: Content) -> None:
    forms = dialogs.wait_for(session.window, "Copying…", lambda _: copied_forms(_present(content)))
    put_on_clipboard(*forms)
    session.tell("Copied the table. Paste it into a spreadsheet or a document.")


def save_outline(session: Session, name: str, content: Content) -> None:
    text, file_name = _present(content), f"{session.document.name} - {name}.txt"
    if path := dialogs.ask_save_path(session.window, "Save outline", file_name, "Text (*.txt)"):
        with replacing(path) as draft:
            draft.write_text(text, encoding="utf-8-sig")
        session.tell_saved(path)


def copy_outline(session: Session, name: str, content: Content) -> None:
    QApplication.clipboard().setText(_present(content))
    session.tell("Copied the outline. Paste it into a document.")


def save_picture(session: Session, name: str, content: Content) -> None:
    picture = _present(content)
    dialog = FigureDialog(session.window, picture, session.document.options(FigureOptions))
    if not dialog.ask():
        return
    options, title = dialog.options, dialog.title.text().strip()
    session.document.set_options(replace(options, name_key=True))  # asked anew for each picture
    file_name = f"{session.document.name} - {name}.{options.format}"
    kinds = f"{options.format.upper()} picture (*.{options.format})"
    if path := dialogs.ask_save_path(
        session.window, "Save picture", file_name, kinds, FIGURE_FORMATS
    ):
        drawn = _drawn(session, picture, replace(options, format=path.suffix[1:].lower()), title)
        with replacing(path) as draft:
            draft.write_bytes(drawn.content)
        session.tell_saved(path, *drawn.notes)


def copy_picture(session: Session, name: str, content: Content) -> None:
    picture = _present(content)
    options = replace(session.document.options(FigureOptions), format="png")
    drawn = _drawn(session, picture, options)
    QApplication.clipboard().setImage(QImage.fromData(drawn.content))
    without = ", without its photos" if picture.has_photos and not options.photos else ""
    session.tell(
        " ".join([f"Copied the picture{without}. Paste it into a document.", *drawn.notes])
    )


SAVING = {"table": save_table, "outline": save_outline, "picture": save_picture}
COPYING = {"table": copy_table, "outline": copy_outline, "picture": copy_picture}


def _drawn(session: Session, picture: Picture, options: FigureOptions, title: str = "") -> Drawing:
    return dialogs.wait_for(
        session.window, "Drawing…", lambda _: drawing_of(picture, options, title)
    )


def _present(content: Content) -> Any:
    if (result := content()) is None:
        raise PilewiseError("There is nothing here to export yet.")
    return result
