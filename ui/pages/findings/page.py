"""What the study shows, and how sure that is."""

from functools import partial

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QGridLayout, QScrollArea, QWidget

from engine.analysis.clusters.tree import ClusterOptions
from engine.analysis.findings import TOPICS, Finding, finding, in_words
from engine.analysis.groups.comparison import GroupOptions
from engine.analysis.people.reliability import EnoughOptions
from engine.analysis.strategies.groups import StrategyOptions
from engine.figures.findings import finding_picture
from engine.model.progress import Progress
from ui.base.page import AnalysisPage
from ui.flows.report import write_report
from ui.pages.findings.card import FindingCard
from ui.plots.thumbnail import small_picture
from ui.state.session import Session
from ui.widgets.basics import button

# In the order in which they stand, two to a row: each with the page that it comes from.
PAGES = {
    "clusters": "Clusters",
    "agreement": "Pairs",
    "strategies": "Strategies",
    "attributes": "Strategies",
    "groups": "Groups",
    "enough": "Study",
    "data": "Study",
}
SLOWEST = "clusters"
Answer = tuple[Finding, QImage | None, str]


class FindingsPage(AnalysisPage):
    title = "Findings"
    hint = "What this study shows, and how sure that is."
    has_an_answer = False
    follows = (ClusterOptions, EnoughOptions, GroupOptions, StrategyOptions)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cards = {topic: FindingCard(TOPICS[topic].question, PAGES[topic]) for topic in PAGES}
        grid = QGridLayout(holder := QWidget())
        grid.setContentsMargins(0, 0, 4, 0)
        grid.setSpacing(8)
        for place, (topic, card) in enumerate(self.cards.items()):
            card.link.clicked.connect(partial(self._follow, topic))
            grid.addWidget(card, place // 2, place % 2, 1, 2 if place == len(PAGES) - 1 else 1)
        for column in (0, 1):
            grid.setColumnStretch(column, 1)
        scrolling = QScrollArea(widgetResizable=True)
        scrolling.setObjectName("findings")
        scrolling.setAccessibleName("Findings")
        scrolling.setWidget(holder)
        self.copy = button("Copy", self._copy, "Copy the questions and answers as text")
        self.add_to_heading(
            self.copy,
            button("Write a report…", lambda: session.run(write_report)),
        )
        self.set_content(scrolling)

    def analyse(self) -> None:
        for card in self.cards.values():
            card.wait()
        self.copy.setEnabled(False)
        piles, waiting = self.piles, sorted(PAGES, key=lambda topic: topic == SLOWEST)
        self.area.compute(lambda _: piles.require(), lambda _: self._answer_next(waiting))

    def _answer_next(self, waiting: list[str]) -> None:
        study, piles, topic = self.document.study, self.piles, waiting[0]

        def work(progress: Progress) -> Answer:
            found = finding(study, piles, topic, progress)
            picture, caption = finding_picture(study, piles, found) or (None, "")
            return found, small_picture(picture) if picture else None, caption

        def present(answer: Answer) -> None:
            self.cards[topic].show_finding(*answer)
            self.copy.setEnabled(not waiting[1:])
            if waiting[1:]:
                self._answer_next(waiting[1:])

        self.area.refine(work, present)

    def _follow(self, topic: str) -> None:
        self.session.go_to(PAGES[topic], topic if self.cards[topic].finding else "")

    def _copy(self) -> None:
        found = [card.finding for card in self.cards.values() if card.finding]
        QApplication.clipboard().setText(in_words(found))
        self.session.tell("Copied the findings. Paste them into a document.")
