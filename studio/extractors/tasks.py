from studio.celery import app
from studio.extractors import learning, tallies
from studio.extractors.models import JobKind
from studio.jobs.running import run


@app.task(name=JobKind.LEARN.value)
def learn(job_id: int) -> None:
    run(job_id, learning.run_learning)


@app.task(name=JobKind.LABEL.value)
def label(job_id: int) -> None:
    run(job_id, learning.run_labelling)


@app.task(name=JobKind.TALLY.value)
def tally(job_id: int) -> None:
    run(job_id, tallies.run_tally)
