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
    for table in (rows, list(zip(*rows, strict=True))):
        cards = [finder.find(row[0]) for row in table[1:]]
        known = [row for card, row in zip(cards, table[1:], strict=True) if card]
        ids = list(filter(None, cards))
        if len(set(ids)) < len(ids) or 2 * len(ids) <= min(len(cards), len(study.cards)):
            continue
        words, counts = _columns_of_counts(table[0], known)
        are_cards = 2 * sum(bool(finder.find(word)) for word in words) > len(words)
        if words and not are_cards and (expected or _look_like_counts(counts)):
            return _described(study, ids, words, counts)
    return None


def _columns_of_counts(header: Sequence[str], rows: Rows) -> tuple[list[str], Array]:
    """No words if any column holds something else. A column that sums the others is left out."""
    places = [place for place, word in enumerate(header) if place and word]
    numbers = as_numbers([row[place] for row in rows for place in places])
    if numbers is None or (numbers < 0).any():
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
