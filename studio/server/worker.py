"""The Celery worker of `trinity-studio up`, and the handle by which `up` keeps it running.

The worker's standard input is a pipe from its parent. When that closes, however the parent ended,
the worker's whole process group ends. Nothing is lost by that: a job's row outlives its worker.
"""

import logging
import os
import signal
import subprocess
import sys
import threading
import warnings
from contextlib import suppress

from celery.exceptions import SecurityWarning

from studio.celery import app

logger = logging.getLogger(__name__)

RESTART_SECONDS = 2


class Worker:
    """Runs the worker while the `with` block lasts, and starts it again if it dies."""

    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._keeper = threading.Thread(target=self._keep_running)

    def __enter__(self) -> None:
        self._keeper.start()

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        self._keeper.join()

    def _keep_running(self) -> None:
        while not self._stopping.is_set():
            # In a session of its own, it does not see Ctrl-C, and its pool can be ended with it.
            command = [sys.executable, "-P", "-m", __name__]
            with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as worker:
                while not self._stopping.wait(RESTART_SECONDS) and worker.poll() is None:
                    pass
                _kill_group(worker.pid)
            if not self._stopping.is_set():
                logger.warning("The worker stopped, and is being started again.")


def _kill_group(leader: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    _kill_group(os.getpid())


def main() -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # As root, as in most containers, Celery advises its --uid option, which `up` does not have.
    warnings.simplefilter("ignore", SecurityWarning)
    solitary = ["--without-mingle", "--without-gossip", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", *solitary])


if __name__ == "__main__":
    main()
