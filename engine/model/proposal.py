"""The structure that a researcher proposes.

It is an attribute of the cards, so it is stored, undone, merged and exported like any other.
"""

from collections.abc import Iterable, Mapping

from engine.model.edits import set_attributes
from engine.model.errors import PilewiseError
from engine.model.study import Study
from engine.model.text import plain
from engine.model.values import FROM_THE_SORTS

PROPOSED = "proposed pile" + FROM_THE_SORTS


def proposed_piles(study: Study) -> dict[str, str]:
    """By ID, the pile of each card that has one."""
    piles = {card.id: card.attributes.get(PROPOSED, "").strip() for card in study.cards}
    return {name: pile for name, pile in piles.items() if pile}


def with_places(study: Study, places: Mapping[str, str]) -> Study:
    """By ID, each card's new pile. Other cards stay where they are."""
    return set_attributes(study, "cards", {name: {PROPOSED: to} for name, to in places.items()})


def started(study: Study, places: Mapping[str, str]) -> Study:
    """A new structure. Cards that it lacks are in no pile, whatever pile they had."""
    return with_places(study, {**dict.fromkeys(proposed_piles(study), ""), **places})


def with_cards_moved(study: Study, ids: Iterable[str], pile: str) -> Study:
    return with_places(study, dict.fromkeys(ids, pile))


def with_pile_renamed(study: Study, old: str, new: str) -> Study:
    piles = proposed_piles(study)
    if not new.strip():
        raise PilewiseError("A pile needs a name.")
    if plain(new) in {plain(pile) for pile in piles.values() if pile != old}:
        raise PilewiseError(f"There is already a pile “{new}”. To join the two, move its cards.")
    return with_cards_moved(study, (name for name in piles if piles[name] == old), new.strip())
