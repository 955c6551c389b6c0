"""Facts about the cards or the participants, from a second table."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace

from engine.formats.cells import spelling, unescape
from engine.formats.choices import Finding, ImportOptions
from engine.formats.guessing.frame import between_remarks
from engine.formats.headings import (
    is_private,
    kind_of_sheet,
    named_by,
    role_of,
    says_abandoned,
)
from engine.formats.shares import HALF
from engine.formats.sheet import Sheet, kinds
from engine.formats.sources import Book
from engine.model.progress import Progress
from engine.model.study import Participant, Study
from engine.model.text import listed
from engine.model.values import is_time_taken
from engine.model.word_counts import named_for_words, with_word_counts

MOST_ATTRIBUTES = 200
_RESULTS = re.compile(r"standardi[sz]|matrix|similar|summary|\bcount|vocab|word", re.IGNORECASE)


def holds_results(sheet_name: str) -> bool:
    return bool(_RESULTS.search(sheet_name))


def from_sheets(
    study: Study,
    book: Book,
    name: str,
    options: ImportOptions,
    progress: Progress,
    besides: Collection[str] = (),
) -> tuple[Study, dict[str, list[Finding]]]:
    """Any sheets that list the cards or the participants, unless both have one named for them."""
    findings: dict[str, list[Finding]] = {}
    titles = [title for title in book.names if title not in besides]
    words = [title for title in titles if named_for_words(title or name)]
    if named := set(map(kind_of_sheet, titles)) - {""}:
        titles = [t for t in titles if kind_of_sheet(t) or not (len(named) > 1 or holds_results(t))]
    for title in dict.fromkeys([*titles, *words]):
        where, sheet = f"the {book.noun} {title}" if title else name, book.sheet(title, progress)
        if not kind_of_sheet(title) and (found := words_in(study, sheet, title in words)):
            study = found[0]
            findings[title] = [Finding(f"From {where}: {found[1]}")]
        elif title in titles:
            study, findings[title] = _with_attributes(study, sheet, where, options)
    return study, findings


def words_in(study: Study, sheet: Sheet, expected: bool) -> tuple[Study, str] | None:
    """See `with_word_counts`."""
    sheet = sheet.compact()
    if min(sheet.height, sheet.width) < 2:
        return None
    sheet = sheet.part(slice(*between_remarks(sheet)))
    rows = [list(map(unescape, sheet.row(number))) for number in range(sheet.height)]
    return with_word_counts(study, rows, expected)


def _with_attributes(
    study: Study, sheet: Sheet, title: str, options: ImportOptions
) -> tuple[Study, list[Finding]]:
    sheet = sheet.compact()
    if sheet.height < 2 or not 1 < sheet.width <= MOST_ATTRIBUTES:
        return study, []
    sheet = sheet.part(slice(*between_remarks(sheet)))
    rounds = [n for n, name in enumerate(sheet.row(0)) if role_of(name) in ("round", "variant")][:1]
    key = _key_column(study, sheet, rounds)
    if key is None:
        return study, []
    noun, column = key
    names = [unescape(name) for name in sheet.text(sheet.cells[1:, column])]
    keys = [column]
    if noun == "participant" and rounds and any(row.sitting.condition for row in study.rows):
        conditions = map(unescape, sheet.text(sheet.cells[1:, rounds[0]]))
        names = [f"{a} ({b})" if b else a for a, b in zip(names, conditions, strict=True)]
        keys += rounds
    rows = {spelling(name): n for n, name in enumerate(names)} | {x: n for n, x in enumerate(names)}
    columns, withheld = {}, []
    for n, heading in enumerate(sheet.row(0)):
        cells = sheet.text(sheet.cells[1:, n])
        if n not in keys and heading and any(cells):
            if noun == "participant" and not options.personal and is_private(heading, cells):
                withheld.append(heading)
            else:
                columns[unescape(heading)] = cells

    def facts(name: str) -> dict[str, str] | None:
        row = rows.get(name, rows.get(spelling(name)))
        return None if row is None else {h: unescape(c[row]) for h, c in columns.items() if c[row]}

    findings = []
    if noun == "card":
        cards = (
            replace(c, attributes={**c.attributes, **(facts(c.id) or {})}) for c in study.cards
        )
        unlisted = [card.id for card in study.cards if facts(card.id) is None]
        study = replace(study, cards=tuple(cards))
    else:
        status = next((name for name in sheet.row(0) if role_of(name) == "status"), "")
        found = [_described(person, facts) for person in study.participants]
        unlisted = [old.id for old, new in zip(study.participants, found, strict=True) if not new]
        people = [new or old for old, new in zip(study.participants, found, strict=True)]
        gone = [p.id for p in people if says_abandoned(p.attributes.get(status, ""))]
        if gone and not options.keep_abandoned:
            people = [replace(p, left_out="abandoned") if p.id in gone else p for p in people]
            findings.append(Finding(f"Left out, as {title} calls them abandoned: {listed(gone)}."))
        study = replace(study, participants=tuple(people))
    if columns:
        findings.append(Finding(f"From {title}, for the {noun}s: {listed(list(columns))}."))
    if withheld:
        findings.append(Finding(f"Not imported from {title}, as personal: {listed(withheld)}."))
    if columns and unlisted:
        findings.append(Finding(f"There is no row in {title} for {listed(unlisted)}."))
    return study, findings


def _described(
    person: Participant, facts: Callable[[str], dict[str, str] | None]
) -> Participant | None:
    """A row is about the person, or about one of their sorts. None if there is no row."""
    whole = facts(person.id)
    found = [facts(f"{person.id} ({sitting.condition})") for sitting in person.sittings]
    if whole is None and all(own is None for own in found):
        return None
    each = [(whole or {}) | (own or {}) for own in found]
    shared = {
        heading: value
        for heading, value in each[0].items()
        if all(own.get(heading) == value for own in each) and not is_time_taken(heading)
    }
    sittings = tuple(
        replace(
            sitting,
            attributes={**sitting.attributes, **{h: own[h] for h in own if h not in shared}},
        )
        for sitting, own in zip(person.sittings, each, strict=True)
    )
    return replace(person, sittings=sittings, attributes={**person.attributes, **shared})


def _key_column(study: Study, sheet: Sheet, rounds: list[int]) -> tuple[str, int] | None:
    """Whose IDs the sheet lists below its header, and in which column."""
    best, found = 0.0, None
    # People of two variants are “P1 (A)” and “P1 (B)”, and a table may have those in two columns.
    bare = [row.id.removesuffix(f" ({row.sitting.condition})") for row in study.rows if rounds]
    people = (study.participant, study.row, bare)
    for noun, ids in (("card", study.card), *(("participant", names) for names in people)):
        wanted = set(map(spelling, ids))
        for column, heading in enumerate(sheet.row(0)[:4]):
            cells = sheet.cells[1:, column]
            distinct = sheet.distinct(cells)
            said = named_by(heading) or kind_of_sheet(sheet.name)
            keys = sheet.cells[1:, [column, *rounds]][cells != 0]
            if said not in ("", noun) or kinds(*keys.T) < len(keys) or not wanted:
                continue
            if spelling(heading) in wanted and not named_by(heading):
                continue  # there is no header
            given = {spelling(unescape(name)) for name in sheet.text(distinct)}
            shared = len(given & wanted)
            fit = shared / len(given | wanted) + bool(said) + bool(named_by(heading))
            if (
                shared > HALF * (min(len(given), len(wanted)) if said else len(wanted))
                and fit > best
            ):
                best, found = fit, (noun, column)
    return found
