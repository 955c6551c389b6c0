"""Finding, listing and counting IDs as people type them."""

import difflib
import re
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache

from engine.model.errors import PilewiseError
from engine.model.scanning import card_code
from engine.model.study import check_size
from engine.model.text import plain

_RANGE = re.compile(r"(?P<a>.*?)(\d+)(?P<z>\D*?)\s*(?:\bto\b|\.\.+|…|–|-)\s*(?P=a)(\d+)(?P=z)")
_ENDS_IN_A_NUMBER = re.compile(r"(.*?)(\d+)")


class IdFinder:
    def __init__(self, ids: Iterable[str]) -> None:
        self.ids = dict.fromkeys(ids)
        self._without_zeros: dict[str, list[str]] = {}
        for name in self.ids:
            self._without_zeros.setdefault(name.lstrip("0"), []).append(name)

    def find(self, text: str) -> str | None:
        """The exact ID, its barcode, or the only one that differs by leading zeros alone."""
        if text in self.ids:
            return text
        if text.upper().startswith("XXC") and text.upper() in self._by_code:
            return self._by_code[text.upper()]
        matches = self._without_zeros.get(text.lstrip("0"), []) if text else []
        return matches[0] if len(matches) == 1 else None

    @cached_property
    def _by_code(self) -> dict[str, str]:
        return {card_code(name): name for name in self.ids}

    def choices(self, text: str, likely: Collection[str], most: int = 3) -> list[str]:
        """What a text that finds nothing may have meant. Misspellings are sought in `likely`."""
        if matches := self._without_zeros.get(text.lstrip("0")):
            return matches
        folded = {name.casefold(): name for name in likely}
        typed = text.casefold()
        inside = [name for key, name in folded.items() if key.endswith(typed)]  # as in IMG_4002
        if 0 < len(inside) <= most:
            return inside
        close = difflib.get_close_matches(typed[:200], folded, most, cutoff=0.7)
        return [folded[name] for name in close]


def loosely(name: str) -> str:
    """The same for IDs that differ only in case, spacing or leading zeros."""
    return re.sub(r"(?<![\d.,])0+(?=\d)", "", plain(name))


def ids_in_list(text: str) -> list[str]:
    """One to a line; or, on a single line, between tabs, semicolons, commas or else spaces."""
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) == 1:
        lines = lines[0].split(next((mark for mark in "\t;," if mark in lines[0]), None))
    return list(dict.fromkeys(name for line in lines if (name := " ".join(line.split()))))


def ids_in_range(text: str) -> list[str]:
    """As in "001 to 356" or "F1-F20". The first number's width is kept."""
    if not (found := _RANGE.fullmatch(text.strip())):
        raise PilewiseError("Write a range as its first and last ID, such as 001 to 356.")
    before, first, after, last = found.groups()
    if len(last) > 18 or len(first) > 18 or int(last) < int(first):
        raise PilewiseError(f"A range cannot count up from {first} to {last}.")
    check_size(int(last) - int(first) + 1, 0)
    return [f"{before}{n:0{len(first)}}{after}" for n in range(int(first), int(last) + 1)]


def next_participant_id(taken: Collection[str]) -> str:
    """It counts on from the latest ID that ends in a number."""
    return next_id(taken, *[name for name in taken if _ENDS_IN_A_NUMBER.fullmatch(name)][-1:])


def next_id(taken: Collection[str], last: str = "P00") -> str:
    """The first free ID that counts on from `last`."""
    found = _ENDS_IN_A_NUMBER.fullmatch(last)
    start, digits = found.groups() if found else ("P", "00")
    candidates = (
        f"{start}{int(digits) + step:0{len(digits)}}" for step in range(1, len(taken) + 2)
    )
    return next(name for name in candidates if name not in taken)


@lru_cache(2**14)
def stem(name: str) -> str:
    """The same for names that differ only in their numbers."""
    return re.sub(r"\d+", "0", name.casefold())
