"""How the cards lie, by each method."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.analysis.clusters.groupings import GROUPINGS, MAP
from engine.analysis.maps.chosen import chosen_map, map_details, map_notes, map_sentence
from engine.analysis.maps.ellipses import LEVEL, confidence_ellipses
from engine.analysis.maps.loadings import pile_loadings, rare_piles
from engine.analysis.maps.mca import SCALES, CardMap, MapOptions, lambda_curves
from engine.analysis.maps.mds import HOW_TO_READ, MOST_STARTS, shepard, stress_by_dimensions
from engine.analysis.maps.methods import METHODS, method_of
from engine.analysis.maps.suggest_lambda import LEAST_GAIN, STANDARD_ERRORS, suggest_lambda
from engine.analysis.maps.words import amounts_of, arrow_table, arrows, label_counts, word_counts
from engine.figures.card_map import (
    curve_charts,
    map_picture,
    map_table,
    rare_pile_chart,
    scree_chart,
    stress_charts,
    suggestion_chart,
)
from engine.figures.map_layers import MOST_WORDS, MapView, map_layers, map_options
from engine.model.errors import PilewiseError
from engine.model.settings import with_options
from engine.report.parts import Figure, Job, Listing, Method, Part, Text, notes
from engine.report.sources import ABDI, KRUSKAL, QANNARI

SOURCES = {"mca": QANNARI, "distatis": ABDI, "mds": KRUSKAL}
MOST_CARDS_UNASKED = 150


def choice_of_lambda(job: Job) -> Iterator[Part]:
    options, view = job.options(MapOptions), job.options(MapView)
    curves = lambda_curves(job.piles, options.standardized, progress=job.step(0, 0.3))
    caption = "Axis 1 against λ. The dashed line is the λ in use."
    yield Figure(caption, lambda: curve_charts(curves, options.lam))
    yield Listing("Axis 1 against λ", curves.table())
    rare = rare_piles(job.piles, options.standardized, view.axes, progress=job.step(0.3, 0.4))
    yield Text(rare.sentence)
    if rare.shares.any():
        caption = "The rare piles' share of each axis's between-groups variance, against λ."
        yield Figure(caption, lambda: rare_pile_chart(rare, options.lam))
    yield Listing("Rare piles against λ", rare.table())
    found = suggest_lambda(job.piles, options.standardized, view.seed, progress=job.step(0.4, 1))
    yield Text(found.verdict.text)
    caption = "How well axes 1 and 2 describe people who were left out of the map."
    yield Figure(caption, lambda: suggestion_chart(found))
    yield Listing("Suggested λ", found.table())
    yield Method(
        "Values of λ were compared by the mean η² on the first two axes, in "
        f"{len(found.folds)} random halvings of the participants, each half mapped and tested on "
        f"the other. A gain over λ = 0 counted from {LEAST_GAIN:g} and {STANDARD_ERRORS:g} "
        "standard errors."
    )


def by_method(key: str, job: Job) -> Iterator[Part]:
    piles, view, method = job.piles, job.options(MapView), METHODS[key]
    is_on_the_page = method is method_of(job.options(MapOptions))
    if _is_too_slow(job, key):
        yield Text("For a deck this large, it is included only if the Map page has it.", "note")
        return
    options = replace(map_options(job.study), method=key)
    found = chosen_map(piles, options, progress=job.step(0, 0.2))
    yield Text(map_sentence(piles, options, view.axes))
    yield from notes(n for n in map_notes(found, options, view.shown) if n != found.fit_note)
    ellipses, caption = None, f"The cards, by {method.words(options)}."
    # Resampling is slow, so only the method that the Map page shows gets ellipses.
    if view.ellipses and is_on_the_page and not job.tables_only:
        try:
            step = job.step(0.2, 0.8)
            ellipses = confidence_ellipses(piles, options, view.axes, view.seed, progress=step)
            yield from notes(ellipses.notes())
            caption += f" The ellipses are {LEVEL:.0%} confidence regions."
        except PilewiseError as error:
            yield Text(str(error), "note")
    layers = map_layers(with_options(job.study, options), piles, progress=job.step(0.8, 1))
    if layers.hulls:
        caption += f" Outlined: {GROUPINGS[view.hulls].lower()}."
    yield Figure(caption, lambda: map_picture(found, view, layers, ellipses))
    yield Listing(f"{method.section} coordinates", map_table(found, layers))
    text = f"The cards were mapped by {method.words(options)} ({method.authors})"
    scale = (
        f", scaled so that {SCALES.get(options.scale, SCALES['usual'])}"
        if method.has_lambda
        else ""
    )
    yield Method(f"{text}{scale}.", (SOURCES[key],))
    yield from _laid_over(job, found, method.section)
    if method.has_stress:
        yield Method(
            "Dissimilarity was 1 less similarity, weighted by the number who recorded the pair. "
            "Stress-1 with primary ties was minimised from classical scaling, and for small decks "
            f"from up to {MOST_STARTS} starts around it."
        )
    if method.has_lambda and not options.lam:
        yield Method(
            "Its eigenvalues are those of the indicator matrix summed over the sorts, not "
            "averaged, and have no Benzécri correction."
        )
    if not piles.recorded.all() and not method.has_stress:
        yield Method(
            "In the maps, each sort was centred over the cards that it recorded, and a card's "
            "coordinates were divided by the share of sorts that recorded it."
        )
    if ellipses:
        yield Method(
            f"On that map, {LEVEL:.0%} confidence ellipses came from {ellipses.resamples:,} "
            "bootstrap resamples of the participants, each mapped afresh and rotated onto it. "
            "They were sized by Hotelling's T², and not corrected for the number of pairs."
        )


def details(job: Job) -> Iterator[Part]:
    """Of the maps that are in the report, or else of the one on the page."""
    keys = [k for k, m in METHODS.items() if m.section in job.sections and not _is_too_slow(job, k)]
    for key in keys or [job.options(MapOptions).method]:
        options = replace(map_options(job.study), method=key)
        yield Text(method_of(options).title, "heading")
        if method_of(options).has_stress:
            yield from _stress(job, chosen_map(job.piles, options))
        else:
            yield from _details(job, options, job.options(MapView))


def _is_too_slow(job: Job, key: str) -> bool:
    """A workbook has every analysis, asked for or not."""
    is_unasked = job.tables_only and method_of(job.options(MapOptions)) is not METHODS[key]
    return is_unasked and METHODS[key].has_stress and job.piles.n > MOST_CARDS_UNASKED


def _laid_over(job: Job, found: CardMap, name: str) -> Iterator[Part]:
    study, piles, view = job.study, job.piles, job.options(MapView)
    counted_words = word_counts(study, piles)
    words = counted_words if counted_words.names else label_counts(study, piles)
    if counted_words.names and name == next(iter(METHODS.values())).section:
        yield Listing("Word counts", words.count_table(piles.ids))
    if words.names:
        yield Listing(f"{name} places of labels", words.table(found.coordinates))
    if view.overlay in ("words", "labels") and words.names:
        yield Method(
            f"The {MOST_WORDS} most used words were each placed at the mean of the cards, "
            "weighted by how often it described each."
        )
    if amounts := amounts_of(study, piles):
        points = found.coordinates[:, np.minimum(view.axes, len(found.shares) - 1)]
        yield Listing(f"{name} arrows", arrow_table(arrows(points, amounts)))
    if amounts and view.arrows:
        yield Method("Each arrow follows the regression of a number on the two axes shown.")
    if view.hulls == MAP:
        how = "as chosen by hand" if view.clusters else "where it agreed best with the sorts"
        yield Method(
            "The outlined clusters came from Ward's method on the two coordinates shown, cut "
            f"{how}."
        )


def _stress(job: Job, found: CardMap) -> Iterator[Part]:
    curve, pairs = (
        stress_by_dimensions(job.piles, progress=job.step(0.9, 1)),
        shepard(job.piles, found),
    )
    yield Figure(HOW_TO_READ, lambda: stress_charts(curve, pairs))
    yield Listing("MDS stress", curve, "Stress, and that of the same sorts shuffled.")


def _details(job: Job, options: MapOptions, view: MapView) -> Iterator[Part]:
    piles, name = job.piles, method_of(options).section
    details = map_details(piles, options, progress=job.step(0.9, 0.95))
    yield Figure("The share of each axis.", lambda: scree_chart(details))
    yield Listing(f"{name} axes", details.axis_table(), "The first axes.", rows=10)
    people = details.participant_table(view.shown)
    weight = "weight, and " if "weight" in people else ""
    caption = f"Each {piles.noun}'s {weight}discrimination (η²) on each axis."
    yield Listing(f"{name} participants", people, caption)
    caption = "Each card's contribution to an axis, and its quality of fit (cos²)."
    yield Listing(f"{name} cards", details.card_table(view.shown), caption if piles.n <= 40 else "")
    if method_of(options).has_lambda:
        loadings = pile_loadings(piles, options, progress=job.step(0.95, 1))
        caption = "The piles that drive the axes: their share, how many sorts have them, and u."
        table = loadings.table(view.shown) if job.tables_only else loadings.drivers(view.shown, 10)
        yield Listing(f"{name} loadings", table, caption)
