"""Scaling

Median CPU time on one core for an input, and for ten times as much. Pages come from the corpus's
largest set, and long lists are generated. Record F1 is that of the larger input. The last table
runs `trinity-studio extract` on copies of the largest set's pages. Its memory is the sum of each
process's peak resident size, and its cores are CPU time over elapsed time.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import click

from studio.engine import StudioError
from studio.engine.limits import LEARNING_PAGES, MB
from tests.bench.support.measures import compare_records
from tests.bench.support.report import milliseconds, table, times
from tests.bench.support.timing import race
from tests.bench.support.trial import Example, fields_in, learn_from
from tests.engine.sites.data import Data
from tests.engine.sites.site import each, listing, record, when

FACTOR = 10
RECORDS = 200
ROUNDS = 5
STREAMED_PAGES = 10_000
SAMPLING_SECONDS = 0.05


def run(corpus):
    largest = max(corpus.sets, key=lambda page_set: len(page_set.examples))
    extractor = corpus.trial(largest).extractor
    rows = []
    # More pages than this would be sampled, which would flatter the ratio.
    few = int(min(len(largest.examples), LEARNING_PAGES.value)) // FACTOR
    if extractor and few >= 2:
        pages = largest.examples[: few * FACTOR]
        name = f"{few} and {len(pages)} pages of {largest.name}"
        rows.append(_learning(name, pages[:few], pages, corpus.learner))
        rows.append(_extraction(name, pages[:few], pages[:few] * FACTOR, extractor))
    else:
        yield f"Pages are not scaled: that needs a learnable set of {2 * FACTOR} pages."

    short, long = (
        [_long_list(n, count) for n in range(3)] for count in (RECORDS, RECORDS * FACTOR)
    )
    name = f"3 pages of {RECORDS} and of {RECORDS * FACTOR:,} records"
    rows.append(_learning(name, short, long, corpus.learner))
    rows.append(_extraction(name, short, long, learn_from(short, corpus.learner)))
    yield table(["work", "input", "small", "large", "ratio", "record F1"], rows)

    if extractor:
        yield table(
            ["pages", "elapsed", "pages a second", "processes", "peak memory", "cores used"],
            [stream(extractor, largest.examples, STREAMED_PAGES)],
        )


def _long_list(seed, count):
    d = Data(seed)

    def item():
        name, price, maker = d.title(), d.price(), d.often("maker") and d.person()
        tags = d.words(d.randint(1, 3))
        markup = (
            f'<li class="item"><h3>{name}</h3>{when(maker, "<p>Made by {}</p>")}'
            f"<div>{each(tags, '<i>{}</i>', ' ')}</div><b>{price}</b></li>"
        )
        return markup, record(name=name, maker=maker, tag=tags, price=price)

    sample = listing((item() for _ in range(count)), "<ul>{}</ul>")
    return Example(f"{seed}.html", sample.raw, sample.records)


def _learning(name, small, large, learner):
    learnt = {}

    def learn(examples):
        learnt[examples is large] = learn_from(examples, learner)

    try:
        seconds = race(lambda: learn(small), lambda: learn(large), rounds=ROUNDS)
    except StudioError as error:
        return ["learning", name, None, None, str(error), None]
    return _row("learning", name, seconds, learnt[True], large)


def _extraction(name, small, large, extractor):
    seconds = race(
        lambda: _extract(extractor, small), lambda: _extract(extractor, large), rounds=ROUNDS
    )
    return _row("extraction", name, seconds, extractor, large)


def _extract(extractor, examples):
    return [extractor.extract(example.raw).records for example in examples]


def _row(work, name, seconds, extractor, large):
    truth = [example.records for example in large]
    tally = compare_records(_extract(extractor, large), truth, fields_in(truth))
    return [work, name, *map(milliseconds, seconds), times(seconds[1] / seconds[0]), tally.f1]


def stream(extractor, examples, count):
    with tempfile.TemporaryDirectory() as scratch:
        file, pages, output = (Path(scratch, name) for name in ("x.json", "pages", "out.jsonl"))
        extractor.save(file)
        pages.mkdir()
        for n in range(count):
            if n < len(examples):
                (pages / f"{n}.html").write_bytes(examples[n].raw)
            else:
                (pages / f"{n}.html").hardlink_to(pages / f"{n % len(examples)}.html")
        program = Path(sys.executable).with_name("trinity-studio")
        elapsed, cpu, peaks = _watch([program, "extract", file, pages, "-o", output])
        if (written := output.read_bytes().count(b"\n")) != count:
            raise click.ClickException(f"`extract` wrote {written:,} of {count:,} pages.")
    return [
        count,
        f"{elapsed:.1f} s",
        round(count / elapsed),
        len(peaks),
        f"{sum(peaks.values()) / MB:.0f} MB",
        f"{cpu / elapsed:.2f} of {len(os.sched_getaffinity(0))}",
    ]


def _watch(command):
    """Run a command. Give its elapsed and CPU seconds, and the peak bytes of each process."""
    peaks, cpu, start = {}, _cpu_of_children(), time.monotonic()
    with tempfile.TemporaryFile("w+") as messages:
        with subprocess.Popen(command, stderr=messages) as process:
            while process.poll() is None:
                note_peaks(process.pid, peaks)
                time.sleep(SAMPLING_SECONDS)
        if process.returncode not in (0, 3):
            messages.seek(0)
            raise click.ClickException(f"`extract` failed: {messages.read()[-500:]}")
    return time.monotonic() - start, _cpu_of_children() - cpu, peaks


def _cpu_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def note_peaks(pid, peaks):
    with suppress(FileNotFoundError, ProcessLookupError):  # It may end at any moment.
        for line in Path(f"/proc/{pid}/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                peaks[pid] = int(line.split()[1]) * 1024
        for thread in Path(f"/proc/{pid}/task").iterdir():
            for child in (thread / "children").read_text().split():
                note_peaks(int(child), peaks)
