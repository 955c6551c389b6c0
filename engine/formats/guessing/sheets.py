"""Which sheet of a workbook holds the sorts."""

import re

from engine.formats.attributes import holds_results, kind_of_sheet
from engine.formats.choices import Ambiguous, ImportOptions, answers
from engine.formats.guessing.choice import Guess, guess
from engine.formats.headings import looks_like_people
from engine.formats.joining import ONE_EACH
from engine.formats.sources import Book
from engine.model.errors import PilewiseError, TooLarge
from engine.model.progress import Progress
from engine.model.text import listed

OWN_SHEETS = ("Sorts", "Cards", "Participants")  # the first of a workbook that Pilewise wrote
_SORTS = re.compile(r"sort|raw|pile|placement", re.IGNORECASE)
_SEVERAL = 3  # a table of attributes can pass for fewer sorts than this
_ONE_BY_ONE = "To have several, import one, and then add the sorts of the next."


def sheet_name(book: Book, wanted: str) -> str:
    """By its name, or its number from 1."""
    names = {str(n): name for n, name in enumerate(book.names, 1)}
    names |= {name.casefold(): name for name in book.choices}
    if wanted.casefold() not in names:
        has = f"It has {listed(book.names, most=20)}" if any(book.names) else "It is no workbook"
        raise PilewiseError(f"There is no sheet “{wanted}”. {has}.")
    return names[wanted.casefold()]


def _is_a_batch(found: Guess, decks: set[frozenset[str]]) -> bool:
    """A last few people, with the same cards as those on another sheet."""
    return frozenset(found.draft.cards) in decks and looks_like_people(found.draft.people) > 0


def choose_sheet(book: Book, options: ImportOptions, progress: Progress) -> tuple[str, Guess]:
    """Sheets are tried in three groups, by what their names promise."""
    names = [sheet_name(book, options.sheet)] if options.sheet else list(book.names)
    if book.names[: len(OWN_SHEETS)] == OWN_SHEETS and not options.sheet:
        names = names[:1]  # its tables of results may look like sorts too
    last = [name for name in names if holds_results(name) or kind_of_sheet(name)]
    first = [name for name in names if _SORTS.search(name) and name not in last]
    errors: dict[str, PilewiseError] = {}
    for group in (first, [name for name in names if name not in first + last], last):
        guesses: dict[str, Guess] = {}
        for name in [*group, ONE_EACH] if len(group) > 1 and group is not last else group:
            try:
                guesses[name] = guess(book.sheet(name, progress), options, progress)
            except PilewiseError as error:
                if len(book.names) > 1 and name != ONE_EACH:
                    error.args = (f"Sheet {name}: {error}",)
                errors[name] = error
        sorts = {name: len(found.draft.people) for name, found in guesses.items()}
        enough = min(_SEVERAL, max(sorts.values(), default=0))
        decks = {frozenset(guesses[name].draft.cards) for name in guesses if sorts[name] >= enough}
        rivals = [n for n in guesses if sorts[n] >= enough or _is_a_batch(guesses[n], decks)]
        if ONE_EACH in rivals:
            whole = book.sheet(ONE_EACH, progress)
            files = len(whole.titles) if whole.remarks is None else sorts[ONE_EACH]
            if files < 2 or (guesses[ONE_EACH].doubt and len(rivals) > 1):
                rivals.remove(ONE_EACH)
            elif sorts[ONE_EACH] == files >= _SEVERAL:
                rivals = [ONE_EACH]
        # A sheet of sorts that cannot be read must not lose to a lesser one.
        rivals += [
            name
            for name, error in errors.items()
            if name != ONE_EACH
            and (isinstance(error, TooLarge | Ambiguous) or (guesses and group is last))
        ]
        if len(rivals) > 1:
            question = (
                f"Several of its sheets could hold the sorts: {listed(rivals)}. {_ONE_BY_ONE}"
            )
            raise Ambiguous(question, answers("sheet", {name: name for name in rivals}))
        if rivals and rivals[0] in errors:
            raise errors[rivals[0]]
        if rivals:
            return rivals[0], guesses[rivals[0]]
    raise next(iter(errors.values()), PilewiseError("It is empty."))
