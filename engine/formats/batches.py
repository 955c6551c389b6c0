"""Several sheets or files that each hold some of the sorts, as one study."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches

from engine.formats.cells import spelling
from engine.formats.choices import Ambiguous, Finding, ImportOptions, answers
from engine.formats.guessing.slips import ANSWERS
from engine.formats.headings import looks_like_people
from engine.formats.shares import HALF, MOST
from engine.formats.sheet import SAMPLE
from engine.model.errors import PilewiseError
from engine.model.ids import stem
from engine.model.study import Card, Participant, Sitting, Study
from engine.model.text import apart, listed, quoted

_SAME_PEOPLE = {True: "The same people, sorting again", False: "Different people"}


def together(
    parts: Mapping[str, Study], noun: str, options: ImportOptions
) -> tuple[Study, list[Finding]]:
    """`noun` is what a part is: a sheet or a file."""
    findings: list[Finding] = []
    # The spelling that most parts have is the right one.
    counts = Counter(name for study in parts.values() for name in study.card)
    deck = {name: Card(name) for name in counts if counts[name] > HALF * len(parts)}
    people: dict[str, list[tuple[str, Participant]]] = {}
    uses, known_ids = Counter[str](), dict[str, str]()
    for title, study in parts.items():
        ids = _ids_in(deck, study, title, options.slips, findings)
        if deck and options.reshapes and deck.keys().isdisjoint(ids.values()):
            raise PilewiseError(
                f"Read in this way, {title} has none of the cards of the {noun} before it. If "
                "their layouts differ, import one, and then add the sorts of the next."
            )
        uses.update(ids.values())
        for card in study.cards:
            known = deck.get(ids[card.id], card)
            deck[known.id] = replace(known, attributes={**card.attributes, **known.attributes})
        for person in study.participants:
            sittings = tuple(_with_cards(sitting, ids) for sitting in person.sittings)
            is_theirs = len(study.participants) == 1 and looks_like_people([title]) > 0
            own = replace(person, id=title if is_theirs else person.id, sittings=sittings)
            name = known_ids.get(spelling(own.id), own.id)
            people.setdefault(own.id if name in study.participant else name, []).append(
                (title, own)
            )
        known_ids |= {spelling(name): name for name in people}
    if some := [card for card in deck if uses[card] < len(parts)]:
        text = f"Not every {noun} has these cards, so some sorts lack them: {listed(some)}."
        findings.append(Finding(text))
    again = [name for name, own in people.items() if len(own) > 1]
    if again and all(len({_piles(person) for _, person in people[name]}) == 1 for name in again):
        text = f"In several {noun}s with the same piles, and imported once: {listed(again)}."
        findings.append(Finding(text))
        people, again = {name: own[:1] for name, own in people.items()}, []
    if again and options.same_people is None:
        question = f"Several {noun}s have {listed(again, 3)}. Are they the same people?"
        raise Ambiguous(question, answers("same_people", _SAME_PEOPLE))
    if again and options.same_people:
        everyone = list(map(_with_all_sorts, people.values()))
    else:
        everyone = list(_kept_apart(people, list(parts), noun, bool(again)))
    merges = dict(pair for study in parts.values() for pair in study.merged_labels)
    title = next(iter(parts.values())).title
    whole = Study(title, tuple(deck.values()), tuple(everyone), merged_labels=(*merges.items(),))
    return whole, findings


def _ids_in(
    deck: Mapping[str, Card], study: Study, title: str, slips: bool | None, findings: list[Finding]
) -> dict[str, str]:
    """What each of this part's cards is called in the parts before it."""
    lacking = {spelling(name): name for name in deck if name not in study.card}
    ids = {name: name if name in deck else lacking.pop(spelling(name), name) for name in study.card}
    for name in [name for name in ids if ids[name] not in deck][:SAMPLE]:
        typed = spelling(name)
        others = [other for other in lacking if stem(other) != stem(typed)]  # not “card 12”
        for like in get_close_matches(typed, others, 1, cutoff=MOST):
            if slips is None:
                question = f"Is {quoted(name)} in {title} a typing mistake for “{lacking[like]}”?"
                raise Ambiguous(question, answers("slips", ANSWERS), sheet=title)
            if slips:
                ids[name] = lacking.pop(like)
    for name in (name for name in ids if ids[name] != name):
        findings.append(Finding(f"“{name}” is read as “{ids[name]}”.", sheet=title))
    return ids


def _with_cards(sitting: Sitting, ids: Mapping[str, str]) -> Sitting:
    sort = sitting.sort
    piles = tuple(replace(pile, cards=(*map(ids.__getitem__, pile.cards),)) for pile in sort.piles)
    reasons = {ids[card]: reason for card, reason in sort.unrecorded.items()}
    return replace(sitting, sort=replace(sort, piles=piles, unrecorded=reasons))


def _piles(person: Participant) -> frozenset[tuple[str, str, frozenset[str]]]:
    return frozenset(
        (sitting.condition, pile.label, frozenset(pile.cards))
        for sitting in person.sittings
        for pile in sitting.sort.piles
    )


def _with_all_sorts(entries: list[tuple[str, Participant]]) -> Participant:
    """Each part is a condition. What differs between the parts goes with the sort."""
    facts = {fact for _, person in entries for fact in person.attributes.items()}
    values = Counter(heading for heading, _ in facts)
    sittings = (
        replace(
            sitting,
            condition=", ".join(filter(None, (title, sitting.condition))),
            attributes={k: v for k, v in person.attributes.items() if values[k] > 1}
            | dict(sitting.attributes),
        )
        for title, person in entries
        for sitting in person.sittings
    )
    shared = {k: v for _, person in entries for k, v in person.attributes.items() if values[k] == 1}
    return replace(entries[0][1], sittings=tuple(sittings), attributes=shared)


def _kept_apart(
    people: Mapping[str, list[tuple[str, Participant]]], titles: list[str], noun: str, recur: bool
) -> Iterator[Participant]:
    entries = sorted((e for own in people.values() for e in own), key=lambda e: titles.index(e[0]))
    names = apart(f"{person.id} ({title})" if recur else person.id for title, person in entries)
    for name, (title, person) in zip(names, entries, strict=True):
        yield replace(person, id=name, attributes={noun: title, **person.attributes})
