"""Participants who turn out to be one person, as J1_a and J1_b are."""

from collections.abc import Mapping
from dataclasses import replace

from engine.model.edits import attribute_names
from engine.model.keys import PERSON, SORT, derived_key, new_key
from engine.model.merging.pool import are_apart
from engine.model.study import Participant, SortRow, Study


def joined_key(sort: str) -> str:
    """A merge takes a sort to stay with its person, so one that moves gets a new key."""
    return derived_key(SORT, "joined", sort)


def erased_after_joins(erasing: Study, other: Study) -> list[SortRow]:
    """The sorts that one study has erased, and that a join has given new keys in the other."""
    rows = []
    for key, trace in erasing.lineage.traces.items():
        marks = other.lineage.trace(key).marks
        while trace.erased and (key := joined_key(key)) in other.lineage.traces:
            marks |= other.lineage.trace(key).marks
            # Each laptop may have entered someone else into one waiting place.
            if key in other.row_by_key and not are_apart(marks, trace.marks):
                rows.append(other.row_by_key[key])
    return rows


def join_people(study: Study, parts: Mapping[str, tuple[str, str]]) -> Study:
    """`parts` has for each ID the person who it really is, and a condition for its sorts."""
    joined: dict[str, list[Participant]] = {}
    for person in study.participants:
        joined.setdefault(parts[person.id][0], []).append(person)
    varying = {
        name
        for own in joined.values()
        for name in attribute_names(own)
        if len({person.attributes.get(name) for person in own}) > 1
    }
    people, keys = [], dict[str, str]()
    for name, own in joined.items():
        stays = len(own) == 1 and own[0].id == name
        if stays and not parts[name][1]:
            people.append(own[0])
            continue
        keys |= {s.key: s.key if stays else joined_key(s.key) for p in own for s in p.sittings}
        sittings = tuple(
            replace(
                sitting,
                condition=", ".join(filter(None, [parts[person.id][1], sitting.condition])),
                attributes={k: v for k, v in person.attributes.items() if k in varying}
                | dict(sitting.attributes),
                left_out=person.left_out or sitting.left_out,
                key=keys[sitting.key],
            )
            for person in own
            for sitting in person.sittings
        )
        shared = {k: v for k, v in own[0].attributes.items() if k not in varying}
        people.append(
            Participant(name, sittings, shared, key=own[0].key if stays else new_key(PERSON))
        )

    def followed(sorts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(keys.get(key, key) for key in sorts)

    splits = (
        replace(s, classes=(followed(s.classes[0]), followed(s.classes[1]))) for s in study.splits
    )
    return replace(study, participants=tuple(people), splits=tuple(splits))
