"""A smaller deck for a split, and how it does beside random ones."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QMenu, QPushButton, QSpinBox

from engine.analysis.rough.choice import RulesOptions
from engine.analysis.rough.deck import MOST_TELLING, SmallerDeck
from engine.figures.pile_sheet import PileSheet, plain_pile
from engine.figures.splits import deck_chart
from engine.model import values
from engine.model.tables import Table
from engine.store.study_file import StudyFile
from ui.base.page import AnalysisPage
from ui.pages.rules.view import SplitView
from ui.plots.chart import ChartView
from ui.tables.pile_board import PileBoard
from ui.widgets import dialogs
from ui.widgets.basics import (
    STRETCH,
    button,
    captioned,
    column,
    label,
    row,
    splitter,
    without_mnemonic,
)
from ui.widgets.panel import Panel


class DeckView(SplitView):
    deck: SmallerDeck

    def __init__(self, page: AnalysisPage) -> None:
        self.size_box = QSpinBox(minimum=2)
        self.size_box.setKeyboardTracking(False)
        self.size_box.valueChanged.connect(
            lambda size: page.document.change_options(RulesOptions, deck_size=size)
        )
        self.save = button(
            "Save as a new study…",
            lambda: page.session.attempt(self._save),
            "A study with these cards and their photos, ready for new sorts.",
        )
        self.balance = QPushButton("Balance on", autoDefault=False)
        self.balance.setToolTip("Keep each value of these attributes about equally often.")
        self.balance.setMenu(QMenu(self.balance))
        self._by_size: Table | None = None
        self.cards, self.chart, self.sentence = PileBoard(), ChartView(), label()
        self.cards.picked.connect(lambda cards, _: page.document.select_cards(*cards))
        self.panel = Panel("Smaller deck", self.cards, table=lambda: self.deck.table())
        self._plot = Panel("Accuracy against size", self.chart, table=lambda: self._by_size)
        body = splitter((self.panel, 3), (self._plot, 2))
        controls = row(captioned("Cards to keep", self.size_box), self.balance, self.save, STRETCH)
        super().__init__(page, column(controls, body, self.sentence, grow=body))

    def present(self) -> None:
        checked, cards = self.checked, self.checked.check.piles.n
        size = self.page.document.options(RulesOptions).size_for(cards)
        with QSignalBlocker(self.size_box):
            self.size_box.setMaximum(cards)
            self.size_box.setValue(size)
        self._offer_attributes()
        self.area.compute(lambda progress: checked.deck(size, progress), self._show)

    def _offer_attributes(self) -> None:
        menu, chosen = self.balance.menu(), list(self.checked.balance)
        menu.clear()
        for name in values.of_cards(self.page.document.study, self.page.piles):
            toggled = (
                tuple(own for own in chosen if own != name) if name in chosen else (*chosen, name)
            )
            change = partial(self.page.document.change_options, RulesOptions, balance=toggled)
            action = menu.addAction(without_mnemonic(name), change)
            action.setCheckable(True)
            action.setChecked(name in chosen)
        self.balance.setHidden(menu.isEmpty())

    def _show(self, deck: SmallerDeck) -> None:
        self.deck = deck
        self.panel.title.setText(f"{len(deck.cards)} cards for {self.checked.split.name}")
        study, checked = self.page.document.study, self.checked
        self.cards.set_picture(PileSheet((plain_pile(study, "", deck.cards, MOST_TELLING),)))
        self.sentence.setText(" ".join(self.checked.deck_sentences(deck)))
        self._by_size = None
        self._plot.setVisible(deck.accuracy is not None)
        self.chart.hide()  # it is another deck's
        if deck.accuracy is not None:
            self.area.refine(partial(checked.accuracy_by_size, len(deck.cards)), self._draw)

    def _draw(self, by_size: Table) -> None:
        self._by_size = by_size
        self.chart.set_picture(deck_chart(by_size, self.deck))
        self.chart.show()

    def _save(self) -> None:
        document = self.page.document
        study = self.deck.as_study(replace(document.study, title=document.name))
        title = "Where should the new study be kept?"
        if path := self.page.session.ask_study_path(title, study.title):
            dialogs.wait_for(self, "Saving the study…", lambda _: StudyFile.create(path, study))
            self.page.session.tell_saved(path)
