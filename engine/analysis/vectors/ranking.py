"""The candidate splits among the vectors, ranked by support."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.analysis.pairs import who_joined
from engine.analysis.vectors.bits import bit_text, id_words, pack, unpack, vector_id
from engine.analysis.vectors.pair_vectors import Vectors, cards_of_pairs, find_vectors
from engine.analysis.vectors.support import Contingency, Pool, find_pool
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage
from engine.model.settings import Options
from engine.model.split import Split
from engine.model.tables import Table, make_table
from engine.model.text import quoted


@dataclass(frozen=True)
class VectorOptions(Options):
    key: ClassVar[str] = "vectors"
    pool: str = "observed"
    smallest_class: int = 0  # 0 asks for the most nearly balanced vectors


@dataclass(frozen=True, eq=False)
class Ranking:
    """Best first, ties by ID."""

    vectors: Vectors
    pool: Pool
    rows: Array  # into `vectors`
    support: Array
    words: Array  # the candidates themselves
    id_order: Array  # each candidate's place if they were sorted by ID

    @property
    def cards(self) -> tuple[str, ...]:
        return self.vectors.cards

    def __len__(self) -> int:
        return len(self.rows)

    def bits(self, place: int) -> Array:
        return unpack(self.words[place], self.vectors.m)

    def name(self, place: int) -> str:
        if place == 0:
            return "Max"
        return "Min" if place == len(self) - 1 else f"Vector of rank {place + 1:,}"

    def split(self, place: int, participants: tuple[str, ...]) -> Split:
        return Split.from_bits(self.name(place), self.bits(place), participants)

    def extremes(self) -> tuple[Table, Contingency]:
        """The paper's Table 4: Max and Min, and how they cross."""
        table = self.table(np.array([0, len(self) - 1]))[
            ["ID", "bits", "together", "apart", "support"]
        ]
        table.insert(0, "vector", ["Max", "Min"])
        return table, Contingency.of(self.bits(0), self.bits(-1))

    def place_of(self, bits: Array) -> int | None:
        found = np.flatnonzero((self.words == pack(bits)).all(axis=1))
        return int(found[0]) if len(found) else None

    @property
    def notes(self) -> list[str]:
        vectors = self.vectors
        notes = [vectors.refusal] if vectors.refusal else []
        if not len(self):
            notes.append(
                "No listed vector divides the participants, so there is nothing to rank. "
                "Use the search of all splits, which works without them."
            )
        elif not vectors.balanced_count:
            notes.append(
                "No vector is balanced. The most nearly balanced ones divide the participants "
                f"{vectors.best_balance} to {vectors.m - vectors.best_balance}."
            )
        if len(self) > 1 and (tied := int((self.support > self.support[0] - 1e-12).sum())) > 1:
            notes.append(f"{tied:,} vectors tie for the most support. Max has the lowest ID.")
        return notes

    def table(self, places: Array | slice = slice(None), text: bool = True) -> Table:
        """Without `text`, ID and bits hold sort keys: a long list is spelt out only as it shows."""
        rows, vectors = self.rows[places], self.vectors
        bits = unpack(self.words[places], vectors.m) if text else ()
        return make_table(
            {
                "rank": np.arange(1, len(self) + 1)[places],
                "ID": [str(vector_id(row)) for row in bits] if text else self.id_order[places],
                "bits": [bit_text(row) for row in bits] if text else self.words[places, 0],
                "together": vectors.m - vectors.ones[rows],
                "apart": vectors.ones[rows],
                "support": self.support[places],
                "pairs": vectors.pair_counts[rows],
                "completed only": ~vectors.recorded[rows],
            }
        )

    def sentence(self, piles: Piles) -> str:
        """Empty without a candidate."""
        if not len(self):
            return ""
        top = self.table_with_pairs(slice(1)).iloc[0]
        together, apart, unrecorded = map(len, who_joined(piles, top["card"], top["with"]))
        guessed = f", and for {unrecorded:,} more it is filled in" if unrecorded else ""
        ones = self.vectors.ones[self.rows]
        least = int(np.minimum(ones, self.vectors.m - ones).min())
        return (
            f"Of the pairs with at least {least:,} on each side, the best supported is "
            f"{quoted(top['card'])} and {quoted(top['with'])}: "
            f"{together:,} put them together and {apart:,} apart{guessed} (support "
            f"{self.support[0]:.3f}). Any sorts have a best pair, so it is no evidence of groups."
        )

    def table_with_pairs(self, places: Array | slice = slice(None), text: bool = True) -> Table:
        """Each row starts with one of the vector's pairs."""
        table, cards = self.table(places, text), np.array(self.cards, object)
        pair = cards_of_pairs(self.vectors.examples[self.rows[places]], len(cards))
        for place, (name, rows) in enumerate(zip(("card", "with"), pair, strict=True)):
            table.insert(place, name, cards[rows] if text else rows)
        return table


@remembered
def rank_vectors(
    piles: Piles, options: VectorOptions = VectorOptions(), *, progress: Progress = no_progress
) -> Ranking:
    """The pair vectors that divide the participants, best supported first."""
    vectors = find_vectors(piles, progress=stage(progress, 0, 0.6))
    pool = find_pool(piles, options.pool, progress=stage(progress, 0.6, 0.8))
    return rank(vectors, pool, options.smallest_class, stage(progress, 0.8, 1))


def rank(
    vectors: Vectors,
    pool: Pool,
    smallest_class: int = 0,
    progress: Progress = no_progress,
) -> Ranking:
    wanted = min(vectors.best_balance, smallest_class or vectors.m)
    rows = np.flatnonzero(vectors.smaller_class >= max(1, wanted))
    words = vectors.words[rows]
    by_id = np.lexsort([words[:, 0], *id_words(words, vectors.m).T[::-1]])
    support = pool.support(words[by_id], progress)
    order = np.argsort(-support, kind="stable")
    return Ranking(vectors, pool, rows[by_id[order]], support[order], words[by_id[order]], order)


def places_with(piles: Piles, ranking: Ranking, card: str, other: str | None = None) -> Array:
    """The candidates that one pair, or any pair with `card` in it, belongs to."""
    row = piles.row[card]
    others = [piles.row[other]] if other else np.delete(np.arange(piles.n), row)
    unknown = pack(~(piles.recorded[others] & piles.recorded[row]))
    apart = pack(piles.codes[others] != piles.codes[row]) & ~unknown
    words, found = ranking.words, np.zeros(len(ranking), bool)
    whole_row = f"V{words.itemsize * words.shape[1]}"
    for gaps in np.unique(unknown, axis=0):
        if not (gaps.any() and ranking.vectors.refusal):
            known = apart[(unknown == gaps).all(axis=1)]
            # The first word rules out nearly all, and is far quicker to compare.
            close = np.flatnonzero(np.isin(words[:, 0] & ~gaps[0], known[:, 0]))
            fits = np.isin((words[close] & ~gaps).view(whole_row), known.view(whole_row))
            found[close] |= fits[:, 0]
    return np.flatnonzero(found)
