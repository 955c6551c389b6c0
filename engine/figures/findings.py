"""The picture that goes with each finding."""

from dataclasses import replace

import numpy as np

from engine.analysis.clusters.groupings import consensus_of
from engine.analysis.findings import Finding, as_suggested
from engine.analysis.groups.every_attribute import compare_by_each
from engine.analysis.maps.mca import MapOptions, map_cards
from engine.analysis.people.explanation import explain
from engine.analysis.people.reliability import EnoughOptions, reliability
from engine.analysis.strategies.groups import find_strategies
from engine.figures.card_map import map_scatter
from engine.figures.colours import NO_VALUE, category_colour
from engine.figures.map_layers import Layers
from engine.figures.pair_heatmap import pair_heatmap
from engine.figures.people import explanation_heatmap, reliability_chart
from engine.figures.pictures import Chart, Heatmap, Scatter, Series
from engine.figures.strategies import participant_map
from engine.model.errors import PilewiseError
from engine.model.piles import Piles
from engine.model.settings import options_of
from engine.model.study import Study

Small = Chart | Heatmap | Scatter
MOST_CARDS = 1_200  # beyond this, even a small heatmap takes seconds to order


def finding_picture(study: Study, piles: Piles, found: Finding) -> tuple[Small, str] | None:
    """With its caption. None where there is nothing to show."""
    try:
        return _picture(study, piles, found.topic)
    except PilewiseError:
        return None


def _picture(study: Study, piles: Piles, topic: str) -> tuple[Small, str] | None:
    piles.require()
    strategies = as_suggested(study)
    if topic == "data":
        made = np.sort(piles.pile_counts)
        bars = Series(np.arange(1, piles.m + 1), made, "bars")
        return Chart("Sorts", "Piles", (bars,)), "Piles in each sort"
    if topic == "agreement":
        return (pair_heatmap(piles), "All pairs of cards") if piles.n <= MOST_CARDS else None
    if topic == "enough":
        level = options_of(study, EnoughOptions).level
        return reliability_chart(reliability(piles), level), "Reliability by people"
    if topic == "clusters":
        tints = tuple(map(category_colour, consensus_of(study, piles).pile.tolist()))
        return map_scatter(map_cards(piles, MapOptions()), layers=Layers(tints)), "Cards by pile"
    if topic == "attributes":
        return explanation_heatmap(explain(study, piles, strategies)), "People by attributes"
    people = participant_map(find_strategies(piles, strategies))
    if topic == "strategies":
        return people, "People by strategy"
    first = compare_by_each(study, piles).tested[0]
    members = first.design.members
    tints = tuple(category_colour(int(own.argmax())) if own.any() else NO_VALUE for own in members)
    return replace(people, colours=tints, legend=()), f"People by {first.by}"
