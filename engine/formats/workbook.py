"""Writing a study and its results as one Excel workbook, and knowing it again."""

import math
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.formats.cells import escape, unescape
from engine.formats.choices import ImportOptions
from engine.formats.guessing.choice import Guess
from engine.formats.guessing.sheets import OWN_SHEETS
from engine.formats.headings import role_of
from engine.formats.plan import Column, Plan
from engine.formats.reader import read
from engine.formats.sources import Book
from engine.formats.spreadsheet import MOST_DIGITS, table_rows
from engine.formats.writing import clean_rows
from engine.model.edits import attribute_names
from engine.model.errors import PilewiseError
from engine.model.files import replacing
from engine.model.piles import Piles
from engine.model.progress import Progress, no_progress
from engine.model.study import Card, SortRow, Study
from engine.model.tables import Table

MOST_RESULT_CELLS = 2_000_000  # in one sheet; spreadsheets crawl well before their own limit
_MOST_ROWS, _MOST_COLUMNS = 1_048_575, 16_384
_PILE_NUMBER = re.compile(r"[1-9][0-9]{0,5}")
_SORT_KEY = ["participant", "condition"]
Rows = Iterable[Sequence[Any]]


def write_workbook(
    study: Study,
    results: Mapping[str, Table],
    path: Path,
    notes: Sequence[str] = (),
    *,
    progress: Progress = no_progress,
) -> list[str]:
    """Returns a sentence for each result that is too large to go in."""
    piles = Piles.of(replace(study, naming=""))
    fitting = {name: table for name, table in results.items() if _fits(table)}
    left_out = [
        f"The table “{name}” is too large for a sheet. Export it from its page, as CSV."
        for name in results
        if name not in fitting
    ]
    about = [[line] for line in (study.title, study.note, *notes, *left_out) if line]
    sheets: list[tuple[str, Rows]] = [
        ("Sorts", _sort_rows(study, piles)),
        ("Cards", _item_rows(["card"], {(name,): study.card[name] for name in piles.cards})),
        ("Participants", _participant_rows(study)),
        ("About", about),
        *((name, table_rows(table)) for name, table in fitting.items()),
    ]
    write_sheets(sheets, path, piles.codes.size + sum(t.size for t in fitting.values()), progress)
    return left_out


def write_sheets(
    sheets: Sequence[tuple[str, Rows]], path: Path, cells: int = 0, progress: Progress = no_progress
) -> None:
    """The first row of each is its header. `cells` is roughly how many there are in all."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import XlsxFileError

    with replacing(path) as draft, tempfile.TemporaryDirectory() as scratch:
        book = Workbook(draft, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        bold, done = book.add_format({"bold": True}), 0
        try:
            titles = _titles([name for name, _ in sheets])
            for title, (_, rows) in zip(titles, sheets, strict=True):
                sheet = book.add_worksheet(title)
                sheet.freeze_panes(1, 1)
                sheet.set_column(0, 0, 24)
                sheet.set_row(0, None, bold)
                for number, row in enumerate(rows):
                    progress(min(1, done / (cells + 1)))
                    _write_row(sheet, number, row)
                    done += len(row)
            book.close()
        except XlsxFileError as error:
            raise PilewiseError(f"Cannot write {path}: {error}.") from error
        finally:  # Windows cannot delete a file that is open
            for sheet in book.worksheets():
                sheet.row_data_fh.close()


def _write_row(sheet: Any, number: int, row: Sequence[Any]) -> None:
    for column, cell in enumerate(row):
        if isinstance(cell, bool):
            sheet.write_boolean(number, column, cell)
        elif isinstance(cell, int | float) and abs(cell) < 10**MOST_DIGITS:
            sheet.write_number(number, column, cell)
        elif cell is not None and cell != "" and not (isinstance(cell, float) and math.isnan(cell)):
            text = str(cell)  # never a formula or a link
            # XlsxWriter would take <r>...</r> for markup of its own.
            sheet.write_string(number, column, escape(text, True) if text[:3] == "<r>" else text)


def _fits(table: Table) -> bool:
    rows, columns = table.shape
    return bool(rows <= _MOST_ROWS and columns <= _MOST_COLUMNS and table.size <= MOST_RESULT_CELLS)


def _sort_rows(study: Study, piles: Piles) -> Iterator[Sequence[Any]]:
    header, *rows = clean_rows(study, piles)
    yield header
    for card, *labels in rows:
        yield [card, *(int(cell) if _PILE_NUMBER.fullmatch(cell) else cell for cell in labels)]


def _participant_rows(study: Study) -> Iterator[list[str]]:
    """A row for each column of the sorts, in the same order."""
    if any(row.sitting.condition for row in study.analysed):
        return _item_rows(
            _SORT_KEY, {(r.person.id, r.sitting.condition): r for r in study.analysed}
        )
    return _item_rows(_SORT_KEY[:1], {(row.person.id,): row for row in study.analysed})


def _item_rows(
    key: list[str], items: Mapping[Any, Card] | Mapping[Any, SortRow]
) -> Iterator[list[str]]:
    headings = attribute_names(list(items.values()))
    meaningful = ("status", "round", "variant")
    yield [*key, *(escape(heading, role_of(heading) in meaningful) for heading in headings)]
    for names, item in items.items():
        yield [*map(escape, names), *(escape(item.attributes.get(name, "")) for name in headings)]


def own_workbook(book: Book, options: ImportOptions, progress: Progress) -> dict[str, Guess] | None:
    """Pilewise's workbook of a study with conditions lists whose each column of sorts is."""
    if book.names[:3] != OWN_SHEETS or options.reshapes or options.sheet:
        return None
    sheet, people = book.sheet("Sorts", progress), book.sheet("Participants", progress)
    if not people.height or people.row(0)[:2] != _SORT_KEY or people.height != sheet.width:
        return None
    names = zip(sheet.row(0)[1:], (people.row(n)[:2] for n in range(1, people.height)), strict=True)
    columns = [Column("pile", name, participant=who, condition=when) for name, (who, when) in names]
    if not all(unescape(c.heading).startswith(unescape(c.participant)) for c in columns):
        return None  # someone has reordered one of the two
    plan = Plan("grid", "pile", (Column("card"), *columns), 0, rows="cards", clean=True)
    return {"Sorts": Guess(plan, replace(read(sheet, plan), is_own=True))}


def _titles(names: Sequence[str]) -> Iterator[str]:
    """A sheet's name has at most 31 characters, and differs from the others in more than case."""
    used = {"history"}  # Excel keeps this one for itself
    for name in names:
        title = stem = re.sub(r"[\[\]:*?/\\']", " ", name).strip()[:31] or "Table"
        copy = 1
        while title.casefold() in used:
            copy += 1
            title = f"{stem[:27]} {copy}"
        used.add(title.casefold())
        yield title
