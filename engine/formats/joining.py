"""A file or a sheet for each participant, joined into one sheet with each under its name."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np

from engine.formats.cells import is_mark, is_numbering, says_yes
from engine.formats.choices import Ambiguous, ImportOptions, answers
from engine.formats.draft import codes
from engine.formats.guessing.choice import SEVERAL, guess
from engine.formats.guessing.frame import ENOUGH, MOST_TITLE_ROWS, between_remarks
from engine.formats.headings import (
    is_detail,
    is_no_participant,
    looks_like_people,
    named_singly,
    role_of,
    words_of,
)
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import Sheet, kinds, numbered
from engine.model.errors import PilewiseError
from engine.model.text import apart

ONE_EACH = "One for each participant"
# Someone's piles may well be on a sheet called “Cards”, “Template” or “Results”.
_GUIDE = re.compile(r"instructions?|example|read ?me|card list")


def own_sheets(books: Mapping[str, Mapping[str, Sheet]], wanted: str) -> dict[str, Sheet]:
    """The sheet of each workbook that has the piles. One that is the same for all has none."""

    def content(sheet: Sheet) -> tuple[bytes, tuple[str, ...]]:
        filled = sheet.cells != 0
        return filled.tobytes(), tuple(sheet.text(sheet.cells[filled]))

    several = [book for book in books.values() if len(book) > 1]
    copies = Counter(text for book in several for text in set(map(content, book.values())))
    found = {}
    for name, book in books.items():
        filled = [title for title, sheet in book.items() if sheet.cells.any()]
        likely = [title for title in filled if not _GUIDE.fullmatch(words_of(title))] or filled
        own = [
            t for t in likely if len(book) == 1 or copies[content(book[t])] < max(2, len(several))
        ]
        numbers = {title: str(n) for n, title in enumerate(book, 1)}
        chosen = [t for t in filled if wanted.casefold() in (t.casefold(), numbers[t])]
        if len(titles := chosen[:1] or own or likely[:1]) > 1:
            # A sheet may be called after its participant, or in each one's language.
            by_name = all(title in other for other in several for title in titles)
            offered = answers("sheet", {t if by_name else numbers[t]: t for t in titles})
            raise Ambiguous(f"Several sheets of {name} could hold that person's piles.", offered)
        found[name] = book[titles[0]] if titles else Sheet.of([])
    return found


def are_batches(parts: Iterable[Sheet]) -> bool:
    """Whether files or sheets hold several participants each, going by the two largest."""
    largest = sorted(parts, key=lambda sheet: -int(sheet.filled.sum()))[:2]
    try:
        found = [guess(sheet, ImportOptions()) for sheet in largest]
    except PilewiseError:
        return False
    (one, other), is_by_card = (each.draft for each in found), found[0].plan.rows == "cards"
    # One person's list has a column of piles. Their table of 0 and 1 has two piles.
    are_named = min(looks_like_people(one.people), looks_like_people(other.people)) > 0
    shared = (column.heading for column in found[0].plan.columns if column.role != "card")
    are_headings = is_by_card and not are_named and any(role_of(h) == "pile" for h in shared)
    are_marks = one.sheet.share(is_mark, one.label) > MOST
    has_the_deck = len(set(one.cards) & set(other.cards)) > HALF * len(one.cards)
    are_several = are_named or len(one.people) >= SEVERAL
    return are_several and has_the_deck and not (are_headings or are_marks)


def side_by_side(sheet: Sheet) -> Sheet | None:
    """Each person's list has its own “Card” heading, and their name above it or beside it."""
    top = sheet.part(slice(MOST_TITLE_ROWS))
    is_heading = top.each(lambda cell: role_of(cell) == "card" == named_singly(cell), top.cells)
    row = int(is_heading.sum(axis=1).argmax()) if top.height else 0
    heads = np.flatnonzero(is_heading[row : row + 1])
    if len(heads) < SEVERAL or np.diff(heads).min() < 2 or kinds(top.cells[row, heads]) > 2:
        return None
    lead = min(heads[0] - (top.cells[row] != 0).argmax(), np.diff(heads).min() - 1)
    parts = [sheet.part(columns=slice(*span)) for span in pairwise([*heads - lead, sheet.width])]
    lines = [[" ".join(filter(None, part.row(n))) for part in parts] for n in range(row)]
    lines.append([" ".join(c for c in part.row(row) if not role_of(c)) for part in parts])
    named = (line for line in lines if all(line) and len(set(line)) > HALF * len(line))
    names = apart(next(named, codes("P", len(parts))))
    return joined({n: part.part(slice(row, None)) for n, part in zip(names, parts, strict=True)})


def joined(parts: Mapping[str, Sheet]) -> Sheet:
    """A list of the deck, an example, and parts that share next to nothing, stay out."""
    tables = {
        name: _ticked(name, table) or _form(table)
        for name, part in parts.items()
        if (table := part.compact()).height
    }
    words = {
        name: set(re.findall(r"\w+", " ".join(t.text(t.distinct(t.cells))).casefold()))
        for name, t in tables.items()
    }
    counts = Counter(word for own in words.values() for word in own)
    common = {word for word, count in counts.items() if count > HALF * len(tables)}
    narrow = sum(table.width == 1 for table in tables.values()) > HALF * len(tables)
    spans = {name: range(*between_remarks(table)) for name, table in tables.items()}
    # What one file alone takes for a title may be a pile of one card.
    data = {cell for name, table in tables.items() for n in spans[name] for cell in table.row(n)}
    rows: list[list[str]] = []
    titles = []
    for name, table in tables.items():
        is_deck = is_no_participant(name) or (table.width == 1 and not narrow)
        if not is_deck and len(words[name] & common) >= FEW * len(common):
            titles.append(len(rows))
            own = map(table.row, range(table.height))
            rows += [[name], *filter(data.issuperset, own), []]
    return replace(Sheet.of(rows), titles=tuple(titles), fields=None)


def _ticked(name: str, table: Sheet) -> Sheet | None:
    """Each card has a tick under its pile, or under each card of its pile."""
    table = table.part(slice(*between_remarks(table)))
    cells, headings, cards = table.cells[1:, 1:], table.row(0)[1:], table.text(table.cells[1:, 0])
    if min(cells.shape) < 2 or not (table.each(is_mark, cells) | (cells == 0)).all():
        return None
    ticks = table.each(says_yes, cells)
    if cards == headings:
        ticks |= ticks.T | np.eye(len(cards), dtype=bool)
        first = ticks.argmax(axis=1)
        if not np.array_equal(ticks, first[:, None] == first):
            raise PilewiseError(f"The matrix of {name} does not fall into piles.")
        piles = [[card, str(n + 1)] for card, n in zip(cards, numbered(first)[0], strict=True)]
    elif (ticks.sum(axis=1) <= 1).mean() > MOST and all(headings) and all(cards):
        piles = [[cards[n], headings[pile]] for n, pile in np.argwhere(ticks)]
        piles += [[cards[n], ""] for n in np.flatnonzero(~ticks.any(axis=1))]
    else:
        return None
    return Sheet.of([["card", "pile"], *piles])


def _is_a_header(table: Sheet, row: int) -> bool:
    """Of two columns one may have an unknown heading, but a card may be called “Products”."""
    roles = {role_of(cell)[:4] for cell in table.row(row)} & {"card", "pile"}
    is_set_off = 0 < row <= ENOUGH and table.rows[row] - table.rows[row - 1] > 1 and "pile" in roles
    follows_details = is_set_off and any(is_detail(table.row(n)[0]) for n in range(row))
    is_first = table.width == table.filled[row] == 2 and (
        follows_details or (table.filled[:row] < 2).all()
    )
    is_new = is_first and (table.uses[table.cells[row]] == 1).all()
    return len(roles) == 2 or bool(roles and is_new and not any(map(is_numbering, table.row(row))))


def _form(table: Sheet) -> Sheet:
    """Without a person's details: above the header, or after an empty line at the end."""
    top = next(
        (n for n in range(min(MOST_TITLE_ROWS, table.height)) if _is_a_header(table, n)), None
    )
    if top is None:
        return table
    end = table.height
    for n in range(table.height - 1, top + 1, -1):
        if not is_detail(table.row(n)[0]):
            break
        end = n if table.rows[n] - table.rows[n - 1] > 1 else end
    # Each file may word its header in its own way.
    header = [role if (role := role_of(c)) in ("card", "pile") else c for c in table.row(top)]
    if table.width == 2:
        header = (
            ["card", "pile"] if header[0] == "card" or header[1] == "pile" else ["pile", "card"]
        )
    return Sheet.of([header, *map(table.row, range(top + 1, end))]).compact()
