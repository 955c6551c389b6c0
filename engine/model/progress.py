"""How long work reports back, and how it is stopped."""

from collections.abc import Callable
from contextvars import ContextVar

# Called with the fraction done. It may raise Cancelled, so call it at least every 50 ms or so.
Progress = Callable[[float], None]


# Called just before a file is replaced. It raises Cancelled, or else the job can no longer be.
last_chance: ContextVar[Callable[[], None]] = ContextVar("last_chance", default=lambda: None)


class Cancelled(Exception):
    """The caller no longer wants the result."""


def no_progress(fraction: float) -> None:
    """The default, for callers who only wait."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """A callback for one step of a longer job."""
    return lambda fraction: progress(start + (end - start) * fraction)
