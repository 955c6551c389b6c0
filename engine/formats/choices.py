"""What the user can choose about an import, and what an import has to tell them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from engine.model.errors import PilewiseError

ROLES = {
    "participant": "Participant",
    "card": "Card",
    "pile": "Pile",
    "card number": "Card number",
    "pile number": "Pile number",
    "position": "Position in the pile",
    "standard label": "Standardised label",
    "mark": "In the pile or not",
    "round": "Condition or round",
    "variant": "Variant, with its own people",
    "start": "Start time",
    "end": "End time",
    "status": "Completed or not",
    "attribute": "Detail (attribute)",
    "ignore": "Not imported",
}
# The options about the table's shape that are on or off, and what each value means.
SWITCHES = {
    "header": {True: "The first row is headings", False: "The first row is data"},
    "ids": {True: "The first column is IDs", False: "The first column is piles"},
    "pile_labels": {True: "A pile starts with its label", False: "A pile starts with a card"},
    "turned": {True: "Each column is a pile", False: "Each row is a pile"},
    "blocks": {True: "Each block of rows is a participant", False: "It is all one table"},
}
ORIENTATIONS = {"cards": "Each row is a card", "participants": "Each row is a participant"}
_ON_A_SHEET = re.compile(r"(.+)!(\d+)", re.DOTALL)
Roles = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class ImportOptions:
    """Whatever is None or empty is worked out from the file."""

    layout: str | None = None  # a key of LAYOUTS
    sheet: str | None = None  # its name, or its number from 1; or several, with slashes between
    rows: str | None = None  # a key of ORIENTATIONS
    header: bool | None = None
    ids: bool | None = None  # whether a grid's first column names its rows
    pile_labels: bool | None = None  # whether a row of cards starts with its pile's label
    column: Roles = ()  # a heading or a number from 1, and a key of ROLES
    row: Roles = ()  # a grid's row from 1, and pile, attribute or ignore
    turned: bool | None = None  # whether each pile is a column, where the layout has it in a row
    blocks: bool | None = None  # whether each participant has a block of rows
    rare_cards: bool | None = None  # whether names that few sorts mention are cards
    slips: bool | None = None  # whether names that are nearly another are typing mistakes
    odd_sorts: bool | None = None  # whether those called like a key or a test are sorts
    runs_on: bool | None = None  # whether some rows continue the pile above them
    commas_in_names: bool | None = None  # whether names that always follow each other are one
    same_people: bool | None = None  # whether one ID on several sheets is one person
    one_by_one: bool = False  # ask about each doubtful row, column or label by itself
    question: str | None = None  # of a survey, such as Q3
    encoding: str | None = None
    separator: str | None = None  # a key of SEPARATORS
    pile_end: str | None = None  # in a line for each sort; a key of MARKS
    unrecorded: tuple[str, ...] = ()  # further cell texts that are no pile, such as 0
    as_pile: tuple[str, ...] = ()  # cell texts that are a pile after all, such as NA
    alone: tuple[str, ...] = ()  # labels under which each card is a pile of its own
    exact_labels: bool = False  # “Fruit” and “fruit” are two piles
    keep_abandoned: bool = False
    personal: bool = False  # import attributes such as names and e-mail addresses too
    twice: str = "unrecorded"  # for a card in two piles; or "first", or "last"
    settled: tuple[tuple[str, str, int], ...] = ()  # participant, card, which pile (-1: none)
    attributes: tuple[Path, ...] = ()  # further tables, about the cards or the participants

    @property
    def reshapes(self) -> bool:
        """Whether the user has said anything about the table's shape."""
        switches = any(getattr(self, name) is not None for name in SWITCHES)
        return bool(switches or self.layout or self.rows or self.column or self.row)

    @property
    def is_a_table(self) -> bool:
        """Whether the user has said something that rules out typed notes."""
        return bool(self.separator or self.blocks or self.layout not in (None, "piles"))

    def of_sheet(self, title: str) -> "ImportOptions":
        """A column or a row such as “Day 2!5” is of that sheet alone."""

        def own(roles: Roles) -> Roles:
            places = ((_ON_A_SHEET.fullmatch(place), place, role) for place, role in roles)
            return tuple(
                (on[2] if on else place, role)
                for on, place, role in places
                if not on or on[1].casefold() == title.casefold()
            )

        return replace(self, column=own(self.column), row=own(self.row)) if title else self

    def roles(self, headings: Sequence[str], columns: Sequence[int]) -> dict[int, str]:
        """The roles that were given, by position among `columns`, the file's own from 0."""
        places = {heading.casefold(): n for n, heading in enumerate(headings) if heading}
        places |= {str(column + 1): n for n, column in enumerate(columns) if column >= 0}
        for name, _ in self.column:
            if name.casefold() not in places:
                raise PilewiseError(f"The table has no column “{name}”, or it is empty.")
        return {places[name.casefold()]: role for name, role in self.column}


@dataclass(frozen=True)
class Finding:
    """Something that the user should know about a table. Rows and columns count from 0."""

    text: str
    row: int | None = None
    column: int | None = None
    twice: tuple[str, str] | None = None  # the participant, and their card that is in two piles
    piles: tuple[str, ...] = ()  # those piles
    sheet: str = ""  # if several are read

    @property
    def place(self) -> str:
        parts = (("row", self.row), ("column", self.column))
        cell = ", ".join(f"{noun} {n + 1}" for noun, n in parts if n is not None)
        return ", ".join(filter(None, (self.sheet, cell))) if self.sheet else cell.capitalize()

    def __str__(self) -> str:
        return f"{self.place}: {self.text}" if self.place else self.text


class Answer(NamedTuple):
    words: str
    option: str  # a field of ImportOptions
    value: Any  # a tuple is added to what the field has

    def applied(self, options: ImportOptions = ImportOptions()) -> ImportOptions:
        is_added = isinstance(self.value, tuple)
        value = getattr(options, self.option) + self.value if is_added else self.value
        return replace(options, **{self.option: value})

    def on_sheet(self, title: str) -> "Answer":
        if self.option not in ("column", "row"):
            return self
        return self._replace(value=tuple((f"{title}!{n}", role) for n, role in self.value))


def answers(option: str, words: Mapping[Any, str]) -> list[Answer]:
    """One for each value of an option."""
    return [Answer(text, option, value) for value, text in words.items()]


class Ambiguous(PilewiseError):
    """The file can be read in several ways. `findings` are the cells that the question is about."""

    def __init__(
        self,
        question: str,
        answers: Iterable[Answer],
        findings: Iterable[Finding] = (),
        sheet: str = "",  # that they are on, if several are read
    ) -> None:
        super().__init__(question)
        self.sheet = sheet
        self.question, self.answers, self.findings = question, tuple(answers), tuple(findings)
