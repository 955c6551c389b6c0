"""The paper's Figures 1 and 2: a reduct of one bin's whole table, and its rules in words."""

from dataclasses import dataclass

import numpy as np

from engine.analysis.rough.attributes import Pair, pairs_behind
from engine.analysis.rough.check import NO_BINS, Bin, Check
from engine.analysis.rough.reducts import Reducts, find_reducts
from engine.analysis.rough.rules import Rule, make_rules
from engine.model.errors import NotEnoughData
from engine.model.progress import Progress, no_progress, stage
from engine.model.tables import Table, make_table
from engine.model.text import counted

MOST_REDUCTS = 100
OWN_PAIRS = 6
WORDS = {-1: "together", 1: "apart"}


@dataclass(frozen=True, eq=False)
class Explanation:
    check: Check
    bin: Bin
    own_pairs: list[Pair]  # some of those whose vector is the split itself, or its inverse
    attribute_pairs: list[Pair]
    reducts: Reducts

    def pairs(self, reduct: int = 0) -> list[Pair]:
        return [self.attribute_pairs[i] for i in np.flatnonzero(self.reducts.members[reduct])]

    def rules(self, reduct: int = 0) -> list[Rule]:
        values = self.bin.attributes.values[:, self.reducts.members[reduct]]
        return make_rules(values, self.check.bits)

    def table(self, reduct: int = 0) -> Table:
        pairs, rules = self.pairs(reduct), self.rules(reduct)
        return make_table(
            {
                "rule": [_in_words(rule, pairs) for rule in rules],
                "class 0": [rule.counts[0] for rule in rules],
                "class 1": [rule.counts[1] for rule in rules],
            }
        )

    def sentence(self, reduct: int = 0) -> str:
        pairs, rules = self.pairs(reduct), self.rules(reduct)
        m = len(self.check.bits)
        sure = sum(sum(rule.counts) for rule in rules if not all(rule.counts))
        placed = f"all {m:,}" if sure == m else f"{sure:,} of the {m:,}"
        guesses = " Some of their ratings are guesses." if any(p.guessed for p in pairs) else ""
        if sure < m:
            right = sum(max(rule.counts) for rule in rules)
            guesses = f" By each rule's majority, {right:,} are placed rightly.{guesses}"
        return (
            f"With {counted(len(pairs), 'pair')} and {counted(len(rules), 'rule')}, {placed} "
            f"{self.check.piles.noun}s meet a rule that holds for their class alone.{guesses}"
        )


def explain(
    check: Check, bin: Bin | None = None, *, progress: Progress = no_progress
) -> Explanation:
    """From the top bin, as in the paper, unless another is given."""
    if not check.filled_bins:
        raise NotEnoughData(NO_BINS)
    bin = bin or check.filled_bins[0]
    pairs = bin.attributes.pairs(check.piles, stage(progress, 0, 0.6))
    reducts = find_reducts(
        bin.attributes.values, check.bits, MOST_REDUCTS, progress=stage(progress, 0.6, 0.9)
    )
    if not len(reducts):
        raise NotEnoughData("No pair in this bin was recorded by participants of both classes.")
    signs = np.where(check.bits, 1, -1)
    own = [pair for side in (signs, -signs) for pair in pairs_behind(check.piles, side, OWN_PAIRS)]
    # Without completions, a pair that is mostly unknown would fit any split.
    own = [pair for pair in own if not (pair.guessed and check.has_unknowns)]
    own = sorted(own, key=lambda pair: pair.guessed)[:OWN_PAIRS]
    return Explanation(check, bin, own, pairs, reducts)


def pair_table(pairs: list[Pair]) -> Table:
    columns = {"card": [p.first for p in pairs], "other card": [p.second for p in pairs]}
    guessed = [pair.guessed for pair in pairs]
    return make_table({**columns, "guessed": guessed} if any(guessed) else columns)


def _in_words(rule: Rule, pairs: list[Pair]) -> str:
    *rest, last = (
        f"{pair} are {WORDS[value]}"
        for pair, value in zip(pairs, rule.values, strict=True)
        if value
    )
    conditions = f"{', '.join(rest)}, and {last}" if rest else last
    zeros, ones = rule.counts
    verdict = f"{'mostly ' if zeros and ones else ''}class {int(ones > zeros)}"
    return f"If {conditions}, then {'either class' if zeros == ones else verdict}."
