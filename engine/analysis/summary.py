"""What a study holds, and what the analyses leave out of it."""

from dataclasses import replace

import numpy as np

from engine.model.piles import Piles
from engine.model.study import NO_REASON, Study
from engine.model.text import counted, listed


def count_study(piles: Piles) -> dict[str, int]:
    return {
        "cards": piles.n,
        "participants": piles.m,
        "people": piles.people,
        "piles": int(piles.pile_counts.sum()),
        "unrecorded": int((~piles.recorded).sum()),
        "pairs": piles.n * (piles.n - 1) // 2,
    }


def omissions(study: Study, most_names: int = 6) -> list[str]:
    """A sentence for each kind of thing that stays out of the analyses."""
    left_out: dict[tuple[str, str], list[str]] = {
        ("uncompared second entry", ""): [
            row.id for row in study.analysed if row.second and row.second.finished
        ],
        ("unfinished sort", ""): [row.id for row in study.unfinished],
    }
    for person in study.participants:
        if person.left_out and any(sitting.sort.finished for sitting in person.sittings):
            left_out.setdefault(("participant", person.left_out), []).append(person.id)
    for row in study.rows:
        if row.sitting.left_out and row.sort.finished and not row.person.left_out:
            left_out.setdefault(("sort", row.left_out), []).append(row.id)
    for card in study.cards:
        if card.left_out:
            left_out.setdefault(("card", card.left_out), []).append(card.id)
    sentences = [
        f"Left out: {counted(len(ids), noun)} ({listed(ids, most_names)}){_because(reason)}."
        for (noun, reason), ids in left_out.items()
        if ids
    ]
    return [*sentences, filter_sentence(study)] if study.only else sentences


def filter_sentence(study: Study) -> str:
    whole = replace(study, only=())
    counts = {
        "sorts": f"{len(study.analysed):,} of {counted(len(whole.analysed), 'sort')}",
        "cards": f"{len(study.analysed_cards):,} of {counted(len(whole.analysed_cards), 'card')}",
    }
    rosters = {"sorts" if only.roster == "chosen" else only.roster for only in study.only}
    shown = " and ".join(text for name, text in counts.items() if rosters & {name, "decks"})
    return f"Filtered to {shown}: only {', and '.join(map(str, study.only))}."


def size_sentence(piles: Piles) -> str:
    made, gaps = piles.pile_counts, ~piles.recorded
    spread = f"{made.min()} to {made.max()} piles each (median {np.median(made):g})"
    if made.min() == made.max():
        spread = f"{counted(made[0], 'pile')} each"
    missing = "Every placement was recorded."
    if gaps.any():
        missing = (
            f"Of {gaps.size:,} placements, {gaps.sum():,} ({100 * gaps.mean():.3g}%) went "
            "unrecorded."
        )
    return f"{people_and_sorts(piles)} sorted {counted(piles.n, 'card')} into {spread}. {missing}"


def people_and_sorts(piles: Piles) -> str:
    people = counted(piles.people, "participant")
    return people if piles.people == piles.m else f"{people} ({piles.m:,} sorts in all)"


def _because(reason: str) -> str:
    return "" if reason in ("", NO_REASON) else f": {reason.rstrip('.')}"
