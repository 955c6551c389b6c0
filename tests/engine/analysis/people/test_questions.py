from itertools import combinations, permutations

import numpy as np
import pytest

from engine.analysis.people import explanation, strays
from engine.analysis.people.culture import cultural_consensus, self_agreement
from engine.analysis.people.explanation import explain
from engine.analysis.people.following import Feature, Following, following
from engine.analysis.people.reliability import reliability
from engine.analysis.people.screening import screen
from engine.analysis.verdict import Verdict
from engine.examples.studies import simulated_faces
from engine.model import values
from engine.model.errors import NotEnoughData
from engine.model.piles import Piles
from tests.support import people, sorters
from tests.support.studies import DEGENERATE, agreeing_piles, random_piles


def joined_less_rate(codes):
    pairs = np.array([(codes[i], codes[j]) for i, j in combinations(range(len(codes)), 2)])
    y = np.where((pairs >= 0).all(axis=1), pairs[:, 0] == pairs[:, 1], np.nan)
    return y - np.nanmean(y, axis=0)


def flags_of(codes, **attributes):
    piles = Piles.from_codes(codes)
    return screen(people.described(piles.to_study(), "participants", **attributes), piles).flags


@pytest.mark.parametrize("gaps", [0, 0.2])
def test_reliability_is_its_formula(gaps):
    codes = sorters.with_gaps(agreeing_piles(15, 14, slips=0.4).codes, gaps, 1)
    y = joined_less_rate(codes)
    r, s, q = (~np.isnan(y)).sum(axis=1), np.nansum(y, axis=1), np.nansum(y * y, axis=1)
    rho = ((s * s - q).sum() / (r * (r - 1)).sum()) / (q.sum() / r.sum())
    draws = np.random.default_rng(0).binomial(40, r.mean() / 14, 200_000)
    expected = rho / (rho + (1 - rho) * np.mean(1 / draws[draws > 0]))
    assert reliability(Piles.from_codes(codes)).at(40)[0] == pytest.approx(expected, abs=1e-3)


def test_reliability_predicts_the_correlation_of_two_studies():
    codes = agreeing_piles(30, 615, slips=0.6).codes
    studies = joined_less_rate(codes[:, 15:]).reshape(-1, 20, 30).mean(axis=2)
    observed = np.corrcoef(studies.T)[np.triu_indices(20, 1)].mean()
    found = reliability(Piles.from_codes(codes[:, :15]))
    assert found.at(30)[1] < observed < found.at(30)[2]
    needed, most, fewest = found.needed(0.9)
    assert found.at(needed - 1)[0] < 0.9 <= found.at(needed)[0]
    assert (
        f"about {needed - 15} more people ({fewest - 15} to {most - 15})" in found.verdict(0.9).text
    )


def test_the_same_sort_twice_is_no_more_reliable_than_once():
    once = agreeing_piles(20, 10, slips=0.4)
    twice = Piles.from_codes(np.tile(once.codes, 2), persons=np.tile(range(10), 2))
    assert reliability(twice).at(25) == pytest.approx(reliability(once).at(25))


def test_shuffled_sorts_earn_no_answer():
    for seed in range(15):
        piles = random_piles(24, 15, seed)
        study = people.described(
            piles.to_study(), "cards", a=np.arange(24) % 2, b=np.arange(24) % 3
        )
        assert reliability(piles).verdict(0.7).evidence in ("unknown", "none")
        assert cultural_consensus(piles).verdict.evidence == "none"
        assert {verdict.evidence for verdict in explain(study, piles).verdicts} == {"none"}
    agreeing = agreeing_piles(24, 15)
    assert reliability(agreeing).verdict(0.7).is_clear
    assert cultural_consensus(agreeing).verdict.is_clear


def test_the_faces_groups_are_told_by_the_features_planted():
    study = simulated_faces()
    said = [
        verdict.text.split(", and also") for verdict in explain(study, Piles.of(study)).verdicts
    ]
    names = values.of_cards(study, Piles.of(study))
    clear = [[text.partition("Possibly")[0] for text in part] for part in said]
    own, shared = ([{n for n in names if f" {n} (" in part[k]} for part in clear] for k in (0, 1))
    assert {"eyes"} <= own[0] <= {"eyes", "eye spacing", "brows"}
    assert {"expression"} <= own[1] <= {"mouth", "expression", "nose"}
    assert shared == [{"face", "hair"}] * 2


def test_the_score_is_that_of_a_regression():
    piles, random = random_piles(40, 3, unrecorded=0.1), np.random.default_rng(1)
    a, b = random.integers(2, size=40), random.integers(3, size=40)
    found = following(piles, {"a": tuple(map(str, a)), "b": tuple(map(str, b))})
    for column, codes in enumerate(piles.codes.T):
        seen = codes >= 0
        others, both = np.eye(3)[b[seen]], np.c_[np.eye(3)[b[seen]], np.eye(4)[codes[seen]]]
        before, after = (
            np.sum((a[seen] - x @ np.linalg.lstsq(x, a[seen])[0]) ** 2) for x in (others, both)
        )
        chance = 3 / (seen.sum() - 3)
        assert found.score[column, 0] == pytest.approx((1 - after / before - chance) / (1 - chance))


def test_never_mixing_two_kinds_scores_one_however_many_piles():
    piles = Piles.from_codes(np.arange(356)[:, None] % 38)
    found = following(piles, {"sex": ("f", "m") * 178})
    assert (found.score[0, 0], found.p[0, 0]) == pytest.approx((1, 0.001))


def test_an_attribute_that_only_goes_with_the_used_one_is_not_named():
    study = people.sorted_on_an_attribute(30, 200, np.random.default_rng(0))
    found = explain(study, Piles.of(study))
    used, unused = (found.following.p <= 0.05).mean(axis=0)
    assert used > 0.95
    assert unused < 0.08
    assert "alike" not in found.verdicts[0].text


def test_twin_attributes_are_not_told_apart_and_names_are_skipped():
    kind = np.arange(24) % 4
    given = {"a": kind, "b": kind + 10, "half": kind % 2, "name": [f"n{k}" for k in range(24)]}
    found = following(agreeing_piles(24, 6), {k: tuple(map(str, v)) for k, v in given.items()})
    assert [feature.name for feature in found.features] == ["a or b", "half"]
    assert np.isnan(found.by_attribute(list(given), found.p)[0]).tolist() == [1, 1, 0, 1]
    assert "cannot be told apart" in found.notes[0]
    assert "“name”" in found.notes[1]


def test_mantels_variance_is_that_of_all_permutations():
    values = np.random.default_rng(0).random((7, 7)).astype(np.float32)
    pairs = ~np.eye(7, dtype=bool)
    similarity = (values + values.T - 2 * values[pairs].mean()) * pairs
    codes = np.array([0, 0, 0, 1, 1, 2, 3])
    sums = [similarity[np.equal.outer(own, own)].sum() for own in permutations(codes)]
    assert strays._deviations_above_chance(similarity, codes) == pytest.approx(
        sums[0] / np.std(sums), 1e-3
    )


def test_odd_sorts_are_flagged_with_their_reasons():
    random, caught = np.random.default_rng(0), 0
    for seed in range(10):
        codes = agreeing_piles(40, 15, seed, slips=0.3).codes[random.permutation(40)]
        first, *sincere, stray, lumper, splitter, copy = flags_of(
            people.with_odd_sorts(codes, random)
        )
        caught += stray == ["no evidence of agreeing with the others"]
        assert not any(sincere)
        assert (lumper[0], splitter[0]) == ("38 of 40 cards in one pile", "38 of 40 cards alone")
        assert (first, copy) == (["the same piles as P19"], ["the same piles as P1"])
    assert caught >= 8


def test_a_small_deck_flags_nobody_for_disagreeing():
    codes = people.with_odd_sorts(agreeing_piles(12, 15, slips=0.4).codes, np.random.default_rng(0))
    assert not any("agreeing" in reason for own in flags_of(codes) for reason in own)


def test_the_decks_order_and_a_short_time_are_flagged_only_where_they_stand_out():
    by_kind = agreeing_piles(40, 12, slips=0.02).codes[np.argsort(np.arange(40) % 4)]
    assert not any("order" in reason for own in flags_of(by_kind) for reason in own)
    codes = agreeing_piles(40, 12, slips=0.3).codes[np.random.default_rng(0).permutation(40)]
    codes[:, 0], codes[:, 1] = np.arange(40) // 10, np.arange(40) % 5
    flags = flags_of(codes, **{"Time taken": ["12:30"] * 11 + ["0:50"]})
    assert [own[:1] for own in flags[:2]] == [["piles that follow the order of the deck"]] * 2
    assert flags[2:] == [[]] * 9 + [["under a quarter of the usual time (Time taken: 0:50)"]]


def test_competence_and_the_ratio_match_plain_principal_axes():
    codes = np.hstack([agreeing_piles(40, 5, k, slips=0.2 * k).codes for k in (1, 2, 3)])
    r = np.corrcoef(joined_less_rate(codes).T)
    for _ in range(200):
        sizes, axes = np.linalg.eigh(r)
        np.fill_diagonal(r, axes[:, -2:] ** 2 @ sizes[-2:])
    found = cultural_consensus(Piles.from_codes(codes))
    assert found.competence == pytest.approx(np.abs(axes[:, -1]) * sizes[-1] ** 0.5, abs=0.01)
    assert found.ratio == pytest.approx(sizes[-1] / sizes[-2], rel=0.1)


def test_people_who_repeat_their_sort_agree_with_themselves():
    codes = agreeing_piles(20, 6, slips=0.5).codes
    study = people.with_conditions(codes, codes)
    table = self_agreement(study, Piles.of(study)).table
    assert table["with themselves"].tolist() == [1] * 6
    assert table["with others"].max() < 0.5


@pytest.mark.parametrize("name", DEGENERATE)
@pytest.mark.parametrize(
    "question", [explain, screen, lambda _, piles: reliability(piles).table(0.9)]
)
def test_a_degenerate_study_is_answered_or_refused(name, question):
    piles = Piles.from_codes(DEGENERATE[name])
    study = people.described(piles.to_study(), "cards", kind=np.arange(piles.n) % 2)
    try:
        assert question(study, piles) is not None
    except NotEnoughData as error:
        assert str(error).endswith(".")


def test_attributes_are_made_from_ids_and_ranges():
    assert values.parts_of_ids(["F_north_07", "M_south_08"])[:2] == [("F", "M"), ("north", "south")]
    assert values.in_ranges(["29", "30", "", "61,5"], [50, 30]) == (
        "under 30", "30 to under 50", "", "50 or more",
    )  # fmt: skip
    assert values.as_numbers(["1,200", "950"]).tolist() == [1200, 950]


def test_no_attribute_is_named_in_sorts_that_agree_only_by_chance(monkeypatch):
    study = people.two_strategies()
    monkeypatch.setattr(explanation, "against_chance", lambda _: Verdict("none", ""))
    assert {verdict.evidence for verdict in explain(study, Piles.of(study)).verdicts} == {"none"}


def test_where_many_agree_exactly_two_alike_are_no_copies():
    plain, other = np.arange(20) // 10, np.arange(20) // 12
    slips = [np.where(np.arange(20) == card, 1 - plain, plain) for card in range(6)]
    for agreeing, flagged in ((1, 2), (5, 0)):
        piles = Piles.from_codes(np.transpose([*[plain] * agreeing, *slips, other, other]))
        flags = screen(piles.to_study(), piles).flags
        assert sum("the same piles" in " ".join(own) for own in flags) == flagged


def test_agreeing_with_oneself_is_no_competence():
    once = np.column_stack([agreeing_piles(40, 8).codes, random_piles(40, 1).codes])
    piles = Piles.from_codes(once[:, [*range(8), *[8] * 6]], persons=[*range(8), *[8] * 6])
    found = cultural_consensus(piles)
    assert found.ratio > 10 and abs(found.competence[8:]).max() < 0.2


def test_the_bar_for_an_attribute_rises_with_their_number():
    piles = agreeing_piles(24, 10)

    def evidence(p, count):
        features = [Feature((f"a{k}",), np.zeros((24, 1))) for k in range(count)]
        ps = np.tile([p, *[1] * (count - 1)], (10, 1))
        use = explanation._Use.of(piles, Following(features, 1 - ps, ps, []), np.ones(10, bool))
        return use.verdict("They", np.zeros(count, bool)).evidence

    assert [evidence(0.02, 1), evidence(0.02, 5), evidence(0.01, 5)] == ["clear", "weak", "clear"]
