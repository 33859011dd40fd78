"""A job's life in a worker: claimed once, kept alive by heartbeats, ended with a reason."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from studio.api import faults
from studio.engine import StudioError
from studio.jobs import workers
from studio.jobs.models import Job, JobState

logger = logging.getLogger(__name__)

PROGRESS_SECONDS = 0.2  # Often enough to look live; each report is a write.


class WithdrawnError(Exception):
    """The job was cancelled, deleted or given to another worker."""


class Attempt:
    """One worker's hold on a job. Once the hold is lost, nothing that it does is kept."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._job_row = Job.objects.filter(pk=job.pk, state=JobState.RUNNING, attempt=job.attempt)
        self._held: QuerySet[Any] = self._job_row
        self._next_report = 0.0

    def report(self, progress: float, message: str) -> None:
        if time.monotonic() >= self._next_report:
            with self.saving(progress=progress, message=message):
                self._next_report = time.monotonic() + PROGRESS_SECONDS

    @contextmanager
    def saving(self, **job_values: object) -> Iterator[None]:
        """A transaction that begins only while the hold lasts, and keeps it until it commits."""
        with transaction.atomic():
            if not self._job_row.filter(cancel_requested=False).update(seen_at=Now(), **job_values):
                raise WithdrawnError
            yield

    def succeeding(
        self, message: str, warnings: Sequence[str] = ()
    ) -> AbstractContextManager[None]:
        """The transaction in which to save the result: it is kept only if the job succeeds."""
        return self.saving(
            state=JobState.SUCCEEDED,
            progress=1,
            message=message,
            warnings=list(warnings),
            finished_at=timezone.now(),
        )

    def fail(self, error: str, warnings: Sequence[str] = ()) -> None:
        self._end(self._job_row, JobState.FAILED, error=error, warnings=list(warnings))

    def let_go(self) -> None:
        self._end(self._job_row.filter(cancel_requested=True), JobState.CANCELLED)

    def _end(self, row: QuerySet[Job], state: JobState, **values: object) -> None:
        if self._held.exists():
            row.update(state=state, message="", finished_at=timezone.now(), **values)

    def heartbeats(self) -> AbstractContextManager[None]:
        return workers.heartbeats(self._held, self.job)


A = TypeVar("A", bound=Attempt)


def run(job_id: int, work: Callable[[Attempt], None]) -> None:
    if job := _claim(job_id):
        carry_out(Attempt(job), work)


def carry_out(attempt: A, work: Callable[[A], None]) -> None:
    try:
        with attempt.heartbeats():
            work(attempt)
    except WithdrawnError:
        attempt.let_go()
    except StudioError as error:
        attempt.fail(str(error))
    except MemoryError:
        attempt.fail("The worker ran out of memory on this job.")
    except Exception as error:
        fault = faults.explain(error)
        if fault is faults.UNAVAILABLE:
            raise  # The heartbeats end, so the work is sent again.
        logger.exception("%s failed", attempt.job)
        attempt.fail(fault.detail)


@transaction.atomic
def _claim(job_id: int) -> Job | None:
    row = Job.objects.filter(pk=job_id)
    claimed = row.filter(state=JobState.QUEUED).update(
        state=JobState.RUNNING, attempt=F("attempt") + 1, message="Starting", seen_at=Now()
    )
    return row.get() if claimed else None
