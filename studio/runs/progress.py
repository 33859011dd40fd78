"""How slow work says how far it is, whether a job does it or a request."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Is told the share that is done, and the current step. It may raise to cancel."""


def unwatched(share: float, step: str) -> None:
    """For work that no screen follows."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """For a step that takes the whole from the share `start` to `end`."""
    return lambda share, step: progress(start + share * (end - start), step)
