"""Which card is which."""

import difflib
from dataclasses import dataclass, replace

from engine.model.facts import ENTRIES
from engine.model.ids import loosely
from engine.model.keys import CARD, digest
from engine.model.lineage import PRESENT
from engine.model.merging.merger import Merger
from engine.model.merging.outcome import SEPARATE, changes
from engine.model.merging.pool import Known, Pool, key_and_aliases, removed_ones
from engine.model.study import Card, Study
from engine.model.text import counted, listed

MOST_ASKED = 30  # past so many strange cards, it is another deck and not some misspelt ones
MOST_OFFERED = 12


@dataclass(frozen=True)
class MergedDeck:
    cards: tuple[Card, ...]
    their_keys: dict[str, str]  # by their ID, the key here, even of a card that was removed here


def merge_decks(merger: Merger) -> MergedDeck:
    pool = Pool(_known(merger.ours), _known(merger.theirs))
    pool.pair_by(key_and_aliases, removed_too=True)
    by_key = len(pool.pairs)
    pool.pair_by(lambda known: [known.there.id])
    # A mark is the digest of an ID that the card had, or has in a table.
    pool.pair_by(lambda k: [*k.marks, *([digest(k.item.id)] if k.item else [])], removed_too=True)
    if loose := pool.pair_if_only(lambda card: loosely(card.id)):
        names = listed([f"{b.item.id} is {a.item.id}" for a, b in loose if a.item and b.item])
        merger.tell("Differs", "Cards", f"Matched in spite of their spelling: {names}.")
    _ask_about_strangers(merger, pool)

    cards = {card.key: card for card in merger.ours.cards}
    their_keys, new, updated = {}, [], []
    for place, (own, other) in enumerate(pool.pairs):
        if other.item:
            their_keys[other.item.id] = own.key
        if own.item and other.item:
            name = f"Card {own.item.id}"
            theirs = other.item if place < by_key else _called(other.item, own.item.id)
            cards[own.key] = merger.joined(own.item, theirs, name, related=place < by_key)
            if cards[own.key] != own.item:
                updated.append(f"{cards[own.key].id} ({listed(changes(own.item, cards[own.key]))})")
            merger.identify(own, other)
        elif card := own.item or other.item:
            if merger.survives((own, other), f"Card {card.id}", _in_new_sorts(merger, own, card)):
                cards[own.key] = own.item or merger.arrival(card, own)
                merger.one_sided_cards.add(card.id)
            else:
                cards.pop(own.key, None)
    for card in (known.item for known in pool.theirs if known.item):
        new.append(arrived := merger.arrival(card))
        cards[arrived.key], their_keys[card.id] = arrived, arrived.key
    absent = [known.item for known in pool.ours if known.item]
    merger.one_sided_cards.update(card.id for card in (*new, *absent))
    _tell(merger, new, updated, absent)
    return MergedDeck(tuple(merger.with_distinct_ids(list(cards.values()), "Card ")), their_keys)


def _known(study: Study) -> list[Known[Card]]:
    traces = map(study.lineage.trace, study.card_keys.values())
    there = [Known(c.key, t, c, t.marks) for c, t in zip(study.cards, traces, strict=True)]
    return there + removed_ones(study, CARD)


def _called(card: Card, name: str) -> Card:
    return card if card.id == name else replace(card, id=name)


def _ask_about_strangers(merger: Merger, pool: Pool[Card]) -> None:
    """If each side has cards that the other lacks, they may be the same under other names."""
    ours = {known.item.id: known for known in pool.ours if known.item}
    theirs = {known.item.id: known for known in pool.theirs if known.item}
    if not (ours and theirs):
        return
    if not pool.pairs or len(theirs) > MOST_ASKED:
        detail = (
            f"The decks differ. Only this study has {listed(list(ours))}. Only the other has "
            f"{listed(list(theirs))}. If they are the same cards, cancel, and give them one name."
        )
        merger.ask("decks", "Cards", detail, {SEPARATE: "Different cards: keep both decks"})
        return
    for name, other in theirs.items():
        free = [own for own, known in ours.items() if known in pool.ours]
        if close := difflib.get_close_matches(name[:200], free, MOST_OFFERED, cutoff=0):
            choices = {SEPARATE: "A new card"} | {ours[own].key: f"It is {own}" for own in close}
            detail = f"This deck lacks it, and the other lacks {listed(close, 3)}."
            answer = merger.ask(f"card {other.key}", f"Card {name}", detail, choices)
            if own := next((known for known in ours.values() if known.key == answer), None):
                pool.pair(own, other)
                merger.note(own.key, marks=[digest(name)])


def _in_new_sorts(merger: Merger, own: Known[Card], card: Card) -> str:
    holder, remover = (merger.ours, merger.theirs) if own.item else (merger.theirs, merger.ours)
    sorts = [
        row.id
        for row in holder.rows
        if any(
            merger.is_news(holder.lineage.trace(row.key), f, remover) for f in (ENTRIES, PRESENT)
        )
        and row.sort.pile_of(card.id) is not None
    ]
    return f"it is in sorts entered meanwhile ({listed(sorts, 3)})" if sorts else ""


def _tell(merger: Merger, new: list[Card], updated: list[str], absent: list[Card]) -> None:
    if new:
        fate = " They are unrecorded in the sorts that lack them." if merger.ours.cards else ""
        merger.tell("New", counted(len(new), "card"), f"{listed([c.id for c in new])}.{fate}")
    if updated:
        merger.tell("Updated", counted(len(updated), "card"), f"{listed(updated)}.")
    if absent and merger.theirs.participants:
        names = listed([card.id for card in absent])
        detail = f"The other deck lacks {names}: unrecorded in its sorts."
        merger.tell("Differs", counted(len(absent), "card"), detail)
