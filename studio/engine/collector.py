"""Pausing the garbage collector while a page's tree is built, or modules are imported.

Every object stays in use until the work ends, so a pass finds nothing to free, and the passes
make the time grow faster than the page.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()
