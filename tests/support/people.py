"""Studies whose truth about the people is known, made from real or simulated sorts."""

from dataclasses import replace

import numpy as np

from engine.analysis.groups.comparison import compare_by
from engine.model import edits
from engine.model.piles import Piles
from tests.support import sorters


def moved(codes, who, share, random):
    """For those people, the same share of the cards changes places."""
    rows = random.permutation(len(codes))[: max(2, round(share * len(codes)))]
    result = codes.copy()
    result[np.ix_(rows, who)] = codes[np.ix_(np.roll(rows, 1), who)]
    return result


def shuffled(codes, random):
    return random.permuted(codes, axis=0)


def compared(codes, groups, persons=None):
    return compare_by(Piles.from_codes(codes, persons=persons), "group", tuple(map(str, groups)))


def _halves(codes):
    return np.arange(codes.shape[1]) * 2 // codes.shape[1]


def _by_piles(codes, count):
    order = np.argsort(Piles.from_codes(codes).pile_counts, kind="stable")
    return np.argsort(order) * count // codes.shape[1]


def _one_side_has_gaps(codes, random):
    return np.where(_halves(codes), sorters.with_gaps(codes, 0.4, random.integers(2**30)), codes)


def _paired(codes, groups=None):
    """Two people's sorts stand for one person's two, so the conditions do not differ."""
    groups = _halves(codes) if groups is None else groups
    persons = np.empty(len(groups), int)
    for group in (0, 1):
        persons[groups == group] = np.arange((groups == group).sum())
    return compared(codes, groups, persons)


def _twice_each(codes, random):
    again = np.column_stack([sorters.slip(sort, 0.1, random) for sort in codes.T])
    m = codes.shape[1]
    return compared(np.hstack([codes, again]), np.tile(_halves(codes), 2), np.tile(range(m), 2))


# Each takes the sorts of one population, in a random order.
NO_DIFFERENCE = {
    "by lot": lambda c, r: compared(c, _halves(c)),
    "by pile count": lambda c, r: compared(c, _by_piles(c, 2)),
    "uneven, one to three": lambda c, r: compared(c, np.arange(c.shape[1]) % 4 == 0),
    "gaps on one side": lambda c, r: compared(_one_side_has_gaps(c, r), _halves(c)),
    "several groups": lambda c, r: compared(c, np.arange(c.shape[1]) % 4),
    "several, by pile count": lambda c, r: compared(c, _by_piles(c, 3)),
    "numeric": lambda c, r: compared(c, r.integers(18, 70, c.shape[1])),
    "numeric, by pile count": lambda c, r: compared(c, _by_piles(c, c.shape[1])),
    "two sorts each": _twice_each,
    "paired": lambda c, r: _paired(c),
    "paired, by pile count": lambda c, r: _paired(c, _by_piles(c, 2)),
    "paired, gaps on one side": lambda c, r: _paired(_one_side_has_gaps(c, r)),
}
A_FIFTH_MOVED = {
    "two groups": lambda c, r: compared(moved(c, _halves(c) == 1, 0.2, r), _halves(c)),
    "paired": lambda c, r: _paired(moved(c, _halves(c) == 1, 0.2, r)),
    "one of three groups": lambda c, r: compared(
        moved(c, np.arange(c.shape[1]) % 3 == 0, 0.2, r), np.arange(c.shape[1]) % 3
    ),
    "numeric": lambda c, r: compared(moved(c, _halves(c) == 1, 0.2, r), range(c.shape[1])),
}


def sorted_on_an_attribute(cards, people, random, slips=0.15):
    """Everyone subdivides “used”. “alike” goes with it on 80% of the cards, and nobody uses it."""
    used = np.arange(cards) % 2
    alike = np.where(random.permutation(cards) < 0.2 * cards, 1 - used, used)
    sorts = [used + 2 * random.integers(random.integers(1, 4), size=cards) for _ in range(people)]
    codes = np.column_stack([sorters.slip(sort, slips, random) for sort in sorts])
    return described(Piles.from_codes(codes).to_study(), "cards", used=used, alike=alike)


def described(study, roster, **columns):
    items = enumerate(edits.members(study, roster))
    values = {item.id: {name: str(own[k]) for name, own in columns.items()} for k, item in items}
    return edits.set_attributes(study, roster, values)


def with_conditions(first, second):
    """The same people, under the conditions A and B."""
    a, b = (Piles.from_codes(codes).to_study() for codes in (first, second))
    people = (
        replace(
            p,
            sittings=(replace(p.sittings[0], condition="A"), replace(q.sittings[0], condition="B")),
        )
        for p, q in zip(a.participants, b.participants, strict=True)
    )
    return replace(a, participants=tuple(people))


def with_odd_sorts(codes, random):
    """Four more at the end: one at random, a lumper, a splitter, and a copy of the first."""
    n = len(codes)
    lumper, splitter = (np.arange(n) < 2) * 1, np.maximum(1, np.arange(n))
    odd = (random.permutation(each) for each in (codes[:, -1], lumper, splitter))
    return np.column_stack([codes, *odd, codes[:, 0]])


def two_strategies():
    """Those from the north sort by colour, and the others by shape."""
    random, cards = np.random.default_rng(0), np.arange(36)
    traits = {"colour": cards % 3, "shape": cards // 3 % 3, "size": cards // 18}
    sorts = [sorters.slip(traits["colour" if j < 9 else "shape"], 0.15, random) for j in range(16)]
    study = described(Piles.from_codes(np.column_stack(sorts)).to_study(), "cards", **traits)
    site = ["north"] * 9 + ["south"] * 7
    return described(study, "participants", site=site, age=20 + np.arange(16) * 7 % 16)
