"""Noting in a study's lineage what an edit changed."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import replace
from operator import attrgetter

from engine.model.edits import follow_deck
from engine.model.facts import PLAIN_FACTS, STUDY_ITEM, Item, facts
from engine.model.ids import loosely
from engine.model.joining import joined_key
from engine.model.keys import digest, token
from engine.model.lineage import PRESENT, Lineage, Trace
from engine.model.study import Participant, Sitting, Sort, Study

PARTED = "~parted"  # marks someone who is gone only because their join was undone


def stamped(old: Study, new: Study, hand: str, *, erasing: bool = False) -> Study:
    """`new`, with the lineage of `old` and one more edit."""
    edit, traces = old.lineage.next_edit(hand), dict(old.lineage.traces)
    _remember_names(old, new, traces)
    before, after = changed_items(old, new)
    for key in before.keys() | after.keys():
        was, now, trace = before.get(key), after.get(key), traces.get(key, Trace())
        changed = [PRESENT] if was is None or now is None else _changed_facts(was, now)
        marks = trace.marks
        if isinstance(was, Sitting) and isinstance(now, Sitting) and was.begun != now.begun:
            # Two laptops may each enter someone else's piles into one waiting place.
            marks = frozenset([token()] if now.begun else [])
        elif isinstance(was, Participant):
            gone = (sitting.key for sitting in was.sittings if sitting.key not in after)
            marks = marks.union(*(traces.get(each, Trace()).marks for each in gone))
        if not changed and marks == trace.marks:
            continue
        edits = {**trace.edits, **dict.fromkeys(changed, edit)}
        traces[key] = Trace(edits, marks, now is None, erasing and now is None)
    _remember_joins(before, new, traces, old.lineage.traces)
    if erasing:
        _erase_parts(before.keys() - after.keys(), traces)
    return replace(new, lineage=Lineage({**old.lineage.seen, hand: edit.number}, traces))


def shape_of(sort: Sort, card_keys: Mapping[str, str]) -> str:
    """Equal for equal piles, whatever their order, labels and cards' IDs."""
    piles = (" ".join(sorted(map(card_keys.__getitem__, p.cards))) for p in sort.piles if p.cards)
    return digest(*sorted(piles))


def table_mark(person: Participant, sitting: Sitting, card_keys: Mapping[str, str]) -> str:
    """How a finished sort is recognised in a table, which has no keys: its shape, then its name."""
    shape = shape_of(sitting.sort, card_keys)
    return f"{shape}/{digest(shape, person.id, sitting.condition)}"


def name_mark(*parts: str) -> str:
    """Of an ID that a person no longer has here. It is a reason to ask, and never proof."""
    return f"~{digest(*map(loosely, parts))}"


def joined_mark(key: str) -> str:
    """Someone who was joined from several participants has this for each of them."""
    return f"~joined {key}"


def parts_of(trace: Trace) -> list[str]:
    """The keys of those from whom someone was joined."""
    start = joined_mark("")
    return [mark.removeprefix(start) for mark in trace.marks if mark.startswith(start)]


def origin_mark(study: Study, key: str) -> str:
    """Someone who came from another study has this, by which that study's backups are cleared."""
    return name_mark(study.key, key)


def marks_of(
    study: Study, person: Participant, sitting: Sitting, card_keys: Mapping[str, str]
) -> frozenset[str]:
    """All by which a sort is known, apart from its key."""
    if not sitting.begun:
        return frozenset()
    present = [table_mark(person, sitting, card_keys)] if sitting.sort.finished else []
    return study.lineage.trace(sitting.key).marks.union(present)


def _remember_names(old: Study, new: Study, traces: dict[str, Trace]) -> None:
    """A table that was read before the edit must still be recognised after it."""

    def mark(key: str, text: str) -> None:
        trace = traces.get(key, Trace())
        if text not in trace.marks:
            traces[key] = replace(trace, marks=trace.marks | {text})

    if old.cards is not new.cards:
        for card in old.cards:
            if new.name_of(card.key) != card.id:
                mark(card.key, digest(card.id))
    kept, ids = set(map(id, new.participants)), {p.key: p.id for p in new.participants}
    for person in (person for person in old.participants if id(person) not in kept):
        if ids.get(person.key) != person.id:
            mark(person.key, name_mark(person.id))
        for sitting in person.sittings:
            if sitting.sort.finished and sitting.begun:
                mark(sitting.key, table_mark(person, sitting, old.card_keys))


def _remember_joins(
    before: Mapping[str, Item], new: Study, traces: dict[str, Trace], known: Container[str]
) -> None:
    gone = (was for key, was in before.items() if not new.name_of(key))
    for was in (was for was in gone if isinstance(was, Participant)):
        marks = traces[was.key].marks - {PARTED}
        parts = parts_of(traces[was.key])
        is_parted = any(map(new.name_of, parts))
        traces[was.key] = replace(traces[was.key], marks=marks | {PARTED} if is_parted else marks)
        if row := new.row_by_key.get(joined_key(was.sittings[0].key)):
            trace = traces.get(row.person.key, Trace())
            marks = trace.marks.union(map(joined_mark, [*parts, was.key]))
            traces[row.person.key] = replace(trace, marks=marks)
            for sitting in row.person.sittings if row.person.key not in known else ():
                # A join that was undone may have given this sort to someone else.
                traces[sitting.key] = Trace({PRESENT: traces[sitting.key].edits[PRESENT]})


def _erase_parts(keys: Iterable[str], traces: dict[str, Trace]) -> None:
    """The participants from whom these people were joined."""
    for part in [part for key in keys for part in parts_of(traces.get(key, Trace()))]:
        if part in traces and traces[part].removed:
            traces[part] = replace(traces[part], erased=True)


def changed_items(old: Study, new: Study) -> tuple[dict[str, Item], dict[str, Item]]:
    """By key, the items of each study that the other does not share."""

    def only_in(one: tuple[Item, ...], other: tuple[Item, ...]) -> Iterator[Item]:
        shared = set(map(id, other))
        for item in (item for item in one if id(item) not in shared):
            yield item
            yield from item.sittings if isinstance(item, Participant) else ()

    people = follow_deck(old, new.cards).participants  # a card's new ID is no change to a sort
    rosters = (old.cards, new.cards), (people, new.participants), (old.splits, new.splits)
    changed = [(was, now) for was, now in rosters if was is not now]
    before = {item.key: item for was, now in changed for item in only_in(was, now)}
    after = {item.key: item for was, now in changed for item in only_in(now, was)}
    own = attrgetter(*PLAIN_FACTS[Study], "merged_labels")
    if own(old) != own(new):
        before[STUDY_ITEM], after[STUDY_ITEM] = old, new
    return before, after


def _changed_facts(was: Item, now: Item) -> list[str]:
    before, after = facts(was), facts(now)
    return [name for name in before | after if before.get(name) != after.get(name)]
