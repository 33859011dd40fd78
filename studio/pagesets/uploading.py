"""An upload's life: received in parts, unpacked, perhaps sorted and reviewed, then made batches.

Each step ends by one conditional update of the upload's state, in the transaction that holds its
result. So a step that is cut short or done twice adds nothing, and loses nothing.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Sum, TextChoices
from django.utils import timezone

from studio.activity.services import record
from studio.api.errors import ConflictError
from studio.engine import LimitError, StudioError
from studio.engine.features import evenly
from studio.engine.limits import MB
from studio.formats.pages import Budget, Entry
from studio.formats.sorting import title_of
from studio.jobs import services as jobs
from studio.jobs.models import JobState
from studio.jobs.running import Attempt
from studio.pagesets import parts, unpacking
from studio.pagesets.batches import place
from studio.pagesets.identity import OTHER_PAGES, Matching
from studio.pagesets.models import (
    UNDER_WAY,
    WAITING,
    Arrival,
    Asset,
    Batch,
    Chunk,
    Namesakes,
    Page,
    PageSet,
    Upload,
    UploadState,
)
from studio.pagesets.piles import TITLE_LENGTH, Piles
from studio.pagesets.reports import Report
from studio.pagesets.services import destination
from studio.pagesets.writing import delete_in_turns
from studio.projects.models import NAME_LENGTH

# A request unpacks this much itself, in about a second. More is a worker's job.
SENT_AT_ONCE = 8 * MB
UNPACKED_AT_ONCE = 32 * MB
FILES_AT_ONCE = 1000
# Enough to see whether the namesakes are the same pages.
NAMESAKES_SHOWN = 5
ABANDONED_AFTER = timedelta(minutes=30)
_NEVER_FINISHED = "Its files stopped coming before all had been sent. Upload them again."


class JobKind(TextChoices):
    UNPACK = "unpack", "Unpacking"


class _TooMuchForARequestError(Exception):
    pass


def receive(upload: Upload, number: int, files: parts.Files, *, continued: bool = False) -> None:
    with _failing_past_a_limit(upload):
        parts.receive(upload, number, files, continued=continued)


def finish(upload: Upload, part_count: int, user: User) -> None:
    """Unpack a small upload now, and start a job for a large one. Asking again does no harm."""
    if upload.state != UploadState.RECEIVING:
        return
    parts.check_complete(upload, part_count)
    if not upload.name:
        first, *others = parts.stored_files(upload)
        more = f" and {len(others):,} more" if others else ""
        upload.name = first.name[-(NAME_LENGTH - len(more)) :] + more
    if upload.chunks.aggregate(size=Sum("size"))["size"] <= SENT_AT_ONCE:
        with suppress(_TooMuchForARequestError), _failing_past_a_limit(upload):
            _unpack_now(upload)
            return
    with transaction.atomic():
        if _move(upload, UploadState.UNPACKING):
            job = jobs.start(JobKind.UNPACK, upload.project_id, None, user, {"upload": upload.pk})
            Upload.objects.filter(pk=upload.pk).update(job=job)


def _unpack_now(upload: Upload) -> None:
    budget, steps = Budget(), iter(range(FILES_AT_ONCE))

    def check(*progress: object) -> None:
        if budget.spent > UNPACKED_AT_ONCE or next(steps, None) is None:
            raise _TooMuchForARequestError

    _read(upload, budget, check)
    with transaction.atomic():
        _conclude(upload)
    _clear(upload)


def unpack(attempt: Attempt) -> None:
    upload = Upload.objects.filter(job=attempt.job, state=UploadState.UNPACKING).first()
    if upload is None:
        raise StudioError("The upload was cancelled.")
    _read(upload, Budget(), attempt.report)
    with attempt.succeeding(f"Unpacked {upload.name}."):
        _conclude(upload)
    _clear(upload)


def _read(upload: Upload, budget: Budget, on_progress: unpacking.OnProgress) -> None:
    def on_page(size: int) -> None:
        budget.spent += size
        on_progress(1, "Sorting by template")

    piles = Piles(upload) if upload.sort else None
    found = unpacking.entries(upload, budget, on_progress)
    upload.report = asdict(unpacking.unpack(upload, found, piles))
    upload.piles = piles.propose(on_page) if piles else []


def _conclude(upload: Upload) -> None:
    page_set = PageSet.objects.filter(uploads=upload).first()
    has_pages = upload.arrivals.exists()
    if upload.piles:
        _move(upload, UploadState.SORTED, report=upload.report, piles=upload.piles)
    elif has_pages and page_set is None:
        _move(upload, UploadState.FAILED, error="The page set was deleted during the upload.")
    elif page_set and (question := _question(upload, [(page_set, upload.arrivals.all())])):
        _move(upload, UploadState.ASKING, report=upload.report, question=question)
    else:
        is_ours = _move(upload, UploadState.DONE, report=upload.report)
        if is_ours and page_set and (has_pages or upload.assets.exists()):
            batch = place(upload, upload.arrivals.all(), page_set, upload.author)
            Upload.objects.filter(pk=upload.pk).update(report=batch.report)


def _question(
    upload: Upload, bound: Iterable[tuple[PageSet, QuerySet[Arrival]]]
) -> dict[str, Any] | None:
    """What to ask before these arrivals go to these sets, if anything."""
    if upload.namesakes != Namesakes.ASK:
        return None
    pairs = [pair for to, some in bound for pair in Matching(some, to, upload.namesakes).unsure]

    def title(row: Arrival | Page) -> str:
        return title_of(row.to_engine())[:TITLE_LENGTH]

    examples = [
        {
            "name": arrival.name,
            "arrival": arrival.pk,
            "title": title(upload.arrivals.get(pk=arrival.pk)),
            "page": page.pk,
            "page_title": title(Page.objects.get(pk=page.pk)),
        }
        for arrival, page in evenly(pairs, NAMESAKES_SHOWN)
    ]
    return {"count": len(pairs), "examples": examples} if pairs else None


def answer(upload: Upload, user: User, *, same_pages: bool) -> None:
    """Go on with an upload that asked what its namesakes are."""
    with transaction.atomic():
        question = upload.question or {}
        upload.namesakes = Namesakes.CAPTURES if same_pages else OTHER_PAGES
        after = UploadState.SORTED if upload.piles else UploadState.RECEIVING
        if upload.state != UploadState.ASKING or not _move(upload, after, question=None):
            raise ConflictError("This upload is not waiting for an answer.")
        upload.state = after
        if upload.piles:
            _confirm(upload, [Placement(**each) for each in question["placements"]], user)
        else:
            _conclude(upload)
    _clear(upload)


@dataclass(frozen=True)
class Placement:
    """Piles that go together: to the page set with this id, or to a new one with this name."""

    piles: Sequence[int]
    page_set: int | None = None
    name: str = ""


def confirm(upload: Upload, placements: Sequence[Placement], user: User) -> None:
    """Make a batch for each placement. The piles that none names are discarded."""
    with transaction.atomic():
        _confirm(upload, placements, user)
    _clear(upload)


def _confirm(upload: Upload, placements: Sequence[Placement], user: User) -> None:
    named = [number for placement in placements for number in placement.piles]
    if upload.state != UploadState.SORTED or not _move(upload, UploadState.DONE):
        raise ConflictError("This upload is not waiting for its pages to be placed.")
    if len(set(named)) < len(named) or not set(named) <= set(range(len(upload.piles))):
        raise StudioError("Name only this upload's piles, and each at most once.")
    row = Upload.objects.filter(pk=upload.pk)
    piles_by_set: dict[PageSet, list[int]] = {}

    def bind(some: Iterable[Placement]) -> list[tuple[PageSet, QuerySet[Arrival]]]:
        for placement in some:
            page_set = destination(upload.project, user, placement.page_set, placement.name)
            piles_by_set.setdefault(page_set, []).extend(placement.piles)
        return [(to, upload.arrivals.filter(pile__in=n)) for to, n in piles_by_set.items()]

    if question := _question(upload, bind(each for each in placements if each.page_set)):
        question["placements"] = list(map(asdict, placements))
        row.update(state=UploadState.ASKING, question=question)
        return
    report = Report.of(upload.report)
    for name, pile in upload.arrivals.exclude(pile__in=named).values_list("name", "pile"):
        report.skipped.add(name, f"Left out with the pile “{upload.piles[pile]['name']}”.")
    upload.report = asdict(report)
    for page_set, arrivals in bind(each for each in placements if not each.page_set):
        report.include(Report.of(place(upload, arrivals, page_set, user).report))
    row.update(report=asdict(report))


@transaction.atomic
def cancel(upload: Upload, user: User) -> None:
    """Nothing of it is added. `tidy_uploads` drops what had been stored."""
    if upload.job:
        jobs.cancel(upload.job)
    if Upload.objects.filter(pk=upload.pk, state__in=UNDER_WAY).update(state=UploadState.CANCELLED):
        record(upload.project, user, "cancelled", f"Cancelled the upload {upload.name}".strip())


@transaction.atomic
def store(
    page_set: PageSet, entries: Iterable[Entry], author: User | None = None, name: str = ""
) -> Batch:
    """Add a few pages that are at hand, as a batch."""
    upload = page_set.project.uploads.create(
        page_set=page_set, author=author, name=name or page_set.name
    )
    upload.report = asdict(unpacking.unpack(upload, entries))
    _conclude(upload)
    _clear(upload)
    return upload.batches.get()


def _move(upload: Upload, state: UploadState, **values: Any) -> bool:
    """Change the state, unless another request or worker has changed it since it was read."""
    row = Upload.objects.filter(pk=upload.pk, state=upload.state)
    return bool(row.update(state=state, name=upload.name, **values))


@contextmanager
def _failing_past_a_limit(upload: Upload) -> Iterator[None]:
    try:
        yield
    except LimitError as error:
        _move(upload, UploadState.FAILED, error=str(error))
        raise


def _clear(upload: Upload) -> None:
    """Drop what the upload no longer needs."""
    upload.refresh_from_db(fields=["state"])
    if upload.state in (UploadState.RECEIVING, UploadState.UNPACKING):
        return
    parts.delete(upload.chunks.all())
    if upload.state not in WAITING:
        delete_in_turns(upload.arrivals.all())
        if not upload.batches.exists():
            delete_in_turns(upload.assets.all())


def tidy_uploads() -> None:
    """End the uploads whose sender or job is gone, and drop what ended ones left behind."""
    silent = Q(state=UploadState.RECEIVING, seen_at__lt=timezone.now() - ABANDONED_AFTER)
    for upload in Upload.objects.filter(silent):
        _move(upload, UploadState.FAILED, error=_NEVER_FINISHED)
    lost = Q(state=UploadState.UNPACKING, job__state__in=[JobState.FAILED, JobState.CANCELLED])
    for upload in Upload.objects.filter(lost).select_related("job"):
        upload.follow_job()
        upload.save(update_fields=["state", "error"])

    def has(model: type[Chunk | Arrival | Asset | Batch]) -> Exists:
        return Exists(model.objects.filter(upload=OuterRef("pk")))

    untidy = has(Chunk) | has(Arrival) | (has(Asset) & ~has(Batch))
    for upload in Upload.objects.exclude(state__in=UNDER_WAY).filter(untidy):
        _clear(upload)
