"""Chores that each web server and each worker's keeper does, so that they outlive any of them."""

import logging
import threading
import time
from collections.abc import Callable

from django.core.management import call_command
from django.db import close_old_connections

from studio.api import faults
from studio.changes.intake import compare_new_runs
from studio.jobs import broker, recovery, workers
from studio.pagesets.services import delete_unused_blobs
from studio.pagesets.uploading import tidy_uploads
from studio.schedules import lifetimes, noticing, scheduling, sending, steps
from studio.server.repeats import forget_answers
from studio.sites.uploads import run_new_batches
from studio.sources.fetching import tidy_fetches
from studio.transfer.background import tidy_archives
from studio.transfer.importing import tidy_imports

logger = logging.getLogger(__name__)

Chore = Callable[[], None]

# An update waits this long, at most, between two of its steps.
SCHEDULES_SECONDS = 1
KEEPING_UP: list[Chore] = [
    scheduling.start_due,
    noticing.notice,
    steps.advance_all,
    sending.start_due,
]


def start() -> None:
    # Each list has a thread, and so a connection. Slow tidying must not hold up recovery.
    rounds: list[tuple[float, list[Chore]]] = [
        (workers.beat_seconds(), [recovery.recover]),
        (workers.beat_seconds(), [compare_new_runs, run_new_batches]),
        (SCHEDULES_SECONDS, KEEPING_UP),
        (
            60,
            [
                tidy_uploads,
                tidy_imports,
                tidy_archives,
                tidy_fetches,
                lifetimes.delete_expired,
                delete_unused_blobs,
                broker.prune,
                forget_answers,
                _delete_expired_sessions,
            ],
        ),
    ]
    for seconds, chores in rounds:
        threading.Thread(target=_repeat, args=[seconds, chores], daemon=True).start()


def do(chore: Chore) -> None:
    """Do a chore that will come round again, so that its failure is only logged."""
    try:
        chore()
    except Exception as error:
        fault = faults.explain(error)
        logger.error("A chore failed. %s", fault.detail, exc_info=fault.code != faults.NO_STORAGE)
    close_old_connections()


def _repeat(seconds: float, chores: list[Chore]) -> None:
    while True:
        time.sleep(seconds)
        for chore in chores:
            do(chore)


def _delete_expired_sessions() -> None:
    call_command("clearsessions")
