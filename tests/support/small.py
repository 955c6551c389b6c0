"""Small studies, written out so that a test shows its data."""

import json
import sqlite3
from contextlib import closing

import numpy as np

from engine.model.keys import token
from engine.model.stamping import stamped
from engine.model.study import Card, Participant, Pile, Sitting, Sort, Study
from engine.store.records import person_record

DECK = "abcdefghijkl"
SORTS = {
    "P1": "abcd efgh ijkl",
    "P2": "abef cdgh ijkl",
    "P3": "aeik bfjl cdgh",
    "P4": "abcdef ghijkl",
}


def sort(text, finished=True):
    """Each letter is a card, and a space starts the next pile."""
    return Sort(tuple(Pile(tuple(pile)) for pile in text.split()), finished=finished)


def person(name, text="", finished=True, **attributes):
    return Participant(name, (Sitting(sort(text, finished and bool(text))),), attributes)


def study(*people, **sorts):
    people = [*people, *(person(name, text) for name, text in sorts.items())]
    return Study("", tuple(map(Card, DECK)), tuple(people))


def edited(study, edit, *arguments, **more):
    """As the window would leave it."""
    return stamped(study, edit(study, *arguments, **more), token())


def piles_by_name(study):
    return {
        row.id: " ".join(sorted("".join(sorted(pile.cards)) for pile in row.sort.piles))
        for row in study.rows
    }


def write_format_1(path, study, history=()):
    """As the first release did. Each line of history is a minute after the last, or at its own."""
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(
            """PRAGMA application_id = 1346980933; PRAGMA user_version = 1;
            CREATE TABLE study (title, note, revision);
            CREATE TABLE cards (id TEXT PRIMARY KEY, position, included, attributes);
            CREATE TABLE photos (id TEXT PRIMARY KEY, image);
            CREATE TABLE participants (
                id TEXT PRIMARY KEY, position, included, attributes, sort, second
            );
            CREATE TABLE settings (id TEXT PRIMARY KEY, value);
            CREATE TABLE history (time, who, what);"""
        )
        database.execute("INSERT INTO study VALUES (?, '', ?)", (study.title, token()))
        for place, card in enumerate(study.cards):
            row = card.id, place, not card.left_out, json.dumps(card.attributes)
            database.execute("INSERT INTO cards VALUES (?, ?, ?, ?)", row)
        for place, one in enumerate(study.participants):
            entry = json.dumps(person_record(one)["sorts"][0]["entry"])
            row = one.id, place, not one.left_out, json.dumps(one.attributes), entry
            database.execute("INSERT INTO participants VALUES (?, ?, ?, ?, ?, NULL)", row)
        for place, line in enumerate(history):
            minute, what = line if isinstance(line, tuple) else (place, line)
            time = f"2026-12-01T{minute // 60 % 24:02}:{minute % 60:02}:00+00:00"
            database.execute("INSERT INTO history VALUES (?, 'desk', ?)", (time, what))
    return path


def someone(name, seed, labels="abc", **attributes):
    """With a finished sort of the cards of `study_of`."""
    cards = np.random.default_rng(seed).permutation(14).astype(str).tolist()
    piles = tuple(Pile(tuple(cards[n::3]), label) for n, label in enumerate(labels))
    return Participant(name, (Sitting(Sort(piles, finished=True)),), attributes)


def study_of(*people, **fields):
    return Study("Small", tuple(Card(str(n)) for n in range(14)), people, **fields)
