"""Sending each destination's deliveries, oldest first.

One that fails holds up those behind it, so a receiver never sees an old price after a new one. A
worker that is killed between sending and saving sends the same delivery again, under the same id.
"""

from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from studio.changes import table
from studio.jobs import services as jobs
from studio.jobs.models import UNFINISHED
from studio.jobs.running import Attempt
from studio.projects.services import lock
from studio.schedules import alerts, databases, mail, outbox, webhooks
from studio.schedules.errors import UndeliveredError, reason_for
from studio.schedules.models import Cursor, Delivery, Destination, JobKind, Kind

# Seconds from each failure to the next try: about a day in all. After the last, the deliveries
# wait for a new one to be added, or for someone to retry them.
PAUSES = (5, 60, 5 * 60, 30 * 60, 2 * 3600, 5 * 3600, 8 * 3600, 8 * 3600)
# A receiver that restarts is no news. This many failures take six minutes.
FAILURES_TO_TELL = 4
TRIES_KEPT = 20

# Each gives the outcome for the log, or raises UndeliveredError.
SENDERS: dict[str, Callable[[Delivery], str]] = {
    Kind.WEBHOOK: webhooks.send,
    Kind.WEBHOOK_ALERT: webhooks.send,
    Kind.MAIL_ALERT: mail.send,
    Kind.DATABASE: databases.send,
}


def unsent(destination: Destination) -> QuerySet[Delivery]:
    return destination.deliveries.filter(sent_at=None).order_by("pk")


def start_due() -> None:
    """Any number of processes may do this at once: a destination has one job at a time."""
    due = Delivery.objects.filter(due_at__lte=timezone.now()).values("destination")
    idle = Destination.objects.filter(pk__in=due, is_paused=False)
    for destination in idle.exclude(job__state__in=UNFINISHED):
        with transaction.atomic():
            parameters = {"destination": destination.pk}
            job = jobs.start(
                JobKind.SEND, destination.project_id, None, None, parameters, exclusive=False
            )
            if not Destination.objects.filter(pk=destination.pk, job=destination.job_id).update(
                job=job
            ):
                transaction.set_rollback(True)
            # If the job itself fails or is cancelled, the next must not follow at once.
            unsent(destination).update(due_at=timezone.now() + timedelta(seconds=PAUSES[1]))


def send_all(attempt: Attempt) -> None:
    waiting = Delivery.objects.filter(
        destination=attempt.job.parameters["destination"],
        destination__is_paused=False,
        sent_at=None,
    )
    waiting = waiting.select_related("destination__project").order_by("pk")
    while delivery := waiting.first():
        destination = delivery.destination
        if destination.kind == Kind.WEBHOOK and not delivery.body:
            _fill_in(attempt, delivery)
            continue
        try:
            outcome = SENDERS[destination.kind](delivery)
        except Exception as error:
            reason = reason_for(error)
            with attempt.saving():
                _note_failure(delivery, reason, getattr(error, "retry_after", None))
            raise UndeliveredError(reason) from None
        with attempt.saving(message=f"Sent to {destination}"):
            _note(delivery, outcome, sent_at=timezone.now(), due_at=None, body="")
            alerts.end(destination.project_id, f"sending {destination.pk}")
    with attempt.succeeding("Sent"):
        pass


def _fill_in(attempt: Attempt, delivery: Delivery) -> None:
    """Replaces a whole table that a webhook waits for by its sites, and a site by its messages."""
    destination, cursor = delivery.destination, delivery.cursor
    if cursor is None:
        with attempt.saving():
            delivery.delete()
            for each in Cursor.objects.filter(page_set__project=destination.project_id):
                outbox.add_whole_table(destination, each)
        return
    changes = table.changes(cursor.page_set, None, cursor.comparison) if cursor.comparison else ()
    with outbox.packed(cursor, "table", changes) as add_to, attempt.saving():
        lock(destination.project)
        if Cursor.objects.filter(pk=cursor.pk, comparison=cursor.comparison_id).exists():
            unsent(destination).filter(cursor=cursor).delete()  # The table has all that they have.
            add_to(destination)


def _note(delivery: Delivery, outcome: str, **values: object) -> None:
    tries = [*delivery.tries, {"at": timezone.now().isoformat(), "outcome": outcome}]
    Delivery.objects.filter(pk=delivery.pk).update(tries=tries[-TRIES_KEPT:], **values)


def _note_failure(delivery: Delivery, reason: str, retry_after: float | None) -> None:
    due_at = None
    if delivery.failures < len(PAUSES):
        pause = max(PAUSES[delivery.failures], min(retry_after or 0, PAUSES[-1]))
        due_at = timezone.now() + timedelta(seconds=pause)
    _note(delivery, reason, failures=delivery.failures + 1)
    unsent(delivery.destination).update(due_at=due_at)
    if delivery.failures + 1 >= FAILURES_TO_TELL:
        alerts.tell_of_sending(delivery.destination, reason)
