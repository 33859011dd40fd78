"""Taking updates from step to step: fetch, run, compare, deliver.

Nothing waits in memory. A chore looks at each update that is under way and, if its step's job has
ended, starts the next job and saves the next state in one transaction. So any process may do it,
and any may be killed.
"""

from collections.abc import Callable

from django.db import transaction
from django.db.models import QuerySet

from studio.changes import intake, joins, keys
from studio.engine import StudioError
from studio.jobs import services as jobs
from studio.jobs.models import UNFINISHED, JobState
from studio.pagesets.models import Batch, PageSet
from studio.projects.services import lock
from studio.runs import running, versions
from studio.runs.models import Run, Version
from studio.schedules import alerts, updates
from studio.schedules.errors import reason_for
from studio.schedules.models import AT_WORK, UNDER_WAY, JobKind, Update, UpdateState
from studio.sources import fetching
from studio.sources.following import reached_from
from studio.sources.models import Fetch, Source

FAILURES_NAMED = 5
LOST = (JobState.FAILED, JobState.CANCELLED)


def advance_all() -> None:
    under_way = Update.objects.filter(state__in=UNDER_WAY).order_by("pk")
    # Looking needs no write lock, and a fetch may take hours.
    ready = under_way.exclude(job__state__in=UNFINISHED).exclude(updates.IS_BEHIND)
    for update in ready.select_related("page_set__project"):
        while _advance(update):
            pass


@transaction.atomic
def _advance(seen: Update) -> bool:
    """Gives whether it has come to another step."""
    lock(seen.page_set.project)
    update = Update.objects.filter(pk=seen.pk, state__in=UNDER_WAY).first()
    if update is None or (update.job and update.job.state in UNFINISHED):
        return False
    state = update.state
    try:
        with transaction.atomic():
            STEPS[state](update)
            update.save()
    except Exception as error:  # One update's fault must not hold up all the others.
        reason = reason_for(error)
        update.refresh_from_db()
        updates.end(update, UpdateState.FAILED, reason)
        title = f"{update.page_set} was not updated"
        alerts.tell_of_failure(update.page_set, "update", title, [reason], "delivery/")
    return update.state != state


def _begin(update: Update) -> None:
    site = update.page_set
    if site.updates.filter(state__in=AT_WORK).exists():
        return
    reached = [pk for source in _sources(site) for pk in reached_from(source)]
    if Version.objects.filter(page_set__in=[site.pk, *reached]).exists():
        _fetch_or_run(update)
    else:
        updates.end(update, UpdateState.SKIPPED, "It has no version yet. Publish one.")


def _sources(site: PageSet) -> QuerySet[Source]:
    """Mostly one. Detail pages that come from a sitemap of their own make a second."""
    return Source.objects.filter(page_set__in=joins.sets_of(site)).order_by("pk")


def _fetch_or_run(update: Update) -> None:
    if source := _sources(update.page_set).exclude(fetches__updates=update).first():
        # One that somebody has started is as good, and a second may not run beside it.
        fetch = fetching.under_way(source) or fetching.start(source, update.author)
        update.fetches.add(fetch)
        update.state, update.job = UpdateState.FETCHING, fetch.job
    else:
        _run(update)


def _after_fetching(update: Update) -> None:
    fetch = update.fetches.order_by("source").last()
    if fetch is None or fetch.state == JobState.CANCELLED:
        updates.end(update, UpdateState.CANCELLED, "The fetch was cancelled.")
    elif fetch.state in UNFINISHED:  # It was resumed.
        update.job = fetch.job
    else:
        error = fetch.job.error if fetch.job else ""
        _tell_of_fetch(fetch, error)
        if fetch.state == JobState.FAILED:
            updates.end(update, UpdateState.FAILED, error)
        else:
            update.warnings += fetch.job.warnings if fetch.job else []
            _fetch_or_run(update)


def _tell_of_fetch(fetch: Fetch, error: str) -> None:
    """An address that always fails must not hide the day on which most do."""
    page_set = fetch.source.page_set
    lines = [f"{each.url}: {each.reason}" for each in fetching.failures(fetch)[:FAILURES_NAMED]]
    lines = [*(lines or [error]), "What was read there before stays as it was."]
    title = f"{fetch.failed:,} of the addresses of {page_set}" if not error else str(page_set)
    if error or fetch.failed > fetch.fetched:
        subject = "fetch"
    else:
        alerts.end(page_set.project_id, f"fetch {page_set.pk}")
        subject = "addresses"
    if error or fetch.failed:
        path = f"sets/{page_set.pk}/source/"
        alerts.tell_of_failure(page_set, subject, f"{title} could not be fetched", lines, path)
    else:
        alerts.end(page_set.project_id, f"addresses {page_set.pk}")


def _run(update: Update) -> None:
    site, sets = update.page_set, joins.sets_of(update.page_set)
    fetched = Batch.objects.filter(fetches__updates=update).order_by("pk")
    batches = {batch.page_set: batch for batch in fetched}
    for page_set in sets:
        version, batch = versions.current(page_set), batches.get(page_set)
        if version is None:
            update.warnings.append(f"{page_set} has no version yet, so its fields are left out.")
        elif (batch.pages if batch else page_set.pages).exists():
            run = _done_already(version, batch) or running.start(version, update.author, batch)
            update.runs.add(run)
    # Links may lead to a set that is not joined to this one, and so is a site of its own.
    for other in {joins.root_of(each) for each in batches} - {site}:
        if not _sources(other).exists():
            updates.ask(other, update.author, f"A fetch of {site}")
    update.state = UpdateState.RUNNING
    if not update.runs.exists():
        updates.end(update, UpdateState.SKIPPED, "It has nothing to run.")


def _done_already(version: Version, batch: Batch | None) -> Run | None:
    """The set's latest run, if another would read the same pages with the same version."""
    run = version.page_set.runs.first()
    if run is None or run.version_id != version.pk or run.state in LOST:
        return None
    if batch:
        return run if run.batch_id == batch.pk else None
    has_later_pages = version.page_set.batches.filter(created_at__gt=run.created_at).exists()
    return None if run.batch_name or has_later_pages else run


def _after_running(update: Update) -> None:
    for run in update.runs.all():
        if run.state in UNFINISHED:
            update.job = run.job
            return
        if run.state == JobState.CANCELLED:
            updates.end(update, UpdateState.CANCELLED, f"{run} was cancelled.")
            return
        if run.state == JobState.FAILED:
            raise StudioError(f"{run} failed. {run.job.error if run.job else ''}")
    update.state = UpdateState.COMPARING


def _compare(update: Update) -> None:
    site = update.page_set
    state = intake.state_of_table(site)
    if state == intake.State.FAILED:
        raise StudioError("Its records could not be compared. The Table tab says why.")
    if state == intake.State.WAITING:
        update.job = intake.start(site) or update.job
        return
    if reason := keys.why_lost(site):
        raise StudioError(reason)
    update.runs.add(*updates.unclaimed_runs(site))
    update.state = UpdateState.DELIVERING
    update.job = jobs.start(
        JobKind.DELIVER, site.project_id, site.pk, update.author, {}, exclusive=False
    )


def _after_delivering(update: Update) -> None:
    """The job ends the update as it succeeds, so here it has not."""
    if update.job and update.job.state == JobState.FAILED:
        raise StudioError(update.job.error)
    updates.end(update, UpdateState.CANCELLED, "The delivery was cancelled.")


STEPS: dict[str, Callable[[Update], None]] = {
    UpdateState.WAITING: _begin,
    UpdateState.FETCHING: _after_fetching,
    UpdateState.RUNNING: _after_running,
    UpdateState.COMPARING: _compare,
    UpdateState.DELIVERING: _after_delivering,
}
