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
from engine.formats.delimited import SEPARATORS
from engine.formats.guessing.score import CLEAR, WEIGHTS, agreement
from engine.formats.lists import has_ranges, recombine, spelled_out
from engine.formats.shares import HALF, MOST
from engine.formats.sheet import SAMPLE, Sheet
from engine.model.text import apart

_MARKS = "\t|/;,+- "  # by habit, an earlier one parts the piles
_OF_CARDS_ONLY = "+- "
_NAMES = ("()", r"(.+?)(?::|\t| {2,}| [-–—=] )", r"(\w+)\W+", r"(\w+ \w+)\W+", "(.+?)[,;]")
_OF_OTHER_FORMS = re.compile(r'[:=>"]|[)\]}][\s,;/|]*[(\[{]')  # labels, quotes, piles in brackets
_HEADER = re.compile(r"([,;])\w[^,;\n]*\1\w")
_CALLED = {mark: name for name, mark in SEPARATORS.items()}
_SAMPLE_LETTERS = 60_000
Piles = list[list[str]]


class Form(NamedTuple):
    name: str  # a pattern
    outer: str
    inner: str
    ranges: bool

    def parts(self, line: str) -> tuple[str, str]:
        """Its name, and the rest."""
        head = re.match(self.name, line := line.strip().rstrip("."))
        return (head[1].strip(), line[head.end() :]) if head else ("", line)

    def piles(self, line: str) -> Piles:
        rest = self.parts(line)[1]
        rest = spelled_out(rest).replace(", ", self.inner) if self.ranges else rest
        piles = (map(str.strip, pile.split(self.inner)) for pile in rest.split(self.outer))
        return [cards for pile in piles if (cards := list(filter(None, pile)))]

    def cards(self, line: str) -> list[str]:
        return [card for pile in self.piles(line) for card in pile]


def read_nested(text: str, separator: str | None) -> Sheet | str | None:
    """In the form of notes; or the separator of a table with a pile in each cell; or None."""
    sample = text[:_SAMPLE_LETTERS].splitlines()[:SAMPLE]
    names = re.findall(r"[^\t|/;,]+", widest := max(sample, key=len, default=""))
    if sum(mark in widest for mark in _MARKS) < 2 or len(set(names)) <= HALF * len(names):
        return None  # as a grid's row is, which is far the commonest
    whole = map(spelled_out, sample) if has_ranges(sample) else sample
    words = [set(re.findall(r"\w+", line)) for line in whole]
    longest = max(words, key=len)
    lines = [line for line, own in zip(sample, words, strict=True) if _shares(own, longest)]
    others = [own for own in words if own and not _shares(own, longest)]
    if len(others) > len(lines) + 2 or sum(map(len, others)) > HALF * len(lines) * len(longest):
        return None
    fits = {form: _fit(form, lines) for form in _forms(lines)}
    if max(fits.values(), default=0) < MOST:
        return None
    form = max(fits, key=fits.__getitem__)
    header = _HEADER.search("\n".join(sample[: sample.index(lines[0])]))
    form = _right_way_round(form, lines, separator or (header and _CALLED[header[1]]))
    if _is_a_table(form, lines):
        return _CALLED[form.outer]
    return _sheet(text.splitlines(), form, {card for line in lines for card in form.cards(line)})


def _is_a_table(form: Form, lines: list[str]) -> bool:
    """Whether the name is parted from the piles as they are from each other."""
    starts = (form.parts(line)[0] + form.outer for line in lines)
    return form.outer in ",;\t" and all(map(str.startswith, lines, starts))


def _shares(own: set[str], deck: set[str]) -> bool:
    return len(own & deck) > HALF * len(deck)


def _forms(lines: list[str]) -> Iterator[Form]:
    for name in _NAMES if len(lines) > 2 else ():
        names, rests = zip(*map(Form(name, "", "", False).parts, lines), strict=True)
        are_names = name == _NAMES[0] or len(set(names)) > MOST * len(names)
        if are_names and sum(bool(_OF_OTHER_FORMS.search(n)) for n in rests) < HALF * len(rests):
            marks = [m for m in _MARKS if sum(m in rest for rest in rests) > HALF * len(rests)]
            pairs = [pair for pair in combinations(marks, 2) if pair[0] not in _OF_CARDS_ONLY]
            for pair, ranges in product(pairs, {False, bool(pairs) and has_ranges(rests)}):
                yield Form(name, *pair, ranges)


def _fit(form: Form, lines: list[str]) -> float:
    """From 0 to 1, how nearly each line has each card once."""
    sorts = list(map(form.cards, lines))
    counts = Counter(card for cards in sorts for card in set(cards))
    usual = [n for card, n in counts.items() if n > HALF * len(sorts) and card not in _MARKS]
    strays = sum(map(len, sorts)) - sum(usual)
    fit = sum(usual) / max(1, len(usual) * len(sorts) + strays)
    # A mark within names, as in “TV/radio”, parts the same words every time.
    ways = [form] if form.inner in _OF_CARDS_ONLY else [form, _turned(form)]
    piles = ([pile for line in lines for pile in way.piles(line)] for way in ways)
    return fit if fit >= MOST and all(map(recombine, piles)) else 0


def _turned(form: Form) -> Form:
    return form._replace(outer=form.inner, inner=form.outer)


def _right_way_round(form: Form, lines: list[str], separator: str | None) -> Form:
    """People agree on piles, and not on the card that ends one and the card that starts another."""
    if form.inner in _OF_CARDS_ONLY or form.outer == "\t":
        return form
    ways = {_CALLED[way.outer]: way for way in (form, _turned(form))}
    if separator in ways:
        return ways[separator]
    lead = _score(form, lines) - _score(_turned(form), lines)
    lead += CLEAR * (1 + HALF) * (f"{form.outer} " in lines[-1])  # as in “a, b; c”
    if abs(lead) < CLEAR:
        words = {name: f"At each {name}" for name in ways}
        raise Ambiguous("Each line is a sort. Where does a pile end?", answers("separator", words))
    return form if lead > 0 else _turned(form)


def _score(form: Form, lines: list[str]) -> float:
    sorts = list(map(form.piles, lines))
    places = [{card: n for n, pile in enumerate(sort, 1) for card in pile} for sort in sorts]
    deck = sorted(set(places[0]).union(*places))[:SAMPLE]
    codes = np.array([[own.get(card, 0) for card in deck] for own in places])
    size = sum(map(len, places)) / sum(map(len, sorts))
    spaces = sum(mark in "".join(lines) for mark in (f" {form.outer}", f"{form.outer} "))
    is_a_table = _is_a_table(form, lines)
    return WEIGHTS["agreement"] * agreement(codes) + CLEAR * (log(size) + spaces + is_a_table)


def _sheet(lines: list[str], form: Form, deck: set[str]) -> Sheet:
    """A line with two of its cards, or none, is a remark. It may name the sort below it."""
    is_sort = [len(deck.intersection(form.cards(line))) > 2 for line in lines]
    above = ["" if is_sort[n - 1] or not n else lines[n - 1].strip(" :") for n in range(len(lines))]
    places = [n for n in range(len(lines)) if is_sort[n]]
    are_above = all(above[n] for n in places)
    names = apart(
        form.parts(lines[n])[0] or (above[n] if are_above else f"P{k}")
        for k, n in enumerate(places, 1)
    )
    rows, remarks, owners = list[list[str]](), set(), dict(zip(places, names, strict=True))
    for n, line in enumerate(lines):
        if n in owners:
            rows += [[owners[n], "", "", *pile] for pile in form.piles(line)]
        elif line.strip() and owners.get(n + 1) != line.strip(" :"):
            remarks.add(len(rows))
            rows.append([line])
    return replace(Sheet.of(rows), fields=None, remarks=frozenset(remarks))
