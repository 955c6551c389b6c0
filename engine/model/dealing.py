"""Which cards each person gets, and in what order."""

from dataclasses import replace

import numpy as np

from engine.model import edits
from engine.model.keys import digest
from engine.model.piles import Array
from engine.model.procedure import Procedure
from engine.model.study import SortRow, Study


def deal(
    study: Study, procedure: Procedure, key: str, condition: str = "", kept: tuple[str, ...] = ()
) -> tuple[str, ...]:
    """For the sort with this key. A subset evens out what the condition's other sorts have seen."""
    held = set(kept)
    deck = [card.id for card in study.cards if not card.left_out and card.id not in held]
    wanted = procedure.subset - len(kept)
    random = np.random.default_rng([procedure.seed, int(digest(key), 16)])
    chosen = np.arange(len(deck))
    if 0 < wanted < len(deck):
        others = [
            set(row.sort.dealt or row.sort.placed())
            for row in study.rows
            if row.key != key and not row.left_out and row.sitting.condition == condition
        ]
        seen = np.array([[card in cards for card in deck] for cards in others], np.float32)
        chosen = _least_seen(seen.reshape(-1, len(deck)), wanted, random)
    return (*kept, *(deck[place] for place in random.permutation(chosen)))


def with_cards_dealt(study: Study, row: SortRow) -> Study:
    """Cards that were dealt before stay, since a list of them may have been printed."""
    procedure = study.procedure or Procedure()
    in_use = sum(not card.left_out for card in study.cards)
    if row.sitting.begun or len(row.sort.dealt) == (procedure.subset or in_use):
        return study
    usable = tuple(card for card in row.sort.dealt if not study.card[card].left_out)
    kept = usable if len(usable) < procedure.subset else ()
    dealt = deal(study, procedure, row.key, row.sitting.condition, kept)
    return edits.change_sort(study, row.id, sort=replace(row.sort, dealt=dealt))


def _least_seen(seen: Array, count: int, random: np.random.Generator) -> Array:
    """Of the cards seen least, each time the one that has least often met those chosen so far."""
    times, meetings = seen.sum(axis=0), np.zeros(seen.shape[1])
    lots, chosen = random.random(size=(seen.shape[1],)), []
    for _ in range(count):
        candidates = np.flatnonzero(times == times.min())
        card = candidates[np.argmin(meetings[candidates] + lots[candidates])]
        chosen.append(card)
        times[card] = np.inf
        meetings += (seen[:, card] @ seen) ** 2  # squared, so that no pair runs far ahead
    return np.array(chosen)
