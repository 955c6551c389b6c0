"""Edits to one sort while it is entered."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from engine.model.errors import PilewiseError
from engine.model.procedure import Procedure
from engine.model.study import NO_REASON, Card, Pile, Problem, ProblemKind, Sort

NOT_SHOWN = "not shown"
REASONS = ("missed", "unreadable", NOT_SHOWN, "declined")


def with_categories(sort: Sort, categories: Sequence[str]) -> Sort:
    labels = {pile.label for pile in sort.piles}
    lacking = tuple(Pile(label=name) for name in categories if name not in labels)
    return replace(sort, piles=sort.piles + lacking) if lacking and not sort.finished else sort


def begun(sort: Sort, categories: Sequence[str] = ()) -> Sort:
    """With a pile for the first card to go into, or one for each given category."""
    sort = with_categories(sort, categories)
    return sort if sort.piles else replace(sort, piles=(Pile(),), current=0)


def leftovers(sort: Sort, deck: Iterable[Card]) -> list[Card]:
    """This person's cards that are neither in a pile nor marked unrecorded."""
    settled, dealt = sort.settled(), set(sort.dealt)
    return [card for card in deck if card.id not in settled and (card.id in dealt or not dealt)]


def only_candidate(sort: Sort, left: Sequence[str]) -> str | None:
    """The card that one unreadable card must be, if all the others are accounted for."""
    unread = [p for p in sort.problems if p.kind not in ("count", "category")]
    return left[0] if len(left) == len(unread) == 1 else None


def pile_name(sort: Sort, pile: int) -> str:
    label = sort.piles[pile].label
    return f"pile {pile + 1}" + (f" “{label}”" if label else "")


def place(sort: Sort, cards: Sequence[str], pile: int) -> Sort:
    """From wherever they are now."""
    sort = _without(sort, cards)
    return _edit_pile(sort, pile, cards=(*sort.piles[pile].cards, *cards))


def take_out(sort: Sort, cards: Collection[str]) -> Sort:
    return rechecked(_without(sort, cards))


def mark_unrecorded(sort: Sort, cards: Collection[str], reason: str) -> Sort:
    sort = take_out(sort, cards)
    return replace(sort, unrecorded={**sort.unrecorded, **dict.fromkeys(cards, reason)})


def next_pile(sort: Sort, procedure: Procedure = Procedure()) -> Sort:
    """The next given category, or a new pile. An unused one is taken up, so ++ does no harm."""
    last = len(sort.piles) - 1
    if sort.current < last and sort.piles[sort.current + 1].label in procedure.categories:
        return replace(sort, current=sort.current + 1)
    if procedure.kind == "closed":
        return hold_for_category(sort, "")
    if sort.piles[last] == Pile() and all(problem.pile != last for problem in sort.problems):
        return replace(sort, current=last)
    return replace(sort, piles=(*sort.piles, Pile()), current=last + 1)


def go_to_label(sort: Sort, label: str) -> Sort:
    target = [pile.label for pile in sort.piles].index(label)
    if sort.piles[sort.current] == Pile() and _awaits_category(sort, sort.current):
        sort = merge_piles(sort, sort.current, target)
    return replace(sort, current=[pile.label for pile in sort.piles].index(label))


def hold_for_category(sort: Sort, typed: str) -> Sort:
    """The cards that follow get a pile of their own, which is a problem until it has a name."""
    sort = next_pile(sort) if sort.piles[sort.current] != Pile() else sort
    others = tuple(p for p in sort.problems if (p.kind, p.pile) != ("category", sort.current))
    return note_problem(replace(sort, problems=others), "category", typed)


def _awaits_category(sort: Sort, pile: int) -> bool:
    return any((problem.kind, problem.pile) == ("category", pile) for problem in sort.problems)


def label_pile(sort: Sort, pile: int, label: str) -> Sort:
    return _edit_pile(sort, pile, label=label)


def merge_piles(sort: Sort, source: int, target: int) -> Sort:
    labels = dict.fromkeys(filter(None, (sort.piles[target].label, sort.piles[source].label)))
    sort = label_pile(place(sort, sort.piles[source].cards, target), target, " / ".join(labels))

    def renumber(pile: int) -> int:
        pile = target if pile == source else pile
        return pile - (pile > source)

    piles = sort.piles[:source] + sort.piles[source + 1 :]
    problems = tuple(replace(problem, pile=renumber(problem.pile)) for problem in sort.problems)
    return rechecked(replace(sort, piles=piles, problems=problems, current=renumber(sort.current)))


def split_pile(sort: Sort, card: str) -> Sort:
    """The card, and all that were entered after it, become the next pile."""
    index = sort.pile_of(card)
    if index is None or not (at := sort.piles[index].cards.index(card)):
        raise PilewiseError("To split a pile, choose the card that should start the new one.")
    pile = sort.piles[index]
    halves = (Pile(pile.cards[:at], pile.label), Pile(pile.cards[at:]))
    piles = (*sort.piles[:index], *halves, *sort.piles[index + 1 :])

    def half(problem: Problem) -> int:
        is_early = problem.pile == index and problem.after in ("", *halves[0].cards)
        return problem.pile + (problem.pile >= index and not is_early)

    problems = tuple(replace(problem, pile=half(problem)) for problem in sort.problems)
    current = sort.current + (sort.current >= index)
    return rechecked(replace(sort, piles=piles, problems=problems, current=current))


def cards_in_hand(sort: Sort, pile: int) -> int:
    """What a hand count of the pile should come to."""
    unreadable = sum((p.kind, p.pile) == ("unreadable", pile) for p in sort.problems)
    return len(sort.piles[pile].cards) + unreadable


def miscounted(sort: Sort) -> list[int]:
    """The piles whose hand count is in doubt, the latest last."""
    return [problem.pile for problem in sort.problems if problem.kind == "count"]


def pile_being_counted(sort: Sort) -> int:
    """The current one, unless that has nothing to count and another is flagged."""
    flagged, current = miscounted(sort), sort.current
    is_idle = sort.piles[current].counted or not cards_in_hand(sort, current)
    return flagged[-1] if flagged and is_idle and current not in flagged else current


def check_count(sort: Sort, count: int, pile: int) -> Sort:
    """A recount replaces the earlier count."""
    others = tuple(p for p in sort.problems if (p.kind, p.pile) != ("count", pile))
    matches = count == cards_in_hand(sort, pile)
    sort = _edit_pile(replace(sort, problems=others), pile, counted=matches)
    return note_problem(sort, "count", str(count), pile)


def with_counts_kept(before: Sort, after: Sort) -> Sort:
    """A pile that matched its hand count is flagged when an edit makes it another size."""
    if after.finished or len(after.piles) < len(before.piles):
        return after
    unchanged = {pile.cards for pile in after.piles}
    for index, pile in enumerate(before.piles):
        if pile.counted and pile.cards not in unchanged and index not in miscounted(after):
            after = check_count(after, cards_in_hand(before, index), index)
    return after


def note_problem(sort: Sort, kind: ProblemKind, text: str = "", pile: int | None = None) -> Sort:
    pile = sort.current if pile is None else pile
    problem = Problem(kind, pile, text, "".join(sort.piles[pile].cards[-1:]))
    return rechecked(replace(sort, problems=(*sort.problems, problem)))


def enter_card(sort: Sort, card: str) -> Sort:
    """A card that already has a pile stays there, and becomes a problem."""
    index, pile = sort.current, sort.piles[sort.current]
    if (earlier := sort.pile_of(card)) is not None:
        return note_problem(sort, "repeat" if earlier == index else "duplicate", card)
    if sort.dealt and card not in sort.dealt:
        return note_problem(sort, "outside", card)
    placed = _edit_pile(place(sort, [card], index), index, counted=False)
    if not pile.counted:
        return placed
    # The pile was whole, so a pile break has probably been missed.
    count = Problem("count", index, str(cards_in_hand(sort, index)), "".join(pile.cards[-1:]))
    return replace(placed, problems=(*placed.problems, count))


def settle(sort: Sort, index: int, card: str | None = None) -> Sort:
    """Close a problem. `card` is the one that really lies there, if any.

    It takes the problem's place in the order of entry, by which a pile is split.
    """
    before, problem, later = sort.problems[:index], sort.problems[index], sort.problems[index + 1 :]
    if card is None:
        return rechecked(replace(sort, problems=before + later))
    earlier, is_a_move = sort.pile_of(card), (problem.kind, problem.text) == ("duplicate", card)
    if earlier is not None and not is_a_move:
        again = replace(
            problem, kind="repeat" if earlier == problem.pile else "duplicate", text=card
        )
        return rechecked(replace(sort, problems=(*before, *later, again)))
    spot = (problem.pile, problem.after)
    later = tuple(replace(p, after=card) if (p.pile, p.after) == spot else p for p in later)
    sort = _without(replace(sort, problems=before + later), [card])
    cards = sort.piles[problem.pile].cards
    at = ("", *cards).index(problem.after) if problem.after in ("", *cards) else len(cards)
    return _edit_pile(sort, problem.pile, cards=(*cards[:at], card, *cards[at:]))


def settle_earlier(sort: Sort, index: int, card: str) -> Sort:
    """Of a card that was entered twice, the first was really `card`."""
    twice = sort.problems[index].text
    if (pile := sort.pile_of(twice)) is None:
        raise PilewiseError(f"Card {twice} has left its earlier pile.")
    cards = sort.piles[pile].cards
    gap = Problem("unreadable", pile, after=("", *cards)[cards.index(twice)])
    sort = replace(sort, problems=(*sort.problems, gap))
    sort = settle(sort, index, twice)
    return settle(sort, sort.problems.index(gap), card)


def finish(sort: Sort, deck: Sequence[Card], procedure: Procedure = Procedure()) -> Sort:
    if sort.problems or leftovers(sort, deck):
        raise PilewiseError("A sort is finished only when every card and problem is settled.")
    piles = tuple(Pile(pile.cards, pile.label) for pile in sort.piles if pile.cards)
    if procedure.kind == "closed" and any(p.label not in procedure.categories for p in piles):
        raise PilewiseError("In a closed sort, every card must be in one of the categories.")
    known = sort.settled()
    unseen = {card.id: NOT_SHOWN for card in deck if card.id not in known}
    return replace(
        sort, piles=piles, unrecorded={**sort.unrecorded, **unseen}, finished=True, current=0
    )


def reopen(sort: Sort, deck: Iterable[Card]) -> Sort:
    """What was unrecorded stays so, and need not be marked again."""
    sort = mark_unrecorded(sort, [card.id for card in leftovers(sort, deck)], NO_REASON)
    return begun(replace(sort, finished=False, verified=False, current=max(0, len(sort.piles) - 1)))


def _without(sort: Sort, cards: Collection[str]) -> Sort:
    gone = set(cards)
    piles = tuple(
        pile
        if gone.isdisjoint(pile.cards)
        else Pile(tuple(c for c in pile.cards if c not in gone), pile.label)
        for pile in sort.piles
    )
    reasons = {card: why for card, why in sort.unrecorded.items() if card not in gone}
    return replace(sort, piles=piles, unrecorded=reasons)


def _edit_pile(sort: Sort, index: int, **changes: Any) -> Sort:
    piles = (*sort.piles[:index], replace(sort.piles[index], **changes), *sort.piles[index + 1 :])
    return rechecked(replace(sort, piles=piles))


def rechecked(sort: Sort) -> Sort:
    """Without the problems that have solved themselves."""

    def solved(problem: Problem) -> bool:
        if problem.kind == "count":
            return int(problem.text) == cards_in_hand(sort, problem.pile)
        if problem.kind == "category":
            return bool(sort.piles[problem.pile].label)
        return (
            problem.kind in ("duplicate", "outside")
            and problem.text in sort.piles[problem.pile].cards
        )

    piles = sort.piles
    if matched := {p.pile for p in sort.problems if p.kind == "count" and solved(p)}:
        piles = tuple(replace(p, counted=True) if n in matched else p for n, p in enumerate(piles))
    return replace(sort, piles=piles, problems=tuple(p for p in sort.problems if not solved(p)))
