"""Which splits the Rules page and the report check, kept so that they follow the data."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import ClassVar

from engine.analysis.search.all_splits import SearchOptions, search_splits
from engine.analysis.strategies.groups import StrategyOptions, find_strategies
from engine.analysis.vectors.ranking import VectorOptions, rank_vectors
from engine.analysis.vectors.splits import attribute_splits
from engine.model.errors import NotEnoughData, PilewiseError
from engine.model.piles import Piles
from engine.model.progress import Progress, no_progress, stage
from engine.model.settings import DEFAULT_SEED, Options, Variant, options_of
from engine.model.split import Split
from engine.model.study import KeptSplit, Study

PICKED = "Picked split"


@dataclass(frozen=True)
class Nothing(Variant):
    tag = "nothing"


@dataclass(frozen=True)
class Max(Variant):
    tag = "max"


@dataclass(frozen=True)
class Min(Variant):
    tag = "min"


@dataclass(frozen=True)
class Best(Variant):
    tag = "best"


@dataclass(frozen=True)
class Group(Variant):
    """A strategy group against the rest."""

    tag = "strategy"
    place: int = 0


@dataclass(frozen=True)
class ByAttribute(Variant):
    tag = "attribute"
    name: str = ""


@dataclass(frozen=True)
class Ticked(Variant):
    tag = "kept"
    key: str = ""


@dataclass(frozen=True)
class Picked(Variant):
    """These very classes, by their sorts' keys. It has no name, since its rank may change."""

    tag = "fixed"
    zeros: tuple[str, ...] = ()
    ones: tuple[str, ...] = ()


Mined = Max | Min | Best | Group  # found in the sorts, by a method that works on any sorts
Choice = Mined | ByAttribute | Ticked | Picked | Nothing


@dataclass(frozen=True)
class RulesOptions(Options):
    key: ClassVar[str] = "rules"
    first: Choice = Max()
    second: Choice = Min()
    deck_size: int | None = None
    seed: int = DEFAULT_SEED
    balance: tuple[str, ...] = ()  # the attributes of the cards that the smaller deck is even in

    @property
    def choices(self) -> list[Choice]:
        return [self.first] if self.second == Nothing() else [self.first, self.second]

    def size_for(self, cards: int) -> int:
        return max(2, min(self.deck_size or min(30, cards // 2), cards))


def rules_options(study: Study) -> RulesOptions:
    """A ticked split that the study no longer has, as after Undo, gives way to the default."""
    options = options_of(study, RulesOptions)
    first, second = (
        default if isinstance(choice, Ticked) and not study.name_of(choice.key) else choice
        for choice, default in ((options.first, Max()), (options.second, Min()))
    )
    return replace(options, first=Max() if first == Nothing() else first, second=second)


def choice_of(study: Study, split: Split) -> Choice:
    """For a split that was picked from a list. Max and Min go on following the data."""
    named: dict[str, Choice] = {"Max": Max(), "Min": Min()}
    return named.get(split.name) or Picked(*split.kept(study).classes)


def title_of(study: Study, choice: Choice) -> str:
    """What can be said of it without working it out."""
    match choice:
        case Group(place):
            return f"Group {place + 1} against the rest"
        case ByAttribute(name):
            return name
        case Ticked(key):
            return study.name_of(key)
        case Picked(zeros, ones):
            return f"Picked on Vectors: {len(zeros)} against {len(ones)}"
    titles: dict[Choice, str] = {
        Max(): "Max: the top vector",
        Min(): "Min: the bottom vector",
        Best(): "The best of all splits",
    }
    return titles.get(choice, "Nothing")


def find_split(
    study: Study, piles: Piles, choice: Choice, *, progress: Progress = no_progress
) -> Split:
    vectors = options_of(study, VectorOptions)
    match choice:
        case Picked(zeros, ones):
            split = Split.of(study, KeptSplit(PICKED, (zeros, ones)))
            return _with_its_rank(piles, split, vectors, progress)
        case Ticked(key):
            kept = [Split.of(study, split) for split in study.splits if split.key == key]
            return _one_of(kept, 0, "that kind")
        case ByAttribute(name):
            return _one_of([s for s in attribute_splits(study) if s.name == name], 0, f"“{name}”")
        case Nothing():
            raise NotEnoughData("No split is chosen.")
        case Group():
            return group_split(piles, choice, options_of(study, StrategyOptions), progress)
    return _by_support(piles, choice, vectors, progress)


def group_split(piles: Piles, group: Group, options: StrategyOptions, progress: Progress) -> Split:
    splits = find_strategies(piles, options, progress=progress).splits()
    return _one_of(splits, group.place, f"group {group.place + 1} against the rest")


def _by_support(
    piles: Piles, choice: Max | Min | Best, vectors: VectorOptions, progress: Progress
) -> Split:
    if choice != Best():
        ranking = rank_vectors(piles, vectors, progress=stage(progress, 0, 0.5))
        if choice == Min() and len(ranking) == 1:
            raise NotEnoughData("Only one vector is listed on Vectors, so Min is the same as Max.")
        if len(ranking):
            return ranking.split(len(ranking) - 1 if choice == Min() else 0, piles.participants)
        if choice == Min():
            raise NotEnoughData("No listed vector divides the participants, so there is no Min.")
    # With no candidate vector, the best of all splits stands in for Max.
    search = search_splits(piles, vectors.pool, SearchOptions(), progress=stage(progress, 0.5, 1))
    name = "Best of all splits" if search.survey.exact else "Best split found"
    name = f"{name} (there is no Max)" if choice == Max() else name
    return replace(search.best.split(0), name=name)


def _with_its_rank(piles: Piles, split: Split, vectors: VectorOptions, progress: Progress) -> Split:
    """Named as Vectors lists it today."""
    if split.covers(piles.participants):
        with suppress(PilewiseError):  # the pool may be refused, and the split is still sound
            ranking = rank_vectors(piles, vectors, progress=progress)
            if (place := ranking.place_of(split.bits(piles.participants))) is not None:
                return replace(split, name=ranking.name(place))
    return split


def _one_of(splits: list[Split], place: int, what: str) -> Split:
    if not 0 <= place < len(splits):
        raise NotEnoughData(f"As it stands, the study has no split of {what}. Choose another.")
    return splits[place]
