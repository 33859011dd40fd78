"""Which workers are alive."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import Error, connection
from django.db.models import Expression, QuerySet, Sum
from django.db.models.functions import Now

from studio.jobs.models import Worker

logger = logging.getLogger(__name__)

BEATS_A_SILENCE = 10


def beat_seconds() -> float:
    return settings.WORKER_SILENCE.total_seconds() / BEATS_A_SILENCE


def silent_since() -> Expression:
    """Whatever was last seen before this time is lost."""
    return Now() - settings.WORKER_SILENCE


@contextmanager
def heartbeats(held: QuerySet[Any], title: object) -> Iterator[None]:
    """Keeps `seen_at` of the `held` row fresh for as long as this lasts."""
    done = threading.Event()

    def beat() -> None:
        while not done.wait(beat_seconds()):
            try:
                held.update(seen_at=Now())
            except Error as error:
                logger.warning("A heartbeat of %s was not written: %s", title, error)
                connection.close()
        connection.close()

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def check_in(name: str, slots: int) -> None:
    if not Worker.objects.filter(name=name).update(seen_at=Now()):
        Worker.objects.create(name=name, slots=slots, seen_at=Now())


def check_out(name: str) -> None:
    Worker.objects.filter(name=name).delete()


def living() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gte=silent_since())


def slots() -> int:
    return living().aggregate(slots=Sum("slots"))["slots"] or 0
