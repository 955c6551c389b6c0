"""Columns of a grid whose headings share a word, such as sort_apple and sort_pear."""

import re
from collections import Counter, defaultdict

from engine.formats.guessing.frame import ENOUGH
from engine.formats.headings import is_rating, role_of
from engine.formats.shares import HALF, MOST

_PARTS = (
    re.compile(r"(?P<word>[^\W_]+)[_.\[](?P<card>.+?)]?"),
    re.compile(r"(?P<card>.+)[_.](?P<word>[^\W_]+)"),
)
IN_BRACKETS = re.compile(r"([^\[]*)\[(.+)\]")  # a form's question, and a card
_MEASURES = {"rt", "time", "latency", "conf", "confidence", "label", "name"}
_PHASES = re.compile(r"pre|post|test|retest|(t|time|session|round|sort|wave)\d")


def _families(names: list[str]) -> dict[str, dict[str, int]]:
    """By the shared word, the column of each card."""
    found: dict[str, dict[str, int]] = defaultdict(dict)
    for n, name in enumerate(names if re.search(r"[_.\[]", "".join(names)) else ()):
        for part in filter(None, (pattern.fullmatch(name) for pattern in _PARTS)):
            found[part["word"].casefold()][part["card"]] = n
    return {word: own for word, own in found.items() if len(own) >= ENOUGH}


def outside_the_sort(names: list[str]) -> set[int]:
    """Where the headings say which columns hold the piles, the others."""
    asked = Counter(part[1] for part in map(IN_BRACKETS.fullmatch, names) if part)
    if asked and asked.total() > HALF * len(names) and min(asked.values()) >= ENOUGH:
        return {n for n, name in enumerate(names) if not IN_BRACKETS.fullmatch(name)}
    families, measured = _families(names), measures_in(names)
    for word, own in families.items():
        twins = (
            other for other in families.values() if other is not own and other.keys() == own.keys()
        )
        beside = measured.union(*(other.values() for other in twins))
        if _says_piles(word) and len(own) > HALF * (len(names) - len(beside)):
            return set(range(len(names))) - set(own.values())
    return measured


def measures_in(names: list[str]) -> set[int]:
    """Such as oak_rt and J1_liking, beside other columns."""
    families = _families(names).items()
    found = {
        n for word, own in families if word in _MEASURES or is_rating(word) for n in own.values()
    }
    return found if len(found) < MOST * len(names) else set()


def phases(names: list[str]) -> list[str]:
    """Such as pre and post, where each card has a column for each."""
    found = {word: own for word, own in _families(names).items() if _PHASES.fullmatch(word)}
    return list(found) if len(found) > 1 and len(set(map(frozenset, found.values()))) == 1 else []


def named_as_piles(names: list[str]) -> set[int]:
    """Not where the word only starts a longer path, as in sort.player.payoff."""
    families = (own for word, own in _families(names).items() if _says_piles(word))
    return {n for own in families for card, n in own.items() if "." not in card}


def _says_piles(word: str) -> bool:
    return word == "sort" or role_of(word) == "pile"
