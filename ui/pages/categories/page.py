"""What people called their piles, and where each card went."""

from engine.analysis.clusters.categories import (
    AGREEMENT,
    ONLY_NUMBERS,
    Categories,
    CategoryOptions,
    categories_of,
)
from engine.analysis.clusters.pile_labels import has_numbered_labels
from engine.figures.categories import category_heatmap
from engine.figures.pictures import Heatmap
from engine.model.errors import PilewiseError
from engine.model.progress import Progress
from engine.model.tables import Table
from engine.model.text import counted, quoted
from ui.base.page import AnalysisPage
from ui.pages.categories.merging import MergeTab
from ui.plots.heatmap import HeatmapView
from ui.state.session import Session
from ui.tables.data_table import DataTable
from ui.widgets.basics import choice, column, label, tabs
from ui.widgets.messages import Action
from ui.widgets.panel import Panel
from ui.widgets.zoom import zoom_buttons

FIGURES = (("Percentages", True), ("Counts", False))
TIPS = {
    "% of sorts": "The share of the sorts with this card that have it in its commonest category.",
    "categories": "How many different categories it went to.",
    "used by": "How many sorts have a pile with this label.",
    "cards": "How many different cards went to it.",
    "% agreement": AGREEMENT,
}
NUMBERED = "Count labels such as 2 or “Group 2”, if they mean the same for everyone."


class CategoriesPage(AnalysisPage):
    title = "Categories"
    hint = "What did people call their piles, and where did each card go?"
    follows = (CategoryOptions,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.result: Categories | None = None
        self.heatmap, self.readout = HeatmapView(), label(role="muted")
        self.heatmap.picked.connect(lambda card, _: self.document.select_cards(card))
        self.heatmap.hovered.connect(self._describe)
        self.readout.setFixedHeight(self.fontMetrics().height())
        self.figures = self.bind(choice("Figures", FIGURES), CategoryOptions, "percentages")
        self.numbered = self.switch("Numbered piles too", CategoryOptions, "numbered", NUMBERED)
        tools = self.numbered, self.figures, zoom_buttons(self.heatmap)
        grid = Panel("Cards by categories", self.heatmap, *tools, table=self._table)
        self.cards, self.categories = DataTable(0, TIPS), DataTable(0, TIPS)
        self.cards.rows_selected.connect(self._pick_cards)
        self.categories.rows_selected.connect(self._pick_category)
        self.merging = MergeTab(self)
        views = (
            (column(grid, self.readout, grow=grid), "Cards by categories"),
            (Panel("Where each card went", self.cards), "Each card"),
            (Panel("What each category holds", self.categories), "Each category"),
        )
        for view, _ in views:
            view.setContentsMargins(0, 6, 0, 0)
        self.tabs = tabs("Views of the categories", *views, (self.merging, self.merging.title))
        self.set_content(self.tabs)

    def analyse(self) -> None:
        study, piles = self.document.study, self.piles
        percentages = self.document.options(CategoryOptions).percentages
        self.numbered.setVisible(has_numbered_labels(piles))

        def work(progress: Progress) -> tuple[Categories, Heatmap, Table, Table]:
            found = categories_of(study, piles)
            progress(0.5)
            picture = category_heatmap(piles, found, percentages)
            return found, picture, found.card_table(), found.category_table()

        self.area.compute(work, lambda outcome: self._present(*outcome))

    def remedy_for(self, error: PilewiseError) -> Action | None:
        if str(error) == ONLY_NUMBERS:
            return "They are categories", lambda: self.numbered.setChecked(True)
        return super().remedy_for(error)

    def show_selection(self) -> None:
        cards = self.document.selection.cards
        self.heatmap.mark(*cards[:1] if len(cards) == 1 else ())
        names = self.cards.source.columns[0]
        self.cards.select_rows([row for row, name in enumerate(names) if name in cards])

    def _present(self, found: Categories, picture: Heatmap, cards: Table, others: Table) -> None:
        self.result = found
        self.answer.setText(found.verdict.text)
        self.heatmap.set_picture(picture)
        self.cards.set_table(cards)
        self.categories.set_table(others)
        self.merging.fill(found)
        self._describe(())

    def _describe(self, cell: tuple[str, ...]) -> None:
        if not (self.result and self.heatmap.picture):
            return
        if not cell or cell[0] not in self.piles.row:
            note = self.heatmap.picture.note
            self.readout.setText(f"{note} An exported table has them all." if note else "")
            return
        row, found = self.piles.row[cell[0]], self.result
        count = found.counts[row, found.names.index(cell[1])]
        sorts = counted(int(found.recorded[row]), self.piles.noun)
        self.readout.setText(f"{quoted(cell[0], 80)} in {quoted(cell[1])}: {count} of {sorts}")

    def _pick_cards(self, rows: list[int]) -> None:
        self.document.select_cards(*self.cards.source.columns[0][rows])

    def _pick_category(self, rows: list[int]) -> None:
        if self.result and len(rows) == 1:
            name = self.categories.source.columns[0][rows[0]]
            self.document.select_cards(*self.result.cards_under(name), title=name)

    def _table(self) -> "Table | None":
        percentages = self.document.options(CategoryOptions).percentages
        return self.result.table(percentages) if self.result else None
