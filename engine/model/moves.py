"""A participant's own moves on screen, and their record."""

from collections.abc import Sequence
from dataclasses import replace

from engine.model import entry
from engine.model.errors import PilewiseError
from engine.model.procedure import Procedure
from engine.model.study import Move, Pile, Sort, Study
from engine.model.tables import Table, make_table

NEW_PILE, DECK = -1, -2  # where cards can go, beside the piles


def unplaced(sort: Sort) -> list[str]:
    """In the order in which they are shown."""
    settled = sort.settled()
    return [card for card in sort.dealt if card not in settled]


def places_for(sort: Sort, procedure: Procedure, cards: Sequence[str]) -> set[int]:
    """Where these cards may go."""
    moving = set(cards)
    used = {n for n, pile in enumerate(sort.piles) if not moving.issuperset(pile.cards)}
    fresh = {n for n, pile in enumerate(sort.piles) if pile.label in procedure.categories} - used
    if procedure.kind != "closed":
        fresh.add(NEW_PILE)
    if procedure.most_piles and len(used) >= procedure.most_piles:
        fresh.clear()
    if procedure.way == "on a table":
        return {*used, *fresh, DECK}
    # Placed cards stay put, so the last ones must make up any piles that are lacking.
    must_start_one = len(unplaced(sort)) <= procedure.least_piles - len(used)
    return fresh if must_start_one and fresh else used | fresh


def move(
    sort: Sort, procedure: Procedure, cards: Sequence[str], place: int, seconds: float
) -> Sort:
    """Emptied piles stay until the sort is finished, so a pile keeps its number."""
    if place not in places_for(sort, procedure, cards):
        raise PilewiseError("The procedure does not allow that move.")
    if place == NEW_PILE:
        place, sort = len(sort.piles), replace(sort, piles=(*sort.piles, Pile()))
    if place == DECK:
        sort = entry.take_out(sort, cards)
    else:
        sort = replace(entry.place(sort, cards, place), current=place)
    made = (Move(card, None if place == DECK else place, round(seconds, 2)) for card in cards)
    return replace(sort, moves=(*sort.moves, *made))


def has_too_few_piles(sort: Sort, procedure: Procedure) -> bool:
    return sort.pile_count < min(procedure.least_piles, len(sort.dealt))


def piles_to_name(sort: Sort, procedure: Procedure) -> list[int]:
    own = (n for n, p in enumerate(sort.piles) if p.cards and p.label not in procedure.categories)
    return list(own) if procedure.named else []


def moves_table(study: Study) -> Table:
    """A row for each move in the analysed sorts."""
    columns: dict[str, list[object]] = {
        name: []
        for name in ("participant", "condition", "move", "seconds", "card", "dealt as", "to pile")
    }
    for row in study.analysed:
        dealt = {card: place for place, card in enumerate(row.sort.dealt, 1)}
        for number, made in enumerate(row.sort.moves, 1):
            pile = "the deck" if made.pile is None else str(made.pile + 1)
            cells = (row.person.id, row.sitting.condition, number, made.seconds, made.card)
            for column, cell in zip(
                columns.values(), (*cells, dealt.get(made.card), pile), strict=True
            ):
                column.append(cell)
    return make_table(columns)
