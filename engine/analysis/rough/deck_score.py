"""How well the sorts of a few cards tell which class a participant is in."""

import numpy as np

from engine.analysis.indicators import together_share
from engine.analysis.vectors.bits import blocks
from engine.model.piles import Array
from engine.model.progress import Progress, no_progress

# How much the sheer share of pairs put together counts beside their pattern, at the most.
SHARE_WEIGHT = 0.5


def likeness(codes: Array, progress: Progress = no_progress) -> Array:
    """The correlation between each two participants' ratings of these cards' pairs."""
    share, m = together_share(codes).astype(np.float32), codes.shape[1]
    first, second = np.triu_indices(len(codes), 1)
    products = np.zeros((m, m))
    for part in blocks(len(first), m):
        one, other = codes[first[part]], codes[second[part]]
        ratings = ((one == other) - share) * ((one | other) >= 0)
        products += ratings.T @ ratings
        progress(part.stop / len(first))
    lengths = np.sqrt(np.maximum(np.diag(products), 1e-9))
    return products / lengths / lengths[:, None]


def classified(alike: Array, shares: Array, bits: Array, training: Array) -> Array:
    """For those outside `training`: 1 if their own class's mean sort is the nearer, 0.5 if tied."""
    lead = _share_lead(np.sqrt(shares), bits, training)
    for sign, members in ((1, training & bits), (-1, training & ~bits)):
        count, pull = members.sum(), alike @ members
        # Leaving out each member's likeness to themselves keeps a small class from seeming far.
        within = (pull - np.diag(alike))[members].sum() / (count * (count - 1))
        lead += sign * (pull / count - within / 2)
    return (np.sign(np.where(bits, lead, -lead).round(6))[~training] + 1) / 2


def _share_lead(shares: Array, bits: Array, training: Array) -> Array:
    """Correlation is blind to making many piles or few, which is all that some splits are about."""
    spread = shares[training].std()
    if spread < 1e-9:
        return np.zeros(len(shares))
    zero, one = shares[training & ~bits].mean(), shares[training & bits].mean()
    link = np.corrcoef(shares[training], bits[training])[0, 1]
    return SHARE_WEIGHT * link**4 * (one - zero) * (shares - (zero + one) / 2) / spread**2
