"""A short run of the generator. `python -m tests.support.ordinary` makes a long one."""

from collections import Counter

import pytest

from tests.support.ordinary.files import verdict, write_sample


def test_simulated_files_are_never_misread_and_seldom_asked_about(tmp_path):
    verdicts = {seed: verdict(write_sample(seed, tmp_path))[0] for seed in range(800)}
    assert [seed for seed, name in verdicts.items() if name in ("wrong", "refuses")] == []
    assert Counter(verdicts.values())["asks"] < 0.05 * len(verdicts)


def test_a_small_lead_is_a_question(tmp_path):
    """In this file, the reading that scores a little higher is the wrong one."""
    assert verdict(write_sample(466, tmp_path))[0] == "asks"


@pytest.mark.parametrize("seed", [770978, 770997, 7000033, 7004852, 91002496])
def test_files_whose_cells_give_little_away(tmp_path, seed):
    assert verdict(write_sample(seed, tmp_path))[0] in ("right", "asks")
