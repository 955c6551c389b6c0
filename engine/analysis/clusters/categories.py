"""Where each card went, by the labels of the piles: the main result of a closed sort."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from engine.analysis.centred import indicators_of
from engine.analysis.chance import against_chance
from engine.analysis.clusters.pile_labels import Label, label_members, pile_labels
from engine.analysis.verdict import Verdict
from engine.model.errors import NotEnoughData, TooLarge
from engine.model.piles import Array, Piles, remembered
from engine.model.settings import Options, options_of
from engine.model.study import Merges, Study
from engine.model.tables import Table, make_table
from engine.model.text import counted, plain, quoted

MOST_CELLS = 30_000_000
NO_LABELS = "These piles have no labels, so there are no categories to count."
ONLY_NUMBERS = (
    "These piles have numbers and no names. One person's pile 2 is usually not another's, so "
    "they are counted as categories only if you say that they are."
)
AGREEMENT = (
    "Agreement is 100% if everyone who used a category put the same cards in it. "
    "A category with one user has none."
)


@dataclass(frozen=True)
class CategoryOptions(Options):
    key: ClassVar[str] = "categories"
    percentages: bool = True
    numbered: bool = False  # whether labels such as 2 or “Group 2” mean the same for everyone


@dataclass(frozen=True, eq=False)
class Categories:
    """The categories are in the order in which they are shown. The cards are in the deck's."""

    cards: tuple[str, ...]
    labels: list[Label]
    counts: Array  # cards by categories
    recorded: Array  # per card, how many sorts have it
    users: list[list[str]]  # per category, the sorts that have it
    people: Array  # per category, how many have it
    agreement: Array  # per category; NaN for one that nobody used
    tops: Array  # per card, the category that it went to most often
    order: Array  # of the cards, in which popular placements form blocks
    chance: Verdict

    @cached_property
    def names(self) -> list[str]:
        return [label.text for label in self.labels]

    @cached_property
    def shares(self) -> Array:
        return self.counts / np.maximum(1, self.recorded)[:, None]

    @property
    def verdict(self) -> Verdict:
        used = f"People used {counted(int(self.counts.any(axis=0).sum()), 'category')}"
        if alone := int((self.people == 1).sum()):
            used += f", {alone:,} of them only once"
        if not self.chance.is_clear:
            return Verdict("none", f"{used}. {self.chance.text}")
        if settled := int((self.shares.max(axis=1) > 0.5).sum()):
            cards = f"{settled:,} of {counted(len(self.cards), 'card')}"
            return Verdict("clear", f"{used}. For {cards}, most people chose the same one.")
        return Verdict("none", f"{used}. For no card did most people choose the same one.")

    def places_of(self, row: int, most: int = 8) -> str:
        """Where one card went, the commonest first."""
        return _commonest(self.names, self.counts[row], most)

    def cards_of(self, column: int, most: int = 12) -> str:
        return _commonest(self.cards, self.counts[:, column], most)

    def cards_under(self, name: str) -> list[str]:
        """The commonest first."""
        counts = self.counts[:, self.names.index(name)]
        return [self.cards[row] for row in np.argsort(-counts, kind="stable") if counts[row]]

    def overlap(self, first: str, second: str) -> str:
        one, other = set(self.cards_under(first)), set(self.cards_under(second))
        return (
            f"{quoted(first)} has {counted(len(one), 'card')} and {quoted(second)} has "
            f"{len(other):,}, with {len(one & other):,} in common."
        )

    def table(self, percentages: bool = False) -> Table:
        values = (100 * self.shares if percentages else self.counts)[self.order]
        table = make_table(dict(zip(self.names, values.T, strict=True)))
        table.insert(0, "card", [self.cards[row] for row in self.order], allow_duplicates=True)
        return table

    def card_table(self) -> Table:
        tops, names = self.tops, self.names
        placed = self.counts.any(axis=1)
        table = make_table(
            {
                "card": self.cards,
                "most often in": np.where(placed, np.array(names, object)[tops], ""),
                "% of sorts": 100 * self.shares.max(axis=1),
                "categories": np.count_nonzero(self.counts, axis=1),
                "where it went": [
                    self.places_of(row, len(names)) for row in range(len(self.cards))
                ],
            }
        )
        return table.iloc[self.order]

    def category_table(self) -> Table:
        """The most used first."""
        users = self.people
        table = make_table(
            {
                "category": self.names,
                "used by": users,
                "cards": np.count_nonzero(self.counts, axis=0),
                "% agreement": np.where(users > 1, 100 * self.agreement, np.nan),
                "its cards": [self.cards_of(k, len(self.cards)) for k in range(len(users))],
                "its users": [", ".join(own) for own in self.users],
            }
        )
        return table.iloc[np.argsort(-users, kind="stable")]


def categories_of(study: Study, piles: Piles) -> Categories:
    """By the study's merged labels and options, and with the categories of a closed sort."""
    offered = study.procedure.categories if study.procedure else ()
    numbered = options_of(study, CategoryOptions).numbered or bool(offered)
    return categories(piles, study.merged_labels, numbered, offered)


@remembered
def categories(
    piles: Piles, merges: Merges = (), numbered: bool = False, offered: tuple[str, ...] = ()
) -> Categories:
    """A category that was `offered` is listed even if nobody used it."""
    piles.require(cards=1)
    if not (labels := pile_labels(piles, merges, numbered)):
        raise NotEnoughData(ONLY_NUMBERS if any(map(any, piles.labels)) else NO_LABELS)
    if len(labels) * piles.n > MOST_CELLS:
        raise TooLarge(f"The cards times the categories may be at most {MOST_CELLS:,}.")
    known = {plain(text) for label in labels for text in (label.text, *label.spellings)}
    unused = (Label(name, (), np.zeros(0, int), 0) for name in offered if plain(name) not in known)
    labels = [*labels, *unused]
    x = indicators_of(piles)
    members = label_members(labels, len(x.owners))
    counts = (members @ x.by_pile).toarray().T.astype(np.int32)
    users = [np.unique(x.owners[label.piles]) for label in labels]
    # With gaps, nobody can be expected to place a card that they did not have.
    chances = [piles.recorded[counts[:, k] > 0][:, own].sum() for k, own in enumerate(users)]
    agreement = counts.sum(axis=0) / np.where(chances, chances, np.nan)
    recorded = piles.recorded.sum(axis=1)
    columns, rows = _in_blocks(counts, recorded)
    return Categories(
        piles.cards,
        [labels[k] for k in columns],
        counts[:, columns],
        recorded,
        [[piles.participants[j] for j in users[k]] for k in columns],
        np.array([len(np.unique(piles.persons[users[k]])) for k in columns]),
        agreement[columns],
        columns.argsort()[counts.argmax(axis=1)],
        rows,
        against_chance(piles),
    )


def _in_blocks(counts: Array, recorded: Array) -> tuple[Array, Array]:
    """The categories that lead for most cards first, and the cards by the category that leads."""
    placed, tops = counts.any(axis=1), counts.argmax(axis=1)
    leads = np.bincount(tops[placed], minlength=counts.shape[1])
    columns = np.lexsort([-counts.sum(axis=0), -leads])
    share = counts.max(axis=1) / np.maximum(1, recorded)
    return columns, np.lexsort([-share, columns.argsort()[tops], ~placed])


def _commonest(names: Sequence[str], counts: Array, most: int) -> str:
    used = np.flatnonzero(counts)
    first = used[np.argsort(-counts[used], kind="stable")[:most]]
    more = f" and {len(used) - most:,} more" if len(used) > most else ""
    return ", ".join(f"{names[place]} ({counts[place]})" for place in first) + more
