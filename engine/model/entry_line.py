"""What a typed or scanned line does to a sort."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from engine.model import entry, scanning
from engine.model.ids import IdFinder
from engine.model.procedure import Procedure
from engine.model.study import Sort
from engine.model.text import counted, plain

NEXT_PILE, UNDO, UNREADABLE = "+", "-", "."
_COUNT = r"\* *([0-9]{1,6})"
_SEPARATORS = (r"[\r\n\u2028\u2029]+", "\t", ";", ",", r"\|", r"\s+")
_SCANNED = {scanning.NEXT_PILE_CODE: NEXT_PILE, scanning.UNREADABLE_CODE: UNREADABLE}


@dataclass(frozen=True)
class LineReader:
    deck: IdFinder
    procedure: Procedure = Procedure()
    mention: Callable[[str], str] = str  # how a card is named in what was done

    def is_undo(self, line: str) -> bool:
        return (
            line.strip().upper() in (UNDO, scanning.UNDO_CODE) and line.strip() not in self.deck.ids
        )

    def take(self, sort: Sort, line: str) -> tuple[Sort, str]:
        """The sort after the line, and what was done in words. An exact ID wins over all else."""
        deeds, before = [], sort.placed_count
        for word in self._words(line.strip()):
            sort, deed = self._take_word(entry.begun(sort, self.procedure.categories), word)
            deeds.append(deed)
        several = f"Enter a list of {counted(sort.placed_count - before, 'card')}"
        return sort, "; ".join(deeds) if 0 < len(deeds) <= 2 else several

    def _words(self, text: str, level: int = 0) -> Iterator[str]:
        """A list falls apart at the strongest separator first, since IDs may hold weaker ones."""
        is_label = text.startswith("/") and level > 0
        if self.deck.find(text) or is_label or re.fullmatch(_COUNT, text) or len(text) == 1:
            yield text
            return
        if level == len(_SEPARATORS):
            yield from self._unglued(text)
            return
        parts = [part.strip() for part in re.split(_SEPARATORS[level], text) if part.strip()]
        # A mistyped "red aple" must not be read as the card "red".
        is_a_phrase = level == len(_SEPARATORS) - 1 and any(" " in name for name in self.deck.ids)
        if not parts or (is_a_phrase and not all(map(self.deck.find, parts))):
            yield from self._unglued(text)
        else:
            for part in parts:
                yield from self._words(part, level + 1)

    def _unglued(self, text: str) -> list[str]:
        """As in +49, 24+ or 24*12, where Enter was not pressed in between."""
        parts = [
            part.strip() for part in re.split(r"(\+|\*[0-9]{1,6}(?![^+]))", text) if part.strip()
        ]
        commands = (re.fullmatch(rf"\+|{_COUNT}|/.*", part) for part in parts)
        is_clear = all(c or self.deck.find(p) for c, p in zip(commands, parts, strict=True))
        return parts if is_clear or not any("+" in name for name in self.deck.ids) else [text]

    def _take_word(self, sort: Sort, word: str) -> tuple[Sort, str]:
        here = f"pile {sort.current + 1}"
        if card := self.deck.find(word):
            again, name = sort.pile_of(card) is not None, self.mention(card)
            deed = f"Enter {name} again in {here}" if again else f"Put {name} in {here}"
            return entry.enter_card(sort, card), deed
        word = _SCANNED.get(word.upper(), word)
        if word == NEXT_PILE:
            after = entry.next_pile(sort, self.procedure)
            return after, f"Start pile {after.current + 1}"
        if word in (UNREADABLE, ","):  # many keypads have a comma for the point
            return entry.note_problem(sort, "unreadable"), f"Unreadable card in {here}"
        if category := self._category(word):
            after = entry.go_to_label(sort, category)
            return after, f"Go to pile {after.current + 1}"
        if word.startswith("/"):
            return self._label(sort, word[1:].strip())
        if found := re.fullmatch(_COUNT, word):
            count, pile = int(found[1]), entry.pile_being_counted(sort)
            deed = f"Count {counted(count, 'card')} in pile {pile + 1}"
            return entry.check_count(sort, count, pile), deed
        return entry.note_problem(sort, "unknown", word), f"Unknown “{word[:40]}” in {here}"

    def _category(self, word: str) -> str | None:
        """By its barcode or its name. In a closed sort, its number or its first letters will do."""
        given, typed = self.procedure.categories, plain(word[1:]) if word.startswith("/") else None
        named = [c for c in given if plain(c) == typed or scanning.category_code(c) == word.upper()]
        if typed and self.procedure.kind == "closed" and not named:
            numbered = [category for n, category in enumerate(given, 1) if str(n) == typed]
            named = numbered or [
                category for category in given if plain(category).startswith(typed)
            ]
        return named[0] if len(named) == 1 else None

    def _label(self, sort: Sort, label: str) -> tuple[Sort, str]:
        """A given category keeps its name, so another name starts another pile."""
        given = self.procedure.categories
        if self.procedure.kind == "closed" or categories_like(label, given):
            return entry.hold_for_category(sort, label), f"Unknown category “{label[:40]}”"
        if sort.piles[sort.current].label in given:
            sort = entry.next_pile(sort)
        return entry.label_pile(
            sort, sort.current, label
        ), f"Label pile {sort.current + 1} “{label}”"


def categories_like(typed: str, categories: Sequence[str]) -> list[str]:
    """Those of which it may be the start, or a misspelling."""
    names, text = {plain(name): name for name in categories}, plain(typed)
    starting = [name for name in names if text and name.startswith(text)]
    return [names[name] for name in starting or get_close_matches(text, names, cutoff=0.8)]
