"""Pair vectors (Hepting and Almestadi): one bit per participant, 1 where they split the pair."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.analysis.vectors.bits import (
    blocks,
    id_words,
    merge_equal,
    ones_in,
    pack,
    unpack,
    word_count,
)
from engine.model.errors import TooLarge
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage
from engine.model.tables import Table, make_table
from engine.model.text import counted, listed

MAX_COMPLETIONS = 5_000_000
# Both keep the arrays of words to what a laptop holds.
MAX_COMPLETION_WORDS = 30_000_000
MAX_PAIR_WORDS = 16_000_000
BLOCK_WORDS, RANGES = 500_000, 16


@dataclass(frozen=True, eq=False)
class Ratings:
    """Vectors as they were recorded. An unknown is 1 in `unknown` and 0 in `apart`."""

    apart: Array
    unknown: Array


@dataclass(frozen=True, eq=False)
class Vectors:
    cards: tuple[str, ...]
    m: int
    observed: Ratings  # the distinct vectors before completion
    words: Array  # the distinct vectors after it; only the fully recorded, if it was refused
    pair_counts: Array
    examples: Array  # one of each vector's pairs, with the fewest unknowns: see `cards_of_pairs`
    recorded: Array  # False for a vector that exists only through completion
    refusal: str  # why no completions were made, if so

    @cached_property
    def ones(self) -> Array:
        return ones_in(self.words)

    @cached_property
    def smaller_class(self) -> Array:
        return np.minimum(self.ones, self.m - self.ones)

    @property
    def balanced_count(self) -> int:
        return int((self.smaller_class == self.m // 2).sum())

    @cached_property
    def with_inverse(self) -> int:
        """How many vectors have their inverse among the others."""
        words = self.words[np.isin(self.m - self.ones, self.ones)]
        distinct = len(merge_equal(id_words(words, self.m))[1]) if len(words) else 0
        return 2 * (len(words) - distinct)

    @property
    def sentence(self) -> str:
        kind = "fully recorded vector" if self.refusal else "distinct vector"
        return (
            f"The pairs give {counted(len(self.words), kind)}: "
            f"{self.balanced_count:,} balanced, and {self.with_inverse:,} whose inverse is also "
            "present."
        )

    @property
    def best_balance(self) -> int:
        """The smaller class of the most nearly balanced vector."""
        return int(self.smaller_class.max(initial=0))


def rate_pairs(piles: Piles, progress: Progress = no_progress) -> Iterator[tuple[int, Ratings]]:
    """Every pair's vector, in the order of `np.triu_indices(n, 1)`.

    They come in blocks, to spare the memory, each with its first pair's position.
    """
    piles.require(participants=2)
    n, width = piles.n, word_count(piles.m)
    count = n * (n - 1) // 2
    if count * width > MAX_PAIR_WORDS:
        raise TooLarge(
            f"{count:,} pairs by {piles.m:,} participants are too many vectors for a laptop: "
            f"with this many participants the limit is {MAX_PAIR_WORDS // width:,} pairs. "
            "Leave out some cards or participants. The other analyses still work."
        )
    codes = np.pad(piles.codes, ((0, 0), (0, 64 * width - piles.m)))
    missing = pack(~piles.recorded)
    step, start = max(1, BLOCK_WORDS // (n * width)), 0
    for first in range(0, n - 1, step):
        cards = range(first, min(first + step, n - 1))
        differing = np.concatenate([np.packbits(codes[c + 1 :] != codes[c]) for c in cards])
        unknown = np.concatenate([missing[card + 1 :] | missing[card] for card in cards])
        yield start, Ratings(differing.view(">u8").reshape(-1, width) & ~unknown, unknown)
        progress((start := start + len(unknown)) / count)


@remembered
def observed_vectors(
    piles: Piles, *, progress: Progress = no_progress
) -> tuple[Ratings, Array, Array]:
    """The distinct vectors before completion, how many pairs each has, and its first pair."""
    is_whole, half = piles.recorded.all(), np.uint64(32)
    parts = []
    for start, pairs in rate_pairs(piles, stage(progress, 0, 0.8)):
        if is_whole or piles.m <= 32:
            keys = pairs.apart | pairs.unknown >> half
        else:
            keys = np.hstack([pairs.apart, pairs.unknown])
        places = np.arange(start, start + len(keys), dtype=np.int32)
        parts.append(_distinct(keys, np.ones_like(places), places))
    keys, counts, first = _merged(parts)
    progress(1)
    if is_whole:
        return Ratings(keys, np.broadcast_to(np.uint64(0), keys.shape)), counts, first
    if piles.m <= 32:
        unknown = keys << half
        keys &= ~np.uint64(2**32 - 1)
        return Ratings(keys, unknown), counts, first
    return Ratings(*map(np.ascontiguousarray, np.hsplit(keys, 2))), counts, first


def _merged(parts: list[tuple[Array, Array, Array]]) -> tuple[Array, Array, Array]:
    """Empties `parts`. Keys of one word are in order, so a range of them can go at a time."""
    sample = parts[0][0][:, 0]
    bounds = sample[:: len(sample) // RANGES + 1][1:] if parts[0][0].shape[1] == 1 else sample[:0]
    cuts = [[0, *np.searchsorted(keys[:, 0], bounds), None] for keys, _, _ in parts]
    ranges = []
    for n in range(len(bounds) + 1):
        own = (
            [each[c[n] : c[n + 1]] for each in part] for part, c in zip(parts, cuts, strict=True)
        )
        ranges.append(_distinct(*map(np.concatenate, zip(*own, strict=True))))
    parts.clear()
    keys, counts, first = map(np.concatenate, zip(*ranges, strict=True))
    return keys, counts, first


def _distinct(keys: Array, counts: Array, places: Array) -> tuple[Array, Array, Array]:
    """Each row once, with its total count and its first place."""
    order, starts = merge_equal(keys)
    totals = np.add.reduceat(counts[order], starts, dtype=np.int32)
    return keys[order[starts]], totals, np.minimum.reduceat(places[order], starts)


@remembered
def find_vectors(piles: Piles, *, progress: Progress = no_progress) -> Vectors:
    observed, pair_counts, first = observed_vectors(piles, progress=stage(progress, 0, 0.5))
    unknowns = ones_in(observed.unknown)
    whole = unknowns == 0
    limit = min(MAX_COMPLETIONS, MAX_COMPLETION_WORDS // word_count(piles.m))
    with_gaps = np.bincount(unknowns)[1:]  # by their number, from 1
    too_many = with_gaps @ np.exp2(np.arange(1, len(with_gaps) + 1).clip(max=64)) > limit
    if too_many or whole.all():
        refusal = _refusal(piles, limit) if too_many else ""
        kept = slice(None) if whole.all() else whole
        words = observed.apart[kept]
        return Vectors(
            piles.cards,
            piles.m,
            observed,
            words,
            pair_counts[kept],
            first[kept],
            np.ones(whole.sum(), bool),
            refusal,
        )

    words, sources = _complete(observed, unknowns, piles.m)
    progress(0.7)
    order, starts = merge_equal(words)
    progress(0.9)
    sources, pairs, words = sources[order], int(pair_counts.sum()), words[order[starts]]
    del order
    return Vectors(
        piles.cards,
        piles.m,
        observed,
        words,
        np.add.reduceat(pair_counts[sources], starts),
        np.minimum.reduceat((unknowns * pairs + first)[sources], starts) % pairs,
        np.logical_or.reduceat(whole[sources], starts),
        "",
    )


def pairs_of(piles: Piles, bits: Array) -> tuple[Array, Array, Array]:
    """A vector's pairs, recorded ones first: both cards' rows, and how many bits were guessed."""
    wanted, places, guesses = pack(bits), [], []
    for start, pairs in rate_pairs(piles):
        fits = np.ones(len(pairs.apart), bool)
        for word, apart, unknown in zip(wanted, pairs.apart.T, pairs.unknown.T, strict=True):
            fits &= (apart | unknown) == (word | unknown)
        places.append(start + np.flatnonzero(fits))
        guesses.append(ones_in(pairs.unknown[fits]))
    found, guessed = np.concatenate(places), np.concatenate(guesses)
    order = np.argsort(guessed, kind="stable")
    return *cards_of_pairs(found[order], piles.n), guessed[order]


def pairs_table(piles: Piles, bits: Array) -> Table:
    """The pairs that a vector's count in `find_vectors` stands for."""
    first, second, guessed = pairs_of(piles, bits)
    kept = guessed == 0 if find_vectors(piles).refusal else slice(None)
    cards = np.array(piles.cards, object)
    columns = {"card": cards[first[kept]], "with": cards[second[kept]]}
    return make_table(columns | ({"guessed bits": guessed[kept]} if guessed[kept].any() else {}))


def cards_of_pairs(pairs: Array, n: int) -> tuple[Array, Array]:
    """Both cards' rows, for positions in `rate_pairs`."""
    starts = np.concatenate([[0], np.cumsum(np.arange(n - 1, 0, -1))])
    first = np.searchsorted(starts, pairs, side="right") - 1
    return first, pairs - starts[first] + first + 1


def _complete(observed: Ratings, unknowns: Array, m: int) -> tuple[Array, Array]:
    """All completions, and the observed vector that each comes from."""
    single_bits = pack(np.eye(m, dtype=bool))
    made, sources = [], []
    for k in np.unique(unknowns).tolist():
        group = np.flatnonzero(unknowns == k)
        for part in blocks(len(group), m):
            rows = group[part]
            words = observed.apart[rows, None]
            if k:
                places = np.nonzero(unpack(observed.unknown[rows], m))[1].reshape(-1, k)
                for place in places.T:
                    words = np.concatenate([words, words | single_bits[place, None]], axis=1)
            made.append(words.reshape(-1, words.shape[-1]))
            sources.append(np.repeat(rows.astype(np.int32), 2**k))
    return np.concatenate(made), np.concatenate(sources)


def _refusal(piles: Piles, limit: int) -> str:
    def worst(names: tuple[str, ...], gaps: Array) -> str:
        order = np.argsort(-gaps, kind="stable")
        return listed([f"{names[i]} ({gaps[i]})" for i in order if gaps[i]], most=4)

    missing = ~piles.recorded
    return (
        f"Filling in the unrecorded cards would make over {limit:,} vectors, so only fully "
        f"recorded vectors are listed. Most often unrecorded: cards "
        f"{worst(piles.cards, missing.sum(1))}; participants "
        f"{worst(piles.participants, missing.sum(0))}."
    )
