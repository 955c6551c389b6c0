"""The problems of the sort in hand. Each stays until it is settled; entry goes on meanwhile."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QInputDialog, QListWidget, QVBoxLayout, QWidget

from engine.model import entry
from engine.model.entry_line import categories_like
from engine.model.entry_news import describe
from engine.model.study import MAX_CARDS, Problem, Sort
from ui.pages.enter.desk import Desk
from ui.pages.enter.keys import give_shortcut
from ui.widgets import dialogs
from ui.widgets.basics import choice, label, without_mnemonic
from ui.widgets.messages import Action, Message

ROWS_SHOWN = 3


class Problems(QWidget):
    picked = Signal(object)  # by the user

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._shown: list[str] = []
        self._picking = True
        self.flag, self.list = Message("flag", below=True), QListWidget()
        self.list.setAccessibleName("Open problems")
        self.list.currentRowChanged.connect(self._raise_flag)
        self.list.clicked.connect(lambda index: self._raise_flag(index.row()))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self.flag)
        layout.addWidget(self.list)

    def refresh(self) -> None:
        sort = self._desk.sort
        left = [card.id for card in self._desk.leftovers()] if sort.problems else []
        texts = [describe(sort, problem, left) for problem in sort.problems]
        self.setVisible(bool(texts))
        self._picking = False
        if texts != self._shown:
            self._shown = texts
            self.list.clear()
            self.list.addItems(texts)
            self.list.setVisible(len(texts) > 1)
            self.list.setFixedHeight(
                min(ROWS_SHOWN, len(texts)) * self.list.sizeHintForRow(0) + 6 if texts else 0
            )
            self.list.setCurrentRow(len(texts) - 1)
        elif texts:  # the cards on offer may have been placed since
            self._raise_flag(self.list.currentRow())
        self._picking = True

    def _raise_flag(self, index: int) -> None:
        problems = self._desk.sort.problems
        if 0 <= index < len(problems):
            count = f"Problem {index + 1} of {len(problems)}. " if len(problems) > 1 else ""
            self.flag.say(
                count + self._shown[index], "error", *self._remedies(index, problems[index])
            )
            for control in self.flag.buttons:
                give_shortcut(control)
            if self._picking:
                self.picked.emit(problems[index])

    def _remedies(self, index: int, problem: Problem) -> list[Action]:
        card, name = problem.text, self._desk.mention([problem.text])
        here, settle = f"pile {problem.pile + 1}", partial(self._settle, index)
        ask = partial(self._ask_for_card, problem.pile, partial(entry.settle, index=index))
        if problem.kind == "count":
            return self._for_a_count(index, problem)
        if problem.kind == "category":
            return self._for_a_category(problem)
        if problem.kind == "repeat":
            return [
                ("&Keep it once", partial(settle, f"Keep {name} once")),
                ("One was &another card…", ask),
            ]
        if problem.kind == "outside":
            return [
                ("&Keep it: they did sort it", partial(settle, f"Put {name} in {here}", card)),
                ("It was &another card…", ask),
                ("I&gnore it", partial(settle, f"Drop {name}")),
            ]
        if problem.kind == "duplicate":
            remedies: list[Action] = [
                (f"&Move to {here}", partial(settle, f"Move {name} to {here}", card)),
                ("&Keep where it was", partial(settle, f"Keep {name} where it was")),
                ("This was &another card…", ask),
            ]
            if (earlier := self._desk.sort.pile_of(card)) is not None:
                mend = partial(entry.settle_earlier, index=index)
                remedies.append(
                    ("The earl&ier was another…", partial(self._ask_for_card, earlier, mend))
                )
            return remedies
        left = [each.id for each in self._desk.leftovers()]
        if problem.kind == "unknown":
            guesses, drop = self._desk.finder.choices(card, left), "I&gnore it"
        else:
            guesses, drop = left if len(left) <= 3 else [], "&Give up on it"
        offers: list[Action] = [
            (
                f"&{number}: it is {without_mnemonic(guess[:24])}",
                partial(self._identify, problem.pile, partial(entry.settle, index=index), guess),
            )
            for number, guess in enumerate(guesses[:3], 1)
        ]
        return [
            *offers,
            ("N&ame the card…", ask),
            (drop, partial(settle, f"Drop the {problem.kind} card")),
        ]

    def _for_a_category(self, problem: Problem) -> list[Action]:
        procedure, pile = self._desk.procedure, problem.pile
        guesses = categories_like(problem.text, procedure.categories)[:3]
        remedies: list[Action] = [
            (f"&{n}: it is {without_mnemonic(name[:24])}", partial(self._put_under, pile, name))
            for n, name in enumerate(guesses, 1)
        ]
        if procedure.kind != "closed":
            keep = partial(entry.label_pile, pile=pile, label=problem.text or f"Pile {pile + 1}")
            own = partial(self._desk.change, f"Label pile {pile + 1}", keep)
            remedies.append(("&Keep it as their own pile", own))
        if not entry.cards_in_hand(sort := self._desk.sort, pile):
            last = [each.label for each in sort.piles if each.label][-1:]
            remedies += [("I&gnore it", partial(self._put_under, pile, name)) for name in last]
        return [*remedies, ("N&ame the category…", partial(self._ask_for_category, pile))]

    def _ask_for_category(self, pile: int) -> None:
        box = choice("Category", ((name, name) for name in self._desk.procedure.categories))
        question = label(f"The category under which the cards of pile {pile + 1} lie:")
        if dialogs.Dialog(self, "Which category?", "Settle", question, box).ask() and box.count():
            self._put_under(pile, box.currentData())

    def _put_under(self, pile: int, category: str) -> None:
        def merged(sort: Sort) -> Sort:
            sort = entry.with_categories(sort, [category])
            return entry.merge_piles(
                sort, pile, [each.label for each in sort.piles].index(category)
            )

        self._desk.change(f"Settle that pile {pile + 1} is “{category}”", merged)

    def _for_a_count(self, index: int, problem: Problem) -> list[Action]:
        desk, sort, count = self._desk, self._desk.sort, int(problem.text)
        remedies: list[Action] = [("Rec&ount…", partial(self._recount, problem.pile))]
        # A number that was typed further on may have been meant for a pile that is still flagged.
        for pile in entry.miscounted(sort)[: entry.miscounted(sort).index(problem.pile)][-1:]:

            def move_count(sort: Sort, pile: int = pile) -> Sort:
                return entry.check_count(entry.settle(sort, index), count, pile)

            moved = partial(desk.change, f"Count pile {pile + 1} again", move_count)
            fits = count == entry.cards_in_hand(sort, pile)
            remedies.insert(0 if fits else 1, (f"That was &my recount of pile {pile + 1}", moved))
        cards = sort.piles[problem.pile].cards
        if problem.after in cards[:-1]:
            first = cards[cards.index(problem.after) + 1]  # entered after the count
            split = partial(entry.split_pile, card=first)
            mend = partial(desk.change, f"Split the pile at {desk.mention([first])}", split)
            remedies.insert(0, (f"&Start a new pile at {without_mnemonic(first[:24])}", mend))
        return [
            *remedies,
            ("&Keep the pile as entered", partial(self._settle, index, "Drop the hand count")),
        ]

    def _settle(self, index: int, what: str, card: str | None = None) -> None:
        self._desk.change(what, lambda sort: entry.settle(sort, index, card))

    def _recount(self, pile: int) -> None:
        question = f"How many cards are in pile {pile + 1}?"
        count, given = QInputDialog.getInt(self, "Recount", question, 0, 0, MAX_CARDS)
        if given:
            self._desk.change(
                f"Count pile {pile + 1} again", lambda s: entry.check_count(s, count, pile)
            )

    def _ask_for_card(self, pile: int, mend: Callable[..., Sort]) -> None:
        question, finder = (
            f"The ID of the card that really lies in pile {pile + 1}:",
            self._desk.finder,
        )
        if text := dialogs.ask_text(self, "Which card?", question, "Settle", among=finder):
            self._identify(pile, mend, finder.find(text) or text)

    def _identify(self, pile: int, mend: Callable[..., Sort], card: str) -> None:
        what = f"Settle that the card in pile {pile + 1} is {self._desk.mention([card])}"
        self._desk.change(what, lambda sort: mend(sort, card=card))
