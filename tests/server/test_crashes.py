"""`kill -9` in the middle of each kind of job, on real processes."""

import os
import signal
import time
from collections import Counter

import pytest

from studio.jobs.recovery import MAX_ATTEMPTS
from studio.pagesets.uploading import FILES_AT_ONCE
from tests import stack
from tests.api_client import zipped
from tests.processes import wait_for, worker_processes
from tests.runs.batches import PAGES, RECORDS, later
from tests.server_process import Server
from tests.visitor import Visitor

COPIES = FILES_AT_ONCE // PAGES + 1  # Enough that a worker unpacks them.
TURN_SECONDS = 0.02


class Studio:
    def __init__(self, server):
        self.server = server
        self._start_worker()
        self.visitor = Visitor(server).create_account()
        self.page_set = self.visitor.sample()
        self.path = f"page-sets/{self.page_set['id']}"

    def _start_worker(self):
        self.keeper = self.server.start_worker()
        self.group = worker_processes(self.keeper)[0]

    def _signal(self, number):
        os.killpg(self.group, number)

    def upload(self):
        pages = {}
        for n in range(COPIES):
            pages |= later(lambda raw, n=n: raw + b"<!-- %d -->" % n, f"copy-{n}")
        return self.visitor.upload(f"{self.path}/upload/", "pages.zip", zipped(pages))

    def advance(self, job, progress=0, attempt=1):
        """Freezes the worker this far into the job. It gets short turns, so it cannot run past."""

        def is_there():
            self._signal(signal.SIGCONT)
            time.sleep(TURN_SECONDS)
            self._signal(signal.SIGSTOP)
            now = self.visitor.job(job)
            assert not now["finished_at"], now
            is_held = now["state"] == "running" and now["attempt"] >= attempt
            return is_held and now["progress"] >= progress

        wait_for(is_there, 120, longest_pause=0.05)

    def finish(self, job):
        self._signal(signal.SIGCONT)
        return self.visitor.finished(job)

    def kill_worker(self):
        if self.keeper.poll() is None:
            self._signal(signal.SIGKILL)
            self.keeper.kill()
            self.keeper.wait()

    def replace_worker(self):
        self.kill_worker()
        self._start_worker()

    def replace_web(self):
        self.server.process.kill()
        self.server.process.wait()
        self._signal(signal.SIGCONT)
        self.server.start()

    def restart_redis(self):
        self.server.redis.kill()
        self.server.redis.start()


@pytest.fixture
def studio(tmp_path):
    with Server(tmp_path, "web", STUDIO_WORKER_SILENCE_SECONDS="5") as server:
        studio = Studio(server)
        yield studio
        studio.kill_worker()


CRASHES = [pytest.param(Studio.replace_worker, marks=pytest.mark.stack), Studio.replace_web]
if stack.REDIS in os.environ:
    CRASHES.append(pytest.param(Studio.restart_redis, marks=pytest.mark.stack))


@pytest.mark.parametrize("crash", CRASHES)
def test_an_upload_learning_and_a_run_each_survive(studio, crash):
    def interrupt(job, progress=0):
        studio.advance(job, progress)
        crash(studio)
        job = studio.finish(job)
        assert job["state"] == "succeeded", job

    visitor = studio.visitor
    interrupt(studio.upload()["job"], progress=0.01)
    assert visitor.api(f"{studio.path}/pages/")["count"] == PAGES * (COPIES + 1)

    revision = visitor.api(f"{studio.path}/draft/")["revision"]
    interrupt(visitor.api(f"{studio.path}/learn/", "POST"))
    assert visitor.api(f"{studio.path}/draft/")["revision"] == revision + 1

    run = visitor.run(studio.page_set)
    interrupt(run["job"], progress=0.01)
    _, *rows = visitor.table(run)
    assert len(set(rows)) == len(rows)
    books = Counter(row.split(b".html,")[1] for row in rows)
    assert list(books.values()) == [COPIES + 1] * RECORDS


def test_a_job_that_keeps_losing_its_worker_fails_and_adds_nothing(studio):
    job = studio.upload()["job"]
    for attempt in range(1, MAX_ATTEMPTS):
        studio.advance(job, attempt=attempt)
        studio.replace_worker()
    studio.advance(job, attempt=MAX_ATTEMPTS)
    studio.kill_worker()
    wait_for(lambda: studio.visitor.health() == {"status": "no worker", "workers": 0})
    job = studio.visitor.finished(job)
    assert (job["state"], job["attempt"]) == ("failed", MAX_ATTEMPTS)
    assert f"The worker stopped {MAX_ATTEMPTS} times" in job["error"]
    assert studio.visitor.api(f"{studio.path}/pages/")["count"] == PAGES


def test_an_upload_in_parts_goes_on_after_the_whole_studio_is_killed(tmp_path):
    with Server(tmp_path) as server:
        visitor = Visitor(server).create_account()
        project = f"projects/{visitor.api('projects/', 'POST', name='Books')['id']}"
        page_set = visitor.api(f"{project}/page-sets/", "POST", name="Shop")["id"]
        upload = f"uploads/{visitor.api(f'{project}/uploads/', 'POST', page_set=page_set)['id']}"
        archive = zipped(later())
        visitor.upload(f"{upload}/parts/", "pages.zip", archive[:1000], number=0)

        server.process.kill()
        server.process.wait()
        server.start()
        assert visitor.api(f"page-sets/{page_set}/pages/")["count"] == 0
        visitor.upload(f"{upload}/parts/", "pages.zip", archive[1000:], number=1, continued=True)
        assert visitor.api(f"{upload}/finish/", "POST", parts=2)["state"] == "done"
        assert visitor.api(f"page-sets/{page_set}/pages/")["count"] == PAGES


if stack.REDIS in os.environ:

    @pytest.mark.stack
    def test_a_job_started_while_redis_is_away_waits_for_it(tmp_path):
        with Server(tmp_path, STUDIO_WORKER_SILENCE_SECONDS="5") as server:
            visitor = Visitor(server).create_account()
            server.redis.kill()
            job = visitor.api("projects/sample/", "POST")["latest_job"]
            assert job["state"] == "queued"
            server.redis.start()
            assert visitor.finished(job)["state"] == "succeeded"
