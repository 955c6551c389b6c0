"""Round numbers along an axis, for the screen and for paper."""

import math


def ticks(low: float, high: float, room: float, whole: bool = False) -> list[tuple[float, str]]:
    """Each value with its text. There is room for about so many, but two are the fewest."""
    if not 0 < high - low < math.inf:
        return []
    roughly = (high - low) / min(8, max(2, room))
    unit = 10.0 ** math.floor(math.log10(roughly))
    steps = [max(factor * unit, whole) for factor in (10, 5, 2, 1, 0.5)]
    fitting = [step for step in steps if step >= roughly * (1 - 1e-9)]
    for step in steps[len(fitting) - 1 :]:
        counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        if len(counts) > 1:
            break
    return [(count * step, _spelled(count * step)) for count in counts]


def _spelled(value: float) -> str:
    text = f"{value / 1000:g}k" if abs(value) >= 10_000 else f"{value:zg}"
    return text.replace("-", "−")
