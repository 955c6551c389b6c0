"""Who sorts like whom, and by what."""

from PySide6.QtWidgets import QTabWidget

from engine.analysis.agreement import AgreementOptions
from engine.analysis.maps.mca import MapOptions
from engine.analysis.rough.choice import Group, RulesOptions
from engine.analysis.strategies.groups import (
    MOST_GROUPS,
    Strategies,
    StrategyOptions,
    find_strategies,
)
from ui.page import AnalysisPage
from ui.pages.strategies.agreement import AgreementTab
from ui.pages.strategies.evidence import EvidenceTab
from ui.pages.strategies.group import GroupTab
from ui.pages.strategies.participants import ParticipantsTab
from ui.pages.strategies.tab import Tab
from ui.selection import Selection
from ui.session import Session
from ui.widgets.basics import button, captioned, choice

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
        self.add_controls(captioned("Groups", self.count), self.to_rules)
        self.participants, self.agreement = ParticipantsTab(self), AgreementTab(self)
        self.group, self.evidence = GroupTab(self), EvidenceTab(self)
        self._tabs: tuple[Tab, ...] = (self.participants, self.agreement, self.group, self.evidence)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.setAccessibleName("Views of the groups")
        for tab in self._tabs:
            self.tabs.addTab(tab, tab.title)
        self.area.refused.connect(self._forget)
        self.set_content(self.tabs)

    def analyse(self) -> None:
        for tab in self._tabs:
            tab.area.stop()
        self.result = None
        self.to_rules.setEnabled(False)
        piles, options = self.piles, self.document.options(StrategyOptions)
        self.area.compute(
            lambda progress: find_strategies(piles, options, progress=progress), self._present
        )

    def _forget(self) -> None:
        self.messages.put("verdict", "")
        self.count.setItemText(0, COUNTS[0][0])

    def show_selection(self) -> None:
        for tab in self._tabs:
            tab.mark(self.document.selection)

    def _present(self, result: Strategies) -> None:
        self.result, suggested = result, result.suggestion.count
        self.to_rules.setEnabled(result.count > 1)
        self.count.setItemText(0, f"Suggested ({suggested})")
        verdict = " ".join([result.verdict.text, *result.notes])
        self.messages.put("verdict", verdict, "note" if result.count == suggested else "warning")
        for tab in self._tabs:
            tab.fill(result)

    def _check(self) -> None:
        self.document.select(Selection())
        self.document.change_options(RulesOptions, first=Group(0))
        self.session.go_to("Rules")
