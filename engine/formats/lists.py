"""Texts that list cards: what parts them, and how far the parts are a deck."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise
from statistics import median_low

from engine.formats.cells import tidy
from engine.formats.shares import FEW, HALF, MOST

SPACES = r"\s+"
_RANGES = r"[\s,;|/+]+(?#and 3-6 is four cards)"
_RANGE = re.compile(r"(?<![\w-])(\d{1,3})[-–](\d{1,3})(?![\w-])")
_MOST_IN_RANGES = 200_000
_NUMBERS = re.compile(r"[\d\s,;|/+.–-]+")
_BETWEEN_NAMES = (r"[\r\n]+", r"[|┋]", ";", "[,、，]", r"\+", "/", "・", r"\s[-–]\s", SPACES, "-")
# As in “trees: oak, ash” and “trees - oak, ash”: how each is known, and what is cut off.
_LABELS_FIRST = {r"^[^:,;]+:\s": r"^[^:]+:\s", r"^[^,]+ [-–] (?!.* [-–] ).*,": r"^.+? [-–] "}
_REMARK = re.compile(r" ?[*?]{1,3}$| [-–(].*")
_SHORT_WORD = re.compile(r"(?<= )[^\W\d]{1,3}(?= )|(?<= )&(?= )")


def cards_in(cell: str, between: str) -> list[str]:
    """A list may stand in brackets, with each card in quotation marks."""
    if cell.startswith(("[", "{")) and cell.endswith(("]", "}")):
        cell = re.sub(r"""(?<!\w)['"]|['"](?!\w)""", "", cell[1:-1])
    cell = spelled_out(cell) if between == _RANGES else cell
    cards = [
        card for part in (re.split(between, cell) if between else [cell]) if (card := tidy(part))
    ]
    return cards[1:] if len(cards) > 1 and cards[0].endswith(":") else cards  # less a label


def less_a_remark(name: str, known: set[str]) -> str:
    """“oak” for “oak *” or “oak (unsure)”, if oak is known."""
    return bare if (bare := _REMARK.sub("", name)) in known else name


def has_ranges(texts: Sequence[str]) -> bool:
    """Ranges of numbered cards overlap from sort to sort. Age groups do not.

    Where no number stands alone, “2-4” is a card's code.
    """
    spans = [(int(a), int(b)) for text in texts for a, b in _RANGE.findall(text)]
    overlap = any(below[0] < above[1] for above, below in pairwise(sorted(set(spans))))
    has_plain_numbers = any(re.search(r"\d", _RANGE.sub("", text)) for text in texts)
    return overlap and has_plain_numbers and sum(abs(b - a) for a, b in spans) < _MOST_IN_RANGES


def spelled_out(text: str) -> str:
    def numbers(span: re.Match[str]) -> str:
        return ", ".join(map(str, range(int(span[1]), int(span[2]) + 1))) or span[0]

    return _RANGE.sub(numbers, text)


def find_separator(texts: Sequence[str]) -> str:
    """The pattern that would part these texts into cards; "" if few have one."""
    if all(map(_NUMBERS.fullmatch, texts)) and _having("[,;]", texts) > 1 and has_ranges(texts):
        return _RANGES
    patterns = [*_BETWEEN_NAMES]
    if all(map(_NUMBERS.fullmatch, texts)):  # one stop in each is a decimal point
        patterns = [r"[\s,;|/+]+", r"[.-]" if _having(r"\.\d+\.", texts) else "-"]
    if _having(r"^\d+( [-–] \d+)+$", texts) > HALF * _having(r"\d\D+\d", texts):  # no ranges
        patterns = [r"\s[-–]\s"]
    ends = [text.endswith(")") and text.count("(") == 1 for text in texts]
    label = r"|\s\([^()]*\)$" if sum(ends) > MOST * len(ends) else ""  # as in “oak, ash (trees)”
    lists = [text for text in texts if "," in text] or texts
    for sign, start in _LABELS_FIRST.items():
        label += f"|{start}" if _having(sign, lists) > MOST * len(lists) else ""
    distinct = set(texts)
    bare = {less_a_remark(text, distinct) for text in distinct}
    uses = Counter(word for text in bare for word in text.split())
    if SPACES in patterns and sum(count > 1 for count in uses.values()) <= FEW * len(uses):
        patterns.remove(SPACES)  # words that never recombine are one card's name
    found, size = "", placements_in([[text] for text in texts])
    for pattern in patterns[: patterns.index(SPACES) if SPACES in patterns else None]:
        if (having := _having(pattern, texts)) > 1 or having > FEW * len(texts):
            own = placements_in([cards_in(text, pattern) for text in texts])
            if own * (HALF if found else MOST) > size or (having > FEW * len(texts) and not found):
                found, size = pattern, own
    if found:
        return _with_conjunction(texts, found) + label
    return SPACES if SPACES in patterns and _having(SPACES, texts) > FEW * len(texts) else ""


def _having(pattern: str, texts: Sequence[str]) -> int:
    return sum(bool(re.search(pattern, text)) for text in texts)


def _with_conjunction(texts: Sequence[str], pattern: str) -> str:
    """As in “apple, pear and plum”, in any language. “Salt and pepper” alone would be one card."""
    lists = [cards for text in texts if len(cards := cards_in(text, pattern)) > 1]
    words = Counter(word for cards in lists for word in set(_SHORT_WORD.findall(f" {cards[-1]}")))
    for word, count in words.most_common(1):
        elsewhere = sum(f" {word} " in cards[0] for cards in lists)
        joined = rf"(?:{pattern})(?: {word} )?| {word} (?!.*(?:{pattern}| {word} ))"
        if count > 1 and elsewhere < HALF * count:
            alone = {card for text in texts for card in cards_in(text, joined)}
            return joined if len(alone) < len({*chain(*lists), *set(texts) & alone}) else pattern
    return pattern


def recombine(lists: Sequence[Sequence[str]]) -> bool:
    """Whether their names meet in several ways, as the halves of “TV/radio” do not."""
    uses = Counter(card for cards in set(map(tuple, lists)) for card in cards)
    parts = {card for cards in lists if len(cards) > 1 for card in cards}
    return sum(uses[card] > 1 for card in parts) > HALF * len(parts)


def usual_count(counts: Counter[str]) -> int:
    """How often a name comes, as a rule: for the cards of a deck, once in each sort."""
    return median_low(counts[name] for name in counts.elements()) if counts else 0


def placements_in(lists: Sequence[Sequence[str]]) -> int:
    """How many of the names in these lists come about as often as each other, as cards do."""
    counts = Counter(name for names in lists for name in names)
    # A card is in one pile of each sort, so in half of them at most.
    counts = Counter({name: count for name, count in counts.items() if count <= HALF * len(lists)})
    usual = usual_count(counts)
    return sum(min(count, usual) for count in counts.values() if count > max(1, HALF * usual))


def lists_a_deck(texts: Sequence[str]) -> str:
    """The separator, if these are lists that seldom recur, of names that do."""
    between = find_separator(texts)
    lists = [cards_in(text, between) for text in texts]
    is_a_deck = placements_in(lists) > len(texts) / HALF and len(set(texts)) > FEW * len(texts)
    return between if is_a_deck and between != SPACES and recombine(lists) else ""
