"""Sorts typed as notes, as a sheet with a row for each pile.

People punctuate in endless ways, so the deck is found first: the names that come once in each
sort. A line that has them is a pile, and a new sort starts where they come again.
"""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from typing import NamedTuple

from engine.formats.cells import is_number, is_numbering
from engine.formats.headings import named_singly
from engine.formats.lists import SPACES, cards_in, find_separator, placements_in, usual_count
from engine.formats.note_lines import SENTENCE, Line, lines_of, shapings
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import SAMPLE, Sheet
from engine.model.ids import stem
from engine.model.text import apart

# What may stand between a list and its label.
_MARKS = (
    ":",
    r"\s*=>?\s|(?<=\w)=",
    r"\s[-–—]+\s",
    r"-+>|→",
    r"[(\[{]",
    r"[)\]}]",
    r'\s["“«](?=\w)',
)
_OF_A_TABLE = re.compile(r'(?<!^.)(?<![.)])\t(?![({])|^[",;]|[,;]"|^(?!\d+[.)] )[^:,]*\|[^,]*$')
_OF_A_NOTE = re.compile(r":\s|=|\s[-–—>]+\s|→|^[-•*]\s|^\w+[.)]\s|\t[({]")
_COUNT = re.compile(r"\d+ [^\W\d]+")  # as in “(9 cards)”
_NAME = re.compile(r"name|nom(e|bre)?|naam", re.IGNORECASE)
_CAPTION = re.compile(r"[^:]*:|\D*\d")
_MOST_LINES = 200_000
Sides = tuple[int | None, int | None]  # the marks before and after a part of a line
Cut = dict[Sides, str]


@dataclass
class Sort:
    name: Line | None
    lines: list[Line]


def read_notes(texts: Mapping[str, str]) -> Sheet | None:
    """Of one text with no name, or of a text for each participant. None if they are no notes."""
    start = "\n".join(text[: SAMPLE**3 // 2] for text in texts.values())
    if _is_a_table(start) or sum(text.count("\n") for text in texts.values()) > _MOST_LINES:
        return None
    lines, first_rows, row = [], {}, 0
    for name, text in texts.items():
        first_rows[row] = name
        lines += [replace(line, row=line.row + row) for line in lines_of(text)]
        row += len(text.splitlines()) + 1
    readings: list[tuple[float, int, list[Line], list[Sort]]] = []
    for shaped in shapings(lines) if lines else ():
        deck = _find_piles(shaped)
        sorts = _by_file(shaped, first_rows) if len(texts) > 1 else _find_sorts(shaped, deck)
        sorts = [sort for sort in sorts if any(n.is_a_pile for n in sort.lines)]
        for sort in sorts:
            _drop_mentions(sort.lines, deck)
        _take_labels([line for sort in sorts for line in sort.lines])
        if len(sorts) > 1 and _is_typed(sorts):
            readings.append((_fit(sorts, deck), -len(readings), shaped, sorts))
    fit, _, shaped, sorts = max(readings, default=(0, 0, [], []))
    return _sheet(shaped, sorts) if fit > 0 else None


def _is_a_table(text: str) -> bool:
    """Most lines have its tabs or its quotes, or equally many separators with no space after."""
    lines = [line.strip() for line in text.splitlines()[: SAMPLE * 2] if line.strip()]
    widths = Counter(
        (mark, len(row))
        for mark in ",;"
        for line in lines
        if len(row := next(csv.reader([line.replace(f"{mark} ", " ")], delimiter=mark))) > 1
    )
    is_regular = max(widths.values(), default=0) > MOST * len(lines)
    tight = [line for line in lines if re.search(r"[,;]\S", line)]
    is_bare = sum(not _OF_A_NOTE.search(line) for line in tight) > max(
        FEW * len(lines), HALF * len(tight)
    )
    return (
        is_regular
        or is_bare
        or sum(bool(_OF_A_TABLE.search(line)) for line in lines) > HALF * len(lines)
    )


def _marks_in(lines: list[Line]) -> re.Pattern[str]:
    """Those that many lines have, other than within the names of cards."""
    texts, used = [line.text for line in lines[: SAMPLE**2]], []
    inner = {name.strip() for text in texts for name in re.split("[,;\n]", text)[1:-1]}
    bare = {name.strip() for text in texts for name in re.split("[,;:\n]", text)}
    for mark in _MARKS:
        cut = [
            list(map(str.strip, parts)) for name in inner if len(parts := re.split(mark, name)) > 1
        ]
        is_in_names = sum(map((bare - {""}).isdisjoint, cut)) > HALF * len(cut)
        is_usual = sum(bool(re.search(mark, text)) for text in texts) > FEW * len(texts)
        used.append(f"({mark})" if is_usual and not is_in_names else "((?!))")
    return re.compile("|".join(used))


def _cut(text: str, marks: re.Pattern[str]) -> Cut:
    parts: Cut = {}
    start, left = 0, None
    for mark in marks.finditer(text):
        parts.setdefault((left, mark.lastindex), text[start : mark.start()])
        start, left = mark.end(), mark.lastindex
    parts[left, None] = text[start:]
    return {sides: part.strip() for sides, part in parts.items() if part.strip()}


def _find_piles(lines: list[Line]) -> set[str]:
    """Gives each line its cards and its label, and returns the deck."""
    marks = _marks_in(lines)
    cuts = [_cut(line.text, marks) for line in lines]
    by_sides = defaultdict(list)
    for cut in cuts:
        for sides, text in cut.items():
            by_sides[sides].append(text)
    between = {sides: find_separator(texts[: SAMPLE**2]) for sides, texts in by_sides.items()}
    lists = {k: [cards_in(text, between[k]) for text in by_sides[k]] for k in between if between[k]}
    if not lists:
        return set()
    # Spaces part the words of labels and remarks too.
    usual = max(
        lists, key=lambda k: placements_in(lists[k]) * (HALF if between[k] == SPACES else 1)
    )
    listed = {card for cards in lists[usual] if len(cards) > 1 for card in cards}
    counts = Counter(card for cards in lists[usual] for card in cards if card in listed)
    least = max(1, HALF * usual_count(counts))
    deck = {card for card in listed if counts[card] > least and card.count("(") == card.count(")")}
    for line, cut in zip(lines, cuts, strict=True):
        _take_cards(line, cut, usual, between[usual], deck)
    # A lone name must stand as the piles do, or it may be a label, a title or a remark.
    shapes = {line.shape for line in lines if line.is_a_pile and len(line.cards) > 1}
    longest = max((len(card.split()) for card in deck), default=0)
    for line in lines:
        if not line.label and (len(line.cards) == 1 or not line.is_a_pile):
            is_a_remark = len(line.text.split()) >= max(SENTENCE, longest * len(line.cards) + 2)
            if is_a_remark or line.shape not in shapes:
                line.cards, line.is_a_pile = [], False
    return deck


def _take_cards(line: Line, cut: Cut, usual: Sides, between: str, deck: set[str]) -> None:
    """From the part that has the most, or else from where the list usually stands."""
    parts = {sides: cards_in(text, between) for sides, text in cut.items()}
    for cards in parts.values():  # another typist may part them in another way
        cards[:] = [
            part
            for card in cards
            for part in _parted(card, deck, len(cards) == 1 and usual not in parts)
        ]
    labels = []
    for cards in parts.values():
        if (
            cards and cards[0] not in deck and (usual not in parts or ":" in cards[0])
        ):  # as in “trees oak, ash” or “moss (alone)”
            starts = [word.start() for word in re.finditer(r"\b\w", cards[0][: 2 * SAMPLE])]
            tails = [cards[0][n:] for n in starts if len(cards) > 1 or ":" in cards[0][:n]]
            if name := next((x for x in (*tails, cards[0].partition(" (")[0]) if x in deck), ""):
                labels.append(cards[0].replace(name, "").strip(" :;-()"))
                cards[0] = name
    found = {sides: len(deck.intersection(cards)) for sides, cards in parts.items()}
    likely = [sides for sides in parts if sides == usual or found[sides] > HALF * len(parts[sides])]
    best = max(likely, key=lambda sides: (found[sides], sides == usual), default=None)
    if not best:
        return
    cards = parts[best]
    labels[:0] = [text.strip('"“”«» ') for sides, text in cut.items() if sides != best]
    # Where the cards are numbered, so may the people be.
    is_a_name = _is_a_name(line.text) and cards[-1:] != [] and is_number(cards[-1])
    if not is_a_name:
        line.cards, line.label = cards, labels
        line.is_usual = best == usual and deck.issuperset(cards)
        line.is_a_pile = found[best] > min(1, HALF * len(cards))


def _parted(name: str, deck: set[str], has_a_label: bool) -> list[str]:
    parts = [name] if name in deck else cards_in(name, "[,;/+|]")
    return parts if deck.intersection(parts) and deck.issuperset(parts[has_a_label:]) else [name]


def _is_a_name(text: str) -> bool:
    """By its first word, as in “Judge 3” or “Name: Ada”."""
    word = text.replace(":", " ").partition(" ")[0]
    return named_singly(word) == "participant" or bool(_NAME.fullmatch(word))


def _by_file(lines: list[Line], first_rows: dict[int, str]) -> list[Sort]:
    sorts = {row: Sort(Line(row, "", "", name, True), []) for row, name in first_rows.items()}
    rows = sorted(sorts, reverse=True)
    for line in reversed(lines):
        while rows[0] > line.row:
            rows.pop(0)
        sorts[rows[0]].lines.insert(0, line)
    return [sort for sort in sorts.values() if sum(bool(line.cards) for line in sort.lines) > 1]


class Kind(NamedTuple):
    """Of a line that is no pile."""

    caption: str  # such as “date”, or “judge 0” for any judge
    shape: str
    is_a_sentence: bool
    place: tuple[bool, bool] | None  # without a caption: set off, and right above a pile

    @classmethod
    def of(cls, line: Line, is_above_a_pile: bool) -> "Kind":
        text = line.text.rstrip(":").partition("(")[0]
        caption = _CAPTION.match(text)
        place = None if caption else (line.is_set_off, is_above_a_pile)
        return cls(
            stem(caption[0]) if caption else "", line.shape, len(text.split()) >= SENTENCE, place
        )


def _find_sorts(lines: list[Line], deck: set[str]) -> list[Sort]:
    """Where cards come again, there is a name. Lines of its kind are names wherever they stand."""
    blocks: list[tuple[list[Line], list[Line]]] = [([], [])]  # other lines, and the piles below
    for line in lines:
        if blocks[-1][1] and (line.is_set_off or not line.is_a_pile):
            blocks.append(([], []))
        blocks[-1][line.is_a_pile].append(line)
    rest = [] if blocks[-1][1] else blocks.pop()[0]
    kinds = [{Kind.of(line, line is gap[-1]): line for line in gap} for gap, _ in blocks]
    cards = [{card for line in piles for card in line.cards} & deck for _, piles in blocks]
    usual = _kind_of_names(kinds, cards)
    starts = _starts(cards, [usual in own for own in kinds])
    sorts: list[Sort] = []
    for n, (gap, piles) in enumerate(blocks):
        if n in starts:
            name = kinds[n] and kinds[n][max(kinds[n], key=lambda kind: _likeness(kind, usual))]
            place = gap.index(name) if name else -1
            for sort in sorts[-1:]:
                sort.lines += gap[:place]
            sorts.append(Sort(name or None, gap[place + 1 :] + piles))
        else:
            sorts[-1].lines += gap + piles
    for sort in sorts[-1:]:
        sort.lines += rest
    named = {id(own[usual]) for own in kinds if usual in own}
    return [sort for sort in sorts if id(sort.name) in named or not _is_the_deck(sort)]


def _is_the_deck(sort: Sort) -> bool:
    """A list of the cards has them all in one line, or each in its own."""
    sizes = [len(line.cards) for line in sort.lines if line.is_a_pile]
    return len(sizes) < 2 or max(sizes) == 1


def _starts(blocks: list[set[str]], named: list[bool]) -> set[int]:
    """Those that are named, and those from which most of the cards come again."""
    starts, placed = set[int](), set[str]()
    for n, cards in enumerate(blocks):
        is_new = named[n] or not placed
        if not is_new and len(cards & placed) > HALF * len(cards):
            ahead = takewhile(lambda k: not named[k], range(n + 1, min(n + SAMPLE, len(blocks))))
            is_new = len(placed & cards.union(*(blocks[k] for k in ahead))) > HALF * len(placed)
        placed = cards if is_new else placed | cards
        starts |= {n} if is_new else set()
    return starts


def _kind_of_names(gaps: list[dict[Kind, Line]], blocks: list[set[str]]) -> Kind | None:
    """There is one before each sort, though the first may differ, and no two are the same."""
    found = defaultdict(list)
    for gap in gaps:
        for kind, line in gap.items():
            found[kind].append(line)

    def promise(kind: Kind) -> tuple[object, ...]:
        starts = sorted(_starts(blocks, [kind in gap for gap in gaps]))
        sorts = len(starts)
        once = sum(len(set().union(*blocks[a:b])) for a, b in pairwise([*starts, len(blocks)]))
        unnamed = max(1, sorts - len({line.text for line in found[kind]}))
        is_first = bool(kind.place and not kind.place[1])
        habits = (
            _is_a_name(kind.caption),
            found[kind][-1].is_set_off,
            ":" not in kind.caption,
            is_first,
        )
        return once - sorts - unnamed / HALF, *habits

    commonest = sorted(found, key=lambda kind: -len(found[kind]))[: SAMPLE // 5]
    return max(commonest, key=promise, default=None)


def _likeness(kind: Kind, usual: Kind | None) -> tuple[bool, ...]:
    is_placed_so = bool(usual and kind.place and usual.place and kind.place[1] == usual.place[1])
    return kind == usual, not kind.is_a_sentence, ":" not in kind.caption, is_placed_so


def _is_typed(sorts: list[Sort]) -> bool:
    """Bare lists are a table's if each one's first name may be its label."""
    piles = [line for sort in sorts for line in sort.lines if line.is_a_pile]
    later = {card for line in piles for card in line.cards[1:]}
    are_cards = sum(line.cards[0] in later for line in piles) > MOST * len(piles)
    marked = sum(bool(line.label or line.shape.strip() or "\n" in line.text) for line in piles)
    is_clear = marked > HALF * len(piles) or (
        are_cards and any(", " in line.text for line in piles)
    )
    return is_clear and len(piles) > (1 + HALF) * len(sorts)


def _drop_mentions(lines: list[Line], deck: set[str]) -> None:
    """A remark, such as “unsure about oak, ash”, names cards that are in a pile already."""
    counts = Counter(card for line in lines for card in line.cards)
    for line in lines:
        named = deck.intersection(line.cards)
        if named and not line.is_usual and all(counts[card] > 1 for card in named):
            counts.subtract(line.cards)
            line.cards, line.is_a_pile = [], False


def _take_labels(lines: list[Line]) -> None:
    """A label may have a line of its own: below its pile after a caption, or above it."""
    piles = {n for n, line in enumerate(lines) if line.is_a_pile}
    captions = Counter(text for n in piles for text in lines[n].label)
    usual = {text for text, count in captions.items() if count > MOST * len(piles)}  # as “Cards:”
    bare = [n for n in piles if all(text in usual or is_numbering(text) for text in lines[n].label)]

    def beside(step: int) -> dict[int, Line]:
        near = {
            n: lines[n + step] for n in bare if 0 <= n + step < len(lines) and n + step not in piles
        }
        near = {n: line for n, line in near.items() if not any(map(is_numbering, line.label))}
        return {
            n: line for n, line in near.items() if step < 0 or (line.label and not line.is_set_off)
        }

    if len(labels := max(beside(-1), beside(1), key=len)) > HALF * len(piles):
        for n, line in labels.items():
            lines[n].label.append((line.text.partition(":")[2] or line.text).strip('": '))
            line.text, line.cards = "", []


def _fit(sorts: list[Sort], deck: set[str]) -> float:
    """In letters: the deck's cards count once in each sort. Gaps and others count against."""
    fit = 0.0
    for sort in sorts:
        cards = [card for line in sort.lines if line.is_a_pile for card in line.cards]
        right, typed, missing = (len("".join(x)) for x in (deck & {*cards}, cards, deck - {*cards}))
        fit += right - (typed - right) / HALF - FEW * missing
    return fit


def _sheet(lines: list[Line], sorts: list[Sort]) -> Sheet:
    """Its rows are the participant, the pile's number and label, and its cards."""
    names = apart(_name(s.name.text) if s.name else f"P{n}" for n, s in enumerate(sorts, 1))
    owners = {
        id(line): name for name, sort in zip(names, sorts, strict=True) for line in sort.lines
    }
    named = {id(sort.name) for sort in sorts}
    rows, remarks = list[list[str]](), set()
    for line in lines:
        rows += [[]] * (line.row - len(rows))  # so that a row's number is its line's
        if line.cards and id(line) in owners:
            numbers = [line.number, *(text for text in line.label if is_numbering(text))]
            words = [
                text for text in line.label if text not in numbers and not _COUNT.fullmatch(text)
            ]
            label = (words or line.label or [""])[-1]
            rows.append([owners[id(line)], max(numbers), label, *line.cards])
        elif line.text and id(line) not in named:
            remarks.add(len(rows))
            rows.append([line.text])
    return replace(Sheet.of(rows), fields=None, remarks=frozenset(remarks))


def _name(text: str) -> str:
    """Less a caption, and facts such as “(F, 62)”."""
    name = text.rstrip(": ").rpartition(": ")[2]
    return re.sub(r"\s*\([^()]*,[^()]*\)$", "", name)
