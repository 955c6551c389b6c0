"""A chosen split with its check, and what its figures may be taken to show."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from engine.analysis.rough.check import Check, check_split
from engine.analysis.rough.choice import (
    PICKED,
    Best,
    ByAttribute,
    Choice,
    Group,
    Max,
    Mined,
    Picked,
    RulesOptions,
    find_split,
)
from engine.analysis.rough.deck import SmallerDeck, accuracy_by_size, smaller_deck
from engine.analysis.rough.deck_order import Kinds
from engine.analysis.rough.shuffled import Recipe, ShuffledCheck, shuffled_check, shuffled_deck
from engine.analysis.strategies.groups import StrategyOptions, find_strategies
from engine.analysis.vectors.pile_count import follows_pile_count
from engine.analysis.vectors.ranking import VectorOptions
from engine.analysis.vectors.splits import classes_of
from engine.model import values
from engine.model.piles import Piles
from engine.model.progress import Progress, no_progress, stage
from engine.model.settings import options_of
from engine.model.split import Split
from engine.model.study import Study
from engine.model.tables import Table
from engine.model.text import counted, listed, quoted

FOUND_HERE = "This split was found in these same sorts, so its accuracy is no evidence of groups."
GIVEN = "The held-out figure is fair only if you chose this split without looking at the sorts."
FAIR = "This split does not come from the sorts, so the held-out figure is fair."


@dataclass(frozen=True, eq=False)
class Checked:
    split: Split
    check: Check
    seed: int
    caution: str
    recipe: Recipe | None  # for a split that was found in the sorts
    unplaced: int = 0  # sorts in neither class
    balance: dict[str, values.Texts] = field(default_factory=dict)  # for a smaller deck

    @property
    def kinds(self) -> Kinds:
        """Cards with no value are a kind of their own."""
        return tuple(
            tuple((values.as_levels(own)[0] + 1).tolist()) for own in self.balance.values()
        )

    def shuffled(self, progress: Progress = no_progress) -> ShuffledCheck | None:
        if self.recipe is None:
            return None
        return shuffled_check(self.check.piles, self.recipe, self.check.baseline, progress=progress)

    def sentences(self, shuffled: ShuffledCheck | None) -> list[str]:
        """What qualifies the check's summary."""
        check, lines = self.check, []
        if self.unplaced:
            lines.append(f"It leaves out {counted(self.unplaced, 'sort')}.")
        lines.append(self.caution)
        if shuffled:
            lines.append(
                f"In shuffled sorts, {shuffled.accuracy:.0%} of those held out are placed."
            )
        return [*lines, follows_pile_count(check.piles, check.bits).verdict.text]

    def deck(self, size: int, progress: Progress = no_progress) -> SmallerDeck:
        piles, first = self.check.piles, stage(progress, 0, 0.5 if self.recipe else 1)
        deck = smaller_deck(piles, self.check.bits, size, self.seed, self.kinds, progress=first)
        if self.recipe is None or deck.accuracy is None:
            return deck
        shuffled = shuffled_deck(
            piles, self.recipe, size, self.kinds, progress=stage(progress, 0.5, 1)
        )
        return replace(deck, shuffled_accuracy=shuffled)

    def deck_sentences(self, deck: SmallerDeck) -> list[str]:
        if deck.accuracy is None:
            return [deck.verdict.text, *self._evenness(deck)]
        return [deck.figures, deck.verdict.text, self.caution, *self._evenness(deck)]

    def accuracy_by_size(self, size: int, progress: Progress = no_progress) -> Table:
        piles, bits = self.check.piles, self.check.bits
        return accuracy_by_size(piles, bits, size, self.seed, self.kinds, progress=progress)

    def _evenness(self, deck: SmallerDeck) -> Iterator[str]:
        rows = [self.check.piles.row[card] for card in deck.cards]
        for name, texts in self.balance.items():
            codes, levels = values.as_levels(texts)
            tally = [
                f"{(codes[rows] == k).sum()} {quoted(level)}" for k, level in enumerate(levels)
            ]
            yield f"By {name}: {listed(tally, 12)}."


def check_chosen(
    study: Study, piles: Piles, choice: Choice, *, progress: Progress = no_progress
) -> Checked:
    split = find_split(study, piles, choice, progress=stage(progress, 0, 0.3))
    seed = options_of(study, RulesOptions).seed
    check = check_split(*classes_of(piles, split), seed, progress=stage(progress, 0.3, 1))
    recipe = _recipe(study, piles, choice, split)
    caution = FAIR if isinstance(choice, ByAttribute) else GIVEN
    if recipe or values.FROM_THE_SORTS in split.name:
        caution = FOUND_HERE
    wanted = options_of(study, RulesOptions).balance
    offered = values.of_cards(study, check.piles) if wanted else {}
    balance = {name: texts for name, texts in offered.items() if name in wanted}
    return Checked(split, check, seed, caution, recipe, piles.m - check.piles.m, balance)


def _recipe(study: Study, piles: Piles, choice: Choice, split: Split) -> Recipe | None:
    if isinstance(choice, Picked):  # it has no method of its own, so take that of its list's top
        choice = Best() if split.name == PICKED else Max()
    if not isinstance(choice, Mined):
        return None
    strategies = StrategyOptions()
    if isinstance(choice, Group):  # shuffled sorts have no groups unless they are asked for
        strategies = options_of(study, StrategyOptions)
        strategies = replace(strategies, groups=find_strategies(piles, strategies).count)
    vectors, seed = options_of(study, VectorOptions), options_of(study, RulesOptions).seed
    return Recipe(choice, vectors, strategies, seed)
