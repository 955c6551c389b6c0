import numpy as np
import pytest

from engine.analysis.chance import against_chance
from engine.analysis.maps.chosen import chosen_map
from engine.analysis.maps.ellipses import HOW_TO_READ, confidence_ellipses
from engine.analysis.maps.mca import MapOptions
from engine.analysis.maps.methods import method_of
from engine.examples.simulation import simulate
from engine.model.errors import NotEnoughData
from engine.model.piles import Piles
from tests.support.ellipse_checks import METHODS, coverage, separated_share
from tests.support.studies import DEGENERATE, random_piles

every_method = pytest.mark.parametrize("options", METHODS.values(), ids=list(METHODS))


@pytest.mark.parametrize("options", [*list(METHODS.values())[:3], MapOptions(1, standardized=True)])
@pytest.mark.parametrize(("cards", "participants", "gaps"), [(9, 12, 0), (150, 7, 30)])
def test_a_resampled_map_is_the_map_of_the_resample(options, cards, participants, gaps):
    piles, random = simulate(cards, participants, unrecorded=gaps).piles, np.random.default_rng(0)
    times = random.multinomial(piles.m, np.ones(piles.m) / piles.m, 3)
    batches = (
        method_of(options)
        .resampler(options)(piles, options, [0, 1], random)
        .maps(times, chosen_map(piles, options).unit_axes)
    )
    for found, repeats in zip(np.vstack([maps for maps, _ in batches]), times, strict=True):
        resample = piles.subset(columns=np.repeat(np.arange(piles.m), repeats))
        exact = chosen_map(resample, options).coordinates
        left, _, right = np.linalg.svd(found.T @ exact)
        assert np.linalg.norm(found @ left @ right - exact) < 0.02 * np.linalg.norm(exact)


@pytest.mark.parametrize(
    ("method", "cards", "participants", "unrecorded"),
    [
        ("MCA", 30, 25, 0.3),
        ("MCA", 12, 30, 0),
        ("λ = 0.9", 12, 30, 0),
        ("DISTATIS", 30, 25, 0.3),
        ("MDS", 30, 25, 0),
    ],
)
def test_coverage_is_near_95_percent(method, cards, participants, unrecorded):
    held = coverage(cards, participants, METHODS[method], (21, 22), unrecorded, resamples=40)
    assert held > 0.9


@every_method
@pytest.mark.parametrize(("cards", "participants"), [(4, 20), (8, 100), (16, 30), (120, 10)])
def test_noise_separates_no_cards(options, cards, participants):
    for seed in range(3):
        piles = random_piles(cards, participants, seed, unrecorded=0.1 * seed)
        found = confidence_ellipses(piles, options, resamples=20)
        assert separated_share(found) == 0
        assert "reaches the centre" in found.notes()[0]


@every_method
def test_real_structure_separates_cards(options):
    found = confidence_ellipses(simulate(20, 100).piles, options, resamples=40)
    assert separated_share(found) > 0.4
    assert found.notes() == [HOW_TO_READ]


def test_the_chance_test_keeps_its_level_where_gaps_come_in_blocks():
    def noise(seed):
        codes = random_piles(12, 14, seed).codes.copy()
        codes[:4, :7] = codes[-4:, 7:] = -1
        return Piles.from_codes(codes)

    assert sum(against_chance(noise(seed)).is_clear for seed in range(40)) <= 2


def test_outlines_follow_flipped_and_rescaled_axes(beer):
    found = confidence_ellipses(beer, resamples=30)
    points = found.centres * [-2, 3]
    assert found.outlines(points)[:, :-1].mean(axis=1) == pytest.approx(points)


def test_the_seed_fixes_the_result(beer):
    first, other, again = (confidence_ellipses(beer, seed=seed).shapes for seed in (1, 2, 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_rarely_recorded_card_gets_no_ellipse(beer):
    codes = beer.codes.copy()
    codes[0, 2:] = -1
    found = confidence_ellipses(Piles.from_codes(codes, beer.cards), resamples=50)
    assert np.isnan(found.outlines()[0]).all()
    assert np.isfinite(found.outlines()[1:]).all()
    assert "Affligen" in found.notes()[-1]


@every_method
@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_studies_give_numbers_or_a_reason(name, options):
    piles = Piles.from_codes(np.tile(DEGENERATE[name], 5))
    try:
        found = confidence_ellipses(piles, options, resamples=10)
    except NotEnoughData:
        assert piles.n < 3 or piles.pile_counts.max(initial=0) < 2
    else:
        assert np.isfinite(found.outlines()[found.drawn]).all()
