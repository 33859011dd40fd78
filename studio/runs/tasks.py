from studio.celery import app
from studio.jobs.chunks import run_in_chunks
from studio.runs import running
from studio.runs.models import JobKind


@app.task(name=JobKind.RUN.value)
def run(job_id: int) -> None:
    run_in_chunks(job_id, running.plan, running.work, running.finish)
