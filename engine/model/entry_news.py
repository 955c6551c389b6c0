"""What the desk says: of a problem, and of what has just been done."""

from collections.abc import Sequence

from engine.model import entry
from engine.model.procedure import Procedure
from engine.model.study import Problem, Sort
from engine.model.text import counted, listed

MOST_SIZES = 12


def describe(sort: Sort, problem: Problem, left: Sequence[str] = ()) -> str:
    """`left` are the cards that are not placed yet."""
    here = entry.pile_name(sort, problem.pile)
    if problem.kind == "unknown":
        return f"“{problem.text[:80]}”, entered in {here}, is not exactly the ID of any card."
    if problem.kind == "unreadable":
        place = f"after {problem.after}" if problem.after else "first"
        only = f" Only {card} is left." if (card := entry.only_candidate(sort, left)) else ""
        return f"The card that came {place} in {here} could not be read.{only}"
    if problem.kind == "count":
        entered = entry.cards_in_hand(sort, problem.pile)
        return f"You counted {problem.text} in {here}, but it has {entered}."
    if problem.kind == "category":
        why = f"“{problem.text[:80]}” is not exactly one category"
        why = why if problem.text else "There was no next category"
        return f"{why}, so what followed waits in {here}."
    if problem.kind == "outside":
        return f"Card {problem.text}, entered in {here}, was not among this person's cards."
    earlier = sort.pile_of(problem.text)
    if earlier is None:
        return f"Card {problem.text} was entered in {here} as well as in a pile that it has left."
    if earlier == problem.pile:
        return f"Card {problem.text} was entered twice in {here}."
    position = sort.piles[earlier].cards.index(problem.text) + 1
    there = f"number {position} in {entry.pile_name(sort, earlier)}"
    return f"Card {problem.text} is already {there}, and was entered again in {here}."


def news(before: Sort, after: Sort) -> str:
    was, now = before.piles_by_card(), after.piles_by_card()
    here = entry.pile_name(after, after.current) if after.piles else ""
    placed = [card for card in now if card not in was]
    if not placed and len(before.piles) == len(after.piles):
        placed = [card for card in now if was[card] != now[card]]
    if placed:
        piles = {now[card] for card in placed}
        where = entry.pile_name(after, min(piles)) if len(piles) == 1 else f"{len(piles)} piles"
        who = f"{placed[0][:40]} is" if len(placed) == 1 else f"{len(placed):,} cards are"
        going_on = "" if after.current in piles else f" Go on with {here}."
        return f"{who} in {where}.{going_on}"
    if marked := [card for card in after.unrecorded if card not in before.unrecorded]:
        return f"Unrecorded: {listed(marked, 3)}."
    if gone := [card for card in was if card not in now]:
        return f"Taken out: {listed(gone, 3)}."
    for number, (old, new) in enumerate(zip(before.piles, after.piles, strict=False)):
        if new.counted and not old.counted:
            cards = counted(entry.cards_in_hand(after, number), "card")
            return f"Pile {number + 1} has {cards}, as you counted."
        if new.label != old.label and len(before.piles) == len(after.piles):
            return f"Pile {number + 1} is called “{new.label}”."
    if before.pile_count != after.pile_count:
        return f"That makes {counted(after.pile_count, 'pile')}."
    return (
        "That is settled." if len(after.problems) < len(before.problems) else f"Go on with {here}."
    )


def last_check(sort: Sort, procedure: Procedure) -> str:
    """A missed pile break shows nowhere else."""
    sizes = [str(len(pile.cards)) for pile in sort.piles if pile.cards]
    of = f" ({', '.join(sizes)} cards)" if 1 < len(sizes) <= MOST_SIZES else ""
    allowed = procedure.least_piles <= len(sizes) <= (procedure.most_piles or len(sizes))
    doubt = "" if allowed else " That is outside the procedure's limits."
    return (
        f"You entered {counted(len(sizes), 'pile')}{of}.{doubt} Is that how many are on the table?"
    )
