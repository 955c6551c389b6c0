"""What the study holds, and what is missing from it."""

from collections.abc import Iterator

import numpy as np

from engine import __version__
from engine.analysis.summary import count_study, omissions, people_and_sorts
from engine.model.moves import moves_table
from engine.model.tables import make_table
from engine.model.text import counted
from engine.report.parts import Job, Listing, Method, Part, Text, notes


def overview(job: Job) -> Iterator[Part]:
    piles, counts = job.piles, count_study(job.piles)
    yield from notes(omissions(job.study))
    yield Listing("Summary", make_table({k: [v] for k, v in counts.items()}), "What was analysed.")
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
    yield Text(f"{sorting} {missing}")
    yield Method(f"{sorting} {missing} The data was analysed with Pilewise {__version__}.")
    if piles.people < piles.m:
        yield Method(
            "Each sort entered the analyses separately. Wherever participants were resampled, "
            "held out or shuffled, one person's sorts stayed together."
        )
    if len(moved := moves_table(job.study)):
        yield Listing("Moves on screen", moved)
    people = {"participant": piles.participants, "piles": made, "unrecorded": gaps.sum(axis=0)}
    table = make_table(people).sort_values("unrecorded", ascending=False, kind="stable")
    order = ", those with most unrecorded cards first" * bool(gaps.any())
    yield Listing("Piles per participant", table, f"The participants{order}.")
    if gaps.any():
        cards = make_table({"card": piles.cards, "unrecorded for": gaps.sum(axis=1)})
        cards = cards[gaps.any(axis=1)].sort_values(
            "unrecorded for", ascending=False, kind="stable"
        )
        yield Listing("Unrecorded cards", cards, "Cards that are unrecorded for some participants.")
