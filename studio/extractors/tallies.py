"""A draft's effect on all pages of its set, counted by a job while the screen shows a few."""

from collections.abc import Container, Iterable, Iterator
from hashlib import sha256
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Max, Q

from studio.engine import Extractor, Status
from studio.extractors import doubts, drafts, evidence
from studio.extractors.desk import Desk
from studio.extractors.models import Draft, JobKind, Tally
from studio.extractors.records import as_answered
from studio.jobs import services as jobs
from studio.jobs.models import UNFINISHED, Job, JobState
from studio.jobs.running import Attempt, WithdrawnError
from studio.pagesets import services as stored_pages
from studio.pagesets.models import Page, PageSet

# Nobody steps through more pages than this without changing a label.
PAGES_NAMED = 50

Counts = dict[str, Any]


def current(page_set: PageSet, user: User, desk: Desk) -> Tally:
    """The tally of the draft as it stands. One that is out of date is started again."""
    stamp = _stamp(drafts.draft_of(page_set), desk)
    tallies = Tally.objects.filter(page_set=page_set)
    found = tallies.select_related("job").first()
    if found and _is_usable(found, stamp):
        return found
    with transaction.atomic():
        tally, _ = tallies.select_for_update().get_or_create(page_set=page_set)
        if not _is_usable(tally, stamp):
            # A running job that has lost its row stops at its next report.
            Job.objects.filter(pk=tally.job_id or 0).delete()
            # It is not the page set's job, since it must not keep learning from starting.
            tally.job = jobs.start(JobKind.TALLY, page_set.project_id, None, user, {})
            tally.stamp, tally.counts = stamp, None
            tally.save()
    return tally


def _is_usable(tally: Tally, stamp: str) -> bool:
    is_coming = tally.job is not None and tally.job.state in (*UNFINISHED, JobState.FAILED)
    return tally.stamp == stamp and (tally.counts is not None or is_coming)


def _stamp(draft: Draft, desk: Desk) -> str:
    extractor, pages = drafts.served(draft, desk), draft.page_set.pages
    uploads = pages.aggregate(count=Count("pk"), last=Max("pk"))
    recoded = list(pages.filter(~Q(encoding="")).values_list("pk", "encoding"))
    state = (draft.template_id, extractor.fields, extractor.labels, extractor.row, extractor.locale)
    older = [(each.template.learnt_from, each.labels, each.row) for each in extractor.layouts]
    empty = sorted(evidence.said_empty(draft))
    stamped = (state, older, extractor.address, uploads, recoded, empty)
    return sha256(repr(stamped).encode()).hexdigest()


def run_tally(attempt: Attempt) -> None:
    tallies = Tally.objects.filter(job=attempt.job)
    if (tally := tallies.first()) is None:
        raise WithdrawnError
    draft = drafts.draft_of(tally.page_set)
    extractor, pages = drafts.served(draft), _read(tally.page_set, attempt)
    counts = _count_records(extractor, pages, evidence.said_empty(draft))
    with attempt.succeeding("Checked all pages"):
        tallies.update(counts=counts)


def _read(page_set: PageSet, attempt: Attempt) -> Iterator[Page]:
    ids = stored_pages.ids(page_set.pages.all())
    for done, page in enumerate(stored_pages.load(ids)):
        attempt.report(done / len(ids), f"Page {done + 1} of {len(ids)}")
        yield page


def _name(pages: list[int], page: Page) -> None:
    if len(pages) < PAGES_NAMED:
        pages.append(page.pk)


def _count_records(
    extractor: Extractor, pages: Iterable[Page], said_empty: Container[str]
) -> Counts:
    records = 0
    by_status: dict[str, Counts] = {status.value: {"count": 0, "pages": []} for status in Status}
    by_field: dict[str, Counts] = {
        name: {"records": 0, "flagged": 0, "lacking_pages": [], "flagged_pages": []}
        for name in extractor.labels
    }
    queue = doubts.Queue()
    for page in pages:
        found = as_answered(extractor, page.to_engine(), said_empty)
        queue.add(page.pk, found)
        records += len(found.rows)
        by_status[found.status]["count"] += 1
        _name(by_status[found.status]["pages"], page)
        for name, counts in by_field.items():
            cells = [row[name] for row in found.rows if name in row]
            counts["records"] += len(cells)
            if len(cells) < len(found.rows):
                _name(counts["lacking_pages"], page)
            if flagged := sum(bool(value.problem) for cell in cells for value in cell):
                counts["flagged"] += flagged
                _name(counts["flagged_pages"], page)
    return {
        "records": records,
        "by_status": by_status,
        "by_field": by_field,
        "doubts": queue.count,
        "next_doubts": queue.stops(),
    }
