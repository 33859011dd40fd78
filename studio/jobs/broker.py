"""Messages to the workers. One that is lost is sent again, and a spare one does no harm."""

import logging
from typing import Any

from kombu.exceptions import OperationalError

from studio.celery import app
from studio.jobs.models import Job

logger = logging.getLogger(__name__)


def send(job: Job, times: int = 1) -> None:
    try:
        for _ in range(times):
            app.send_task(job.kind, args=[job.pk], ignore_result=True)
    except OperationalError as error:
        logger.warning("The broker did not take %s, which will be sent again: %s", job, error)


def prune() -> None:
    """Drop the messages that were delivered, which the embedded broker would keep for ever.

    It also creates the broker's tables and queue, over which a worker and a sender would race.
    """
    with app.connection_for_write() as connection:
        if connection.transport_cls == "embedded":
            channel: Any = connection.default_channel
            channel.queue_declare(app.conf.task_default_queue)
            with channel.session as session:
                session.query(channel.message_cls).filter_by(visible=False).delete()
                session.commit()
