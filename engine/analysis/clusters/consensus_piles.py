"""The consensus sort as it is shown: each pile's cards, stability and labels."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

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
from engine.analysis.clusters.structure import (
    MOST_TOLD,
    NO_HOME,
    Structure,
    some_cards,
    suggested_structure,
)
from engine.analysis.clusters.tree import ClusterOptions
from engine.analysis.verdict import Strength, Verdict
from engine.model.piles import Array, Piles
from engine.model.progress import Progress, no_progress, stage
from engine.model.study import Merges
from engine.model.tables import Table, make_table
from engine.model.text import counted, quoted
from engine.model.values import Texts, as_levels

# Hennig's rules of thumb for the mean Jaccard index.
VERDICTS = ((0.75, "stable"), (0.6, "doubtful"), (0, "unstable"))
BY_CHANCE, SEEN_BY_FEW = "perhaps chance", "seen by too few to tell"
FEW_FIT = "though few people's piles fit it"
LETTERS_TOLD, NEARLY_ALL, NOT_ALL = 60, 0.9, 0.75


@dataclass(frozen=True, eq=False)
class ConsensusPiles:
    consensus: Consensus
    labels: list[list[tuple[str, int]]]  # per pile: a label, and how many participants gave it
    structure: Structure  # the same piles, with names and with each card's backing
    stability: Stability | None
    resampled: bool  # whether stability was asked for

    @property
    def chance(self) -> Verdict:
        """In a small deck even piles of pure noise often come back well."""
        return self.structure.chance

    @cached_property
    def homeless(self) -> Array:
        """Per pile: it is one card, which most people put with others."""
        pile = self.consensus.pile
        lonely = np.bincount(pile[pile >= 0], self.structure.homeless[pile >= 0])
        return (np.bincount(pile[pile >= 0]) == 1) & (lonely > 0)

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
        if self.stability and np.isnan(value):
            return SEEN_BY_FEW
        return next((word for least, word in VERDICTS if value >= least), "")

    @property
    def verdict(self) -> Verdict:
        if not self.chance.is_clear:
            evidence: Strength = "unknown" if self.chance.evidence == "unknown" else "none"
            return Verdict(evidence, f"{self.chance.text} Trust no pile or cluster.")
        verdict, strays = self._stability_verdict(), int(self.structure.homeless.sum())
        verb = "has" if strays == 1 else "have"
        rest = f" {counted(strays, 'card')} {verb} {NO_HOME}." if strays else ""
        return Verdict(verdict.evidence, verdict.text + rest)

    def _stability_verdict(self) -> Verdict:
        words = Counter(map(self.word, range(self.consensus.count)))
        if not self.stability:
            why = TOO_FEW_TO_RESAMPLE if self.resampled else "Stability was not tested."
            return Verdict("unknown", why)
        if words[SEEN_BY_FEW] and not any(words[word] for _, word in VERDICTS):
            return Verdict("unknown", f"The piles were {SEEN_BY_FEW} whether they are stable.")
        if not (words["stable"] or words["doubtful"]):
            return Verdict("none", "No pile is stable: other participants would give other piles.")
        words["with one stray card"] = words[NO_HOME]
        kinds = (*(word for _, word in VERDICTS), SEEN_BY_FEW, "with one stray card")
        tally = ", ".join(f"{words[word]} {word}" for word in kinds if words[word])
        if words["stable"]:
            return Verdict("clear", f"Piles under resampling: {tally}.")
        return Verdict("weak", f"No pile is clearly stable: {tally}.")

    def finding(self, attributes: Mapping[str, Texts]) -> Verdict:
        """The verdict, with the piles that it is about, told by the cards' `attributes`."""
        verdict, count = self.verdict, self.consensus.count
        if not self.chance.is_clear:
            return verdict
        words = [self.word(pile) for pile in range(count)]
        text = f"{self._size}."
        firm = "stable" if "stable" in words else "doubtful"
        if own := [pile for pile in range(count) if words[pile] == firm]:
            own.sort(key=lambda pile: -len(self.members(pile)))
            named = own if len(own) <= MOST_TOLD + 1 else own[:3]
            told = [self._described(pile, attributes) for pile in named]
            more = f"; and {len(own) - len(told)} more" if len(own) > len(told) else ""
            which = "all of them" if len(own) == count > 1 else f"{len(own)} of them"
            how = "would" if firm == "stable" else "might"
            text += f" Other people {how} give {which} again: {'; '.join(told)}{more}."
        else:
            text += f" {self._stability_verdict().text}"
        found = self.structure
        for flags, state in (
            (found.torn, "Torn between piles"),
            (found.homeless, f"With {NO_HOME}"),
        ):
            text += f" {state}: {found.named(flags)}." if flags.any() else ""
        # A few firm piles among many that are not leave most of the question open.
        firmly = sum(len(self.members(pile)) for pile in range(count) if words[pile] == "stable")
        is_minor = verdict.is_clear and 2 * firmly < len(found.cards)
        return Verdict("weak" if is_minor else verdict.evidence, f"{text} {found.caution}".strip())

    def _described(self, pile: int, attributes: Mapping[str, Texts]) -> str:
        members, name = self.members(pile), self.structure.names[pile]
        if name != f"Pile {pile + 1}":
            return f"{quoted(name)} ({counted(len(members), 'card')})"
        if len(members) == 1:
            return f"{quoted(members[0])} alone"
        if len(members) > MOST_TOLD and (traits := [*self._traits(pile, attributes)][:3]):
            return f"{len(members):,} cards ({', '.join(traits)})"
        if len(", ".join(members)) <= LETTERS_TOLD:
            return some_cards(members, len(members))
        return some_cards(members, 3)

    def _traits(self, pile: int, attributes: Mapping[str, Texts]) -> Iterator[str]:
        """Values that nearly all its cards have, and the deck as a whole does not."""
        for name, texts in attributes.items():
            codes, levels = as_levels(texts)
            own = codes[self.consensus.pile == pile]
            for code in np.unique(own[own >= 0]).tolist():
                share = (own == code).mean()
                if share >= NEARLY_ALL and (codes == code).mean() <= NOT_ALL:
                    yield f"{name} {'mostly ' if share < 1 else ''}{quoted(levels[code])}"

    @property
    def sentence(self) -> str:
        return f"{self._size} (mean adjusted Rand {self.consensus.mean_adjusted_rand:z.3f})."

    @property
    def _size(self) -> str:
        piles = counted(self.consensus.count, "pile")
        return f"The sort that agrees best with everyone has {piles}"

    def members(self, pile: int) -> list[str]:
        """The steadiest cards first."""
        rows = np.flatnonzero(self.consensus.pile == pile)
        if self.stability:
            rows = rows[np.argsort(-self.stability.cards[rows], kind="stable")]
        return [self.consensus.cards[row] for row in rows]

    def state(self, pile: int) -> str:
        size = counted(int((self.consensus.pile == pile).sum()), "card")
        word, value = self.word(pile), self.pile_stability[pile]
        state = f"{size}, {word}" if word else size
        if not np.isnan(value):
            state += f" ({np.floor(100 * value) / 100:.2f})"
        return f"{state}, {FEW_FIT}" if self.structure.poorly_backed[pile] else state

    def heading(self, pile: int) -> str:
        return f"Pile {pile + 1}: {self.state(pile)}"

    def table(self) -> Table:
        """A row per pile."""
        piles = range(self.consensus.count)
        members = [self.members(pile) for pile in piles]
        return make_table(
            {
                "pile": [pile + 1 for pile in piles],
                "name": self.structure.names,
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
                NO_HOME: self.structure.homeless,
                "torn": self.structure.torn,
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
    against_chance(piles, progress=stage(first, 0.7, 1))
    steady = stability(piles, options.seed, progress=stage(progress, 0.2, 1)) if resample else None
    labels = labels_of_groups(piles, found.pile, merged_labels)
    structure = suggested_structure(piles, found.pile, merged_labels, "Pile")
    return ConsensusPiles(found, labels, structure, steady, resample)
