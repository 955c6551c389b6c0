"""Simulated studies with planted groups, made in ways that share no assumption.

Each generator gives (codes, group per participant).
"""

import io
import runpy
import tempfile
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy.cluster import hierarchy
from scipy.optimize import linear_sum_assignment

from tests.support.studies import plain_piles, shared


def _planted(sizes, random):
    return random.permutation(np.repeat(np.arange(len(sizes)), sizes))


def slip(codes, share, random):
    """Some cards land on the pile of a card chosen at random."""
    return np.where(random.random(len(codes)) < share, random.choice(codes, len(codes)), codes)


def by_script(cards, sizes, seed, noise=0.4):
    """From make_study.py, where that is at hand."""
    main = runpy.run_path(shared("make_study.py"))["main"]
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()) as printed:
        out = Path(folder) / "study.csv"
        options = ["--cards", cards, "--groups", *sizes, "--noise", noise, "--seed", seed]
        with patch("sys.argv", ["make_study.py", *map(str, [out, *options])]):
            main()
        return plain_piles(out).codes, np.array(printed.getvalue().split(), int) - 1


def by_prototype(cards, sizes, seed, slips=0.2):
    """Each group has an ideal sort, half of it shared. People merge and divide its piles."""
    random = np.random.default_rng(seed)
    groups, count = _planted(sizes, random), max(4, round(cards**0.5))
    common = random.integers(count, size=cards)
    ideals = [slip(common, 0.5, random) for _ in sizes]
    sorts = []
    for group in groups:
        sort = ideals[group].copy()
        for _ in range(random.integers(count // 2)):
            sort[sort == random.choice(sort)] = random.choice(sort)
        for extra in range(random.integers(count // 2)):
            sort[(sort == random.choice(sort)) & (random.random(cards) < 0.5)] = count + extra
        sorts.append(slip(sort, random.uniform(0, 2 * slips), random))
    return np.column_stack(sorts), groups


def by_feature(cards, sizes, seed, slips=0.15):
    """Each group sorts on a feature of its own, and some people cross it with a common one."""
    random = np.random.default_rng(seed)
    groups = _planted(sizes, random)
    common, *own = (random.permutation(cards) % count for count in (2, *(4 for _ in sizes)))
    sorts = [own[group] + 4 * common * (random.random() < 0.4) for group in groups]
    return np.column_stack([slip(sort, slips, random) for sort in sorts]), groups


def by_tree(cards, sizes, seed, noise=0.35, pile_ranges=None):
    """People cluster what they perceive, and stop early or late: splitters and lumpers."""
    random = np.random.default_rng(seed)
    groups = _planted(sizes, random)
    common, *own = random.normal(size=(len(sizes) + 1, cards, 2))
    sorts = []
    for group in groups:
        seen = random.normal(np.hstack([0.7 * common, own[group]]), noise)
        fewest, most = pile_ranges[group] if pile_ranges else (3, min(20, cards // 2))
        count = round(np.exp(random.uniform(np.log(fewest), np.log(most))))
        sorts.append(hierarchy.fcluster(hierarchy.linkage(seen, "ward"), count, "maxclust"))
    return np.column_stack(sorts), groups


def by_level(cards, sizes, seed, slips=0.1):
    """Each group has a taxonomy, which people follow to two, three or four levels."""
    random = np.random.default_rng(seed)
    groups = _planted(sizes, random)
    leaves = [random.permutation(cards) % 16 for _ in sizes]
    sorts = [slip(leaves[group] >> random.integers(3), slips, random) for group in groups]
    return np.column_stack(sorts), groups


def by_taste(cards, sizes, seed, count=5):
    """Each group has traits of its own, and its members weigh them very differently."""
    random = np.random.default_rng(seed)
    groups, traits = _planted(sizes, random), random.normal(size=(len(sizes), cards, count))
    sorts = []
    for group in groups:
        seen = random.normal(traits[group] * random.uniform(0.2, 1.8, count), 0.3)
        tree = hierarchy.linkage(seen, "complete")
        sorts.append(hierarchy.fcluster(tree, random.integers(3, 13), "maxclust"))
    return np.column_stack(sorts), groups


def with_gaps(codes, share, seed):
    """Each person leaves the same share of the deck unrecorded, as in an incomplete design."""
    ranks = np.random.default_rng([seed, 1]).random(codes.shape).argsort(axis=0)
    return np.where(ranks < share * len(codes), -1, codes)


def placed_rightly(found, planted):
    """The share in their planted group, under the best matching. -1 is in no group."""
    table = np.zeros((found.max() + 2, planted.max() + 1))
    np.add.at(table, (found, planted), 1)
    return table[linear_sum_assignment(table[:-1], maximize=True)].sum() / len(found)
