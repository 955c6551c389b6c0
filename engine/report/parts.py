"""What a section of the report is made of, and what it is given to work with."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from engine.analysis.findings import Finding
from engine.analysis.scope import Scope, scope_of
from engine.figures.pictures import Picture
from engine.model.piles import Piles
from engine.model.progress import Progress, no_progress, stage
from engine.model.settings import Options, SomeOptions, options_of
from engine.model.study import Study
from engine.model.tables import Table


@dataclass(frozen=True)
class Text:
    text: str
    style: str = ""  # or "note", or "heading"


@dataclass(frozen=True)
class Figure:
    caption: str
    picture: Callable[[], Picture]  # not called when only the tables are wanted


@dataclass(frozen=True)
class Listing:
    name: str  # unique, and short enough for a sheet
    table: Table
    caption: str = ""  # without one, the table is only for the workbook
    rows: int = 15  # the most that the document shows
    card_columns: int = 0  # how many of the first columns name a card, which may get its photo


@dataclass(frozen=True)
class Method:
    """Sentences for the methods, and what they cite."""

    text: str
    sources: tuple[str, ...] = ()


Part = Finding | Text | Figure | Listing | Method


@dataclass
class Job:
    study: Study
    whole: Piles  # all that the study has in use
    sections: Sequence[str]
    tables_only: bool
    photos: bool = False
    progress: Progress = no_progress  # of the present section
    settings: dict[str, Options] = field(default_factory=dict)

    @property
    def scope(self) -> Scope:
        return scope_of(self.whole)

    @property
    def piles(self) -> Piles:
        return self.scope.piles

    @property
    def most_cards(self) -> int:
        """In a picture of piles, so that it fits a page."""
        return 200 if self.photos or max(map(len, self.piles.cards)) < 30 else 100

    def options(self, kind: type[SomeOptions]) -> SomeOptions:
        """Whatever a section asks for here is listed under Settings."""
        options = self.settings[kind.key] = options_of(self.study, kind)
        return options

    def step(self, start: float, end: float) -> Progress:
        return stage(self.progress, start, end)


def notes(lines: Iterable[str]) -> Iterator[Text]:
    return (Text(line, "note") for line in lines)
