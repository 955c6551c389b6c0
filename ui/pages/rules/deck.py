"""A smaller deck for a split, and how it does beside random ones."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox

from engine.analysis.rough.choice import RulesOptions
from engine.analysis.rough.deck import SmallerDeck
from engine.figures.splits import deck_chart
from engine.store.study_file import StudyFile
from ui.page import AnalysisPage
from ui.pages.rules.view import SplitView
from ui.plots.chart import ChartView
from ui.tables.card_list import CardList
from ui.widgets import dialogs
from ui.widgets.basics import STRETCH, button, captioned, column, label, row, splitter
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
        self.cards, self.chart, self.sentence = CardList(), ChartView(), label()
        self.cards.cards_selected.connect(lambda cards: page.document.select_cards(*cards))
        self.panel = Panel("Smaller deck", self.cards, table=lambda: self.deck.table())
        self._plot = Panel("Beside random decks", self.chart, table=lambda: self.deck.scores())
        body = splitter((self.panel, 3), (self._plot, 2))
        controls = row(captioned("Cards to keep", self.size_box), self.save, STRETCH)
        super().__init__(page, column(controls, self.sentence, body, grow=body))

    def present(self) -> None:
        checked, cards = self.checked, self.checked.check.piles.n
        size = self.page.document.options(RulesOptions).size_for(cards)
        with QSignalBlocker(self.size_box):
            self.size_box.setMaximum(cards)
            self.size_box.setValue(size)
        self.area.compute(lambda progress: checked.deck(size, progress), self._show)

    def _show(self, deck: SmallerDeck) -> None:
        self.deck = deck
        self.panel.title.setText(f"{len(deck.cards)} cards for {self.checked.split.name}")
        self.cards.set_cards([self.page.document.study.card[card] for card in deck.cards])
        self.sentence.setText(" ".join(self.checked.deck_sentences(deck)))
        self._plot.setVisible(deck.accuracy is not None)
        self.chart.set_picture(deck_chart(deck))

    def _save(self) -> None:
        document = self.page.document
        study = self.deck.as_study(replace(document.study, title=document.name))
        title = "Where should the new study be kept?"
        if path := self.page.session.ask_study_path(title, study.title):
            dialogs.wait_for(self, "Saving the study…", lambda _: StudyFile.create(path, study))
            self.page.session.tell_saved(path)
