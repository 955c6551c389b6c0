"""Reading format 1, in which people were known only by their IDs."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from engine.model.history import Change
from engine.model.keys import SPLIT, STUDY, derived_key
from engine.model.study import NO_REASON, Card, KeptSplit, Participant, Sitting, Study
from engine.store.format_1_history import Past, sort_key
from engine.store.records import Deck, read_sort

TABLES = ("study", "cards", "photos", "participants", "settings", "history")
Tables = Mapping[str, Sequence[Sequence[Any]]]


def revision(database: sqlite3.Connection) -> str:
    return str(database.execute("SELECT revision FROM study").fetchone()[0])


def read(database: sqlite3.Connection) -> tuple[Study, list[Change]]:
    """Raises ValueError, KeyError or TypeError where the rows make no sense."""
    tables = {t: database.execute(f"SELECT * FROM {t} ORDER BY rowid").fetchall() for t in TABLES}
    for table in ("cards", "participants"):
        tables[table].sort(key=lambda row: row[1])
        if [row[1] for row in tables[table]] != list(range(len(tables[table]))):
            raise ValueError(f"the table {table} lacks a row")
    deck = {row[0]: row[0] for row in tables["cards"]}
    return assembled(tables, [read_person(row, deck) for row in tables["participants"]])


def read_person(row: Sequence[Any], deck: Deck) -> Participant:
    name, _, included, attributes, sort, second = row
    sitting = Sitting(
        read_sort(json.loads(sort), deck), second=second and read_sort(json.loads(second), deck)
    )
    return Participant(name, (sitting,), dict(json.loads(attributes)), _reason(included))


def read_card(row: Sequence[Any]) -> Card:
    name, _, included, attributes = row
    return Card(name, dict(json.loads(attributes)), _reason(included))


def assembled(tables: Tables, people: Iterable[Participant]) -> tuple[Study, list[Change]]:
    """Every key is derived from what is stored, so copies that are upgraded apart still match."""
    lines = [Change(*row) for row in tables["history"]]
    past, photos = Past(lines), {row[0]: row[1] for row in tables["photos"]}
    cards = tuple(
        replace(card, photo=photos.get(card.id), key=past.cards.key(card.id))
        for card in map(read_card, tables["cards"])
    )
    title, note, _ = tables["study"][0] if tables["study"] else ("", "", "")
    keyed = tuple(_with_key(person, past.people.key(person.id)) for person in people)
    study = Study(
        title,
        cards,
        keyed,
        note=note,
        lineage=past.lineage({person.key for person in keyed}),
        key=derived_key(STUDY, *(lines[0] if lines else (card.id for card in cards))),
    )
    settings = {name: dict(json.loads(text)) for name, text in tables["settings"]}
    return _with_settings(study, settings), past.history


def _reason(included: int) -> str:
    return "" if included else NO_REASON


def _with_key(person: Participant, key: str) -> Participant:
    return replace(person, key=key, sittings=(replace(person.sittings[0], key=sort_key(key)),))


def _with_settings(study: Study, settings: dict[str, dict[str, Any]]) -> Study:
    """IDs become keys, and the researcher's decisions move out into the study."""

    def key_of(name: str) -> str:
        return study.row[name].key if name in study.row else ""

    if "entry" in settings:
        settings["entry"] = {"sort": key_of(settings["entry"].get("participant", ""))}
    if "participant" in (pairs := settings.get("pairs", {})):
        pairs["participant"] = key_of(pairs["participant"])
    kind, _, name = (view := settings.get("map view", {})).get("overlay", "").partition(":")
    if kind == "participant":
        view["overlay"] = f"participant:{key_of(name)}" if key_of(name) else ""
    if "distatis" in (card_map := settings.get("map", {})):
        card_map["method"] = "distatis" if card_map.pop("distatis") else "mca"
    if "slides_scale" in card_map:
        card_map["scale"] = "loadings" if card_map.pop("slides_scale") else "usual"
    splits: dict[str, KeptSplit] = {}
    for place in ("first", "second"):
        match (rules := settings.get("rules", {})).get(place):
            case []:
                rules[place] = ["nothing"]
            case ["fixed", name, *classes]:
                zeros, ones = (tuple(filter(None, map(key_of, names))) for names in classes)
                rules[place] = ["fixed", list(zeros), list(ones)]
                if name == "Ticked by hand":
                    key = derived_key(SPLIT, *zeros, "against", *ones)
                    splits[key], rules[place] = KeptSplit(name, (zeros, ones), key), ["kept", key]
    merges = settings.get("clusters", {}).pop("merged_labels", ())
    labels = tuple((spelling, name) for spelling, name in merges)
    return replace(study, settings=settings, merged_labels=labels, splits=tuple(splits.values()))
