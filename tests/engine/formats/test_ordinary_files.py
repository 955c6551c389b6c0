"""A short run of the generator. `python -m tests.support.ordinary` makes a long one."""

from collections import Counter

import pytest

from tests.support.ordinary.files import verdict, write_any, write_notes, write_sample


def test_simulated_files_are_never_misread_and_seldom_asked_about(tmp_path):
    verdicts = {seed: verdict(write_any(seed, tmp_path))[0] for seed in range(800)}
    assert [seed for seed, name in verdicts.items() if name not in ("right", "asks")] == []
    assert Counter(verdicts.values())["asks"] < 0.05 * len(verdicts)


def test_simulated_notes_are_never_misread(tmp_path):
    verdicts = Counter(verdict(write_notes(seed, tmp_path))[0] for seed in range(300))
    assert (verdicts["wrong"], verdicts["right"] > 280) == (0, True)


def test_people_may_be_numbered_as_the_cards_are(tmp_path):
    assert verdict(write_notes(313004060, tmp_path))[0] == "right"


@pytest.mark.parametrize("seed", [405003370, 405006970, 405007900])
def test_notes_with_a_title_a_persons_facts_or_a_slash_at_a_break(tmp_path, seed):
    assert verdict(write_any(seed, tmp_path))[0] == "right"


def test_positions_are_no_lists_of_people(tmp_path):
    assert verdict(write_any(403000933, tmp_path))[0] == "right"


def test_a_small_lead_is_a_question(tmp_path):
    """In this file, the reading that scores a little higher is the wrong one."""
    assert verdict(write_sample(466, tmp_path))[0] == "asks"


GIVE_LITTLE_AWAY = {
    "a line that counts the piles": [63001153, 52001836, 52003399, 52003527, 91003378],
    "counts without a 0": [217003003],
    "R's header above numbered rows and a fact": [218000824],
    "lone cards called Login and Address": [221001298],
    "a first column of labels": [207000288, 207000503],
    "a label written once, and cards of two words": [207000601],
    "a lone card below a name": [207001099],
    "numbered columns in a file each": [208005725, 208010670],
    "R's header, a cell short": [208010795, 215002318],
    "a first pile of one card, for everyone": [215002466],
    "first cards that all share": [209000175, 209005025, 210001151, 210007984],
    "counts with no nought": [134004634],
    "small tables of counts": [770647, 771750, 7000373, 7000794, 7001738, 91004873, 11015743],
    "few piles, either way round": [91001817, 7002222, 52004031, 11016483, 11012981],
    "a tab after a digit": [402000892],
    "labels or first cards": [402002074, 312001853, 7003892, 52000313, 11012182, 22016429],
    "two separators in every row": [91004224],
    "labels of two words, and cards between spaces": [11010889, 11012375, 662, 22003640, 22016382],
    "counts of two or three categories": [523, 22003296, 22024143, 22027687, 22027838],
    "a pile named once": [22002082, 22008171],
    "everyone agrees": [545, 302000201],
    "others": [313003326, 770978, 770997, 774451, 22001426, 7000033, 7004852, 91002496],
}


@pytest.mark.parametrize("kind", GIVE_LITTLE_AWAY)
def test_files_whose_cells_give_little_away(tmp_path, kind):
    for seed in GIVE_LITTLE_AWAY[kind]:
        assert verdict(write_sample(seed, tmp_path))[0] in ("right", "asks"), seed


def test_sorts_that_are_all_the_same_do_not_pass_in_silence(tmp_path):
    """Nothing in this file tells two cards in a cell from one card of two words."""
    assert verdict(write_sample(11000022, tmp_path))[0] not in ("wrong", "refuses")


@pytest.mark.parametrize("seed", [771477, 7000974])
def test_cards_that_come_once_in_each_sort_settle_the_layout(tmp_path, seed):
    assert verdict(write_sample(seed, tmp_path))[0] == "right"


def test_the_numbers_of_trials_are_not_taken_for_numbered_cards(tmp_path):
    assert verdict(write_any(700002631, tmp_path))[0] in ("right", "asks")
