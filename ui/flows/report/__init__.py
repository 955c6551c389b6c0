"""Writing the report."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QRadioButton

from engine.report.page import write_html
from ui.filter_bar import filter_notice
from ui.flows.report.pdf import write_pdf
from ui.session import Session
from ui.widgets import dialogs
from ui.widgets.basics import label


def write_report(session: Session) -> None:
    document = session.document
    as_pdf = QRadioButton("&PDF, to print or send")
    as_html = QRadioButton("&Web page (HTML), to copy from")
    with_photos = QCheckBox("&Include the cards' photos")  # never remembered: faces are personal
    about = label("Every analysis as its page shows it now, with the methods and the settings.")
    offered = [with_photos] * any(card.photo for card in document.study.cards)
    dialog = dialogs.Dialog(
        session.window,
        "Write a report",
        "Save…",
        about,
        as_pdf,
        as_html,
        *offered,
        filter_notice(document.study),
    )
    as_pdf.setChecked(True)
    as_pdf.setFocus()
    if not dialog.ask():
        return
    pdf, photos = as_pdf.isChecked(), with_photos.isChecked()
    suffix, kind = (".pdf", "PDF") if pdf else (".html", "Web page")
    name = f"{document.name} report{suffix}"
    if not (
        path := dialogs.ask_save_path(
            session.window, "Save the report", name, f"{kind} (*{suffix})"
        )
    ):
        return
    study, piles = replace(document.study, title=document.name), document.piles
    write = partial(write_pdf if pdf else write_html, study, path, photos=photos, piles=piles)
    dialogs.wait_for(session.window, f"Writing {path.name}…", lambda step: write(progress=step))
    session.tell_saved(path)
