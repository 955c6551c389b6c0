"""Simulated people who sort cards by their traits."""

from dataclasses import dataclass

import numpy as np

from engine.model.piles import UNRECORDED, Array, Piles

TRAITS_PER_STRATEGY = 3
SHARED_TRAITS = 2
OWN_TRAITS = ((2, 3, 4), (6, 5, 7))  # of each strategy, the main one first
UNCERTAINTY = 0.7


@dataclass(frozen=True, eq=False)
class Simulation:
    piles: Piles
    traits: Array  # cards by traits: those that everyone sees, then each strategy's own
    strategy: Array  # per participant


def simulate(
    cards: int, participants: int, *, strategies: int = 2, unrecorded: int = 0, seed: int = 1
) -> Simulation:
    """Each person starts 4 to 38 piles, as in the paper, and adds each card to the nearest."""
    random = np.random.default_rng(seed)
    traits = random.normal(size=(cards, SHARED_TRAITS + TRAITS_PER_STRATEGY * strategies))
    strategy = random.permutation(participants) % strategies
    codes = np.empty((cards, participants), int)
    for person, own in enumerate(strategy):
        first = SHARED_TRAITS + TRAITS_PER_STRATEGY * own
        watched = traits[:, np.r_[:SHARED_TRAITS, first : first + TRAITS_PER_STRATEGY]]
        impression = random.normal(watched * random.gamma(12, 1 / 12, watched.shape[1]), 0.45)
        count = min(max(2, cards // 2), round(4 * (38 / 4) ** random.random()))
        tops = impression[random.permutation(cards)[:count]]
        codes[:, person] = ((tops**2).sum(axis=1) - 2 * impression @ tops.T).argmin(axis=1)
    codes.flat[random.permutation(codes.size)[:unrecorded]] = UNRECORDED
    piles = Piles.from_codes(codes, _numbered("", cards), _numbered("P", participants))
    return Simulation(piles, traits, strategy)


def sort_by_features(
    cards: int, participants: int, *, unrecorded: int, seed: int = 1
) -> Simulation:
    """People sort by the side on which a trait falls. About a third have the second strategy."""
    random = np.random.default_rng(seed)
    shape = cards, SHARED_TRAITS + 2 * TRAITS_PER_STRATEGY
    traits = random.choice([-1, 1], shape) * random.uniform(0.5, 2.4, shape)
    strategy = (random.permutation(participants) < round(0.36 * participants)).astype(int)
    codes = np.empty((cards, participants), int)
    for person, own in enumerate(strategy):
        main, *lesser = OWN_TRAITS[own]
        seen = random.normal(traits, UNCERTAINTY) > 0
        piles = seen[:, [*range(SHARED_TRAITS), main]] @ (1, 2, 4)
        divided = random.random(8) < 0.8 * random.random() ** 2  # some people go into more detail
        codes[:, person] = piles + 8 * divided[piles] * seen[:, random.choice(lesser)]
    codes.flat[random.permutation(codes.size)[:unrecorded]] = UNRECORDED
    found = Piles.from_codes(codes, _numbered("", cards), _numbered("P", participants))
    return Simulation(found, traits, strategy)


def _numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number:0{len(str(count))}}" for number in range(1, count + 1)]
