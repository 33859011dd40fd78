"""What is known of a batch's records: a run's, or those of a draft that is downloaded.

Every screen and download takes its verdict and its warnings from here, so that none of them calls
healthy what another does not.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any, Self

from studio.engine import Extractor
from studio.engine.drift import compare
from studio.engine.extract import Baseline, Profile
from studio.pagesets.reports import count_pages
from studio.runs.models import Run

# Opens a warning of a repaired version, and is repeated by that version's drifted runs.
UNMENDED = (
    "The pages that were repaired still drift, and repairing them again will not help. "
    "Correct them in Label or, if their records are right, accept their run as normal."
)
NOT_JUDGED = "Drift was not judged"


class Verdict(StrEnum):
    """The worst first."""

    DRIFTED = "drifted"
    ATTENTION = "attention"
    UNJUDGED = "unjudged"
    HEALTHY = "healthy"


@dataclass(frozen=True)
class Check:
    columns: Sequence[str]
    partial: int
    rejected: int
    doubts: Mapping[str, int]
    """How many there are, by field. Their pages are among the partial ones."""
    drift: list[dict[str, Any]] | None
    measures: dict[str, Any] | None
    """Like `drift`, None if there is no baseline."""
    is_unmended: bool = False
    """Whether the version is a repair that left its own pages drifted."""

    @classmethod
    def make(cls, extractor: Extractor, profile: Profile, doubts: Mapping[str, int]) -> Self:
        batch, drift, measures = profile.snapshot(), None, None
        if extractor.baseline:
            report = compare(extractor.baseline, profile)
            drift = [asdict(finding) for finding in report.findings]
            measures = {
                "conclusive": report.conclusive,
                "baseline": _figures(extractor.baseline, batch.fields),
                "run": _figures(batch, batch.fields),
            }
        return cls(batch.fields, batch.partial, batch.rejected, doubts, drift, measures)

    @classmethod
    def of(cls, run: Run) -> Self:
        version = run.version
        is_unmended = any(warning.startswith(UNMENDED) for warning in version.warnings)
        counts = run.partial, run.rejected, run.doubts
        return cls(version.columns, *counts, run.drift, run.measures, is_unmended)

    @property
    def gaps(self) -> dict[str, int]:
        """For each field that the baseline never lacked, how many records lack it now.

        However few they are: a site that changes a section at a time starts with few.
        """
        if not self.measures:
            return {}
        run = self.measures["run"]
        rates = zip(self.measures["baseline"]["fill_rates"], run["fill_rates"], strict=True)
        lacking = (round((1 - now) * run["records"]) if then == 1 else 0 for then, now in rates)
        return {name: count for name, count in zip(self.columns, lacking, strict=True) if count}

    @property
    def is_judged(self) -> bool:
        return bool(self.measures and self.measures["conclusive"])

    @property
    def verdict(self) -> Verdict:
        if self.drift:
            return Verdict.DRIFTED
        if self.partial or self.rejected or self.gaps:
            return Verdict.ATTENTION
        return Verdict.HEALTHY if self.is_judged else Verdict.UNJUDGED

    @property
    def warnings(self) -> list[str]:
        """Why the records may be wrong or incomplete. Empty only if they are healthy."""
        return [*(finding["message"] for finding in self.drift or ()), *self._remarks()]

    def _remarks(self) -> Iterator[str]:
        found = {(finding["kind"], finding["field"]) for finding in self.drift or ()}
        for name, count in self.gaps.items():
            if ("fill", name) not in found:
                records = "1 record lacks" if count == 1 else f"{count:,} records lack"
                yield f"{records} {name}, which none did in the baseline."
        for status, count in (("rejected", self.rejected), ("partial", self.partial)):
            if count and (status, None) not in found:
                yield f"{count_pages(count)} {'is' if count == 1 else 'are'} {status}."
        if self.drift and self.is_unmended:
            yield UNMENDED
        if not self.measures:
            yield f"{NOT_JUDGED}: there is no baseline."
        elif not self.is_judged:
            yield f"{NOT_JUDGED}: there are too few pages, here or in the baseline."


def _figures(side: Baseline, fields: Sequence[str]) -> dict[str, object]:
    return {
        "pages": side.pages,
        "matched": side.matched,
        "partial": side.partial,
        "rejected": side.rejected,
        "records": side.records,
        "fill_rates": [side.fill_rates.get(name, 0) for name in fields],
    }
