"""Saving and copying a panel's table or picture."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtGui import QImage
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QDoubleSpinBox,
    QFormLayout,
    QSpinBox,
    QWidget,
)

from engine.figures.export import FIGURE_FORMATS, FigureOptions, render
from engine.figures.pictures import Picture
from engine.formats.spreadsheet import write_csv
from engine.model.errors import PilewiseError
from engine.model.files import replacing
from ui.session import Session
from ui.tables.clipboard import copied_forms, put_on_clipboard
from ui.widgets import dialogs
from ui.widgets.basics import choice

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


def save_picture(session: Session, name: str, content: Content) -> None:
    picture = _present(content)
    if not (options := _ask_options(session, picture)):
        return
    file_name = f"{session.document.name} - {name}.{options.format}"
    kinds = f"{options.format.upper()} picture (*.{options.format})"
    if path := dialogs.ask_save_path(session.window, "Save picture", file_name, kinds):
        drawn = dialogs.wait_for(session.window, "Drawing…", lambda _: render(picture, options))
        with replacing(path) as draft:
            draft.write_bytes(drawn)
        session.tell_saved(path)


def copy_picture(session: Session, name: str, content: Content) -> None:
    picture = _present(content)
    options = replace(session.document.options(FigureOptions), format="png")
    drawn = dialogs.wait_for(session.window, "Drawing…", lambda _: render(picture, options))
    QApplication.clipboard().setImage(QImage.fromData(drawn))
    without = ", without its photos" if picture.has_photos and not options.photos else ""
    session.tell(f"Copied the picture{without}. Paste it into a document.")


def _present(content: Content) -> Any:
    if (result := content()) is None:
        raise PilewiseError("There is nothing here to export yet.")
    return result


def _ask_options(session: Session, picture: Picture) -> FigureOptions | None:
    options = session.document.options(FigureOptions)
    kind = choice("Format", ((name.upper(), name) for name in FIGURE_FORMATS))
    kind.setCurrentIndex(kind.findData(options.format))
    width, height = (QDoubleSpinBox(minimum=6, maximum=120, decimals=1, suffix=" cm") for _ in "wh")
    width.setValue(options.width_cm)
    height.setValue(options.height_cm)
    dpi = QSpinBox(minimum=72, maximum=1200, singleStep=50, suffix=" dpi", value=options.dpi)
    photos = QCheckBox("Include the photos")
    photos.setChecked(options.photos)
    form = QFormLayout(holder := QWidget())
    fields = {"&Format": kind, "&Width": width, "&Height": height, "&Resolution": dpi, "": photos}
    for caption, field in fields.items():
        form.addRow(caption, field)
    form.setRowVisible(photos, picture.has_photos)
    dialog = dialogs.Dialog(session.window, "Save picture", "Save…", holder)
    if not dialog.ask():
        return None
    options = FigureOptions(
        kind.currentData(), width.value(), height.value(), dpi.value(), photos.isChecked()
    )
    session.document.set_options(options)
    return options
