"""The rough-set check of one or two splits, their rules, and a smaller deck."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QTabWidget

from engine.analysis.rough.choice import NO_SPLIT, RulesOptions, check_chosen, fixed, rules_options
from engine.analysis.strategies.groups import StrategyOptions, find_strategies
from engine.model.errors import PilewiseError
from engine.model.progress import Progress, stage
from engine.model.split import Split
from engine.model.text import apart
from ui.page import AnalysisPage
from ui.pages.rules.accuracy import AccuracyView
from ui.pages.rules.chooser import SplitChooser, tick_by_hand
from ui.pages.rules.deck import DeckView
from ui.pages.rules.reduct import ReductView
from ui.pages.rules.view import Outcome
from ui.session import Session
from ui.widgets.basics import button, captioned, splitter


class RulesPage(AnalysisPage):
    title = "Rules"
    hint = (
        "Can a few pairs of cards tell a split's two classes apart? "
        "Trust the held-out accuracy: the way of Hepting and Almestadi's paper flatters any split."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shared: tuple[Split, ...] = ()  # the selected splits, as this page last saw them
        self.first = SplitChooser("Split")
        self.second = SplitChooser("Beside it", optional=True)
        self.first.chosen.connect(lambda: self._choose(first=self.first.current))
        self.second.chosen.connect(lambda: self._choose(second=self.second.current))
        self.by_hand = button("Tick by hand…", self._tick)
        self.remove = button("Remove it", self._remove_split, "Take this split out of the study")
        self.add_controls(
            captioned("Split", self.first, self.by_hand, self.remove),
            captioned("Beside it", self.second),
        )

        self.accuracy = (AccuracyView(self), AccuracyView(self))
        self.reducts = (ReductView(self), ReductView(self))
        self.deck = DeckView(self)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.setAccessibleName("Views of the split")
        self.tabs.addTab(splitter(*((view, 1) for view in self.accuracy)), "Accuracy")
        self.tabs.addTab(splitter(*((view, 1) for view in self.reducts)), "Reduct and rules")
        self.tabs.addTab(self.deck, "Smaller deck")
        self.set_content(self.tabs)
        self._lister = self.new_runner()

    def analyse(self) -> None:
        self.progress.stop()
        self._adopt_selection()
        study, piles, options = self.document.study, self.piles, rules_options(self.document.study)
        self.first.offer(study, options.first)
        self.second.offer(study, options.second)
        self.remove.setVisible(options.first[0] == "kept")
        choices = [choice for choice in (options.first, options.second) if choice != NO_SPLIT]

        def work(progress: Progress) -> list[Outcome]:
            piles.require(participants=4)
            outcomes: list[Outcome] = []
            for place, choice in enumerate(choices):
                step = stage(progress, place / len(choices), (place + 1) / len(choices))
                try:
                    outcomes.append(check_chosen(study, piles, choice, progress=step))
                except PilewiseError as error:  # the other split may be fine
                    outcomes.append(str(error))
            return outcomes

        self.compute(work, self._present)

    def on_shown(self) -> None:
        self.refresh()  # its splits follow the options of Vectors and Strategies

    def show_selection(self) -> None:
        if self._adopt_selection():
            self.analyse()

    def _adopt_selection(self) -> bool:
        """Take up splits that were selected on another page."""
        splits, before = self.document.selection.splits, self._shared
        self._shared = splits
        if not splits or splits == before:
            return False
        choices = zip(
            ("first", "second"), map(partial(fixed, self.document.study), splits), strict=False
        )
        self.document.change_options(RulesOptions, **dict(choices))
        return True

    def _present(self, outcomes: list[Outcome]) -> None:
        for views in (self.accuracy, self.reducts, (self.deck,)):
            for view, outcome in zip(views, [*outcomes, ""], strict=False):
                view.set_outcome(outcome)
        for views in (self.accuracy, self.reducts):
            views[1].setVisible(len(outcomes) == 2)
        for table in self.accuracy:
            table.set_narrow(len(outcomes) == 2)
        selection = self.document.selection
        if self.isVisible() and selection.splits == self._shared:
            self._shared = tuple(each[0] for each in outcomes if not isinstance(each, str))
            self.document.select(replace(selection, splits=self._shared))
        piles, options = self.piles, self.document.options(StrategyOptions)
        self._lister.run(
            lambda progress: find_strategies(piles, options, progress=progress).splits(),
            self._offer_strategies,
            lambda error: self._offer_strategies([]),
        )

    def _offer_strategies(self, splits: list[Split]) -> None:
        for chooser in (self.first, self.second):
            chooser.strategies = splits
            chooser.offer(self.document.study, chooser.current)

    def _choose(self, **choices: Any) -> None:
        self.document.change_options(RulesOptions, **choices)
        self.analyse()

    def _tick(self) -> None:
        start = self._shared[0].ones if self._shared else ()
        taken = [split.name for split in self.document.study.splits]
        (name,) = apart(["Ticked by hand"], taken)
        if split := tick_by_hand(self, self.piles.participants, start, name):
            kept = replace(split, name=apart([split.name], taken)[0]).kept(self.document.study)
            self.document.change_options(RulesOptions, first=("kept", kept.key))
            study = self.document.study
            self.document.apply("Tick a split", replace(study, splits=(*study.splits, kept)))

    def _remove_split(self) -> None:
        study = self.document.study
        others = tuple(s for s in study.splits if ("kept", s.key) != self.first.current)
        self.document.apply("Remove a ticked split", replace(study, splits=others))
