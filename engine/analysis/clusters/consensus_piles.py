"""The consensus sort as it is shown: each pile's cards, stability and labels."""

from dataclasses import dataclass

import numpy as np

from engine.analysis.clusters.consensus import Consensus, Stability, consensus, stability
from engine.analysis.clusters.pile_labels import labels_of_groups, labels_text
from engine.analysis.clusters.tree import ClusterOptions
from engine.model.piles import Piles
from engine.model.progress import Progress, no_progress, stage
from engine.model.study import Merges
from engine.model.tables import Table, make_table
from engine.model.text import counted

# Hennig's rules of thumb for the mean Jaccard index.
VERDICTS = ((0.75, "stable"), (0.6, "doubtful"), (0, "unstable"))


@dataclass(frozen=True, eq=False)
class ConsensusPiles:
    consensus: Consensus
    labels: list[list[tuple[str, int]]]  # per pile: a label, and how many participants gave it
    stability: Stability | None

    def members(self, pile: int) -> list[str]:
        """The steadiest cards first."""
        rows = np.flatnonzero(self.consensus.pile == pile)
        if self.stability:
            rows = rows[np.argsort(-self.stability.cards[rows], kind="stable")]
        return [self.consensus.cards[row] for row in rows]

    def heading(self, pile: int) -> str:
        size = counted(int((self.consensus.pile == pile).sum()), "card")
        if not self.stability:
            return f"Pile {pile + 1}: {size}"
        value = round(self.stability.piles[pile], 2)
        verdict = next(word for least, word in VERDICTS if value >= least)
        verdict = verdict if self.stability.beats_chance else "perhaps chance"
        return f"Pile {pile + 1}: {size}, {verdict} ({value:.2f})"

    def notes(self) -> list[str]:
        notes = self.consensus.notes()
        if self.stability and not self.stability.beats_chance:
            notes.append("These sorts agree no more than random ones might, so trust no pile.")
        return notes

    def table(self) -> Table:
        """A row per pile."""
        piles = range(self.consensus.count)
        members = [self.members(pile) for pile in piles]
        return make_table(
            {
                "pile": [pile + 1 for pile in piles],
                "size": list(map(len, members)),
                "stability": self.stability.piles if self.stability else np.nan,
                "labels": list(map(labels_text, self.labels)),
                "cards": list(map(", ".join, members)),
            }
        )

    def card_table(self) -> Table:
        pile, steady = self.consensus.pile, self.stability
        return self.consensus.table().assign(
            **{
                "pile stability": np.append(steady.piles, np.nan)[pile] if steady else np.nan,
                "card stability": steady.cards if steady else np.nan,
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
    found = consensus(piles, options.seed, progress=stage(progress, 0, 0.15 if resample else 1))
    steady = stability(piles, options.seed, progress=stage(progress, 0.15, 1)) if resample else None
    return ConsensusPiles(found, labels_of_groups(piles, found.pile, merged_labels), steady)
