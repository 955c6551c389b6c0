"""A row for each pile: perhaps its participant and its label, and then its cards."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.formats import cells as text
from engine.formats.choices import Finding, ImportOptions
from engine.formats.draft import (
    SURE,
    Draft,
    codes,
    identify,
    report_rare_cards,
    without_addresses,
)
from engine.formats.headings import named_by, role_of, words_of
from engine.formats.layouts.pile_columns import find_blocks, leading_columns, stem
from engine.formats.margins import count_titles, skipped
from engine.formats.sheet import Sheet, filled_down, numbered
from engine.model.errors import PilewiseError
from engine.model.piles import Array, Piles
from engine.model.study import check_size

TITLE = "A pile per row"
ROLES = ("participant", "pile", "pile number", "card", "attribute", "ignore")
MANY = "card"
_LABEL = re.compile(r"\S ?:( +\S|$)|\D:\d+$")
_NUMBERS = re.compile(r"\d+([ ,;|]+\d+)+")


def read(sheet: Sheet, options: ImportOptions, sure: bool) -> Draft | None:
    if sheet.row(0)[0] == "card" and not sure:
        return None
    top, has_header = _top(sheet, options)
    header = sheet.row(top) if has_header else []
    roles = [role_of(cell) for cell in header[:30]]
    if not sure and roles.count("card") == 1 and any(roles[roles.index("card") + 1 :]):
        return None  # one card, and then more about it: these are placements
    *before, last = [*filter(None, header)] or [""]
    sure |= _is_plural(last) and "participant" in map(named_by, before[:3]) and len(before) < 6
    if top + has_header == sheet.height:
        return None
    body = _unpadded(_spread(sheet.part(slice(top + has_header, None)), header))
    header += [""] * (body.width - len(header)) if header else []
    leading = leading_columns(body, header, options, sure)
    if leading is None:
        return None
    asked = options.roles(header[: sheet.width], sheet.columns.tolist())
    leading = {n: role for n, role in leading.items() if role not in asked.values()} | asked
    leading = {n: role for n, role in leading.items() if role != "card" and n < body.width}

    draft, first_rows = _draft(body, leading, skipped(sheet, range(top)))
    draft.confidence = SURE if sure else SURE / 2
    draft.header_row = int(sheet.rows[top]) if has_header else None
    if "participant" not in asked.values():
        draft.people = without_addresses(draft.people, draft.findings)
    for n in (n for n, role in leading.items() if role == "attribute"):
        heading = (header and header[n]) or f"column {n + 1}"
        draft.add_attribute(True, heading, body.text(body.cells[first_rows, n]), asked=True)
    report_rare_cards(draft)
    return draft


def _draft(body: Sheet, leading: dict[int, str], findings: list[Finding]) -> tuple[Draft, Array]:
    """And each participant's first row."""
    at = {role: n for n, role in leading.items()}
    listing = body.part(columns=[n for n in range(body.width) if n not in leading])
    cells = listing.cells
    if "participant" in at:
        who = filled_down(body.cells[:, at["participant"]])
    else:
        who, titles = find_blocks(body)
        cells = np.where(titles[:, None], 0, cells)
        who = _mended(body, who, cells, findings)
    row, column = np.nonzero(cells)
    if not row.size:
        raise PilewiseError("Read as a pile per row, it has no cards.")
    cards, card = _deck(body, cells[row, column], who[row], findings)
    if "participant" in at:
        person, first = identify(body, who, cells.max(axis=1), findings)
        people = [name or "unnamed" for name in body.text(who[first])]
    else:
        person, first = numbered(who)
        people = codes("P", len(first))
        for n in np.flatnonzero(titles[first]):
            people[n] = body.row(first[n])[0].rstrip(":") or people[n]
    labels = at.get("pile", at.get("pile number"))
    draft = Draft(
        body,
        cards,
        people,
        card,
        person[row],
        np.zeros_like(row) if labels is None else body.cells[row, labels],
        lambda n: (int(body.rows[row[n]]), int(listing.columns[column[n]])),
        pile=row + 1,
        findings=findings,
    )
    draft.roles = dict.fromkeys(listing.columns.tolist(), "card")
    draft.roles |= {int(body.columns[n]): role for n, role in leading.items()}
    draft.details = [
        "a column of participants" if "participant" in at else "a block for each participant",
        "without labels" if labels is None else "with labels",
    ]
    return draft, first


def _deck(
    body: Sheet, placed: Array, who: Array, findings: list[Finding]
) -> tuple[list[str], Array]:
    """The cards' IDs, and the card of each placement. The table has no order, but numbers do."""
    card, first = identify(body, placed, who, findings)
    check_size(len(first), 0)
    cards = body.text(placed[first])
    if not all(map(text.is_number, cards)):
        return cards, card
    cards = list(map(text.spelling, cards))
    order = np.argsort(list(map(float, cards)), kind="stable")
    return [cards[n] for n in order], np.argsort(order)[card]


def _top(sheet: Sheet, options: ImportOptions) -> tuple[int, bool]:
    """The table's first row, and whether that is a header."""
    # Where each block has a title, a lone first line is the first one's.
    top = count_titles(sheet)
    if top and find_blocks(sheet)[1][top:].any():
        top = 0
    if options.header is not None:
        return top, options.header
    for row in range(top, min(top + 4, sheet.height)):
        cells, first = sheet.cells[row, :4], sheet.row(row)[:4]
        headings = len({role_of(stem(cell)) for cell in first} - {""})
        made_up = all(re.fullmatch(r"[VX]\d+", cell) for cell in first)  # by R
        if headings > 2 and row == top:
            return row, True
        below = sheet.cells[row + 1 : 200]
        if (made_up or headings > 1) and not np.isin(cells[cells != 0], below).any():
            return row, True
    return top, False


def _is_plural(heading: str) -> bool:
    """“cards” or “items”, and not “card”."""
    return named_by(heading) == "card" and words_of(heading).endswith("s")


def _is_split_title(row: list[str]) -> bool:
    """“Participant 1”, in a file whose separator is the space."""
    titled = named_by(row[0].lstrip("#")) == "participant"
    return titled and len(row) > 1 and bool(row[1]) and not any(row[2:])


def _spread(body: Sheet, header: list[str]) -> Sheet:
    """“Fruit: 1” becomes two cells, and so does “1; 2” in a last column of cards."""
    with_colon = body.each(lambda cell: bool(_LABEL.search(cell)), body.cells[:50, :4]).sum(axis=1)
    labelled = not header and (with_colon == 1).mean() > 0.6 and not with_colon.max() > 2
    labelled = labelled and body.share(lambda cell: ":" in cell, body.cells[:50, 0]) > 0.2
    numbers = body.share(lambda cell: bool(_NUMBERS.fullmatch(cell)), body.cells[:200, -1]) > 0.5
    listed = (bool(header) and _is_plural(header[-1])) or (numbers and body.width <= 3)
    titled = not header and _is_split_title(body.row(0))
    if not (labelled or listed or titled):
        return body
    lists = "\0".join(body.text(body.cells[:200, -1]))
    mark = next((mark for mark in "\n|;," if mark in lists), " " if numbers else "\0")

    def cells_of(row: list[str]) -> list[str]:
        if titled and _is_split_title(row):
            return [" ".join(row[:2])]
        end = next((n for n, cell in enumerate(row) if ":" in cell), -1) if labelled else -1
        if end >= 0 and any([row[end].partition(":")[2], *row[end + 1 :]]):
            label, _, card = " ".join(row[: end + 1]).partition(":")
            row = [label, *([card] if card else []), *row[end + 1 :]]
        return [*row[:-1], *row[-1].strip("[]{}").split(mark)] if listed else row

    wide = Sheet.of(cells_of(body.row(n)) for n in range(body.height))
    columns = body.columns[np.minimum(np.arange(wide.width), body.width - 1)]
    return replace(wide, rows=body.rows, columns=columns)


def _unpadded(body: Sheet) -> Sheet:
    """R fills short rows with NA, where a card of that name would seldom come last."""
    if body.share(text.says_no_number, body.cells[:200, -1]) < 0.3:
        return body
    empty = (body.cells == 0) | body.each(text.says_no_number, body.cells)
    padding = np.logical_and.accumulate(empty[:, ::-1], axis=1)[:, ::-1]
    return replace(body, cells=np.where(padding, 0, body.cells))


def _mended(body: Sheet, blocks: Array, cards: Array, findings: list[Finding]) -> Array:
    """Two blocks that make one whole deck, among whole decks, have a stray empty line between."""
    sizes = np.bincount(blocks, np.count_nonzero(cards, axis=1))[1:]
    deck = len(body.distinct(cards))
    if (sizes == deck).mean() < 0.5:
        return blocks
    for block in np.flatnonzero(sizes[:-1] + sizes[1:] == deck) + 1:
        if len(body.distinct(cards[(blocks == block) | (blocks == block + 1)])) == deck:
            row = int(body.rows[(blocks == block + 1).argmax()]) - 1
            findings.append(Finding("This empty line stands within one sort, and is ignored.", row))
            blocks = np.where(blocks == block + 1, block, blocks)
    return blocks


def write(piles: Piles) -> Iterator[list[str]]:
    """A card that nobody recorded has no place in this layout."""
    yield ["participant", "pile", "card 1"]
    for person in piles.to_study().rows:
        for pile in person.sort.piles:
            cards = (text.escape(card, text.says_no_number(card)) for card in pile.cards)
            yield [text.escape(person.id), text.escape_label(pile.label), *cards]
