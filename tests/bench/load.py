"""A team at scale

Against real `web` and `worker` processes, on SQLite and on PostgreSQL with Redis. Copies of the
pages of the corpus's largest set, each with a comment of its own, are uploaded as one ZIP file, run
and exported. A worker has one slot, so that two are twice one. Times are elapsed, and memory is the
largest peak resident size of any process. In the third run, simulated members each make a request
every second or two: they list, view and annotate pages, and follow the run.
"""

import os
import tempfile
import time
import zipfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles
from unittest.mock import patch

from studio.engine.limits import MB
from tests import stack
from tests.bench.scaling import note_peaks, stream
from tests.bench.support.members import Members
from tests.bench.support.report import milliseconds, table, times
from tests.server_process import Server
from tests.visitor import Visitor

PAGES = int(os.environ.get("BENCH_PAGES", "20000"))
USERS = 20


def run(corpus):
    source = max(corpus.sets, key=lambda each: len(each.examples))
    extractor = corpus.trial(source).extractor
    command_line = stream(extractor, source.examples, PAGES)[2]
    with tempfile.TemporaryDirectory() as name, ExitStack() as servers:
        folder = Path(name)
        with zipfile.ZipFile(folder / "pages.zip", "w", zipfile.ZIP_DEFLATED, True, 1) as archive:
            for n in range(PAGES):
                raw = source.examples[n % len(source.examples)].raw
                archive.writestr(f"{n}.html", raw + b"<!--%d-->" % n)
            size = sum(member.file_size for member in archive.infolist())
        yield (
            f"{PAGES:,} pages of {source.name}, {size / MB:,.0f} MB. "
            f"`extract` reads {command_line} a second."
        )
        embedded = _measure(folder, "sqlite", extractor, command_line)
        url = servers.enter_context(stack.postgresql(durable=True))
        with patch.dict(os.environ, {stack.POSTGRESQL: url}):
            apart = _measure(folder, "postgresql", extractor, command_line)
    rows = [[name, embedded[name], apart[name]] for name in embedded]
    yield table(["", "SQLite", "PostgreSQL and Redis"], rows)


def _measure(folder, name, extractor, command_line):
    figures, peaks = {}, {}
    with Server(folder / name, "web", STUDIO_WORKERS="1") as server:
        processes = [server.process, server.start_worker()]
        owner = Visitor(server).create_account()
        project = owner.api("projects/", "POST", name="At scale")["id"]
        page_set = owner.api(f"projects/{project}/page-sets/", "POST", name="Pages")["id"]
        path = f"page-sets/{page_set}"

        def note_memory():
            for process in processes:
                note_peaks(process.pid, peaks)

        def wait(job):
            while not (job := owner.job(job))["finished_at"]:
                note_memory()
                time.sleep(0.25)
            assert job["state"] == "succeeded", job

        def timed_run():
            start = time.monotonic()
            started = owner.api(f"{path}/runs/", "POST")
            wait(started["job"])
            return started["id"], PAGES / (time.monotonic() - start)

        start = time.monotonic()
        upload = owner.upload(f"{path}/upload/", "pages.zip", (folder / "pages.zip").read_bytes())
        if upload["job"]:
            wait(upload["job"])
        figures["upload"] = f"{time.monotonic() - start:.0f} s"
        file = extractor.dumps().encode()
        owner.upload(f"{path}/versions/import/", "extractor.json", file, part="file")

        _, alone = timed_run()
        processes.append(server.start_worker())
        run_id, together = timed_run()
        figures["pages a second, one worker"] = round(alone)
        figures["pages a second, two workers"] = round(together)
        figures["two workers against one"] = times(together / alone)
        figures["two workers against `extract`"] = times(together / command_line)

        for kind in ("csv", "xlsx"):
            start = time.monotonic()
            content = owner.request(f"runs/{run_id}/records.{kind}").read()
            assert kind != "csv" or content.count(b"\r\n") > PAGES
            figures[f"download as {kind}"] = f"{time.monotonic() - start:.1f} s"

        with Members(owner, project, page_set, run_id, USERS) as members:
            _, busy = timed_run()
        seconds = [each for some in members.seconds.values() for each in some]
        figures[f"pages a second, with {USERS} members"] = round(busy)
        figures["their requests"], figures["errors"] = len(seconds), len(members.errors)
        figures["median answer"] = milliseconds(median(seconds))
        figures["95th percentile"] = milliseconds(quantiles(seconds, n=20)[-1])
        slowest = max(members.seconds, key=lambda kind: median(members.seconds[kind]))
        figures["slowest kind"] = f"{slowest}, {milliseconds(median(members.seconds[slowest]))}"

        start = time.monotonic()
        archive = owner.request(f"projects/{project}/archive.zip").read()
        figures["export of the project"] = f"{time.monotonic() - start:.0f} s"
        start = time.monotonic()
        owner.upload("projects/import/", "project.zip", archive, part="file")
        figures["import of the project"] = f"{time.monotonic() - start:.0f} s"
        note_memory()
    return figures | {"largest process": f"{max(peaks.values()) / MB:.0f} MB"}
