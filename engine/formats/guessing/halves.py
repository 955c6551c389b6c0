"""Cards whose names hold a comma, and that a list has cut in two."""

from dataclasses import replace

import numpy as np

from engine.formats.choices import Ambiguous, Finding, answers
from engine.formats.draft import Draft
from engine.formats.guessing.choice import SEVERAL
from engine.formats.guessing.frame import ENOUGH
from engine.formats.shares import FEW
from engine.model.text import listed, quoted

_ANSWERS = {True: "Yes, join the parts", False: "No, each part is a card"}


def with_halves_joined(draft: Draft, are_halves: bool | None) -> Draft:
    if are_halves is False or not (halves := _halves(draft)):
        return draft
    names = list(draft.cards)
    for first, second in sorted(halves.items(), reverse=True):
        names[first] = f"{names[first]}, {names[second]}"
    wholes = listed([quoted(names[n]) for n in halves if n not in halves.values()], 3)
    if are_halves is None:
        question = f"Does a comma belong to these cards' names? {wholes}."
        raise Ambiguous(question, answers("commas_in_names", _ANSWERS))
    draft.findings.append(Finding(f"Read as one card each: {wholes}."))
    kept = np.flatnonzero(~np.isin(draft.card, list(halves.values())))
    return replace(draft, cards=names).only(kept)


def _halves(draft: Draft) -> dict[int, int]:
    """Each name that is always followed by the same one, though no common order explains it."""
    counts, pile, names = np.bincount(draft.card), draft.pile_key, draft.cards
    is_inside = (np.diff(draft.person) == 0) & (pile[1:] == pile[:-1])
    before, after = draft.card[:-1][is_inside], draft.card[1:][is_inside]
    # Cards are numbered as they first come, so a second half has the next number.
    runs = np.bincount(before[after == before + 1], minlength=len(counts))[:-1]
    found = np.flatnonzero((runs == counts[:-1]) & (runs == counts[1:]) & (runs >= SEVERAL))
    if not len(found):
        return {}
    is_shuffled = np.isin(before * len(names) + after, after * len(names) + before).mean() > FEW
    has_capitals = all(n - 1 in found for n, name in enumerate(names) if not name[:1].isupper())
    return {
        n: n + 1
        for n in found.tolist()
        if (has_capitals and names[n + 1][:1].islower())
        or (is_shuffled and runs[n] >= 2 * ENOUGH and not names[n].isdecimal())
    }
