"""From a split that names people to the piles and bits that an analysis works on."""

from collections import Counter
from collections.abc import Iterator

from engine.model.errors import NotEnoughData
from engine.model.filters import filter_choices
from engine.model.piles import Array, Piles, remembered
from engine.model.split import Split
from engine.model.study import Study
from engine.model.values import as_kinds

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
        codes, kinds = as_kinds([person.details.get(name, "") for person in people])
        named = [person.id for person, code in zip(people, codes, strict=True) if code >= 0]
        known = codes[codes >= 0]
        common = Counter(known.tolist()).most_common(MOST_VALUES)
        chosen = sorted(code for code, count in common if count > 1) if len(kinds) > 2 else []
        for code in [0] if len(kinds) == 2 else chosen:
            other = kinds[1] if len(kinds) == 2 else "the rest"
            yield Split.from_bits(f"{name}: {kinds[code]} against {other}", known != code, named)
