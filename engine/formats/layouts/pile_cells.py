"""A row for each participant, in which each cell lists the cards of one pile."""

import re
from collections import Counter
from collections.abc import Iterator

from engine.formats.arrangement import Arrangement
from engine.formats.cells import is_number, says_no_number
from engine.formats.guessing.frame import ENOUGH, Frame, Proposal
from engine.formats.guessing.score import FAULT, HEADING, HINT
from engine.formats.headings import is_detail, role_of
from engine.formats.lists import SPACES, cards_in, find_separator
from engine.formats.plan import Column
from engine.formats.shares import FEW, HALF
from engine.formats.sheet import SAMPLE, Sheet, evenly, repeat_share
from engine.model.ids import stem
from engine.model.study import MAX_PARTICIPANTS

TITLE = "A pile per cell"
ROLES = ("participant", "card", "pile", "round", "attribute", "ignore")
MANY = "card"
LONGEST_NUMBERING = 12  # “Group 1: which items?” is no label
_NAMING = re.compile(r"(?i)name|label|title|call|descri|nom|naam|titel|etiquet")


def suits(arrangement: Arrangement, table: Sheet) -> bool:
    if arrangement.blocks or arrangement.typed or table.height > MAX_PARTICIPANTS + SAMPLE:
        return False
    some = table.cells[1:ENOUGH, 1:SAMPLE]
    repeats = [repeat_share(row[row != 0]) for row in some]
    return max(repeats, default=1) < HALF and bool(find_separator(table.sample(some)))


def propose(frame: Frame) -> Iterator[Proposal]:
    body, headings = frame.body, frame.headings
    some = evenly(body.cells, SAMPLE)
    between = find_separator(body.sample(some[:, 1:]))
    if not between:
        return
    lists = [[cards_in(cell, between) for cell in body.text(column)] for column in some.T]
    counts = Counter(card for column in lists for cards in column for card in set(cards))
    piles = lists[1:] if re.match(between, " ") else lists  # “Judge 1” is no list
    together = {card for column in piles for cards in column if len(cards) > 1 for card in cards}
    least = HALF if between == SPACES else FEW  # or the words of labels would pass for cards
    deck = {card for card in together if counts[card] > max(1, least * len(some))}
    if any(len(deck.intersection(cards_in(heading, between))) > 1 for heading in headings):
        return  # the first row is someone's sort
    named = frame.said_to_be("participant")
    is_unique = all(len(cards) == 1 for cards in lists[0]) and not repeat_share(some[:, 0])
    roles = dict.fromkeys(named or ([0] if is_unique else []), "participant") | frame.asked
    naming = {n for n, text in enumerate(headings) if _NAMING.search(text) and "0" in stem(text)}
    for n in (n for n in range(body.width) if n not in roles):
        cards = [card for cell in lists[n] for card in cell if not says_no_number(card)]
        is_a_remark = is_detail(headings[n]) and not role_of(headings[n])
        is_a_remark |= n in naming and len(naming) < HALF * body.width
        if not is_a_remark and sum(card in deck for card in cards) > HALF * len(cards):
            roles[n] = "card"
        elif n == 0 and "participant" not in roles.values():
            roles[n] = "participant"
        else:
            roles[n] = frame.about_people(headings[n], body.text(body.cells[:, n]))
    # A card that is always alone shows only by its column, which is headed like the other piles.
    kinds = {stem(headings[n]) for n, role in roles.items() if role == "card"}
    start = min((n for n, role in roles.items() if role == "card"), default=body.width)
    alike = [n for n in range(body.width) if stem(headings[n]) in kinds]
    roles |= {n: "card" for n in alike if n >= start or "0" in stem(headings[n])} | frame.asked
    # Or by its cells: most people have them, though not here, and they are no pile's label.
    filled = {n: tuple(map(bool, lists[n])) for n in range(body.width)}
    of_piles = {filled[n] for n, role in roles.items() if role == "card"}
    for n in range(start, body.width):
        usual = all(counts[card] > HALF * len(some) for cell in lists[n] for card in cell)
        is_a_label = filled[n] in of_piles and body.share(is_number, some[:, n]) < HALF
        is_a_label |= "0" in stem(headings[n])  # as in “Group 3 name”
        if usual and not (
            is_a_label or all(filled[n]) or is_detail(headings[n]) or n in frame.asked
        ):
            roles[n] = "card"
    if len(held := sorted(n for n in roles if roles[n] == "card")) > 1:
        roles |= dict.fromkeys(_label_columns(headings, held), "pile") | frame.asked
        is_series = len(kinds) == 1 and len(headings[start]) > LONGEST_NUMBERING
        columns = [
            Column(roles[n], heading, pile=heading if heading and not is_series else str(n + 1))
            for n, heading in enumerate(headings)
        ]
        plan = frame.plan("cells", "card", columns, rows="participants", between_cards=between)
        # Spaces part the words of one label too, and a grid has each label again and again.
        doubt = HINT + FAULT * repeat_share(some[some != 0]) if between == SPACES else 0
        yield Proposal(plan, HEADING * bool(named) - doubt)


def _label_columns(headings: list[str], held: list[int]) -> list[int]:
    """As “Group 1 name” stands beside “Group 1 cards”, and so on for every pile."""
    numbers = [re.findall(r"\d+", heading) for heading in headings] + [[]]
    for step in (-1, 1):
        beside = [n + step for n in held if numbers[n] and numbers[n + step] == numbers[n]]
        if len(set(beside) - set(held)) == len(held) and _NAMING.search(headings[beside[0]]):
            return beside
    return []
