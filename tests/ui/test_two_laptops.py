import pytest

from tests.support.laptops import run_lab


@pytest.mark.parametrize("first_seed", range(0, 200, 50))
def test_two_laptops_never_double_mix_up_or_lose_a_person(qapp, first_seed):
    for seed in range(first_seed, first_seed + 50):
        run_lab(seed)
