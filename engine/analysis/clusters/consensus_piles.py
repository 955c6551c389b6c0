"""The consensus sort as it is shown: each pile's cards, stability and labels."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from engine.analysis.chance import against_chance
from engine.analysis.clusters.consensus import (
    TOO_FEW_TO_RESAMPLE,
    Consensus,
    Stability,
    consensus,
    stability,
)
from engine.analysis.clusters.pile_labels import labels_of_groups, labels_text
from engine.analysis.clusters.tree import ClusterOptions
from engine.analysis.indicators import pile_numbers, pile_sizes
from engine.analysis.verdict import Strength, Verdict
from engine.model.piles import Array, Piles
from engine.model.progress import Progress, no_progress, stage
from engine.model.study import Merges
from engine.model.tables import Table, make_table
from engine.model.text import counted

# Hennig's rules of thumb for the mean Jaccard index.
VERDICTS = ((0.75, "stable"), (0.6, "doubtful"), (0, "unstable"))
NO_HOME, BY_CHANCE = "no agreed home", "perhaps chance"


@dataclass(frozen=True, eq=False)
class ConsensusPiles:
    consensus: Consensus
    labels: list[list[tuple[str, int]]]  # per pile: a label, and how many participants gave it
    homeless: Array  # per pile: it is one card, which most people put with others
    stability: Stability | None
    chance: Verdict  # in a small deck even piles of pure noise often come back well
    resampled: bool  # whether stability was asked for

    @property
    def pile_stability(self) -> Array:
        """A card that fits nowhere stays alone in every resample, and that is no stable pile."""
        return np.where(self.homeless, np.nan, self.stability.piles if self.stability else np.nan)

    def word(self, pile: int) -> str:
        """The verdict on one pile. Empty until it is resampled."""
        if self.homeless[pile]:
            return NO_HOME
        if not self.chance.is_clear and self.chance.evidence != "unknown":
            return BY_CHANCE
        value = self.pile_stability[pile]
        return next((word for least, word in VERDICTS if value >= least), "")

    @property
    def verdict(self) -> Verdict:
        if not self.chance.is_clear:
            evidence: Strength = "unknown" if self.chance.evidence == "unknown" else "none"
            return Verdict(evidence, f"{self.chance.text} Trust no pile or cluster.")
        words = Counter(map(self.word, range(self.consensus.count)))
        strays = words.pop(NO_HOME, 0)
        verb = "has" if strays == 1 else "have"
        rest = f" {counted(strays, 'card')} {verb} {NO_HOME}." if strays else ""
        if not self.stability:
            why = TOO_FEW_TO_RESAMPLE if self.resampled else "Stability was not tested."
            return Verdict("unknown", why + rest)
        if not (words["stable"] or words["doubtful"]):
            text = "No pile is stable: other participants would give other piles."
            return Verdict("none", text + rest)
        tally = ", ".join(f"{words[word]} {word}" for _, word in VERDICTS if words[word])
        if words["stable"]:
            return Verdict("clear", f"Piles under resampling: {tally}.{rest}")
        return Verdict("weak", f"No pile is clearly stable: {tally}.{rest}")

    @property
    def sentence(self) -> str:
        return (
            f"The sort that agrees best with everyone has {counted(self.consensus.count, 'pile')} "
            f"(mean adjusted Rand {self.consensus.mean_adjusted_rand:.3f})."
        )

    def members(self, pile: int) -> list[str]:
        """The steadiest cards first."""
        rows = np.flatnonzero(self.consensus.pile == pile)
        if self.stability:
            rows = rows[np.argsort(-self.stability.cards[rows], kind="stable")]
        return [self.consensus.cards[row] for row in rows]

    def heading(self, pile: int) -> str:
        size = counted(int((self.consensus.pile == pile).sum()), "card")
        word, value = self.word(pile), self.pile_stability[pile]
        heading = f"Pile {pile + 1}: {size}, {word}" if word else f"Pile {pile + 1}: {size}"
        return heading if np.isnan(value) else f"{heading} ({np.floor(100 * value) / 100:.2f})"

    def table(self) -> Table:
        """A row per pile."""
        piles = range(self.consensus.count)
        members = [self.members(pile) for pile in piles]
        return make_table(
            {
                "pile": [pile + 1 for pile in piles],
                "size": list(map(len, members)),
                "stability": self.pile_stability,
                "verdict": list(map(self.word, piles)),
                "labels": list(map(labels_text, self.labels)),
                "cards": list(map(", ".join, members)),
            }
        )

    def card_table(self) -> Table:
        pile, steady = self.consensus.pile, self.stability
        of_pile = np.append(self.pile_stability, np.nan)[pile]
        words = [*map(self.word, range(self.consensus.count)), ""]
        return self.consensus.table().assign(
            **{
                "pile stability": of_pile,
                "card stability": np.where(
                    np.isnan(of_pile), np.nan, steady.cards if steady else 0
                ),
                "verdict": np.array(words, object)[pile],
                "labels": np.array([*map(labels_text, self.labels), ""], object)[pile],
            }
        )


def consensus_piles(
    piles: Piles,
    options: ClusterOptions = ClusterOptions(),
    resample: bool = True,
    merged_labels: Merges = (),
    *,
    progress: Progress = no_progress,
) -> ConsensusPiles:
    first = stage(progress, 0, 0.2 if resample else 1)
    found = consensus(piles, options.seed, progress=stage(first, 0, 0.7))
    chance = against_chance(piles, progress=stage(first, 0.7, 1))
    steady = stability(piles, options.seed, progress=stage(progress, 0.2, 1)) if resample else None
    labels = labels_of_groups(piles, found.pile, merged_labels)
    return ConsensusPiles(found, labels, _homeless(piles, found), steady, chance, resample)


def _homeless(piles: Piles, found: Consensus) -> Array:
    alone = (np.append(pile_sizes(piles), 0)[pile_numbers(piles)] == 1).sum(axis=1)
    joined_by_most = 2 * alone <= piles.recorded.sum(axis=1)
    placed = found.pile >= 0
    sizes = np.bincount(found.pile[placed])
    return (sizes == 1) & (np.bincount(found.pile[placed], joined_by_most[placed]) > 0)
