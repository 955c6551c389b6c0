from dataclasses import replace

import numpy as np
import pytest
from scipy.cluster import hierarchy

from engine.analysis.clusters.tree import dendrogram
from engine.analysis.maps.mca import map_cards
from engine.examples.simulation import simulate
from engine.figures.card_map import map_scatter
from engine.figures.card_tree import tree_picture
from engine.figures.colours import NO_VALUE
from engine.figures.map_layers import MapView, map_layers
from engine.model.piles import Piles
from engine.model.settings import with_options


def test_brackets_stand_where_scipy_puts_them():
    tree = dendrogram(simulate(25, 30).piles)
    drawn = hierarchy.dendrogram(tree.merges, no_plot=True)
    expected = np.stack([drawn["dcoord"], np.divide(drawn["icoord"], 10)], axis=2)
    found = tree_picture(tree, 4).brackets
    assert np.allclose(*(sorted(b.reshape(-1, 8).round(9).tolist()) for b in (found, expected)))


def test_many_numbers_get_a_ramp_and_a_blank_gets_its_own_colour():
    piles = simulate(20, 3).piles
    study = with_options(piles.to_study(), MapView(colour="attribute:age"))
    ages = ["", *map(str, range(21, 40))]
    cards = [replace(c, attributes={"age": a}) for c, a in zip(study.cards, ages, strict=True)]
    layers = map_layers(replace(study, cards=tuple(cards)), piles)
    assert [text for text, _ in layers.legend] == ["21", "26", "30", "34", "39", "no value"]
    assert layers.colours[:2] == (NO_VALUE, layers.legend[0][1])


def test_a_label_stands_amid_the_cards_that_were_given_it():
    codes = [[0, 0], [0, 1], [1, 1], [1, -1]]
    piles = Piles.from_codes(codes, labels=[["sweet", "G2"], ["Sweet", ""]])
    layers = map_layers(with_options(piles.to_study(), MapView(overlay="labels")), piles)
    picture = map_scatter(map_cards(piles), layers=layers)
    assert [extra.name for extra in picture.extras] == ["sweet"]
    assert picture.extra_points[0] == pytest.approx(picture.points[[0, 0, 1]].mean(axis=0))
