from studio.celery import app
from studio.jobs import running
from studio.transfer.background import run_import
from studio.transfer.models import JobKind


@app.task(name=JobKind.IMPORT_PROJECT.value)
def import_project(job_id: int) -> None:
    running.run(job_id, run_import)
