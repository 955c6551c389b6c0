"""Sheets in which each participant has a block of rows: under a name, or after an empty line."""

from itertools import pairwise

import numpy as np

from engine.formats.guessing.frame import ENOUGH, is_a_typed_pile, is_remark
from engine.formats.headings import is_plural, looks_like_people, named_by
from engine.formats.shares import HALF, MOST
from engine.formats.sheet import Block, Sheet
from engine.model.text import apart


def find_blocks(table: Sheet) -> tuple[Block, ...]:
    blocks = _blocks(table)
    return blocks if len(blocks) > 1 or table.titles else ()


def _blocks(table: Sheet) -> tuple[Block, ...]:
    if table.titles:
        rows = np.searchsorted(table.rows, table.titles).tolist()
        return _under(table, {row: table.row(row)[0] for row in rows})
    steps = np.diff(table.rows)
    # A file may have an empty line after every row.
    starts = [0, *(np.flatnonzero(steps > steps.min(initial=2)) + 1).tolist()]
    short = np.flatnonzero(table.filled <= 2)
    if len(starts) == 1 and not table.filled[:ENOUGH].min() <= 2:
        return ()
    if len(short) > MOST * table.height:  # a list of cards and piles
        short = short[table.filled[short] == 1]
    titles = {row: name for row in short.tolist() if (name := _title(table, row))}
    titles = {row: name for row, name in titles.items() if row + 1 not in titles}
    called = {
        row: name for row, name in titles.items() if name[0] == "#" or looks_like_people([name]) > 0
    }
    if len(called) > max(1, HALF * len(titles)):
        return _under(table, called)
    spans = [(a, b) for a, b in pairwise([*starts, table.height]) if not _only_remarks(table, a, b)]
    if len(spans) < 2:
        return _under(table, titles) if len(titles) > 1 and min(titles) < ENOUGH else ()
    heads = [min((row for row in titles if a <= row < b), default=b) for a, b in spans]
    titled = [
        row
        for row, (a, b) in zip(heads, spans, strict=True)
        if row < b and _only_remarks(table, a, row)
    ]
    if len(titled) > HALF * len(spans):
        return _under(table, {row: titles[row] for row in titled})
    spans = _mended(table, [_without_remarks(table, *span) for span in spans])
    return tuple(Block(f"P{n}", *span) for n, span in enumerate(spans, 1))


def _title(table: Sheet, row: int) -> str:
    """“Ada” or “Participant 1”, perhaps in two cells."""
    first, second = [*table.row(row)[:2], ""][:2]
    if second:
        word = first.strip("#:")
        is_caption = named_by(word) == "participant" and not is_plural(word)
        if not is_caption and first.lower() != "name:":
            return ""
        return f"{word} {second}" if second.isdecimal() else second
    is_new = first and table.filled[row] == 1 and table.uses[table.cells[row, 0]] == 1
    caption, _, name = first.partition(": ")
    if name and named_by(caption) == "participant":
        return name if is_new else ""
    # “Name: Ada” heads a block only where nothing above it does.
    is_set_off = row == 0 or table.rows[row] - table.rows[row - 1] > 1
    if is_a_typed_pile(table, first) and not (caption.casefold() == "name" and is_set_off):
        return ""
    return first.rstrip(":") if is_new else ""


def _only_remarks(table: Sheet, start: int, end: int) -> bool:
    return all(is_remark(table, row) for row in range(start, end))


def _without_remarks(table: Sheet, start: int, end: int) -> tuple[int, int]:
    return next(row for row in range(start, end) if start or not is_remark(table, row)), end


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
