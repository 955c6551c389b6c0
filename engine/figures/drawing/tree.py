"""The dendrogram on paper."""

import numpy as np

from engine.figures import colours
from engine.figures.card_tree import Tree
from engine.figures.drawing.frame import Frame
from engine.figures.drawing.keys import SMALLEST, name_key, names_down
from engine.figures.drawing.paper import MUTED, Paper, draw
from engine.figures.pictures import bands_with_room
from engine.figures.pile_layout import Box

GAP = 3


@draw.register
def _tree(picture: Tree, paper: Paper) -> None:
    count, below = len(picture.names), 4 * paper.size
    beside = min(0.2 * paper.width, max(paper.measure(band.name) for band in picture.bands)) + 1
    across = 0.72 * paper.width - beside
    rows, room = names_down(paper, picture.names, picture.tags, across, below)
    height = room if paper.room else min(room, count * max(rows.pitch, 1.6 * paper.small))
    left, width = paper.left + rows.width + GAP, paper.width - rows.width - beside - 3 * GAP
    frame = Frame(paper, Box(left, paper.y, width, height + below), picture.x_label)
    frame.low, frame.high = np.array([picture.low, count]), np.array([picture.high, 0])
    top, pitch = frame.box.top, frame.box.height / count
    rows.draw(paper, left - GAP, top, pitch)
    for tint in dict.fromkeys(picture.bracket_colours.tolist()):
        brackets = frame.at(picture.brackets[picture.bracket_colours == tint])
        paper.lines(brackets, tint or MUTED, min(0.9, 0.4 * pitch))
    cut = frame.at(np.array([[picture.cut, 0], [picture.cut, count]]))
    paper.lines([cut], colours.HIGHLIGHT, 0.8, "--")
    x = left + frame.box.width + 2 * GAP
    for band in picture.bands:
        ends = top + (band.start + 0.1) * pitch, top + (band.stop - 0.1) * pitch
        paper.lines([[(x, ends[0]), (x, ends[1])]], band.colour, 3)
    size = min(paper.small, max(rows.size, pitch / 1.1))
    named = bands_with_room(picture.bands, 1.05 * size / pitch)
    for band in named:
        lines = max(1, int((band.stop - band.start) * pitch / (1.15 * size)))
        y = top + (band.start + band.stop) / 2 * pitch
        crowded = lines == 1 and paper.measure(band.name, size) > beside
        own = (
            max(SMALLEST, size * beside / paper.measure(band.name, size) - 0.1) if crowded else size
        )
        paper.text_lines(x + 1.5 * GAP, y, paper.wrapped(band.name, beside, own, lines), own)
    frame.draw_axes()
    paper.y += height + below
    if len(named) < len(picture.bands):
        paper.paragraph("The clusters are numbered from the top. The smallest have no room for it.")
    name_key(paper, rows.key)
