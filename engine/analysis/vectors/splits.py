"""From a split that names people to the piles and bits that an analysis works on."""

from collections import Counter
from collections.abc import Iterator

from engine.model.errors import NotEnoughData
from engine.model.filters import filter_choices
from engine.model.piles import Array, Piles, remembered
from engine.model.split import Split
from engine.model.study import Study

MOST_VALUES = 12  # an attribute with more is an age or a date, not a grouping


def classes_of(piles: Piles, split: Split) -> tuple[Piles, Array]:
    """The piles of those whom the split names, and their classes."""
    piles.require(participants=2)
    named = piles_of(piles, frozenset((*split.zeros, *split.ones)))
    bits = split.bits(named.participants)
    if bits.all() or not bits.any():
        raise NotEnoughData(f"“{split.name}” needs a participant in use in each of its classes.")
    return named, bits


def piles_of(piles: Piles, people: frozenset[str]) -> Piles:
    """The same piles if that is everyone, so that what they remember is not worked out again."""
    return piles if people.issuperset(piles.participants) else _subset(piles, people)


@remembered
def _subset(piles: Piles, people: frozenset[str]) -> Piles:
    """Without the cards that none of them recorded."""
    chosen = piles.subset(columns=[person in people for person in piles.participants])
    seen = chosen.recorded.any(axis=1)
    return chosen if seen.all() or not seen.any() else chosen.subset(seen)


def attribute_splits(study: Study) -> Iterator[Split]:
    """Each attribute's two values, or each value against the rest. Blanks are in neither class."""
    people = study.analysed
    for name in filter_choices(study, "sorts"):
        values = {p.id: value for p in people if (value := p.details.get(name, "").strip())}
        counts = Counter(values.values())
        if len(counts) == 2:
            first, second = sorted(counts)
            choices = [(first, second)]
        else:
            common = [value for value, count in counts.most_common(MOST_VALUES) if count > 1]
            choices = [(value, "the rest") for value in sorted(common) if len(counts) > 2]
        for chosen, other in choices:
            bits = [value != chosen for value in values.values()]
            yield Split.from_bits(f"{name}: {chosen} against {other}", bits, list(values))
