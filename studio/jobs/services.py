"""Starting, cancelling and recovering jobs."""

import logging
from collections.abc import Mapping
from datetime import timedelta
from functools import partial

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import TextChoices
from django.utils import timezone
from kombu.exceptions import OperationalError

from studio.api.errors import ConflictError
from studio.celery import app
from studio.jobs.models import UNFINISHED, Job, JobState

logger = logging.getLogger(__name__)

# Many missed heartbeats, and longer than a heartbeat may wait for SQLite's write lock.
STALE_AFTER = timedelta(seconds=30)
# A job that has lost this many workers is probably what kills them.
MAX_ATTEMPTS = 3


@transaction.atomic
def start(
    kind: TextChoices,
    project_id: int,
    page_set_id: int | None,
    author: User,
    parameters: Mapping[str, object],
) -> Job:
    """Each app lists its own kinds: the value names a Celery task, and the label is the title."""
    if page_set_id and Job.objects.filter(page_set_id=page_set_id, state__in=UNFINISHED).exists():
        raise ConflictError("This page set has a job under way. Wait for it, or cancel it.")
    job = Job.objects.create(
        kind=kind.value,
        title=kind.label,
        project_id=project_id,
        page_set_id=page_set_id,
        author=author,
        parameters=parameters,
        message="Waiting for a worker",
    )
    transaction.on_commit(partial(_send, job))
    return job


@transaction.atomic
def cancel(job: Job) -> None:
    row = Job.objects.filter(pk=job.pk)
    row.filter(state__in=UNFINISHED).update(cancel_requested=True)
    row.filter(state=JobState.QUEUED).update(
        state=JobState.CANCELLED, message="", finished_at=timezone.now()
    )
    job.refresh_from_db()


def recover() -> None:
    """Send again each job whose worker or message was lost. A spare message does no harm."""
    now = timezone.now()
    stale = Job.objects.filter(state__in=UNFINISHED, seen_at__lt=now - STALE_AFTER)
    for job in stale:
        row = stale.filter(pk=job.pk)
        if job.cancel_requested:
            row.update(state=JobState.CANCELLED, message="", finished_at=now)
        elif job.attempt >= MAX_ATTEMPTS:
            error = f"The worker stopped {job.attempt} times on this job. It may need more memory."
            row.update(state=JobState.FAILED, message="", error=error, finished_at=now)
        elif row.update(
            state=JobState.QUEUED, progress=0, message="Waiting for a worker", seen_at=now
        ):
            _send(job)


def _send(job: Job) -> None:
    try:
        app.send_task(job.kind, args=[job.pk], ignore_result=True)
    except OperationalError as error:
        logger.warning("The broker did not take %s, which will be sent again: %s", job, error)
