"""Where a grid's piles begin and end.

A fact in small numbers, such as years of school, has the form of a card. But details stand
together at the ends, have names of another kind, and do not keep the company of any card.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial

import numpy as np

from engine.formats.cells import form_of, is_literal, is_missing_code, is_number, pile_number
from engine.formats.guessing.frame import ENOUGH
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import SAMPLE, Sheet, evenly
from engine.model.ids import stem
from engine.model.piles import Array

# In rough log odds that a line is a detail:
_AT_AN_END, _BESIDE_A_DETAIL, _BEYOND_A_DETAIL = -3.5, -1.0, 10.0
_ODD_NAME = 3.0
_ODD_NAME_OF_A_SORT = 6.0  # people are named alike more surely than cards are
_SPARSE, _OWN_WORDS = 2.0, 2.0  # as a column of notes has
_LIKE_A_CARD = -4.0  # the most that cells can say for a card
_IN_ORDER = 2.0  # for each sort whose numbers count up without it, and not with it
_FEWEST_SORTS = 7  # for cells to tell
_MOST_DETAILS = 20  # at one end
_LOYALTY = np.array([0.0, 0.3, 0.6, 0.8, 0.95])  # how often a card may be with its closest mate
_ALONE = np.array([0.03, 0.3])  # and how often in a pile of its own
_TRAITS = (
    lambda name: name[:1].isupper(),
    lambda name: name.isupper(),
    lambda name: name.endswith("?"),
    lambda name: " " in name,
    lambda name: bool(re.search(r"\d", name)),
    lambda name: bool(re.search(r"[(_.]", name)),
    lambda name: re.sub(r"[^\W\d]+$", "", stem(name))[:12] if re.search(r"[\d_.\[]", name) else "",
)


def doubtful_ends(
    table: Sheet, lines: Array, names: list[str], details: Collection[int], are_cards: bool
) -> Iterator[int]:
    """The lines, besides these details, that may be details too."""
    data = [n for n in range(len(lines)) if n not in details]
    if len(data) < 3:
        return
    sample = evenly(lines.T, SAMPLE // 2).T
    middle = evenly(np.array(data[len(data) // 4 : len(data) - len(data) // 4]), SAMPLE // 3)
    series, count = Counter(stem(names[n]) for n in evenly(np.array(data), SAMPLE)).most_common(1)[
        0
    ]
    is_series = "0" in series and count > max(1, HALF * min(len(data), SAMPLE))
    are_at_the_ends = not any(middle[0] < k < middle[-1] for k in details)
    for inwards, step in ((data, 1), (data[::-1], -1)):
        is_beside = inwards[0] - step in details
        for place, n in enumerate(inwards[: min(_MOST_DETAILS, len(data) // 2)]):
            if (is_series and stem(names[n]) == series) or is_literal(names[n]):
                break
            odd = is_series or _is_odd(names[n], [names[k] for k in middle if k != n])
            odds = _BESIDE_A_DETAIL if is_beside else _AT_AN_END
            odds += odd * (_ODD_NAME if are_cards else _ODD_NAME_OF_A_SORT)
            odds += _BEYOND_A_DETAIL * (not names[n] and all(names[k] for k in middle))
            is_sparse = (lines[n] != 0).mean() < HALF * (sample[middle] != 0).mean()
            odds += _SPARSE * is_sparse
            inner = range(n + step, inwards[min(place + ENOUGH, len(data) // 2)], step)
            odds += _BEYOND_A_DETAIL * (are_at_the_ends and any(k in details for k in inner))
            if are_cards:
                rest = sample[np.array(sorted(inwards[place + 1 :]))]
                unlike = _unlike_a_card(table, sample[n], rest, step > 0)
                if odds == _AT_AN_END and odds + unlike > 0:  # with little agreement, all seem so
                    unlike -= _most_unlike(table, sample, data, middle)
                odds += max(_LIKE_A_CARD, unlike)
            elif is_sparse and not np.isin(lines[n], table.distinct(lines[middle])).any():
                odds += _OWN_WORDS
            if not are_cards and _is_in_runs(lines[n]):  # the cards may be listed by it
                odds += _ODD_NAME_OF_A_SORT * (
                    np.mean([*map(_is_in_runs, lines[middle])]) < FEW / 2
                )
            if odds <= 0:
                break
            is_beside = True
            yield n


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


def _most_unlike(table: Sheet, lines: Array, data: list[int], middle: Array) -> float:
    others = (lines[[k for k in data if k != n]] for n in middle)
    return max(0, *map(partial(_unlike_a_card, table, is_first=False), lines[middle], others))


def _unlike_a_card(table: Sheet, line: Array, others: Array, is_first: bool) -> float:
    """The log of how much likelier its cells are as a fact about people than as a card's piles.

    A fact has a few values, whatever each person's piles are. A card is in one of their piles,
    and mostly with the same mate.
    """
    known = table.each(lambda cell: bool(form_of(cell)) and not is_missing_code(cell), line)
    line, others = line[known & others.any(axis=0)], others[:, known & others.any(axis=0)]
    with_it = others == line
    sizes = with_it.sum(axis=0) / np.count_nonzero(others, axis=0)
    if len(line) < _FEWEST_SORTS or table.share(is_number, line) < MOST:  # words tell by themselves
        is_foreign = table.share(is_number, line) < MOST and not np.isin(line, others).any()
        return _OWN_WORDS if is_foreign or not len(line) else _LIKE_A_CARD * np.mean(sizes > 0)
    numbers, theirs = (table.each(pile_number, cells, np.int32) for cells in (line, others))
    theirs[table.each(is_missing_code, others) & (theirs > len(others))] = 0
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
    whole = np.vstack([numbers, theirs] if is_first else [theirs, numbers])
    without, within = (_count_up(cells).sum() for cells in (theirs, whole))
    if within > MOST * len(line) and is_first:
        return _LIKE_A_CARD
    order = _IN_ORDER * (without - within) * (without > MOST * len(line))
    return float(as_a_fact - as_a_card + order)


def _count_up(numbers: Array) -> Array:
    """For each column, whether its pile numbers first appear as 1, 2, 3."""
    steps = np.diff(np.maximum.accumulate(np.maximum(numbers, 0)), axis=0, prepend=0)
    return np.asarray((steps <= 1).all(axis=0) & steps.any(axis=0))
