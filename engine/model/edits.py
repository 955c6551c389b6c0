"""Edits to a study's cards and participants. Each keeps what it does not touch identical."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from engine.model.entry import rechecked
from engine.model.errors import PilewiseError
from engine.model.study import CONDITION, Card, Participant, Pile, Sitting, Sort, SortRow, Study
from engine.model.text import plain, terms

# Each has an ID and attributes, and can be left out. A sort's ID is the name of its row.
Roster = Literal["cards", "participants", "sorts"]
Member = Card | Participant | SortRow
Values = Mapping[str, Mapping[str, Any]]  # by ID, then by attribute or field


def members(study: Study, roster: Roster) -> Sequence[Member]:
    if roster == "sorts":
        return study.rows
    return study.cards if roster == "cards" else study.participants


def add_cards(study: Study, cards: Iterable[Card]) -> Study:
    """Finished sorts stay finished: the new cards are unrecorded in them."""
    return replace(study, cards=(*study.cards, *cards))


def add_participants(study: Study, people: Iterable[Participant]) -> Study:
    return replace(study, participants=(*study.participants, *people))


def add_sort(study: Study, person: str, sitting: Sitting) -> Study:
    sittings = (*study.participant[person].sittings, sitting)
    return _change(study, "participants", {person: {"sittings": sittings}})


def change_sort(study: Study, name: str, **changes: Any) -> Study:
    """`changes` are to the fields of its `Sitting`."""
    return _change(study, "sorts", {name: changes})


def leave_out(study: Study, roster: Roster, ids: Iterable[str], reason: str) -> Study:
    """An empty reason brings them back."""
    return _change(study, roster, {name: {"left_out": reason} for name in ids})


def use_sorts(study: Study, names: Collection[str]) -> Study:
    """Where a person was left out as a whole, their other sorts stay out."""
    people = {study.row[name].person.id for name in names}
    rows = (row for row in study.rows if row.person.id in people)
    reasons = {row.id: {"left_out": "" if row.id in names else row.left_out} for row in rows}
    return leave_out(_change(study, "sorts", reasons), "participants", people, "")


def attach_photos(study: Study, photos: Mapping[str, bytes | None]) -> Study:
    return _change(study, "cards", {name: {"photo": photo} for name, photo in photos.items()})


def attribute_names(items: Iterable[Member | Sitting]) -> list[str]:
    return list(dict.fromkeys(name for item in items for name in item.attributes))


def set_attributes(study: Study, roster: Roster, values: Values) -> Study:
    if roster == "sorts":
        names: dict[str, set[str]] = {}
        for row in (row for row in study.rows if row.id in values):
            names.setdefault(row.person.id, set()).update(values[row.id])
        people = (handed_to_sorts(p, names.get(p.id, ())) for p in study.participants)
        study = replace(study, participants=tuple(people))
    items = (item for item in members(study, roster) if item.id in values)
    return _change(
        study, roster, {i.id: {"attributes": {**_own_attributes(i), **values[i.id]}} for i in items}
    )


def handed_to_sorts(person: Participant, names: Collection[str]) -> Participant:
    """Before a sort gets a value of its own, or the person's would lie unseen beneath it."""
    if not (handed := {k: v for k, v in person.attributes.items() if k in names}):
        return person
    rest = {k: v for k, v in person.attributes.items() if k not in names}
    sittings = (replace(s, attributes={**handed, **s.attributes}) for s in person.sittings)
    return replace(person, attributes=rest, sittings=tuple(sittings))


def check_new_attribute(study: Study, roster: Roster, name: str) -> None:
    if name in attribute_names(members(study, roster)):
        raise PilewiseError(f"There is already an attribute “{name}”.")
    if name == CONDITION and roster != "cards":
        raise PilewiseError(f"“{name}” is the name for what tells one person's sorts apart.")


def describe_people(study: Study, values: Values) -> Study:
    """By a sort's name or a participant's ID. A new attribute is the person's."""
    of_sorts = set(attribute_names(row.sitting for row in study.rows))
    for_people: dict[str, dict[str, str]] = {}
    for_sorts: dict[str, dict[str, str]] = {}
    for row in study.rows:
        for name, value in {**values.get(row.person.id, {}), **values.get(row.id, {})}.items():
            if name in of_sorts:
                for_sorts.setdefault(row.id, {})[name] = value
            else:
                for_people.setdefault(row.person.id, {})[name] = value
    return set_attributes(set_attributes(study, "participants", for_people), "sorts", for_sorts)


def with_attribute(study: Study, roster: Roster, name: str, texts: Mapping[str, str]) -> Study:
    """One attribute, by ID. It is the person's unless it differs between someone's sorts."""
    values = {each: {name: text} for each, text in texts.items()}
    if roster == "sorts":
        given = {(row.person.id, texts.get(row.id)) for row in study.rows}
        if len(given) == len(study.participants):
            return describe_people(study, values)
    return set_attributes(study, roster, values)


def rename_attribute(study: Study, roster: Roster, old: str, new: str | None) -> Study:
    """None removes it. For sorts, it is renamed wherever it is: on the sort or on its person."""

    def renamed(attributes: Mapping[str, str]) -> dict[str, str]:
        pairs = ((new if name == old else name, value) for name, value in attributes.items())
        return {name: value for name, value in pairs if name is not None}

    if roster == "sorts":
        study = rename_attribute(study, "participants", old, new)
    if roster == "cards" and old == study.naming:
        study = replace(study, naming=new or "")
    if roster == "cards" and study.procedure and old == study.procedure.caption:
        study = replace(study, procedure=replace(study.procedure, caption=new or ""))
    items = (item for item in members(study, roster) if old in _own_attributes(item))
    return _change(
        study, roster, {i.id: {"attributes": renamed(_own_attributes(i))} for i in items}
    )


def rename(study: Study, roster: Literal["cards", "participants"], old: str, new: str) -> Study:
    renamed = _change(study, roster, {old: {"id": new}})
    return follow_deck(study, renamed.cards) if roster == "cards" else renamed


def remove(study: Study, roster: Roster, ids: Collection[str]) -> Study:
    """A participant goes with their last sort."""
    gone = set(ids)
    if roster == "cards":
        return follow_deck(study, tuple(card for card in study.cards if card.id not in gone))
    rows = [r for r in study.rows if (r.id if roster == "sorts" else r.person.id) in gone]
    keys, people = {row.key for row in rows}, []
    for person in study.participants:
        if kept := tuple(sitting for sitting in person.sittings if sitting.key not in keys):
            whole = len(kept) == len(person.sittings)
            people.append(person if whole else replace(person, sittings=kept))
    result = replace(study, participants=tuple(people))
    if not study.merged_labels:
        return result
    theirs_alone = labels_used(rows) - labels_used(result.rows)
    labels = tuple(pair for pair in study.merged_labels if plain(pair[0]) not in theirs_alone)
    return replace(result, merged_labels=labels)


def follow_deck(study: Study, cards: tuple[Card, ...]) -> Study:
    """The study with this deck, and its renames and removals carried into every sort."""
    if cards is study.cards:
        return study
    ids = {card.key: card.id for card in cards}
    changes = {c.id: ids.get(c.key, "") for c in study.cards if ids.get(c.key) != c.id}
    people = with_card_ids(study.participants, changes)
    return replace(study, cards=cards, participants=people)


def with_card_ids(
    people: tuple[Participant, ...], changes: Mapping[str, str]
) -> tuple[Participant, ...]:
    """`changes` has a new ID for an old one. An empty ID takes the card out."""

    def followed(sitting: Sitting) -> Sitting:
        second = sitting.second and carried(sitting.second, changes)
        return replace(sitting, sort=carried(sitting.sort, changes), second=second)

    if not changes:
        return people
    return tuple(replace(p, sittings=tuple(map(followed, p.sittings))) for p in people)


def carried(sort: Sort, changes: Mapping[str, str]) -> Sort:
    def becomes(card: str) -> str:
        return changes.get(card, card)

    def followed(pile: Pile) -> Pile:
        if changes.keys().isdisjoint(pile.cards):
            return pile
        cards = tuple(filter(None, map(becomes, pile.cards)))
        return Pile(cards, pile.label, pile.counted and len(cards) == len(pile.cards))

    problems = [
        replace(
            problem,
            text=becomes(problem.text) if problem.names_a_card else problem.text,
            after=becomes(problem.after),
        )
        for problem in sort.problems
    ]
    reasons = {becomes(card): why for card, why in sort.unrecorded.items() if becomes(card)}
    return rechecked(
        replace(
            sort,
            # During entry, an empty pile may be about to get cards.
            piles=tuple(p for p in map(followed, sort.piles) if p.cards or not sort.finished),
            unrecorded=reasons,
            dealt=tuple(filter(None, map(becomes, sort.dealt))),
            moves=tuple(m._replace(card=becomes(m.card)) for m in sort.moves if becomes(m.card)),
            problems=tuple(p for p in problems if p.text or not p.names_a_card),
        )
    )


def labels_used(rows: Iterable[SortRow]) -> set[str]:
    labels = {pile.label for row in rows for pile in row.sort.piles}
    return {plain(term) for label in labels for term in terms(label)}


def _own_attributes(item: Member) -> Mapping[str, str]:
    return (item.sitting if isinstance(item, SortRow) else item).attributes


def _change(study: Study, roster: Roster, changes: Values) -> Study:
    if not changes:
        return study
    if roster == "sorts":
        sittings: dict[str, dict[str, Sitting]] = {}
        for name, fields in changes.items():
            row = study.row[name]
            own = sittings.setdefault(row.person.id, {s.key: s for s in row.person.sittings})
            own[row.key] = replace(row.sitting, **fields)
        people = {name: {"sittings": tuple(own.values())} for name, own in sittings.items()}
        return _change(study, "participants", people)
    items: Iterable[Any] = members(study, roster)
    changed = tuple(replace(i, **changes[i.id]) if i.id in changes else i for i in items)
    field: dict[str, Any] = {roster: changed}
    return replace(study, **field)
