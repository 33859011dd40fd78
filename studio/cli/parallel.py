"""Extraction on all cores, in the pages' order, with only a few batches in memory at a time."""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle, islice
from multiprocessing.connection import Connection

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

Batch = list[tuple[StoredPage, bool]]
"""Pages, and whether each is in the sample."""
Answer = tuple[list[PageResult], Profile] | Exception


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
    try:
        with ExitStack() as running:
            pipes = [_start_worker(running) for _ in range(workers)]
            file = extractor.dumps()
            for number, pipe in enumerate(pipes):
                pipe.send((file, batches[number::workers]))
            for pipe in islice(cycle(pipes), len(batches)):
                if isinstance(answer := _received(pipe), Exception):
                    raise answer
                results, part = answer
                profile.merge(part)
                yield from results
    except ConnectionError:
        raise StudioError("A worker process was killed. If memory ran out, lower --jobs.") from None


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


def _start_worker(running: ExitStack) -> Connection:
    """Its end of a pipe, over which it takes an extractor's file and its share of the batches."""
    context = multiprocessing.get_context("spawn")  # Forking is not safe beside the progress bar.
    ours, theirs = context.Pipe()
    with theirs:
        worker = context.Process(target=_work, args=[theirs], daemon=True)
        worker.start()
    running.enter_context(ours)
    running.callback(worker.join)
    running.callback(worker.kill)
    return ours


def _received(pipe: Connection) -> Answer:
    try:
        answer: Answer = pipe.recv()
    except (EOFError, OSError):  # The second, in the middle of an answer.
        raise BrokenPipeError from None
    return answer


def _work(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C for all.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    file, batches = pipe.recv()
    extractor = Extractor.loads(file)
    # One answer waits for the parent while the next is worked out, and no more than one.
    with ThreadPoolExecutor(1) as sender:
        sent = None
        for batch in batches:
            answer = _answer(extractor, batch)
            if sent:
                sent.result()
            sent = sender.submit(pipe.send, answer)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _answer(extractor: Extractor, batch: Batch) -> Answer:
    profile = extractor.profile()
    try:
        return [_extract(extractor, profile, *each) for each in batch], profile
    except Exception as error:
        error.add_note(traceback.format_exc())  # A traceback does not survive the trip.
        return error
