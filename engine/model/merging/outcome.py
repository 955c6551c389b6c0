"""What a merge would do, line by line, and what it needs to be told."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from engine.model.facts import ATTRIBUTE, ENTRIES, Item, facts
from engine.model.history import Change
from engine.model.study import Study
from engine.model.text import counted

Verdict = Literal["In doubt", "Differs", "Removed", "Stays out", "New", "Updated", "Same"]
VERDICTS: tuple[Verdict, ...] = (
    "In doubt", "Differs", "Removed", "Stays out", "New", "Updated", "Same",
)  # fmt: skip

# The answers. `pilewise merge --answer` takes these words.
SEPARATE, SAME, FURTHER, COMPARE = "separate", "same", "further", "compare"
MINE, THEIRS, BOTH, KEEP, REMOVE = "mine", "theirs", "both", "keep", "remove"
ANSWERS = (SEPARATE, SAME, FURTHER, COMPARE, MINE, THEIRS, BOTH, KEEP, REMOVE)


@dataclass(frozen=True)
class Line:
    verdict: Verdict
    name: str
    detail: str = ""
    question: str = ""  # the key for its answer, if there is a choice
    choices: Mapping[str, str] = field(default_factory=dict)  # each answer, in words
    answer: str | None = None

    @property
    def is_open(self) -> bool:
        return bool(self.choices) and self.answer is None

    def __str__(self) -> str:
        return f"{self.name}: {self.detail or self.verdict.lower()}"


@dataclass(frozen=True)
class Merge:
    """While a doubt is open, `study` rests on a guess, and must not be kept."""

    study: Study
    history: list[Change]  # the other study's, with this one's keys
    lines: list[Line]
    people: Mapping[Verdict, int]
    changes_anything: bool
    erases: bool  # which cannot be undone

    @property
    def doubts(self) -> list[Line]:
        return [line for line in self.lines if line.is_open]

    @property
    def summary(self) -> str:
        words = {"Same": "the same", "Stays out": "not brought back"}
        parts = [
            f"{count:,} {words.get(verdict, verdict.lower())}"
            for verdict in VERDICTS
            if (count := self.people.get(verdict))
        ]
        total = counted(len(self.study.participants), "participant")
        return f"Participants: {', '.join(parts) or 'none new'}. That makes {total} in all."


def changes(was: Item, now: Item) -> list[str]:
    """In a word or two each."""
    old, new = facts(was), facts(now)
    words = {
        "id": f"was {old.get('id')}",
        "left_out": f"left out: {new.get('left_out')}" if new.get("left_out") else "in use again",
        ENTRIES: "the sort",
    }
    changed = (fact for fact in old | new if old.get(fact) != new.get(fact))
    return [words.get(fact, fact.removeprefix(ATTRIBUTE)) for fact in changed]
