import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from engine.analysis.maps.chosen import map_details
from engine.analysis.maps.mca import MapOptions, map_cards
from engine.analysis.maps.suggest_lambda import suggest_lambda
from engine.examples.simulation import simulate
from engine.model.errors import NotEnoughData
from engine.model.piles import Piles
from tests.support.studies import DEGENERATE, agreeing_piles, small_piles, with_loners

METHODS = [MapOptions(), MapOptions(0.9), MapOptions(1, True), MapOptions(method="distatis")]


@given(small_piles(), st.sampled_from(METHODS))
def test_contributions_and_quality_add_up(piles, options):
    assume(piles.pile_counts.max() > 1)
    details = map_details(piles, options)
    assert details.contribution.sum(axis=0) == pytest.approx(1)
    placed = abs(details.card_map.unit_axes).max(axis=1) > 1e-5
    assert details.quality[placed].sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert details.axis_table()["cumulative share"].iloc[-1] == pytest.approx(1)


@pytest.mark.parametrize("options", [METHODS[0], METHODS[-1]])
def test_quality_is_the_squared_cosine_with_the_axis(beer, options):
    details = map_details(beer, options)
    squares = details.card_map.coordinates**2
    assert details.quality == pytest.approx(squares / squares.sum(axis=1, keepdims=True))


def test_a_card_that_nobody_recorded_has_no_figures():
    table = map_details(Piles.from_codes(DEGENERATE["a card that nobody recorded"])).card_table()
    assert table["cos² 1"].isna().tolist() == [False] * 4 + [True]


def test_suggested_lambda_matches_the_recipe():
    piles = simulate(20, 12).piles
    found = suggest_lambda(piles)
    assert (found.folds.sum(axis=1) == 6).all()

    def eta_squared(z, sort):
        return sum(z[sort == pile].sum() ** 2 / (sort == pile).sum() for pile in set(sort)) / (
            z @ z
        )

    def held_out(lam, out):
        axes = map_cards(piles.subset(columns=~out), MapOptions(lam)).coordinates.T
        return np.mean([eta_squared(z, sort) for z in axes for sort in piles.codes.T[out]])

    halves = [deal == side for deal in found.folds for side in (0, 1)]
    slow = [np.mean([held_out(lam, out) for out in halves]) for lam in found.lambdas[::9]]
    assert found.held_out[::9] == pytest.approx(slow)


def test_the_suggestion_is_steady_across_seeds(beer):
    assert {suggest_lambda(beer, False, seed).best for seed in range(6)} == {None}
    plain = agreeing_piles(18, 12, piles=3)
    assert all(
        "no clear difference" in suggest_lambda(plain, False, s).verdict.text for s in (1, 2)
    )
    helped = [suggest_lambda(with_loners(0), False, seed).best for seed in range(4)]
    assert min(helped) > 0
    assert np.ptp(helped) <= 0.2 + 1e-9


def test_suggesting_needs_five_people(beer):
    with pytest.raises(NotEnoughData, match="at least 5"):
        suggest_lambda(beer.subset(columns=range(4)))


def test_suggesting_survives_a_lone_sorter():
    codes = np.zeros((6, 6), int)
    with pytest.raises(NotEnoughData):
        suggest_lambda(Piles.from_codes(codes))
    codes[:3, 0] = 1
    assert np.isfinite(suggest_lambda(Piles.from_codes(codes)).held_out).all()
