"""The pictures that follow the two sources."""

import re
from dataclasses import replace
from html import unescape

import numpy as np

from engine.analysis.maps.mca import MapOptions, map_cards
from engine.analysis.rough.checked import check_chosen
from engine.analysis.rough.choice import Max
from engine.analysis.rough.explanation import explain
from engine.examples.faces import draw_face
from engine.figures.card_map import map_picture
from engine.figures.export import FigureOptions, render
from engine.figures.map_layers import Layers, MapView
from engine.figures.reduct import reduct_picture


def texts(svg):
    return [unescape(text) for text in re.findall(r"<text[^>]*>([^<]*)", svg.decode())]


def test_a_reduct_is_drawn_with_its_pairs_and_rules_and_with_photos_only_if_asked(beer):
    study, photo = beer.to_study(), draw_face(np.zeros(8))
    study = replace(study, cards=tuple(replace(card, photo=photo) for card in study.cards))
    found = explain(check_chosen(study, beer, Max()).check)
    picture = reduct_picture(found, "$<b>$", study)
    plain, pictured = (render(picture, FigureOptions("svg", photos=p)) for p in (False, True))
    pairs = found.own_pairs + found.pairs()
    assert {card for pair in pairs for card in (pair.first, pair.second)} <= set(texts(plain))
    assert "Pairs that give the split “$<b>$”" in texts(plain)
    assert sum(int(count) for rule in picture.rules[1:] for count in rule[-2:]) == beer.m
    assert (b"<image" in plain, b"<image" in pictured) == (False, True)


def test_axes_3_and_4_stand_beside_1_and_2(beer):
    found = map_cards(beer, MapOptions(axes=4))
    picture = map_picture(found, MapView(beside=True), Layers())
    assert np.array_equal(np.hstack([each.points for each in picture.scatters]), found.coordinates)
    drawn = texts(render(picture, FigureOptions("svg", 24, 12)))
    assert {"Axis 1 (27.8%)", "Axis 4 (13.5%)"} <= set(drawn)
    assert drawn.count("EKU28") == 2
