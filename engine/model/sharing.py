"""A copy for others. It is built from a list of what goes in, so nothing gets in by oversight."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from engine.model.edits import attribute_names, labels_used
from engine.model.errors import NotEnoughData, PilewiseError
from engine.model.filters import meant
from engine.model.study import (
    CONDITION,
    Card,
    Merges,
    Participant,
    Pile,
    Sitting,
    Sort,
    SortRow,
    Study,
)
from engine.model.text import counted, listed, plain, terms


@dataclass(frozen=True)
class Shared:
    """Beyond the cards' IDs and the piles of those analysed."""

    labels: bool = False
    photos: bool = False
    conditions: bool = False  # their names; without them, each has a number
    of_people: tuple[str, ...] = ()  # attributes
    of_cards: tuple[str, ...] = ()


def shared_by_names(study: Study, labels: bool, photos: bool, names: Collection[str]) -> Shared:
    """From attributes' names as someone typed them."""
    people, cards = attribute_names(study.analysed), attribute_names(study.analysed_cards)
    if any(row.sitting.condition for row in study.analysed):
        people.append(CONDITION)
    offered = {f"participants:{n}": n for n in people} | {f"cards:{n}": n for n in cards}
    wanted = set()
    for name in names:
        bare = meant(name, [*people, *cards])
        found = meant(name, list(offered)) or [n for n in offered if offered[n] in bare]
        if not found:
            has = listed([*people, *cards], 20) or "none"
            raise PilewiseError(f"There is no attribute “{name}”. The study has {has}.")
        if len({each.partition(":")[0] for each in found}) > 1:
            raise PilewiseError(f"“{name}” could be {' or '.join(found)}. Write the one you mean.")
        wanted.update(found)
    of_people = tuple(n for n in attribute_names(study.analysed) if f"participants:{n}" in wanted)
    of_cards = tuple(n for n in cards if f"cards:{n}" in wanted)
    return Shared(labels, photos, f"participants:{CONDITION}" in wanted, of_people, of_cards)


def for_sharing(study: Study, shared: Shared = Shared()) -> Study:
    """It has keys of its own, so nothing links its people to the original's but their piles."""
    if not study.analysed:
        raise NotEnoughData("There is no finished sort in use, so there is nothing to share.")
    cards = tuple(
        Card(
            card.id,
            _chosen(card.attributes, shared.of_cards),
            photo=card.photo if shared.photos else None,
        )
        for card in study.analysed_cards
    )
    deck = {card.id for card in cards}
    conditions = dict.fromkeys(filter(None, (row.sitting.condition for row in study.analysed)))
    names = {c: c if shared.conditions else str(n) for n, c in enumerate(conditions, 1)}
    of_sorts = set(shared.of_people) & set(attribute_names(row.sitting for row in study.rows))

    def sitting(row: SortRow) -> Sitting:
        kept = ((tuple(c for c in p.cards if c in deck), p.label) for p in row.sort.piles)
        piles = tuple(Pile(own, label if shared.labels else "") for own, label in kept if own)
        attributes = _chosen(row.attributes, of_sorts)
        return Sitting(Sort(piles, finished=True), names.get(row.sitting.condition, ""), attributes)

    people = tuple(
        Participant(
            f"P{number}",
            tuple(map(sitting, rows)),
            _chosen(rows[0].person.attributes, set(shared.of_people) - of_sorts),
        )
        for number, rows in enumerate(_by_person(study), 1)
    )
    merges = _merges_in_use(study) if shared.labels else ()
    naming = study.naming if study.naming in shared.of_cards else ""
    return Study("", cards, people, merged_labels=merges, naming=naming)


def labels_in(study: Study) -> Counter[str]:
    """All that would go in with the labels."""
    labels = (pile.label for row in study.analysed for pile in row.sort.piles)
    counts = Counter(term for label in labels for term in terms(label))
    return counts + Counter(name for _, name in _merges_in_use(study) if name not in counts)


def _merges_in_use(study: Study) -> Merges:
    used = labels_used(study.analysed)
    return tuple(pair for pair in study.merged_labels if plain(pair[0]) in used)


def singled_out(study: Study, shared: Shared) -> list[str]:
    """The IDs of those whose shared details, taken together, are nobody else's."""
    wanted = (*shared.of_people, CONDITION) if shared.conditions else shared.of_people
    profiles = {
        rows[0].person.id: frozenset(
            (name, plain(value))
            for row in rows
            for name, value in _chosen(row.details, wanted).items()
        )
        for rows in _by_person(study)
    }
    alike = Counter(profiles.values())
    return [name for name, profile in profiles.items() if wanted and alike[profile] == 1]


def singling_out_sentence(study: Study, shared: Shared) -> str:
    if not (alone := singled_out(study, shared)):
        return ""
    return (
        f"These details single out {counted(len(alone), 'participant')} "
        f"(in this study, {listed(alone)}): anyone who knows them can find that person's sort."
    )


def contents_sentence(study: Study, shared: Shared) -> str:
    ticks = {
        "the labels": shared.labels,
        "the photos": shared.photos,
        "the conditions' names": shared.conditions,
    }
    parts = [*(name for name in ticks if ticks[name]), *shared.of_people, *shared.of_cards]
    return (
        f"The copy holds the IDs of {counted(len(study.analysed_cards), 'card')}, and the piles "
        f"of {counted(len(_by_person(study)), 'participant')} as P1, P2 and so on"
        + (f". Besides: {listed(parts, 20)}." if parts else ", and nothing else.")
    )


def _by_person(study: Study) -> list[list[SortRow]]:
    rows: dict[str, list[SortRow]] = {}
    for row in study.analysed:
        rows.setdefault(row.person.key, []).append(row)
    return list(rows.values())


def _chosen(attributes: Mapping[str, str], names: Collection[str]) -> dict[str, str]:
    return {name: value for name, value in attributes.items() if name in names and value}
