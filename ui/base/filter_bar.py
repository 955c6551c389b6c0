"""The filter: a menu that sets it, and a bar that shows it for as long as it is set."""

from functools import partial

from natsort import natsorted
from PySide6.QtWidgets import QMenu, QPushButton

from engine.analysis.summary import filter_sentence
from engine.model.filters import Filtered, filter_choices, values_of, with_deck, with_values
from engine.model.study import Study
from engine.model.text import counted, listed
from ui.state.document import Document
from ui.widgets.basics import tooltip, without_mnemonic
from ui.widgets.messages import Message, MessageBar

MOST_VALUES = 40  # in a menu
HEADINGS: dict[Filtered, str] = {"sorts": "Sorts whose", "cards": "Cards whose"}


def filter_notice(study: Study) -> MessageBar:
    """For a dialog that writes what the analyses use. It takes no room without a filter."""
    notice = MessageBar()
    notice.put("filter", filter_sentence(study) if study.only else "", "warning")
    return notice


class FilterBar(Message):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.button = QPushButton("Filter", self, autoDefault=False)
        self.button.setToolTip(tooltip("Look at some of the sorts or cards only, on every page."))
        self.button.setMenu(menu := QMenu(self.button))
        menu.aboutToShow.connect(partial(self._fill, menu))
        self.button.hide()
        document.changed.connect(self._update)
        self._update()

    def _update(self) -> None:
        study = self._document.study
        if study.only:
            clear = ("Clear the filter", lambda: self._document.filter(()))
            self.say(filter_sentence(study), "warning", clear)
        self.setHidden(not study.only)

    def _fill(self, menu: QMenu) -> None:
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        menu.clear()
        study = self._document.study
        self._offer_decks(menu)
        for roster, heading in HEADINGS.items():
            for name, counts in filter_choices(study, roster).items():
                submenu = menu.addMenu(f"{heading} {without_mnemonic(name[:40])} is")
                chosen = values_of(study, roster, name)
                common = {value for value, _ in counts.most_common(MOST_VALUES)}
                for value in natsorted(common | chosen):
                    text = f"{without_mnemonic(value[:60]) or '(empty)'}\t{counts[value]:,}"
                    action = submenu.addAction(
                        text, partial(self._set, roster, name, chosen ^ {value})
                    )
                    action.setCheckable(True)
                    action.setChecked(value in chosen)
            menu.addSeparator()
        if all(action.isSeparator() for action in menu.actions()):
            menu.addAction("First add attributes, on the Study page").setEnabled(False)

    def _offer_decks(self, menu: QMenu) -> None:
        study = self._document.study
        if len(study.decks) < 2:
            return
        for number, deck in enumerate(study.decks[:MOST_VALUES], 1):
            cards = [card.id[:20] for card in study.cards if card.id in deck.cards]
            text = f"Deck {number}: {without_mnemonic(listed(cards, 3))}"
            sorts = counted(len(deck.sorts), "sort")
            action = menu.addAction(f"{text}\t{sorts}", partial(self.choose_deck, number))
            action.setCheckable(True)
            action.setChecked(deck is (study.chosen_deck or study.decks[0]))
        menu.addSeparator()

    def choose_deck(self, number: int) -> None:
        self._document.filter(with_deck(self._document.study, number).only)

    def _set(self, roster: Filtered, name: str, values: set[str]) -> None:
        self._document.filter(with_values(self._document.study, roster, name, values).only)
