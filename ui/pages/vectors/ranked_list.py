"""The ranked vectors, spelt out only as they scroll into view."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QPixmap

from engine.analysis.vectors.bits import bit_text, vector_id
from engine.analysis.vectors.ranking import Ranking
from engine.model.piles import Array
from engine.model.study import Study
from engine.model.tables import Table
from ui.tables.bit_strip import BitStrip
from ui.tables.data_table import DataTable
from ui.widgets.photos import thumbnail

WHO, SIZES = "who", "together\n: apart"
TIPS = {
    "ID": "A vector and its opposite divide people in the same way, and so share an ID.",
    WHO: "One mark for each participant, in the study's order: yellow together, purple apart. "
    "Point at a mark to see whose it is.",
    SIZES: "How many put the pair together : how many put it apart.",
    "support": "The mean Dcoeff with the vectors that support is taken from.",
    "card": "One of the pairs that have this vector.",
    "pairs": "How many pairs of cards have this vector.",
    "guessed": "The vector exists only through completion: no pair was recorded just so.",
}
SIDES = ("card", "with")
BITS_COLUMN = 3
PHOTO_SIDE = 44


class RankedList(DataTable):
    places_selected = Signal(list)  # in the ranking

    def __init__(self) -> None:
        super().__init__(decimals=4, tips=TIPS)
        self.source.flush_left = ("ID", WHO, "card", "with")
        self.least_photo, self._strip = PHOTO_SIDE, BitStrip(self, ("together", "apart"))
        self.ranking: Ranking | None = None
        self._places: Array = np.arange(0)
        self.setItemDelegateForColumn(BITS_COLUMN, self._strip)
        self.rows_selected.connect(
            lambda rows: self.places_selected.emit(self._places[rows[:2]].tolist())
        )

    def set_ranking(
        self, ranking: Ranking, table: Table, study: Study, people: Sequence[str]
    ) -> None:
        """`table` is the ranking's own, without text, of the places to list."""
        self.ranking = ranking
        shown = self._places = table["rank"].to_numpy() - 1
        table = table.drop(columns="apart")
        table = table.rename(columns={"bits": WHO, "together": SIZES, "completed only": "guessed"})
        together, m = table[SIZES].to_numpy(), ranking.vectors.m

        def card(side: str, row: int) -> str:
            return ranking.cards[table[side].iloc[row]]

        def photo(side: str, row: int) -> QPixmap | None:
            found = study.card_called[card(side, row)].photo
            return thumbnail(found, self.iconSize().width()) if found else None

        spellings: dict[str, Callable[[int], str]] = {
            "ID": lambda row: str(vector_id(ranking.bits(int(shown[row])))),
            WHO: lambda row: bit_text(ranking.bits(int(shown[row]))),
            SIZES: lambda row: f"{together[row]} : {m - together[row]}",
            **{side: partial(card, side) for side in SIDES},
        }
        pictured = any(each.photo for each in study.cards)
        self._strip.people, self.widths = people, {WHO: min(80, 12 * m)}
        names = ["rank", *SIDES, WHO, "support", SIZES, "pairs", "ID"]
        self.set_table(
            table[[*names, "guessed"] if table["guessed"].any() else names],
            spellings,
            {side: partial(photo, side) for side in SIDES if pictured},
        )

    def select_places(self, places: Sequence[int]) -> None:
        self.select_rows(np.flatnonzero(np.isin(self._places, places)).tolist())

    def part(self, rows: Sequence[int] | Array) -> Table:
        assert self.ranking is not None
        return self.ranking.table(self._places[rows])
