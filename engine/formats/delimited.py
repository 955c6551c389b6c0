"""Text whose cells stand between separators."""

import csv
import io
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from engine.formats.cells import COMMENT_MARKS
from engine.formats.shares import FEW
from engine.formats.sheet import SAMPLE, Sheet, check_cells
from engine.model.errors import PilewiseError
from engine.model.progress import Progress

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
_UNDER_A_HEADER = re.compile(r"(?m)^\|[: ]*-{3}[-:| ]*\r?\n")
_BYTES_PER_STEP = 100_000
_WORTH_LOADING_PANDAS = 5_000_000  # bytes
_MOST_AT_ONCE = 20_000_000  # bytes that are read with no chance to cancel
_SAMPLE_LETTERS = 200_000


def read_delimited(text: str, separator: str | None, progress: Progress) -> tuple[Sheet, str]:
    """The cells, and the separator's name."""
    text = text.lstrip("\ufeff")
    hint = re.match(r'"?sep=([,;\t| ])"?[,;\t]*(?=[\r\n])', text)  # Excel's own first line
    if hint:
        text = text[hint.end() :]
    mark = SEPARATORS[separator] if separator else hint[1] if hint else _separator(text)
    if mark == " " and not separator and _is_aligned(text):
        text, mark = re.sub(r"(?<=\S) {2,}(?=\S)", "\t", text), "\t"
    if mark == "|" and len(_UNDER_A_HEADER.findall(text)) > 1:  # Markdown, with a name above each
        text = re.sub(r"(?m)^\||^#+ (.*\n)\s*", r"\1", _UNDER_A_HEADER.sub("", text))
    data = text.encode(errors="replace")
    sheet = _without_quotes(data, mark) or _cells(data, mark, progress)
    sheet = replace(sheet, quotes_text=text.startswith('"') and '"NA"' not in text)
    return sheet, next(name for name in SEPARATORS if SEPARATORS[name] == mark)


def _separator(text: str) -> str:
    if ours := re.match(r"'?card'?(,|\t)|participant(,|\t)card\2|'?card'?\r?\n", text):
        return ours[1] or ours[2] or ","
    lines = text[:_SAMPLE_LETTERS].replace("\0", "").splitlines()[: SAMPLE // 2]
    # Titles and comments would outvote a small table.
    filled = [bool(line.strip(",;\t")) for line in lines]
    gaps = (n for n in (1, 2) if len(lines) > 4 * n and not filled[n] and filled[n + 2])
    lines = lines[next(gaps, -1) + 1 :]
    rows = [line for line in lines if line.strip() and not line.startswith(COMMENT_MARKS)]
    bare = re.sub(r'"[^"]*"', "", "\n".join(rows)).splitlines()
    fits = {mark: _fit([row.count(mark) for row in bare]) for mark in ",;\t|"}
    likely = [mark for mark, fit in fits.items() if fit == max(fits.values()) and fit[0] > FEW]
    if "\t" in likely:  # the others may stand within a cell
        return "\t"
    rows = [row[: _SAMPLE_LETTERS // 500] for row in rows]
    sample = "\n".join(row.rpartition('"')[0] if row.count('"') % 2 else row for row in rows)
    if not likely or '" "' in sample:
        likely.append(" ")
    if len(likely) == 1:
        return likely[0]
    import clevercsv

    dialect = clevercsv.Detector().detect(sample, delimiters=likely)
    return (dialect and dialect.delimiter) or max(likely, key=sample.count)


def _is_aligned(text: str) -> bool:
    """In columns that were lined up with spaces, a single space may stand within a name."""
    lines = list(filter(None, map(str.strip, text[:_SAMPLE_LETTERS].splitlines()[:-1])))
    widths = {len(re.split(" {2,}", line)) for line in lines}
    return len(widths) == 1 and min(widths) > 2 and len({len(line.split()) for line in lines}) > 1


def _fit(counts: list[int]) -> tuple[float, bool]:
    """A separator is in the most rows, the header among them, and often equally often in each."""
    present = Counter(filter(None, counts))
    return present.total() / max(1, len(counts)), len(present) == 1


def _without_quotes(data: bytes, mark: str) -> Sheet | None:
    """Given a cell to a line, pandas numbers them twice as fast; None if it cannot."""
    least = _BYTES_PER_STEP if "pandas" in sys.modules else _WORTH_LOADING_PANDAS
    if not least < len(data) < _MOST_AT_ONCE or mark == " " or b'"' in data or b"\0" in data:
        return None
    import pandas

    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n").removesuffix(b"\n") + b"\n"
    column = data.translate(bytes.maketrans(mark.encode(), b"\n"))
    ends = np.frombuffer(data, np.uint8).compress(np.frombuffer(column, np.uint8) == ord("\n"))
    fields = np.diff(np.flatnonzero(ends == ord("\n")), prepend=-1)
    check_cells(len(fields), fields.max())
    table = pandas.read_csv(
        io.BytesIO(b"cell\n\n" + column),  # without an empty one, 01 and 1 would become a number
        sep=mark,
        dtype="category",
        na_filter=False,
        skip_blank_lines=False,
        low_memory=False,
    )
    found = table["cell"].cat
    names = Sheet.of([found.categories.tolist()])
    return Sheet.of_rows(names.cells[0].take(found.codes.to_numpy()[1:]), fields, names.texts)


def _cells(data: bytes, mark: str, progress: Progress) -> Sheet:
    def steps() -> Iterator[list[str]]:
        stream = io.BytesIO(data)  # a StringIO would take four bytes a character
        lines = io.TextIOWrapper(stream, "utf-8", newline="")
        while some := lines.readlines(_BYTES_PER_STEP):
            progress(stream.tell() / len(data))
            yield some

    def parse(strict: bool) -> Sheet:
        lines = chain.from_iterable(steps())
        return Sheet.of(csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=strict))

    csv.field_size_limit(max(csv.field_size_limit(), len(data)))
    try:
        return parse(strict=True)
    except csv.Error:  # a quotation mark is out of place; harmless, unless it swallows rows
        sheet = parse(strict=False)
    swallowed = sheet.each(lambda cell: mark in cell and len(cell.splitlines()) > 1, sheet.cells)
    if swallowed.any():
        row = swallowed.any(axis=1).argmax() + 1
        raise PilewiseError(f"Row {row} opens a quotation mark that it does not close.")
    return sheet
