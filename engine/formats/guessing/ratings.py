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
_MOST_STEPS = 11  # of a scale
_NO_AGREEMENT = 0.02


def doubt_about_piles(plan: Plan, draft: Draft, signs: Signs) -> Ambiguous | None:
    """Unless the table says that it holds piles."""
    heading = plan.columns[plan.having(plan.holds)[0]].heading
    cells = evenly(draft.grid(SAMPLE // 2), SAMPLE)
    cells = cells * draft.sheet.each(lambda cell: bool(form_of(cell)), cells)
    values, numbers = draft.sheet.distinct(cells), draft.sheet.each(pile_number, cells, int)
    are_few = min(cells.shape) <= ENOUGH and plan.holds == "pile"
    if plan.clean or role_of(heading) == "pile" or are_few or not 1 < len(values) <= _MOST_STEPS:
        return None
    are_words = (numbers < 0).mean() > HALF
    is_closed = lines_with(cells.T)[values].min() > HALF * cells.shape[1]
    signs_of_ratings = {
        "people agree no more than by chance": are_words
        and is_closed
        and signs.agreement < _NO_AGREEMENT,
        "it has only two answers": are_words
        and len(values) == 2
        and plan.layout == "placements"
        and bool(heading),
        "its cells look like steps of a scale": not are_words
        and len(values) > 3
        and signs.in_order < FEW
        and plan.holds == "pile"
        and _is_a_scale(numbers, cells != 0),
        "it looks like the answers to a test": is_closed
        and draft.sheet.share(lambda cell: form_of(cell) == "letter", cells) > MOST
        and all(map(_ITEM.fullmatch, draft.cards)),
    }
    for sign in filter(signs_of_ratings.get, signs_of_ratings):
        question = f"It could hold ratings or results, and no sorts: {sign}."
        return Ambiguous(question, [Answer("They are piles", "layout", plan.layout)])
    return None


def _is_a_scale(numbers: Array, known: Array) -> bool:
    """Those who differ about a card mostly choose the next value."""
    apart = np.abs(numbers[:, :, None] - numbers[:, None])[known[:, :, None] & known[:, None]]
    anywhere = np.abs(numbers[known][:, None] - evenly(numbers[known], SAMPLE))
    far, by_chance = ((steps > 1).sum() / max(1, (steps > 0).sum()) for steps in (apart, anywhere))
    return bool(far < MOST**2 * by_chance)
