"""Counting several labels as one."""

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit

from engine.analysis.clusters.categories import Categories
from engine.analysis.clusters.likely_merges import LikelyMerge, likely_merges, merge_table
from engine.analysis.clusters.pile_labels import Label, merged, separated
from engine.model.study import Merges
from engine.model.tables import make_table
from engine.model.text import listed, plain
from ui.base.page import AnalysisPage
from ui.base.tab import Tab
from ui.tables.data_table import DataTable
from ui.widgets.basics import button, captioned, column, label, row, search_line, splitter
from ui.widgets.panel import Panel

HINT = (
    "Select the labels that mean the same, with Ctrl or Shift, and merge them. That changes how "
    "they are counted. What each participant wrote stays as it is."
)


class MergeTab(Tab[Categories]):
    title = "Merge labels"

    def __init__(self, page: AnalysisPage) -> None:
        self.labels: list[Label] = []  # those listed
        self._cards: dict[str, str] = {}  # by label, in words
        self.likely: list[LikelyMerge] = []
        self.search, self.name = search_line("Find a label", self._list), QLineEdit()
        self.table, self.suggestions, self.compared = DataTable(), DataTable(), label()
        self.table.most_lines = self.suggestions.most_lines = 1
        self.compared.setFixedHeight(2 * page.fontMetrics().lineSpacing())
        self.merge = button("&Merge", self._merge)
        self.separate = button("&Separate", self._separate, "Undo the merging of these labels")
        self.accept = button("Merge the selected", self._accept)
        naming = captioned("Count them &as", self.name)
        labels = Panel("Labels", self.table, self.search)
        left = column(labels, row(naming, self.merge, self.separate, grow=naming), grow=labels)
        likely = Panel("Suggestions", self.suggestions, self.accept)
        super().__init__(page, splitter((left, 4), (column(likely, self.compared, grow=likely), 3)))
        self.table.rows_selected.connect(self._on_selected)
        self.suggestions.rows_selected.connect(self._on_suggestion)
        self.name.returnPressed.connect(self.merge.click)
        self.say(HINT)

    def fill(self, result: Categories) -> None:
        def work(_: object) -> tuple[list[LikelyMerge], dict[str, str]]:
            cards = {name: result.cards_of(k, 6) for k, name in enumerate(result.names)}
            return likely_merges(result), cards

        self.area.outdate()
        self.area.compute(work, lambda outcome: self._show(result, *outcome))

    def _show(self, result: Categories, likely: list[LikelyMerge], cards: dict[str, str]) -> None:
        self.result, self.likely, self._cards = result, likely, cards
        place = self.suggestions.verticalScrollBar().value()
        self.suggestions.set_table(merge_table(likely))
        self.suggestions.verticalScrollBar().setValue(place)
        self._on_suggestion()
        self._list()

    def _list(self) -> None:
        if not self.result:
            return
        wanted, place = plain(self.search.text()), self.table.verticalScrollBar().value()
        self.labels = [
            each
            for each in sorted(self.result.labels, key=lambda own: plain(own.text))
            if not wanted or any(wanted in plain(text) for text in (each.text, *each.spellings))
        ]
        others = ([s for s in each.spellings if s != each.text] for each in self.labels)
        columns = {
            "label": [each.text for each in self.labels],
            "used by": [each.participants for each in self.labels],
            "also written": list(map("; ".join, others)),
            "its cards": [self._cards[each.text] for each in self.labels],
        }
        self.table.set_table(make_table(columns))
        self.table.verticalScrollBar().setValue(place)
        self._on_selected()

    def _chosen(self) -> list[Label]:
        return [self.labels[row] for row in self.table.selected_rows()]

    def _on_selected(self) -> None:
        chosen, merges = self._chosen(), self.document.study.merged_labels
        self.name.setText(max(chosen, key=lambda each: each.participants).text if chosen else "")
        self.merge.setEnabled(bool(chosen))
        self.separate.setEnabled(separated(merges, chosen) != merges)
        cards = self.result.cards_under(chosen[0].text) if self.result and len(chosen) == 1 else ()
        self.compared.setText(f"{chosen[0].text}: {listed(cards, 30)}" if cards else "")

    def _on_suggestion(self) -> None:
        chosen = [self.likely[row] for row in self.suggestions.selected_rows()]
        self.accept.setEnabled(bool(chosen))
        self.compared.clear()
        if self.result and len(chosen) == 1:
            self.compared.setText(self.result.overlap(chosen[0].label.text, chosen[0].into.text))

    def _merge(self) -> None:
        if name := self.name.text().strip():
            self._use(
                "Merge labels", merged(self.document.study.merged_labels, self._chosen(), name)
            )

    def _accept(self) -> None:
        """A label follows its target, if that is merged too."""
        merges = self.document.study.merged_labels
        chosen = [self.likely[row] for row in self.suggestions.selected_rows()]
        targets = {each.label.text: each.into for each in chosen}
        for each in chosen:
            target = each.into
            while target.text in targets:
                target = targets[target.text]
            merges = merged(merges, [each.label], target.text)
        self._use("Merge labels", merges)

    def _separate(self) -> None:
        self._use("Separate labels", separated(self.document.study.merged_labels, self._chosen()))

    def _use(self, what: str, merges: Merges) -> None:
        if merges != self.document.study.merged_labels:
            self.document.apply(what, replace(self.document.study, merged_labels=merges))
