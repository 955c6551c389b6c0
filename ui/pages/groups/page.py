"""Whether groups that are known in advance, or conditions, sort differently."""

from PySide6.QtCore import QSignalBlocker

from engine.analysis.groups.comparison import NO_ATTRIBUTE, Comparison, GroupOptions
from engine.analysis.groups.every_attribute import compare_as_chosen
from engine.analysis.strategies.groups import StrategyOptions
from engine.model import values
from engine.model.errors import NotEnoughData, PilewiseError
from engine.model.progress import Progress
from ui.base.page import AnalysisPage
from ui.pages.groups.tabs import DifferenceTab, NamedTab, PilesTab, RepeatedTab, SharedMapTab
from ui.state.session import Session
from ui.widgets.basics import captioned, choice, fill, tabs
from ui.widgets.messages import Action

READINGS = (
    ("Numbers: automatic", ""),
    ("Numbers are groups", "groups"),
    ("Numbers are amounts", "number"),
)


class GroupsPage(AnalysisPage):
    title = "Groups"
    hint = "Do people sort differently by something that you know about them, or by condition?"
    follows = (GroupOptions, StrategyOptions)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.result: Comparison | None = None
        self.by = self.bind(choice("Compare by"), GroupOptions, "by")
        self.read_as = self.bind(choice("Read the numbers", READINGS), GroupOptions, "read_as")
        self.add_controls(captioned("Compare by", self.by), self.read_as)
        self.named, self.difference = NamedTab(self), DifferenceTab(self)
        self.shared, self.piles_tab = SharedMapTab(self), PilesTab(self)
        self._tabs = (self.difference, self.named, self.shared, self.piles_tab)
        self.repeated = RepeatedTab(self)
        views = *self._tabs, self.repeated
        self.tabs = tabs("Views of the comparison", *((view, view.title) for view in views))
        self.set_content(self.tabs)

    def analyse(self) -> None:
        study, piles, options = self.document.study, self.piles, self.document.options(GroupOptions)
        names = values.of_sorts(study, piles)
        fill(self.by, ((name, name) for name in names), options.by)
        self.by.setEnabled(bool(names))
        self.read_as.setVisible(
            any(values.as_numbers(texts) is not None for texts in names.values())
        )
        self._say(None)
        self.area.clear()
        repeated = piles.people < piles.m
        self.tabs.setTabVisible(len(self._tabs), repeated)
        for tab in self._tabs:
            tab.area.clear()
        self.repeated.area.clear()
        self.repeated.fill(piles)

        def work(progress: Progress) -> tuple[Comparison, str] | NotEnoughData:
            try:
                return compare_as_chosen(study, piles, progress=progress)
            except NotEnoughData as error:
                if not repeated:
                    raise
                return error  # the repeated sorts are still worth seeing

        self.area.compute(work, self._present)

    def remedy_for(self, error: PilewiseError) -> Action | None:
        if str(error) == NO_ATTRIBUTE:
            return "Add an attribute on Study", self._go_to_study
        return super().remedy_for(error)

    def show_topic(self, topic: str) -> None:
        """The finding is about the attribute with most evidence."""
        self.document.change_options(GroupOptions, by="", read_as="")

    def show_selection(self) -> None:
        for tab in self._tabs:
            tab.mark(self.document.selection)

    def _present(self, answer: tuple[Comparison, str] | NotEnoughData) -> None:
        if isinstance(answer, NotEnoughData):
            for tab in self._tabs:
                tab.area.say(str(answer))
            return
        result, caution = answer
        self._say(result)
        with QSignalBlocker(self.by):
            self.by.setCurrentIndex(self.by.findData(result.by))
        for tab in self._tabs:
            tab.fill(result)
        self.messages.put("many", caution, "note", ("See Findings", self._to_findings))

    def _to_findings(self) -> None:
        self.session.go_to("Findings")

    def _say(self, result: Comparison | None) -> None:
        self.result = result
        self.messages.put("many", "")
        self.answer.setText(result.verdict.text if result else "")
        self.messages.put("verdict", " ".join(result.design.notes) if result else "")
