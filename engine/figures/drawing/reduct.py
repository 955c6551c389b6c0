"""Pairs of cards and a table of rules on paper. Lengths are in points, and y grows downwards."""

import io
import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from PIL import Image

from engine.figures.drawing.paper import LABEL_POINTS, draw, fitted, text_width
from engine.figures.labels import shortened
from engine.figures.reduct import PAIRS_ACROSS, ReductPicture, ShownPair

MARGIN, LINE, GAP = 6, 12, 14
WORDED_CARD = 3 * LINE  # the height of a card without a photo


@draw.register
def _reduct(picture: ReductPicture, figure: Figure, photos: bool) -> None:
    figure.set_layout_engine("none")
    width, height = figure.get_size_inches() * 72
    photos = photos and picture.has_photos
    slot = (width - 2 * MARGIN + GAP) / PAIRS_ACROSS
    lines = sum(bool(heading) + 1.5 + photos for heading, _ in picture.rows)
    lines += len(picture.rules) + 1.5 + bool(picture.footnote)
    spare = (height - 2 * MARGIN - lines * LINE) / len(picture.rows)
    tall = (
        float(np.clip(spare, WORDED_CARD, max(WORDED_CARD, (slot - GAP) / 2)))
        if photos
        else WORDED_CARD
    )
    # What does not fit is drawn smaller, never cut off.
    scale = min(1, height / (2 * MARGIN + lines * LINE + tall * len(picture.rows)))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height / scale, 0))
    axes.set_axis_off()
    size, y = LABEL_POINTS * scale, float(MARGIN)
    for heading, pairs in picture.rows:
        if heading:
            _heading(axes, y, fitted(heading, 0.8 * width), size)
            y += LINE
        for place, pair in enumerate(pairs):
            _pair(axes, pair, (MARGIN + place * slot, y, slot - GAP, tall), scale, photos)
        y += tall + (1.5 + photos) * LINE
    _heading(axes, y, "Its rules, and how many of each class meet them", size)
    _rules(axes, picture, y + 1.25 * LINE, width - 2 * MARGIN, size)


def _heading(axes: Axes, y: float, text: str, size: float) -> None:
    axes.text(MARGIN, y + LINE / 2, text, size=size, weight="bold", va="center")


def _pair(
    axes: Axes, pair: ShownPair, box: tuple[float, float, float, float], scale: float, photos: bool
) -> None:
    left, top, width, tall = box
    half, centred = width / 2, {"size": LABEL_POINTS * scale, "ha": "center", "va": "center"}
    below = top + tall + photos * LINE
    axes.add_patch(Rectangle((left, top), width, below - top, fc="none", ec="0.6", lw=0.6))
    axes.plot([left + half] * 2, [top, below], color="0.85", linewidth=0.6)
    axes.text(left + half, below + LINE / 2, pair.tag, centred)
    for side, (name, photo) in enumerate(zip(pair.cards, pair.photos, strict=True)):
        x = left + (side + 0.5) * half
        if photos and photo:
            image = Image.open(io.BytesIO(photo)).convert("RGB")
            zoom = min((half - 4) / scale / image.width, (tall - 4) / image.height) / 2
            across, down, y = zoom * image.width * scale, zoom * image.height, top + tall / 2
            axes.imshow(image, extent=(x - across, x + across, y + down, y - down), aspect="auto")
            axes.text(x, below - LINE / 2, fitted(name, half - 4), centred)
        else:
            axes.text(x, (top + below) / 2, _wrapped(name, half - 4), centred)


def _wrapped(name: str, room: float) -> str:
    name = shortened(name, 200)
    letters = max(3, int(0.9 * room * len(name) / max(1, text_width(name))))
    lines = [name] if text_width(name) <= room else textwrap.wrap(name, letters)
    return "\n".join(fitted(line, room) for line in [*lines[:2], " ".join(lines[2:])] if line)


def _rules(axes: Axes, picture: ReductPicture, top: float, room: float, size: float) -> None:
    count, widest = len(picture.rules[0]), text_width("unknown") + 8
    column = min(1.6 * widest, room / count)
    for row, cells in enumerate(picture.rules):
        y = top + (row + 0.5) * LINE
        for place, cell in enumerate(cells):
            x = MARGIN + (place + 0.5) * column
            axes.text(x, y, cell, size=size * min(1, column / widest), ha="center", va="center")
    bottom = top + len(picture.rules) * LINE
    axes.hlines([top, top + LINE, bottom], MARGIN, MARGIN + count * column, "0.3", linewidth=0.6)
    axes.text(MARGIN, bottom + LINE / 2, picture.footnote, size=size, va="center")
