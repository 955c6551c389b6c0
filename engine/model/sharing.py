"""A copy for others. It is built from a list of what goes in, so nothing gets in by oversight."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from engine.model.edits import attribute_names
from engine.model.errors import NotEnoughData, PilewiseError
from engine.model.study import CONDITION, Card, Participant, Pile, Sitting, Sort, SortRow, Study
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
    has_conditions = any(row.sitting.condition for row in study.analysed)
    offered, wanted = [*people, *cards, *[CONDITION] * has_conditions], set()
    for name in names:
        meant = [name] if name in offered else [n for n in offered if plain(n) == plain(name)]
        if not meant:
            raise PilewiseError(
                f"There is no attribute “{name}”. The study has {listed(offered, 20) or 'none'}."
            )
        wanted.update(meant)
    of_people, of_cards = (tuple(n for n in own if n in wanted) for own in (people, cards))
    return Shared(labels, photos, CONDITION in wanted, of_people, of_cards)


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

    def sitting(row: SortRow) -> Sitting:
        kept = ((tuple(c for c in p.cards if c in deck), p.label) for p in row.sort.piles)
        piles = tuple(Pile(own, label if shared.labels else "") for own, label in kept if own)
        attributes = _chosen(row.sitting.attributes, shared.of_people)
        return Sitting(Sort(piles, finished=True), names.get(row.sitting.condition, ""), attributes)

    people = tuple(
        Participant(
            f"P{number}",
            tuple(map(sitting, rows)),
            _chosen(rows[0].person.attributes, shared.of_people),
        )
        for number, rows in enumerate(_by_person(study), 1)
    )
    used = set(map(plain, labels_in(study))) if shared.labels else set()
    merges = tuple(pair for pair in study.merged_labels if plain(pair[0]) in used)
    naming = study.naming if study.naming in shared.of_cards else ""
    return Study("", cards, people, merged_labels=merges, naming=naming)


def labels_in(study: Study) -> Counter[str]:
    """All that would go in with the labels."""
    labels = (pile.label for row in study.analysed for pile in row.sort.piles)
    return Counter(term for label in labels for term in terms(label))


def singled_out(study: Study, shared: Shared) -> list[str]:
    """The IDs of those whose shared details, taken together, are nobody else's."""
    wanted = (*shared.of_people, *[CONDITION] * shared.conditions)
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
    parts = ["the labels"] * shared.labels + ["the photos"] * shared.photos
    parts += ["the conditions' names"] * shared.conditions + [*shared.of_people, *shared.of_cards]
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
