from studio.celery import app
from studio.extractors import learning
from studio.extractors.models import JobKind
from studio.jobs.running import run


@app.task(name=JobKind.LEARN.value)
def learn(job_id: int) -> None:
    run(job_id, learning.run_learning)


@app.task(name=JobKind.LABEL.value)
def label(job_id: int) -> None:
    run(job_id, learning.run_labelling)
