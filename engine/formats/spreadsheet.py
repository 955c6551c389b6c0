"""Tables as text that a spreadsheet takes: CSV files and the clipboard."""

import csv
import html
import io
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from engine.formats.cells import guard, tidy, unescape
from engine.model.files import replacing
from engine.model.progress import Progress, no_progress
from engine.model.tables import Table

MOST_DIGITS = 15  # a spreadsheet rounds longer numbers
_CELLS_PER_STEP = 10_000
_PAGE_START = (
    '<html><head><meta charset="utf-8"><style>.text {mso-number-format:"\\@"} '
    'br {mso-data-placement:same-cell}</style></head><body><table border="1" cellspacing="0">'
)


def write_csv(table: Table, path: Path, *, progress: Progress = no_progress) -> None:
    write_rows(table_rows(table), path, count=len(table), progress=progress)


def write_rows(
    rows: Iterable[Sequence[object]],
    path: Path,
    *,
    count: int = 0,
    progress: Progress = no_progress,
) -> None:
    """`count` is roughly how many rows there are. A .tsv file gets tabs."""
    # Without the byte-order mark, Excel shows UTF-8 as nonsense.
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, "excel-tab" if path.suffix.lower() == ".tsv" else "excel")
        for number, row in enumerate(_guarded(rows)):
            progress(min(1, number / (count + 1)))
            writer.writerow(row)


def clipboard_forms(table: Table, decimals: int = 3, point: str = ".") -> tuple[str, str]:
    """As text with tabs, and as HTML. Fractions are rounded, and have this decimal mark."""

    def shown(cell: object) -> str:
        if isinstance(cell, float):
            return f"{cell:z.{decimals}f}".replace(".", point)
        return "" if cell is None else str(cell)

    text, page = io.StringIO(), [_PAGE_START]
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for number, row in enumerate(table_rows(table)):
        writer.writerow(guard(cell) if isinstance(cell, str) else shown(cell) for cell in row)
        tag = "td" if number else "th"
        cells = (f"<{tag}{_style(cell)}>{_as_html(shown(cell))}</{tag}>" for cell in row)
        page.append(f"<tr>{''.join(cells)}</tr>")
    return text.getvalue(), "".join([*page, "</table></body></html>"])


def _style(cell: object) -> str:
    """Excel keeps a cell of this class as text: it runs no formula, and drops no zero or digit."""
    is_number = isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < 10**MOST_DIGITS)
    return ' align="right"' if is_number else ' class="text"'


def _as_html(text: str) -> str:
    return html.escape(guard(text) if text.lstrip().startswith("=") else text).replace("\n", "<br>")


def read_pasted(text: str) -> list[list[str]]:
    """Cells copied from a spreadsheet, trimmed. An empty row is [], and none comes last."""
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter="\t", strict=True))
    except csv.Error:  # a quotation mark that is part of the text
        rows = [line.split("\t") for line in text.splitlines()]
    trimmed = ([unescape(tidy(cell)) for cell in row] for row in rows)
    rows = [row if any(row) else [] for row in trimmed]
    while rows and not rows[-1]:
        rows.pop()
    return rows


def table_rows(table: Table) -> Iterator[list[object]]:
    """The header, then each row as plain Python values, with None for what is missing."""
    yield [str(name) for name in table.columns]
    step = max(1, _CELLS_PER_STEP // max(1, table.shape[1]))
    for start in range(0, len(table), step):
        part = table.iloc[start : start + step]
        # Cast first: side by side with fractions, whole numbers would become fractions too.
        cells = part.astype(object).to_numpy(copy=True)
        cells[part.isna().to_numpy(bool)] = None
        yield from cells.tolist()


def _guarded(rows: Iterable[Sequence[object]]) -> Iterator[list[object]]:
    safe = lru_cache(10_000)(guard)
    return ([safe(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
