"""What merging cards, people and sorts have in common: facts, arrivals, removals and questions."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from engine.model.facts import (
    ATTRIBUTE,
    ENTRIES,
    STUDY_ITEM,
    Facts,
    SomeItem,
    facts,
    is_blank,
    with_facts,
)
from engine.model.keys import PERSON, new_key, token
from engine.model.lineage import PRESENT, Edit, Lineage, Trace
from engine.model.merging.outcome import BOTH, KEEP, MINE, REMOVE, THEIRS, Line, Verdict
from engine.model.merging.pool import Known, Pair, are_strangers
from engine.model.stamping import PARTED, origin_mark, parts_of
from engine.model.study import Study
from engine.model.text import apart

_NAMED = {
    "photo": "the photo",
    "words": "the word counts",
    "condition": "the condition",
    "note": "the note",
    "label": "a merged label",
}


class Version(NamedTuple):
    """Of one fact."""

    value: Any
    edit: Edit | None  # None if it is as it was first stored


def _both(mine: Version, theirs: Version) -> str:
    if not isinstance(mine.value, str | tuple):
        return "."
    here, there = (v if isinstance(v, str) else " → ".join(v) for v in (mine.value, theirs.value))
    return f": “{here[:80]}” here, and “{there[:80]}” there."


def _was_joined_twice(grave: Trace, holder: Study, remover: Study) -> bool:
    """One side undid its join, and the other's own join stands. Or person and parts would go."""
    parts = (holder.lineage.trace(key) for key in parts_of(grave) if remover.name_of(key))
    return PARTED in grave.marks and any(
        part.removed and not remover.lineage.has_seen(part.edits[PRESENT]) for part in parts
    )


class Merger:
    def __init__(
        self, ours: Study, theirs: Study, from_table: bool, answers: Mapping[str, str]
    ) -> None:
        self.ours, self.theirs, self.from_table = ours, theirs, from_table
        self.lines: list[Line] = []
        self.people: Counter[Verdict] = Counter()
        self.traces = dict(ours.lineage.traces)
        self.keys: dict[str, str] = {}  # theirs to the result's, for all that is in it
        self.one_sided_cards: set[str] = set()  # the IDs of those that one side's sorts lack
        self.vouched_for: set[str] = set()  # their keys, of those whom the user has identified
        self.edit = Edit(token(), 1)
        self._answers = answers
        self._arrived: set[str] = set()

    def tell(self, verdict: Verdict, name: str, detail: str = "") -> None:
        self.lines.append(Line(verdict, name, detail))

    def ask(
        self,
        question: str,
        name: str,
        detail: str,
        choices: Mapping[str, str],
        default: str | None = None,
        verdict: Verdict = "In doubt",
    ) -> str:
        """Without an answer or a default, the first choice stands in, so that the rest shows."""
        answer = given if (given := self._answers.get(question)) in choices else default
        self.lines.append(Line(verdict, name, detail, question, choices, answer))
        return answer or next(iter(choices))

    def note(self, key: str, *changed: str, marks: Iterable[str] = ()) -> None:
        """These facts are this merge's own doing, and the item is known by these marks too."""
        trace = self.traces.get(key, Trace())
        edits = {**trace.edits, **dict.fromkeys(changed, self.edit)}
        if (noted := replace(trace, edits=edits, marks=trace.marks.union(marks))) != trace:
            self.traces[key] = noted

    def joined(
        self,
        own: SomeItem,
        other: SomeItem,
        name: str,
        related: bool,
        settle_entries: Callable[[], Any] | None = None,
        entries_are_rivals: bool = False,
    ) -> SomeItem:
        """Of each fact, the later value where one side has seen the other's.

        Items are `related` if they come from one original, whose untouched facts both have seen.
        """
        key, their_key = (STUDY_ITEM,) * 2 if isinstance(own, Study) else (own.key, other.key)
        self.keys[their_key] = key
        trace = self.traces.get(key, Trace())
        their_trace: Trace = self.theirs.lineage.trace(their_key)
        my_facts: Facts = facts(own)
        their_facts: Facts = facts(other)
        result, edits = dict(my_facts), dict(trace.edits)
        for fact in dict.fromkeys([*my_facts, *their_facts, *their_trace.edits]):
            mine: Version = Version(my_facts.get(fact), trace.edits.get(fact))
            theirs: Version = Version(their_facts.get(fact), their_trace.edits.get(fact))
            is_settled = not (fact == ENTRIES and entries_are_rivals)
            if is_settled and (later := self._later(mine, theirs, related)):
                chosen = later
            elif fact == ENTRIES and settle_entries:
                chosen = self._decided(settle_entries(), mine, theirs)
            elif fact.startswith(ATTRIBUTE) and mine.value and theirs.value:
                value = self._attribute(their_key, name, fact, theirs.value, result, edits)
                chosen = self._decided(value, mine, theirs)
            elif (what := _NAMED.get(fact.partition(":")[0])) and all((*mine, *theirs)):
                choices = {MINE: "Keep mine", THEIRS: "Take the other"}
                detail, who = f"Both changed {what}{_both(mine, theirs)}", name or "The study"
                answer = self.ask(f"{fact} {their_key}", who, detail, choices, MINE, "Differs")
                chosen = self._decided(mine.value if answer == MINE else theirs.value, mine, theirs)
            else:  # something beats nothing, so someone left out on either side stays out
                value = mine.value if mine.value or theirs.value is None else theirs.value
                chosen = self._decided(value, mine, theirs)
            if fact in my_facts or fact in their_facts:
                result[fact] = chosen.value
            if chosen.edit:
                edits[fact] = chosen.edit
        if edits != trace.edits:
            self.traces[key] = replace(trace, edits=edits)
        return with_facts(own, result)

    def identify(self, own: Known[Any], other: Known[Any]) -> None:
        """From now on, ours is also known by whatever theirs is. A table's keys mean nothing."""
        alias = [] if self.from_table or own.key == other.key else [other.key]
        self.note(own.key, marks=[*alias, *other.trace.marks, *self._origin(other.key)])

    def arrival(self, other: Any, grave: Known[Any] | None = None) -> Any:
        """Their item, under a key that is free here. It may take its own `grave`'s place."""
        key, trace = grave.key if grave else other.key, self.theirs.lineage.trace(other.key)
        is_buried = not grave and self.ours.lineage.trace(key).removed
        if is_buried or self.ours.name_of(key) or key in self._arrived:
            key = new_key(key[1])
        marks = trace.marks | (grave.trace.marks if grave else frozenset())
        marks = marks.union(self._origin(other.key))
        self.traces[key] = Trace({PRESENT: self.edit, **trace.edits}, marks)
        self.keys[other.key] = key
        self._arrived.add(key)
        return other if key == other.key else replace(other, key=key)

    def survives(self, pair: Pair[Any], name: str, worked_on: str, joined: bool = False) -> bool:
        """Of something that one side has removed. `worked_on` says what the other did since."""
        own, other = pair
        gone, there = (other, own) if own.item else (own, other)
        holder, where = (self.ours, "the other study") if own.item else (self.theirs, "this study")
        removal, question = gone.trace.edits.get(PRESENT), f"removal {there.key}"
        remover = self.theirs if own.item else self.ours
        is_kept_knowingly = removal and holder.lineage.has_seen(removal)  # or was restored
        strangers = bool(worked_on) and are_strangers(own, other)
        if gone.trace.erased and not strangers:
            fate = "Erasing them here clears the backups too." if own.item else "They stay out."
            self.tell("Removed" if own.item else "Stays out", name, f"Erased in {where}. {fate}")
            stays = False
        elif is_kept_knowingly or _was_joined_twice(gone.trace, holder, remover):
            stays = True
        elif worked_on:
            choices = {KEEP: "Keep", REMOVE: "Remove" if own.item else "Leave removed"}
            fate = "Erased" if gone.trace.erased else "Joined" if joined else "Removed"
            detail = f"{fate} in {where}, but {worked_on}."
            stays = self.ask(question, name, detail, choices) == KEEP
        elif joined:
            self.tell("Same", name, f"Joined with that person's other sorts in {where}.")
            stays = False
        elif own.item:
            choices, detail = {REMOVE: "Remove here too", KEEP: "Keep"}, f"Removed in {where}."
            stays = self.ask(question, name, detail, choices, REMOVE, "Removed") == KEEP
        else:
            choices, detail = {REMOVE: "Leave removed", KEEP: "Bring back"}, f"Removed in {where}."
            stays = self.ask(question, name, detail, choices, REMOVE, "Stays out") == KEEP
        if stays and own.item and not strangers:
            self.note(own.key, marks=gone.trace.marks)
        elif not stays:
            marks = self.traces.get(own.key, Trace()).marks | gone.trace.marks
            marks |= there.marks | there.trace.marks
            self.traces[own.key] = replace(gone.trace, marks=marks)
        return stays

    def bury(self, key: str) -> None:
        self.note(key, PRESENT)
        self.traces[key] = replace(self.traces[key], removed=True)

    def is_news(self, trace: Trace, fact: str, to: Study) -> bool:
        return fact in trace.edits and not to.lineage.has_seen(trace.edits[fact])

    def with_distinct_ids(self, items: list[Any], noun: str) -> list[Any]:
        """A rename that would take another's ID gives way, so no ID here changes its meaning."""
        ours = {own.key: own.id for own in self.ours.cards} | {
            own.key: own.id for own in self.ours.participants
        }
        while True:
            uses = Counter(item.id for item in items)
            earlier = [ours.get(item.key, "") if uses[item.id] > 1 else "" for item in items]
            if all(name in ("", item.id) for item, name in zip(items, earlier, strict=True)):
                break
            for place, name in enumerate(earlier):
                if name not in ("", items[place].id):
                    self.note(items[place].key, "id")
                    items[place] = replace(items[place], id=name)
        names = apart(item.id for item in items)
        for place, (item, name) in enumerate(zip(items, names, strict=True)):
            if name != item.id:
                self.note(item.key, "id")
                self.tell("Differs", f"{noun}{item.id}", f"The ID is taken, so this is {name}.")
                items[place] = replace(item, id=name)
        return items

    def lineage(self) -> Lineage:
        ours, theirs = self.ours.lineage.seen, self.theirs.lineage.seen
        seen = {hand: max(ours.get(hand, 0), theirs.get(hand, 0)) for hand in {**ours, **theirs}}
        return Lineage(seen | {self.edit.hand: self.edit.number}, self.traces)

    def _origin(self, key: str) -> list[str]:
        is_foreign = not self.from_table and self.ours.key != self.theirs.key
        return [origin_mark(self.theirs, key)] if is_foreign and key[1] == PERSON else []

    def _later(self, mine: Version, theirs: Version, related: bool) -> Version | None:
        """None if they differ, and neither can be called the later."""

        def has_seen(side: Study, version: Version, own: Version) -> bool:
            return (
                side.lineage.has_seen(version.edit) if version.edit else related and bool(own.edit)
            )

        we_saw, they_saw = has_seen(self.ours, theirs, mine), has_seen(self.theirs, mine, theirs)
        if mine.value == theirs.value:
            return mine if we_saw or not theirs.edit else theirs
        if mine.edit == theirs.edit or not (we_saw or they_saw):
            return None
        if we_saw and they_saw and is_blank(mine.value) != is_blank(theirs.value):
            return None  # undoing a merge has brought back an older version
        return mine if we_saw else theirs

    def _decided(self, value: Any, mine: Version, theirs: Version) -> Version:
        """A value keeps its own edit, so that the other laptop takes it without asking."""
        if mine.edit == theirs.edit and mine.edit:
            return Version(value, self.edit)
        edit = mine.edit if value == mine.value else theirs.edit if value == theirs.value else None
        is_a_choice = value != mine.value or bool(mine.value and theirs.value)
        return Version(value, edit or (self.edit if is_a_choice else None))

    def _attribute(
        self, key: str, name: str, fact: str, theirs: str, result: Facts, edits: dict[str, Edit]
    ) -> str:
        heading, mine = fact.removeprefix(ATTRIBUTE), result[fact]
        taken = [each for each, value in result.items() if value and value != theirs]
        (beside,) = apart([fact], taken)
        if result.get(beside) == theirs:
            return str(mine)
        choices = {BOTH: "Keep both, in two columns", MINE: "Keep mine", THEIRS: "Take the other"}
        detail = f"{heading} is “{mine}” here, and “{theirs}” there."
        answer = self.ask(f"{fact} {key}", name, detail, choices, BOTH, "Differs")
        if answer == BOTH:
            result[beside], edits[beside] = theirs, self.edit
        return theirs if answer == THEIRS else str(mine)
