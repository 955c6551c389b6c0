from dataclasses import replace

import numpy as np
import pytest

from engine.analysis.maps.words import arrows
from engine.analysis.pairs import PairOptions
from engine.examples.simulation import simulate
from engine.exports import EXPORTS, read_back
from engine.figures.map_layers import colour_by_value
from engine.figures.pair_heatmap import pair_heatmap
from engine.formats.importing import read_table
from engine.model.merging.merge import merge
from engine.model.piles import Piles
from engine.model.stamping import stamped
from engine.model.word_counts import with_word_counts
from engine.store.study_file import StudyFile
from tests.support.studies import beer_study, shared, with_sentences

COUNTS = [["", "malty", "thin", "Total"], ["Affligen", "4", "", "4"], ["EKU28", "1", "2", "3"]]


def test_an_arrow_is_the_regression_on_the_cards_that_have_a_value():
    random = np.random.default_rng(0)
    points = random.normal(size=(30, 2)) * (3, 1)
    numbers = points @ (1, -2) + random.normal(size=30)
    numbers[:4] = np.nan
    design = np.column_stack([np.ones(26), points[4:]])
    slopes = np.linalg.solve(design.T @ design, design.T @ numbers[4:])
    (arrow,) = arrows(points, {"a": numbers})
    assert arrow.direction == pytest.approx(slopes[1:] / np.linalg.norm(slopes[1:]))
    assert arrow.r_squared == pytest.approx(np.corrcoef(design @ slopes, numbers[4:])[0, 1] ** 2)


@pytest.mark.parametrize("rows", [COUNTS, list(zip(*COUNTS, strict=True))])
def test_counts_are_read_either_way_round_and_without_their_total(rows):
    study, sentence = with_word_counts(beer_study(), rows, True)
    assert [study.card[c].words for c in ("Affligen", "EKU28")] == [
        {"malty": 4},
        {"malty": 1, "thin": 2},
    ]
    assert "There are none for Budweiser" in sentence


def test_ratings_and_ticks_are_no_words():
    random, study = np.random.default_rng(0), beer_study()
    for low, high, are_words in ((1, 10, False), (0, 2, False), (-3, 7, True)):
        rows = [[c, *map(str, random.integers(low, high, 6).clip(0))] for c in study.card]
        assert bool(with_word_counts(study, [["", *"abcdef"], *rows], False)) == are_words


def test_a_side_sheet_is_read_with_the_sorts():
    study = read_table(shared("cases/workbook-with-extra-sheets.xlsx")).study
    assert (study.card["Apple"].words, study.card["Apple"].attributes) == (
        {"crisp": 3, "juicy": 1},
        {},
    )


def test_words_and_names_are_stored_merged_and_exported_by_id(tmp_path):
    ours = beer_study()
    theirs = stamped(ours, with_sentences(with_word_counts(ours, COUNTS, True)[0]), "hand")
    StudyFile.create(path := tmp_path / "a.pilewise", theirs)
    assert StudyFile.open(path).study == theirs == merge(ours, theirs).study
    EXPORTS["workbook"].write(theirs, path := tmp_path / "a.xlsx")
    again = read_back(path)
    assert again.cards == theirs.cards
    assert Piles.of(replace(again, naming="statement")).cards == Piles.of(theirs).cards


def test_a_few_counts_get_an_ordered_ramp():
    tints, legend = colour_by_value(["0", "10", "2", "1,5", "n/a"])
    assert [text for text, _ in legend] == ["0", "1.5", "2", "10", "no value"]
    assert [tints[k] for k in (0, 3, 2, 1, 4)] == [colour for _, colour in legend]


def test_a_large_heatmap_uses_its_whole_ramp_and_blocks_follow_an_attribute():
    piles, kinds = simulate(300, 20).piles, ("b", "a", "") * 100
    picture = pair_heatmap(piles, PairOptions(by="kind"), {"kind": kinds})
    assert picture.scale.high < 0.8 and picture.scale.open_ended
    assert [(block.name, block.stop) for block in picture.blocks] == [
        ("a", 100),
        ("b", 200),
        ("no value", 300),
    ]
    assert {kinds[piles.row[name]] for name in picture.names[:100]} == {"a"}


@pytest.mark.parametrize(
    "habit",
    [
        lambda rows: [["", "counts", ""], *rows],
        lambda rows: [row[::-1] for row in rows],
        lambda rows: [[*row, "fine"] for row in rows],
        lambda rows: list(zip(*([*row, "fine"] for row in rows), strict=True)),
    ],
)
def test_word_counts_are_read_however_their_table_is_laid_out(habit):
    study = beer_study()
    rows = [["beer", "sweet", "dark"], *([c.id, str(n), "2"] for n, c in enumerate(study.cards))]
    found, _ = with_word_counts(study, habit(rows), True)
    assert [card.words for card in found.cards[:2]] == [{"dark": 2}, {"sweet": 1, "dark": 2}]
