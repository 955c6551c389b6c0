"""Counting several spellings as one label."""

from PySide6.QtWidgets import QLineEdit, QWidget

from engine.analysis.clusters.pile_labels import Label, merged, pile_labels, separated
from engine.model.piles import Piles
from engine.model.study import Merges
from engine.model.tables import make_table
from ui.tables.data_table import DataTable
from ui.widgets.basics import button, captioned, label, row
from ui.widgets.dialogs import Dialog

HINT = (
    "Select the labels that mean the same, with Ctrl or Shift, and merge them. This changes how "
    "they are counted; what each participant wrote stays as it is."
)


class MergeDialog(Dialog):
    def __init__(self, parent: QWidget, piles: Piles, merges: Merges) -> None:
        self.piles, self.merges = piles, merges
        self.labels: list[Label] = []
        self.search = QLineEdit(placeholderText="Find a label", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a label")
        self.table = DataTable()
        self.table.setAccessibleName("Labels")
        self.name = QLineEdit()
        self.merge = button("&Merge", self._merge)
        self.separate = button("&Separate", self._separate, "Undo the merging of these labels")
        naming = captioned("Count them &as", self.name)
        deeds = row(naming, self.merge, self.separate, grow=naming)
        super().__init__(
            parent, "Merge labels", "Done", label(HINT), self.search, self.table, deeds
        )
        self.resize(600, 520)
        self.search.textChanged.connect(self._fill)
        self.table.rows_selected.connect(self._on_selected)
        self._fill()

    def accept(self) -> None:
        """Enter in the name merges, and in the search goes to the list. Neither closes."""
        if self.name.hasFocus():
            self.merge.click()
        elif self.search.hasFocus():
            self.table.setFocus()
        else:
            super().accept()

    def _fill(self) -> None:
        wanted = self.search.text().strip().casefold()
        self.labels = [
            each
            for each in sorted(
                pile_labels(self.piles, self.merges), key=lambda a: a.text.casefold()
            )
            if any(wanted in text.casefold() for text in (each.text, *each.spellings))
        ]
        columns = {
            "label": [each.text for each in self.labels],
            "participants": [each.participants for each in self.labels],
            "written as": ["; ".join(each.spellings) for each in self.labels],
        }
        self.table.set_table(make_table(columns))
        self._on_selected()

    def _chosen(self) -> list[Label]:
        return [self.labels[row] for row in self.table.selected_rows()]

    def _on_selected(self) -> None:
        chosen = self._chosen()
        self.name.setText(max(chosen, key=lambda each: each.participants).text if chosen else "")
        self.merge.setEnabled(bool(chosen))
        self.separate.setEnabled(separated(self.merges, chosen) != self.merges)

    def _merge(self) -> None:
        if name := self.name.text().strip():
            self._use(merged(self.merges, self._chosen(), name))

    def _separate(self) -> None:
        self._use(separated(self.merges, self._chosen()))

    def _use(self, merges: Merges) -> None:
        self.merges = merges
        self._fill()
        self.table.setFocus()
