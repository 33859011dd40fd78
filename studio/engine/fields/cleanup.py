"""The clean-up patterns that users type: bounded before compiling, and run with a time-out.

A pattern picks the part of a value to keep: its first group, or else all that it matches.
`ISBN: (\\d+)` turns "ISBN: 0141439580 (paper)" into "0141439580".
"""

import math
from functools import lru_cache

import regex

from studio.engine.errors import ExtractorError
from studio.engine.fields.problem import ValueProblemError

MAX_LENGTH = 500
# Compiling has no time-out, and copies a part once for each time that it must repeat.
MAX_COPIES = 20_000
# A sound pattern takes microseconds on a value, so only a runaway one gets here.
TIMEOUT_SECONDS = 0.1

_COUNT = regex.compile(r"\{(\d+)(?:,\d*)?\}")
_REPEATED_GROUP = regex.compile(r"\)[+{]")


def _copies(pattern: str) -> int:
    """An upper bound on the compiler's copies of one part, as if all repeats were nested."""
    tight = "".join(pattern.split())  # The verbose flag lets a count hold spaces.
    counts = math.prod(max(int(count), 1) for count in _COUNT.findall(tight))
    return counts << len(_REPEATED_GROUP.findall(tight))


@lru_cache(maxsize=256)
def compile_cleanup(pattern: str) -> regex.Pattern[str]:
    if len(pattern) > MAX_LENGTH or "\n" in pattern:
        raise ExtractorError(f"A clean-up pattern is one line of at most {MAX_LENGTH} characters.")
    if _copies(pattern) > MAX_COPIES:
        raise ExtractorError(
            "The clean-up pattern has too many repeats. Use smaller counts, or * in their place."
        )
    try:
        return regex.compile(pattern)
    except RecursionError:
        raise ExtractorError("The clean-up pattern is nested too deeply.") from None
    except (regex.error, ValueError, KeyError) as error:  # Clashing flags give the last two.
        raise ExtractorError(f"The clean-up pattern is not valid: {error}.") from None


def clean_up(pattern: str, text: str) -> str:
    try:
        match = compile_cleanup(pattern).search(text, timeout=TIMEOUT_SECONDS)
    except (TimeoutError, MemoryError):
        raise ValueProblemError("the clean-up pattern took too long") from None
    if match is None:
        raise ValueProblemError("the clean-up pattern does not match")
    kept = next((group for group in match.groups() if group is not None), match[0]).strip()
    if not kept:
        raise ValueProblemError("the clean-up pattern leaves nothing")
    return str(kept)
