"""What can be analysed together: one deck, without the cards that nobody recorded."""

from dataclasses import dataclass

import numpy as np

from engine.model.decks import separate_decks
from engine.model.piles import Array, Piles, remembered
from engine.model.text import counted, listed

IN_THE_WINDOW = "Choose another under Filter."
# The variance of the sorts' overlaps, over what gaps at random would give.
UNEVEN_OVERLAP = 3
FEWEST_GAPS = 0.1


@dataclass(frozen=True, eq=False)
class Scope:
    decks: tuple[Piles, ...]  # the largest first; always one or more
    unseen: tuple[str, ...]
    cards: tuple[str, ...]  # all of them, in the study's order

    @property
    def piles(self) -> Piles:
        """What pages, commands and the report analyse."""
        return self.decks[0]

    def deck_note(self, how_to_choose: str = IN_THE_WINDOW) -> str:
        if len(self.decks) == 1:
            return ""
        return (
            f"{self.separation} This is deck 1, the largest: {described(self.piles)}. "
            f"{how_to_choose}"
        )

    @property
    def separation(self) -> str:
        return (
            f"These sorts are of {len(self.decks):,} separate decks. No sort has cards from two of "
            "them, so each is analysed by itself."
        )

    @property
    def unseen_note(self) -> str:
        if not self.unseen:
            return ""
        return f"Not analysed, since nobody recorded them: {listed(self.unseen)}."

    def notes(self, how_to_choose: str = IN_THE_WINDOW) -> list[str]:
        return [note for note in (self.deck_note(how_to_choose), self.unseen_note) if note]


def described(deck: Piles) -> str:
    return f"{counted(deck.m, 'sort')} of {counted(deck.n, 'card')} ({listed(deck.cards, 3)})"


@remembered
def scope_of(piles: Piles) -> Scope:
    seen = piles.recorded.any(axis=1)
    if not seen.any():  # each analysis then says what it lacks
        return Scope((piles,), (), piles.cards)
    unseen = tuple(piles.cards[row] for row in np.flatnonzero(~seen))
    if len(parts := linked_parts(piles.recorded)) > 1:
        return Scope(tuple(piles.subset(*part) for part in parts), unseen, piles.cards)
    return Scope((piles.subset(seen) if unseen else piles,), unseen, piles.cards)


def linked_parts(recorded: Array) -> list[tuple[Array, Array]]:
    """The rows and columns of each separate deck, from a mask of cards by sorts."""
    seen = recorded.any(axis=1)
    if recorded[seen].all(axis=0).any():
        return [(np.flatnonzero(seen), np.arange(recorded.shape[1]))]
    decks = separate_decks(np.flatnonzero(sort).tolist() for sort in recorded.T)
    return [(np.sort(np.array(list(deck.cards))), np.array(deck.sorts)) for deck in decks]


@remembered
def has_sub_decks(piles: Piles) -> bool:
    """Whether some sorts share many cards and others few, beyond what random gaps would do."""
    seen = piles.recorded[piles.recorded.any(axis=1)].astype(np.float32)
    if piles.m < 2 or len(seen) < 2 or seen.mean() > 1 - FEWEST_GAPS:
        return False
    n, shares, others = len(seen), seen.mean(axis=0), ~np.eye(piles.m, dtype=bool)
    errors = seen.T @ seen - n * np.outer(shares, shares)
    spreads = shares * (1 - shares)
    by_chance = n * n / (n - 1) * np.outer(spreads, spreads)
    return bool((errors[others] ** 2).sum() > UNEVEN_OVERLAP * by_chance[others].sum() + 1e-3)
