"""The sorts of one person, from both sides."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from engine.model.comparison import differences, filled_in
from engine.model.edits import carried
from engine.model.facts import ENTRIES
from engine.model.ids import loosely
from engine.model.joining import joined_key
from engine.model.keys import SORT
from engine.model.merging.merger import Merger
from engine.model.merging.outcome import COMPARE, FURTHER, MINE, SAME, THEIRS
from engine.model.merging.pool import Known, Pair, Pool, akin, entry_marks, removed_ones, shapes
from engine.model.stamping import PARTED
from engine.model.study import Participant, Sitting, Sort, sort_name
from engine.model.text import apart, counted

Marks = Mapping[str, frozenset[str]]  # by a sort's key
Entries = tuple[Sort, Sort | None]


def choices_for(pairs: Sequence[tuple[Sitting, Sitting]], who: str = "") -> dict[str, str]:
    """`who` is given where the two may also be different sorts."""
    choices = {
        FURTHER: "keep both sorts",
        COMPARE: "compare the two entries",
        MINE: "keep my sort",
        THEIRS: "take the other sort",
    }
    if not who:
        del choices[FURTHER]
    if not all(s.sort.finished and not s.second for pair in pairs for s in pair):
        del choices[COMPARE]
    return {
        answer: f"{who}: {text}" if who else text.capitalize() for answer, text in choices.items()
    }


def how_they_differ(own: Sitting, other: Sitting) -> str:
    if not (own.sort.finished and other.sort.finished):
        here, there = (
            "finished" if s.sort.finished else f"at {counted(s.sort.placed_count, 'card')}"
            for s in (own, other)
        )
        return f"The sort is {here} here, and {there} there."
    found = differences(own.sort, other.sort)
    if moved := sum(len(difference.cards) for difference in found):
        cards = counted(len({*own.sort.placed(), *other.sort.placed()}), "card")
        return f"{moved:,} of {cards} {'lies' if moved == 1 else 'lie'} differently."
    return "The piles' labels differ." if found else "The second entries differ."


class Sorts:
    def __init__(self, merger: Merger, marks: tuple[Marks, Marks]) -> None:
        self._merger, self.marks = merger, marks
        self._gone = removed_ones(merger.ours, SORT), removed_ones(merger.theirs, SORT)
        self._entered_here = entry_marks(mark for own in marks[0].values() for mark in own)

    def rivals(self, own: Participant, other: Participant) -> list[tuple[Sitting, Sitting]]:
        """Sorts that hold one place, such as one condition, but were begun apart and disagree."""
        pairs = self._pool(own, other).pairs
        return [(mine.there, theirs.there) for mine, theirs in pairs if _are_rivals(mine, theirs)]

    def joined(
        self, own: Participant, other: Participant, answer: str | None
    ) -> tuple[Sitting, ...]:
        """`answer` is what the user has already said of rival sorts."""
        merger = self._merger
        pool = self._pool(own, other)
        sittings = {sitting.key: sitting for sitting in own.sittings}
        arriving = [known.item for known in pool.theirs if known.item]
        for mine, theirs in pool.pairs:
            if mine.item and theirs.item:
                name, how = sort_name(own, mine.item), None
                if _are_rivals(mine, theirs):
                    choices = choices_for([(mine.item, theirs.item)], "One person")
                    detail = how_they_differ(mine.item, theirs.item)
                    how = answer if answer in choices else None
                    how = how or merger.ask(f"rival {theirs.key}", name, detail, choices)
                elif (
                    _in_other_conditions(mine, theirs)
                    and mine.key != theirs.key
                    and mine.marks.isdisjoint(theirs.marks)
                ):
                    choices = {FURTHER: "Two sorts: keep both", SAME: "One sort"}
                    detail = (
                        f"The other study has the very same piles, as “{theirs.item.condition}”."
                    )
                    asked = merger.ask(f"condition {theirs.key}", name, detail, choices)
                    how = FURTHER if asked == FURTHER else None
                if how == FURTHER:
                    arriving.append(theirs.item)
                else:
                    sittings[mine.key] = self._one_sort(mine, theirs, name, how)
            elif sitting := mine.item or theirs.item:
                name = sort_name(own if mine.item else other, sitting)
                if not merger.survives(
                    (mine, theirs), name, self.worked_on((mine, theirs), [sitting])
                ):
                    sittings.pop(mine.key, None)
                    merger.note(own.key, marks=mine.marks | theirs.marks)
                elif theirs.item:
                    arriving.append(sitting)
        return self.distinct([*sittings.values(), *self.arrivals(arriving)])

    def arrivals(self, sittings: Iterable[Sitting]) -> list[Sitting]:
        """Without any that is here already, as someone else's."""
        arrived, graves = [], {grave.key: grave for grave in self._gone[0]}
        for sitting in sittings:
            marks, grave = self.marks[1][sitting.key], graves.get(sitting.key)
            if grave and grave.marks and not akin(grave.marks, marks):
                grave = None
            if self._entered_here.isdisjoint(marks):
                arrived.append(self._merger.arrival(sitting, grave))
                self._merger.note(arrived[-1].key, marks=marks)
        return arrived

    def worked_on(self, pair: Pair[Any], sittings: Sequence[Sitting]) -> str:
        """Why the side that removed these sorts may not have known them all, or nothing."""
        merger, side = self._merger, int(not pair[0].item)
        holder, remover = (merger.theirs, merger.ours) if side else (merger.ours, merger.theirs)
        known = pair[1 - side].marks
        is_vouched_for = pair[1].key in merger.vouched_for and len(sittings) == 1
        is_parted = PARTED in pair[1 - side].trace.marks
        parts = set(map(joined_key, remover.row_by_key)) if is_parted else set()
        for sitting in (sitting for sitting in sittings if sitting.begun):
            is_known = is_vouched_for or sitting.key in parts
            is_known |= akin(self.marks[side][sitting.key], known)
            if not is_known or merger.is_news(holder.lineage.trace(sitting.key), ENTRIES, remover):
                return (
                    f"{'the other' if side else 'this one'} has piles that were entered meanwhile"
                )
        return ""

    def distinct(self, sittings: list[Sitting]) -> tuple[Sitting, ...]:
        """A further sort in a condition that is taken gets a number."""
        names = apart(sitting.condition for sitting in sittings)
        for place, (sitting, name) in enumerate(zip(sittings, names, strict=True)):
            if name != sitting.condition:
                self._merger.note(sitting.key, "condition")
                name = name if sitting.condition else f"sort {name.strip(' ()')}"
                sittings[place] = replace(sitting, condition=name)
        conditions = {sitting.condition for sitting in sittings}
        return tuple(sittings) if len(conditions) == len(sittings) else self.distinct(sittings)

    def _pool(self, own: Participant, other: Participant) -> Pool[Sitting]:
        studies = self._merger.ours, self._merger.theirs
        ours, theirs = (
            [Known(s.key, study.lineage.trace(s.key), s, marks[s.key]) for s in person.sittings]
            + gone
            for person, study, marks, gone in zip(
                (own, other), studies, self.marks, self._gone, strict=True
            )
        )
        return _paired(ours, theirs)

    def _one_sort(
        self, mine: Known[Sitting], theirs: Known[Sitting], name: str, how: str | None
    ) -> Sitting:
        merger, own, other = self._merger, mine.there, theirs.there

        def settle() -> Entries:
            if not how and (agreed := self._agreed(mine, theirs)):
                return agreed
            choices, detail = choices_for([(own, other)]), how_they_differ(own, other)
            answer = how or merger.ask(
                f"sort {other.key}", name, f"Changed in both. {detail}", choices
            )
            if answer == COMPARE:
                return own.sort, other.sort
            return (own.sort, own.second) if answer == MINE else (other.sort, other.second)

        related = own.key == other.key or akin(mine.marks, theirs.marks)
        sitting = merger.joined(own, other, name, related, settle, entries_are_rivals=bool(how))
        if sitting.begun and (theirs.marks - mine.marks):
            merger.note(own.key, marks=mine.marks | theirs.marks)
        return sitting

    def _agreed(self, mine: Known[Sitting], theirs: Known[Sitting]) -> Entries | None:
        """One version for both, where neither side has seen the other's."""
        own, other = mine.there, theirs.there
        if agreed := _same_entries(own, other):
            return agreed
        one_sided = dict.fromkeys(self._merger.one_sided_cards, "")
        if (
            one_sided
            and not (own.second or other.second)
            and own.sort.finished
            and other.sort.finished
        ):
            found = differences(own.sort, other.sort)
            if all(
                d.cards and None in (d.first, d.second) and one_sided.keys() >= {*d.cards}
                for d in found
            ):
                return filled_in(own.sort, other.sort), None
        for (earlier, trace), later in (((other, theirs.trace), own), ((own, mine.trace), other)):
            # Format 1 has no record of the edits by which an entry went on.
            went_on = ENTRIES not in trace.edits and _is_a_stage_of(earlier.sort, later.sort)
            lacks_a_card = one_sided and earlier.sort == carried(later.sort, one_sided)
            if not earlier.begun or (not earlier.second and (went_on or lacks_a_card)):
                return later.sort, later.second
        return None


def _paired(ours: list[Known[Sitting]], theirs: list[Known[Sitting]]) -> Pool[Sitting]:
    pool = Pool(ours, theirs)
    pool.pair_by(lambda known: sorted(entry_marks(known.marks)), removed_too=True)
    pool.pair_by(lambda known: sorted(known.marks), removed_too=True)
    pool.pair_by(lambda known: [known.key], removed_too=True)
    pool.pair_by(lambda known: [(shape, known.there.condition) for shape in shapes(known.marks)])
    for own, other in pool.candidates(lambda known: shapes(known.marks)):
        if not _in_other_conditions(own, other):
            pool.pair(own, other)
    pool.pair_by(lambda known: [loosely(known.there.condition)])
    pool.pair_by(lambda known: shapes(known.marks))
    for own, other in pool.candidates(lambda known: ["any pair"]):
        if any(k.item and not (k.item.begun or k.item.condition) for k in (own, other)):
            pool.pair(own, other)  # listed in advance, before any condition was named
    return pool


def _in_other_conditions(mine: Known[Sitting], theirs: Known[Sitting]) -> bool:
    """“sort 2” is what a merge calls a condition that has no name."""
    names = {loosely(known.there.condition) for known in (mine, theirs)}
    both_begun = mine.there.begun and theirs.there.begun
    return both_begun and len(names) > 1 and not any(re.fullmatch(r"(sort \d+)?", n) for n in names)


def _are_rivals(mine: Known[Sitting], theirs: Known[Sitting]) -> bool:
    own, other = mine.item, theirs.item
    if not (own and other and own.begun and other.begun):
        return False
    return not akin(mine.marks, theirs.marks) and not _same_entries(own, other)


def _same_entries(own: Sitting, other: Sitting) -> Entries | None:
    """The order of entry aside. A label or a second entry that only one has is kept."""
    if own.second == other.sort and not other.second:  # merged before, and not compared yet
        return own.sort, own.second
    if own.second and other.second and own.second != other.second:
        return None
    second = own.second or other.second
    if own.sort == other.sort:
        return own.sort, second
    if not (own.sort.finished and other.sort.finished) or differences(own.sort, other.sort):
        return None
    verified = own.sort.verified or other.sort.verified
    return replace(filled_in(own.sort, other.sort), verified=verified), second


def _is_a_stage_of(earlier: Sort, later: Sort) -> bool:
    labels = {pile.label for pile in earlier.piles} - {""}
    return (
        not earlier.finished
        and all(difference.first is None for difference in differences(earlier, later))
        and labels <= {pile.label for pile in later.piles}
        and set(earlier.problems) <= set(later.problems)
        and earlier.unrecorded.keys() <= later.unrecorded.keys()
    )
