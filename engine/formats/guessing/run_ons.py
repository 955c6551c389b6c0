"""Rows of cards that may continue the pile above them, as on a form with too few boxes."""

import re
from dataclasses import replace

import numpy as np

from engine.formats.choices import Ambiguous, Finding, answers
from engine.formats.draft import Draft
from engine.formats.plan import Plan
from engine.formats.reader import UNNAMED
from engine.formats.shares import HALF
from engine.formats.sheet import SAMPLE, numbered
from engine.model.piles import Array

_ANSWERS = {True: "They continue it", False: "They are piles of their own"}
_OUTCOMES = {None: "may continue", True: "continues", False: "is kept apart from"}
_CONTINUED = re.compile(r"(?i)\W*\b(cont(['’]?d|inued|inuación)?|suite|forts(etzung)?)\W*$")


def without_run_ons(draft: Draft, plan: Plan, runs_on: bool | None) -> Draft:
    is_spaced = plan.layout == "placements" and plan.columns[plan.having("pile")[0]].named_once
    if not (is_spaced or (plan.layout == "piles" and not plan.lists_people)):
        return draft
    pile, first = numbered(draft.person, draft.pile_key)
    if is_spaced:
        found = draft.sheet.each(lambda cell: cell.startswith(UNNAMED), draft.label[first])
    else:
        found = _may_run_on(draft, first, np.bincount(pile), plan)
    found &= np.diff(draft.person[first], prepend=-1) == 0
    line, before = ("column", "before") if plan.arrangement.turned else ("row", "above")
    text = f"This {line} {_OUTCOMES[runs_on]} the pile {before} it."
    findings = [Finding(text, draft.place(n)[0]) for n in first[found][:SAMPLE].tolist()]
    if findings and runs_on is None:
        question = f"Some {line}s have no label of their own. Do they continue the pile {before}?"
        raise Ambiguous(question, answers("runs_on", _ANSWERS), findings)
    draft.findings += findings
    if not (runs_on and findings):
        return draft
    start = first[np.maximum.accumulate(np.arange(len(first)) * ~found)][pile]
    return replace(draft, label=draft.label[start], pile=draft.pile_key[start])


def _may_run_on(draft: Draft, first: Array, sizes: Array, plan: Plan) -> Array:
    """For each row. Where each card has a box, only a full row runs on, unless it says so."""
    sheet, label = draft.sheet, draft.label[first]
    number = label * 0 if draft.pile_numbers is None else draft.pile_numbers[first]
    is_named, is_full = (label | number) != 0, np.roll(sizes, 1) == sizes.max()
    stems = sheet.with_texts([_CONTINUED.sub("", text) for text in sheet.text(label)])[1]
    says_so = (stems != label) & ((stems == 0) | (stems == np.roll(stems, 1)))
    is_same = (label == np.roll(label, 1)) & (number == np.roll(number, 1))
    found = np.where(
        is_named, is_same & (is_full | (number != 0)), is_full | bool(plan.between_cards)
    )
    found &= not plan.arrangement.turned  # a column has room for any pile
    return (found | says_so) & (is_named.mean() > HALF)
