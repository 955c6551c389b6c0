"""Adding cards and participants, and what files say about them."""

import re
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from engine.figures.map_layers import MapView
from engine.formats.attributes import words_in
from engine.formats.choices import ImportOptions
from engine.formats.importing import read_attributes
from engine.formats.photos import match_photos, read_photos
from engine.formats.sources import open_book
from engine.formats.spreadsheet import read_pasted
from engine.model import edits
from engine.model.edits import Roster
from engine.model.errors import PilewiseError
from engine.model.ids import ids_in_list, ids_in_range
from engine.model.pasting import Values, pasted_roster
from engine.model.progress import Progress
from engine.model.settings import options_of, with_options
from engine.model.study import Card, Participant, Study
from engine.model.text import counted, listed
from engine.model.word_counts import named_for_words
from ui.flows.importing.settings import TABLE_FILES
from ui.state.session import Session
from ui.widgets import dialogs
from ui.widgets.basics import label


def add_list(session: Session, roster: Roster) -> None:
    box = QPlainTextEdit(tabChangesFocus=True)
    _ask_ids(
        session,
        roster,
        "Type or paste the IDs, one on each line. Further columns become attributes.",
        box,
    )


def add_range(session: Session, roster: Roster) -> None:
    example = "001 to 356" if roster == "cards" else "P01 to P25"
    _ask_ids(session, roster, f"The first and the last ID, such as {example}.", QLineEdit())


def add_photo_folder(session: Session, folder: Path | None = None) -> None:
    """A photo goes to the card of its name, or else becomes a new card."""
    document, title = session.document, "A folder of photos, each named as its card"
    if not (chosen := folder or dialogs.ask_folder(session.window, title)):
        return
    photos = dialogs.wait_for(
        session.window, "Reading the photos…", lambda p: read_photos(chosen, p)
    )
    matches = match_photos(photos.by_name, document.study.card)
    new = [name for name in photos.by_name if name not in matches]
    if new and document.study.cards:
        question = f"No card has the name of {counted(len(new), 'photo')}: {listed(new)}."
        answer = dialogs.choose(session.window, question, "Skip these", "Add them as new cards")
        if answer is None:
            return
        new = new if answer else []
    if matches or new:
        attached = {card: photos.by_name[name] for name, card in matches.items()}
        study = edits.attach_photos(document.study, attached)
        study = edits.add_cards(study, (Card(name, photo=photos.by_name[name]) for name in new))
        document.apply(f"Add {counted(len(matches) + len(new), 'photo')}", study)
        session.tell(f"Added {counted(len(matches) + len(new), 'photo')}.")
    if photos.skipped:
        raise PilewiseError(
            f"Skipped {counted(len(photos.skipped), 'file')}: {listed(photos.skipped, 20)}. "
            "To have such a card without its photo, choose Cards > Add > From a list."
        )


def _ask_ids(
    session: Session, roster: Roster, question: str, box: QLineEdit | QPlainTextEdit
) -> None:
    document, noun = session.document, roster[:-1]
    known = {item.id for item in edits.members(document.study, roster)}
    preview, new = label(role="muted"), list[str]()
    box.setAccessibleName(question)
    dialog = dialogs.Dialog(session.window, f"Add {roster}", "&Add", label(question), box, preview)

    def update() -> None:
        try:
            is_range = isinstance(box, QLineEdit)
            text = box.text() if isinstance(box, QLineEdit) else box.toPlainText()
            text = re.sub(r"\t.*", "", text) if _has_columns(text) else text
            ids = ids_in_range(text) if is_range and text else ids_in_list(text)
            new[:] = [name for name in ids if name not in known]
            shown = new if len(new) <= 6 else [*new[:3], "…", *new[-2:]]
            old = f" {len(ids) - len(new):,} are there already." if len(ids) > len(new) else ""
            preview.setText(
                f"{counted(len(new), f'new {noun}')}{': ' if new else ''}{', '.join(shown)}.{old}"
            )
        except PilewiseError as error:
            new.clear()
            preview.setText(str(error))
        dialog.ok.setEnabled(bool(new))

    box.textChanged.connect(lambda *_: update())
    update()
    if dialog.ask():
        if isinstance(box, QPlainTextEdit) and _has_columns(box.toPlainText()):
            add_pasted(session, roster, box.toPlainText())
        else:
            _add(session, roster, {name: {} for name in new})


def add_pasted(session: Session, roster: Roster, text: str) -> None:
    """Rows from a spreadsheet, each an ID and then its attributes."""
    if not (cells := [row for row in read_pasted(text) if row]):
        raise PilewiseError("There is nothing to paste. Copy cells from a spreadsheet first.")
    question = f"Is the first row ({listed(cells[0], 4)}) headings, or one of the {roster}?"
    answer = dialogs.choose(session.window, question, "Headings", f"A {roster[:-1]}")
    if answer is not None:
        _add(session, roster, pasted_roster(cells, has_header=answer == 0))


def _has_columns(text: str) -> bool:
    lines = text.strip().splitlines()
    return len(lines) > 1 and "\t" in lines[0]


def _add(session: Session, roster: Roster, attributes: Values) -> None:
    study = session.document.study
    known = {item.id for item in edits.members(study, roster)}
    attributes = {name: own for name, own in attributes.items() if name not in known}
    if not attributes:
        raise PilewiseError(f"All these {roster} are there already.")
    if roster == "cards":
        study = edits.add_cards(study, (Card(name, own) for name, own in attributes.items()))
    else:
        people = (Participant(name, attributes=own) for name, own in attributes.items())
        study = edits.add_participants(study, people)
    session.document.apply(f"Add {counted(len(attributes), roster[:-1])}", study)


def add_attributes(session: Session) -> None:
    """Of the cards or the participants, whichever the table lists."""
    if path := dialogs.ask_open_path(session.window, "Attributes from a table", TABLE_FILES):
        study, options = session.document.study, ImportOptions()
        study, findings = dialogs.wait_for(
            session.window,
            f"Reading {path.name}…",
            lambda step: read_attributes(study, open_book(path, options, step), path.name, options),
        )
        session.document.apply("Import attributes from a table", study)
        session.tell(" ".join(finding.text for finding in findings))


def add_words(session: Session) -> None:
    if not (path := dialogs.ask_open_path(session.window, "Word counts from a table", TABLE_FILES)):
        return
    study = session.document.study

    def read(progress: Progress) -> tuple[Study, str]:
        book = open_book(path, ImportOptions(), progress)
        titles = sorted(book.names, key=lambda title: not named_for_words(title))
        for title in titles:
            expected = len(titles) == 1 or named_for_words(title)
            if found := words_in(study, book.sheet(title, progress), expected):
                return found
        raise PilewiseError(
            f"{path.name} has no word counts for these cards. It needs the cards' IDs down its "
            "first column, a word above each of the others, and numbers between them."
        )

    study, sentence = dialogs.wait_for(session.window, f"Reading {path.name}…", read)
    study = with_options(study, replace(options_of(study, MapView), overlay="words"))
    session.document.apply("Import word counts", study)
    session.tell(f"Read {sentence}")
