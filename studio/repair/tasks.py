from studio.celery import app
from studio.jobs.running import run
from studio.repair import proposing
from studio.repair.models import JobKind


@app.task(name=JobKind.REPAIR.value)
def repair(job_id: int) -> None:
    run(job_id, proposing.run_repair)
