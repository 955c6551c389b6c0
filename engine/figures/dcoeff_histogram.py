"""How a pool's vectors spread by their Dcoeff with one split."""

import numpy as np

from engine.analysis.vectors.support import Pool
from engine.figures.pictures import Chart, Series
from engine.model.piles import Array

BINS = 20  # the paper's steps of 0.05


def dcoeff_histogram(pool: Pool, bits: Array) -> Chart:
    dcoeffs = pool.dcoeffs(bits)
    # The nudge keeps a value such as 0.6 in the bin that it starts.
    counts = np.bincount(np.minimum(BINS - 1, (dcoeffs * BINS + 1e-9).astype(int)), minlength=BINS)
    support = float(dcoeffs.mean())
    bars = Series((np.arange(BINS) + 0.5) / BINS, counts, "bars")
    mark, room = (support, f"support {support:.3f}"), 1.3 * max(1, counts.max())  # for its label
    return Chart("Dcoeff with this split", "Vectors", (bars,), (mark,), (0, room))
