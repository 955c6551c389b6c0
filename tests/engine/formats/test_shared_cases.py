"""The cases that come with their right reading, where they are at hand."""

import pytest

from engine.formats.choices import Ambiguous, ImportOptions
from engine.formats.importing import read_table
from engine.model.errors import PilewiseError
from tests.support.studies import shared
from tests.support.tables import answered, partitions, read

ANSWERS = {"trial-log": "9=pile"}


def test_each_case_reads_as_the_clean_table_beside_it():
    folder = shared("cases/README.md").parent
    for clean in folder.glob("*.expected.csv"):
        name = clean.name.removesuffix(".expected.csv")
        (path,) = (p for p in folder.iterdir() if p.stem == name)
        options = ImportOptions()
        if name in ANSWERS:
            with pytest.raises(Ambiguous) as doubt:
                read_table(path)
            options = ImportOptions(**answered(doubt, ANSWERS[name]))
        study, wanted = read_table(path, options).study, read_table(clean).study
        assert (set(study.card), list(study.row)) == (set(wanted.card), list(wanted.row)), name
        assert partitions(study) == partitions(wanted), name


def test_the_cases_without_one():
    study = read_table(shared("cases/two-conditions.csv")).study
    assert (len(study.participants), len(study.rows)) == (4, 8)
    with pytest.raises(PilewiseError, match="count of how often"):
        read_table(shared("cases/category-counts.csv"))


def test_a_real_card_may_be_called_contact_us():
    text = shared("data/ia-summit.csv").read_text("utf-8").replace("card-1,", "Contact us,", 1)
    assert [card.id for card in read(text).study.cards][:2] == ["Contact us", "card-2"]
