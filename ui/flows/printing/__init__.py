"""Choosing what to print."""

from dataclasses import replace

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QFormLayout, QWidget

from engine.model.dealing import with_cards_dealt
from engine.model.errors import PilewiseError
from engine.model.files import replacing
from ui.flows.printing.printer import PAPERS, print_pdf
from ui.flows.printing.sheets import SHEETS, SUBSETS
from ui.state.document import Document
from ui.state.session import Session
from ui.widgets import dialogs
from ui.widgets.basics import choice, label


def print_sheets(session: Session) -> None:
    document = session.document
    has_subsets = document.study.procedure and document.study.procedure.subset
    what = choice("Print", ((name, name) for name in SHEETS if has_subsets or name != SUBSETS))
    what.setMaximumWidth(500)
    paper = choice("Paper", ((name, name) for name in PAPERS))
    paper.setMaximumWidth(500)
    paper.setCurrentIndex(
        int(QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada))
    )
    form = QFormLayout(holder := QWidget())
    form.addRow("&Print", what)
    form.addRow("P&aper", paper)
    advice = label(
        "Pilewise makes a PDF. Print it at actual size, and not fitted to the page.", "muted"
    )
    dialog = dialogs.Dialog(session.window, "Print labels and sheets", "&Save PDF…", holder, advice)
    if not dialog.ask():
        return
    sheet, stock = what.currentData(), PAPERS[paper.currentData()]
    if sheet in (SUBSETS, *list(SHEETS)[:2]) and not document.study.cards:
        raise PilewiseError("The deck has no cards to print.")
    name = f"{document.name} - {sheet}.pdf"
    if not (path := dialogs.ask_save_path(session.window, "Save PDF", name, "PDF (*.pdf)")):
        return
    if sheet == SUBSETS:
        _deal_for_those_who_wait(document)
    study = replace(document.study, title=document.name)
    pdf = dialogs.wait_for(
        session.window,
        "Making the PDF…",
        lambda progress: print_pdf(lambda printer: SHEETS[sheet](printer, study), stock, progress),
    )
    with replacing(path) as draft:
        draft.write_bytes(pdf)
    session.tell_saved(path)


def _deal_for_those_who_wait(document: Document) -> None:
    study = document.study
    if not (waiting := [row for row in study.unfinished if not row.left_out]):
        raise PilewiseError("Nobody is waiting. First add the participants, on the Study page.")
    for row in waiting:
        study = with_cards_dealt(study, row)
    if study is not document.study:
        document.apply("Deal the subsets", study)
