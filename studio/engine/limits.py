"""The limits on input and work. Each is set by the environment variable that it names."""

import math
import os
import time
from dataclasses import dataclass

from studio.engine.errors import LimitError, StudioError

MB = 1024 * 1024


@dataclass(frozen=True)
class Limit:
    setting: str
    default: float
    unit: str

    @property
    def value(self) -> float:
        text = os.environ.get(self.setting)
        if not text:
            return self.default
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not 0 < value < math.inf:
            raise StudioError(f"{self.setting} must be a number above 0, not {text!r}.")
        return value

    def exceeded(self, subject: str) -> LimitError:
        """The error to raise when `subject` ("The page", "Learning") goes past this limit."""
        return LimitError(
            f"{subject} is over the limit of {self.value:,.10g} {self.unit} ({self.setting})."
        )


PAGE_SIZE = Limit("STUDIO_MAX_PAGE_MB", 20, "MB")
# A tree takes memory by the tag, and a page within its size could have millions.
PAGE_TAGS = Limit("STUDIO_MAX_PAGE_TAGS", 500_000, "tags")
UPLOAD_SIZE = Limit("STUDIO_MAX_UPLOAD_MB", 2048, "MB")
UPLOAD_PAGES = Limit("STUDIO_MAX_UPLOAD_PAGES", 100_000, "pages")
MATCHING_TIME = Limit("STUDIO_MAX_MATCHING_SECONDS", 2, "s")
LEARNING_TIME = Limit("STUDIO_MAX_LEARNING_SECONDS", 300, "s")
LEARNING_PAGES = Limit("STUDIO_LEARNING_PAGES", 50, "pages")


class Deadline:
    """A time limit that long loops check. It works in any thread, unlike a signal."""

    def __init__(self, limit: Limit, subject: str) -> None:
        self._limit = limit
        self._subject = subject
        self._end = time.monotonic() + limit.value

    def check(self) -> None:
        if time.monotonic() > self._end:
            raise self._limit.exceeded(self._subject)
