"""An import that is still being decided: the table as it is read, and what would come of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from engine.formats.choices import Ambiguous, Finding, ImportOptions
from engine.formats.guessing.sheets import sheet_names
from engine.formats.importing import Reading, read_attributes, read_book
from engine.formats.sheet import Sheet
from engine.formats.sources import Book, open_book, open_files, text_book
from engine.model.errors import PilewiseError
from engine.model.progress import Progress, no_progress, stage
from engine.model.study import Study


@dataclass(frozen=True)
class Preview:
    """It has a study or an error, and as much of the rest as could be had."""

    book: Book | None = None
    sheet: Sheet | None = None
    reading: Reading | None = None
    study: Study | None = None
    findings: tuple[Finding, ...] = ()
    error: PilewiseError | None = None
    title: str = ""  # of the sheet that is shown, if several are read

    @property
    def part(self) -> Reading | None:
        """Of the sheet that is shown."""
        return self.reading and self.reading.parts.get(self.title, self.reading)

    def showing(self, title: str) -> "Preview":
        """That sheet if it is one of those that are read, and else the first."""
        if not (self.book and self.reading and self.reading.parts):
            return self
        title = title if title in self.reading.parts else next(iter(self.reading.parts))
        return replace(self, title=title, sheet=self.book.sheet(title, no_progress))

    def place(self, line: int) -> str:
        """How the options name this row or column. Several grids have other people in each."""
        is_its_own = self.title and self.part and self.part.layout == "grid"
        return f"{self.title}!{line + 1}" if is_its_own else str(line + 1)


class Source:
    """A file or pasted text, which is parsed again only when an option calls for it."""

    def __init__(self, name: str, load: Callable[[ImportOptions, Progress], Book]) -> None:
        self.name, self._load = name, load
        self._latest: tuple[tuple[object, ...], Book] | None = None

    @classmethod
    def of_file(cls, path: Path) -> "Source":
        return cls(path.name, partial(open_book, path))

    @classmethod
    def of_files(cls, paths: Sequence[Path]) -> "Source":
        """A file for each participant."""
        return cls(paths[0].parent.name or "Sorts", partial(open_files, paths))

    @classmethod
    def of_text(cls, text: str) -> "Source":
        return cls("Pasted table", partial(text_book, text))

    def preview(
        self,
        options: ImportOptions,
        described: Study | None = None,
        *,
        progress: Progress = no_progress,
    ) -> Preview:
        """Of a new study, or of the study `described` with the table's attributes."""
        shown = Preview()
        try:
            book = self._book(options, stage(progress, 0, 0.6))
            shown = replace(shown, book=book)
            if described:
                study, found = read_attributes(
                    described, book, self.name, options, progress=progress
                )
                shown = replace(shown, study=study, findings=tuple(found))
            else:
                reading = read_book(book, self.name, options, progress=stage(progress, 0.6, 1))
                study, findings = reading.study, reading.findings
                shown = replace(shown, reading=reading, study=study, findings=findings)
        except PilewiseError as error:
            cells = error.findings if isinstance(error, Ambiguous) else ()
            shown = replace(shown, error=error, findings=cells)
        return replace(shown, sheet=_sheet(shown, options, progress)).showing("")

    def _book(self, options: ImportOptions, progress: Progress) -> Book:
        key = (
            options.encoding,
            options.separator,
            options.pile_end,
            options.is_a_table,
            options.sheet,
        )
        # One workbook has all its sheets. Of several, only the chosen one was read.
        asked = slice(None if self._latest and self._latest[1].files else -1)
        if not self._latest or self._latest[0][asked] != key[asked]:
            self._latest = key, self._load(options, progress)
        return self._latest[1]


def _sheet(shown: Preview, options: ImportOptions, progress: Progress) -> Sheet | None:
    if not shown.book or not shown.book.names:
        return None
    wanted = shown.reading.sheet if shown.reading else options.sheet or "1"
    wanted = (isinstance(shown.error, Ambiguous) and shown.error.sheet) or wanted
    try:
        return shown.book.sheet(sheet_names(shown.book, wanted)[0], progress)
    except PilewiseError:  # which the preview has already
        return None
