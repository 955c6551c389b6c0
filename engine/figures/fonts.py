"""The fonts that an exported figure needs for its users' text."""

from functools import cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

MAIN_FAMILY = "DejaVu Sans"  # comes with matplotlib


def families_for(text: str) -> tuple[list[str], list[str]]:
    """The main font, then installed ones for the letters that it lacks; and what all lack."""
    missing = {ord(letter) for letter in text if letter.isprintable()}
    missing -= _letters(font_manager.findfont(MAIN_FAMILY))
    families = [MAIN_FAMILY]
    upright = (font for font in font_manager.fontManager.ttflist if font.style == "normal")
    for font in sorted(upright, key=lambda f: (f.weight != 400, "Sans" not in f.name, f.name)):
        if not missing:
            break
        if "Last Resort" not in font.name and missing & (letters := _letters(font.fname)):
            families.append(font.name)
            missing -= letters
    return families, sorted(map(chr, missing))


@cache
def _letters(path: str) -> frozenset[int]:
    try:
        return frozenset(FT2Font(str(path)).get_charmap())
    except (OSError, RuntimeError):  # removed since matplotlib listed it, or a bitmap font
        return frozenset()
