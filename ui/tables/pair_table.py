"""Pairs of cards with their photos, and any figures beside them."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QPixmap

from engine.model.study import Study
from engine.model.tables import Table
from ui.tables.data_table import DataTable
from ui.widgets.photos import thumbnail


class PairTable(DataTable):
    """For a table whose first columns name cards."""

    picked = Signal(list)  # the cards of a row

    def __init__(self, card_columns: int = 2, side: int = 56) -> None:
        super().__init__()
        self._card_columns, self.least_photo = range(card_columns), side
        self.setSelectionMode(DataTable.SelectionMode.SingleSelection)
        self.rows_selected.connect(self._announce)

    def set_pairs(self, table: Table, study: Study) -> None:
        def photos(column: int) -> Callable[[int], QPixmap | None]:
            def of_row(row: int) -> QPixmap | None:
                card = study.card_called.get(self.source.columns[column][row])
                return (
                    thumbnail(card.photo, self.iconSize().width()) if card and card.photo else None
                )

            return of_row

        pictured = study.has_photos
        pictures = {
            table.columns[column]: photos(column) for column in self._card_columns if pictured
        }
        self.set_table(table, pictures=pictures)

    def _announce(self, rows: list[int]) -> None:
        if rows:
            self.picked.emit(
                [self.source.columns[column][rows[0]] for column in self._card_columns]
            )
