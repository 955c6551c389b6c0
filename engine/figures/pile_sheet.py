"""Piles as boxes of cards: a consensus, a proposed structure, one person's sort, or a deck."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from engine.analysis.clusters.consensus_piles import ConsensusPiles
from engine.analysis.clusters.pile_labels import labels_text
from engine.analysis.clusters.structure import BACKING, NO_HOME, Structure
from engine.figures.pictures import Picture
from engine.model.study import Sort, Study
from engine.model.text import counted

NO_PILE = "In no pile"
FLAGGED = f"A dashed card has {NO_HOME}, or is torn between piles."
TORN = "It is backed about as well, or better, in {}."


@dataclass(frozen=True)
class ShownCard:
    name: str
    photo: bytes | None = None
    note: str = ""  # below the name
    flagged: bool = False
    tip: str = ""  # for the pointer


@dataclass(frozen=True)
class ShownPile:
    title: str
    note: str
    cards: tuple[ShownCard, ...]
    tip: str = ""


@dataclass(frozen=True, eq=False)
class PileSheet(Picture):
    piles: tuple[ShownPile, ...]
    note: str = ""

    @property
    def has_photos(self) -> bool:
        return any(card.photo for pile in self.piles for card in pile.cards)

    def with_at_most(self, cards: int) -> "PileSheet":
        """About so many in all. Each pile that is cut short says so."""
        total = sum(len(pile.cards) for pile in self.piles)
        most = max(3, cards // len(self.piles)) if total > cards else total
        piles = (
            replace(pile, cards=(*pile.cards[:most], ShownCard(f"+ {len(pile.cards) - most:,}")))
            if len(pile.cards) > most + 1
            else pile
            for pile in self.piles
        )
        return replace(self, piles=tuple(piles))

    def without_card_notes(self) -> "PileSheet":
        piles = (replace(p, cards=tuple(replace(c, note="") for c in p.cards)) for p in self.piles)
        return replace(self, piles=tuple(piles))


def plain_pile(study: Study, title: str, names: Iterable[str], note: str = "") -> ShownPile:
    cards = tuple(ShownCard(name, study.card_called[name].photo) for name in names)
    return ShownPile(title, note or counted(len(cards), "card"), cards)


def sort_sheet(study: Study, sort: Sort) -> PileSheet:
    names, placed = study.card_names, set(sort.placed())
    piles = [
        plain_pile(study, _titled(number, pile.label), map(names.__getitem__, pile.cards))
        for number, pile in enumerate(sort.piles, 1)
    ]
    if rest := [card for card in study.cards if card.id not in placed]:
        cards = (ShownCard(names[c.id], c.photo, sort.unrecorded.get(c.id, "")) for c in rest)
        title = "Unrecorded" if sort.finished else "Not entered yet"
        piles.append(ShownPile(title, counted(len(rest), "card"), tuple(cards)))
    return PileSheet(tuple(piles))


def consensus_sheet(study: Study, found: ConsensusPiles) -> PileSheet:
    rows = {card: row for row, card in enumerate(found.consensus.cards)}
    doubts, piles = _doubts(found.structure), []
    for pile, name in enumerate(found.structure.names):
        cards = []
        for card in found.members(pile):
            tip = doubt = doubts.get(rows[card], "")
            if found.stability and not found.homeless[pile]:
                tip += f" It stays here in {found.stability.cards[rows[card]]:.0%} of resamples."
            photo = study.card_called[card].photo
            cards.append(ShownCard(card, photo, "", bool(doubt), tip.strip()))
        title = name if name == f"Pile {pile + 1}" else _titled(pile + 1, name)
        tip = labels_text(found.labels[pile], 30)
        piles.append(ShownPile(title, found.state(pile), tuple(cards), tip and f"Called: {tip}"))
    return PileSheet(tuple(piles), FLAGGED if doubts else "")


def structure_sheet(study: Study, found: Structure) -> PileSheet:
    """Each card has its backing, and its runner-up with the backing there."""
    doubts, own, second = _doubts(found), found.own_backing, found.runner_up

    def shown(row: int) -> ShownCard:
        name, notes = found.cards[row], [f"{own[row]:.0%}"] if found.pile[row] >= 0 else []
        if second[row] >= 0:
            notes.append(f"{found.backing[row, second[row]]:.0%} {found.names[second[row]]}")
        tip = f"{doubts.get(row, '')} {BACKING}".strip()
        photo = study.card_called[name].photo
        return ShownCard(name, photo, " → ".join(notes), row in doubts, tip)

    piles = []
    for pile, title in [*enumerate(found.names), (-1, NO_PILE)]:
        if rows := found.members(pile):
            piles.append(ShownPile(title, counted(len(rows), "card"), tuple(map(shown, rows))))
    return PileSheet(tuple(piles), FLAGGED if doubts else "")


def _doubts(found: Structure) -> dict[int, str]:
    """By row, for the cards whose place is in doubt."""
    second, doubts = found.runner_up, {}
    for row, (homeless, torn) in enumerate(zip(found.homeless, found.torn, strict=True)):
        if homeless or torn:
            doubts[row] = TORN.format(found.names[second[row]]) if torn else f"It has {NO_HOME}."
    return doubts


def _titled(number: int, label: str) -> str:
    return f"{number} {label}" if label and label != str(number) else f"Pile {number}"
