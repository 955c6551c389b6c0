"""A study and its parts. All are immutable: an edit makes a new study that shares the rest."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Literal, NamedTuple

from engine.model import keys
from engine.model.decks import Deck, separate_decks
from engine.model.errors import PilewiseError, TooLarge
from engine.model.lineage import Lineage
from engine.model.procedure import Procedure
from engine.model.text import apart, counted, listed

MAX_CARDS = 5_000
MAX_PARTICIPANTS = 2_000
CONDITION = "condition"  # a sort's condition is offered under this name, beside the attributes
NO_REASON = "no reason given"
Merges = tuple[tuple[str, str], ...]  # (a label's spelling, what it is counted as)
ProblemKind = Literal[
    "unknown", "duplicate", "repeat", "unreadable", "count", "outside", "category"
]


def _key(kind: str) -> Any:
    """Equality is of content, so the key has no part in it."""
    return field(default_factory=partial(keys.new_key, kind), compare=False, repr=False)


@dataclass(frozen=True)
class Card:
    id: str
    attributes: Mapping[str, str] = field(default_factory=dict)
    left_out: str = ""  # the reason; empty for a card in use
    photo: bytes | None = field(default=None, repr=False)
    key: str = _key(keys.CARD)
    words: Mapping[str, float] = field(default_factory=dict)  # how often each described it


@dataclass(frozen=True)
class Pile:
    cards: tuple[str, ...] = ()  # IDs, in the order in which they were entered
    label: str = ""
    counted: bool = False  # during entry: a hand count has just matched


@dataclass(frozen=True)
class Problem:
    """Something that came up during entry and is not settled yet."""

    kind: ProblemKind
    pile: int  # the index of the pile that was being entered
    text: str = ""  # what was typed
    after: str = ""  # the card entered just before it in that pile, if any

    @property
    def names_a_card(self) -> bool:
        return self.kind in ("duplicate", "repeat", "outside")


class Move(NamedTuple):
    """A card that the participant placed on screen."""

    card: str
    pile: int | None  # counted in the order in which piles were started; None is back to the deck
    seconds: float  # since the start, without any time for which the sort was interrupted


@dataclass(frozen=True)
class Sort:
    """One participant's piles. Once it is finished, every card in no pile is unrecorded."""

    piles: tuple[Pile, ...] = ()
    unrecorded: Mapping[str, str] = field(default_factory=dict)  # card ID to reason, where known
    finished: bool = False
    problems: tuple[Problem, ...] = ()
    current: int = 0  # the index of the pile at which entry stopped
    verified: bool = False  # entered twice, with the differences settled
    dealt: tuple[str, ...] = ()  # the cards that this person gets, in order; empty for the deck
    moves: tuple[Move, ...] = ()

    def placed(self) -> Iterator[str]:
        return (card for pile in self.piles for card in pile.cards)

    def pile_of(self, card: str) -> int | None:
        return next((index for index, pile in enumerate(self.piles) if card in pile.cards), None)

    def piles_by_card(self) -> dict[str, int]:
        return {card: index for index, pile in enumerate(self.piles) for card in pile.cards}

    def settled(self) -> set[str]:
        """The cards that are in a pile, or are marked unrecorded."""
        return {*self.placed(), *self.unrecorded}

    @property
    def pile_count(self) -> int:
        return sum(bool(pile.cards) for pile in self.piles)

    @property
    def size(self) -> str:
        return f"{counted(self.placed_count, 'card')} in {counted(self.pile_count, 'pile')}"

    @property
    def placed_count(self) -> int:
        return sum(len(pile.cards) for pile in self.piles)


@dataclass(frozen=True)
class Sitting:
    """One occasion on which a participant sorted."""

    sort: Sort = Sort()
    condition: str = ""  # what tells it from the participant's other sorts
    attributes: Mapping[str, str] = field(default_factory=dict)  # such as the time taken
    left_out: str = ""  # the reason, where this sort alone stays out
    second: Sort | None = None  # another entry of the same sort, until the two are compared
    key: str = _key(keys.SORT)

    @property
    def begun(self) -> bool:
        sort = self.sort
        return bool(sort.placed_count or sort.unrecorded or sort.problems or self.second)

    @property
    def state(self) -> str:
        if self.second:
            return "Compare the entries" if self.second.finished else "Second entry under way"
        if self.sort.finished:
            return "Complete, entered twice" if self.sort.verified else "Complete"
        if self.sort.problems:
            return "Problems to settle"
        return "Under way" if self.sort.placed_count else "Not started"


@dataclass(frozen=True)
class Participant:
    id: str
    sittings: tuple[Sitting, ...] = field(default_factory=lambda: (Sitting(),))  # one or more
    attributes: Mapping[str, str] = field(default_factory=dict)
    left_out: str = ""  # the reason; it holds for all their sorts
    key: str = _key(keys.PERSON)

    def __post_init__(self) -> None:
        if len({sitting.condition for sitting in self.sittings}) < len(self.sittings):
            raise PilewiseError(f"Each of the sorts of {self.id} needs a condition of its own.")


class SortRow(NamedTuple):
    """A sort with its participant: a row of the Study page, and a column of the piles matrix."""

    id: str  # “P1”, or “P1 (inverted)” for someone with several sorts
    person: Participant
    sitting: Sitting

    @property
    def key(self) -> str:
        return self.sitting.key

    @property
    def sort(self) -> Sort:
        return self.sitting.sort

    @property
    def second(self) -> Sort | None:
        return self.sitting.second

    @property
    def left_out(self) -> str:
        return self.person.left_out or self.sitting.left_out

    @property
    def attributes(self) -> Mapping[str, str]:
        return {**self.person.attributes, **self.sitting.attributes}

    @property
    def details(self) -> Mapping[str, str]:
        """All that it can be filtered or grouped by."""
        condition = self.sitting.condition
        return {**self.attributes, CONDITION: condition} if condition else self.attributes


@dataclass(frozen=True)
class KeptSplit:
    """Two classes that the researcher ticked."""

    name: str
    classes: tuple[tuple[str, ...], tuple[str, ...]]  # the sorts' keys
    key: str = _key(keys.SPLIT)


@dataclass(frozen=True)
class Only:
    """A filter. It is a view: no file holds it, and it is no undo step."""

    roster: Literal["sorts", "cards", "decks", "chosen"]
    attribute: str  # for the chosen, what they are
    values: frozenset[str]  # for decks, one number from 1; for the chosen, the keys of sorts

    def __str__(self) -> str:
        if self.roster == "chosen":
            return self.attribute
        if self.roster == "decks":
            return f"deck {min(self.values)}"
        values = listed([value or "empty" for value in sorted(self.values)]).replace(", ", " or ")
        return f"{self.roster} whose {self.attribute} is {values}"


@dataclass(frozen=True)
class Study:
    title: str = ""
    cards: tuple[Card, ...] = ()
    participants: tuple[Participant, ...] = ()
    settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    note: str = ""  # where the data comes from; it travels with the results
    merged_labels: Merges = ()
    splits: tuple[KeptSplit, ...] = ()
    procedure: Procedure | None = None
    naming: str = ""  # the attribute that names the cards in results; empty for their IDs
    only: tuple[Only, ...] = field(default=(), compare=False)
    lineage: Lineage = field(default=Lineage(), compare=False, repr=False)
    key: str = _key(keys.STUDY)  # its copies share it

    def __post_init__(self) -> None:
        check_size(len(self.cards), sum(len(person.sittings) for person in self.participants))
        _check_ids("card", [card.id for card in self.cards])
        _check_ids("participant", [person.id for person in self.participants])

    @cached_property
    def card(self) -> Mapping[str, Card]:
        return {card.id: card for card in self.cards}

    @cached_property
    def card_names(self) -> Mapping[str, str]:
        """By ID, what results call each card. Cards that share a name have their IDs after it."""
        given = [" ".join(c.attributes.get(self.naming, "").split()) or c.id for c in self.cards]
        uses, pairs = Counter(given), zip(given, self.card, strict=True)
        names = apart(name if uses[name] == 1 else f"{name} ({own})" for name, own in pairs)
        return dict(zip(self.card, names, strict=True))

    @cached_property
    def card_called(self) -> Mapping[str, Card]:
        return dict(zip(self.card_names.values(), self.cards, strict=True))

    @cached_property
    def card_keys(self) -> Mapping[str, str]:
        return {card.id: card.key for card in self.cards}

    @cached_property
    def participant(self) -> Mapping[str, Participant]:
        return {person.id: person for person in self.participants}

    @cached_property
    def rows(self) -> tuple[SortRow, ...]:
        pairs = [(person, sitting) for person in self.participants for sitting in person.sittings]
        names = apart(sort_name(*pair) for pair in pairs)
        return tuple(SortRow(name, *pair) for name, pair in zip(names, pairs, strict=True))

    @cached_property
    def row(self) -> Mapping[str, SortRow]:
        return {row.id: row for row in self.rows}

    @cached_property
    def row_by_key(self) -> Mapping[str, SortRow]:
        return {row.key: row for row in self.rows}

    def name_of(self, key: str) -> str:
        """Empty if the study has nothing with that key."""
        return self._names.get(key, "")

    @cached_property
    def _names(self) -> Mapping[str, str]:
        items: tuple[Card | Participant | SortRow, ...] = self.cards + self.participants + self.rows
        return {item.key: item.id for item in items} | {s.key: s.name for s in self.splits}

    @property
    def analysed(self) -> list[SortRow]:
        """The sorts that the analyses use."""
        rows, deck = self._passing_sorts(), self.chosen_deck
        return [rows[place] for place in deck.sorts] if deck else rows

    @property
    def analysed_cards(self) -> list[Card]:
        cards, deck = self._passing_cards(), self.chosen_deck
        return [card for card in cards if card.id in deck.cards] if deck else cards

    @cached_property
    def decks(self) -> list[Deck]:
        """Among the cards and sorts that pass the other filters."""
        cards = {card.id for card in self._passing_cards()}
        return separate_decks(cards.intersection(r.sort.placed()) for r in self._passing_sorts())

    @property
    def chosen_deck(self) -> Deck | None:
        number = next((int(min(o.values)) for o in self.only if o.roster == "decks"), 0)
        return self.decks[number - 1] if number and number <= len(self.decks) else None

    @property
    def has_photos(self) -> bool:
        return any(card.photo for card in self.cards)

    @property
    def unfinished(self) -> list[SortRow]:
        return [row for row in self.rows if not row.sort.finished]

    def _passing_sorts(self) -> list[SortRow]:
        rows = (row for row in self.rows if row.sort.finished and not row.left_out)
        chosen = next((only.values for only in self.only if only.roster == "chosen"), None)
        rows = (row for row in rows if chosen is None or row.key in chosen)
        return [row for row in rows if not self.only or self._passes("sorts", row.details)]

    def _passing_cards(self) -> list[Card]:
        return [c for c in self.cards if not c.left_out and self._passes("cards", c.attributes)]

    def _passes(self, roster: str, details: Mapping[str, str]) -> bool:
        filters = (only for only in self.only if only.roster == roster)
        return all(details.get(only.attribute, "") in only.values for only in filters)


def sort_name(person: Participant, sitting: Sitting) -> str:
    has_several = len(person.sittings) > 1
    return f"{person.id} ({sitting.condition})" if has_several and sitting.condition else person.id


def check_size(cards: int, participants: int) -> None:
    for count, limit, noun in (
        (cards, MAX_CARDS, "cards"),
        (participants, MAX_PARTICIPANTS, "participants or sorts"),
    ):
        if count > limit:
            raise TooLarge(f"A study holds up to {limit:,} {noun}, and this has {count:,}.")


def _check_ids(noun: str, ids: list[str]) -> None:
    distinct = set(ids)
    if "" in distinct:
        raise PilewiseError(f"A {noun} needs an ID.")
    if len(distinct) < len(ids):
        raise PilewiseError(f"There is already a {noun} “{Counter(ids).most_common(1)[0][0]}”.")
