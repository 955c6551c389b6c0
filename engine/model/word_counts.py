"""A table of how often each word described each card, as sensory workbooks keep on a side sheet."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.model.ids import IdFinder
from engine.model.piles import Array
from engine.model.study import Study
from engine.model.text import counted, listed
from engine.model.values import as_numbers

Rows = Sequence[Sequence[str]]
FEWEST_WORDS, LEAST_ZEROS = 4, 0.2  # of a table whose name does not say what it is
_SAYS_WORDS = re.compile(r"word(?!ing)|vocab|descript[oe]u?r|\bterms\b|frequenc", re.IGNORECASE)


def named_for_words(title: str) -> bool:
    return bool(_SAYS_WORDS.search(title))


def with_word_counts(study: Study, rows: Rows, expected: bool) -> tuple[Study, str] | None:
    """With a sentence on what was read, or None if the table holds no counts for these cards.

    The cards may be its rows or its columns. Unless it is `expected`, it must also look like
    counts, and not like ratings or ticks.
    """
    finder = IdFinder(list(study.card))
    for given in (rows, list(zip(*rows, strict=True))):
        table = _from_the_corner(given, finder)
        cards = [finder.find(row[0]) for row in table[1:]]
        known = [row for card, row in zip(cards, table[1:], strict=True) if card]
        ids = list(filter(None, cards))
        if len(set(ids)) < len(ids) or 2 * len(ids) <= min(len(cards), len(study.cards)):
            continue
        words, counts = _columns_of_counts(table[0], known, expected)
        are_cards = 2 * sum(bool(finder.find(word)) for word in words) > len(words)
        if words and not are_cards and (expected or _look_like_counts(counts)):
            return _described(study, ids, words, counts)
    return None


def _from_the_corner(table: Rows, finder: IdFinder) -> Rows:
    """With the cards' column first, and without any row above the words."""
    found = [sum(bool(finder.find(row[n])) for row in table[:50]) for n in range(len(table[0]))]
    # Counts can pass for the IDs of numbered cards, but they come again.
    distinct = [len({row[n] for row in table[:50]}) for n in range(len(found))]
    key = max(range(len(found)), key=lambda n: min(found[n], distinct[n] - 1))
    table = [[row[key], *row[:key], *row[key + 1 :]] for row in table]
    is_headed_twice = len(table) > 2 and not any(map(_is_a_number, table[1][1:]))
    return table[1:] if is_headed_twice and not finder.find(table[1][0]) else table


def _is_a_number(cell: str) -> bool:
    return cell[:1].isdecimal()


def _columns_of_counts(
    header: Sequence[str], rows: Rows, expected: bool
) -> tuple[list[str], Array]:
    """No words if a column mixes numbers and text. A column that sums the others is left out."""
    places = [place for place, word in enumerate(header) if place and word]
    if expected:  # remarks may stand beside the counts
        places = [place for place in places if any(_is_a_number(row[place]) for row in rows)]
    numbers = as_numbers([row[place] for row in rows for place in places])
    if not places or numbers is None or (numbers < 0).any():
        return [], np.zeros((0, 0))
    counts = np.nan_to_num(numbers).reshape(len(rows), -1)
    kept = ~np.isclose(2 * counts, counts.sum(axis=1)[:, None]).all(axis=0) | (len(places) < 3)
    return [header[place] for place in np.array(places)[kept]], counts[:, kept]


def _look_like_counts(counts: Array) -> bool:
    is_sparse = counts.shape[1] >= FEWEST_WORDS and (counts == 0).mean() >= LEAST_ZEROS
    # An attribute may be coded 0 and 1, but in a table of counts most columns go higher.
    return bool(is_sparse and not (counts % 1).any() and np.median(counts.max(axis=0)) > 2)


def _described(study: Study, ids: list[str], words: list[str], counts: Array) -> tuple[Study, str]:
    given: dict[str, dict[str, float]] = {name: {} for name in ids}
    for row, column in zip(*counts.nonzero(), strict=True):
        own = given[ids[row]]
        own[words[column]] = own.get(words[column], 0) + float(counts[row, column])
    cards = tuple(replace(card, words=given.get(card.id, {})) for card in study.cards)
    sentence = f"the counts of {counted(len(words), 'word')} ({listed(words)}), for the map."
    if missing := [name for name in study.card if name not in given]:
        sentence += f" There are none for {listed(missing)}."
    return replace(study, cards=cards), sentence
