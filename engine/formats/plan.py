"""A plan says all that there is to decide about a table, so that reading it decides nothing."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.formats.arrangement import Arrangement


class Column(NamedTuple):
    role: str  # a key of ROLES
    heading: str = ""
    named_once: bool = False  # an empty cell repeats the one above it
    # What its heading says about every placement in it:
    participant: str = ""
    condition: str = ""
    card: str = ""
    pile: str = ""


@dataclass(frozen=True)
class Plan:
    """Rows and columns count from 0 in the arranged table."""

    layout: str  # a key of LAYOUTS
    holds: str  # the role of the columns whose cells are placements: pile, card or mark
    columns: tuple[Column, ...]
    header: int | None = None
    skipped: frozenset[int] = frozenset()  # rows that are no part of the table
    details: tuple[tuple[int, str], ...] = ()  # rows about the columns, with their roles
    rows: str | None = None  # a key of ORIENTATIONS, if each row is one card or one sort
    between_cards: str = ""  # the pattern that parts the cards within a cell
    lists_people: bool = False  # “card” and “participant” change places, as its lists are of people
    padding: str = ""  # a text that fills short rows of cards
    questions: tuple[tuple[str, str], ...] = ()  # a survey's, with their wording; the sort first
    clean: bool = False  # in the form of Pilewise's own table
    arrangement: Arrangement = Arrangement()

    @property
    def other_rows(self) -> frozenset[int]:
        """Those that hold no placements."""
        return self.skipped.union(dict(self.details), [] if self.header is None else [self.header])

    @property
    def roles(self) -> list[str]:
        """Of each column, as the user would name them."""
        swaps = {"card": "participant", "participant": "card"} if self.lists_people else {}
        return [swaps.get(column.role, column.role) for column in self.columns]

    def having(self, *roles: str) -> list[int]:
        return [n for n, column in enumerate(self.columns) if column.role in roles]
