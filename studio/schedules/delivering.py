"""An update's last step: what has changed since the cursor goes into the outbox.

The deliveries, the alerts and the cursor's move are one transaction, so each change is queued once.
A run that is held back is in no comparison, so nothing of it can get here.
"""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import chain

from django.utils import timezone

from studio.changes import intake, joins, keys, table
from studio.changes.models import Comparison
from studio.jobs.running import Attempt, WithdrawnError
from studio.pagesets.models import PageSet
from studio.pagesets.reports import count_pages
from studio.projects.services import lock
from studio.runs.checks import Check
from studio.runs.models import Run
from studio.schedules import alerts, outbox, updates
from studio.schedules.models import Cursor, Event, Kind, Update, UpdateState


def deliver(attempt: Attempt) -> None:
    update = Update.objects.filter(job=attempt.job).first()
    if update is None:
        raise WithdrawnError
    site, project = update.page_set, update.page_set.project
    cursor = Cursor.objects.filter(page_set=site).first() or _first_cursor(site)
    before, now, held = cursor.comparison, intake.latest(site), intake.held_runs(site)

    def changes() -> Iterator[table.Change]:
        return table.changes(site, before.pk, now) if before and now else iter(())

    kinds = {change.key: change.kind for change in changes()}
    outcome = _outcome(site, before, now, Counter(kinds.values()))
    listeners = alerts.listeners(project.pk, Event.NEW, Event.CHANGED, Event.GONE)
    tellings = [alerts.sift(alert, site, changes()) for alert in listeners]
    news = chain(changes(), _marked(cursor, now, kinds)) if now and now != before else ()
    # A field that is renamed or newly filled is no change, so a webhook then needs every record.
    columns = table.columns(site)
    is_whole = not before or columns != cursor.columns
    with outbox.packed(cursor, "changes", news) as add_to, attempt.succeeding("Delivered"):
        lock(project)
        if now != before or not held:
            cursor.comparison, cursor.columns, cursor.delivered_at = now, columns, timezone.now()
            cursor.save()
            if now:
                _queue(cursor, add_to, outcome, is_whole=is_whole)
                update.warnings = list(dict.fromkeys([*update.warnings, *now.warnings]))
        for tell in tellings:
            tell()
        if held and kinds:
            update.warnings.append(f"What did not drift was delivered: {outcome}.")
        _end(update, held, outcome)


def _marked(cursor: Cursor, now: Comparison, changed: Container[str]) -> Iterator[table.Change]:
    """The other records whose doubts differ from those delivered. The cursor gets today's."""
    delivered, cursor.doubts = cursor.doubts, {}
    for row in table.rows(cursor.page_set, now):
        if row.doubted:
            cursor.doubts[row.key] = row.doubted
        if (
            cursor.comparison
            and row.key not in changed
            and row.doubted != delivered.get(row.key, [])
        ):
            yield table.Change(outbox.MARKED, row.key, None, row)


def _queue(cursor: Cursor, add_to: outbox.Adder, outcome: str, *, is_whole: bool) -> None:
    for destination in cursor.page_set.project.destinations.all():
        if destination.kind == Kind.DATABASE:
            outbox.add(destination, f"{cursor}: {outcome}", cursor=cursor)
        elif destination.kind == Kind.WEBHOOK and is_whole:
            outbox.add_whole_table(destination, cursor)
        elif destination.kind == Kind.WEBHOOK:
            add_to(destination)


def _first_cursor(site: PageSet) -> Cursor:
    """Two page sets may have one name, and two sites of a table may not."""
    taken = {each.site for each in Cursor.objects.filter(page_set__project=site.project_id)}
    twin = PageSet.objects.filter(project=site.project_id, name=site.name, pk__lt=site.pk)
    is_taken = site.name in taken or twin.exists()
    return Cursor(page_set=site, site=f"{site.name} ({site.pk})" if is_taken else site.name)


def _outcome(
    site: PageSet, before: Comparison | None, now: Comparison | None, counts: Counter[str]
) -> str:
    if now:
        return outbox.counted(counts) if before else "the whole table"
    return "no records yet" if keys.key_of(site.project) else "no key, so only to stable addresses"


def _end(update: Update, held: Sequence[Run], outcome: str) -> None:
    site = update.page_set
    alerts.end(site.project_id, f"update {site.pk}")
    if drifted := held or [run for run in update.runs.all() if _reads_nothing(run)]:
        alerts.tell_of_drift(site, drifted)
    else:
        alerts.end(site.project_id, f"drift {site.pk}")
        _tell_of_rejected(update)
    if held:
        update.runs.add(*held)
        reasons = (f"{run.page_set}: {Check.of(run).warnings[0]}" for run in held)
        updates.end(update, UpdateState.HELD, "\n".join(reasons))
    else:
        updates.end(update, UpdateState.DELIVERED, f"{outcome.capitalize()}.")


def _tell_of_rejected(update: Update) -> None:
    """A robot test on one page is no drift, and yet its records go stale."""
    site = update.page_set
    last = (each.runs.exclude(finished_at=None).first() for each in joins.sets_of(site))
    if count := sum(run.rejected for run in last if run):
        title = f"{count_pages(count)} of {site} could not be read"
        alerts.tell_of_failure(site, "rejected", title, update.warnings, f"table/?set={site.pk}")
    else:
        alerts.end(site.project_id, f"rejected {site.pk}")


def _reads_nothing(run: Run) -> bool:
    """A site of a page or two is too small to judge drift by, and must not go stale in silence."""
    was_matched = not run.measures or run.measures["baseline"]["matched"]
    return bool(was_matched) and not run.matched and not run.drift
