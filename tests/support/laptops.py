"""Two laptops that edit one study at random: python -m tests.support.laptops [RUNS]

Each person has a secret number, which is in their labels and attributes, and which the merge
never reads. The user answers its questions truthfully.
"""

import random
import re
import sys
from dataclasses import replace

from engine.model import edits
from engine.model.ids import next_id
from engine.model.merging.merge import merge
from engine.model.study import Card, Participant, Pile, Sitting, Sort, Study
from ui.state.document import Document
from ui.system.application import make_application

DECK = [f"{number:03}" for number in range(1, 17)]


def secrets(person):
    entries = [e for s in person.sittings for e in (s.sort, s.second) if e]
    texts = [pile.label for entry in entries for pile in entry.piles]
    return {int(n) for n in re.findall(r"#(\d+)", " ".join([*texts, *person.attributes.values()]))}


def everyone(study):
    return [secret for person in study.participants for secret in secrets(person)]


def sort_numbers(study):
    labels = (row.sort.piles[0].label for row in study.rows if row.sitting.begun)
    return [int(label.split()[-1]) for label in labels]


class Lab:
    def __init__(self, seed):
        self.random, self.count, self.log = random.Random(seed), 0, []
        waiting = (Participant(f"P0{number}") for number in (1, 2))
        study = Study("", tuple(map(Card, DECK)), tuple(waiting))
        self.laptops = [Document(study), Document(study)]
        self.secrets_by_key = {}
        self.online = []  # the sorts that an online tool has so far
        self.people, self.sorts = set(), set()  # all that were ever on a laptop
        self.dropped_people, self.dropped_sorts, self.erased = set(), set(), set()

    def run(self, steps):
        actions = [self.add, self.enter, self.merge] * 3 + [self.undo, self.rename] * 2
        actions += [self.further, self.correct, self.describe, self.leave_out, self.remove]
        actions += [self.erase, self.add_table, self.edit_deck, self.reopen_window]
        for _ in range(steps):
            action, side = self.random.choice(actions), self.random.randrange(2)
            self.here, self.there = self.laptops[side], self.laptops[1 - side]
            before = self.here.study
            self.log.append(f"{'AB'[side]} {action.__name__}")
            action()
            self.check(before, deliberate=action in (self.remove, self.erase, self.undo))
        self.finish()

    def check(self, before, deliberate):
        study = self.here.study
        people, sorts = everyone(study), sort_numbers(study)
        for person in (*before.participants, *study.participants):
            self.secrets_by_key.setdefault(person.key, set()).update(secrets(person))
        assert all(len(secrets(person)) <= 1 for person in study.participants), "mixed up"
        assert (len(set(people)), len(set(sorts))) == (len(people), len(sorts)), "doubled"
        lost_people = set(everyone(before)) - set(people)
        lost_sorts = set(sort_numbers(before)) - set(sorts)
        if deliberate:
            self.dropped_people |= lost_people
            self.dropped_sorts |= lost_sorts
        for person in before.participants:  # each laptop may have removed one of their two sorts
            theirs = set(sort_numbers(replace(before, participants=(person,))))
            if theirs and theirs <= self.dropped_sorts:
                self.dropped_people |= secrets(person) & lost_people
        assert lost_people <= self.dropped_people, "lost"
        assert lost_sorts <= self.dropped_sorts, "lost a sort"
        self.people.update(people)
        self.sorts.update(sorts)

    def finish(self):
        for side in (0, 1, 0, 1):
            self.here, self.there = self.laptops[side], self.laptops[1 - side]
            before = self.here.study
            self.merge()
            self.check(before, deliberate=False)
        one, other = (laptop.study for laptop in self.laptops)
        assert set(everyone(one)) == set(everyone(other)) >= self.people - self.dropped_people
        assert set(sort_numbers(one)) == set(sort_numbers(other)) >= self.sorts - self.dropped_sorts
        assert self.erased.isdisjoint(everyone(one)), "erased, and back"
        assert merge(one, other).doubts == merge(other, one).doubts == [], "asked again"

    def number(self):
        self.count += 1
        return self.count

    def piles(self, secret, cards, number=None, finished=True):
        cards = self.random.sample(cards, len(cards))
        label = f"#{secret} sort {number or self.number()}"
        piles = Pile(tuple(cards[:5]), label), Pile(tuple(cards[5:9])), Pile(tuple(cards[9:]))
        return Sort(piles if finished else piles[:1], finished=finished)

    def apply(self, edit, *arguments, **more):
        self.log[-1] += f" {arguments[:3]}"[:60]
        self.here.apply("Edit", edit(self.here.study, *arguments, **more))

    def some_row(self, wanted=lambda row: True):
        rows = [row for row in self.here.study.rows if wanted(row)]
        return self.random.choice(rows) if rows else None

    def add(self):
        taken = list(self.here.study.participant)
        known = self.random.choice([{}, {"age": f"#{self.number()}"}])
        self.apply(edits.add_participants, [Participant(next_id(taken), attributes=known)])

    def enter(self):
        """Someone who is waiting, with nothing known of them, may be anyone."""
        if row := self.some_row(lambda row: not row.sitting.begun):
            secret = min(secrets(row.person), default=None) or self.number()
            sort = self.piles(secret, list(self.here.study.card), None, self.random.random() < 0.7)
            self.apply(edits.change_sort, row.id, sort=sort)

    def correct(self):
        if row := self.some_row(lambda row: row.sitting.begun and not row.second):
            number = int(row.sort.piles[0].label.split()[-1])
            sort = self.piles(min(secrets(row.person)), list(self.here.study.card), number)
            self.apply(edits.change_sort, row.id, sort=sort)

    def further(self):
        if row := self.some_row(lambda row: row.sitting.begun):
            condition = self.random.choice(["inverted", "later"])
            if all(sitting.condition != condition for sitting in row.person.sittings):
                sort = self.piles(min(secrets(row.person)), list(self.here.study.card))
                self.apply(edits.add_sort, row.person.id, Sitting(sort, condition))

    def rename(self):
        taken = list(self.here.study.participant)
        if row := self.some_row():
            name = self.random.choice([next_id(taken), f"Name {self.number()}"])
            self.apply(edits.rename, "participants", row.person.id, name)

    def describe(self):
        if row := self.some_row(lambda row: secrets(row.person)):
            value = f"#{min(secrets(row.person))} {self.random.randrange(2)}"
            self.apply(edits.set_attributes, "participants", {row.person.id: {"site": value}})

    def leave_out(self):
        if row := self.some_row():
            self.apply(
                edits.leave_out, "participants", [row.person.id], self.random.choice(["", "x"])
            )

    def remove(self):
        if row := self.some_row():
            self.apply(edits.remove, "sorts", [row.id])

    def erase(self):
        if row := self.some_row(lambda row: row.sitting.begun):
            self.log[-1] += f" {row.id}"
            self.erased |= secrets(row.person)
            self.dropped_sorts |= {
                number
                for laptop in self.laptops
                for person in laptop.study.participants
                if secrets(person) & self.erased
                for number in sort_numbers(replace(laptop.study, participants=(person,)))
            }
            self.here.erase([row.person.id])

    def edit_deck(self):
        card = self.random.choice(self.here.study.cards).id
        if self.random.random() < 0.7 or len(self.here.study.cards) < len(DECK) - 1:
            self.apply(edits.rename, "cards", card, f"card {self.number()}")
        else:
            self.apply(edits.remove, "cards", [card])

    def undo(self):
        self.random.choice([self.here.undo, self.here.undo, self.here.redo])()

    def reopen_window(self):
        side = self.laptops.index(self.here)
        self.here = self.laptops[side] = Document(self.here.study)

    def add_table(self):
        """The tool numbers its rows, and their order changes from one export to the next."""
        self.online += [self.piles(self.number(), DECK) for _ in range(self.random.randint(1, 3))]
        rows = enumerate(self.random.sample(self.online, len(self.online)), 1)
        people = tuple(Participant(f"R{n}", (Sitting(sort),)) for n, sort in rows)
        self.merge(Study("", tuple(map(Card, DECK)), people))

    def merge(self, table=None):
        ours, theirs, answers = self.here.study, table or self.there.study, {}
        while (merged := merge(ours, theirs, answers, from_table=bool(table))).doubts:
            line = merged.doubts[0]
            answers[line.question] = answer = self.truth(line, ours, theirs)
            self.log.append(f"    {line} {answer}")
            assert answer in line.choices
        self.here.take_in("Merge", merged)
        again = merge(merged.study, theirs, from_table=bool(table))
        assert again.doubts == [], f"asked again: {again.doubts}"
        assert again.study == merged.study, f"merged again: {again.lines}"
        # Sorts that someone made after they were erased on the other laptop go with them.
        self.dropped_sorts |= {
            number
            for study in (ours, theirs)
            for person in study.participants
            if secrets(person) & self.erased
            for number in sort_numbers(replace(study, participants=(person,)))
        }

    def truth(self, line, ours, theirs):
        kind, *keys = line.question.split()
        if kind == "person":
            other, own = (
                self.who(study, key) for study, key in zip((theirs, ours), keys, strict=True)
            )
            if own is None or other is None:  # removed on one side
                return "same" if (own or other) & self.gone(keys[own is None]) else "separate"
            if own != other or not own:
                return "separate"
            return next(answer for answer in ("same", "further") if answer in line.choices)
        if kind == "removal":
            erased = any((self.who(s, keys[0]) or set()) & self.erased for s in (ours, theirs))
            return "remove" if erased and "Erased" in line.detail else "keep"
        if kind in ("card", "decks"):
            return "separate"
        return "further" if kind == "rival" else self.random.choice(["mine", "theirs"])

    def gone(self, key):
        return self.secrets_by_key.get(key, set())

    def who(self, study, key):
        return next((secrets(person) for person in study.participants if person.key == key), None)


def run_lab(seed, steps=40):
    make_application()
    lab = Lab(seed)
    try:
        lab.run(steps)
    except Exception as error:
        error.add_note("\n".join([f"seed {seed}", *lab.log]))
        raise


if __name__ == "__main__":
    runs, first = int(sys.argv[1]) if sys.argv[1:] else 2000, random.randrange(10**6)
    for seed in range(first, first + runs):
        run_lab(seed)
    print(f"{runs} runs from seed {first}: nobody was doubled, mixed up or lost")
