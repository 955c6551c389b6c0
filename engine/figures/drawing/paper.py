"""A sheet that is filled from the top. Lengths are in points, and y grows downwards.

Everything is placed by measuring its text, which takes a fraction of the time of matplotlib's axes
and layouts, and lets a key or a note follow once it is known what did not fit.
"""

import io
from collections.abc import Iterable, Sequence
from functools import cache, singledispatch
from typing import Any

import matplotlib
import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox, ScaledTranslation, TransformedBbox
from PIL import Image

from engine.figures import colours
from engine.figures.export import FigureOptions
from engine.figures.labels import on_one_line, wrapped
from engine.figures.pictures import Picture
from engine.figures.pile_layout import BOLD, Box
from engine.model.piles import Array

POINTS_PER_CM = 72 / 2.54
MARGIN = 4
INK, MUTED, FAINT = "#1c1c1c", "#555555", "#d4d4d4"
# In greyscale these take the place of the categories' colours.
SHAPES, DASHES = "os^Dv<>pPX", ("-", "--", ":", "-.")


@singledispatch
def draw(picture: Picture, paper: "Paper") -> None:
    raise TypeError(f"nothing draws a {type(picture).__name__}")


def on_paper(picture: Picture, options: FigureOptions, title: str) -> Figure:
    """Of the height that is asked for, unless its keys need over half of that."""
    wanted = options.height_cm * POINTS_PER_CM
    paper = _filled(picture, options, title, wanted)
    if wanted and paper.y > wanted:
        paper = _filled(picture, options, title, max(wanted / 2, 2 * wanted - paper.y))
    height = wanted if paper.y < wanted + MARGIN else paper.y
    paper.figure.set_size_inches(options.width_cm / 2.54, height / 72)
    return paper.figure


def _filled(picture: Picture, options: FigureOptions, title: str, room: float) -> "Paper":
    paper = Paper(options, room)
    if title:
        paper.paragraph(title, 1.25 * paper.size, bold=True)
        paper.y += paper.size / 2
    draw(picture, paper)
    paper.y += MARGIN
    return paper


class Paper:
    def __init__(self, options: FigureOptions, room: float) -> None:
        self.figure = Figure()
        self.left, self.width = MARGIN, options.width_cm * POINTS_PER_CM - 2 * MARGIN
        self.y: float = MARGIN
        self.room = room  # the height for the picture itself; 0 for as much as it needs
        self.size = options.font_size
        self.small = 7 / 8 * self.size  # for names, ticks and keys
        self.photos, self.grey, self.name_key = options.photos, options.greyscale, options.name_key
        corner = ScaledTranslation(0, 1, self.figure.transFigure)  # type: ignore[arg-type]
        self._place = Affine2D().scale(1 / 72, -1 / 72) + self.figure.dpi_scale_trans + corner
        self._letters = _letter_widths(tuple(matplotlib.rcParams["font.family"]))
        self._layer = 0

    def measure(self, text: str, size: float = 0) -> float:
        return (size or self.small) * sum(map(self._letters.__getitem__, text))

    def wrapped(self, text: str, room: float, size: float = 0, most_lines: int = 99) -> list[str]:
        return wrapped(text, room, lambda part: self.measure(part, size), most_lines)

    def tint(self, colour: str, alpha: float = 1) -> tuple[float, float, float, float]:
        red, green, blue, opacity = to_rgba(colour or "none")
        if self.grey:
            red = green = blue = colours.lightness((red, green, blue))
        return red, green, blue, alpha * opacity

    def text(
        self, x: float, y: float, text: str, size: float = 0, colour: str = INK, **style: Any
    ) -> None:
        """`y` is the middle of the line."""
        if text := on_one_line(text):
            style = {"va": "center_baseline", "rotation_mode": "anchor", **self._next(), **style}
            self.figure.text(x, y, text, size=size or self.small, color=self.tint(colour), **style)

    def text_lines(
        self, x: float, y: float, lines: Sequence[str], size: float = 0, **style: Any
    ) -> None:
        """`y` is the middle of them all."""
        for number, line in enumerate(lines):
            offset = (number - (len(lines) - 1) / 2) * 1.15 * (size or self.small)
            self.text(x, y + offset, line, size, **style)

    def paragraph(self, text: str, size: float = 0, bold: bool = False) -> None:
        size, room = size or self.small, self.width / (BOLD if bold else 1)
        for line in self.wrapped(text, room, size) if text else ():
            style = {"weight": "bold"} if bold else {"colour": MUTED}
            self.text(self.left, self.y + 0.7 * size, line, size, **style)
            self.y += 1.3 * size

    def lines(
        self, paths: Iterable[Any], colour: str = INK, width: float = 0.6, dashes: str = "-"
    ) -> None:
        style: dict[str, Any] = {"colors": [self.tint(colour)], "linestyles": dashes}
        self.figure.add_artist(
            LineCollection(list(paths), linewidths=width, **style, **self._next())
        )

    def shapes(
        self,
        rings: Iterable[Any],
        fill: str = "",
        edge: str = "",
        alpha: float = 1,
        width: float = 0.6,
        dashes: str = "-",
    ) -> None:
        """`alpha` is the fill's."""
        style: dict[str, Any] = {"fc": self.tint(fill, alpha), "ec": self.tint(edge), "ls": dashes}
        self.figure.add_artist(PolyCollection(list(rings), lw=width, **style, **self._next()))

    def boxes(self, boxes: Iterable[Box], fill: str = "", edge: str = "", **style: Any) -> None:
        rings = ([(x, y), (x + w, y), (x + w, y + h), (x, y + h)] for x, y, w, h in boxes)
        self.shapes(rings, fill, edge, **style)

    def dots(
        self, places: Array, colour: str, size: float, hollow: bool = False, marker: str = ""
    ) -> None:
        if self.grey and colour in colours.CATEGORIES:
            marker = marker or SHAPES[colours.CATEGORIES.index(colour)]
        edge, fill = self.tint(colour), "white" if hollow else self.tint(colour)
        style: dict[str, Any] = {"marker": marker or "o", "ms": size, "mew": 0.7, "ls": ""}
        self.figure.add_artist(
            Line2D(places[:, 0], places[:, 1], mec=edge, mfc=fill, **style, **self._next())
        )

    def dashes_for(self, colour: str) -> str:
        if self.grey and colour in colours.CATEGORIES:
            return DASHES[colours.CATEGORIES.index(colour) % len(DASHES)]
        return "-"

    def image(self, pixels: Array, box: Box, smooth: bool = False) -> None:
        if self.grey:
            grey = colours.lightness(np.moveaxis(pixels, -1, 0)).round()  # type: ignore[arg-type, attr-defined]
            pixels = np.repeat(grey[..., None], 3, axis=2).astype(np.uint8)
        corners = Bbox([[box.left, box.top], [box.left + box.width, box.top + box.height]])
        style = {"interpolation": "auto" if smooth else "nearest", "zorder": self._next()["zorder"]}
        image = BboxImage(TransformedBbox(corners, self._place), **style)
        image.set_data(pixels)
        self.figure.add_artist(image)

    def photo(self, photo: bytes, room: Box) -> Box:
        """As large as fits, in the middle. Gives where it lies."""
        image = Image.open(io.BytesIO(photo))
        image.thumbnail((round(8 * max(room.width, room.height)),) * 2)
        zoom = min(room.width / image.width, room.height / image.height)
        width, height = zoom * image.width, zoom * image.height
        left, top = room.left + (room.width - width) / 2, room.top + (room.height - height) / 2
        self.image(np.asarray(image.convert("RGB")), box := Box(left, top, width, height), True)
        return box

    def _next(self) -> dict[str, Any]:
        """What is drawn later lies on top."""
        self._layer += 1
        return {"transform": self._place, "zorder": self._layer}


class _LetterWidths(dict[str, float]):
    """In a font of size 1. Their sum ignores kerning, and so errs on the wide side."""

    def __missing__(self, letter: str) -> float:
        font = FontProperties(size=100)
        both, bars = (
            text_to_path.get_text_width_height_descent(text, font, False)[0]
            for text in (f"|{on_one_line(letter) or ' '}|", "||")
        )
        return self.setdefault(letter, (both - bars) / 100)


@cache
def _letter_widths(families: tuple[str, ...]) -> _LetterWidths:
    return _LetterWidths()
