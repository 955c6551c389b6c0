"""Figures 1 and 2 of Hepting and Almestadi: a split's pairs, a reduct's pairs, and its rules."""

from dataclasses import dataclass
from string import ascii_uppercase

from engine.analysis.rough.attributes import Pair
from engine.analysis.rough.explanation import WORDS, Explanation
from engine.figures.pictures import Picture
from engine.model.study import Study

PAIRS_ACROSS = 3
MOST_RULES = 14


@dataclass(frozen=True)
class ShownPair:
    tag: str
    cards: tuple[str, str]
    photos: tuple[bytes | None, bytes | None]


@dataclass(frozen=True, eq=False)
class ReductPicture(Picture):
    rows: tuple[tuple[str, tuple[ShownPair, ...]], ...]  # a heading, which may be empty, and pairs
    rules: tuple[tuple[str, ...], ...]  # the headings, then a row for each rule
    footnote: str

    @property
    def has_photos(self) -> bool:
        return any(any(pair.photos) for _, pairs in self.rows for pair in pairs)


def reduct_picture(found: Explanation, name: str, study: Study, reduct: int = 0) -> ReductPicture:
    def shown(pair: Pair, tag: str) -> ShownPair:
        photos = study.card_called[pair.first].photo, study.card_called[pair.second].photo
        tag = f"{tag} ({pair.guessed} guessed)" if pair.guessed else tag
        return ShownPair(tag.strip(), (pair.first, pair.second), photos)

    pairs, rules = found.pairs(reduct), found.rules(reduct)
    letters = ascii_uppercase[: len(pairs)]
    own = tuple(shown(pair, "") for pair in found.own_pairs[:PAIRS_ACROSS])
    rows = [(f"Pairs that give the split “{name}”", own)] if own else []
    lettered = tuple(shown(pair, f"Pair {tag}") for pair, tag in zip(pairs, letters, strict=True))
    for start in range(0, len(pairs), PAIRS_ACROSS):
        heading = "" if start else f"A reduct of the bin {found.bin.name}"
        rows.append((heading, lettered[start : start + PAIRS_ACROSS]))
    commonest = sorted(rules, key=lambda rule: -sum(rule.counts))[:MOST_RULES]
    lines = [
        (*(WORDS.get(value, "unknown") for value in rule.values), *map(str, rule.counts))
        for rule in rules
        if rule in commonest
    ]
    headings = (*(f"Pair {tag}" for tag in letters), "Class 0", "Class 1")
    footnote = (
        f"The {len(lines)} commonest of {len(rules):,} rules." if len(lines) < len(rules) else ""
    )
    return ReductPicture(tuple(rows), (headings, *lines), footnote)
