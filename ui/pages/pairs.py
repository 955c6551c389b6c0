"""The heatmap of all pairs."""

from engine.analysis.closest import closest_pairs
from engine.analysis.pairs import PairOptions, who_joined
from engine.figures.pair_heatmap import pair_heatmap, pair_table
from engine.figures.pictures import Heatmap
from engine.model import values
from engine.model.tables import Table
from engine.model.text import quoted
from ui.base.page import AnalysisPage
from ui.plots.heatmap import HeatmapView
from ui.state.session import Session
from ui.widgets.basics import DecimalBox, captioned, choice, column, fill, label, row
from ui.widgets.panel import Panel
from ui.widgets.zoom import zoom_buttons

VIEWS = (
    ("Similarity", "similarity"),
    ("Counts", "counts"),
    ("Alike, disputed, unlike", "three-way"),
    ("One participant", "participant"),
)
ORDERS = (("Clusters", True), ("Deck", False))
POINT_AT_A_CELL = "Point at a cell to see its two cards, and click to keep them selected."


class PairsPage(AnalysisPage):
    title = "Pairs"
    hint = "Each cell is a pair of cards. The brighter it is, the more people put the two together."
    follows = (PairOptions,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.view = self.bind(choice("Show", VIEWS), PairOptions, "view")
        self.order = self.bind(choice("Order", ORDERS), PairOptions, "clustered")
        self.by = self.bind(choice("In blocks by"), PairOptions, "by")
        self._blocks = captioned("In blocks by", self.by)
        self.participant = self.bind(choice("Participant"), PairOptions, "participant")
        self.unlike, self.alike = (
            self.bind(DecimalBox(maximum=1, singleStep=0.05), PairOptions, field)
            for field in ("unlike_below", "alike_above")
        )
        self._thresholds = row(
            captioned("Unlike below", self.unlike), captioned("alike above", self.alike)
        )
        self.add_controls(
            captioned("Show", self.view),
            self.participant,
            self._thresholds,
            captioned("Order", self.order),
            self._blocks,
        )
        self.heatmap = HeatmapView()
        self.heatmap.hovered.connect(self._describe)
        self.heatmap.picked.connect(self._pick)
        self.readout = label(POINT_AT_A_CELL, "muted")
        self.readout.setFixedHeight(self.fontMetrics().height())
        panel = Panel("All pairs", self.heatmap, zoom_buttons(self.heatmap), table=self._table)
        self.set_content(column(panel, self.readout, grow=panel))

    def analyse(self) -> None:
        piles, options = self.piles, self.document.options(PairOptions)
        sorts = zip(piles.participants, piles.keys, strict=True)
        fill(self.participant, sorts, options.participant)
        self.participant.setVisible(options.view == "participant")
        self._thresholds.setVisible(options.view == "three-way")
        self.unlike.setMaximum(options.alike_above)
        self.alike.setMinimum(options.unlike_below)
        attributes = values.of_cards(self.document.study, piles)
        fill(self.by, [("Nothing", ""), *((name, name) for name in attributes)], options.by)
        self._blocks.setVisible(bool(attributes))

        def present(picture: Heatmap) -> None:
            self.heatmap.set_picture(picture)
            self.area.refine(
                lambda progress: closest_pairs(piles, progress=progress).text, self.answer.setText
            )

        self.area.compute(
            lambda progress: pair_heatmap(piles, options, attributes, progress=progress), present
        )

    def show_selection(self) -> None:
        self.heatmap.mark(*self.document.selection.cards)

    def _table(self) -> Table:
        return pair_table(self.piles, self.document.options(PairOptions))

    def _pick(self, first: str, second: str) -> None:
        self.document.select_cards(*dict.fromkeys((first, second)))

    def _describe(self, cell: tuple[str, ...]) -> None:
        cell = tuple(cell) if self.showing_content else ()
        self.document.previewed.emit(tuple(dict.fromkeys(cell)))
        if not cell:
            self.readout.setText(POINT_AT_A_CELL)
            return
        together, apart, unknown = map(len, who_joined(self.piles, *cell))
        counts = f"{together} together, {apart} apart, {unknown} unrecorded"
        self.readout.setText(f"{' and '.join(quoted(name, 60) for name in cell)}: {counts}")
