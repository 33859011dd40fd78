"""The keeper of a Celery worker: it restarts the worker, and reports that it is alive."""

import logging
import os
import secrets
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from functools import partial

import click
from django.conf import settings

from studio.jobs import broker, workers
from studio.server import database, housekeeping

logger = logging.getLogger(__name__)


class Worker:
    """Runs the worker while the `with` block lasts, and starts it again if it dies."""

    def __init__(self) -> None:
        self._name = f"{socket.gethostname()} {secrets.token_hex(4)}"
        self._stopping = threading.Event()
        self._keeper = threading.Thread(target=self._keep_running)

    def __enter__(self) -> None:
        housekeeping.do(self._check_in)
        self._keeper.start()

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        self._keeper.join()
        housekeeping.do(partial(workers.check_out, self._name))

    def _keep_running(self) -> None:
        while not self._stopping.is_set():
            # In a group of its own, it does not see Ctrl-C, and its pool can be ended with it.
            # Not in a session: Linux may give each session an equal share, whatever its niceness.
            command = [sys.executable, "-P", "-m", "studio.server.celery_worker"]
            with subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0) as worker:
                while not self._stopping.wait(workers.beat_seconds()) and worker.poll() is None:
                    housekeeping.do(self._check_in)
                with suppress(ProcessLookupError):
                    os.killpg(worker.pid, signal.SIGKILL)
            if not self._stopping.is_set():
                logger.warning("The worker stopped, and is being started again.")

    def _check_in(self) -> None:
        workers.check_in(self._name, settings.CELERY_WORKER_CONCURRENCY)


def work() -> None:
    """Work until KeyboardInterrupt."""
    database.wait_until_migrated()
    housekeeping.do(broker.prune)
    with Worker():
        housekeeping.start()
        click.echo("The worker is waiting for jobs. Ctrl-C stops it.")
        threading.Event().wait()
