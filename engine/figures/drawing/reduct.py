"""Pairs of cards and a table of rules on paper."""

from engine.figures.drawing.paper import FAINT, MUTED, Paper, draw
from engine.figures.pile_layout import Box
from engine.figures.reduct import PAIRS_ACROSS, ReductPicture, ShownPair

GAP = 12


@draw.register
def _reduct(picture: ReductPicture, paper: Paper) -> None:
    """It is as tall as its pairs and rules need, whatever was asked for."""
    slot, line = (paper.width + GAP) / PAIRS_ACROSS, 1.5 * paper.small
    half = (slot - GAP) / 2
    side = half - 4 if paper.photos and picture.has_photos else 0
    for heading, pairs in picture.rows:
        paper.paragraph(heading, bold=True)
        lines = max(len(paper.wrapped(name, half - 4)) for pair in pairs for name in pair.cards)
        height = side + line * (max(lines, 1 if side else 2) + 0.4)
        for place, pair in enumerate(pairs):
            _pair(paper, pair, Box(paper.left + place * slot, paper.y + 2, 2 * half, height), side)
        paper.y += height + 1.8 * line
    paper.paragraph("Its rules, and how many of each class meet them", bold=True)
    count, widest = len(picture.rules[0]), paper.measure("unknown") + 8
    column, top = min(1.6 * widest, paper.width / count), paper.y + 2
    for row, cells in enumerate(picture.rules):
        for place, cell in enumerate(cells):
            x, y = paper.left + (place + 0.5) * column, top + (row + 0.5) * line
            paper.text(x, y, cell, paper.small * min(1, column / widest), ha="center")
    paper.y = top + len(picture.rules) * line
    ends = paper.left, paper.left + count * column
    paper.lines(([(ends[0], y), (ends[1], y)] for y in (top, top + line, paper.y)), MUTED)
    paper.paragraph(picture.footnote)


def _pair(paper: Paper, pair: ShownPair, box: Box, side: float) -> None:
    left, top, width, height = box
    middle = left + width / 2
    paper.lines([[(middle, top), (middle, top + height)]], FAINT)
    paper.boxes([box], edge=MUTED)
    paper.text(middle, top + height + 0.8 * paper.small, pair.tag, ha="center")
    for start, name, photo in zip((left, middle), pair.cards, pair.photos, strict=True):
        if side and photo:
            paper.photo(photo, Box(start + 2, top + 2, side, side))
        y = top + (side + 2 + height) / 2 if side else top + height / 2
        paper.text_lines(start + width / 4, y, paper.wrapped(name, width / 2 - 4), ha="center")
