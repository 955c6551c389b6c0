"""Guards for studies and tables that a program made, where no edit has checked each step."""

from collections import Counter
from collections.abc import Iterable

from engine.model.errors import PilewiseError
from engine.model.study import Study


def check_study(given: object) -> None:
    if not isinstance(given, Study):
        kind = type(given).__name__
        raise PilewiseError(f"This needs a Study, not a {kind}: see `.study` and `.to_study()`.")


def check_whole(study: Study) -> None:
    """Refuses what a study's file could not give back."""
    check_study(study)
    deck = {card.id for card in study.cards}
    for person in study.participants:
        for sort in (s for each in person.sittings for s in (each.sort, each.second) if s):
            placed = set().union(*(pile.cards for pile in sort.piles))
            if len(placed) < sort.placed_count:
                twice = _commonest(sort.placed())
                raise PilewiseError(f"{person.id} has card {twice} in two piles, or twice in one.")
            named = placed.union(sort.unrecorded, sort.dealt, (move.card for move in sort.moves))
            if strange := named - deck:
                raise PilewiseError(f"{person.id} has card {min(strange)}, which the deck lacks.")


def check_names(names: list[str], kind: str, wanted: int) -> None:
    if len(names) != wanted:
        raise PilewiseError(f"There are {len(names)} names for {wanted} {kind}s.")
    if "" in names:
        raise PilewiseError(f"Every {kind} needs a name.")
    if len(set(names)) < len(names):
        raise PilewiseError(f"Two {kind}s are called “{_commonest(names)}”.")


def _commonest(names: Iterable[str]) -> str:
    return Counter(names).most_common(1)[0][0]
