"""Which sheets of a workbook hold the sorts."""

import re
from collections.abc import Iterator

from engine.formats.attributes import holds_results
from engine.formats.cells import spelling
from engine.formats.choices import Ambiguous, Answer, ImportOptions, answers
from engine.formats.draft import Draft
from engine.formats.guessing.choice import SEVERAL, Guess, guess
from engine.formats.guessing.frame import usual_form
from engine.formats.guessing.score import measure
from engine.formats.headings import is_a_property, is_rating, kind_of_sheet, looks_like_people
from engine.formats.joining import ONE_EACH, are_batches
from engine.formats.shares import HALF
from engine.formats.sheet import Sheet
from engine.formats.sources import Book
from engine.model.errors import PilewiseError, TooLarge
from engine.model.ids import stem
from engine.model.progress import Progress
from engine.model.text import listed

OWN_SHEETS = ("Sorts", "Cards", "Participants")  # the first of a workbook that Pilewise wrote
AND = "/"  # between the names of several sheets; no sheet or file can have it in its own
_SORTS = re.compile(r"sort|raw|pile|placement", re.IGNORECASE)


def sheet_names(book: Book, wanted: str) -> list[str]:
    """Each by its name, or its number from 1."""
    names = {str(n): name for n, name in enumerate(book.names, 1)}
    names |= {name.casefold(): name for name in book.choices}
    parts = [wanted] if wanted.casefold() in names else wanted.split(AND)
    if unknown := [part for part in parts if part.casefold() not in names]:
        has = f"It has {listed(book.names, most=20)}" if any(book.names) else "It is no workbook"
        raise PilewiseError(f"There is no sheet “{unknown[0]}”. {has}.")
    return list(dict.fromkeys(names[part.casefold()] for part in parts))


def choose_sheets(book: Book, options: ImportOptions, progress: Progress) -> dict[str, Guess]:
    """Sheets are tried in three groups, by what their names promise."""
    names = book.names
    if options.sheet or names[: len(OWN_SHEETS)] == OWN_SHEETS:  # our results look like sorts too
        wanted = sheet_names(book, options.sheet or "1")
        return {name: _guess(book, name, options, progress) for name in wanted}
    last = [name for name in names if holds_results(name) or kind_of_sheet(name)]
    first = [name for name in names if _SORTS.search(name) and name not in last]
    errors: dict[str, PilewiseError] = {}
    for group in (first, [name for name in names if name not in first + last], last):
        guesses: dict[str, Guess] = {}
        may_be_people = len(group) > 1 and group is not last and not book.files
        for name in [*group, ONE_EACH] if may_be_people else group:
            try:
                guesses[name] = _guess(book, name, options, progress)
            except PilewiseError as error:
                errors[name] = error
        rivals = _rivals(book, guesses, progress)
        # A sheet of sorts that cannot be read must not lose to a lesser one.
        rivals += [
            name
            for name, error in errors.items()
            if name != ONE_EACH
            and (isinstance(error, TooLarge | Ambiguous) or (guesses and group is last))
        ]
        if read := [guesses[name].draft for name in rivals if name in guesses and name != ONE_EACH]:
            alike = like_sheets(book, read[0], rivals, progress)
            rivals += [name for name, other in alike if _has_more_sorts(name, other, read[0])]
        rivals = [name for name in (ONE_EACH, *book.names) if name in rivals]
        if len(rivals) > 1:
            raise _question(book, rivals)
        if rivals and rivals[0] in errors:
            raise errors[rivals[0]]
        if rivals:
            return {rivals[0]: guesses[rivals[0]]}
    if len(names) == 1 and options.blocks is None and _is_one_sort(book.sheet(names[0], progress)):
        offered = [Answer("It is one participant's piles", "blocks", True)]
        raise Ambiguous("No name comes twice in it, so it has one sort at most.", offered)
    raise next(iter(errors.values()), PilewiseError("It is empty."))


def _is_one_sort(sheet: Sheet) -> bool:
    """Piles differ in size, as the rows of a table do not."""
    table = sheet.compact()
    is_ragged = min(table.cells.shape) > 2 and table.filled[1:].min() < table.filled[1:].max()
    return is_ragged and table.uses[1:].max() == 1


def _guess(book: Book, name: str, options: ImportOptions, progress: Progress) -> Guess:
    try:
        return guess(book.sheet(name, progress), options.of_sheet(name), progress)
    except PilewiseError as error:
        if len(book.names) > 1 and name != ONE_EACH:
            error.args = (f"{book.noun.capitalize()} {name}: {error}",)
        raise


def _rivals(book: Book, guesses: dict[str, Guess], progress: Progress) -> list[str]:
    sorts = {name: len(found.draft.people) for name, found in guesses.items()}
    enough = min(SEVERAL, max(sorts.values(), default=0))
    rivals = [name for name in guesses if sorts[name] >= enough]
    if ONE_EACH not in rivals:
        return rivals
    others, whole = rivals[:-1], book.sheet(ONE_EACH, progress)
    sheets = len(whole.titles) if whole.remarks is None else sorts[ONE_EACH]
    if sheets < 2 or (others[1:] and are_batches({n: book.sheet(n, progress) for n in others})):
        return others
    is_clear = sorts[ONE_EACH] == sheets >= SEVERAL and not guesses[ONE_EACH].doubt
    return [ONE_EACH] if is_clear else [ONE_EACH, *others]


def like_sheets(
    book: Book, ours: Draft, known: list[str], progress: Progress
) -> Iterator[tuple[str, Guess]]:
    """The others that read as sorts of these cards, though they be called “Students” or “Words”."""
    others = [name for name in book.names if name not in known and not is_rating(name)]
    deck = set(map(spelling, ours.cards if others else ()))
    for name in others:
        try:
            other = guess(book.sheet(name, progress), ImportOptions(), progress)
        except PilewiseError:
            continue
        if len(deck.intersection(map(spelling, other.draft.cards))) > HALF * len(deck):
            yield name, other


def holds_people(name: str, other: Guess, ours: Draft) -> bool:
    """Whether a sheet surely has sorts, and no attributes of the cards."""
    names = other.draft.people
    are_people = max(map(looks_like_people, (names, [name]))) > 0 or {*names} & {*ours.people}
    return bool(are_people or other.plan.rows != "cards" or stem(name) == stem(ours.sheet.name))


def _has_more_sorts(name: str, other: Guess, ours: Draft) -> bool:
    """It is no copy, and does not describe the cards."""
    theirs, names = other.draft, other.draft.people
    if {*names} == {*ours.people} and (
        "standardi" in name.lower() or theirs.piles() == ours.piles()
    ):
        return False
    form, usual = (usual_form(draft.sheet, draft.label) for draft in (theirs, ours))
    are_facts = kind_of_sheet(name) == "card" or any(map(is_a_property, names))
    are_facts |= "0" in theirs.sheet.sample(theirs.label)  # as counts have, and gaps between them
    are_facts |= measure(theirs, is_list=False).skipping >= HALF
    are_facts |= len(names) < SEVERAL and (form == "word" or form != usual)
    return holds_people(name, other, ours) or not (are_facts or looks_like_people(ours.people) > 0)


def _question(book: Book, rivals: list[str]) -> Ambiguous:
    offered = answers("sheet", {name: name for name in rivals})
    if len(sheets := [name for name in rivals if name != ONE_EACH]) > 1:
        words = "Both" if len(rivals) == 2 else "All of them"
        offered.insert(ONE_EACH in rivals, Answer(words, "sheet", AND.join(sheets)))
    if book.files:
        offered.append(Answer("Each file is one person's", "sheet", ONE_EACH))
    question = f"Several of its {book.noun}s could hold sorts: {listed(rivals)}. Which do you want?"
    question += " If you take all, you can then leave some out." * (len(sheets) > 2)
    return Ambiguous(question, offered)
