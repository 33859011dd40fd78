"""The baseline that a command puts into the extractor file that it writes."""

from collections.abc import Iterable
from dataclasses import replace

from studio.engine import Extractor, Page, Status
from studio.engine.drift import normal
from studio.engine.extract import Baseline

# These doubts are about the extractor, and say nothing against a page.
_ON_EVERY_PAGE = ("unplaced", "unsure")


def with_matched_baseline(extractor: Extractor, pages: Iterable[Page]) -> Extractor:
    """From the matched pages alone: what the others give must not count as normal."""
    matched: list[Baseline] = []
    others: list[Baseline] = []
    for page in pages:
        profile, extraction = extractor.profile(), extractor.extract(page)
        profile.add(page.name or page.sha256, extraction)
        is_good = extraction.status is not Status.REJECTED and all(
            doubt.kind in _ON_EVERY_PAGE for doubt in extraction.doubted
        )
        (matched if is_good else others).append(profile.snapshot())
    return replace(extractor, baseline=normal(matched, others).baseline()) if matched else extractor
