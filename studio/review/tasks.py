from studio.celery import app
from studio.jobs.running import run
from studio.review import learners, proposals
from studio.review.models import JobKind


@app.task(name=JobKind.PROPOSE.value)
def propose(job_id: int) -> None:
    run(job_id, proposals.run)


@app.task(name=JobKind.COMPARE.value)
def compare(job_id: int) -> None:
    run(job_id, learners.run)
