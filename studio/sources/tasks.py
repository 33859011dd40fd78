from studio.celery import app
from studio.jobs.chunks import run_in_chunks
from studio.sources import fetching
from studio.sources.models import JobKind


@app.task(name=JobKind.FETCH.value)
def fetch(job_id: int) -> None:
    run_in_chunks(job_id, fetching.plan, fetching.work, fetching.finish)
