"""A heatmap on paper."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.figures import colours
from engine.figures.drawing.keys import (
    SMALLEST,
    RowNames,
    Swatch,
    colour_key,
    name_key,
    names_down,
    row_names,
)
from engine.figures.drawing.paper import FAINT, INK, Paper, draw
from engine.figures.labels import shortened
from engine.figures.pictures import Heatmap, Scale, bands_with_room
from engine.figures.pile_layout import Box
from engine.model.piles import Array

GAP = 3
WIDEST_CELL, TALLEST_ROW = 8, 2.2  # in letters' heights
LONGEST_COLUMN_NAME = 40
SLANT = 0.5**0.5  # of names at 45°


@draw.register
def _heatmap(picture: Heatmap, paper: Paper) -> None:
    scale = picture.scale
    if paper.grey:  # a ramp with a pale middle would fold over
        pale_first = scale.stops in (colours.BLUES, colours.VIRIDIS, colours.DIVERGING[::-1])
        scale = (
            replace(scale, stops=colours.BLUES) if pale_first and not scale.categories else scale
        )
    blocks = [shortened(block.name) for block in picture.blocks]
    beside = max(map(paper.measure, blocks)) + 3 * GAP if blocks else 0
    place = _as_a_table if picture.columns else _as_a_square
    cells, rows, key = place(picture, paper, paper.width - beside)
    palette, down = scale.palette(), len(picture.names)
    paper.image(palette[picture.shades], cells, smooth=down > 4 * cells.height)
    paper.boxes([cells], edge=FAINT)
    rows.draw(paper, cells.left - GAP, cells.top, cells.height / down)
    _numbers(picture, paper, cells, palette)
    _blocks(picture, paper, cells)
    if not scale.categories:
        _colour_bar(scale, paper, cells.left)
    swatches: list[tuple[str, str, Swatch]] = [
        (name, colour, "box") for name, colour in zip(scale.categories, scale.stops, strict=False)
    ]
    if picture.has_unrecorded:
        swatches.append((scale.missing, colours.UNRECORDED, "box"))
    colour_key(paper, swatches)
    paper.paragraph(picture.note)
    name_key(paper, key)


Placed = tuple[Box, RowNames, Sequence[tuple[str, str]]]


def _as_a_square(picture: Heatmap, paper: Paper, width: float) -> Placed:
    (texts, headings), count = picture.headings(), len(picture.names)
    are_tags = headings is not picture.names

    def side(beside: float) -> float:
        below = paper.measure("0000") if are_tags else beside
        return min(width - beside, (paper.room or np.inf) - below) - GAP

    rows = row_names(paper, texts, picture.names, picture.tags, 0.5 * width, side)
    length = min(side(rows.width), count * 4 * paper.small)
    cells = Box(paper.left + rows.width + GAP, paper.y, length, length)
    if rows.key:
        headings = ["".join(lines) for lines in rows.lines]
    for column, text in enumerate(headings):
        x, y = cells.left + (column + 0.5) * length / count, cells.top + length + GAP
        paper.text(x, y, text, rows.size, ha="right", rotation=90)
    paper.y += length + GAP + max(paper.measure(text, rows.size) for text in headings)
    return cells, rows, rows.key


def _as_a_table(picture: Heatmap, paper: Paper, width: float) -> Placed:
    """The columns' names stand above, level if they fit so, and else at a slant."""
    count, names = len(picture.columns), picture.names
    headings = [shortened(name, LONGEST_COLUMN_NAME) for name in picture.columns]
    above = SLANT * max(map(paper.measure, headings)) + 2 * GAP
    across = max(0.25 * width, min(0.55 * width, width - 2 * paper.small * count))
    rows, room = names_down(paper, names, picture.tags, across, above)
    left, width = paper.left + rows.width + GAP, width - rows.width - GAP
    pitch = min(width / count, WIDEST_CELL * paper.small)
    level = [paper.wrapped(name, pitch - GAP) for name in picture.columns]
    if all(
        " ".join(lines) == name and len(lines) < 4
        for lines, name in zip(level, headings, strict=True)
    ):
        above = 1.15 * paper.small * max(map(len, level)) + GAP
        for column, lines in enumerate(level):
            y = paper.y + above - GAP - 0.575 * paper.small * len(lines)
            paper.text_lines(left + (column + 0.5) * pitch, y, lines, ha="center")
    else:
        reaches = (SLANT * paper.measure(text) for text in headings)
        pitch = min(pitch, *((width - r) / (k + 0.8) for k, r in enumerate(reaches)))
        pitch = max(pitch, 0.5 * width / count)
        size = min(paper.small, SLANT * pitch / 1.05)
        for column, text in enumerate(headings):
            x, y = left + (column + 0.5) * pitch, paper.y + above - GAP
            paper.text(x, y, text, size, rotation=45)
    height = min(room, len(names) * max(rows.pitch, TALLEST_ROW * paper.small))
    cells = Box(left, paper.y + above, pitch * count, height)
    paper.y += above + height
    return cells, rows, rows.key


def _numbers(picture: Heatmap, paper: Paper, cells: Box, palette: Array) -> None:
    down, across = picture.shades.shape
    width, height = cells.width / across, cells.height / down
    widest = paper.measure("−.00" if picture.scale.low < 0 else "100", 1)
    if (size := min(paper.small, 0.95 * height, 0.9 * width / widest)) < SMALLEST - 0.5:
        return
    for (row, column), shade in np.ndenumerate(picture.shades):
        x, y = cells.left + (column + 0.5) * width, cells.top + (row + 0.5) * height
        ink = INK if colours.lightness(palette[shade].tolist()) > 128 else "white"
        paper.text(x, y, picture.number(row, column), size, ink, ha="center")


def _blocks(picture: Heatmap, paper: Paper, cells: Box) -> None:
    pitch, right = cells.height / len(picture.names), cells.left + cells.width + GAP
    spans = [(block.start * pitch, (block.stop - block.start) * pitch) for block in picture.blocks]
    squares = (Box(cells.left + at, cells.top + at, side, side) for at, side in spans)
    paper.boxes(squares, edge=INK if paper.grey else "white", width=1)
    paper.lines(
        (
            [(right, cells.top + at + 0.7), (right, cells.top + at + side - 0.7)]
            for at, side in spans
        ),
        width=1,
    )
    for block in bands_with_room(picture.blocks, 1.1 * paper.small / pitch):
        y = cells.top + (block.start + block.stop) / 2 * pitch
        paper.text(right + GAP, y, shortened(block.name))


def _colour_bar(scale: Scale, paper: Paper, left: float) -> None:
    size, width = paper.small, min(14 * paper.small, paper.width / 3)
    bar = Box(min(left, paper.left + paper.width / 4) + size, paper.y + size, width, 0.9 * size)
    paper.image(scale.palette()[None, :-1], bar)
    paper.boxes([bar], edge=FAINT)
    for share, text in scale.ticks():
        paper.text(bar.left + share * width, bar.top + 1.7 * size, text, ha="center")
    x = bar.left + width + 2.2 * size
    lines = paper.wrapped(scale.label, paper.left + paper.width - x)
    paper.text_lines(x, bar.top + 0.575 * size * len(lines) - 0.1 * size, lines)
    paper.y = bar.top + size * max(2.5, 1.2 * len(lines))
