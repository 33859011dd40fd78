"""Extraction on all cores, in the pages' order, with only a few batches in memory at a time."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

from studio.engine import Extractor, StudioError
from studio.engine.extract import Profile, sampled
from studio.engine.limits import MB
from studio.formats.paths import StoredPage
from studio.formats.tables import PageResult

# A batch is large enough to make its trip between processes cheap, and its results stay small.
BATCH_PAGES = 100
BATCH_BYTES = 2 * MB
# Starting a process takes about as long as this many batches.
BATCHES_A_WORKER = 5
# Each worker has its next batch waiting, so it never idles while results are written.
QUEUE_DEPTH = 2

_extractor: Extractor  # In a worker process.


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def extract_all(
    extractor: Extractor, pages: Sequence[StoredPage], jobs: int, profile: Profile
) -> Generator[PageResult, None, None]:
    """Each page is also added to `profile`."""
    sample = sampled(page.name for page in pages) if extractor.baseline else set()
    batches = [[(page, page.name in sample) for page in batch] for batch in _batches(pages)]
    workers = min(jobs, len(batches) // BATCHES_A_WORKER)
    if workers < 2:
        yield from (_extract(extractor, profile, *each) for batch in batches for each in batch)
        return
    # Forking is not safe beside the progress bar's thread.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(workers, context, _start_worker, (extractor.dumps(),))
    pending: deque[Future[tuple[list[PageResult], Profile]]] = deque()

    def oldest() -> list[PageResult]:
        results, part = pending.popleft().result()
        profile.merge(part)
        return results

    try:
        for batch in batches:
            pending.append(pool.submit(_extract_batch, batch))
            if len(pending) > QUEUE_DEPTH * workers:
                yield from oldest()
        while pending:
            yield from oldest()
    except BrokenExecutor:
        raise StudioError("A worker process was killed. If memory ran out, lower --jobs.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(pages: Sequence[StoredPage]) -> Iterator[Sequence[StoredPage]]:
    start = size = 0
    for end, page in enumerate(pages, 1):
        size += page.size
        if size >= BATCH_BYTES or end - start == BATCH_PAGES or end == len(pages):
            yield pages[start:end]
            start, size = end, 0


def _extract(
    extractor: Extractor, profile: Profile, stored: StoredPage, sample: bool
) -> PageResult:
    page = stored.load()
    extraction = extractor.extract(page)
    profile.add(page.name, extraction, sample=sample)
    return PageResult.of(page, extraction, extractor.version)


def _start_worker(extractor_file: str) -> None:
    global _extractor
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C for all.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _extractor = Extractor.loads(extractor_file)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _extract_batch(batch: Sequence[tuple[StoredPage, bool]]) -> tuple[list[PageResult], Profile]:
    profile = _extractor.profile()
    return [_extract(_extractor, profile, *each) for each in batch], profile
