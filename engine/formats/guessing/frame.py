"""What surrounds a table's data, in any layout: titles, a header, and notes below."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from engine.formats.cells import COMMENT_MARKS, form_of, pile_number
from engine.formats.choices import Ambiguous, ImportOptions
from engine.formats.headings import is_detail, is_plural, is_private, named_by, role_of, words_of
from engine.formats.plan import Column, Plan
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import SAMPLE, Sheet, evenly
from engine.model.piles import Array

MOST_TITLE_ROWS = 20
ENOUGH = 5  # fewer cells than this may count up, or all differ, by chance
_RULE = re.compile(r"[-=+:| ]{3,}")  # as under the header of a Markdown table
_PHASE = re.compile(r"(trial |block )?(phase|block|stage|part|task|type)( name| type)?")
_PRACTICE = re.compile(r"(practice|training|example|warm ?up|übung)( \w+)?")


@dataclass(frozen=True)
class Proposal:
    plan: Plan
    support: float = 0.0  # from the headings, in the score's units
    choices: dict[str, str] = field(default_factory=dict)  # the options that would ask for it
    doubt: Ambiguous | None = None  # to be settled if this plan wins
    sure: bool = False  # the headings leave no doubt that these are sorts


@dataclass(frozen=True, eq=False)
class Frame:
    table: Sheet
    header: int | None
    skipped: frozenset[int]
    options: ImportOptions
    stacked: bool  # the first column holds the names of blocks

    @cached_property
    def body(self) -> Sheet:
        return self.table.without(self.skipped.union([] if self.header is None else [self.header]))

    @cached_property
    def headings(self) -> list[str]:
        if self.header is None:
            return [""] * self.table.width
        row = self.table.row(self.header)
        return ["", *row[1:]] if self.stacked else row

    @cached_property
    def asked(self) -> dict[int, str]:
        """The roles that the user gave."""
        return self.options.roles(self.headings, self.table.columns.tolist())

    def without_total(self) -> "Frame":
        """A list may end in a row of sums. In a grid, the rule for details decides."""
        last = self.table.height - 1
        name, *sums = [*filter(None, self.table.row(last))]
        is_total = (
            name.casefold() in ("total", "totals", "sum")
            and max(map(pile_number, sums), default=0) > 1
        )
        is_total = is_total and self.table.uses[self.table.texts.index(name)] == 1
        return replace(self, skipped=self.skipped | {last}) if is_total else self

    def without_practice(self) -> "Frame":
        """A log of trials may begin with some that only teach the task."""
        columns = [
            n for n, name in enumerate(self.headings[:SAMPLE]) if _PHASE.fullmatch(words_of(name))
        ]
        cells = self.table.cells[:, columns]
        practice = self.table.each(lambda cell: bool(_PRACTICE.fullmatch(words_of(cell))), cells)
        rows = np.flatnonzero(practice.any(axis=1)).tolist()
        is_some = 0 < len(rows) < HALF * self.table.height
        return replace(self, skipped=self.skipped.union(rows)) if is_some else self

    def plan(self, layout: str, holds: str, columns: list[Column], **rest: object) -> Plan:
        return Plan(layout, holds, tuple(columns), self.header, self.skipped, **rest)  # type: ignore[arg-type]

    def about_people(self, heading: str, cells: list[str]) -> str:
        """The role of a line of facts about the participants."""
        if role_of(heading) in ("status", "round", "variant", "start", "end"):
            return role_of(heading)
        # Words that differ for everyone may be names, under a heading in any language.
        words = [cell for cell in cells if form_of(cell) == "word"]
        telling = len(set(words)) == len(words) > HALF * len(cells)
        private = is_private(heading, cells) or telling
        return "attribute" if heading and (self.options.personal or not private) else "ignore"

    def column_doubt(self, question: str, answers: list[tuple[int, str, str]]) -> Ambiguous:
        """Each answer is a column, its role, and the words for that."""
        places = self.table.columns + 1
        options = {f"{places[n]}={role}": words for n, role, words in answers}
        return Ambiguous(question, "column", options)

    def title(self, column: int) -> str:
        heading = self.headings[column]
        return f"“{heading}”" if heading else f"column {self.table.columns[column] + 1}"


def find_frames(table: Sheet, options: ImportOptions, stacked: bool) -> list[Frame]:
    """Two, if the first row may or may not be a header."""
    own = table.part(columns=slice(1, None)) if stacked else table
    top, end = (0, own.height) if stacked else between_remarks(own)
    header, verdict = (0, _heads_each_block(table)) if stacked else _header(own, top, end)
    if options.header is not None:
        verdict = options.header
    frames = []
    for has_header in [True, False] if verdict is None else [verdict]:
        skipped = {*range(header if has_header else top), *range(end, own.height)}
        if has_header:
            skipped |= _header_again(table, own, header, stacked)
        frames.append(
            Frame(table, header if has_header else None, frozenset(skipped), options, stacked)
        )
    return frames


def is_remark(table: Sheet, row: int) -> bool:
    """A line of text, perhaps cut at a separator, that is no number and occurs nowhere else."""
    cells = table.cells[row][table.cells[row] != 0]
    first = table.texts[cells[0]]
    if first.startswith(COMMENT_MARKS) or all(_RULE.fullmatch(text) for text in table.text(cells)):
        return True
    return (
        len(cells) == 1
        and pile_number(first) < 0
        and np.count_nonzero(table.cells == cells[0]) == 1
        and not is_a_typed_pile(table, first)
    )


def is_a_typed_pile(table: Sheet, line: str) -> bool:
    """“Fruit: apple”, among other such lines."""
    return ": " in line and table.share(lambda cell: ": " in cell, table.cells[:SAMPLE, 0]) > HALF


def between_remarks(table: Sheet) -> tuple[int, int]:
    """The table's first row, and the one after its last."""
    if table.width == 1:
        return 0, table.height
    last = min(MOST_TITLE_ROWS, table.height - 1)
    top = next((row for row in range(last) if not is_remark(table, row)), last)
    # Lines such as “Date, 3 May” are set off by an empty line, and a wider header follows.
    for gap in np.flatnonzero(np.diff(table.rows[: last + 1]) > 1) + 1:
        narrow = gap > top and table.filled[top:gap].max() < min(table.filled[gap], ENOUGH)
        if narrow and are_names(table, table.cells[gap:]):
            top = int(gap)
    end = table.height
    gaps = np.flatnonzero(np.diff(table.rows[top:]) > 1) + top + 1
    if len(gaps) == 1 and end - gaps[0] < min(MOST_TITLE_ROWS, gaps[0] - top):
        below, is_new = int(gaps[0]), ~np.isin(table.cells[gaps[0] :, 0], table.cells[: gaps[0], 0])
        narrow = table.filled[below:].max() <= 2 < table.filled[top:below].min() - 1
        if is_new.all() and (narrow or is_remark(table, below)):  # a legend
            return top, below
    # A last line with nothing beside it may be a card that nobody placed, unless it is set off.
    for row in range(table.height - 1, max(top, table.height - MOST_TITLE_ROWS), -1):
        first = table.row(row)[0]
        labelled = table.filled[row] <= 2 and ":" in first and ":" not in table.row(top + 1)[0]
        if not (labelled or is_remark(table, row)):
            break
        longest = max(map(len, table.text(evenly(table.cells[top:row, 0], SAMPLE))))
        set_off = table.rows[row] - table.rows[row - 1] > 1 or (
            len(first) > 2 * longest and len(first.split()) > 3
        )
        if set_off or labelled or first.startswith(COMMENT_MARKS) or _RULE.fullmatch(first):
            end = row
    return top, end


def _header(table: Sheet, top: int, end: int) -> tuple[int, bool | None]:
    """Which row would be the header, and whether it is one; None in doubt."""
    cells, first = table.cells[top:end], table.row(top)
    if cells[0, 0] and len(again := np.flatnonzero(cells[2:, 0] == cells[0, 0]) + 2) < SAMPLE:
        copies = again[(cells[again] == cells[0]).all(axis=1)]
        cells = np.delete(cells, copies, axis=0) if len(copies) else cells
    is_new = ~np.isin(cells[0], cells[2:SAMPLE]) | (cells[0] == 0)
    verdict = are_names(table, cells)
    if len(cells) > 3 and is_new.all() and first[0] != "card":
        # Names of groups may stand above the header, each written once or above every member.
        fuller = table.filled[top + 1] > table.filled[top] + 1
        may_be_groups = (
            named_by(first[0]) if cells[0, 0] == cells[1, 0] != 0 else fuller or not verdict
        )
        if may_be_groups and are_names(table, cells[1:]):
            return top + 1, True
    if (
        len(cells) > 3
        and not first[0]
        and _is_corner(table, cells[1:])
        and are_names(table, cells[1:])
    ):
        return top + 1, True
    if len(cells) > 1 and cells[0, 0] == cells[1, 0] != 0:
        return top, False
    # Each list of cards in a cell may be new, though its cards are not.
    below = set(re.findall(r"\w+", " ".join(table.text(table.distinct(cells[1:SAMPLE, :SAMPLE])))))
    lists = [words for cell in first[:SAMPLE] if len(words := re.findall(r"\w+", cell)) > 1]
    if verdict and lists and sum(below.issuperset(words) for words in lists) > MOST * len(lists):
        verdict = None
    corner = words_of(first[0]) in ("", "id") and _distinct_share(cells[0]) == 1
    named = [named_by(name) and new for name, new in zip(first[:ENOUGH], is_new, strict=False)]
    if corner or _is_corner(table, cells) or (any(named) and verdict is None):
        return top, True
    return top, verdict


def _is_corner(table: Sheet, cells: Array) -> bool:
    """Whether the first cell says whose IDs stand below it."""
    corner = table.texts[cells[0, 0]]
    return bool(named_by(corner)) and not is_plural(corner) and cells[0, 0] not in cells[1:SAMPLE]


def _heads_each_block(table: Sheet) -> bool | None:
    """A header is the same in every block, and no row is fuller. So may a first pile be."""
    starts = np.flatnonzero(np.diff(table.cells[:, 0], prepend=-1))
    first = table.cells[starts, 1:]
    names = table.row(0)[1:3]
    if all(map(is_detail, names)) and any(role_of(n)[:4] in ("card", "pile") for n in names):
        return True
    if (first == first[0]).all(axis=1).mean() <= HALF or table.filled[0] < table.filled.max():
        return False
    if (
        np.isin(first[0][first[0] != 0], np.delete(table.cells, starts, axis=0)[:, 1:]).mean()
        >= HALF
    ):
        return False
    is_long_list = (
        table.height > ENOUGH * len(starts) and np.median(table.filled) == table.filled[0]
    )
    in_all = (first == first[0]).all(axis=1).mean() > MOST
    return True if in_all and (is_long_list or len(starts) >= ENOUGH) else None


def _header_again(table: Sheet, own: Sheet, header: int, stacked: bool) -> set[int]:
    """Files that were joined, and printed pages, repeat the header."""
    column = int(own.cells[header].argmax())
    alike = np.flatnonzero(own.cells[:, column] == own.cells[header, column])
    rows = alike[(own.cells[alike] == own.cells[header]).all(axis=1)].tolist()
    if stacked:
        starts = np.flatnonzero(np.diff(table.cells[:, 0])) + 1
        rows += [n for n in starts.tolist() if all(map(is_detail, own.row(n)[:2]))]
    if header + 1 < own.height and _RULE.fullmatch("".join(own.row(header + 1))):
        rows += [header + 1] if "-" in own.row(header + 1)[0] else []
    return set(rows) - {header}


def are_names(table: Sheet, lines: Array) -> bool | None:
    """Whether the first line names what crosses it; None in doubt.

    Names differ from each other, and do not come again. A line of data repeats itself, as one
    person's piles do, or comes again further on, as one card's do.
    """
    filled = np.flatnonzero(lines[0])
    if len(lines) == 1 or not len(filled):
        return bool(len(filled))
    distinct = _distinct_share(lines[0])
    usual = float(np.median([_distinct_share(line) for line in evenly(lines[1:], ENOUGH)]))
    if (
        distinct < 1
        and (distinct < MOST or distinct < usual + FEW)
        and not HALF < distinct > usual + HALF
    ):
        return False
    some = evenly(filled, SAMPLE)
    names, rest = lines[0, some], lines[1:]
    numbers = np.array(list(map(pile_number, table.text(names))))
    # A pile number comes again by chance, unless it does so straight across.
    again = (rest[:, some] == names).any(axis=0)
    # In lists of cards, a card may come again anywhere, and numbers count up anyway.
    is_list = usual == 1 and (lines[1:SAMPLE, filled[-1]] == 0).mean() + (lines[0, -1] == 0) > FEW
    again |= np.isin(names, rest[:SAMPLE, : SAMPLE * ENOUGH]) & ((numbers < 0) | is_list)
    steps = np.diff(numbers[numbers >= 0])
    if len(steps) >= max(1, len(numbers) - 2) and (steps > 0).all() and not is_list:
        if len(steps) >= ENOUGH or (len(steps) > 2 and (steps == 1).all()):
            return True
        if again.mean() > FEW and (steps == 1).all() and numbers[numbers >= 0][0] <= 1:
            return None
    if again.mean() <= FEW or (distinct == 1 and len(filled) > 2 * ENOUGH and usual < HALF):
        return True
    return None if again.mean() < HALF else False


def _distinct_share(line: Array) -> float:
    filled = line[line != 0][: SAMPLE * ENOUGH]
    return len(set(filled.tolist())) / len(filled) if len(filled) else 1.0
