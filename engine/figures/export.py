"""A picture as PNG, SVG or PDF, with real text."""

import io
import threading
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, is_dataclass
from typing import ClassVar

from engine.figures.pictures import Picture
from engine.model.errors import PilewiseError, TooLarge
from engine.model.settings import Options
from engine.model.text import listed

FIGURE_FORMATS = ("png", "svg", "pdf")
MAX_PIXELS = 100_000_000
_STYLE = {
    "text.parse_math": False,  # "$5 or $6" is a card's name
    "text.hinting": "no_hinting",  # which would change the widths that were measured
    "svg.fonttype": "none",
    "svg.hashsalt": "pilewise",
}
_one_at_a_time = threading.Lock()  # matplotlib's settings are global


@dataclass(frozen=True)
class FigureOptions(Options):
    """How a picture is put on paper."""

    key: ClassVar[str] = "figures"
    format: str = "png"
    width_cm: float = 16
    height_cm: float = 0  # 0 for as tall as it needs
    dpi: int = 300
    photos: bool = False  # faces are personal
    font_size: float = 8  # in points; crowded names may be smaller
    greyscale: bool = False
    name_key: bool = True  # where numbers stand for names


@dataclass(frozen=True)
class Drawing:
    content: bytes
    height_cm: float
    notes: list[str]  # what whoever exports it should know


def render(picture: Picture, options: FigureOptions = FigureOptions(), title: str = "") -> bytes:
    """The picture as the content of a PNG, SVG or PDF file."""
    return drawing_of(picture, options, title).content


def drawing_of(picture: Picture, options: FigureOptions, title: str = "") -> Drawing:
    import matplotlib

    from engine.figures.drawing import on_paper
    from engine.figures.fonts import MAIN_FAMILY, families_for

    if options.format not in FIGURE_FORMATS:
        raise PilewiseError(f"A figure is saved as {', '.join(FIGURE_FORMATS)}.")
    families, missing = families_for(title + "".join(_texts(picture)))
    # Most Chinese fonts have CFF outlines, which some readers draw only from a Type 3 font.
    fonts = {"font.family": families, "pdf.fonttype": 42 if families == [MAIN_FAMILY] else 3}
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(options.format)
    with _one_at_a_time, matplotlib.rc_context(_STYLE | fonts), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the notes say so
        figure = on_paper(picture, options, title)
        if figure.get_size_inches().prod() * options.dpi**2 > MAX_PIXELS:
            raise TooLarge(f"That is over {MAX_PIXELS:,} pixels. Lower the size or the resolution.")
        figure.savefig(
            out := io.BytesIO(), format=options.format, dpi=options.dpi, metadata=undated
        )
    height_cm, notes = 2.54 * figure.get_figheight(), []
    if missing:
        notes.append(f"No font on this computer has {listed(missing, 8)}, so boxes stand for them.")
    if 0 < options.height_cm < height_cm - 0.1:
        notes.append(f"To name everything, it is {height_cm:.1f} cm high.")
    return Drawing(out.getvalue(), height_cm, notes)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple | list) or is_dataclass(value):
        for part in value if isinstance(value, tuple | list) else vars(value).values():
            yield from _texts(part)
