"""Waiting for, and looking at, the processes that a test has started."""

import subprocess
import time

# Only a test that fails waits this long. A worker yields the processor to all else.
PATIENCE_SECONDS = 120


def wait_for(condition, seconds=PATIENCE_SECONDS, longest_pause=0.5):
    """Asks less often as the wait grows: each question takes processor time from the work."""
    start = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - start
        assert waited < seconds, f"Waited {seconds} s in vain."
        time.sleep(min(0.05 + waited / 5, longest_pause))
    return result


def living():
    """The parent of each process."""
    table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat="], text=True)
    rows = map(str.split, table.splitlines())
    return {int(pid): int(parent) for pid, parent, state in rows if not state.startswith("Z")}


def worker_processes(keeper):
    """The Celery worker that this process keeps, and then its pool, once the pool has started."""

    def find():
        parents = living()
        workers = [pid for pid, parent in parents.items() if parent == keeper.pid]
        pool = [pid for pid, parent in parents.items() if parent in workers]
        return pool and workers + pool

    return wait_for(find)
