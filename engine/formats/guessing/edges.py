"""Where a grid's piles begin and end.

A fact in small numbers, such as years of school, has the form of a card. But details stand
together at the ends, have names of another kind, and do not keep the company of any card.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise, takewhile

import numpy as np

from engine.formats.cells import form_of, is_literal, is_missing_code, pile_number
from engine.formats.guessing.frame import ENOUGH
from engine.formats.guessing.score import pair_profiles
from engine.formats.headings import asks_for_a_pile, is_a_property, is_a_reference
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import SAMPLE, Sheet, evenly, lines_with
from engine.model.ids import stem
from engine.model.piles import Array

# In rough log odds that a line is a detail:
_AT_AN_END, _BESIDE_A_DETAIL, _SURELY = -4.0, -1.0, 10.0
_ODD_NAME, _PROPERTY = 3.0, 6.0
_ODD_AMONG_IDS = 6.0  # people, and coded cards, are named alike more surely
_SPARSE, _OWN_WORDS = 2.0, 2.0  # as a column of notes has
_LIKE_A_CARD = -4.0  # the most that cells can say for a card
_IN_ORDER = 2.0  # for each sort whose numbers count up without it, and not with it
_FEWEST_SORTS = 7  # for cells to tell
_MOST_DETAILS = 20  # at one end
_LOYALTY = np.array([0.0, 0.3, 0.6, 0.8, 0.95])  # how often a card may be with its closest mate
_ALONE = np.array([0.03, 0.3])  # and how often in a pile of its own
_A_FURTHER_WORD = re.compile(r"[ _.-]+[^\W\d]{3}\D*")
_TRAITS = (
    lambda name: name[:1].isupper(),
    lambda name: name.isupper(),
    lambda name: name.endswith("?"),
    lambda name: " " in name,
    lambda name: bool(re.search(r"\d", name)),
    lambda name: bool(re.search(r"[(_.]", name)),
    lambda name: re.sub(r"[^\W\d]+$", "", stem(name))[:12] if re.search(r"[\d_.\[]", name) else "",
)


@dataclass(frozen=True)
class Lines:
    """A grid's cards, or its sorts, each with its name and its cells."""

    table: Sheet
    cells: Array
    names: list[str]
    are_cards: bool
    details: Collection[int] = ()

    @cached_property
    def data(self) -> list[int]:
        return [n for n in range(len(self.names)) if n not in self.details]

    @cached_property
    def middle(self) -> Array:
        """Some that are surely data."""
        margin = len(self.data) // 4
        return evenly(np.array(self.data[margin : len(self.data) - margin]), SAMPLE // 3)

    def doubtful(self, sure: Collection[int]) -> list[int]:
        """The user, or a heading, has said what those that are `sure` hold."""
        return self._companions(sure) or [*self.doubtful_ends(sure)] or self._after_an_answer(sure)

    def _after_an_answer(self, sure: Collection[int]) -> list[int]:
        """One detail that passed for a card makes the next likely, unless its cells say no."""
        for n, *inner in (self.data, self.data[::-1]) if self.are_cards and self.data[2:] else ():
            is_next = any(k in sure and k in self.details for k in (n - 1, n + 1))
            is_open = is_next and n not in sure
            if is_open and self._by_cells(n, sorted(inner), is_bare=False) > _LIKE_A_CARD / 2:
                return [n]
        return []

    def _companions(self, sure: Collection[int]) -> list[int]:
        """Such as “P1 confidence” beside “P1”, and so on for most."""
        names, data = self.names, self.data
        found = [
            n
            for before, n in pairwise(data)
            if names[before] and names[n].startswith(names[before])
            if _A_FURTHER_WORD.fullmatch(names[n].removeprefix(names[before]))
        ]
        return [n for n in found if n not in sure] if len(found) > max(1, len(data) / 3) else []

    def doubtful_ends(self, sure: Collection[int] = ()) -> Iterator[int]:
        """Those that may be details too, from each end up to the first that is not."""
        data, details = self.data, self.details
        some = [self.names[n] for n in evenly(np.array(data, int), SAMPLE)]
        series = usual_series(some)
        are_ids = bool(series) or not self.are_cards
        can_tell = any(some) and min(len(data), self.cells.shape[1]) > 2
        for inwards, step in ((data, 1), (data[::-1], -1)) if can_tell else ():
            odds = _BESIDE_A_DETAIL if inwards[0] - step in details else _AT_AN_END
            outer = inwards[: min(_MOST_DETAILS, len(data) // 2)]
            for place, n in enumerate(outer):
                name, inner = self.names[n], sorted(inwards[place + 1 :])
                if n in sure or is_literal(name) or stem(name) == series:
                    break
                is_odd = bool(series) or self._has_an_odd_name(n)
                if is_odd and not are_ids:  # two details may share their words
                    alike = set(takewhile(self._has_an_odd_name, outer[place:]))
                    inner = [k for k in inner if k not in alike]
                odds += is_odd * (_ODD_AMONG_IDS if are_ids else _ODD_NAME)
                further = inwards[min(place + ENOUGH, len(data) // 2)]
                odds += _SURELY * (not name or self._is_cut_off(n, further))
                if odds + self._by_cells(n, inner, is_bare=odds == _AT_AN_END) <= 0:
                    break
                yield n
                odds = _BESIDE_A_DETAIL

    def _has_an_odd_name(self, n: int) -> bool:
        return _is_odd(self.names[n], [self.names[k] for k in self.middle if k != n])

    def _is_cut_off(self, n: int, inner: int) -> bool:
        """By a detail between the two, in a table whose middle has none."""
        spans = (self.middle[0], self.middle[-1]), sorted((n, inner))
        amid, between = (any(low < k < high for k in self.details) for low, high in spans)
        return between and not amid

    def _by_cells(self, n: int, inner: list[int], is_bare: bool) -> float:
        line, usual = self.cells[n], self.cells[self.middle]
        is_sparse = (line != 0).mean() < HALF * (usual != 0).mean()
        if not self.are_cards:
            is_key = _is_in_runs(line) and sum(map(_is_in_runs, usual)) < FEW / 2 * len(usual)
            some = self.cells[evenly(np.array(inner), SAMPLE // 3)]
            if min(len(some), len(line) // 2) >= ENOUGH:
                is_key = is_key or _is_the_consensus(line, some) or _agrees_with_nobody(line, some)
            is_own = not np.isin(line[line != 0], self.cells[inner[:SAMPLE]]).any()
            shared = lines_with(usual)[usual[usual != 0]] > 1
            are_shared = len(usual) > 2 and shared.mean() > MOST
            is_key |= is_a_property(self.names[n]) or is_a_reference(self.names[n])
            is_key |= is_own and (is_sparse or are_shared)
            return _SURELY * is_key + _SPARSE * is_sparse
        unlike = _unlike_a_card(self.table, line, self.cells[inner], n < inner[0])
        is_asked = (self.names[n].endswith("?") or asks_for_a_pile(self.names[n])) and not is_bare
        unlike += _PROPERTY * (is_a_property(self.names[n]) or is_asked)
        if (
            is_bare and unlike > -_AT_AN_END and not is_a_property(self.names[n])
        ):  # where people agree little, all cards seem so
            others = (self.cells[[j for j in inner if j != k]] for k in self.middle)
            unlike -= max(
                0, *map(partial(_unlike_a_card, self.table, is_first=False), usual, others)
            )
        return max(_LIKE_A_CARD, unlike) + (_SPARSE + _SPARSE * (unlike > 0)) * is_sparse


def usual_series(names: list[str]) -> str | None:
    """The stem that most have, as P1 and P2 do."""
    series, count = Counter(map(stem, names)).most_common(1)[0] if names else ("", 0)
    return series if "0" in series and count > max(1, HALF * len(names)) else None


def _is_odd(name: str, others: list[str]) -> bool:
    """Whether nearly all the others have a trait that it lacks."""
    for trait in _TRAITS if len(others) > 1 else ():
        usual, count = Counter(map(trait, others)).most_common(1)[0]
        if count > (1 - FEW / 2) * len(others) and trait(name) != usual:
            return True
    return False


def _is_in_runs(line: Array) -> bool:
    values, runs = len(set(line.tolist())), int(np.count_nonzero(np.diff(line))) + 1
    return values == runs < HALF * len(line) and len(line) > 2 * ENOUGH


def _is_the_consensus(line: Array, others: Array) -> bool:
    """Whether it has each card's commonest label, as no sort has."""
    votes = (np.vstack([line, others])[:, None] == others).sum(axis=1)
    own, *theirs = (votes == votes[1:].max(axis=0)).mean(axis=1)
    return bool(own > max(1 - FEW / 2, max(theirs) + FEW / 4))


def _agrees_with_nobody(line: Array, others: Array) -> bool:
    """As a rating of the cards does, beside people who agree."""
    profiles = pair_profiles(evenly(np.vstack([line, others]).T, SAMPLE // 2).T)
    own, *theirs = np.median(profiles @ profiles[1:].T, axis=1)
    return bool(own < FEW * min(theirs) and min(theirs) > FEW)


def _unlike_a_card(table: Sheet, line: Array, others: Array, is_first: bool) -> float:
    """The log of how much likelier its cells are as a fact about people than as a card's piles.

    A fact has a few values, whatever each person's piles are. A card is in one of their piles,
    and mostly with the same mate.
    """
    known = table.each(lambda cell: bool(form_of(cell)) and not is_missing_code(cell), line)
    line, others = line[known & others.any(axis=0)], others[:, known & others.any(axis=0)]
    with_it = others == line
    sizes = with_it.sum(axis=0) / np.count_nonzero(others, axis=0)
    are_words = table.share(lambda cell: pile_number(cell) >= 0, line) < MOST
    if len(line) < _FEWEST_SORTS or are_words:  # words tell by themselves
        is_foreign = are_words and np.isin(line, others).sum() < HALF * len(line)
        return _OWN_WORDS if is_foreign or not len(line) else _LIKE_A_CARD * np.mean(sizes > 0)
    numbers, theirs = (table.each(pile_number, cells, np.int32) for cells in (line, others))
    theirs[table.each(is_missing_code, others) & (theirs > len(others))] = 0
    whole = np.vstack([numbers, theirs] if is_first else [theirs, numbers])
    without, within = _count_up(theirs), _count_up(whole)
    if is_first and within.mean() > FEW and (within & ~without).any():
        return _LIKE_A_CARD  # the first pile is the first card's
    highest = theirs.max(axis=0)
    is_next = (numbers > 0) & (numbers <= highest + 1)
    new = np.where(is_next, 1, FEW / np.maximum(numbers, ENOUGH)) * (sizes == 0)
    mates = with_it[np.argsort(-with_it.sum(axis=1))[: SAMPLE // 6]]
    spread = (sizes + (sizes > 0) / np.maximum(highest, 2)) / 2
    among = _LOYALTY[:, None, None] * mates + (1 - _LOYALTY[:, None, None]) * spread
    chances = (1 - _ALONE[:, None, None, None]) * among + _ALONE[:, None, None, None] * new
    logs = np.log(chances).sum(axis=-1)
    as_a_card = np.logaddexp.reduce(logs.ravel()) - np.log(logs[..., 0].size * len(others))

    earlier, values = np.tril(line[:, None] == line, -1).sum(axis=1), np.ptp([*numbers, 1]) + 1
    as_a_fact = np.log((earlier + 2) / (np.arange(len(line)) + 2 * values)).sum()
    order = _IN_ORDER * (without & ~within).sum() * (without.mean() > MOST)
    return float(as_a_fact - as_a_card + order)


def _count_up(numbers: Array) -> Array:
    """For each column, whether its pile numbers first appear as 1, 2, 3."""
    steps = np.diff(np.maximum.accumulate(np.maximum(numbers, 0)), axis=0, prepend=0)
    return np.asarray((steps <= 1).all(axis=0) & steps.any(axis=0))
