"""Writing the report."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QRadioButton, QWidget

from engine.analysis.scope import scope_of
from engine.report.page import write_html
from engine.report.sections import SECTIONS, choosing, chosen_sections, usual_sections
from ui.base.filter_bar import filter_notice
from ui.flows.report.pdf import write_pdf
from ui.state.session import Session
from ui.widgets import dialogs
from ui.widgets.basics import STRETCH, button, label, row

COLUMNS = 3


class SectionTicks(QWidget):
    changed = Signal()

    def __init__(self, chosen: list[str], usual: list[str]) -> None:
        super().__init__()
        self.boxes = {title: QCheckBox(title) for title in SECTIONS}
        grid, rows = QGridLayout(self), -(-len(SECTIONS) // COLUMNS)
        grid.setContentsMargins(0, 0, 0, 8)
        for place, box in enumerate(self.boxes.values()):
            grid.addWidget(box, place % rows, place // rows)
            box.toggled.connect(self.changed)
        ways = (("The short report", usual), ("Everything", list(SECTIONS)))
        buttons = (button(text, partial(self._tick, titles)) for text, titles in ways)
        grid.addWidget(row(*buttons, STRETCH), rows, 0, 1, COLUMNS)
        self._tick(chosen)

    @property
    def chosen(self) -> list[str]:
        return [title for title, box in self.boxes.items() if box.isChecked()]

    def _tick(self, titles: list[str]) -> None:
        for title, box in self.boxes.items():
            box.setChecked(title in titles)


def write_report(session: Session) -> None:
    document = session.document
    as_pdf = QRadioButton("&PDF, to print or send")
    as_html = QRadioButton("&Web page (HTML), to copy from")
    with_photos = QCheckBox("&Include the cards' photos")  # never remembered: faces are personal
    about = label("Each section is as its page shows it now, and comes with its methods.")
    offered = [with_photos] if document.study.has_photos else []
    scoped = scope_of(document.piles).piles
    ticks = SectionTicks(
        chosen_sections(document.study, scoped), usual_sections(document.study, scoped)
    )
    dialog = dialogs.Dialog(
        session.window,
        "Write a report",
        "Save…",
        about,
        ticks,
        as_pdf,
        as_html,
        *offered,
        filter_notice(document.study),
    )
    as_pdf.setChecked(True)
    as_pdf.setFocus()
    ticks.changed.connect(lambda: dialog.ok.setEnabled(bool(ticks.chosen)))
    if not dialog.ask():
        return
    document.set_options(choosing(document.study, scoped, ticks.chosen))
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
