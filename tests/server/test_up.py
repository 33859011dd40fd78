"""`trinity-studio up` as real processes."""

import json
import os
import re
import signal
import sqlite3
import subprocess
from contextlib import closing
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import pytest

from tests.server_process import Server, up_command, wait_for


class Visitor:
    def __init__(self, server):
        self.server = server
        self.cookies = HTTPCookieProcessor()
        self.open = build_opener(ProxyHandler({}), self.cookies).open

    def create_account(self):
        form = self.open(self.server.first_account_link).read().decode()
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', form)[1]
        fields = {"username": "ada", "password1": "long and odd", "password2": "long and odd"}
        body = urlencode({**fields, "csrfmiddlewaretoken": token}).encode()
        self.open(self.server.first_account_link, body).close()

    def api(self, path, method="GET"):
        token = next(c.value for c in self.cookies.cookiejar if c.name == "csrftoken")
        url = f"{self.server.url}/api/v1/{path}"
        return json.load(self.open(Request(url, method=method, headers={"X-CSRFToken": token})))

    def finished(self, job):
        wait_for(lambda: self.api(f"jobs/{job['id']}/")["finished_at"])
        return self.api(f"jobs/{job['id']}/")


def living():
    """The parent of each process."""
    table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat="], text=True)
    rows = map(str.split, table.splitlines())
    return {int(pid): int(parent) for pid, parent, state in rows if not state.startswith("Z")}


def worker_processes(server):
    """The worker and its pool, once the pool has started."""

    def find():
        parents = living()
        workers = [pid for pid, parent in parents.items() if parent == server.process.pid]
        pool = [pid for pid, parent in parents.items() if parent in workers]
        return pool and workers + pool

    return wait_for(find)


def test_a_first_start_and_a_second(tmp_path):
    with Server(tmp_path) as server:
        assert server.url.startswith("http://127.0.0.1:")
        visitor = Visitor(server)
        assert visitor.open(f"{server.url}/healthz").status == 200
        assert visitor.open(f"{server.url}/static/bundle/workspace.js").status == 200
        with pytest.raises(HTTPError) as missing:
            visitor.open(f"{server.url}/nowhere")
        assert b"URLconf" not in missing.value.read()
        assert (server.data / "secret-key").stat().st_mode & 0o077 == 0

        visitor.create_account()
        page_set = visitor.api("projects/sample/", "POST")
        assert visitor.finished(page_set["latest_job"])["state"] == "succeeded"

        second = subprocess.run(up_command(server.port), capture_output=True, text=True)
        assert second.returncode == 1
        assert second.stderr.startswith(f"Error: Port {server.port} is in use.")
    assert len(server.output.splitlines()) == 5, server.output

    # As if the first start had been stopped halfway through the job, a while ago.
    with closing(sqlite3.connect(server.data / "studio.db")) as database, database:
        database.execute(
            "UPDATE jobs_job SET state = 'running', finished_at = NULL, seen_at = '2020-01-01'"
        )
    with server:
        assert server.first_account_link is None
        job = visitor.finished(page_set["latest_job"])
        assert (job["state"], job["attempt"]) == ("succeeded", 2)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_stopping_ends_every_process(tmp_path, stop):
    with Server(tmp_path) as server:
        processes = worker_processes(server)
        server.process.send_signal(stop)
        assert server.process.wait(30) == (-stop if stop == signal.SIGKILL else 0)
        wait_for(lambda: not living().keys() & processes, 10)
    assert "Traceback" not in server.output


def test_a_killed_worker_is_replaced(tmp_path):
    with Server(tmp_path) as server:
        visitor = Visitor(server)
        visitor.create_account()
        processes = worker_processes(server)
        os.kill(processes[0], signal.SIGKILL)
        job = visitor.api("projects/sample/", "POST")["latest_job"]
        assert visitor.finished(job)["state"] == "succeeded"
        assert not living().keys() & processes
