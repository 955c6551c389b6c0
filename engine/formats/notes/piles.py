"""Which lines of notes are piles, and where on each the cards and the label stand."""

import re
from collections import Counter, defaultdict

from engine.formats.cells import SENTENCE, is_number, is_numbering
from engine.formats.lists import SPACES, cards_in, find_separator, placements_in, usual_count
from engine.formats.notes.lines import Line, is_a_name
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import SAMPLE

# What may stand between a list and its label.
_BRACKETS = (r"[(\[{]", r"[)\]}]")
_DASH = r"\s[-–—]+\s"  # several in a line part its cards
_MARKS = (":", r"\s*=>?\s|(?<=\w)=", _DASH, r"-+>|→", *_BRACKETS, r'\s["“«](?=\w)')
Sides = tuple[int | None, int | None]  # the marks before and after a part of a line
Cut = dict[Sides, str]


def _marks_in(lines: list[Line]) -> re.Pattern[str]:
    """Those that many lines have, other than within the names of cards."""
    texts, used = [line.text for line in lines[: SAMPLE**2]], []
    lists = [[name.strip() for name in re.split("[,;\n]", text)] for text in texts]
    inner = {name for names in lists for name in names[1:-1]}
    last = {names[-1] for names in lists if len(names) > 1}
    bare = {part.strip() for names in lists for name in names for part in name.split(":")} - {""}

    def is_in_names(mark: str, names: set[str]) -> bool:
        """What stands on either side of it is then no card by itself."""
        cut = [parts for name in names if len(parts := re.split(mark, name)) > 1]
        return sum(bare.isdisjoint(map(str.strip, parts)) for parts in cut) > HALF * len(cut)

    # A few cards may end as “mouse (pet)” does, but not one in every pile.
    ends = [names[-1].endswith(")") for names in lists if len(names) > 1]
    has_suffixes = is_in_names(
        _BRACKETS[0], inner if sum(ends) > MOST * len(ends) else inner | last
    )
    dashed = sum(len(re.findall(_DASH, text)) > 1 and "," not in text for text in texts)
    for mark in _MARKS:
        is_usual = sum(bool(re.search(mark, text)) for text in texts) > FEW * len(texts)
        is_named = has_suffixes if mark in _BRACKETS else is_in_names(mark, inner)
        is_named |= mark == _DASH and dashed > FEW * len(texts)
        used.append(f"({mark})" if is_usual and not is_named else "((?!))")
    return re.compile("|".join(used))


def _cut(text: str, marks: re.Pattern[str]) -> Cut:
    parts: Cut = {}
    start, left = 0, None
    for mark in marks.finditer(text):
        if "\n" in text[mark.end() :] and mark[0] != ":":
            continue  # where each card has a line, it starts a remark on that card
        parts.setdefault((left, mark.lastindex), text[start : mark.start()])
        start, left = mark.end(), mark.lastindex
    parts[left, None] = text[start:]
    return {sides: part.strip() for sides, part in parts.items() if part.strip()}


def find_piles(lines: list[Line]) -> set[str]:
    """Gives each line its cards and its label, and returns the deck."""
    marks = _marks_in(lines)
    cuts = [_cut(line.text, marks) for line in lines]
    by_sides = defaultdict(list)
    unnamed = [cut for line, cut in zip(lines, cuts, strict=True) if not is_a_name(line.text)]
    for cut in unnamed if len(unnamed) > HALF * len(cuts) else cuts:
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
    singulars = set(map(_singular, deck))
    deck |= {card for card in listed if _singular(card) in singulars}  # as one typist has them
    for line, cut in zip(lines, cuts, strict=True):
        _take_cards(line, cut, usual, between[usual], deck)
    # A lone name must stand as the piles do, or it may be a label, a title or a remark.
    shapes = {line.shape for line in lines if line.is_a_pile and len(line.cards) > 1}
    longest = max((len(card.split()) for card in deck), default=0)
    alone = Counter(line.cards[0] for line in lines if len(line.cards) == 1)
    for line in lines:
        if line.cards and not line.label and (len(line.cards) == 1 or not line.is_a_pile):
            is_long = len(line.text.split()) >= max(SENTENCE, longest * len(line.cards) + 2)
            if (is_long and alone[line.cards[0]] <= least) or line.shape not in shapes:
                line.cards, line.is_a_pile = [], False
        if len(line.cards) > SAMPLE and not line.is_a_pile:
            line.cards = []
    numbers = [line for line in lines if line.text.isdecimal()]
    are_labelled = sum(bool(line.label) for line in lines) > HALF * len(lines)
    firsts = [line for line in numbers if line.is_set_off or (are_labelled and not line.number)]
    if len(firsts) > 2 and all(line.text == str(n) for n, line in enumerate(firsts, 1)):
        for line in firsts:  # they count the people
            line.cards, line.is_a_pile = [], False
    return deck


def _singular(name: str) -> str:
    return name.casefold().removesuffix("s")


def _take_cards(line: Line, cut: Cut, usual: Sides, between: str, deck: set[str]) -> None:
    """From the part that has the most, or else from where the list usually stands."""
    is_odd, parts, labels = usual not in cut, {}, []
    for sides, text in cut.items():
        names = cards_in(text, between)
        cards = [card for name in names for card in _parted(name, deck, is_odd and len(names) == 1)]
        if cards and (is_odd or ":" in cards[0]) and (first := _card_in(cards, deck)):
            labels.append(cards[0].replace(first, "").strip(" :;-()"))
            cards[0] = first
        parts[sides] = cards
    found = {sides: len(deck.intersection(cards)) for sides, cards in parts.items()}
    likely = [sides for sides in parts if sides == usual or found[sides] > HALF * len(parts[sides])]
    best = max(likely, key=lambda sides: (found[sides], sides == usual), default=None)
    if not best:
        return
    cards = parts[best]
    labels[:0] = [text.strip('"“”«» ') for sides, text in cut.items() if sides != best]
    # Where the cards are numbered, so may the people be.
    if not (is_a_name(line.text) and any(map(is_number, cards[-1:]))):
        line.cards, line.label = cards, labels
        line.is_usual = best == usual and deck.issuperset(cards)
        line.is_a_pile = found[best] > min(1, HALF * len(cards))


def _card_in(names: list[str], deck: set[str]) -> str:
    """The first name less any label, as in “trees oak, ash” or “moss (alone)”; or else nothing."""
    name = names[0]
    starts = [word.start() for word in re.finditer(r"\b\w", name[: 2 * SAMPLE])]
    tails = [name[n:] for n in starts if len(names) > 1 or ":" in name[:n]]
    card = next((text for text in (name, *tails, name.partition(" (")[0]) if text in deck), name)
    return "" if card == name else card


def _parted(name: str, deck: set[str], has_a_label: bool) -> list[str]:
    """Another typist may part the cards in another way."""
    parts = [name] if name in deck else cards_in(name, "[,;/+|]")
    return parts if deck.intersection(parts) and deck.issuperset(parts[has_a_label:]) else [name]


def drop_mentions(lines: list[Line], deck: set[str]) -> None:
    """A remark, such as “unsure about oak, ash”, names cards that are in a pile already."""
    counts = Counter(card for line in lines for card in line.cards)
    for line in lines:
        named = deck.intersection(line.cards)
        if named and not line.is_usual and all(counts[card] > 1 for card in named):
            counts.subtract(line.cards)
            line.cards, line.is_a_pile = [], False
    missing = tuple(f"{card} " for card in deck - counts.keys())
    for line in lines:  # “oak on its own” may be a pile, so it is kept for the user to decide
        if not line.cards and line.text.startswith(missing):
            line.cards = [line.text]


def take_labels(lines: list[Line]) -> None:
    """A label may have a line of its own: below its pile after a caption, or above it."""
    piles = {n for n, line in enumerate(lines) if line.is_a_pile}
    captions = Counter(text for n in piles for text in lines[n].label)
    usual = {text for text, count in captions.items() if count > MOST * len(piles)}  # as “Cards:”
    bare = [n for n in piles if all(text in usual or is_numbering(text) for text in lines[n].label)]

    def beside(step: int) -> dict[int, Line]:
        places = [n for n in bare if 0 <= n + step < len(lines) and n + step not in piles]
        return {n: lines[n + step] for n in places if _may_be_a_label(lines[n + step], step > 0)}

    if len(labels := max(beside(-1), beside(1), key=len)) > HALF * len(piles):
        for n, line in labels.items():
            lines[n].label = [text for text in lines[n].label if text not in usual]
            lines[n].label.append((line.text.partition(":")[2] or line.text).strip('": '))
            line.text, line.cards = "", []


def _may_be_a_label(line: Line, is_below: bool) -> bool:
    has_its_place = not is_below or (bool(line.label) and not line.is_set_off)
    return has_its_place and not any(map(is_numbering, line.label))
