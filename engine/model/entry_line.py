"""What a typed or scanned line does to a sort, and how its problems read."""

import re
from collections.abc import Callable, Iterator

from engine.model import entry
from engine.model.ids import IdFinder
from engine.model.study import Problem, Sort
from engine.model.text import counted

NEXT_PILE, UNDO, UNREADABLE = "+", "-", "."
_COUNT = r"\* *([0-9]{1,6})"
_SEPARATORS = (r"[\r\n\u2028\u2029]+", "\t", ";", ",", r"\|", r"\s+")


def is_undo(line: str, deck: IdFinder) -> bool:
    return line.strip() == UNDO and UNDO not in deck.ids


def take_line(
    sort: Sort, line: str, deck: IdFinder, mention: Callable[[str], str] = str
) -> tuple[Sort, str]:
    """The sort after the line, and what was done in words. An exact ID wins over all else."""
    deeds = []
    for word in _words(line.strip(), deck):
        sort, deed = _take_word(entry.begun(sort), word, deck, mention)
        deeds.append(deed)
    return sort, deeds[0] if len(deeds) == 1 else f"Enter {len(deeds)} at once"


def describe(sort: Sort, problem: Problem) -> str:
    here = entry.pile_name(sort, problem.pile)
    if problem.kind == "unknown":
        return f"“{problem.text[:80]}”, entered in {here}, is not exactly the ID of any card."
    if problem.kind == "unreadable":
        place = f"after {problem.after}" if problem.after else "first"
        return f"The card that came {place} in {here} could not be read."
    if problem.kind == "count":
        entered = entry.cards_in_hand(sort, problem.pile)
        return f"You counted {problem.text} in {here}, but it has {entered}. To recount, type *N."
    earlier = sort.pile_of(problem.text)
    if earlier is None:
        return f"Card {problem.text} was entered in {here} as well as in a pile that it has left."
    if earlier == problem.pile:
        return f"Card {problem.text} was entered twice in {here}."
    position = sort.piles[earlier].cards.index(problem.text) + 1
    there = f"number {position} in {entry.pile_name(sort, earlier)}"
    return f"Card {problem.text} is already {there}, and was entered again in {here}."


def _words(text: str, deck: IdFinder, level: int = 0) -> Iterator[str]:
    """A list falls apart at the strongest separator first, since IDs may hold the weaker ones."""
    is_label = text.startswith("/") and level > 0
    is_count = re.fullmatch(_COUNT, text)
    if deck.find(text) or is_label or is_count or len(text) == 1 or level == len(_SEPARATORS):
        yield text
        return
    parts = [part.strip() for part in re.split(_SEPARATORS[level], text) if part.strip()]
    # A mistyped "red aple" must not be read as the card "red".
    is_a_phrase = level == len(_SEPARATORS) - 1 and any(" " in name for name in deck.ids)
    if not parts or (is_a_phrase and not all(map(deck.find, parts))):
        yield text
    else:
        for part in parts:
            yield from _words(part, deck, level + 1)


def _take_word(
    sort: Sort, word: str, deck: IdFinder, mention: Callable[[str], str]
) -> tuple[Sort, str]:
    pile = sort.current
    here = f"pile {pile + 1}"
    if card := deck.find(word):
        after = entry.enter_card(sort, card)
        again, name = sort.pile_of(card) is not None, mention(card)
        return after, f"Enter {name} again in {here}" if again else f"Put {name} in {here}"
    if word == NEXT_PILE:
        after = entry.next_pile(sort)
        return after, f"Start pile {after.current + 1}"
    if word in (UNREADABLE, ","):  # many keypads have a comma for the point
        return entry.note_problem(sort, "unreadable"), f"Unreadable card in {here}"
    if word.startswith("/"):
        return entry.label_pile(sort, pile, word[1:].strip()), f"Label {here} “{word[1:].strip()}”"
    if found := re.fullmatch(_COUNT, word):
        return entry.check_count(
            sort, int(found[1])
        ), f"Count {counted(int(found[1]), 'card')} in {here}"
    return entry.note_problem(sort, "unknown", word), f"Unknown “{word[:40]}” in {here}"
