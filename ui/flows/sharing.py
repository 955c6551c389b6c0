"""Choosing what goes into the copy for sharing, with a look at each thing."""

from collections import Counter
from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStackedWidget, QWidget

from engine.model.edits import attribute_names
from engine.model.sharing import (
    Shared,
    contents_sentence,
    for_sharing,
    labels_in,
    singling_out_sentence,
)
from engine.model.study import Study
from engine.model.tables import make_table
from ui.base.filter_bar import filter_notice
from ui.tables.card_list import CardList
from ui.tables.data_table import DataTable
from ui.widgets.basics import column, label, splitter
from ui.widgets.dialogs import Dialog
from ui.widgets.messages import MessageBar

LABELS, PHOTOS, CONDITIONS, OF_PEOPLE, OF_CARDS, IDS = range(6)


def ask_what_to_share(parent: QWidget, study: Study) -> Shared | None:
    for_sharing(study)  # which says why, if there is nothing to share
    dialog = SharingDialog(parent, study)
    return dialog.shared if dialog.ask() else None


class SharingDialog(Dialog):
    def __init__(self, parent: QWidget, study: Study) -> None:
        self._study = study
        self.parts, self.values, self.photos = QListWidget(), DataTable(), CardList(72)
        self.parts.setAccessibleName("What goes in")
        self.values.setAccessibleName("Its contents")
        self.messages, self._views = MessageBar(), QStackedWidget()
        for view in (self.values, self.photos):
            self._views.addWidget(view)
        left = column(label("Tick what else goes in", "heading"), self.parts, grow=self.parts)
        right = column(label("All that it holds", "heading"), self._views, grow=self._views)
        sides = splitter((left, 2), (right, 3))
        advice = label("Read each before you tick it: people write names and numbers in labels.")
        whole = column(advice, sides, filter_notice(study), self.messages, grow=sides)
        super().__init__(parent, "Copy for sharing", "Save…", whole)
        self.resize(780, 500)
        rows, cards = study.analysed, study.analysed_cards
        self._offers = [("Cards' IDs (always)", IDS, Counter(card.id for card in cards))]
        self._offers += [("Piles' labels", LABELS, labels_in(study))]
        self._offers += [
            ("Conditions' names", CONDITIONS, _count(r.sitting.condition for r in rows))
        ]
        self._offers += [
            ("Cards' photos", PHOTOS, Counter(card.id for card in cards if card.photo))
        ]
        for kind, items in ((OF_PEOPLE, rows), (OF_CARDS, cards)):
            self._offers += [
                (name, kind, _count(item.attributes.get(name, "") for item in items))
                for name in attribute_names(items)
            ]
        self._offers = [offer for offer in self._offers if offer[2]]
        owners = {OF_PEOPLE: "Participants' ", OF_CARDS: "Cards' "}
        for name, kind, _ in self._offers:
            item = QListWidgetItem(owners.get(kind, "") + name, self.parts)
            item.setCheckState(Qt.CheckState.Checked if kind == IDS else Qt.CheckState.Unchecked)
            if kind == IDS:
                item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsUserCheckable)
        self.parts.currentRowChanged.connect(self._show_values)
        self.parts.itemChanged.connect(self.parts.setCurrentItem)
        self.parts.itemChanged.connect(self._say)
        self.parts.setCurrentRow(0)
        self.parts.setSpacing(3)
        self._say()

    @property
    def shared(self) -> Shared:
        ticked = [
            offer
            for place, offer in enumerate(self._offers)
            if self.parts.item(place).checkState() == Qt.CheckState.Checked
        ]
        kinds = {kind for _, kind, _ in ticked}
        of_people, of_cards = (
            tuple(name for name, kind, _ in ticked if kind == own) for own in (OF_PEOPLE, OF_CARDS)
        )
        return Shared(LABELS in kinds, PHOTOS in kinds, CONDITIONS in kinds, of_people, of_cards)

    def _show_values(self, place: int) -> None:
        _, kind, counts = self._offers[place]
        self._views.setCurrentWidget(self.photos if kind == PHOTOS else self.values)
        if kind == PHOTOS:
            self.photos.set_cards([self._study.card[name] for name in counts])
        else:
            rarest_first = sorted(counts, key=counts.__getitem__)
            times = {} if kind == IDS else {"times": [counts[text] for text in rarest_first]}
            self.values.set_table(make_table({**times, "text": rarest_first}))

    def _say(self) -> None:
        self.messages.put("1 contents", contents_sentence(self._study, self.shared))
        self.messages.put("2 risk", singling_out_sentence(self._study, self.shared), "warning")


def _count(values: Iterable[str]) -> Counter[str]:
    return Counter(filter(None, values))
