"""Questions about people: error rates on data made from real studies, and times"""

import numpy as np

from engine.analysis.groups.comparison import compare_by, differences
from engine.analysis.people.explanation import explain
from engine.analysis.people.reliability import reliability
from engine.analysis.people.screening import screen
from engine.examples.faces import FEATURES
from engine.examples.simulation import simulate
from engine.formats.importing import read_table
from engine.model.piles import Piles
from tests.benchmarks.harness import Row, best_time, fresh
from tests.support import people, sorters
from tests.support.studies import SHARED

STUDIES = 400
FILES = (
    "reference/spices.csv",
    "reference/perfume.csv",
    "reference/choc.csv",
    "reference/aroma.csv",
    "reference/wines.csv",
    "data/dundun-speech-music.csv",
    "data/ia-summit.csv",
    "data/rcmap-ncats.csv",
    "data/kardsort-example.csv",
    "data/wine-colour-sorting.csv",
)


def real_studies(seed):
    if not SHARED.exists():
        print("The real studies are not at hand, so these are simulated.\n")
        return [kind(30, [100], seed)[0] for kind in (sorters.by_prototype, sorters.by_tree)]
    return [Piles.of(read_table(SHARED / name).study).codes for name in FILES]


def _samples(sources, random, fewest_people, most_people, fewest_cards=0, count=STUDIES):
    large = [c for c in sources if c.shape[1] >= fewest_people and len(c) >= fewest_cards]
    for turn in range(count):
        codes = large[turn % len(large)]
        yield codes[
            :, random.permutation(codes.shape[1])[: min(most_people, codes.shape[1] // 2 * 2)]
        ]


def _row(measure, value, target, met):
    print(f"| {measure} | {value} | {target}{' MISSED' * (not met)} |", flush=True)


def report(seed):
    sources, random = real_studies(seed), np.random.default_rng(seed)
    print(f"Over {STUDIES} samples each:\n\n| measure | result | target |\n| --- | --- | --- |")
    for name, case in people.NO_DIFFERENCE.items():
        rate = np.mean([case(c, random).differs for c in _samples(sources, random, 14, 40)])
        _row(f"false alarms: {name}", f"{rate:.1%}", "6%", rate <= 0.06)
    for name, case in people.A_FIFTH_MOVED.items():
        rate = np.mean([case(c, random).differs for c in _samples(sources, random, 40, 40)])
        _row(f"found, a fifth of the cards moved: {name}", f"{rate:.1%}", "90%", rate >= 0.9)
    for cards in (16, 30, 100):
        studies = (people.sorted_on_an_attribute(cards, 20, random) for _ in range(STUDIES // 4))
        found = [explain(study, Piles.of(study)) for study in studies]
        used, unused = np.mean([each.following.p <= 0.05 for each in found], axis=(0, 1))
        said = np.mean([any("alike" in v.text for v in each.verdicts) for each in found])
        result = f"{unused:.1%} of people, {said:.0%} of studies (the used one: {used:.0%})"
        _row(f"unused attribute named, {cards} cards", result, "7%", max(unused, said) <= 0.07)
    for codes in (each for each in sources if each.shape[1] >= 60):
        samples = [
            reliability(Piles.from_codes(c)).at(60) for c in _samples([codes], random, 0, 15)
        ]
        truth = reliability(Piles.from_codes(codes)).at(60)[0]
        now, low, high = np.transpose(samples)
        error, covered = np.abs(now - truth).mean(), np.mean((low <= truth) & (truth <= high))
        result = f"off by {error:.3f} on average; the band holds {truth:.3f} in {covered:.0%}"
        _row(f"reliability at 60 from 15, {len(codes)} cards", result, "0.02", error <= 0.02)
    flags = []
    for codes in _samples(sources, random, 14, 40, 16, STUDIES // 2):
        piles = Piles.from_codes(people.with_odd_sorts(codes, random))
        found = list(map(bool, screen(piles.to_study(), piles).flags))
        flags.append([*found[-4:], np.mean(found[1:-4])])
    names = ("a random sorter", "a lumper", "a splitter", "a copy", "real sorts")
    for name, rate, least in zip(names, np.mean(flags, axis=0), (0.85, 1, 1, 1, 0), strict=True):
        _row(f"flagged: {name}", f"{rate:.1%}", f"{least:.0%}" if least else "", rate >= least)
    print()


def measure(seed):
    for cards, participants, limit in ((356, 25, 0.5), (1000, 100, 5), (100, 1000, 5)):
        for share in (0, 0.05):
            made = simulate(
                cards, participants, unrecorded=int(share * cards * participants), seed=seed
            )
            traits = {
                name: own > 0 for (name, *_), own in zip(FEATURES, made.traits.T, strict=True)
            }
            study, groups = (
                people.described(made.piles.to_study(), "cards", **traits),
                made.strategy,
            )
            jobs = {
                "compare, with cards and pairs": lambda p, g=groups: differences(
                    compare_by(p, "group", tuple(map(str, g)))
                ),
                "explain, 8 attributes": lambda p, s=study: explain(s, p),
                "enough": lambda p: reliability(p).verdict(0.9),
                "screen": lambda p, s=study: screen(s, p),
            }
            for name, job in jobs.items():
                size = f"{cards} by {participants}, {share:.0%} unrecorded"
                yield Row(name, size, best_time(job, fresh(made.piles)), under_seconds=limit)
