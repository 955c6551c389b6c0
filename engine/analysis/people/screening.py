"""Sorts that are worth a second look, each with its reasons. Nobody is left out for them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.analysis.agreement import pair_correlations
from engine.analysis.chance import against_chance
from engine.analysis.indicators import together_share
from engine.analysis.people.culture import Culture, cultural_consensus
from engine.analysis.people.strays import FEWEST_CARDS, agree_with_nobody
from engine.analysis.verdict import Verdict
from engine.model import values
from engine.model.piles import Array, Piles, remembered
from engine.model.progress import Progress, no_progress, stage
from engine.model.study import Study
from engine.model.tables import Table, make_table
from engine.model.text import counted, listed

IN_ONE_PILE, ALONE = 0.8, 0.75  # shares of the recorded cards
MOST_COPIES = 2  # a sort that more others share is plain agreement
EASY_SORT = 0.1  # where more of the sorts agree so, two alike are no surprise
NEAR_COPY, USUAL_BEST_MATCH = 0.95, 0.7
IN_ORDER, ORDINARY_ORDER = 0.9, 0.6
SHORT_TIME = 0.25  # of the median
COMPETENCE = "How closely a sort follows the shared pattern: 0 is not at all, 1 the most."
Flag = tuple[int, str]  # a sort's column, and the reason


@dataclass(frozen=True, eq=False)
class Screening:
    participants: tuple[str, ...]
    flags: list[list[str]]  # by sort
    culture: Culture
    notes: list[str]

    @property
    def verdict(self) -> Verdict:
        names = [name for name, own in zip(self.participants, self.flags, strict=True) if own]
        if not names:
            return Verdict("none", "No sort stands out for a second look.")
        return Verdict(
            "weak",
            f"Worth a second look: {counted(len(names), 'sort')} ({listed(names)}). An unusual "
            "sort can be sincere, so nobody was left out.",
        )

    def table(self) -> Table:
        """The flagged first, and then the least competent."""
        table = make_table(
            {
                "participant": self.participants,
                "competence": self.culture.competence,
                "worth a second look": ["; ".join(own) for own in self.flags],
            }
        )
        unflagged = np.array([not own for own in self.flags])
        return table.iloc[np.lexsort([self.culture.competence, unflagged])]


def screen(study: Study, piles: Piles, *, progress: Progress = no_progress) -> Screening:
    piles.require(cards=3)
    culture = cultural_consensus(piles, progress=stage(progress, 0, 0.5))
    strays, notes = _strays(piles, progress=stage(progress, 0.5, 1))
    flags: list[list[str]] = [[] for _ in piles.participants]
    for column, reason in (
        *_extremes(piles),
        *_copies(piles),
        *_in_order(study, piles),
        *_hurried(study, piles),
        *strays,
    ):
        flags[column].append(reason)
    return Screening(piles.participants, flags, culture, notes)


@remembered
def _strays(piles: Piles, *, progress: Progress = no_progress) -> tuple[list[Flag], list[str]]:
    untested = "Single sorts were not checked against the rest"
    if piles.recorded.sum(axis=0).max() < FEWEST_CARDS:
        return [], [f"{untested}: that takes sorts of at least {FEWEST_CARDS} cards."]
    if piles.people < 2:
        return [], [f"{untested}: that takes the sorts of two people."]
    if not against_chance(piles).is_clear:
        return [], [f"{untested}: as a whole, the sorts do not clearly agree."]
    found = np.flatnonzero(agree_with_nobody(piles, progress)).tolist()
    return [(column, "no evidence of agreeing with the others") for column in found], []


def _extremes(piles: Piles) -> Iterator[Flag]:
    for column, codes in enumerate(piles.codes.T):
        sizes = np.bincount(codes[codes >= 0])
        if (cards := sizes.sum()) < 2:
            yield column, f"{counted(cards, 'card')} recorded"
        elif sizes.max() >= IN_ONE_PILE * cards:
            yield column, f"{sizes.max():,} of {cards:,} cards in one pile"
        elif (alone := (sizes == 1).sum()) >= ALONE * cards:
            yield column, f"{alone:,} of {cards:,} cards alone"


def _copies(piles: Piles) -> Iterator[Flag]:
    seen = piles.recorded.astype(np.float32)
    common, own = seen.T @ seen, seen.sum(axis=0)
    alike = np.nan_to_num(pair_correlations(piles)) * (common >= 0.7 * np.maximum.outer(own, own))
    np.fill_diagonal(alike, 0)
    exact = 1 - 1e-9
    least = NEAR_COPY if np.median(alike.max(axis=1)) < USUAL_BEST_MATCH else exact
    matches = [np.flatnonzero(row >= least) for row in alike]
    sharers = np.array([len(np.unique(piles.persons[twins])) for twins in matches])
    if (sharers > MOST_COPIES).mean() > EASY_SORT:
        return
    for column, twins in enumerate(matches):
        if 0 < sharers[column] <= MOST_COPIES:
            how = "the same" if alike[column, twins].min() >= exact else "nearly the same"
            yield column, f"{how} piles as {listed([piles.participants[twin] for twin in twins])}"


def _in_order(study: Study, piles: Piles) -> Iterator[Flag]:
    """Cut into runs, or dealt round like a hand. A deck that is listed by kind flags nobody."""
    shares, rates = np.zeros((piles.m, 2)), together_share(piles.codes)
    for column, name in enumerate(piles.participants):
        dealt = [piles.row[card] for card in study.row[name].sort.dealt if card in piles.row]
        codes = piles.codes[dealt or slice(None), column]
        codes, count = codes[codes >= 0], piles.pile_counts[column]
        if len(codes) >= max(FEWEST_CARDS, 2 * count) and rates[column] < ORDINARY_ORDER:
            repeats = [(codes[step:] == codes[:-step]).sum() for step in (1, count)]
            shares[column] = np.divide(repeats, len(codes) - count)
    unusual: Array = (shares >= IN_ORDER) & (np.median(shares, axis=0) < ORDINARY_ORDER)
    for column in np.flatnonzero(unusual.any(axis=1)).tolist():
        yield column, "piles that follow the order of the deck"


def _hurried(study: Study, piles: Piles) -> Iterator[Flag]:
    for name, texts in values.of_sorts(study, piles).items():
        if values.is_time_taken(name) and (times := values.as_numbers(texts)) is not None:
            usual = np.nanmedian(times)
            for column in np.flatnonzero(times < SHORT_TIME * usual).tolist():
                yield column, f"under a quarter of the usual time ({name}: {texts[column]})"
