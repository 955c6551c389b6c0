"""A file or a sheet for each participant, joined into one sheet with each under its name."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from engine.formats.guessing.frame import between_remarks
from engine.formats.headings import named_by
from engine.formats.shares import FEW, HALF
from engine.formats.sheet import Sheet

ONE_EACH = "One for each participant"


def joined(parts: Mapping[str, Sheet]) -> Sheet:
    """Parts that share next to nothing with the others, or only list the deck, stay out."""
    tables = {name: table for name, part in parts.items() if (table := part.compact()).height}
    words = {
        name: set(re.findall(r"\w+", " ".join(t.texts).casefold())) for name, t in tables.items()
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
        is_deck = named_by(name) == "card" or (table.width == 1 and not narrow)
        if not is_deck and len(words[name] & common) >= FEW * len(common):
            titles.append(len(rows))
            rows += [[name], *filter(data.issuperset, map(table.row, range(table.height))), []]
    return replace(Sheet.of(rows), titles=tuple(titles), fields=None)
