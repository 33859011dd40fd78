"""Times that can be compared on a busy machine."""

import os
import time
from contextlib import contextmanager
from statistics import median

# No new round starts after this much CPU time: slow work needs few rounds to be measured well.
RACE_SECONDS = 20


def timed(work):
    """What `work` returns, and the CPU seconds that it took."""
    start = time.process_time()
    return work(), time.process_time() - start


@contextmanager
def one_core():
    """Keep this process, and those that it starts, on one core."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def race(*rivals, rounds):
    """Each rival's median CPU seconds. They take turns, so a change in load meets them all."""
    laps = []
    with one_core():
        while len(laps) <= rounds and sum(map(sum, laps)) < RACE_SECONDS:
            laps.append([timed(rival)[1] for rival in rivals])
    # The first lap only warms up, unless it was so long that there is no other.
    return [median(seconds) for seconds in zip(*(laps[1:] or laps), strict=True)]
