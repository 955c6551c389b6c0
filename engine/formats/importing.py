"""From a table, in a file or on the clipboard, to a study."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from engine.formats import account
from engine.formats.assembly import assemble
from engine.formats.attributes import from_sheets
from engine.formats.batches import together
from engine.formats.choices import Ambiguous, Finding, ImportOptions, answers
from engine.formats.guessing.choice import Guess
from engine.formats.guessing.halves import with_halves_joined
from engine.formats.guessing.lookalikes import check_names
from engine.formats.guessing.odd_people import without_odd_people
from engine.formats.guessing.rare_cards import absences, without_rare_cards
from engine.formats.guessing.run_ons import without_run_ons
from engine.formats.guessing.sheets import AND, OWN_SHEETS, choose_sheets, holds_people, like_sheets
from engine.formats.guessing.slips import without_slips
from engine.formats.joining import ids_on_forms
from engine.formats.plan import Plan
from engine.formats.sources import ENCODINGS, Book, open_book
from engine.formats.workbook import own_workbook
from engine.model.errors import PilewiseError
from engine.model.progress import Progress, no_progress, stage
from engine.model.study import Study
from engine.model.text import counted, listed, readable

_SHOWN = 2  # names at each end of a list


@dataclass(frozen=True)
class Reading:
    study: Study
    description: str  # the reading that was chosen, in words
    findings: tuple[Finding, ...]
    plan: Plan
    sheet: str
    header_row: int | None  # in the file
    roles: Mapping[int, str]  # by the file's column
    parts: Mapping[str, "Reading"] = field(default_factory=dict)  # if several sheets are read

    @property
    def layout(self) -> str:
        return self.plan.layout

    @property
    def rows(self) -> str | None:
        return self.plan.rows

    @property
    def counts(self) -> str:
        sorts = [row.sort for row in self.study.analysed]
        cards = len(self.study.cards)
        gaps = cards * len(sorts) - sum(sort.placed_count for sort in sorts)
        piles = counted(sum(len(sort.piles) for sort in sorts), "pile")
        people = counted(len({row.person.key for row in self.study.analysed}), "participant")
        if any(len(person.sittings) > 1 for person in self.study.participants):
            people += f" with {counted(len(sorts), 'sort')}"
        return f"{counted(cards, 'card')}, {people}, {piles}, {gaps:,} unrecorded"

    @property
    def examples(self) -> str:
        """A few names show a wrong reading sooner than any count does."""
        cards, people = map(_ends, (list(self.study.card), list(self.study.participant)))
        return f"Cards: {cards}. Participants: {people}"

    @property
    def notes(self) -> tuple[str, ...]:
        return (f"Read as {self.description}: {self.counts}.", *map(str, self.findings))


def _ends(names: list[str]) -> str:
    """Whatever is no card or participant mostly stands first or last."""
    shown = names if len(names) <= 2 * _SHOWN + 1 else [*names[:_SHOWN], "…", *names[-_SHOWN:]]
    return ", ".join(" ".join(name.split())[:20] for name in shown) or "none"


def read_table(
    path: Path | str, options: ImportOptions = ImportOptions(), *, progress: Progress = no_progress
) -> Reading:
    """The sorts in a file or a folder, as `.study`, with notes on how they were read."""
    path = Path(path)
    book = open_book(path, options, stage(progress, 0, 0.6))
    return read_book(book, path.name, options, progress=stage(progress, 0.6, 1))


def read_book(
    book: Book, name: str, options: ImportOptions, *, progress: Progress = no_progress
) -> Reading:
    """`name` is the file's, for messages and for the study's title."""
    waiting = stage(progress, 1, 1)
    try:
        if book.other_encodings:
            names = {
                name: ENCODINGS.get(name, name) for name in (book.encoding, *book.other_encodings)
            }
            raise Ambiguous(
                "It does not say its encoding, and several fit.", answers("encoding", names)
            )
        own = own_workbook(book, options, progress)
        guesses = own or choose_sheets(book, options, stage(progress, 0, 0.7))
        reading = _read_sheets(book, guesses, options, stage(progress, 0.7, 1))
    except PilewiseError as error:
        error.args = (f"Cannot import {name}. {error}",)
        raise
    study = replace(reading.study, title=readable(Path(name).stem))
    study, findings = _with_other_sheets(study, book, name, guesses, options, waiting)
    for path in options.attributes:
        other = open_book(path, ImportOptions(), waiting)
        study, more = read_attributes(study, other, path.name, options, progress=waiting)
        findings += more
    return replace(reading, study=study, findings=(*reading.findings, *findings))


def _read_sheets(
    book: Book, guesses: Mapping[str, Guess], options: ImportOptions, progress: Progress
) -> Reading:
    """Each is read by its own plan."""
    shown, *others = guesses
    if not others:
        return _read_sheet(book, shown, guesses[shown], options, progress)
    readings = {}
    for n, (title, found) in enumerate(guesses.items()):
        where = f"{book.noun.capitalize()} {title}"
        try:
            step = stage(progress, n / len(guesses), (n + 1) / len(guesses))
            readings[title] = _read_sheet(book, title, found, options, step)
        except Ambiguous as doubt:
            offered = (answer.on_sheet(title) for answer in doubt.answers)
            raise Ambiguous(f"{where}: {doubt.question}", offered, doubt.findings, title) from doubt
        except PilewiseError as error:
            error.args = (f"{where}: {error}",)
            raise
    study, findings = together({t: each.study for t, each in readings.items()}, book.noun, options)
    findings += [replace(each, sheet=t) for t, own in readings.items() for each in own.findings]
    description = f"{readings[shown].description}, together with {listed(others)}"
    return replace(
        readings[shown],
        study=study,
        description=description,
        findings=tuple(findings),
        sheet=AND.join(guesses),
        parts=readings,
    )


def _read_sheet(
    book: Book, title: str, found: Guess, options: ImportOptions, progress: Progress
) -> Reading:
    sheet = book.sheet(title, no_progress)
    plan, table = found.plan, found.plan.arrangement.of(sheet)
    findings = account.check_fields(table, plan)
    if found.doubt:
        raise found.doubt
    draft, is_list = found.draft, not (plan.clean or plan.layout == "grid")
    draft = draft if draft.is_own else without_slips(draft, options.slips, is_list)
    if not plan.clean:
        draft = without_odd_people(draft, options.odd_sorts, is_list)
    if sheet.remarks is None:
        draft = without_run_ons(draft, plan, options.runs_on)
    if plan.holds == "card" and not options.layout:
        check_names(draft)
    if plan.holds == "card":
        draft = with_halves_joined(draft, options.commas_in_names)
    if is_list:
        draft = without_rare_cards(draft, options.rare_cards, plan.holds == "card")
        draft.findings += absences(draft)
    study = assemble(draft, options, progress)
    if not options.encoding and book.encoding[:3] not in ("", "asc", "utf"):
        findings += account.encoding_doubt(sheet, book.encoding)
    findings += account.set_aside(table, plan) + draft.findings
    upright = not plan.arrangement.turned
    roles = dict(zip(table.columns.tolist(), plan.roles, strict=True)) if upright else {}
    header = table.place(plan.header)[0] if upright else None
    description = account.description(found, book, title)
    return Reading(study, description, tuple(findings), plan, title, header, roles)


def _with_other_sheets(
    study: Study,
    book: Book,
    name: str,
    guesses: Mapping[str, Guess],
    options: ImportOptions,
    progress: Progress,
) -> tuple[Study, list[Finding]]:
    """Each may give attributes. Those that give nothing are named."""
    title, found = next(iter(guesses.items()))
    used, other_sorts, sheet = [*guesses], list[str](), book.sheet(title, progress)
    is_own = book.names[: len(OWN_SHEETS)] == OWN_SHEETS
    if title not in (book.files or book.names):  # they were joined, with one for each participant
        used += [sheet.row(row)[0] for row in sheet.titles] or found.draft.people
        used += ids_on_forms({each: book.sheet(each, progress) for each in book.names})
    elif not is_own:
        alike = like_sheets(book, found.draft, used, progress)
        other_sorts = [other for other, own in alike if holds_people(other, own, found.draft)]
    study, said = from_sheets(study, book, name, options, progress, {*used, *other_sorts})
    findings = [finding for own in said.values() for finding in own]
    unused = [part for part in book.files or book.names if part not in used and not said.get(part)]
    unused = [t for t in unused if t not in book.names or book.sheet(t, progress).cells.any()]
    if unused and not is_own:
        findings.append(Finding(f"{book.noun.capitalize()}s not imported: {listed(unused, 20)}."))
    return study, findings


def read_attributes(
    study: Study, book: Book, name: str, options: ImportOptions, *, progress: Progress = no_progress
) -> tuple[Study, list[Finding]]:
    """Add what a table says about the study's cards or participants."""
    study, said = from_sheets(study, book, name, options, progress)
    if not (findings := [finding for own in said.values() for finding in own]):
        raise PilewiseError(
            f"{name} has no attributes for this study. It needs a header, and among its first "
            "columns one with the IDs of the cards or of the participants."
        )
    return study, findings
