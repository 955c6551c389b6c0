"""FactoMineR's and vegan's results for a simulated study, which r_results.R stored."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import procrustes

from engine.analysis.maps.mca import MapOptions, map_cards
from engine.analysis.maps.mds import mds
from engine.model.piles import Piles

R = json.loads(Path(__file__).with_name("r-results.json").read_text("utf-8"))
PILES = Piles.from_codes(R["codes"])


def test_mca_is_factominers():
    found = map_cards(PILES, MapOptions(axes=4))
    assert found.eigenvalues / PILES.m == pytest.approx(R["eigenvalues"], abs=1e-7)
    assert 100 * found.shares == pytest.approx(R["percent"], abs=1e-6)
    signs = np.sign((found.coordinates * R["coordinates"]).sum(axis=0))
    assert np.allclose(found.coordinates * signs, R["coordinates"], atol=1e-6)
    assert np.allclose(found.discrimination, R["eta2"], atol=1e-6)


def test_mds_is_vegans_best_of_thirty_starts():
    assert [mds(PILES, axes).stress for axes in (2, 3)] == pytest.approx(R["stress"], abs=0.002)
    assert procrustes(mds(PILES).coordinates, R["mds"])[2] < 0.05  # the minimum is flat
