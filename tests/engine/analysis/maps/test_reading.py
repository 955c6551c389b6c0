"""What helps to read a map: its scales, signs, notes and loadings."""

import numpy as np
import pytest

from engine.analysis.maps.chosen import chosen_map, pull_of_one_card
from engine.analysis.maps.loadings import pile_loadings, rare_piles
from engine.analysis.maps.mca import MapOptions, map_cards
from engine.analysis.maps.methods import METHODS
from engine.model.piles import Piles
from tests.support.studies import agreeing_piles

BY_EIGENVALUES = [key for key, method in METHODS.items() if not method.has_stress]


def centred_indicators(piles):
    x = np.hstack([sort[:, None] == np.unique(sort) for sort in piles.codes.T]).astype(float)
    return x - x.mean(axis=0)


def test_slide_8_has_axes_of_length_1(beer):
    z = map_cards(beer, MapOptions(axes=4, scale="axes")).coordinates
    assert np.linalg.norm(z, axis=0) == pytest.approx(1)
    # BucklerHighland was alone for everyone, so axis 1 is its centred indicator.
    assert z[beer.row["BucklerHighland"], 0] == pytest.approx((7 / 8) ** 0.5)


@pytest.mark.parametrize("lam", [0, 0.95, 1])
def test_loadings_give_the_axes_and_solve_the_eigenproblem(beer, lam):
    options, x = MapOptions(lam, scale="loadings", flipped=(2,)), centred_indicators(beer)
    loadings, found = pile_loadings(beer, options), map_cards(beer, options)
    u, z = loadings.u, found.coordinates
    assert x @ u == pytest.approx(z)
    p = sum(
        own @ np.linalg.pinv(own) for own in np.split(x, beer.pile_counts.cumsum()[:-1], axis=1)
    )
    assert x.T @ p @ z == pytest.approx(((1 - lam) * x.T @ z + lam * u) * found.eigenvalues)
    between = (x.T @ z) ** 2 / loadings.sizes[:, None]
    assert loadings.shares == pytest.approx(between / np.diag(z.T @ p @ z))


def test_rare_piles_drive_beers_first_axis_less_as_lambda_grows(beer):
    drivers, each = pile_loadings(beer).drivers((0,), 99), pile_loadings(beer).table()
    assert drivers.iloc[0, :3].tolist() == ["BucklerHighland", pytest.approx(7 / 8), 10]
    assert drivers.sorts.sum() == len(each) == beer.pile_counts.sum()
    assert each.iloc[0, :4].tolist() == ["Subj1", "", "Affligen, StLandelin, FruitDefendu", 3]
    rare = rare_piles(beer)
    assert (np.diff(rare.shares[:, 0]) < 0).all()
    assert "90% of axis 1 at λ = 0 and 60% at λ = 1" in rare.sentence
    assert "No rare pile" in rare_piles(agreeing_piles(18, 6, piles=3, slips=0.05)).sentence


def test_a_card_that_takes_over_half_of_an_axis_is_named(beer):
    def pull(piles, options):
        return pull_of_one_card(map_cards(piles, options), options, [0])

    assert pull(beer, MapOptions()).startswith(
        "BucklerHighland alone takes 88% of axis 1. Raising λ"
    )
    assert pull(beer, MapOptions(1)) == pull(agreeing_piles(18, 10), MapOptions()) == ""


@pytest.mark.parametrize("method", BY_EIGENVALUES)
def test_a_near_tie_with_a_hidden_axis_is_told(method):
    def notes(piles, shown):
        found = chosen_map(piles, MapOptions(axes=max(shown) + 1, method=method))
        return " ".join(found.notes(shown))

    four, three = (agreeing_piles(24, 60, piles=count, slips=0.05) for count in (4, 3))
    assert "look at axis 3 too" in notes(four, (0, 1))
    assert "look at axis 2 too" in notes(four, (0, 2))
    assert notes(four, (0, 1, 2)) == notes(three, (0, 1)) == ""


@pytest.mark.parametrize("method", BY_EIGENVALUES)
def test_flipping_mirrors_one_axis_and_asking_for_more_axes_mirrors_none(beer, method):
    plain = chosen_map(beer, MapOptions(0.99, method=method)).coordinates
    flipped = chosen_map(beer, MapOptions(0.99, axes=4, method=method, flipped=(2, 9))).coordinates
    assert flipped[:, :2] == pytest.approx(plain * [1, -1])


def test_a_card_that_nobody_recorded_moves_no_other(beer):
    more = Piles.from_codes(np.vstack([beer.codes, np.full(beer.m, -1)]))
    assert map_cards(more).coordinates[:-1] == pytest.approx(map_cards(beer).coordinates)
