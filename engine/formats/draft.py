"""What every layout makes of a sheet: a list of placements, each with its place in the file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.formats.cells import spelling, unescape
from engine.formats.choices import Finding
from engine.formats.headings import holds_contacts, is_private, says_abandoned
from engine.formats.sheet import Sheet, kinds, numbered
from engine.model.piles import Array

Attributes = dict[str, list[str]]  # by heading, a cell for each card or participant
SURE = 100.0  # the confidence of a table whose headings say what it is


@dataclass
class Draft:
    sheet: Sheet
    cards: list[str]
    people: list[str]
    # One entry for each placement:
    card: Array
    person: Array
    label: Array  # a cell of the sheet
    place: Callable[[int], tuple[int, int]]  # row and column in the file
    pile: Array | None = None  # where the file tells piles apart by more than labels; 0 for none
    # One entry for each of `people`, where some of them are one person in several conditions:
    owners: list[str] = field(default_factory=list)
    conditions: list[str] = field(default_factory=list)

    confidence: float = SURE  # that this sheet holds the sorts
    clean: bool = False  # Pilewise's own table
    rows: str | None = None  # a grid's orientation
    header_row: int | None = None
    roles: dict[int, str] = field(default_factory=dict)  # by the file's column
    details: list[str] = field(default_factory=list)  # of the reading, for the user
    findings: list[Finding] = field(default_factory=list)
    abandoned: set[int] = field(default_factory=set)
    card_attributes: Attributes = field(default_factory=dict)
    person_attributes: Attributes = field(default_factory=dict)

    def add_attribute(
        self, of_people: bool, heading: str, cells: list[str], asked: bool = False
    ) -> bool:
        """Takes a column in, unless it could tell who someone is and nobody asked for it."""
        if of_people and not asked and is_private(heading, cells):
            return False
        attributes = self.person_attributes if of_people else self.card_attributes
        attributes[unescape(heading)] = list(map(unescape, cells))
        return True

    def add_status(self, cells: Sequence[str]) -> None:
        self.abandoned |= {n for n, cell in enumerate(cells) if says_abandoned(cell)}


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


def report_rare_cards(draft: Draft) -> None:
    """Where the deck is whatever the table mentions, a misspelt card joins it."""
    counts = np.bincount(draft.card)
    if np.median(counts) >= max(3, 0.8 * len(draft.people)):
        for card in np.flatnonzero(counts == 1)[:50]:
            text = f"Card {draft.cards[card]} is in only one sort. Is it misspelt?"
            draft.findings.append(Finding(text, *draft.place(int((draft.card == card).argmax()))))


def without_addresses(people: list[str], findings: list[Finding]) -> list[str]:
    if not holds_contacts(people):
        return people
    findings.append(Finding("The participants' addresses are replaced by P1, P2 and so on."))
    return codes("P", len(people))


def repeat_share(*columns: Array) -> float:
    """How many rows of these columns repeat an earlier one, from 0 to 1."""
    return 1 - kinds(*columns) / max(1, len(columns[0]))


def codes(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number}" for number in range(1, count + 1)]
