"""What the study holds, and what is missing from it."""

from collections.abc import Iterator

import numpy as np

from engine import __version__
from engine.analysis.chance import CLEAR, SHUFFLES, WEAK, against_chance
from engine.analysis.clusters.tree import ClusterOptions
from engine.analysis.findings import findings, findings_table
from engine.analysis.groups.comparison import GroupOptions
from engine.analysis.people.reliability import EnoughOptions
from engine.analysis.scope import described
from engine.analysis.strategies.groups import StrategyOptions
from engine.analysis.summary import count_study, omissions, size_sentence
from engine.model.moves import moves_table
from engine.model.tables import make_table
from engine.model.text import counted
from engine.report.parts import Job, Listing, Method, Part, Text, notes


def all_findings(job: Job) -> Iterator[Part]:
    for kind in (EnoughOptions, ClusterOptions, StrategyOptions, GroupOptions):
        job.options(kind)
    found = findings(job.study, job.piles, progress=job.progress)
    yield from found
    yield Listing("Findings", findings_table(found))
    yield Method(
        "Each finding is the verdict of the analysis for its question. Where the participants had "
        "several attributes, the p of each comparison was adjusted by Holm's method; the cards' "
        "attributes were allowed for by Bonferroni's."
    )


def overview(job: Job) -> Iterator[Part]:
    piles, counts = job.piles, count_study(job.piles)
    yield from notes(omissions(job.study))
    yield from notes(
        job.scope.notes("For a report on another, choose it under Filter, or add --deck.")
    )
    if len(job.scope.decks) > 1:
        decks = {
            "deck": range(1, len(job.scope.decks) + 1),
            "holds": [*map(described, job.scope.decks)],
        }
        yield Listing("Decks", make_table(decks), "The separate decks.")
    yield Listing("Summary", make_table({name: [n] for name, n in counts.items()}))
    piles.require(cards=1)
    made, gaps, text = piles.pile_counts, ~piles.recorded, size_sentence(piles)
    if gaps.any():
        had = piles.recorded.sum(axis=0)
        each = f"{had.min():,}" if had.min() == had.max() else f"{had.min():,} to {had.max():,}"
        text += (
            " An unrecorded card was treated as unknown, and never as a pile. "
            f"A sort had {each} of the cards."
        )
    yield Text(text)
    yield Method(f"{text} The data was analysed with Pilewise {__version__}.")
    yield from map(Method, _exclusions(job))
    if piles.people < piles.m:
        yield Method(
            "Each sort entered the analyses separately. Wherever participants were resampled, "
            "held out or shuffled, one person's sorts stayed together."
        )
    if len(moved := moves_table(job.study)):
        yield Listing("Moves on screen", moved)
    if piles.n > 1:
        chance = against_chance(piles, progress=job.progress)
        yield Text(chance.text, "" if chance.is_clear else "note")
        yield Method(
            f"Agreement beyond chance was tested by shuffling each person's cards up to {SHUFFLES} "
            "times, and comparing the leading eigenvalues of the pile indicators. It counted as "
            f"clear at p ≤ {CLEAR:g} and as weak at p ≤ {WEAK:g}; unless it was clear, no pile was "
            "called stable and no groups distinct."
        )
    people = {"participant": piles.participants, "piles": made, "unrecorded": gaps.sum(axis=0)}
    table = make_table(people).sort_values("unrecorded", ascending=False, kind="stable")
    yield Listing("Piles per participant", table)
    if gaps.any():
        cards = make_table({"card": piles.cards, "unrecorded for": gaps.sum(axis=1)})
        cards = cards.iloc[np.flatnonzero(gaps.any(axis=1))].sort_values(
            "unrecorded for", ascending=False, kind="stable"
        )
        yield Listing("Unrecorded cards", cards)


def _exclusions(job: Job) -> Iterator[str]:
    if (count := len(job.scope.decks)) > 1:
        yield f"This was the first by size of {count} separate decks, with no card in common."
    if job.scope.unseen:
        yield f"That is without {counted(len(job.scope.unseen), 'card')} that nobody recorded."
    yield from omissions(job.study)
