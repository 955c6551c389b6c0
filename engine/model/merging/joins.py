"""Where one side has joined participants into one person, and the other still has them apart."""

from collections.abc import Iterator
from dataclasses import replace

from engine.model.edits import remove
from engine.model.facts import ATTRIBUTE, Facts, facts, with_facts
from engine.model.joining import joined_key
from engine.model.lineage import PRESENT
from engine.model.merging.merger import Merger
from engine.model.merging.outcome import Verdict, changes
from engine.model.stamping import joined_mark
from engine.model.study import Participant, Sitting, Study, sort_name
from engine.model.text import listed


def without_the_erased(merger: Merger, side: Study, is_ours: bool) -> Study:
    """Whoever erased J1_a has erased J1."""
    other = merger.theirs if is_ours else merger.ours
    erased = {joined_mark(key) for key, trace in other.lineage.traces.items() if trace.erased}
    gone = [p for p in side.participants if side.lineage.trace(p.key).marks & erased]
    verdict: Verdict = "Removed" if is_ours else "Stays out"
    for person in gone:
        merger.traces[person.key] = replace(side.lineage.trace(person.key), erased=True)
        merger.bury(person.key)
        merger.people[verdict] += 1
        merger.tell(verdict, person.id, "Erased under the ID that they had before a join.")
    return remove(side, "participants", [person.id for person in gone]) if gone else side


def across_joins(merger: Merger, people: tuple[Participant, ...]) -> Iterator[Participant]:
    """What was decided about J1_a meanwhile holds for J1."""
    sides = merger.ours, merger.theirs
    theirs = {merger.keys.get(key): own for key, own in _news(merger, *sides).items()}
    news = theirs | _news(merger, *sides[::-1])

    def updated(person: Participant, sitting: Sitting) -> Sitting:
        if sitting.key not in news:
            return sitting
        result = with_facts(sitting, facts(sitting) | news[sitting.key])
        merger.note(sitting.key, *news[sitting.key])
        if words := changes(sitting, result):
            merger.tell("Updated", sort_name(person, sitting), f"Changes: {listed(words)}.")
        return result

    for person in people:
        if any(sitting.key in news for sitting in person.sittings):
            yield replace(person, sittings=tuple(updated(person, s) for s in person.sittings))
        else:
            yield person


def _news(merger: Merger, apart: Study, joined: Study) -> dict[str, Facts]:
    """By the key of a joined sort, what the joining side has not seen."""
    found = {}
    for key in (key for key, trace in joined.lineage.traces.items() if trace.removed):
        if (new_key := joined_key(key)) not in joined.row_by_key or new_key in apart.lineage.traces:
            continue
        if row := apart.row_by_key.get(key):
            found[new_key] = {
                fact: row.left_out if fact == "left_out" else value
                for item in (row.person, row.sitting)
                for fact, value in facts(item).items()
                if (fact == "left_out" or fact.startswith(ATTRIBUTE))
                and merger.is_news(apart.lineage.trace(item.key), fact, joined)
            }
        elif (trace := apart.lineage.trace(key)).removed and merger.is_news(trace, PRESENT, joined):
            found[new_key] = {"left_out": "removed in another copy of the study"}
    return found
