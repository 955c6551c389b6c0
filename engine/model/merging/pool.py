"""Pairing off what two studies hold, or have removed."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from engine.model.lineage import Trace
from engine.model.study import Study

Thing = TypeVar("Thing")


@dataclass(frozen=True, eq=False)
class Known(Generic[Thing]):
    """Something that one side has, or has removed."""

    key: str
    trace: Trace
    item: Thing | None = None
    marks: frozenset[str] = frozenset()
    present: frozenset[str] = frozenset()  # of those marks, the ones of sorts that a person has now

    @property
    def current(self) -> frozenset[str]:
        """Present sorts speak first: a place that was emptied may hold someone else since."""
        return self.present or self.marks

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
        for sides_present in (2, 1) if removed_too else (2,):
            for other in [known for known in self.theirs if known.item or removed_too]:
                for own in (own for each in tokens(other) for own in index.get(each, ())):
                    if other not in self.theirs:
                        break
                    if own in self.ours and bool(own.item) + bool(other.item) == sides_present:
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


def entry_marks(marks: Iterable[str]) -> set[str]:
    """Those given when a sort's first card was entered. No other sort can have them."""
    return {mark for mark in marks if "/" not in mark}


def shapes(marks: Iterable[str]) -> list[str]:
    return sorted({mark.partition("/")[0] for mark in marks if "/" in mark})


def akin(one: frozenset[str], other: frozenset[str]) -> bool:
    """Whether two sorts have one origin, or have had the same piles at some time."""
    return bool(one & other or set(shapes(one)) & set(shapes(other)))


def sort_marks(marks: Iterable[str]) -> frozenset[str]:
    """Less former keys and IDs, which two people may share."""
    return frozenset(mark for mark in marks if mark[0] not in "@~")


def are_apart(one: frozenset[str], other: frozenset[str]) -> bool:
    """Each is known by some sort, and by none in common."""
    one, other = sort_marks(one), sort_marks(other)
    return bool(one and other) and not akin(one, other)


def are_strangers(own: Known[Any], other: Known[Any]) -> bool:
    return are_apart(own.current, other.current)
