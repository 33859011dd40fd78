"""The baseline that a command puts into the extractor file that it writes."""

from collections.abc import Iterable
from dataclasses import replace

from studio.engine import Extractor, Page
from studio.engine.drift import normal
from studio.engine.extract import Baseline


def with_matched_baseline(extractor: Extractor, pages: Iterable[Page]) -> Extractor:
    """From the matched pages alone: what the others give must not count as normal."""
    matched: list[Baseline] = []
    others: list[Baseline] = []
    for page in pages:
        profile, extraction = extractor.profile(), extractor.extract(page)
        profile.add(page.name or page.sha256, extraction)
        (matched if extraction.is_sound else others).append(profile.snapshot())
    return replace(extractor, baseline=normal(matched, others).baseline()) if matched else extractor
