"""The one score: how much a reading looks like a sorting study, in rough log odds."""

from dataclasses import dataclass, fields

import numpy as np

from engine.formats.cells import form_of, pile_number
from engine.formats.draft import Draft
from engine.formats.headings import looks_like_people
from engine.formats.shares import HALF
from engine.formats.sheet import SAMPLE, evenly, lines_with, repeat_share, sizes_of_piles
from engine.model.ids import stem
from engine.model.piles import Array

CLEAR = 3.0  # a smaller lead decides nothing
HEADING = 6.0  # the support from a heading that says what its column holds
HINT = 2.0  # and from a habit, such as naming the participant first
FAULT = 30.0  # the cost of a fault that the whole reading has
_BEYOND_CHANCE = 24.0  # repeats avoided, past which there is no more to learn
_SAMPLE_CELLS = 4_000


@dataclass(frozen=True)
class Signs:
    """Shares from 0 to 1, unless a comment says otherwise."""

    twice: float  # of placements, whose card that sort has already
    no_sort: float  # of sorts, with one pile or with every card alone
    rare: float  # of cards, which only one sort has
    unrecorded: float
    tiny: float  # 1 for a study of two sorts or three cards at most
    once_each: float  # how far beyond chance each sort lists each card once; up to 1
    agreement: float  # the mean correlation between sorts, less its error
    lopsided: float  # how far most cards are in one pile, or alone
    own_labels: float  # of cards, in piles whose words nobody else uses
    skipping: float  # of sorts, whose pile numbers leave gaps
    in_order: float  # of sorts, whose pile numbers first appear as 1, 2, 3
    names: float  # from -3 to 2: the participants are called like people, and the cards like cards

    @property
    def faults(self) -> float:
        return self.twice + self.no_sort + self.rare

    @property
    def score(self) -> float:
        return sum(WEIGHTS[sign.name] * getattr(self, sign.name) for sign in fields(self))


WEIGHTS = {
    "twice": -2 * FAULT,
    "no_sort": -FAULT / 2,
    "rare": -FAULT,
    "unrecorded": -6.0,
    "tiny": -HEADING,
    "once_each": FAULT,
    "agreement": 18.0,
    "lopsided": -14.0,
    "own_labels": 10.0,
    "skipping": -20.0,
    "in_order": 7.0,
    "names": 5.0,
}


def measure(draft: Draft, is_list: bool) -> Signs:
    """In a grid each sort has each card once anyway. In a list, that is evidence."""
    sheet, m, n = draft.sheet, len(draft.people), len(draft.cards)
    chosen = evenly(np.arange(m), max(SAMPLE // 10, min(SAMPLE // 2, _SAMPLE_CELLS // n)))
    row = np.full(m, -1, np.int16)
    row[chosen] = np.arange(len(chosen))
    some = np.flatnonzero(row.take(draft.person) >= 0)
    person, card, label = (
        row.take(draft.person.take(some)),
        draft.card.take(some),
        draft.label.take(some),
    )
    known = sheet.each(lambda cell: bool(form_of(cell)), label)
    pile = label * known if draft.pile is None else draft.pile[some]
    piles, labels = np.zeros((2, len(chosen), n), np.int32)
    piles[person, card], labels[person, card] = pile, label * known

    sizes = sizes_of_piles(piles)
    filled, largest = (piles != 0).sum(axis=1), sizes.max(axis=1)
    cards, placed = np.maximum(filled, 1), max(1, filled.sum())
    lumped, alone = _mean(largest / cards, filled > 0), (sizes == 1).sum() / placed
    numbers = np.where(labels, sheet.each(pile_number, labels, np.int32), -1)
    skipping, in_order = _numbering(numbers, filled) if draft.pile is None else (0.0, 0.0)
    users = lines_with(labels)
    own = (users[labels] == 1) & (sizes > 1) & (numbers < 0) & (len(chosen) > 1)
    return Signs(
        twice=repeat_share(person, card),
        no_sort=_mean((largest == filled) | (largest == 1), filled > 0) if filled.any() else 1.0,
        rare=float((np.bincount(draft.card) == 1).mean()) if is_list and m > 1 else 0.0,
        unrecorded=1 - placed / piles.size,
        tiny=float(m <= 2 or n <= 3),
        once_each=min(1, beyond_chance(person, card) / _BEYOND_CHANCE) if is_list else 0.0,
        agreement=agreement(evenly(piles.T, SAMPLE * 2 // 3).T),
        lopsided=max(0, max(lumped, alone) - HALF) / HALF,
        own_labels=own.sum() / placed if draft.pile is None else 0.0,
        skipping=skipping,
        in_order=in_order,
        names=_like_people(draft.people) - _like_people(draft.cards),
    )


def beyond_chance(person: Array, card: Array) -> float:
    """How much less often a card comes twice in a sort than it would in shuffled columns."""

    def pairs(values: Array) -> float:
        counts = np.bincount(values).astype(float)
        return float(counts @ (counts - 1))

    expected = pairs(card) * pairs(person) / max(1, len(card) * (len(card) - 1))
    slots = np.sort(person.astype(np.int64) * (int(card.max(initial=0)) + 1) + card)
    seen = pairs(np.cumsum(np.diff(slots, prepend=-1) != 0))
    return max(0.0, expected - seen / HALF**2)


def _mean(values: Array, where: Array) -> float:
    return float(values[where].mean()) if where.any() else 0.0


def _like_people(names: list[str]) -> float:
    """People are numbered a little more often than cards are."""
    stems = set(map(stem, names[: SAMPLE // 3]))
    numbered = HALF**2 if stems == {"0"} else 1 / 3 if len(stems) == 1 < len(names) else 0
    return looks_like_people(names) or numbered


def _numbering(numbers: Array, filled: Array) -> tuple[float, float]:
    """One person's pile numbers leave no gaps, and often first appear in order."""
    coded = (numbers >= 0).sum(axis=1) > np.maximum(1, HALF * filled)
    if not coded.any():
        return 0.0, 0.0
    numbers = numbers[coded]
    numbers = np.where(numbers < 99, numbers, -1)  # higher ones are IDs, or codes for gaps
    start = 0 if (numbers == 0).any(axis=1).mean() > HALF else 1
    steps = np.diff(np.maximum(np.sort(numbers, axis=1), start - 1), axis=1, prepend=start - 1)
    highest = np.maximum.accumulate(np.maximum(numbers, start - 1), axis=1)
    in_order = (np.diff(highest, axis=1, prepend=start - 1) <= 1).all(axis=1)
    in_order &= highest[:, -1] > start + 1  # two piles are in order half the time
    doubt = len(filled) + 1  # so that a few sorts count for less
    skips = (steps > 1).any(axis=1) & ((steps > 0).sum(axis=1) > 1)
    return skips.sum() / doubt, (in_order.sum() / doubt) ** 2


def pair_profiles(piles: Array) -> Array:
    """A row for each sort, such that the product of two is their correlation."""
    first, second = np.nonzero(np.tri(piles.shape[1], k=-1, dtype=bool))
    a, b = piles[:, first], piles[:, second]
    known = (a != 0) & (b != 0)
    together = ((a == b) & known).astype(np.float32)
    together -= known * (together.sum(1) / np.maximum(known.sum(1), 1)).astype(np.float32)[:, None]
    size = np.linalg.norm(together, axis=1)
    return np.asarray(together / np.where(size, size, 1)[:, None])


def agreement(piles: Array) -> float:
    """People agree on which cards go together."""
    unit = (profiles := pair_profiles(piles))[profiles.any(axis=1)]
    if len(unit) < 2:
        return 0.0
    pairs = len(unit) * (len(unit) - 1)
    mean = (np.square(unit.sum(axis=0)).sum() - len(unit)) / pairs
    return float(np.clip(mean - np.sqrt(2 / (pairs * unit.shape[1])), 0, HALF))
