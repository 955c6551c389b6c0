"""Piles of cards on paper."""

from engine.figures import colours
from engine.figures.drawing.paper import FAINT, MUTED, Paper, draw
from engine.figures.pile_layout import Box, PileLayout
from engine.figures.pile_sheet import PileSheet

PILE = "#eef2f6"
FEW_PHOTOS = 60


@draw.register
def _piles(picture: PileSheet, paper: Paper) -> None:
    """It is as tall as its cards need, whatever was asked for."""
    count, line = sum(len(pile.cards) for pile in picture.piles), 1.25 * paper.small
    side = (50 if count <= FEW_PHOTOS else 26) if paper.photos and picture.has_photos else 0
    layout = PileLayout(paper.measure, line, side)
    placed, gap = layout.place(picture.without_card_notes(), paper.width), layout.gap

    def moved(box: Box) -> Box:
        return box._replace(left=box.left + paper.left, top=box.top + paper.y)

    paper.boxes((moved(pile.box) for pile in placed), PILE)
    cards = [card for pile in placed for card in pile.cards]
    paper.boxes((moved(c.box) for c in cards if not c.card.flagged), "white", FAINT, width=0.4)
    flagged = (moved(c.box) for c in cards if c.card.flagged)
    paper.boxes(flagged, "white", colours.HIGHLIGHT, dashes="--")
    for pile in placed:
        left, top, *_ = moved(pile.box)
        for number, text in enumerate(pile.title + pile.note):
            style = {"weight": "bold"} if number < len(pile.title) else {"colour": MUTED}
            paper.text(left + 1.5 * gap, top + gap + (number + 0.5) * line, text, **style)  # type: ignore[arg-type]
    for card in cards:
        left, top, width, _ = moved(card.box)
        if side and card.card.photo:
            paper.photo(card.card.photo, Box(left + gap / 2, top + gap / 2, width - gap, side))
        x, align = (left + width / 2, "center") if side else (left + gap, "left")
        for number, text in enumerate(card.lines):
            paper.text(x, top + gap / 2 + side + (number + 0.5) * line, text, ha=align)
    paper.y += max((pile.box.top + pile.box.height for pile in placed), default=0) + gap
    paper.paragraph(picture.note)
