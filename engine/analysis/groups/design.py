"""Who is compared with whom, and which exchanges chance could have made."""

from dataclasses import dataclass

import numpy as np

from engine.model import values
from engine.model.errors import NotEnoughData
from engine.model.piles import Array, Piles
from engine.model.text import counted, listed

SMALLEST_GROUP, MOST_GROUPS = 3, 12


@dataclass(frozen=True, eq=False)
class Design:
    """A unit is one person's sorts in one group, which count together as one."""

    names: list[str]  # of the groups; a number has two, its lower and its upper half
    pooling: Array  # sorts by units, each column summing to 1
    groups: Array  # by unit
    persons: Array  # by unit
    numbers: Array | None  # by unit
    paired: bool
    notes: list[str]

    @property
    def members(self) -> Array:
        """Sorts by groups."""
        return self.pooling @ (self.groups[:, None] == np.arange(len(self.names))) > 0

    @property
    def sizes(self) -> Array:
        return np.bincount(self.groups)

    def pooled(self, by_sorts: Array) -> Array:
        """Units by units, from sorts by sorts."""
        if self.pooling.max(axis=0).min() == 1:  # each unit is one sort
            sorts = self.pooling.argmax(axis=0)
            return by_sorts[sorts][:, sorts]
        return self.pooling.T @ by_sorts @ self.pooling

    def contrasts(self, count: int, seed: int, strata: Array | None = None) -> Array:
        """The real contrasts and then permuted ones: 1 + count, by contrasts, by units.

        People change places only within `strata`, and conditions only within a person.
        """
        if self.paired or strata is None:
            strata = self.persons if self.paired else np.zeros_like(self.persons)
        if self.numbers is not None:
            x = values.ranks(self.numbers)[None]
        else:
            x = (self.groups == np.arange(len(self.names))[:, None]) / np.sqrt(self.sizes)[:, None]
            x = x[:1] if len(x) == 2 else x  # the second says the same
        places = np.unique(strata, return_inverse=True)[1]
        x = x - (np.array([np.bincount(places, row) for row in x]) / np.bincount(places))[:, places]
        keys = strata + np.random.default_rng(seed).random((count, len(strata)))
        sources = np.tile(np.arange(len(strata)), (count + 1, 1))
        sources[1:, np.argsort(strata, kind="stable")] = np.argsort(keys, axis=1)
        return np.ascontiguousarray(x[:, sources].swapaxes(0, 1))


def design_for(piles: Piles, by: str, texts: values.Texts, read_as: str = "") -> Design:
    """`read_as` is "groups", "number", or empty to go by the values."""
    piles.require(cards=3)
    numbers, (codes, names) = values.as_numbers(texts), values.as_kinds(texts)
    if read_as != "groups" and (words := values.words_among_numbers(texts)):
        raise NotEnoughData(
            f"“{by}” holds numbers, but also {listed(words)}. Mend or clear that on Study."
        )
    if len(names) == 1:  # one group was named
        numbers, codes, names = None, (codes < 0) * 1, [*names, "the rest"]
    if numbers is not None:
        distinct = np.unique(numbers[~np.isnan(numbers)])
        codes = np.where(np.isnan(numbers), -1, np.searchsorted(distinct, numbers))
        names = [texts[int(np.argmax(codes == k))].strip() for k in range(len(distinct))]
    notes = _left_out(piles, codes < 0, f"with no value for {by}")
    sizes = _people_by_group(piles, codes, len(names))
    is_number = numbers is not None and len(names) > 2
    is_number &= len(names) > values.MOST_NUMBERED_KINDS or bool((sizes < SMALLEST_GROUP).any())
    if read_as:
        is_number = numbers is not None and len(names) > 2 and read_as == "number"
    if not is_number:
        small = np.append(sizes < SMALLEST_GROUP, False)[codes]
        notes += _left_out(piles, small, f"in groups of fewer than {SMALLEST_GROUP} people")
        codes = np.where(small, -1, codes)
    groups_each = np.bincount(_units(piles, codes)[0], minlength=piles.people)
    paired = 2 * (groups_each > 1).sum() >= max(1, (groups_each > 0).sum())
    odd = ((groups_each > 1) != paired)[piles.persons] & (codes >= 0)
    why = "by people with no sort to pair it with" if paired else "by people in several groups"
    notes += _left_out(piles, odd, why)
    codes = np.where(odd, -1, codes)
    persons, unit_codes = _units(piles, codes)
    used, groups = np.unique(unit_codes, return_inverse=True)
    if len(used) < 2 or len(persons) < 2 * SMALLEST_GROUP:
        raise NotEnoughData(
            f"“{by}” does not give two groups of at least {SMALLEST_GROUP} people to compare."
        )
    if not is_number and len(used) > MOST_GROUPS:
        raise NotEnoughData(
            f"“{by}” has {len(used):,} values. Up to {MOST_GROUPS} can be compared."
        )
    inside = (piles.persons[:, None] == persons) & (codes[:, None] == unit_codes)
    names, unit_numbers = [names[code] for code in used], None
    if is_number:
        unit_numbers = distinct[unit_codes]
        below = np.cumsum(np.bincount(groups))[:-1]
        last = int(np.abs(2 * below - len(groups)).argmin())
        groups, names = (groups > last) * 1, [f"up to {names[last]}", f"from {names[last + 1]}"]
    pooling = inside / inside.sum(axis=0)
    return Design(names, pooling, groups, persons, unit_numbers, bool(paired), notes)


def _units(piles: Piles, codes: Array) -> Array:
    """Two rows: each unit's person, and its code."""
    return np.unique(np.array([piles.persons, codes])[:, codes >= 0], axis=1)


def _people_by_group(piles: Piles, codes: Array, count: int) -> Array:
    return np.bincount(_units(piles, codes)[1], minlength=count)


def _left_out(piles: Piles, sorts: Array, why: str) -> list[str]:
    names = [piles.participants[column] for column in np.flatnonzero(sorts)]
    return (
        [f"Not compared: {counted(len(names), 'sort')} {why} ({listed(names, 4)})."]
        if names
        else []
    )
