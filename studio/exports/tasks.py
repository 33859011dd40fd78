from studio.celery import app
from studio.exports import services
from studio.exports.models import JobKind
from studio.jobs import running


@app.task(name=JobKind.EXPORT.value)
def export(job_id: int) -> None:
    running.run(job_id, services.work_out)
