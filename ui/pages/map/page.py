"""How the cards lie, and how λ moves them."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QSpinBox, QToolButton

from engine.analysis.chance import doubts_about
from engine.analysis.clusters.tree import ClusterOptions
from engine.analysis.maps.chosen import can_raise_lambda, chosen_map, pull_of_one_card
from engine.analysis.maps.ellipses import Ellipses, confidence_ellipses
from engine.analysis.maps.mca import SCALES, CardMap, MapOptions
from engine.analysis.maps.methods import METHODS, method_of
from engine.figures.card_map import map_picture
from engine.figures.map_layers import (
    Layers,
    MapView,
    colour_choices,
    map_layers,
    map_options,
    overlay_choices,
)
from engine.model.progress import Progress
from engine.model.settings import Options
from ui.page import AnalysisPage
from ui.pages.map.details import DetailTabs
from ui.pages.map.lambda_control import LambdaControl
from ui.plots.scatter_pair import ScatterPair
from ui.session import Session
from ui.widgets.basics import button, captioned, choice, column, fill, splitter, tooltip
from ui.widgets.messages import MessageBar
from ui.widgets.panel import Panel
from ui.widgets.zoom import zoom_buttons

SCALE_NAMES = {"usual": "Usual scale", "loadings": "|u| = 1", "axes": "|z| = 1"}
REST_MS = 200  # slower work waits until λ has stood still for this long


class MapPage(AnalysisPage):
    title = "Map"
    hint = (
        "Cards lie close when people put them together. Raising λ lets rare piles pull less, and "
        "DISTATIS lets typical people count more."
    )
    follows = (MapOptions, MapView, ClusterOptions)  # the clusters colour it

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.result: CardMap | None = None
        self._layers: Layers | None = None  # kept through a drag
        self._options = self.document.options(MapOptions)  # those last asked for
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(self._at_rest)
        self._add_controls()
        self.maps = ScatterPair()
        self.scatter = self.maps.views[0]
        self.maps.picked.connect(lambda cards: self.document.select_cards(*cards))
        self.details = DetailTabs(self)
        self.notes = MessageBar()  # below, so that the slider stays under the pointer
        cards = Panel(
            "Cards",
            self.maps,
            self.beside,
            zoom_buttons(self.maps),
            table=lambda: self.result and self.result.table(),
        )
        plots = splitter((cards, 8), (self.details, 5))
        self.set_content(column(self.lam, plots, self.notes, grow=plots))

    def _add_controls(self) -> None:
        methods = ((method.title, key) for key, method in METHODS.items())
        self.method = self.bind(choice("Method", methods), MapOptions, "method")
        self.x_axis = self.bind(QSpinBox(minimum=1, maximum=50), MapView, "x_axis")
        self.y_axis = self.bind(QSpinBox(minimum=1, maximum=50), MapView, "y_axis")
        self.x_axis.setAccessibleName("Axis across")
        self.y_axis.setAccessibleName("Axis up")
        self.flips = [self._flip_button(side) for side in (0, 1)]
        self.beside = self._switch(
            "Next two axes", MapView, "beside", "Draw axes 3 and 4 beside axes 1 and 2."
        )
        self.colour = self.bind(choice("Colour"), MapView, "colour")
        self.overlay = self.bind(choice("Overlay"), MapView, "overlay")
        for box in (self.colour, self.overlay):
            box.setMaximumWidth(160)
        self.photos = self._switch("Photos", MapView, "photos", "Draw each card as its photo.")
        self.ellipses = self._switch(
            "Ellipses", MapView, "ellipses", "95% confidence, from resampling the participants."
        )
        self.add_controls(
            self.method,
            captioned("Axes", self.x_axis, self.flips[0], self.y_axis, self.flips[1]),
            captioned("Colour", self.colour),
            captioned("Overlay", self.overlay),
            self.photos,
            self.ellipses,
        )
        self.standardized = self._switch(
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
        self.lam = LambdaControl(lam, suggest, self.standardized, self.scale)
        self.lam.changed.connect(self._set_lambda)

    def _switch(self, text: str, kind: type[Options], field: str, tip: str) -> QCheckBox:
        box = QCheckBox(text)
        box.setToolTip(tooltip(tip))
        return self.bind(box, kind, field)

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
        fill(self.colour, colour_choices(study), view.colour)
        fill(self.overlay, overlay_choices(self.piles), view.overlay)
        self.photos.setVisible(any(card.photo for card in study.cards))
        self.lam.setVisible(method_of(options).has_lambda)
        self.ellipses.setVisible(method_of(options).resampler is not None)
        for flip, axis in zip(self.flips, view.axes, strict=True):
            flip.setChecked(axis + 1 in options.flipped)
        self._layers = None
        self._place_cards(dragging=False)

    def show_options(self, kind: type[Options]) -> None:
        options = self.document.options(MapOptions)
        if kind is MapOptions and replace(self._options, lam=options.lam) == options:
            self._place_cards(dragging=True)
        else:
            self.refresh()

    def show_selection(self) -> None:
        self.maps.mark(self.document.selection.cards)
        self.details.show_selection()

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
                self._at_rest()

        self.area.compute(work, present, interrupt=not dragging)

    def _draw(self, ellipses: Ellipses | None = None) -> None:
        assert self.result and self._layers
        view = self.document.options(MapView)
        self.maps.set_picture(map_picture(self.result, view, self._layers, ellipses))

    def _at_rest(self) -> None:
        if not (self.area.is_current and self.result):
            return
        self.details.analyse()
        piles, view = self.piles, self.document.options(MapView)
        options = map_options(self.document.study)
        self.notes.put("map", " ".join(self.result.notes(view.shown)))
        offer = [("Use λ = 1", partial(self._set_lambda, 1.0))] if can_raise_lambda(options) else []
        self.notes.put("pull", pull_of_one_card(self.result, options, view.shown), "note", *offer)
        self.notes.put("ellipses", "")

        def ellipses(progress: Progress) -> Ellipses:
            return confidence_ellipses(piles, options, view.axes, view.seed, progress=progress)

        def show_doubts(doubts: list[str]) -> None:
            self.messages.put("chance", " ".join(doubts), "warning")
            if view.ellipses and method_of(options).resampler:
                self.area.refine(ellipses, self._show_ellipses)

        self.area.refine(
            lambda progress: doubts_about(piles, "map", progress=progress), show_doubts
        )

    def _show_ellipses(self, ellipses: Ellipses) -> None:
        self.notes.put("ellipses", " ".join(ellipses.notes()))
        self._draw(ellipses)

    def _suggest(self) -> None:
        self.details.setCurrentWidget(self.details.suggestion_tab)
