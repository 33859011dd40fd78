"""Fetching with real workers."""

import os
import signal
import threading
from collections import Counter

import pytest

from tests.processes import PATIENCE_SECONDS, wait_for, worker_processes
from tests.server_process import Server
from tests.shop import Shop
from tests.visitor import Visitor

pytestmark = pytest.mark.stack

DELAY = 0.05


def start(visitor, address, **settings):
    project = visitor.api("projects/", "POST", name="Goods")
    page_set = visitor.api(f"projects/{project['id']}/page-sets/", "POST", name="Shop")
    path = f"page-sets/{page_set['id']}"
    visitor.api(f"{path}/source/", "PUT", addresses=[address], **settings)
    return path, visitor.api(f"{path}/fetches/", "POST")


def test_workers_share_a_hosts_delay(ada):
    with Shop(items=6) as shop:
        fetches = [start(ada, f"{shop.origin}/sitemap.xml", delay=DELAY)[1] for _ in range(2)]
        assert {ada.finished(fetch["job"])["message"] for fetch in fetches} == {"Fetched 6 pages"}
    times = [request.time for request in shop.requests]
    assert times[-1] - times[0] > 0.8 * DELAY * (len(times) - 1)


def test_no_address_is_lost_or_stored_twice_when_the_worker_is_killed(tmp_path):
    is_asked, is_killed = threading.Event(), threading.Event()

    def hold(request):
        is_asked.set()
        is_killed.wait(PATIENCE_SECONDS)

    with Server(tmp_path, "web", STUDIO_WORKER_SILENCE_SECONDS="5") as server, Shop(18) as shop:
        shop.answers["/items/kp-4110"] = [hold]
        keeper = server.start_worker()
        visitor = Visitor(server).create_account()
        path, fetch = start(visitor, f"{shop.origin}/sitemap.xml", delay=0.001)
        wait_for(lambda: is_asked.is_set() and visitor.api(f"{path}/pages/")["count"] == 10)
        [worker, *_] = worker_processes(keeper)
        keeper.send_signal(signal.SIGSTOP)  # Or it might start another worker.
        os.killpg(worker, signal.SIGKILL)
        keeper.kill()
        is_killed.set()

        server.start_worker()
        assert visitor.finished(fetch["job"])["message"] == "Fetched 18 pages"
        stored = [page["name"] for page in visitor.api(f"{path}/pages/")["results"]]
        assert stored == list(map(shop.address, shop.items.values()))
        assert visitor.api(f"{path}/batches/")["count"] == 1
    assert [path for path, n in Counter(shop.asked()).items() if n > 1] == ["/items/kp-4110"]
