from studio.celery import app
from studio.jobs import running
from studio.pagesets import uploading


@app.task(name=uploading.JobKind.UNPACK.value)
def unpack(job_id: int) -> None:
    running.run(job_id, uploading.unpack)
