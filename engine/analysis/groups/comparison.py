"""The comparison of groups: its verdict, its size, and what goes with it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.analysis.chance import CLEAR, WEAK, strength_of
from engine.analysis.groups.design import Design, design_for
from engine.analysis.groups.kernels import association_kernel, p_value, pair_kernel
from engine.analysis.groups.naming import MOST_PAIRS, differing_cards, differing_pairs
from engine.analysis.strategies.evidence import LEAST_COMPARABLE
from engine.analysis.strategies.fit import TINY
from engine.analysis.strategies.groups import Strategies, likeness_of
from engine.analysis.verdict import Verdict
from engine.model import values
from engine.model.errors import NotEnoughData, PilewiseError
from engine.model.filters import meant
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage
from engine.model.settings import DEFAULT_SEED, Options
from engine.model.study import Study
from engine.model.tables import Table, make_table
from engine.model.text import counted, listed, quoted

PERMUTATIONS = 999
SMALL_GROUP = 10  # with fewer people, real differences are often missed
LIKE_DECKS = 0.9  # of one group's cards; whoever has fewer makes fewer piles
NO_ATTRIBUTE = "The participants have no attribute or condition to compare them by."


@dataclass(frozen=True)
class GroupOptions(Options):
    key: ClassVar[str] = "groups"
    by: str = ""  # the first attribute that gives groups, if the study has no such one
    seed: int = DEFAULT_SEED
    read_as: str = ""  # numbers as "groups" or as a "number"; by default, as they seem


@dataclass(frozen=True, eq=False)
class Comparison:
    piles: Piles
    by: str
    design: Design
    seed: int
    p: float | None  # None where no test applies
    overlap: float  # agreement between groups, over that within them; or NaN
    verdict: Verdict

    @property
    def differs(self) -> bool:
        return self.verdict.evidence in ("clear", "weak")

    @property
    def titles(self) -> list[str]:
        """The groups' names, fit for a key: a bare number or letter would say nothing."""
        bare = self.design.numbers is not None or min(map(len, self.design.names)) < 3
        return [f"{self.by} {name}" if bare else name for name in self.design.names]

    @property
    def subject(self) -> str:
        return _subject(self.by, self.design)

    def p_from(self, permutations: int) -> float:
        return _test(self.piles, self.design, permutations, self.seed, no_progress)

    @property
    def caution(self) -> str:
        """For a picture, which always shows some difference."""
        return "" if self.differs else "No difference was established, so this may be only noise."

    def pile_table(self) -> Table:
        counts = [self.piles.pile_counts[own] for own in self.design.members.T]
        return make_table(
            {
                "group": self.design.names,
                "people": self.design.sizes,
                "mean piles": [own.mean() for own in counts],
                "fewest": [own.min() for own in counts],
                "most": [own.max() for own in counts],
            }
        )

    def pile_verdict(self) -> Verdict:
        if self.by.endswith(values.FROM_THE_SORTS):
            return Verdict("unknown", "No test applies to the number of piles either.")
        cards = self.piles.recorded.sum(axis=0) @ self.design.members / self.design.members.sum(0)
        if cards.min() < LIKE_DECKS * cards.max():
            why = "the groups have different numbers of cards recorded"
            return Verdict("unknown", f"The number of piles was not compared: {why}.")
        ranks = values.ranks(self.piles.pile_counts @ self.design.pooling)
        p = p_value(np.outer(ranks, ranks), self.design.contrasts(PERMUTATIONS, self.seed))
        how = {"clear": "differs", "weak": "may differ", "none": "does not clearly differ"}
        return Verdict(
            strength_of(p),
            f"The number of piles {how[strength_of(p)]} by {self.by} ({spelled(p)}).",
        )

    def strategy_verdict(self, strategies: Strategies) -> Verdict:
        if strategies.count == 1 or self.p is None:
            why = (
                "no separate strategies were found" if strategies.count == 1 else "no test applies"
            )
            return Verdict("unknown", f"Strategies were not set against {self.by}: {why}.")
        shares = self.design.pooling.T @ strategies.grouping.members
        kernel = shares / np.maximum(TINY, shares.sum(axis=0)) @ shares.T
        p = p_value(kernel, self.design.contrasts(PERMUTATIONS, self.seed))
        how = {"clear": "go", "weak": "may go", "none": "do not clearly go"}[strength_of(p)]
        text = f"The strategy groups {how} with {self.by} ({spelled(p)})."
        odd = " Atypical sorts are not counted." if strategies.grouping.atypical.any() else ""
        return Verdict(strength_of(p), text + odd)

    def strategy_table(self, strategies: Strategies) -> Table:
        counts = strategies.grouping.members.T.astype(int) @ self.design.members
        columns = {f"strategy group {g}": own for g, own in enumerate(counts, 1)}
        return make_table({"group": self.design.names, **columns})


def spelled(p: float) -> str:
    if p * (PERMUTATIONS + 1) < 1.5:
        return f"p ≤ {max(p, 0.001):.3f}"  # no permutation matched it
    return f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def compare(
    study: Study, piles: Piles, options: GroupOptions, *, progress: Progress = no_progress
) -> Comparison:
    piles.require(cards=3)
    attributes = values.of_sorts(study, piles)
    if not attributes:
        raise NotEnoughData(NO_ATTRIBUTE)
    by = options.by if options.by in attributes else default_attribute(piles, attributes)
    return compare_by(piles, by, attributes[by], options.seed, options.read_as, progress=progress)


def attribute_meant(study: Study, piles: Piles, typed: str) -> str:
    names = list(values.of_sorts(study, piles))
    if found := meant(typed, names):
        return found[0]
    has = f"They have {listed(names, 20)}." if names else "They have none."
    raise PilewiseError(f"The sorts have no attribute or condition “{typed}”. {has}")


def default_attribute(piles: Piles, attributes: dict[str, values.Texts]) -> str:
    for name in sorted(attributes, key=values.is_time_taken):
        with suppress(NotEnoughData):
            design_for(piles, name, attributes[name])
            return name
    return next(iter(attributes))


@remembered
def compare_by(
    piles: Piles,
    by: str,
    texts: values.Texts,
    seed: int = DEFAULT_SEED,
    read_as: str = "",
    *,
    progress: Progress = no_progress,
) -> Comparison:
    design = design_for(piles, by, texts, read_as)
    likeness = likeness_of(piles, progress=stage(progress, 0, 0.5))
    members = design.members.astype(float)
    overlap = _between_over_within(likeness.between_groups(members))
    comparable = _between_over_within(likeness.cards_between_groups(members))
    if by.endswith(values.FROM_THE_SORTS):
        why = "These groups were made from the sorts, so they are bound to differ. No test applies."
    elif comparable < LEAST_COMPARABLE / 5:
        why = "These groups have too few cards in common to be compared."
    else:
        p = _test(piles, design, PERMUTATIONS, seed, stage(progress, 0.5, 1))
        return Comparison(piles, by, design, seed, p, overlap, _verdict(by, design, p, overlap))
    return Comparison(piles, by, design, seed, None, overlap, Verdict("unknown", why))


def _test(piles: Piles, design: Design, permutations: int, seed: int, progress: Progress) -> float:
    x = design.contrasts(permutations, seed)
    kernels = association_kernel(piles, design, no_progress), pair_kernel(piles, design, progress)
    return max(p_value(kernel, x) for kernel in kernels)


@dataclass(frozen=True, eq=False)
class Differences:
    """Empty unless the groups differ as a whole."""

    cards: Table
    pairs: Table

    @property
    def sentence(self) -> str:
        if not (len(self.cards) or len(self.pairs)):
            return "No single card or pair differs by more than chance might give one of them."
        pairs = ("at least " if len(self.pairs) == MOST_PAIRS else "") + counted(
            len(self.pairs), "pair"
        )
        return (
            f"Beyond what chance would give any of them: {counted(len(self.cards), 'card')} with "
            f"different pile-mates, and {pairs}. Others may differ too."
        )


def differences(found: Comparison, *, progress: Progress = no_progress) -> Differences:
    piles, names = found.piles, np.array(found.piles.cards, object)
    (rows, card_p, sizes), (pairs, pair_p) = _named(piles, found, progress=progress)
    shares = {}
    for name, own in zip(found.design.names, found.design.members.T, strict=True):
        a, b = piles.codes[:, own][pairs.T]
        known = np.minimum(a, b) >= 0
        counts = known.sum(axis=1)
        shares[f"together: {name}"] = ((a == b) & known).sum(axis=1) / np.where(
            counts, counts, np.nan
        )
    return Differences(
        make_table({"card": names[rows], "size": sizes, "adjusted p": card_p}),
        make_table(
            {
                "card": names[pairs[:, 0]],
                "other card": names[pairs[:, 1]],
                **shares,
                "adjusted p": pair_p,
            }
        ),
    )


@remembered
def _named(
    piles: Piles, found: Comparison, *, progress: Progress = no_progress
) -> tuple[tuple[Array, Array, Array], tuple[Array, Array]]:
    if not found.differs:
        return (np.zeros(0, int), np.zeros(0), np.zeros(0)), (np.zeros((0, 2), int), np.zeros(0))
    return (
        differing_cards(piles, found.design, found.seed, stage(progress, 0, 0.5)),
        differing_pairs(piles, found.design, found.seed, stage(progress, 0.5, 1)),
    )


def _between_over_within(means: Array) -> float:
    if means.diagonal().min() <= 0:
        return np.nan
    within = np.sqrt(np.outer(means.diagonal(), means.diagonal()))
    return float((means / within)[np.triu_indices(len(means), 1)].mean())


def _kinds(design: Design) -> str:
    names = design.names
    if any(" " in name for name in names):  # or it is unclear where one ends
        names = [*map(quoted, names)]
    return " against ".join(names) if len(names) == 2 else listed(names, 5)


def _subject(by: str, design: Design) -> str:
    return f"with {by}" if design.numbers is not None else f"by {by} ({_kinds(design)})"


def _verdict(by: str, design: Design, p: float, overlap: float) -> Verdict:
    kinds, what = _kinds(design), _subject(by, design)
    figures = f"{spelled(p)}, paired" if design.paired else spelled(p)
    if p > WEAK:
        text = f"There is no evidence that the sorts differ {what}: {figures}."
        if design.sizes.min() >= SMALL_GROUP:
            return Verdict("none", f"{text} That does not show that they are the same.")
        few = f"with only {design.sizes.min()} people in a group"
        return Verdict("unknown", f"{text} But {few}, real differences are often missed.")
    text = f"The sorts {'differ' if p <= CLEAR else 'probably differ'} {what}: {figures}."
    if not np.isnan(overlap):
        across, within = "different groups", "one group"
        if design.paired:
            across, within = "different conditions", "one condition"
        if design.numbers is not None:
            across, within = f"opposite halves ({kinds})", "one half"
        text += (
            f" Two people's sorts from {across} agree {np.clip(overlap, 0, 1):.0%} as well as two "
            f"from {within}."
        )
    return Verdict(strength_of(p), text)
