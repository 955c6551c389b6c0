"""How participants are asked to sort, on screen or with real cards."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from engine.model.errors import PilewiseError
from engine.model.text import counted, plain

# All that a participant ever reads. The study file holds these names.
WORDS = {
    "instructions": "Put cards that seem alike into the same pile. There are no wrong answers.",
    "how: one at a time": "Choose a pile for this card. It then stays there.",
    "how: on a table": "Drag each card to a pile, or choose a card and then a pile.",
    "start": "Start",
    "new pile": "New pile",
    "cards left": "Cards left:",
    "too few piles": "Please use more piles. At least:",
    "done": "I have finished",
    "name a pile": "What would you call this pile?",
    "next": "Next",
    "back": "Back",
    "thanks": "Thank you. You have finished.",
    "call staff": "Please wait, and call the person who runs the study.",
}
Way = Literal["one at a time", "on a table"]
Kind = Literal["open", "closed", "mixed"]


@dataclass(frozen=True)
class Procedure:
    way: Way = "on a table"
    kind: Kind = "open"
    categories: tuple[str, ...] = ()  # none in an open sort
    least_piles: int = 0  # 0 for no limit, in this and the next
    most_piles: int = 0
    named: bool = False  # whether participants name their own piles
    subset: int = 0  # how many cards each person gets; 0 for all
    caption: str = (
        ""  # the attribute that is written on a card; empty for the ID or the photo alone
    )
    seed: int = 1
    words: Mapping[str, str] = field(default_factory=dict)  # those that differ from WORDS

    def word(self, name: str) -> str:
        return self.words.get(name) or WORDS[name]

    def check(self, deck_size: int) -> None:
        """Raises if nobody could finish such a sort."""
        cards, given = self.subset or deck_size, len(self.categories)
        if deck_size < 2:
            raise PilewiseError("The deck needs at least 2 cards in use.")
        if self.subset == 1 or self.subset > deck_size:
            raise PilewiseError(f"A subset is 2 to {deck_size:,} cards.")
        if given < {"open": 0, "mixed": 1, "closed": 2}[self.kind]:
            raise PilewiseError(f"List the categories of the {self.kind} sort, one on each line.")
        if len(set(map(plain, self.categories))) < given:
            raise PilewiseError("Two of the categories have one name.")
        if self.most_piles and self.most_piles < self.least_piles:
            raise PilewiseError("The most piles cannot be fewer than the least.")
        if self.least_piles > (min(cards, given) if self.kind == "closed" else cards):
            raise PilewiseError(f"Nobody could make {counted(self.least_piles, 'pile')} of these.")
