import numpy as np
import pytest
from scipy.optimize import approx_fprime, isotonic_regression
from scipy.spatial.distance import pdist, squareform

from engine.analysis.maps.mds import Stress, mds, shepard, stress_by_dimensions
from engine.analysis.pairs import count_pairs
from engine.model.errors import NotEnoughData
from engine.model.piles import Piles
from tests.support.studies import DEGENERATE, agreeing_piles, random_piles, reference

MONO_MDS = {"perfume": (0.1423, 0.0770), "choc": (0.0771, 0.0567), "aroma": (0.0998, 0.0598)}


@pytest.mark.parametrize("name", MONO_MDS)
def test_stress_is_as_low_as_vegans(name):
    piles, _ = reference(name)
    assert all(mds(piles, k).stress < most + 0.002 for k, most in enumerate(MONO_MDS[name], 2))


def test_the_stress_given_is_that_of_the_coordinates():
    piles = random_piles(15, 4, unrecorded=0.3)
    found, counts = mds(piles), count_pairs(piles)
    weights = squareform(counts.recorded, checks=False)
    known = weights > 0
    similarity = squareform(counts.similarity, checks=False)[known]
    distances, weights = pdist(found.coordinates)[known], weights[known]
    order = np.lexsort([distances, -similarity])
    misses = distances[order] - isotonic_regression(distances[order], weights=weights[order]).x
    assert not known.all()
    assert found.stress**2 == pytest.approx(weights[order] @ misses**2 / (weights @ distances**2))
    assert np.cov(found.coordinates.T)[0, 1] == pytest.approx(0, abs=1e-9)
    assert (np.diff(shepard(piles, found)["fitted"]) > -1e-9).all()


def test_the_gradient_is_that_of_the_stress():
    fit, points = (
        Stress(random_piles(9, 6, unrecorded=0.2)),
        np.random.default_rng(0).normal(size=18),
    )
    slopes = approx_fprime(points, lambda x: fit.squared(x)[0], 1e-7)
    assert fit.squared(points)[1] == pytest.approx(slopes, abs=1e-5)


def test_only_sorts_that_agree_beat_their_shuffle():
    real, noise = (
        stress_by_dimensions(p).iloc[1]
        for p in (agreeing_piles(30, 20, piles=3), random_piles(30, 20))
    )
    assert real["stress"] < real["shuffled"] / 2
    assert noise["stress"] == pytest.approx(noise["shuffled"], abs=0.03)


def test_a_degenerate_map_says_so(beer):
    assert "degenerate" in mds(beer).notes((0, 1))[1]
    assert len(mds(random_piles(20, 10)).notes((0, 1))) == 1


@pytest.mark.parametrize("name", DEGENERATE)
def test_a_degenerate_study_is_mapped_or_refused(name):
    try:
        assert np.isfinite(mds(Piles.from_codes(DEGENERATE[name])).coordinates).all()
    except NotEnoughData as error:
        assert str(error).endswith(".")
