"""Starting and cancelling jobs."""

from collections.abc import Mapping
from functools import partial

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Q, TextChoices
from django.utils import timezone

from studio.api.errors import ConflictError
from studio.jobs import broker
from studio.jobs.models import UNFINISHED, Job, JobState

WAITING = "Waiting for a worker"


@transaction.atomic
def start(
    kind: TextChoices,
    project_id: int | None,
    page_set_id: int | None,
    author: User | None,
    parameters: Mapping[str, object],
    *,
    exclusive: bool = True,
) -> Job:
    """Each app lists its own kinds: the value names a Celery task, and the label is the title."""
    try:
        job = Job.objects.create(
            kind=kind.value,
            title=kind.label,
            project_id=project_id,
            page_set_id=page_set_id,
            author=author,
            exclusive=exclusive,
            parameters=parameters,
            message=WAITING,
        )
    except IntegrityError:
        raise ConflictError(
            "This page set has a job under way. Wait for it, or cancel it."
        ) from None
    transaction.on_commit(partial(broker.send, job))
    return job


@transaction.atomic
def cancel(job: Job) -> None:
    row = Job.objects.filter(pk=job.pk, state__in=UNFINISHED)
    row.update(cancel_requested=True)
    row.filter(Q(state=JobState.QUEUED) | Q(items_total__isnull=False)).update(
        state=JobState.CANCELLED, message="", finished_at=timezone.now()
    )
    job.refresh_from_db()
