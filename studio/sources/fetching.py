"""A fetch's life: started, worked in turns by any worker, and summed up.

Its job has one chunk at a time. A worker crawls for a few seconds, or until other work waits, and
then leaves a new chunk. So a fetch of hours holds up nobody, and a kill loses one round.
"""

import time
from collections.abc import Iterator
from contextlib import suppress

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When
from django.utils import timezone

from studio.activity.services import record
from studio.api.errors import ConflictError
from studio.changes import intake
from studio.changes.sites import root_of
from studio.engine import StudioError
from studio.engine.page import ADVICE
from studio.extractors.learning import start_learning
from studio.extractors.models import JobKind as Learning
from studio.jobs import services as jobs
from studio.jobs.chunks import ChunkAttempt
from studio.jobs.models import UNFINISHED, Job
from studio.jobs.running import Attempt
from studio.net import FetchError, normalise
from studio.net.crawler import Manners, crawl, standard_delay
from studio.net.headers import Secrets
from studio.net.visits import Copy, Kind, State, Visit
from studio.pagesets import captures
from studio.pagesets.models import Batch, PageSet
from studio.pagesets.reports import Report, count_pages
from studio.pagesets.writing import delete_in_turns
from studio.sources import hosts
from studio.sources.following import Reader, reached_from
from studio.sources.frontier import Frontier, comparable
from studio.sources.models import LOST, WHOLE, Address, Fetch, JobKind, Source

# Between turns, changes to the labels take effect, and a new set is learnt.
TURN_SECONDS = 10
# A new set is learnt once it has this many pages, so that labelling need not wait for them all.
ENOUGH_TO_LEARN = 20


def described() -> QuerySet[Fetch]:
    return Fetch.objects.select_related("job", "author", "source__page_set")


def under_way(source: Source) -> Fetch | None:
    return described().filter(source=source, job__state__in=UNFINISHED).first()


@transaction.atomic
def start(source: Source, author: User | None) -> Fetch:
    fetch = source.fetches.create(job=_new_job(source, author), author=author)
    record(source.page_set.project, author, "fetched", "Started a fetch", source.page_set)
    return fetch


def can_resume(fetch: Fetch) -> bool:
    is_stopped = bool(fetch.job_id) and not fetch.finished_at and fetch.state not in UNFINISHED
    return is_stopped and comparable(fetch).values_list("pk", flat=True).first() == fetch.pk


@transaction.atomic
def resume(fetch: Fetch, author: User) -> None:
    job = _new_job(fetch.source, author)
    if not can_resume(fetch):
        raise ConflictError("Only a source's last fetch can go on, if it was stopped. Fetch again.")
    fetch.job = job
    fetch.save(update_fields=["job"])
    page_set = fetch.source.page_set
    record(page_set.project, author, "fetched", "Resumed a fetch", page_set)


def _new_job(source: Source, author: User | None) -> Job:
    page_set = PageSet.objects.select_for_update().get(pk=source.page_set_id)
    if under_way(source):
        raise ConflictError("This source is being fetched. Wait for that, or cancel it.")
    return jobs.start(JobKind.FETCH, page_set.project_id, page_set.pk, author, {}, exclusive=False)


def batches(fetch: Fetch) -> list[Batch]:
    """One for each page set that got a page, the source's own first."""
    found = fetch.batches.select_related("page_set").order_by("pk")
    return sorted(found, key=lambda batch: batch.page_set_id != fetch.source.page_set_id)


def failures(fetch: Fetch) -> QuerySet[Address]:
    return fetch.addresses.filter(kind__in=[Kind.PAGE, Kind.SITEMAP], state__in=LOST)


def _fetch_of(attempt: Attempt) -> Fetch:
    if fetch := described().filter(job=attempt.job).first():
        return fetch
    raise StudioError("The source was removed.")


def plan(attempt: Attempt) -> list[list[None]]:
    fetch = _fetch_of(attempt)
    source = fetch.source
    kind = Kind.SITEMAP if source.is_sitemap else Kind.PAGE
    with attempt.saving():
        Frontier(fetch, attempt).add(
            Visit(url, kind, source.page_set_id) for url in source.addresses
        )
    return [[]]


def work(chunk: ChunkAttempt) -> None:
    fetch = _fetch_of(chunk)
    source, frontier = fetch.source, Frontier(fetch, chunk)
    secrets = Secrets(**source.secrets) if source.secrets else None
    manners = Manners(max(source.delay, standard_delay()), secrets=secrets)
    end = time.monotonic() + TURN_SECONDS
    if crawl(frontier, manners, lambda: time.monotonic() < end and not chunk.is_waited_for()):
        revisits = list(_worth_revisiting(fetch))
        with chunk.saving():
            frontier.add(revisits, is_revisit=True)
            if not frontier.origins(1):
                frontier.add(_second_looks(fetch))
    if frontier.origins(1):
        _learn(fetch, ENOUGH_TO_LEARN)
        chunk.go_on()
    else:
        with chunk.completing():
            pass


def _unreached(fetch: Fetch, page_set: PageSet, earlier: QuerySet[Fetch]) -> list[str]:
    """The addresses that `earlier` fetches brought to the set, and this one did not meet."""
    met = fetch.addresses.filter(kind=Kind.PAGE, url=OuterRef("address"), page_set=page_set)
    brought = Batch.pages.through.objects.filter(page=OuterRef("pk"), batch__fetches__in=earlier)
    # A page that was first saved from a browser keeps its file's name.
    address = Case(When(name__regex="^https?://", then="name"), default="url")
    pages = page_set.pages.annotate(address=address).filter(~Exists(met), Exists(brought))
    return list(pages.values_list("address", flat=True))


def _worth_revisiting(fetch: Fetch) -> Iterator[Visit]:
    """A link that is missing must not pass for a page that is gone.

    So a list's earlier pages are always asked for, and all earlier pages if some links were unread.
    """
    source = fetch.source
    for page_set in PageSet.objects.filter(pk__in=[] if fetch.is_cut else reached_from(source)):
        if fetch.unread or Reader(page_set.pk, source).is_paged:
            for url in _unreached(fetch, page_set, comparable(fetch)):
                with suppress(FetchError):
                    yield Visit(normalise(url), place=page_set.pk)


def _second_looks(fetch: Fetch) -> Iterator[Visit]:
    """A record that moves to a page which was already fetched is missed, and would pass for gone.

    That page then has other records than it had. So if a list has news, and its table could lose a
    record by them, its pages are asked for once more.
    """
    source = fetch.source
    for batch in batches(fetch):
        page_set, report = batch.page_set, Report.of(batch.report)
        table = intake.latest(root_of(page_set))
        is_pasted = page_set == source.page_set and not source.is_sitemap
        is_list = Reader(page_set.pk, source).is_paged or (is_pasted and table and table.is_list)
        rows = fetch.addresses.filter(kind=Kind.PAGE, page_set=page_set, state=State.FETCHED)
        if table and is_list and (report.added or report.updated) and rows[1:].exists():
            for url, copy in list(rows.values_list("url", "copy")):
                yield Visit(url, Kind.CHECK, page_set.pk, earlier=Copy(**copy) if copy else None)


def _learn(fetch: Fetch, enough: int) -> None:
    """Start learning the sets that have no template, once in a fetch."""
    for page_set in PageSet.objects.filter(batches__fetches=fetch, draft=None):
        tried = page_set.jobs.filter(kind=Learning.LEARN, created_at__gte=fetch.created_at)
        pages = page_set.pages.filter(is_shell=False)
        if fetch.author and not tried.exists() and pages[:enough].count() == enough:
            with suppress(ConflictError, StudioError):
                start_learning(page_set, fetch.author)


def finish(attempt: Attempt) -> None:
    fetch = _fetch_of(attempt)
    endings = [(batch, *_lost_and_gone(fetch, batch.page_set)) for batch in batches(fetch)]
    fetch.finished_at = timezone.now()
    if not fetch.fetched:
        with attempt.saving():
            fetch.save(update_fields=["finished_at"])
        raise StudioError(_why_nothing(fetch))
    with attempt.succeeding(f"Fetched {count_pages(fetch.fetched)}", list(_warnings(fetch))):
        fetch.save(update_fields=["finished_at"])
        for batch, failed, gone in endings:
            captures.close_batch(
                batch, failed, gone, is_cut=fetch.is_cut, has_moved=fetch.has_moved
            )
        _learn(fetch, 1)


def _lost_and_gone(fetch: Fetch, page_set: PageSet) -> tuple[dict[str, str], list[str]]:
    rows = fetch.addresses.filter(kind=Kind.PAGE, page_set=page_set)
    gone = list(rows.filter(state=State.GONE).values_list("url", flat=True))
    if not fetch.is_cut and not fetch.unread:
        gone += rows.filter(state=State.SKIPPED).values_list("url", flat=True)
        fetches = fetch.source.fetches.all()
        # If a list has moved, a link counts as missing only once two fetches in a row lack it.
        last = fetches.filter(WHOLE, pk__lt=fetch.pk)[:1] if fetch.has_moved else fetches.none()
        gone += {*_unreached(fetch, page_set, fetches)} - {*_unreached(fetch, page_set, last)}
    return dict(rows.filter(state__in=LOST).values_list("url", "reason")), gone


def _why_nothing(fetch: Fetch) -> str:
    rows = fetch.addresses.filter(kind__in=[Kind.PAGE, Kind.SITEMAP])
    first = rows.exclude(state=State.FETCHED).first()
    return f"No page was fetched. {first.url}: {first.reason}" if first else "It lists no page."


def _warnings(fetch: Fetch) -> Iterator[str]:
    source = fetch.source
    if first := failures(fetch).first():
        more = f", nor could {fetch.failed - 1:,} more" if fetch.failed > 1 else ""
        yield f"{first.url} could not be fetched{more}. {first.reason}"
    if fetch.unread:
        yield (
            f"The links of {count_pages(fetch.unread)} are missing or in doubt, "
            "so new pages may have been missed."
        )
    if fetch.has_moved:
        yield "The list changed while it was being fetched, so a record may have been missed."
    if fetch.is_cut:
        yield f"There are more than the source's limit of {count_pages(source.limit)}."
    if fetch.shells:
        yield f"Empty script shells: {count_pages(fetch.shells)}. {ADVICE}"
    if source.header_names and not source.secrets:
        yield "Headers do not travel in an archive. Enter the source's headers again."


def tidy_fetches() -> None:
    """Of a fetch that a whole later one has replaced, only what was not fetched is kept."""
    later = Fetch.objects.filter(WHOLE, source=OuterRef("source"), pk__gt=OuterRef("pk"))
    for fetch in Fetch.objects.filter(Exists(later), is_tidied=False):
        spent = Q(state__in=[State.FETCHED, State.WAITING]) | Q(kind=Kind.CHECK)
        delete_in_turns(fetch.addresses.filter(spent))
        Fetch.objects.filter(pk=fetch.pk).update(is_tidied=True)
    hosts.forget_free_ones()
