"""An extractor against the annotations. The pages that it was made from are scored apart."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from studio.annotations.services import annotations_of, true_annotations
from studio.annotations.work import RANDOM_ORDER
from studio.engine import Annotation, Extractor
from studio.engine.scoring import PageScore, Report, roc_curve, score
from studio.pagesets import services as pages
from studio.pagesets.models import Page, PageSet
from studio.projects.services import field_names
from studio.review.findings import Findings, within

# How long a request may spend on scoring. What is left over is scored by the next one.
REQUEST_SECONDS = 1.0
SCOPES = ("unseen", "sample", "seen", "all")
ANNOTATIONS_A_QUERY = 200
CONFIDENCE_DIGITS = 2


@dataclass(frozen=True)
class Scored:
    page: int
    version: tuple[int, str]
    """The annotation's revision and the page's encoding."""
    score: PageScore
    faults: list[tuple[tuple[str, str], int]]
    """How many mismatches there are of each field and kind."""
    verdicts: list[tuple[tuple[float, bool], int]]
    """How many values of each confidence are right, and how many wrong."""

    @property
    def fault_count(self) -> int:
        return sum(count for _, count in self.faults)


class Scoring:
    """The annotated pages' scores, as far as `seconds` and earlier calls have come."""

    def __init__(
        self,
        page_set: PageSet,
        extractor: Extractor,
        seen: Collection[str],
        seconds: float | None = None,
    ) -> None:
        self.page_set, self.extractor, self.seen = page_set, extractor, seen
        self.names = field_names(page_set.project)
        columns = ("page", "revision", "page__encoding", "page__blob")
        rows = list(true_annotations(page_set).values_list(*columns))
        findings = Findings(Scored, page_set, extractor, self.names)
        kept = findings.by_page
        versions = {pk: (revision, encoding) for pk, revision, encoding, _ in rows}
        stale = [pk for pk in versions if pk not in kept or kept[pk].version != versions[pk]]
        fresh = within(seconds, self._annotated(stale))
        findings.add({page.pk: self._score(page, true, versions[page.pk]) for page, true in fresh})
        self._scored = [
            kept[pk] for pk in versions if pk in kept and kept[pk].version == versions[pk]
        ]
        self.pending = len(rows) - len(self._scored)
        self.seen_pages = {pk for pk, *_, sha256 in rows if sha256 in seen}
        self._unseen = versions.keys() - self.seen_pages

    def _annotated(self, page_ids: Sequence[int]) -> Iterator[tuple[Page, Annotation]]:
        for start in range(0, len(page_ids), ANNOTATIONS_A_QUERY):
            batch = annotations_of(self.page_set, page_ids[start : start + ANNOTATIONS_A_QUERY])
            yield from ((page, batch[page.pk]) for page in pages.load(batch))

    def _score(self, page: Page, annotation: Annotation, version: tuple[int, str]) -> Scored:
        report = score([(annotation, self.extractor.extract(page.to_engine()))])
        faults = Counter((each.field, each.kind.value) for each in report.mismatches)
        verdicts = Counter((round(c, CONFIDENCE_DIGITS), right) for c, right in report.verdicts)
        return Scored(page.pk, version, report.pages[0], [*faults.items()], [*verdicts.items()])

    def _sample(self) -> set[int]:
        """The unseen pages in random order, up to the first that is not annotated.

        Why a page was annotated has no bearing on whether it is in this, so it is unbiased.
        """
        unseen = self.page_set.pages.exclude(blob__in=self.seen).order_by(*RANDOM_ORDER)
        ordered = unseen.values_list("pk", flat=True)[: len(self._unseen)]
        return set(takewhile(self._unseen.__contains__, ordered))

    def scope(self, name: str) -> list[Scored]:
        """In the pages' order."""
        if name == "all":
            return self._scored
        chosen = {"unseen": self._unseen, "seen": self.seen_pages}.get(name)
        chosen = self._sample() if chosen is None else chosen
        return [each for each in self._scored if each.page in chosen]

    def summary(self, name: str) -> dict[str, Any]:
        scored = self.scope(name)
        verdicts: Counter[tuple[float, bool]] = Counter()
        for each in scored:
            verdicts.update(dict(each.verdicts))
        roc = roc_curve(verdicts.elements())
        return {
            **summarise(Report([each.score for each in scored]), list(self.names.values())),
            "mismatch_count": sum(each.fault_count for each in scored),
            "roc": roc and roc.to_dict(),
        }

    def summaries(self) -> dict[str, Any]:
        """Of every scope, ready for JSON."""
        return {**{name: self.summary(name) for name in SCOPES}, "pending": self.pending}


def summarise(report: Report, names: Sequence[str]) -> dict[str, Any]:
    fields = report.fields
    return {
        "pages": len(report.pages),
        "values": report.values.to_dict(),
        "records": report.records.to_dict(),
        "by_field": [{"field": name, **fields[name].to_dict()} for name in names if name in fields],
    }
