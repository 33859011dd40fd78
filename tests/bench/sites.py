"""Many sites, one table

In Chromium, against `trinity-studio up`. First, ten of the corpus's `shops`, evenly spread over
their names, go as one ZIP into a new product project and come out as one CSV, with no correction.
Then one upload makes `BENCH_SITES` generated shops (200) of two pages each, and all are learnt,
accepted, published and run. The grid's times are medians, with every site run.
"""

import json
import os
import shutil
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

from playwright.sync_api import expect, sync_playwright

from studio.engine.features import evenly
from tests.api_client import zipped
from tests.bench.support.report import milliseconds, table
from tests.browser.many_sites import Journey
from tests.browser.workspace import call_api, sign_up
from tests.processes import wait_for
from tests.server_process import Server
from tests.sites import shops

SHOPS = 10
SITES = int(os.environ.get("BENCH_SITES", "200"))
ROUNDS = 5
PATIENCE_SECONDS = 1800
CHECKED = ("price", "sku", "availability")


def run(corpus):
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder)) as server,
        sync_playwright() as playwright,
    ):
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program)
        tab = browser.new_page(base_url=server.url, viewport={"width": 1366, "height": 768})
        tab.set_default_timeout(PATIENCE_SECONDS * 1000)
        expect.set_options(timeout=PATIENCE_SECONDS * 1000)
        sign_up(tab, server)
        archive = Path(folder, "shops.zip")
        if real := sorted(path.parent for path in corpus.folder.rglob("accepted.jsonl")):
            yield _journey(tab, archive, evenly(real, SHOPS))
        yield _grid(tab, archive)


def _journey(tab, archive, chosen):
    pages = {f"{s.name}/{p.name}": p.read_bytes() for s in chosen for p in (s / "pages").iterdir()}
    archive.write_bytes(zipped(pages))
    journey = Journey(tab)
    journey.start(archive, len(chosen))
    rows = {row["page"]: row for row in journey.finish(len(chosen))}
    wrong = Counter(
        (shop.name, field)
        for shop in chosen
        for truth in map(json.loads, (shop / "accepted.jsonl").read_bytes().splitlines())
        for field in CHECKED
        if not is_right(field, rows[f"{shop.name}/{truth['page']}"][field], truth[field])
    )
    header = ["shops", "rows", "actions", "cells checked", "wrong or missing", "labels to correct"]
    counts = [len(journey.actions), len(rows) * len(CHECKED), wrong.total(), len(wrong)]
    return table(header, [[len(chosen), len(rows), *counts]])


def is_right(field, cell, accepted):
    if not cell or not any(accepted):
        return cell in (accepted or [""])
    if field == "price":
        amount = cell.split()[0].rstrip("0").rstrip(".") if "." in cell else cell.split()[0]
        return amount in {f"{float(each):f}".rstrip("0").rstrip(".") for each in accepted if each}
    return cell in accepted


def _elapsed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _grid(tab, archive):
    pages = {name: raw for n in range(SITES) for name, raw in shops.pages(n, range(2)).items()}
    archive.write_bytes(zipped(pages))
    journey = Journey(tab)
    whole = _elapsed(lambda: (journey.start(archive, SITES), journey.finish(SITES)))
    path = f"projects/{tab.url.split('/')[-2]}/sites/"
    wait_for(lambda: not call_api(tab, "GET", path)["is_working"], PATIENCE_SECONDS)

    def open_it():
        tab.reload()
        tab.wait_for_function(f"() => document.querySelectorAll('tbody tr').length >= {SITES}")

    def tick_all():
        tab.get_by_label("Tick all sites").click()
        tab.evaluate("() => new Promise(requestAnimationFrame)")

    steps = (lambda: call_api(tab, "GET", path), open_it, tick_all)
    times = [milliseconds(median(_elapsed(step) for _ in range(ROUNDS))) for step in steps]
    header = ["sites", "actions", "ZIP to CSV", "the grid's request", "opening it", "ticking all"]
    return table(header, [[SITES, len(journey.actions), f"{whole:.0f} s", *times]])
