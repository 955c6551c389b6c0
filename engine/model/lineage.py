"""Which edits a study has seen, so that a merge can tell news from what is merely different."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

PRESENT = "present"  # the fact that an item is in the study, or was removed from it


class Edit(NamedTuple):
    hand: str  # random, and new each time that a study is opened
    number: int


@dataclass(frozen=True)
class Trace:
    """What is remembered under one key. It holds no ID and no data, and outlasts a removal."""

    edits: Mapping[str, Edit] = field(default_factory=dict)  # the latest of each fact, if any
    marks: frozenset[str] = frozenset()  # by which it is known where its key differs
    removed: bool = False
    erased: bool = False


@dataclass(frozen=True)
class Lineage:
    seen: Mapping[str, int] = field(default_factory=dict)  # by hand, its latest edit
    traces: Mapping[str, Trace] = field(default_factory=dict)

    def trace(self, key: str) -> Trace:
        return self.traces.get(key, _UNTOUCHED)

    def has_seen(self, edit: Edit) -> bool:
        return self.seen.get(edit.hand, 0) >= edit.number

    def next_edit(self, hand: str) -> Edit:
        return Edit(hand, self.seen.get(hand, 0) + 1)


_UNTOUCHED = Trace()
