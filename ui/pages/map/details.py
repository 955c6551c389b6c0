"""The tabs beside the map. Only the one in view is worked out."""

from collections.abc import Callable

from PySide6.QtWidgets import QTabWidget, QWidget

from engine.analysis.maps.chosen import MapDetails, map_details
from engine.analysis.maps.loadings import RarePiles, pile_loadings, rare_piles
from engine.analysis.maps.mca import LambdaCurves, MapOptions, lambda_curves
from engine.analysis.maps.mds import HOW_TO_READ, mds, shepard, stress_by_dimensions
from engine.analysis.maps.methods import method_of
from engine.analysis.maps.suggest_lambda import LambdaSuggestion, suggest_lambda
from engine.figures.card_map import (
    curve_charts,
    rare_pile_chart,
    scree_chart,
    stress_charts,
    suggestion_chart,
)
from engine.figures.map_layers import MapView, map_options
from engine.model.progress import Progress, stage
from engine.model.tables import Table
from ui.base.page import AnalysisPage
from ui.base.work_area import WorkArea
from ui.plots.chart import ChartView
from ui.tables.data_table import DataTable
from ui.widgets.basics import button, column, label, splitter
from ui.widgets.panel import Panel

MOST_PILES = 500
PILE_TIPS = {"sorts": "How many sorts have this very pile. Its share is theirs together."}


class DetailTabs(QTabWidget):
    def __init__(self, page: AnalysisPage) -> None:
        super().__init__(documentMode=True)
        self.setAccessibleName("Details of the map")
        self._page, self._document = page, page.document
        self.curves, self.suggestion, self.scree = ChartView(stacked=True), ChartView(), ChartView()
        self.participants = DataTable(tips={"cards": "How many cards this sort recorded"})
        self.cards, self.loadings, self.rare = (
            DataTable(decimals=4),
            DataTable(tips=PILE_TIPS),
            ChartView(),
        )
        self.verdict, self.rare_verdict = label(), label(role="muted")
        self.use = button("", self._use_suggestion)
        self._curves: LambdaCurves | None = None
        self._suggestion: LambdaSuggestion
        self._details: MapDetails
        self._rare: RarePiles
        self._all_loadings: Callable[[], Table]

        self.curves_tab = self._add(
            "λ",
            Panel(
                "Axis 1 against λ", self.curves, table=lambda: self._curves and self._curves.table()
            ),
            label("As λ grows, axis 1 spreads more and discriminates less.", "muted"),
        )
        self.suggestion_tab = self._add(
            "Best λ",
            Panel("Suggested λ", self.suggestion, table=lambda: self._suggestion.table()),
            self.verdict,
            self.use,
        )
        self.scree_tab = self._add(
            "Scree",
            Panel("Share of each axis", self.scree, table=lambda: self._details.axis_table()),
            label("Axes before the drop carry the most structure.", "muted"),
        )
        self.people_tab = self._add(
            "People",
            Panel("Discrimination", self.participants),
            label("η² is 1 if an axis parts a person's piles perfectly.", "muted"),
        )
        self.cards_tab = self._add(
            "Cards",
            Panel("Contribution and fit", self.cards),
            label("Contribution builds an axis; cos² is a card's fit to it.", "muted"),
        )
        drivers = Panel("Loadings", self.loadings, table=lambda: self._all_loadings())
        rare = Panel("Rare piles against λ", self.rare, table=lambda: self._rare.table())
        both = splitter((drivers, 1), (rare, 1), vertical=True)
        self.piles_tab = self._add("Piles", both, self.rare_verdict)
        self.stress = ChartView(stacked=True)
        self._stress: Table | None = None
        stress = Panel("Stress and fit", self.stress, table=lambda: self._stress)
        self.stress_tab = self._add("Stress", stress, label(HOW_TO_READ, "muted"))
        self._lambda_tabs = (self.suggestion_tab, self.piles_tab, self.curves_tab)
        self.participants.rows_selected.connect(self._pick_participants)
        self.cards.rows_selected.connect(self._pick_cards)

    def follow_lambda(self) -> None:
        """During a drag: move the marks, and grey out the figures of the λ before."""
        options = self._document.options(MapOptions)
        method = method_of(options)
        wanted = dict.fromkeys(
            (self.scree_tab, self.people_tab, self.cards_tab), not method.has_stress
        )
        wanted |= dict.fromkeys(self._lambda_tabs, method.has_lambda)
        wanted[self.stress_tab] = method.has_stress
        for tab, shown in sorted(wanted.items(), key=lambda item: not item[1]):
            if self.isTabVisible(self.indexOf(tab)) != shown:
                self.setTabVisible(self.indexOf(tab), shown)
        if self._curves and self.curves_tab.showing_content:
            self.curves.move_marks(curve_charts(self._curves, options.lam))
        for tab in (
            self.scree_tab,
            self.people_tab,
            self.cards_tab,
            self.piles_tab,
            self.stress_tab,
        ):
            tab.outdate()

    def analyse(self) -> None:
        piles, view = self._page.piles, self._document.options(MapView)
        options = map_options(self._document.study)
        standardized = options.standardized

        def details(progress: Progress) -> MapDetails:
            return map_details(piles, options, progress=progress)

        def drivers(progress: Progress) -> tuple[Callable[[], Table], Table, RarePiles]:
            found = pile_loadings(piles, options, progress=stage(progress, 0, 0.5))
            rare = rare_piles(piles, standardized, view.axes, progress=stage(progress, 0.5, 1))
            return lambda: found.table(view.shown), found.drivers(view.shown, MOST_PILES), rare

        def stress(progress: Progress) -> tuple[Table, Table]:
            curve = stress_by_dimensions(piles, progress=progress)
            return curve, shepard(piles, mds(piles, options.axes))

        self.stress_tab.compute(stress, lambda found: self._show_stress(*found))
        self.curves_tab.compute(
            lambda progress: lambda_curves(piles, standardized, progress=progress),
            self._show_curves,
            question=(piles, standardized),
        )
        self.suggestion_tab.compute(
            lambda progress: suggest_lambda(piles, standardized, view.seed, progress=progress),
            self._show_suggestion,
            question=(piles, standardized, view.seed),
        )
        for tab in (self.scree_tab, self.people_tab, self.cards_tab):
            tab.compute(details, self._show_details)
        self.piles_tab.compute(drivers, lambda found: self._show_drivers(*found))

    def show_selection(self) -> None:
        piles, chosen = self._page.piles, self._document.selection
        self.cards.select_rows([piles.row[c] for c in chosen.cards if c in piles.row])
        people = [piles.column[p] for p in chosen.participants if p in piles.column]
        self.participants.select_rows(people)

    def _add(self, name: str, main: QWidget, *below: QWidget) -> WorkArea:
        tab = self._page.new_area(column(main, *below, grow=main))
        self.addTab(tab, name)
        return tab

    def _show_curves(self, curves: LambdaCurves) -> None:
        self._curves = curves
        self.curves.set_picture(curve_charts(curves, self._document.options(MapOptions).lam))

    def _show_stress(self, curve: Table, pairs: Table) -> None:
        self._stress = curve
        self.stress.set_picture(stress_charts(curve, pairs))

    def _show_suggestion(self, suggestion: LambdaSuggestion) -> None:
        self._suggestion = suggestion
        self.suggestion.set_picture(suggestion_chart(suggestion))
        self.verdict.setText(suggestion.verdict.text)
        self.use.setVisible(suggestion.best is not None)
        self.use.setText(f"Use λ = {suggestion.best or 0:g}")

    def _use_suggestion(self) -> None:
        self._document.change_options(MapOptions, lam=self._suggestion.best)

    def _show_details(self, details: MapDetails) -> None:
        self._details, shown = details, self._document.options(MapView).shown
        self.scree.set_picture(scree_chart(details))
        self.participants.set_table(details.participant_table(shown))
        self.cards.set_table(details.card_table(shown))
        self.show_selection()

    def _show_drivers(self, whole: Callable[[], Table], table: Table, rare: RarePiles) -> None:
        self._all_loadings, self._rare = whole, rare
        self.loadings.set_table(table)
        self.loadings.setColumnWidth(0, min(self.loadings.columnWidth(0), 130))
        self.rare.set_picture(rare_pile_chart(rare, self._document.options(MapOptions).lam))
        self.rare_verdict.setText(rare.sentence)

    def _pick_participants(self, rows: list[int]) -> None:
        self._document.select_participants(*(self._page.piles.participants[row] for row in rows))

    def _pick_cards(self, rows: list[int]) -> None:
        self._document.select_cards(*(self._page.piles.cards[row] for row in rows))
