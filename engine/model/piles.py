"""The piles matrix: all that an analysis sees of a study."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, is_dataclass
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.model.errors import NotEnoughData, PilewiseError
from engine.model.study import Card, Participant, Pile, Sitting, Sort, Study
from engine.model.text import counted
from engine.model.wholeness import check_names, check_study

UNRECORDED = -1
RESULTS_KEPT = 4  # of each analysis: a page's, the report's, and those just before
LONGEST_TAG = 4
NOT_CODES = "The codes must be whole pile numbers, in a row for each card."
Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Piles:
    """`codes[card, sort]` is a pile's number, from 0 without gaps, or UNRECORDED.

    As in the papers' formulas, each sort counts as a participant. `persons` says whose it is.
    """

    codes: NDArray[np.int16]
    cards: tuple[str, ...]  # their names
    participants: tuple[str, ...]
    labels: tuple[tuple[str, ...], ...]  # by participant, then by pile; "" where there is none
    persons: Array  # by sort, from 0 without gaps
    keys: tuple[str, ...]  # the sorts'
    ids: tuple[str, ...]  # the cards'
    memory: dict[object, list[tuple[object, Any]]] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, study: Study) -> "Piles":
        """The cards that the analyses use, as placed in the sorts that they use."""
        check_study(study)
        row = {card.id: index for index, card in enumerate(study.cards)}
        people = study.analysed
        codes = np.full((len(row), len(people)), UNRECORDED, np.int16)
        for column, person in enumerate(people):
            sizes = [len(pile.cards) for pile in person.sort.piles]
            rows = [row[card] for pile in person.sort.piles for card in pile.cards]
            codes[rows, column] = np.repeat(np.arange(len(sizes)), sizes)
        kept = [row[card.id] for card in study.analysed_cards]
        owners: dict[str, int] = {}
        ids = [study.cards[index].id for index in kept]
        return cls.renumbered(
            codes[kept],
            [study.card_names[name] for name in ids],
            [person.id for person in people],
            [[pile.label for pile in person.sort.piles] for person in people],
            [owners.setdefault(sort.person.key, len(owners)) for sort in people],
            [sort.key for sort in people],
            ids,
        )

    @classmethod
    def from_codes(
        cls,
        codes: ArrayLike,
        cards: Iterable[object] | None = None,
        participants: Iterable[object] | None = None,
        labels: Sequence[Sequence[str]] | None = None,
        persons: ArrayLike | None = None,
    ) -> "Piles":
        """From cards by participants: whole pile numbers, negative or NaN for unrecorded.

        A DataFrame's index and columns are the names. `labels[participant][number]` is a pile's.
        """
        frame: Any = codes if hasattr(codes, "columns") else None
        try:
            given = np.array(codes if frame is None else frame.astype(float), float)
        except (TypeError, ValueError) as error:
            raise PilewiseError(
                f"{NOT_CODES} Names go in the index; for labels, use read_table."
            ) from error
        given[~(given >= 0)] = UNRECORDED
        if given.ndim != 2 or np.isinf(given).any() or (given % 1).any():
            raise PilewiseError(NOT_CODES)
        if frame is not None:
            cards = frame.index if cards is None else cards
            participants = frame.columns if participants is None else participants
        deck = _names(cards, "card", len(given))
        people = _names(participants, "participant", given.shape[1])
        if not labels:  # so the numbers mean nothing, and may be of any size
            given = np.where(given < 0, given, np.searchsorted(np.unique(given), given))
        return cls.renumbered(given.astype(np.int32), deck, people, labels, persons)

    @classmethod
    def renumbered(
        cls,
        given: Array,
        cards: Sequence[str] = (),
        participants: Sequence[str] = (),
        labels: Sequence[Sequence[str]] | None = None,
        persons: ArrayLike | None = None,
        keys: Sequence[str] = (),
        ids: Sequence[str] = (),
    ) -> "Piles":
        """From small pile numbers that may have gaps. Names may repeat, as in a resample."""
        n, m = given.shape
        # The last row takes the unrecorded cards, since -1 indexes it.
        used = np.zeros((int(given.max(initial=0)) + 2, m), bool)
        used[given, np.arange(m)] = True
        renumbered = (np.cumsum(used, axis=0) - 1).astype(np.int16)
        renumbered[-1] = UNRECORDED
        names = tuple(participants or (f"P{j + 1}" for j in range(m)))
        deck = tuple(cards or (str(i + 1) for i in range(n)))
        return cls(
            renumbered[given, np.arange(m)],
            deck,
            names,
            tuple(
                tuple(labels[j][k] if labels else "" for k in np.flatnonzero(column).tolist())
                for j, column in enumerate(used[:-1].T)
            ),
            np.arange(m) if persons is None else np.unique(persons, return_inverse=True)[1],
            tuple(keys or names),
            tuple(ids or deck),
        )

    def to_study(self, title: str = "") -> Study:
        """A study of finished sorts with these piles."""
        ids = np.array(self.cards, object)
        people = []
        for name, labels, column in zip(self.participants, self.labels, self.codes.T, strict=True):
            order = np.argsort(column, kind="stable")
            edges = np.searchsorted(column[order], np.arange(len(labels) + 1)).tolist()
            cards = tuple(ids[order].tolist())
            piles = (Pile(cards[edges[k] : edges[k + 1]], text) for k, text in enumerate(labels))
            people.append(Participant(name, (Sitting(Sort(tuple(piles), finished=True)),)))
        return Study(title, tuple(map(Card, self.cards)), tuple(people))

    def subset(self, rows: ArrayLike | None = None, columns: ArrayLike | None = None) -> "Piles":
        """Some cards or participants, by mask or by index; an index may repeat."""
        i = np.arange(self.n) if rows is None else np.arange(self.n)[np.asarray(rows)]
        j = np.arange(self.m) if columns is None else np.arange(self.m)[np.asarray(columns)]
        if rows is None:  # every pile stays, so none needs a new number
            return Piles(
                self.codes.take(j, axis=1),
                self.cards,
                tuple(self.participants[k] for k in j),
                tuple(self.labels[k] for k in j),
                np.unique(self.persons[j], return_inverse=True)[1],
                tuple(self.keys[k] for k in j),
                self.ids,
            )
        return Piles.renumbered(
            self.codes[np.ix_(i, j)],
            [self.cards[k] for k in i],
            [self.participants[k] for k in j],
            [self.labels[k] for k in j],
            self.persons[j],
            [self.keys[k] for k in j],
            [self.ids[k] for k in i],
        )

    @property
    def n(self) -> int:
        return len(self.cards)

    @property
    def m(self) -> int:
        return len(self.participants)

    @property
    def people(self) -> int:
        """Fewer than `m` where someone sorted more than once."""
        return int(self.persons.max(initial=-1)) + 1

    @property
    def noun(self) -> str:
        """What a sentence calls a column."""
        return "participant" if self.people == self.m else "sort"

    @cached_property
    def tags(self) -> tuple[str, ...]:
        """What stands for each card where its name has no room: its ID, or else a number."""
        if max(map(len, self.ids), default=0) <= LONGEST_TAG:
            return self.ids
        return tuple(str(number) for number in range(1, self.n + 1))

    @cached_property
    def recorded(self) -> NDArray[np.bool_]:
        return self.codes != UNRECORDED

    @cached_property
    def pile_counts(self) -> Array:
        return np.array([len(labels) for labels in self.labels], int)

    @cached_property
    def row(self) -> dict[str, int]:
        return {card: index for index, card in enumerate(self.cards)}

    @cached_property
    def column(self) -> dict[str, int]:
        return {person: index for index, person in enumerate(self.participants)}

    def column_of(self, key: str) -> int | None:
        return self.keys.index(key) if key in self.keys else None

    def same_as(self, other: "Piles") -> bool:
        names = (self.cards, self.ids, self.participants, self.labels)
        return (
            names == (other.cards, other.ids, other.participants, other.labels)
            and np.array_equal(self.persons, other.persons)
            and np.array_equal(self.codes, other.codes)
        )

    def require(self, cards: int = 2, participants: int = 1) -> None:
        if self.n < cards:
            raise NotEnoughData(f"This needs at least {counted(cards, 'card')}, and has {self.n}.")
        if self.m == 0:
            raise NotEnoughData("There is no finished sort to analyse yet.")
        if self.m < participants:
            raise NotEnoughData(
                f"This needs at least {participants} finished sorts, and has only {self.m}."
            )

    def require_people(self, count: int) -> None:
        """For resampling, which takes or leaves all of a person's sorts."""
        self.require(participants=count)
        if self.people < count:
            raise NotEnoughData(
                f"This needs the sorts of at least {count} people, and has those of {self.people}."
            )


def _names(given: Iterable[object] | None, kind: str, wanted: int) -> list[str]:
    if given is None:
        return []
    check_names(names := [str(name) for name in given], kind, wanted)
    return names


Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def remembered(
    analysis: Callable[Concatenate[Piles, Arguments], Result],
) -> Callable[Concatenate[Piles, Arguments], Result]:
    """Keep an analysis's last few results with its piles, so that they can never outlive them.

    Callers share a result, so its arrays are read-only. `progress` is no part of the question.
    """
    signature = inspect.signature(analysis)

    @wraps(analysis)
    def recall(piles: Piles, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if not isinstance(piles, Piles):
            raise PilewiseError("An analysis takes Piles: see `Piles.of` and `Piles.from_codes`.")
        bound = signature.bind(piles, *args, **kwargs)
        bound.apply_defaults()
        question = [value for name, value in bound.arguments.items() if name != "progress"][1:]
        entry = next((e for e in piles.memory.get(analysis, ()) if e[0] == question), None)
        entry = entry or (question, read_only(analysis(piles, *args, **kwargs)))
        # A new list each time, since another thread may be reading the old one.
        others = [other for other in piles.memory.get(analysis, ()) if other[0] != question]
        piles.memory[analysis] = [entry, *others][:RESULTS_KEPT]
        return entry[1]

    return recall


def read_only(result: Result) -> Result:
    """Locks every array in it."""
    parts: Iterable[object] = ()
    if isinstance(result, np.ndarray):
        result.setflags(write=False)
    elif isinstance(result, tuple | list) and result and not isinstance(result[0], str):
        parts = result
    elif isinstance(result, dict):
        parts = result.values()
    elif is_dataclass(result) and not isinstance(result, Piles):
        parts = list(vars(result).values())
    for part in parts:
        read_only(part)
    return result
