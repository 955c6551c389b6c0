"""An attribute's texts, read as kinds or as numbers, and new attributes made from old ones."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from natsort import natsorted

from engine.model.errors import PilewiseError
from engine.model.piles import Array, Piles
from engine.model.study import CONDITION, Study
from engine.model.text import plain

Texts = tuple[str, ...]
FROM_THE_SORTS = " (from the sorts)"  # ends the name of an attribute that an analysis made
MOST_NUMBERED_KINDS = 5  # up to so many different numbers are codes, such as 1 and 2 for sex
_NO_NUMBER = {"", "na", "n/a", "nan", "null", "-", "–", "?", ".", "unknown", "missing"}
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d{1,2})?")
_HALVES = re.compile(r"(.*[^\W_])(?:[\W_]+|(?<=\d)(?=[^\W\d_]))([^\W_]+)")
_CLOCK = re.compile(r"\d+(:\d\d){1,2}")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_TIME_TAKEN = re.compile(
    r"(duration|time (taken|spent)|total time|minutes|seconds)\b.*|time( in)?( (s|sec|min)\w?)?"
)


def of_sorts(study: Study, piles: Piles) -> dict[str, Texts]:
    """By attribute, with the condition first, each analysed sort's value."""
    found = _by_name([study.row[name].details for name in piles.participants])
    return dict(sorted(found.items(), key=lambda item: item[0] != CONDITION))


def of_cards(study: Study, piles: Piles) -> dict[str, Texts]:
    """Without the attribute that names them."""
    found = _by_name([study.card[name].attributes for name in piles.ids])
    return {name: texts for name, texts in found.items() if name != study.naming}


def known_of_cards(study: Study, piles: Piles) -> dict[str, Texts]:
    """Those that were not made from the sorts, which the sorts are bound to follow."""
    found = of_cards(study, piles).items()
    return {name: texts for name, texts in found if not name.endswith(FROM_THE_SORTS)}


def _by_name(rows: Sequence[Mapping[str, str]]) -> dict[str, Texts]:
    names = dict.fromkeys(name for row in rows for name, value in row.items() if value)
    return {name: tuple(row.get(name, "") for row in rows) for name in names}


def as_kinds(texts: Sequence[str]) -> tuple[Array, list[str]]:
    """Each text's place among the different ones, or -1 if it says nothing, and those."""
    spellings = {plain(text): text.strip() for text in reversed(texts)}
    is_a_code = any(len(key) == 2 and key.isalpha() and key != "na" for key in spellings)
    keys = natsorted(set(spellings) - (_NO_NUMBER - {"na"} if is_a_code else _NO_NUMBER))  # EU, NA
    place = {key: number for number, key in enumerate(keys)}
    return np.array([place.get(plain(t), -1) for t in texts], int), [spellings[k] for k in keys]


def as_numbers(texts: Sequence[str]) -> Array | None:
    """NaN where there is none, and None if any is a word. A time such as 12:30 is in seconds."""
    cells = [plain(text).replace("−", "-") for text in texts]
    if all(_THOUSANDS.fullmatch(cell) for cell in cells if "," in cell):
        cells = [cell.replace(",", "") for cell in cells]
    numbers = np.full(len(cells), np.nan)
    for place, cell in enumerate(cells):
        if _NUMBER.fullmatch(cell):
            numbers[place] = float(cell.replace(",", "."))
        elif _CLOCK.fullmatch(cell):
            numbers[place] = np.polyval([float(part) for part in cell.split(":")], 60)
        elif cell not in _NO_NUMBER:
            return None
    return None if np.isnan(numbers).all() else numbers


def words_among_numbers(texts: Sequence[str]) -> list[str]:
    """Such as “60+”, where nearly all the rest are numbers."""
    kinds = as_kinds(texts)[1]
    words = [kind for kind in kinds if as_numbers([kind]) is None]
    return words if len(kinds) - len(words) > max(MOST_NUMBERED_KINDS, 3 * len(words)) else []


def as_quantity(texts: Sequence[str]) -> Array | None:
    """The numbers, unless they are few enough to be codes."""
    numbers = as_numbers(texts)
    if numbers is None or len(np.unique(numbers[~np.isnan(numbers)])) <= MOST_NUMBERED_KINDS:
        return None
    return numbers


def as_levels(texts: Sequence[str]) -> tuple[Array, list[str]]:
    """Like `as_kinds`, but amounts are cut into thirds."""
    if (numbers := as_quantity(texts)) is None:
        return as_kinds(texts)
    cuts = np.unique(np.nanquantile(numbers, [1 / 3, 2 / 3], method="higher"))
    places = np.where(np.isnan(numbers), -1, np.searchsorted(cuts, numbers, "right"))
    return places, _range_names(cuts.tolist())


def is_time_taken(name: str) -> bool:
    words = re.findall(r"[^\W_]+", plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200])))
    return bool(_TIME_TAKEN.fullmatch(" ".join(words)))


def ranks(numbers: Array) -> Array:
    """Equal numbers share their mean rank."""
    _, place, counts = np.unique(numbers, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[place]


def parts_of_ids(ids: Sequence[str]) -> list[Texts]:
    """Each run of letters or digits that differs between IDs: F_north_07 has up to three."""
    runs = [re.findall(r"\d+|[^\W\d_]+", name) for name in ids]
    places = range(max(map(len, runs), default=0))
    parts = [tuple(own[k] if k < len(own) else "" for own in runs) for k in places]
    parts += [tuple(name[:count] for name in ids) for count in (1, 2)]
    return [part for part in dict.fromkeys(parts) if len(set(part)) > 1]


def ids_as_person_and_rest(ids: Sequence[str]) -> list[list[tuple[str, str]]]:
    """The ways to part IDs such as J1_a and J1_b, so that one half comes again."""
    halves = [_HALVES.fullmatch(name) for name in ids]
    ways = (
        [(own[a], own[b]) if own else (name, "") for name, own in zip(ids, halves, strict=True)]
        for a, b in ((1, 2), (2, 1))
    )
    repeating = [way for way in ways if len(dict(way)) < len(set(way)) == len(ids)]
    return sorted(repeating, key=lambda way: -len(dict(way)))


def in_ranges(texts: Sequence[str], cuts: Sequence[float]) -> Texts:
    """Each cut starts a range."""
    numbers, cuts = as_numbers(texts), sorted(set(cuts))
    if numbers is None or not cuts:
        raise PilewiseError("Ranges need an attribute of numbers, and a number to cut it at.")
    names, places = _range_names(cuts), np.searchsorted(cuts, numbers, "right")
    return tuple("" if np.isnan(n) else names[k] for n, k in zip(numbers, places, strict=True))


def _range_names(cuts: Sequence[float]) -> list[str]:
    between = [f"{low:.10g} to under {high:.10g}" for low, high in pairwise(cuts)]
    return [f"under {cuts[0]:.10g}", *between, f"{cuts[-1]:.10g} or more"]
