"""A file or a sheet for each participant, joined into one sheet with each under its name."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from engine.formats.cells import is_mark, is_numbering
from engine.formats.choices import Ambiguous, ImportOptions, answers
from engine.formats.guessing.choice import SEVERAL, guess
from engine.formats.guessing.frame import ENOUGH, MOST_TITLE_ROWS, between_remarks
from engine.formats.guessing.score import measure
from engine.formats.headings import (
    GUIDE,
    is_detail,
    is_no_participant,
    looks_like_people,
    named_by,
    role_of,
    words_of,
)
from engine.formats.marks import lists_of_marks
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import Sheet, repeat_share
from engine.model.errors import PilewiseError

ONE_EACH = "One for each participant"
_NEW_TAB = re.compile(
    r"(Copy of )?(Sheet|Template|Tabelle(nblatt)?|Feuil(le)?|Hoja|Blad|Foglio|Planilha|Лист|工作表)"
    r" ?\d*( ?\(\d+\))?"
)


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
        likely = [title for title in filled if not GUIDE.fullmatch(words_of(title))] or filled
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


def are_batches(parts: Mapping[str, Sheet]) -> bool:
    """Whether files or sheets hold several participants each, going by the two largest."""
    largest = sorted(parts, key=lambda name: -int(parts[name].filled.sum()))[:2]
    if looks_like_people(largest) > 0:
        return False
    try:
        first, second = (guess(parts[name], ImportOptions()) for name in largest)
    except PilewiseError:
        return False
    plan, one, other = first.plan, first.draft, second.draft
    key = "".join(plan.columns[n].heading for n in plan.having("participant")[:1])
    are_people = named_by(key) == "participant" or words_of(key) == "id"
    are_people |= looks_like_people(one.people) > 0 and role_of(key) != "round"
    # One person's file has the rounds, or the headings, that the next one's has.
    is_wide = plan.layout == "grid" and len(one.people) >= ENOUGH
    are_new = len(one.people) >= SEVERAL and set(one.people) != set(other.people)
    are_marks = one.sheet.share(is_mark, one.label) > MOST
    is_a_list = plan.rows == "cards" and any(role_of(c.heading) == "pile" for c in plan.columns)
    signs = measure(one, plan.layout != "grid")
    is_poor = signs.faults > FEW or signs.unrecorded > HALF**2
    are_people |= (is_wide or are_new) and not (are_marks or is_a_list or is_poor)
    has_the_deck = len(set(one.cards) & set(other.cards)) > HALF * len(one.cards)
    return are_people and len(one.people) > 1 and has_the_deck


def joined(parts: Mapping[str, Sheet]) -> Sheet:
    """A list of the deck, an example, and parts that share next to nothing, stay out."""
    tables = {name: table for name, part in parts.items() if (table := part.compact()).height}
    ids = ids_on_forms(parts)
    tables = {name: _form(table) for name, table in (tables | lists_of_marks(tables)).items()}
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
            rows.append([ids.get(name, name)])
            for n, step in enumerate(np.diff(table.rows, append=table.rows[-1] + 2)):
                rows += [table.row(n)] if data.issuperset(table.row(n)) else []
                rows += [[]] if step > 1 else []
    return replace(Sheet.of(rows), titles=tuple(titles), fields=None)


def ids_on_forms(parts: Mapping[str, Sheet]) -> dict[str, str]:
    """Where tabs are still “Sheet1” and so on, each form's line “Participant:” has its ID."""
    ids: dict[str, str] = {}
    for name, part in parts.items():
        for n in range(min(ENOUGH, part.height)) if _NEW_TAB.fullmatch(name) else ():
            line = list(filter(None, part.row(n)))
            if len(line) == 2 and line[0].endswith(":") and named_by(line[0]) == "participant":
                ids.setdefault(name, line[1])
    return ids if len(ids) > 1 and len({*ids.values(), *parts}) == len(ids) + len(parts) else {}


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
    labels = table.cells[top + 1 : end, 0]
    are_piles = table.width >= ENOUGH or (labels.all() and not repeat_share(labels))
    if list(filter(None, header)) == ["pile", "card"] and table.width > 2 and are_piles:
        return table.part(slice(top + 1, end))  # one heading stands for all the cards
    if table.width == 2:
        header = (
            ["card", "pile"] if header[0] == "card" or header[1] == "pile" else ["pile", "card"]
        )
    return Sheet.of([header, *map(table.row, range(top + 1, end))]).compact()
