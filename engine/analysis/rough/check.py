"""The paper's Table 5: how well rules from each bin of pairs classify participants."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.analysis.resampling import deal_folds
from engine.analysis.rough.attributes import BIN_STARTS, Attributes, Candidates, find_candidates
from engine.analysis.rough.reducts import QUICK, find_reducts
from engine.analysis.rough.rules import count_rules, votes
from engine.model.errors import NotEnoughData, PilewiseError
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage
from engine.model.settings import DEFAULT_SEED
from engine.model.tables import Table, make_table

REPEATS = 10
REDUCTS = 10
BITS = {0: False, 1: True, "0": False, "1": True}
HEADINGS = {
    "from": "bin",
    "vectors": "vectors",
    "attributes": "attributes",
    "mean_dcoeff": "mean Dcoeff",
    "accuracy": "accuracy",
    "accuracy_sd": "SD",
    "held_out_accuracy": "held-out accuracy",
    "reduct_length": "reduct length",
    "rules": "rules",
    "coverage": "coverage",
    "held_out_coverage": "held-out coverage",
    "held_out_halvings": "held-out halvings",
    "completed_only": "completed only",
}
NO_BINS = "No other vector reaches a Dcoeff of 0.5 with this split."


@dataclass(frozen=True)
class Trial:
    """One bin on one halving of the participants."""

    accuracy: float | None  # of the covered; None if nobody is
    coverage: float
    reduct_length: float | None
    rules: int
    exhaustive: bool
    by_class: tuple[float | None, float | None]  # the accuracy within each


@dataclass(frozen=True, eq=False)
class Bin:
    start: float
    attributes: Attributes
    trials: list[Trial]  # with these attributes, which were picked using everyone
    held_out: list[Trial]  # with attributes picked on the training half alone

    @property
    def name(self) -> str:
        return f"{self.start:.2f} to {self.start + 0.05:.2f}"

    @cached_property
    def figures(self) -> dict[str, float | None]:
        accuracies = [trial.accuracy for trial in self.trials if trial.accuracy is not None]
        spread = float(np.std(accuracies, ddof=len(accuracies) > 1)) if accuracies else None
        return {
            "from": self.start,
            "vectors": self.attributes.available,
            "attributes": len(self.attributes),
            "mean_dcoeff": mean_of(self.attributes.dcoeffs.tolist()),
            "accuracy": mean_of(accuracies),
            "accuracy_sd": spread,
            "held_out_accuracy": mean_of([trial.accuracy for trial in self.held_out]),
            "reduct_length": mean_of([trial.reduct_length for trial in self.trials]),
            "rules": mean_of([trial.rules for trial in self.trials]),
            "coverage": mean_of([trial.coverage for trial in self.trials]),
            "held_out_coverage": mean_of([trial.coverage for trial in self.held_out]),
            "held_out_halvings": len(self.held_out),
            "completed_only": int(self.attributes.guessed.sum()),
        }


@dataclass(frozen=True, eq=False)
class ShuffledCheck:
    """The same check, of splits that were found in the same way in shuffled sorts."""

    by_bin: Array  # held-out accuracy, NaN where no halving filled the bin
    accuracy: float


@dataclass(frozen=True, eq=False)
class Check:
    piles: Piles
    bits: Array
    bins: list[Bin]  # the highest first
    has_unknowns: bool

    @property
    def baseline(self) -> float:
        """What always guessing the larger class would score."""
        return float(max(self.bits.mean(), 1 - self.bits.mean()))

    @property
    def filled_bins(self) -> list[Bin]:
        return [bin for bin in self.bins if len(bin.attributes)]

    def column(self, key: str) -> Array:
        """One figure of every bin, with NaN where a bin lacks it."""
        values = [bin.figures[key] for bin in self.bins]
        return np.array(values, float if None in values else None)

    def table(self, shuffled: ShuffledCheck | None = None) -> Table:
        table = make_table({heading: self.column(key) for key, heading in HEADINGS.items()})
        if shuffled is not None:
            table.insert(list(HEADINGS).index("held_out_accuracy") + 1, "shuffled", shuffled.by_bin)
        return table

    @property
    def summary(self) -> str:
        ones = int(self.bits.sum())
        papers = mean_of([trial.accuracy for bin in self.bins for trial in bin.trials])
        held_out = mean_of([trial.accuracy for bin in self.bins for trial in bin.held_out])
        scores = {
            "of new people rightly": held_out,
            "of those whose sorts helped to choose the pairs": papers,
        }
        means = ", and ".join(f"{v:.0%} {way}" for way, v in scores.items() if v is not None)
        return (
            f"It divides the sorts {len(self.bits) - ones} to {ones}. "
            + (f"Rules from a few pairs place {means}. " if means else "")
            + f"Always guessing the larger class places {self.baseline:.0%}."
        )

    @property
    def notes(self) -> list[str]:
        trials = [trial for bin in self.bins for trial in bin.trials + bin.held_out]
        notes = []
        if not self.filled_bins:
            notes.append(NO_BINS)
        if any(bin.held_out and not len(bin.attributes) for bin in self.bins):
            notes.append("A bin that is empty for everyone can be filled for half of the people.")
        if abs(2 * self.bits.sum() - len(self.bits)) > 1:
            notes.append("The classes are uneven, so Dcoeff is scaled to make the split itself 1.")
        if self.has_unknowns:
            notes.append(
                "Too many cards are unrecorded to fill in, so the vectors keep their unknowns."
            )
        if not all(trial.exhaustive for trial in trials):
            notes.append(
                "The tables are large: these are true reducts, but shorter ones may exist."
            )
        return notes


def check_split(
    piles: Piles, bits: Array | str, seed: int = DEFAULT_SEED, *, progress: Progress = no_progress
) -> Check:
    """How well rules on pairs tell a split's classes apart. `bits` are in the sorts' order."""
    classes = [BITS.get(bit) for bit in np.asarray(list(bits)).tolist()]
    if None in classes or len(classes) != piles.m:
        raise PilewiseError(f"A split needs a 0 or a 1 for each of the {piles.m:,} sorts.")
    return _check(piles, tuple(map(bool, classes)), seed, progress=progress)


@remembered
def _check(piles: Piles, classes: tuple[bool, ...], seed: int, *, progress: Progress) -> Check:
    piles.require_people(4)
    bits, random = np.array(classes), np.random.default_rng(seed)
    if bits.all() or not bits.any():
        raise NotEnoughData("A split needs a participant in each of its classes.")
    candidates = find_candidates(piles, progress=stage(progress, 0, 0.15)).for_split(bits)
    chosen = candidates.bins(bits, np.ones(piles.m, bool), stage(progress, 0.15, 0.2))
    bins = [Bin(start, table, [], []) for start, table in zip(BIN_STARTS, chosen, strict=True)]
    edges = np.linspace(0.2, 1, 2 * REPEATS + 1)
    for repeat in range(REPEATS):
        start, middle, end = edges[2 * repeat : 2 * repeat + 3]
        training = halve(piles, bits, random)
        afresh = held_out_trials(candidates, bits, training, stage(progress, start, middle))
        for place, (bin, held_out) in enumerate(zip(bins, afresh, strict=True)):
            if held_out:
                bin.held_out.append(held_out)
            if len(bin.attributes):
                bin.trials.append(run_trial(bin.attributes.values, bits, training))
            progress(middle + (end - middle) * place / len(bins))
    return Check(piles, bits, bins, candidates.unknown is not None)


def held_out_trials(
    candidates: Candidates, bits: Array, training: Array, progress: Progress
) -> list[Trial | None]:
    """For each bin, as the training half alone fills it."""
    trials = []
    for attributes in candidates.bins(bits, training, stage(progress, 0, 0.5)):
        trials.append(run_trial(attributes.values, bits, training) if len(attributes) else None)
        progress(0.5 + 0.5 * len(trials) / len(BIN_STARTS))
    return trials


def run_trial(values: Array, bits: Array, training: Array) -> Trial:
    known, classes = values[training], bits[training]
    reducts = find_reducts(known, classes, REDUCTS, effort=QUICK)
    cast = votes(known, classes, reducts.members, values[~training])
    covered = cast.any(axis=1)
    lead = (cast[:, 1] - cast[:, 0]) * np.where(bits[~training], 1, -1)
    # A tied vote counts as half right, which is what tossing a coin would score.
    right = (np.sign(lead[covered]) + 1) / 2
    in_class_1 = bits[~training][covered]
    return Trial(
        mean_of(right.tolist()),
        float(covered.mean()),
        mean_of(reducts.members.sum(axis=1).tolist()),
        count_rules(known, reducts.members),
        reducts.exhaustive,
        (mean_of(right[~in_class_1].tolist()), mean_of(right[in_class_1].tolist())),
    )


def halve(piles: Piles, bits: Array, random: np.random.Generator) -> Array:
    """A random training half. One that holds a single class teaches nothing, and is redrawn."""
    while True:
        training = deal_folds(piles, 2, random) == 1
        if bits[training].any() and not bits[training].all():
            return training


def mean_of(values: Sequence[float | None]) -> float | None:
    present = [value for value in values if value is not None]
    return sum(present) / len(present) if present else None
