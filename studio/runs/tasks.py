from functools import partial

from studio.celery import app
from studio.jobs.chunks import run_in_chunks
from studio.jobs.running import run as run_job
from studio.runs import differences, publishing, running
from studio.runs.models import JobKind


@app.task(name=JobKind.RUN.value)
def run(job_id: int) -> None:
    run_in_chunks(job_id, running.plan, running.work, running.finish)


@app.task(name=JobKind.PUBLISH.value)
def publish(job_id: int) -> None:
    run_job(job_id, partial(publishing.publish_in_job, publishing.from_draft))


@app.task(name=JobKind.IMPORT_VERSION.value)
def import_version(job_id: int) -> None:
    run_job(job_id, partial(publishing.publish_in_job, publishing.from_file))


@app.task(name=JobKind.ROLL_BACK.value)
def roll_back(job_id: int) -> None:
    run_job(job_id, partial(publishing.publish_in_job, publishing.from_version))


@app.task(name=JobKind.COMPARE_VERSIONS.value)
def compare_versions(job_id: int) -> None:
    run_job(job_id, differences.work_out)
