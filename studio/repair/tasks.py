from functools import partial

from studio.celery import app
from studio.jobs.running import run
from studio.repair import approving, proposing
from studio.repair.models import JobKind
from studio.runs.publishing import publish_in_job


@app.task(name=JobKind.REPAIR.value)
def repair(job_id: int) -> None:
    run(job_id, proposing.run_repair)


@app.task(name=JobKind.APPROVE_REPAIR.value)
def approve_repair(job_id: int) -> None:
    run(job_id, partial(publish_in_job, approving.prepare))
