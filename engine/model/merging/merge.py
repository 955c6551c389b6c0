"""The whole merge. It is worked out again after each answer, since one doubt may raise another."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from engine.model.edits import carried, follow_deck, labels_used, with_card_ids
from engine.model.facts import LABEL, STUDY_ITEM
from engine.model.history import Change
from engine.model.joining import joined_key
from engine.model.keys import CARD, KEY, PERSON, SORT, SPLIT, derived_key, digest
from engine.model.merging.deck import merge_decks
from engine.model.merging.joins import across_joins, beyond_the_join, without_the_erased
from engine.model.merging.merger import Merger
from engine.model.merging.outcome import VERDICTS, Merge, Verdict, changes
from engine.model.merging.people import People
from engine.model.merging.pool import (
    Known,
    Pool,
    are_apart,
    are_strangers,
    removed_ones,
    sort_marks,
)
from engine.model.merging.sorts import Marks, Sorts
from engine.model.stamping import marks_of, table_mark
from engine.model.study import KeptSplit, Participant, Study
from engine.model.text import apart, counted, listed, plain


def merge(
    ours: Study,
    theirs: Study,
    answers: Mapping[str, str] | None = None,
    *,
    history: Sequence[Change] = (),
    from_table: bool = False,
) -> Merge:
    """`history` is the other study's. `answers` are by the `question` of a line."""
    theirs = _regrouped(theirs, ours) if from_table else theirs
    merger = Merger(ours, theirs, from_table, answers or {})
    deck = merge_decks(merger)
    common = set(ours.card_keys.values()) & set(deck.their_keys.values())
    marks = _marks(ours, ours.card_keys, common), _marks(theirs, deck.their_keys, common)
    ids = {card.key: card.id for card in deck.cards}
    their_ids = {n: ids.get(key, "") for n, key in deck.their_keys.items() if ids.get(key) != n}
    here = follow_deck(ours, deck.cards)
    there = replace(theirs, participants=with_card_ids(theirs.participants, their_ids))
    here, there = without_the_erased(merger, here, True), without_the_erased(merger, there, False)
    people = tuple(across_joins(merger, _merge_people(merger, here, there, marks)))
    is_a_copy = ours.key == theirs.key
    about = merger.joined(ours, theirs if is_a_copy else replace(theirs, title=""), "", is_a_copy)
    study = replace(
        about, cards=deck.cards, participants=people, splits=_merge_splits(merger, people)
    )
    study = _with_labels_in_use(merger, study)
    if study.merged_labels != ours.merged_labels:
        differing = set(study.merged_labels) ^ set(ours.merged_labels)
        merger.tell(
            "Updated", "Merged labels", f"{listed(sorted({name for _, name in differing}))}."
        )
    if study.naming != ours.naming:
        merger.tell("Updated", "The cards' names", f"They go by {study.naming or 'their IDs'}.")
    if study.procedure != ours.procedure:
        merger.tell("Updated", "The procedure")
    elif theirs.procedure not in (None, ours.procedure):
        merger.tell("Differs", "The procedure", "This study's stays.")
    _remember_removals(merger, study)
    lineage = merger.lineage()
    # What follows from the guess that stands in for an answer is no news yet.
    open_names = {line.name for line in merger.lines if line.is_open}
    lines = [line for line in merger.lines if line.choices or line.name not in open_names]
    return Merge(
        replace(study, lineage=lineage),
        list(_with_our_keys(history, merger.keys)),
        sorted(lines, key=lambda line: VERDICTS.index(line.verdict)),
        merger.people,
        study != ours or merger.traces != ours.lineage.traces,
        any(t.erased and not ours.lineage.trace(k).erased for k, t in lineage.traces.items()),
    )


def joined_history(ours: Sequence[Change], theirs: Iterable[Change]) -> list[Change]:
    known = set(ours)
    return [*ours, *(change for change in theirs if change not in known)]


def _with_labels_in_use(merger: Merger, study: Study) -> Study:
    """A merged label goes with the last sort that has it, and comes back with the next."""
    sides, pairs = (merger.ours, merger.theirs), {plain(p[0]): p for p in study.merged_labels}
    for holder, remover in (sides, sides[::-1]):
        if lost := [pair for pair in holder.merged_labels if plain(pair[0]) not in pairs]:
            wanted = labels_used(study.rows) - labels_used(remover.rows)
            pairs |= (back := {plain(pair[0]): pair for pair in lost if plain(pair[0]) in wanted})
            merger.note(STUDY_ITEM, *(LABEL + digest(spelling) for spelling in back))
    return replace(study, merged_labels=tuple(pairs.values()))


def _marks(study: Study, card_keys: Mapping[str, str], common: Collection[str]) -> Marks:
    """Where the decks differ a little, sorts are also known by their piles of the common cards."""
    marks = {row.key: marks_of(study, row.person, row.sitting, card_keys) for row in study.rows}
    others = {card: "" for card, key in card_keys.items() if key not in common}
    for row in study.rows if others and len(others) < len(common) / 2 else ():
        if row.sort.finished and row.sitting.begun:
            narrowed = replace(row.sitting, sort=carried(row.sort, others))
            marks[row.key] |= {table_mark(row.person, narrowed, card_keys)}
    return marks


def _regrouped(table: Study, ours: Study) -> Study:
    """A grid calls one person's sorts “P1 (upright)” and “P1 (inverted)”."""
    people: dict[str, Participant] = {}
    for person in table.participants:
        row = ours.row.get(person.id)
        if not row or row.id == row.person.id or len(person.sittings) > 1:
            row = None
        name = row.person.id if row else person.id
        condition = {"condition": row.sitting.condition} if row else {}
        sittings = tuple(replace(sitting, **condition) for sitting in person.sittings)  # type: ignore[arg-type]
        first = people.get(name)
        people[name] = replace(
            first or person, id=name, sittings=(*(first.sittings if first else ()), *sittings)
        )
    return replace(table, participants=tuple(people.values()))


def _merge_people(
    merger: Merger, here: Study, there: Study, marks: tuple[Marks, Marks]
) -> tuple[Participant, ...]:
    sorts = Sorts(merger, marks)
    found = People(merger, sorts, here, there)
    people = {person.key: person for person in here.participants}

    def tell(verdict: Verdict, person: Participant, detail: str, asked: bool) -> None:
        merger.people[verdict] += 1
        if not asked:
            merger.tell(verdict, person.id, detail)

    def arrive(person: Participant, grave: Known[Participant] | None, asked: bool) -> None:
        if sittings := sorts.arrivals(person.sittings):
            person = replace(merger.arrival(person, grave), sittings=tuple(sittings))
            people[person.key] = person
            tell("New", person, _described(person), asked)

    for own, other in found.pool.pairs:
        asked = other.key in found.answers
        if own.item and other.item:
            related = other.key in found.related
            theirs = other.item if related else replace(other.item, id=own.item.id)
            person = merger.joined(own.item, theirs, own.item.id, related)
            sittings = sorts.joined(own.item, other.item, found.answers.get(other.key))
            people[own.key] = person = replace(person, sittings=sittings)
            merger.identify(own, other)
            if not sittings:  # each side has removed the sort that the other kept
                merger.bury(people.pop(own.key).key)
                tell("Removed", person, "They have no sort left.", asked)
            elif person == own.item:
                alias = f"Is {other.item.id} there." if other.item.id != person.id else ""
                tell("Same", person, alias, asked)
            else:
                tell("Updated", person, _changes(own.item, person), asked)
        elif kept := own.item or other.item:
            holder, remover = (here, there) if own.item else (there, here)
            is_joined = joined_key(kept.sittings[0].key) in remover.row_by_key
            worked_on = sorts.worked_on((own, other), kept.sittings)
            if is_joined and not worked_on:
                worked_on = beyond_the_join(merger, kept, holder, remover)
            if not merger.survives((own, other), kept.id, worked_on, is_joined):
                was_here = people.pop(own.key, None)
                if not is_joined:
                    merger.people["Removed" if was_here else "Stays out"] += 1
            elif other.item:
                arrive(other.item, None if are_strangers(own, other) else own, asked)
    for known in found.pool.theirs:
        if known.item:
            arrive(known.item, None, known.key in found.answers)
    return tuple(merger.with_distinct_ids(list(people.values()), ""))


def _described(person: Participant) -> str:
    several = len(person.sittings) > 1
    state = counted(len(person.sittings), "sort") if several else person.sittings[0].state
    return f"{state}, left out." if person.left_out else f"{state}."


def _changes(was: Participant, now: Participant) -> str:
    before, keys = {s.key: s for s in was.sittings}, {sitting.key for sitting in now.sittings}
    words = changes(was, now)
    for sitting in now.sittings:
        words += (
            changes(before[sitting.key], sitting) if sitting.key in before else ["a further sort"]
        )
    words += ["a sort less" for key in before if key not in keys]
    return f"Changes: {listed(list(dict.fromkeys(words)))}."


def _merge_splits(merger: Merger, people: Sequence[Participant]) -> tuple[KeptSplit, ...]:
    sorts = {sitting.key for person in people for sitting in person.sittings}

    def now(key: str) -> str:
        return joined_key(key) if key not in sorts and joined_key(key) in sorts else key

    def known(study: Study) -> list[Known[KeptSplit]]:
        there = [Known(s.key, study.lineage.trace(s.key), s) for s in study.splits]
        return there + removed_ones(study, SPLIT)

    def with_our_keys(split: KeptSplit) -> KeptSplit:
        zeros, ones = (
            tuple(merger.keys.get(k, now(k)) for k in keys if k in merger.keys or now(k) != k)
            for keys in split.classes
        )
        return replace(split, classes=(zeros, ones))

    def followed(split: KeptSplit) -> KeptSplit:
        zeros, ones = (tuple(map(now, keys)) for keys in split.classes)
        return split if (zeros, ones) == split.classes else replace(split, classes=(zeros, ones))

    pool = Pool(known(merger.ours), known(merger.theirs))
    pool.pair_by(lambda each: [each.key], removed_too=True)
    splits = {split.key: followed(split) for split in merger.ours.splits}
    arriving = [(each.item, None) for each in pool.theirs if each.item]
    for own, other in pool.pairs:
        if own.item and other.item:  # a split is never edited
            merger.keys[other.key] = own.key
        elif split := own.item or other.item:
            if not merger.survives((own, other), f"Split “{split.name}”", ""):
                splits.pop(own.key, None)
            elif other.item:
                arriving.append((other.item, own))  # type: ignore[arg-type]
    for split, grave in arriving:
        (name,) = apart([split.name], (each.name for each in splits.values()))
        splits[split.key] = merger.arrival(replace(with_our_keys(split), name=name), grave)
        merger.tell("New", f"Split “{name}”", "Ticked on Rules.")
    return tuple(splits.values())


def _remember_removals(merger: Merger, study: Study) -> None:
    """Theirs too, or someone whom we never had could still come in from a third copy."""
    known = {mark for trace in merger.traces.values() for mark in trace.marks}
    for key, trace in merger.theirs.lineage.traces.items():
        own = merger.traces.get(key)
        if not trace.removed:
            continue
        # Each laptop may have entered someone else into one waiting place.
        is_another = bool(own and key[1] in (PERSON, SORT) and are_apart(own.marks, trace.marks))
        if study.name_of(key) or (own and own.removed and is_another):
            marks = sort_marks(trace.marks) or trace.marks
            if key[1] == PERSON and marks and known.isdisjoint(marks):
                merger.traces[derived_key(PERSON, key, *sorted(trace.marks))] = trace
        elif own and own.removed:
            erased = own.erased or trace.erased
            merger.traces[key] = replace(own, marks=own.marks | trace.marks, erased=erased)
        else:
            merger.traces[key] = trace


def _with_our_keys(history: Iterable[Change], keys: Mapping[str, str]) -> Iterable[Change]:
    for change in history:
        if all(key in keys or key[1] in (CARD, SPLIT) for key in KEY.findall(change.what)):
            yield change._replace(what=KEY.sub(lambda key: keys.get(key[0], key[0]), change.what))
