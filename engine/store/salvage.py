"""Reading all that can be read of a damaged study, and saying what is lost."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from engine.model.edits import with_card_ids
from engine.model.errors import PilewiseError
from engine.model.history import Change
from engine.model.keys import PERSON
from engine.model.study import Card, Participant, Study
from engine.model.text import apart, counted, listed
from engine.store import format_1, format_2
from engine.store.pages import readable_rows
from engine.store.study_file import Damaged, StudyFile

DOUBTED = "salvaged from a damaged place: check the piles"
_UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, PilewiseError)
_NOUNS = {
    "participants": "participant",
    "photos": "photo",
    "splits": "ticked split",
    "settings": "group of settings",
    "history": "line of history",
}
Rows = list[list[Any]]


@dataclass(frozen=True)
class Salvage:
    study: Study
    history: list[Change]
    notes: list[str]  # what was saved, and then what is lost


class _OpenDeck(dict[str, str]):
    """Takes in the cards that sorts name, whose own rows may be lost."""

    def __missing__(self, card: str) -> str:
        return self.setdefault(card, card)


def salvage(path: Path) -> Salvage:
    with suppress(Damaged):
        file = StudyFile.open(path)
        return Salvage(file.study, file.history, [f"{path.name} is whole, and nothing is lost."])
    rows, deck = readable_rows(path.read_bytes()), _OpenDeck()
    is_format_2 = any(_has_types(row, str, int, bytes, int) for row in rows)
    study, history, lost = (_from_format_2 if is_format_2 else _from_format_1)(rows, deck)
    if found := [Card(name) for name in deck if name not in study.card]:
        study = replace(study, cards=(*study.cards, *found))
        names = listed([card.id for card in found])
        lost.append(
            f"Lost: the attributes, photos and order of {counted(len(found), 'card')} ({names}). "
            "Their places in the sorts are kept."
        )
    if not (study.cards or study.participants):
        raise PilewiseError(f"No cards and no sorts can be read in {path.name}. Restore a backup.")
    sorts = sum(row.sort.finished for row in study.rows)
    saved = f"Salvaged {counted(len(study.cards), 'card')} and {counted(sorts, 'finished sort')}."
    return Salvage(study, history, [saved, *(lost or ["Nothing is lost."])])


def _from_format_2(rows: Rows, deck: _OpenDeck) -> tuple[Study, list[Change], list[str]]:
    found: dict[str, dict[str, format_2.Row]] = {table: {} for table in format_2.TABLES}
    doubted = []
    for *values, checksum in (row for row in rows if _has_types(row, str, int, bytes, int)):
        row = format_2.Row(*values)
        if table := next((t for t in format_2.TABLES if row.checksum(t) == checksum), None):
            found[table][row.key] = row
        elif row.key.startswith(f"@{PERSON}") and b'"sorts"' in row.body:
            doubted.append(row)
    tables = {t: sorted(own.values(), key=lambda row: row.position) for t, own in found.items()}
    people = {row.position: format_2.read_person(row, deck) for row in tables["participants"]}
    lost = []
    known = {*deck, *(json.loads(row.body)["id"] for row in tables["cards"])}
    for row in doubted:
        with suppress(*_UNREADABLE):
            person = format_2.read_person(row, _Misspelt({card: card for card in known}))
            people.setdefault(row.position, _left_out(person))
            lost.append(
                f"{person.id} was read from a damaged place, and is left out until checked."
            )
    study, history = format_2.assembled(tables, _in_order(people))
    totals = {row[0]: row[1] for row in rows if _has_types(row, str, int, int)}
    counts = {table: len(own) for table, own in tables.items()} | {"participants": len(people)}
    for table, noun in _NOUNS.items():
        if (missing := totals.get(table, 0) - counts[table]) > 0:
            where = _gaps(people, totals[table]) if table == "participants" else ""
            lost.append(f"Lost: {counted(missing, noun)}{where}.")
    if counts["traces"] < totals.get("traces", 0) or "seen" not in found["study"]:
        lost.append(
            "Lost: some of the record of edits. A merge may ask more than it would, and may "
            "bring back people who were removed or erased, unless you merge a backup first."
        )
    if counts["study"] < totals.get("study", 1):
        lost.append("Lost: the title, the note, the procedure or the merged labels.")
    if not totals.keys() >= _NOUNS.keys():
        lost.append(_uncounted(people))
    return study, history, lost


def _from_format_1(rows: Rows, deck: _OpenDeck) -> tuple[Study, list[Change], list[str]]:
    """Its tables are told apart by their columns."""
    texts = [row for row in rows if _has_types(row, str, str, str)]
    cards = _readable(format_1.read_card, (r for r in rows if _has_types(r, str, int, int, str)))
    settings = (row for row in rows if _has_types(row, str, str))
    tables = {
        "study": [row for row in texts if not re.match(r"\d{4}-\d\d-\d\dT", row[0])],
        "history": [row for row in texts if re.match(r"\d{4}-\d\d-\d\dT", row[0])],
        "cards": sorted({row[0]: row for row, _ in cards}.values(), key=lambda row: row[1]),
        "photos": [row for row in rows if _has_types(row, str, bytes)],
        "settings": [row for row, _ in _readable(lambda r: dict(json.loads(r[1])), settings)],
    }
    stored = (row for row in rows if len(row) == 6 and _has_types(row[:5], str, int, int, str, str))
    people = {row[1]: p for row, p in _readable(partial(format_1.read_person, deck=deck), stored)}
    study, history = format_1.assembled(tables, _in_order(people))
    lost = [_uncounted(people), "Some history, photos or settings may be lost too."]
    if missing := max(people, default=-1) + 1 - len(people):
        lost.insert(0, f"Lost: {counted(missing, 'participant')}{_gaps(people, max(people))}.")
    return study, history, lost


class _Misspelt(dict[str, str]):
    """In a damaged row, an ID that no card has is damage too. It is read as no card."""

    def __missing__(self, card: str) -> str:
        return ""


def _left_out(person: Participant) -> Participant:
    (person,) = with_card_ids((person,), {"": ""})  # takes out the cards that cannot be read
    return replace(person, left_out=DOUBTED)


def _readable(read: Callable[[Any], Any], rows: Iterable[Any]) -> list[tuple[Any, Any]]:
    found = []
    for row in rows:
        with suppress(*_UNREADABLE):
            found.append((row, read(row)))
    return found


def _has_types(row: Sequence[Any], *types: type) -> bool:
    return tuple(map(type, row)) == types


def _in_order(people: dict[int, Participant]) -> list[Participant]:
    ordered = [people[position] for position in sorted(people)]
    # Damage can make two IDs one. Then the sound row keeps it.
    by_right = sorted(range(len(ordered)), key=lambda n: ordered[n].left_out == DOUBTED)
    names = dict(zip(by_right, apart(ordered[n].id or "?" for n in by_right), strict=True))
    return [replace(person, id=names[n]) for n, person in enumerate(ordered)]


def _gaps(people: dict[int, Participant], count: int) -> str:
    places = [
        f"after {people[n].id}" for n in sorted(people) if n + 1 not in people and n + 1 < count
    ]
    return f", listed {listed(places if 0 in people else ['first', *places])}"


def _uncounted(people: dict[int, Participant]) -> str:
    last = f"after {people[max(people)].id} " if people else ""
    return f"The file does not say how much it held, so any participants {last}are lost."
