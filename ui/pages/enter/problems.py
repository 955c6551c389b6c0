"""The problems of the sort in hand. Each stays until it is settled; entry goes on meanwhile."""

from functools import partial

from PySide6.QtWidgets import QListWidget, QVBoxLayout, QWidget

from engine.model import entry
from engine.model.entry_line import describe
from engine.model.study import Problem
from ui.pages.enter.desk import Desk
from ui.widgets import dialogs
from ui.widgets.basics import without_mnemonic
from ui.widgets.messages import Action, Message

ROWS_SHOWN = 3


class Problems(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._shown: list[str] = []
        self.flag, self.list = Message("flag"), QListWidget()
        self.list.setAccessibleName("Open problems")
        self.list.currentRowChanged.connect(self._raise_flag)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self.flag)
        layout.addWidget(self.list)

    def refresh(self) -> None:
        sort = self._desk.sort
        texts = [describe(sort, problem) for problem in sort.problems]
        self.setVisible(bool(texts))
        if texts != self._shown:
            self._shown = texts
            self.list.clear()
            self.list.addItems(texts)
            self.list.setVisible(len(texts) > 1)
            self.list.setFixedHeight(
                min(ROWS_SHOWN, len(texts)) * self.list.sizeHintForRow(0) + 6 if texts else 0
            )
            self.list.setCurrentRow(len(texts) - 1)

    def _raise_flag(self, index: int) -> None:
        problems = self._desk.sort.problems
        if 0 <= index < len(problems):
            self.flag.say(self._shown[index], "error", *self._remedies(index, problems[index]))

    def _remedies(self, index: int, problem: Problem) -> list[Action]:
        mention = self._desk.mention

        def settle(what: str, card: str | None = None) -> None:
            self._desk.change(what, lambda sort: entry.settle(sort, index, card))

        def identify(card: str) -> None:
            settle(f"Settle that the card in pile {problem.pile + 1} is {mention([card])}", card)

        def ask() -> None:
            question = f"The ID of the card that really lies in pile {problem.pile + 1}:"
            finder = self._desk.finder
            if text := dialogs.ask_text(self, "Which card?", question, "Settle", among=finder):
                identify(finder.find(text) or text)

        card, other = problem.text, ("It was &another card…", ask)
        if problem.kind == "duplicate":
            move = partial(settle, f"Move {mention([card])} to pile {problem.pile + 1}", card)
            keep = partial(settle, f"Keep {mention([card])} where it was")
            return [
                (f"&Move to pile {problem.pile + 1}", move),
                ("&Keep where it was", keep),
                other,
            ]
        if problem.kind == "repeat":
            return [("&Keep it once", partial(settle, f"Keep {mention([card])} once")), other]
        if problem.kind == "count":
            keep_all = ("&Keep the pile as entered", partial(settle, "Drop the hand count"))
            cards = self._desk.sort.piles[problem.pile].cards
            if problem.after not in cards[:-1]:
                return [keep_all]
            first = cards[cards.index(problem.after) + 1]  # entered after the count
            split = partial(entry.split_pile, card=first)
            mend = partial(self._desk.change, f"Split the pile at {mention([first])}", split)
            return [(f"&Start a new pile at {without_mnemonic(first[:24])}", mend), keep_all]
        left = [card.id for card in self._desk.leftovers()]
        if problem.kind == "unknown":
            guesses, drop = self._desk.finder.choices(card, left), "I&gnore it"
        else:
            guesses, drop = left if len(left) <= 3 else [], "&Give up on it"
        offers: list[Action] = [
            (f"&{number}: {without_mnemonic(guess[:24])}", partial(identify, guess))
            for number, guess in enumerate(guesses[:5], 1)
        ]
        return [
            *offers,
            ("N&ame the card…", ask),
            (drop, partial(settle, f"Drop the {problem.kind} card")),
        ]
