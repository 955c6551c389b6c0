"""The pages, in the order of the work. Each loads when it is first visited."""

from typing import NamedTuple


class PageEntry(NamedTuple):
    name: str  # in lower case it also names the page's module, icon and page of the manual
    group: str
    shortcut: str
    question: str
    needs_study: bool = True
    inspector: bool = True
    splits: bool = False  # whether the inspector shows the selected splits beside it

    @property
    def key(self) -> str:
        return self.name.lower()

    @property
    def module(self) -> str:
        return f"ui.pages.{self.key}"

    @property
    def target(self) -> str:
        return f"{self.module}:{self.name}Page"


PAGES = (
    PageEntry("Welcome", "", "Ctrl+0", "Start or open a study", needs_study=False, inspector=False),
    PageEntry("Findings", "", "Ctrl+1", "What does this study show?", inspector=False),
    PageEntry("Study", "Collect", "Ctrl+2", "What is in the deck, and who has sorted?"),
    PageEntry("Enter", "Collect", "Ctrl+3", "Enter a sort, or sort on screen", inspector=False),
    PageEntry("Pairs", "Cards", "Ctrl+4", "Which cards go together?"),
    PageEntry("Map", "Cards", "Ctrl+5", "How do the cards lie?"),
    PageEntry("Clusters", "Cards", "Ctrl+6", "What is the consensus, and what do I propose?"),
    PageEntry("Categories", "Cards", "Ctrl+7", "What did people call their piles?"),
    PageEntry("Strategies", "People", "Ctrl+8", "Who sorts like whom, and on what?"),
    PageEntry("Groups", "People", "Ctrl+9", "Do my groups or conditions differ?"),
    PageEntry("Vectors", "People", "Ctrl+J", "Which pairs divide the people?", splits=True),
    PageEntry("Rules", "People", "Ctrl+L", "Can a few pairs tell two classes apart?", splits=True),
)
