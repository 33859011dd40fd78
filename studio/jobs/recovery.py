"""Sending again the work whose worker or message was lost."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from studio.jobs import broker, workers
from studio.jobs.models import UNFINISHED, Chunk, Job, JobState, Worker
from studio.jobs.services import WAITING

# Work that has lost this many workers is probably what kills them.
MAX_ATTEMPTS = 3


def recover() -> None:
    """Any number of processes may do this at once: each change is a conditional update."""
    _recover_jobs()
    _recover_chunks()
    _occupy_idle_workers()
    for leftovers in (
        Chunk.objects.exclude(job__state__in=UNFINISHED),
        Worker.objects.filter(seen_at__lt=workers.silent_since()),
    ):
        if leftovers.exists():  # Looking needs no write lock.
            leftovers.delete()


def _running_whole() -> QuerySet[Job]:
    return Job.objects.filter(state=JobState.RUNNING, items_total=None)


def _recover_jobs() -> None:
    lost = _running_whole().filter(seen_at__lt=workers.silent_since())
    for job in lost:
        row = lost.filter(pk=job.pk)
        if job.cancel_requested:
            row.update(state=JobState.CANCELLED, message="", finished_at=timezone.now())
        elif job.attempt >= MAX_ATTEMPTS:
            _give_up(row)
        elif row.update(state=JobState.QUEUED, progress=0, message=WAITING, seen_at=Now()):
            broker.send(job)


def _recover_chunks() -> None:
    lost = Chunk.objects.filter(seen_at__lt=workers.silent_since())
    for chunk in lost.filter(job__state=JobState.RUNNING).select_related("job"):
        if chunk.attempt >= MAX_ATTEMPTS:
            _give_up(Job.objects.filter(pk=chunk.job_id, state=JobState.RUNNING))
        elif lost.filter(pk=chunk.pk).update(seen_at=None):
            broker.send(chunk.job)


def _give_up(row: QuerySet[Job]) -> None:
    error = f"The worker stopped {MAX_ATTEMPTS} times on this job. It may need more memory."
    row.update(state=JobState.FAILED, message="", error=error, finished_at=timezone.now())


def _occupy_idle_workers() -> None:
    """Work that waits while a worker is idle has lost its message, or the worker is new."""
    busy = _running_whole().count() + Chunk.objects.exclude(seen_at=None).count()
    idle = workers.slots() - busy
    if idle <= 0:
        return
    waiting = Job.objects.filter(
        Q(state=JobState.QUEUED, seen_at__lt=Now() - timedelta(seconds=workers.beat_seconds()))
        | Q(state=JobState.RUNNING, pk__in=Chunk.objects.filter(seen_at=None).values("job"))
    )
    for job in waiting.order_by("seen_at")[:idle]:
        broker.send(job)
