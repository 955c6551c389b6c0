"""Separate decks: sets of cards that no sort links, so that nothing is known between them."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Deck:
    cards: frozenset[Hashable]
    sorts: tuple[int, ...]  # their places among those given


def separate_decks(sorts: Iterable[Iterable[Hashable]]) -> list[Deck]:
    """From the cards that each sort placed; the largest first. A sort of one card is in none."""
    decks: list[Deck] = []
    for place, cards in enumerate(map(frozenset, sorts)):
        if len(cards) < 2:
            continue
        linked = [deck for deck in decks if not deck.cards.isdisjoint(cards)]
        decks = [deck for deck in decks if deck.cards.isdisjoint(cards)]
        places = sorted([place, *(other for deck in linked for other in deck.sorts)])
        decks.append(Deck(cards.union(*(deck.cards for deck in linked)), tuple(places)))
    return sorted(decks, key=lambda deck: (-len(deck.cards), -len(deck.sorts), deck.sorts))
