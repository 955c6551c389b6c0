"""What surrounds a table's data, in any layout: titles, a header, and notes below."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median, mode

import numpy as np

from engine.formats.cells import COMMENT_MARKS, SENTENCE, form_of, is_number, pile_number
from engine.formats.choices import Ambiguous, Answer, ImportOptions
from engine.formats.draft import codes
from engine.formats.headings import is_a_site, is_private, named_by, named_singly, role_of, words_of
from engine.formats.plan import Column, Plan
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import NOWHERE, SAMPLE, Sheet, evenly, filled_down, numbered
from engine.model.piles import Array

MOST_TITLE_ROWS = 20
ENOUGH = 5  # fewer cells than this may count up, or all differ, by chance
_RULE = re.compile(r"[:| ]*-{3}[-=+:| ]*")  # as under the header of a Markdown table
_TOTAL = re.compile(r"(?i)(?:grand |(.+) )?(?:(?:sub)?totals?|sum)(?: (.+))?")
_PHASE = re.compile(r"(trial |block )?(phase|block|stage|part|task|type)( name| type| ?code)?")
_CROSS = re.compile(r"(<[^>]+>)*\+(<[^>]+>)*")
_PRACTICE = re.compile(r"(practice|training|example|warm ?up|übung|fixation|instructions?)( \w+)?")


@dataclass(frozen=True)
class Proposal:
    plan: Plan
    support: float = 0.0  # from the headings, in the score's units
    doubt: Ambiguous | None = None  # to be settled if this plan wins
    sure: bool = False  # the headings leave no doubt that these are sorts


@dataclass(frozen=True, eq=False)
class Frame:
    table: Sheet
    header: int | None
    skipped: frozenset[int]
    options: ImportOptions
    stacked: bool  # the first column holds the names of blocks
    paired: bool = False  # each column of piles has one of descriptions beside it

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

    @property
    def has_the_columns(self) -> bool:
        """Those that the user named by their headings."""
        known = set(map(str.casefold, self.headings))
        return all(name.isdecimal() or name.casefold() in known for name, _ in self.options.column)

    @cached_property
    def rounds(self) -> dict[int, str]:
        """The columns that tell one person's sorts apart, by the user's word or their headings."""
        roles = dict(enumerate(map(role_of, self.headings[:SAMPLE]))) | self.asked
        return {n: role for n, role in roles.items() if role in ("round", "variant")}

    def said_to_be(self, role: str) -> list[int]:
        """The first column with this role: by the user's word, or else by its heading."""
        asked = [n for n, given in self.asked.items() if given == role]
        named = [n for n, name in enumerate(self.headings[:SAMPLE]) if named_by(name) == role]
        return (asked or [n for n in named if n not in self.asked])[:1]

    def without_totals(self) -> "Frame":
        """A list may have rows of sums. In a grid, the rule for details decides."""
        table = self.table
        names = [n for n, text in enumerate(table.texts) if _TOTAL.fullmatch(text)]
        rows = np.flatnonzero(np.isin(table.cells, names).any(axis=1)).tolist() if names else []
        found = [row for row in rows if _is_a_total(table, row)]
        return replace(self, skipped=self.skipped.union(found)) if found else self

    def without_practice(self) -> "Frame":
        """A log of trials may have some that only teach the task, or show a cross to look at."""
        words = list(map(words_of, self.headings[:SAMPLE]))
        cells = self.table.cells[:, [n for n, name in enumerate(words) if _PHASE.fullmatch(name)]]
        practice = self.table.each(lambda cell: bool(_PRACTICE.fullmatch(words_of(cell))), cells)
        shown = self.table.cells[:, [n for n, w in enumerate(words) if w == "stimulus"]]
        fixation = self.table.each(lambda cell: bool(_CROSS.fullmatch(cell)), shown)
        fixation &= fixation.sum() > FEW * self.table.height  # or it is a card
        rows = np.flatnonzero(practice.any(axis=1) | fixation.any(axis=1)).tolist()
        is_some = 0 < len(rows) < MOST * self.table.height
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

    def sorts(self, keys: Iterable[int]) -> Array:
        """Which sort each row is of, going by the columns of its participant and its round."""
        return numbered(*(filled_down(self.body.cells[:, n]) for n in keys))[0]

    def side_role(self, column: int, sort: Array) -> str:
        """Of a column that has one value for each sort."""
        cells = self.body.cells[numbered(sort)[1], column]
        return self.about_people(self.headings[column], self.body.text(cells))

    def words_first(self, columns: Iterable[int]) -> list[int]:
        """A name beats a number, as a card's ID and as a pile's label."""
        body = self.body

        def is_a_code(n: int) -> bool:
            is_headed_so = words_of(self.headings[n]).endswith(" id")
            return is_headed_so or body.share(is_number, body.cells[:, n]) > HALF

        return sorted(columns, key=is_a_code)

    def column_doubt(self, question: str, answers: list[tuple[int, str, str]]) -> Ambiguous:
        """Each answer is a column, its role, and the words for that."""
        if any(self.table.columns[n] == NOWHERE for n, _, _ in answers):  # they are blocks' rows
            question = "Read with a column for each card, it has several rows that could be piles."
            return Ambiguous(question, [Answer("Read it by rows", "turned", False)])
        places = list(map(str, self.table.columns + 1))
        return Ambiguous(
            question, (Answer(words, "column", ((places[n], role),)) for n, role, words in answers)
        )

    def site_doubt(self, column: int) -> Ambiguous | None:
        """About the column that tells apart the sorts under one ID. A site may be a website."""
        if column in self.asked or not is_a_site(self.headings[column]):
            return None
        answers = [(column, "variant", "Different people"), (column, "round", "The same people")]
        return self.column_doubt(f"The same IDs come under each {self.title(column)}.", answers)

    def title(self, column: int) -> str:
        heading = self.headings[column]
        return f"“{heading}”" if heading else f"column {self.table.columns[column] + 1}"


def find_frames(table: Sheet, options: ImportOptions, stacked: bool) -> list[Frame]:
    """Two, if the first row may or may not be a header."""
    top, end = (0, table.height) if stacked else between_remarks(table)
    header, verdict = (0, _heads_each_block(table)) if stacked else _header(table, top, end)
    if has_subheadings := not stacked and _has_subheadings(table, top):
        header, verdict = top, True
    if options.header is not None:
        verdict = options.header
    remarks = frozenset([*range(top), *range(end, table.height)])
    without = Frame(table, None, remarks, options, stacked)
    if verdict is False:
        return [without]
    # Files that were joined, and printed pages, repeat the header.
    again = _copies(table.cells[:, 1:] if stacked else table.cells, header)
    if has_subheadings or (
        header + 1 < table.height and _RULE.fullmatch("".join(table.row(header + 1)))
    ):
        again.append(header + 1)
    headed = Frame(
        table, header, remarks.union(range(header), again), options, stacked, has_subheadings
    )
    return [headed] if verdict else [headed, without]


def _is_a_total(table: Sheet, row: int) -> bool:
    """“Ada Total” anywhere, or “Total” at the end, beside nothing but numbers."""
    name, *sums = filter(None, table.row(row))
    if not (total := _TOTAL.fullmatch(name)) or not all(map(is_number, sums)):
        return False
    if total[1] or total[2]:  # then the other names have one too, unlike a card “Order total”
        column = table.cells[:, (table.cells[row] != 0).argmax()]
        return table.share(_TOTAL.fullmatch, table.distinct(column)) > 1 / 3
    return bool(sums) and row == table.height - 1 and table.uses[table.texts.index(name)] == 1


def _has_subheadings(table: Sheet, top: int) -> bool:
    """As where “Group” and “Description” stand under each participant's name."""
    start = 2 - table.width % 2  # after the cards' names, and perhaps their numbers
    below = table.row(top + 1)[start:] if top + 2 < table.height else []
    is_a_pair = len(below) > ENOUGH and below == below[:2] * (len(below) // 2)
    is_new = is_a_pair and table.cells[top + 1, start] not in table.cells[top + 2 :]
    return is_new and role_of(below[0]) in ("pile", "pile number") and below[0] != below[1]


def _copies(cells: Array, row: int) -> list[int]:
    """The other rows that are the same as this one."""
    column = int(cells[row].argmax())
    alike = np.flatnonzero(cells[:, column] == cells[row, column])
    return [n for n in alike[(cells[alike] == cells[row]).all(axis=1)].tolist() if n != row]


def is_remark(table: Sheet, row: int) -> bool:
    """A comment, or a lone text that is no number and occurs nowhere else."""
    first, *others = table.cells[row][table.cells[row] != 0]
    text = table.texts[first]
    is_lone = not others and pile_number(text) < 0 and table.uses[first] == 1
    return is_lone or text.startswith(COMMENT_MARKS)


def between_remarks(table: Sheet) -> tuple[int, int]:
    """The table's first row, and the one after its last."""
    if table.width == 1:
        return 0, table.height
    last = min(MOST_TITLE_ROWS, table.height - 1)
    top = next((row for row in range(last) if not is_remark(table, row)), last)
    gaps = np.flatnonzero(np.diff(table.rows) > 1) + 1
    # Lines such as “Date, 3 May” end at an empty line or have a colon. A wider header follows.
    captions = [row + 1 for row in range(top, last) if table.row(row)[0].endswith(":")][-1:]
    for gap in sorted([*gaps[(gaps > top) & (gaps <= last)].tolist(), *captions]):
        narrow = table.filled[top:gap].max(initial=0) < min(table.filled[gap], ENOUGH)
        if narrow and are_names(table, table.cells[gap:]):
            top = gap
    for gap in gaps[gaps > top + ENOUGH][-2:].tolist():  # a second table may describe the columns
        names = table.cells[gap + 1 :, 0]
        is_narrow = len(names) > 2 and table.filled[gap:].max() < table.filled[top]
        if (
            is_narrow
            and np.isin(names, table.distinct(table.cells[top, 1:])).mean() > MOST
            and table.uses[names].max() == 2
        ):
            return top, gap
    # A note or a legend is set off too, and names nothing that stands above it.
    for gap in gaps[gaps > max(top, table.height - MOST_TITLE_ROWS)].tolist():
        is_new = not np.isin(table.cells[gap:, 0], table.distinct(table.cells[:gap, 0])).any()
        is_short = table.filled[gap:].max() <= 2 < table.filled[top:gap].min() - 1
        # A section's rows are as full as the others, and their piles have the same form.
        below = table.cells[gap:, 1:][table.filled[gap:] > MOST * table.filled[top:gap].max()]
        is_new &= usual_form(table, below) != usual_form(table, table.cells[top + 1 : gap, 1:])
        if is_new and table.height - gap < gap - top and (is_short or is_remark(table, gap)):
            return top, gap
    # Right below the table, a lone text may be a card that nobody placed, but not a sentence.
    text = table.row(-1)[0]
    is_note = text.startswith(COMMENT_MARKS) or len(text.split()) >= SENTENCE
    return top, table.height - (is_note and top < last and is_remark(table, -1))


def usual_form(table: Sheet, cells: Array) -> str:
    return mode(map(form_of, table.sample(cells) or [""]))


def _header(table: Sheet, top: int, end: int) -> tuple[int, bool | None]:
    """Which row would be the header, and whether it is one; None in doubt."""
    cells, first = table.cells[top:end], table.row(top)
    if cells[0, 0] and (copies := [n for n in _copies(cells, 0) if n > 1]):
        cells = np.delete(cells, copies, axis=0)
    verdict = are_names(table, cells)
    named = list(filter(None, first[:SAMPLE]))
    counts_up = len(named) > ENOUGH and named == codes("", len(named))
    is_continued = (
        len(cells) > 1 and cells[0, 0] == cells[1, 0] != 0 and not (counts_up and verdict)
    )
    if len(cells) > 3 and first[0] != "card":
        # Names of groups may stand above the header, each written once or above every member.
        is_new = not np.isin(cells[0][cells[0] != 0], cells[2:SAMPLE]).any()
        fuller = table.filled[top + 1] > table.filled[top] + 1
        are_groups = is_new and not is_continued and (fuller or not verdict)
        has_a_corner = _is_corner(table, cells[1:])
        if (are_groups or has_a_corner) and are_names(table, cells[1:]):
            return top + 1, True
        if are_groups and ((has_a_corner and not first[0]) or _counts_in_groups(table, cells)):
            return top + 1, True
    if is_continued:
        return top, False
    is_vague = words_of(first[0]) in ("", "id") or role_of(first[0]) == "pile"
    if (is_vague and _distinct_share(cells[0]) == 1) or _is_corner(table, cells):
        return top, True
    # Each list of cards in a cell may be new, though its cards are not.
    below = set(re.findall(r"\w+", " ".join(table.text(table.distinct(cells[1:SAMPLE, :SAMPLE])))))
    lists = [words for cell in first[:SAMPLE] if len(words := re.findall(r"\w+", cell)) > 1]
    are_known = sum(below.issuperset(words) for words in lists) > MOST * len(lists)
    return top, None if verdict and are_known else verdict


def _counts_in_groups(table: Sheet, cells: Array) -> bool:
    """Whether the second row counts from 1 under each name of the first."""
    group = filled_down(cells[0])
    places = np.flatnonzero(group * (np.cumsum(cells[1]) > 0))  # the corner may be above a blank
    starts = np.maximum.accumulate(places * (np.diff(group[places], prepend=0) != 0))
    numbers = table.each(pile_number, cells[1, places], int)
    return len(places) > ENOUGH and bool((numbers == places - starts + 1).all())


def _is_corner(table: Sheet, cells: Array) -> bool:
    """Whether the first cell says whose IDs stand below it."""
    return bool(named_singly(table.texts[cells[0, 0]])) and cells[0, 0] not in cells[1:SAMPLE]


def _heads_each_block(table: Sheet) -> bool | None:
    """A header is the same in every block, and no row is fuller. So may a first pile be."""
    starts = np.diff(table.cells[:, 0], prepend=-1) != 0
    first, rest = table.cells[starts, 1:], table.cells[~starts, 1:]
    same = (first == first[0]).all(axis=1).mean()
    comes_again = np.isin(first[0][first[0] != 0], rest).sum() >= HALF * (table.filled[0] - 1)
    heads_numbers = table.share(is_number, rest[:, 0]) > MOST > table.share(is_number, first[:, 0])
    if same <= HALF or comes_again or (table.filled[0] < table.filled.max() and not heads_numbers):
        return False
    if pile_number(table.texts[first[0, 0]]) == 1 and not table.share(is_number, first[0, 1:]):
        return False  # everyone's first pile is the same
    return True if same > MOST and table.height > ENOUGH * len(first) else None


def are_names(table: Sheet, lines: Array) -> bool | None:
    """Whether the first line names what crosses it; None in doubt.

    Names differ from each other, and do not come again. A line of data repeats itself, as one
    person's piles do, or comes again further on, as one card's do.
    """
    filled = np.flatnonzero(lines[0])
    if len(lines) == 1 or not len(filled):
        return bool(len(filled))
    distinct = _distinct_share(lines[0])
    usual = median(map(_distinct_share, evenly(lines[1:], ENOUGH)))
    if distinct < min(1, max(MOST, usual + FEW)):
        return False
    some = evenly(filled, SAMPLE)
    names, rest = lines[0, some], lines[1:]
    numbers = np.array(list(map(pile_number, table.text(names))))
    if distinct == 1 > usual / HALF and len(some) > ENOUGH / HALF and (numbers < 0).all():
        return True  # though piles may be called after cards, or the names stand twice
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
    if again.mean() <= FEW:
        return True
    return None if again.mean() < HALF else False


def _distinct_share(line: Array) -> float:
    filled = line[line != 0][: SAMPLE * ENOUGH]
    return len(set(filled.tolist())) / len(filled) if len(filled) else 1.0
