"""What merging cards, people and sorts have in common: facts, arrivals, removals and questions."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from engine.model.facts import (
    ATTRIBUTE,
    ENTRIES,
    LABEL,
    STUDY_ITEM,
    Facts,
    SomeItem,
    facts,
    with_facts,
)
from engine.model.keys import CARD, new_key, token
from engine.model.lineage import PRESENT, Edit, Lineage, Trace
from engine.model.merging.outcome import BOTH, KEEP, MINE, REMOVE, THEIRS, Line, Verdict
from engine.model.study import Study
from engine.model.text import apart

Thing = TypeVar("Thing")


@dataclass(frozen=True, eq=False)
class Known(Generic[Thing]):
    """Something that one side has, or has removed."""

    key: str
    trace: Trace
    item: Thing | None = None
    marks: frozenset[str] = frozenset()

    @property
    def there(self) -> Thing:
        assert self.item
        return self.item


Pair = tuple[Known[Thing], Known[Thing]]  # ours, theirs
Tokens = Callable[[Known[Any]], Iterable[Hashable]]


class Pool(Generic[Thing]):
    """Both sides' things of one kind. Each is paired at most once."""

    def __init__(self, ours: Iterable[Known[Thing]], theirs: Iterable[Known[Thing]]) -> None:
        self.ours, self.theirs = dict.fromkeys(ours), dict.fromkeys(theirs)
        self.pairs: list[Pair[Thing]] = []

    def candidates(self, tokens: Tokens, removed_too: bool = False) -> Iterator[Pair[Thing]]:
        """Those still free who share a token. Two that are there come before one that is gone."""
        index: dict[Hashable, list[Known[Thing]]] = {}
        for own in self.ours:
            for each in tokens(own) if own.item or removed_too else ():
                index.setdefault(each, []).append(own)
        for there in (2, 1) if removed_too else (2,):
            for other in [known for known in self.theirs if known.item or removed_too]:
                for own in (own for each in tokens(other) for own in index.get(each, ())):
                    if other not in self.theirs:
                        break
                    if own in self.ours and bool(own.item) + bool(other.item) == there:
                        yield own, other

    def pair(self, own: Known[Thing], other: Known[Thing]) -> None:
        del self.ours[own], self.theirs[other]
        self.pairs.append((own, other))

    def pair_by(self, tokens: Tokens, removed_too: bool = False) -> None:
        for own, other in self.candidates(tokens, removed_too):
            self.pair(own, other)

    def pair_if_only(self, name: Callable[[Thing], str]) -> list[Pair[Thing]]:
        """Those whose name is that of one alone on each side. Gives the new pairs."""
        sides = (self.ours, self.theirs)
        ours, theirs = (Counter(name(k.item) for k in side if k.item) for side in sides)
        before = len(self.pairs)
        self.pair_by(lambda k: [n for n in [name(k.there)] if ours[n] == theirs[n] == 1])
        return self.pairs[before:]


def key_and_aliases(known: Known[Any]) -> list[str]:
    return [known.key, *sorted(mark for mark in known.trace.marks if mark.startswith("@"))]


def removed_ones(study: Study, kind: str) -> list[Known[Any]]:
    traces = ((key, t) for key, t in study.lineage.traces.items() if t.removed and key[1] == kind)
    return [Known(key, trace, None, trace.marks) for key, trace in traces]


class Merger:
    def __init__(
        self, ours: Study, theirs: Study, from_table: bool, answers: Mapping[str, str]
    ) -> None:
        self.ours, self.theirs, self.from_table = ours, theirs, from_table
        self.lines: list[Line] = []
        self.people: Counter[Verdict] = Counter()
        self.traces = dict(ours.lineage.traces)
        self.keys: dict[str, str] = {}  # theirs to the result's, for all that is in it
        self.revived_cards: set[str] = set()  # the IDs of those that one side had removed
        self.edit = Edit(token(), 1)
        self._answers = answers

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
        mine, yours = facts(own), facts(other)
        trace, their_edits = (
            self.traces.get(key, Trace()),
            self.theirs.lineage.trace(their_key).edits,
        )
        result, edits = dict(mine), dict(trace.edits)
        for fact in {**mine, **yours, **dict.fromkeys(their_edits)}:
            my_edit, their_edit = edits.get(fact), their_edits.get(fact)
            we_saw, they_saw = (
                side.lineage.has_seen(edit) if edit else related and bool(rival)
                for side, edit, rival in (
                    (self.ours, their_edit, my_edit),
                    (self.theirs, my_edit, their_edit),
                )
            )
            value, their_value = mine.get(fact), yours.get(fact)
            if value == their_value:
                chosen, edit = value, my_edit if we_saw else their_edit or my_edit
            elif (
                (we_saw or they_saw)
                and my_edit != their_edit
                and not (fact == ENTRIES and entries_are_rivals)
            ):
                chosen, edit = (value, my_edit) if we_saw else (their_value, their_edit)
            else:
                if fact == ENTRIES and settle_entries:
                    chosen = settle_entries()
                elif fact.startswith(ATTRIBUTE) and value and their_value:
                    chosen = self._attribute(their_key, name, fact, their_value, result, edits)
                else:
                    chosen = value if value or their_value is None else their_value
                # It is news to the other side whichever is chosen, unless it is what they have.
                edit = my_edit if chosen == value else their_edit if chosen == their_value else None
                edit = edit or (self.edit if (value and their_value) or chosen != value else None)
            if chosen is None and fact.startswith((ATTRIBUTE, LABEL)):
                result.pop(fact, None)
            elif fact in mine or fact in yours:
                result[fact] = chosen
            if edit:
                edits[fact] = edit
        if edits != trace.edits:
            self.traces[key] = replace(trace, edits=edits)
        return with_facts(own, result)

    def arrival(self, other: Any, grave: Known[Any] | None = None) -> Any:
        """Their item, under a key that is free here. It may take its own `grave`'s place."""
        key = grave.key if grave else other.key
        if not grave and (self.ours.name_of(key) or self.ours.lineage.trace(key).removed):
            key = new_key(key[1])
        trace = self.theirs.lineage.trace(other.key)
        marks = trace.marks | (grave.trace.marks if grave and key[1] == CARD else frozenset())
        self.traces[key] = Trace({PRESENT: self.edit, **trace.edits}, marks)
        self.keys[other.key] = key
        return other if key == other.key else replace(other, key=key)

    def survives(self, pair: Pair[Any], name: str, worked_on: str) -> bool:
        """Of something that one side has removed. `worked_on` says what the other did since."""
        own, other = pair
        gone, there = (other, own) if own.item else (own, other)
        holder, where = (self.ours, "the other study") if own.item else (self.theirs, "this study")
        removal, question = gone.trace.edits.get(PRESENT), f"removal {there.key}"
        strangers = gone.marks and there.marks and gone.marks.isdisjoint(there.marks)
        if gone.trace.erased and not (strangers and worked_on):
            fate = "Erasing them here clears the backups too." if own.item else "They stay out."
            self.tell("Removed" if own.item else "Stays out", name, f"Erased in {where}. {fate}")
            stays = False
        elif removal and holder.lineage.has_seen(removal):  # it was kept, or restored, knowingly
            stays = True
        elif worked_on:
            choices = {KEEP: "Keep", REMOVE: "Remove" if own.item else "Leave removed"}
            stays = (
                self.ask(question, name, f"Removed in {where}, but {worked_on}.", choices) == KEEP
            )
        elif own.item:
            choices, detail = {REMOVE: "Remove here too", KEEP: "Keep"}, f"Removed in {where}."
            stays = self.ask(question, name, detail, choices, REMOVE, "Removed") == KEEP
        else:
            choices, detail = {REMOVE: "Leave removed", KEEP: "Bring back"}, f"Removed in {where}."
            stays = self.ask(question, name, detail, choices, REMOVE, "Stays out") == KEEP
        if not stays:
            marks = gone.trace.marks | there.marks | there.trace.marks
            self.traces[own.key] = replace(gone.trace, marks=marks)
        return stays

    def is_news(self, trace: Trace, fact: str, to: Study) -> bool:
        return fact in trace.edits and not to.lineage.has_seen(trace.edits[fact])

    def with_distinct_ids(self, items: list[Any], noun: str) -> list[Any]:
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
