"""What an edit takes away from a study."""

from dataclasses import dataclass

from engine.model.facts import ATTRIBUTE, ENTRIES, facts
from engine.model.stamping import changed_items
from engine.model.study import Card, Participant, Sitting, Sort, Study


@dataclass(frozen=True)
class Losses:
    work: frozenset[tuple[str, str, object]]  # a key, a fact, and a value that took work to get
    names: bool  # whether an ID or an attribute goes, which must leave no trace in the file
    removal: bool
    cards_go: bool


def losses(old: Study, new: Study, history: str = "") -> Losses:
    """Someone who is erased is no loss, and nor is a single value that `history` quotes."""
    before, after = changed_items(old, new)
    work: set[tuple[str, str, object]] = set()
    names = removal = is_quoted = cards_go = False
    for key, was in before.items():
        if not isinstance(was, Card | Participant | Sitting):
            continue
        now = facts(after[key]) if key in after else {}
        gone = {fact: value for fact, value in facts(was).items() if now.get(fact) != value}
        names |= key not in after or "id" in gone or any(fact not in now for fact in gone)
        if new.lineage.trace(key).erased:
            continue
        removal |= key not in after
        for fact, value in gone.items():
            if value and (fact.startswith(ATTRIBUTE) or fact == "photo"):
                work.add((key, fact, value))
                is_quoted |= (
                    fact != "photo" and bool(now.get(fact)) and f" from “{value}” " in history
                )
        if isinstance(was, Card) and key not in after:
            work.add((key, "id", was.id))
            cards_go = True
        if isinstance(was, Sitting) and ENTRIES in gone:
            work |= {(key, ENTRIES, entry) for entry in _lost_entries(was, now.get(ENTRIES))}
    if len(work) == 1 and is_quoted:
        work.clear()
    return Losses(frozenset(work), names, removal, cards_go)


def _lost_entries(was: Sitting, now: tuple[Sort, Sort | None] | None) -> set[frozenset[object]]:
    """An entry that is still being typed changes all the time, and is lost only when it goes."""
    stays = (now is not None, now is not None and now[1] is not None)
    entries = zip((was.sort, was.second), stays, strict=True)
    at_stake = {_piles(sort) for sort, kept in entries if sort and (sort.finished or not kept)}
    return {*at_stake} - {frozenset(), *(_piles(s) for s in now or () if s and s.finished)}


def _piles(sort: Sort) -> frozenset[object]:
    return frozenset((pile.label, frozenset(pile.cards)) for pile in sort.piles if pile.cards)
