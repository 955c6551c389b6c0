"""How far a split only tells people who make many piles from people who make few."""

from dataclasses import dataclass

import numpy as np

from engine.analysis.indicators import together_share
from engine.analysis.verdict import Verdict
from engine.model.piles import Array, Piles, remembered

# Even a cut at the median number of piles reaches only about 0.85.
MOSTLY, PARTLY = 0.6, 0.35
STANDARD_ERRORS = 2.2  # which the larger of the two correlations seldom reaches for a split by lot


@dataclass(frozen=True)
class PileCountLink:
    correlation: float | None  # positive if class 1 divided the cards more finely
    verdict: Verdict


def follows_pile_count(piles: Piles, bits: Array) -> PileCountLink:
    """By the number of piles or by the share of pairs joined, whichever it follows more."""
    sorted_any = piles.pile_counts > 0
    counts, bits = piles.pile_counts[sorted_any], np.asarray(bits, bool)[sorted_any]
    if bits.all() or not bits.any():
        text = "There are no two classes whose numbers of piles could differ."
        return PileCountLink(None, Verdict("unknown", text))
    shares = _shares_joined(piles)[sorted_any]
    by_count, by_share = _correlation(bits, np.log(counts)), -_correlation(bits, shares)
    if counts.min() == counts.max() and np.ptp(shares) < 1e-12:
        text = "Everyone made the same number of piles, so that is no cause."
        return PileCountLink(None, Verdict("none", text))
    correlation, name, values, style = by_count, "piles", counts, ".1f"
    if abs(by_share) > abs(by_count):
        correlation, name, values, style = by_share, "pairs joined", shares, ".0%"
    figures = (
        f"correlation {abs(correlation):.2f}; mean {name} {values[~bits].mean():{style}} "
        f"in class 0 and {values[bits].mean():{style}} in class 1"
    )
    return PileCountLink(correlation, _verdict(abs(correlation), piles.people, figures))


def _verdict(correlation: float, people: int, figures: str) -> Verdict:
    subject = "how finely people divided the cards"
    if correlation < PARTLY:
        return Verdict("none", f"This split has little to do with {subject} ({figures}).")
    if correlation * (people - 1) ** 0.5 < STANDARD_ERRORS:
        return Verdict(
            "unknown",
            f"This split may follow {subject} ({figures}), but among so few a split by lot often "
            "does as much.",
        )
    if correlation < MOSTLY:
        return Verdict("weak", f"This split partly follows {subject} ({figures}).")
    return Verdict(
        "clear",
        f"This split mostly follows {subject} ({figures}). "
        "It may say little about what people sorted by.",
    )


def _correlation(bits: Array, values: Array) -> float:
    return float(np.corrcoef(bits, values)[0, 1]) if np.ptp(values) > 1e-12 else 0


@remembered
def _shares_joined(piles: Piles) -> Array:
    return together_share(piles.codes)
