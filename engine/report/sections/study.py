"""What the study holds, and what is missing from it."""

from collections.abc import Iterator

import numpy as np

from engine import __version__
from engine.analysis.chance import CLEAR, SHUFFLES, WEAK, against_chance
from engine.analysis.scope import described
from engine.analysis.summary import count_study, omissions, people_and_sorts
from engine.model.moves import moves_table
from engine.model.tables import make_table
from engine.model.text import counted
from engine.report.parts import Job, Listing, Method, Part, Text, notes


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
    shown = {"sorts" if name == "participants" else name: [n] for name, n in counts.items()}
    yield Listing("Summary", make_table(shown), "What was analysed.")
    piles.require(cards=1)
    made, gaps = piles.pile_counts, ~piles.recorded
    spread = f"{made.min()} to {made.max()} piles each (median {np.median(made):g})"
    if made.min() == made.max():
        spread = f"{counted(made[0], 'pile')} each"
    sorting = f"{people_and_sorts(piles)} sorted {counted(piles.n, 'card')} into {spread}."
    missing = "Every placement was recorded."
    if gaps.any():
        missing = (
            f"Of {gaps.size:,} placements, {gaps.sum():,} ({100 * gaps.mean():.3g}%) went "
            "unrecorded. An unrecorded card was treated as unknown, and never as a pile."
        )
        had = piles.recorded.sum(axis=0)
        each = f"{had.min():,}" if had.min() == had.max() else f"{had.min():,} to {had.max():,}"
        missing += f" A sort had {each} of the cards."
    yield Text(f"{sorting} {missing}")
    yield Method(f"{sorting} {missing} The data was analysed with Pilewise {__version__}.")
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
    order = ", those with most unrecorded cards first" if gaps.any() else ""
    yield Listing("Piles per participant", table, f"The {piles.noun}s{order}.")
    if gaps.any():
        cards = make_table({"card": piles.cards, "unrecorded for": gaps.sum(axis=1)})
        cards = cards[gaps.any(axis=1)].sort_values(
            "unrecorded for", ascending=False, kind="stable"
        )
        yield Listing("Unrecorded cards", cards, f"Cards that some {piles.noun}s lack.")


def _exclusions(job: Job) -> Iterator[str]:
    if (count := len(job.scope.decks)) > 1:
        yield f"This was the first by size of {count} separate decks, with no card in common."
    if job.scope.unseen:
        yield f"That is without {counted(len(job.scope.unseen), 'card')} that nobody recorded."
    yield from omissions(job.study)
