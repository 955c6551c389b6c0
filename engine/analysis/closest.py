"""The pairs that most people put together, in a sentence."""

import numpy as np

from engine.analysis.chance import against_chance
from engine.analysis.pairs import count_pairs
from engine.analysis.verdict import Verdict
from engine.model.piles import Piles, remembered
from engine.model.progress import Progress, no_progress
from engine.model.text import counted, quoted

ROWS_AT_ONCE = 256


@remembered
def closest_pairs(piles: Piles, *, progress: Progress = no_progress) -> Verdict:
    counts, chance = count_pairs(piles), against_chance(piles, progress=progress)
    if not chance.is_clear:
        return Verdict(chance.evidence, f"{chance.text} Any pattern here may be only noise.")
    best, ties, majority = (0, 0, 0), 0, 0
    for start in range(0, piles.n, ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        together = np.triu(counts.together[rows], start + 1)
        majority += int(np.count_nonzero(together > counts.recorded[rows] // 2))
        if (most := int(together.max())) > best[0]:
            row, column = divmod(int(together.argmax()), piles.n)
            best, ties = (most, start + row, column), 0
        ties += int(np.count_nonzero(together == best[0]))
    most, first, second = best
    pair = f"{quoted(piles.cards[first])} and {quoted(piles.cards[second])}"
    others = (
        f", as {'was' if ties == 2 else 'were'} {counted(ties - 1, 'other pair')}"
        if ties > 1
        else ""
    )
    return Verdict(
        "clear",
        f"{pair} were together most often, for {most:,} of "
        f"{counted(int(counts.recorded[first, second]), piles.noun)}{others}. Of all "
        f"{piles.n * (piles.n - 1) // 2:,} pairs, {majority:,} "
        f"{'was' if majority == 1 else 'were'} together more often than apart.",
    )
