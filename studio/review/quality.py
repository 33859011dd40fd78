"""The draft against the annotations. The pages that it was made from are scored apart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from studio.annotations.services import annotations_of
from studio.engine.measures import Counts
from studio.engine.scoring import Report, score
from studio.extractors import drafts, records
from studio.pagesets import services as pages
from studio.pagesets.models import PageSet
from studio.projects.services import field_names


@dataclass(frozen=True)
class _Scored:
    page: int
    seen: bool
    report: Report


def _score_pages(page_set: PageSet) -> Iterator[_Scored]:
    draft = drafts.draft_of(page_set)
    seen, annotations = drafts.pages_seen(draft), annotations_of(page_set)
    for result in records.extract(drafts.to_engine(draft), pages.load(annotations)):
        report = score([(annotations[result.page.pk], result.extraction)])
        yield _Scored(result.page.pk, result.page.blob_id in seen, report)


def scores(page_set: PageSet) -> dict[str, object]:
    names = list(field_names(page_set.project).values())
    parts = {"unseen": Report(), "seen": Report(), "all": Report()}
    mismatch_counts = dict.fromkeys(parts, 0)
    for scored in _score_pages(page_set):
        for part in ("seen" if scored.seen else "unseen", "all"):
            parts[part].pages += scored.report.pages
            mismatch_counts[part] += len(scored.report.mismatches)
    return {
        part: {**_summary(report, names), "mismatch_count": mismatch_counts[part]}
        for part, report in parts.items()
    }


def _summary(report: Report, names: Sequence[str]) -> dict[str, object]:
    fields: dict[str, Counts] = report.fields
    return {
        "pages": len(report.pages),
        "values": report.values,
        "records": report.records,
        "by_field": [{"field": name, **fields[name].to_dict()} for name in names if name in fields],
    }


def mismatches(
    page_set: PageSet, field: str | None = None, seen: bool | None = None
) -> list[dict[str, object]]:
    return [
        {**mismatch.to_dict(), "page": scored.page, "page_name": mismatch.page, "seen": scored.seen}
        for scored in _score_pages(page_set)
        if seen in (None, scored.seen)
        for mismatch in scored.report.mismatches
        if field in (None, mismatch.field)
    ]
