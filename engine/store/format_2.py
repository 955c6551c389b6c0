"""The study file's tables. Each row has a checksum, and each table a count and a sum."""

import json
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from engine.model.files import APPLICATION_ID
from engine.model.history import Change, of_those_present
from engine.model.keys import STUDY, new_key, token
from engine.model.lineage import Lineage
from engine.model.study import Participant, Study
from engine.store import records
from engine.store.records import encoded

VERSION = 2
TABLES = ("study", "cards", "photos", "participants", "splits", "traces", "settings", "history")
Placed = Mapping[str, tuple[int, Any]]  # by key, a position and a value


class Row(NamedTuple):
    key: str
    position: int
    body: bytes  # JSON, or a photo

    def checksum(self, table: str) -> int:
        return zlib.crc32(self.body, zlib.crc32(f"{table} {self.key} {self.position}".encode()))


Tables = Mapping[str, Sequence[Row]]


def make_tables(database: sqlite3.Connection) -> None:
    database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    database.execute(f"PRAGMA user_version = {VERSION}")
    database.execute("CREATE TABLE totals (name TEXT PRIMARY KEY, count INTEGER, sum INTEGER)")
    for table in TABLES:
        columns = "key TEXT PRIMARY KEY, position INTEGER, body BLOB, checksum INTEGER"
        database.execute(f"CREATE TABLE {table} ({columns})")
        database.execute("INSERT INTO totals VALUES (?, 0, 0)", (table,))


def revision(database: sqlite3.Connection) -> str:
    (body,) = database.execute("SELECT body FROM study WHERE key = 'revision'").fetchone()
    return str(json.loads(body))


def read(database: sqlite3.Connection) -> tuple[Study, list[Change]]:
    """Raises ValueError, KeyError or TypeError where the rows make no sense."""
    totals = {name: (count, sum_) for name, count, sum_ in database.execute("SELECT * FROM totals")}
    tables = {}
    for table in TABLES:
        query = f"SELECT key, position, body, checksum FROM {table} ORDER BY position, rowid"
        stored = database.execute(query).fetchall()
        rows = tables[table] = [Row._make(row[:3]) for row in stored]
        sums = [row.checksum(table) for row in rows]
        if sums != [row[3] for row in stored] or totals[table] != (len(rows), sum(sums)):
            raise ValueError(f"the table {table} has changed")
    deck = {card: card for card in (json.loads(row.body)["id"] for row in tables["cards"])}
    people = [read_person(row, deck) for row in tables["participants"]]
    return assembled(tables, people)


def read_person(row: Row, deck: records.Deck) -> Participant:
    return records.read_person(row.key, json.loads(row.body), deck)


def assembled(tables: Tables, people: Iterable[Participant]) -> tuple[Study, list[Change]]:
    """From checked rows. A salvaged file may lack any of them."""

    def values(table: str) -> dict[str, Any]:
        whole = json.loads(b"[%b]" % b",".join(row.body for row in tables[table]))
        return dict(zip((row.key for row in tables[table]), whole, strict=True))

    own, photos = values("study"), {row.key: row.body for row in tables["photos"]}
    traces = {key: records.read_trace(stored) for key, stored in values("traces").items()}
    study = Study(
        own.get("title", ""),
        tuple(records.read_card(k, card, photos.get(k)) for k, card in values("cards").items()),
        tuple(people),
        values("settings"),
        own.get("note", ""),
        tuple((spelling, name) for spelling, name in own.get("merged labels", ())),
        tuple(records.read_split(key, stored) for key, stored in values("splits").items()),
        records.read_procedure(own["procedure"]) if "procedure" in own else None,
        own.get("naming", ""),
        lineage=Lineage(own.get("seen", {}), traces),
        key=own.get("key") or new_key(STUDY),
    )
    return study, [Change(*line) for line in values("history").values()]


def write(database: sqlite3.Connection, old: Study | None, new: Study) -> str:
    """Only the rows that differ are written.

    Gives the new revision. `old` is what the file holds, or None for empty tables.
    """
    for table, (source, placed, body) in _PARTS.items():
        if old is None or source(old) is not source(new):
            _write_changes(database, table, placed(old) if old else {}, placed(new), body)
    # All of them, since a window that only looks may have stored another sort on the desk.
    stored = {key: json.loads(body) for key, body in database.execute(_SETTINGS)}
    write_settings(database, stored, new.settings)
    _put(database, "study", [Row("revision", 0, encoded(latest := token()))])
    return latest


def write_settings(
    database: sqlite3.Connection, old: Mapping[str, Any], new: Mapping[str, Any]
) -> None:
    changed = [Row(k, 0, encoded(v)) for k, v in new.items() if encoded(v) != encoded(old.get(k))]
    _put(database, "settings", changed, old.keys() - new.keys())


def add_history(database: sqlite3.Connection, changes: Sequence[Change], study: Study) -> None:
    (start,) = database.execute("SELECT count FROM totals WHERE name = 'history'").fetchone()
    lines = enumerate(of_those_present(changes, study), start)
    rows = [Row(str(n), n, encoded([line.time, line.who, line.what])) for n, line in lines]
    _put(database, "history", rows, new=True)


def clear_history(database: sqlite3.Connection) -> None:
    database.execute("DELETE FROM history")
    database.execute("UPDATE totals SET count = 0, sum = 0 WHERE name = 'history'")


def scrub(database: sqlite3.Connection) -> None:
    """Rows that SQLite once moved can linger in the gaps of pages. Emptying a table zeroes them."""
    for table in ("study", "cards", "participants"):
        rows = database.execute(f"SELECT * FROM {table}").fetchall()
        database.execute(f"DELETE FROM {table}")
        database.executemany(f"INSERT INTO {table} VALUES (?, ?, ?, ?)", rows)


def _write_changes(
    database: sqlite3.Connection, table: str, old: Placed, new: Placed, body: Callable[[Any], bytes]
) -> None:
    changed = [
        Row(key, position, body(value))
        for key, (position, value) in new.items()
        if key not in old or old[key][0] != position or old[key][1] is not value
    ]
    _put(database, table, changed, old.keys() - new.keys(), new=not old)


def _put(
    database: sqlite3.Connection,
    table: str,
    rows: Sequence[Row],
    gone: Iterable[str] = (),
    new: bool = False,
) -> None:
    """`new` promises that the table has none of these keys."""
    sums = [row.checksum(table) for row in rows]
    count, total = len(rows), sum(sums)
    for key in (*gone, *(() if new else (row.key for row in rows))):
        query = f"SELECT checksum FROM {table} WHERE key = ?"
        if found := database.execute(query, (key,)).fetchone():
            count, total = count - 1, total - found[0]
            database.execute(f"DELETE FROM {table} WHERE key = ?", (key,))
    values = [(*row, checksum) for row, checksum in zip(rows, sums, strict=True)]
    database.executemany(f"INSERT INTO {table} VALUES (?, ?, ?, ?)", values)
    if count or total:
        update = "UPDATE totals SET count = count + ?, sum = sum + ? WHERE name = ?"
        database.execute(update, (count, total, table))


def _in_order(items: Sequence[Any]) -> Placed:
    placed = {item.key: (position, item) for position, item in enumerate(items)}
    assert len(placed) == len(items), "two items share a key"
    return placed


def _unordered(values: Mapping[str, Any]) -> Placed:
    return {key: (0, value) for key, value in values.items() if value is not None}


def _own_values(study: Study) -> Mapping[str, Any]:
    return {
        "key": study.key,
        "title": study.title,
        "note": study.note,
        "merged labels": study.merged_labels,
        "procedure": study.procedure and records.procedure_record(study.procedure),
        "naming": study.naming,
        "seen": study.lineage.seen,
    }


class _Part(NamedTuple):
    source: Callable[[Study], object]  # while this stays the same object, no row has changed
    placed: Callable[[Study], Placed]
    body: Callable[[Any], bytes]


_SETTINGS = "SELECT key, body FROM settings"
_PARTS = {
    "study": _Part(lambda study: study, lambda study: _unordered(_own_values(study)), encoded),
    "cards": _Part(
        lambda study: study.cards,
        lambda study: _in_order(study.cards),
        lambda card: encoded(records.card_record(card)),
    ),
    "participants": _Part(
        lambda study: study.participants,
        lambda study: _in_order(study.participants),
        lambda person: encoded(records.person_record(person)),
    ),
    "splits": _Part(
        lambda study: study.splits,
        lambda study: _in_order(study.splits),
        lambda split: encoded(records.split_record(split)),
    ),
    "traces": _Part(
        lambda study: study.lineage.traces,
        lambda study: _unordered(study.lineage.traces),
        lambda trace: encoded(records.trace_record(trace)),
    ),
    "photos": _Part(
        lambda study: study.cards,
        lambda study: _unordered({card.key: card.photo for card in study.cards}),
        bytes,
    ),
}
