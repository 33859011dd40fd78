"""Stretches of source text, and how their characters line up with what they decode to.

`a &amp; b` is three runs: two that are copied, and between them five characters that give one.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from html.entities import html5
from operator import attrgetter
from typing import NamedTuple

from studio.engine.page.spans import Span

_LONGEST_NAME = max(map(len, html5))
_REFERENCE = re.compile(
    rf"&(?:#[0-9]+;?|#[xX][0-9a-fA-F]+;?|([A-Za-z][A-Za-z0-9]{{1,{_LONGEST_NAME}}};?))"
)
_CONTINUES_A_QUERY = re.compile(r"[=A-Za-z0-9]")


class Run(NamedTuple):
    """`source[start:end]` gives `length` decoded characters, from `offset` on."""

    offset: int
    length: int
    start: int
    end: int

    @property
    def is_copied(self) -> bool:
        """False for a character reference, which cannot be cut."""
        return self.length == self.end - self.start


def _measure(match: re.Match[str], in_attribute: bool) -> tuple[int, int] | None:
    """Where a reference ends and how many characters it gives, or None if it is plain text."""
    name = match[1]
    if name is None:
        return match.end(), 1
    while name and name not in html5:
        name = name[:-1]
    end = match.start(1) + len(name)
    if not name:
        return None
    if in_attribute and name[-1] != ";" and _CONTINUES_A_QUERY.match(match.string, end):
        return None  # The "&copy" of "?a=1&copy=2".
    return end, len(html5[name])


def decoded_runs(
    source: str, start: int, end: int, *, offset: int = 0, in_attribute: bool = False
) -> list[Run]:
    """The runs of `source[start:end]`, whose decoded text begins at `offset`."""
    runs = []
    for match in _REFERENCE.finditer(source, start, end):
        if not (measured := _measure(match, in_attribute)):
            continue
        if copied := match.start() - start:
            runs.append(Run(offset, copied, start, match.start()))
        start, length = measured
        runs.append(Run(offset + copied, length, match.start(), start))
        offset += copied + length
    if start < end or not runs:
        runs.append(Run(offset, end - start, start, end))
    return runs


def to_source(runs: Sequence[Run], start: int, end: int) -> Span:
    """The source of the decoded characters from `start` to `end`."""
    first = runs[max(bisect_right(runs, start, key=attrgetter("offset")) - 1, 0)]
    into = start - first.offset
    if into >= first.length:
        begins = first.end
    else:
        begins = first.start + into if first.is_copied else first.start
    if end <= start:
        return Span(begins, begins)
    last = runs[bisect_left(runs, end, key=attrgetter("offset")) - 1]
    ends = min(last.start + end - last.offset, last.end) if last.is_copied else last.end
    return Span(begins, ends)


def to_decoded(runs: Sequence[Run], span: Span) -> tuple[int, int] | None:
    """The decoded characters whose source overlaps `span`, if there are any."""
    hit = [run for run in runs if run.start < span.end and span.start < run.end]
    if not hit:
        return None
    first, last = hit[0], hit[-1]
    skipped = max(span.start - first.start, 0) if first.is_copied else 0
    kept = min(span.end - last.start, last.length) if last.is_copied else last.length
    return first.offset + skipped, last.offset + kept
