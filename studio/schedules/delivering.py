"""An update's last step: what has changed since the cursor goes into the outbox.

The deliveries, the alerts and the cursor's move are one transaction, so each change is queued once.
A run that is held back is in no comparison, so nothing of it can get here.
"""

from collections import Counter
from collections.abc import Iterator

from django.utils import timezone

from studio.changes import intake, table
from studio.changes.models import Comparison
from studio.jobs.running import Attempt, WithdrawnError
from studio.pagesets.models import PageSet
from studio.projects.services import lock
from studio.runs.checks import Check
from studio.schedules import alerts, outbox, updates
from studio.schedules.models import Cursor, Event, Kind, Update, UpdateState

NO_KEY = "The project has no key, so only a stable address gets the records."


def deliver(attempt: Attempt) -> None:
    update = Update.objects.filter(job=attempt.job).first()
    if update is None:
        raise WithdrawnError
    site, project = update.page_set, update.page_set.project
    cursor = Cursor.objects.filter(page_set=site).first() or _first_cursor(site)
    before, now = cursor.comparison, intake.latest(site)

    def changes() -> Iterator[table.Change]:
        return table.changes(site, before.pk, now) if before and now else iter(())

    counts = Counter(change.kind for change in changes())
    listeners = alerts.listeners(project.pk, Event.NEW, Event.CHANGED, Event.GONE)
    tellings = [alerts.sift(alert, site, changes()) for alert in listeners]
    with outbox.packed(cursor, "changes", changes()) as add_to, attempt.succeeding("Delivered"):
        lock(project)
        cursor.comparison, cursor.delivered_at = now, timezone.now()
        cursor.save()
        for destination in project.destinations.all() if now else ():
            if destination.kind == Kind.WEBHOOK:
                add_to(destination)
                # A field that is newly filled is no change, and the receiver needs it all the same.
                if now and (before is None or before.fields != now.fields):
                    outbox.add_whole_table(destination, cursor)
            elif destination.kind == Kind.DATABASE:
                outbox.add(destination, f"{cursor}: {_outcome(before, now, counts)}", cursor=cursor)
        for tell in tellings:
            tell()
        if now and now != before:
            update.warnings += now.warnings
        _end(update, f"{_outcome(before, now, counts)}.".capitalize() if now else NO_KEY)


def _first_cursor(site: PageSet) -> Cursor:
    """Two page sets may have one name, and two sites of a table may not."""
    taken = {each.site for each in Cursor.objects.filter(page_set__project=site.project_id)}
    twin = PageSet.objects.filter(project=site.project_id, name=site.name, pk__lt=site.pk)
    is_taken = site.name in taken or twin.exists()
    return Cursor(page_set=site, site=f"{site.name} ({site.pk})" if is_taken else site.name)


def _outcome(before: Comparison | None, now: Comparison | None, counts: Counter[str]) -> str:
    return "the whole table" if now and not before else outbox.counted(counts)


def _end(update: Update, outcome: str) -> None:
    site, held = update.page_set, intake.held_runs(update.page_set)
    alerts.end(site.project_id, f"update {site.pk}")
    if held:
        alerts.tell_of_drift(site, held)
        update.runs.add(*held)
        reasons = (f"{run.page_set}: {Check.of(run).warnings[0]}" for run in held)
        updates.end(update, UpdateState.HELD, " ".join(reasons))
    else:
        alerts.end(site.project_id, f"drift {site.pk}")
        updates.end(update, UpdateState.DELIVERED, outcome)
