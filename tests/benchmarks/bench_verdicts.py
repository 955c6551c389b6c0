"""Verdicts: how often each is given when it is false, and when it is true"""

import numpy as np

from tests.support import sorters
from tests.support.verdicts import CLAIMS, has_distinct_groups, may_have_groups, rates, sorted_again

STUDIES = 100
KINDS = (
    sorters.by_prototype,
    sorters.by_feature,
    sorters.by_tree,
    sorters.by_level,
    sorters.by_taste,
)
SIZES = ((12, 8), (12, 14), (16, 25), (40, 14), (40, 25))


def report(seed):
    seeds = range(STUDIES * seed, STUDIES * (seed + 1))
    print(f"Over {STUDIES} simulated studies each:\n")
    print("| verdict | shuffled | true |\n| --- | --- | --- |")
    for name, claim in CLAIMS.items():
        print("| {} | {:.0%} | {:.0%} |".format(name, *rates(claim, seeds)), flush=True)
    print("\nOne group, called distinct groups (and distinct or possibly two):\n")
    print("| cards by people | one sort each | two | three | two true groups, one sort each |")
    print("| --- " * 5 + "|")
    for cards, people in SIZES:
        cases = [
            *(([people], times) for times in (1, 2, 3)),
            ([people // 2, people - people // 2], 1),
        ]
        cells = [_group_rates(cards, sizes, times, seeds) for sizes, times in cases]
        print(f"| {cards} by {people} | {' | '.join(cells)} |", flush=True)


def _group_rates(cards, sizes, times, seeds):
    made = (KINDS[seed % len(KINDS)](cards, sizes, seed)[0] for seed in seeds)
    studies = (sorted_again(codes, times, seed) for codes, seed in zip(made, seeds, strict=True))
    found = [(has_distinct_groups(piles), may_have_groups(piles)) for piles in studies]
    return "{:.0%} ({:.0%})".format(*np.mean(found, axis=0))
