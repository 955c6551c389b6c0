import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from engine.analysis.maps.mca import MapOptions, lambda_curves, map_cards
from engine.examples.simulation import simulate
from engine.model.errors import NotEnoughData
from engine.model.piles import Piles
from tests.support.studies import (
    DEGENERATE,
    REFERENCE_NAMES,
    beer_with_gaps,
    reference,
    small_piles,
)


def same_up_to_sign(found, expected, tolerance):
    expected = np.asarray(expected)
    signs = np.sign((found * expected).sum(axis=0))
    return np.allclose(found * signs, expected, atol=tolerance, rtol=0)


def slow_map(piles, lam, standardized):
    """The slides' eigenproblem as it is written: all eigenvalues, and the axes with |u| = 1."""
    blocks = []
    for column, seen in zip(piles.codes.T, piles.recorded.T, strict=True):
        block = (column[:, None] == np.unique(column[seen])).astype(float)
        if seen.any():
            block[seen] -= block[seen].mean(axis=0)
            blocks.append(block)
    x = np.hstack(blocks)
    p = sum(b @ np.linalg.pinv(b, 1e-9) / (b.shape[1] if standardized else 1) for b in blocks)
    ridge = (1 - lam) * x.T @ x + lam * np.eye(x.shape[1])
    values, u = np.linalg.eig(np.linalg.pinv(ridge, 1e-9) @ x.T @ p @ x)
    order = np.argsort(-values.real)
    return values.real[order], x @ u.real[:, order]


@pytest.mark.parametrize(
    ("options", "eigenvalues"),
    [
        (MapOptions(0, axes=9), [10, 8.907, 7.281, 4.870, 2.458, 1.708, 0.776]),
        (MapOptions(0.5, axes=4), [18.402, 16.370, 13.510, 8.689]),
        (MapOptions(0.95, axes=4), [81.740, 66.063, 57.932, 29.433]),
        (MapOptions(1, axes=4), [140.693, 100.749, 88.149, 39.934]),
        (MapOptions(0, standardized=True, axes=4), [2.200, 1.956, 1.581, 1.000]),
    ],
)
def test_beer_eigenvalues(beer, options, eigenvalues):
    assert map_cards(beer, options).eigenvalues == pytest.approx(eigenvalues, abs=6e-4)


def test_beer_with_gaps():
    found = map_cards(beer_with_gaps(), MapOptions(axes=4))
    assert found.eigenvalues == pytest.approx([9.950, 8.841, 7.162, 4.894], abs=6e-4)
    assert np.flatnonzero(found.hollow).tolist() == [1, 6]
    plain = found.unit_axes * np.sqrt(8 * found.eigenvalues / 10)
    assert found.coordinates[6] == pytest.approx(plain[6] * 10 / 8)


def test_slide_15(beer):
    axes = [
        [1.324, -0.011, -0.179, 0.859, 1.013, -2.777, 1.215, -1.444],
        [-0.823, 0.837, 0.719, -0.126, -0.191, -1.772, -0.937, 2.294],
    ]
    found = map_cards(beer, MapOptions(0.95, scale="loadings"))
    assert same_up_to_sign(found.coordinates, np.transpose(axes), 6e-4)


def test_the_slides_three_properties(beer):
    curves = lambda_curves(beer)
    at = np.isin(curves.lambdas, [0, 0.5, 0.95, 1])
    assert curves.total_variance[at] == pytest.approx([11.301, 11.735, 14.825, 15.848], abs=6e-4)
    between = [113.011, 117.175, 138.242, 140.693]
    assert curves.between_variance[at] == pytest.approx(between, abs=6e-4)
    assert (np.diff(curves.total_variance) > 0).all()
    assert (np.diff(curves.discrimination) < 0).all()


@pytest.mark.parametrize("name", REFERENCE_NAMES)
def test_against_factominer(name):
    piles, results = reference(name)
    found, mca = map_cards(piles, MapOptions(axes=piles.n)), results["mca"]
    assert found.eigenvalues / piles.m == pytest.approx(mca["eigenvalues"], abs=1e-7)
    assert found.shares * 100 == pytest.approx(mca["percent"], abs=1e-6)
    assert same_up_to_sign(found.coordinates[:, :5], mca["row_coordinates"], 1e-7)
    assert np.allclose(found.discrimination[:, :5], mca["eta2"], atol=1e-7)


@given(small_piles(), st.sampled_from([0, 0.3, 0.99, 1]), st.booleans())
def test_eigenvalues_match_the_slow_way(piles, lam, standardized):
    assume(piles.pile_counts.max() > 1)
    found = map_cards(piles, MapOptions(lam, standardized, axes=3))
    values, _ = slow_map(piles, lam, standardized)
    assert found.eigenvalues == pytest.approx(values[: len(found.eigenvalues)], abs=1e-6)
    assert found.shares == pytest.approx(found.eigenvalues / values.sum(), abs=1e-6)


@pytest.mark.parametrize(("cards", "participants"), [(150, 25), (400, 14)])
@pytest.mark.parametrize("lam", [0, 0.9])
def test_the_iterative_solver_matches_the_slow_way(cards, participants, lam):
    piles = simulate(cards, participants, unrecorded=40).piles
    values, z = slow_map(piles, lam, False)
    found = map_cards(piles, MapOptions(lam, axes=3))
    assert found.eigenvalues == pytest.approx(values[:3])
    assert same_up_to_sign(found.unit_axes, z[:, :3] / np.linalg.norm(z[:, :3], axis=0), 1e-6)


def test_a_repeated_eigenvalue_is_found_each_time():
    codes = simulate(240, 12).piles.codes + 40 * (np.arange(240) % 5)[:, None]
    found = map_cards(Piles.from_codes(codes), MapOptions(axes=4))
    assert found.eigenvalues == pytest.approx([12] * 4)


def test_identical_sorts_of_a_large_deck_have_only_their_own_axes():
    piles = Piles.from_codes(np.tile(np.arange(300)[:, None] % 2, 5))
    assert map_cards(piles, MapOptions(axes=3)).eigenvalues == pytest.approx([5])


def test_no_axis_flips_along_the_slider():
    piles = simulate(60, 15).piles
    previous = map_cards(piles)
    for lam in np.linspace(0, 1, 101):
        found = map_cards(piles, MapOptions(lam))
        assert ((found.coordinates * previous.coordinates).sum(axis=0) > 0).all()
        previous = found


@pytest.mark.parametrize("lam", [0, 0.5, 1])
@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_studies_give_numbers_or_a_reason(name, lam):
    piles = Piles.from_codes(DEGENERATE[name])
    if piles.pile_counts.max(initial=0) < 2:
        with pytest.raises(NotEnoughData):
            map_cards(piles, MapOptions(lam))
    else:
        found = map_cards(piles, MapOptions(lam))
        assert np.isfinite(found.coordinates).all()
        assert found.drawn.tolist() == piles.recorded.any(axis=1).tolist()
        assert np.isfinite(lambda_curves(piles).discrimination).all()


@pytest.mark.parametrize("lam", [0.001, 0.5, 1])
@pytest.mark.parametrize("identical", [True, False])
def test_tied_or_nearly_tied_axes_are_all_found_above_zero(lam, identical):
    parts = [simulate(70, 8, seed=1 if identical else part).piles.codes for part in range(4)]
    piles = Piles.from_codes(np.vstack([codes + 40 * part for part, codes in enumerate(parts)]))
    values, _ = slow_map(piles, lam, False)
    assert map_cards(piles, MapOptions(lam, axes=4)).eigenvalues == pytest.approx(values[:4])
