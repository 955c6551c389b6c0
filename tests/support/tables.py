"""One small invented sort in every layout, and ways to read and compare tables."""

import csv
import io
import zipfile
from xml.sax.saxutils import escape

from engine.formats.choices import ImportOptions
from engine.formats.importing import read_book
from engine.formats.sources import text_book

CARDS = ["oak", "ash", "pine", "fir", "rose", "lily", "fern", "moss"]
SORTS = {
    "Ada": ["leafy", "leafy", "needles", "needles", "flowers", "flowers", "low", "low"],
    "Bea": ["trees", "trees", "trees", "trees", "small", "small", "small", "small"],
    "Cem": ["timber", "timber", "timber", "festive", "gifts", "gifts", "damp", "damp"],
    "Dov": ["tall", "tall", "tall", "tall", "thorny", "soft", "soft", "soft"],
}
GRID = [["plant", *SORTS], *map(list, zip(CARDS, *SORTS.values(), strict=True))]
LONG = [[who, *pair] for who, sort in SORTS.items() for pair in zip(CARDS, sort, strict=True)]
PILES = [
    [who, label, *(card for card, pile in zip(CARDS, sort, strict=True) if pile == label)]
    for who, sort in SORTS.items()
    for label in dict.fromkeys(sort)
]


def transposed(rows):
    return list(map(list, zip(*rows, strict=True)))


def _blocks(skip):
    return [row for who in SORTS for row in [*(p[skip:] for p in PILES if p[0] == who), []]]


SAMPLES = {
    "clean": [["card", *SORTS], *GRID[1:]],
    "grid": GRID,
    "grid, no header": GRID[1:],
    "grid, no IDs": transposed(GRID[1:]),
    "transposed": transposed(GRID),
    "as R writes it": [CARDS, *transposed(GRID)[1:]],
    "placements": [["Respondent", "Item", "Category"], *LONG],
    "placements, other order": [["pile", "user_id", "card"], *([c, a, b] for a, b, c in LONG)],
    "placements, no header": LONG,
    "placements, unknown headings": [["wat", "wie", "waar"], *([b, a, c] for a, b, c in LONG)],
    "piles": PILES,
    "piles, header": [["sorter", "label", "cards"], *PILES],
    "piles, label first": [[label, who, *cards] for who, label, *cards in PILES],
    "piles, more columns": [
        ["pile", "age", "sorter", "cards"],
        *([label, str(ord(who[0])), who, *cards] for who, label, *cards in PILES),
    ],
    "piles, no labels": [[who, *cards] for who, _, *cards in PILES],
    "piles, listed": [["sorter", "pile", "items"], *([a, b, "; ".join(c)] for a, b, *c in PILES)],
    "blocks": _blocks(2),
    "blocks, labels": _blocks(1),
    "blocks, colons": [row and [f"{row[0]}: {row[1]}", *row[2:]] for row in _blocks(1)],
}


def as_text(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def read(table, **options):
    """Rows, or text."""
    chosen, text = ImportOptions(**options), table if isinstance(table, str) else as_text(table)
    return read_book(text_book(text, chosen), "sorts.csv", chosen)


def partitions(study):
    return [{frozenset(pile.cards) for pile in person.sort.piles} for person in study.analysed]


def piles_of(reading, who):
    return [(pile.label, *pile.cards) for pile in reading.study.row[who].sort.piles]


def said(reading):
    return "\n".join(reading.notes)


EXPECTED = [{frozenset(pile[2:]) for pile in PILES if pile[0] == who} for who in SORTS]


def write_ods(path, rows):
    def cell(text):
        return f'<table:table-cell office:value-type="string"><text:p>{escape(text)}</text:p></table:table-cell>'  # noqa: E501

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path, "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("META-INF/manifest.xml", "<manifest/>")
        package.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="One">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )


def answered(doubt, value):
    """The options after the answer with this value, such as "cards" or "3=pile"."""
    wanted = (tuple(value.split("=")),) if "=" in value else value
    (answer,) = (each for each in doubt.value.answers if each.value == wanted)
    return vars(answer.applied())
