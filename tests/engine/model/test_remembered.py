from dataclasses import replace

import numpy as np
import pytest

from engine.analysis.maps.mca import map_cards
from engine.analysis.pairs import count_pairs
from engine.analysis.rough.choice import Group, Max, Min, Picked, RulesOptions
from engine.analysis.strategies.groups import find_strategies
from engine.model.piles import RESULTS_KEPT, remembered
from engine.model.settings import options_of, with_options
from engine.model.study import Study


def test_a_few_results_are_kept_however_the_question_is_put(beer):
    asked = []

    @remembered
    def analysis(piles, size=1, *, progress=None):
        asked.append(size)
        return np.zeros(size)

    assert analysis(beer) is analysis(beer, 1) is analysis(beer, size=1, progress=print)
    sizes = list(range(1, RESULTS_KEPT + 2))
    for size in [*sizes, *sizes[::-1]]:
        analysis(beer, size)
    assert asked == [*sizes, 1]


def test_results_are_read_only(beer):
    grouping, counts = find_strategies(beer).grouping, count_pairs(beer)
    for values in (
        map_cards(beer).coordinates,
        grouping.groups,
        counts.together,
        counts.similarity,
    ):
        with pytest.raises(ValueError, match="read-only"):
            values[0] = 0


def test_a_chosen_split_is_kept_with_its_kind():
    options = RulesOptions(Group(2), Picked(("a",), ("b", "c")))
    assert options_of(with_options(Study(), options), RulesOptions) == options
    assert Max() != Min()


@pytest.mark.parametrize(
    "stored", [["strategy", "x"], ["strategy"], ["other"], "max", [], None, [[]]]
)
def test_a_stored_split_that_makes_no_sense_gives_way(stored):
    study = replace(Study(), settings={"rules": {"second": stored}})
    assert options_of(study, RulesOptions).second == Min()
