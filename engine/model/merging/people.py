"""Who is who. An ID alone never settles it, since two laptops may give one ID to two people."""

import re
from collections import Counter
from collections.abc import Mapping

from engine.model.facts import ATTRIBUTE
from engine.model.ids import loosely
from engine.model.keys import PERSON
from engine.model.lineage import PRESENT
from engine.model.merging.merger import Merger
from engine.model.merging.outcome import SAME, SEPARATE
from engine.model.merging.pool import (
    Known,
    Pair,
    Pool,
    akin,
    are_strangers,
    entry_marks,
    key_and_aliases,
    removed_ones,
    shapes,
    sort_marks,
)
from engine.model.merging.sorts import (
    Marks,
    Sorts,
    choices_for,
    how_they_differ,
)
from engine.model.stamping import PARTED, name_mark, parts_of
from engine.model.study import Participant, Sitting, Study

Person = Known[Participant]
TWO_PEOPLE = {SEPARATE: "Two people: keep both"}
ONE_PERSON = {SAME: "One person"}
FEWEST_TELLING_CARDS = 12  # with fewer, two people often make the same piles
FEWEST_SHAPES = 3  # fewer different sorts could all recur by chance
RECURRING_SHARE = 0.6  # if so many of one side's sorts recur, that is no chance
REORDERED_SHARE = 0.9


class People:
    """Pairs people off by the surest evidence first, and asks where that is not sure."""

    def __init__(self, merger: Merger, sorts: Sorts, ours: Study, theirs: Study) -> None:
        self.merger, self._sorts, marks = merger, sorts, sorts.marks
        self.pool = Pool(_known(ours, marks[0]), _known(theirs, marks[1]))
        self.answers: dict[str, str] = {}  # by their key, what to do with sorts that disagree
        self.related: set[str] = set()  # their keys, of those who come from one original
        self._marks = marks
        self._everyone = (list(self.pool.ours), list(self.pool.theirs))
        self._strangers: set[Pair[Participant]] = set()
        self._by_erasure()
        self._by_parts()
        self._by_marks()
        self._by_keys()
        self.related = {other.key for _, other in self.pool.pairs}
        self._by_piles()
        self._by_ids()
        self._by_former_ids()

    def _by_erasure(self) -> None:
        """First of all, so that no other removed person with the same piles takes their place."""
        candidates = self.pool.candidates(
            lambda k: [*key_and_aliases(k), *sorted(entry_marks(k.current))], removed_too=True
        )
        for own, other in candidates:
            is_erased = own.trace.erased or other.trace.erased
            if is_erased and own.current & other.current:
                self.pool.pair(own, other)

    def _by_parts(self) -> None:
        """Each side has joined the same participants."""
        for own, other in self.pool.candidates(
            lambda k: filter(None, [frozenset(parts_of(k.trace))])
        ):
            if own.key != other.key and not are_strangers(own, other):
                self.pool.pair(own, other)

    def _by_marks(self) -> None:
        """One of their sorts began as one of ours, or was read from the same row of a table."""
        self.pool.pair_by(lambda known: sorted(entry_marks(known.marks)), removed_too=True)
        for own, other in self.pool.candidates(lambda known: sorted(known.marks)):
            if self._remembered(own, other):
                self.pool.pair(own, other)
        # In another batch under the same IDs, a removed person's piles may recur by chance.
        our_shapes = {shape for known in self._everyone[0] for shape in shapes(known.marks)}
        our_ids = {
            loosely(known.item.id) for known in self._everyone[0] if known.item and known.marks
        }
        namesakes = [k for k in self._everyone[1] if k.item and loosely(k.item.id) in our_ids]
        strange = sum(
            our_shapes.isdisjoint(shapes(k.marks)) and k in self.pool.theirs for k in namesakes
        )
        self._another_batch = 2 * strange > len(namesakes)
        for own, other in self.pool.candidates(lambda k: sorted(k.marks), removed_too=True):
            is_sure = not self._another_batch or _settled_mark(other) in own.trace.marks
            if is_sure and self._remembered(own, other):
                self.pool.pair(own, other)

    def _remembered(self, own: Person, other: Person) -> bool:
        both_entered = entry_marks(own.marks) and entry_marks(other.marks)
        stored = (self._stored(own, 0) & other.marks) | (self._stored(other, 1) & own.marks)
        return bool(stored) and not both_entered and not _conflict(own, other, unless_edited=True)

    def _by_keys(self) -> None:
        for own, other in self.pool.candidates(key_and_aliases, removed_too=True):
            if not (own.item and other.item):
                self.pool.pair(own, other)
            else:  # only format 1's keys can belong to two people before either has sorted
                unsure = own.marks.isdisjoint(other.marks) and _conflict(own, other, True)
                self._consider(own, other, unsure or self._entered_apart(own, other))

    def _by_piles(self) -> None:
        """The very same piles, perhaps under another ID, as when an export numbers its rows."""
        twins = Pool(self.pool.ours, self.pool.theirs)
        twins.pair_by(lambda k: [(shape, _stem(k.there.id)) for shape in shapes(k.marks)])
        twins.pair_by(lambda known: sorted(known.marks), removed_too=True)
        for own, other in twins.candidates(lambda k: shapes(k.marks), removed_too=True):
            if not _conflict(own, other):
                twins.pair(own, other)
        twins.pair_by(lambda known: shapes(known.marks))
        their_ids = {loosely(known.item.id) for known in self._everyone[1] if known.item}
        namesakes = {
            k for k in self._everyone[0] if k.item and k.marks and loosely(k.item.id) in their_ids
        }
        recurring = namesakes & {own for own, _ in (*self.pool.pairs, *twins.pairs)}
        reordered = (
            len(recurring) >= REORDERED_SHARE * len(namesakes)
            and len({shape for own in recurring for shape in shapes(own.marks)}) >= FEWEST_SHAPES
        )
        another_batch = self._another_batch or 2 * len(recurring) < len(namesakes)
        recurs, repeats = self._how_piles_recur()
        for own, other in twins.pairs:
            same_id = _share_an_id(own, other)
            cards = max(sitting.sort.placed_count for sitting in (other.item or own.there).sittings)
            telling = recurs or (cards >= FEWEST_TELLING_CARDS and not repeats)
            if reordered or (same_id and not another_batch):
                self._consider(own, other, _conflict(own, other))
            elif same_id:
                self._consider(own, other, "The piles are the same, but most other IDs' are not.")
            elif telling:
                who = own.item.id if own.item and other.item else "someone who was removed"
                self._consider(own, other, f"The piles are the very same as those of {who}.")

    def _by_ids(self) -> None:
        namesakes = Pool(self.pool.ours, self.pool.theirs)
        namesakes.pair_by(lambda known: [known.there.id])
        namesakes.pair_if_only(lambda person: loosely(person.id))
        for own, other in namesakes.pairs:
            listed_here = self.merger.from_table or not any(
                PRESENT in known.trace.edits for known in (own, other)
            )
            sittings = (*own.there.sittings, *other.there.sittings)
            told_apart = not (own.marks and other.marks) or all(s.condition for s in sittings)
            doubt = "" if listed_here and told_apart else f"This study has a {own.there.id} too."
            self._consider(own, other, _conflict(own, other) or doubt)

    def _by_former_ids(self) -> None:
        """A table's row may have changed since that person was renamed, removed or erased."""
        had = {mark: own for own in self.pool.ours for mark in own.trace.marks}
        for other in [k for k in self.pool.theirs if k.item and not entry_marks(k.marks)]:
            own = had.get(name_mark(other.there.id))
            if own in self.pool.ours and own and (self.merger.from_table or other.marks):
                fate = "erased" if own.trace.erased else "removed"
                who = (
                    f"{own.item.id} had this ID before."
                    if own.item
                    else f"Someone with this ID was {fate}."
                )
                if own.item or own.marks:
                    self._consider(own, other, who)

    def _consider(self, own: Person, other: Person, doubt: str) -> None:
        """Pair the two, unless there is a doubt and the user says that they are two people."""
        if (own, other) in self._strangers:
            return
        rivals = self._sorts.rivals(own.item, other.item) if own.item and other.item else []
        answer = SAME
        if rivals or doubt:
            choices = choices_for(rivals, "One person") if rivals else ONE_PERSON
            if not (own.item and other.item):
                choices = {SAME: "The one who was removed"}
            detail = f"{_evidence(own, other, rivals)} {doubt}".strip()
            question = f"person {other.key} {own.key}"
            answer = self.merger.ask(
                question, (other.item or own.there).id, detail, TWO_PEOPLE | choices
            )
            self.answers[other.key] = answer
        if answer == SEPARATE:
            self._strangers.add((own, other))
        else:
            self.pool.pair(own, other)
            if other.key in self.answers:
                self.merger.note(own.key, marks=[_settled_mark(other)])
                self.merger.vouched_for.add(other.key)

    def _entered_apart(self, own: Person, other: Person) -> str:
        """Whether each side filled one waiting place, and one has removed that sort since."""
        sides = (own, self._marks[0], self.merger.theirs), (other, self._marks[1], self.merger.ours)
        for known, marks, opposite in sides if own.marks.isdisjoint(other.marks) else ():
            for key in (sitting.key for sitting in known.there.sittings if sitting.begun):
                there = opposite.lineage.trace(key)
                if there.removed and there.marks and there.marks.isdisjoint(marks[key]):
                    return "A different sort was entered for this ID in each study."
        return ""

    def _stored(self, known: Person, side: int) -> frozenset[str]:
        lineage = (self.merger.ours, self.merger.theirs)[side].lineage
        sittings = known.item.sittings if known.item else ()
        return known.trace.marks.union(*(lineage.trace(s.key).marks for s in sittings))

    def _how_piles_recur(self) -> tuple[bool, bool]:
        """Whether many sorts are on both sides, and whether two people on one side agree."""
        ours, theirs = (
            Counter(shape for known in side if known.item for shape in shapes(known.marks))
            for side in self._everyone
        )
        shared = len(ours.keys() & theirs.keys())
        recurs = shared > 1 and shared >= RECURRING_SHARE * min(len(ours), len(theirs))
        return recurs, max((*ours.values(), *theirs.values()), default=0) > 1


def _known(study: Study, marks: Marks) -> list[Person]:
    """Each has the marks of their sorts, removed ones included."""

    def known(key: str, person: Participant | None = None) -> Person:
        trace = study.lineage.trace(key)
        present = frozenset().union(*(marks[s.key] for s in (person.sittings if person else ())))
        if not person and PARTED in trace.marks:  # their sorts live on, so only their key tells
            return Known(key, trace)
        return Known(key, trace, person, sort_marks(trace.marks) | present, present)

    gone = [known(grave.key) for grave in removed_ones(study, PERSON)]
    return [known(person.key, person) for person in study.participants] + gone


def _settled_mark(other: Person) -> str:
    return name_mark("settled", *sorted(other.marks))


def _share_an_id(own: Person, other: Person) -> bool:
    if own.item and other.item:
        return _stem(own.item.id) == _stem(other.item.id)
    there, gone = (own, other) if own.item else (other, own)
    return name_mark(there.there.id) in gone.trace.marks


def _evidence(own: Person, other: Person, rivals: list[tuple[Sitting, Sitting]]) -> str:
    if not (own.item and other.item) or (akin(own.marks, other.marks) and not rivals):
        return ""
    pairs = rivals or [(a, b) for a in own.item.sittings for b in other.item.sittings]
    return next((how_they_differ(a, b) for a, b in pairs if a.begun and b.begun), "")


def _stem(name: str) -> str:
    """A merge may have kept P01 as “P01 (2)”."""
    return loosely(re.sub(r" \(\d+\)$", "", name))


def _conflict(own: Person, other: Person, unless_edited: bool = False) -> str:
    """An attribute that speaks against their being one person, in words."""
    ours: Mapping[str, str] = own.item.attributes if own.item else {}
    edited = {**own.trace.edits, **other.trace.edits} if unless_edited else {}
    for name, theirs in other.item.attributes.items() if other.item else ():
        mine = ours.get(name)
        if mine and theirs and loosely(mine) != loosely(theirs) and ATTRIBUTE + name not in edited:
            return f"Their {name} is “{mine}” here, and “{theirs}” there."
    return ""
