"""Drawing, dividing and shuffling by person: one person's sorts always go together."""

from dataclasses import replace

import numpy as np

from engine.model.piles import Array, Piles


def bootstrap(piles: Piles, count: int, random: np.random.Generator) -> Array:
    """Resamples by sorts: how many times each sort's person is drawn."""
    people = piles.people
    return random.multinomial(people, np.full(people, 1 / people), count)[:, piles.persons]


def deal_folds(
    piles: Piles, count: int, random: np.random.Generator, strata: Array | None = None
) -> Array:
    """Each sort's fold. `strata`, a number for each sort, are spread evenly over the folds."""
    order = [random.random(piles.people)]
    if strata is not None:
        order.append(np.bincount(piles.persons, strata) / np.bincount(piles.persons))
    folds = np.empty(piles.people, int)
    folds[np.lexsort(order)] = np.arange(piles.people) % count
    return folds[piles.persons]


def people_among(piles: Piles, sorts: Array) -> Array:
    """How many people the sorts of a mask, or of each row of masks, belong to."""
    if piles.people == piles.m:
        return sorts.sum(axis=-1)
    order = np.argsort(piles.persons, kind="stable")
    starts = np.searchsorted(piles.persons[order], np.arange(piles.people))
    return np.logical_or.reduceat(sorts[..., order], starts, axis=-1).sum(axis=-1)


def sum_by_person(piles: Piles, by_sort: Array) -> Array:
    """Along the first axis."""
    sums = np.zeros((piles.people, *by_sort.shape[1:]))
    np.add.at(sums, piles.persons, by_sort)
    return sums


class Shuffler:
    """Deals each person's recorded cards again into the same piles.

    A person's sorts get one shuffle, so they agree with each other as much as they did.
    """

    def __init__(self, piles: Piles) -> None:
        self._piles = piles
        # Cards change places only with those that the person recorded in the very same sorts.
        pools = np.zeros((piles.people, piles.n), np.int64)
        for person, recorded in zip(piles.persons, piles.recorded.T, strict=True):
            pools[person] = np.unique(2 * pools[person] + recorded, return_inverse=True)[1]
        self._pools, self._slots = pools, np.argsort(pools, kind="stable")

    def codes(self, random: np.random.Generator) -> Array:
        dealt = np.argsort(self._pools + random.random(self._pools.shape))
        sources = np.empty_like(dealt)
        np.put_along_axis(sources, dealt, self._slots, axis=1)
        return np.take_along_axis(self._piles.codes, sources[self._piles.persons].T, axis=0)

    def piles(self, random: np.random.Generator) -> Piles:
        return replace(self._piles, codes=self.codes(random), memory={})
