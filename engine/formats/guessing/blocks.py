"""Sheets in which each participant has a block of rows: under a name, or after an empty line."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from engine.formats.guessing.frame import ENOUGH, is_remark
from engine.formats.headings import named_singly
from engine.formats.shares import HALF
from engine.formats.sheet import SAMPLE, Block, Sheet
from engine.model.ids import stem
from engine.model.text import apart

_DATE = re.compile(r"\d\d? (Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec).*|\d{4}-\d\d-\d\d.*")


def find_blocks(table: Sheet) -> tuple[Block, ...]:
    if table.titles:
        rows = np.searchsorted(table.rows, table.titles).tolist()
        return _under(table, {row: table.row(row)[0] for row in rows})
    steps = np.diff(table.rows)
    # A file may have an empty line after every row.
    starts = [0, *(np.flatnonzero(steps > steps.min(initial=2)) + 1).tolist()]
    if len(starts) == 1 and table.filled[:ENOUGH].min() > 2:
        return ()
    short = np.flatnonzero(table.filled <= 2).tolist()
    titles = {row: name for row in short if (name := _title(table, row))}
    # Of two lone texts, the first is a heading above a name, or a name above a lone card.
    stems = Counter(map(stem, titles.values()))
    known = {row for row, name in titles.items() if stems[stem(name)] > 1}
    titles = {row: name for row, name in titles.items() if row in known or row - 1 not in known}
    titles = {row: name for row, name in titles.items() if row + 1 not in titles}
    spans = [(a, b) for a, b in pairwise([*starts, table.height]) if not _only_remarks(table, a, b)]
    if len(spans) < 2:
        return _under(table, titles) if len(titles) > 1 else ()
    heads = [next((row for row in range(a, b) if row in titles), None) for a, b in spans]
    titled = {
        row: titles[row]
        for row, (start, _) in zip(heads, spans, strict=True)
        if row is not None and _only_remarks(table, start, row)
    }
    if len(titled) > HALF * len(spans):
        return _under(table, titled)
    start, end = spans[0]
    spans[0] = next(row for row in range(start, end) if not is_remark(table, row)), end
    return tuple(Block(f"P{n}", *span) for n, span in enumerate(_mended(table, spans), 1))


def _title(table: Sheet, row: int) -> str:
    """“Ada”, “Participant 1” or “Participant: Ada”, perhaps in two cells."""
    first, second = [*table.row(row)[:2], ""][:2]
    if first == "#" and second:  # as ANTHROPAC numbers its respondents
        return second
    caption, _, name = first.partition(": ")
    caption, name = caption.strip("#:"), name or second
    if name and named_singly(caption) == "participant":
        return f"{caption} {second}" if second.isdecimal() else name
    is_dated = table.filled[row] == 2 and any(map(_DATE.fullmatch, table.row(row)[1:]))
    is_new = (table.filled[row] == 1 or is_dated) and table.uses[table.cells[row, 0]] == 1
    is_a_pile = name and table.share(lambda cell: ": " in cell, table.cells[:SAMPLE, 0]) > HALF
    return first.rstrip(":") if is_new and not is_a_pile else ""


def _only_remarks(table: Sheet, start: int, end: int) -> bool:
    return all(is_remark(table, row) for row in range(start, end))


def _under(table: Sheet, titles: dict[int, str]) -> tuple[Block, ...]:
    end = table.height
    while not table.titles and end > max(titles) + 1 and is_remark(table, end - 1):
        end -= 1
    above = [row for row in range(min(titles)) if not is_remark(table, row)]
    if len(above) > 1:  # more than a header: the first block lacks its name
        titles = {above[0] - 1: "unnamed", **titles}
    spans = pairwise([*titles, end])
    names = apart(titles.values())
    return tuple(
        Block(name, a + 1, b) for name, (a, b) in zip(names, spans, strict=True) if b > a + 1
    )


def _mended(table: Sheet, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Among whole decks, two blocks that make one whole deck have a stray empty line between."""
    texts = [set(table.cells[start:end].ravel().tolist()) - {0} for start, end in spans]
    counts = np.bincount([cell for own in texts for cell in own])
    deck = set(np.flatnonzero(counts > HALF * len(spans)).tolist())
    if not deck or sum(deck <= own for own in texts) < HALF * len(spans):
        return spans
    mended = spans[:1]
    for span, (above, own) in zip(spans[1:], pairwise(texts), strict=True):
        if deck <= above ^ own and not (deck <= above or deck <= own):
            span = (mended.pop()[0], span[1])
        mended.append(span)
    return mended
