"""The Celery worker's process.

Its standard input is a pipe from its keeper. When that closes, however the keeper ended, the
worker's whole process group ends. Nothing is lost by that: a job's row outlives its worker.
"""

import gc
import os
import signal
import sys
import threading
import warnings

from studio.server.collector import collector_paused

# Jobs yield the processor to the web server, where people are waiting.
NICENESS = 10


def _end_with_keeper() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)


def main() -> None:
    os.nice(NICENESS)
    threading.Thread(target=_end_with_keeper, daemon=True).start()
    with collector_paused():
        from celery.exceptions import SecurityWarning

        from studio.celery import app

        app.loader.import_default_modules()
        gc.freeze()  # No later pass need walk the modules, here or in the pool.
    # As root, as in most containers, Celery advises its --uid option, which the studio lacks.
    warnings.simplefilter("ignore", SecurityWarning)
    solitary = ["--without-mingle", "--without-gossip", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", *solitary])


if __name__ == "__main__":
    main()
