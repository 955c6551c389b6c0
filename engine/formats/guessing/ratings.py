"""Grades, results and ratings have the shape of a closed sort. Some signs tell them apart."""

import re

import numpy as np

from engine.formats.cells import form_of, pile_number
from engine.formats.choices import Ambiguous, Answer
from engine.formats.draft import Draft
from engine.formats.guessing.frame import ENOUGH
from engine.formats.guessing.score import Signs
from engine.formats.headings import role_of
from engine.formats.plan import Plan
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import SAMPLE, evenly, lines_with
from engine.model.piles import Array

_ITEM = re.compile(r"item[ _.]?\d+", re.IGNORECASE)
_HOW_OFTEN = re.compile(r"(?i)never|rarely|seldom|sometimes|often|always|(dai|week|month)ly")
_MOST_STEPS = 11  # of a scale
_NO_AGREEMENT = 0.02


def doubt_about_piles(plan: Plan, draft: Draft, signs: Signs) -> Ambiguous | None:
    """Unless the table says that it holds piles."""
    heading = plan.columns[plan.having(plan.holds)[0]].heading
    if role_of(heading) == "pile" or not (sign := _sign(plan, draft, signs)):
        return None
    question = f"It could hold ratings or results, and no sorts: {sign}."
    return Ambiguous(question, [Answer("They are piles", "layout", plan.layout)])


def _sign(plan: Plan, draft: Draft, signs: Signs) -> str:
    sheet, cells = draft.sheet, evenly(draft.grid(SAMPLE // 2), SAMPLE)
    cells = cells * sheet.each(lambda cell: bool(form_of(cell)), cells)
    values, numbers = sheet.distinct(cells), sheet.each(pile_number, cells, int)
    is_a_table = plan.holds == "pile"
    if not 1 < len(values) <= _MOST_STEPS or (is_a_table and min(cells.shape) <= ENOUGH):
        return ""
    is_closed = lines_with(cells.T)[values].min() > HALF * cells.shape[1]
    if (numbers < 0).mean() > HALF:
        if len(values) == 2 and plan.layout == "placements" and plan.header is not None:
            return "it has only two answers"
        if is_closed and sheet.share(_HOW_OFTEN.search, values) > HALF:
            return "its cells say how often"
        is_chance = is_closed and not plan.clean and signs.agreement < _NO_AGREEMENT
        return "people agree no more than by chance" if is_chance else ""
    if is_a_table and len(values) > 3 and signs.in_order < FEW and _is_a_scale(numbers, cells != 0):
        return "its cells look like steps of a scale"
    are_letters = is_closed and sheet.share(str.isalpha, cells) > MOST
    is_a_test = are_letters and all(map(_ITEM.fullmatch, draft.cards))
    return "it looks like the answers to a test" if is_a_test else ""


def _is_a_scale(numbers: Array, known: Array) -> bool:
    """Those who differ about a card mostly choose a value nearby."""
    apart = np.abs(numbers[:, :, None] - numbers[:, None])[known[:, :, None] & known[:, None]]
    anywhere = np.abs(numbers[known][:, None] - evenly(numbers[known], SAMPLE))
    far, by_chance = ((steps**2).sum() / max(1, (steps > 0).sum()) for steps in (apart, anywhere))
    return bool(far < MOST**2 * by_chance)
