"""The rough-set check of one or two splits, their rules, and a smaller deck."""

from dataclasses import replace
from typing import Any

from engine.analysis.rough.checked import check_chosen
from engine.analysis.rough.choice import RulesOptions, Ticked, choice_of, rules_options
from engine.analysis.strategies.groups import StrategyOptions, find_strategies
from engine.analysis.vectors.ranking import VectorOptions
from engine.model.errors import PilewiseError
from engine.model.progress import Progress, stage
from engine.model.settings import Options, with_options
from engine.model.split import Split
from engine.model.text import apart
from ui.base.page import AnalysisPage
from ui.pages.rules.accuracy import AccuracyView, BinsView
from ui.pages.rules.chooser import SplitChooser, tick_by_hand
from ui.pages.rules.deck import DeckView
from ui.pages.rules.reduct import ReductView
from ui.pages.rules.view import Outcome
from ui.state.session import Session
from ui.widgets.basics import button, captioned, splitter, tabs


class RulesPage(AnalysisPage):
    title = "Rules"
    hint = "Can a few pairs of cards tell two classes of people apart?"
    follows = (RulesOptions, VectorOptions, StrategyOptions)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shared: tuple[Split, ...] = ()  # those on show
        self._options = RulesOptions()  # those last analysed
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
        self.bins = (BinsView(self), BinsView(self))
        self.reducts = (ReductView(self), ReductView(self))
        self.deck = DeckView(self)
        self.tabs = tabs(
            "Views of the split",
            (splitter(*((view, 1) for view in self.accuracy)), "Accuracy"),
            (splitter(*((view, 1) for view in self.bins), vertical=True), "By bin"),
            (splitter(*((view, 1) for view in self.reducts)), "The pairs and their rules"),
            (self.deck, "Smaller deck"),
        )
        self.set_content(self.tabs)

    def analyse(self) -> None:
        self._adopt_selection()
        study, piles, options = self.document.study, self.piles, rules_options(self.document.study)
        self.first.offer(study, options.first)
        self.second.offer(study, options.second)
        self.remove.setVisible(isinstance(options.first, Ticked))
        self._options, choices = options, options.choices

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

        self.area.compute(work, self._present)

    def show_options(self, kind: type[Options]) -> None:
        options = rules_options(self.document.study)
        resized = (
            kind is RulesOptions and replace(self._options, deck_size=options.deck_size) == options
        )
        if resized and self.area.is_current and self.deck.area.showing_content:
            self.deck.present()  # its box keeps the focus
        else:
            self.refresh()

    def show_selection(self) -> None:
        """The inspector names the classes of the splits on show."""
        self._adopt_selection()
        if self.area.is_current and self.isVisible():
            self.document.select(replace(self.document.selection, splits=self._shared))

    def _adopt_selection(self) -> None:
        """Take up splits that the user picked on another page."""
        selection = self.document.selection
        if picked := [split for split in selection.splits if split.picked]:
            choices = (choice_of(self.document.study, split) for split in picked)
            self.document.select(replace(selection, splits=()))
            self._choose(**dict(zip(("first", "second"), choices, strict=False)))

    def _present(self, outcomes: list[Outcome]) -> None:
        self._shared = tuple(each.split for each in outcomes if not isinstance(each, str))
        checked = (each for each in outcomes if not isinstance(each, str))
        self.answer.setText("\n".join(f"{c.split.name}. {c.check.summary}" for c in checked))
        for views in (self.accuracy, self.bins, self.reducts):
            views[1].setVisible(len(outcomes) == 2)
        for side_by_side in (self.accuracy, self.bins, self.reducts, (self.deck,)):
            for view, outcome in zip(side_by_side, [*outcomes, ""], strict=False):
                view.set_outcome(outcome)
        piles, options = self.piles, self.document.options(StrategyOptions)

        def count_groups(progress: Progress) -> int:
            try:
                return len(find_strategies(piles, options, progress=progress).splits())
            except PilewiseError:
                return 0

        self.area.refine(count_groups, self._offer_groups)

    def _offer_groups(self, count: int) -> None:
        for chooser in (self.first, self.second):
            chooser.groups = count
            chooser.offer(self.document.study, chooser.current)

    def _choose(self, **choices: Any) -> None:
        self.document.change_options(RulesOptions, **choices)

    def _tick(self) -> None:
        start = self._shared[0].ones if self._shared else ()
        taken = [split.name for split in self.document.study.splits]
        (name,) = apart(["Ticked by hand"], taken)
        if split := tick_by_hand(self, self.piles.participants, start, name):
            kept = replace(split, name=apart([split.name], taken)[0]).kept(self.document.study)
            study = with_options(
                self.document.study,
                replace(self.document.options(RulesOptions), first=Ticked(kept.key)),
            )
            self.document.apply("Tick a split", replace(study, splits=(*study.splits, kept)))

    def _remove_split(self) -> None:
        study = self.document.study
        others = tuple(s for s in study.splits if Ticked(s.key) != self.first.current)
        self.document.apply("Remove a ticked split", replace(study, splits=others))
