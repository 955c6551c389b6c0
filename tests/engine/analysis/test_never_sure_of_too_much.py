"""Studies whose gaps, size or origin allow less than their figures suggest."""

from dataclasses import replace

import numpy as np
import pytest

from engine.analysis.clusters.categories import categories
from engine.analysis.clusters.consensus_piles import SEEN_BY_FEW, consensus_piles
from engine.analysis.clusters.structure import appraise
from engine.analysis.findings import finding
from engine.analysis.groups.comparison import GroupOptions, compare
from engine.analysis.groups.every_attribute import compare_as_chosen
from engine.analysis.maps.ellipses import confidence_ellipses
from engine.analysis.maps.mca import MapOptions
from engine.analysis.pairs import count_pairs, who_joined
from engine.analysis.people.reliability import reliability
from engine.analysis.rough.checked import FAIR, FOUND_HERE, check_chosen
from engine.analysis.rough.choice import ByAttribute
from engine.analysis.scope import scope_of
from engine.analysis.strategies.groups import find_strategies
from engine.analysis.vectors.ranking import rank_vectors
from engine.analysis.vectors.splits import attribute_splits
from engine.model import edits
from engine.model.piles import Piles
from engine.model.settings import with_options
from engine.model.values import FROM_THE_SORTS


def noisy(cards, people, piles=3, noise=0.15, seed=0, ideal=None):
    random = np.random.default_rng(seed)
    ideal = np.arange(cards) % piles if ideal is None else ideal
    moved = random.random((cards, people)) < noise
    return np.where(moved, random.integers(piles, size=(cards, people)), ideal[:, None])


def study_of(codes, roster="participants", **attributes):
    study = Piles.from_codes(codes).to_study()
    for name, texts in attributes.items():
        ids = (item.id for item in edits.members(study, roster))
        study = edits.with_attribute(study, roster, name, dict(zip(ids, texts, strict=True)))
    return study, scope_of(Piles.of(study)).piles


def test_reliability_allows_for_cards_that_few_sorted():
    def piles(seed):
        codes = noisy(30, 60, noise=0.3, seed=seed)
        codes[:10, 2:] = -1
        return Piles.from_codes(codes)

    similar = [count_pairs(piles(seed)).similarity[np.triu_indices(30, 1)] for seed in range(20)]
    truth = np.corrcoef(similar)[np.triu_indices(20, 1)].mean()
    assert np.mean([reliability(piles(n)).at(60)[0] for n in range(3)]) == pytest.approx(
        truth, abs=0.05
    )


def test_a_pile_that_two_people_saw_is_not_stable():
    codes = noisy(20, 30, 4, 0.1)
    codes[:3], codes[:3, :2] = -1, 9
    found = consensus_piles(Piles.from_codes(codes))
    assert [found.word(pile) for pile in range(5)] == [SEEN_BY_FEW, *["stable"] * 4]


def test_the_best_pair_counts_only_those_who_recorded_it():
    for seed in range(8):
        codes = noisy(10, 16, noise=0.1, seed=seed)
        codes[0, :6] = -1
        ranking = rank_vectors(piles := Piles.from_codes(codes))
        top = ranking.table_with_pairs(slice(1)).iloc[0]
        together, apart, _ = map(len, who_joined(piles, top["card"], top["with"]))
        assert f"{together} put them together and {apart} apart" in ranking.sentence(piles)


def test_the_luckiest_of_six_attributes_is_no_difference_until_the_user_asks_for_it():
    random = np.random.default_rng(0)
    lots = {f"a{k}": random.permutation(["yes", "no"] * 12).tolist() for k in range(6)}
    study, piles = study_of(noisy(16, 24, 4, 0.3), **lots)
    found, _ = compare_as_chosen(study, piles)
    assert (found.differs, found.p < 0.05) == (False, True)
    found, caution = compare_as_chosen(with_options(study, GroupOptions(found.by)), piles)
    assert (found.differs, "one attribute alone" in caution) == (True, True)


def test_small_groups_are_named_among_several_attributes():
    given = {"hand": ["left"] * 3 + ["right"] * 21, "sex": ["f", "m"] * 12}
    study, piles = study_of(noisy(16, 24, 4, 0.3), **given)
    assert "by hand the groups are so small" in finding(study, piles, "groups").text


def test_fewer_cards_are_no_reason_to_say_fewer_piles():
    codes = noisy(24, 20, 6, 0.1, ideal=np.arange(24) // 4)
    codes[:12, :10] = -1
    study, piles = study_of(codes, site=["north"] * 10 + ["south"] * 10)
    assert compare(study, piles, GroupOptions()).pile_verdict().evidence == "unknown"


@pytest.mark.parametrize("codes", [noisy(4, 3, 2, 0), np.zeros((10, 8), int)])
def test_sorts_that_chance_could_not_better_cannot_tell(codes):
    assert finding(*study_of(codes), "agreement").evidence == "unknown"


def test_a_perfect_fit_of_six_cards_is_not_called_no_evidence():
    study, piles = study_of(noisy(6, 30, 2, 0), "cards", colour=["red", "blue"] * 3)
    assert finding(study, piles, "attributes").evidence == "unknown"


def test_the_finding_on_the_data_names_the_cards_that_nobody_sorted():
    codes = noisy(20, 12)
    codes[:2] = -1
    assert "nobody recorded them: 1, 2." in finding(*study_of(codes), "data").text


@pytest.mark.parametrize(("suffix", "caution"), [("", FAIR), (FROM_THE_SORTS, FOUND_HERE)])
def test_a_saved_group_is_no_fair_split(suffix, caution):
    study, piles = study_of(noisy(14, 16, noise=1), **{f"kind{suffix}": "ab" * 8})
    (split,) = attribute_splits(study)
    assert check_chosen(study, piles, ByAttribute(split.name)).caution == caution


def test_rules_reads_an_attribute_as_groups_does():
    study, _ = study_of(noisy(16, 12), sex=["F", "f", "M", "M", "F", "n/a"] * 2)
    (split,) = attribute_splits(study)
    assert (len(split.zeros), len(split.ones)) == (6, 4)


def test_one_person_is_one_user_of_a_category():
    labels = [["aa", "bb", "cc"]] * 4 + [["aa", "bb", "mine"]] * 2
    piles = Piles.from_codes(noisy(9, 6, noise=0), labels=labels)
    table = categories(replace(piles, persons=np.arange(6) // 2, memory={})).category_table()
    mine = table.set_index("category").loc["mine"]
    assert (mine["used by"], np.isnan(mine["% agreement"])) == (1, True)


def test_an_atypical_sort_is_among_the_rest():
    groups = noisy(30, 10, noise=0.05), noisy(30, 10, noise=0.05, ideal=np.arange(30) // 10)
    found = find_strategies(Piles.from_codes(np.column_stack([*groups, np.zeros(30, int)])))
    assert len(found.splits()[0].zeros) == 10


def test_ellipses_of_very_sparse_sorts_stay_finite():
    sorts = "--00- ----- --0-0 --20- ---01 ---0- --2-- --000 ---0- 012-- 00-0- ---01 -0--- -1-0-"
    sorts += " -0-0- -00-0 00--- 00---"
    codes = np.array([["-012".index(cell) - 1 for cell in sort] for sort in sorts.split()]).T
    found = confidence_ellipses(Piles.from_codes(codes), MapOptions(method="distatis"))
    assert np.abs(found.shapes).max() < 100


def test_a_pile_that_few_peoples_piles_fit_is_named():
    piles = Piles.from_codes(noisy(20, 20, 4, 0.1))
    groups = [4 if card < 4 else card % 4 for card in range(20)]
    found = appraise(piles, tuple(groups), ("a", "b", "c", "d", "mixed"))
    assert found.caution == "Few people's piles fit “mixed”."
    assert not appraise(piles, tuple(card % 4 for card in range(20)), tuple("abcd")).caution


def test_one_stable_pile_among_noise_is_only_some_evidence():
    codes = noisy(24, 30, 6, 1)
    codes[:5] = 9
    found = finding(*study_of(codes), "clusters")
    assert (found.evidence, "would give" in found.text) == ("weak", True)
