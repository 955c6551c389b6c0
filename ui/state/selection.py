"""What is selected. All pages and the inspector share it."""

from dataclasses import dataclass, replace

from engine.model.split import Split
from engine.model.study import Study


@dataclass(frozen=True)
class Selection:
    cards: tuple[str, ...] = ()  # their names; two make a pair
    participants: tuple[str, ...] = ()  # the names of their sorts
    splits: tuple[Split, ...] = ()  # one, or two to compare
    title: str = ""  # what the cards or participants are, such as "Pile 3"
    from_the_roster: bool = False  # anywhere else, people are picked by how they sorted

    def after_edit(self, before: Study, study: Study) -> "Selection":
        """By today's names. Splits and titled groups go, since the edit may have changed them."""
        if self.title and before is not study:
            return Selection()
        old = (before.card_called[name] for name in self.cards if name in before.card_called)
        cards = (study.card_names.get(study.name_of(card.key)) for card in old)
        sorts = (
            study.name_of(before.row[name].key) for name in self.participants if name in before.row
        )
        return replace(
            self,
            cards=tuple(filter(None, cards)),
            participants=tuple(filter(None, sorts)),
            splits=(),
        )
