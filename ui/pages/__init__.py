"""The pages, in the order of the work. Each loads when it is first visited."""

from typing import NamedTuple


class PageEntry(NamedTuple):
    name: str  # in lower case it also names the page's module, icon and page of the manual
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
    PageEntry("Welcome", needs_study=False, inspector=False),
    PageEntry("Study"),
    PageEntry("Enter", inspector=False),
    PageEntry("Pairs"),
    PageEntry("Vectors", splits=True),
    PageEntry("Rules", splits=True),
    PageEntry("Strategies"),
    PageEntry("Groups"),
    PageEntry("Map"),
    PageEntry("Clusters"),
)
