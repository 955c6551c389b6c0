"""Names of cards, participants and piles that may be typing mistakes. Only the user can tell."""

import re
from difflib import get_close_matches

import numpy as np

from engine.formats.cells import spelling
from engine.formats.choices import Ambiguous, Finding, answers
from engine.formats.draft import Draft
from engine.formats.guessing.frame import ENOUGH
from engine.formats.guessing.like_labels import MOST_SUSPECTS, Meant, is_a_letter_away, meant_labels
from engine.formats.shares import HALF, MOST
from engine.formats.sheet import SAMPLE, kinds
from engine.model.piles import Array
from engine.model.text import listed, quoted

ANSWERS = {True: "Yes, correct them", False: "No, they are meant"}
_OUTCOMES = {None: "may be", True: "is read as", False: "is kept apart from"}


def without_slips(draft: Draft, are_slips: bool | None, is_list: bool) -> Draft:
    names = {"card": draft.cards, "person": draft.people, "label": draft.sheet.texts}
    meant = {"label": meant_labels(draft)}
    if is_list:
        cards = _meant(draft.cards, draft.card, draft.person)
        meant["card"] = [(own, right) for own, right in cards if not _is_a_fact(draft, right[0])]
        meant["person"] = _meant(draft.people, draft.person, draft.card)
    pairs, findings = [], []
    for part, found in meant.items():
        for placements, right in found:
            slip = quoted(names[part][getattr(draft, part)[placements[0]]])
            name = " and ".join(quoted(names[part][n]) for n in right)
            pairs.append(f"{slip} for {name}")
            text = f"{slip} {_OUTCOMES[are_slips]} {name}."
            findings += [Finding(text, *draft.place_of(part, n)) for n in placements[: SAMPLE // 3]]
    if not pairs:
        return draft
    if are_slips is None:
        some = listed(list(dict.fromkeys(pairs)), 4)
        question = f"Are these typing mistakes, or other ways to write one name? {some}."
        raise Ambiguous(question, answers("slips", ANSWERS), findings)
    draft.findings += findings
    if not are_slips:
        return draft
    for part, found in meant.items():
        draft = _corrected(draft, part, found)
    return draft.only(np.arange(len(draft.card))) if is_list else draft


def _is_a_fact(draft: Draft, card: int) -> bool:
    """As “female” is, which some have beside one caption, and no card beside it."""
    own = draft.card == card
    others = np.bincount(draft.card[np.isin(draft.label, draft.label[own])])
    return kinds(draft.label[own]) == 1 and bool(others.max() < MOST * len(draft.people))


def _corrected(draft: Draft, part: str, found: Meant) -> Draft:
    """A second name that was meant adds a placement."""
    index, source = getattr(draft, part).copy(), [np.arange(len(draft.card))]
    added = []
    for placements, (first, *others) in found:
        index[placements] = first
        source += [placements] * len(others)
        added += [np.full(len(placements), name) for name in others]
    corrected = draft.taking(np.concatenate(source))
    setattr(corrected, part, np.concatenate([index, *added]))
    return corrected


def _meant(names: list[str], index: Array, other: Array) -> Meant:
    """The placements of each card that stands just where one of a like name is missing.

    With the two swapped, the same goes for participants.
    """
    counts, size = np.bincount(index), np.count_nonzero(np.bincount(other))
    suspects = np.flatnonzero((counts > 0) & (counts <= max(1, HALF * size)))
    is_whole = counts[counts > HALF * size].sum() >= HALF * len(index)
    if not (is_whole and 0 < len(suspects) <= MOST_SUSPECTS):
        return []
    has = np.zeros((len(counts), other.max() + 1), bool)
    has[index, other] = True
    found, is_gappy = [], size < ENOUGH and (counts == size - 1).sum() > len(suspects) + 1
    is_complete = size > ENOUGH and (counts == size).mean() > HALF
    for n in suspects.tolist():
        fits = ~has[:, has[n]].any(axis=1) & (counts >= counts[n])
        fits &= counts + counts[n] >= (MOST if counts[n] > 1 else HALF) * size  # a whole card
        fits[n:] &= counts[n:] > counts[n]  # of two that are as common, the first is right
        lacking = {spelling(names[k])[:SAMPLE]: k for k in np.flatnonzero(fits).tolist()}
        typed = spelling(names[n])[:SAMPLE]
        # A comma may be missing, or a remark may stand beside the name, as in “oak (unsure)”.
        longest_first = "|".join(map(re.escape, sorted(lacking, key=len, reverse=True)))
        within = re.findall(rf"(?<!\w)(?:{longest_first})(?!\w)", typed) if lacking else []
        within = within[:1] if within and typed.startswith(f"{within[0]} (") else within
        # Another word for it, which several people have in its place, need not look like it.
        exact = [name for name, k in lacking.items() if 1 < counts[n] == size - counts[k]]
        # Among a few sorts with many gaps, some card is missing wherever a rare one stands.
        near = [name for name in lacking if not is_gappy or is_a_letter_away(typed, name)]
        like = within or get_close_matches(typed, near, 1)
        if like := like or get_close_matches(typed, exact if is_complete else (), 1, cutoff=0):
            found.append((np.flatnonzero(index == n), [lacking[name] for name in like]))
    return found
