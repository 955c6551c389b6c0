"""Settling two entries of one sort by looking at the real piles.

Cards that both entries put together form a block. Each question asks which larger block one lies
with, which is a fact about the table. “Which entry is right?” is not: both may be partly wrong.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from engine.model.study import NO_REASON, Pile, Sort
from engine.model.text import plain

APART, UNRECORDED = "\0apart", "\0unrecorded"  # any other answer is a card that it lies with
Answers = Mapping[str, str]  # by a block's first card


@dataclass(frozen=True)
class Block:
    cards: tuple[str, ...]
    piles: tuple[int | None, int | None]  # in each entry; None is unrecorded


@dataclass(frozen=True)
class Question:
    block: Block
    near: tuple[Block, ...]  # the larger blocks that one entry or the other puts it with

    def answer_of(self, entry: int) -> str:
        """As the first entry, 0, or the second has it."""
        if (pile := self.block.piles[entry]) is None:
            return UNRECORDED
        return next((b.cards[0] for b in self.near if b.piles[entry] == pile), APART)


class Comparison:
    """`loose` cards are asked about one by one, since their block is not together on the table."""

    def __init__(self, first: Sort, second: Sort, loose: Collection[str] = ()) -> None:
        self.entries = first, second
        where = first.piles_by_card(), second.piles_by_card()
        groups: dict[tuple[int | None, int | None, str], list[str]] = {}
        for card in dict.fromkeys([*where[0], *where[1]]):
            alone = card if card in loose else ""
            groups.setdefault((where[0].get(card), where[1].get(card), alone), []).append(card)
        blocks = (Block(tuple(cards), key[:2]) for key, cards in groups.items())
        self.blocks = sorted(blocks, key=lambda block: (None in block.piles, -len(block.cards)))
        self.questions: list[Question] = []
        by_pile: dict[tuple[int, int | None], list[Block]] = {}
        for block in self.blocks:
            own = [
                by_pile.setdefault(place, [])
                for place in enumerate(block.piles)
                if place[1] is not None
            ]
            near = tuple(dict.fromkeys(other for larger in own for other in larger))
            if near or None in block.piles or block.cards[0] in loose:
                self.questions.append(Question(block, near))
            for larger in own:
                larger.append(block)

    def piles(self, answers: Answers) -> list[list[Block]]:
        """Without the blocks that are unrecorded, or whose question is open."""
        asked = {question.block for question in self.questions}
        placed = [
            b
            for b in self.blocks
            if b not in asked or answers.get(b.cards[0], UNRECORDED) != UNRECORDED
        ]
        pile_of = {card: pile for pile in ([block] for block in placed) for card in pile[0].cards}
        for block in placed:
            own, other = pile_of[block.cards[0]], pile_of.get(answers.get(block.cards[0], APART))
            if other is not None and other is not own:
                other += own
                pile_of.update((card, other) for each in own for card in each.cards)
        piles = {
            id(pile_of[card]): pile_of[card] for card in self.entries[0].placed() if card in pile_of
        }
        return list((piles | {id(pile): pile for pile in pile_of.values()}).values())

    def labels_for(self, pile: list[Block]) -> list[str]:
        """Of the entries' piles whose largest block it has. Two are for the user to settle."""
        labels: dict[str, str] = {}
        for side, entry in enumerate(self.entries):
            for block in pile:
                largest = next(b for b in self.blocks if b.piles[side] == block.piles[side])
                if (number := block.piles[side]) is not None and largest is block:
                    labels.setdefault(plain(entry.piles[number].label), entry.piles[number].label)
        return [label for label in labels.values() if label]

    def result(
        self,
        answers: Answers,
        labels: Mapping[str, str] | None = None,
        categories: Collection[str] = (),
    ) -> Sort:
        """`labels` are by a pile's first card. A category is one pile, however often named."""
        first, second = self.entries
        order = {
            card: n for n, card in enumerate(dict.fromkeys([*first.placed(), *second.placed()]))
        }
        joined: dict[tuple[str, str], list[str]] = {}
        for pile in self.piles(answers):
            head = pile[0].cards[0]
            label = (labels or {}).get(head, next(iter(self.labels_for(pile)), ""))
            cards = joined.setdefault((label, "" if label in categories else head), [])
            cards += (card for block in pile for card in block.cards)
        piles = tuple(
            Pile(tuple(sorted(cards, key=order.__getitem__)), label)
            for (label, _), cards in joined.items()
        )
        placed = {card for pile in piles for card in pile.cards}
        reasons = {**dict.fromkeys(order, NO_REASON), **second.unrecorded, **first.unrecorded}
        unrecorded = {card: why for card, why in reasons.items() if card not in placed}
        return replace(first, piles=piles, unrecorded=unrecorded, verified=True)
