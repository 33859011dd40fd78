from studio.celery import app
from studio.changes import comparing
from studio.changes.models import JobKind
from studio.jobs.running import run


@app.task(name=JobKind.COMPARE_RECORDS.value)
def compare_records(job_id: int) -> None:
    run(job_id, comparing.work)
