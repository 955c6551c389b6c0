"""From notes to a sheet with a row for each pile."""

import csv
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from engine.formats.cells import is_numbering
from engine.formats.lists import cards_in, less_a_remark
from engine.formats.notes.lines import Line, lines_of, shapings
from engine.formats.notes.piles import drop_mentions, find_piles, take_labels
from engine.formats.notes.sorts import Sort, by_file, find_sorts
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import SAMPLE, Sheet
from engine.model.text import apart

_OF_A_TABLE = re.compile(
    r'(?<!^\D)(?<![.)])\t(?![({])|^[,;]|^"(?![^"]*" ?[:=-] )|[,;]"|^(?!\d+[.)] )[^:,]*\|[^,]*$'
)
_OF_A_NOTE = re.compile(
    r":\s|=|\s[-–—>]+\s|→|^[-•*]|^\w+[.)]\s|\t[({]|^[^\W\d]([\w ]*:|[^\W\d]* ?\d+ \w)"
)
_COUNT = re.compile(r"\d+ [^\W\d]+")  # as in “(9 cards)”
_SAMPLE_LETTERS = 60_000
_MOST_LINES = 200_000


def read_notes(texts: Mapping[str, str]) -> Sheet | None:
    """Of one text with no name, or of a text for each participant. None if they are no notes."""
    if any(_is_a_table(text[:_SAMPLE_LETTERS]) for text in texts.values()):
        return None
    if sum(text.count("\n") for text in texts.values()) > _MOST_LINES:
        return None
    if len(text := texts.get("", "")) > _SAMPLE_LETTERS and not read_notes(
        {"": text[:_SAMPLE_LETTERS]}
    ):
        return None
    lines, first_rows, row = [], {}, 0
    for name, text in texts.items():
        first_rows[row] = name
        lines += [replace(line, row=line.row + row) for line in lines_of(text)]
        row += len(text.splitlines()) + 1
    readings: list[tuple[float, int, list[Line], list[Sort]]] = []
    for shaped in shapings(lines) if lines else ():
        deck = find_piles(shaped)
        sorts = by_file(shaped, first_rows) if len(texts) > 1 else find_sorts(shaped, deck)
        sorts = [sort for sort in sorts if any(n.is_a_pile for n in sort.lines)]
        for sort in sorts:
            drop_mentions(sort.lines, deck)
        take_labels([line for sort in sorts for line in sort.lines])
        cards = (card for sort in sorts for n in sort.lines if n.is_a_pile for card in n.cards)
        if len(sorts) > 1 and _is_typed(sorts) and not any("\n" in card for card in cards):
            readings.append((_fit(sorts, deck), -len(readings), shaped, sorts))
    fit, _, shaped, sorts = max(readings, default=(0, 0, [], []))
    return _sheet(shaped, sorts) if fit > 0 else None


def _is_a_table(text: str) -> bool:
    """Most lines have its tabs or its quotes, or equally many separators and no marks of notes."""
    lines = [line.strip() for line in text.splitlines()[: SAMPLE * 2] if line.strip()]
    if sum(line.count(",") - line.count(", ") > SAMPLE for line in lines) > MOST * len(lines):
        return True  # the rest is slow for a wide one
    if re.search(r'(?m)[,;\t]"[^"\n]*\n[^"]*"(?:[,;\t]|\r?$)', text):
        return True  # a cell in quotation marks has several lines
    if sum(line.endswith(":") for line in lines) > HALF**2 * len(lines):
        return False  # a label stands above each list
    widths = Counter(
        (mark, len(row))
        for mark in ",;"
        for line in lines
        if not _OF_A_NOTE.search(line) or f"{mark} " not in line or '"' in line
        if len(row := next(csv.reader([line], delimiter=mark))) > 1
    )
    is_regular = max(widths.values(), default=0) > MOST * len(lines)
    tight = [line for line in lines if re.search(r"[,;]\S", line)]
    bare = sum(not _OF_A_NOTE.search(line) for line in tight)
    marked = sum(bool(_OF_A_TABLE.search(line)) for line in lines)
    return (
        is_regular or bare > max(FEW * len(lines), HALF * len(tight)) or marked > HALF * len(lines)
    )


def _is_typed(sorts: list[Sort]) -> bool:
    """Bare lists are a table's if each one's first name may be its label."""
    piles = [line for sort in sorts for line in sort.lines if line.is_a_pile]
    later = {card for line in piles for card in line.cards[1:]}
    are_cards = sum(line.cards[0] in later for line in piles) > MOST * len(piles)
    marked = sum(bool(line.label or line.shape.strip() or "\n" in line.text) for line in piles)
    has_cells = any(re.search(r"[,;|\s]", line.text) for line in piles)
    is_spaced = any(", " in line.text for line in piles)
    is_clear = marked > HALF * len(piles) or (are_cards and is_spaced) or not has_cells
    return is_clear and len(piles) > (1 + HALF) * len(sorts)


def _fit(sorts: list[Sort], deck: set[str]) -> float:
    """In letters: the deck's cards count once in each sort. Gaps and others count against."""
    alone = Counter(line.cards[0] for sort in sorts for line in sort.lines if len(line.cards) == 1)
    deck = deck | {card for card in alone if alone[card] > max(1, HALF * len(sorts))}
    fit = 0.0
    for sort in sorts:
        piles = [line for line in sort.lines if line.is_a_pile or deck.issuperset(line.cards)]
        cards = [card for line in piles for card in line.cards]
        cards = [card if card in deck else less_a_remark(card, deck) for card in cards]
        right, typed, missing = (len("".join(x)) for x in (deck & {*cards}, cards, deck - {*cards}))
        labels = (text for line in piles for text in line.label)
        typed += sum(
            len(name) for text in labels for name in cards_in(text, ",")[1:] if name in deck
        )
        fit -= FEW * sum(len(line.cards) for line in piles if not line.is_usual)
        fit += right - (typed - right) / HALF - FEW * missing
    return fit


def _sheet(lines: list[Line], sorts: list[Sort]) -> Sheet:
    """Its rows are the participant, the pile's number and label, and its cards."""
    names = apart(_name(s.name.text) if s.name else f"P{n}" for n, s in enumerate(sorts, 1))
    owners = {line: name for name, sort in zip(names, sorts, strict=True) for line in sort.lines}
    named = {sort.name for sort in sorts}
    rows, remarks = list[list[str]](), set()
    for line in lines:
        rows += [[]] * (line.row - len(rows))  # so that a row's number is its line's
        if line.cards and line in owners:
            numbers = [line.number, *(text for text in line.label if is_numbering(text))]
            words = [
                text for text in line.label if text not in numbers and not _COUNT.fullmatch(text)
            ]
            first, *more = words or line.label[-1:] or [""]
            label = " ".join([first, *(f"({text})" for text in more)])
            rows.append([owners[line], max(numbers), label, *line.cards])
        elif line.text and line not in named:
            remarks.add(len(rows))
            rows.append([line.text])
    return replace(Sheet.of(rows), fields=None, remarks=frozenset(remarks))


def _name(text: str) -> str:
    """Less a caption, and facts such as “(F, 62)”."""
    caption, _, name = text.rstrip(": ").rpartition(": ")
    if re.search(r"\d", caption) and not re.search(r"\d", name):  # as in “P1: Ada Byron”
        return caption
    return re.sub(r"\s*\([^()]*,[^()]*\)$", "", name)
