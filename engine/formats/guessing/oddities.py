"""A reading that is the best there is, and still unlike any study. The user must look at it."""

from itertools import pairwise

import numpy as np

from engine.formats.choices import Ambiguous, Answer, Finding, ImportOptions
from engine.formats.draft import Draft
from engine.formats.guessing.frame import ENOUGH
from engine.formats.guessing.score import Signs
from engine.formats.headings import looks_like_people, named_by, role_of
from engine.formats.lists import lists_a_deck
from engine.formats.plan import Plan
from engine.formats.shares import FEW, HALF
from engine.formats.sheet import SAMPLE, kinds, numbered
from engine.model.ids import stem
from engine.model.text import listed, quoted


def doubt_about_reading(
    plan: Plan, draft: Draft, signs: Signs, options: ImportOptions
) -> Ambiguous | None:
    as_it_is = Answer("That is right", "layout", plan.layout)
    if plan.layout == "grid" and _are_cuts_of_a_tree(draft):
        question = "Each sort only splits the piles of the one before, as cluster solutions do."
        return Ambiguous(question, [as_it_is._replace(words="They are people's sorts")])
    if plan.clean:
        return None
    for n in _columns_of_lists(plan, draft):
        number = str(draft.sheet.columns[n] + 1)
        question = f"Does column {number} list the cards of each pile?"
        offered = [Answer("Yes", "column", ((number, "card"),)), as_it_is._replace(words="No")]
        return Ambiguous(question, offered, [Finding(question, *draft.sheet.place(None, n))])
    sizes = np.bincount(draft.person)
    lone = np.flatnonzero(sizes == 1)
    if len(lone) > max(2, FEW * len(sizes)) and sizes.max() > ENOUGH:
        question = (
            f"{len(lone)} participants, such as “{draft.people[lone[0]]}”, have one card each."
        )
        return Ambiguous(
            question, [as_it_is], draft.findings_at(sizes[draft.person] == 1, "one card", "person")
        )
    if len(draft.cards) > 2 * ENOUGH and signs.lopsided > HALF:
        return Ambiguous(
            "Read in the likeliest way, nearly all cards are alone, or all in one pile.", [as_it_is]
        )
    if plan.rows == "cards" and len(sizes) < ENOUGH and _are_among_facts(plan, draft.people):
        names = listed([quoted(name) for name in draft.people])
        question = f"It may only describe the cards. Its participants would be {names}."
        return Ambiguous(question, [as_it_is])
    if len(sizes) >= ENOUGH and plan.arrangement.blocks and _are_the_same(draft):
        question = "All its sorts are the same, as copies of a template would be."
        return Ambiguous(question, [as_it_is])
    if plan.layout == "cells" and _may_list_people(plan, draft):
        question = (
            f"Its cards would be “{draft.cards[0]}” and the like. If those are people, and each "
            "row is a card, write “Card” above the first column."
        )
        return Ambiguous(question, [as_it_is._replace(words="They are the cards")])
    if signs.twice and options.twice == "unrecorded" and not options.settled:
        slot, first = numbered(draft.person, draft.card)
        is_moved = draft.pile_key != draft.pile_key[first][slot]
        if is_moved.sum() > max(ENOUGH, min(FEW / 4 * len(slot), HALF * len(sizes))):
            offered = [
                Answer("The last pile counts", "twice", "last"),
                Answer("The first pile counts", "twice", "first"),
                as_it_is._replace(words="Those cards are unrecorded"),
            ]
            question = f"In {is_moved.sum():,} places, someone has a card in a second pile."
            return Ambiguous(
                question,
                offered,
                draft.findings_at(is_moved, "this card in an earlier pile too", "card"),
            )
    return None


def _columns_of_lists(plan: Plan, draft: Draft) -> list[int]:
    """Beside a pile's number and a remark on it, its cards may seem to be a name or a comment."""
    body = draft.sheet
    if plan.holds != "pile" or body.width > ENOUGH or plan.arrangement.turned:
        return []
    others = (
        n
        for n in range(body.width)
        if plan.header is None or role_of(plan.columns[n].heading) == "card"
    )
    return [n for n in others if lists_a_deck(body.sample(body.cells[: SAMPLE**2, n]))]


def _may_list_people(plan: Plan, draft: Draft) -> bool:
    """P1 may be a person or a product."""
    is_unsaid = plan.header is not None and not named_by(plan.columns[0].heading)
    return is_unsaid and looks_like_people(draft.cards) > 0 >= looks_like_people(draft.people)


def _are_among_facts(plan: Plan, people: list[str]) -> bool:
    """Whether most columns are details, and no participant's own, as “Ada x” would be."""
    headings = [plan.columns[n].heading for n in plan.having("attribute", "ignore")]
    facts = {stem(text) for text in headings if text and not any(name in text for name in people)}
    return len(facts) > len(people) and looks_like_people(people) <= 0


def _are_the_same(draft: Draft) -> bool:
    labels = draft.grid(SAMPLE)
    return bool(kinds(labels[:, 0]) > 2 and (labels == labels[:, :1]).all())


def _are_cuts_of_a_tree(draft: Draft) -> bool:
    if not 2 < len(draft.people) < SAMPLE // 2 or len(draft.cards) < 2 * ENOUGH:
        return False
    sorts = sorted(draft.grid(SAMPLE).T, key=kinds)
    return all(kinds(a) < kinds(b) == kinds(a, b) for a, b in pairwise(sorts))
