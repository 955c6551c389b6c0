"""How the cards lie, and how λ moves them."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPushButton, QSpinBox, QToolButton, QWidget

from engine.analysis.clusters.groupings import MAP
from engine.analysis.clusters.tree import ClusterOptions
from engine.analysis.maps.chosen import can_raise_lambda, chosen_map, map_sentence, pull_of_one_card
from engine.analysis.maps.ellipses import ELLIPSES, Ellipses, confidence_ellipses
from engine.analysis.maps.mca import SCALES, CardMap, MapOptions
from engine.analysis.maps.methods import METHODS, method_of
from engine.analysis.maps.words import amounts_of
from engine.figures.card_map import map_picture, map_table
from engine.figures.map_layers import (
    ARROWS,
    Layers,
    MapView,
    colour_choices,
    hull_choices,
    map_layers,
    map_options,
    overlay_choices,
)
from engine.model.progress import Progress, no_progress
from engine.model.proposal import PROPOSED, proposed_piles, started
from engine.model.settings import Options
from engine.model.tables import Table, make_table
from ui.base.page import AnalysisPage
from ui.pages.map.details import DetailTabs
from ui.pages.map.lambda_control import LambdaControl
from ui.plots.scatter_pair import ScatterPair
from ui.state.session import Session
from ui.tables.data_table import DataTable
from ui.widgets.basics import (
    WordedSpinBox,
    button,
    captioned,
    choice,
    column,
    fill,
    splitter,
    tooltip,
)
from ui.widgets.flow_layout import FlowLayout
from ui.widgets.messages import MessageBar
from ui.widgets.panel import Panel
from ui.widgets.zoom import zoom_buttons

SCALE_NAMES = {"usual": "Usual scale", "loadings": "Unit loadings", "axes": "Unit axes"}
MOST_CLUSTERS = 60
# Up to so many cards, and cards times piles, a step of λ is quicker than a thread would be.
QUICK_CARDS, QUICK_CELLS = 500, 200_000
REST_MS = 200  # slower work waits until λ has stood still for this long


class MapPage(AnalysisPage):
    title = "Map"
    hint = (
        "Cards lie close when people put them together. If they clump, raise λ in MCA, or try MDS."
    )
    follows = (MapOptions, MapView, ClusterOptions)  # the clusters colour it

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.result: CardMap | None = None
        self._layers: Layers | None = None  # kept through a drag
        self._options = self.document.options(MapOptions)  # those last asked for
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(self._after_a_drag)
        self._add_controls()
        self.maps = ScatterPair()
        self.scatter = self.maps.views[0]
        self.maps.picked.connect(lambda cards: self.document.select_cards(*cards))
        self.details = DetailTabs(self)
        self.notes, self.key = MessageBar(), DataTable()
        self.key.rows_selected.connect(self._pick_from_the_key)
        self._key_panel = Panel("Key", self.key)
        cards = Panel("Map of the cards", self.maps, zoom_buttons(self.maps), table=self._table)
        self._side = column(self._settings, self.details, grow=self.details)
        self._side.hide()
        self.more.toggled.connect(self._place_side)
        plots = splitter((cards, 8), (self._key_panel, 4), (self._side, 5))
        self.set_content(column(self.lam, plots, self.notes, grow=plots))

    def _add_controls(self) -> None:
        methods = ((method.title, key) for key, method in METHODS.items())
        self.method = self.bind(choice("Method", methods), MapOptions, "method")
        self.x_axis = self.bind(QSpinBox(minimum=1, maximum=50), MapView, "x_axis")
        self.y_axis = self.bind(QSpinBox(minimum=1, maximum=50), MapView, "y_axis")
        self.x_axis.setAccessibleName("Axis across")
        self.y_axis.setAccessibleName("Axis up")
        self.flips = [self._flip_button(side) for side in (0, 1)]
        self.beside = self.switch(
            "Next two axes", MapView, "beside", "Draw axes 3 and 4 beside axes 1 and 2."
        )
        self.colour = self.bind(choice("Colour"), MapView, "colour")
        self.overlay = self.bind(choice("Overlay"), MapView, "overlay")
        self.hulls = self.bind(choice("Outline"), MapView, "hulls")
        self.clusters = self.bind(WordedSpinBox("best", maximum=MOST_CLUSTERS), MapView, "clusters")
        self.clusters.setAccessibleName("Number of clusters on the map")
        self.clusters.setToolTip("How many clusters. The best number agrees most with the sorts.")
        self.propose = button(
            "Name them",
            self._propose,
            "Make these the proposed structure, to rename or adjust them",
        )
        for box in (self.colour, self.overlay, self.hulls):
            box.setMaximumWidth(150)
        self.arrows = self.switch("Arrows", MapView, "arrows", ARROWS)
        self.more = QPushButton("Details", autoDefault=False)
        self.more.setCheckable(True)
        self.more.setToolTip("Other axes, and how well the map fits.")
        self.photos = self.switch("Photos", MapView, "photos", "Draw each card as its photo.")
        self.ellipses = self.switch(
            "Ellipses", MapView, "ellipses", "95% confidence, from resampling the participants."
        )
        self.add_controls(
            self.method,
            captioned("Colour", self.colour),
            captioned("Outline", self.hulls, self.clusters, self.propose),
            captioned("Overlay", self.overlay),
            self.photos,
            self.arrows,
            self.ellipses,
            self.more,
        )
        self.standardized = self.switch(
            "Standardised",
            MapOptions,
            "standardized",
            "Divide each person's weight by their number of piles.",
        )
        scales = ((name, key) for key, name in SCALE_NAMES.items())
        tip = "\n".join(f"{name}: {SCALES[key]}." for key, name in SCALE_NAMES.items())
        self.scale = self.bind(choice("Scale", scales, tip), MapOptions, "scale")
        suggest = button("Suggest λ", self._suggest, "Find the λ that best describes new people")
        lam = self.document.options(MapOptions).lam
        self.lam = LambdaControl(lam, suggest)
        axes = captioned("Axes", self.x_axis, self.flips[0], self.y_axis, self.flips[1])
        layout = FlowLayout(settings := QWidget())
        for control in (axes, self.beside, self.standardized, self.scale):
            layout.addWidget(control)
        self._settings = settings
        self.lam.changed.connect(self._set_lambda)

    def _flip_button(self, side: int) -> QToolButton:
        way = ("across", "up")[side]
        flip = QToolButton()
        flip.setCheckable(True)
        flip.setText("Flip")
        flip.setAccessibleName(f"Flip the axis {way}")
        flip.setToolTip(tooltip(f"Mirror the axis that runs {way}, here and in every export."))
        flip.clicked.connect(lambda: self._flip(side))
        return flip

    def analyse(self) -> None:
        study, view = self.document.study, self.document.options(MapView)
        options = self.document.options(MapOptions)
        fill(self.colour, colour_choices(study, self.piles), view.colour)
        fill(self.hulls, hull_choices(study), view.hulls)
        self.clusters.setVisible(view.hulls == MAP)
        self.propose.setVisible(
            view.hulls == PROPOSED or bool(view.hulls and not proposed_piles(study))
        )
        self.arrows.setVisible(bool(amounts_of(study, self.piles)))
        fill(self.overlay, overlay_choices(study, self.piles), view.overlay)
        self.photos.setVisible(study.has_photos)
        for control in (self.lam, self.standardized, self.scale):
            control.setVisible(method_of(options).has_lambda)
        for flip, axis in zip(self.flips, view.axes, strict=True):
            flip.setChecked(axis + 1 in options.flipped)
        self._layers = None
        self._place_cards(dragging=False)

    def show_options(self, kind: type[Options]) -> None:
        options = self.document.options(MapOptions)
        if kind is MapOptions and replace(self._options, lam=options.lam) == options:
            self._place_cards(dragging=True)
        else:
            if (options.method, options.scale) != (self._options.method, self._options.scale):
                self.maps.fit()  # the old zoom would show some other part
            self.refresh()

    def show_selection(self) -> None:
        self.maps.mark(self.document.selection.cards)
        self.details.show_selection()
        if self._key_panel.isVisible():
            rows = (self.piles.row.get(card) for card in self.document.selection.cards)
            self.key.select_rows([row for row in rows if row is not None])

    def _propose(self) -> None:
        found, study = self._layers and self._layers.hulls, self.document.study
        if found and not proposed_piles(study):
            self.document.apply("Start a structure", started(study, found.places(self.piles)))
            self.document.change_options(MapView, hulls=PROPOSED)
        self.session.go_to("Clusters", PROPOSED)

    def _set_lambda(self, lam: float) -> None:
        self.document.change_options(MapOptions, lam=lam)

    def _flip(self, side: int) -> None:
        axis = self.document.options(MapView).axes[side] + 1
        flipped = {*self.document.options(MapOptions).flipped} ^ {axis}
        self.document.change_options(MapOptions, flipped=tuple(sorted(flipped)))

    def _place_cards(self, dragging: bool) -> None:
        study, piles, known = self.document.study, self.piles, self._layers
        options, self._options = map_options(study), self.document.options(MapOptions)
        self.lam.show_value(options.lam)
        self._rest.stop()
        self.details.follow_lambda()

        def work(progress: Progress) -> tuple[CardMap, Layers]:
            found = chosen_map(piles, options, progress=progress)
            return found, known or map_layers(study, piles, progress=progress)

        def present(answer: tuple[CardMap, Layers]) -> None:
            self.result, self._layers = answer
            self._draw()
            if dragging:
                self._rest.start()
            else:
                self._place_side()
                self._at_rest()

        is_small = piles.n * piles.pile_counts.sum() <= QUICK_CELLS and piles.n <= QUICK_CARDS
        if dragging and known and is_small and self.result and self.area.showing_content:
            self.area.stop()
            present(work(no_progress))
        else:
            self.area.compute(work, present, interrupt=not dragging)

    def _draw(self, ellipses: Ellipses | None = None) -> None:
        assert self.result and self._layers
        view = self.document.options(MapView)
        self.maps.set_picture(map_picture(self.result, view, self._layers, ellipses))

    def _place_side(self) -> None:
        """The details, or else a key where numbers stand for long names."""
        picture, has_details = self.scatter.picture, self.more.isChecked()
        if needs_a_key := bool(picture and picture.has_long_names and not has_details):
            self.key.set_table(make_table({"no.": self.piles.tags, "card": self.piles.cards}))
        self._key_panel.setVisible(needs_a_key)
        self._side.setVisible(has_details)

    def _pick_from_the_key(self, rows: list[int]) -> None:
        self.document.select_cards(*(self.piles.cards[row] for row in rows))

    def _table(self) -> "Table | None":
        return map_table(self.result, self._layers) if self.result and self._layers else None

    def _after_a_drag(self) -> None:
        if self.document.options(MapView).hulls == MAP:  # the cards have moved between them
            self._layers = None
            self._place_cards(dragging=False)
        else:
            self._at_rest()

    def _at_rest(self) -> None:
        if not (self.area.is_current and self.result):
            return
        self.details.analyse()
        piles, view = self.piles, self.document.options(MapView)
        options = map_options(self.document.study)
        self.notes.put(
            "map", " ".join(n for n in self.result.notes(view.shown) if n != self.result.fit_note)
        )
        offer = [("Use λ = 1", partial(self._set_lambda, 1.0))] if can_raise_lambda(options) else []
        self.notes.put("pull", pull_of_one_card(self.result, options, view.shown), "note", *offer)
        hulls = self._layers and self._layers.hulls
        self.notes.put("outlines", hulls.caution if hulls else "")
        self.notes.put("ellipses", "")

        def ellipses(progress: Progress) -> Ellipses:
            return confidence_ellipses(piles, options, view.axes, view.seed, progress=progress)

        def say(sentence: str) -> None:
            self.answer.setText(sentence)
            if view.ellipses:
                self.area.refine(ellipses, self._show_ellipses)

        self.area.refine(
            lambda progress: map_sentence(piles, options, view.axes, progress=progress), say
        )

    def _show_ellipses(self, ellipses: Ellipses) -> None:
        self.notes.put("ellipses", " ".join([ELLIPSES, *ellipses.notes()]))
        self._draw(ellipses)

    def _suggest(self) -> None:
        self.more.setChecked(True)
        self.details.setCurrentWidget(self.details.suggestion_tab)
