"""Settling the differences between two entries of one sort."""

from collections.abc import Collection, Iterable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QButtonGroup,
    QGridLayout,
    QListWidget,
    QListWidgetItem,
    QRadioButton,
    QScrollArea,
    QWidget,
)

from engine.figures.labels import shortened
from engine.model import edits
from engine.model.ids import IdFinder
from engine.model.procedure import Procedure
from engine.model.settling import APART, UNRECORDED, Comparison, Question
from engine.model.study import Pile, Sort, SortRow, Study
from engine.model.text import counted, listed
from ui.state.session import Session
from ui.system import theme
from ui.widgets import dialogs
from ui.widgets.basics import (
    STRETCH,
    button,
    column,
    label,
    row,
    splitter,
    suggesting,
    without_mnemonic,
)
from ui.widgets.flow_layout import flow
from ui.widgets.photos import CardView

MOST_PHOTOS, MOST_NEAR = 3, 4
ENTRIES = ("first entry", "second entry")


def compare_entries(session: Session, name: str) -> bool:
    """False if the user leaves it for later."""
    document = session.document
    dialog = ComparisonDialog(session.window, document.study, sort := document.study.row[name])
    differences = len(dialog.comparison.questions) + len(dialog.label_boxes)
    if not differences:
        dialog.deleteLater()
    elif not dialog.ask():
        return False
    what = (
        f"settle {counted(differences, 'difference')}" if differences else "the two entries agree"
    )
    settled = dialog.settled()
    document.apply(
        f"{sort.key}: {what}", edits.change_sort(document.study, name, sort=settled, second=None)
    )
    return True


class ComparisonDialog(dialogs.Dialog):
    def __init__(self, parent: QWidget, study: Study, sort: SortRow) -> None:
        assert sort.second
        self._study, self.comparison = study, Comparison(sort.sort, sort.second)
        self._procedure = study.procedure or Procedure()
        self.answers: dict[str, str] = {}
        self.labels: dict[str, str] = {}
        self._loose: set[str] = set()
        self._questions, self._label_area = (
            QScrollArea(widgetResizable=True),
            QScrollArea(widgetResizable=True),
        )
        self._label_area.setMaximumHeight(140)
        self.lists = [QListWidget() for _ in range(3)]
        self.headings = [label(role="heading") for _ in self.lists]
        sides = (
            column(*parts, grow=parts[1]) for parts in zip(self.headings, self.lists, strict=True)
        )
        views = splitter(
            (self._questions, 3), (splitter(*((side, 1) for side in sides)), 2), vertical=True
        )
        advice = label(
            f"The two entries of {sort.id} differ. Look at the table: where do these cards lie?"
        )
        shortcuts = row(
            button("The first is right throughout", partial(self._follow, 0)),
            button("The second is right throughout", partial(self._follow, 1)),
            STRETCH,
        )
        whole = column(advice, views, self._label_area, shortcuts, grow=views)
        super().__init__(parent, "Compare the entries", "&Settle", whole)
        self.resize(self.screen().availableSize().boundedTo(QSize(1180, 680)))
        self._ask()

    def settled(self) -> Sort:
        return self.comparison.result(self.answers, self.labels, self._procedure.categories)

    def _ask(self) -> None:
        place = self._questions.verticalScrollBar().value()
        grid = QGridLayout(holder := QWidget())
        grid.setVerticalSpacing(14)
        self.options: dict[tuple[str, str], QRadioButton] = {}  # by block and answer
        for line, question in enumerate(self.comparison.questions):
            grid.addWidget(self._subject(question), line, 0)
            grid.addWidget(self._choices(question, QButtonGroup(holder)), line, 1)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 4)
        grid.setRowStretch(len(self.comparison.questions), 1)
        if old := self._questions.takeWidget():
            old.deleteLater()
        self._questions.setWidget(holder)
        self._questions.setVisible(bool(self.comparison.questions))
        self._questions.verticalScrollBar().setValue(place)
        self._show_result()

    def _subject(self, question: Question) -> QWidget:
        views = []
        for card in (self._study.card[name] for name in question.block.cards[:MOST_PHOTOS]):
            if card.photo:
                views.append(view := CardView(90))
                view.set_card(card)
                view.setFixedSize(70, 86)
        names = label(listed(question.block.cards, 12), "heading")
        return column(row(*views, STRETCH), names) if views else names

    def _choices(self, question: Question, group: QButtonGroup) -> QWidget:
        cards, said = question.block.cards, [question.answer_of(entry) for entry in (0, 1)]
        near = [b for n, b in enumerate(question.near) if n < MOST_NEAR or b.cards[0] in said]
        texts = {b.cards[0]: f"With {shortened(listed(b.cards, 3), 44)}" for b in near}
        texts[APART] = "Alone in a pile" if len(cards) == 1 else "A pile of their own"
        texts |= {UNRECORDED: "Unrecorded"} if UNRECORDED in said else {}
        if (own := self.answers.get(cards[0], APART)) not in texts:
            texts[own] = "Unrecorded" if own == UNRECORDED else f"With {shortened(own, 44)}"
        parts: list[QWidget] = []
        for answer, text in texts.items():
            whose = " and ".join(
                e for e, given in zip(ENTRIES, said, strict=True) if given == answer
            )
            option = self.options[cards[0], answer] = QRadioButton(
                without_mnemonic(f"{text} ({whose})" if whose else text)
            )
            group.addButton(option)
            option.setChecked(self.answers.get(cards[0]) == answer)
            option.clicked.connect(partial(self._answer, cards[0], answer))
            parts.append(option)
        parts.append(button("Neither: with another card…", partial(self._ask_for_card, cards)))
        if len(cards) > 1:
            parts.append(button("They are not all together", partial(self._take_apart, cards)))
        return flow(*parts)

    def _answer(self, block: str, answer: str, *_: object) -> None:
        self.answers[block] = answer
        self._show_result()

    def _ask_for_card(self, cards: tuple[str, ...]) -> None:
        others = IdFinder(
            c for block in self.comparison.blocks for c in block.cards if c not in cards
        )
        question = f"Any card that lies in one pile with {listed(cards, 3)}:"
        if text := dialogs.ask_text(self, "Which pile?", question, "Choose", among=others):
            self.answers[cards[0]] = others.find(text) or text
            self._ask()

    def _take_apart(self, cards: tuple[str, ...]) -> None:
        self._loose.update(cards)
        self.comparison = Comparison(*self.comparison.entries, self._loose)
        asked = {question.block.cards[0] for question in self.comparison.questions} - set(cards)
        self.answers = {k: v for k, v in self.answers.items() if k in asked and v not in cards}
        self._ask()

    def _follow(self, entry: int) -> None:
        self.answers = {q.block.cards[0]: q.answer_of(entry) for q in self.comparison.questions}
        own = {
            card: pile.label for pile in self.comparison.entries[entry].piles for card in pile.cards
        }
        firsts = (pile[0].cards[0] for pile in self.comparison.piles(self.answers))
        self.labels = {card: own[card] for card in firsts if own[card]}
        self._ask()

    def _show_result(self) -> None:
        """The labels are asked once it is known which piles there are."""
        comparison, parts = self.comparison, []
        self.label_boxes, is_closed = {}, self._procedure.kind == "closed"
        for pile in comparison.piles(self.answers) if not self._open_questions() else ():
            labels, first = comparison.labels_for(pile), pile[0].cards[0]
            if len(labels) > 1 or (is_closed and not labels):
                offered = self._procedure.categories if is_closed else labels
                box = self.label_boxes[first] = suggesting("Label", offered)
                box.setEditable(not is_closed)
                box.setCurrentIndex(-1)
                box.setCurrentText(self.labels.get(first, ""))
                box.setMinimumWidth(240)
                box.currentTextChanged.connect(partial(self._set_label, first))
                called = " or ".join(f"“{each}”" for each in labels) or "which category"
                text = f"Is the pile with {shortened(first, 30)} {shortened(called, 70)}?"
                parts.append(row(box, caption := label(text), grow=caption))
        self._label_area.setWidget(column(*parts))
        self._label_area.setVisible(bool(parts))
        self._list_piles()

    def _set_label(self, card: str, text: str) -> None:
        self.labels[card] = text.strip()
        self._list_piles()

    def _open_questions(self) -> int:
        return sum(
            question.block.cards[0] not in self.answers for question in self.comparison.questions
        )

    def _list_piles(self) -> None:
        sorts = *self.comparison.entries, self.settled()
        doubtful = {card for question in self.comparison.questions for card in question.block.cards}
        so_far = "The result so far" if self._open_questions() else "The result"
        titles = "First entry", "Second entry", so_far
        for sort, title, heading, view in zip(
            sorts, titles, self.headings, self.lists, strict=True
        ):
            heading.setText(f"{title}: {counted(sort.pile_count, 'pile')}")
            view.setAccessibleName(title)
            _fill(view, sort.piles, doubtful)
        self.ok.setEnabled(
            not self._open_questions() and all(map(self.labels.get, self.label_boxes))
        )


def _fill(view: QListWidget, piles: Iterable[Pile], doubtful: Collection[str]) -> None:
    """The piles with cards in question come first, and are tinted."""
    view.clear()
    view.setSpacing(2)
    view.setWordWrap(True)
    view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    for pile in sorted(piles, key=lambda pile: not any(card in doubtful for card in pile.cards)):
        name = f" “{pile.label}”" if pile.label else ""
        item = QListWidgetItem(
            f"{counted(len(pile.cards), 'card')}{name}: {listed(pile.cards, 60)}", view
        )
        if any(card in doubtful for card in pile.cards):
            item.setBackground(theme.colour("warning"))
