from dataclasses import replace

import pytest

from app.main import main
from engine.examples.studies import simulated_faces
from engine.model.history import Change
from engine.model.piles import Piles
from engine.model.sharing import Shared, for_sharing, singled_out
from engine.model.study import Card, Participant, Pile, Sitting, Sort, Study
from engine.store.study_file import StudyFile


def sitting(label, condition="", **more):
    piles = Pile(("a", "torn"), label), Pile(("b",), "young faces")
    return Sitting(Sort(piles, {"c": "Oru dropped it"}, True), condition, **more)


PEOPLE = (
    Participant("Young", (sitting("call 555 0100"),), {"site": "north", "sex": "f"}),
    Participant(
        "Quill", (sitting("x", "with Ivo"), sitting("y", "alone")), {"site": "north", "sex": "m"}
    ),
    Participant(
        "Marsh", (sitting("z", attributes={"desk": "Nkem's"}),), {"site": "south", "sex": "f"}
    ),
    Participant("Pike", (sitting("z"),), {"site": "south", "sex": "m"}),
    Participant("Withdrew", (sitting("secret"),), left_out="was unwell"),
    Participant("Waiting"),
)
CARDS = (
    Card("a", {"model": "Tamsin"}, photo=b"snapshot"),
    Card("b"),
    Card("c"),
    Card("torn", left_out="x"),
)
STUDY = Study(
    "Zoe's cards", CARDS, PEOPLE, {"x": {"y": "Oru"}}, "Ask Oru", (("secret", "x"), ("y", "x"))
)


def shared_file(folder, *options):
    StudyFile.create(source := folder / "a.pilewise", STUDY, [Change.now("Zoe", "Edit")])
    assert (
        main(["convert", str(source), str(folder / "b.pilewise"), "--to", "sharing", *options]) == 0
    )
    return folder / "b.pilewise"


def test_by_default_it_holds_the_analysed_piles_and_nothing_else(tmp_path):
    path = shared_file(tmp_path)
    secrets = (
        "young quill marsh withdrew waiting call north tamsin snapshot zoe oru ivo nkem secret torn"
    )
    keys = [item.key for item in (STUDY, *CARDS, *PEOPLE, *STUDY.rows)]
    stored = path.read_bytes().lower()
    assert [text for text in (*secrets.split(), *keys) if text.encode() in stored] == []
    copy = Piles.of(StudyFile.open(path).study)
    assert copy.participants == ("P1", "P2 (1)", "P2 (2)", "P3", "P4")
    assert (copy.codes.tolist(), copy.labels[0]) == (Piles.of(STUDY).codes.tolist(), ("", ""))


def test_what_is_ticked_goes_in_unchanged(tmp_path, capsys):
    wishes = "--labels --photos --attribute Site --attribute model --attribute condition"
    copy = StudyFile.open(shared_file(tmp_path, *wishes.split())).study
    assert Piles.of(copy).labels[0] == ("call 555 0100", "young faces")
    assert (copy.cards[0], copy.participants[0].attributes) == (CARDS[0], {"site": "north"})
    assert (copy.rows[1].id, copy.merged_labels) == ("P2 (with Ivo)", (("y", "x"),))
    assert "single out 2 participants (in this study, Young, Quill)" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("names", "alone"),
    [((), 0), (("site",), 0), (("sex",), 0), (("site", "sex"), 4), (("desk",), 1)],
)
def test_attributes_single_people_out_together(names, alone):
    assert len(singled_out(STUDY, Shared(of_people=names))) == alone


def test_an_unknown_attribute_is_refused(tmp_path, capsys):
    StudyFile.create(source := tmp_path / "a.pilewise", STUDY)
    arguments = [str(source), str(tmp_path / "b.pilewise"), "--attribute", "age"]
    assert main(["convert", *arguments, "--to", "sharing"]) == main(["convert", *arguments]) == 2
    assert "no attribute “age”" in capsys.readouterr().err
    assert for_sharing(replace(STUDY, title="x")).title == ""


def test_the_name_of_an_attribute_that_is_not_shared_stays_behind():
    named = replace(simulated_faces(), naming="hair")
    assert for_sharing(named).naming == ""
    assert for_sharing(named, Shared(of_cards=("hair",))).naming == "hair"
