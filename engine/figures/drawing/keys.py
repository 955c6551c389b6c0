"""Keys on paper: to colours, and to the numbers that stand for names which have no room."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from natsort import natsorted

from engine.figures.drawing.paper import Paper
from engine.figures.labels import every_nth
from engine.figures.pictures import tags_or_numbers, untagged
from engine.figures.pile_layout import BOLD, Box

SMALLEST = 5  # points; names shrink to this before numbers replace them
MOST_COLOURS, MOST_NAMES = 60, 1_200  # in a key
MOST_ONE_BY_ONE, SHORT_NAME = 100, 12  # more of such names are listed ten to a line
TALLEST = 640  # points, for a picture that may choose its height
Swatch = Literal["dot", "ring", "box", "line"]


def colour_key(paper: Paper, entries: Sequence[tuple[str, str, Swatch]], title: str = "") -> None:
    """Each entry is a text, its colour, and how that is shown."""
    if not entries:
        return
    size = paper.small
    x, y = paper.left + 0.0, paper.y + 1.2 * size
    if title:
        (title,) = paper.wrapped(title, paper.width / 2, most_lines=1)
        paper.text(x, y, title, weight="bold")
        x += BOLD * paper.measure(title) + size
    for text, colour, swatch in entries[:MOST_COLOURS]:
        lines = paper.wrapped(text, paper.width - 4 * size)
        width = 3.4 * size + max(map(paper.measure, lines))
        if x > paper.left and x + width - size > paper.left + paper.width:
            x, y = paper.left, y + 1.4 * size
        if swatch == "line":
            paper.lines([[(x, y), (x + 1.8 * size, y)]], colour, 1.2, paper.dashes_for(colour))
        elif swatch == "box":
            paper.boxes([Box(x + 0.8 * size, y - size / 2, size, size)], colour)
        else:
            paper.dots(np.array([[x + 1.3 * size, y]]), colour, 0.6 * size, swatch == "ring")
        for number, line in enumerate(lines):
            y += 1.2 * size * bool(number)
            paper.text(x + 2.2 * size, y, line)
        x += width
    paper.y = y + size
    if len(entries) > MOST_COLOURS:
        paper.paragraph(f"The key has {MOST_COLOURS} of {len(entries):,} values.")


def name_key(paper: Paper, entries: Sequence[tuple[str, str]]) -> None:
    """Each entry is a number and the name for which it stands. They run down in columns."""
    entries = [(tag, untagged(name, tag)) for tag, name in entries if tag != name]
    if entries and not paper.name_key:
        paper.paragraph("The numbers stand for names, which are listed separately.")
        return
    if len(entries) > MOST_NAMES:
        paper.paragraph(f"The {len(entries):,} names are too many for a key. The table has them.")
    if not 0 < len(entries) <= MOST_NAMES:
        return
    size = max(SMALLEST, 0.85 * paper.small)
    if len(entries) > MOST_ONE_BY_ONE and max(len(name) for _, name in entries) <= SHORT_NAME:
        entries = natsorted(entries)
        tens = (entries[start : start + 10] for start in range(0, len(entries), 10))
        if all(tag == str(number) for number, (tag, _) in enumerate(entries, 1)):
            entries = [(f"{t[0][0]}–{t[-1][0]}", ", ".join(name for _, name in t)) for t in tens]
    indent = max(paper.measure(tag, size) for tag, _ in entries) + size / 2
    usual = np.quantile([paper.measure(name, size) for _, name in entries], 0.9)
    count = max(
        1,
        int(
            paper.width / (indent + min(usual, (18 if usual > 34 * size else 34) * size) + size + 1)
        ),
    )
    pitch, line = paper.width / count, 1.2 * size
    texts = [(tag, paper.wrapped(n, pitch - indent - size, size)) for tag, n in natsorted(entries)]
    per_column = np.ceil(sum(len(lines) for _, lines in texts) / count)
    column, row, done, top = 0, 0, 0, paper.y + 1.5 * size
    for tag, lines in texts:
        if done >= per_column * (column + 1):
            column, row = column + 1, 0
        x = paper.left + column * pitch + indent
        paper.text(x - size / 2, top + row * line, tag, size, ha="right")
        paper.text_lines(x, top + (row + (len(lines) - 1) / 2) * line, lines, size)
        row, done = row + len(lines), done + len(lines)
        paper.y = max(paper.y, top + row * line)


@dataclass(frozen=True)
class RowNames:
    """The names down the side of a picture, as they fit."""

    lines: Sequence[list[str]]  # for each row; most are empty if the rows are only counted
    size: float
    width: float
    pitch: float  # the least height of a row
    key: Sequence[tuple[str, str]] = ()  # where numbers stand for the names

    def draw(self, paper: Paper, right: float, top: float, pitch: float) -> None:
        for row, lines in enumerate(self.lines):
            paper.text_lines(right, top + (row + 0.5) * pitch, lines, self.size, ha="right")


def names_down(
    paper: Paper, names: Sequence[str], tags: Sequence[str], across: float, taken: float
) -> tuple[RowNames, float]:
    """With the height that they may fill, besides `taken`. A key is longer than wrapped names."""
    # Where even a taller figure needs a key, the usual height will do.
    heights = (TALLEST, 1.6 * TALLEST, TALLEST) if paper.name_key else (TALLEST,)
    for height in (paper.room,) if paper.room else heights:
        room = max(20, height - taken)
        rows = row_names(paper, names, names, tags, across, lambda _, left=room: left)  # type: ignore[misc]
        if not rows.key:
            break
    return rows, room


def row_names(
    paper: Paper,
    texts: Sequence[str],
    names: Sequence[str],
    tags: Sequence[str],
    across: float,
    down: Callable[[float], float],
) -> RowNames:
    """The `texts` whole, or else tags, or else the rows' numbers, with a key to the `names`.

    `down` gives the height that is left beside names of some width.
    """
    tags, count = tags_or_numbers(tags, len(names)), len(names)
    sizes = [*np.arange(paper.small, SMALLEST, -0.5).tolist(), min(paper.small, SMALLEST)]
    for own in (texts, tags) if count * sizes[-1] <= down(0) else ():
        for size in sizes:
            for room in (across, 0.6 * across):
                lines = [paper.wrapped(text, room, size) for text in own]
                width = max(paper.measure(line, size) for each in lines for line in each)
                most = max(map(len, lines))
                pitch = (1.15 * most + 0.35 * (most > 1)) * size
                if 0.92 * pitch * count <= down(width):
                    key = [] if own is texts else list(zip(tags, names, strict=True))
                    return RowNames(lines, size, width, pitch, key)
    numbers, size = tags_or_numbers((), count), sizes[-1]
    width = paper.measure(numbers[-1], size)
    least = every_nth(count, down(width), 1.3 * size)
    step = next(k * 10**e for e in range(9) for k in (1, 2, 5) if k * 10**e >= least)
    lines = [[text] if row % step == 0 else [] for row, text in enumerate(numbers, 1)]
    return RowNames(lines, size, width, 0, list(zip(numbers, names, strict=True)))
