"""Rows of cards that may continue the pile above them, as on a form with too few boxes."""

import re
from dataclasses import replace

import numpy as np

from engine.formats.choices import Ambiguous, Finding, answers
from engine.formats.draft import Draft
from engine.formats.shares import HALF
from engine.formats.sheet import SAMPLE, numbered

_ANSWERS = {True: "They continue it", False: "They are piles of their own"}
_OUTCOMES = {None: "may continue", True: "continues", False: "is kept apart from"}
_CONTINUED = re.compile(r"\b(cont(['’]?d|inued|inuación)?|suite|forts(etzung)?)\W*$", re.IGNORECASE)


def without_run_ons(draft: Draft, runs_on: bool | None, has_boxes: bool) -> Draft:
    """`has_boxes` if each card has a cell, so that only a full row runs on."""
    pile, first = numbered(draft.person, draft.pile_key)
    label, sizes = draft.label[first], np.bincount(pile)
    number = label * 0 if draft.pile_numbers is None else draft.pile_numbers[first]
    is_named, is_later = (label | number) != 0, np.diff(draft.person[first], prepend=-1) == 0
    if is_named.mean() <= HALF:
        return draft
    is_same = (label == np.roll(label, 1)) & (number == np.roll(number, 1))
    is_full = np.roll(sizes, 1) == sizes.max()
    found = (is_same & is_named & (is_full | (number != 0))) | (
        ~is_named & (is_full | (not has_boxes))
    )
    found = is_later & (found | draft.sheet.each(lambda cell: bool(_CONTINUED.search(cell)), label))
    text = f"This row {_OUTCOMES[runs_on]} the pile above it."
    findings = [Finding(text, draft.place(n)[0]) for n in first[found][:SAMPLE].tolist()]
    if findings and runs_on is None:
        question = "Some rows of cards have no label of their own. Do they continue the pile above?"
        raise Ambiguous(question, answers("runs_on", _ANSWERS), findings)
    draft.findings += findings
    if not runs_on:
        return draft
    start = first[np.maximum.accumulate(np.arange(len(first)) * ~found)][pile]
    return replace(draft, label=draft.label[start], pile=draft.pile_key[start])
