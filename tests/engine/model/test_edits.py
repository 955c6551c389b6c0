import numpy as np
import pytest
from hypothesis import given

from engine.analysis.maps.mca import MapOptions
from engine.model import edits
from engine.model.errors import PilewiseError, TooLarge
from engine.model.pasting import pasted_attributes
from engine.model.piles import Piles
from engine.model.settings import options_of
from engine.model.study import Card, Participant, Study
from tests.support.studies import small_piles


@given(small_piles())
def test_changing_the_deck_keeps_the_sorts_right(piles):
    study = piles.to_study()
    assert Piles.of(study).same_as(piles)
    renamed = Piles.of(edits.rename(study, "cards", "1", "one"))
    assert renamed.cards[0] == "one"
    assert np.array_equal(renamed.codes, piles.codes)
    rest = piles.subset(np.arange(1, piles.n))
    assert Piles.of(edits.remove(study, "cards", ["1"])).same_as(rest)
    assert Piles.of(edits.leave_out(study, "cards", ["1"], "torn")).same_as(rest)
    assert not Piles.of(edits.add_cards(study, [Card("new")])).recorded[-1].any()


def test_unfinished_and_left_out_sorts_are_not_analysed(beer):
    study = edits.add_participants(beer.to_study(), [Participant("new")])
    study = edits.leave_out(study, "participants", ["Subj1"], "asleep")
    assert Piles.of(study).participants == beer.participants[1:]


def test_ids_stay_distinct_and_limits_hold(beer):
    with pytest.raises(PilewiseError, match="already a card “Killian”"):
        edits.rename(beer.to_study(), "cards", "EKU28", "Killian")
    with pytest.raises(TooLarge):
        Study(cards=tuple(Card(str(number)) for number in range(5001)))


@pytest.mark.parametrize("corner", [None, (1, 0)])
def test_pasted_rows_find_their_ids(corner):
    cells = [["ID", "Kind", "age"], ["3", "c", "30"], [], ["1", "a", "10"], ["9", "x", "0"]]
    values, strangers = pasted_attributes(cells, ["001", "002", "003"], ["kind"], corner)
    assert values == {"003": {"kind": "c", "age": "30"}, "001": {"kind": "a", "age": "10"}}
    assert strangers == ["9"]


def test_other_cells_go_where_they_are_put():
    values, _ = pasted_attributes([["2", "x"], [], ["1", "y"]], ["1", "2", "3"], ["group"], (0, 0))
    assert values == {
        "1": {"group": "2", "attribute 1": "x"},
        "2": {"group": ""},
        "3": {"group": "1", "attribute 1": "y"},
    }
    with pytest.raises(PilewiseError, match="3 rows"):
        pasted_attributes([["a"], ["b"], ["c"]], ["1", "2", "3"], ["group"], (1, 0))


def test_a_column_that_only_resembles_the_ids_is_not_taken_for_them():
    cells = [["Order", "age"], ["2", "20"], ["1", "30"]]
    values, _ = pasted_attributes(cells, ["1", "2"], ["order", "age"], (0, 0))
    assert values == {"1": {"order": "2", "age": "20"}, "2": {"order": "1", "age": "30"}}


def test_a_setting_of_the_wrong_type_gives_way_to_the_default():
    study = Study(settings={"map": {"lam": "0.5", "axes": 3, "unheard of": 1}})
    assert options_of(study, MapOptions) == MapOptions(axes=3)
