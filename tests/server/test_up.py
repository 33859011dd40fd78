"""`trinity-studio up` as real processes."""

import os
import signal
import subprocess
from urllib.error import HTTPError

import pytest

from tests.processes import PATIENCE_SECONDS, living, wait_for, worker_processes
from tests.server_process import Server, up_command
from tests.visitor import Visitor


@pytest.mark.stack
def test_a_first_start_and_a_second(tmp_path):
    with Server(tmp_path, migrated=False) as server:
        assert server.output.startswith(f"Trinity Studio is at http://127.0.0.1:{server.port}/")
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

    with server:
        assert server.first_account_link is None
        assert visitor.api(f"page-sets/{page_set['id']}/")["has_draft"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_stopping_ends_every_process(tmp_path, stop):
    with Server(tmp_path) as server:
        processes = worker_processes(server.process)
        server.process.send_signal(stop)
        assert server.process.wait(PATIENCE_SECONDS) == (-stop if stop == signal.SIGKILL else 0)
        wait_for(lambda: not living().keys() & processes)
    assert "Traceback" not in server.output


def test_the_worker_yields_to_the_web_server(studio_server):
    web, pool = studio_server.process.pid, worker_processes(studio_server.process)[-1]
    assert os.getpriority(os.PRIO_PROCESS, pool) > os.getpriority(os.PRIO_PROCESS, web)
    assert os.getsid(pool) == os.getsid(web)  # Or Linux may ignore its niceness.


def test_a_killed_worker_is_replaced(ada, studio_server):
    processes = worker_processes(studio_server.process)
    os.kill(processes[0], signal.SIGKILL)
    job = ada.api("projects/sample/", "POST")["latest_job"]
    assert ada.finished(job)["state"] == "succeeded"
    wait_for(lambda: not living().keys() & processes)
