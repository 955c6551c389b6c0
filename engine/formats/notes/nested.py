"""A line for each sort, with one mark between its piles and another between their cards.

Cut at both marks, every line is the deck. Cut at the wrong one first, it still looks like a sort.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product
from math import log
from typing import NamedTuple

import numpy as np

from engine.formats.choices import Ambiguous, answers
from engine.formats.guessing.score import CLEAR, WEIGHTS, agreement
from engine.formats.lists import has_ranges, recombine, spelled_out
from engine.formats.shares import HALF, MOST
from engine.formats.sheet import SAMPLE, Sheet
from engine.model.ids import stem
from engine.model.text import apart, quoted

# By habit, an earlier one parts the piles.
MARKS = {"tab": "\t", "gap": "  ", "bar": "|", "slash": "/", "backslash": "\\", "star": "*",
         "stop": ".", "semicolon": ";", "comma": ",", "plus": "+", "dash": "-",
         "space": " "}  # fmt: skip
_CALLED = {mark: name for name, mark in MARKS.items()}
# None; set off; the first cell; or the first words, of which some may be facts.
_NAMES = ["()", r"(.+?)(?::|\t| {2,}| [-–—=] )", "(.+?)[,;]"]
_NAMES += [rf"((?:\w+\W+){{{n}}}\w+)\W+" for n in range(4)]
_OF_TABLES = "\t|;,"
_BETWEEN_BRACKETS = re.compile(r"[)\]}][\s,;]*[(\[{]")
_HAS_LABELS = re.compile(r'[:=>"]|\)$')
_SAMPLE_LETTERS = 60_000
_WORTH_TRYING = 8  # lines, for each form


class Form(NamedTuple):
    name: str  # a pattern
    outer: str = ""
    inner: str = ""
    ranges: bool = False

    @property
    def turned(self) -> "Form":
        return self._replace(outer=self.inner, inner=self.outer)

    def parts(self, line: str) -> tuple[str, str]:
        """Its name, and the rest. Brackets around the piles become tabs between them."""
        line, brackets = _BETWEEN_BRACKETS.subn("\t", line.strip().rstrip("."))
        head = re.match(self.name, line)
        name, rest = (head[1].strip(), line[head.end() :]) if head else ("", line)
        return name, rest.strip(" ([{}])") if brackets else rest

    def has(self, mark: str, lines: list[str]) -> bool:
        """In most of these, after the name."""
        return sum(mark in self.parts(line)[1] for line in lines) > HALF * len(lines)

    def piles(self, line: str) -> list[list[str]]:
        rest = self.parts(line)[1]
        rest = spelled_out(rest).replace(", ", self.inner) if self.ranges else rest
        if self.outer == " ":  # and not the one after a comma
            rest = re.sub(f" ?{re.escape(self.inner)} ?", lambda _: self.inner, rest)
        end = re.escape(self.outer)
        end = f" {end}|{end} " if f" {self.outer} " in rest else end  # and not “TV/radio”
        piles = (map(str.strip, pile.split(self.inner)) for pile in re.split(end, rest))
        return [cards for pile in piles if (cards := list(filter(None, pile)))]

    def cards(self, line: str) -> list[str]:
        return [card for pile in self.piles(line) for card in pile]


def read_nested(text: str, separator: str, pile_end: str | None) -> Sheet | None:
    """In the form of notes. None unless reading it as a table would cut it in the wrong places."""
    text = text.lstrip("\ufeff")
    sample, mark = text[:_SAMPLE_LETTERS].splitlines()[:SAMPLE], MARKS.get(separator, " ")
    lines = _with_the_deck(sample)
    above = sample[: sample.index(lines[0])] if lines else []
    if any(_is_a_header(line, lines, each) for line, each in product(above, _OF_TABLES)):
        return None
    fits = {form: _fit(form, lines[-_WORTH_TRYING:]) for form in _forms(lines)}
    if max(fits.values(), default=0) <= 0:
        return None
    form = max(fits, key=fits.__getitem__)
    if mark not in (form.outer, form.inner, " ") and max(line.count(mark) for line in lines) > 1:
        return None  # the sort has a cell to itself, among others
    form = _right_way_round(form, lines, pile_end)
    if mark == form.outer and _is_a_table(form, lines):
        return None
    return _sheet(text.splitlines(), form, {card for line in lines for card in form.cards(line)})


def is_better(nested: Sheet, notes: Sheet) -> bool:
    """Notes take the marks as habit has them. If that is wrong, piles abound, or stay uncut."""
    has_fewer_piles = nested.height < MOST * int(np.count_nonzero(notes.filled))
    return has_fewer_piles or _cards_in(notes) < HALF * _cards_in(nested)


def _cards_in(sheet: Sheet) -> int:
    return int(np.count_nonzero(sheet.cells[:, 3:]))


def _is_a_header(line: str, sorts: list[str], mark: str) -> bool:
    """A title may have a comma too, with a space after it."""
    return mark in line.replace(", ", "") and all(mark in sort for sort in sorts)


def _with_the_deck(sample: list[str]) -> list[str]:
    """The lines that share most of their words, if little else stands between them."""
    names = re.findall(r"[^\t|/;,]+", widest := max(sample, key=len, default=""))
    if sum(mark in widest for mark in _CALLED) < 2 or len(set(names)) <= HALF * len(names):
        return []  # as a grid's row is, which is far the commonest
    whole = map(spelled_out, sample) if has_ranges(sample) else sample
    words = [set(re.findall(r"\w+", line)) for line in whole]
    deck = max(words, key=len)
    has_it = [len(own & deck) > HALF * len(deck) for own in words]
    lines = [line for line, has in zip(sample, has_it, strict=True) if has]
    others = [len(own) for own, has in zip(words, has_it, strict=True) if own and not has]
    are_few = len(others) <= len(lines) + 2 and sum(others) <= HALF * len(lines) * len(deck)
    return lines if are_few and len(lines) > 2 else []


def _forms(lines: list[str]) -> Iterator[Form]:
    for name in _NAMES if lines else ():
        rests = [Form(name).parts(line)[1] for line in lines]
        if sum(map(bool, map(_HAS_LABELS.search, rests))) < HALF * len(rests):
            marks = [m for m in _CALLED if sum(m in rest for rest in rests) > HALF * len(rests)]
            for pair, ranges in product(combinations(marks, 2), {False, has_ranges(rests)}):
                yield Form(name, *pair, ranges)


def _fit(form: Form, lines: list[str]) -> float:
    """In words. A card counts once in each line, and whatever else it has counts against."""
    sorts = list(map(form.cards, lines))
    counts = Counter(card for cards in sorts for card in set(cards))
    deck = {
        card: len(re.findall(r"\w+", card)) for card in counts if counts[card] > HALF * len(sorts)
    }
    placed, typed = sum(counts[card] for card in deck), sum(map(len, sorts))
    if not all(deck.values()) or placed < MOST * max(1, len(deck) * len(sorts) + typed - placed):
        return 0
    # A mark within names, as in “TV/radio”, parts the same words every time.
    ways = [form] if form.inner == " " else [form, form.turned]
    if not all(recombine([pile for line in lines for pile in way.piles(line)]) for way in ways):
        return 0
    return sum(counts[card] * deck[card] for card in deck) - (typed - placed) / HALF


def _is_a_table(form: Form, lines: list[str]) -> bool:
    """Whether the name is parted from the piles as they are from each other."""
    starts = (form.parts(line)[0] + form.outer for line in lines)
    share = sum(map(str.startswith, lines, starts)) / len(lines)
    return form.outer in _OF_TABLES and share > HALF


def _right_way_round(form: Form, lines: list[str], pile_end: str | None) -> Form:
    """People agree on piles, and not on the card that ends one and the card that starts another."""
    ways = {_CALLED[way.outer]: way for way in (form, form.turned)}
    if pile_end in ways or form.outer.isspace():
        return ways.get(pile_end or "", form)
    lead = _score(form, lines) - _score(form.turned, lines)
    is_usual = form.has(form.outer + " ", lines) or form.inner == " "  # “a, b; c” and “a b/c”
    lead += CLEAR * (1 + HALF * (form.inner != " ")) * is_usual
    if abs(lead) < CLEAR:
        words = {name: f"At each {name}" for name in ways}
        question = f"Each line is a sort, such as {quoted(lines[-1], 60)}. Where does a pile end?"
        raise Ambiguous(question, answers("pile_end", words))
    return form if lead > 0 else form.turned


def _score(form: Form, lines: list[str]) -> float:
    sorts = list(map(form.piles, lines))
    places = [{card: n for n, pile in enumerate(sort, 1) for card in pile} for sort in sorts]
    deck = sorted(set(places[0]).union(*places))[:SAMPLE]
    codes = np.array([[own.get(card, 0) for card in deck] for own in places])
    size = sum(map(len, places)) / sum(map(len, sorts))
    spaces = sum(form.has(mark, lines) for mark in (f" {form.outer}", f"{form.outer} "))
    habits = spaces * (1 + (form.inner != " " and spaces > 1)) + _is_a_table(form, lines)
    return WEIGHTS["agreement"] * agreement(codes) + CLEAR * (log(size) + habits)


def _unwrapped(lines: list[str], form: Form, deck: set[str]) -> list[str]:
    """A line of cards that the one above lacks goes on with it."""
    joined = lines[:1]
    for line in lines[1:]:
        own, above = form._replace(name=_NAMES[0]).cards(line), deck & {*form.cards(joined[-1])}
        if own and above and (deck - above).issuperset(own):
            joined[-1] += f" {form.inner}{line}"
        else:
            joined.append(line)
    return joined


def _sheet(lines: list[str], form: Form, deck: set[str]) -> Sheet:
    """Other lines are remarks, or name the sort below them. So is a list of the deck at the top."""
    lines = _unwrapped(list(filter(str.strip, lines)), form, deck)
    owners: dict[int, str] = {}
    for n, line in enumerate(lines):
        name, piles = form.parts(line)[0], form.piles(line)
        cards = [card for pile in piles for card in pile]
        is_next = bool(owners and name) and stem(name) == stem(next(reversed(owners.values())))
        is_a_sort = len(piles) > 1 or is_next or (owners and len(cards) > HALF * len(deck))
        if is_a_sort and sum(card in deck for card in cards) > HALF * len(cards):
            owners[n] = name
    are_above = not any(owners.values()) and all(n and n - 1 not in owners for n in owners)
    names = apart(
        lines[n - 1].strip("#*: ").rpartition(": ")[2] if are_above else owners[n] or f"P{k}"
        for k, n in enumerate(owners, 1)
    )
    rows, remarks, owners = list[list[str]](), set(), dict(zip(owners, names, strict=True))
    for n, line in enumerate(lines):
        if n in owners:
            rows += [[owners[n], "", "", *pile] for pile in form.piles(line)]
        elif not (are_above and n + 1 in owners):
            remarks.add(len(rows))
            rows.append([line])
    return replace(Sheet.of(rows), fields=None, remarks=frozenset(remarks))
