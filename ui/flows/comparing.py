"""Settling the differences between two entries of one sort."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QButtonGroup, QGridLayout, QRadioButton, QScrollArea, QWidget

from engine.figures.labels import shortened
from engine.model import edits
from engine.model.comparison import Difference, differences, reconcile
from engine.model.entry import pile_name
from engine.model.study import Sort, SortRow, Study
from engine.model.text import counted, listed
from ui.session import Session
from ui.widgets import dialogs
from ui.widgets.basics import STRETCH, button, column, label, row, without_mnemonic
from ui.widgets.photos import CardView

MOST_PHOTOS = 4


def compare_entries(session: Session, name: str) -> bool:
    """False if the user leaves it for later."""
    document = session.document
    person = document.study.row[name]
    assert person.second
    found, chosen = differences(person.sort, person.second), list[Difference]()
    if found:
        dialog = ComparisonDialog(session.window, document.study, person, found)
        if not dialog.ask():
            return False
        chosen = [d for d, group in zip(found, dialog.groups, strict=True) if group.checkedId()]
    sort = replace(reconcile(person.sort, person.second, chosen), verified=True)
    what = f"settle {counted(len(found), 'difference')}" if found else "the two entries agree"
    study = edits.change_sort(document.study, name, sort=sort, second=None)
    document.apply(f"{person.key}: {what}", study)
    return True


class ComparisonDialog(dialogs.Dialog):
    def __init__(
        self, parent: QWidget, study: Study, person: SortRow, found: Sequence[Difference]
    ) -> None:
        assert person.second
        grid = QGridLayout(holder := QWidget())
        grid.setSpacing(12)
        for place, heading in enumerate(("Cards", "First entry", "Second entry")):
            grid.addWidget(label(heading, "heading"), 0, place)
            grid.setColumnStretch(place, 1)
        groups = []
        for line, difference in enumerate(found, 1):
            grid.addWidget(_subject(study, difference), line, 0)
            groups.append(group := QButtonGroup(holder))
            sides = ((person.sort, difference.first), (person.second, difference.second))
            for side, (sort, pile) in enumerate(sides):
                group.addButton(option := QRadioButton(_place(sort, pile, difference)), side)
                grid.addWidget(option, line, 1 + side)
        grid.setRowStretch(len(found) + 1, 1)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(holder)
        question = label(
            f"The two entries of {person.id} have {counted(len(found), 'difference')}. "
            "Look at the real piles, and choose what is right for each."
        )
        shortcuts = row(
            button("The first is right throughout", lambda: self._choose_all(0)),
            button("The second is right throughout", lambda: self._choose_all(1)),
            STRETCH,
        )
        super().__init__(parent, "Compare the entries", "&Settle", question, scroll, shortcuts)
        self.groups = groups
        self.resize(980, 480)
        self.ok.setEnabled(False)
        for group in groups:
            group.idToggled.connect(self._update)

    def _choose_all(self, side: int) -> None:
        for group in self.groups:
            group.button(side).setChecked(True)

    def _update(self) -> None:
        self.ok.setEnabled(all(group.checkedId() >= 0 for group in self.groups))


def _subject(study: Study, difference: Difference) -> QWidget:
    views = []
    for card in (study.card[name] for name in difference.cards[:MOST_PHOTOS]):
        if card.photo:
            views.append(view := CardView(90))
            view.set_card(card)
            view.setFixedSize(76, 92)
    return column(row(*views, STRETCH), label(listed(difference.cards, 12) or "A pile's label"))


def _place(sort: Sort, pile: int | None, difference: Difference) -> str:
    if pile is None:
        return "Unrecorded"
    others = [card for card in sort.piles[pile].cards if card not in difference.cards]
    company = f"With {listed(others, 2)}" if others else "In a pile of their own"
    return without_mnemonic(f"{shortened(company, 40)}\n{shortened(pile_name(sort, pile), 36)}")
