"""Reading the sheets of an Excel or OpenDocument workbook."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any
from xml.etree import ElementTree

from engine.formats.cells import cell_text
from engine.formats.sheet import MAX_CELLS, Sheet, check_cells
from engine.model.errors import PilewiseError, TooLarge
from engine.model.progress import Cancelled, Progress

Range = tuple[tuple[int, int], tuple[int, int]]  # the first and the last row and column
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def open_workbook(name: str, data: bytes) -> tuple[list[str], Callable[[str, Progress], Sheet]]:
    """The sheets' names, and a way to read each."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    with _reading(name):
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        spans = _open_document_spans(data)

    def sheet(title: str, progress: Progress) -> Sheet:
        with _reading("The sheet"):
            found = workbook.get_sheet_by_name(title, load_merged_cells=spans is None)
            merged = found.merged_cell_ranges if spans is None else spans.get(title, [])
            return _read_sheet(found, merged, progress)

    return [s.name for s in workbook.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet], sheet


def _read_sheet(found: Any, merged: list[Range], progress: Progress) -> Sheet:
    last_row, last_column = found.end or (-1, -1)
    check_cells(last_row + 1, last_column + 1)

    def rows() -> Iterator[list[Any]]:
        for number, row in enumerate(found.iter_rows() if found.end else ()):
            progress(number / (last_row + 1))
            yield row

    sheet = Sheet.of(rows(), cell_text)
    skipped = found.start[1] if found.start else 0  # calamine keeps empty rows, but not columns
    filled = sheet.filled
    for (top, left), (bottom, right) in merged:
        span = sheet.cells[top : bottom + 1, max(0, left - skipped) : max(0, right - skipped + 1)]
        if span.size and left >= skipped and filled[top] > 1:  # a title is no row of cells
            span[:] = span[0, 0]
    return replace(sheet, name=found.name, fields=None, columns=sheet.columns + skipped)


def _open_document_spans(data: bytes) -> dict[str, list[Range]] | None:
    """Calamine gives the merged cells of Excel's files only; None for those."""
    package = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    if not package or "content.xml" not in package.namelist():
        return None
    content = package.read("content.xml")
    spans: dict[str, list[Range]] = {}
    if not re.search(rb"-spanned=", content):
        return spans
    for table in ElementTree.fromstring(content).iter(f"{_TABLE}table"):
        top, found = 0, spans.setdefault(table.get(f"{_TABLE}name", ""), [])
        for row in table.iter(f"{_TABLE}table-row"):
            left = 0
            for cell in row:
                down, along = (_count(cell, f"{line}-spanned") for line in ("rows", "columns"))
                if down * along > 1:
                    found.append(((top, left), (top + down - 1, left + along - 1)))
                left += _count(cell, "columns-repeated")
            top += _count(row, "rows-repeated")
    return spans


def _count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


@contextmanager
def _reading(name: str) -> Iterator[None]:
    from python_calamine import PasswordError

    try:
        yield
    except PasswordError as error:
        raise PilewiseError(f"{name} has a password. Save a copy without one.") from error
    except (PilewiseError, Cancelled, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # calamine's panics are no Exception
        if "Cell limit" in str(error):
            raise TooLarge(f"{name} spans more than the limit of {MAX_CELLS:,} cells.") from error
        raise PilewiseError(f"{name} is damaged, or is not a workbook.") from error
