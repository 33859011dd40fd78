"""The baseline that a command puts into the extractor file that it writes."""

from collections.abc import Iterable
from dataclasses import replace

from studio.engine import Extractor, Page
from studio.engine.drift import normal


def with_matched_baseline(extractor: Extractor, pages: Iterable[Page]) -> Extractor:
    """From the matched pages alone: what the others give must not count as normal."""
    counts = [extractor.profile([page]).snapshot() for page in pages]
    matched = [page for page in counts if page.matched]
    return replace(extractor, baseline=normal(matched, counts).baseline()) if matched else extractor
