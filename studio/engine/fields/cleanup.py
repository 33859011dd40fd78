"""The clean-up patterns that users type: bounded before compiling, and in the work they may do.

A pattern picks the part of a value to keep: its first group, or else all that it matches.
`ISBN: (\\d+)` turns "ISBN: 0141439580 (paper)" into "0141439580".
"""

from importlib import import_module
from time import thread_time
from typing import Any

import regex

from studio.engine.errors import ExtractorError
from studio.engine.fields.problem import ValueProblemError
from studio.engine.limits import run_regex
from studio.engine.page import Page

MAX_LENGTH = 500
# Compiling has no time-out, and copies a part once for each time that it must repeat.
MAX_COPIES = 20_000
# Seconds of this thread's own work, which neither load nor other threads add to. A sound pattern
# takes a hundredth of what each value is allowed. Beyond that, a page's values share one reserve.
SECONDS_A_VALUE, SECONDS_A_CHARACTER, SECONDS_A_PAGE = 5e-4, 1e-6, 0.2

syntax = import_module("regex._regex_core")


def _parsed(pattern: str, flags: int = 0) -> Any:
    """The tree that `regex` compiles. No second parser could be trusted to see the same one."""
    source, info = syntax.Source(pattern), syntax.Info(flags, str, {})
    info.guess_encoding, source.ignore_space = regex.UNICODE, bool(info.flags & regex.VERBOSE)
    source.use_unicode_space(bool(info.flags & regex.VERSION1))
    try:
        return syntax._parse_pattern(source, info)
    except syntax._UnscopedFlagSet:
        return _parsed(pattern, info.global_flags)


def _copies(part: Any) -> int:
    if isinstance(part, list | tuple):
        return sum(map(_copies, part))
    if not isinstance(part, syntax.RegexBase):
        return 0
    inside = _copies([child for key, child in vars(part).items() if key != "_key"])
    return max(inside, 1) * (getattr(part, "min_count", 0) + 1)


def compile_cleanup(pattern: str) -> regex.Pattern[str]:
    if len(pattern) > MAX_LENGTH or "\n" in pattern:
        raise ExtractorError(f"A clean-up pattern is one line of at most {MAX_LENGTH} characters.")
    try:
        if _copies(_parsed(pattern)) <= MAX_COPIES:
            return regex.compile(pattern)
    except RecursionError:
        raise ExtractorError("The clean-up pattern is nested too deeply.") from None
    except (regex.error, ValueError, KeyError) as error:  # Clashing flags give the last two.
        raise ExtractorError(f"The clean-up pattern is not valid: {error}.") from None
    raise ExtractorError(
        "The clean-up pattern has too many repeats. Use smaller counts, or * in their place."
    )


def _search(pattern: regex.Pattern[str], text: str, page: Page) -> regex.Match[str] | None:
    overruns = page.view(_search, dict[regex.Pattern[str], float])
    own = SECONDS_A_VALUE + SECONDS_A_CHARACTER * len(text)
    allowed, start = own + max(SECONDS_A_PAGE - overruns.get(pattern, 0), 0), thread_time()
    try:
        return run_regex(lambda timeout: pattern.search(text, timeout=timeout), allowed)
    except (TimeoutError, MemoryError):
        raise ValueProblemError("the clean-up pattern took too long") from None
    finally:
        overruns[pattern] = overruns.get(pattern, 0) + max(thread_time() - start - own, 0)


def clean_up(pattern: regex.Pattern[str], text: str, page: Page) -> slice:
    """The part of the text to keep."""
    if (match := _search(pattern, text, page)) is None:
        raise ValueProblemError("the clean-up pattern does not match")
    group = next((n for n, kept in enumerate(match.groups(), 1) if kept is not None), 0)
    if not (kept := match[group].strip()):
        raise ValueProblemError("the clean-up pattern leaves nothing")
    start = text.index(kept, match.start(group))
    return slice(start, start + len(kept))
