"""Piles as indicator columns, which turns counting into matrix products."""

from collections.abc import Iterator

import numpy as np

from engine.model.piles import Array, Piles

BLOCK_CELLS = 4_000_000


def pile_numbers(piles: Piles) -> Array:
    """Like `piles.codes`, but numbering all participants' piles in one run."""
    first = np.cumsum(piles.pile_counts) - piles.pile_counts
    return np.where(piles.recorded, piles.codes + first, -1)


def pile_owners(piles: Piles) -> Array:
    """Each pile's participant, in the order of `pile_numbers`."""
    return np.repeat(np.arange(piles.m), piles.pile_counts)


def pile_sizes(piles: Piles) -> Array:
    return np.bincount(pile_numbers(piles)[piles.recorded], minlength=piles.pile_counts.sum())


def together_share(codes: Array) -> Array:
    """For each participant, the share of their recorded pairs that they put together."""
    width, m = int(codes.max(initial=0)) + 2, codes.shape[1]
    cells = (codes + 1 + width * np.arange(m)).ravel()
    sizes = np.bincount(cells, minlength=width * m).reshape(m, width)[:, 1:]
    cards = sizes.sum(axis=1)
    return (sizes * (sizes - 1)).sum(axis=1) / np.maximum(cards * (cards - 1), 1)


def own_order(piles: Piles) -> Array:
    """The cards' rows in an order that the deck's has no part in, for whatever must break ties."""
    sizes = np.append(pile_sizes(piles), 0)[pile_numbers(piles)]
    return np.lexsort([np.array(piles.ids), (sizes**2).sum(axis=1), sizes.sum(axis=1)])


def indicator_blocks(piles: Piles) -> Iterator[tuple[slice, Array]]:
    """The piles-by-cards matrix of booleans, in blocks of bounded size: (which piles, block)."""
    owners = pile_owners(piles)
    codes = (np.arange(len(owners)) - np.searchsorted(owners, owners)).astype(np.int16)
    sorts = np.ascontiguousarray(piles.codes.T)
    step = max(1, BLOCK_CELLS // max(1, piles.n))
    for start in range(0, len(owners), step):
        part = slice(start, min(start + step, len(owners)))
        yield part, sorts[owners[part]] == codes[part, None]
