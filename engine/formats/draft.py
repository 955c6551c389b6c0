"""What a plan makes of a sheet: a list of placements, each with its place in the file."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from engine.formats.cells import is_numbering, spelling
from engine.formats.choices import Finding
from engine.formats.sheet import Sheet, numbered
from engine.model.piles import Array

_MOST_PLACES = 100
Attributes = dict[str, list[str]]  # by heading, a cell for each card or each sort


@dataclass
class Draft:
    sheet: Sheet
    cards: list[str]
    people: list[str]  # the ID of each sort's participant
    conditions: list[str]  # of each sort
    # One entry for each placement:
    card: Array
    person: Array  # its sort
    label: Array  # a cell of the sheet
    pile: Array | None  # where the file tells piles apart by more than labels; 0 for none
    place: Callable[[int], tuple[int | None, int | None]]  # row and column in the file

    findings: list[Finding]
    clean: bool = False  # in the form of Pilewise's own table
    remarks: str = ""  # some of the rows that were skipped
    is_own: bool = False  # Pilewise wrote it, so it is read as it stands
    variants: bool = False  # one ID in two conditions is two people
    pile_numbers: Array | None = None  # cells, where they stand beside the labels
    abandoned: set[int] = field(default_factory=set)
    card_attributes: Attributes = field(default_factory=dict)
    person_attributes: Attributes = field(default_factory=dict)
    merged_labels: dict[str, str] = field(default_factory=dict)
    columns: dict[str, int] = field(default_factory=dict)  # the file's, for "card" and "person"

    @property
    def pile_key(self) -> Array:
        """For each placement, what tells its pile from the others of that sort."""
        return self.label if self.pile is None else self.pile

    def tally(self) -> tuple[Array, int]:
        """How many placements each card has, and how many sorts have any."""
        return np.bincount(self.card), int(np.count_nonzero(np.bincount(self.person)))

    def piles(self) -> list[list[str]]:
        """Everyone's, in an order by which two readings can be compared."""
        piles, key = defaultdict(list), self.pile_key
        for n in np.flatnonzero(key):
            piles[self.person[n], key[n]].append(self.cards[self.card[n]])
        return sorted(map(sorted, piles.values()))

    def place_of(self, part: str, n: int) -> tuple[int | None, int | None]:
        """Of a placement's card, person or label, which may each have a column."""
        row, column = self.place(n)
        return row, self.columns.get(part, column)

    def is_numbered(self, placements: Array) -> Array:
        """Whether their piles have a number, as a label or beside it."""
        labels = self.sheet.each(is_numbering, self.label[placements])
        if self.pile_numbers is None:
            return labels
        return labels | self.sheet.each(is_numbering, self.pile_numbers[placements])

    def grid(self, most: int, values: Array | None = None) -> Array:
        """The labels of the first sorts, or other `values`, with a row for each card."""
        some = np.flatnonzero(self.person < most)
        cells = np.zeros((len(self.cards), min(most, len(self.people))), np.int32)
        cells[self.card[some], self.person[some]] = (self.label if values is None else values)[some]
        return cells

    def findings_at(self, placements: Array, text: str, part: str = "label") -> list[Finding]:
        """One for each of these placements, which names its participant."""
        found = np.flatnonzero(placements)
        findings = [
            Finding(f"{self.people[self.person[n]]} has {text}.", *self.place_of(part, n))
            for n in found[:_MOST_PLACES].tolist()
        ]
        more = len(found) - len(findings)
        return [*findings, Finding(f"And {more:,} more of that kind.")] if more else findings

    def swapped(self) -> "Draft":
        """With the cards as participants, and the other way round. Piles go by their labels."""
        return replace(
            self,
            cards=self.people,
            card=self.person,
            card_attributes=self.person_attributes,
            people=self.cards,
            person=self.card,
            person_attributes=self.card_attributes,
            conditions=[""] * len(self.cards),
            abandoned=set(),
            pile=None,
        )

    def taking(self, source: Array) -> "Draft":
        """With these placements, of which one may come twice."""
        return replace(
            self,
            card=self.card[source],
            person=self.person[source],
            label=self.label[source],
            pile=None if self.pile is None else self.pile[source],
            pile_numbers=None if self.pile_numbers is None else self.pile_numbers[source],
            place=lambda n: self.place(source[n]),
        )

    def only(self, kept: Array) -> "Draft":
        """With these placements, and no cards and sorts but theirs."""
        rows, card = np.unique(self.card[kept], return_inverse=True)
        sorts, person = np.unique(self.person[kept], return_inverse=True)
        return replace(
            self.taking(kept),
            cards=[self.cards[row] for row in rows],
            card=card,
            card_attributes={k: [v[row] for row in rows] for k, v in self.card_attributes.items()},
            people=[self.people[n] for n in sorts],
            person=person,
            person_attributes={k: [v[n] for n in sorts] for k, v in self.person_attributes.items()},
            conditions=[self.conditions[n] for n in sorts],
            abandoned={n for n, old in enumerate(sorts.tolist()) if old in self.abandoned},
        )


def identify(
    sheet: Sheet, cells: Array, other: Array, findings: list[Finding]
) -> tuple[Array, Array]:
    """Number the cards or the participants in `cells`, as `numbered` does.

    “apple” is a slip for “Apple”, unless both go with the same value of `other`.
    """
    index, first = numbered(cells)
    names = sheet.text(cells[first])
    alike: dict[str, list[int]] = {}
    for n, name in enumerate(names):
        alike.setdefault(spelling(name), []).append(n)
    if len(alike) == len(names):
        return index, first
    # The commonest spelling names the whole group.
    counts, group = np.bincount(index), np.arange(len(names))
    for members in alike.values():
        group[members] = max(members, key=counts.__getitem__)
    pairs = numbered(index, other)[1]
    together, where = numbered(group[index[pairs]], other[pairs])
    told_apart = group[index[pairs[where[np.bincount(together) > 1]]]]
    group = np.where(np.isin(group, told_apart), np.arange(len(names)), group)
    for n in np.flatnonzero(group != np.arange(len(names))).tolist():
        if not spelling(names[n]).isdecimal():
            findings.append(Finding(f"“{names[n]}” is read as “{names[group[n]]}”."))
    merged, start = numbered(group[index])
    return merged, first[group[index[start]]]


def codes(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number}" for number in range(1, count + 1)]
