"""A long job in chunks, which any worker may take.

A message means "take chunks of this job". A worker goes on taking them until other work waits, and
then puts the message at the back of the queue. So a short job waits for a chunk, not for a run.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from studio.jobs import broker, workers
from studio.jobs.models import Chunk, Job, JobState
from studio.jobs.running import Attempt, WithdrawnError, carry_out, run

Plan = Callable[[Attempt], Iterable[Sequence[Any]]]


class ChunkAttempt(Attempt):
    """One worker's hold on a chunk: its `number`, from 0, and the `items` planned for it."""

    def __init__(self, chunk: Chunk, unit: str) -> None:
        super().__init__(chunk.job)
        self.number = chunk.number
        self.items: list[Any] = chunk.items or []
        self._unit = unit
        self._held = Chunk.objects.filter(pk=chunk.pk, attempt=chunk.attempt, seen_at__isnull=False)

    @contextmanager
    def saving(self, **job_values: object) -> Iterator[None]:
        with super().saving(**job_values):
            if not self._held.update(seen_at=Now()):
                raise WithdrawnError
            yield

    @contextmanager
    def completing(self) -> Iterator[None]:
        """The transaction in which to save the chunk's results. It commits once for a chunk."""
        with self.saving(items_done=F("items_done") + len(self.items)):
            yield
            self._held.delete()
            done, total = self._job_row.values_list("items_done", "items_total").get()
            self._job_row.update(**_progress(done, total or 0, self._unit))
            _add_last_step(self.job)

    def is_waited_for(self) -> bool:
        """Whether other work wants a worker."""
        return _others_wait(self.job.pk)

    def go_on(self) -> None:
        """In place of `completing`, for work of no known length: its items wait as a new chunk."""
        with self.saving():
            self._held.delete()
            self.job.chunks.create(number=self.number + 1, items=self.items)


def run_in_chunks(
    job_id: int,
    plan: Plan,
    work: Callable[[ChunkAttempt], None],
    finish: Callable[[Attempt], None],
    unit: str = "pages",
) -> None:
    """`plan` gives each chunk's items, as JSON. `work` ends in `completing`, and `finish`, which
    follows the last chunk, in `succeeding`. Outside those transactions, each may be repeated.
    """
    run(job_id, partial(_split, plan, unit))
    while chunk := _claim(job_id):
        carry_out(ChunkAttempt(chunk, unit), finish if chunk.items is None else work)
        if _others_wait(job_id) and _waiting(job_id).exclude(items__isnull=True).exists():
            broker.send(chunk.job)
            return


def _split(plan: Plan, unit: str, attempt: Attempt) -> None:
    job = attempt.job
    parts = [list(items) for items in plan(attempt)]
    total = sum(map(len, parts))
    with attempt.saving(items_total=total, **_progress(0, total, unit)):
        Chunk.objects.bulk_create(
            Chunk(job=job, number=number, items=items) for number, items in enumerate(parts)
        )
        _add_last_step(job)
    broker.send(job, times=min(len(parts), workers.slots()) - 1)


def _progress(done: int, total: int, unit: str) -> dict[str, object]:
    return {"progress": done / max(total, 1), "message": f"{done:,} of {total:,} {unit}"}


def _add_last_step(job: Job) -> None:
    """The job's row is locked, so just one worker sees the last chunk go."""
    if not job.chunks.exists():
        job.chunks.create(number=0)


def _waiting(job_id: int) -> QuerySet[Chunk]:
    return Chunk.objects.filter(job_id=job_id, job__state=JobState.RUNNING, seen_at=None)


@transaction.atomic
def _claim(job_id: int) -> Chunk | None:
    free = _waiting(job_id).select_for_update(skip_locked=True, of=["self"])
    if chunk := free.select_related("job").first():
        chunk.attempt += 1
        Chunk.objects.filter(pk=chunk.pk).update(attempt=chunk.attempt, seen_at=Now())
    return chunk


def _others_wait(job_id: int) -> bool:
    chunks = Chunk.objects.filter(job__state=JobState.RUNNING, seen_at=None).exclude(job_id=job_id)
    return Job.objects.filter(state=JobState.QUEUED).exists() or chunks.exists()
