"""Facts about the cards or the participants, from a second table."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from engine.formats.cells import spelling, unescape
from engine.formats.choices import Finding, ImportOptions
from engine.formats.headings import is_private, named_by, role_of, says_abandoned, words_of
from engine.formats.margins import without_remarks
from engine.formats.sheet import Sheet
from engine.formats.sources import Book
from engine.model.progress import Progress
from engine.model.study import Study
from engine.model.text import listed

MOST_ATTRIBUTES = 200
_RESULTS = re.compile(r"standardi[sz]|matrix|similar|summary|\bcount|vocab|word", re.IGNORECASE)


def holds_results(sheet_name: str) -> bool:
    return bool(_RESULTS.search(sheet_name))


def kind_of_sheet(name: str) -> str:
    """“card” or “participant”, if the sheet's name says that it lists them."""
    words = words_of(name)
    return "participant" if words in ("people", "demographics") else named_by(name)


def from_sheets(
    study: Study,
    book: Book,
    name: str,
    options: ImportOptions,
    progress: Progress,
    besides: Collection[str] = (),
) -> tuple[Study, list[Finding]]:
    """Any sheets that list the cards or the participants, unless both have one named for them."""
    findings: list[Finding] = []
    titles = [title for title in book.names if title not in besides]
    if named := set(map(kind_of_sheet, titles)) - {""}:
        titles = [t for t in titles if kind_of_sheet(t) or not (len(named) > 1 or holds_results(t))]
    for title in titles:
        where = f"the sheet {title}" if title else name
        study, more = _with_attributes(study, book.sheet(title, progress), where, options)
        findings += more
    return study, findings


def _with_attributes(
    study: Study, sheet: Sheet, title: str, options: ImportOptions
) -> tuple[Study, list[Finding]]:
    sheet, _ = without_remarks(sheet)
    if sheet.height < 2 or not 1 < sheet.width <= MOST_ATTRIBUTES:
        return study, []
    sheet = sheet.part(slice(int((sheet.filled > 1).argmax()), None))
    key = _key_column(study, sheet)
    if key is None:
        return study, []
    noun, column = key
    items = study.cards if noun == "card" else study.participants
    names = [unescape(name) for name in sheet.text(sheet.cells[1:, column])]
    rows = {spelling(name): n for n, name in enumerate(names)} | {x: n for n, x in enumerate(names)}
    columns, withheld = {}, []
    for n, heading in enumerate(sheet.row(0)):
        cells = sheet.text(sheet.cells[1:, n])
        if n != column and heading and any(cells):
            if noun == "participant" and not options.personal and is_private(heading, cells):
                withheld.append(heading)
            else:
                columns[unescape(heading)] = cells
    changed = []
    for item in items:
        row = rows.get(item.id, rows.get(spelling(item.id)))
        new = {} if row is None else {h: unescape(c[row]) for h, c in columns.items() if c[row]}
        changed.append(replace(item, attributes={**item.attributes, **new}) if new else item)
    findings = []
    status = next((heading for heading in sheet.row(0) if role_of(heading) == "status"), None)
    if noun == "participant" and status and not options.keep_abandoned:
        gone = [item.id for item in changed if says_abandoned(item.attributes.get(status, ""))]
        changed = [replace(i, left_out="abandoned") if i.id in gone else i for i in changed]
        if gone:
            findings.append(Finding(f"Left out, as {title} calls them abandoned: {listed(gone)}."))
    if columns:
        findings.append(Finding(f"From {title}, for the {noun}s: {listed(list(columns))}."))
    if withheld:
        findings.append(Finding(f"Not imported from {title}, as personal: {listed(withheld)}."))
    unlisted = [item.id for item in items if item.id not in rows and spelling(item.id) not in rows]
    if columns and unlisted:
        findings.append(Finding(f"There is no row in {title} for {listed(unlisted)}."))
    return replace(study, **{f"{noun}s": tuple(changed)}), findings  # type: ignore[arg-type]


def _key_column(study: Study, sheet: Sheet) -> tuple[str, int] | None:
    """Whose IDs the sheet lists below its header, and in which column."""
    best, found = 0.0, None
    for noun, ids in (("card", study.card), ("participant", study.participant)):
        wanted = set(map(spelling, ids))
        for column, heading in enumerate(sheet.row(0)[:4]):
            cells = sheet.cells[1:, column]
            distinct = sheet.distinct(cells)
            said = named_by(heading) or kind_of_sheet(sheet.name)
            if said not in ("", noun) or len(distinct) < np.count_nonzero(cells) or not wanted:
                continue
            if spelling(heading) in wanted and not named_by(heading):
                continue  # there is no header
            given = {spelling(unescape(name)) for name in sheet.text(distinct)}
            shared = len(given & wanted)
            fit = shared / len(given | wanted) + bool(said) + bool(named_by(heading))
            if (
                shared > 0.5 * (min(len(given), len(wanted)) if said else len(wanted))
                and fit > best
            ):
                best, found = fit, (noun, column)
    return found
