"""Which lines of notes are one participant's, and which line names them."""

import re
from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import NamedTuple

from engine.formats.cells import SENTENCE
from engine.formats.headings import is_no_participant
from engine.formats.notes.lines import Line, is_a_name
from engine.formats.shares import HALF
from engine.formats.sheet import SAMPLE
from engine.model.ids import stem

_ID = re.compile(r"id:|[^\W\d]{1,4}[ _-]?0|(participant|subject)\b")
_FACTS = re.compile(r", (\w+, )?\d\d(,.*)?$")  # as in “Ada, 62, farmer”
_CAPTION = re.compile(r"[^:]*:|\D*\d")


@dataclass
class Sort:
    name: Line | None
    lines: list[Line]


def by_file(lines: list[Line], first_rows: dict[int, str]) -> list[Sort]:
    rows = list(first_rows)
    sorts = [Sort(Line(row, "", "", first_rows[row], is_set_off=True), []) for row in rows]
    for line in lines:
        sorts[bisect(rows, line.row) - 1].lines.append(line)
    return [sort for sort in sorts if sort.name and not is_no_participant(sort.name.text)]


class Kind(NamedTuple):
    """Of a line that is no pile."""

    caption: str  # such as “date”, or “judge 0” for any judge
    shape: str
    is_a_sentence: bool
    place: tuple[bool, bool] | None  # without a caption: set off, and right above a pile

    @classmethod
    def of(cls, line: Line, is_above_a_pile: bool) -> "Kind":
        text = _FACTS.sub("", line.text).rstrip(":").partition("(")[0]
        caption = _CAPTION.match(text)
        place = None if caption else (line.is_set_off, is_above_a_pile)
        return cls(
            stem(caption[0]) if caption else "", line.shape, len(text.split()) >= SENTENCE, place
        )


def find_sorts(lines: list[Line], deck: set[str]) -> list[Sort]:
    """Where cards come again, there is a name. Lines of its kind are names wherever they stand."""
    blocks: list[tuple[list[Line], list[Line]]] = [([], [])]  # other lines, and the piles below
    for line in lines:
        if blocks[-1][1] and (line.is_set_off or not line.is_a_pile):
            blocks.append(([], []))
        blocks[-1][line.is_a_pile].append(line)
    rest = [] if blocks[-1][1] else blocks.pop()[0]
    kinds = [{Kind.of(line, line is gap[-1]): line for line in _may_name(gap)} for gap, _ in blocks]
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
    named = {own[usual] for own in kinds if usual in own}
    return [sort for sort in sorts if sort.name in named or not _is_the_deck(sort)]


def _may_name(gap: list[Line]) -> list[Line]:
    """Not a line in the form of a pile, such as that of a lone card, if another one will do."""
    plain = {
        line for line in gap if line.is_set_off or not (line.cards and (line.label or line.shape))
    }
    has_a_name = any(len(_FACTS.sub("", line.text).split()) < SENTENCE for line in plain)
    return [line for line in gap if line in plain or is_a_name(line.text)] if has_a_name else gap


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
        if is_new:
            starts.add(n)
            placed = set()
        placed |= cards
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
        is_an_id = bool(_ID.match(kind.caption))  # which is better than a real name
        habits = (
            is_an_id,
            is_a_name(kind.caption),
            found[kind][-1].is_set_off,
            ":" not in kind.caption,
        )
        return once - sorts - unnamed / HALF, *habits, is_first

    commonest = sorted(found, key=lambda kind: -len(found[kind]))[: SAMPLE // 5]
    return max(commonest, key=promise, default=None)


def _likeness(kind: Kind, usual: Kind | None) -> tuple[bool, ...]:
    is_placed_so = bool(usual and kind.place and usual.place and kind.place[1] == usual.place[1])
    return kind == usual, not kind.is_a_sentence, ":" not in kind.caption, is_placed_so
