"""The draft's errors: listed, shown in their page, and conceded."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.contrib.auth.models import User

from studio.annotations import services as annotations
from studio.annotations import storage
from studio.annotations.models import TRUE_STATES, Annotation
from studio.api.errors import ConflictError
from studio.engine import Span
from studio.engine.scoring import Mismatch, MismatchKind, conceded, locate, score
from studio.extractors import drafts
from studio.extractors.desk import Desk
from studio.pagesets import services as pages
from studio.pagesets.models import Page, PageSet
from studio.projects.services import field_names
from studio.review import scores
from studio.review.scores import Scoring


def scoring_of(page_set: PageSet, desk: Desk) -> Scoring:
    draft = drafts.draft_of(page_set)
    extractor, seen = drafts.served(draft, desk), drafts.pages_seen(draft, desk)
    return Scoring(page_set, extractor, seen, scores.REQUEST_SECONDS)


@dataclass(frozen=True)
class Filter:
    field: str | None = None
    kind: str | None = None

    def admits(self, field: str, kind: str) -> bool:
        return self.field in (None, field) and self.kind in (None, kind)


def positions(
    scoring: Scoring, scope: str, wanted: Filter, after: int | None = None
) -> list[tuple[int, int]]:
    """For each mismatch, its page and its place among those wanted there.

    The pages up to the one named by `after` come last.
    """
    scored = scoring.scope(scope)
    if after and (last := scoring.page_set.captures.filter(pk=after).first()):
        later = set(pages.ids(scoring.page_set.captures.filter(sort_key__gt=last.sort_key)))
        scored = sorted(scored, key=lambda each: each.page not in later)
    return [
        (each.page, position)
        for each in scored
        for position in range(sum(n for fault, n in each.faults if wanted.admits(*fault)))
    ]


def listed(
    scoring: Scoring, wanted: Filter, window: Sequence[tuple[int, int]]
) -> Iterator[dict[str, object]]:
    """Only counts are kept, so the window's pages are extracted again."""
    in_order = dict.fromkeys(page for page, _ in window)
    truth = annotations.annotations_of(scoring.page_set, in_order)
    for page in pages.load(pk for pk in in_order if pk in truth):
        report = score([(truth[page.pk], scoring.extractor.extract(page.to_engine()))])
        found = [(i, m) for i, m in enumerate(report.mismatches) if wanted.admits(m.field, m.kind)]
        for position, (index, mismatch) in enumerate(found):
            if (page.pk, position) in window:
                yield _described(page, index, mismatch, page.pk in scoring.seen_pages)


def _described(page: Page, index: int, mismatch: Mismatch, seen: bool) -> dict[str, object]:
    own = {"page": page.pk, "page_name": page.name, "index": index, "seen": seen}
    return {**mismatch.to_dict(), **own}


class PageComparison:
    """One page's annotation beside what the draft extracts from it."""

    def __init__(self, page: Page, desk: Desk) -> None:
        self._page, self._parsed = page, page.to_engine()
        self._draft = drafts.draft_of(page.page_set)
        stored = annotations.find(page)
        self._revision = stored.revision if stored else 0
        self._extraction = drafts.served(self._draft, desk).extract(self._parsed)
        self._is_seen = page.blob_id in drafts.pages_seen(self._draft, desk)
        self._mismatches: list[Mismatch] = []
        self._is_scored = stored is not None and stored.state in TRUE_STATES
        if stored and self._is_scored:
            self._truth = storage.to_engine(stored, field_names(page.page_set.project))
            self._mismatches = score([(self._truth, self._extraction)]).mismatches

    def describe(self) -> dict[str, object]:
        places = locate(self._truth, self._parsed) if self._mismatches else []

        def place(mismatch: Mismatch) -> Span | None:
            if mismatch.record is None or mismatch.expected is None:
                return None
            texts = self._truth.records[mismatch.record][mismatch.field]
            likeliest = places[mismatch.record][mismatch.field][texts.index(mismatch.expected)]
            return self._within_extracted(mismatch, likeliest) or likeliest

        return {
            "scored": self._is_scored,
            "seen": self._is_seen,
            "revision": self._revision,
            "draft_revision": self._draft.revision,
            "status": self._extraction.status,
            "reason": self._extraction.reason,
            "mismatches": [
                {
                    **_described(self._page, index, mismatch, self._is_seen),
                    "expected_at": place(mismatch),
                    "extracted_at": mismatch.extracted and mismatch.extracted.span,
                    "records": len(mismatch.occurrences),
                }
                for index, mismatch in enumerate(self._mismatches)
            ],
        }

    def _within_extracted(self, mismatch: Mismatch, likeliest: Span | None) -> Span | None:
        """Of a text that the page has twice, the one that was extracted with too much around it."""
        if mismatch.kind != MismatchKind.WRONG_BOUNDARY or mismatch.anchor:
            return None
        if not (mismatch.expected and mismatch.extracted):
            return None
        start, end = mismatch.extracted.span
        if likeliest and start <= likeliest.start < end:
            return None
        in_text = re.compile(rf"{re.escape(mismatch.expected)}(?![^<>]*>)")
        found = in_text.search(self._parsed.source, start, end)
        return found and Span(*found.span())

    def concede(self, user: User, index: int, revision: int, draft_revision: int) -> Annotation:
        """Change the annotation to what was extracted."""
        is_current = (revision, draft_revision) == (self._revision, self._draft.revision)
        if not is_current or index >= len(self._mismatches):
            raise ConflictError("The annotation or the extractor was changed meanwhile.")
        fixed = conceded(self._truth, self._extraction, self._mismatches[index])
        entered = annotations.Entered(fixed.records, fixed.anchors, fixed.fields)
        return annotations.annotate(self._page, user, entered, revision)
