"""Whether the participants agree more than people who deal their cards at random."""

import numpy as np

from engine.analysis.centred import Indicators
from engine.analysis.eigen import many_leading_eigenvectors
from engine.analysis.resampling import Shuffler
from engine.analysis.verdict import Strength, Verdict
from engine.model.piles import Piles, remembered
from engine.model.progress import Progress, no_progress
from engine.model.settings import DEFAULT_SEED

SHUFFLES = 199
CLEAR, WEAK = 0.01, 0.05  # the highest p for each verdict
# A study this many standard deviations above the first few shuffles needs no more of them.
FIRST_SHUFFLES, BEYOND_DOUBT = 10, 12
TOO_PLAIN = "These sorts are too few, or too plain, to tell from random ones."


@remembered
def against_chance(piles: Piles, *, progress: Progress = no_progress) -> Verdict:
    """A permutation test: each participant's recorded cards are dealt again into the same piles.

    Other verdicts rest on this one. It takes no seed, so that they cannot disagree.
    """
    if piles.people < 2:
        return Verdict("unknown", "It takes the sorts of two people to tell whether they agree.")
    random, shuffler = np.random.default_rng(DEFAULT_SEED), Shuffler(piles)
    observed, shuffled, matched = _structure(piles), [], 0
    for done in range(1, SHUFFLES + 1):
        shuffled.append(_structure(shuffler.piles(random)))
        matched += shuffled[-1] >= observed * (1 - 1e-5)
        if (p := (matched + 1) / (SHUFFLES + 1)) > WEAK:
            if max(shuffled) <= observed * (1 + 1e-5):  # chance did as well, but could do no better
                return Verdict("unknown", TOO_PLAIN)
            return Verdict("none", "These sorts agree no more than random ones might.")
        if done == FIRST_SHUFFLES and observed - np.mean(shuffled) > BEYOND_DOUBT * np.std(
            shuffled
        ):
            break
        progress(done / SHUFFLES)
    if p > CLEAR:
        return Verdict("weak", "These sorts agree only a little more than random ones might.")
    return Verdict("clear", "These sorts agree more than random ones would.")


def strength_of(p: float) -> Strength:
    return "clear" if p <= CLEAR else "weak" if p <= WEAK else "none"


def doubts_about(piles: Piles, picture: str, *, progress: Progress = no_progress) -> list[str]:
    """A warning for a map or a tree, which looks like structure whatever the sorts."""
    chance = against_chance(piles, progress=progress)
    doubtful = piles.people > 1 and not chance.is_clear
    return [f"{chance.text} The {picture} may show only noise."] if doubtful else []


def _structure(piles: Piles) -> float:
    """The sum of squares of the leading eigenvalues, with piles weighted between MCA and none."""
    x, random = Indicators(piles, np.float32), np.random.default_rng(DEFAULT_SEED)
    weights = (x.sizes**-0.5).astype(np.float32)[:, None]
    start = random.standard_normal((1, 2, piles.n), np.float32)
    values, _ = many_leading_eigenvectors(
        lambda z: x.to_cards(weights * x.to_piles(z[0].T)).T[None], start, 10, random
    )
    return float((values[0, :3] ** 2).sum())
