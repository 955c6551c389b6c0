import pytest

from engine.model import edits
from engine.model.merging.merge import merge
from engine.model.study import Pile, Sort
from tests.support.laptops import DECK, Lab, run_lab


@pytest.mark.parametrize("first_seed", range(0, 200, 50))
def test_two_laptops_never_double_mix_up_or_lose_a_person(qapp, first_seed):
    for seed in range(first_seed, first_seed + 50):
        run_lab(seed)


def test_an_entry_that_an_undone_merge_has_forgotten_comes_back(qapp):
    ours, theirs = Lab(0).laptops
    ours.take_in("Merge", merge(ours.study, theirs.study))
    sort = Sort((Pile(tuple(DECK)),), finished=True)
    ours.apply("Enter", edits.change_sort(ours.study, "P01", sort=sort))
    theirs.take_in("Merge", merge(theirs.study, ours.study))
    ours.undo()
    ours.undo()
    for one, other in ((ours, theirs), (theirs, ours)):
        assert merge(one.study, other.study).study.rows[0].sort == sort


@pytest.mark.parametrize("seed", [700212, 700900, 702324, 703500, 714832, 723326])
def test_an_erasure_takes_nobody_else_who_has_had_that_place(qapp, seed):
    run_lab(seed)
