"""The parameters of the papers' learners."""

from dataclasses import dataclass, field

from studio.engine.errors import LearningError
from studio.engine.papers.tokens import Tokenisation


@dataclass(frozen=True)
class Options:
    min_size: int = 1
    """The shortest shared pattern, in tokens."""
    max_size: int | None = None
    """The longest. By default 5% of the shortest page, but at least 10."""
    tokenisation: Tokenisation = field(default_factory=lambda: Tokenisation("full"))
    """Links are tokens, so that they get groups. They also make the cuts more often right."""

    def __post_init__(self) -> None:
        if self.min_size < 1:
            raise LearningError(f"min must be at least 1, not {self.min_size}.")
        if self.max_size is not None and self.max_size < self.min_size:
            raise LearningError(f"max ({self.max_size}) must not be below min ({self.min_size}).")
