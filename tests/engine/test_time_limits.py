"""A time limit counts the work that it limits, and nothing else."""

import hashlib
import threading
import time

import pytest
import regex

from studio.engine import Annotation, LimitError, Page, learn
from studio.engine.limits import MB, Deadline, Limit, run_regex

MOMENT = Limit("A_MOMENT", 0.05, "s")


def work(seconds):
    """Hashing lets go of the interpreter's lock, so other threads go on meanwhile."""
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        hashlib.sha256(bytes(100_000))


def in_another_thread(seconds):
    thread = threading.Thread(target=work, args=[seconds])
    thread.start()
    thread.join()


def test_a_deadline_counts_neither_waiting_nor_other_threads():
    deadline = Deadline(MOMENT, "Counting")
    in_another_thread(2 * MOMENT.value)
    deadline.check()
    work(MOMENT.value)
    with pytest.raises(LimitError, match="Counting is over the limit"):
        deadline.check()


def test_a_search_is_not_stopped_for_the_work_of_other_threads():
    def slowly(match):
        in_another_thread(MOMENT.value)
        return "b"

    def replace(timeout):
        return regex.sub("a", slowly, "a a a", timeout=timeout)

    with pytest.raises(TimeoutError):
        replace(MOMENT.value)
    assert run_regex(replace, MOMENT.value) == "b b b"


def test_a_runaway_search_is_stopped():
    with pytest.raises(TimeoutError):
        run_regex(lambda timeout: regex.search("(a|aa)+$", "a" * 80 + "!", timeout=timeout), 0.05)


def test_a_page_of_ten_megabytes_is_matched_whole():
    def listing(count, text):
        items = (f"<li><b>{text} {n}</b><i>${n}.50</i></li>" for n in range(count))
        return Page(f"<h1>Shop</h1><ul>{''.join(items)}</ul>".encode(), text[:5])

    pages = [listing(3 + n, text) for n, text in enumerate(["Kelp", "Otter", "Lamp"])]
    records = [{"title": [f"Kelp {n}"], "price": [f"${n}.50"]} for n in range(3)]
    known = Annotation(page="Kelp", records=records, fields=("title", "price"))
    large = listing(80_000, "Amber" * 20)
    assert len(large.raw) > 10 * MB
    extraction = learn(pages, annotations=[(pages[0], known)]).extract(large)
    assert (extraction.reason, len(extraction.records)) == (None, 80_000)
