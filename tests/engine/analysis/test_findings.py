import json

import numpy as np
import pytest

from app.main import main
from engine.analysis.closest import closest_pairs
from engine.analysis.findings import TOPICS, finding, findings
from engine.analysis.groups.every_attribute import compare_by_each
from engine.analysis.pairs import count_pairs
from engine.analysis.strategies.groups import StrategyOptions
from engine.examples.simulation import simulate
from engine.examples.studies import simulated_faces, simulated_library
from engine.model.piles import Piles
from engine.model.settings import with_options
from engine.model.values import FROM_THE_SORTS
from tests.support import sorters
from tests.support.people import described
from tests.support.studies import DEGENERATE, agreeing_piles, shared
from tests.support.verdicts import shuffled


def evidence(study):
    return {each.topic: each.evidence for each in findings(study, Piles.of(study))}


def with_noise(piles, seed, count=8, **more):
    random = np.random.default_rng(seed)
    people = {f"q{k}": random.permutation(piles.m) % 2 for k in range(count)}
    cards = {f"c{k}": random.permutation(piles.n) % 2 for k in range(4)}
    return described(
        described(piles.to_study(), "participants", **people, **more), "cards", **cards
    )


def test_the_examples_show_what_was_planted_and_nothing_else():
    found = evidence(study := simulated_faces())
    assert {found[t] for t in ("agreement", "clusters", "strategies", "attributes", "groups")} == {
        "clear"
    }
    text = finding(study, Piles.of(study), "groups").text
    assert "differ by training" in text and "no evidence that they differ by age" in text
    found = evidence(simulated_library())
    assert (found["groups"], found["clusters"], found["attributes"]) == (
        "clear",
        "clear",
        "unknown",
    )


def test_shuffled_sorts_with_many_attributes_seldom_earn_a_clear_finding():
    studies = (with_noise(shuffled(agreeing_piles(14, 20, s), s), s) for s in range(30))
    assert sum("clear" in evidence(study).values() for study in studies) <= 1


def test_among_many_attributes_the_real_one_is_clear_and_the_lucky_one_is_not():
    codes, groups = sorters.by_tree(40, (12, 12), 1)
    study = with_noise(piles := Piles.from_codes(codes), 1, 25, site=groups)
    found = compare_by_each(study, Piles.of(study))
    assert found.verdict.is_clear and found.tested[0].by == "site"
    assert found.adjusted[0] == pytest.approx(26 * found.p[0])
    told = []
    for seed in range(20):
        study = with_noise(piles := agreeing_piles(20, 24, seed), seed, 20)
        found = compare_by_each(study, piles)
        told.append((found.tested[0].differs, found.verdict.evidence != "none"))
    alone, together = np.sum(told, axis=0)
    assert alone >= 6 and together <= 2


def test_groups_that_were_asked_for_are_no_finding():
    study = with_options(agreeing_piles(30, 20).to_study(), StrategyOptions(3))
    assert evidence(study)["strategies"] == "none"


@pytest.mark.parametrize("name", DEGENERATE)
def test_every_question_gets_a_sentence(name):
    piles = Piles.from_codes(DEGENERATE[name])
    found = findings(piles.to_study(), piles)
    assert [each.topic for each in found] == list(TOPICS)
    assert all(
        each.text.endswith(".") and each.strength and "nan" not in each.text for each in found
    )


def test_the_closest_pair_of_a_deck_that_takes_several_blocks():
    piles = simulate(300, 12).piles
    together = np.triu(count_pairs(piles).together, 1)
    first, second = np.unravel_index(together.argmax(), together.shape)
    text = closest_pairs(piles).text
    assert text.startswith(f"“{piles.cards[first]}” and “{piles.cards[second]}”")
    assert (
        f"{(together == together.max()).sum() - 1} other" in text
        or (together == together.max()).sum() == 1
    )
    assert f" {(together > 6).sum():,} were together more often" in text


def test_the_command(capsys):
    assert main(["findings", str(shared("reference/perfume.csv")), "--json"]) == 0
    found = {each["topic"]: each for each in json.loads(capsys.readouterr().out)["findings"]}
    assert set(found["data"]) == {"topic", "evidence", "text"}
    assert (found["agreement"]["evidence"], found["groups"]["evidence"]) == ("clear", "unknown")


def test_groups_that_were_made_from_the_sorts_are_no_finding():
    made = simulate(60, 24)
    name = f"strategy{FROM_THE_SORTS}"
    study = described(made.piles.to_study(), "participants", **{name: made.strategy})
    assert finding(study, Piles.of(study), "groups").evidence == "unknown"
