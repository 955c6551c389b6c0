"""Which attributes of the cards each sort follows, beyond what the other attributes account for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from engine.model import values
from engine.model.errors import NotEnoughData
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress
from engine.model.settings import DEFAULT_SEED
from engine.model.text import listed

PERMUTATIONS = 999
BATCHES, SETTLED = (0, 49, 199, PERMUTATIONS), 10  # after so many matches, p is plainly large
MOST_ATTRIBUTES, MOST_KINDS = 50, 100
READING = "0 is chance, and 1 means that no pile mixes an attribute's values."
NO_ATTRIBUTES = (
    "The cards have no attributes. Add some on Study, under Cards, and then see Strategies."
)


@dataclass(frozen=True, eq=False)
class Feature:
    """An attribute as columns, or several attributes that always go together."""

    names: tuple[str, ...]
    columns: Array  # the last marks the cards that have no value

    @property
    def name(self) -> str:
        return " or ".join(self.names)

    def follows_from(self, other: "Feature") -> bool:
        return not _basis(self.columns, _basis(_with_constant([other.columns]))).shape[1]


@dataclass(frozen=True, eq=False)
class Following:
    features: list[Feature]
    score: Array  # sorts by features: 0 by chance, 1 if no pile mixes its values; or NaN
    p: Array
    notes: list[str]

    def by_attribute(self, names: list[str], figures: Array) -> Array:
        """NaN for an attribute that was skipped, or cannot be told from another."""
        places = {each.names: place for place, each in enumerate(self.features)}
        padded = np.pad(figures, ((0, 0), (0, 1)), constant_values=np.nan)
        return padded[:, [places.get((name,), -1) for name in names]]


@remembered
def following(
    piles: Piles, attributes: Mapping[str, values.Texts], *, progress: Progress = no_progress
) -> Following:
    piles.require(cards=4)
    features, notes = _features(attributes)
    # Held constant, a finer attribute would leave nothing of a coarser one to test.
    held = [[other for other in features if not own.follows_from(other)] for own in features]
    for coarse, rest in zip(features, held, strict=True):
        if finer := [f"“{each.name}”" for each in features if each not in (coarse, *rest)]:
            notes.append(f"Whoever sorts on {listed(finer)} also sorts on “{coarse.name}”.")

    @lru_cache(len(features))
    def prepared(place: int, recorded: bytes) -> tuple[Array, Array, Array]:
        columns = features[place].columns
        rows = np.frombuffer(recorded, bool) & (columns[:, -1] == 0)
        others = _basis(_with_constant([columns[:, :0], *(f.columns for f in held[place])])[rows])
        return rows, others, _basis(columns[rows], others)

    orders = np.random.default_rng(DEFAULT_SEED).permuted(
        np.tile(np.arange(piles.n, dtype=np.int16), (PERMUTATIONS, 1)), axis=1
    )
    orders_of = lru_cache(4)(lambda size: orders[orders < size].reshape(-1, size))
    figures = np.full((2, piles.m, len(features)), np.nan)
    for done, column in enumerate(np.argsort(piles.recorded.sum(axis=0), kind="stable")):
        progress(done / piles.m)
        indicators = piles.codes[:, column, None] == np.arange(piles.pile_counts[column])
        for place in range(len(features)):
            rows, others, own = prepared(place, piles.recorded[:, column].tobytes())
            sort, room = _basis(indicators[rows].astype(float), others), len(own) - others.shape[1]
            if own.shape[1] and 0 < sort.shape[1] < room:
                figures[:, column, place] = _test(own, sort, room, orders_of)
    if np.isnan(figures[0]).all(axis=0).any():
        lost = [f"“{features[k].name}”" for k in np.flatnonzero(np.isnan(figures[0]).all(axis=0))]
        notes.append(f"Too few cards to tell {listed(lost)} from the other attributes.")
    return Following(features, figures[0], figures[1], notes)


def _test(
    own: Array, sort: Array, room: int, orders_of: Callable[[int], Array]
) -> tuple[float, float]:
    observed, chance = ((sort.T @ own) ** 2).sum(), sort.shape[1] / room
    orders, matched = orders_of(len(own)), 0
    own, sort = own.astype(np.float32), sort.astype(np.float32)
    for start, end in pairwise(BATCHES):
        batch = orders[start:end].astype(np.intp)
        shares = sum(((each.take(batch) @ sort) ** 2).sum(axis=1) for each in own.T)
        matched += int(np.sum(shares >= observed * (1 - 1e-4)))
        if matched >= SETTLED and matched > 0.1 * end:
            break
    return (observed / own.shape[1] - chance) / (1 - chance), (matched + 1) / (end + 1)


def _features(attributes: Mapping[str, values.Texts]) -> tuple[list[Feature], list[str]]:
    features: list[Feature] = []
    skipped = []
    for name, texts in attributes.items():
        if (columns := _columns(texts)) is None:
            skipped.append(f"“{name}”")
            continue
        new = Feature((name,), columns)
        for place, old in enumerate(features):
            if new.follows_from(old) and old.follows_from(new):
                features[place] = Feature((*old.names, name), columns)
                break
        else:
            features.append(new)
        if len(features) > MOST_ATTRIBUTES:
            raise NotEnoughData(f"This takes up to {MOST_ATTRIBUTES} attributes of the cards.")
    notes = [
        f"{' and '.join(f'“{name}”' for name in each.names)} always go together on these cards, "
        "so they cannot be told apart."
        for each in features
        if len(each.names) > 1
    ]
    if skipped:
        notes.append(f"Skipped {listed(skipped)}: the cards all share a value, or hardly any do.")
    if not features:
        raise NotEnoughData(" ".join(notes) or NO_ATTRIBUTES)
    return features, notes


def _columns(texts: values.Texts) -> Array | None:
    if (numbers := values.as_quantity(texts)) is not None:
        missing, ranks = np.isnan(numbers), np.zeros(len(texts))
        ranks[~missing] = values.ranks(numbers[~missing]) / len(texts)
        return np.column_stack([ranks, missing])
    codes, kinds = values.as_kinds(texts)
    if not 1 < len(kinds) <= min(MOST_KINDS, 0.6 * (codes >= 0).sum()):
        return None
    return (codes[:, None] == np.append(np.arange(1, len(kinds)), -1)).astype(float)


def _with_constant(blocks: list[Array]) -> Array:
    return np.column_stack([np.ones(len(blocks[0])), *blocks])


def _basis(columns: Array, without: Array | None = None) -> Array:
    """Orthonormal, of what is left of the columns beside another such basis."""
    if without is not None:
        columns = columns - without @ (without.T @ columns)
    sizes, axes = np.linalg.eigh(columns.T @ columns)
    return columns @ (axes[:, sizes > 1e-8] / np.sqrt(sizes[sizes > 1e-8]))
