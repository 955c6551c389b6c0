"""The best and the worst of all splits of the participants, and how support is distributed."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from engine.analysis.search.exact import Leaders, all_forms
from engine.analysis.search.local import best_found
from engine.analysis.search.space import Found, Space
from engine.analysis.vectors.bits import bit_text, blocks, id_words, pack, vector_id
from engine.analysis.vectors.pair_vectors import Vectors, find_vectors
from engine.analysis.vectors.pile_count import follows_pile_count
from engine.analysis.vectors.support import Pool, dmax, find_pool
from engine.model.errors import TooLarge
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage
from engine.model.settings import DEFAULT_SEED, Options
from engine.model.split import Split
from engine.model.tables import Table, make_table

MAX_EXACT, MAX_QUICKLY_EXACT = 32, 22  # participants
MAX_LISTED_BITS = 5_000_000  # splits times participants
FINE_BINS = 2**14  # between a support of 0 and of 1
SAMPLE = 10_000
STEADY = 0.9  # the next best splits must each move somebody, so few keep their side in all
TURNED = "The list has its classes the other way round, since it starts every split with class 0."
NO_EVIDENCE = "Any sorts have a best split, shuffled ones too, so this is no evidence of groups."


@dataclass(frozen=True)
class SearchOptions(Options):
    key: ClassVar[str] = "search"
    top: int = 20
    fewest: int = 1  # the range of the smaller class's size
    most: int | None = None
    seed: int = DEFAULT_SEED

    def fitted(self, m: int) -> "SearchOptions":
        """With class sizes that `m` participants can have."""
        fewest = max(1, min(self.fewest, m // 2))
        most = max(fewest, self.most or m)
        return replace(self, fewest=fewest, most=most if most < m // 2 else None)


@dataclass(frozen=True, eq=False)
class Survey:
    pool: Pool
    space: Space
    best: Found
    worst: Found
    counts: Array  # of splits in each fine bin of support
    sample: Array | None  # the forms of random splits, where not all were scored

    @property
    def exact(self) -> bool:
        return self.sample is None

    @property
    def heading(self) -> str:
        return self.heading_for("best")

    def heading_for(self, end: str) -> str:
        if self.exact:
            return f"The {end} of all {self.space.count:,} splits"
        digits = str(self.space.count)
        count = f"{digits[0]}.{digits[1]} × 10^{len(digits) - 1}"
        return f"The {end} found among {count if len(digits) > 15 else f'{int(digits):,}'} splits"

    def histogram(self, bars: int = 80) -> tuple[Array, Array]:
        """Edges of support, and the share of splits between each two."""
        used = np.flatnonzero(self.counts)
        span = max(bars, used[-1] + 1 - used[0])
        width = -(-span // bars)
        starts = used[0] + np.arange(0, span, width)
        shares = np.bincount((used - used[0]) // width, self.counts[used], len(starts))
        return np.r_[starts, starts[-1] + width] / FINE_BINS, shares / shares.sum()

    def table(self) -> Table:
        edges, shares = self.histogram()
        return make_table({"support from": edges[:-1], "to": edges[1:], "share of splits": shares})

    def support(self, bits: Array) -> float:
        return float(self.pool.support(pack(bits[None]))[0])

    def standing(self, bits: Array, *, progress: Progress = no_progress) -> "Standing":
        """Where any split falls among those that were searched."""
        form = self.space.forms(bits[None])[0]
        if self.sample is not None:
            return Standing(self.support(bits), int((self.sample > form).sum()), SAMPLE, False)
        if form >= self.best.forms[-1]:
            better = int(np.count_nonzero(self.best.forms > form))
        else:
            better = sum(
                int(np.count_nonzero(f > form)) for f, *_ in all_forms(self.space, progress)
            )
        return Standing(self.support(bits), better, self.space.count, True)


@dataclass(frozen=True)
class Standing:
    support: float
    better: int  # how many splits have more support
    among: int
    exact: bool  # if not, `among` counts a random sample

    @property
    def sentence(self) -> str:
        share = f" ({self.better / self.among:.1%})" if self.better * 1000 >= self.among else ""
        count = f"{self.better:,}" if self.better else "none"
        among = f"the {self.among:,}" if self.exact else f"{self.among:,} random"
        verb = "have" if self.better > 1 else "has"
        return f"Support {self.support:.4f}: {count} of {among} splits{share} {verb} more."


@dataclass(frozen=True, eq=False)
class SplitList:
    """The best first or the worst first, ties by ID."""

    name: str
    piles: Piles
    bits: Array
    support: Array
    vector: Array  # "observed", "by completion" or ""

    def __len__(self) -> int:
        return len(self.bits)

    def split(self, place: int) -> Split:
        return Split.from_bits(
            f"{self.name} {place + 1}", self.bits[place], self.piles.participants
        )

    def place_of(self, bits: Array) -> int | None:
        found = np.flatnonzero((self.bits == (bits != bits[0])).all(axis=1))
        return int(found[0]) if len(found) else None

    def facing(self, bits: Array) -> "SplitList":
        """With the classes numbered as in another split, as far as they match."""
        return replace(self, bits=~self.bits) if (self.bits[0] != bits).mean() > 0.5 else self

    def table(self) -> Table:
        links = [follows_pile_count(self.piles, bits).correlation for bits in self.bits]
        return make_table(
            {
                "rank": np.arange(1, len(self) + 1),
                "ID": [str(vector_id(bits)) for bits in self.bits],
                "bits": [bit_text(bits) for bits in self.bits],
                "class 0": (~self.bits).sum(axis=1),
                "class 1": self.bits.sum(axis=1),
                "support": self.support,
                "follows piles": np.abs(np.array(links, float)),
                "vector": self.vector,
            }
        )

    @property
    def loyalty(self) -> Array:
        """For each participant, the share of these splits that keep them as the first does."""
        same = self.bits == self.bits[0]
        # A split is its own inverse, so each is turned to face the first.
        return (same ^ (same.mean(axis=1, keepdims=True) < 0.5)).mean(axis=0)

    def loyalty_table(self) -> Table:
        loyalty = self.loyalty
        order = np.lexsort([self.bits[0], loyalty])  # the waverers first
        return make_table(
            {
                "participant": np.array(self.piles.participants, object)[order],
                "class": self.bits[0, order].astype(int),
                "keeps side": loyalty[order],
                "verdict": np.where(loyalty[order] >= STEADY, "steady", "wavers"),
            }
        )


@dataclass(frozen=True, eq=False)
class Search:
    survey: Survey
    best: SplitList
    worst: SplitList

    def table(self) -> Table:
        return self.best.table()

    @property
    def notes(self) -> list[str]:
        notes = []
        if not self.survey.exact:
            notes.append(
                f"With over {MAX_EXACT} participants not every split can be scored. Those listed "
                f"come from a search, and the distribution is that of {SAMPLE:,} random splits."
            )
        if self.best.support[0] == 0:
            notes.append("No pair of cards divides the participants, so every split scores 0.")
        return notes


@remembered
def search_splits(
    piles: Piles,
    pool: str = "observed",
    options: SearchOptions = SearchOptions(),
    *,
    progress: Progress = no_progress,
) -> Search:
    """The splits of the participants with the most and the least support in the pool."""
    vectors = find_vectors(piles, progress=stage(progress, 0, 0.1))
    members = find_pool(piles, pool, progress=stage(progress, 0.1, 0.2))
    survey = survey_splits(members, options, stage(progress, 0.2, 1))

    def listing(name: str, found: Found) -> SplitList:
        name += " split" if survey.exact else " found"
        support = members.support_of_form(found.forms)
        return SplitList(name, piles, found.bits, support, _as_vectors(vectors, found.bits))

    return Search(survey, listing("Best", survey.best), listing("Worst", survey.worst))


def best_split_quickly(piles: Piles, pool: str, progress: Progress) -> Array:
    """Its bits alone, by local search where scoring every split would take long."""
    if piles.m <= MAX_QUICKLY_EXACT:
        return search_splits(piles, pool, SearchOptions(top=1), progress=progress).best.bits[0]
    space = Space.of(find_pool(piles, pool, progress=stage(progress, 0, 0.3)), 1, None)
    return best_found(space, 1, DEFAULT_SEED, stage(progress, 0.3, 1)).bits[0]


def survey_splits(pool: Pool, options: SearchOptions, progress: Progress = no_progress) -> Survey:
    space = Space.of(pool, options.fewest, options.most)
    top = min(options.top, space.count)
    if top * pool.m > MAX_LISTED_BITS:
        raise TooLarge(f"At most {MAX_LISTED_BITS // pool.m:,} splits of this study can be listed.")
    zero = pool.support_of_form(np.zeros(1))[0]
    slope = 1 / (8 * dmax(pool.m) * pool.size)

    def binned(forms: Array) -> Array:
        """Overwrites `forms`, which is several times quicker than going through support."""
        forms *= slope * FINE_BINS
        forms += zero * FINE_BINS
        return np.bincount(forms.astype(np.intp).ravel(), minlength=FINE_BINS + 1)

    if pool.m <= MAX_EXACT:
        best, worst, counts = Leaders(top), Leaders(top, -1), np.zeros(FINE_BINS + 1, np.int64)
        for block in all_forms(space, progress):
            best.offer(*block)
            worst.offer(*block)
            counts += binned(block[0])
        return Survey(pool, space, best.found(pool.m), worst.found(pool.m), counts, None)

    highest = best_found(space, top, options.seed, stage(progress, 0, 0.4))
    upended = replace(space, matrix=-space.matrix)
    lowest = best_found(upended, top, options.seed, stage(progress, 0.4, 0.8))
    lowest = replace(lowest, forms=-lowest.forms)
    sample = _sample(space, options.seed, stage(progress, 0.8, 1))
    return Survey(pool, space, highest, lowest, binned(sample.copy()), sample)


def _sample(space: Space, seed: int, progress: Progress) -> Array:
    random, total = np.random.default_rng(seed), space.count
    sizes = random.choice(list(space.counts), SAMPLE, p=[c / total for c in space.counts.values()])
    forms = np.empty(SAMPLE)
    for part in blocks(SAMPLE, 4 * space.m):
        forms[part] = space.forms(space.random_splits(sizes[part], random))
        progress(part.stop / SAMPLE)
    return forms


def _as_vectors(vectors: Vectors, bits: Array) -> Array:
    """Whether each split, or its inverse, is some pair's vector."""
    wanted = pack(bits)
    near = np.isin(vectors.words[:, 0], np.r_[wanted[:, 0], pack(~bits)[:, 0]], kind="sort")
    rows = np.flatnonzero(near)
    rows = rows[np.argsort(vectors.recorded[rows])]  # so that a recorded one has the last word
    marks = {
        words.tobytes(): "observed" if recorded else "by completion"
        for words, recorded in zip(
            id_words(vectors.words[rows], vectors.m), vectors.recorded[rows], strict=True
        )
    }
    return np.array([marks.get(words.tobytes(), "") for words in wanted], object)
