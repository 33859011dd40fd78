"""`kill -9` of a whole studio, in the middle of a delivery."""

import json
import os
import signal
import threading
from datetime import UTC, datetime

import pytest
import sqlalchemy

from tests.processes import wait_for, worker_processes
from tests.server_process import Server
from tests.shop import Answer
from tests.visitor import Visitor

pytestmark = pytest.mark.stack


def kill(server):
    os.killpg(worker_processes(server.process)[0], signal.SIGKILL)
    server.process.kill()
    server.process.wait()


def miss_the_schedule(server):
    url = server.variables["DATABASE_URL"] or f"sqlite:///{server.data}/studio.db"
    url = url.replace("postgres:", "postgresql+psycopg:")
    with sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool).begin() as connection:
        connection.exec_driver_sql("UPDATE schedules_schedule SET next_at = '2020-01-01 07:00:00'")


def test_a_delivery_is_sent_again_and_missed_times_run_once(tmp_path, receiver):
    has_crashed = threading.Event()
    when = f"every day at {(datetime.now(UTC).hour + 12) % 24}:00"  # So, not during the test.
    receiver.answers["/hook"] = lambda request: has_crashed.wait(120) and Answer(204)
    with Server(tmp_path, STUDIO_WORKER_SILENCE_SECONDS="5") as server:
        ada = Visitor(server).create_account()
        page_set = ada.sample()
        home = f"projects/{page_set['project']}"
        ada.api(f"page-sets/{page_set['id']}/versions/", "POST")
        ada.api(f"{home}/key/", "PUT", fields=["title", "author"])
        ada.api(f"{home}/schedules/", "POST", when=when)
        url = f"{receiver.origin}/hook"
        hook = ada.api(f"{home}/destinations/", "POST", kind="webhook", url=url)["destination"]
        ada.api(f"{home}/updates/", "POST")
        wait_for(lambda: receiver.requests)
        kill(server)
        has_crashed.set()
        miss_the_schedule(server)
        server.start()

        def ended():
            updates = ada.api(f"{home}/updates/")["results"]
            [delivery] = ada.api(f"destinations/{hook['id']}/deliveries/")["results"]
            return delivery["sent_at"] and updates[1:] and updates[0]["finished_at"] and updates

        outcomes = [(each["cause"], each["message"]) for each in wait_for(ended)]
    assert outcomes == [
        (f"Schedule: {when}", "No changes."),
        ("ada", "The whole table."),
    ]
    [(_, body)] = {(each.headers["webhook-id"], each.body) for each in receiver.requests}
    assert len(receiver.requests) > 1
    assert json.loads(body)["type"] == "table"
