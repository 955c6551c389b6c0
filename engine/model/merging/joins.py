"""Where one side has joined participants into one person, and the other still has them apart."""

from collections.abc import Iterator
from dataclasses import replace

from engine.model import edits
from engine.model.facts import ATTRIBUTE, ENTRIES, Facts, facts, with_facts
from engine.model.joining import erased_after_joins, joined_key
from engine.model.lineage import PRESENT
from engine.model.merging.merger import Merger
from engine.model.merging.outcome import Verdict, changes
from engine.model.study import Participant, Sitting, Study, sort_name
from engine.model.text import apart, listed


def without_the_erased(merger: Merger, side: Study, is_ours: bool) -> Study:
    """Whoever erased J1_a has erased that sort of J1's, and J1 goes with their last."""
    rows = erased_after_joins(merger.theirs if is_ours else merger.ours, side)
    if not rows:
        return side
    rest = edits.remove(side, "sorts", [row.id for row in rows])
    verdict: Verdict = "Removed" if is_ours else "Stays out"
    for row in rows:
        merger.tell(verdict, row.id, "Erased under the ID that it had before a join.")
    people = {row.person.key for row in rows if not rest.name_of(row.person.key)}
    for key in people.union(row.key for row in rows):
        merger.traces[key] = replace(side.lineage.trace(key), erased=True)
        merger.bury(key)
    merger.people[verdict] += len(people)
    return rest


def across_joins(merger: Merger, people: tuple[Participant, ...]) -> Iterator[Participant]:
    """What was decided about J1_a meanwhile holds for that sort of J1's."""
    sides = merger.ours, merger.theirs
    theirs = {merger.keys.get(key): own for key, own in _news(merger, *sides).items()}
    news = theirs | _news(merger, *sides[::-1])
    for person in people:
        if touched := {fact for sitting in person.sittings for fact in news.get(sitting.key, ())}:
            names = {fact.removeprefix(ATTRIBUTE) for fact in touched} & person.attributes.keys()
            own = edits.handed_to_sorts(person, names)
            sittings = tuple(_updated(merger, own, s, news.get(s.key, {})) for s in own.sittings)
            person = replace(own, sittings=sittings)
            merger.note(person.key, *(ATTRIBUTE + name for name in names))
        yield person


def _updated(merger: Merger, person: Participant, sitting: Sitting, news: Facts) -> Sitting:
    """What the joining side has changed too stays, with the other's value beside it."""
    traces = (merger.traces[key] for key in (person.key, sitting.key) if key in merger.traces)
    edited = {fact for trace in traces for fact in trace.edits}
    name, result = sort_name(person, sitting), facts(sitting)
    for fact, value in news.items():
        if fact not in edited or not result.get(fact):
            result[fact] = value
        elif fact != "left_out" and value and value != result[fact]:
            result[apart([fact], result)[0]] = value
            heading = fact.removeprefix(ATTRIBUTE)
            merger.tell("Differs", name, f"{heading} is both “{result[fact]}” and “{value}”.")
    merger.note(
        sitting.key, *(fact for fact in result if fact in news or fact not in facts(sitting))
    )
    updated = with_facts(sitting, result)
    if words := changes(sitting, updated):
        merger.tell("Updated", name, f"Changes: {listed(words)}.")
    return updated


def _news(merger: Merger, parted: Study, joined: Study) -> dict[str, Facts]:
    """By the key of a joined sort, what the joining side has not seen. None is for removed."""
    found = {}
    for key in (key for key, trace in joined.lineage.traces.items() if trace.removed):
        new_key = joined_key(key)
        if new_key not in joined.row_by_key or new_key in parted.row_by_key:
            continue
        if row := parted.row_by_key.get(key):
            now = facts(row.person) | facts(row.sitting) | {"left_out": row.left_out}
            found[new_key] = {
                fact: now.get(fact)
                for trace in map(parted.lineage.trace, (row.person.key, key))
                for fact in trace.edits
                if fact.startswith((ATTRIBUTE, "left_out")) and merger.is_news(trace, fact, joined)
            }
        elif (trace := parted.lineage.trace(key)).removed and merger.is_news(
            trace, PRESENT, joined
        ):
            found[new_key] = {"left_out": "removed in another copy of the study"}
    return found


def beyond_the_join(merger: Merger, person: Participant, parted: Study, joined: Study) -> str:
    """What else was done to someone whom the other side has joined, and cannot be carried over."""
    items = (person.key, *(sitting.key for sitting in person.sittings))
    traces = [parted.lineage.trace(key) for key in items]
    if any(
        merger.is_news(t, fact, joined) for t in traces for fact in ("id", "condition", ENTRIES)
    ):
        return "their ID, condition or sort was changed meanwhile"
    is_whole = all(joined_key(key) in joined.lineage.traces for key in items[1:])
    return "" if is_whole else "they got a further sort meanwhile"
