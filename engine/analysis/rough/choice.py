"""Which splits the Rules page and the report check, kept so that they follow the data."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

from engine.analysis.rough.check import Check, check_split
from engine.analysis.search.all_splits import SearchOptions, search_splits
from engine.analysis.strategies.groups import StrategyOptions, find_strategies
from engine.analysis.vectors.ranking import VectorOptions, rank_vectors
from engine.analysis.vectors.splits import attribute_splits, classes_of
from engine.model.errors import NotEnoughData
from engine.model.piles import Piles
from engine.model.progress import Progress, no_progress, stage
from engine.model.settings import DEFAULT_SEED, Options, options_of
from engine.model.split import Split
from engine.model.study import KeptSplit, Study

# A kind, then what that kind needs: see `find_split`.
Choice = tuple[Any, ...]
MAX: Choice = ("max",)
MIN: Choice = ("min",)
BEST: Choice = ("best",)
NO_SPLIT: Choice = ()


@dataclass(frozen=True)
class RulesOptions(Options):
    key: ClassVar[str] = "rules"
    first: Choice = MAX
    second: Choice = MIN
    deck_size: int | None = None
    seed: int = DEFAULT_SEED

    def size_for(self, cards: int) -> int:
        return max(2, min(self.deck_size or min(30, cards // 2), cards))


def rules_options(study: Study) -> RulesOptions:
    """A ticked split that the study no longer has, as after Undo, gives way to the default."""
    options = options_of(study, RulesOptions)
    first, second = (
        default if choice[:1] == ("kept",) and not study.name_of(choice[1]) else choice
        for choice, default in ((options.first, MAX), (options.second, MIN))
    )
    return replace(options, first=first, second=second)


def fixed(study: Study, split: Split) -> Choice:
    """These very classes, which stay as they are when the data changes."""
    return ("fixed", split.name, *split.kept(study).classes)


def check_chosen(
    study: Study, piles: Piles, choice: Choice, *, progress: Progress = no_progress
) -> tuple[Split, Check]:
    split = find_split(study, piles, choice, progress=stage(progress, 0, 0.3))
    seed = options_of(study, RulesOptions).seed
    return split, check_split(*classes_of(piles, split), seed, progress=stage(progress, 0.3, 1))


def find_split(
    study: Study, piles: Piles, choice: Choice, *, progress: Progress = no_progress
) -> Split:
    vectors = options_of(study, VectorOptions)
    match choice:
        case ("fixed", name, zeros, ones):
            return Split.of(study, KeptSplit(name, (zeros, ones)))
        case ("kept", key):
            kept = [Split.of(study, split) for split in study.splits if split.key == key]
            return _one_of(kept, 0, "that kind")
        case ("attribute", name):
            return _one_of([s for s in attribute_splits(study) if s.name == name], 0, f"“{name}”")
        case ("strategy", place):
            strategies = find_strategies(
                piles, options_of(study, StrategyOptions), progress=progress
            )
            return _one_of(strategies.splits(), place, f"group {place + 1} against the rest")
    if choice != BEST:
        ranking = rank_vectors(piles, vectors, progress=stage(progress, 0, 0.5))
        if choice == MIN and len(ranking) == 1:
            raise NotEnoughData("Only one vector is listed on Vectors, so Min is the same as Max.")
        if len(ranking):
            name, place = ("Min", -1) if choice == MIN else ("Max", 0)
            return Split.from_bits(name, ranking.bits(place), piles.participants)
        if choice == MIN:
            raise NotEnoughData("No listed vector divides the participants, so there is no Min.")
    # With no candidate vector, the best of all splits stands in for Max.
    search = search_splits(piles, vectors.pool, SearchOptions(), progress=stage(progress, 0.5, 1))
    name = "Best of all splits" if search.survey.exact else "Best split found"
    name += " (there is no Max)" * (choice == MAX)
    return replace(search.best.split(0), name=name)


def _one_of(splits: list[Split], place: int, what: str) -> Split:
    if place >= len(splits):
        raise NotEnoughData(f"As it stands, the study has no split of {what}. Choose another.")
    return splits[place]
