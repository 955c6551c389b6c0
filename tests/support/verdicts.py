"""Every verdict that claims a finding, with simulated sorts in which it is true.

The tests and the benchmark count how often each is given to those sorts, and to the same shuffled.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.analysis.chance import against_chance
from engine.analysis.closest import closest_pairs
from engine.analysis.clusters.consensus_piles import consensus_piles
from engine.analysis.findings import findings
from engine.analysis.maps.ellipses import confidence_ellipses
from engine.analysis.maps.suggest_lambda import suggest_lambda
from engine.analysis.resampling import Shuffler
from engine.analysis.rough.deck import smaller_deck
from engine.analysis.scope import has_sub_decks, scope_of
from engine.analysis.strategies.groups import find_strategies
from engine.analysis.vectors.pile_count import follows_pile_count
from engine.model.piles import Piles
from tests.support import sorters
from tests.support.ellipse_checks import separated_share
from tests.support.studies import agreeing_piles, with_loners


def shuffled(piles, seed=0):
    return Shuffler(piles).piles(np.random.default_rng([seed, 2]))


def dealt_again(piles, seed=0):
    """For claims about which cards a sort has: its gaps are shuffled too."""
    return Piles.from_codes(np.random.default_rng([seed, 3]).permuted(piles.codes, axis=0))


def by_lot(piles, seed=0):
    """For claims about the two halves of the people."""
    return piles.subset(columns=np.random.default_rng([seed, 4]).permutation(piles.m))


def halves(piles):
    return np.arange(piles.m) >= piles.m // 2


def sorted_again(codes, times, seed, slips=0.1):
    """Everyone repeats their own sort, with its quirks, and slips a little each time."""
    random, persons = np.random.default_rng([seed, 5]), np.repeat(np.arange(codes.shape[1]), times)
    sorts = [sorters.slip(codes[:, person], slips, random) for person in persons]
    return Piles.from_codes(np.column_stack(sorts), persons=persons)


def small(seed):
    return agreeing_piles(12, 12, seed)


def two_groups(seed, cards=40, sizes=(10, 10)):
    return Piles.from_codes(sorters.by_tree(cards, sizes, seed)[0])


def two_small_groups(seed):
    return two_groups(seed, 14, (7, 7))


def a_few_telling_cards(seed):
    """The two halves of the people differ in where they put 4 of 100 cards."""
    codes = agreeing_piles(100, 30, seed, slips=0.05).codes.copy()
    codes[:4, 15:] = codes[4, 15:]
    return Piles.from_codes(codes)


def lumpers_and_splitters(seed):
    codes, groups = sorters.by_tree(40, (10, 10), seed, pile_ranges=[(3, 6), (8, 20)])
    return Piles.from_codes(codes[:, np.argsort(groups)])


def sub_decks(seed, shared=10):
    """Half of the people lack the first cards, and the others the last."""
    codes, own = agreeing_piles(30, 20, seed).codes.copy(), (30 - shared) // 2
    codes[:own, :10] = codes[-own:, 10:] = -1
    return Piles.from_codes(codes)


def has_distinct_groups(piles):
    return find_strategies(piles).verdict.is_clear


def may_have_groups(piles):
    return find_strategies(piles).verdict.evidence in ("clear", "weak")


def beats_random_decks(piles):
    return smaller_deck(piles, halves(piles), 4).verdict.is_clear


@dataclass(frozen=True)
class Claim:
    is_made: Callable
    true: Callable  # from a seed
    spoiled: Callable = shuffled
    least_found: float = 0.75


CLAIMS = {
    "agree more than random ones": Claim(lambda p: against_chance(p).is_clear, small),
    "agree more, or a little more": Claim(lambda p: against_chance(p).evidence != "none", small),
    "a stable pile": Claim(lambda p: consensus_piles(p).verdict.is_clear, small),
    "a stable or doubtful pile": Claim(
        lambda p: consensus_piles(p).verdict.evidence != "none", small
    ),
    "two ellipses apart": Claim(
        lambda p: separated_share(confidence_ellipses(p, resamples=100)) > 0, small
    ),
    "distinct groups": Claim(has_distinct_groups, two_groups),
    "distinct groups, three sorts each": Claim(
        has_distinct_groups, lambda seed: sorted_again(two_groups(seed).codes, 3, seed)
    ),
    "distinct or possibly two groups, 14 by 14": Claim(
        may_have_groups, two_small_groups, least_found=0.4
    ),
    "a better λ": Claim(lambda p: suggest_lambda(p).verdict.is_clear, with_loners, least_found=0.3),
    "these cards beat random ones": Claim(beats_random_decks, a_few_telling_cards, least_found=0.3),
    "the same, against a split by lot": Claim(beats_random_decks, a_few_telling_cards, by_lot, 0.3),
    "a split follows the piles": Claim(
        lambda p: follows_pile_count(p, halves(p)).verdict.evidence in ("clear", "weak"),
        lumpers_and_splitters,
        by_lot,
    ),
    "any clear finding": Claim(
        lambda p: any(each.evidence == "clear" for each in findings(p.to_study(), p)), small
    ),
    "the closest pair": Claim(lambda p: closest_pairs(p).is_clear, small),
    "separate decks": Claim(
        lambda p: len(scope_of(p).decks) > 1, lambda seed: sub_decks(seed, 0), dealt_again
    ),
    "sub-decks bend the map": Claim(has_sub_decks, sub_decks, dealt_again),
}


def rates(claim, seeds):
    """How often it is made of spoiled sorts, and of true ones."""
    studies = [(claim.spoiled(claim.true(seed), seed), claim.true(seed)) for seed in seeds]
    return np.mean([[claim.is_made(piles) for piles in both] for both in studies], axis=0)
