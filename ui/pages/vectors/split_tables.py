"""The tables of the search of all splits."""

from collections.abc import Sequence

from PySide6.QtCore import Signal

from engine.analysis.search.all_splits import SplitList
from engine.model.piles import Array
from engine.model.tables import Table
from ui.tables.bit_strip import BitStrip
from ui.tables.data_table import DataTable

FOLLOWS = "follows\nfineness"
WHO = "who"
SPLIT_TIPS = {
    "ID": "The split's bits as a number.",
    WHO: "One mark for each participant, in the study's order: yellow class 0, purple class 1.",
    "classes": "How many are in class 0 : how many in class 1.",
    "support": "The mean Dcoeff with the vectors that support is taken from.",
    FOLLOWS: "How strongly the split follows people's number of piles, or their share of pairs "
    "joined, from 0 to 1.",
    "vector": "Whether some pair of cards divides the participants in just this way.",
}
LOYALTY_TIPS = {
    "class": "Their class in the first split of the list.",
    "keeps side": "The share of the listed splits that keep them in that class.",
}
BITS_COLUMN = 2


class SplitTable(DataTable):
    def __init__(self) -> None:
        super().__init__(decimals=4, tips=SPLIT_TIPS)
        self._strip = BitStrip(self, ("class 0", "class 1"))
        self.setItemDelegateForColumn(BITS_COLUMN, self._strip)

    def set_splits(self, full: Table, people: Sequence[str]) -> None:
        self._full = full
        zeros, links, m = full["class 0"].to_numpy(), full["follows piles"], len(full["bits"][0])
        self._strip.people, self.widths = people, {WHO: min(125, 12 * m)}
        shown = full.drop(columns="class 1")
        spellings = {
            "classes": lambda row: f"{zeros[row]} : {m - zeros[row]}",
            FOLLOWS: lambda row: f"{links[row]:.2f}".replace("nan", "–"),
        }
        self.set_table(
            shown.rename(columns={"bits": WHO, "class 0": "classes", "follows piles": FOLLOWS}),
            spellings,
        )

    def part(self, rows: Sequence[int] | Array) -> Table:
        return self._full.iloc[list(rows)]


class LoyaltyTable(DataTable):
    people_selected = Signal(list)

    def __init__(self) -> None:
        super().__init__(tips=LOYALTY_TIPS)
        self.rows_selected.connect(
            lambda rows: self.people_selected.emit(self.source.columns[0][rows].tolist())
        )

    def set_splits(self, splits: SplitList) -> None:
        table = splits.loyalty_table()
        shares = table["keeps side"].to_numpy()
        # Rounding down, so that only the steady show as 100%.
        self.set_table(table, {"keeps side": lambda row: f"{int(100 * shares[row] + 1e-9)}%"})
