"""A study's parts as the JSON of the file. Its keys are spelt out: no field changes them."""

import json
from collections.abc import Mapping
from typing import Any

from engine.model.lineage import Edit, Trace
from engine.model.procedure import Procedure
from engine.model.study import Card, KeptSplit, Move, Participant, Pile, Problem, Sitting, Sort

Record = Mapping[str, Any]
Deck = Mapping[str, str]  # looking an ID up checks it, and lets all sorts share one copy of it


def encoded(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def card_record(card: Card) -> Record:
    record = {"id": card.id, "attributes": card.attributes, "left out": card.left_out}
    return {**record, "words": card.words} if card.words else record


def read_card(key: str, stored: Record, photo: bytes | None) -> Card:
    words = stored.get("words", {})
    return Card(stored["id"], stored["attributes"], stored["left out"], photo, key, words)


def person_record(person: Participant) -> Record:
    sorts = [
        {
            "key": sitting.key,
            "condition": sitting.condition,
            "attributes": sitting.attributes,
            "left out": sitting.left_out,
            "entry": _sort_record(sitting.sort),
            "second entry": sitting.second and _sort_record(sitting.second),
        }
        for sitting in person.sittings
    ]
    return {
        "id": person.id,
        "attributes": person.attributes,
        "left out": person.left_out,
        "sorts": sorts,
    }


def read_person(key: str, stored: Record, deck: Deck) -> Participant:
    sittings = tuple(
        Sitting(
            read_sort(sort["entry"], deck),
            sort["condition"],
            sort["attributes"],
            sort["left out"],
            sort["second entry"] and read_sort(sort["second entry"], deck),
            sort["key"],
        )
        for sort in stored["sorts"]
    )
    return Participant(stored["id"], sittings, stored["attributes"], stored["left out"], key)


def _sort_record(sort: Sort) -> Record:
    return {
        "piles": [{"cards": p.cards, "label": p.label, "counted": p.counted} for p in sort.piles],
        "unrecorded": sort.unrecorded,
        "finished": sort.finished,
        "problems": [
            {"kind": p.kind, "pile": p.pile, "text": p.text, "after": p.after}
            for p in sort.problems
        ],
        "current": sort.current,
        "verified": sort.verified,
        "dealt": sort.dealt,
        "moves": [[move.card, move.pile, move.seconds] for move in sort.moves],
    }


def read_sort(stored: Record, deck: Deck) -> Sort:
    piles = (
        Pile(tuple(map(deck.__getitem__, pile["cards"])), pile["label"], pile["counted"])
        for pile in stored["piles"]
    )
    sort = Sort(
        tuple(piles),
        {deck[card]: reason for card, reason in stored["unrecorded"].items()},
        stored["finished"],
        tuple(Problem(p["kind"], p["pile"], p["text"], p["after"]) for p in stored["problems"]),
        stored["current"],
        stored["verified"],
        tuple(map(deck.__getitem__, stored.get("dealt", ()))),  # format 1 has neither
        tuple(Move(deck[card], pile, seconds) for card, pile, seconds in stored.get("moves", ())),
    )
    if len(set().union(*(pile.cards for pile in sort.piles))) < sort.placed_count:
        raise ValueError("a card is in two piles")
    return sort


def split_record(split: KeptSplit) -> Record:
    return {"name": split.name, "classes": split.classes}


def read_split(key: str, stored: Record) -> KeptSplit:
    zeros, ones = stored["classes"]
    return KeptSplit(stored["name"], (tuple(zeros), tuple(ones)), key)


def procedure_record(procedure: Procedure) -> Record:
    return {
        "way": procedure.way,
        "kind": procedure.kind,
        "categories": procedure.categories,
        "least piles": procedure.least_piles,
        "most piles": procedure.most_piles,
        "named": procedure.named,
        "subset": procedure.subset,
        "caption": procedure.caption,
        "seed": procedure.seed,
        "words": procedure.words,
    }


def read_procedure(stored: Record) -> Procedure:
    return Procedure(
        stored["way"],
        stored["kind"],
        tuple(stored["categories"]),
        stored["least piles"],
        stored["most piles"],
        stored["named"],
        stored["subset"],
        stored["caption"],
        stored["seed"],
        stored["words"],
    )


def trace_record(trace: Trace) -> Record:
    return {
        "edits": {fact: [edit.hand, edit.number] for fact, edit in trace.edits.items()},
        "marks": sorted(trace.marks),
        "removed": trace.removed,
        "erased": trace.erased,
    }


def read_trace(stored: Record) -> Trace:
    edits = {fact: Edit(hand, number) for fact, (hand, number) in stored["edits"].items()}
    return Trace(edits, frozenset(stored["marks"]), stored["removed"], stored["erased"])
