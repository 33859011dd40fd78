"""A job's life in a worker: claimed once, kept alive by heartbeats, ended with a reason."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from django.db import DatabaseError, connection, transaction
from django.db.models import F
from django.utils import timezone

from studio.engine.errors import StudioError
from studio.jobs.models import Job, JobState

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 3
PROGRESS_SECONDS = 0.2  # Often enough to look live; each report is a write.


class WithdrawnError(Exception):
    """The job was cancelled, deleted or given to another worker."""


class Attempt:
    """One worker's hold on a job. Once the hold is lost, nothing that it does is kept."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._held = Job.objects.filter(pk=job.pk, state=JobState.RUNNING, attempt=job.attempt)
        self._next_report = 0.0

    def report(self, progress: float, message: str) -> None:
        if time.monotonic() >= self._next_report:
            self._go_on(progress=progress, message=message)
            self._next_report = time.monotonic() + PROGRESS_SECONDS

    @contextmanager
    def succeeding(self, message: str, warnings: Sequence[str] = ()) -> Iterator[None]:
        """The transaction in which to save the result: it is kept only if the job succeeds."""
        with transaction.atomic():
            self._go_on(
                state=JobState.SUCCEEDED,
                progress=1,
                message=message,
                warnings=list(warnings),
                finished_at=timezone.now(),
            )
            yield

    def end(self, state: JobState, error: str = "") -> None:
        self._held.update(state=state, message="", error=error, finished_at=timezone.now())

    @contextmanager
    def heartbeats(self) -> Iterator[None]:
        done = threading.Event()
        thread = threading.Thread(target=self._beat, args=[done], daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()

    def _beat(self, done: threading.Event) -> None:
        while not done.wait(HEARTBEAT_SECONDS):
            try:
                self._held.update(seen_at=timezone.now())
            except DatabaseError as error:
                logger.warning("A heartbeat of %s was not written: %s", self.job, error)
        connection.close()

    def _go_on(self, **values: object) -> None:
        if not self._held.filter(cancel_requested=False).update(**values):
            raise WithdrawnError


def run(job_id: int, work: Callable[[Attempt], None]) -> None:
    job = _claim(job_id)
    if job is None:
        return
    attempt = Attempt(job)
    try:
        with attempt.heartbeats():
            work(attempt)
    except WithdrawnError:
        attempt.end(JobState.CANCELLED)
    except StudioError as error:
        attempt.end(JobState.FAILED, str(error))
    except Exception:
        logger.exception("%s failed", job)
        attempt.end(JobState.FAILED, "The studio met a fault of its own. Its log has the details.")


@transaction.atomic
def _claim(job_id: int) -> Job | None:
    row = Job.objects.filter(pk=job_id)
    claimed = row.filter(state=JobState.QUEUED).update(
        state=JobState.RUNNING, attempt=F("attempt") + 1, message="Starting", seen_at=timezone.now()
    )
    return row.get() if claimed else None
