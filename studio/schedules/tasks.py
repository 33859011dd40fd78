from studio.celery import app
from studio.jobs.running import run
from studio.schedules import delivering, sending
from studio.schedules.models import JobKind


@app.task(name=JobKind.DELIVER.value)
def deliver(job_id: int) -> None:
    run(job_id, delivering.deliver)


@app.task(name=JobKind.SEND.value)
def send(job_id: int) -> None:
    run(job_id, sending.send_all)
