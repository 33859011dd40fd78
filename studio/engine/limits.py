"""The limits on input and work. Each is set by the environment variable that it names."""

import math
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from studio.engine.errors import LimitError, StudioError

MB = 1024 * 1024

T = TypeVar("T")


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
# A page at the limits of size and tags takes up to 10 s, so only a runaway gets here.
MATCHING_TIME = Limit("STUDIO_MAX_MATCHING_SECONDS", 60, "s")
LEARNING_TIME = Limit("STUDIO_MAX_LEARNING_SECONDS", 300, "s")
LEARNING_PAGES = Limit("STUDIO_LEARNING_PAGES", 50, "pages")


class Deadline:
    """A limit on one thread's processor time, which its long loops check.

    Waiting does not count, nor does the work of other threads and processes, so a busy machine
    gives the same result as an idle one. Make it and check it in the same thread.
    """

    def __init__(self, limit: Limit, subject: str) -> None:
        self._limit = limit
        self._subject = subject
        seconds = limit.value
        self._end = time.thread_time() + seconds
        # A thread's time runs no faster than the wall clock, which is much cheaper to read.
        self._not_before = time.monotonic() + seconds

    def check(self) -> None:
        if time.monotonic() > self._not_before and time.thread_time() > self._end:
            raise self._limit.exceeded(self._subject)


def run_regex(search: Callable[[float], T], seconds: float) -> T:
    """Call `search(timeout)`, and let it time out only after `seconds` of this thread's time.

    The `regex` module counts the processor time of all threads against its `timeout`. A search
    that was stopped for the others' work is therefore run again, with a longer one.

        run_regex(lambda timeout: pattern.search(text, timeout=timeout), 0.1)
    """
    timeout = seconds * 1.1  # On an idle machine, the first time-out is then the last.
    while True:
        start = time.thread_time()
        try:
            return search(timeout)
        except TimeoutError:
            if time.thread_time() - start >= seconds:
                raise
        timeout *= 2
