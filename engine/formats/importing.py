"""From a table, in a file or on the clipboard, to a study."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import filterfalse, islice
from pathlib import Path

from engine.formats.assembly import assemble
from engine.formats.attributes import from_sheets
from engine.formats.choices import Finding, ImportOptions
from engine.formats.draft import Draft
from engine.formats.layouts import LAYOUTS
from engine.formats.recognition import LIKELY, choose_sheet
from engine.formats.sheet import Sheet
from engine.formats.sources import Book, open_book
from engine.model.errors import PilewiseError
from engine.model.progress import Progress, no_progress, stage
from engine.model.study import Study
from engine.model.text import counted, listed, readable


@dataclass(frozen=True)
class Reading:
    study: Study
    description: str  # the reading that was chosen, in words
    findings: tuple[Finding, ...]
    layout: str
    sheet: str
    rows: str | None  # a grid's orientation
    header_row: int | None
    roles: Mapping[int, str]  # by column

    @property
    def counts(self) -> str:
        sorts = [row.sort for row in self.study.analysed]
        cards = len(self.study.cards)
        gaps = cards * len(sorts) - sum(sort.placed_count for sort in sorts)
        piles = counted(sum(len(sort.piles) for sort in sorts), "pile")
        people = counted(len({row.person.key for row in self.study.analysed}), "participant")
        if any(len(person.sittings) > 1 for person in self.study.participants):
            people += f" with {counted(len(sorts), 'sort')}"
        return f"{counted(cards, 'card')}, {people}, {piles}, {gaps:,} unrecorded"

    @property
    def examples(self) -> str:
        """A few names show a wrong reading sooner than any count does."""
        cards, people = (
            listed([" ".join(name.split())[:24] for name in names], most=3) or "none"
            for names in (self.study.card, self.study.participant)
        )
        return f"Cards: {cards}. Participants: {people}"

    @property
    def notes(self) -> tuple[str, ...]:
        return (f"Read as {self.description}: {self.counts}.", *map(str, self.findings))


def read_table(
    path: Path, options: ImportOptions = ImportOptions(), *, progress: Progress = no_progress
) -> Reading:
    book = open_book(path, options, stage(progress, 0, 0.6))
    return read_book(book, path.name, options, progress=stage(progress, 0.6, 1))


def read_book(
    book: Book, name: str, options: ImportOptions, *, progress: Progress = no_progress
) -> Reading:
    """`name` is the file's, for messages and for the study's title."""
    try:
        sheet, drafts = choose_sheet(book, options, stage(progress, 0, 0.7))
        layout, draft = drafts[sheet]
        study = assemble(draft, options, readable(Path(name).stem), stage(progress, 0.7, 1))
    except PilewiseError as error:
        error.args = (f"Cannot import {name}. {error}",)
        raise
    findings, waiting = draft.findings, stage(progress, 1, 1)
    if not options.encoding and book.encoding[:3] not in ("", "asc", "utf"):
        findings[:0] = _encoding_doubt(book.sheet(sheet, waiting), book.encoding)
    if unused := _unused_columns(book.sheet(sheet, waiting), draft):
        findings.append(Finding(f"Columns not imported: {listed(unused, most=20)}."))
    sorts = {sheet, *(other for other in drafts if drafts[other][1].confidence > LIKELY)}
    study, more = from_sheets(study, book, name, options, waiting, besides=sorts)
    findings += more
    for path in options.attributes:
        table = open_book(path, ImportOptions(), waiting)
        study, more = read_attributes(study, table, path.name, options, progress=waiting)
        findings += more
    details = [*draft.details, sheet and f"sheet {sheet}"]
    details += [
        book.separator and f"{book.separator}-separated",
        book.encoding.replace("ascii", ""),
    ]
    description = f"{LAYOUTS[layout].TITLE.lower()} ({', '.join(filter(None, details))})"
    return Reading(
        study,
        description,
        tuple(findings),
        layout,
        sheet,
        draft.rows,
        draft.header_row,
        draft.roles,
    )


def read_attributes(
    study: Study, book: Book, name: str, options: ImportOptions, *, progress: Progress = no_progress
) -> tuple[Study, list[Finding]]:
    """Add what a table says about the study's cards or participants."""
    study, findings = from_sheets(study, book, name, options, progress)
    if not findings:
        raise PilewiseError(
            f"{name} has no attributes for this study. It needs a header, and among its first "
            "columns one with the IDs of the cards or of the participants."
        )
    return study, findings


def _encoding_doubt(sheet: Sheet, encoding: str) -> list[Finding]:
    """An old file does not say its encoding, and a few accents fit several."""
    examples = [f"“{text[:30]}”" for text in islice(filterfalse(str.isascii, sheet.texts), 5)]
    text = (
        f"The encoding seems to be {encoding}. If {listed(examples)} looks wrong, choose another."
    )
    return [Finding(text)] if examples else []


def _unused_columns(sheet: Sheet, draft: Draft) -> list[str]:
    header = [] if draft.header_row is None else sheet.row(draft.header_row)
    headings = dict(zip(sheet.columns.tolist(), header, strict=False))
    ignored = (column for column, role in draft.roles.items() if role == "ignore")
    return [headings.get(column) or f"column {column + 1}" for column in ignored]
