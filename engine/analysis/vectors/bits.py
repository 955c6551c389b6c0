"""Vectors packed into rows of 64-bit words, so that any number of participants fits."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from engine.model.piles import Array

BLOCK_BITS = 2_000_000


def word_count(m: int) -> int:
    return -(-m // 64)


def pack(bits: ArrayLike) -> Array:
    """Booleans to words, along the last axis. The first participant is the top bit."""
    bits = np.asarray(bits, bool)
    padded = np.zeros((*bits.shape[:-1], 64 * word_count(bits.shape[-1])), bool)
    padded[..., : bits.shape[-1]] = bits
    words = np.packbits(padded).view(">u8").astype(np.uint64)
    return words.reshape(*bits.shape[:-1], padded.shape[-1] // 64)


def unpack(words: Array, m: int) -> Array:
    return np.unpackbits(words.astype(">u8", order="C").view(np.uint8), -1, m).view(bool)


def ones_in(words: Array) -> Array:
    return np.bitwise_count(words).sum(axis=-1, dtype=np.int64)


def blocks(rows: int, m: int) -> Iterator[slice]:
    """Runs of rows that are small enough to unpack."""
    step = max(1, BLOCK_BITS // m)
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def merge_equal(words: Array) -> tuple[Array, Array]:
    """An order that brings equal rows together, and where in it each run of them starts."""
    # Sorting one word per row is several times quicker than sorting whole rows.
    digest = words[:, 0].copy() if words.shape[1] > 1 else words[:, 0]
    for column in words.T[1:]:
        digest ^= digest >> np.uint64(31)
        digest *= np.uint64(0x9E3779B97F4A7C15)
        digest ^= digest >> np.uint64(29)
        digest += column
    order = np.argsort(digest)
    starts = _run_starts(words[order])
    # Two rows may share a digest.
    if words.shape[1] > 1 and len(starts) > len(_run_starts(digest[order, None])):
        order = np.lexsort(words.T)
        starts = _run_starts(words[order])
    return order, starts


def _run_starts(rows: Array) -> Array:
    new = np.zeros(len(rows), bool)
    new[:1] = True
    for column in rows.T:
        new[1:] |= column[1:] != column[:-1]
    return np.flatnonzero(new)


def id_words(words: Array, m: int) -> Array:
    """Each vector or its inverse, whichever is the smaller number."""
    return np.where(words[:, :1] >> np.uint64(63), words ^ pack(np.ones(m, bool)), words)


def bit_text(bits: Array) -> str:
    return (np.asarray(bits, np.uint8) + ord("0")).tobytes().decode()


def vector_id(bits: Array) -> int | None:
    """The smaller of the vector's value and its inverse's. A constant vector has none."""
    return int(bit_text(bits != bits[0]), 2) or None
