"""A run's life: started, extracted chunk by chunk, then compared with its version's baseline."""

from collections import Counter
from collections.abc import Iterator, Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Max, QuerySet
from django.utils import timezone

from studio.activity.services import record
from studio.api.errors import ConflictError
from studio.engine import StudioError
from studio.engine.extract import Profile, sampled
from studio.engine.limits import MB
from studio.formats.tables import PageResult
from studio.jobs import services as jobs
from studio.jobs.chunks import ChunkAttempt
from studio.jobs.models import UNFINISHED
from studio.jobs.running import Attempt
from studio.pagesets import captures
from studio.pagesets import services as pages
from studio.pagesets.models import Batch, Page, PageSet
from studio.runs import results, versions
from studio.runs.checks import Check
from studio.runs.models import ChunkProfile, JobKind, Result, Run, Version

# About a second's work: its transaction then costs little, and a kill loses little.
CHUNK_PAGES = 200
CHUNK_BYTES = 16 * MB


def described() -> QuerySet[Run]:
    runs = Run.objects.select_related("version", "job", "author", "intake__comparison")
    return runs.defer(*versions.long_columns("version__"))


def batch_of(page_set: PageSet, pk: int) -> Batch:
    if batch := page_set.batches.filter(pk=pk).first():
        return batch
    raise StudioError(f"This page set has no batch {pk}.")


def _pages(page_set: PageSet, batch: Batch | None) -> QuerySet[Page]:
    return captures.last_in(batch) if batch else page_set.pages.all()


def _last_number(page_set: PageSet) -> int:
    """A number names one run for good, in downloads and in the log, so deleted runs count too."""
    kept = page_set.runs.aggregate(last=Max("number", default=0))["last"]
    return int(max(kept, page_set.versions.aggregate(last=Max("last_run", default=0))["last"]))


@transaction.atomic
def start(version: Version, author: User | None, batch: Batch | None = None) -> Run:
    page_set = PageSet.objects.select_for_update().get(pk=version.page_set_id)
    page_count = _pages(page_set, batch).count()
    if not page_count:
        raise StudioError("There are no pages to run on. Upload some first.")
    job = jobs.start(JobKind.RUN, page_set.project_id, page_set.pk, author, {}, exclusive=False)
    run = page_set.runs.create(
        number=_last_number(page_set) + 1,
        version=version,
        batch=batch,
        batch_name=(batch.name or f"Batch {batch.pk}") if batch else "",
        job=job,
        author=author,
        page_count=page_count,
    )
    subject = run.batch_name or "all pages"
    summary = f"Started run {run.number}: version {version.number} on {subject}"
    record(page_set.project, author, "ran", summary, page_set)
    return run


@transaction.atomic
def delete(run: Run, user: User) -> None:
    if run.state in UNFINISHED:
        raise ConflictError("This run is under way. Cancel it first.")
    PageSet.objects.select_for_update().get(pk=run.page_set_id)
    Version.objects.filter(pk=run.version_id, last_run__lt=run.number).update(last_run=run.number)
    record(run.page_set.project, user, "deleted", f"Deleted run {run.number}", run.page_set)
    run.delete()


def _run_of(attempt: Attempt) -> Run:
    run = described().filter(job=attempt.job).first()
    if run is None:
        raise StudioError("The run was deleted.")
    return run


def plan(attempt: Attempt) -> Iterator[Sequence[tuple[int, int, bool]]]:
    """For each page: its position, its id, and whether drift is to be judged on it in detail."""
    run = _run_of(attempt)
    if run.batch_name and run.batch is None:
        raise StudioError("The batch was deleted before the run began.")
    listed = list(_pages(run.page_set, run.batch).values_list("pk", "name", "size"))
    sample = sampled(name for _, name, _ in listed)
    chunk, size = [], 0
    for position, (pk, name, page_size) in enumerate(listed):
        chunk.append((position, pk, name in sample))
        size += page_size
        if len(chunk) == CHUNK_PAGES or size >= CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def work(chunk: ChunkAttempt) -> None:
    run = _run_of(chunk)
    extractor = versions.to_engine(run.version)
    planned = {pk: (position, is_sampled) for position, pk, is_sampled in chunk.items}
    profile, rows = extractor.profile(), []
    counts, doubts = Counter[str](), Counter[str]()
    for stored in pages.load(planned):
        position, is_sampled = planned[stored.pk]
        page = stored.to_engine()
        extraction = extractor.extract(page)
        profile.add(page.name, extraction, sample=is_sampled)
        counts.update({extraction.status.value: 1, "record_count": len(extraction.rows)})
        doubts.update(doubt.field for doubt in extraction.doubted)
        place = {"run_id": run.pk, "page_id": stored.pk, "position": position}
        rows.append(results.to_row(PageResult.of(page, extraction), extractor.columns, **place))
    summary = profile.to_dict()

    with chunk.completing():
        there = Page.objects.select_for_update(no_key=True).filter(pk__in=planned).order_by("pk")
        still_there = set(there.values_list("pk", flat=True))
        for row in rows:
            row.page_id = row.page_id if row.page_id in still_there else None
        Result.objects.bulk_create(rows)
        ChunkProfile.objects.create(run=run, profile=summary)
        stored_run = Run.objects.filter(pk=run.pk)  # Chunks of one job complete one at a time.
        doubts.update(stored_run.values_list("doubts", flat=True).get())
        stored_run.update(doubts=doubts, **{name: F(name) + n for name, n in counts.items()})


def finish(attempt: Attempt) -> None:
    run = _run_of(attempt)
    extractor = versions.to_engine(run.version)
    profile = extractor.profile()
    for summary in run.profiles.values_list("profile", flat=True):
        profile.merge(Profile.from_dict(summary))
    run.page_count = run.matched + run.partial + run.rejected
    check = Check.make(extractor, profile, run.doubts)
    run.drift, run.measures = check.drift, check.measures
    warnings = []
    if deleted := (attempt.job.items_total or 0) - run.page_count:
        warnings.append(f"Pages deleted during the run, and left out: {deleted:,}.")
    run.finished_at = timezone.now()
    with attempt.succeeding(f"Run {run.number} is done", warnings):
        run.save(update_fields=["page_count", "drift", "measures", "finished_at"])
        run.profiles.all().delete()
