"""Whether the participants agree more than people who deal their cards at random."""

from dataclasses import replace

import numpy as np

from engine.analysis.centred import Indicators
from engine.analysis.eigen import many_leading_eigenvectors
from engine.analysis.resampling import Shuffler
from engine.model.piles import Piles, remembered
from engine.model.progress import Progress, no_progress
from engine.model.settings import DEFAULT_SEED

SHUFFLES = 199  # of which one may match the study: a test at the 1% level
# A study this many standard deviations above the first few shuffles needs no more of them.
FIRST_SHUFFLES, BEYOND_DOUBT = 10, 12


@remembered
def beats_chance(
    piles: Piles, seed: int = DEFAULT_SEED, *, progress: Progress = no_progress
) -> bool:
    """A permutation test: each participant's recorded cards are dealt again into the same piles."""
    random = np.random.default_rng(seed)
    observed, shuffled = _structure(piles, seed), []
    shuffler = Shuffler(piles)
    for done in range(1, SHUFFLES + 1):
        codes = shuffler.codes(random)
        shuffled.append(_structure(replace(piles, codes=codes, memory={}), seed))
        if np.count_nonzero(np.array(shuffled) >= observed * (1 - 1e-5)) > 1:
            return False
        if done == FIRST_SHUFFLES and observed > np.mean(shuffled) + BEYOND_DOUBT * np.std(
            shuffled
        ):
            break
        progress(done / SHUFFLES)
    return True


def _structure(piles: Piles, seed: int) -> float:
    """The sum of squares of the leading eigenvalues, with piles weighted between MCA and none."""
    x, random = Indicators(piles, np.float32), np.random.default_rng(seed)
    weights = (x.sizes**-0.5).astype(np.float32)[:, None]
    start = random.standard_normal((1, 2, piles.n), np.float32)
    values, _ = many_leading_eigenvectors(
        lambda z: x.to_cards(weights * x.to_piles(z[0].T)).T[None], start, 10, random
    )
    return float((values[0, :3] ** 2).sum())
