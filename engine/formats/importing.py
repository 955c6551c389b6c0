"""From a table, in a file or on the clipboard, to a study."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import filterfalse, islice
from pathlib import Path

import numpy as np

from engine.formats.assembly import assemble
from engine.formats.attributes import from_sheets
from engine.formats.choices import ORIENTATIONS, Ambiguous, Finding, ImportOptions, answers
from engine.formats.guessing.choice import Guess
from engine.formats.guessing.lookalikes import check_names
from engine.formats.guessing.odd_people import without_odd_people
from engine.formats.guessing.rare_cards import absences, without_rare_cards
from engine.formats.guessing.run_ons import without_run_ons
from engine.formats.guessing.sheets import choose_sheet
from engine.formats.guessing.slips import without_slips
from engine.formats.joining import ONE_EACH
from engine.formats.layouts import LAYOUTS
from engine.formats.plan import Plan
from engine.formats.reader import MOST_LISTED
from engine.formats.shares import HALF
from engine.formats.sheet import Sheet
from engine.formats.sources import ENCODINGS, Book, open_book
from engine.formats.workbook import own_workbook
from engine.model.errors import PilewiseError
from engine.model.progress import Progress, no_progress, stage
from engine.model.study import Study
from engine.model.text import counted, listed, readable

_SHOWN = 2  # names at each end of a list


@dataclass(frozen=True)
class Reading:
    study: Study
    description: str  # the reading that was chosen, in words
    findings: tuple[Finding, ...]
    plan: Plan
    sheet: str
    header_row: int | None  # in the file
    roles: Mapping[int, str]  # by the file's column

    @property
    def layout(self) -> str:
        return self.plan.layout

    @property
    def rows(self) -> str | None:
        return self.plan.rows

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
        cards, people = map(_ends, (list(self.study.card), list(self.study.participant)))
        return f"Cards: {cards}. Participants: {people}"

    @property
    def notes(self) -> tuple[str, ...]:
        return (f"Read as {self.description}: {self.counts}.", *map(str, self.findings))


def _ends(names: list[str]) -> str:
    """Whatever is no card or participant mostly stands first or last."""
    shown = names if len(names) <= 2 * _SHOWN + 1 else [*names[:_SHOWN], "…", *names[-_SHOWN:]]
    return ", ".join(" ".join(name.split())[:20] for name in shown) or "none"


def read_table(
    path: Path | str, options: ImportOptions = ImportOptions(), *, progress: Progress = no_progress
) -> Reading:
    """The sorts in a file or a folder, as `.study`, with notes on how they were read."""
    path = Path(path)
    book = open_book(path, options, stage(progress, 0, 0.6))
    return read_book(book, path.name, options, progress=stage(progress, 0.6, 1))


def read_book(
    book: Book, name: str, options: ImportOptions, *, progress: Progress = no_progress
) -> Reading:
    """`name` is the file's, for messages and for the study's title."""
    waiting = stage(progress, 1, 1)
    try:
        if book.other_encodings:
            names = {
                name: ENCODINGS.get(name, name) for name in (book.encoding, *book.other_encodings)
            }
            raise Ambiguous(
                "It does not say its encoding, and several fit.", answers("encoding", names)
            )
        own = own_workbook(book, options, progress)
        title, found = own or choose_sheet(book, options, stage(progress, 0, 0.7))
        sheet = book.sheet(title, waiting)
        plan, table = found.plan, found.plan.arrangement.of(sheet)
        findings = _check_fields(table, plan)
        if found.doubt:
            raise found.doubt
        draft, is_list = found.draft, not (plan.clean or plan.layout == "grid")
        draft = draft if draft.is_own else without_slips(draft, options.slips, is_list)
        if not plan.clean:
            draft = without_odd_people(draft, options.odd_sorts, is_list)
        if sheet.remarks is None:
            draft = without_run_ons(draft, plan, options.runs_on)
        if plan.holds == "card" and not options.layout:
            check_names(draft)
        if is_list:
            draft = without_rare_cards(draft, options.rare_cards, plan.holds == "card")
            draft.findings += absences(draft)
        study = assemble(draft, options, readable(Path(name).stem), stage(progress, 0.7, 1))
    except PilewiseError as error:
        error.args = (f"Cannot import {name}. {error}",)
        raise
    if not options.encoding and book.encoding[:3] not in ("", "asc", "utf"):
        findings += _encoding_doubt(sheet, book.encoding)
    findings += _set_aside(table, plan) + draft.findings
    parts = book.files or (book.names if title == ONE_EACH else ())
    joined = {sheet.row(row)[0] for row in sheet.titles} or set(draft.people if parts else ())
    if unused := [part for part in parts if part not in joined]:
        findings.append(Finding(f"Not read as a participant's piles: {listed(unused, most=20)}."))
    study, more = from_sheets(study, book, name, options, waiting, besides={title, *joined})
    findings += more
    for path in options.attributes:
        other = open_book(path, ImportOptions(), waiting)
        study, more = read_attributes(study, other, path.name, options, progress=waiting)
        findings += more
    upright = not plan.arrangement.turned
    roles = zip(table.columns.tolist(), plan.roles, strict=True)
    header = table.place(plan.header)[0] if upright else None
    description = _description(found, book, title)
    return Reading(
        study, description, tuple(findings), plan, title, header, dict(roles) if upright else {}
    )


def _description(found: Guess, book: Book, sheet: str) -> str:
    plan, details = found.plan, []
    title = LAYOUTS[plan.layout].TITLE.lower() if plan.layout in LAYOUTS else "a survey"
    if plan.layout == "piles" and plan.arrangement.turned:
        title = "a pile per column"
    if plan.lists_people:
        title = "lists of who put each card in each pile"
    elif plan.questions:
        details.append(f"question {plan.questions[0][0]}")
    elif plan.rows and not plan.arrangement.turned:
        details.append(ORIENTATIONS[plan.rows].lower())
    if plan.layout == "placements":
        for role in ("participant", "card", "pile"):
            heading = plan.columns[n := plan.having(role)[0]].heading
            column = found.draft.sheet.columns[n] + 1
            if column:
                details.append(f"{role}s in " + (f"“{heading}”" if heading else f"column {column}"))
    if plan.layout == "piles":
        details.append("with labels" if plan.having("pile") else "without labels")
    if plan.layout == "grid" and not plan.having("card", "participant"):
        details.append("no column of IDs")
    facts = {
        "no header": plan.header is None,
        "with columns as rows": plan.arrangement.turned and plan.layout != "piles",
        f"a {'file' if book.files else 'block'} for each participant": plan.arrangement.blocks
        and sheet != ONE_EACH,
        "a sheet for each participant" if sheet == ONE_EACH else f"sheet {sheet}": sheet,
        f"{book.separator}-separated": book.separator,
        book.encoding: book.encoding not in ("", "ascii"),
    }
    return f"{title} ({', '.join([*details, *(text for text, holds in facts.items() if holds)])})"


def _check_fields(table: Sheet, plan: Plan) -> list[Finding]:
    """In a text file, a separator too many or too few moves the rest of its row along."""
    if table.fields is None or plan.holds == "card" or plan.layout == "survey":
        return []
    body = table.without(plan.other_rows)
    fields = table.fields[body.rows]
    usual = int(np.bincount(fields, minlength=1).argmax())
    if (fields == usual).all() or (fields == usual).mean() <= HALF:  # some leave empty ends off
        return []
    if plan.header is not None and table.fields[table.rows[plan.header]] < usual:
        usual = int(fields.min())  # the longer rows are the faulty ones
    headed = np.array([bool(column.heading) for column in plan.columns])
    if (beyond := body.cells[:, (body.columns >= usual) & ~headed].any(axis=1)).any():
        row = beyond.argmax()
        raise PilewiseError(
            f"Row {body.rows[row] + 1} has {fields[row]} cells, and the others have {usual}. "
            "If one of its cells holds the separator, put that cell in quotation marks."
        )
    text = f"This row has fewer than the usual {usual} cells. The last are taken as empty."
    return [Finding(text, row) for row in body.rows[fields < usual][:MOST_LISTED].tolist()]


def _set_aside(table: Sheet, plan: Plan) -> list[Finding]:
    """Whatever is not read as piles is named."""
    findings = []
    for row in sorted(plan.skipped | dict(plan.details).keys())[:MOST_LISTED]:
        is_repeat = plan.header is not None and table.row(row)[1:] == table.row(plan.header)[1:]
        words = " ".join(filter(None, table.row(row)))[:60]
        text = f"Skipped, as no part of the sorts: “{words}”."
        if dict(plan.details).get(row, "ignore") != "ignore":
            text = f"“{table.row(row)[0]}” is read as a detail, not as piles."
        if not is_repeat and not (plan.layout == "survey" and row <= (plan.header or 0) + 1):
            findings.append(Finding(text, *table.place(row)))
    names = [
        column.heading or (f"column {n + 1}" if n >= 0 else "a row of each block")
        for column, n in zip(plan.columns, table.columns, strict=True)
    ]
    for n in plan.having("attribute") if plan.layout == "grid" else ():
        findings.append(
            Finding(f"“{names[n]}” is read as a detail, not as piles.", *table.place(None, n))
        )
    if unused := [names[n] for n in plan.having("ignore")]:
        findings.append(Finding(f"Columns not imported: {listed(unused, most=20)}."))
    return findings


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
