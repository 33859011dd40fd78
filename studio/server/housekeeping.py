"""Chores that the web process does in the background, so that they go on when a worker is lost."""

import logging
import threading
import time
from collections.abc import Callable

from django.db import close_old_connections

from studio.jobs import broker, recovery
from studio.pagesets.services import delete_unused_blobs

logger = logging.getLogger(__name__)

SECONDS_BETWEEN: dict[Callable[[], None], int] = {
    recovery.recover: 5,
    broker.prune: 600,
    delete_unused_blobs: 60,
}


def start() -> None:
    for chore, seconds in SECONDS_BETWEEN.items():
        threading.Thread(target=_repeat, args=[chore, seconds], daemon=True).start()


def _repeat(chore: Callable[[], None], seconds: int) -> None:
    while True:
        time.sleep(seconds)
        try:
            chore()
        except Exception:
            logger.exception("%s failed, and will be tried again", chore.__name__)
        close_old_connections()
