import zipfile
from dataclasses import replace

import numpy as np
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.exports import EXPORTS, read_back
from engine.formats.importing import read_table
from engine.formats.layouts import LAYOUTS
from engine.formats.workbook import write_workbook
from engine.model.piles import Piles
from engine.model.progress import Cancelled
from engine.model.study import Card, Participant, Pile, Sitting, Sort, Study
from tests.support.studies import beer_with_gaps, small_piles
from tests.support.tables import partitions, read

AWKWARD = [
    "NA",
    "-1",
    "0",
    "1",
    "01",
    "1.0",
    "1.5",
    "1/2",
    "2",
    "a",
    "A",
    "a (2)",
    " a",
    "'",
    "'a'",
]
AWKWARD += ["=A1", "+1", "-", "@x", "Unsorted", "card", "cards", "pile", "participant", "Total"]
AWKWARD += [
    "age",
    "a@b.org",
    "a,b;c",
    'say "x"',
    "a\nb",
    "a\r",
    "# c",
    "é",
    "e\u0301",
    "<r>x</r>",
    "P1",
]
AWKWARD += [
    "\0",
    "a\x01b",
    "\x1a",
    "\x0b",
    "a\x1fb",
    "\x85",
    "_x0041_",
    "99",
    "A, C",
    "P1 (2)",
    "P1 (3)",
]
TEXTS = st.sampled_from(AWKWARD) | st.text(
    st.characters(categories=("L", "M", "N", "P", "S", "Z", "Cc", "Cf")), min_size=1, max_size=3
)


@st.composite
def awkward_piles(draw):
    piles = draw(small_piles((1, 7), (1, 6)).filter(lambda piles: piles.recorded.any(axis=0).all()))
    cards, people = (
        draw(st.lists(TEXTS, min_size=size, max_size=size, unique=True))
        for size in piles.codes.shape
    )
    labels = [[draw(st.just("") | TEXTS) for _ in theirs] for theirs in piles.labels]
    return Piles.from_codes(piles.codes, cards, people, labels)


def assert_same(back, study):
    assert (list(back.card), list(back.participant)) == (list(study.card), list(study.participant))
    assert partitions(back) == partitions(study)


@pytest.mark.parametrize("key", ["table", "placements"])
@given(piles=awkward_piles(), suffix=st.sampled_from([".csv", ".tsv"]))
def test_tables_read_back_whatever_their_cells(key, piles, suffix, tmp_path_factory):
    path, study = tmp_path_factory.getbasetemp() / f"back{suffix}", piles.to_study()
    EXPORTS[key].write(study, path)
    back = read_back(path)
    assert_same(back, study)
    if key == "placements":
        assert [set(p.sort.piles) for p in back.rows] == [set(p.sort.piles) for p in study.rows]


@given(piles=awkward_piles())
def test_workbooks_read_back_whatever_their_cells(piles, tmp_path_factory):
    write_workbook(study := piles.to_study(), {}, path := tmp_path_factory.getbasetemp() / "b.xlsx")
    assert_same(read_back(path), study)


@pytest.mark.parametrize("key", EXPORTS)
def test_every_export_reads_back_and_survives_cancelling(key, tmp_path):
    export, study = EXPORTS[key], beer_with_gaps().to_study()
    export.write(study, path := tmp_path / f"a{export.suffixes[0]}")
    assert partitions(read_back(path)) == partitions(study)
    before = path.read_bytes()

    def cancel(fraction):
        if fraction > 0.7 or path.suffix == ".pilewise":
            raise Cancelled

    with pytest.raises(Cancelled):
        export.write(study, path, progress=cancel)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


@pytest.mark.parametrize("key", ["grid", "placements", "piles"])
def test_every_layout_reads_what_it_writes(key, beer):
    reading = read(list(LAYOUTS[key].write(beer)))
    assert (reading.layout, partitions(reading.study)) == (key, partitions(beer.to_study()))


def test_the_clean_table_names_what_it_leaves_out(tmp_path):
    sort = Sort((Pile(("=a",), "+x"), Pile(("b",), "+x"), Pile(("c",))), finished=True)
    people = (Participant("P1", (Sitting(sort),)), Participant("P2", (Sitting(Sort(sort.piles)),)))
    study = Study("", tuple(map(Card, ("=a", "b", "c", "d"))), people)
    notes = EXPORTS["table"].write(study, path := tmp_path / "a.csv")
    assert path.read_text("utf-8") == "\ufeffcard,P1\n'=a,'+x\nb,'+x (2)\nc,3\nd,\n"
    assert notes == ["Left out: 1 unfinished sort (P2)."]


def test_a_workbook_holds_attributes_and_results_as_text(beer, tmp_path):
    study = beer.to_study()
    cards = (replace(study.cards[0], attributes={"note": "=1+1"}), *study.cards[1:])
    results = {
        "Map: axes": pandas.DataFrame({"card": beer.cards, "id": 2**60 + 1, "x": np.nan}),
        "Huge": pandas.DataFrame(np.zeros((2001, 1000))),
    }
    (note,) = write_workbook(replace(study, cards=cards), results, path := tmp_path / "a.xlsx")
    assert "Huge" in note
    assert read_table(path).study.cards == cards
    sheet = pandas.read_excel(path, "Map  axes", engine="calamine", dtype=str)
    assert sheet["id"][0] == str(2**60 + 1)
    with zipfile.ZipFile(path) as package:
        assert not any(b"<f>" in package.read(part) for part in package.namelist())
