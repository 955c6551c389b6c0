"""Who sorts like whom, and by what."""

from engine.analysis.agreement import AgreementOptions
from engine.analysis.maps.mca import MapOptions
from engine.analysis.people.explanation import Explanation, explain
from engine.analysis.rough.choice import Group, RulesOptions
from engine.analysis.strategies.groups import (
    MOST_GROUPS,
    Strategies,
    StrategyOptions,
    find_strategies,
)
from engine.model.errors import NotEnoughData
from engine.model.progress import Progress
from ui.base.page import AnalysisPage
from ui.base.tab import Tab
from ui.flows.people import save_groups
from ui.pages.strategies.agreement import AgreementTab
from ui.pages.strategies.attributes import AttributesTab
from ui.pages.strategies.evidence import EvidenceTab
from ui.pages.strategies.group import GroupTab
from ui.pages.strategies.participants import ParticipantsTab
from ui.state.selection import Selection
from ui.state.session import Session
from ui.widgets.basics import button, captioned, choice, tabs
from ui.widgets.messages import Level

COUNTS = (("Suggested", None), *((str(count), count) for count in range(1, MOST_GROUPS + 1)))


class StrategiesPage(AnalysisPage):
    title = "Strategies"
    hint = "People in one group sort on the same features, however many piles each of them makes."
    follows = (StrategyOptions, AgreementOptions, MapOptions)  # each group has a map

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.result: Strategies | None = None
        self.count = self.bind(choice("Groups", COUNTS), StrategyOptions, "groups")
        self.to_rules = button(
            "Check on Rules", self._check, "Find the cards that tell group 1 apart"
        )
        self.keep = button("Name and save…", self._keep, "Save the groups as an attribute")
        self.add_controls(captioned("Groups", self.count), self.keep, self.to_rules)
        self.attributes = AttributesTab(self)
        self.participants, self.agreement = ParticipantsTab(self), AgreementTab(self)
        self.group, self.evidence = GroupTab(self), EvidenceTab(self)
        self._tabs: tuple[Tab[Strategies], ...] = (
            self.participants,
            self.agreement,
            self.group,
            self.evidence,
        )
        views = self.participants, self.agreement, self.attributes, self.group, self.evidence
        self.tabs = tabs("Views of the groups", *((view, view.title) for view in views))
        self.area.refused.connect(self._forget)
        self.set_content(self.tabs)

    def analyse(self) -> None:
        for tab in self._tabs:
            tab.area.stop()
        self.result = None
        self.to_rules.setEnabled(False)
        self.keep.setEnabled(False)
        self.attributes.area.clear()
        piles, options = self.piles, self.document.options(StrategyOptions)
        self.area.compute(
            lambda progress: find_strategies(piles, options, progress=progress), self._present
        )

    def show_topic(self, topic: str) -> None:
        self.tabs.setCurrentWidget(self.attributes if topic == "attributes" else self.participants)

    def _forget(self) -> None:
        self.messages.put("verdict", "")
        self.count.setItemText(0, COUNTS[0][0])

    def show_selection(self) -> None:
        self.attributes.mark(self.document.selection)
        for tab in self._tabs:
            tab.mark(self.document.selection)

    def _present(self, result: Strategies) -> None:
        self.result, suggested = result, result.suggestion.count
        self.to_rules.setEnabled(result.count > 1)
        self.keep.setEnabled(result.count > 1)
        self.count.setItemText(0, f"Suggested ({suggested})")
        self.answer.setText(result.verdict.text)
        level: Level = "note" if result.count == suggested else "warning"
        self.messages.put("verdict", " ".join(result.notes), level)
        for tab in self._tabs:
            tab.fill(result)
        study, piles, options = (
            self.document.study,
            self.piles,
            self.document.options(StrategyOptions),
        )

        def work(progress: Progress) -> Explanation | NotEnoughData:
            try:
                return explain(study, piles, options, progress=progress)
            except NotEnoughData as error:
                return error

        self.area.refine(work, self._explain)

    def _explain(self, found: Explanation | NotEnoughData) -> None:
        if isinstance(found, NotEnoughData):
            instead = (
                "See each group's pairs and piles",
                lambda: self.tabs.setCurrentWidget(self.group),
            )
            self.attributes.area.say(str(found), instead)
            return
        self.answer.setText(" ".join([self.answer.text(), *(each.text for each in found.verdicts)]))
        self.attributes.fill(found)

    def _keep(self) -> None:
        if result := self.result:
            groups = {
                f"Group {g}": result.names(result.group == g) for g in range(1, result.count + 1)
            }
            self.session.run(save_groups, "strategy", groups)

    def _check(self) -> None:
        self.document.select(Selection())
        self.document.change_options(RulesOptions, first=Group(0))
        self.session.go_to("Rules")
